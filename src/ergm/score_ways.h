/* The two ways to find the score of score.h. Their functions are as those there, but give times in
 * nanoseconds. */
#ifndef TW_ERGM_SCORE_WAYS_H
#define TW_ERGM_SCORE_WAYS_H

#include "ergm/chain.h"
#include "infer/simulator.h"

/* Where the kinds of pair are exact. */
typedef struct tw_kind_scorer tw_kind_scorer;

tw_status tw_kind_scorer_new(tw_arena *arena, const tw_plan *plan, tw_kind_scorer **out);
tw_status tw_kind_scorer_score(tw_kind_scorer *self, const tw_chain *chain, double *out);
tw_status tw_kind_scorer_time(tw_kind_scorer *self, const tw_net *net, double *out);

/* Where they are not, as with a continuous covariate. */
typedef struct tw_dyad_scorer tw_dyad_scorer;

tw_status tw_dyad_scorer_new(tw_arena *arena, const tw_plan *plan, tw_dyad_scorer **out);
tw_status tw_dyad_scorer_score(tw_dyad_scorer *self, const tw_chain *chain, double *out);
tw_status tw_dyad_scorer_time(tw_dyad_scorer *self, const tw_net *net, double *out);

#endif
