/* Running one job, and the record that lets a later batch pass over it. The record is written last and holds
 * hashes of the outputs, so a job that was killed at any point is not taken for done. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "commands/batch.h"
#include "commands/checkpoint_folder.h"
#include "commands/part_files.h"
#include "io/file.h"
#include "io/input_log.h"
#include "io/result_file.h"
#include "table/cells.h"

static const char *const OUTPUT_OPTIONS[TW_JOB_OUTPUTS] = {"out", "plot"};

typedef struct {
    const char *outputs[TW_JOB_OUTPUTS]; /* the figure may be NULL */
    const char *record;
    const char *checkpoint; /* of a fit that has run with one */
} job_paths;

static tw_status find_paths(tw_arena *arena, const tw_batch *batch, const tw_batch_job *job, job_paths *out)
{
    *out = (job_paths){0};
    for (size_t k = 0; k < TW_JOB_OUTPUTS && job->files[k] != NULL; k++) {
        TW_CHECK(tw_printf(arena, &out->outputs[k], "%s/%s", batch->folder, job->files[k]));
    }
    return tw_printf(arena, &out->record, "%s/" TW_BATCH_RECORDS "/%s.done", batch->folder,
                     job->written->name);
}

static uint64_t hash_words(uint64_t hash, const char *const *words, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        hash = tw_hash(hash, words[k], strlen(words[k]) + 1);
    }
    return hash;
}

/* Of the call, whatever the order of its options, and of the outputs as they are now. */
static tw_digits sum_up(const tw_batch_job *job, const job_paths *paths)
{
    const tw_job *written = job->written;
    const tw_digits seed = tw_number_exact(job->seed);
    uint64_t hash = hash_words(0, (const char *[]){TW_VERSION, written->command, seed.text}, 3);
    hash = hash_words(hash, written->arguments.items, written->arguments.count);
    for (size_t k = 0; k < written->option_count; k++) {
        const tw_job_option *option = &written->options[k];
        const uint64_t name = hash_words(option->listed, &option->name, 1);
        hash += !tw_is_one_of(option->name, "threads checkpoint checkpoint_every checkpoint-every ")
                    ? hash_words(name, option->values.items, option->values.count)
                    : 0;
    }
    for (size_t k = 0; k < TW_JOB_OUTPUTS && paths->outputs[k] != NULL; k++) {
        const tw_digits contents = tw_file_contents(paths->outputs[k]);
        hash = tw_hash(hash, contents.text, strlen(contents.text));
    }
    return tw_hash_digits(hash);
}

static bool is_current(const tw_result *record, const tw_batch_job *job, const job_paths *paths)
{
    const char *sum = tw_result_get_text(record, "sum");
    const tw_table *inputs = tw_result_get_table(record, "inputs");
    const char *const *files = tw_table_texts(inputs, "path");
    const char *const *contents = tw_table_texts(inputs, "contents");
    bool same = sum != NULL && files != NULL && contents != NULL && strcmp(sum, sum_up(job, paths).text) == 0;
    for (size_t row = 0; same && row < inputs->rows; row++) {
        same = files[row] != NULL && contents[row] != NULL &&
               strcmp(contents[row], TW_UNKNOWN_CONTENTS) != 0 &&
               strcmp(contents[row], tw_file_contents(files[row]).text) == 0;
    }
    return same;
}

tw_status tw_batch_reuse(const tw_batch *batch, tw_batch_job *job)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_result *record = NULL;
    tw_error unread;
    job_paths paths;
    TW_TRY(find_paths(&scratch, batch, job, &paths));
    if (tw_result_read(paths.record, &record, &unread) == TW_OK && is_current(record, job, &paths)) {
        const char *messages = tw_result_get_text(record, "messages");
        TW_TRY(messages != NULL ? tw_printf(&job->arena, &job->messages, "%s", messages) : TW_OK);
        job->done = job->reused = true;
    }
done:
    tw_result_destroy(record);
    tw_arena_free(&scratch);
    return status;
}

static tw_status write_record(const tw_batch_job *job, const job_paths *paths, const tw_input_log *log,
                              tw_error *err)
{
    static const tw_heading HEADINGS[] = {{"path", TW_TEXT}, {"contents", TW_TEXT}};
    tw_status status = TW_OK;
    tw_result *record = NULL;
    tw_table *inputs = NULL;
    TW_CHECK(tw_result_new("job", &record));
    tw_text json = {.arena = &record->arena};
    TW_TRY(tw_result_add_text(record, "sum", sum_up(job, paths).text));
    TW_TRY(tw_result_add_text(record, "messages", job->messages));
    TW_TRY(tw_result_add_table(record, "inputs", log->paths.count, &inputs));
    TW_TRY(tw_table_add_headings(inputs, HEADINGS, TW_COUNT(HEADINGS)));
    for (size_t row = 0; row < inputs->rows; row++) {
        inputs->columns[0].texts[row] = log->items[row].path;
        inputs->columns[1].texts[row] = log->items[row].contents.text;
    }
    TW_TRY(tw_result_to_json(record, false, &json));
    status = tw_file_write(paths->record, json.bytes, json.length, err);
done:
    tw_result_destroy(record);
    return status;
}

