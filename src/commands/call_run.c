/* Running a call: the checks that need all of it, the request, and the seed. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "commands/call.h"
#include "commands/checkpoint.h"
#include "commands/each.h"
#include "commands/shard.h"
#include "commands/slurm.h"
#include "io/input_log.h"
#include "report/figure.h"
#include "report/text.h"

static bool holds(tw_strings names, const char *name)
{
    for (size_t k = 0; k < names.count; k++) {
        if (strcmp(names.items[k], name) == 0) {
            return true;
        }
    }
    return false;
}

bool tw_request_given(const tw_request *request, const char *name)
{
    return holds(request->given, name);
}

static tw_status check_arguments(const tw_call *call, tw_error *err)
{
    const tw_command *command = call->command;
    const size_t count = call->arguments.count;
    const char *wanted = command->most_arguments > 0 ? command->arguments : "no arguments";
    if (count < command->fewest_arguments) {
        return tw_fail(err, TW_BAD_INPUT, "%s needs %s. For example:\n  %s", command->name, wanted,
                       command->example);
    }
    if (count > command->most_arguments) {
        return tw_fail(err, TW_BAD_INPUT, "%s takes %s, so '%s' is one too many.%s", command->name, wanted,
                       call->arguments.items[command->most_arguments],
                       command->most_arguments > 0 ? " Put quotes around anything with spaces in it." : "");
    }
    return TW_OK;
}

static tw_status check_conflicts(const tw_shared_options *shared, tw_error *err)
{
    if (shared->directed && shared->undirected) {
        return tw_fail(err, TW_BAD_INPUT, "--directed and --undirected conflict; keep one.");
    }
    if (shared->json && shared->csv != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "--json and --csv conflict; keep one. --out also saves the JSON.");
    }
    if (shared->shard != NULL && shared->plot != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "A part has no figure. Give --plot to `tiewise merge`.");
    }
    return tw_slurm_check(shared, err);
}

tw_status tw_call_check(const tw_call *call, tw_error *err)
{
    TW_CHECK(check_arguments(call, err));
    return check_conflicts(&call->shared, err);
}

/* Small enough to type, and to be an integer in R. */
static tw_status draw_seed(uint64_t *seed, tw_error *err)
{
    uint32_t bits = 0;
    if (getentropy(&bits, sizeof bits) != 0) {
        return tw_fail(err, TW_FAILED, "Cannot draw a seed: %s. Give one with --seed.", strerror(errno));
    }
    *seed = bits >> 1;
    return TW_OK;
}

static void add_option(tw_text *line, const tw_option *option, const char *value)
{
    tw_text_printf(line, " %s%c", tw_option_flag(option).text, strncmp(value, "--", 2) == 0 ? '=' : ' ');
    tw_shell_add_word(line, value);
}

tw_status tw_call_write_option(tw_text *line, tw_call *call, size_t k)
{
    const tw_option *option = call->options[k].option;
    const void *member = (char *)tw_call_struct_of(call, k) + option->offset;
    const char *value = call->typed[k];
    if (option->type == TW_OPTION_FLAG) {
        tw_text_printf(line, " %s%s", tw_option_flag(option).text, *(const bool *)member ? "" : "=false");
        return TW_OK;
    }
    const tw_strings *items = member;
    if (option->type == TW_OPTION_REPEATED) {
        for (size_t i = 0; i < items->count; i++) {
            add_option(line, option, items->items[i]);
        }
        return TW_OK;
    }
    if (option->type == TW_OPTION_STRINGS) {
        tw_text list = {.arena = line->arena};
        for (size_t i = 0; i < items->count; i++) {
            tw_text_add(&list, i > 0 ? "," : "");
            tw_list_add_item(&list, items->items[i]);
        }
        TW_CHECK(tw_text_finish(&list, &value));
    }
    add_option(line, option, value);
    return TW_OK;
}

static void add_arguments(tw_text *line, tw_strings arguments)
{
    for (size_t k = 0; k < arguments.count; k++) {
        tw_text_add(line, " ");
        tw_shell_add_word(line, arguments.items[k]);
    }
}

