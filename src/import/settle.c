/* The roles that only the other files can settle, by where each file's ids recur. */
#include <math.h>
#include <string.h>

#include "import/import.h"
#include "io/records.h"

static bool has_id(const tw_imported *file, const char *id)
{
    return tw_index_find(&file->ids, id, strlen(id)) != TW_NOT_FOUND ||
           tw_index_find(&file->ids, id, tw_id_length(id)) != TW_NOT_FOUND;
}

static bool is_table(const tw_imported *file)
{
    return file->role == TW_ROLE_UNKNOWN || file->role == TW_ROLE_NODES ||
           file->role == TW_ROLE_NOMINATIONS || file->role == TW_ROLE_SECOND_MODE;
}

static tw_id_tally count_ids(const tw_imported *file, size_t column, const tw_imported *roster)
{
    tw_id_tally seen = {0};
    for (size_t row = file->header; row < file->sheet.count; row++) {
        const char *text = tw_sheet_cell(&file->sheet, row, column);
        if (text[0] != '\0' && !tw_spells_missing(text)) {
            seen.filled++;
            seen.known += has_id(roster, text);
            seen.numbers += tw_is_number(text);
        }
    }
    return seen;
}

/* Against whichever table knows the most of them. */
static tw_id_tally best_count(const tw_import *import, const tw_imported *file, size_t column)
{
    tw_id_tally best = count_ids(file, column, file);
    for (size_t f = 0; f < import->count; f++) {
        const tw_id_tally seen =
            is_table(&import->files[f]) ? count_ids(file, column, &import->files[f]) : best;
        best = seen.known > best.known ? seen : best;
    }
    return best;
}

/* The same for each family. */
static tw_status count_families(const tw_import *import, const tw_imported *file, tw_id_tally *best)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    for (const tw_imported *table = import->files; table < import->files + import->count; table++) {
        tw_nominees nominees;
        if (!is_table(table) || file->family_count == 0) {
            continue;
        }
        TW_TRY(tw_imported_nominees(&scratch, table, table->id, &nominees));
        for (size_t k = 0; k < file->family_count; k++) {
            tw_id_tally seen;
            TW_TRY(tw_count_named(file, &file->families[k], &nominees, &seen));
            best[k] = seen.known > best[k].known ? seen : best[k];
        }
    }
done:
    tw_arena_free(&scratch);
    return status;
}

static tw_status refuse(const tw_imported *file, const char *why, tw_role one, tw_role other, tw_error *err)
{
    return tw_fail(err, TW_BAD_INPUT,
                   "%s could be %s or %s: %s. Say which, with --role %s=%s or --role %s=%s.", file->path,
                   tw_role_phrase(one), tw_role_phrase(other), why, file->path, tw_role_word(one), file->path,
                   tw_role_word(other));
}

static const tw_imported *first_of(const tw_import *import, tw_role role)
{
    for (size_t f = 0; f < import->count; f++) {
        if (import->files[f].role == role) {
            return &import->files[f];
        }
    }
    return NULL;
}

static const tw_imported *first_with_ties(const tw_import *import)
{
    const tw_imported *found = NULL;
    for (tw_role role = TW_ROLE_EDGES; found == NULL && role <= TW_ROLE_GRAPH; role++) {
        found = first_of(import, role);
    }
    return found;
}

