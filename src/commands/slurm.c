/* Users' text reaches the scripts only as quoted words, never in a comment or an #SBATCH line. */
#include "commands/slurm.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/locate.h"
#include "commands/part_files.h"
#include "io/cell.h"
#include "io/file.h"
#include "io/held.h"
#include "report/text.h"

#define SUBMITTED "Submitted the array and its merge: "

typedef struct {
    const tw_call *call;
    const tw_request *request;
    bool fills_folder;   /* --out is a folder, in which the command keeps its own parts */
    const char *folder;  /* of the scripts and logs */
    const char *program; /* tiewise, as the nodes call it */
    char working_folder[PATH_MAX];
} array;

tw_status tw_slurm_check(const tw_shared_options *shared, tw_error *err)
{
    if (shared->slurm == 0) {
        return shared->sbatch.count == 0 && !shared->no_submit
                   ? TW_OK
                   : tw_fail(err, TW_BAD_INPUT, "--sbatch and --no-submit go with --slurm N. Add it.");
    }
    if (shared->shard != NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--slurm and --shard conflict; keep one. --slurm runs every shard.");
    }
    if (shared->csv != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "--slurm returns before there are tables. Leave out --csv.");
    }
    if (shared->out == NULL) {
        return tw_fail(err, TW_BAD_INPUT, "--slurm needs a place for the result. Add --out.");
    }
    for (size_t k = 0; k < shared->sbatch.count; k++) {
        const char *option = shared->sbatch.items[k] + strspn(shared->sbatch.items[k], "-");
        const size_t length = strspn(option, "abcdefghijklmnopqrstuvwxyz-");
        tw_error name;
        tw_error_set(&name, "%.*s", (int)length, option);
        if (length < 2 || (option[length] != '\0' && option[length] != '=')) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "--sbatch takes one long option of sbatch, as in --sbatch time=2:00:00, not '%.80s'. "
                "Repeat it for each.",
                shared->sbatch.items[k]);
        }
        if (tw_is_one_of(name.message, "array dependency wrap parsable ")) {
            return tw_fail(err, TW_BAD_INPUT,
                           "--sbatch cannot set %s, which tiewise does. Use --no-submit, and edit submit.sh.",
                           name.message);
        }
    }
    return TW_OK;
}

/* The one that came with this library, so that the nodes run the same version; else that on their PATH. */
static tw_status find_program(tw_arena *arena, const char **out, tw_error *err)
{
    static const char *const PLACES[] = {"../bin/tiewise", "../tiewise"};
    char path[PATH_MAX];
    if (realpath("/proc/self/exe", path) != NULL && strcmp(tw_path_name(path), "tiewise") == 0) {
        return tw_printf(arena, out, "%s", path);
    }
    for (size_t k = 0; k < TW_COUNT(PLACES); k++) {
        TW_CHECK(tw_locate(arena, PLACES[k], out, err));
        if (access(*out, X_OK) == 0 && !tw_path_is_folder(*out)) {
            return TW_OK;
        }
    }
    *out = "tiewise";
    return TW_OK;
}

static void add_word(tw_text *script, const char *before, const char *word)
{
    tw_text_add(script, before);
    tw_shell_add_word(script, word);
}

static void start_job(const array *self, const char *name, const char *log, tw_text *script)
{
    tw_text_printf(script, "#!/bin/sh\n#SBATCH --job-name=tiewise-%s\n#SBATCH --output=%s\n", name, log);
    add_word(script, "set -e\ncd ", self->working_folder);
    add_word(script, "\nexec ", self->program);
    tw_text_printf(script, " %s --threads=\"${SLURM_CPUS_PER_TASK:-1}\"", name);
}

static void write_array(const array *self, tw_text *script)
{
    const char *command = self->call->command->name;
    start_job(self, command, "part-%a.log", script);
    tw_text_printf(script, " --shard=\"$SLURM_ARRAY_TASK_ID/%zu\"", self->request->shard.count);
    add_word(script, " --out=", self->fills_folder ? self->request->out : self->folder);
    tw_text_add(script, self->fills_folder ? "" : "\"/part-$SLURM_ARRAY_TASK_ID.json\"");
    tw_text_printf(script, " \\\n   %s\n",
                   self->request->command_line + strlen("tiewise ") + strlen(command));
}

static void write_merge(const array *self, tw_text *script)
{
    start_job(self, "merge", "merge.log", script);
    if (!self->fills_folder) {
        add_word(script, " --out=", self->request->out);
    }
    if (self->request->plot != NULL) {
        add_word(script, " --plot=", self->request->plot);
    }
    add_word(script, " -- ", self->fills_folder ? self->request->out : self->folder);
    tw_text_add(script, "\n");
}

/* The merge runs however the array ends, so that its log names the parts that are missing. */
static void write_submit(const array *self, tw_text *script)
{
    const tw_shared_options *shared = &self->call->shared;
    tw_text_add(script, "#!/bin/sh\nset -e\nCDPATH= cd -- \"$(dirname -- \"$0\")\"\n"
                        "# Slurm reads % as a pattern anywhere in the path of a log.\n"
                        "logs=$(pwd -P | sed 's/%/%%/g')\nset -- --parsable");
    if (shared->threads > 0) {
        tw_text_printf(script, " --cpus-per-task=%lld", (long long)shared->threads);
    }
    for (size_t k = 0; k < shared->sbatch.count; k++) {
        add_word(script, " --", shared->sbatch.items[k] + strspn(shared->sbatch.items[k], "-"));
    }
    tw_text_printf(script,
                   "\narray=$(sbatch --output=\"$logs/part-%%a.log\" \"$@\" --array=1-%zu array.sh)\n",
                   self->request->shard.count);
    tw_text_add(
        script,
        "array=${array%%;*}\n"
        "merge=$(sbatch --output=\"$logs/merge.log\" \"$@\" --dependency=\"afterany:$array\" merge.sh) ||\n"
        "    { scancel \"$array\"; exit 1; }\n"
        "echo \"" SUBMITTED "$array ${merge%%;*}\"\n");
}

