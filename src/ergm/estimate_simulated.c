#include <math.h>

#include "base/algebra.h"
#include "ergm/estimation.h"
#include "ergm/likelihood.h"
#include "ergm/logistic.h"
#include "ergm/missing.h"
#include "ergm/sampler.h"
#include "ergm/steer.h"
#include "ergm/tiny_fit.h"
#include "infer/contrastive.h"
#include "infer/passage.h"

static const double MOST_SIMULATED_TIES = 1e8;

/* A copy of the fit's roles and fixed coefficients, to run a regression on. */
static tw_status copy_fit(const tw_estimation *self, bool independent_only, tw_fit *out)
{
    const tw_fit *fit = self->fit;
    TW_CHECK(tw_fit_new(self->arena, fit->count, fit->names, out));
    for (size_t k = 0; k < fit->count; k++) {
        const bool dropped = independent_only && tw_model_is_dependent(self->model, k);
        out->roles[k] = dropped ? TW_OFFSET : fit->roles[k];
        out->estimates[k] = dropped ? 0 : fit->estimates[k];
    }
    return TW_OK;
}

/* What the user gave, with 0 for new terms; else `otherwise`. */
static void start_from(tw_estimation *self, const double *otherwise)
{
    const double *start = self->settings->start != NULL ? self->settings->start : otherwise;
    for (size_t k = 0; k < self->fit->count; k++) {
        if (self->fit->roles[k] == TW_ESTIMATED) {
            self->fit->estimates[k] = isfinite(start[k]) ? start[k] : 0;
        }
    }
}

/* *out is NULL if the regression has no finite solution. */
static tw_status try_regression(const tw_estimation *self, const tw_design *design, const double **out)
{
    tw_fit pseudo;
    tw_failure failure = {0};
    TW_CHECK(copy_fit(self, false, &pseudo));
    const tw_status status = tw_logistic_fit(self->arena, design, false, &pseudo, &failure);
    *out = status == TW_OK ? pseudo.estimates : NULL;
    return status == TW_NO_ESTIMATE ? TW_OK : status;
}

/* Sums over the dyads, at the dyad-independent fit. */
typedef struct {
    const tw_fit *fit;
    double ties;
    double *metric; /* NULL if it is not wanted */
} expectation;

/* The metric is a fraction of the statistics' covariance were each dyad to change on its own. */
static void add_expected(void *context, const double *gain, tw_tally tally)
{
    expectation *self = context;
    const size_t count = self->fit->count;
    const double chance = tw_logistic(tw_log_odds(count, self->fit->estimates, gain));
    const double weight = (tally.tied * (1 - chance) + tally.empty * chance) / 8;
    self->ties += (tally.tied + tally.empty) * chance;
    for (size_t row = 0; self->metric != NULL && row < count; row++) {
        for (size_t k = 0; gain[row] != 0 && k < count; k++) {
            self->metric[row * count + k] += weight * gain[row] * gain[k];
        }
    }
}

/* Far beyond chance for a model that fits. One without an edges term may expect more than was observed. */
static tw_status find_guard(const tw_estimation *self, int64_t *most_ties)
{
    expectation expected = {.fit = &self->independent};
    TW_CHECK(tw_design_visit(&self->independent_design, false, add_expected, &expected));
    const double observed = self->independent_design.dyads;
    const double with_missing = 1 + (double)self->model->view.missing.count / fmax(observed, 1);
    *most_ties =
        (int64_t)(3 * with_missing * fmax(expected.ties, (double)self->model->view.ties.count)) + 100;
    if (self->settings->targets != NULL && expected.ties > MOST_SIMULATED_TIES) {
        return tw_fail(
            self->err, TW_BAD_INPUT,
            "The dyad-independent terms allow for %.3g ties, and at most %.3g can be simulated. If the "
            "formula has no edges term, add one with its target.",
            expected.ties, MOST_SIMULATED_TIES);
    }
    return TW_OK;
}

/* Whether the statistics could go well beyond the targets, from the network that the design is of. */
static tw_status leaves_room(const tw_estimation *self, tw_design design, const double *statistics, bool *out)
{
    enum { TIMES_THE_GAP = 8 };
    double *shift = NULL;
    const double *solution = NULL;
    TW_CHECK(TW_NEW(self->arena, shift, self->fit->count));
    for (size_t k = 0; k < self->fit->count; k++) {
        shift[k] = TIMES_THE_GAP * (self->fit->observed[k] - statistics[k]);
    }
    design.shift = shift;
    TW_CHECK(try_regression(self, &design, &solution));
    *out = solution != NULL;
    return TW_OK;
}

static tw_status offer_controls(tw_simulator *simulator)
{
    TW_CHECK(tw_ergm_simulator_offer_controls(simulator));
    return simulator->given != NULL ? tw_ergm_simulator_offer_controls(simulator->given) : TW_OK;
}