static tw_status write_command_line(tw_call *call, uint64_t seed, tw_request *request)
{
    bool like_options = false;
    for (size_t k = 0; k < call->arguments.count; k++) {
        like_options |= call->arguments.items[k][0] == '-';
    }
    tw_text line = {.arena = request->arena};
    tw_text_printf(&line, "tiewise %s", call->command->name);
    if (!like_options) {
        add_arguments(&line, call->arguments);
    }
    for (size_t k = 0; k < call->option_count; k++) {
        const tw_option_group group = call->options[k].group;
        if (call->typed[k] != NULL && (group == TW_GROUP_COMMAND || group == TW_GROUP_DATA)) {
            TW_CHECK(tw_call_write_option(&line, call, k));
        }
    }
    if (call->command->shared & TW_TAKES_SEED) {
        tw_text_printf(&line, " --seed %llu", (unsigned long long)seed);
    }
    if (like_options) {
        tw_text_add(&line, " --");
        add_arguments(&line, call->arguments);
    }
    return tw_text_finish(&line, &request->command_line);
}

/* The request starts with its arena and run. */
static tw_status make_request(tw_call *call, const tw_callbacks *callbacks, tw_request *request,
                              tw_error *err)
{
    const tw_shared_options *shared = &call->shared;
    request->arguments = call->arguments;
    request->options = call->own;
    request->data = (tw_data_options){.nodes = shared->nodes,
                                      .directed = shared->directed,
                                      .undirected = shared->undirected,
                                      .network = shared->network,
                                      .wave = shared->wave,
                                      .drop_blank = shared->drop_blank,
                                      .blank_level = shared->blank_level};
    request->keeps_data =
        (call->command->shared & TW_FITS) && (shared->out != NULL || call->keeps_fit) && !shared->no_data;
    request->out = shared->out;
    request->plot = shared->plot;
    TW_CHECK(TW_NEW(request->arena, request->given.items, call->option_count));
    for (size_t k = 0; k < call->option_count; k++) {
        if (call->typed[k] != NULL) {
            request->given.items[request->given.count++] = call->options[k].option->name;
        }
    }
    uint64_t seed = (uint64_t)shared->seed;
    if ((call->command->shared & TW_TAKES_SEED) && !tw_request_given(request, "seed")) {
        TW_CHECK(draw_seed(&seed, err));
    }
    if (tw_request_given(request, "checkpoint_every") && !tw_request_given(request, "checkpoint")) {
        return tw_fail(err, TW_BAD_INPUT, "--checkpoint-every needs --checkpoint, with a folder.");
    }
    TW_CHECK(tw_checkpoint_open(call, request, &seed, err));
    tw_run_start(request->run, seed,
                 shared->threads < TW_MOST_THREADS ? (int)shared->threads : TW_MOST_THREADS, callbacks);
    request->run->held = call->held;
    request->run->encoding = shared->encoding;
    request->run->outputs[0] = shared->out;
    request->run->outputs[1] = shared->plot;
    TW_CHECK(write_command_line(call, seed, request));
    request->shard.count = (size_t)shared->slurm;
    TW_CHECK(shared->shard != NULL ? tw_shard_parse(shared->shard, &request->shard, err) : TW_OK);
    const bool draws = (shared->plot != NULL || call->keeps_figure) && request->shard.count == 0;
    return draws ? tw_figure_new(&request->figure) : TW_OK;
}

static tw_status run_command(const tw_call *call, const tw_request *request, tw_result *result, tw_error *err)
{
    const tw_command *command = call->command;
    (void)tw_memory_has_failed();
    const tw_status status = call->shared.each ? tw_run_each(command, request, result, err)
                                               : tw_checkpoint_run(command, request, result, err);
    TW_CHECK(tw_memory_has_failed() ? TW_NO_MEMORY : TW_OK);
    if (status != TW_OK && status != TW_NO_ESTIMATE) {
        return status;
    }
    if ((command->shared & TW_TAKES_SEED) && tw_table_find(result->values, "seed") == NULL) {
        TW_CHECK(tw_result_add_number(result, "seed", TW_INTEGER, (double)request->run->seed));
    }
    TW_CHECK(status == TW_OK && request->shard.count > 0 ? tw_shard_label(request, result) : TW_OK);
    /* An interrupt since the last poll must also leave the files alone. */
    const tw_callbacks *callbacks = &request->run->callbacks;
    return callbacks->interrupted != NULL && callbacks->interrupted(callbacks->user) ? TW_INTERRUPTED
                                                                                     : status;
}

