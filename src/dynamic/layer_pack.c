#include "dynamic/layer_saving.h"
#include "dynamic/layer_state.h"

/* Whether the terms know the slot as other than the fitted person who started in it. */
static bool is_reseated(const tw_layer *self, tw_node slot)
{
    bool reseated = slot >= self->model->formation->view.frame.size;
    for (size_t p = 0; !reseated && p < self->model->traits->part_count; p++) {
        reseated = tw_reader_row(&self->readers.items[p], slot) != slot;
    }
    return reseated;
}

static tw_status pack_people(const tw_layer *self, size_t slots, tw_packer to)
{
    const tw_crowd *crowd = &self->crowd;
    double *vacated = NULL;
    double *members = NULL;
    double *reseated = NULL;
    TW_CHECK(tw_pack_column(to, "slots", "vacated", TW_INTEGER, slots, &vacated));
    for (size_t slot = 0; slot < slots; slot++) {
        vacated[slot] =
            crowd->seats[slot].vacated == TW_NEVER_VACATED ? NAN : (double)crowd->seats[slot].vacated;
    }
    TW_CHECK(tw_pack_column(to, "members", "slot", TW_INTEGER, (size_t)crowd->people, &members));
    TW_CHECK(tw_pack_column(to, "members", "reseated", TW_INTEGER, (size_t)crowd->people, &reseated));
    for (const tw_members *stratum = crowd->strata; stratum < crowd->strata + crowd->stratum_count;
         stratum++) {
        for (size_t k = 0; k < stratum->count; k++) {
            *members++ = stratum->slots[k];
            *reseated++ = is_reseated(self, stratum->slots[k]);
        }
    }
    return TW_OK;
}

static tw_status pack_ties(const tw_layer *self, tw_packer to)
{
    static const char *const NAMES[] = {"from", "to", "onset", "class"};
    double *cells[TW_COUNT(NAMES)];
    double *partners = NULL;
    size_t row = 0;
    for (size_t c = 0; c < TW_COUNT(NAMES); c++) {
        TW_CHECK(tw_pack_column(to, "ties", NAMES[c], TW_INTEGER, self->stocked, &cells[c]));
    }
    for (size_t s = 0; s < self->stock_count; s++) {
        for (size_t t = 0; t < self->stocks[s].count; t++, row++) {
            const tw_dated_tie dated = self->stocks[s].ties[t];
            cells[0][row] = dated.tie.from;
            cells[1][row] = dated.tie.to;
            cells[2][row] = (double)dated.onset;
            cells[3][row] = (double)s;
        }
    }
    TW_CHECK(tw_pack_column(to, "partners", "slot", TW_INTEGER, 2 * (size_t)self->net->ties, &partners));
    for (tw_node slot = 0; slot < self->net->frame.size; slot++) {
        const tw_neighbours *list = tw_net_neighbours(self->net, TW_OUT, slot);
        for (int k = 0; k < list->count; k++) {
            *partners++ = list->nodes[k];
        }
    }
    return TW_OK;
}

static tw_status pack_offers(const tw_offers *offers, tw_packer to)
{
    const size_t strata = offers->crowd->stratum_count;
    double *places = NULL;
    double *log_odds = NULL;
    double *from = NULL;
    double *partner = NULL;
    TW_CHECK(tw_pack_column(to, "strata", "places", TW_INTEGER, strata, &places));
    for (size_t s = 0; s < strata; s++) {
        places[s] = (double)offers->places[s];
    }
    TW_CHECK(tw_pack_column(to, "cells", "log_odds", TW_REAL, offers->cell_count, &log_odds));
    for (size_t c = 0; c < offers->cell_count; c++) {
        log_odds[c] = offers->cells[c].known ? offers->cells[c].log_odds : NAN;
    }
    /* The next step drops those that were drawn before the people changed. */
    const size_t ahead = offers->crowd->changed ? 0 : offers->ahead_count;
    TW_CHECK(tw_pack_column(to, "offers", "from", TW_INTEGER, ahead, &from));
    TW_CHECK(tw_pack_column(to, "offers", "to", TW_INTEGER, ahead, &partner));
    for (size_t k = 0; k < ahead; k++) {
        from[k] = offers->ahead[k].dyad.from;
        partner[k] = offers->ahead[k].dyad.to;
    }
    return TW_OK;
}

static tw_status pack_streams(const tw_layer *self, tw_packer to)
{
    uint64_t bulk[sizeof self->waits.rng / sizeof(uint64_t)];
    double *waits = NULL;
    memcpy(bulk, &self->waits.rng, sizeof bulk);
    TW_CHECK(tw_pack_words(to, "stream", "bits", self->rng.state, TW_COUNT(self->rng.state)));
    TW_CHECK(tw_pack_words(to, "wait_streams", "bits", bulk, TW_COUNT(bulk)));
    TW_CHECK(tw_pack_column(to, "waits", "wait", TW_REAL, self->waits.left, &waits));
    memcpy(waits, self->waits.ahead, self->waits.left * sizeof *waits);
    return TW_OK;
}

tw_status tw_layer_pack(const tw_layer *layer, size_t slots, tw_packer to)
{
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"steps", (double)layer->now},        {"slots", layer->net->frame.size},
                   {"misfiled", layer->misfiled},        {"exact", layer->crowd.exact},
                   {"open", layer->crowd.open},          {"changed", layer->crowd.changed},
                   {"outdated", layer->offers.outdated}, {"shift", layer->offers.shift},
                   {"offer_wait", layer->offer_wait},    {"ending_wait", layer->ending_wait}};
    for (size_t k = 0; k < TW_COUNT(numbers); k++) {
        TW_CHECK(tw_pack_number(to, "layer", numbers[k].name, numbers[k].value));
    }
    TW_CHECK(pack_people(layer, slots, to));
    TW_CHECK(pack_ties(layer, to));
    TW_CHECK(pack_offers(&layer->offers, to));
    return pack_streams(layer, to);
}
