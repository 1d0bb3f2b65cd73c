/* All that changes in a run. The files that take its steps share it. */
#ifndef TW_EPIDEMIC_WORLD_H
#define TW_EPIDEMIC_WORLD_H

#include "epidemic/outbreak.h"
#include "epidemic/watch.h"

typedef struct {
    double *items;
    size_t capacity;
} tw_own_numbers;

struct tw_world {
    tw_arena arena;
    const tw_epi_plan *plan;
    tw_epi_model *model;      /* a copy of the plan's, whose attributes may gain levels (columns.h) */
    tw_own_numbers *levels;   /* for each variable: its values, once it has */
    tw_own_numbers *assigned; /* for each parameter: what tw_world_assign gave it */
    size_t run_number;
    uint64_t key;
    tw_epi_eras eras;
    double first_size, shift; /* of the correction for the population's size */
    double ties;              /* of all layers, after their last step */
    tw_epi_moment moment;
    tw_epi_numbers *parameters;
    double *recorded;
    tw_people people;
    tw_contacts *contacts;
    tw_watch *watches; /* in the order of the rules */
    size_t watch_count, first_sorting;
    tw_epi_events events;
    tw_table *shown; /* one row: a person as the layers know them */
    tw_error *err;
};

/* Without people or layers yet. Close it, from {0}, whether or not this succeeds. */
tw_status tw_world_open(tw_world *world, const tw_epi_plan *plan, size_t run_number, tw_run *run,
                        tw_error *err);
void tw_world_close(tw_world *world);

/* Gives it the people and layers as they are before time 1, and its watches. */
tw_status tw_world_populate(tw_world *world, tw_run *run);
tw_status tw_world_start_watches(tw_world *world);
/* The random numbers of a layer that starts after that time. */
tw_rng tw_world_layer_stream(const tw_world *world, size_t layer, int32_t time, const tw_run *run);

/* One row with what the layers know of someone. It holds until the next call. */
const tw_table *tw_world_show(tw_world *world, tw_node slot);

/* The first keeps the values; the second checks and copies them. */
void tw_world_change_parameter(tw_world *world, size_t parameter, tw_epi_numbers values);
tw_status tw_world_assign(tw_world *world, size_t parameter, tw_epi_numbers values, tw_error *err);

/* Each keeps the counts, the watches and the layers up to date. */
tw_status tw_world_set(tw_world *world, tw_node slot, int variable, int32_t value);
tw_status tw_world_add(tw_world *world, uint64_t key, const int32_t *values, tw_node *slot);
tw_status tw_world_remove(tw_world *world, tw_node slot);
tw_status tw_world_step_layers(tw_world *world, double shift);

/* Sorts the events by person and rank, if the tree or a layer will see their order. The order in which they
 * were found differs between scenarios, and would part their networks. */
void tw_world_order_events(tw_world *world);

/* Brings the categories up to date. */
tw_status tw_world_sort(tw_world *world);
/* The same, after counting everyone's degrees afresh. */
tw_status tw_world_settle(tw_world *world);

/* Picks the people of the initial state, and dates their infections. */
tw_status tw_world_seed(tw_world *world);

/* Adds this step's arrivals, under every rule. */
tw_status tw_world_admit(tw_world *world);

#endif
