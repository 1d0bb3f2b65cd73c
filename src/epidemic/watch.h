/* Finds the events of one rule without looking at everyone.
 *
 * A person, or a tie from an infectious person to one at risk, is looked at when it appears or changes. Its
 * hazard then says when its next event is (chance.h), and it is left alone until that time, or until the
 * hazard can change by a clock (rates.h). The result is the same, bit for bit, as looking at every step. */
#ifndef TW_EPIDEMIC_WATCH_H
#define TW_EPIDEMIC_WATCH_H

#include "epidemic/rates.h"

/* A run that starts from a state with other random numbers keeps the stays that had begun: to draw them anew
 * would end at once those that have outlasted the new draw. So it remembers the keys of earlier times. */
typedef struct {
    int32_t until;
    uint64_t key;
} tw_epi_era;

typedef struct {
    tw_epi_era *items; /* in order of time */
    size_t count;
} tw_epi_eras;

typedef struct {
    const tw_epi_rule *rule;
    const tw_contacts *contacts; /* of a transmission, which has a watch for each of its layers */
    int32_t layer;
    uint64_t key;
    tw_epi_eras eras;
    int32_t horizon; /* how many steps it looks ahead */
    bool timeless;   /* its formula reads no clock and no count */
    bool lapsed;     /* it must look at everyone again */
    tw_epi_rates rates;
    tw_agenda agenda;
    tw_epi_entry *changed;
    size_t changed_count, changed_capacity;
} tw_watch;

typedef struct {
    tw_node person, partner;
    uint64_t rank; /* of a person's events at once, the lowest counts: a random tie, or the first rule */
    const tw_watch *watch;
    int32_t value; /* the level that the person gets */
    int32_t partner_serial, partner_duration;
} tw_epi_event;

typedef struct {
    tw_arena *arena;
    tw_epi_event *items;
    size_t count, capacity;
} tw_epi_events;

/* Free it with tw_epi_rates_clear on its rates. `contacts` is NULL unless the rule is a transmission. */
void tw_watch_start(tw_arena *arena, const tw_epi_rule *rule, uint64_t run_key, tw_epi_eras eras,
                    const tw_contacts *contacts, int32_t layer, tw_watch *out);

/* Call when a person has arrived, or their version for the rule has moved on. */
tw_status tw_watch_notice(tw_watch *watch, const tw_people *people, tw_node slot);

/* Appends the events of this step. Call it at every step, and for a transmission only once. */
tw_status tw_watch_collect(tw_watch *watch, const tw_epi_moment *moment, const tw_people *people,
                           int32_t last_step, tw_epi_events *events, tw_error *err);

#endif
