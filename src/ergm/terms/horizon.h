/* What some terms that claim to read anything do read, which one fixed network can make use of. */
#ifndef TW_ERGM_TERMS_HORIZON_H
#define TW_ERGM_TERMS_HORIZON_H

#include "ergm/term.h"

/* If the term counts cycles, the ties in the longest path that a new tie can close; else 0. */
int tw_cycle_steps(const tw_term *term);

/* Whether it is as TW_READS_NEARBY, but for also reading how many of each end's ties are returned. */
bool tw_census_reads_returned_ties(const tw_term *term);

#endif
