#include "ergm/networks.h"

#include <math.h>

#include "ergm/exact_draws.h"
#include "ergm/joint_constraints.h"
#include "ergm/repair.h"
#include "infer/sample.h"

/* A statistic that still drifts looks like two or three effective draws, however long it is watched. */
enum { FIRST_LOOK = 24, SETTLED_ESS = 8, MOST_SWEEPS = 20000 };

tw_status tw_ergm_allowed_start(tw_arena *arena, const tw_model *model, const tw_model **out, tw_error *err)
{
    if (model->view.joint != NULL) {
        return tw_joint_allowed_start(arena, model, out, err);
    }
    if (model->view.joint != NULL) {
        return tw_joint_allowed_start(arena, model, out, err);
    }
    tw_ties ties = {0};
    *out = model;
    if (tw_constraints_check(model->constraints, &model->view, err) == TW_OK) {
        return TW_OK;
    }
    const tw_status status = tw_ergm_repair(arena, model, &ties);
    if (status == TW_BAD_INPUT) {
        tw_error_prepend(err, "No network within the bounds was found to start from. ");
    }
    TW_CHECK(status);
    return tw_model_with_ties(arena, model, ties, out);
}

/* Of the slowest statistic over the later half of the sweeps: which it is, and its sweeps for an effective
 * draw. */
static tw_status judge(const tw_draws *all, tw_mixing *mixing, size_t *slowest, double *sweeps)
{
    tw_draws late = *all;
    late.draws = all->draws / 2;
    late.values += (all->draws - late.draws) * all->count;
    TW_CHECK(tw_draws_mixing(&late, mixing));
    *sweeps = 0;
    for (size_t k = 0; k < late.count; k++) {
        const double own = tw_mixing_steps(&late, &mixing[k]);
        *slowest = own > *sweeps ? k : *slowest;
        *sweeps = fmax(*sweeps, own);
    }
    return TW_OK;
}

static tw_status burn_in(tw_arena *scratch, tw_runner *runner, int64_t *spacing, tw_error *err)
{
    tw_simulator *simulator = runner->simulator;
    const size_t count = simulator->count;
    tw_draws draws = {.count = count, .chains = 1, .spacing = 1};
    tw_mixing *mixing = NULL;
    size_t capacity = 0;
    size_t slowest = 0;
    if (simulator->exact) {
        *spacing = 1;
        TW_CHECK(TW_NEW(scratch, draws.values, count));
        return tw_runner_advance(runner, 1, draws.values);
    }
    TW_CHECK(TW_NEW(scratch, mixing, count));
    for (size_t look = FIRST_LOOK; look <= MOST_SWEEPS; look += look / 2) {
        TW_CHECK(TW_RESERVE(scratch, draws.values, capacity, look * count));
        for (; draws.draws < look; draws.draws++) {
            /* After 1, 2, 4... sweeps. */
            TW_CHECK((draws.draws & (draws.draws - 1)) == 0 ? simulator->type->retune(simulator, 0) : TW_OK);
            TW_CHECK(tw_runner_sweep(runner, 1, draws.values + draws.draws * count));
        }
        double sweeps = 0;
        TW_CHECK(judge(&draws, mixing, &slowest, &sweeps));
        if (2 * sweeps * SETTLED_ESS <= (double)look) {
            *spacing = (int64_t)ceil(fmax(2 * sweeps, 1) * (double)simulator->type->sweep(simulator, 0));
            return TW_OK;
        }
    }
    return tw_fail(
        err, TW_NO_ESTIMATE,
        "The simulation does not settle: '%s' was still drifting after thousands of sweeps. The model "
        "is degenerate at these coefficients.",
        simulator->names[slowest]);
}

tw_status tw_ergm_settle(tw_arena *arena, const tw_model *model, const double *coefficients, tw_run *run,
                         const tw_model **out, int64_t *spacing, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_runner runner = {.run = run};
    tw_ties ties = {0};
    int64_t measured = 0;
    tw_run_stage(run, "Burning in", 0);
    TW_TRY(tw_ergm_simulator_at(model, coefficients, run, &runner.simulator));
    TW_TRY(runner.simulator->type->aim(runner.simulator, 0, coefficients));
    TW_TRY(burn_in(&scratch, &runner, &measured, err));
    TW_TRY(tw_net_list_ties(arena, runner.simulator->type->network(runner.simulator, 0), &ties));
    TW_TRY(tw_model_with_ties(arena, model, ties, out));
    *spacing = *spacing > 0 ? *spacing : measured;
done:
    if (status == TW_NO_ESTIMATE && tw_run_out_of_time(run)) {
        tw_error_set(err, "The time ran out while a network was being drawn. Raise --time-limit.");
    }
    tw_simulator_free(runner.simulator);
    tw_arena_free(&scratch);
    return status;
}

typedef struct {
    tw_arena *arena;
    pthread_mutex_t lock; /* of the arena */
    tw_ties *networks;
} keeper;

static tw_status keep_network(void *context, int chain, size_t draw, const tw_net *net)
{
    (void)chain;
    keeper *self = context;
    pthread_mutex_lock(&self->lock);
    const tw_status status = tw_net_list_ties(self->arena, net, &self->networks[draw]);
    pthread_mutex_unlock(&self->lock);
    return status;
}

tw_status tw_ergm_keep_networks(tw_arena *arena, const tw_model *model, tw_draw_request request, tw_run *run,
                                tw_ties *out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_simulator *simulator = NULL;
    keeper kept = {arena, PTHREAD_MUTEX_INITIALIZER, out};
    tw_draws statistics = {0};
    request.visit = keep_network;
    request.context = &kept;
    TW_TRY(tw_ergm_simulator_at(model, request.coefficients, run, &simulator));
    TW_TRY(tw_draw_independent(&scratch, simulator, &request, run, &statistics, err));
done:
    tw_simulator_free(simulator);
    pthread_mutex_destroy(&kept.lock);
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_ergm_draw_networks(tw_arena *arena, const tw_model *model, const double *coefficients,
                                size_t count, tw_run *run, tw_ties *out, tw_error *err)
{
    tw_draw_request request = {.coefficients = coefficients, .draws = count};
    const tw_model *settled = NULL;
    TW_CHECK(tw_ergm_allowed_start(arena, model, &model, err));
    TW_CHECK(tw_ergm_settle(arena, model, coefficients, run, &settled, &request.spacing, err));
    if (count == 1) {
        *out = settled->view.ties;
        return TW_OK;
    }
    return tw_ergm_keep_networks(arena, settled, request, run, out, err);
}
