#include "dynamic/formation.h"

#include "base/odds.h"

enum { WORK_A_POLL = 16384, LOOK_AHEAD = 8 };

TW_INLINE double list_partners(tw_layer *self, tw_tie dyad)
{
    tw_toggle *toggle = &self->toggle;
    const int count = tw_net_list_common(self->net, TW_OUT, dyad.from, TW_OUT, dyad.to, self->partners);
    double closeness = 0;
    for (int k = 0; k < count; k++) {
        closeness += 1.0 / (tw_net_degree(self->net, TW_OUT, self->partners[k]) - 1);
    }
    toggle->partner_count[TW_OUT_OUT] = count;
    return closeness;
}

/* Sets the dependent gains, and returns the closeness. */
TW_INLINE double find_gains(tw_layer *self, tw_tie dyad, int present)
{
    const double closeness = self->counts_partners ? list_partners(self, dyad) : 0;
    self->toggle.i = dyad.from;
    self->toggle.j = dyad.to;
    self->toggle.present = present;
    double *gain = self->dependent_gains;
    for (size_t t = 0; t < self->dependent_count; t++) {
        const tw_term *term = self->dependent[t]->part.term;
        self->toggle.rows = self->dependent[t]->rows;
        term->change(term, &self->toggle, gain);
        gain += term->count;
    }
    return closeness;
}

/* From the dependent gains as they stand. Of two infinities, the one that forbids the tie wins. */
TW_INLINE double log_odds_of(tw_layer *self, tw_tie dyad, const tw_offer_cell *cell)
{
    const double own = self->crowd.exact ? cell->log_odds
                                         : tw_readers_own_log_odds(&self->readers, self->offers.coefficients,
                                                                   dyad, self->offers.gains);
    double sum = own + self->shift;
    for (size_t k = 0; k < self->dependent_width; k++) {
        const double coefficient = self->dependent_coefficients[k];
        sum += (TW_RARELY(isinf(coefficient)) && self->dependent_gains[k] == 0 ? 0 : coefficient) *
               self->dependent_gains[k];
    }
    return TW_RARELY(isnan(sum)) ? -INFINITY : sum;
}

/* Of a dyad that is not tied, apart from the offers that close two-paths. */
TW_INLINE double rate_of(const tw_layer *self, tw_tie dyad, const tw_offer_cell *cell, bool by_degree)
{
    return by_degree ? cell->rate * tw_appetites_of(&self->appetites, self->net, dyad) : cell->rate;
}

tw_prospect tw_formation_prospect(tw_layer *layer, tw_tie dyad)
{
    const tw_offer_cell *cell = tw_offers_cell(&layer->offers, dyad);
    const double closeness = find_gains(layer, dyad, 0);
    return (tw_prospect){exp(log_odds_of(layer, dyad, cell)),
                         rate_of(layer, dyad, cell, layer->effort.by_degree), closeness};
}

void tw_formation_weigh_tie(tw_layer *layer, tw_tie tie)
{
    find_gains(layer, tie, 1);
}

TW_INLINE tw_status keep(tw_layer *self, tw_new_tie tie, bool by_degree)
{
    tw_new_ties *fresh = &self->fresh;
    TW_CHECK(TW_RESERVE(&self->arena, fresh->items, fresh->capacity, fresh->count + 1));
    fresh->items[fresh->count++] = tie;
    TW_CHECK(tw_net_add(self->net, tie.tie.from, tie.tie.to));
    if (by_degree) {
        tw_suitors_follow(&self->suitors, self->net, tie.tie, true);
    }
    return self->net->ties <= self->most_ties ? TW_OK : TW_NO_ESTIMATE;
}

TW_INLINE tw_status retry_tie(tw_layer *self, tw_new_tie tie, bool by_degree)
{
    tw_net_remove(self->net, tie.tie.from, tie.tie.to);
    if (by_degree) {
        tw_suitors_follow(&self->suitors, self->net, tie.tie, false);
    }
    const tw_offer_cell *cell = tw_offers_cell(&self->offers, tie.tie);
    const double rate =
        rate_of(self, tie.tie, cell, by_degree) + self->effort.closing * find_gains(self, tie.tie, 0);
    const bool stays = tw_odds_exceed(log_odds_of(self, tie.tie, cell), rate, tw_rng_uniform(&self->rng));
    return stays ? keep(self, tie, by_degree) : TW_OK;
}

TW_INLINE tw_status consider(tw_layer *self, tw_offer offer, double place, bool by_degree)
{
    const tw_tie dyad = offer.dyad;
    if (!tw_formation_is_open(self, dyad)) {
        return TW_OK;
    }
    if (tw_formation_is_exact(self)) {
        const bool thinned =
            self->shift != self->offers.shift && tw_rng_uniform(&self->rng) * offer.cell->rate >=
                                                     tw_offers_rate(offer.cell->log_odds + self->shift, 1);
        return thinned ? TW_OK : keep(self, (tw_new_tie){dyad, place}, false);
    }
    if (TW_RARELY(tw_net_degree(self->net, TW_OUT, dyad.from) >= self->readers.most_degree ||
                  tw_net_degree(self->net, TW_OUT, dyad.to) >= self->readers.most_degree)) {
        return TW_NO_ESTIMATE;
    }
    const double rate =
        rate_of(self, dyad, offer.cell, by_degree) + self->effort.closing * find_gains(self, dyad, 0);
    const bool forms =
        tw_odds_exceed(log_odds_of(self, dyad, offer.cell), rate * tw_rng_uniform(&self->rng), 1);
    return forms ? keep(self, (tw_new_tie){dyad, place}, by_degree) : TW_OK;
}

