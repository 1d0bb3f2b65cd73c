/* A dynamic network at given coefficients, for the tests of its steps. */
#ifndef TW_TESTS_LAYER_TRIAL_H
#define TW_TESTS_LAYER_TRIAL_H

#include <criterion/criterion.h>

#include "dynamic/effort.h"
#include "dynamic/formation.h"
#include "term_world.h"

enum { MOST = 32 };

typedef struct {
    const char *formula, *constraints, *dissolution;
    double coefficients[MOST], durations[3];
    double shift;
    double departure_rate; /* if not 0, the steps are adjusted for it */
    int sweeps;            /* if not 0, the effort is not measured */
    bool by_degree;        /* of that effort */
} example;

typedef struct {
    const example *given;
    term_world world;
    tw_dynamic model;
    tw_layer *layer;
    tw_run run;
    tw_error err;
} trial;

#define OK(t, call) cr_assert_eq(call, TW_OK, "%s: %s", (t)->given->formula, (t)->err.message)

void trial_start(trial *t, const example *given, tw_node people);
void trial_finish(trial *t);
void trial_step(trial *t);

#endif
