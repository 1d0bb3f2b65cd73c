#include "commands/part_files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "io/file.h"
#include "io/held.h"

static int is_part(const struct dirent *entry)
{
    return fnmatch("part-*.json", entry->d_name, 0) == 0;
}

static tw_status add_path(tw_arena *arena, const char *folder, const char *name, tw_strings *paths,
                          size_t *capacity)
{
    TW_CHECK(TW_RESERVE(arena, paths->items, *capacity, paths->count + 1));
    return tw_printf(arena, &paths->items[paths->count++], "%s%s%s", folder, name[0] != '\0' ? "/" : "",
                     name);
}

/* Adds the paths of the folder's files part-*.json. A folder that does not exist has none. */
static tw_status part_files_in(tw_arena *arena, const char *folder, tw_strings *paths, size_t *capacity)
{
    tw_status status = TW_OK;
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_part, alphasort);
    for (int k = 0; k < count; k++) {
        status = status == TW_OK ? add_path(arena, folder, entries[k]->d_name, paths, capacity) : status;
        free(entries[k]);
    }
    free((void *)entries);
    return status;
}

tw_status tw_part_files(const tw_request *request, tw_strings *out, tw_error *err)
{
    size_t capacity = 0;
    for (size_t k = 0; k < request->arguments.count; k++) {
        const char *name = request->arguments.items[k];
        const char *records = NULL;
        const size_t before = out->count;
        if (tw_held_find(request->run, name) != NULL || !tw_path_is_folder(name)) {
            TW_CHECK(add_path(request->arena, name, "", out, &capacity));
            continue;
        }
        TW_CHECK(tw_printf(request->arena, &records, "%s/" TW_BATCH_RECORDS, name));
        TW_CHECK(part_files_in(request->arena, tw_path_is_folder(records) ? records : name, out, &capacity));
        if (out->count == before) {
            return tw_fail(err, TW_BAD_INPUT,
                           "The folder '%s' has no finished part. Name the files that --shard I/N saved.",
                           name);
        }
    }
    return TW_OK;
}

tw_status tw_part_files_remove(tw_arena *arena, const char *folder, const char *spared, tw_error *err)
{
    tw_strings paths = {0};
    size_t capacity = 0;
    TW_CHECK(part_files_in(arena, folder, &paths, &capacity));
    for (size_t k = 0; k < paths.count; k++) {
        const bool stays = spared != NULL && strstr(tw_path_name(paths.items[k]), spared) != NULL;
        TW_CHECK(stays ? TW_OK : tw_file_remove(paths.items[k], err));
    }
    return TW_OK;
}
