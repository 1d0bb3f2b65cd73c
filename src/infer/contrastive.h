/* Contrastive divergence (Hinton 2002; Krivitsky 2017): the coefficients at which short runs of a chain, each
 * from the data, leave the statistics unchanged on average. */
#ifndef TW_INFER_CONTRASTIVE_H
#define TW_INFER_CONTRASTIVE_H

#include "infer/solver.h"

/* As tw_solve. The covariance is the inverse of that of the runs' ends, which is only a rough guide. */
tw_status tw_solve_contrastive(tw_arena *arena, tw_simulator *simulator, tw_precision precision,
                               tw_guide guide, tw_run *run, tw_fit *fit, tw_failure *failure);

/* Moves the fit's estimates to a rough solution, if there is one. */
tw_status tw_start_contrastive(tw_arena *arena, tw_simulator *simulator, tw_guide guide, tw_run *run,
                               tw_fit *fit);

#endif
