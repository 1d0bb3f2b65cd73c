#include "ergm/logistic.h"

#include <math.h>

#include "base/algebra.h"
#include "ergm/design_sweep.h"

enum { MOST_ITERATIONS = 200 };

/* Far from the solution Newton's method can overshoot wildly: no dyad's log-odds moves more in the first
 * steps. The limit then grows, since the solution may be far off. */
static const double LONGEST_STEP = 8;

/* In log-odds, where nothing but the shift pulls. */
static const double LONGEST_NUDGE = 3;

static const double SMALLEST_PRODUCT = 1e-100;

/* Over the `size` estimated coefficients. */
typedef struct {
    size_t count, size;
    size_t *places, *place_of; /* their statistics, and the other way */
    const double *coefficients;
    double loglik;
    double unlogged; /* a factor of the likelihood, which saves single dyads a logarithm each */
    double *slope, *information, *inverse, *step;
    double *largest_gain;
    double *products; /* the lower half of the information, with the spare place */
    /* NULL, or where each coefficient is pulled back to, and how hard. */
    double *anchor, *stiffness;
} regression;

typedef struct {
    double residual, variance;
} weights;

/* Adds the dyads to the likelihood. `lesser_odds` are those of the less likely state. */
TW_INLINE weights weigh(regression *self, double log_odds, double lesser_odds, tw_tally tally)
{
    const double likelier = 1 / (1 + lesser_odds);
    const double chance = log_odds > 0 ? likelier : lesser_odds * likelier;
    const double complement = log_odds > 0 ? lesser_odds * likelier : likelier;
    const double dyads = tally.tied + tally.empty;
    self->loglik -= (log_odds > 0 ? tally.empty : -tally.tied) * log_odds;
    if (dyads == 1 && self->unlogged > SMALLEST_PRODUCT) {
        self->unlogged *= likelier;
    } else {
        self->loglik += (dyads == 1 ? log(self->unlogged) : 0) - dyads * log1p(lesser_odds);
        self->unlogged = dyads == 1 ? 1 : self->unlogged;
    }
    return (weights){tally.tied * complement - tally.empty * chance, dyads * chance * complement};
}

static void add_row(void *context, const tw_design_entry *entries, size_t count, tw_tally tally)
{
    regression *self = context;
    double log_odds = 0;
    for (size_t e = 0; e < count; e++) {
        log_odds += self->coefficients[entries[e].statistic] * entries[e].gain;
    }
    if (!isfinite(log_odds)) {
        return;
    }
    const weights own = weigh(self, log_odds, exp(-fabs(log_odds)), tally);
    /* A coefficient that is not estimated has the spare place, after the others. */
    for (size_t e = 0; self->size > 0 && e < count; e++) {
        const size_t k = self->place_of[entries[e].statistic];
        const double gain = entries[e].gain;
        double *row = self->products + k * (self->size + 1);
        self->slope[k] += own.residual * gain;
        self->largest_gain[k] = fabs(gain) > self->largest_gain[k] ? fabs(gain) : self->largest_gain[k];
        for (size_t other = 0; other <= e; other++) {
            row[self->place_of[entries[other].statistic]] += own.variance * gain * entries[other].gain;
        }
    }
}

TW_INLINE double sum_products(const double *a, const double *b)
{
    enum { LANES = 8 };
    double sums[LANES] = {0};
    for (size_t d = 0; d < TW_BATCH; d += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += a[d + lane] * b[d + lane];
        }
    }
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

/* As add_row does for each. A dyad that does not count is left with no gains. */
TW_VECTORISED static void add_batch(void *context, tw_rows *batch, const double *log_odds)
{
    regression *self = context;
    double residuals[TW_BATCH] = {0};
    double variances[TW_BATCH] = {0};
    double scratch[TW_BATCH] = {0};
    for (size_t d = 0; d < batch->count; d++) {
        scratch[d] = exp(-fabs(log_odds[d]));
    }
    for (size_t d = 0; d < TW_BATCH; d++) {
        if (d < batch->count && isfinite(log_odds[d])) {
            const weights own =
                weigh(self, log_odds[d], scratch[d], (tw_tally){batch->tied[d], 1 - batch->tied[d]});
            residuals[d] = own.residual;
            variances[d] = own.variance;
            continue;
        }
        for (size_t k = 0; k < self->count; k++) {
            batch->gains[k * TW_BATCH + d] = 0;
        }
    }
    for (size_t k = 0; k < self->size; k++) {
        const double *gains = batch->gains + self->places[k] * TW_BATCH;
        self->slope[k] += sum_products(residuals, gains);
        for (size_t d = 0; d < TW_BATCH; d++) {
            scratch[d] = variances[d] * gains[d];
        }
        for (size_t d = 0; d < TW_BATCH; d++) {
            if (TW_RARELY(fabs(gains[d]) > self->largest_gain[k])) {
                self->largest_gain[k] = fabs(gains[d]);
            }
        }
        for (size_t other = 0; other <= k; other++) {
            self->products[k * (self->size + 1) + other] +=
                sum_products(scratch, batch->gains + self->places[other] * TW_BATCH);
        }
    }
}

