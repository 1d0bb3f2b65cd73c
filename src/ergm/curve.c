#include "ergm/curve.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "ergm/terms/derived.h"

bool tw_is_decay(const tw_model *model, size_t k)
{
    const tw_term *term = &model->terms[model->term_of[k]];
    return term->curve != NULL && term->curve->before != NULL && k > term->first;
}

bool tw_is_nonlinear(const tw_model *model, size_t k)
{
    const tw_curve *curve = tw_curve_of(model, k);
    return curve != NULL && (curve->before == NULL || tw_is_decay(model, k));
}

bool tw_model_is_curved(const tw_model *model)
{
    for (size_t t = 0; t < model->term_count; t++) {
        if (model->terms[t].curve != NULL) {
            return true;
        }
    }
    return false;
}

/* A decay may be given beyond where a search would follow it. */
static tw_status require_in_range(const tw_model *model, size_t k, double value, tw_error *err)
{
    const tw_term *term = &model->terms[model->term_of[k]];
    const double lowest = term->curve->lowest[k - term->first];
    const double highest = tw_is_decay(model, k) ? INFINITY : term->curve->highest[k - term->first];
    if (isfinite(value) && value >= lowest && value <= highest) {
        return TW_OK;
    }
    return tw_fail(err, TW_BAD_INPUT, "'%s' cannot be %s. Give a finite number from %s to %s.",
                   model->names[k], tw_number_name(value).text, tw_number_name(lowest).text,
                   tw_number_name(highest).text);
}

static tw_status move_term(tw_arena *arena, const tw_term *term, const double *parameters,
                           const double *coefficients, tw_error *err)
{
    double *kept = NULL;
    TW_CHECK(TW_NEW(arena, kept, 2 * term->count));
    term->curve->parameters = memcpy(kept, parameters, term->count * sizeof *kept);
    term->curve->coefficients = memcpy(kept + term->count, coefficients, term->count * sizeof *kept);
    for (tw_curve *curve = term->curve; curve != NULL; curve = curve->twin) {
        TW_CHECK(curve->place(curve, arena, parameters, coefficients, err));
    }
    return TW_OK;
}

tw_status tw_curves_follow(tw_arena *arena, const tw_model *model, const tw_model *leader, tw_error *err)
{
    for (size_t t = 0; t < model->term_count; t++) {
        const tw_curve *led = leader->terms[t].curve;
        if (led != NULL && led->parameters != NULL) {
            TW_CHECK(move_term(arena, &model->terms[t], led->parameters, led->coefficients, err));
        }
    }
    return TW_OK;
}

tw_status tw_curve_measure(const tw_term *term, const tw_net *net, double *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_ties ties = {0};
    tw_term summed = *term;
    summed.measure = NULL;
    TW_TRY(tw_net_list_ties(&scratch, net, &ties));
    TW_TRY(tw_term_statistics(&summed, net->frame, ties, out));
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_curves_bend(tw_arena *arena, const tw_model *model, const double *parameters,
                         const double *coefficients, tw_error *err)
{
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        for (size_t k = term->first; term->curve != NULL && k < term->first + term->count; k++) {
            TW_CHECK(require_in_range(model, k, parameters[k], err));
        }
        TW_CHECK(term->curve != NULL
                     ? move_term(arena, term, parameters + term->first, coefficients + term->first, err)
                     : TW_OK);
    }
    return TW_OK;
}

tw_status tw_curves_place(tw_arena *arena, const tw_model *model, const double *parameters,
                          const double **coefficients, tw_error *err)
{
    double *own = NULL;
    TW_CHECK(TW_NEW(arena, own, model->count));
    for (size_t k = 0; k < model->count; k++) {
        own[k] = tw_is_decay(model, k) ? 0 : parameters[k];
    }
    TW_CHECK(tw_curves_bend(arena, model, parameters, own, err));
    *coefficients = own;
    return TW_OK;
}

/* With weight w, a decay's coefficient c moves by w d(decay) + (c / w) dw. */
void tw_curves_convert(const tw_model *model, const double *coefficients, bool to_parameters,
                       double *covariance)
{
    const size_t count = model->count;
    for (size_t k = 1; k < count; k++) {
        const double weight = coefficients[k - 1];
        if (!tw_is_decay(model, k) || weight == 0) {
            continue;
        }
        const double own = to_parameters ? 1 / weight : weight;
        const double other = coefficients[k] / weight * (to_parameters ? -own : 1);
        for (double *cell = covariance + k * count; cell < covariance + (k + 1) * count; cell++) {
            *cell = own * *cell + other * *(cell - count);
        }
        for (double *row = covariance; row < covariance + count * count; row += count) {
            row[k] = own * row[k] + other * row[k - 1];
        }
    }
}

tw_status tw_curves_linear_fit(tw_arena *arena, const tw_model *model, const tw_fit *fit, tw_fit *out)
{
    *out = *fit;
    if (tw_model_is_curved(model)) {
        TW_CHECK(TW_NEW(arena, out->covariance, fit->count * fit->count));
        memcpy(out->covariance, fit->covariance, fit->count * fit->count * sizeof *fit->covariance);
        tw_curves_convert(model, fit->estimates, false, out->covariance);
    }
    return TW_OK;
}
