#include "ergm/tiny_fit.h"

#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "ergm/enumerate.h"
#include "infer/pool.h"

enum { MOST_DYADS = 21, MOST_ITERATIONS = 200 };

/* Outcomes have 11 digits, so a variance that has shrunk this many times may be rounding error. */
static const double GREATEST_SHRINKAGE = 1e8;

typedef struct {
    const tw_fit *fit;
    size_t rows;
    const tw_column *statistics; /* then the number of networks */
    double *coefficients, *deviation, *mean, *covariance, *first_covariance, *inverse, *step;
    double loglik;
} likelihood;

/* The weights are relative to the observed network's. */
static void evaluate(likelihood *self)
{
    const tw_fit *fit = self->fit;
    const size_t count = fit->count;
    double total = 0;
    memset(self->mean, 0, count * sizeof *self->mean);
    memset(self->covariance, 0, count * count * sizeof *self->covariance);
    for (size_t row = 0; row < self->rows; row++) {
        for (size_t k = 0; k < count; k++) {
            self->deviation[k] =
                self->statistics[k].numbers[row] - (isnan(fit->observed[k]) ? 0 : fit->observed[k]);
        }
        const double weight =
            self->statistics[count].numbers[row] * exp(tw_dot(count, self->coefficients, self->deviation));
        total += weight;
        for (size_t a = 0; a < count; a++) {
            self->mean[a] += weight * self->deviation[a];
            for (size_t b = 0; b < count; b++) {
                self->covariance[a * count + b] += weight * self->deviation[a] * self->deviation[b];
            }
        }
    }
    for (size_t k = 0; k < count; k++) {
        self->mean[k] = fit->roles[k] == TW_ESTIMATED ? self->mean[k] / total : 0;
    }
    for (size_t cell = 0; cell < count * count; cell++) {
        self->covariance[cell] =
            self->covariance[cell] / total - self->mean[cell / count] * self->mean[cell % count];
    }
    tw_mask_fixed(fit, self->covariance);
    self->loglik = -log(total);
}

static bool maximise(likelihood *self)
{
    const size_t count = self->fit->count;
    double best = -INFINITY;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        evaluate(self);
        if (iteration == 0) {
            memcpy(self->first_covariance, self->covariance, count * count * sizeof *self->covariance);
        }
        if (!(self->loglik >= best - 1e-12)) {
            for (size_t k = 0; k < count; k++) {
                self->step[k] /= 2;
                self->coefficients[k] += self->step[k];
            }
            continue;
        }
        best = self->loglik;
        if (tw_invert_covariance(count, self->covariance, self->inverse) < count ||
            tw_dot(count * count, self->inverse, self->first_covariance) > GREATEST_SHRINKAGE) {
            return false;
        }
        tw_multiply(count, self->inverse, self->mean, self->step);
        const double gain = tw_dot(count, self->step, self->mean);
        if (gain < 1e-14) {
            return true;
        }
        for (size_t k = 0; k < count; k++) {
            self->step[k] /= 1 + sqrt(gain);
            self->coefficients[k] -= self->step[k];
        }
    }
    return false;
}

static tw_status write_fit(tw_arena *arena, const likelihood *self, double loglik, tw_fit *fit)
{
    const size_t count = fit->count;
    tw_fit exact;
    TW_CHECK(tw_fit_new(arena, count, fit->names, &exact));
    exact.method = TW_EXACT_MLE;
    exact.converged = true;
    exact.to_targets = fit->to_targets;
    exact.roles = fit->roles;
    exact.observed = fit->observed;
    exact.observations = fit->observations;
    exact.estimates = self->coefficients;
    exact.loglik = loglik;
    for (size_t cell = 0; cell < count * count; cell++) {
        exact.covariance[cell] = fit->roles[cell / count] == TW_ESTIMATED ? self->inverse[cell] : 0;
    }
    *fit = exact;
    return TW_OK;
}

tw_status tw_fit_tiny(tw_arena *arena, const tw_model *model, tw_run *run, tw_fit *fit)
{
    const size_t count = fit->count;
    likelihood self = {.fit = fit};
    TW_CHECK(tw_frame_dyads(model->view.frame) <= MOST_DYADS && model->view.missing.count == 0
                 ? TW_OK
                 : TW_NO_ESTIMATE);
    TW_CHECK(TW_NEW(arena, self.coefficients, 4 * count + 3 * count * count));
    self.deviation = self.coefficients + count;
    self.mean = self.deviation + count;
    self.step = self.mean + count;
    self.covariance = self.step + count;
    self.first_covariance = self.covariance + count * count;
    self.inverse = self.first_covariance + count * count;
    for (size_t k = 0; k < count; k++) {
        self.coefficients[k] = fit->roles[k] == TW_ESTIMATED ? 0 : fit->estimates[k];
        TW_CHECK(isfinite(self.coefficients[k]) ? TW_OK : TW_NO_ESTIMATE);
    }
    tw_status status = TW_OK;
    tw_result *all = NULL;
    tw_error unused;
    TW_TRY(tw_result_new("predict", &all));
    TW_TRY(tw_enumerate(model, self.coefficients, run, all, &unused));
    self.rows = tw_result_get_table(all, "distribution")->rows;
    self.statistics = tw_result_get_table(all, "distribution")->columns;
    TW_TRY(maximise(&self) ? TW_OK : TW_NO_ESTIMATE);
    const double at_zero =
        tw_constraints_couple(model->constraints) ? -log(tw_result_get_number(all, "networks")) : 0;
    TW_TRY(write_fit(arena, &self, self.loglik - at_zero, fit));
done:
    tw_result_destroy(all);
    return status == TW_BAD_INPUT ? TW_NO_ESTIMATE : status;
}
