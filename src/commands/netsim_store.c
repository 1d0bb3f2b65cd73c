#include "commands/netsim_store.h"

#include <string.h>

#include "commands/snapshot_file.h"
#include "epidemic/snapshot.h"
#include "io/file.h"
#include "io/input.h"
#include "table/cells.h"

static const char *const KINDS[] = {
    [TW_EPI_STATE_FILE] = "netsim_state", [TW_EPI_CHECKPOINT] = "netsim_checkpoint"};
static const char *const REMEDIES[] = {[TW_EPI_STATE_FILE] = "Save the states again with --save-state.",
                                       [TW_EPI_CHECKPOINT] = "Delete it, and that run starts again."};

static const tw_netsim_options *options_of(const tw_netsim_store *self)
{
    return self->request->options;
}

static tw_status state_path(tw_arena *arena, const char *folder, size_t run, const char **out)
{
    TW_CHECK(tw_path_without_slash(arena, folder, &folder));
    return tw_printf(arena, out, "%s/state-%zu.json", folder, run + 1);
}

static tw_status checkpoint_path(tw_arena *arena, const tw_netsim_store *self, const tw_epi_task *task,
                                 const char **out)
{
    const char *folder = NULL;
    TW_CHECK(tw_path_without_slash(arena, options_of(self)->checkpoint, &folder));
    return tw_printf(arena, out, "%s/checkpoint-%zu-%zu.json", folder, task->scenario + 1, task->run + 1);
}

static tw_status read_snapshot(const char *path, tw_epi_saving kind, size_t run, tw_result **out,
                               tw_error *err)
{
    TW_CHECK(tw_snapshot_read(path, KINDS[kind], REMEDIES[kind], out, err));
    return tw_result_get_number(*out, "run") == (double)run + 1
               ? TW_OK
               : tw_snapshot_refuse(path, REMEDIES[kind], err);
}

static tw_status load_checkpoint(const tw_netsim_store *self, const char *path, const tw_epi_task *task,
                                 tw_result **out, tw_error *err)
{
    TW_CHECK(read_snapshot(path, TW_EPI_CHECKPOINT, task->run, out, err));
    if (!tw_snapshot_has_text(*out, "study", self->study.text) ||
        !tw_snapshot_has_text(*out, "scenario", self->plan->design->scenarios[task->scenario].name)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s is a checkpoint of another call: the networks, model, parameters, seed or options "
                       "differ. Repeat that call, or give --checkpoint another folder.",
                       path);
    }
    return TW_OK;
}

static tw_status load_state(const tw_netsim_store *self, const char *path, size_t run, tw_result **out,
                            tw_error *err)
{
    TW_CHECK(read_snapshot(path, TW_EPI_STATE_FILE, run, out, err));
    if (!tw_snapshot_has_text(*out, "study", tw_result_get_text(self->first, "study"))) {
        return tw_fail(err, TW_BAD_INPUT, "%s is not of the same burn-in as state-1.json. %s", path,
                       REMEDIES[TW_EPI_STATE_FILE]);
    }
    return TW_OK;
}

/* A finished run's checkpoint cannot give its state. So if that has been deleted or replaced, or is wanted in
 * another folder, the run starts again. */
static tw_status drop_if_state_is_lost(tw_arena *scratch, const tw_netsim_store *self, size_t run,
                                       tw_result **checkpoint)
{
    if (*checkpoint == NULL || !self->base.saves_states ||
        tw_result_get_table(*checkpoint, "people") != NULL) {
        return TW_OK;
    }
    const char *path = NULL;
    tw_result *state = NULL;
    tw_error unused;
    TW_CHECK(state_path(scratch, options_of(self)->save_state, run, &path));
    const tw_status status =
        tw_path_exists(path) ? read_snapshot(path, TW_EPI_STATE_FILE, run, &state, &unused) : TW_BAD_INPUT;
    if (status != TW_OK || !tw_snapshot_has_text(state, "study", self->study.text)) {
        tw_result_destroy(*checkpoint);
        *checkpoint = NULL;
    }
    tw_result_destroy(state);
    return TW_OK;
}

