#include "infer/fit.h"

#include <math.h>

static const char *const METHOD_NAMES[] = {"exact MLE", "Monte Carlo MLE", "MPLE", "method of moments",
                                           "contrastive divergence"};

static tw_status new_missing(tw_arena *arena, size_t count, double **out)
{
    TW_CHECK(TW_NEW(arena, *out, count));
    for (size_t k = 0; k < count; k++) {
        (*out)[k] = NAN;
    }
    return TW_OK;
}

tw_status tw_fit_new(tw_arena *arena, size_t count, const char *const *names, tw_fit *out)
{
    tw_fit fit = {.count = count, .names = names, .loglik = NAN, .loglik_mc_error = NAN, .observations = NAN};
    TW_CHECK(TW_NEW(arena, fit.roles, count));
    TW_CHECK(TW_NEW(arena, fit.estimates, count));
    TW_CHECK(TW_NEW(arena, fit.covariance, count * count));
    TW_CHECK(TW_NEW(arena, fit.mixing, count));
    TW_CHECK(new_missing(arena, count, &fit.mc_errors));
    TW_CHECK(new_missing(arena, count, &fit.observed));
    TW_CHECK(new_missing(arena, count, &fit.t_ratios));
    for (size_t k = 0; k < count; k++) {
        fit.mixing[k] = (tw_mixing){NAN, NAN, NAN};
    }
    *out = fit;
    return TW_OK;
}

double tw_fit_std_error(const tw_fit *fit, size_t k)
{
    const double variance = fit->covariance[k * fit->count + k];
    return fit->roles[k] == TW_ESTIMATED && variance > 0 ? sqrt(variance) : NAN;
}

size_t tw_fit_count(const tw_fit *fit, tw_role role)
{
    size_t count = 0;
    for (size_t k = 0; k < fit->count; k++) {
        count += fit->roles[k] == role;
    }
    return count;
}

size_t tw_fit_parameters(const tw_fit *fit)
{
    return fit->count - tw_fit_count(fit, TW_OFFSET);
}

const char *tw_method_name(tw_method method)
{
    return (size_t)method < TW_COUNT(METHOD_NAMES) ? METHOD_NAMES[method] : NULL;
}
