#include "commands/checkpoint_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "commands/snapshot_file.h"
#include "infer/tape.h"
#include "io/cell.h"
#include "io/file.h"
#include "io/result_file.h"

static const char REMEDY[] = "Delete that file, and what it held is done again.";

/* What a kill leaves of a file that was being written. */
static const char DRAFT[] = "draft";

/* A reel has no kind. */
static const struct {
    const char *pattern, *kind;
} FILES[] = {{"checkpoint-fit-[1-9]*.json", "fit_checkpoint"},
             {"checkpoint-test-????????????????.json", "test"},
             {"checkpoint-fit-[1-9]*.reel", NULL},
             {".tiewise-[1-9]*-?????????", DRAFT}};

typedef tw_status (*file_visitor)(void *context, const char *path, const char *kind, tw_error *err);

static tw_status visit_file(const char *folder, const char *name, file_visitor visit, void *context,
                            tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    const char *path = NULL;
    for (size_t k = 0; k < TW_COUNT(FILES); k++) {
        if (fnmatch(FILES[k].pattern, name, 0) == 0) {
            TW_TRY(tw_printf(&scratch, &path, "%s/%s", folder, name));
            TW_TRY(visit(context, path, FILES[k].kind, err));
        }
    }
done:
    tw_arena_free(&scratch);
    return status;
}

static tw_status visit_files(const char *folder, file_visitor visit, void *context, tw_error *err)
{
    tw_status status = TW_OK;
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        return tw_fail(err, TW_BAD_INPUT, "Cannot read the folder '%s': %s.", folder, strerror(errno));
    }
    for (const struct dirent *entry = readdir(listing); entry != NULL && status == TW_OK;
         entry = readdir(listing)) {
        status = visit_file(folder, entry->d_name, visit, context, err);
    }
    (void)closedir(listing);
    return status;
}

tw_status tw_checkpoint_folder_refuse(const tw_checkpoint_folder *self, const char *what, tw_error *err)
{
    return tw_fail(err, TW_BAD_INPUT,
                   "The checkpoint in %s is of %.1200s\nRepeat that call, give --checkpoint another folder, "
                   "or delete that one to start again.",
                   self->path, what);
}

tw_status tw_checkpoint_file_read(const char *path, const char *kind, tw_result **out, tw_error *err)
{
    return tw_path_exists(path) ? tw_snapshot_read(path, kind, REMEDY, out, err) : TW_OK;
}

tw_status tw_checkpoint_file_write(const tw_checkpoint_folder *self, tw_result *file, const char *path,
                                   tw_error *err)
{
    TW_CHECK(tw_snapshot_stamp(file));
    TW_CHECK(tw_result_add_text(file, "call", self->call));
    TW_CHECK(tw_result_add_text(file, "call_data", self->data.text));
    TW_CHECK(tw_result_add_number(file, "call_seed", TW_INTEGER, (double)self->seed));
    return tw_snapshot_write(file, path, "Leave out --checkpoint.", err);
}

typedef struct {
    tw_checkpoint_folder *folder;
    bool seeded;
} inspection;

static tw_status match_call(inspection *self, const tw_result *file, const char *path, tw_error *err)
{
    tw_checkpoint_folder *folder = self->folder;
    const char *call = tw_result_get_text(file, "call");
    const char *data = tw_result_get_text(file, "call_data");
    const double seed = tw_result_get_number(file, "call_seed");
    tw_error what;
    if (call == NULL || data == NULL || strlen(data) >= sizeof folder->data.text ||
        !(seed >= 0 && seed < 0x1p53)) {
        return tw_snapshot_refuse(path, REMEDY, err);
    }
    if (strcmp(call, folder->call) != 0) {
        tw_error_set(&what, "another formula or other options:\n  %s", call);
        return tw_checkpoint_folder_refuse(folder, what.message, err);
    }
    if (self->seeded && (uint64_t)seed != folder->seed) {
        tw_error_set(&what, "a call with the seed %.0f.", seed);
        return tw_checkpoint_folder_refuse(folder, what.message, err);
    }
    if (folder->resumes && strcmp(data, folder->data.text) != 0) {
        return tw_checkpoint_folder_refuse(folder, "more than one data set.", err);
    }
    memcpy(folder->data.text, data, strlen(data) + 1);
    folder->seed = (uint64_t)seed;
    folder->resumes = self->seeded = true;
    return TW_OK;
}

