#include "dynamic/layer_saving.h"
#include "dynamic/layer_state.h"

/* Far past any run, and small enough that the onsets of all ties can be summed. */
static const double MOST_STEPS = 1e9;
static const tw_cell_range WAITS = {0, 40, false, false};

typedef struct {
    tw_layer *layer;
    const tw_unpacker *from;
    tw_layer_people people;
    tw_cell_range slots;
    bool *present; /* by slot */
} unpacking;

static tw_status seat_member(unpacking *self, tw_node slot, bool reseated)
{
    tw_layer *layer = self->layer;
    const tw_table *person = self->people.show(self->people.context, slot);
    if (person == NULL || self->present[slot] ||
        (!reseated && slot >= layer->model->formation->view.frame.size)) {
        return tw_unpack_refuse(self->from, "members");
    }
    self->present[slot] = true;
    return reseated ? tw_layer_arrive(layer, slot, person, 0, self->from->err)
                    : tw_crowd_join(&layer->arena, &layer->crowd, slot, layer->model->strata->of[slot]);
}

static tw_status unpack_people(unpacking *self)
{
    tw_layer *layer = self->layer;
    tw_crowd *crowd = &layer->crowd;
    const tw_unpacker *from = self->from;
    const double *vacated = NULL;
    const double *members = NULL;
    const double *reseated = NULL;
    bool exact = false;
    TW_CHECK(tw_unpack_column(from, "slots", "vacated", (tw_cell_range){0, (double)layer->now, true, true},
                              &self->people.slots, &vacated));
    TW_CHECK(tw_unpack_column(from, "members", "slot", self->slots, &self->people.people, &members));
    TW_CHECK(
        tw_unpack_column(from, "members", "reseated", tw_whole_cells(0, 1), &self->people.people, &reseated));
    TW_CHECK(TW_RESERVE(&layer->arena, crowd->seats, crowd->seat_capacity, self->people.slots));
    crowd->people = 0;
    for (size_t s = 0; s < crowd->stratum_count; s++) {
        crowd->strata[s].count = 0;
    }
    for (size_t k = 0; k < self->people.people; k++) {
        TW_CHECK(seat_member(self, (tw_node)members[k], reseated[k] != 0));
    }
    for (size_t slot = 0; slot < self->people.slots; slot++) {
        crowd->seats[slot].vacated = isnan(vacated[slot]) ? TW_NEVER_VACATED : (int64_t)vacated[slot];
    }
    TW_CHECK(tw_unpack_flag(from, "layer", "exact", &exact));
    crowd->exact &= exact;
    TW_CHECK(tw_unpack_flag(from, "layer", "open", &crowd->open));
    TW_CHECK(tw_unpack_flag(from, "layer", "changed", &crowd->changed));
    return tw_readers_refresh(&layer->readers, crowd->people, from->err);
}

static tw_status restock(unpacking *self, tw_stock *stock, tw_dated_tie dated)
{
    tw_layer *layer = self->layer;
    const tw_tie tie = dated.tie;
    const tw_seat *seats = layer->crowd.seats;
    const bool held = dated.onset > seats[tie.from].vacated && dated.onset > seats[tie.to].vacated;
    if (tie.from == tie.to || held != tw_layer_holds(layer, &dated) ||
        (held &&
         (!self->present[tie.from] || !self->present[tie.to] || tw_net_has(layer->net, tie.from, tie.to)))) {
        return tw_unpack_refuse(self->from, "ties");
    }
    TW_CHECK(tw_stocks_add_to(layer, stock, dated));
    return held ? tw_net_add(layer->net, tie.from, tie.to) : TW_OK;
}

static tw_status unpack_ties(unpacking *self)
{
    tw_layer *layer = self->layer;
    const double *ends[2];
    const double *onsets = NULL;
    const double *classes = NULL;
    size_t rows = TW_ANY_ROWS;
    TW_CHECK(tw_unpack_column(self->from, "ties", "from", self->slots, &rows, &ends[0]));
    TW_CHECK(tw_unpack_column(self->from, "ties", "to", self->slots, &rows, &ends[1]));
    TW_CHECK(tw_unpack_column(self->from, "ties", "onset", tw_whole_cells(-MOST_STEPS, (double)layer->now),
                              &rows, &onsets));
    TW_CHECK(tw_unpack_column(self->from, "ties", "class", tw_whole_cells(0, (double)layer->stock_count - 1),
                              &rows, &classes));
    for (size_t row = 0; row < rows; row++) {
        const tw_dated_tie dated = {{(tw_node)ends[0][row], (tw_node)ends[1][row]}, (int64_t)onsets[row]};
        TW_CHECK(restock(self, &layer->stocks[(size_t)classes[row]], dated));
    }
    return tw_unpack_flag(self->from, "layer", "misfiled", &layer->misfiled);
}