static tw_status load(const tw_epi_store *base, tw_epi_saving kind, const tw_epi_task *task, tw_result **out,
                      const char **name, tw_error *err)
{
    const tw_netsim_store *self = (const tw_netsim_store *)base;
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    const char *path = NULL;
    if (kind == TW_EPI_CHECKPOINT) {
        TW_TRY(checkpoint_path(&scratch, self, task, &path));
        TW_TRY(tw_path_exists(path) ? load_checkpoint(self, path, task, out, err) : TW_OK);
        TW_TRY(drop_if_state_is_lost(&scratch, self, task->run, out));
    } else {
        TW_TRY(state_path(&scratch, options_of(self)->from_state, task->run % self->state_count, &path));
        TW_TRY(load_state(self, path, task->run % self->state_count, out, err));
    }
    status = *out != NULL ? tw_printf(&(*out)->arena, name, "%s", path) : TW_OK;
done:
    tw_arena_free(&scratch);
    return status;
}

static tw_status draw_name(tw_arena *arena, const tw_disease *disease, const tw_epi_design *design, size_t p,
                           const char **out)
{
    return tw_printf(arena, out, "%s=%s", disease->parameters[p].name, design->choices[p].distribution);
}

/* The first state has every run's draws. */
static tw_status add_draws(const tw_epi_plan *plan, tw_result *packed)
{
    const tw_epi_design *design = plan->design;
    for (size_t p = 0; p < design->parameter_count; p++) {
        const char *name = NULL;
        double *cells = NULL;
        if (design->choices[p].draws != NULL) {
            TW_CHECK(draw_name(&packed->arena, plan->model->disease, design, p, &name));
            TW_CHECK(tw_pack_column((tw_packer){packed, ""}, "draws", name, TW_REAL, design->runs, &cells));
            memcpy(cells, design->choices[p].draws, design->runs * sizeof *cells);
        }
    }
    return TW_OK;
}

static const char *size_of(const tw_epi_plan *plan)
{
    const char *size = plan->model->disease->size.text;
    return size != NULL ? size : "num";
}

static tw_status save(const tw_epi_store *base, tw_epi_saving kind, const tw_epi_task *task,
                      tw_result *packed, tw_error *err)
{
    const tw_netsim_store *self = (const tw_netsim_store *)base;
    const tw_epi_plan *plan = self->plan;
    const char *path = NULL;
    packed->kind = KINDS[kind];
    TW_CHECK(tw_snapshot_stamp(packed));
    TW_CHECK(tw_result_add_text(packed, "network", self->network.text));
    TW_CHECK(tw_result_add_text(packed, "study", self->study.text));
    TW_CHECK(tw_result_add_text(packed, "scenario", plan->design->scenarios[task->scenario].name));
    TW_CHECK(tw_result_add_number(packed, "run", TW_INTEGER, (double)task->run + 1));
    TW_CHECK(tw_result_add_number(packed, "nsim", TW_INTEGER, (double)plan->design->runs));
    TW_CHECK(tw_result_add_text(packed, "size", size_of(plan)));
    TW_CHECK(kind == TW_EPI_STATE_FILE && task->run == 0 ? add_draws(plan, packed) : TW_OK);
    TW_CHECK(kind == TW_EPI_CHECKPOINT
                 ? checkpoint_path(&packed->arena, self, task, &path)
                 : state_path(&packed->arena, options_of(self)->save_state, task->run, &path));
    return tw_snapshot_write(packed, path, "Simulate fewer people, or add --trees 0.", err);
}

