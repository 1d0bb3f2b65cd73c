/* A taper that is centred on the model's own mean m makes the coefficients b the canonical ones less 2 T m,
 * where T has the penalties on its diagonal. With C the covariance of the statistics, the estimate of b then
 * has the covariance (1/C - 2 T) C (1/C - 2 T), not 1/C. */
#include <math.h>

#include "base/algebra.h"
#include "ergm/estimation.h"
#include "ergm/taper.h"
#include "infer/pool.h"

static const double TIGHTEST = 64;
/* The correction can shrink a standard error, and not the Monte Carlo error beside it. A second fit makes up
 * for that, by up to this factor. */
static const double MOST_SHARPENING = 2.5;

bool tw_model_is_tapered(const tw_model *model)
{
    for (size_t t = 0; t < model->term_count; t++) {
        if (model->terms[t].taper != NULL) {
            return true;
        }
    }
    return false;
}

/* The diagonal of 2 T. */
static tw_status find_pulls(const tw_model *model, const tw_fit *fit, double *pulls, tw_error *err)
{
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        if (term->taper == NULL || !term->taper->follows_data) {
            continue;
        }
        if (term->first < term->taper->count || !(fabs(fit->observed[term->first]) < 1e-6)) {
            return tw_fail(err, TW_BAD_INPUT, "Taper cannot be inside another operator. Put it around it.");
        }
        for (size_t s = 0, k = term->first - term->taper->count; k < term->first; s++, k++) {
            pulls[k] = fit->roles[k] == TW_ESTIMATED
                           ? -2 * fit->estimates[term->first] * term->taper->penalties[s]
                           : 0;
        }
    }
    return TW_OK;
}

static tw_status correct_covariance(tw_arena *arena, const tw_model *model, double mc_error, tw_fit *fit,
                                    tw_error *err)
{
    const size_t count = fit->count;
    double *pulls = NULL;
    TW_CHECK(TW_NEW(arena, pulls, count + 2 * count * count));
    double *masked = pulls + count;
    double *spread = masked + count * count;
    TW_CHECK(find_pulls(model, fit, pulls, err));
    memcpy(masked, fit->covariance, count * count * sizeof *masked);
    tw_mask_fixed(fit, masked);
    if (tw_invert_covariance(count, masked, spread) < count) {
        fit->converged = false;
        return tw_fail(err, TW_NO_ESTIMATE,
                       "The tapered statistics are all but collinear. Centre any covariate that hardly "
                       "varies for its size.");
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            /* The terms can all but cancel, so the noise of the first is added: none is 0 by chance. */
            double *cell = &fit->covariance[a * count + b];
            *cell += 4 * mc_error * mc_error * *cell +
                     pulls[a] * (spread[a * count + b] * pulls[b] - 2 * (a == b));
        }
    }
    return TW_OK;
}

static tw_status fit_once(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                          tw_run *run, tw_fit *fit, tw_error *err)
{
    const tw_status status = tw_estimate_curved(arena, model, settings, run, fit, err);
    fit->tapered = true;
    if (status != TW_OK || tw_fit_is_rough(fit)) {
        return status;
    }
    return correct_covariance(arena, model, fit->method == TW_EXACT_MLE ? 0 : settings->precision.mc_error,
                              fit, err);
}

/* The largest Monte Carlo error, in standard errors. */
static double roughness(const tw_fit *fit)
{
    double largest = 0;
    for (size_t k = 0; k < fit->count; k++) {
        largest = fmax(largest, fit->mc_errors[k] / tw_fit_std_error(fit, k));
    }
    return largest;
}

/* A copy of the model in which the tapers that may be tightened have that coefficient. */
static tw_status with_coefficient(tw_arena *arena, const tw_model *model, double *coefficient,
                                  const double *start, const tw_model **out)
{
    tw_model *copy = NULL;
    TW_CHECK(TW_NEW(arena, copy, 1));
    *copy = *model;
    TW_CHECK(TW_NEW(arena, copy->terms, model->term_count));
    *coefficient = -TIGHTEST; /* if none may be, there is nothing more to try */
    for (size_t t = 0; t < model->term_count; t++) {
        tw_term *term = &copy->terms[t];
        *term = model->terms[t];
        if (term->taper != NULL && term->taper->may_tighten) {
            term->preset = coefficient;
            *coefficient = start != NULL ? fmax(fmin(start[term->first], -1), -TIGHTEST) : -1;
        }
    }
    *out = copy;
    return TW_OK;
}

tw_status tw_estimate_tapered(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                              tw_run *run, tw_fit *fit, tw_error *err)
{
    double *coefficient = NULL;
    TW_CHECK(TW_NEW(arena, coefficient, 1));
    TW_CHECK(with_coefficient(arena, model, coefficient, settings->start, &model));
    tw_status status = fit_once(arena, model, settings, run, fit, err);
    while (status == TW_NO_ESTIMATE && *coefficient > -TIGHTEST && !tw_run_out_of_time(run)) {
        *coefficient *= 4;
        status = fit_once(arena, model, settings, run, fit, err);
    }
    const double wanted = settings->precision.mc_error;
    if (status != TW_OK || fit->method != TW_MONTE_CARLO_MLE || roughness(fit) <= 1.5 * wanted) {
        return status;
    }
    const uint64_t seed = run->seed;
    tw_ergm_settings sharper = *settings;
    sharper.start = fit->estimates;
    sharper.precision.mc_error = wanted / fmin(roughness(fit) / wanted, MOST_SHARPENING);
    tw_estimation_reseed(run);
    status = fit_once(arena, model, &sharper, run, fit, err);
    run->seed = seed;
    return status;
}
