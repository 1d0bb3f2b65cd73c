/* Who is present in a run, by stratum. */
#ifndef TW_DYNAMIC_CROWD_H
#define TW_DYNAMIC_CROWD_H

#include "dynamic/strata.h"

#define TW_NEVER_VACATED INT64_MIN

typedef struct {
    tw_node *slots; /* in no order */
    size_t count, capacity;
} tw_members;

typedef struct {
    uint16_t stratum;
    int32_t place;   /* among the stratum's members */
    int64_t vacated; /* the step after which someone last left it: ties formed by then are gone */
} tw_seat;

typedef struct {
    tw_members *strata;
    size_t stratum_count;
    tw_seat *seats; /* by slot */
    size_t seat_capacity;
    tw_node people;
    bool exact;   /* as tw_strata.exact, for all who have been present */
    bool open;    /* someone has come or gone */
    bool changed; /* since this was last cleared */
} tw_crowd;

tw_status tw_crowd_new(tw_arena *arena, const tw_strata *strata, tw_node people, tw_crowd *out);

tw_status tw_crowd_join(tw_arena *arena, tw_crowd *self, tw_node slot, uint16_t stratum);
void tw_crowd_leave(tw_crowd *self, tw_node slot, int64_t step);

#endif