static tw_status solve(tw_estimation *self, tw_simulator *simulator)
{
    const tw_model *model = self->model;
    const bool to_targets = self->settings->targets != NULL;
    tw_design design;
    tw_failure failure = {0};
    expectation expected = {.fit = &self->independent};
    const double *mple = NULL;
    TW_CHECK(to_targets ? tw_design_new_within(self->arena, model, self->held, tw_rough_budget(model, 0),
                                               self->run, &design)
                        : tw_estimation_design(self, model, &design));
    TW_CHECK(TW_NEW(self->arena, expected.metric, self->fit->count * self->fit->count));
    TW_CHECK(tw_design_visit(&design, false, add_expected, &expected));
    TW_CHECK(try_regression(self, &design, &mple));
    /* A finite MPLE implies a finite MLE, if no tie is missing. Without that, the noise of controls could
     * make one up. */
    bool inside = mple != NULL;
    if (to_targets) {
        TW_CHECK(inside ? leaves_room(self, design, simulator->observed, &inside) : TW_OK);
    } else {
        start_from(self, mple != NULL ? mple : self->independent.estimates);
    }
    TW_CHECK(inside ? offer_controls(simulator) : TW_OK);
    const tw_guide guide = {.safe = self->independent.estimates,
                            .metric = expected.metric,
                            .before_check = self->settings->before_check,
                            .context = self->settings->context,
                            .watcher = self->settings->watcher,
                            .bounded = inside && !to_targets && simulator->given == NULL};
    const bool contrastive = self->settings->contrastive;
    if (mple == NULL && !contrastive && !to_targets && self->settings->start == NULL &&
        simulator->given == NULL) {
        TW_CHECK(tw_start_contrastive(self->arena, simulator, guide, self->run, self->fit));
    }
    const tw_status status = (contrastive ? tw_solve_contrastive : tw_solve)(
        self->arena, simulator, self->settings->precision, guide, self->run, self->fit, &failure);
    return status == TW_NO_ESTIMATE ? tw_ergm_explain(model, &failure, tw_estimation_aim(self), self->err)
                                    : status;
}

static tw_status use_simulator(tw_estimation *self, tw_simulator *simulator)
{
    const tw_ergm_settings *settings = self->settings;
    tw_fit *fit = self->fit;
    fit->converged = tw_fit_count(fit, TW_ESTIMATED) == 0;
    TW_CHECK(fit->converged ? TW_OK : solve(self, simulator));
    if (!tw_estimation_wants_loglik(self)) {
        return TW_OK;
    }
    TW_CHECK(simulator->control_cost == 0 ? offer_controls(simulator) : TW_OK);
    const tw_reference reference = {&self->independent_design, self->independent.estimates,
                                    self->model->constraints};
    const tw_status status = tw_ergm_loglik(self->arena, simulator, reference, settings->loglik_error, fit);
    return status == TW_NO_ESTIMATE ? TW_OK : status;
}

/* From here on, the model's view holds a network like the targets, which the chains start from. */
static tw_status steer_to_targets(tw_estimation *self, int64_t most_ties)
{
    const tw_steering steering = {self->model, self->held, most_ties, self->run};
    tw_ties ties = {0};
    start_from(self, self->independent.estimates);
    TW_CHECK(tw_steer(self->arena, &steering, self->fit, &ties, self->err));
    return tw_model_with_ties(self->arena, self->model, ties, &self->model);
}

tw_status tw_estimation_simulate(tw_estimation *self)
{
    tw_simulator *simulator = NULL;
    int64_t most_ties = 0;
    self->fit->method = TW_MONTE_CARLO_MLE;
    TW_CHECK(copy_fit(self, true, &self->independent));
    TW_CHECK(tw_estimation_regress(self, &self->independent_design, false, &self->independent));
    if (self->settings->start_only) {
        start_from(self, self->independent.estimates);
        return TW_OK;
    }
    TW_CHECK(find_guard(self, &most_ties));
    if (self->settings->targets != NULL) {
        TW_CHECK(steer_to_targets(self, most_ties));
        TW_CHECK(find_guard(self, &most_ties));
    }
    TW_CHECK(tw_ergm_simulator_new(self->model, self->run, &simulator));
    simulator->most_ties = most_ties;
    tw_status status = tw_ergm_simulator_add_given(self->arena, self->model, self->run, simulator);
    status = status == TW_OK ? tw_tracks_begin(self->arena, simulator, self->run) : status;
    status = tw_tracks_end(simulator, self->run, status == TW_OK ? use_simulator(self, simulator) : status);
    tw_simulator_free(simulator);
    if (status != TW_NO_ESTIMATE || tw_run_out_of_time(self->run) || self->settings->contrastive) {
        return status;
    }
    TW_CHECK(tw_fit_tiny(self->arena, self->model, self->run, self->fit));
    return tw_estimation_finish_exact(self);
}
