#include "infer/sample.h"

#include <math.h>

#include "infer/passage.h"

enum {
    PILOT_DRAWS = 32, /* these two for each chain */
    PILOT_ESS = 8,
    SMALL_BULK = 2048, /* up to this, a trial of all the chains takes some hundredths of a second */
    /* Statistics that are not in the model must be renewed too. And the number of ties swings: two or
     * three sweeps apart, it still correlates by 0.2 or 0.3, either way. */
    FEWEST_SWEEPS_APART = 4,
    FEWEST_SWEEPS_TO_FIRST = 2 * FEWEST_SWEEPS_APART,
    BURN_IN_SPACINGS = 4,
};

typedef struct {
    tw_sample *sample;
    const double *coefficients;
    int64_t burn_in;
    size_t first;
    double *latest; /* each chain's statistics */
    bool stopped[TW_CHAINS];
} extension;

static tw_status settle(const tw_passage *passage, tw_runner *runner)
{
    return tw_runner_settle(runner, passage->coefficients, passage->steps, passage->statistics);
}

static tw_status settle_as_tuned(const tw_passage *passage, tw_runner *runner)
{
    TW_CHECK(runner->simulator->type->aim(runner->simulator, runner->chain, passage->coefficients));
    return tw_runner_advance(runner, passage->steps, passage->statistics);
}

static tw_status draw(const tw_passage *passage, tw_runner *runner)
{
    tw_simulator *simulator = runner->simulator;
    TW_CHECK(tw_runner_advance(runner, passage->steps, passage->statistics));
    return passage->controls != NULL ? simulator->type->controls(simulator, runner->chain, passage->controls)
                                     : TW_OK;
}

static tw_status run_chain(const extension *job, int chain, double *latest)
{
    const tw_sample *sample = job->sample;
    const tw_draws *draws = &sample->draws;
    tw_simulator *simulator = sample->simulator;
    tw_runner runner = {.simulator = simulator, .chain = chain, .run = sample->run};
    const size_t skipped = ((size_t)chain + draws->chains - job->first % draws->chains) % draws->chains;
    if (job->coefficients != NULL && job->first + skipped < draws->draws) {
        TW_CHECK(tw_runner_pass(&runner, &(tw_passage){sample->keeps_tuning ? settle_as_tuned : settle,
                                                       .coefficients = job->coefficients,
                                                       .steps = job->burn_in, .statistics = latest}));
    }
    for (size_t d = job->first + skipped; d < draws->draws; d += draws->chains) {
        double *controls =
            sample->with_controls ? sample->controls + d * TW_CONTROLS_EACH * draws->count : NULL;
        TW_CHECK(tw_runner_pass(&runner, &(tw_passage){draw, .steps = draws->spacing, .statistics = latest,
                                                       .controls = controls}));
        memcpy(draws->values + d * draws->count, latest, draws->count * sizeof *latest);
        if (sample->visit != NULL) {
            TW_CHECK(sample->visit(sample->context, chain, d, simulator->type->network(simulator, chain)));
        }
    }
    return TW_OK;
}

/* Rows a cache line apart, since each thread writes its own all the time. */
static size_t row_length(const tw_sample *sample)
{
    return sample->simulator->count + 8;
}

static tw_status chain_task(void *context, size_t chain, int worker)
{
    (void)worker;
    extension *job = context;
    if (!tw_shard_owns(job->sample->shard, chain, TW_CHAINS)) {
        return TW_OK;
    }
    const tw_status status = run_chain(job, (int)chain, job->latest + chain * row_length(job->sample));
    /* The other chains go on, so that their streams do not depend on the number of threads. */
    job->stopped[chain] = status == TW_NO_ESTIMATE;
    return job->stopped[chain] ? TW_OK : status;
}

tw_status tw_sample_extend(tw_sample *sample, const double *coefficients, int64_t burn_in, size_t draws)
{
    tw_draws *all = &sample->draws;
    extension job = {.sample = sample, .coefficients = coefficients, .burn_in = burn_in, .first = all->draws};
    all->count = sample->simulator->count;
    all->chains = all->chains > 0 ? all->chains : TW_CHAINS;
    TW_CHECK(TW_NEW(sample->arena, job.latest, TW_CHAINS * row_length(sample)));
    TW_CHECK(TW_RESERVE(sample->arena, all->values, sample->capacity, (all->draws + draws) * all->count + 1));
    all->draws += draws;
    if (sample->with_controls) {
        TW_CHECK(TW_RESERVE(sample->arena, sample->controls, sample->control_capacity,
                            all->draws * TW_CONTROLS_EACH * all->count));
    }
    TW_CHECK(tw_parallel(sample->run, all->chains, chain_task, &job));
    for (size_t chain = 0; chain < all->chains; chain++) {
        if (job.stopped[chain]) {
            sample->runaway =
                tw_run_out_of_time(sample->run) ? NULL : job.latest + chain * row_length(sample);
            return TW_NO_ESTIMATE;
        }
    }
    return TW_OK;
}