static tw_status save_script(const array *self, const char *name, void (*compose)(const array *, tw_text *),
                             const char **path, tw_error *err)
{
    tw_text script = {.arena = self->request->arena};
    const char *bytes = NULL;
    compose(self, &script);
    TW_CHECK(tw_text_finish(&script, &bytes));
    TW_CHECK(tw_printf(script.arena, path, "%s/%s", self->folder, name));
    return tw_file_write(*path, bytes, script.length, err);
}

/* Gives an errno, or 0. */
static int run_script(const char *script, const char *log)
{
    char *const words[] = {"sh", "--", (char *)script, NULL};
    posix_spawn_file_actions_t files;
    pid_t child = 0;
    int code = posix_spawn_file_actions_init(&files);
    if (code != 0) {
        return code;
    }
    code = posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    code = code != 0 ? code : posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    code = code != 0 ? code : posix_spawn(&child, "/bin/sh", &files, NULL, words, environ);
    posix_spawn_file_actions_destroy(&files);
    while (code == 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return code;
}

static tw_status submit(const array *self, const char *script, tw_result *result, tw_error *err)
{
    const char *log = NULL;
    char *said = NULL;
    size_t length = 0;
    TW_CHECK(tw_printf(self->request->arena, &log, "%s/submit.log", self->folder));
    const int code = run_script(script, log);
    if (code != 0) {
        return tw_fail(err, TW_FAILED, "Cannot run %s: %s.", script, strerror(code));
    }
    TW_CHECK(tw_file_read(self->request->arena, log, &said, &length, err));
    char *numbers = strstr(said, SUBMITTED);
    if (numbers == NULL) {
        return tw_fail(err, TW_FAILED,
                       "Slurm did not take the jobs:\n%.1200s\nOn a login node, mend that and run sh %s.",
                       said, script);
    }
    TW_CHECK(
        tw_result_add_number(result, "array_job", TW_INTEGER, strtod(numbers + strlen(SUBMITTED), &numbers)));
    return tw_result_add_number(result, "merge_job", TW_INTEGER, strtod(numbers, NULL));
}

static tw_status check_inputs(const array *self, tw_error *err)
{
    const tw_request *request = self->request;
    tw_result *nothing = NULL;
    for (const tw_held *held = request->run->held; held != NULL; held = held->next) {
        if (held->kind != TW_HELD_FOLDER) {
            return tw_fail(err, TW_BAD_INPUT, "Slurm's jobs read files. Save '%s', and give its path.",
                           held->name);
        }
    }
    TW_CHECK(tw_result_new(self->call->command->name, &nothing));
    const tw_status status = self->call->command->run(request, nothing, err);
    tw_result_destroy(nothing);
    return status;
}

static tw_status describe(const array *self, const char *script, tw_result *result)
{
    tw_text out = {.arena = &result->arena};
    const size_t parts = self->request->shard.count;
    result->kind = "slurm";
    TW_CHECK(tw_result_add_number(result, "parts", TW_INTEGER, (double)parts));
    TW_CHECK(tw_result_add_text(result, "folder", self->folder));
    if (self->call->shared.no_submit) {
        tw_show_paragraph(&out, "Wrote the scripts for %zu parts and their merge. Submit them with: sh %s",
                          parts, script);
    } else {
        tw_show_paragraph(&out, "Submitted %zu parts as job %.0f, and their merge as job %.0f.", parts,
                          tw_result_get_number(result, "array_job"),
                          tw_result_get_number(result, "merge_job"));
    }
    tw_show_paragraph(&out, "The result will be in %s, and the logs in %s.", self->request->out,
                      self->folder);
    return tw_text_finish(&out, &result->document);
}

tw_status tw_slurm_run(const tw_call *call, const tw_request *request, tw_result *result, tw_error *err)
{
    array self = {.call = call, .request = request, .fills_folder = call->command->shared & TW_SAVES_FOLDER};
    const char *script = NULL;
    TW_CHECK(check_inputs(&self, err));
    if (getcwd(self.working_folder, sizeof self.working_folder) == NULL) {
        return tw_fail(err, TW_FAILED, "Cannot tell the working folder: %s.", strerror(errno));
    }
    if (strchr(request->out, '\\') != NULL ||
        (request->out[0] != '/' && strchr(self.working_folder, '\\') != NULL)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "Slurm cannot write logs to a path with a backslash. Choose another --out.");
    }
    TW_CHECK(find_program(request->arena, &self.program, err));
    TW_CHECK(tw_path_without_slash(request->arena, request->out, &self.folder));
    TW_CHECK(
        tw_printf(request->arena, &self.folder, "%s%cslurm", self.folder, self.fills_folder ? '/' : '.'));
    TW_CHECK(tw_folder_make(self.folder, err));
    TW_CHECK(tw_part_files_remove(request->arena, self.folder, NULL, err));
    TW_CHECK(save_script(&self, "array.sh", write_array, &script, err));
    TW_CHECK(save_script(&self, "merge.sh", write_merge, &script, err));
    TW_CHECK(save_script(&self, "submit.sh", write_submit, &script, err));
    TW_CHECK(call->shared.no_submit ? TW_OK : submit(&self, script, result, err));
    return describe(&self, script, result);
}