/* An old output must not pass for that of a job that fails, nor be lost before there is a new one. */
static tw_status set_aside(tw_arena *arena, const job_paths *paths, tw_error *err)
{
    for (size_t k = 0; k < TW_JOB_OUTPUTS && paths->outputs[k] != NULL; k++) {
        const char *aside = NULL;
        TW_CHECK(tw_printf(arena, &aside, "%s.outdated", paths->outputs[k]));
        TW_CHECK(tw_file_check_writable(paths->outputs[k], err));
        if (rename(paths->outputs[k], aside) != 0 && errno != ENOENT) {
            return tw_file_write_error(aside, errno, err);
        }
    }
    return TW_OK;
}

static tw_status remove_leftovers(tw_arena *arena, const job_paths *paths)
{
    static const char *const ENDINGS[] = {"outdated", "unconverged"};
    for (size_t k = 0; k < TW_JOB_OUTPUTS && paths->outputs[k] != NULL; k++) {
        for (size_t e = 0; e < TW_COUNT(ENDINGS); e++) {
            const char *leftover = NULL;
            TW_CHECK(tw_printf(arena, &leftover, "%s.%s", paths->outputs[k], ENDINGS[e]));
            (void)unlink(leftover);
        }
    }
    return TW_OK;
}

/* What a job has in place of the caller's callbacks, which only the calling thread may use. */
typedef struct {
    tw_run *whole;
    const char *out;
    tw_text messages;
} listener;

/* The result goes by its bare name, so that the table of jobs is the same in any folder. */
static void keep_message(void *user, const char *text)
{
    listener *self = user;
    const char *named = strstr(text, self->out);
    const char *rest = named != NULL ? named + (tw_path_name(self->out) - self->out) : text;
    tw_text_printf(&self->messages, "%s%.*s%s", self->messages.length > 0 ? "\n" : "",
                   named != NULL ? (int)(named - text) : 0, text, rest);
}

static bool is_interrupted(void *user)
{
    return tw_run_poll(((listener *)user)->whole, 0) != TW_OK;
}

/* Jobs may name one folder, as all those of a list do. */
static tw_status give_own_checkpoint(tw_batch_job *job, tw_call *call, job_paths *paths)
{
    const char *folder = NULL;
    if (call->shared.checkpoint == NULL || call->shared.checkpoint[0] == '\0') {
        return TW_OK;
    }
    TW_CHECK(tw_path_without_slash(&job->arena, call->shared.checkpoint, &folder));
    TW_CHECK(tw_printf(&job->arena, &paths->checkpoint, "%s/%s", folder, job->written->name));
    call->shared.checkpoint = paths->checkpoint;
    return TW_OK;
}

static tw_status run_call(const tw_batch *batch, tw_batch_job *job, job_paths *paths, int threads,
                          tw_input_log *log, tw_error *err)
{
    tw_status status = TW_OK;
    listener hearing = {
        .whole = batch->request->run, .out = paths->outputs[TW_JOB_RESULT], .messages.arena = &job->arena};
    tw_call *call = NULL;
    tw_result *result = NULL;
    TW_TRY(tw_batch_call(batch, job, &call, err));
    TW_TRY(give_own_checkpoint(job, call, paths));
    call->inputs = log;
    if (call->shared.threads == 0 || call->shared.threads > hearing.whole->threads) {
        call->shared.threads = threads;
    }
    for (size_t k = 0; k < TW_JOB_OUTPUTS && paths->outputs[k] != NULL; k++) {
        tw_call_set(call, OUTPUT_OPTIONS[k], paths->outputs[k]);
    }
    if (job->borrows_seed) {
        tw_call_set_number(call, "seed", job->seed);
    }
    tw_call_set_callbacks(
        call, &(tw_callbacks){.user = &hearing, .message = keep_message, .interrupted = is_interrupted});
    status = tw_call_run(call, &result);
    tw_error_set(err, "%s", tw_call_error(call));
    if (hearing.messages.length > 0 && tw_text_finish(&hearing.messages, &job->messages) != TW_OK) {
        status = TW_NO_MEMORY;
    }
done:
    tw_result_free(result);
    tw_call_free(call);
    return status;
}

static tw_status attempt(tw_arena *arena, const tw_batch *batch, tw_batch_job *job, int threads,
                         tw_error *err)
{
    tw_input_log log = TW_INPUT_LOG(arena);
    job_paths paths;
    TW_CHECK(find_paths(arena, batch, job, &paths));
    TW_CHECK(set_aside(arena, &paths, err));
    for (size_t k = 0; k < job->need_count; k++) {
        const tw_batch_job *need = &batch->jobs[job->needs[k]];
        if (!need->done) {
            return tw_fail(err, TW_FAILED, "It needs the job %s, which failed.", need->written->name);
        }
    }
    TW_CHECK(run_call(batch, job, &paths, threads, &log, err));
    TW_CHECK(remove_leftovers(arena, &paths));
    TW_CHECK(write_record(job, &paths, &log, err));
    /* The record has taken its place, and it would refuse the job once that is edited. */
    return paths.checkpoint != NULL ? tw_checkpoint_folder_remove(paths.checkpoint, err) : TW_OK;
}

tw_status tw_batch_run_job(const tw_batch *batch, tw_batch_job *job, int threads)
{
    tw_arena scratch = {0};
    tw_error problem = {""};
    const tw_status status = attempt(&scratch, batch, job, threads, &problem);
    tw_arena_free(&scratch);
    job->done = status == TW_OK;
    if (status == TW_OK || status == TW_INTERRUPTED) {
        return status;
    }
    return tw_printf(&job->arena, &job->reason, "%s",
                     status == TW_NO_MEMORY ? "There is not enough memory." : problem.message);
}
