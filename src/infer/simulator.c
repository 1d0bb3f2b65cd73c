#include "infer/simulator.h"

#include <math.h>

/* About a millisecond of steps. */
enum { STEPS_A_POLL = 1 << 14 };

void tw_simulator_free(tw_simulator *simulator)
{
    if (simulator != NULL) {
        tw_simulator *given = simulator->given;
        simulator->type->free(simulator);
        if (given != NULL) {
            given->type->free(given);
        }
    }
}

tw_status tw_runner_advance(tw_runner *runner, int64_t steps, double *statistics)
{
    tw_simulator *simulator = runner->simulator;
    do {
        const int64_t slice = steps < STEPS_A_POLL ? steps : STEPS_A_POLL;
        TW_CHECK(simulator->type->advance(simulator, runner->chain, slice, statistics));
        steps -= slice;
        runner->steps += slice;
        runner->unreported += slice;
        if (runner->unreported >= STEPS_A_POLL) {
            TW_CHECK(tw_run_poll(runner->run, runner->unreported));
            TW_CHECK(tw_run_out_of_time(runner->run) ? TW_NO_ESTIMATE : TW_OK);
            runner->unreported = 0;
        }
    } while (steps > 0);
    return TW_OK;
}

tw_status tw_runner_sweep(tw_runner *runner, int sweeps, double *statistics)
{
    const tw_simulator *simulator = runner->simulator;
    for (int done = 0; done < sweeps;) {
        const int64_t steps = simulator->type->sweep(simulator, runner->chain);
        TW_CHECK(tw_runner_advance(runner, steps, statistics));
        done = simulator->type->sweep(simulator, runner->chain) > steps ? 0 : done + 1;
    }
    return TW_OK;
}

tw_status tw_runner_settle(tw_runner *runner, const double *coefficients, int64_t steps, double *statistics)
{
    tw_simulator *simulator = runner->simulator;
    TW_CHECK(simulator->type->aim(simulator, runner->chain, coefficients));
    TW_CHECK(tw_runner_advance(runner, steps / 2, statistics));
    TW_CHECK(simulator->type->retune(simulator, runner->chain));
    const double to_forget = 0.4 * log(fmax((double)simulator->parts, 1)) * (double)simulator->sweep;
    return tw_runner_advance(runner, (int64_t)fmax(ceil((double)steps / 2), to_forget), statistics);
}
