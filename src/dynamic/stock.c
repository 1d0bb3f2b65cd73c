/* The ties that a layer holds, by duration class, and their ending. */
#include "dynamic/layer_state.h"

tw_stock *tw_stocks_find(tw_layer *self, tw_tie tie)
{
    tw_stock *stock = self->stocks;
    if (self->stock_count > 1) {
        tw_reader_gains(self->readers.duration, tie, self->duration_gains);
        for (size_t k = 1; k < self->stock_count; k++) {
            stock = self->duration_gains[k - 1] != 0 ? &self->stocks[k] : stock;
        }
    }
    return stock;
}

tw_status tw_stocks_add_to(tw_layer *self, tw_stock *stock, tw_dated_tie dated)
{
    TW_CHECK(TW_RESERVE(&self->arena, stock->ties, stock->capacity, stock->count + 1));
    stock->ties[stock->count++] = dated;
    stock->onsets += dated.onset;
    self->stocked++;
    return TW_OK;
}

tw_status tw_stocks_add(tw_layer *self, tw_dated_tie dated)
{
    return tw_stocks_add_to(self, tw_stocks_find(self, dated.tie), dated);
}

static void take_out(tw_layer *self, tw_stock *stock, size_t place)
{
    stock->onsets -= stock->ties[place].onset;
    stock->ties[place] = stock->ties[--stock->count];
    self->stocked--;
}

tw_status tw_stocks_refile(tw_layer *self)
{
    for (tw_stock *stock = self->stocks; stock < self->stocks + self->stock_count; stock++) {
        for (size_t place = stock->count; place-- > 0;) {
            const tw_dated_tie dated = stock->ties[place];
            const bool held = tw_layer_holds(self, &dated);
            if (!held || tw_stocks_find(self, dated.tie) != stock) {
                take_out(self, stock, place);
                TW_CHECK(held ? tw_stocks_add(self, dated) : TW_OK);
            }
        }
    }
    self->misfiled = false;
    return TW_OK;
}

/* The first tie from `start` whose own lot is to end, or the count if there is none. */
static size_t skip_to_ending(tw_layer *self, const tw_stock *stock, size_t start)
{
    const double hazard = stock->hazards[self->dissolution];
    if (start == stock->count || isinf(hazard)) {
        return start;
    }
    const double left = hazard * (double)(stock->count - start);
    if (self->ending_wait >= left) {
        self->ending_wait -= left;
        return stock->count;
    }
    const size_t place = start + (size_t)(self->ending_wait / hazard);
    self->ending_wait = tw_waits_next(&self->waits);
    return place < stock->count ? place : stock->count - 1;
}

static void count_ending(tw_layer *self, const tw_dated_tie *dated, int change)
{
    if (self->endings != NULL && tw_layer_holds(self, dated)) {
        self->endings[dated->tie.from] += change;
        self->endings[dated->tie.to] += change;
    }
}

/* A tie whose room a new one has taken cannot stay. */
static bool may_stay(const tw_layer *self, const tw_dated_tie *dated)
{
    return !tw_layer_holds(self, dated) ||
           (tw_layer_has_room(self, dated->tie.from) && tw_layer_has_room(self, dated->tie.to));
}

static tw_status draw_endings(tw_layer *self, tw_stock *stock)
{
    const tw_places before = stock->ending;
    tw_places *after = &stock->ending;
    *after = self->spare_places;
    after->count = 0;
    self->spare_places = before;
    size_t drawn = skip_to_ending(self, stock, 0);
    for (size_t old = 0; old < before.count || drawn < stock->count;) {
        const size_t place = old < before.count && before.items[old] < drawn ? before.items[old] : drawn;
        const bool was_ending = old < before.count && before.items[old] == place;
        const bool ends = place == drawn || !may_stay(self, &stock->ties[place]);
        count_ending(self, &stock->ties[place], ends - was_ending);
        if (ends) {
            TW_CHECK(TW_RESERVE(&self->arena, after->items, after->capacity, after->count + 1));
            after->items[after->count++] = place;
            __builtin_prefetch(&stock->ties[place]);
        }
        old += was_ending;
        drawn = place == drawn ? skip_to_ending(self, stock, place + 1) : drawn;
    }
    return TW_OK;
}

tw_status tw_stocks_draw_endings(tw_layer *self)
{
    for (tw_stock *stock = self->stocks; stock < self->stocks + self->stock_count; stock++) {
        TW_CHECK(draw_endings(self, stock));
    }
    return TW_OK;
}

tw_status tw_stocks_end(tw_layer *self, bool all)
{
    tw_ties *ended = &self->ended.ties;
    for (tw_stock *stock = self->stocks; stock < self->stocks + self->stock_count; stock++) {
        const size_t before = ended->count;
        const size_t count = all ? stock->count : stock->ending.count;
        TW_CHECK(TW_RESERVE(&self->arena, ended->items, self->ended.capacity, before + count));
        for (size_t k = count; k-- > 0;) {
            const size_t place = all ? k : stock->ending.items[k];
            if (tw_layer_holds(self, &stock->ties[place])) {
                const tw_tie tie = ended->items[ended->count++] = stock->ties[place].tie;
                __builtin_prefetch(tw_net_neighbours(self->net, TW_OUT, tie.from));
                __builtin_prefetch(tw_net_neighbours(self->net, TW_OUT, tie.to));
                count_ending(self, &stock->ties[place], all ? 0 : -1);
            }
            take_out(self, stock, place);
        }
        stock->ending.count = 0;
        stock->ended = ended->count - before;
    }
    for (size_t t = 0; t < ended->count; t++) {
        tw_net_remove(self->net, ended->items[t].from, ended->items[t].to);
    }
    /* Where departures end most ties, those would pile up. */
    return self->stocked > 2 * (size_t)self->net->ties ? tw_stocks_refile(self) : TW_OK;
}

void tw_stocks_draw_ages(tw_layer *self)
{
    for (tw_stock *stock = self->stocks; stock < self->stocks + self->stock_count; stock++) {
        for (size_t t = 0; t < stock->count; t++) {
            const int64_t earlier = (int64_t)(tw_waits_next(&self->waits) / stock->hazards[TW_CRUDE]);
            stock->ties[t].onset -= earlier;
            stock->onsets -= earlier;
        }
    }
}
