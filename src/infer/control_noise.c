/* Weights that are fitted to the draws that they correct bias the mean, by as much as its error where the
 * statistics are skewed. So each stretch of draws is corrected by weights from the others. */
#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "infer/controls.h"

enum { MOST_FURTHER = 8, FOLDS = 6 };

/* Over the statistics, scaled to variance 1. Those that add nothing to the others have scale 0. */
typedef struct {
    size_t count;
    size_t all; /* draws: those that it is fitted to, and then those that it is for */
    double *mean, *scale;
    double *covariance;
    double *slopes;    /* the covariance of each control, by row, with each statistic */
    double *precision; /* the inverse of the covariance */
    double *inverse, *weights;
    size_t *order;
} regression;

static void leave_out(const regression *self, double *matrix, size_t k)
{
    for (size_t other = 0; other < self->count; other++) {
        matrix[k * self->count + other] = matrix[other * self->count + k] = other == k;
    }
}

static void choose_statistics(regression *self)
{
    const size_t count = self->count;
    for (size_t k = 0; k < count; k++) {
        const double variance = self->covariance[k * count + k];
        self->scale[k] = variance > 0 ? 1 / sqrt(variance) : 0;
        if (self->scale[k] == 0) {
            leave_out(self, self->covariance, k);
        }
    }
    for (size_t k = 0; (k = tw_invert_covariance(count, self->covariance, self->precision)) < count;) {
        self->scale[k] = 0;
        leave_out(self, self->covariance, k);
    }
}

TW_VECTORISED static void find_slopes(regression *self, const tw_draws *draws, const double *controls)
{
    const size_t count = self->count;
    double *restrict deviation = self->weights;
    for (size_t d = 0; d < draws->draws; d++) {
        for (size_t k = 0; k < count; k++) {
            deviation[k] = (draws->values[d * count + k] - self->mean[k]) * self->scale[k];
        }
        for (size_t row = 0; row < count; row++) {
            const double control = controls[d * count + row] * self->scale[row] / ((double)draws->draws - 1);
            for (size_t k = 0; k < count; k++) {
                self->slopes[row * count + k] += control * deviation[k];
            }
        }
    }
}

/* What a unit of each control, by row, says of each statistic: the covariance over the slopes. */
static bool find_weights(regression *self)
{
    const size_t count = self->count;
    for (size_t k = 0; k < count; k++) {
        if (self->scale[k] == 0) {
            leave_out(self, self->slopes, k);
        }
    }
    bool sound = tw_invert(count, self->slopes, self->order, self->inverse);
    for (size_t control = 0; sound && control < count; control++) {
        for (size_t k = 0; k < count; k++) {
            double sum = 0;
            for (size_t via = 0; via < count; via++) {
                sum += self->covariance[k * count + via] * self->scale[via] *
                       self->inverse[via * count + control];
            }
            self->weights[control * count + k] = sum * self->scale[control];
            sound = sound && isfinite(self->weights[control * count + k]);
        }
    }
    return sound;
}

static double covary(size_t draws, const double *x, const double *y)
{
    double x_sum = 0;
    double y_sum = 0;
    for (size_t d = 0; d < draws; d++) {
        x_sum += x[d];
        y_sum += y[d];
    }
    return (tw_dot(draws, x, y) - x_sum * y_sum / (double)draws) / ((double)draws - 1);
}

/* Of a series with each statistic, less its noise if that is given. */
static void covary_with_draws(const regression *self, const tw_draws *draws, const double *noise,
                              const double *series, double *out)
{
    const size_t count = self->count;
    double mean = 0;
    for (size_t d = 0; d < draws->draws; d++) {
        mean += series[d] / (double)draws->draws;
    }
    memset(out, 0, count * sizeof *out);
    for (size_t d = 0; d < draws->draws; d++) {
        const double deviation = (series[d] - mean) / ((double)draws->draws - 1);
        for (size_t k = 0, v = d * count; k < count; k++, v++) {
            out[k] += deviation * (draws->values[v] - self->mean[k] - (noise != NULL ? noise[v] : 0));
        }
    }
}

/* Takes from a further control what the first ones account for, and the `earlier` series before it. False if
 * nothing is left. */
static bool isolate(const regression *self, const tw_draws *draws, const double *noise, double *series,
                    size_t earlier)
{
    const size_t count = self->count;
    const double variance = covary(draws->draws, series, series);
    if (!(variance > 0)) {
        return false;
    }
    covary_with_draws(self, draws, NULL, series, self->slopes);
    for (size_t k = 0; k < count; k++) {
        self->slopes[k] *= self->scale[k] > 0;
    }
    tw_multiply(count, self->precision, self->slopes, self->weights);
    for (size_t d = 0; d < self->all; d++) {
        series[d] -= tw_dot(count, self->weights, noise + d * count);
    }
    for (const double *other = series - earlier * self->all; other < series; other += self->all) {
        const double slope = covary(draws->draws, series, other) / covary(draws->draws, other, other);
        for (size_t d = 0; d < self->all; d++) {
            series[d] -= slope * other[d];
        }
    }
    return covary(draws->draws, series, series) > 1e-10 * variance;
}