/* Where ids are 1, 2, 3..., scores look like them. But nobody names one person twice running. */
static tw_status find_nominations(const tw_import *import, tw_imported *file, tw_error *err)
{
    const tw_family *doubtful = NULL;
    bool any = false;
    tw_id_tally *tallies = NULL;
    TW_CHECK(TW_NEW(import->arena, tallies, file->family_count));
    TW_CHECK(count_families(import, file, tallies));
    for (size_t k = 0; k < file->family_count; k++) {
        tw_family *family = &file->families[k];
        const tw_id_tally seen = tallies[k];
        const bool like_ids =
            seen.known > 0 && 2 * seen.known >= seen.filled && 20 * seen.repeats <= seen.filled;
        const bool sure =
            seen.numbers < seen.known || !has_id(file, "1") || tw_speaks_of_naming(family->name);
        family->chosen = like_ids && sure && !(family->of_partners && !tw_speaks_of_naming(family->name));
        doubtful = like_ids && !family->chosen && !family->of_partners ? family : doubtful;
        any |= family->chosen;
    }
    if (!any && file->stated) {
        for (size_t k = 0; k < file->family_count; k++) {
            file->families[k].chosen = doubtful == NULL || doubtful == &file->families[k];
        }
        return file->family_count > 0
                   ? TW_OK
                   : tw_fail(
                         err, TW_BAD_INPUT,
                         "%s has no numbered columns such as friend1, friend2. Rename those that hold the "
                         "nominations, or list them under columns in a manifest.",
                         file->path);
    }
    file->role = any ? TW_ROLE_NOMINATIONS : file->role;
    return !any && doubtful != NULL && first_with_ties(import) == NULL
               ? refuse(file, "its numbered columns could hold ids or scores", TW_ROLE_NOMINATIONS,
                        TW_ROLE_NODES, err)
               : TW_OK;
}

/* Two columns of ids, in pairs that are seldom repeated or of one id. */
static tw_status find_edges(const tw_import *import, tw_imported *file, tw_error *err)
{
    size_t ends[2];
    tw_imported_ends(file, ends);
    if (ends[1] >= file->sheet.width || file->id > ends[0] ||
        (file->header && tw_is_one_of(tw_imported_heading(file, file->id), "id "))) {
        return TW_OK;
    }
    tw_index pairs = {.arena = import->arena};
    tw_text pair = {.arena = import->arena};
    for (size_t row = file->header, number = 0; row < file->sheet.count; row++) {
        const char *from = tw_sheet_cell(&file->sheet, row, ends[0]);
        const char *to = tw_sheet_cell(&file->sheet, row, ends[1]);
        const char *key = NULL;
        pair.length = 0;
        tw_text_printf(&pair, "%s\r%s\r%s", from, to, tw_sheet_cell(&file->sheet, row, file->wave));
        TW_CHECK(tw_text_finish(&pair, &key));
        TW_CHECK(strcmp(from, to) != 0 ? tw_index_add(&pairs, key, pair.length, &number) : TW_OK);
    }
    const tw_id_tally seen = best_count(import, file, ends[1]);
    const size_t rows = file->sheet.count - file->header;
    if (2 * seen.known < rows || 4 * pairs.count < 3 * rows) {
        return TW_OK;
    }
    if (seen.numbers < seen.known || (file->ids_repeat && first_of(import, TW_ROLE_MATRIX) == NULL)) {
        file->role = TW_ROLE_EDGES;
        return TW_OK;
    }
    const tw_imported *matrix = first_of(import, TW_ROLE_MATRIX);
    return file->sheet.width > 3 || (matrix != NULL && matrix->sheet.count == rows)
               ? TW_OK
               : refuse(file, "its second column could hold ids or an attribute", TW_ROLE_EDGES,
                        TW_ROLE_NODES, err);
}

/* The attributes that every partner has. Columns on ties among the partners are fewer, and so stay out. */
static bool choose_partner_columns(tw_imported *file, bool unmarked_too)
{
    size_t slots = 0;
    bool marked = false;
    for (size_t k = 0; k < file->family_count; k++) {
        marked |= file->families[k].of_partners;
    }
    for (size_t k = 0; k < file->family_count; k++) {
        const tw_family *family = &file->families[k];
        slots = family->of_partners == marked && family->count > slots ? family->count : slots;
    }
    for (size_t k = 0; k < file->family_count; k++) {
        tw_family *family = &file->families[k];
        family->chosen = (marked || unmarked_too) && family->of_partners == marked && family->count == slots;
    }
    return slots > 0 && (marked || unmarked_too);
}

static bool reports_to(const tw_imported *alters, const tw_imported *egos)
{
    size_t column = tw_sheet_find_heading(&alters->sheet, "ego ego_id ");
    const char *id_name = egos->header ? tw_imported_heading(egos, egos->id) : "id";
    if (column == TW_NOT_FOUND && !tw_is_one_of(id_name, "id ") && alters->sheet.count != egos->sheet.count) {
        column = tw_sheet_find_column(&alters->sheet, id_name);
    }
    if (column == TW_NOT_FOUND || egos->ids_repeat || !alters->header) {
        return false;
    }
    const tw_id_tally seen = count_ids(alters, column, egos);
    return 2 * seen.known >= seen.filled;
}

