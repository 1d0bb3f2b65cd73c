#include "dynamic/offers.h"

#include <math.h>

enum { SAMPLES_A_MIXED_CELL = 6 };

/* How far the shift may move either way before the table is made again. */
static const double SHIFT_LEEWAY = 0.03;
/* At this rate a dyad is missed less often than a double can tell. */
static const double HIGHEST_RATE = 37;
/* The samples of a mixed cell may all be forbidden though some of its dyads are not. So each is offered at
 * least this share of the mean rate. */
static const double LEAST_SHARE = 0.02;

tw_status tw_offers_new(tw_arena *arena, tw_crowd *crowd, const tw_readers *readers, tw_offers *out)
{
    const size_t strata = crowd->stratum_count;
    tw_offers self = {.crowd = crowd, .readers = readers, .cell_count = strata * (strata + 1) / 2};
    TW_CHECK(TW_NEW(arena, self.cells, self.cell_count));
    TW_CHECK(TW_NEW(arena, self.picks, self.cell_count));
    TW_CHECK(TW_NEW(arena, self.weights, self.cell_count));
    TW_CHECK(TW_NEW(arena, self.work, self.cell_count));
    TW_CHECK(TW_NEW(arena, self.places, strata));
    TW_CHECK(TW_NEW_LINES(arena, self.gains, readers->model->formation->count));
    tw_offer_cell *cell = self.cells;
    for (size_t to = 0; to < strata; to++) {
        for (size_t from = 0; from <= to; from++) {
            *cell++ = (tw_offer_cell){.from = (uint16_t)from, .to = (uint16_t)to};
        }
    }
    *out = self;
    return TW_OK;
}

void tw_offers_aim(tw_offers *self, const double *coefficients, double boost)
{
    for (size_t c = 0; c < self->cell_count; c++) {
        self->cells[c].known = false;
    }
    self->coefficients = coefficients;
    self->boost = boost;
    self->outdated = true;
}

double tw_offers_rate(double log_odds, double boost)
{
    return fmin(log1p(boost * exp(log_odds)), HIGHEST_RATE);
}

tw_tie tw_offers_pick_dyad(const tw_offers *self, const tw_offer_cell *cell, tw_rng *rng)
{
    const tw_members *from = &self->crowd->strata[cell->from];
    const tw_members *to = &self->crowd->strata[cell->to];
    const size_t same = from == to;
    const size_t first = tw_rng_below(rng, from->count);
    size_t second = tw_rng_below(rng, to->count - same);
    second += same & (second >= first);
    return (tw_tie){from->slots[first], to->slots[second]};
}

/* The samples come from a stream of their own, so that every run of a model has the same table. */
static void look_at_cell(tw_offers *self, tw_offer_cell *cell, tw_rng *rng)
{
    const tw_members *strata = self->crowd->strata;
    cell->known = strata[cell->from].count > 0 && strata[cell->to].count > (cell->from == cell->to);
    cell->log_odds = -INFINITY;
    for (int sample = 0; cell->known && sample < (self->crowd->exact ? 1 : SAMPLES_A_MIXED_CELL); sample++) {
        const tw_tie dyad = tw_offers_pick_dyad(self, cell, rng);
        cell->log_odds = fmax(cell->log_odds,
                              tw_readers_own_log_odds(self->readers, self->coefficients, dyad, self->gains));
    }
}

/* Within a stratum both orders of a dyad are drawn. */
static double cell_dyads(const tw_offers *self, const tw_offer_cell *cell)
{
    const double ordered = (double)self->places[cell->from] * (double)self->places[cell->to];
    return !cell->known ? 0 : cell->from == cell->to ? ordered / 2 : ordered;
}

