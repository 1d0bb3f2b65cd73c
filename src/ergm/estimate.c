#include "ergm/estimate.h"

#include <math.h>

#include "ergm/bounds.h"
#include "ergm/centre.h"
#include "ergm/curve.h"
#include "ergm/estimation.h"
#include "ergm/logistic.h"
#include "ergm/missing.h"
#include "ergm/taper.h"
#include "infer/tape.h"

static const tw_term *term_of(const tw_model *model, size_t k)
{
    return &model->terms[model->term_of[k]];
}

tw_status tw_ergm_require_fixed(const tw_model *model, tw_error *err)
{
    for (size_t t = 0; t < model->term_count; t++) {
        const tw_term *term = &model->terms[t];
        if (term->curved) {
            return tw_fail(err, TW_BAD_INPUT,
                           "%s is curved, which needs a fit to an observed network. Here, give a decay a "
                           "value and add fixed=TRUE, as in gwesp(0.5, fixed=TRUE).",
                           term->source);
        }
        if (term->taper != NULL) {
            return tw_fail(err, TW_BAD_INPUT,
                           "%s needs a fit to an observed network. Here, write the terms inside it alone, "
                           "with offset() around any to fix.",
                           term->source);
        }
    }
    return TW_OK;
}

static tw_status require_fittable(const tw_model *model, tw_error *err)
{
    TW_CHECK(tw_constraints_check(model->constraints, &model->view, err));
    if (tw_view_dyads(&model->view) <= (int64_t)model->view.missing.count) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The network has no observed pair of nodes, so there is nothing to fit.");
    }
    return TW_OK;
}

static tw_status set_offsets(tw_estimation *self)
{
    const tw_model *model = self->model;
    const tw_ergm_settings *settings = self->settings;
    size_t wanted = 0;
    for (size_t k = 0; k < model->count; k++) {
        if (!term_of(model, k)->offset) {
            continue;
        }
        const double *preset = term_of(model, k)->preset;
        const double value = preset != NULL                    ? preset[k - term_of(model, k)->first]
                             : wanted < settings->offset_count ? settings->offsets[wanted]
                                                               : 0;
        if (isnan(value)) {
            return tw_fail(self->err, TW_BAD_INPUT,
                           "--offset-coef gives NA for '%s'. Give a number, Inf or -Inf.", model->names[k]);
        }
        self->fit->roles[k] = TW_OFFSET;
        self->fit->estimates[k] = value;
        self->held[k] = isinf(value) && !tw_model_is_dependent(model, k) ? value : 0;
        wanted += preset == NULL;
    }
    if (wanted == settings->offset_count) {
        return TW_OK;
    }
    tw_error_set(
        self->err,
        "--offset-coef needs one value for each offset statistic. It has %zu, and the formula has %zu",
        settings->offset_count, wanted);
    for (size_t k = 0, listed = 0; k < model->count; k++) {
        if (self->fit->roles[k] == TW_OFFSET && term_of(model, k)->preset == NULL) {
            tw_error_append(self->err, "%s%s", listed++ == 0 ? ": " : ", ", model->names[k]);
        }
    }
    tw_error_append(self->err, wanted == 0 ? ". Write offset() around a term to fix its coefficient." : ".");
    return TW_BAD_INPUT;
}

tw_status tw_estimation_explain_lateness(const tw_estimation *self, tw_status status)
{
    if (status != TW_NO_ESTIMATE || !tw_run_out_of_time(self->run)) {
        return status;
    }
    self->fit->count = 0;
    return tw_fail(self->err, status, "The time ran out while going through the dyads. Raise --time-limit.");
}

tw_status tw_estimation_design(const tw_estimation *self, const tw_model *model, tw_design *out)
{
    return tw_estimation_explain_lateness(
        self, tw_design_new(self->arena, model, self->held, self->run, out, self->err));
}

tw_status tw_estimation_regress(tw_estimation *self, const tw_design *design, bool exact, tw_fit *fit)
{
    tw_failure failure = {0};
    const tw_status status = tw_logistic_fit(self->arena, design, exact, fit, &failure);
    if (status != TW_NO_ESTIMATE) {
        return status;
    }
    self->fit->count = 0;
    return tw_ergm_explain(self->model, &failure,
                           tw_model_is_independent(design->model) ? tw_estimation_aim(self)
                                                                  : TW_TO_PSEUDO_LIKELIHOOD,
                           self->err);
}

tw_status tw_estimation_finish_exact(tw_estimation *self)
{
    tw_fit *fit = self->fit;
    for (size_t k = 0; k < fit->count; k++) {
        fit->mc_errors[k] = fit->t_ratios[k] = fit->roles[k] == TW_ESTIMATED ? 0 : NAN;
    }
    fit->loglik = tw_estimation_wants_loglik(self) ? fit->loglik : NAN;
    fit->loglik_mc_error = tw_estimation_wants_loglik(self) ? 0 : NAN;
    fit->converged = true;
    return TW_OK;
}

