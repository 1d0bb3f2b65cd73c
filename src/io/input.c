#include "io/input.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "io/file.h"
#include "io/held.h"
#include "io/input_log.h"

tw_file_id tw_file_id_of(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && (S_ISREG(file.st_mode) || S_ISDIR(file.st_mode))
               ? (tw_file_id){(uint64_t)file.st_dev, (uint64_t)file.st_ino, true}
               : (tw_file_id){0};
}

bool tw_same_file(const char *path, const char *other)
{
    return tw_same_file_id(tw_file_id_of(path), tw_file_id_of(other));
}

tw_status tw_input_check(const tw_run *run, const char *path, tw_error *err)
{
    char file[PATH_MAX];
    (void)snprintf(file, sizeof file, "%.*s", (int)tw_path_before_part(path), path);
    for (size_t k = 0; k < TW_COUNT(run->outputs) && tw_held_find(run, path) == NULL; k++) {
        if (run->outputs[k] != NULL && tw_same_file(run->outputs[k], file)) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "Saving to '%s' would overwrite a file that this command reads. Choose another name.",
                run->outputs[k]);
        }
    }
    return run->inputs != NULL && tw_held_find(run, path) == NULL ? tw_input_log_add(run->inputs, path)
                                                                  : TW_OK;
}
