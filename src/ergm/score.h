/* The pseudo-likelihood score of a chain's network, as a control variate.
 *
 * Given the rest of the network, each tie's indicator minus its probability has mean 0; so has that times its
 * change statistics. Summed over the dyads, it accounts for most of the noise in the statistics' mean. */
#ifndef TW_ERGM_SCORE_H
#define TW_ERGM_SCORE_H

#include "ergm/chain.h"

typedef struct tw_scorer tw_scorer;

/* For one thread. It goes on allocating from the arena. */
tw_status tw_scorer_new(tw_arena *arena, const tw_plan *plan, tw_scorer **out);

/* At the chain's coefficients: the score of each statistic, and then the same with the squares of its change
 * statistics, or 0 if it is dyad-independent. */
tw_status tw_scorer_score(tw_scorer *self, const tw_chain *chain, double *out);

/* About how many steps of a chain take as long as scoring that network. */
tw_status tw_scorer_cost(tw_scorer *self, const tw_net *net, double *out);

#endif
