/* A sampled design's pass over all its dyads, where that is quicker in batches. */
#ifndef TW_ERGM_DESIGN_SWEEP_H
#define TW_ERGM_DESIGN_SWEEP_H

#include "ergm/design.h"
#include "ergm/sweep.h"

/* Visits nothing unless it sets *swept. Time may run out, as in tw_design_visit. */
tw_status tw_design_sweep(const tw_design *design, const double *coefficients, tw_batch_visitor visit,
                          void *context, bool *swept);

#endif
