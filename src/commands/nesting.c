#include "commands/nesting.h"

#include <math.h>

#include <string.h>

#include "ergm/curve.h"
#include "ergm/extend.h"

static const double SAME_VALUE = 1e-9;

/* A decay or its weight, or a parameter of Curve. Its statistic depends on the estimate. */
static bool is_curved(const tw_fit *fit, size_t k)
{
    const bool *nonlinear = fit->is_nonlinear;
    return nonlinear != NULL && fit->roles[k] == TW_ESTIMATED &&
           (nonlinear[k] || (k + 1 < fit->count && nonlinear[k + 1]));
}

/* The place in `other` of the fit's statistic k; other->count if it has none. One name can mean different
 * statistics, after a change of levels or of an attribute, so their observed values must agree too. */
static size_t find_statistic(const tw_fit *fit, size_t k, const tw_fit *other)
{
    for (size_t place = 0; place < other->count; place++) {
        if (tw_same_statistic(fit->names[k], other->names[place]) &&
            ((is_curved(fit, k) && is_curved(other, place)) ||
             !(fabs(fit->observed[k] - other->observed[place]) > SAME_VALUE * fabs(fit->observed[k])))) {
            return place;
        }
    }
    return other->count;
}

/* Whether the fit's offset k has the same coefficient in the other fit, where leaving it out means 0. */
static bool fixed_alike(const tw_fit *fit, size_t k, const tw_fit *other)
{
    const size_t place = find_statistic(fit, k, other);
    if (place == other->count) {
        return fit->estimates[k] == 0;
    }
    return other->roles[place] == TW_OFFSET && other->estimates[place] == fit->estimates[k];
}

static tw_status refuse(const tw_saved_fit *owner, size_t k, const char *what, const tw_saved_fit *other,
                        tw_error *err)
{
    tw_error_set(err,
                 "The models are not nested: '%s' of %s %s %s. Compare them by AIC or BIC ('tiewise table').",
                 owner->fit.names[k], owner->path, what, other->path);
    if (owner->model == NULL || other->model == NULL) {
        tw_error_append(err, " Fits saved with --no-data are matched by their terms' names alone.");
    }
    return TW_BAD_INPUT;
}

/* The decay in a name such as gwesp.fixed.0.5 or altkstar.2; NaN if it has none. */
static double fixed_decay(const char *name)
{
    const char *fixed = strstr(name, ".fixed.");
    const char *alternating = strstr(name, "altkstar.");
    const char *digits = fixed != NULL         ? fixed + strlen(".fixed.")
                         : alternating != NULL ? alternating + strlen("altkstar.")
                                               : "";
    double decay = 0;
    return tw_parse_number(digits, &decay) ? decay : NAN;
}

/* Sets spanned[k] if it is a term with a fixed decay that the larger model estimates. */
static tw_status try_decay(const tw_request *request, const tw_saved_fit *smaller, size_t k,
                           const tw_saved_fit *larger, bool *spanned, tw_error *err)
{
    const tw_model *model = larger->model;
    const double decay = fixed_decay(smaller->fit.names[k]);
    if (spanned[k] || isnan(decay) || model == NULL || smaller->model == NULL || !tw_model_is_curved(model)) {
        return TW_OK;
    }
    double *parameters = NULL;
    bool *there = NULL;
    const double *unused = NULL;
    TW_CHECK(TW_NEW(request->arena, parameters, model->count));
    TW_CHECK(TW_NEW(request->arena, there, smaller->fit.count));
    for (size_t own = 0; own < model->count; own++) {
        const bool moves = tw_is_decay(model, own) && larger->fit.roles[own] == TW_ESTIMATED &&
                           decay >= tw_curve_of(model, own)->lowest[1];
        parameters[own] = moves ? decay : larger->fit.estimates[own];
    }
    TW_CHECK(tw_curves_place(request->arena, model, parameters, &unused, err));
    TW_CHECK(tw_model_spans(model, smaller->model, request->run, there));
    spanned[k] = there[k];
    return tw_curves_bend(request->arena, model, larger->fit.estimates, larger->fit.estimates, err);
}

