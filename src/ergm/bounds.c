#include "ergm/bounds.h"

#include <math.h>

#include "base/text.h"

typedef struct {
    double lowest, highest;
} range;

static bool is_at(double value, double bound)
{
    return isfinite(bound) && fabs(value - bound) <= 1e-9 * fabs(bound) + 1e-12;
}

static range declared_range(const tw_model *model, size_t k)
{
    const tw_term *term = &model->terms[model->term_of[k]];
    return (range){term->lowest[k - term->first], term->highest[k - term->first]};
}

bool tw_obeys_infinity(const tw_model *model, size_t statistic, double coefficient, double value)
{
    if (!isinf(coefficient) || !tw_model_is_dependent(model, statistic)) {
        return true;
    }
    const range ends = declared_range(model, statistic);
    return is_at(value, coefficient < 0 ? ends.lowest : ends.highest);
}

/* A statistic that cannot go both ways has an infinite coefficient. */
static void mark(tw_fit *fit, size_t k, bool lowest, bool highest)
{
    if (fit->roles[k] == TW_ESTIMATED && lowest != highest) {
        fit->roles[k] = TW_AT_BOUND;
        fit->estimates[k] = lowest ? -INFINITY : INFINITY;
    }
}

tw_status tw_find_observed_bounds(const tw_model *model, const tw_design *independent, tw_fit *fit,
                                  tw_error *err)
{
    for (size_t k = 0; k < model->count; k++) {
        const double value = fit->observed[k];
        if (!tw_model_is_dependent(model, k)) {
            mark(fit, k, independent->fall[k] == 0, independent->rise[k] == 0);
            continue;
        }
        const range ends = declared_range(model, k);
        mark(fit, k, is_at(value, ends.lowest), is_at(value, ends.highest));
        if (!tw_obeys_infinity(model, k, fit->estimates[k], value)) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "The coefficient %s of '%s' allows only networks where it is as %s as it can be, but "
                "it is %s in the data. Give it a finite coefficient, or correct the data.",
                tw_number_name(fit->estimates[k]).text, model->names[k],
                fit->estimates[k] < 0 ? "small" : "large", tw_number_name(value).text);
        }
    }
    return TW_OK;
}

static tw_status refuse_target(const tw_fit *fit, size_t k, range ends, tw_error *err)
{
    tw_error_set(err, "The target for '%s' is %s, which cannot be reached: ", fit->names[k],
                 tw_number_name(fit->observed[k]).text);
    if (ends.lowest == ends.highest) {
        tw_error_append(err, "with the constraints and infinite coefficients it is always %.10g.",
                        ends.lowest);
    } else if (isinf(ends.highest)) {
        tw_error_append(err, "it is never below %.10g.", ends.lowest);
    } else if (isinf(ends.lowest)) {
        tw_error_append(err, "it is never above %.10g.", ends.highest);
    } else {
        tw_error_append(err, "here it lies between %.10g and %.10g.", ends.lowest, ends.highest);
    }
    return TW_NO_ESTIMATE;
}

tw_status tw_find_target_bounds(const tw_model *model, const tw_design *independent, const double *start,
                                tw_fit *fit, tw_error *err)
{
    for (size_t k = 0; k < model->count; k++) {
        const double middle = start[k] + independent->forced[k];
        const range ends = tw_model_is_dependent(model, k)
                               ? declared_range(model, k)
                               : (range){middle - independent->fall[k], middle + independent->rise[k]};
        const double target = fit->observed[k];
        const bool lowest = is_at(target, ends.lowest);
        const bool highest = is_at(target, ends.highest);
        if (!lowest && !highest && (target < ends.lowest || target > ends.highest)) {
            return refuse_target(fit, k, ends, err);
        }
        mark(fit, k, lowest, highest);
    }
    return TW_OK;
}
