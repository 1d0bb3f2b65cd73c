/* For terms.py: prints the nanoseconds of processor time that a step of one chain takes. The first
 * coefficient is given, and the others are too small to matter.
 *
 *     step_cost DATA FORMULA FIRST_COEFFICIENT SECONDS */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "data/joint.h"
#include "ergm/sampler.h"
#include "io/data_file.h"

enum { STEPS_A_LOOK = 2000, BURN_IN = 4000 };

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static tw_status time_steps(tw_arena *arena, tw_runner *runner, double first, double seconds)
{
    const size_t count = runner->simulator->count;
    double *coefficients = NULL;
    double *statistics = NULL;
    TW_CHECK(TW_NEW(arena, coefficients, count));
    TW_CHECK(TW_NEW(arena, statistics, count));
    for (size_t k = 0; k < count; k++) {
        coefficients[k] = k == 0 ? first : 1e-12;
    }
    TW_CHECK(tw_runner_settle(runner, coefficients, BURN_IN + runner->simulator->sweep, statistics));
    const double start = processor_seconds();
    double steps = 0;
    while (processor_seconds() - start < seconds) {
        TW_CHECK(tw_runner_advance(runner, STEPS_A_LOOK, statistics));
        steps += STEPS_A_LOOK;
    }
    printf("%.1f\n", 1e9 * (processor_seconds() - start) / steps);
    return TW_OK;
}

static tw_status read_model(tw_arena *arena, const char *source, const char *formula, tw_run *run,
                            const tw_model **out, tw_error *err)
{
    const tw_data *data = NULL;
    tw_view view;
    TW_CHECK(tw_data_read(arena, &(tw_data_source){.name = source}, run, &data, err));
    TW_CHECK(data->networks[0].wave_count > 1 ? tw_transitions_view(arena, data, NULL, NULL, &view, err)
                                              : tw_groups_view(arena, data, "ties", 0, &view, err));
    return tw_model_new_constrained(arena, &view, formula, NULL, out, err);
}

int main(int count, char **words)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_error err = {0};
    tw_run run;
    tw_runner runner = {.run = &run};
    const tw_model *model = NULL;
    tw_run_start(&run, 1, 1, NULL);
    TW_TRY(count == 5 ? TW_OK : tw_fail(&err, TW_BAD_INPUT, "Give DATA FORMULA FIRST_COEFFICIENT SECONDS."));
    TW_TRY(read_model(&arena, words[1], words[2], &run, &model, &err));
    TW_TRY(tw_ergm_simulator_new(model, &run, &runner.simulator));
    TW_TRY(time_steps(&arena, &runner, strtod(words[3], NULL), strtod(words[4], NULL)));
done:
    if (status != TW_OK) {
        (void)fprintf(stderr, "%s\n", err.message);
    }
    tw_simulator_free(runner.simulator);
    tw_arena_free(&arena);
    return status != TW_OK;
}
