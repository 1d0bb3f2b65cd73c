/* The people of one run, in numbered slots that arrivals take over from those who left. */
#ifndef TW_EPIDEMIC_PEOPLE_H
#define TW_EPIDEMIC_PEOPLE_H

#include "epidemic/model.h"

typedef struct {
    uint64_t key;     /* of their random numbers: the same in every scenario */
    int32_t serial;   /* the row of the node table; arrivals count on from there */
    int32_t place;    /* in `living`; -1 if the slot is empty */
    int32_t values[]; /* one for each variable; then the slot's versions */
} tw_person;

typedef struct {
    tw_arena *arena;
    const tw_epi_model *model;
    char *records;
    size_t stride, slots, capacity;
    tw_node *living, *vacant;
    size_t living_count, living_capacity, vacant_count, vacant_capacity;
    int32_t serials;
    double *counts; /* of people, always current; of flows, since they were last cleared */
} tw_people;

/* No one, with room for at least that many. */
tw_status tw_people_empty(tw_arena *arena, const tw_epi_model *model, size_t room, tw_people *out);

/* The population of the node table, at time 1. */
tw_status tw_people_start(tw_arena *arena, const tw_epi_model *model, tw_people *out);

static inline tw_person *tw_person_at(const tw_people *people, tw_node slot)
{
    return (tw_person *)(void *)(people->records + (size_t)slot * people->stride);
}

/* It moves on when the person leaves, or changes in a way that matters to the rule. */
static inline uint32_t tw_person_version(const tw_people *people, tw_node slot, const tw_epi_rule *rule)
{
    return (uint32_t)tw_person_at(people, slot)
        ->values[people->model->variable_count + (size_t)rule->version];
}

static inline bool tw_person_passes(const tw_person *person, tw_epi_test test)
{
    return test.variable < 0 || person->values[test.variable] == test.level;
}

/* It may move the records. */
tw_status tw_people_add(tw_people *people, uint64_t key, const int32_t *values, tw_node *slot);
void tw_people_remove(tw_people *people, tw_node slot);

/* A new state also starts its clock at `time`. */
void tw_people_set(tw_people *people, tw_node slot, int variable, int32_t value, int32_t time);

/* Counts the person in the rule's flows. */
void tw_people_count_flow(tw_people *people, const tw_epi_rule *rule, tw_node slot);

/* The ids of the living, with names for arrivals as in the table of transmissions. */
tw_status tw_epi_name_living(tw_arena *arena, const tw_people *people, const char ***out);

#endif
