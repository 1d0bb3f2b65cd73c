/* The parameters of each run: fixed values, random ones, and the scenarios that change them. */
#ifndef TW_EPIDEMIC_DESIGN_H
#define TW_EPIDEMIC_DESIGN_H

#include "base/text.h"
#include "epidemic/disease.h"

#include <stdint.h>

/* Each overrides those before it. */
typedef enum { TW_FROM_TABLE, TW_FROM_OPTION, TW_FROM_CHANCE, TW_FROM_SCENARIO } tw_epi_source;

typedef struct {
    tw_epi_source source;
    const char *place; /* for messages: "--param", "file, line 3" */
    const char *name;  /* NULL in a scenario's row that only names the scenario */
    tw_epi_numbers values;
    bool ends_in_blank;       /* the table has a column for the list's next item */
    const char *distribution; /* as typed */
    const char *scenario;
    int32_t at;
} tw_epi_assignment;

/* In order of source. Start with {.arena = arena}. */
typedef struct {
    tw_arena *arena;
    tw_epi_assignment *items;
    size_t count, capacity;
} tw_epi_assignments;

tw_status tw_epi_assign(tw_epi_assignments *all, tw_epi_assignment one);

typedef struct {
    int32_t at;
    size_t parameter;
    tw_epi_numbers values;
} tw_epi_change;

typedef struct {
    const char *name;
    tw_epi_change *changes; /* in order of time */
    size_t count, capacity;
} tw_epi_scenario;

typedef struct {
    tw_epi_numbers fixed;
    const char *distribution; /* NULL unless it is random */
    double *draws;            /* one for each run */
} tw_epi_choice;

typedef struct {
    tw_epi_choice *choices; /* for each parameter */
    size_t parameter_count;
    tw_epi_scenario *scenarios; /* at least one */
    size_t scenario_count;
    size_t runs; /* of each scenario */
} tw_epi_design;

/* Refuses values that the parameter cannot have. */
tw_status tw_epi_check_values(const tw_epi_parameter *parameter, tw_epi_numbers values, tw_error *err);
bool tw_epi_same_numbers(tw_epi_numbers a, tw_epi_numbers b);

/* Checks every name and value, and draws the random parameters. A draw depends only on the seed, the run and
 * the parameter's name. */
tw_status tw_epi_design_new(tw_arena *arena, const tw_disease *disease, const tw_epi_assignments *given,
                            uint64_t seed, size_t runs, tw_epi_design *out, tw_error *err);

#endif