/* The ties that a two-path can start from, counting those that departures have left in the stocks. */
TW_INLINE size_t count_legs(const tw_layer *self)
{
    return self->stocked + self->fresh.count + (self->unswept.count - self->next_unswept);
}

static bool find_leg(const tw_layer *self, size_t number, tw_tie *out)
{
    for (const tw_stock *stock = self->stocks; stock < self->stocks + self->stock_count; stock++) {
        if (number < stock->count) {
            *out = stock->ties[number].tie;
            return tw_layer_holds(self, &stock->ties[number]);
        }
        number -= stock->count;
    }
    *out = number < self->fresh.count
               ? self->fresh.items[number].tie
               : self->unswept.items[self->next_unswept + number - self->fresh.count].tie;
    return true;
}

/* Takes any tie as the first leg of a two-path, and any second leg from its middle. */
tw_offer tw_formation_offer_closing(tw_layer *self)
{
    uint64_t bits = tw_rng_bits(&self->rng);
    tw_tie leg = {0};
    if (!find_leg(self, tw_pick(&bits, count_legs(self)), &leg)) {
        return (tw_offer){0};
    }
    const tw_node start = tw_pick(&bits, 2) != 0 ? leg.from : leg.to;
    const tw_neighbours *list = tw_net_neighbours(self->net, TW_OUT, leg.from ^ leg.to ^ start);
    const tw_node picked = list->nodes[tw_pick(&bits, (uint64_t)list->count - 1)];
    const tw_tie dyad = {start, picked == start ? list->nodes[list->count - 1] : picked};
    return (tw_offer){dyad, tw_offers_cell(&self->offers, dyad)};
}

TW_INLINE void fetch_ahead(const tw_layer *self)
{
    const tw_new_tie *next = self->unswept.items + self->next_unswept;
    if (self->next_unswept + 2 * (size_t)LOOK_AHEAD < self->unswept.count) {
        const tw_tie far = next[2 * (size_t)LOOK_AHEAD].tie;
        const tw_tie near = next[LOOK_AHEAD].tie;
        __builtin_prefetch(tw_net_neighbours(self->net, TW_OUT, far.from));
        __builtin_prefetch(tw_net_neighbours(self->net, TW_OUT, far.to));
        __builtin_prefetch(tw_net_neighbours(self->net, TW_OUT, near.from)->nodes);
        __builtin_prefetch(tw_net_neighbours(self->net, TW_OUT, near.to)->nodes);
    }
}

TW_INLINE tw_status count_work(tw_layer *self)
{
    if (TW_RARELY(++self->unpolled >= WORK_A_POLL)) {
        self->unpolled = 0;
        if (self->run != NULL) {
            return tw_run_out_of_time(self->run) ? TW_NO_ESTIMATE : tw_run_poll(self->run, 0);
        }
    }
    return TW_OK;
}

TW_INLINE tw_offer next_offer(tw_layer *self, bool closes, bool by_degree)
{
    if (closes) {
        return tw_formation_offer_closing(self);
    }
    return by_degree ? tw_suitors_next(&self->suitors, &self->rng)
                     : tw_offers_next(&self->offers, self->net, &self->rng);
}

TW_INLINE tw_status go_round(tw_layer *self, bool by_degree)
{
    const double closing = self->effort.closing;
    double place = 0;
    while (true) {
        TW_CHECK(count_work(self));
        const double by_odds = by_degree ? self->suitors.total : self->offers.total;
        const double rate = by_odds + closing * (double)count_legs(self);
        const bool last = self->next_unswept == self->unswept.count;
        const double stop = last ? 1 : self->unswept.items[self->next_unswept].place;
        const double expected = rate * (stop - place);
        if (self->offer_wait < expected) {
            place += self->offer_wait / rate;
            self->offer_wait = tw_waits_next(&self->waits);
            const bool closes = closing > 0 && tw_rng_uniform(&self->rng) * rate > by_odds;
            TW_CHECK(consider(self, next_offer(self, closes, by_degree), place, by_degree));
            continue;
        }
        self->offer_wait -= expected;
        place = stop;
        if (last) {
            return TW_OK;
        }
        fetch_ahead(self);
        TW_CHECK(retry_tie(self, self->unswept.items[self->next_unswept++], by_degree));
    }
}

TW_VECTORISED static tw_status go_round_plainly(tw_layer *self)
{
    return go_round(self, false);
}

TW_VECTORISED static tw_status go_round_by_degree(tw_layer *self)
{
    tw_suitors_sum(&self->suitors);
    return go_round(self, true);
}

tw_status tw_formation_sweep(tw_layer *layer)
{
    TW_CHECK(layer->endings != NULL ? tw_stocks_draw_endings(layer) : TW_OK);
    const tw_new_ties spare = layer->unswept;
    layer->unswept = layer->fresh;
    layer->fresh = spare;
    layer->fresh.count = layer->next_unswept = 0;
    return layer->effort.by_degree ? go_round_by_degree(layer) : go_round_plainly(layer);
}
