/* A node table: its header, if any, its ids, and its attributes. */
#include <string.h>

#include "io/cell.h"
#include "io/long_nodes.h"
#include "io/records.h"
#include "io/roster.h"
#include "io/sheet_column.h"
#include "io/stat_file.h"

typedef struct {
    tw_arena scratch;
    tw_sheet sheet;
    bool header;
    const char **names; /* of each column; NULL for one that is left out */
    size_t id;
    tw_long_nodes rows; /* filled under a wave_column */
} reader;

typedef enum { UNCLEAR, HEADER, NODE } first_row;

static first_row judge_column(const tw_sheet *sheet, size_t column)
{
    const char *top = tw_sheet_cell(sheet, 0, column);
    if (tw_is_value(top)) {
        return top[0] != '\0' ? NODE : UNCLEAR;
    }
    size_t numbers = 0;
    for (size_t row = 1; row < sheet->count; row++) {
        const char *text = tw_sheet_cell(sheet, row, column);
        if (strcmp(text, top) == 0) {
            return NODE;
        }
        numbers += text[0] != '\0' && tw_is_value(text);
    }
    if (2 * numbers >= sheet->count) {
        return HEADER;
    }
    return sheet->count > 1 && tw_same_series(top, tw_sheet_cell(sheet, 1, column)) ? NODE : UNCLEAR;
}

static first_row judge_first_row(const tw_sheet *sheet)
{
    if (tw_is_one_of(tw_sheet_cell(sheet, 0, 0),
                     " id ids name names node nodes node_id nodeid label vertex vertex.names actor ")) {
        return HEADER;
    }
    first_row verdict = UNCLEAR;
    for (size_t c = 0; c < tw_sheet_extent(sheet, 0); c++) {
        const first_row by_column = judge_column(sheet, c);
        if (by_column == HEADER ||
            (by_column == UNCLEAR && tw_is_one_of(tw_sheet_cell(sheet, 0, c), "id "))) {
            return HEADER;
        }
        verdict = by_column == NODE ? NODE : verdict;
    }
    return verdict;
}

bool tw_node_table_has_header(const tw_sheet *sheet)
{
    return tw_sheet_is_headed(sheet) || judge_first_row(sheet) != NODE;
}

