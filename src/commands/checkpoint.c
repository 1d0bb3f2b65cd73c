#include "commands/checkpoint.h"

#include <math.h>
#include <string.h>

#include "commands/checkpoint_folder.h"
#include "commands/snapshot_file.h"
#include "infer/tape.h"
#include "io/file.h"
#include "io/input_log.h"
#include "io/result_file.h"
#include "table/cells.h"

static const char KIND[] = "fit_checkpoint";

/* Only the folder is set until a fit begins. */
struct tw_checkpoint {
    tw_shelf shelf;
    tw_checkpoint_folder *folder;
    size_t number; /* from 1 */
    const char *path;
    tw_checkpoint_terms terms;
    tw_digits formulas, start; /* fingerprints */
    double restarts;
    /* The coefficients: as the fit notes them, as the file had them, and those that it started again from. */
    double *latest, *found, *restart;
    tw_recording recording;
};

static size_t coefficient_count(const struct tw_checkpoint *self)
{
    return self->terms.count + self->terms.more_count;
}

tw_status tw_checkpoint_open(tw_call *call, tw_request *request, uint64_t *seed, tw_error *err)
{
    if (call->shared.checkpoint == NULL) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(request->arena, request->checkpoint, 1));
    TW_CHECK(TW_NEW(request->arena, request->checkpoint->folder, 1));
    TW_CHECK(tw_checkpoint_folder_open(request->arena, call, *seed, request->checkpoint->folder, err));
    *seed = request->checkpoint->folder->seed;
    return TW_OK;
}

void tw_checkpoint_close(const tw_request *request)
{
    if (request->checkpoint != NULL && request->checkpoint->folder != NULL) {
        tw_checkpoint_folder_close(request->checkpoint->folder);
    }
}

tw_status tw_checkpoint_meet(const tw_request *request, const tw_data *data, tw_error *err)
{
    return request->checkpoint != NULL
               ? tw_checkpoint_folder_meet(request->checkpoint->folder, data, request->run, err)
               : TW_OK;
}

static tw_status reel_path(tw_arena *arena, const tw_shelf *shelf, size_t tape, size_t reel, const char **out)
{
    const struct tw_checkpoint *self = (const struct tw_checkpoint *)shelf;
    return tw_printf(arena, out, "%s/checkpoint-fit-%zu-%zu-%zu.reel", self->folder->path, self->number,
                     tape + 1, reel + 1);
}

static tw_status load_reel(const tw_shelf *shelf, size_t tape, size_t reel, tw_arena *arena, tw_slice *out,
                           tw_error *err)
{
    const char *path = NULL;
    char *bytes = NULL;
    TW_CHECK(reel_path(arena, shelf, tape, reel, &path));
    TW_CHECK(tw_path_exists(path) ? tw_file_read(arena, path, &bytes, &out->bytes, err) : TW_OK);
    out->at = bytes;
    return TW_OK;
}

static tw_status save_reel(const tw_shelf *shelf, size_t tape, size_t reel, tw_slice bytes, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    const char *path = NULL;
    TW_TRY(reel_path(&scratch, shelf, tape, reel, &path));
    TW_TRY(bytes.bytes <= TW_MOST_FILE_BYTES
               ? tw_file_write(path, bytes.at, bytes.bytes, err)
               : tw_fail(err, TW_BAD_INPUT, "%s would be over the limit of 2 GB. Leave out --checkpoint.",
                         path));
done:
    tw_arena_free(&scratch);
    return status;
}

static tw_status add_table(const struct tw_checkpoint *self, bool named, const double *latest,
                           tw_result *file)
{
    const tw_checkpoint_terms *terms = &self->terms;
    const size_t first = named ? 0 : terms->count;
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(file, named ? "coefficients" : terms->more,
                                 named ? terms->count : terms->more_count, &table));
    TW_CHECK(named ? tw_table_copy_texts(table, "term", terms->names) : TW_OK);
    TW_CHECK(tw_table_copy_numbers(table, "latest", TW_REAL, latest + first));
    return tw_table_copy_numbers(table, "restart", TW_REAL, self->restart + first);
}

