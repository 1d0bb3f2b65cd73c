/* Terms to which each end of a tie adds 1 in at most one statistic, which a sampler can count without going
 * through them all. */
#ifndef TW_ERGM_TERMS_NODES_H
#define TW_ERGM_TERMS_NODES_H

#include "ergm/term.h"

/* The statistic that each node counts in at each end, or -1. */
typedef struct tw_end_slots {
    const int *tail, *head;
    const int *group; /* if given, only ties within a group count */
} tw_end_slots;

/* NULL for any other term. */
const tw_end_slots *tw_term_end_slots(const tw_term *term);

#endif
