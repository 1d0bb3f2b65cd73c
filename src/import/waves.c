/* Which files are the waves of one network or covariate. */
#include <stdlib.h>
#include <string.h>

#include "import/import.h"

static const char digits[] = "0123456789";

/* In how many numbers two paths differ; SIZE_MAX if they differ in anything else. */
static size_t count_differences(const char *a, const char *b)
{
    size_t differences = 0;
    while (*a != '\0' || *b != '\0') {
        const size_t left = strspn(a, digits);
        const size_t right = strspn(b, digits);
        if ((left == 0 || right == 0) && *a != *b) {
            return SIZE_MAX;
        }
        differences += left != right || strncmp(a, b, left) != 0;
        a += left > 0 ? left : 1;
        b += right > 0 ? right : 1;
    }
    return differences;
}

bool tw_imported_are_waves(const tw_imported *a, const tw_imported *b)
{
    return a == b || (a->role == b->role && a->role != TW_ROLE_SPELLS && a->wave == TW_NOT_FOUND &&
                      a->second_mode == b->second_mode && count_differences(a->path, b->path) != SIZE_MAX);
}

/* Whether b's senders, or its receivers in an edge list, include one of a's senders. */
static tw_status share_senders(const tw_imported *a, const tw_imported *b, bool *shared)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_index senders = {.arena = &scratch};
    size_t ends[2][2] = {{a->id}, {b->id, b->id}};
    if (a->role == TW_ROLE_EDGES) {
        tw_imported_ends(a, ends[0]);
        tw_imported_ends(b, ends[1]);
    }
    *shared = a == b || (a->role != TW_ROLE_EDGES && a->role != TW_ROLE_NOMINATIONS) ||
              a->sheet.count == a->header || b->sheet.count == b->header;
    for (size_t row = a->header, number = 0; !*shared && row < a->sheet.count; row++) {
        const char *id = tw_sheet_cell(&a->sheet, row, ends[0][0]);
        TW_TRY(tw_index_add(&senders, id, strlen(id), &number));
    }
    for (size_t k = 2 * (size_t)b->header; !*shared && k < 2 * b->sheet.count; k++) {
        const char *id = tw_sheet_cell(&b->sheet, k / 2, ends[1][k % 2]);
        *shared = tw_index_find(&senders, id, strlen(id)) != TW_NOT_FOUND;
    }
done:
    tw_arena_free(&scratch);
    return status;
}

static int by_version(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

tw_status tw_imported_waves(const tw_import *import, const tw_imported *file, tw_words *out, tw_error *err)
{
    *out = (tw_words){0};
    TW_CHECK(TW_NEW(import->arena, out->items, import->count));
    for (const tw_imported *other = import->files; other < import->files + import->count; other++) {
        if (!tw_imported_are_waves(file, other)) {
            continue;
        }
        if (other < file) {
            return TW_OK;
        }
        const bool twice = count_differences(file->path, other->path) > 1;
        bool shared = false;
        TW_CHECK(share_senders(file, other, &shared));
        if (twice || !shared) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s and %s could be waves or separate groups, since %s. Import each group by itself, "
                "and list their manifests under groups.",
                file->path, other->path,
                twice ? "their names differ in two numbers" : "they have no ids in common");
        }
        out->items[out->count++] = other->path;
    }
    qsort((void *)out->items, out->count, sizeof *out->items, by_version);
    return TW_OK;
}
