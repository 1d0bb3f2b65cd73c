/* Terms of the projection of a two-mode network, in which a pair of one mode has the value of the number of
 * partners that it shares. */
#ifndef TW_ERGM_TERMS_VALUED_H
#define TW_ERGM_TERMS_VALUED_H

#include "ergm/terms/build.h"

typedef struct {
    const tw_view *whole;
    tw_view view;   /* of the mode alone */
    tw_node first;  /* of its nodes in the whole */
    size_t largest; /* that a value can be */
} tw_projection;

/* Sums over pairs */

/* Such as atleast(2), or a dyad-independent term with its `form`. */
tw_status tw_valued_pairs_new(tw_scope *scope, const tw_projection *on, const tw_expr *call, tw_term *out);
/* Turns a dyad-independent term of the mode's view into one that weights each pair by its value, or by
 * whether it has one. */
tw_status tw_valued_pairs_weigh(tw_build *build, const tw_projection *on, bool nonzero, tw_term *term);

/* Picks pairs. */
typedef struct {
    const bool *passes;   /* by value; false for 0 */
    const tw_term *pairs; /* unless it is NULL, a pair must also count for this dyad-independent term */
} tw_valued_filter;

/* The pairs that count for such a term with one statistic, which is 0 without ties. */
tw_status tw_valued_filter_new(tw_arena *arena, const tw_projection *on, const tw_term *term,
                               tw_valued_filter *out);

/* Terms that link pairs */

/* NULL if there is none of that name. */
const tw_term_type *tw_valued_link_type(const char *name);
tw_status tw_add_valued_links(tw_scope *scope, const tw_projection *on, const tw_term_type *type,
                              const tw_expr *call, tw_terms *out);

#endif
