/* Products of dyad-independent terms. */
#ifndef TW_ERGM_TERMS_INTERACTION_H
#define TW_ERGM_TERMS_INTERACTION_H

#include "ergm/term.h"

/* A statistic for each pair of one from the left and one from the right; the left varies fastest. There must
 * be at most TW_MOST_STATISTICS pairs. The caller sets `source`. */
tw_status tw_interaction_new(tw_arena *arena, tw_terms left, tw_terms right, tw_term *out);

#endif