static tw_status open_states(tw_netsim_store *self, const char *folder, tw_error *err)
{
    const tw_request *request = self->request;
    const char *path = NULL;
    double time = 0;
    TW_CHECK(state_path(request->arena, folder, 0, &path));
    if (!tw_path_exists(path)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--from-state: there is no %s. Give a folder that --save-state has filled.", path);
    }
    TW_CHECK(read_snapshot(path, TW_EPI_STATE_FILE, 0, &self->first, err));
    const double count = tw_result_get_number(self->first, "nsim");
    if (!(count >= 1 && count <= TW_MOST_RECORDED) ||
        tw_unpack_number(&(tw_unpacker){self->first, "", err}, "run", "time",
                         tw_whole_cells(1, TW_MOST_STEPS), &time) != TW_OK) {
        return tw_fail(err, TW_BAD_INPUT, "%s is damaged. %s", path, REMEDIES[TW_EPI_STATE_FILE]);
    }
    if (!tw_snapshot_has_text(self->first, "network", self->network.text)) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The states in %s are of other people or networks. Give the fits or data of that burn-in, in "
            "the same order.",
            folder);
    }
    self->state_count = (size_t)count;
    self->first_time = (int32_t)time;
    if (options_of(self)->nsteps <= self->first_time) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The states in %s are at time %d, and --nsteps is the last time of a run. For 100 more "
            "steps, give --nsteps %d.",
            folder, self->first_time, self->first_time + 100);
    }
    for (size_t run = 0; run < self->state_count; run++) {
        TW_CHECK(state_path(request->arena, folder, run, &path));
        TW_CHECK(tw_path_exists(path)
                     ? tw_input_check(request->run, path, err)
                     : tw_fail(err, TW_BAD_INPUT,
                               "%s is missing, so the burn-in of %zu runs did not finish. %s", path,
                               self->state_count, REMEDIES[TW_EPI_STATE_FILE]));
    }
    return TW_OK;
}

tw_status tw_netsim_store_open(const tw_request *request, const tw_netsim_network *network,
                               tw_netsim_store *out, tw_error *err)
{
    const tw_netsim_options *given = request->options;
    *out = (tw_netsim_store){.base = {given->from_state != NULL, given->save_state != NULL,
                                      given->checkpoint != NULL, given->checkpoint_every, load, save},
                             .request = request,
                             .first_time = 1};
    if (out->base.starts || out->base.saves_states || out->base.checkpoints) {
        out->network = tw_netsim_network_fingerprint(network);
    }
    return given->from_state != NULL ? open_states(out, given->from_state, err) : TW_OK;
}

void tw_netsim_store_close(tw_netsim_store *store)
{
    tw_result_destroy(store->first);
}

tw_status tw_netsim_store_resumes(const tw_netsim_store *store, size_t runs, bool *out)
{
    const tw_share share = tw_shard_share(store->request->shard, runs);
    *out = false;
    for (size_t k = 0; store->base.checkpoints && k < share.count && !*out; k++) {
        const char *path = NULL;
        TW_CHECK(
            checkpoint_path(store->request->arena, store, &(tw_epi_task){.run = share.first + k}, &path));
        *out = tw_path_exists(path);
    }
    return TW_OK;
}

tw_status tw_netsim_store_keep_draws(const tw_netsim_store *store, const tw_disease *disease,
                                     tw_epi_design *design)
{
    const tw_table *draws = store->first != NULL ? tw_result_get_table(store->first, "draws") : NULL;
    for (size_t p = 0; draws != NULL && draws->rows == store->state_count && p < design->parameter_count;
         p++) {
        const char *name = NULL;
        TW_CHECK(design->choices[p].draws != NULL
                     ? draw_name(store->request->arena, disease, design, p, &name)
                     : TW_OK);
        const double *kept = name != NULL ? tw_table_numbers(draws, name) : NULL;
        for (size_t run = 0; kept != NULL && run < design->runs; run++) {
            design->choices[p].draws[run] = kept[run % draws->rows];
        }
    }
    return TW_OK;
}

