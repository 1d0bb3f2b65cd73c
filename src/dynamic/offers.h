/* Dyads offered as new ties, each at a known rate that follows its dyad-independent odds.
 *
 * The table behind it has a cell for each pair of strata. It is made for strata a little larger than they
 * are, and an offer to an empty place lapses, so that people can come and go without a new table. */
#ifndef TW_DYNAMIC_OFFERS_H
#define TW_DYNAMIC_OFFERS_H

#include "base/alias.h"
#include "dynamic/crowd.h"
#include "dynamic/readers.h"

enum { TW_OFFERS_AHEAD = 32 };

typedef struct {
    uint16_t from, to; /* strata; from <= to */
    bool known;        /* it has had a dyad to look at */
    double log_odds;   /* of its dyads, if the crowd is exact; else the highest of a few */
    double rate;       /* of offers of each dyad in one sweep */
} tw_offer_cell;

/* Ends that are equal mean that it has lapsed. */
typedef struct {
    tw_tie dyad;
    const tw_offer_cell *cell;
} tw_offer;

typedef struct {
    tw_crowd *crowd;
    const tw_readers *readers;
    const double *coefficients;
    double boost;
    double shift; /* of the log-odds, that the rates are made for; no less than the one in force */
    double total; /* offers in one sweep */
    bool outdated;

    tw_offer_cell *cells;
    size_t cell_count;
    size_t *places; /* for each stratum */
    tw_alias *picks;
    tw_offer ahead[TW_OFFERS_AHEAD];
    size_t ahead_count;
    double *weights, *gains; /* these and `work` are scratch */
    uint32_t *work;
} tw_offers;

tw_status tw_offers_new(tw_arena *arena, tw_crowd *crowd, const tw_readers *readers, tw_offers *out);

/* A dyad with own odds w is offered at the rate log(1 + boost w): with a boost of 1, at least once with just
 * the chance w / (1 + w). */
void tw_offers_aim(tw_offers *self, const double *coefficients, double boost);
double tw_offers_rate(double log_odds, double boost);

/* A random dyad of a known cell. */
tw_tie tw_offers_pick_dyad(const tw_offers *self, const tw_offer_cell *cell, tw_rng *rng);

/* From the cells' odds, the places and the shift as they stand. */
void tw_offers_set_rates(tw_offers *self);

/* Call it before each step. */
void tw_offers_update(tw_offers *self, double shift);

void tw_offers_draw_ahead(tw_offers *self, const tw_net *net, tw_rng *rng);

TW_INLINE tw_offer tw_offers_next(tw_offers *self, const tw_net *net, tw_rng *rng)
{
    if (TW_RARELY(self->ahead_count == 0)) {
        tw_offers_draw_ahead(self, net, rng);
    }
    return self->ahead[--self->ahead_count];
}

/* Of two strata, in either order. */
TW_INLINE const tw_offer_cell *tw_offers_cell_of(const tw_offers *self, size_t a, size_t b)
{
    const size_t high = a > b ? a : b;
    return &self->cells[high * (high + 1) / 2 + (a + b - high)];
}

TW_INLINE const tw_offer_cell *tw_offers_cell(const tw_offers *self, tw_tie dyad)
{
    const tw_seat *seats = self->crowd->seats;
    return self->cell_count == 1 ? self->cells
                                 : tw_offers_cell_of(self, seats[dyad.from].stratum, seats[dyad.to].stratum);
}

#endif