static size_t count_decays(const tw_fit *fit)
{
    size_t count = 0;
    for (size_t k = 0; k < fit->count; k++) {
        count += !isnan(fixed_decay(fit->names[k])) || (fit->is_nonlinear != NULL && fit->is_nonlinear[k]);
    }
    return count;
}

tw_status tw_note_new_decays(const tw_saved_fit *fits, size_t count, tw_result *result)
{
    for (size_t f = 1; f < count; f++) {
        if (fits[f].fit.is_nonlinear != NULL && count_decays(&fits[f].fit) > count_decays(&fits[f - 1].fit)) {
            return tw_result_add_note(
                result, "A decay has no meaning in a model without its term, so the chi-square distribution, "
                        "and p, are only rough here. For an exact test, fix the decay beforehand.");
        }
    }
    return TW_OK;
}

/* With missing ties a fit's observed values are imputed, and so differ between fits. These count them as
 * absent. */
static tw_status without_imputation(const tw_request *request, const tw_saved_fit *saved, tw_fit *out)
{
    *out = saved->fit;
    if (out->method != TW_MONTE_CARLO_MLE || !(tw_result_get_number(saved->result, "missing") > 0)) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(request->arena, out->observed, out->count));
    for (size_t k = 0; k < out->count; k++) {
        out->observed[k] = NAN;
    }
    return saved->model != NULL
               ? tw_model_statistics(saved->model, saved->model->view.ties, request->run, out->observed)
               : TW_OK;
}

tw_status tw_require_nested(const tw_request *request, const tw_saved_fit *smaller,
                            const tw_saved_fit *larger, tw_error *err)
{
    tw_fit fits[2];
    const tw_fit *small = &fits[0];
    const tw_fit *large = &fits[1];
    TW_CHECK(without_imputation(request, smaller, &fits[0]));
    TW_CHECK(without_imputation(request, larger, &fits[1]));
    if (small->tapered || large->tapered) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s is tapered. A taper belongs to its own terms and estimates, so the model is "
                       "nested with no other. Test its terms with --wald, or further ones with --score.",
                       small->tapered ? smaller->path : larger->path);
    }
    if (!tw_same_constraints(smaller, larger)) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "%s and %s have different constraints, so their likelihoods are over different sets of "
            "networks and cannot be compared. Fit both with the same --constraints.",
            smaller->path, larger->path);
    }
    for (size_t k = 0; k < large->count; k++) {
        if (large->roles[k] == TW_OFFSET && !fixed_alike(large, k, small)) {
            return refuse(larger, k, "is not fixed at the same value in", smaller, err);
        }
    }
    bool *spanned = NULL;
    bool searched = smaller->model == NULL || larger->model == NULL;
    TW_CHECK(TW_NEW(request->arena, spanned, small->count));
    for (size_t k = 0; k < small->count; k++) {
        const size_t place = find_statistic(small, k, large);
        const bool is_offset = small->roles[k] == TW_OFFSET;
        if (is_offset && fixed_alike(small, k, large)) {
            continue;
        }
        /* The ratio has no chi-square distribution at the edge of the coefficients' range. */
        if (is_offset && isinf(small->estimates[k])) {
            return refuse(smaller, k, "rules out networks that are possible in", larger, err);
        }
        if (place < large->count && large->roles[place] != TW_OFFSET) {
            continue;
        }
        TW_CHECK(searched ? TW_OK : tw_model_spans(larger->model, smaller->model, request->run, spanned));
        searched = true;
        TW_CHECK(try_decay(request, smaller, k, larger, spanned, err));
        if (!spanned[k]) {
            return refuse(smaller, k, "is not part of", larger, err);
        }
    }
    if (tw_fit_parameters(small) == tw_fit_parameters(large)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s and %s are fits of the same model, so there is nothing to test.", smaller->path,
                       larger->path);
    }
    return TW_OK;
}
