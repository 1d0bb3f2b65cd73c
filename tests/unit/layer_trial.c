#include "layer_trial.h"

#include <math.h>

void trial_start(trial *t, const example *given, tw_node people)
{
    *t = (trial){.given = given};
    tw_run_start(&t->run, 1, 1, NULL);
    term_world_start(&t->world, (tw_frame){.size = people});
    tw_arena *arena = &t->world.arena;
    const tw_model *formation = NULL;
    tw_durations durations = {.means = given->durations, .departure_rate = given->departure_rate};
    double *cross_section = NULL;
    OK(t, tw_model_new_constrained(arena, &t->world.view, given->formula, given->constraints, &formation,
                                   &t->err));
    OK(t, tw_durations_model(arena, &t->world.view, given->dissolution != NULL ? given->dissolution : "edges",
                             &durations.model, &t->err));
    OK(t, tw_dynamic_new(arena, formation, durations, people, &t->model, &t->err));
    OK(t, TW_NEW(arena, cross_section, MOST));
    memcpy(cross_section, given->coefficients, sizeof given->coefficients);
    cross_section[0] += log(given->durations[0]);
    t->model.start.coefficients = cross_section;
    t->model.step.coefficients = given->coefficients;
    t->model.start.effort = (tw_effort){.boost = 1, .sweeps = 20};
    t->model.step.effort = (tw_effort){.boost = 1, .sweeps = given->sweeps, .by_degree = given->by_degree};
    OK(t, given->sweeps > 0
              ? TW_OK
              : tw_effort_find_for_step(&t->model, &(tw_strain){.left = INFINITY}, &t->run, &t->err));
    OK(t, tw_layer_new(&t->model, tw_rng_new(1, TW_PHASE_DYNAMIC, 0), NULL, &t->layer, &t->err));
}

void trial_finish(trial *t)
{
    tw_layer_free(t->layer);
    tw_arena_free(&t->world.arena);
}

void trial_step(trial *t)
{
    const tw_dissolution dissolution = t->given->departure_rate > 0 ? TW_ADJUSTED : TW_CRUDE;
    if (tw_layer_step(t->layer, dissolution, t->given->shift, &t->err) != TW_OK) {
        cr_assert_fail("%s", t->err.message);
    }
}