static tw_status save_coefficients(const tw_shelf *shelf, const double *latest, tw_error *err)
{
    const struct tw_checkpoint *self = (const struct tw_checkpoint *)shelf;
    tw_status status = TW_OK;
    tw_result *file = NULL;
    TW_CHECK(tw_result_new(KIND, &file));
    TW_TRY(tw_result_add_text(file, "formulas", self->formulas.text));
    TW_TRY(tw_result_add_text(file, "start", self->start.text));
    TW_TRY(tw_result_add_number(file, "restarts", TW_INTEGER, self->restarts));
    TW_TRY(add_table(self, true, latest, file));
    TW_TRY(self->terms.more != NULL ? add_table(self, false, latest, file) : TW_OK);
    TW_TRY(tw_checkpoint_file_write(self->folder, file, self->path, err));
done:
    tw_result_destroy(file);
    return status;
}

static void read_column(const tw_result *file, const char *name, const char *column, size_t count,
                        double *out)
{
    const tw_table *table = name != NULL ? tw_result_get_table(file, name) : NULL;
    const double *cells = tw_table_numbers(table, column);
    if (table != NULL && cells != NULL && table->rows == count) {
        memcpy(out, cells, count * sizeof *out);
    }
}

static void read_coefficients(const struct tw_checkpoint *self, const tw_result *file, const char *column,
                              double *out)
{
    read_column(file, "coefficients", column, self->terms.count, out);
    read_column(file, self->terms.more, column, self->terms.more_count, out + self->terms.count);
}

static bool has_any(const double *coefficients, size_t count)
{
    bool any = false;
    for (size_t k = 0; k < count; k++) {
        any |= isfinite(coefficients[k]);
    }
    return any;
}

/* Gives up the tapes, and goes on from the furthest that the fit is known to have got. */
static void start_again(struct tw_checkpoint *self)
{
    const size_t count = coefficient_count(self);
    const double *best = has_any(self->found, count) ? self->found : self->latest;
    memcpy(self->restart, best, count * sizeof *best);
    memcpy(self->latest, self->restart, count * sizeof *best);
    self->restarts++;
}

/* A later step of a selection may be another fit than it was, if a step before it ran out of time. It then
 * starts afresh. */
static tw_status take_file(struct tw_checkpoint *self, const tw_result *file, bool later_step, tw_error *err)
{
    const bool same_version = tw_snapshot_has_text(file, "version", TW_VERSION);
    const bool same_start = tw_snapshot_has_text(file, "start", self->start.text);
    if (!same_start && !later_step) {
        return tw_checkpoint_folder_refuse(self->folder, "a call with other coefficients in --start.", err);
    }
    if (!tw_snapshot_has_text(file, "formulas", self->formulas.text) || (!same_start && same_version)) {
        return TW_OK;
    }
    self->restarts = fmax(tw_result_get_number(file, "restarts"), 0);
    read_coefficients(self, file, "restart", self->restart);
    read_coefficients(self, file, "latest", self->found);
    read_coefficients(self, file, "latest", self->latest);
    if (!same_version) {
        start_again(self);
    }
    return TW_OK;
}

static size_t fit_number(const tw_request *request)
{
    size_t group = 0;
    while (request->whole != NULL && request->whole->groups[group] != request->group) {
        group++;
    }
    return request->whole != NULL ? group + 1 : ++request->checkpoint->folder->fits;
}

static tw_status open_fit(struct tw_checkpoint *self, const tw_request *request, tw_error *err)
{
    const size_t count = coefficient_count(self);
    uint64_t formulas = 0;
    for (size_t k = 1; k < request->arguments.count; k++) {
        formulas = tw_fingerprint_text(formulas, request->arguments.items[k]);
    }
    self->formulas = tw_hash_digits(formulas);
    self->start = tw_hash_digits(
        tw_fingerprint_numbers(0, self->terms.start, self->terms.start != NULL ? self->terms.count : 0));
    self->number = fit_number(request);
    TW_CHECK(tw_printf(request->arena, &self->path, "%s/checkpoint-fit-%zu.json", self->folder->path,
                       self->number));
    TW_CHECK(TW_NEW(request->arena, self->latest, 3 * count));
    for (size_t k = 0; k < 3 * count; k++) {
        self->latest[k] = NAN;
    }
    self->found = self->latest + count;
    self->restart = self->found + count;
    tw_result *file = NULL;
    tw_status status = tw_checkpoint_file_read(self->path, KIND, &file, err);
    if (status == TW_OK && file != NULL) {
        status = take_file(self, file, request->whole == NULL && self->number > 1, err);
    }
    tw_result_destroy(file);
    return status;
}

