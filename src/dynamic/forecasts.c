#include "dynamic/forecasts.h"

#include <math.h>

enum { DEGREES = TW_FORECAST_DEGREES, MOST_STATISTICS = 16, HALVINGS = 30 };

static const double WIDEST_LOG_RATE = 40;

size_t tw_forecasts_count(const tw_model *formation)
{
    size_t dependent = 0;
    bool reads_degrees = false;
    for (const tw_term *term = formation->terms; term < formation->terms + formation->term_count; term++) {
        dependent += term->reach != TW_READS_NO_TIES ? term->count : 0;
        reads_degrees |= term->degree_sum != NULL;
    }
    return !reads_degrees ? 0 : TW_OF_STATISTICS + (dependent <= MOST_STATISTICS ? dependent : 0);
}

static double factor_at(const tw_forecasts *self, size_t row)
{
    return self->appetites->factors[tw_forecasts_appetite_row(self, row)];
}

/* The long run of a chain that gains ties at its appetite times the rate, and loses each at 1. Returns its
 * mean. */
static double find_shares(const tw_forecasts *self, size_t kind, double rate, double *shares)
{
    double sum = shares[0] = 1;
    double mean = 0;
    for (size_t d = 1; d < DEGREES; d++) {
        sum += shares[d] =
            fmin(1e300, shares[d - 1] * factor_at(self, kind * DEGREES + d - 1) * rate / (double)d);
    }
    for (size_t d = 0; d < DEGREES; d++) {
        shares[d] /= sum;
        mean += (double)d * shares[d];
    }
    return mean;
}

static void match_mean_degree(const tw_forecasts *self, size_t kind, double mean_degree, double *shares)
{
    double log_rate = 0;
    for (int halving = 1; halving <= HALVINGS; halving++) {
        const double move = ldexp(WIDEST_LOG_RATE, -halving);
        log_rate += find_shares(self, kind, exp(log_rate), shares) < mean_degree ? move : -move;
    }
}

/* What is forecast, at each degree. */
static void find_subject(const tw_forecasts *self, size_t kind, size_t forecast, double *subject)
{
    const tw_appetites *appetites = self->appetites;
    double statistic = 0;
    for (size_t d = 0; d < DEGREES; d++) {
        const size_t row = tw_forecasts_appetite_row(self, kind * DEGREES + d);
        subject[d] = forecast == TW_OF_APPETITE ? appetites->factors[row]
                     : forecast == TW_OF_DEGREE ? (double)d
                                                : statistic;
        statistic += forecast < TW_OF_STATISTICS
                         ? 0
                         : appetites->gains[row * appetites->width + forecast - TW_OF_STATISTICS];
    }
}

/* The gain from degree d is the excess of the subject above d, over the flow from d + 1 down to d. The sum is
 * taken over the nearer tail, where it does not cancel. */
static void solve_chain(tw_forecasts *self, size_t kind, size_t forecast, const double *shares)
{
    double subject[DEGREES];
    double above[DEGREES] = {0};
    double mean = 0;
    find_subject(self, kind, forecast, subject);
    for (size_t d = 0; d < DEGREES; d++) {
        mean += shares[d] * subject[d];
    }
    for (size_t d = DEGREES - 1; d > 0; d--) {
        above[d - 1] = above[d] + shares[d] * (subject[d] - mean);
    }
    double below = 0;
    double passed = 0;
    for (size_t d = 0; d + 1 < DEGREES; d++) {
        const size_t cell = (kind * DEGREES + d) * self->count + forecast;
        below += shares[d] * (subject[d] - mean);
        passed += shares[d];
        const double gain = (passed < 0.5 ? -below : above[d]) / (shares[d + 1] * (double)(d + 1));
        self->gains[cell] = fabs(gain) < 1e9 ? gain : 0;
        self->values[cell + self->count] = self->values[cell] + self->gains[cell];
    }
}

tw_status tw_forecasts_new(tw_arena *arena, const tw_appetites *appetites, const tw_dynamic *model,
                           tw_forecasts *out)
{
    tw_forecasts self = {.appetites = appetites, .count = tw_forecasts_count(model->formation)};
    TW_CHECK(TW_NEW(arena, self.values, appetites->kinds * DEGREES * self.count));
    TW_CHECK(TW_NEW(arena, self.gains, appetites->kinds * DEGREES * self.count));
    for (size_t kind = 0; self.count > 0 && kind < appetites->kinds; kind++) {
        double shares[DEGREES];
        match_mean_degree(&self, kind, 2 * model->ties / model->formation->view.frame.size, shares);
        for (size_t forecast = 0; forecast < self.count; forecast++) {
            solve_chain(&self, kind, forecast, shares);
        }
    }
    *out = self;
    return TW_OK;
}
