/* Setting up the terms that are sums over degrees (ergm/degree_sum.h). */
#ifndef TW_ERGM_TERMS_DEGREE_H
#define TW_ERGM_TERMS_DEGREE_H

#include "ergm/terms/attribute.h"

/* Also sets the term's reach and degree_sum. */
tw_status tw_set_degree_change(tw_build *build, const tw_degree_sum *sum);

/* The largest degree that a node at the type's ends can have. */
size_t tw_largest_degree(const tw_build *build);

/* Each node's degree, as the sum counts it, on the complete network; -1 outside the type's mode. */
tw_status tw_complete_degrees(tw_build *build, const tw_degree_sum *sum, const int **out);

/* Sets the highest count for each range of a sum without `by`: in a small group or mode, not every node can
 * have that many ties. */
tw_status tw_narrow_range_bounds(tw_build *build, const tw_degree_sum *sum);

/* The counts behind a curved term: `stem`#1, `stem`#2... as far as the cutoff. */
tw_status tw_setup_degree_distribution(tw_build *build, const char *stem, size_t cutoff);

#endif
