#include "io/bundled.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/locate.h"
#include "base/text.h"
#include "io/file.h"

static int by_name(const void *left, const void *right)
{
    return strcmp(((const tw_bundled *)left)->name, ((const tw_bundled *)right)->name);
}

tw_status tw_bundled_list(tw_arena *arena, tw_bundled **out, size_t *count, tw_error *err)
{
    tw_status status = TW_OK;
    const char *path = NULL;
    tw_bundled *sets = NULL;
    size_t capacity = 0;
    size_t found = 0;
    TW_CHECK(tw_locate(arena, TW_DATA_FROM_LIBRARY, &path, err));
    TW_CHECK(TW_RESERVE(arena, sets, capacity, 1));
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return tw_fail(err, TW_FAILED, "The bundled data sets are not at %s. Install tiewise again.", path);
    }
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        TW_TRY(TW_RESERVE(arena, sets, capacity, found + 1));
        TW_TRY(tw_printf(arena, &sets[found].name, "%s", entry->d_name));
        TW_TRY(tw_printf(arena, &sets[found].manifest, "%s/%s/data.yaml", path, entry->d_name));
        found += entry->d_name[0] != '.' && tw_path_exists(sets[found].manifest);
    }
    qsort(sets, found, sizeof *sets, by_name);
    *out = sets;
    *count = found;
done:
    (void)closedir(folder);
    return status;
}