double tw_slowest_mixing(const tw_simulator *simulator)
{
    return fmax(1000 * (double)simulator->sweep, 3e5);
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Those that will make a draw, and at least two, which can be seen to disagree. */
static int chains_to_try(const tw_simulator *simulator, size_t draws)
{
    return simulator->bulk <= SMALL_BULK || draws >= TW_CHAINS ? TW_CHAINS : (int)larger((int64_t)draws, 2);
}

static int64_t largest_sweep(const tw_simulator *simulator, int chains)
{
    int64_t sweep = 0;
    for (int chain = 0; chain < chains; chain++) {
        sweep = larger(sweep, simulator->type->sweep(simulator, chain));
    }
    return sweep;
}

/* One trial run: the steps for an effective draw of the slowest statistic, and which that is. */
static tw_status run_pilot(tw_sample *pilot, const double *coefficients, double *steps, size_t *slowest)
{
    tw_mixing *mixing = NULL;
    TW_CHECK(TW_NEW(pilot->arena, mixing, pilot->simulator->count));
    TW_CHECK(
        tw_sample_extend(pilot, coefficients, 8 * pilot->draws.spacing, PILOT_DRAWS * pilot->draws.chains));
    TW_CHECK(tw_draws_mixing(&pilot->draws, mixing));
    *steps = 0;
    for (size_t k = 0; k < pilot->draws.count; k++) {
        const double own = tw_mixing_steps(&pilot->draws, &mixing[k]);
        if (own > *steps) {
            *steps = own;
            *slowest = k;
        }
    }
    return TW_OK;
}

/* Lengthens a trial run until it holds enough effective draws to be believed. That also burns in. */
static tw_status measure_spacing(tw_simulator *simulator, const double *coefficients, int chains, tw_run *run,
                                 int64_t *spacing, tw_error *err)
{
    tw_run_stage(run, "Burning in", 0);
    for (int64_t trial = simulator->sweep;;) {
        tw_arena scratch = {0};
        tw_sample pilot = {.simulator = simulator,
                           .run = run,
                           .arena = &scratch,
                           .draws = {.chains = (size_t)chains, .spacing = trial}};
        double steps = 0;
        size_t slowest = 0;
        const tw_status status = run_pilot(&pilot, coefficients, &steps, &slowest);
        tw_arena_free(&scratch);
        TW_CHECK(status);
        const int64_t sweep = largest_sweep(simulator, chains);
        if (steps * PILOT_ESS <= (double)trial * PILOT_DRAWS && 2 * trial >= sweep) {
            *spacing = (int64_t)ceil(steps);
            return TW_OK;
        }
        const double limit = tw_slowest_mixing(simulator) * fmax((double)sweep / (double)simulator->sweep, 1);
        if (steps > limit) {
            return tw_fail(
                err, TW_NO_ESTIMATE,
                "The simulation does not mix: '%s' needs over %.0f steps for one independent draw. "
                "The model is degenerate at these coefficients; try smaller ones for the "
                "dyad-dependent terms.",
                simulator->names[slowest], steps);
        }
        /* Chains that are stuck apart give one effective draw each, so a short trial shows them past the
         * limit. */
        const double telling = 2 * limit / PILOT_DRAWS;
        trial = (int64_t)fmax(fmax(2 * (double)trial, fmin(steps / 2, telling)), (double)sweep);
    }
}

tw_status tw_draw_independent(tw_arena *arena, tw_simulator *simulator, const tw_draw_request *request,
                              tw_run *run, tw_draws *out, tw_error *err)
{
    int64_t spacing = simulator->exact ? 1 : request->spacing;
    int64_t sweep = simulator->sweep;
    if (spacing == 0 && (request->shard.count == 0 || request->shard.index > 0)) {
        const int chains = chains_to_try(simulator, request->draws);
        TW_CHECK(measure_spacing(simulator, request->coefficients, chains, run, &spacing, err));
        sweep = largest_sweep(simulator, chains);
    }
    const int64_t to_first = larger(BURN_IN_SPACINGS * spacing, FEWEST_SWEEPS_TO_FIRST * sweep);
    spacing = larger(spacing, FEWEST_SWEEPS_APART * sweep);
    const bool settled = request->spacing == 0 && !simulator->exact;
    const int64_t burn_in = settled || simulator->exact ? 0 : to_first - spacing;
    tw_sample sample = {.simulator = simulator,
                        .run = run,
                        .arena = arena,
                        .visit = request->visit,
                        .context = request->context,
                        .shard = request->shard,
                        .draws.spacing = spacing};
    const double chains = (double)tw_shard_share(request->shard, TW_CHAINS).count;
    tw_run_stage(run, "Simulating",
                 chains * ((double)burn_in + (double)request->draws * (double)spacing / TW_CHAINS));
    TW_CHECK(tw_sample_extend(&sample, settled ? NULL : request->coefficients, burn_in, request->draws));
    *out = sample.draws;
    return TW_OK;
}