static tw_status find_id_column(reader *r, const char *wanted, tw_error *err)
{
    tw_nearest nearest = {.typed = wanted};
    for (size_t c = r->sheet.width; c-- > 0;) {
        if (r->names[c] == NULL) {
            continue;
        }
        if (strcmp(r->names[c], wanted != NULL ? wanted : "id") == 0) {
            r->id = c;
            return TW_OK;
        }
        if (wanted != NULL) {
            tw_nearest_offer(&nearest, r->names[c]);
        } else if (tw_is_one_of(r->names[c], "id ")) {
            r->id = c;
        }
    }
    if (wanted == NULL) {
        return TW_OK;
    }
    (void)tw_sheet_fail(err, &r->sheet, 0, "there is no column '%s' to take ids from.", wanted);
    (void)tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

/* A sum or a remark under the table would otherwise become a node without ties. */
static bool is_footer(const reader *r, size_t row)
{
    const tw_sheet *sheet = &r->sheet;
    const char *id = tw_sheet_cell(sheet, row, r->id);
    if (row <= r->header || tw_is_number(id) || tw_sheet_is_headed(sheet)) {
        return false;
    }
    if (row + 1 == sheet->count && tw_is_one_of(id, "total total: totals sum mean average ")) {
        return true;
    }
    const bool stands_apart =
        sheet->rows[row].after_blank || strchr(id, ':') != NULL ||
        (sheet->width > 1 && row + 1 == sheet->count && tw_sheet_length(sheet, row) == 1);
    const bool among_numbers = tw_is_number(tw_sheet_cell(sheet, row - 1, r->id));
    if (sheet->width == 1) {
        return stands_apart && among_numbers;
    }
    return tw_sheet_extent(sheet, row) == 1 && tw_sheet_extent(sheet, row - 1) > 1 &&
           (stands_apart || among_numbers) && !tw_same_series(id, tw_sheet_cell(sheet, row - 1, r->id));
}

static tw_status find_scope(reader *r, const char *group_by, tw_roster *roster)
{
    tw_index seen = {.arena = &r->scratch};
    const size_t column = tw_sheet_find_column(&r->sheet, group_by);
    const char **groups = NULL; /* in which each id was first seen */
    TW_CHECK(TW_NEW(&r->scratch, groups, r->sheet.count));
    for (size_t row = r->header, number = 0; column != TW_NOT_FOUND && row < r->sheet.count; row++) {
        const char *id = tw_sheet_cell(&r->sheet, row, r->id);
        const char *group = tw_sheet_cell(&r->sheet, row, column);
        TW_CHECK(tw_index_add(&seen, id, strlen(id), &number));
        groups[number] = groups[number] != NULL ? groups[number] : group;
        roster->scope = strcmp(groups[number], group) != 0 ? group_by : roster->scope;
    }
    return TW_OK;
}

static tw_words members_of(tw_manifest_items families, const char *name)
{
    for (size_t k = 0; k < families.count; k++) {
        if (strcmp(families.items[k].name, name) == 0) {
            return families.items[k].list;
        }
    }
    return (tw_words){0};
}

void tw_sheet_blank_missing(const tw_sheet *sheet, bool header, const char *family, const char *const *names,
                            const tw_roster_rules *rules)
{
    for (size_t k = 0; k < rules->missing.count; k++) {
        const tw_manifest_item *item = &rules->missing.items[k];
        const tw_words members = members_of(rules->families, item->name);
        const size_t headed = header ? tw_sheet_find_column(sheet, item->name) : TW_NOT_FOUND;
        for (size_t c = 0; c < sheet->width; c++) {
            if (names[c] != NULL &&
                (c == headed || strcmp(names[c], item->name) == 0 || tw_is_code(members, names[c]) ||
                 (family != NULL && strcmp(family, item->name) == 0))) {
                tw_sheet_blank_codes(sheet, header, c, item->list);
                rules->used[k] = true;
            }
        }
    }
}

static tw_status index_ids(reader *r, tw_roster *roster, const char **ids, tw_error *err)
{
    const tw_sheet *sheet = &r->sheet;
    for (size_t row = r->header; row < sheet->count; row++) {
        const char *id = tw_sheet_cell(sheet, row, r->id);
        size_t number = 0;
        if (id[0] == '\0' || tw_held_cell_is_missing(sheet, row, r->id) ||
            tw_sheet_missing_code(sheet, row, r->id) != NULL) {
            return tw_sheet_fail(err, sheet, row, "this row has no id. Give it one, or take it out.");
        }
        if (r->header && r->names[r->id] != NULL && strcmp(id, r->names[r->id]) == 0) {
            return tw_sheet_fail(err, sheet, row, "the header is repeated here. A file holds one table.");
        }
        if (is_footer(r, row)) {
            return tw_sheet_fail(
                err, sheet, row,
                "'%s' looks like a note or a total, not a node. Take the row out; or, if it is "
                "a node, move it to the top.",
                id);
        }
        const char *key = NULL;
        TW_CHECK(tw_roster_key(roster, id, sheet, row, &key, err));
        TW_CHECK(tw_index_add(&roster->ids, key, strlen(key), &number));
        if (r->rows.nodes != NULL) {
            r->rows.nodes[row - 1] = number;
        } else if (number != row - r->header) {
            return tw_sheet_fail(err, sheet, row,
                                 "the id '%s' is already on %s %zu. Each node has one row, unless a manifest "
                                 "gives a wave_column or group_by.",
                                 id, tw_sheet_row_word(sheet), (size_t)sheet->rows[number + r->header].line);
        }
        ids[row - r->header] = id;
    }
    return TW_OK;
}

/* Survey tools put the questions or units under the names: a row of words over a column of numbers. */
static bool has_second_header(const tw_sheet *sheet)
{
    bool over_numbers = false;
    for (size_t c = 0; sheet->count > 4 && c < sheet->width; c++) {
        const char *text = tw_sheet_cell(sheet, 1, c);
        if (tw_is_value(text) && text[0] != '\0' && strcmp(text, "-") != 0) {
            return false;
        }
        /* One id may well be a word among numbers, as ego is. */
        bool numbers = c > 0 && !tw_is_value(text);
        for (size_t row = 2; numbers && row < sheet->count; row++) {
            numbers = row == 2 ? tw_is_number(tw_sheet_cell(sheet, row, c))
                               : tw_is_value(tw_sheet_cell(sheet, row, c));
        }
        over_numbers |= numbers && !tw_same_series(tw_sheet_cell(sheet, 1, 0), tw_sheet_cell(sheet, 2, 0));
    }
    return over_numbers || (sheet->count > 1 && tw_is_one_of(tw_sheet_cell(sheet, 1, 0), "id ") &&
                            tw_sheet_cell(sheet, 0, 0)[0] == '\0');
}

static tw_status read_layout(reader *r, const tw_roster_rules *rules, tw_run *run, tw_error *err)
{
    const tw_sheet *sheet = &r->sheet;
    TW_CHECK(tw_sheet_check_size(sheet, err));
    const first_row first =
        rules->id_column != NULL || rules->wave_column != NULL || tw_sheet_is_headed(sheet)
            ? HEADER
            : judge_first_row(sheet);
    r->header = first != NODE;
    if (r->header && !tw_sheet_is_headed(sheet) && has_second_header(sheet)) {
        return tw_sheet_fail(err, sheet, 1,
                             "this row holds only words, like a second header. Keep one row of column names; "
                             "or, if this is a node, move it down.");
    }
    TW_CHECK(tw_sheet_name_columns(&r->scratch, sheet, r->header, &r->names, err));
    /* Failing a name, the ids are in the first column that is not the groups' or the waves'. */
    const size_t groups =
        rules->group_by != NULL ? tw_sheet_find_column(sheet, rules->group_by) : TW_NOT_FOUND;
    const size_t waves =
        rules->wave_column != NULL ? tw_sheet_find_column(sheet, rules->wave_column) : TW_NOT_FOUND;
    while (r->id + 1 < sheet->width && (r->id == groups || r->id == waves)) {
        r->id++;
    }
    TW_CHECK(find_id_column(r, rules->id_column, err));
    if (first == NODE) {
        tw_run_message(run, "%s has no header: its first column is taken as the ids%s.", sheet->path,
                       sheet->width > 1 ? ", and the others are named V2, V3..." : "");
    } else if (first == UNCLEAR) {
        tw_run_message(run, "%s: the row that starts with '%s' is taken as the header, not as a node.",
                       sheet->path, tw_sheet_cell(sheet, 0, 0));
    }
    if (sheet->count == r->header) {
        return tw_fail(err, TW_BAD_INPUT, "%s has a header but no nodes.", sheet->path);
    }
    return TW_OK;
}

static tw_status find_waves(reader *r, const char *wave_column, tw_error *err)
{
    size_t column = 0;
    r->rows.sheet = &r->sheet;
    TW_CHECK(tw_sheet_waves(&r->scratch, &r->sheet, wave_column, &column, &r->rows.waves, err));
    if (column == r->id) {
        return tw_sheet_fail(err, &r->sheet, 0, "'%s' holds the ids, so it cannot be the wave_column.",
                             wave_column);
    }
    r->names[column] = NULL;
    return TW_NEW(&r->scratch, r->rows.nodes, r->sheet.count);
}

static tw_status mark_nominations(reader *r, tw_words columns)
{
    bool *marks = NULL;
    TW_CHECK(TW_NEW(&r->scratch, marks, r->sheet.width));
    for (size_t c = 0; c < r->sheet.width; c++) {
        marks[c] = r->names[c] != NULL && tw_is_code(columns, r->names[c]);
    }
    r->sheet.nominations = marks;
    return TW_OK;
}

tw_status tw_roster_read(tw_arena *arena, const char *path, const tw_roster_rules *rules, tw_run *run,
                         tw_roster *roster, tw_error *err)
{
    tw_status status = TW_OK;
    reader r = {0};
    tw_table *table = NULL;
    const char **ids = NULL;
    TW_TRY(tw_sheet_read(&r.scratch, path, TW_ANY_COLUMNS, run, &r.sheet, err));
    TW_TRY(read_layout(&r, rules, run, err));
    tw_sheet_blank_missing(&r.sheet, r.header, NULL, r.names, rules);
    TW_TRY(rules->wave_column != NULL ? find_waves(&r, rules->wave_column, err) : TW_OK);
    TW_TRY(rules->group_by != NULL ? find_scope(&r, rules->group_by, roster) : TW_OK);
    TW_TRY(TW_NEW(&r.scratch, ids, r.sheet.count));
    TW_TRY(index_ids(&r, roster, ids, err));
    TW_TRY(tw_roster_check_labels(roster, &r.sheet, r.id, err));
    TW_TRY(tw_table_new(arena, "nodes", r.sheet.count - r.header, &table));
    TW_TRY(tw_table_copy_texts(table, r.names[r.id] != NULL ? r.names[r.id] : "id", ids));
    r.names[r.id] = NULL;
    TW_TRY(mark_nominations(&r, rules->nominations));
    TW_TRY(tw_sheet_add_columns(&r.scratch, &r.sheet, r.names, run, table, err));
    r.rows.node_count = roster->ids.count;
    TW_TRY(rules->wave_column != NULL ? tw_long_nodes_widen(arena, &r.rows, run, &table, err) : TW_OK);
    roster->table = table;
    roster->path = path;
    roster->open = false;
done:
    tw_arena_free(&r.scratch);
    return status;
}