static tw_status fit_exactly(tw_estimation *self)
{
    self->fit->method = TW_EXACT_MLE;
    TW_CHECK(tw_estimation_regress(self, &self->independent_design, true, self->fit));
    return tw_estimation_finish_exact(self);
}

static tw_status fit_pseudo_likelihood(tw_estimation *self)
{
    tw_design design;
    self->fit->method = TW_MPLE;
    TW_CHECK(tw_estimation_design(self, self->model, &design));
    TW_CHECK(tw_estimation_regress(self, &design, true, self->fit));
    self->fit->loglik = NAN;
    self->fit->converged = true;
    return TW_OK;
}

static tw_status take_data(tw_estimation *self)
{
    tw_fit *fit = self->fit;
    TW_CHECK(tw_model_statistics(self->model, self->model->view.ties, self->run, fit->observed));
    TW_CHECK(tw_estimation_design(self, &self->independent_part, &self->independent_design));
    fit->observations = self->independent_design.dyads;
    if (fit->observations == 0 && tw_constraints_hold_any(self->model->constraints)) {
        return tw_fail(
            self->err, TW_BAD_INPUT,
            "The constraints %.200s leave no observed pair of nodes free, so there is nothing to fit.",
            self->model->constraints->source);
    }
    return tw_find_observed_bounds(self->model, &self->independent_design, fit, self->err);
}

static tw_status estimate(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                          tw_run *run, tw_fit *fit, tw_error *err)
{
    if (settings->targets != NULL) {
        TW_CHECK(tw_estimation_require_targetable(model, settings, err));
        TW_CHECK(tw_model_with_held_ties(arena, model, &model));
    }
    tw_estimation self = {
        .arena = arena, .model = model, .settings = settings, .run = run, .fit = fit, .err = err};
    TW_CHECK(require_fittable(model, err));
    TW_CHECK(tw_fit_new(arena, model->count, model->names, fit));
    TW_CHECK(TW_NEW(arena, self.held, model->count));
    TW_CHECK(set_offsets(&self));
    TW_CHECK(tw_model_independent_part(arena, model, &self.independent_part));
    TW_CHECK(settings->targets != NULL ? tw_estimation_take_targets(&self) : take_data(&self));
    TW_CHECK(tw_constraints_keep_ties(model->constraints) ? tw_estimation_keep_ties(&self) : TW_OK);
    if (tw_model_is_independent(model) && !self.independent_design.drawn) {
        return fit_exactly(&self);
    }
    if (settings->pseudo_likelihood) {
        return fit_pseudo_likelihood(&self);
    }
    return tw_model_reads_missing(model) ? tw_estimation_simulate_missing(&self)
                                         : tw_estimation_simulate(&self);
}

typedef struct {
    const tw_centring *centring;
    tw_run *run;
} progress;

static tw_status note_progress(const void *context, const double *coefficients)
{
    const progress *self = context;
    tw_arena scratch = {0};
    const tw_status status = tw_uncentre_coefficients(&scratch, self->centring, &coefficients);
    tw_recorder_note(self->run->recorder, 0, self->centring->model->count, coefficients);
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_estimate_linear(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                             tw_run *run, tw_fit *fit, tw_error *err)
{
    tw_ergm_settings centred = *settings;
    tw_centring centring;
    TW_CHECK(tw_centring_new(arena, model, &centring));
    TW_CHECK(tw_centre_statistics(arena, &centring, &centred.targets));
    TW_CHECK(tw_centre_coefficients(arena, &centring, &centred.start));
    /* A curved model's coefficients here are not its parameters. */
    centred.watcher =
        (tw_watcher){tw_model_is_curved(model) ? NULL : note_progress, &(progress){&centring, run}};
    const tw_status status = estimate(arena, centring.model, &centred, run, fit, err);
    if (status == TW_OK || status == TW_NO_ESTIMATE) {
        tw_uncentre(&centring, fit);
    }
    return status;
}

void tw_estimation_reseed(tw_run *run)
{
    tw_rng rng = tw_rng_new(run->seed, TW_PHASE_SAMPLE, 1);
    run->seed = tw_rng_bits(&rng);
}

tw_status tw_ergm_estimate(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                           tw_run *run, tw_fit *fit, tw_error *err)
{
    TW_CHECK(settings->targets != NULL ? tw_ergm_require_fixed(model, err) : TW_OK);
    if (settings->contrastive && !tw_model_is_independent(model) && model->view.missing.count > 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "Contrastive divergence starts its runs from the observed network, which here has "
                       "missing ties. Leave out --method cd.");
    }
    return (tw_model_is_tapered(model) ? tw_estimate_tapered : tw_estimate_curved)(arena, model, settings,
                                                                                   run, fit, err);
}
