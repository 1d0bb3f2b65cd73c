/* A start for a fit to targets: a network with about those statistics, and coefficients that keep it there.
 */
#ifndef TW_ERGM_STEER_H
#define TW_ERGM_STEER_H

#include "ergm/design.h"
#include "infer/fit.h"

typedef struct {
    const tw_model *model;
    const double *held; /* as a design takes them */
    int64_t most_ties;  /* about three times those expected */
    tw_run *run;
} tw_steering;

/* The fit comes with its roles, starting estimates, and targets as `observed`, and leaves with better
 * estimates. If the network stays far from the targets it is TW_NO_ESTIMATE, naming the statistic. */
tw_status tw_steer(tw_arena *arena, const tw_steering *steering, tw_fit *fit, tw_ties *out, tw_error *err);

/* For a design that is only a start: all the ties, and a few times as many other rows. */
tw_dyad_budget tw_rough_budget(const tw_model *model, uint64_t stream);

#endif
