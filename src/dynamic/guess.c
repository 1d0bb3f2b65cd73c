#include "dynamic/guess.h"

#include "ergm/classes.h"

enum { DYADS_A_MIXED_CELL = 2, MOST_CELL_GAINS = 1 << 20, CELLS_A_PERSON = 16 };

typedef struct {
    double mass;               /* the sum of its people's appetites */
    double pull, lasting_pull; /* the odds that one with an appetite of 1 has with everyone */
} stratum_sums;

/* The sums are kept by cell and by row, and multiplied out when they are collected. */
struct tw_guess {
    tw_layer *layer;
    const tw_forecasts *forecasts;
    size_t count;
    double *odds, *lasting_odds; /* by cell; the second is 0 where the forecasts do not count a tie */
    double *gains;               /* by cell, then statistic */
    double *of_cell, *of_appetite, *of_forecast;
    uint32_t *row_of; /* scratch: each slot's row of the appetites */
    stratum_sums *strata;
};

static void guess_cell(tw_guess *self, size_t c, tw_rng *rng)
{
    tw_offers *offers = &self->layer->offers;
    const int dyads = !offers->cells[c].known ? 0 : self->layer->crowd.exact ? 1 : DYADS_A_MIXED_CELL;
    for (int d = 0; d < dyads; d++) {
        const tw_tie dyad = tw_offers_pick_dyad(offers, &offers->cells[c], rng);
        const double odds =
            exp(tw_readers_own_log_odds(offers->readers, offers->coefficients, dyad, offers->gains)) / dyads;
        if (odds == 0 || isinf(odds)) {
            continue;
        }
        self->odds[c] += odds;
        self->lasting_odds[c] += tw_forecasts_lasts(self->forecasts, dyad) ? odds : 0;
        for (size_t k = 0; k < self->count; k++) {
            self->gains[c * self->count + k] += offers->gains[k] / dyads;
        }
    }
}

/* Terms outside the appetites must leave the odds of most dyads alone. */
static bool is_guessable(const tw_layer *layer)
{
    const tw_model *formation = layer->model->formation;
    const size_t cells = layer->offers.cell_count;
    bool guessable = layer->appetites.bounded && layer->model->traits->personal == NULL &&
                     cells * formation->count <= MOST_CELL_GAINS &&
                     cells <= CELLS_A_PERSON * (size_t)layer->crowd.people;
    for (const tw_term *term = formation->terms; term < formation->terms + formation->term_count; term++) {
        guessable &= term->degree_sum != NULL || term->reach >= TW_READS_PARTNERS;
    }
    return guessable;
}

tw_status tw_guess_new(tw_arena *arena, tw_layer *layer, const tw_forecasts *forecasts, tw_guess **out)
{
    const size_t cells = layer->offers.cell_count;
    tw_guess *self = *out = NULL;
    if (!is_guessable(layer)) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    *self = (tw_guess){.layer = layer, .forecasts = forecasts, .count = layer->model->formation->count};
    TW_CHECK(TW_NEW(arena, self->odds, cells));
    TW_CHECK(TW_NEW(arena, self->lasting_odds, cells));
    TW_CHECK(TW_NEW(arena, self->gains, cells * self->count));
    TW_CHECK(TW_NEW_LINES(arena, self->of_cell, cells));
    TW_CHECK(TW_NEW_LINES(arena, self->of_appetite, layer->appetites.kinds * layer->appetites.degrees));
    TW_CHECK(TW_NEW_LINES(arena, self->of_forecast, forecasts->rows));
    TW_CHECK(TW_NEW_LINES(arena, self->row_of, (size_t)layer->crowd.people));
    TW_CHECK(TW_NEW_LINES(arena, self->strata, layer->crowd.stratum_count));
    tw_offers_update(&layer->offers, 0);
    /* A stream of its own, so that every run of a model has the same guess. */
    tw_rng rng = tw_rng_new(0, TW_PHASE_PROPOSAL, 0);
    for (size_t c = 0; c < cells; c++) {
        guess_cell(self, c, &rng);
    }
    *out = self;
    return TW_OK;
}

static size_t cell_of(const tw_guess *self, tw_tie dyad)
{
    return (size_t)(tw_offers_cell(&self->layer->offers, dyad) - self->layer->offers.cells);
}

double tw_guess_odds(const tw_guess *self, tw_tie dyad)
{
    return self->odds[cell_of(self, dyad)] * tw_appetites_of(&self->layer->appetites, self->layer->net, dyad);
}

