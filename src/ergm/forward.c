#include "ergm/forward.h"

#include <math.h>

#include "data/groups.h"
#include "data/ties.h"
#include "ergm/exact_draws.h"
#include "ergm/joint_model.h"
#include "ergm/missing.h"
#include "ergm/networks.h"
#include "ergm/sampler.h"

/* A step's chain starts from no change at all, so it runs for this many effective draws. */
enum { DRAWS_TO_FORGET = 10, FEWEST_SWEEPS = 32, RETUNINGS = 3 };

typedef struct {
    const tw_model *model;
    const tw_forward_request *request;
    tw_run *run;
    tw_forward_draws *out;
    int sweeps;
    tw_ties *last_waves; /* of the whole, for each draw, if they have missing ties */
    tw_arena *kept;      /* by worker */
    tw_error *errors;    /* the same; each of the worker's first failure */
    size_t *failed;      /* the same: that draw, plus 1 */
} job;

static tw_status draw_transition(const job *self, tw_arena *arena, const tw_model *model, uint64_t seed,
                                 double *statistics, tw_ties *out)
{
    tw_status status = TW_OK;
    tw_run own;
    tw_run_start(&own, seed, 1, NULL);
    tw_runner runner = {.run = self->run};
    TW_TRY(tw_ergm_simulator_at(model, self->request->coefficients, &own, &runner.simulator));
    const tw_simulator_type *type = runner.simulator->type;
    TW_TRY(type->aim(runner.simulator, 0, self->request->coefficients));
    const bool exact = runner.simulator->exact;
    for (int k = 0; !exact && k < RETUNINGS; k++) {
        TW_TRY(tw_runner_sweep(&runner, 1 << k, statistics));
        TW_TRY(type->retune(runner.simulator, 0));
    }
    TW_TRY(exact ? tw_runner_advance(&runner, 1, statistics)
                 : tw_runner_sweep(&runner, self->sweeps, statistics));
    TW_TRY(tw_net_list_ties(arena, type->network(runner.simulator, 0), out));
    status = tw_run_poll(self->run, runner.unreported);
done:
    tw_simulator_free(runner.simulator);
    return status;
}

static tw_status take_step(const job *self, tw_arena *arena, const tw_joint_part *part, uint64_t seed,
                           tw_ties *ties, double *values, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    const tw_model *model = NULL;
    const tw_ties before = *ties;
    double *statistics = NULL;
    TW_TRY(TW_NEW(&scratch, statistics, self->model->count));
    TW_TRY(tw_model_part_from(&scratch, self->model, part->number, before, &model, err));
    TW_TRY(tw_ergm_allowed_start(&scratch, model, &model, err));
    TW_TRY(draw_transition(self, arena, model, seed, statistics, ties));
    const double kept = (double)tw_ties_count_shared(before, *ties, NULL);
    values[TW_STEP_TIES] += (double)ties->count;
    values[TW_STEP_FORMED] += (double)ties->count - kept;
    values[TW_STEP_DISSOLVED] += (double)before.count - kept;
    for (size_t k = 0; k < self->model->count; k++) {
        values[TW_STEP_COUNTS + k] += statistics[k];
    }
done:
    tw_arena_free(&scratch);
    return status;
}

static bool starts_within(const job *self, const tw_joint_part *part)
{
    return part->view.wave + 1 == self->request->wave;
}

static tw_status run_group(const job *self, size_t draw, size_t group, tw_rng *rng, int worker, tw_error *err)
{
    const tw_forward_request *request = self->request;
    const tw_joint *joint = self->model->view.joint;
    const tw_joint_part *part = self->out->starts[group];
    const size_t width = TW_STEP_COUNTS + self->model->count;
    tw_ties *networks =
        request->keeps_networks
            ? self->out->networks + (draw * self->out->group_count + group) * (request->steps + 1)
            : NULL;
    tw_status status = TW_OK;
    tw_arena latest[2] = {0}; /* hold the networks of odd and even steps, unless all are kept */
    tw_ties ties = starts_within(self, part) ? part->previous : part->view.ties;
    if (self->last_waves != NULL && !starts_within(self, part)) {
        TW_TRY(tw_part_slice(networks != NULL ? &self->kept[worker] : &latest[1], part,
                             self->last_waves[draw], &ties));
    }
    for (size_t step = 0; step < request->steps; step++) {
        tw_arena_free(&latest[step % 2]);
        if (networks != NULL) {
            networks[step] = ties;
        }
        TW_TRY(take_step(self, networks != NULL ? &self->kept[worker] : &latest[step % 2], part,
                         tw_rng_bits(rng), &ties, self->out->values + (draw * request->steps + step) * width,
                         err));
        part += joint->absent == 0 && part->number + 1 < joint->count && part[1].group == part->group;
    }
    if (networks != NULL) {
        networks[request->steps] = ties;
    }
done:
    tw_arena_free(&latest[0]);
    tw_arena_free(&latest[1]);
    return status;
}

