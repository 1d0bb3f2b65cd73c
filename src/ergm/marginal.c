#include "ergm/marginal.h"

#include <math.h>

#include "base/algebra.h"
#include "ergm/curve.h"
#include "ergm/dyads.h"
#include "ergm/missing.h"

/* Means over the dyads. */
typedef struct {
    const tw_fit *fit;
    double dyads;
    double probability;
    double slope;     /* p(1 - p) */
    double *gradient; /* of the slope, by coefficient */
} means;

static tw_status add_dyads(void *context, const tw_dyad_group *group)
{
    means *self = context;
    const double p = tw_logistic(tw_log_odds(self->fit->count, self->fit->estimates, group->gain));
    const double share = group->count / self->dyads;
    const double slope = share * p * (1 - p);
    self->probability += share * p;
    self->slope += slope;
    for (size_t k = 0; k < self->fit->count; k++) {
        self->gradient[k] += slope * (1 - 2 * p) * group->gain[k];
    }
    return TW_OK;
}

/* The variance is a sum whose terms may all but cancel. */
static bool survives_rounding(const means *self, double slope_variance)
{
    double size = 0;
    for (size_t k = 0; k < self->fit->count; k++) {
        size += fabs(self->gradient[k]) * sqrt(self->fit->covariance[k * (self->fit->count + 1)]);
    }
    return slope_variance >= 1e-13 * size * size;
}

static tw_status write_effects(const means *self, tw_result *result)
{
    const tw_fit *fit = self->fit;
    tw_table *table = NULL;
    double *effects = NULL;
    double *errors = NULL;
    double *z = NULL;
    double *p = NULL;
    TW_CHECK(tw_result_add_table(result, "marginal_effects", fit->count, &table));
    TW_CHECK(tw_table_copy_texts(table, "term", fit->names));
    TW_CHECK(tw_table_add_numbers(table, "ame", TW_REAL, &effects));
    TW_CHECK(tw_table_add_numbers(table, "std_error", TW_REAL, &errors));
    TW_CHECK(tw_table_add_numbers(table, "z", TW_REAL, &z));
    TW_CHECK(tw_table_add_numbers(table, "p", TW_REAL, &p));
    const double slope_variance = tw_quadratic(fit->count, fit->covariance, self->gradient);
    const bool precise = survives_rounding(self, slope_variance);
    TW_CHECK(precise ? TW_OK
                     : tw_result_add_note(result, "The marginal effects have no standard errors, since a "
                                                  "covariate hardly varies for its size. Centre it."));
    for (size_t k = 0; k < fit->count; k++) {
        const double estimate = fit->is_nonlinear != NULL && fit->is_nonlinear[k] ? NAN : fit->estimates[k];
        const double *covariances = fit->covariance + k * fit->count;
        effects[k] = isfinite(estimate) ? estimate * self->slope : NAN;
        if (precise && fit->roles[k] == TW_ESTIMATED) {
            const double with_slope = tw_dot(fit->count, covariances, self->gradient);
            errors[k] = sqrt(self->slope * self->slope * covariances[k] + 2 * effects[k] * with_slope +
                             estimate * estimate * slope_variance);
            z[k] = effects[k] / errors[k];
            p[k] = tw_two_sided_p(z[k]);
        }
    }
    return tw_result_add_number(result, "mean_probability", TW_REAL, self->probability);
}

static tw_status add_network(tw_arena *arena, const tw_model *model, means *self, tw_run *run)
{
    TW_CHECK(tw_model_unconstrained(arena, model, &model));
    return tw_dyads_visit(model, NULL, add_dyads, self, run);
}

static tw_status add_imputations(tw_arena *arena, const tw_model *model, means *self, tw_run *run,
                                 tw_error *err)
{
    enum { IMPUTATIONS = 64 };
    tw_ties *networks = NULL;
    self->dyads *= IMPUTATIONS;
    TW_CHECK(tw_ergm_impute(arena, model, self->fit->estimates, IMPUTATIONS, run, &networks, err));
    for (size_t n = 0; n < IMPUTATIONS; n++) {
        const tw_model *whole = NULL;
        TW_CHECK(tw_model_with_ties(arena, model, networks[n], &whole));
        TW_CHECK(add_network(arena, whole, self, run));
    }
    return TW_OK;
}

tw_status tw_marginal_effects(const tw_model *model, const tw_fit *fit, tw_run *run, tw_result *result,
                              tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_fit linear;
    means self = {.fit = &linear, .dyads = (double)tw_view_dyads(&model->view)};
    TW_TRY(tw_curves_linear_fit(&arena, model, fit, &linear));
    TW_TRY(TW_NEW(&arena, self.gradient, fit->count));
    TW_TRY(tw_model_reads_missing(model) ? add_imputations(&arena, model, &self, run, err)
                                         : add_network(&arena, model, &self, run));
    TW_TRY(write_effects(&self, result));
    if (model->constraints != NULL) {
        TW_TRY(tw_result_add_note(result,
                                  "Marginal effects are means over all dyads, and ignore the constraints.%s",
                                  tw_constraints_keep_ties(model->constraints)
                                      ? " With the number of ties kept, the model has no intercept, so their "
                                        "size means little: read the odds ratios."
                                      : ""));
    }
done:
    tw_arena_free(&arena);
    return status;
}
