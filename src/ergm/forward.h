/* A temporal model run forward: each step is a draw of one transition, given the network that the last drew.
 */
#ifndef TW_ERGM_FORWARD_H
#define TW_ERGM_FORWARD_H

#include "data/joint.h"
#include "ergm/model.h"

/* What is counted at each step, before the model's own statistics. */
enum { TW_STEP_TIES, TW_STEP_FORMED, TW_STEP_DISSOLVED, TW_STEP_COUNTS };

typedef struct {
    const double *coefficients;
    int64_t spacing; /* as a fit measured it; 0 to measure it first */
    size_t wave;     /* to start from, counted from 1; 0 for each group's last */
    size_t draws, steps;
    bool keeps_networks;
} tw_forward_request;

typedef struct {
    size_t group_count;
    const tw_joint_part **starts; /* the transition of each group's first step */
    double *values;               /* by draw, then step: the counts and the statistics, summed over groups */
    tw_ties *networks; /* by draw, then group: its start and each step's. NULL unless they are kept */
} tw_forward_draws;

/* Covariates and time follow the data's periods while there are any and nobody comes or goes, and then stay
 * as they are. Missing ties in the last wave are drawn afresh for each run. */
tw_status tw_ergm_forward(tw_arena *arena, const tw_model *model, const tw_forward_request *request,
                          tw_run *run, tw_forward_draws *out, tw_error *err);

#endif