static tw_status inspect(void *context, const char *path, const char *kind, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_result *file = NULL;
    if (kind == DRAFT) {
        return TW_OK;
    }
    if (kind != NULL) {
        TW_TRY(tw_snapshot_read(path, kind, REMEDY, &file, err));
        TW_TRY(match_call(context, file, path, err));
    } else {
        char *bytes = NULL;
        size_t length = 0;
        TW_TRY(tw_file_read(&scratch, path, &bytes, &length, err));
        TW_TRY(tw_reel_is_whole((tw_slice){bytes, length}) ? TW_OK : tw_snapshot_refuse(path, REMEDY, err));
    }
done:
    tw_result_destroy(file);
    tw_arena_free(&scratch);
    return status;
}

/* The data have a fingerprint, and so does a start; the paths of their files may change. */
static bool bears_on_result(const tw_call *call, size_t k)
{
    const tw_option_group group = call->options[k].group;
    return call->typed[k] != NULL && (group == TW_GROUP_COMMAND || group == TW_GROUP_DATA) &&
           !tw_is_one_of(call->options[k].option->name, "time_limit nodes encoding ");
}

/* The options are in the order of their names, which no later version changes. */
static tw_status describe_call(tw_arena *arena, tw_call *call, const char **out)
{
    tw_text line = {.arena = arena};
    tw_text_printf(&line, "%s DATA", call->command->name);
    for (size_t k = 1; k < call->arguments.count; k++) {
        tw_text_add(&line, " ");
        tw_shell_add_word(&line, call->arguments.items[k]);
    }
    for (const char *last = "";;) {
        const char *name = NULL;
        for (size_t k = 0; k < call->option_count; k++) {
            const char *own = call->options[k].option->name;
            name =
                bears_on_result(call, k) && strcmp(own, last) > 0 && (name == NULL || strcmp(own, name) < 0)
                    ? own
                    : name;
        }
        if (name == NULL) {
            return tw_text_finish(&line, out);
        }
        if (strcmp(name, "start") == 0) {
            tw_text_add(&line, " --start FIT");
        } else {
            TW_CHECK(tw_call_write_option(&line, call, tw_call_find_option(call, name)));
        }
        last = name;
    }
}

/* Two calls would write over each other's progress. A file system without locks goes unguarded. */
static tw_status lock_folder(tw_checkpoint_folder *self, tw_error *err)
{
    self->lock = open(self->path, O_RDONLY | O_CLOEXEC);
    return self->lock >= 0 && flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
               ? tw_fail(err, TW_BAD_INPUT,
                         "A call that is still running keeps its checkpoint in %s. Wait for it, or give "
                         "--checkpoint another folder.",
                         self->path)
               : TW_OK;
}

void tw_checkpoint_folder_close(const tw_checkpoint_folder *self)
{
    if (self->lock >= 0) {
        (void)flock(self->lock, LOCK_UN); /* also for a child that a host program has forked */
        (void)close(self->lock);
    }
}

tw_status tw_checkpoint_folder_open(tw_arena *arena, tw_call *call, uint64_t seed, tw_checkpoint_folder *out,
                                    tw_error *err)
{
    const tw_shared_options *shared = &call->shared;
    *out = (tw_checkpoint_folder){.every = shared->checkpoint_every, .seed = seed, .lock = -1};
    TW_CHECK(tw_folder_make(shared->checkpoint, err));
    TW_CHECK(tw_path_without_slash(arena, shared->checkpoint, &out->path));
    TW_CHECK(lock_folder(out, err));
    TW_CHECK(describe_call(arena, call, &out->call));
    return visit_files(out->path, inspect,
                       &(inspection){out, call->typed[tw_call_find_option(call, "seed")] != NULL}, err);
}

tw_status tw_checkpoint_folder_meet(tw_checkpoint_folder *self, const tw_data *data, tw_run *run,
                                    tw_error *err)
{
    tw_result *packed = NULL;
    TW_CHECK(tw_data_pack(data, &packed));
    const tw_digits fingerprint = tw_result_checksum(packed);
    tw_result_destroy(packed);
    if (self->resumes && strcmp(fingerprint.text, self->data.text) != 0) {
        return tw_checkpoint_folder_refuse(self, "a call on other data.", err);
    }
    self->data = fingerprint;
    if (self->resumes) {
        tw_run_message(run, "Read the checkpoint in %s: resuming, with the seed %llu.", self->path,
                       (unsigned long long)self->seed);
    } else {
        tw_run_message(
            run, "Saved progress goes in %s, and may hold ties of the data. To resume, repeat the call.",
            self->path);
    }
    return TW_OK;
}

static tw_status remove_file(void *context, const char *path, const char *kind, tw_error *err)
{
    (void)context;
    (void)kind;
    return tw_file_remove(path, err);
}

tw_status tw_checkpoint_folder_remove(const char *path, tw_error *err)
{
    TW_CHECK(tw_path_is_folder(path) ? visit_files(path, remove_file, NULL, err) : TW_OK);
    (void)rmdir(path);
    return TW_OK;
}
