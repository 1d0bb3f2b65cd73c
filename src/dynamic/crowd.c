#include "dynamic/crowd.h"

tw_status tw_crowd_new(tw_arena *arena, const tw_strata *strata, tw_node people, tw_crowd *out)
{
    tw_crowd self = {.stratum_count = strata->count, .exact = strata->exact};
    TW_CHECK(TW_NEW(arena, self.strata, strata->count));
    TW_CHECK(TW_RESERVE(arena, self.seats, self.seat_capacity, people));
    for (tw_node person = 0; person < people; person++) {
        TW_CHECK(tw_crowd_join(arena, &self, person, strata->of[person]));
        self.seats[person].vacated = TW_NEVER_VACATED;
    }
    self.open = false;
    *out = self;
    return TW_OK;
}

tw_status tw_crowd_join(tw_arena *arena, tw_crowd *self, tw_node slot, uint16_t stratum)
{
    tw_members *members = &self->strata[stratum];
    TW_CHECK(TW_RESERVE(arena, self->seats, self->seat_capacity, slot + 1));
    TW_CHECK(TW_RESERVE(arena, members->slots, members->capacity, members->count + 1));
    self->seats[slot].stratum = stratum;
    self->seats[slot].place = (int32_t)members->count;
    members->slots[members->count++] = slot;
    self->people++;
    self->open = self->changed = true;
    return TW_OK;
}

void tw_crowd_leave(tw_crowd *self, tw_node slot, int64_t step)
{
    tw_seat *seat = &self->seats[slot];
    tw_members *members = &self->strata[seat->stratum];
    const tw_node moved = members->slots[--members->count];
    members->slots[seat->place] = moved;
    self->seats[moved].place = seat->place;
    seat->vacated = step;
    self->people--;
    self->open = self->changed = true;
}