static tw_status add_rows(regression *self, const tw_design *design, bool exact)
{
    self->loglik = 0;
    self->unlogged = 1;
    bool swept = false;
    TW_CHECK(exact && design->sampled ? tw_design_sweep(design, self->coefficients, add_batch, self, &swept)
                                      : TW_OK);
    TW_CHECK(swept ? TW_OK : tw_design_visit_entries(design, exact, add_row, self));
    self->loglik += log(self->unlogged);
    return TW_OK;
}

static tw_status evaluate(regression *self, const tw_design *design, bool exact)
{
    const size_t size = self->size;
    memset(self->slope, 0, (size + 1) * sizeof *self->slope);
    memset(self->products, 0, (size + 1) * (size + 1) * sizeof *self->products);
    TW_CHECK(add_rows(self, design, exact));
    for (size_t row = 0; row < size; row++) {
        for (size_t k = 0; k <= row; k++) {
            self->information[k * size + row] = self->information[row * size + k] =
                self->products[row * (size + 1) + k];
        }
    }
    for (size_t k = 0; design->shift != NULL && k < size; k++) {
        const double shift = design->shift[self->places[k]];
        const double coefficient = self->coefficients[self->places[k]];
        self->loglik += shift * coefficient;
        self->slope[k] += shift;
        if (self->anchor != NULL) {
            self->loglik -= self->stiffness[k] * pow(coefficient - self->anchor[k], 2) / 2;
            self->slope[k] -= self->stiffness[k] * (coefficient - self->anchor[k]);
            self->information[k * size + k] += self->stiffness[k];
        }
    }
    return TW_OK;
}

static void take_step(const regression *self, double share, double *coefficients)
{
    for (size_t k = 0; k < self->size; k++) {
        coefficients[self->places[k]] += share * self->step[k];
    }
}

/* The most that one coefficient's step moves any dyad's log-odds. */
static double step_reach(const regression *self)
{
    double reach = 0;
    for (size_t k = 0; k < self->size; k++) {
        reach = fmax(reach, fabs(self->step[k]) * self->largest_gain[k]);
    }
    return reach;
}

static tw_status explain(const regression *self, bool at_start, size_t singular, tw_failure *failure)
{
    failure->cause = at_start ? TW_COLLINEAR : TW_UNBOUNDED;
    memset(failure->blame, 0, self->count * sizeof *failure->blame);
    for (size_t k = 0; k < self->size; k++) {
        const bool collinear = k == singular || (k < singular && self->inverse[k] != 0);
        failure->blame[self->places[k]] = at_start ? collinear : fabs(self->step[k]) * self->largest_gain[k];
    }
    return TW_NO_ESTIMATE;
}

static tw_status maximise(regression *self, const tw_design *design, bool exact, double *coefficients,
                          tw_failure *failure)
{
    double best = -INFINITY;
    double share = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        const tw_status status =
            tw_run_out_of_time(design->run) ? TW_NO_ESTIMATE : evaluate(self, design, exact);
        if (status != TW_OK) {
            failure->cause = TW_OUT_OF_TIME;
            return status;
        }
        if (self->loglik < best - 1e-9 * (1 + fabs(best))) {
            share /= 2;
            take_step(self, -share, coefficients);
            continue;
        }
        best = self->loglik;
        const size_t singular = tw_invert_covariance(self->size, self->information, self->inverse);
        if (singular < self->size) {
            return explain(self, iteration == 0, singular, failure);
        }
        tw_multiply(self->size, self->inverse, self->slope, self->step);
        /* On the way to infinity the likelihood levels off too, but the steps stay long. */
        const double gain = tw_dot(self->size, self->step, self->slope);
        if (gain < 1e-13 && step_reach(self) < 1e-3) {
            take_step(self, 1, coefficients);
            return TW_OK;
        }
        if (gain < 1e-16) {
            break;
        }
        share = fmin(1, LONGEST_STEP * pow(4, fmax(iteration - 2, 0)) / step_reach(self));
        take_step(self, share, coefficients);
    }
    return explain(self, false, self->size, failure);
}