void tw_offers_set_rates(tw_offers *self)
{
    double offers = 0;
    double dyads = 0;
    for (tw_offer_cell *cell = self->cells; cell < self->cells + self->cell_count; cell++) {
        cell->rate = tw_offers_rate(cell->log_odds + self->shift, self->boost);
        offers += cell->rate * cell_dyads(self, cell);
        dyads += cell_dyads(self, cell);
    }
    const double least = self->crowd->exact || dyads == 0 ? 0 : LEAST_SHARE * offers / dyads;
    self->total = 0;
    for (size_t c = 0; c < self->cell_count; c++) {
        self->cells[c].rate = fmax(self->cells[c].rate, least);
        self->weights[c] = self->cells[c].rate * cell_dyads(self, &self->cells[c]);
        self->total += self->weights[c];
    }
    if (self->total > 0) {
        tw_alias_build(self->cell_count, self->weights, self->work, self->picks);
    }
}

static void make_table(tw_offers *self)
{
    tw_rng rng = tw_rng_new(0, TW_PHASE_PROPOSAL, 0);
    for (tw_offer_cell *cell = self->cells; cell < self->cells + self->cell_count; cell++) {
        if (!cell->known) {
            look_at_cell(self, cell, &rng);
        }
    }
    tw_offers_set_rates(self);
}

/* A stratum of under two people has no spare places, since its cells are not all known. */
static size_t spare_places(const tw_crowd *crowd, size_t count)
{
    return crowd->open && count >= 2 ? 1 + (size_t)(1.5 * sqrt((double)count)) : 0;
}

void tw_offers_update(tw_offers *self, double shift)
{
    tw_crowd *crowd = self->crowd;
    self->outdated |= shift > self->shift || shift < self->shift - 2 * SHIFT_LEEWAY;
    for (size_t s = 0; crowd->changed && !self->outdated && s < crowd->stratum_count; s++) {
        const size_t count = crowd->strata[s].count;
        self->outdated =
            count > self->places[s] || count + 3 * spare_places(crowd, count) + 2 < self->places[s];
    }
    if (self->outdated) {
        self->shift = shift + (crowd->open || shift != 0 ? SHIFT_LEEWAY : 0);
        for (size_t s = 0; s < crowd->stratum_count; s++) {
            self->places[s] = crowd->strata[s].count + spare_places(crowd, crowd->strata[s].count);
        }
        make_table(self);
    }
    self->ahead_count = self->outdated || crowd->changed ? 0 : self->ahead_count;
    self->outdated = crowd->changed = false;
}

/* In passes, so that on a large network the waits for memory overlap. */
void tw_offers_draw_ahead(tw_offers *self, const tw_net *net, tw_rng *rng)
{
    const tw_members *strata = self->crowd->strata;
    for (tw_offer *offer = self->ahead; offer < self->ahead + TW_OFFERS_AHEAD; offer++) {
        const tw_offer_cell *cell = self->cells;
        cell += self->cell_count > 1 ? tw_alias_pick(self->picks, self->cell_count, tw_rng_bits(rng)) : 0;
        uint64_t bits = tw_rng_bits(rng);
        const size_t first = tw_pick(&bits, self->places[cell->from]);
        const size_t second = tw_pick(&bits, self->places[cell->to]);
        *offer = (tw_offer){.cell = cell};
        if (first < strata[cell->from].count && second < strata[cell->to].count) {
            offer->dyad = (tw_tie){strata[cell->from].slots[first], strata[cell->to].slots[second]};
        }
        __builtin_prefetch(tw_net_neighbours(net, TW_OUT, offer->dyad.from));
        __builtin_prefetch(tw_net_neighbours(net, TW_OUT, offer->dyad.to));
    }
    for (const tw_offer *offer = self->ahead; offer < self->ahead + TW_OFFERS_AHEAD; offer++) {
        __builtin_prefetch(tw_net_neighbours(net, TW_OUT, offer->dyad.from)->nodes);
        __builtin_prefetch(tw_net_neighbours(net, TW_OUT, offer->dyad.to)->nodes);
    }
    self->ahead_count = TW_OFFERS_AHEAD;
}