void tw_guess_add(tw_guess *self, tw_tie dyad, double weight)
{
    const tw_appetites *appetites = &self->layer->appetites;
    const size_t cell = cell_of(self, dyad);
    const size_t from = tw_appetites_row(appetites, self->layer->net, dyad.from);
    const size_t to = tw_appetites_row(appetites, self->layer->net, dyad.to);
    const double factor = weight * appetites->factors[from] * appetites->factors[to];
    self->of_cell[cell] += factor * self->odds[cell];
    self->of_appetite[from] += factor * self->odds[cell];
    self->of_appetite[to] += factor * self->odds[cell];
    self->of_forecast[self->forecasts->row_of[dyad.from]] += factor * self->lasting_odds[cell];
    self->of_forecast[self->forecasts->row_of[dyad.to]] += factor * self->lasting_odds[cell];
}

static void sum_appetites(tw_guess *self)
{
    const tw_layer *layer = self->layer;
    for (size_t s = 0; s < layer->crowd.stratum_count; s++) {
        const tw_members *members = &layer->crowd.strata[s];
        double mass = 0;
        for (size_t m = 0; m < members->count; m++) {
            const size_t row = tw_appetites_row(&layer->appetites, layer->net, members->slots[m]);
            self->row_of[members->slots[m]] = (uint32_t)row;
            mass += layer->appetites.factors[row];
        }
        self->strata[s] = (stratum_sums){.mass = mass};
    }
}

/* Products of the strata's sums also pair each person with themselves, which is taken out again. */
static void add_members(tw_guess *self, size_t stratum, double weight)
{
    const tw_members *members = &self->layer->crowd.strata[stratum];
    const stratum_sums sums = self->strata[stratum];
    const size_t within = stratum * (stratum + 3) / 2;
    const double odds = weight * self->odds[within];
    const double lasting_odds = weight * self->lasting_odds[within];
    double squares = 0;
    for (size_t m = 0; m < members->count; m++) {
        const tw_node slot = members->slots[m];
        const double factor = self->layer->appetites.factors[self->row_of[slot]];
        self->of_appetite[self->row_of[slot]] += factor * (sums.pull - odds * factor);
        self->of_forecast[self->forecasts->row_of[slot]] +=
            factor * (sums.lasting_pull - lasting_odds * factor);
        squares += factor * factor;
    }
    self->of_cell[within] -= odds * squares / 2;
}

void tw_guess_add_all(tw_guess *self, double weight)
{
    const tw_layer *layer = self->layer;
    sum_appetites(self);
    for (size_t to = 0, c = 0; to < layer->crowd.stratum_count; to++) {
        stratum_sums own = {.mass = self->strata[to].mass};
        for (size_t from = 0; from <= to; from++, c++) {
            stratum_sums *other = &self->strata[from];
            const double share = from == to ? weight / 2 : weight;
            self->of_cell[c] += share * self->odds[c] * other->mass * own.mass;
            other->pull += share * self->odds[c] * own.mass;
            other->lasting_pull += share * self->lasting_odds[c] * own.mass;
            own.pull += share * self->odds[c] * other->mass;
            own.lasting_pull += share * self->lasting_odds[c] * other->mass;
        }
        self->strata[to].pull += own.pull;
        self->strata[to].lasting_pull += own.lasting_pull;
    }
    for (size_t s = 0; s < layer->crowd.stratum_count; s++) {
        add_members(self, s, weight);
    }
}

/* Adds each row of `gains`, times its sum, to `out`, and clears the sums. */
static void multiply_out(double *sums, size_t rows, const double *gains, size_t width, double *out)
{
    for (size_t row = 0; row < rows; row++) {
        for (size_t k = 0; sums[row] != 0 && k < width; k++) {
            out[k] += sums[row] * gains[row * width + k];
        }
        sums[row] = 0;
    }
}

void tw_guess_collect(tw_guess *self, double *out)
{
    tw_layer *layer = self->layer;
    const tw_appetites *appetites = &layer->appetites;
    const tw_forecasts *forecasts = self->forecasts;
    double *dependent = memset(layer->dependent_gains, 0, appetites->width * sizeof *dependent);
    multiply_out(self->of_cell, layer->offers.cell_count, self->gains, self->count, out);
    multiply_out(self->of_appetite, appetites->kinds * appetites->degrees, appetites->gains, appetites->width,
                 dependent);
    multiply_out(self->of_forecast, forecasts->rows, forecasts->gains, forecasts->count, out + self->count);
    for (size_t k = 0; k < self->count; k++) {
        out[k] += tw_model_is_dependent(layer->model->formation, k) ? *dependent++ : 0;
    }
}