static tw_status prepare(tw_arena *arena, const tw_fit *fit, regression *self)
{
    const size_t size = tw_fit_count(fit, TW_ESTIMATED);
    *self = (regression){.count = fit->count, .coefficients = fit->estimates};
    TW_CHECK(TW_NEW(arena, self->places, size));
    TW_CHECK(TW_NEW(arena, self->place_of, fit->count));
    TW_CHECK(TW_NEW(arena, self->products, (size + 1) * (size + 1)));
    TW_CHECK(TW_NEW(arena, self->slope, size + 1));
    TW_CHECK(TW_NEW(arena, self->step, size));
    TW_CHECK(TW_NEW(arena, self->largest_gain, size + 1));
    TW_CHECK(TW_NEW(arena, self->information, size * size));
    TW_CHECK(TW_NEW(arena, self->inverse, size * size));
    for (size_t k = 0; k < fit->count; k++) {
        self->place_of[k] = fit->roles[k] == TW_ESTIMATED ? self->size : size;
        if (fit->roles[k] == TW_ESTIMATED) {
            self->places[self->size++] = k;
        }
    }
    return TW_OK;
}

static void start_at_zero(const regression *self, double *coefficients)
{
    for (size_t k = 0; k < self->size; k++) {
        coefficients[self->places[k]] = 0;
    }
}

tw_status tw_logistic_fit(tw_arena *arena, const tw_design *design, bool exact, tw_fit *fit,
                          tw_failure *failure)
{
    regression self;
    TW_CHECK(prepare(arena, fit, &self));
    TW_CHECK(TW_NEW(arena, failure->blame, fit->count));
    start_at_zero(&self, fit->estimates);
    tw_status status = maximise(&self, design, false, fit->estimates, failure);
    /* A sample can be separated where the whole is not. */
    if (design->sampled && status == TW_NO_ESTIMATE) {
        start_at_zero(&self, fit->estimates);
        status = maximise(&self, design, true, fit->estimates, failure);
    } else if (design->sampled && status == TW_OK && exact) {
        status = maximise(&self, design, true, fit->estimates, failure);
    }
    TW_CHECK(status);
    fit->loglik = self.loglik;
    for (size_t row = 0; row < self.size; row++) {
        for (size_t k = 0; k < self.size; k++) {
            fit->covariance[self.places[row] * fit->count + self.places[k]] =
                self.inverse[row * self.size + k];
        }
    }
    return TW_OK;
}

static double unit_of(const regression *self, size_t k)
{
    return self->largest_gain[k] > 0 ? self->largest_gain[k] : 1;
}

tw_status tw_logistic_nudge(tw_arena *arena, const tw_design *design, tw_fit *fit, double *distance)
{
    regression self;
    tw_failure unused = {0};
    TW_CHECK(prepare(arena, fit, &self));
    TW_CHECK(TW_NEW(arena, unused.blame, fit->count));
    TW_CHECK(evaluate(&self, design, false));
    TW_CHECK(TW_NEW(arena, self.anchor, self.size));
    TW_CHECK(TW_NEW(arena, self.stiffness, self.size));
    for (size_t k = 0; k < self.size; k++) {
        const double unit = unit_of(&self, k);
        self.anchor[k] = fit->estimates[self.places[k]];
        self.stiffness[k] = unit * (unit + fabs(design->shift[self.places[k]])) / LONGEST_NUDGE;
    }
    const tw_status status = maximise(&self, design, false, fit->estimates, &unused);
    TW_CHECK(status == TW_NO_ESTIMATE ? TW_OK : status);
    for (size_t k = 0; k < self.size; k++) {
        fit->estimates[self.places[k]] = status == TW_OK ? fit->estimates[self.places[k]] : self.anchor[k];
        self.step[k] = design->shift[self.places[k]];
        /* A gap that the dyads cannot close is a long one, however stiff it has made the pull. */
        self.information[k * self.size + k] -= unit_of(&self, k) * fabs(self.step[k]) / LONGEST_NUDGE;
    }
    const bool solved =
        status == TW_OK && tw_invert_covariance(self.size, self.information, self.inverse) == self.size;
    *distance = solved ? tw_quadratic(self.size, self.inverse, self.step) : INFINITY;
    return TW_OK;
}

tw_status tw_logistic_loglik(const tw_design *design, const double *coefficients, double *out)
{
    regression self = {.count = design->model->count, .coefficients = coefficients};
    TW_CHECK(add_rows(&self, design, true));
    *out = self.loglik;
    return TW_OK;
}
