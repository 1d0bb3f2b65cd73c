#include "dynamic/forecasts.h"

#include <math.h>

enum { DEGREES = TW_FORECAST_DEGREES, MOST_STATISTICS = 16, HALVINGS = 30 };

static const double WIDEST_LOG_RATE = 40;
/* Of the longest duration. */
static const double LASTING_SHARE = 0.25;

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

static size_t appetite_row(const tw_forecasts *self, size_t kind, size_t degree)
{
    const size_t degrees = self->layer->appetites.degrees;
    return kind * degrees + (degree < degrees ? degree : degrees - 1);
}

/* The long run of a chain that gains ties at its appetite times the rate, and loses each at 1. Returns its
 * mean. */
static double find_shares(const tw_forecasts *self, size_t kind, double rate, double *shares)
{
    double sum = shares[0] = 1;
    double mean = 0;
    for (size_t d = 1; d < DEGREES; d++) {
        sum += shares[d] =
            fmin(1e300, shares[d - 1] * self->layer->appetites.factors[appetite_row(self, kind, d - 1)] *
                            rate / (double)d);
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
    const tw_appetites *appetites = &self->layer->appetites;
    double statistic = 0;
    for (size_t d = 0; d < DEGREES; d++) {
        const size_t row = appetite_row(self, kind, d);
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

static bool class_lasts(const tw_layer *layer, const tw_stock *stock)
{
    const tw_durations *durations = &layer->model->durations;
    return durations->means[stock - layer->stocks] >= LASTING_SHARE * tw_durations_longest(durations);
}

bool tw_forecasts_lasts(const tw_forecasts *self, tw_tie dyad)
{
    return self->all_last || class_lasts(self->layer, tw_stocks_find(self->layer, dyad));
}

static uint32_t row_at(const tw_forecasts *self, tw_node slot, int32_t degree)
{
    return self->row_of[slot] / DEGREES * DEGREES + (uint32_t)(degree < DEGREES ? degree : DEGREES - 1);
}

static void count_tie(tw_forecasts *self, tw_tie tie, int32_t change)
{
    self->row_of[tie.from] = row_at(self, tie.from, self->degrees[tie.from] += change);
    self->row_of[tie.to] = row_at(self, tie.to, self->degrees[tie.to] += change);
}

static tw_status count_degrees(tw_arena *arena, tw_forecasts *self)
{
    const tw_layer *layer = self->layer;
    TW_CHECK(TW_NEW_LINES(arena, self->degrees, (size_t)layer->crowd.people));
    TW_CHECK(TW_NEW_LINES(arena, self->row_of, (size_t)layer->crowd.people));
    for (tw_node slot = 0; slot < layer->crowd.people; slot++) {
        self->row_of[slot] = (uint32_t)tw_appetites_kind(&layer->appetites, slot) * DEGREES;
    }
    self->all_last = true;
    for (const tw_stock *stock = layer->stocks; stock < layer->stocks + layer->stock_count; stock++) {
        const bool lasts = class_lasts(layer, stock);
        self->all_last &= lasts;
        for (size_t t = 0; lasts && !layer->afresh && t < stock->count; t++) {
            count_tie(self, stock->ties[t].tie, 1);
        }
    }
    return TW_OK;
}

tw_status tw_forecasts_new(tw_arena *arena, tw_layer *layer, tw_forecasts *out)
{
    const tw_dynamic *model = layer->model;
    tw_forecasts self = {.layer = layer,
                         .count = tw_forecasts_count(model->formation),
                         .rows = layer->appetites.kinds * DEGREES};
    TW_CHECK(TW_NEW(arena, self.values, self.rows * self.count));
    TW_CHECK(TW_NEW(arena, self.gains, self.rows * self.count));
    TW_CHECK(count_degrees(arena, &self));
    for (size_t kind = 0; self.count > 0 && kind < layer->appetites.kinds; kind++) {
        double shares[DEGREES];
        match_mean_degree(&self, kind, 2 * model->ties / model->formation->view.frame.size, shares);
        for (size_t forecast = 0; forecast < self.count; forecast++) {
            solve_chain(&self, kind, forecast, shares);
        }
    }
    *out = self;
    return TW_OK;
}

void tw_forecasts_add_gains(const tw_forecasts *self, tw_tie dyad, bool tied, double weight, double *out)
{
    if (self->count > 0 && tw_forecasts_lasts(self, dyad)) {
        const double *from =
            self->gains + self->count * row_at(self, dyad.from, self->degrees[dyad.from] - tied);
        const double *to = self->gains + self->count * row_at(self, dyad.to, self->degrees[dyad.to] - tied);
        for (size_t k = 0; k < self->count; k++) {
            out[k] += weight * (from[k] + to[k]);
        }
    }
}

static void count_fresh(tw_forecasts *self, int32_t change)
{
    const tw_new_ties *fresh = &self->layer->fresh;
    for (size_t t = 0; t < fresh->count; t++) {
        count_tie(self, fresh->items[t].tie, tw_forecasts_lasts(self, fresh->items[t].tie) ? change : 0);
    }
}

void tw_forecasts_follow_formed(tw_forecasts *self)
{
    count_fresh(self, 1);
}

void tw_forecasts_follow_ended(tw_forecasts *self)
{
    const tw_layer *layer = self->layer;
    if (layer->afresh) {
        count_fresh(self, -1);
    }
    for (const tw_stock *stock = layer->stocks; stock < layer->stocks + layer->stock_count; stock++) {
        const bool lasts = stock->ending.count > 0 && (self->all_last || class_lasts(layer, stock));
        for (size_t k = 0; lasts && k < stock->ending.count; k++) {
            count_tie(self, stock->ties[stock->ending.items[k]].tie, -1);
        }
    }
}

void tw_forecasts_measure(const tw_forecasts *self, double *out)
{
    memset(out, 0, self->count * sizeof *out);
    for (tw_node slot = 0; self->count > 0 && slot < self->layer->crowd.people; slot++) {
        for (size_t k = 0; k < self->count; k++) {
            out[k] += self->values[self->row_of[slot] * self->count + k];
        }
    }
}
