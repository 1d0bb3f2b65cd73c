/* Which columns of a survey name other respondents, and by which column they name them. */
#include <string.h>

#include "import/import.h"

/* Forms put the respondent among their first few questions. */
enum { MOST_ID_COLUMNS_TRIED = 12 };

bool tw_speaks_of_naming(const char *heading)
{
    static const char *const stems[] = {"friend",  "nom",  "name",    "alter",
                                        "partner", "advi", "contact", "choice"};
    bool found = false;
    for (size_t k = 0; k < TW_COUNT(stems); k++) {
        found |= strcasestr(heading, stems[k]) != NULL;
    }
    return found;
}

tw_status tw_imported_nominees(tw_arena *arena, const tw_imported *file, size_t column, tw_nominees *out)
{
    const char **ids = NULL;
    const size_t count = file->sheet.count - file->header;
    TW_CHECK(TW_NEW(arena, ids, count));
    for (size_t k = 0; k < count; k++) {
        ids[k] = tw_sheet_cell(&file->sheet, k + file->header, column);
    }
    return tw_nominees_new(arena, ids, count, out);
}

tw_status tw_count_named(const tw_imported *file, const tw_family *family, tw_nominees *nominees,
                         tw_id_tally *out)
{
    *out = (tw_id_tally){0};
    for (size_t row = file->header; row < file->sheet.count; row++) {
        const char *before = "";
        for (size_t c = 0; c < family->count; c++) {
            const char *cell = tw_sheet_cell(&file->sheet, row, family->columns[c]);
            TW_CHECK(tw_nominees_split(nominees, cell));
            const size_t known_before = out->known;
            for (size_t k = 0; k < nominees->named.count; k++) {
                const char *text = nominees->named.items[k];
                const bool known = tw_nominee_id(nominees, text) != NULL;
                out->filled += known || !tw_names_nobody(text);
                out->known += known;
                out->numbers += tw_is_number(text);
                out->repeats += known && strcmp(text, before) == 0;
            }
            out->lists += out->known > known_before + 1;
            before = cell;
        }
    }
    return TW_OK;
}

static bool is_numbered(const tw_imported *file, size_t column)
{
    for (size_t k = 0; k < file->family_count && file->families[k].count > 1; k++) {
        for (size_t c = 0; c < file->families[k].count; c++) {
            if (file->families[k].columns[c] == column) {
                return true;
            }
        }
    }
    return false;
}

/* Those whose heading speaks of naming, each as a family by itself. */
static tw_status add_single_columns(tw_arena *arena, tw_imported *file)
{
    for (size_t c = 0; c < file->sheet.width; c++) {
        const char *heading = tw_imported_heading(file, c);
        if (tw_speaks_of_naming(heading) && !is_numbered(file, c)) {
            tw_family *family = &file->families[file->family_count++];
            *family = (tw_family){.name = heading, .count = 1};
            TW_CHECK(TW_NEW(arena, family->columns, 1));
            family->columns[0] = c;
        }
    }
    return TW_OK;
}

/* Marks the families that mostly hold values of that column. A single column must also have lists, or it
 * would be an edge list's. */
static tw_status mark_naming(tw_imported *file, size_t column, bool *any)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_nominees nominees;
    *any = false;
    TW_TRY(tw_imported_nominees(&scratch, file, column, &nominees));
    /* Ids may repeat between groups or waves, but a score repeats all the time. */
    const bool distinct = column == file->id || 10 * nominees.ids.count >= 9 * (file->sheet.count - 1);
    for (tw_family *family = file->families; family < file->families + file->family_count; family++) {
        tw_id_tally seen = {0};
        const bool other = family->count > 1 || family->columns[0] != column;
        TW_TRY(distinct && other ? tw_count_named(file, family, &nominees, &seen) : TW_OK);
        family->chosen = seen.known > 0 && 2 * seen.known >= seen.filled &&
                         (family->count > 1 || seen.lists > 0) &&
                         (column == file->id || tw_speaks_of_naming(family->name));
        *any |= family->chosen;
    }
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_find_respondents(tw_arena *arena, tw_imported *file, size_t *id)
{
    bool any = false;
    *id = file->id;
    TW_CHECK(add_single_columns(arena, file));
    TW_CHECK(file->family_count > 0 ? mark_naming(file, file->id, &any) : TW_OK);
    for (size_t c = 0; file->family_count > 0 && !any && c < file->sheet.width && c < MOST_ID_COLUMNS_TRIED;
         c++) {
        TW_CHECK(c != file->id && !is_numbered(file, c) ? mark_naming(file, c, &any) : TW_OK);
        *id = any ? c : *id;
    }
    size_t kept = 0;
    for (size_t k = 0; k < file->family_count; k++) {
        file->families[kept] = file->families[k];
        const bool keep = file->families[k].count > 1 || file->families[k].chosen;
        file->families[kept].chosen = false;
        kept += keep;
    }
    file->family_count = kept;
    return TW_OK;
}
