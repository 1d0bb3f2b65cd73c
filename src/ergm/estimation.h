/* One fit in the making. estimate.c chooses the method and runs the regressions, estimate_targets.c takes
 * targets in place of data, and estimate_simulated.c is Monte Carlo maximum likelihood. */
#ifndef TW_ERGM_ESTIMATION_H
#define TW_ERGM_ESTIMATION_H

#include "ergm/design.h"
#include "ergm/estimate.h"
#include "ergm/failure.h"

typedef struct {
    tw_arena *arena;
    const tw_model *model;
    const tw_ergm_settings *settings;
    tw_run *run;
    tw_fit *fit;
    tw_error *err;
    double *held; /* the infinite offsets of dyad-independent statistics; else 0 */
    tw_model independent_part;
    tw_design independent_design;
    tw_fit independent; /* with the dyad-dependent coefficients at 0 */
} tw_estimation;

static inline tw_aim tw_estimation_aim(const tw_estimation *self)
{
    return self->settings->targets != NULL ? TW_TO_TARGETS : TW_TO_DATA;
}

static inline bool tw_estimation_wants_loglik(const tw_estimation *self)
{
    return self->settings->loglik && (!self->settings->contrastive || tw_model_is_independent(self->model)) &&
           self->settings->targets == NULL;
}

/* The layers of tw_ergm_estimate. The first takes a curved term's statistics as they stand. */
tw_status tw_estimate_linear(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                             tw_run *run, tw_fit *fit, tw_error *err);
tw_status tw_estimate_curved(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                             tw_run *run, tw_fit *fit, tw_error *err);

/* So that one fit after another has fresh draws. The caller puts the seed back. */
void tw_estimation_reseed(tw_run *run);

/* For the status of a pass through a design's dyads. */
tw_status tw_estimation_explain_lateness(const tw_estimation *self, tw_status status);
/* Each explains a failure, after which the fit has no state. */
tw_status tw_estimation_design(const tw_estimation *self, const tw_model *model, tw_design *out);
tw_status tw_estimation_regress(tw_estimation *self, const tw_design *design, bool exact, tw_fit *fit);
/* Completes a fit whose estimates, covariance and log-likelihood are exact. */
tw_status tw_estimation_finish_exact(tw_estimation *self);

tw_status tw_estimation_require_targetable(const tw_model *model, const tw_ergm_settings *settings,
                                           tw_error *err);
/* Sets the fit's observed statistics and bounds, and the design of the dyad-independent terms. */
tw_status tw_estimation_take_targets(tw_estimation *self);

/* Where the constraints keep the number of ties: refuses what that rules out, finds the statistics that it
 * puts at a bound, and makes the design of the dyad-independent terms one of moves. */
tw_status tw_estimation_keep_ties(tw_estimation *self);

tw_status tw_estimation_simulate(tw_estimation *self);
/* The same where ties are missing, so that a statistic at a bound in the observed ones may not be at it. */
tw_status tw_estimation_simulate_missing(tw_estimation *self);

#endif