static tw_status check_table(const tw_call *call, const tw_result *result, tw_error *err)
{
    const char *name = call->shared.csv;
    if (name == NULL || tw_result_get_table(result, name) != NULL) {
        return TW_OK;
    }
    tw_nearest nearest = {.typed = name};
    tw_error_set(err, "--csv: this result has no table '%s'; it has%s", name,
                 result->table_count == 0 ? " none." : "");
    for (size_t t = 0; t < result->table_count; t++) {
        tw_nearest_offer(&nearest, result->tables[t]->name);
        tw_error_append(err, " %s%s", result->tables[t]->name, t + 1 < result->table_count ? "," : ".");
    }
    tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

static tw_status run_call(tw_call *call, const tw_callbacks *callbacks, tw_result **out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_arena logged = {0};
    tw_input_log inputs = TW_INPUT_LOG(&logged);
    tw_run run;
    tw_request request = {.arena = &arena, .run = &run};
    tw_result *result = NULL;
    TW_TRY(tw_call_check(call, err));
    TW_TRY(make_request(call, callbacks, &request, err));
    run.inputs = request.shard.count > 0 ? &inputs : call->inputs;
    TW_TRY(tw_call_check_outputs(call, &request, err));
    TW_TRY(tw_result_new(call->command->name, &result));
    TW_TRY(call->shared.slurm > 0
               ? tw_slurm_run(call, &request, result, err)
               : tw_call_save(call, &request, run_command(call, &request, result, err), result, err));
    /* Last, so that a slip in a table's name does not lose a long run that was to be saved. */
    TW_TRY(check_table(call, result, err));
    if (call->keeps_figure) {
        result->figure = request.figure;
        request.figure = NULL;
    }
    *out = result;
    result = NULL;
done:
    tw_checkpoint_close(&request);
    if (status == TW_NO_ESTIMATE && call->keeps_fit && (call->command->shared & TW_FITS) && result != NULL &&
        result->table_count > 0) {
        call->last_state = result;
        result = NULL;
    }
    (void)tw_memory_has_failed(); /* a job's failure is not its batch's */
    tw_result_destroy(result);
    tw_figure_free(request.figure);
    tw_arena_free(&logged);
    tw_arena_free(&arena);
    return status;
}

/* Stands between the command and the caller's callbacks, which get the caller's locale. */
typedef struct {
    tw_callbacks host;
    tw_locale locale;
} relay;

static void relay_message(void *user, const char *text)
{
    const relay *self = user;
    tw_error line;
    tw_error_set(&line, "%s", text);
    tw_make_harmless(line.message);
    uselocale(self->locale.host);
    self->host.message(self->host.user, line.message);
    uselocale(self->locale.own);
}

static void relay_progress(void *user, const char *stage, double done, double seconds_left)
{
    const relay *self = user;
    uselocale(self->locale.host);
    self->host.progress(self->host.user, stage, done, seconds_left);
    uselocale(self->locale.own);
}

static bool relay_interrupted(void *user)
{
    const relay *self = user;
    uselocale(self->locale.host);
    const bool interrupted = self->host.interrupted(self->host.user);
    uselocale(self->locale.own);
    return interrupted;
}

tw_status tw_call_run(tw_call *call, tw_result **result)
{
    *result = NULL;
    TW_CHECK(tw_call_status(call));
    relay between = {.host = call->callbacks};
    const tw_callbacks callbacks = {.user = &between,
                                    .message = between.host.message != NULL ? relay_message : NULL,
                                    .progress = between.host.progress != NULL ? relay_progress : NULL,
                                    .interrupted =
                                        between.host.interrupted != NULL ? relay_interrupted : NULL};
    if (tw_call_note(call, tw_locale_enter(&between.locale)) == TW_OK) {
        call->host_locale = between.locale.host;
        tw_call_note(call, run_call(call, &callbacks, result, &call->error));
    }
    tw_locale_leave(&between.locale);
    return call->status;
}
