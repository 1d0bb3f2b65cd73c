#include "commands/each.h"

#include <string.h>

#include "base/random.h"
#include "commands/checkpoint.h"
#include "commands/fit_file.h"
#include "io/held.h"
#include "table/stack.h"

typedef struct {
    const tw_command *command;
    const tw_request *request;
    const tw_data *data;
    tw_result **parts;
    tw_status *statuses;
    tw_held start; /* the file of --start, read once for all the groups; its name is NULL if there is none */
} batch;

/* What a group's run has in place of the caller's callbacks, which only the calling thread may use. */
typedef struct {
    tw_run *whole;
    tw_result *part;
    tw_status status;
} listener;

static void keep_message(void *user, const char *text)
{
    listener *self = user;
    self->status = self->status == TW_OK ? tw_result_add_note(self->part, "%s", text) : self->status;
}

static bool is_interrupted(void *user)
{
    return tw_run_poll(((listener *)user)->whole, 0) != TW_OK;
}

/* A last state is kept for diagnose and --start, but stays out of the tables of estimates. */
static tw_status finish_part(tw_result *part, tw_status status, uint64_t seed, const tw_error *problem)
{
    for (size_t t = 0; status != TW_OK && t < part->table_count; t++) {
        part->tables[t]->detail = true;
    }
    part->note_count = status == TW_OK ? part->note_count : 0;
    if (tw_table_find(part->values, "converged") == NULL) {
        TW_CHECK(tw_result_add_number(part, "converged", TW_LOGICAL, status == TW_OK));
    }
    if (tw_table_find(part->values, "seed") == NULL) {
        TW_CHECK(tw_result_add_number(part, "seed", TW_INTEGER, (double)seed));
    }
    return tw_result_add_text(part, "reason", status == TW_OK ? NULL : problem->message);
}

static tw_status fit_group(void *context, size_t group, int worker)
{
    (void)worker;
    batch *self = context;
    tw_run *whole = self->request->run;
    TW_CHECK(tw_result_new(self->command->name, &self->parts[group]));
    listener hearing = {.whole = whole, .part = self->parts[group]};
    tw_rng rng = tw_rng_new(whole->seed, TW_PHASE_GROUP, group);
    const size_t share = (size_t)whole->threads / self->data->group_count;
    tw_run run;
    /* A seed that can be typed, so that one group's fit can be repeated alone. */
    tw_run_start(&run, tw_rng_bits(&rng) >> 33, share > 0 ? (int)share : 1,
                 &(tw_callbacks){.user = &hearing, .message = keep_message, .interrupted = is_interrupted});
    memcpy(run.outputs, whole->outputs, sizeof run.outputs);
    run.encoding = whole->encoding;
    run.held = self->start.name != NULL ? &self->start : whole->held;
    run.inputs = whole->inputs;
    tw_arena arena = {0};
    tw_error problem = {""};
    tw_request request = *self->request;
    request.arena = &arena;
    request.run = &run;
    request.group = self->data->groups[group];
    request.group_name = self->data->group_names[group];
    request.whole = self->data;
    request.keeps_data = false;
    const tw_status status = tw_checkpoint_run(self->command, &request, hearing.part, &problem);
    tw_arena_free(&arena);
    self->statuses[group] = status;
    TW_CHECK(status == TW_NO_MEMORY || status == TW_INTERRUPTED ? status : hearing.status);
    TW_CHECK(finish_part(hearing.part, status, run.seed, &problem));
    return tw_run_poll(whole, 1);
}

/* A fault of the call or formula shows in every group. */
static tw_status explain_no_fit(const batch *self, tw_error *err)
{
    size_t shown = 0;
    while (shown + 1 < self->data->group_count && self->statuses[shown] != TW_NO_ESTIMATE) {
        shown++;
    }
    shown = self->statuses[shown] == TW_NO_ESTIMATE ? shown : 0;
    return tw_fail(err, self->statuses[shown], "No group could be fitted. Group '%s': %s",
                   self->data->group_names[shown], tw_result_get_text(self->parts[shown], "reason"));
}