static uint64_t lineage(const struct tw_checkpoint *self)
{
    const char *const texts[] = {TW_VERSION, self->folder->call, self->folder->data.text, self->formulas.text,
                                 self->start.text};
    const double numbers[] = {(double)self->folder->seed, (double)self->number, self->restarts};
    uint64_t hash = tw_fingerprint_numbers(0, numbers, TW_COUNT(numbers));
    for (size_t k = 0; k < TW_COUNT(texts); k++) {
        hash = tw_fingerprint_text(hash, texts[k]);
    }
    return tw_fingerprint_numbers(hash, self->restart, coefficient_count(self));
}

tw_status tw_checkpoint_begin(const tw_request *request, tw_checkpoint_terms terms, const double **restart,
                              tw_error *err)
{
    struct tw_checkpoint *self = request->checkpoint;
    *restart = NULL;
    if (self == NULL) {
        return TW_OK;
    }
    self->terms = terms;
    TW_CHECK(self->number == 0 ? open_fit(self, request, err) : TW_OK);
    *restart = has_any(self->restart, coefficient_count(self)) ? self->restart : NULL;
    self->shelf = (tw_shelf){load_reel, save_reel, save_coefficients, lineage(self), self->folder->every};
    return tw_recorder_new(&self->shelf, self->latest, coefficient_count(self), &request->run->recorder);
}

static tw_status attempt(const tw_command *command, const tw_request *request, tw_result *result,
                         tw_error *err)
{
    const tw_status status = command->run(request, result, err);
    tw_recorder *recorder = request->run->recorder;
    request->run->recorder = NULL;
    return tw_recorder_close(recorder, status, &request->checkpoint->recording, err);
}

static void clear(tw_result *result)
{
    tw_result_destroy(result->data);
    result->data = NULL;
    result->values->count = result->table_count = result->note_count = 0;
}

static tw_status remark(const struct tw_checkpoint *self, tw_run *run, tw_status status, tw_result *result,
                        tw_error *err)
{
    const bool late = self->number > 0 && tw_run_out_of_time(run);
    const char *advice = self->recording.advanced
                             ? "To go on from the checkpoint, repeat the call as it is."
                             : "This call added nothing to the checkpoint, so the next needs more time.";
    if (late && status == TW_NO_ESTIMATE) {
        tw_error_append(err, "\n%s", advice);
    } else if (late && status == TW_OK) {
        tw_run_message(run, "The time ran out. %s", advice);
    }
    if (status != TW_OK || !has_any(self->restart, coefficient_count(self))) {
        return status;
    }
    return tw_result_add_note(
        result, "The fit started again from the coefficients in a checkpoint that another version or build "
                "of tiewise made. So its seed alone gives it only to within the Monte Carlo error.");
}

tw_status tw_checkpoint_run(const tw_command *command, const tw_request *request, tw_result *result,
                            tw_error *err)
{
    if (request->checkpoint == NULL) {
        return command->run(request, result, err);
    }
    struct tw_checkpoint self = {.folder = request->checkpoint->folder};
    tw_request own = *request;
    own.checkpoint = &self;
    tw_status status = attempt(command, &own, result, err);
    if (self.recording.diverged) {
        start_again(&self);
        clear(result);
        status = attempt(command, &own, result, err);
    }
    if (self.recording.diverged) {
        return tw_fail(err, TW_FAILED,
                       "The checkpoint in %s does not match this fit. Delete it, and the fit starts again.",
                       self.folder->path);
    }
    return remark(&self, request->run, status, result, err);
}

tw_status tw_checkpoint_test(const tw_request *request, const tw_subcall *call, tw_result **out,
                             tw_error *err)
{
    if (request->checkpoint == NULL) {
        return tw_subcall_run(request, call, out, err);
    }
    const tw_checkpoint_folder *folder = request->checkpoint->folder;
    const char *path = NULL;
    const tw_table *fitted = tw_result_get_table(call->fit, "coefficients");
    uint64_t hash = tw_fingerprint_text(0, tw_result_get_text(call->fit, "formula"));
    hash = tw_fingerprint_numbers(hash, tw_table_numbers(fitted, "estimate"), fitted->rows);
    for (size_t k = 0; k < call->setting_count; k++) {
        hash = tw_fingerprint_text(hash, call->settings[k].value);
    }
    TW_CHECK(tw_printf(request->arena, &path, "%s/checkpoint-test-%s.json", folder->path,
                       tw_hash_digits(hash).text));
    TW_CHECK(tw_checkpoint_file_read(path, call->command, out, err));
    if (*out != NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_subcall_run(request, call, out, err));
    return tw_checkpoint_file_write(folder, *out, path, err);
}
