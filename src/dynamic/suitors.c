#include "dynamic/suitors.h"

#include <string.h>

static tw_status find_group(tw_arena *arena, tw_suitors *self, size_t stratum, tw_node slot)
{
    const tw_appetites *appetites = self->appetites;
    const size_t kind = appetites->kinds > 1 ? tw_appetites_kind(appetites, slot) : 0;
    uint32_t *number = &self->numbers[stratum * appetites->kinds + kind];
    if (*number == 0) {
        TW_CHECK(TW_RESERVE(arena, self->groups, self->group_room, self->group_count + 1));
        self->groups[self->group_count++] =
            (tw_suitor_group){.example = slot, .factors = appetites->factors + kind * appetites->degrees};
        *number = (uint32_t)self->group_count;
    }
    self->of_slot[slot].group = *number - 1;
    return TW_OK;
}

static uint32_t *start_of(const tw_suitors *self, const tw_net *net, tw_node slot)
{
    return self->starts + self->of_slot[slot].group * self->appetites->degrees +
           tw_appetites_degree(self->appetites, net, slot);
}

/* A counting sort, which fills each rank from its end. */
static void rank_people(tw_suitors *self, const tw_net *net, size_t ranks)
{
    const tw_crowd *crowd = self->offers->crowd;
    const tw_members *end = crowd->strata + crowd->stratum_count;
    memset(self->starts, 0, (ranks + 1) * sizeof *self->starts);
    for (const tw_members *members = crowd->strata; members < end; members++) {
        for (size_t k = 0; k < members->count; k++) {
            ++*start_of(self, net, members->slots[k]);
        }
    }
    for (size_t rank = 0; rank < ranks; rank++) {
        self->starts[rank + 1] += self->starts[rank];
    }
    for (const tw_members *members = crowd->strata; members < end; members++) {
        for (size_t k = 0; k < members->count; k++) {
            const tw_node slot = members->slots[k];
            self->of_slot[slot].place = --*start_of(self, net, slot);
            self->ranked[self->of_slot[slot].place] = slot;
        }
    }
}

tw_status tw_suitors_sort(tw_arena *arena, tw_suitors *self, const tw_net *net)
{
    const tw_crowd *crowd = self->offers->crowd;
    const size_t numbers = crowd->stratum_count * self->appetites->kinds;
    TW_CHECK(TW_RESERVE(arena, self->numbers, self->number_room, numbers));
    TW_CHECK(TW_RESERVE(arena, self->of_slot, self->slot_room, net->frame.size));
    TW_CHECK(TW_RESERVE(arena, self->ranked, self->ranked_room, crowd->people));
    memset(self->numbers, 0, numbers * sizeof *self->numbers);
    self->group_count = 0;
    for (size_t s = 0; s < crowd->stratum_count; s++) {
        for (size_t k = 0; k < crowd->strata[s].count; k++) {
            TW_CHECK(find_group(arena, self, s, crowd->strata[s].slots[k]));
        }
    }
    const size_t groups = self->group_count;
    TW_CHECK(TW_RESERVE(arena, self->starts, self->start_room, groups * self->appetites->degrees + 1));
    TW_CHECK(TW_RESERVE(arena, self->rates, self->rate_room, groups * groups));
    rank_people(self, net, groups * self->appetites->degrees);
    for (size_t pair = 0; pair < groups * groups; pair++) {
        const tw_tie dyad = {self->groups[pair / groups].example, self->groups[pair % groups].example};
        self->rates[pair] = tw_offers_cell(self->offers, dyad)->rate;
    }
    return TW_OK;
}

/* Both orders of a dyad are drawn, and someone offered to themselves lapses. */
void tw_suitors_sum(tw_suitors *self)
{
    const size_t groups = self->group_count;
    const uint32_t *start = self->starts;
    for (size_t g = 0; g < groups; g++) {
        self->groups[g].mass = 0;
        for (size_t d = 0; d < self->appetites->degrees; d++, start++) {
            self->groups[g].mass += self->groups[g].factors[d] * (start[1] - start[0]);
        }
    }
    self->total = 0;
    for (size_t g = 0; g < groups; g++) {
        self->groups[g].pull = 0;
        for (size_t h = 0; h < groups; h++) {
            self->groups[g].pull += self->rates[g * groups + h] * self->groups[h].mass;
        }
        self->total += self->groups[g].mass * self->groups[g].pull / 2;
    }
}

/* The ranks of two degrees in a row meet, so a person moves by one swap across that border. */
TW_INLINE void follow_end(tw_suitors *self, const tw_net *net, tw_node slot, bool gained)
{
    const size_t upper = (size_t)tw_net_degree(net, TW_OUT, slot) + !gained;
    if (upper >= self->appetites->degrees) {
        return;
    }
    const tw_suitor suitor = self->of_slot[slot];
    uint32_t *border = &self->starts[suitor.group * self->appetites->degrees + upper];
    const uint32_t place = gained ? --*border : (*border)++;
    const tw_node other = self->ranked[suitor.place] = self->ranked[place];
    self->of_slot[other].place = suitor.place;
    self->ranked[place] = slot;
    self->of_slot[slot].place = place;

    tw_suitor_group *group = &self->groups[suitor.group];
    const double *rates = self->rates + suitor.group * self->group_count;
    const double change = (group->factors[upper] - group->factors[upper - 1]) * (gained ? 1 : -1);
    self->total += change * (group->pull + change * rates[suitor.group] / 2);
    group->mass += change;
    for (size_t h = 0; h < self->group_count; h++) {
        self->groups[h].pull += change * rates[h];
    }
}

void tw_suitors_follow(tw_suitors *self, const tw_net *net, tw_tie tie, bool gained)
{
    follow_end(self, net, tie.from, gained);
    follow_end(self, net, tie.to, gained);
    self->total = self->total > 0 ? self->total : 0;
}

/* -1 if rounding has left the pick on no one. */
TW_INLINE tw_node pick_member(const tw_suitors *self, size_t g, tw_rng *rng)
{
    const size_t degrees = self->appetites->degrees;
    const uint32_t *starts = self->starts + g * degrees;
    double left = tw_rng_uniform(rng) * self->groups[g].mass;
    size_t degree = 0;
    for (size_t d = 0; d + 1 < degrees; d++) {
        left -= self->groups[g].factors[d] * (starts[d + 1] - starts[d]);
        degree += left >= 0;
    }
    const uint32_t count = starts[degree + 1] - starts[degree];
    return count > 0 ? self->ranked[starts[degree] + tw_rng_below(rng, count)] : -1;
}

tw_offer tw_suitors_next(const tw_suitors *self, tw_rng *rng)
{
    const size_t groups = self->group_count;
    size_t first = 0;
    size_t second = 0;
    double left = tw_rng_uniform(rng) * 2 * self->total;
    for (size_t g = 0; g + 1 < groups; g++) {
        left -= self->groups[g].mass * self->groups[g].pull;
        first += left >= 0;
    }
    left = tw_rng_uniform(rng) * self->groups[first].pull;
    for (size_t g = 0; g + 1 < groups; g++) {
        left -= self->rates[first * groups + g] * self->groups[g].mass;
        second += left >= 0;
    }
    const tw_node from = pick_member(self, first, rng);
    const tw_tie dyad = {from, pick_member(self, second, rng)};
    return dyad.from < 0 || dyad.to < 0 ? (tw_offer){0}
                                        : (tw_offer){dyad, tw_offers_cell(self->offers, dyad)};
}