static tw_status run_draw(void *context, size_t draw, int worker)
{
    const job *self = context;
    tw_rng rng = tw_rng_new(self->run->seed, TW_PHASE_DYNAMIC, draw);
    for (size_t group = 0; group < self->out->group_count; group++) {
        const tw_status status = run_group(self, draw, group, &rng, worker, &self->errors[worker]);
        self->failed[worker] = status != TW_OK ? draw + 1 : 0;
        TW_CHECK(status);
    }
    return TW_OK;
}

static tw_status find_starts(tw_arena *arena, job *self, bool *unknown, tw_error *err)
{
    const tw_joint *joint = self->model->view.joint;
    const size_t wave = self->request->wave;
    tw_forward_draws *out = self->out;
    out->starts = tw_arena_alloc(arena, joint->count, sizeof(const tw_joint_part *));
    TW_CHECK(out->starts != NULL ? TW_OK : TW_NO_MEMORY);
    for (size_t p = 0, found = 0; p < joint->count; p++) {
        const tw_joint_part *part = &joint->parts[p];
        const bool last = p + 1 == joint->count || part[1].group != part->group;
        if (starts_within(self, part) || (last && (wave == 0 || wave == part->view.wave + 2))) {
            out->starts[out->group_count++] = part;
            *unknown |= !starts_within(self, part) && part->view.missing.count > 0;
        }
        if (last && out->group_count < ++found) {
            tw_error_set(err, "There is no wave %zu to start from. The last is %zu.", wave,
                         part->view.wave + 2);
            return tw_blame_group(joint->source, part->group, TW_BAD_INPUT, err);
        }
    }
    return TW_OK;
}

static tw_status find_sweeps(tw_arena *arena, job *self, tw_error *err)
{
    const tw_model *model = self->model;
    tw_simulator *simulator = NULL;
    int64_t spacing = self->request->spacing;
    TW_CHECK(tw_ergm_allowed_start(arena, model, &model, err));
    TW_CHECK(spacing == 0
                 ? tw_ergm_settle(arena, model, self->request->coefficients, self->run, &model, &spacing, err)
                 : TW_OK);
    TW_CHECK(tw_ergm_simulator_new(model, self->run, &simulator));
    self->sweeps =
        (int)fmin(fmax(DRAWS_TO_FORGET * (double)spacing / (double)simulator->sweep, FEWEST_SWEEPS), 1e6);
    tw_run_stage(self->run, "Simulating",
                 (double)(self->request->draws * self->request->steps * self->out->group_count) *
                     self->sweeps * (double)simulator->sweep / (double)model->view.joint->count);
    tw_simulator_free(simulator);
    return TW_OK;
}

tw_status tw_ergm_forward(tw_arena *arena, const tw_model *model, const tw_forward_request *request,
                          tw_run *run, tw_forward_draws *out, tw_error *err)
{
    const size_t workers = (size_t)run->threads;
    job self = {.model = model, .request = request, .run = run, .out = out};
    bool unknown = false;
    *out = (tw_forward_draws){0};
    TW_CHECK(find_starts(arena, &self, &unknown, err));
    TW_CHECK(unknown ? tw_ergm_impute(arena, model, request->coefficients, request->draws, run,
                                      &self.last_waves, err)
                     : TW_OK);
    TW_CHECK(find_sweeps(arena, &self, err));
    TW_CHECK(TW_NEW(arena, out->values, request->draws * request->steps * (TW_STEP_COUNTS + model->count)));
    TW_CHECK(request->keeps_networks
                 ? TW_NEW(arena, out->networks, request->draws * out->group_count * (request->steps + 1))
                 : TW_OK);
    TW_CHECK(TW_NEW(arena, self.kept, workers));
    TW_CHECK(TW_NEW(arena, self.errors, workers));
    TW_CHECK(TW_NEW(arena, self.failed, workers));
    const tw_status status = tw_parallel(run, request->draws, run_draw, &self);
    for (size_t w = 0, first = SIZE_MAX; w < workers; w++) {
        tw_arena_adopt(arena, &self.kept[w]);
        if (self.failed[w] > 0 && self.failed[w] < first) {
            first = self.failed[w];
            *err = self.errors[w];
        }
    }
    return status;
}