static tw_status gather(const batch *self, tw_result *result, tw_error *err)
{
    const tw_data *data = self->data;
    const tw_request *request = self->request;
    const tw_result *fitted = NULL;
    size_t count = 0;
    for (size_t g = 0; g < data->group_count; g++) {
        count += self->statuses[g] == TW_OK;
        fitted = self->statuses[g] == TW_OK ? self->parts[g] : fitted;
    }
    if (fitted == NULL) {
        return explain_no_fit(self, err);
    }
    if (count < data->group_count) {
        tw_run_message(request->run, "%zu of the %zu groups could not be fitted: the table groups says why.",
                       data->group_count - count, data->group_count);
    }
    TW_CHECK(tw_result_add_number(result, "each", TW_LOGICAL, true));
    TW_CHECK(tw_result_add_number(result, "groups", TW_INTEGER, (double)data->group_count));
    TW_CHECK(tw_result_add_number(result, "fitted", TW_INTEGER, (double)count));
    TW_CHECK(tw_result_add_number(result, "converged", TW_LOGICAL, count == data->group_count));
    TW_CHECK(tw_result_add_text(result, "formula", tw_result_get_text(fitted, "formula")));
    TW_CHECK(tw_result_add_text(result, "title", data->title));
    TW_CHECK(tw_result_add_text(result, "credit", data->credit));
    TW_CHECK(tw_result_add_text(result, "command", request->command_line));
    TW_CHECK(tw_result_add_text(result, "version", TW_VERSION));
    TW_CHECK(
        tw_result_stack(result, (const tw_result *const *)self->parts, data->group_names, data->group_count));
    if (request->out == NULL && !request->keeps_data) {
        return tw_result_add_note(result,
                                  "Save the fits with --out FILE, and `tiewise meta FILE` combines them.");
    }
    return request->keeps_data ? tw_data_pack(data, &result->data) : TW_OK;
}

static tw_status hold_start(batch *self, tw_result **owned, tw_error *err)
{
    const tw_request *request = self->request;
    const char *path = NULL;
    for (const tw_option *option = self->command->options; option != NULL && option->name != NULL; option++) {
        if (strcmp(option->name, "start") == 0) {
            path = *(const char *const *)((const char *)request->options + option->offset);
        }
    }
    if (path == NULL || tw_held_find(request->run, path) != NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_fit_file_read(request, path, true, owned, err));
    self->start = (tw_held){request->run->held, path, TW_HELD_RESULT, .result = *owned};
    return TW_OK;
}

tw_status tw_run_each(const tw_command *command, const tw_request *request, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    tw_result *start = NULL;
    batch self = {.command = command, .request = request};
    if (request->figure != NULL) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "--each has no figure. Save the fits with --out, and draw them with `tiewise meta FILE "
            "--plot FIGURE`.");
    }
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &self.data, err));
    const size_t count = self.data->group_count;
    if (count == 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--each fits every group, but %s has none. List them in a manifest, as in groups: "
                       "[school1, school2], or name their column under group_by.",
                       request->arguments.items[0]);
    }
    self.parts = tw_arena_alloc(request->arena, count, sizeof(tw_result *));
    TW_CHECK(self.parts != NULL ? TW_NEW(request->arena, self.statuses, count) : TW_NO_MEMORY);
    TW_TRY(hold_start(&self, &start, err));
    tw_run_stage(request->run, "Fitting the groups", (double)count);
    TW_TRY(tw_parallel(request->run, count, fit_group, &self));
    TW_TRY(gather(&self, result, err));
done:
    tw_result_destroy(start);
    for (size_t g = 0; g < count; g++) {
        tw_result_destroy(self.parts[g]);
    }
    return status;
}

bool tw_result_is_each(const tw_result *result)
{
    return tw_result_get_number(result, "each") == 1;
}