/* What is left has little autocorrelation, so it is regressed on the further controls in the ordinary way.
 * Returns how many were of use. */
static size_t add_further(const regression *self, const tw_draws *draws, const double *controls,
                          double *series, double *noise)
{
    const size_t count = self->count;
    size_t used = 0;
    for (size_t k = 0; k < count && used < MOST_FURTHER; k++) {
        double *next = series + used * self->all;
        for (size_t d = 0; d < self->all; d++) {
            next[d] = controls[(d * TW_CONTROLS_EACH + 1) * count + k];
        }
        used += isolate(self, draws, noise, next, used);
    }
    for (const double *own = series; own < series + used * self->all; own += self->all) {
        const double variance = covary(draws->draws, own, own);
        covary_with_draws(self, draws, noise, own, self->slopes);
        for (size_t d = 0; d < self->all; d++) {
            for (size_t k = 0; k < count; k++) {
                noise[d * count + k] += self->slopes[k] / variance * own[d];
            }
        }
    }
    return used;
}

static tw_status new_regression(tw_arena *arena, regression *self)
{
    const size_t count = self->count;
    TW_CHECK(TW_NEW(arena, self->mean, count));
    TW_CHECK(TW_NEW(arena, self->scale, count));
    TW_CHECK(TW_NEW(arena, self->order, count));
    TW_CHECK(TW_NEW(arena, self->covariance, count * count));
    TW_CHECK(TW_NEW(arena, self->precision, count * count));
    TW_CHECK(TW_NEW(arena, self->slopes, count * count));
    TW_CHECK(TW_NEW(arena, self->inverse, count * count));
    return TW_NEW(arena, self->weights, count * count);
}

/* Sets the noise of the draws from `start` to before `end`, and raises *fitted to the number of controls that
 * it used. */
static tw_status correct_fold(tw_arena *arena, const tw_draws *draws, const double *controls, size_t start,
                              size_t end, double *out, size_t *fitted)
{
    const size_t count = draws->count;
    const size_t width = TW_CONTROLS_EACH * count;
    regression self = {.count = count, .all = draws->draws};
    tw_draws others = {.count = count, .draws = self.all - (end - start)};
    double *turned = NULL; /* the controls, from the draw after the fold round to its end */
    double *first = NULL;
    double *further = NULL;
    double *noise = NULL;
    TW_CHECK(new_regression(arena, &self));
    TW_CHECK(TW_NEW(arena, others.values, self.all * count));
    TW_CHECK(TW_NEW(arena, turned, self.all * width));
    TW_CHECK(TW_NEW(arena, first, self.all * count));
    TW_CHECK(TW_NEW(arena, further, self.all * MOST_FURTHER));
    TW_CHECK(TW_NEW(arena, noise, self.all * count));
    for (size_t d = 0, from = end % self.all; d < self.all; d++, from = from + 1 < self.all ? from + 1 : 0) {
        memcpy(others.values + d * count, draws->values + from * count, count * sizeof *first);
        memcpy(turned + d * width, controls + from * width, width * sizeof *first);
        memcpy(first + d * count, controls + from * width, count * sizeof *first);
    }
    TW_CHECK(tw_draws_moments(&others, self.mean, self.covariance));
    choose_statistics(&self);
    find_slopes(&self, &others, first);
    if (find_weights(&self)) {
        tw_multiply_rows(self.all, count, first, self.weights, noise);
        const size_t used = count + add_further(&self, &others, turned, further, noise);
        *fitted = used > *fitted ? used : *fitted;
    }
    memcpy(out + start * count, noise + others.draws * count, (end - start) * count * sizeof *out);
    return TW_OK;
}

tw_status tw_control_noise(const tw_draws *draws, const double *controls, double ess, double *noise,
                           double *optimism)
{
    size_t fitted = 0;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        tw_arena arena = {0};
        const tw_status status = correct_fold(&arena, draws, controls, draws->draws * fold / FOLDS,
                                              draws->draws * (fold + 1) / FOLDS, noise, &fitted);
        tw_arena_free(&arena);
        TW_CHECK(status);
    }
    *optimism = 1 + (double)fitted / (double)draws->draws + 2 / ess;
    return TW_OK;
}
