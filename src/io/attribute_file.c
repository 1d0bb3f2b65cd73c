#include "io/attribute_file.h"

#include <string.h>

#include "io/sheet_column.h"

/* Whether the first row is all names, none of which comes again below it. */
static bool attributes_have_header(const tw_sheet *sheet)
{
    bool header = true;
    for (size_t c = 0; header && c < sheet->width; c++) {
        const char *top = tw_sheet_cell(sheet, 0, c);
        header = !tw_is_value(top);
        for (size_t row = 1; header && row < sheet->count; row++) {
            header = strcmp(tw_sheet_cell(sheet, row, c), top) != 0;
        }
    }
    return header;
}

static tw_status number_nodes(tw_arena *arena, const char *path, size_t count, tw_roster *roster)
{
    tw_table *table = NULL;
    const char **ids = NULL;
    TW_CHECK(tw_table_new(arena, "nodes", count, &table));
    TW_CHECK(tw_table_add_texts(table, "id", &ids));
    for (size_t k = 0, number = 0; k < count; k++) {
        TW_CHECK(tw_printf(arena, &ids[k], "%zu", k + 1));
        TW_CHECK(tw_index_add(&roster->ids, ids[k], strlen(ids[k]), &number));
    }
    roster->table = table;
    roster->path = path;
    roster->open = false;
    return TW_OK;
}

/* Without ids, a lost row or cell would shift all that follows it to other nodes. */
static tw_status check_shape(const tw_sheet *sheet, bool header, const tw_roster *roster, tw_error *err)
{
    const size_t rows = sheet->count - header;
    if (rows != roster->ids.count || rows == 0) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "%s has %zu rows%s, but there are %zu nodes in %s. It needs one row for each, in their "
            "order, with NA for a missing value.",
            sheet->path, rows, header ? " under its header" : "", roster->ids.count, roster->path);
    }
    for (size_t row = 0; sheet->delimiter == ' ' && row < sheet->count; row++) {
        if (tw_sheet_length(sheet, row) < sheet->width) {
            return tw_sheet_fail(err, sheet, row,
                                 "this row has %zu values, but others have %zu. Write NA for a missing one.",
                                 tw_sheet_length(sheet, row), sheet->width);
        }
    }
    return TW_OK;
}

static tw_status name_columns(tw_arena *scratch, const tw_sheet *sheet, bool header, const char *stem,
                              const tw_table *nodes, const char ***names, tw_error *err)
{
    TW_CHECK(tw_sheet_name_columns(scratch, sheet, header, names, err));
    for (size_t c = 0; c < sheet->width; c++) {
        TW_CHECK(header ? TW_OK
                        : tw_printf(scratch, &(*names)[c], "%s%.0zu", stem, sheet->width > 1 ? c + 1 : 0));
        if ((*names)[c] != NULL && tw_table_find(nodes, (*names)[c]) != NULL) {
            return tw_sheet_fail(err, sheet, 0,
                                 "the nodes already have a column '%s'. Rename it; or, if it holds the ids, "
                                 "put this file's columns in the node table.",
                                 (*names)[c]);
        }
    }
    return TW_OK;
}

tw_status tw_attribute_file_read(tw_arena *arena, const tw_manifest_item *file, const tw_roster_rules *rules,
                                 tw_run *run, tw_roster *roster, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_sheet sheet;
    tw_table *wider = NULL;
    const char **names = NULL;
    const char *path = file->list.items[0];
    TW_TRY(tw_sheet_read(&scratch, path, TW_SEVERAL_COLUMNS, run, &sheet, err));
    TW_TRY(tw_sheet_check_size(&sheet, err));
    const bool header = tw_sheet_is_headed(&sheet) || attributes_have_header(&sheet);
    TW_TRY(roster->table == NULL ? number_nodes(arena, path, sheet.count - header, roster) : TW_OK);
    TW_TRY(check_shape(&sheet, header, roster, err));
    TW_TRY(name_columns(&scratch, &sheet, header, file->name, roster->table, &names, err));
    tw_sheet_blank_missing(&sheet, header, file->name, names, rules);
    TW_TRY(tw_table_new(arena, "nodes", roster->table->rows, &wider));
    for (size_t c = 0; c < roster->table->count; c++) {
        TW_TRY(tw_table_share_column(wider, roster->table->columns[c]));
    }
    TW_TRY(tw_sheet_add_columns(&scratch, &sheet, names, run, wider, err));
    roster->table = wider;
done:
    tw_arena_free(&scratch);
    return status;
}
