#include "infer/controls.h"

#include <math.h>

#include "base/algebra.h"

bool tw_controls_promise(const tw_simulator *simulator, double slowness, double at_estimate)
{
    const double sweep = (double)simulator->sweep;
    const bool affordable = at_estimate == 0 || simulator->control_cost * sweep < 5 * at_estimate;
    return simulator->control_cost > 0 && slowness < 7 * sweep && affordable;
}

int64_t tw_control_spacing(const tw_simulator *simulator, double slowness)
{
    const double enough = slowness > 0 ? fmax(round(1.4 * slowness / (double)simulator->sweep), 1) : INFINITY;
    return simulator->sweep * (int64_t)fmin(ceil(simulator->control_cost / 3), enough);
}

double tw_control_overhead(const tw_simulator *simulator, int64_t spacing)
{
    return 1 + simulator->control_cost * (double)simulator->sweep / (double)spacing;
}

size_t tw_control_fewest_draws(size_t count)
{
    return 4 * count + 24;
}

double tw_control_optimism(const tw_draws *draws, double ess)
{
    return 1 + 2 * (double)draws->count / (double)draws->draws + 4 / ess;
}

/* Over the statistics, scaled to variance 1. Those that add nothing to the others have scale 0. */
typedef struct {
    size_t count;
    double *mean, *scale;
    double *covariance;
    double *slopes; /* the covariance of each control, by row, with each statistic */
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
    for (size_t k = 0; (k = tw_invert_covariance(count, self->covariance, self->inverse)) < count;) {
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
    for (size_t cell = 0; sound && cell < count * count; cell++) {
        const size_t control = cell / count;
        double sum = 0;
        for (size_t via = 0; via < count; via++) {
            sum += self->covariance[cell % count * count + via] * self->scale[via] *
                   self->inverse[via * count + control];
        }
        self->weights[cell] = sum * self->scale[control];
        sound = isfinite(self->weights[cell]);
    }
    return sound;
}

tw_status tw_control_noise(const tw_draws *draws, const double *controls, double *noise)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const size_t count = draws->count;
    regression self = {.count = count};
    TW_TRY(TW_NEW(&arena, self.mean, count));
    TW_TRY(TW_NEW(&arena, self.scale, count));
    TW_TRY(TW_NEW(&arena, self.order, count));
    TW_TRY(TW_NEW(&arena, self.covariance, count * count));
    TW_TRY(TW_NEW(&arena, self.slopes, count * count));
    TW_TRY(TW_NEW(&arena, self.inverse, count * count));
    TW_TRY(TW_NEW(&arena, self.weights, count * count));
    TW_TRY(tw_draws_moments(draws, self.mean, self.covariance));
    choose_statistics(&self);
    find_slopes(&self, draws, controls);
    if (find_weights(&self)) {
        tw_multiply_rows(draws->draws, count, controls, self.weights, noise);
    } else {
        memset(noise, 0, draws->draws * count * sizeof *noise);
    }
done:
    tw_arena_free(&arena);
    return status;
}
