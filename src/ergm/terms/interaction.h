/* Products of the gains of terms. */
#ifndef TW_ERGM_TERMS_INTERACTION_H
#define TW_ERGM_TERMS_INTERACTION_H

#include "ergm/term.h"

/* The left side's statistics vary fastest, and there may be at most TW_MOST_STATISTICS products. A product
 * with a dyad-dependent term that is the gain in no statistic is refused, with a message that has no place.
 */
tw_status tw_interaction_new(tw_arena *arena, tw_frame frame, tw_terms left, tw_terms right, tw_term *out,
                             tw_error *err);

#endif