static tw_status remark_on_parameters(const tw_netsim_store *self, tw_result *result)
{
    const tw_epi_design *design = self->plan->design;
    tw_text list = {.arena = self->request->arena};
    const char *names = NULL;
    for (size_t p = 0; p < design->parameter_count; p++) {
        const tw_epi_choice *choice = &design->choices[p];
        const char *name = self->plan->model->disease->parameters[p].name;
        const tw_epi_numbers now = choice->draws != NULL ? (tw_epi_numbers){choice->draws, 1} : choice->fixed;
        const tw_epi_numbers then = tw_epi_packed_parameter(self->first, name);
        if (now.count > 0 && then.count > 0 && !tw_epi_same_numbers(now, then)) {
            tw_text_printf(&list, "%s%s", list.length > 0 ? ", " : "", name);
        }
    }
    TW_CHECK(tw_text_finish(&list, &names));
    return list.length > 0
               ? tw_result_add_note(result, "These parameters are not as the burn-in left them: %s.", names)
               : TW_OK;
}

static tw_status check_start(const tw_netsim_store *self, tw_result *result, tw_error *err)
{
    const tw_netsim_options *given = options_of(self);
    if (!tw_snapshot_has_text(self->first, "size", size_of(self->plan))) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The burn-in corrected formation for another size than %.200s. Keep its model's size.",
                       size_of(self->plan));
    }
    if (given->save_state != NULL && tw_same_file(given->save_state, given->from_state)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--save-state would replace the states of --from-state. Give it another folder.");
    }
    TW_CHECK(self->plan->design->runs > self->state_count
                 ? tw_result_add_note(
                       result,
                       "The %zu runs share %zu state%s, so the intervals are for those states, and leave "
                       "out some of the chance in the burn-in.",
                       self->plan->design->runs, self->state_count, self->state_count > 1 ? "s" : "")
                 : TW_OK);
    return remark_on_parameters(self, result);
}

static tw_status make_folder(const tw_netsim_store *self, const char *folder, tw_error *err)
{
    const char *path = NULL;
    TW_CHECK(tw_folder_make(folder, err));
    TW_CHECK(state_path(self->request->arena, folder, 0, &path));
    TW_CHECK(tw_file_check_writable(path, err));
    tw_run_message(self->request->run, "Saved runs go in %s. They hold each person's attributes and ties.",
                   folder);
    return TW_OK;
}

/* No fingerprint can cover what a function does, and a mended one must be able to go on. */
static tw_status warn_of_function(const tw_netsim_store *self)
{
    const tw_request *request = self->request;
    const size_t scenarios = self->plan->design->scenario_count;
    const tw_share share = tw_shard_share(request->shard, self->plan->design->runs);
    size_t found = 0;
    for (size_t k = 0; k < share.count * scenarios; k++) {
        const tw_epi_task task = {.scenario = k % scenarios, .run = share.first + k / scenarios};
        const char *path = NULL;
        TW_CHECK(checkpoint_path(request->arena, self, &task, &path));
        found += tw_path_exists(path);
    }
    if (found > 0) {
        tw_run_message(
            request->run,
            "Warning: %zu of the %zu runs are taken from checkpoints, and the function is not called "
            "for the steps that they hold. If it now does something else there, delete %s.",
            found, share.count * scenarios, options_of(self)->checkpoint);
    }
    return TW_OK;
}

tw_status tw_netsim_store_prepare(tw_netsim_store *store, const tw_epi_plan *plan, tw_result *result,
                                  tw_error *err)
{
    const tw_netsim_options *given = options_of(store);
    store->plan = plan;
    if (given->save_state != NULL && plan->design->scenario_count > 1) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--save-state takes one scenario, not %zu. Save the burn-in without them, then give "
                       "--scenarios with --from-state.",
                       plan->design->scenario_count);
    }
    TW_CHECK(store->first != NULL ? check_start(store, result, err) : TW_OK);
    store->study = tw_netsim_study_fingerprint(store);
    TW_CHECK(given->checkpoint != NULL && plan->hook != NULL ? warn_of_function(store) : TW_OK);
    TW_CHECK(given->save_state != NULL ? make_folder(store, given->save_state, err) : TW_OK);
    return given->checkpoint != NULL ? make_folder(store, given->checkpoint, err) : TW_OK;
}