static tw_status order_partners(const unpacking *self)
{
    const tw_net *net = self->layer->net;
    const double *next = NULL;
    TW_CHECK(tw_unpack_column(self->from, "partners", "slot", self->slots, &(size_t){2 * (size_t)net->ties},
                              &next));
    for (tw_node slot = 0; slot < net->frame.size; slot++) {
        const tw_neighbours *list = tw_net_neighbours(net, TW_OUT, slot);
        for (int k = 0; k < list->count; k++) {
            const tw_node partner = (tw_node)*next++;
            const int place = tw_list_position(list, partner, false);
            if (place < k) {
                return tw_unpack_refuse(self->from, "partners");
            }
            list->nodes[place] = list->nodes[k];
            list->nodes[k] = partner;
        }
    }
    return TW_OK;
}

static tw_status unpack_table_of_offers(const unpacking *self)
{
    tw_offers *offers = &self->layer->offers;
    const double *places = NULL;
    const double *log_odds = NULL;
    size_t strata = offers->crowd->stratum_count;
    TW_CHECK(tw_unpack_column(self->from, "strata", "places",
                              tw_whole_cells(0, 3 * (double)self->people.slots), &strata, &places));
    TW_CHECK(tw_unpack_column(self->from, "cells", "log_odds",
                              (tw_cell_range){-INFINITY, INFINITY, false, true}, &offers->cell_count,
                              &log_odds));
    TW_CHECK(tw_unpack_number(self->from, "layer", "shift", (tw_cell_range){-1e3, 1e3, false, false},
                              &offers->shift));
    for (size_t s = 0; s < strata; s++) {
        offers->places[s] = (size_t)places[s];
    }
    for (size_t c = 0; c < offers->cell_count; c++) {
        offers->cells[c].known = !isnan(log_odds[c]);
        offers->cells[c].log_odds = offers->cells[c].known ? log_odds[c] : -INFINITY;
    }
    tw_offers_set_rates(offers);
    return tw_unpack_flag(self->from, "layer", "outdated", &offers->outdated);
}

static tw_status unpack_offers_ahead(const unpacking *self)
{
    tw_offers *offers = &self->layer->offers;
    const double *ends[2];
    size_t rows = TW_ANY_ROWS;
    TW_CHECK(tw_unpack_column(self->from, "offers", "from", self->slots, &rows, &ends[0]));
    TW_CHECK(tw_unpack_column(self->from, "offers", "to", self->slots, &rows, &ends[1]));
    for (size_t row = 0; row < rows; row++) {
        const tw_tie dyad = {(tw_node)ends[0][row], (tw_node)ends[1][row]};
        if (row == TW_OFFERS_AHEAD ||
            (dyad.from != dyad.to && !(self->present[dyad.from] && self->present[dyad.to]))) {
            return tw_unpack_refuse(self->from, "offers");
        }
        offers->ahead[offers->ahead_count++] = (tw_offer){dyad, tw_offers_cell(offers, dyad)};
    }
    return TW_OK;
}

static tw_status unpack_streams(const unpacking *self)
{
    tw_layer *layer = self->layer;
    uint64_t bulk[sizeof layer->waits.rng / sizeof(uint64_t)];
    const double *waits = NULL;
    size_t rows = TW_ANY_ROWS;
    TW_CHECK(tw_unpack_words(self->from, "stream", "bits", TW_COUNT(layer->rng.state), layer->rng.state));
    TW_CHECK(tw_unpack_words(self->from, "wait_streams", "bits", TW_COUNT(bulk), bulk));
    TW_CHECK(tw_unpack_column(self->from, "waits", "wait", WAITS, &rows, &waits));
    TW_CHECK(rows <= TW_WAITS_AHEAD ? TW_OK : tw_unpack_refuse(self->from, "waits"));
    memcpy(&layer->waits.rng, bulk, sizeof bulk);
    memcpy(layer->waits.ahead, waits, rows * sizeof *waits);
    layer->waits.left = rows;
    TW_CHECK(tw_unpack_number(self->from, "layer", "offer_wait", WAITS, &layer->offer_wait));
    TW_CHECK(tw_unpack_number(self->from, "layer", "ending_wait", WAITS, &layer->ending_wait));
    return unpack_offers_ahead(self);
}

tw_status tw_layer_unpack(const tw_dynamic *model, const tw_unpacker *from, tw_layer_people people,
                          bool goes_on, tw_rng rng, tw_run *run, tw_layer **out)
{
    const double used = (double)people.slots;
    double steps = 0;
    double slots = 0;
    TW_CHECK(tw_unpack_number(from, "layer", "steps", tw_whole_cells(1, MOST_STEPS), &steps));
    TW_CHECK(tw_unpack_number(from, "layer", "slots", tw_whole_cells(used, 2 * used), &slots));
    TW_CHECK(tw_layer_new_empty(model, rng, run, out));
    tw_layer *layer = *out;
    unpacking self = {layer, from, people, tw_whole_cells(0, used - 1), NULL};
    layer->now = (int64_t)steps;
    layer->afresh = tw_durations_longest(&model->durations) == 1;
    TW_CHECK(TW_NEW(&layer->arena, self.present, people.slots));
    TW_CHECK(tw_layer_set_slots(layer, (tw_node)slots));
    TW_CHECK(unpack_people(&self));
    tw_layer_aim(layer, &model->step);
    TW_CHECK(unpack_ties(&self));
    TW_CHECK(order_partners(&self));
    TW_CHECK(unpack_table_of_offers(&self));
    return goes_on ? unpack_streams(&self) : TW_OK;
}
