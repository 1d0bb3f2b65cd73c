/* The short runs are offered to the ordinary solver as a chain whose draws happen to be independent. */
#include "infer/contrastive.h"

#include <string.h>

enum {
    SWEEPS_A_RUN = 2,
    /* Each request for steps is one run. With this, the solver asks for them one at a time. */
    NOMINAL_SWEEP = 4096,
};

/* The solver takes the runs' covariance for the slope of their mean. Where a chain forgets its start at the
 * rate r, the slope is less by 1 + r, so the errors of the solution are up to twice what it reports. */
static const double ERROR_FACTOR = 2;

typedef struct {
    tw_simulator simulator;
    tw_simulator *inner;
    tw_run *run;
    double *coefficients; /* by chain */
} short_runs;

static tw_status aim(tw_simulator *simulator, int chain, const double *coefficients)
{
    double *own = ((short_runs *)simulator)->coefficients + (size_t)chain * simulator->count;
    memcpy(own, coefficients, simulator->count * sizeof *own);
    return TW_OK;
}

static tw_status do_nothing(tw_simulator *simulator, int chain)
{
    (void)simulator;
    (void)chain;
    return TW_OK;
}

static tw_status advance(tw_simulator *simulator, int chain, int64_t steps, double *statistics)
{
    (void)steps;
    const short_runs *self = (short_runs *)simulator;
    tw_simulator *inner = self->inner;
    tw_runner runner = {.simulator = inner, .chain = chain, .run = self->run};
    TW_CHECK(inner->type->restart(inner, chain));
    TW_CHECK(inner->type->aim(inner, chain, self->coefficients + (size_t)chain * simulator->count));
    return tw_runner_advance(&runner, SWEEPS_A_RUN * inner->sweep, statistics);
}

static tw_status pack(const tw_simulator *simulator, int chain, tw_text *out)
{
    const tw_simulator *inner = ((const short_runs *)simulator)->inner;
    return inner->type->pack(inner, chain, out);
}

static tw_status unpack(tw_simulator *simulator, int chain, const double *coefficients, uint64_t stream,
                        tw_slice *from)
{
    tw_simulator *inner = ((short_runs *)simulator)->inner;
    TW_CHECK(aim(simulator, chain, coefficients));
    return inner->type->unpack(inner, chain, coefficients, stream, from);
}

static const tw_simulator_type SHORT_RUNS = {.aim = aim,
                                             .retune = do_nothing,
                                             .advance = advance,
                                             .restart = do_nothing,
                                             .pack = pack,
                                             .unpack = unpack};

tw_status tw_solve_contrastive(tw_arena *arena, tw_simulator *simulator, tw_precision precision,
                               tw_guide guide, tw_run *run, tw_fit *fit, tw_failure *failure)
{
    short_runs runs = {.simulator = {.type = &SHORT_RUNS,
                                     .count = simulator->count,
                                     .names = simulator->names,
                                     .observed = simulator->observed,
                                     .sweep = NOMINAL_SWEEP},
                       .inner = simulator,
                       .run = run};
    TW_CHECK(TW_NEW(arena, runs.coefficients, TW_CHAINS * simulator->count));
    memcpy(runs.simulator.tracks, simulator->tracks, sizeof simulator->tracks);
    precision.mc_error /= ERROR_FACTOR;
    const tw_status status = tw_solve(arena, &runs.simulator, precision, guide, run, fit, failure);
    for (size_t k = 0; k < fit->count; k++) {
        fit->mc_errors[k] *= ERROR_FACTOR;
    }
    fit->method = TW_CONTRASTIVE;
    fit->spacing = 0;
    fit->trace.spacing = SWEEPS_A_RUN * simulator->sweep;
    return status;
}

tw_status tw_start_contrastive(tw_arena *arena, tw_simulator *simulator, tw_guide guide, tw_run *run,
                               tw_fit *fit)
{
    const tw_precision rough = {.mc_error = 0.3, .t_ratio = 0.3};
    tw_fit trial;
    tw_failure unused = {0};
    TW_CHECK(tw_fit_new(arena, fit->count, fit->names, &trial));
    trial.roles = fit->roles;
    trial.observed = fit->observed;
    memcpy(trial.estimates, fit->estimates, fit->count * sizeof *fit->estimates);
    guide.before_check = NULL;
    const tw_status status = tw_solve_contrastive(arena, simulator, rough, guide, run, &trial, &unused);
    if (status == TW_OK) {
        memcpy(fit->estimates, trial.estimates, fit->count * sizeof *fit->estimates);
    }
    TW_CHECK(status == TW_NO_ESTIMATE ? TW_OK : status);
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        TW_CHECK(simulator->type->restart(simulator, chain));
    }
    return TW_OK;
}