/* For files among which there are no ties. */
static tw_status find_survey(tw_import *import, tw_error *err)
{
    tw_imported *files = import->files;
    for (size_t k = 0; import->count == 2 && k < 2; k++) {
        tw_imported *egos = &files[k];
        tw_imported *alters = &files[1 - k];
        const bool open = (egos->role == TW_ROLE_UNKNOWN || egos->role == TW_ROLE_EGOS) &&
                          (alters->role == TW_ROLE_UNKNOWN || alters->role == TW_ROLE_ALTERS);
        if (open && (egos->stated || alters->stated || reports_to(alters, egos))) {
            egos->role = TW_ROLE_EGOS;
            alters->role = TW_ROLE_ALTERS;
        }
    }
    if (import->count > 1 || (files->role != TW_ROLE_UNKNOWN && files->role != TW_ROLE_EGOS)) {
        return TW_OK;
    }
    if (choose_partner_columns(files, files->stated)) {
        files->role = TW_ROLE_EGOS;
    } else if (files->stated) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s has no numbered columns such as p1_age, p2_age. Give the file of alters too.",
                       files->path);
    } else if (files->family_count > 0) {
        return refuse(files, "its numbered columns could be partners or waves", TW_ROLE_EGOS, TW_ROLE_NODES,
                      err);
    }
    return TW_OK;
}

/* Whether the first column could be measured: it has fractions, or is all there is. Else, if it counts up. */
static tw_role judge_numbers(const tw_imported *file)
{
    bool rising = true;
    double before = -INFINITY;
    for (size_t row = file->header; row < file->sheet.count; row++) {
        double value = 0;
        if (!tw_parse_number(tw_sheet_cell(&file->sheet, row, file->id), &value)) {
            return tw_is_number(tw_sheet_cell(&file->sheet, row, file->id)) ? TW_ROLE_ATTRIBUTES
                                                                            : TW_ROLE_NODES;
        }
        if (value != floor(value)) {
            return TW_ROLE_ATTRIBUTES;
        }
        rising &= value > before;
        before = value;
    }
    return rising ? TW_ROLE_NODES : TW_ROLE_UNKNOWN;
}

static tw_status place_table(const tw_import *import, tw_imported *file, tw_error *err)
{
    const tw_imported *matrix = first_of(import, TW_ROLE_MATRIX);
    const bool named = file->header && tw_sheet_find_heading(&file->sheet, TW_ID_HEADINGS) == file->id;
    const bool in_order = !named && matrix != NULL && matrix->ids_repeat;
    if (!file->ids_repeat) {
        file->role = in_order ? judge_numbers(file) : TW_ROLE_NODES;
        return file->role != TW_ROLE_UNKNOWN ? TW_OK
                                             : refuse(file, "its first column could hold ids or an attribute",
                                                      TW_ROLE_NODES, TW_ROLE_ATTRIBUTES, err);
    }
    const bool divided = file->wave != TW_NOT_FOUND || file->group != TW_NOT_FOUND;
    file->role = in_order ? TW_ROLE_ATTRIBUTES : named || divided ? TW_ROLE_NODES : TW_ROLE_UNKNOWN;
    return file->role != TW_ROLE_UNKNOWN
               ? TW_OK
               : refuse(file,
                        "its first column repeats, and its second holds no ids that another table lists",
                        TW_ROLE_EDGES, TW_ROLE_ATTRIBUTES, err);
}

/* How many of a file's senders, or of its receivers, a table lists. */
static size_t count_listed(const tw_imported *ties, bool receivers, const tw_imported *table)
{
    size_t ends[2];
    size_t listed = 0;
    if (ties->role != TW_ROLE_MATRIX) {
        tw_imported_ends(ties, ends);
        return count_ids(ties, ends[receivers], table).known;
    }
    if (ties->ids_repeat) {
        return (receivers ? ties->sheet.width : ties->sheet.count) == table->ids.count;
    }
    for (size_t k = 1; k < (receivers ? ties->sheet.width : ties->sheet.count); k++) {
        listed += has_id(table, tw_sheet_cell(&ties->sheet, receivers ? 0 : k, receivers ? k : 0));
    }
    return listed;
}

