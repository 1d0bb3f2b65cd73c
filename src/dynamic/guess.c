#include "dynamic/guess.h"

#include "ergm/classes.h"

enum { DYADS_A_MIXED_CELL = 2, MOST_CELL_GAINS = 1 << 20, CELLS_A_PERSON = 16 };

/* The sums are kept by cell and by row of the forecasts, and multiplied out when they are collected. */
struct tw_guess {
    tw_layer *layer;
    const tw_forecasts *forecasts;
    size_t count, rows;
    double *odds, *gains;     /* by cell; and then by statistic */
    double *factors;          /* the appetite of each row */
    double *of_cell, *of_row; /* the sums */
    uint32_t *row_of;         /* scratch, by slot */
    double *masses, *pulls;   /* scratch, by stratum: its appetites' sum, and the odds that 1 has in all */
};

static void guess_cell(tw_guess *self, size_t c, tw_rng *rng)
{
    tw_offers *offers = &self->layer->offers;
    const int dyads = !offers->cells[c].known ? 0 : self->layer->crowd.exact ? 1 : DYADS_A_MIXED_CELL;
    for (int d = 0; d < dyads; d++) {
        const double odds = exp(tw_offers_try_cell(offers, &offers->cells[c], rng)) / dyads;
        self->odds[c] += isfinite(odds) ? odds : 0;
        for (size_t k = 0; odds > 0 && k < self->count; k++) {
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
    *self = (tw_guess){.layer = layer,
                       .forecasts = forecasts,
                       .count = layer->model->formation->count,
                       .rows = layer->appetites.kinds * TW_FORECAST_DEGREES};
    TW_CHECK(TW_NEW(arena, self->odds, cells));
    TW_CHECK(TW_NEW(arena, self->gains, cells * self->count));
    TW_CHECK(TW_NEW(arena, self->factors, self->rows));
    TW_CHECK(TW_NEW_LINES(arena, self->of_cell, cells));
    TW_CHECK(TW_NEW_LINES(arena, self->of_row, self->rows));
    TW_CHECK(TW_NEW_LINES(arena, self->row_of, (size_t)layer->crowd.people));
    TW_CHECK(TW_NEW_LINES(arena, self->masses, layer->crowd.stratum_count));
    TW_CHECK(TW_NEW_LINES(arena, self->pulls, layer->crowd.stratum_count));
    tw_offers_update(&layer->offers, 0);
    /* A stream of its own, so that every run of a model has the same guess. */
    tw_rng rng = tw_rng_new(0, TW_PHASE_PROPOSAL, 0);
    for (size_t c = 0; c < cells; c++) {
        guess_cell(self, c, &rng);
    }
    for (size_t row = 0; row < self->rows; row++) {
        self->factors[row] = layer->appetites.factors[tw_forecasts_appetite_row(forecasts, row)];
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
    const size_t cell = cell_of(self, dyad);
    const size_t from = tw_forecasts_row(self->forecasts, self->layer->net, dyad.from, 0);
    const size_t to = tw_forecasts_row(self->forecasts, self->layer->net, dyad.to, 0);
    const double odds = weight * self->odds[cell] * self->factors[from] * self->factors[to];
    self->of_cell[cell] += odds;
    self->of_row[from] += odds;
    self->of_row[to] += odds;
}

static void sum_appetites(tw_guess *self)
{
    const tw_layer *layer = self->layer;
    for (size_t s = 0; s < layer->crowd.stratum_count; s++) {
        const tw_members *members = &layer->crowd.strata[s];
        double mass = 0;
        for (const tw_node *slot = members->slots;
             members->count > 0 && slot < members->slots + members->count; slot++) {
            self->row_of[*slot] = (uint32_t)tw_forecasts_row(self->forecasts, layer->net, *slot, 0);
            mass += self->factors[self->row_of[*slot]];
        }
        self->masses[s] = mass;
        self->pulls[s] = 0;
    }
}

/* Products of the strata's sums also pair each person with themselves, which is taken out again. */
void tw_guess_add_all(tw_guess *self, double weight)
{
    const tw_layer *layer = self->layer;
    sum_appetites(self);
    for (size_t c = 0; c < layer->offers.cell_count; c++) {
        const tw_offer_cell *cell = &layer->offers.cells[c];
        const double odds = weight * self->odds[c] / (cell->from == cell->to ? 2 : 1);
        self->of_cell[c] += odds * self->masses[cell->from] * self->masses[cell->to];
        self->pulls[cell->from] += odds * self->masses[cell->to];
        self->pulls[cell->to] += odds * self->masses[cell->from];
    }
    for (size_t s = 0; s < layer->crowd.stratum_count; s++) {
        const tw_members *members = &layer->crowd.strata[s];
        const size_t within = s * (s + 3) / 2;
        const double odds = weight * self->odds[within];
        double squares = 0;
        for (size_t m = 0; m < members->count; m++) {
            const size_t row = self->row_of[members->slots[m]];
            self->of_row[row] += self->factors[row] * (self->pulls[s] - odds * self->factors[row]);
            squares += self->factors[row] * self->factors[row];
        }
        self->of_cell[within] -= odds * squares / 2;
    }
}

static void collect_row(const tw_guess *self, size_t row, double *out)
{
    const tw_model *formation = self->layer->model->formation;
    const tw_appetites *appetites = &self->layer->appetites;
    const tw_forecasts *forecasts = self->forecasts;
    const double *gain = appetites->gains + tw_forecasts_appetite_row(forecasts, row) * appetites->width;
    for (size_t k = 0; k < self->count; k++) {
        out[k] += tw_model_is_dependent(formation, k) ? self->of_row[row] * *gain++ : 0;
    }
    for (size_t k = 0; k < forecasts->count; k++) {
        out[self->count + k] += self->of_row[row] * forecasts->gains[row * forecasts->count + k];
    }
}

void tw_guess_collect(tw_guess *self, double *out)
{
    for (size_t c = 0; c < self->layer->offers.cell_count; c++) {
        for (size_t k = 0; k < self->count; k++) {
            out[k] += self->of_cell[c] * self->gains[c * self->count + k];
        }
        self->of_cell[c] = 0;
    }
    for (size_t row = 0; row < self->rows; row++) {
        if (self->of_row[row] != 0) {
            collect_row(self, row, out);
            self->of_row[row] = 0;
        }
    }
}