static void find_second_mode(tw_import *import, tw_imported *ties)
{
    tw_imported *best[2] = {NULL, NULL};
    size_t tables = 0;
    for (size_t f = 0; f < import->count; f++) {
        tables += is_table(&import->files[f]);
    }
    for (size_t end = 0; (tables > 1 || first_of(import, TW_ROLE_SECOND_MODE) != NULL) && end < 2; end++) {
        size_t most = 0;
        for (size_t f = 0; f < import->count; f++) {
            tw_imported *table = &import->files[f];
            const bool second = table->role == TW_ROLE_SECOND_MODE;
            const size_t listed =
                is_table(table) && (end == 1 || !second) ? count_listed(ties, end, table) : 0;
            if (listed > most || (listed > 0 && listed == most && second && table->stated)) {
                best[end] = table;
                most = listed;
            }
        }
    }
    if (best[1] != NULL && best[1] != best[0] &&
        (best[1]->role == TW_ROLE_SECOND_MODE ||
         (best[0] != NULL && !best[1]->stated && best[1]->role == TW_ROLE_NODES))) {
        best[1]->role = TW_ROLE_SECOND_MODE;
        ties->second_mode = best[1];
    }
}

static tw_status check_together(tw_import *import, tw_error *err)
{
    const tw_imported *egos = first_of(import, TW_ROLE_EGOS);
    import->nodes = egos != NULL ? egos : first_of(import, TW_ROLE_NODES);
    import->nodes = import->nodes != NULL ? import->nodes : first_of(import, TW_ROLE_NOMINATIONS);
    for (size_t f = 0; f < import->count; f++) {
        const tw_imported *file = &import->files[f];
        const tw_imported *first = first_of(import, file->role);
        const bool only_one = file->role == TW_ROLE_NODES || file->role >= TW_ROLE_PRESENCE;
        bool used = file->role != TW_ROLE_SECOND_MODE;
        for (size_t k = 0; k < import->count; k++) {
            used |= import->files[k].second_mode == file;
        }
        if (only_one && first != file) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s and %s each look like %s, and a data set has one. Leave one out, or say what it is "
                "with --role.",
                first->path, file->path, tw_role_phrase(file->role));
        }
        if (!used || (egos != NULL) != (file->role >= TW_ROLE_EGOS)) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s is taken as %s, which does not go with the other files. Leave it out, or say what "
                "it is with --role.",
                file->path, tw_role_phrase(file->role));
        }
    }
    return TW_OK;
}

tw_status tw_import_settle(tw_import *import, tw_error *err)
{
    tw_imported *const end = import->files + import->count;
    for (tw_imported *file = import->files; file < end; file++) {
        const bool may_name = file->role == TW_ROLE_UNKNOWN || file->role == TW_ROLE_NOMINATIONS;
        TW_CHECK(may_name ? find_nominations(import, file, err) : TW_OK);
    }
    TW_CHECK(first_with_ties(import) == NULL && import->count == 2 ? find_survey(import, err) : TW_OK);
    for (tw_imported *file = import->files; file < end; file++) {
        TW_CHECK(file->role == TW_ROLE_UNKNOWN && file->family_count == 0 ? find_edges(import, file, err)
                                                                          : TW_OK);
    }
    TW_CHECK(first_with_ties(import) == NULL && import->count == 1 ? find_survey(import, err) : TW_OK);
    for (tw_imported *file = import->files; file < end; file++) {
        if (file->role == TW_ROLE_DYADIC && !file->stated && first_with_ties(import) == NULL) {
            file->role = TW_ROLE_MATRIX;
        }
        TW_CHECK(file->role == TW_ROLE_UNKNOWN ? place_table(import, file, err) : TW_OK);
    }
    for (tw_imported *file = import->files; file < end; file++) {
        if (file->role <= TW_ROLE_SPELLS) {
            find_second_mode(import, file);
        }
    }
    return check_together(import, err);
}
