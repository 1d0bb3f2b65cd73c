#include "io/long_nodes.h"

#include <string.h>

#include "base/index.h"

enum { MOST_COLUMNS = 20000, MOST_ROWS_IMPLIED = 1000000 };

static tw_status check_rows(const tw_long_nodes *rows, const tw_table *table, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_index seen = {.arena = &scratch};
    if (rows->node_count * rows->waves.count > 10 * table->rows + MOST_ROWS_IMPLIED) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s has %zu waves, but most nodes are in few. Check its wave_column.",
                       rows->sheet->path, rows->waves.count);
    }
    for (size_t row = 0, first = 0; row < table->rows; row++) {
        const size_t key[] = {rows->nodes[row], (size_t)rows->waves.codes[row]};
        TW_TRY(tw_index_add(&seen, key, sizeof key, &first));
        if (first != row) {
            TW_TRY(tw_sheet_fail(err, rows->sheet, row + 1,
                                 "'%s' already has a row for this wave, on %s %zu. Keep one.",
                                 table->columns[0].texts[row], tw_sheet_row_word(rows->sheet),
                                 (size_t)rows->sheet->rows[first + 1].line));
        }
    }
done:
    tw_arena_free(&scratch);
    return status;
}

/* Copies the cells of one wave, or with -1 of all, into a new column. Says whether two of a node differed. */
static tw_status gather(const tw_long_nodes *rows, const tw_column *from, int wave, const char *name,
                        tw_table *wide, bool *varies)
{
    TW_CHECK(tw_table_add_headings(wide, &(tw_heading){name, from->type}, 1));
    const tw_column *to = &wide->columns[wide->count - 1];
    for (size_t row = 0; row + 1 < rows->sheet->count; row++) {
        const size_t node = rows->nodes[row];
        if (tw_cell_is_missing(from, row) || (wave >= 0 && rows->waves.codes[row] != wave)) {
            continue;
        }
        const bool filled = !tw_cell_is_missing(to, node);
        if (from->type == TW_TEXT) {
            *varies |= filled && strcmp(to->texts[node], from->texts[row]) != 0;
            to->texts[node] = from->texts[row];
        } else {
            *varies |= filled && to->numbers[node] != from->numbers[row];
            to->numbers[node] = from->numbers[row];
        }
    }
    return TW_OK;
}

static tw_status spread(const tw_long_nodes *rows, const tw_table *table, const tw_column *column,
                        tw_table *wide, tw_error *err)
{
    if (wide->count + rows->waves.count > MOST_COLUMNS) {
        return tw_fail(err, TW_BAD_INPUT, "%s: a column for each wave is over the limit of %d columns.",
                       rows->sheet->path, MOST_COLUMNS);
    }
    for (size_t w = 0; w < rows->waves.count; w++) {
        const char *name = NULL;
        bool varies = false;
        TW_CHECK(tw_printf(wide->arena, &name, "%s.%s", column->name, rows->waves.labels[w]));
        if (tw_table_find(table, name) != NULL || tw_table_find(wide, name) != NULL) {
            return tw_sheet_fail(err, rows->sheet, 0, "'%s' is also the name of a wave of '%s'. Rename one.",
                                 name, column->name);
        }
        TW_CHECK(gather(rows, column, (int)w, name, wide, &varies));
    }
    return TW_OK;
}

tw_status tw_long_nodes_widen(tw_arena *arena, const tw_long_nodes *rows, tw_run *run, tw_table **table,
                              tw_error *err)
{
    const tw_table *old = *table;
    tw_table *wide = NULL;
    size_t spread_columns = 0;
    TW_CHECK(check_rows(rows, old, err));
    TW_CHECK(tw_table_new(arena, old->name, rows->node_count, &wide));
    for (size_t c = 0; c < old->count; c++) {
        bool varies = false;
        TW_CHECK(gather(rows, &old->columns[c], -1, old->columns[c].name, wide, &varies));
        wide->count -= varies;
        spread_columns += varies;
        TW_CHECK(varies ? spread(rows, old, &old->columns[c], wide, err) : TW_OK);
    }
    tw_run_message(run,
                   "%s: merged %zu rows into %zu nodes, with %zu absent from their wave. %zu of the columns "
                   "change, and became one for each wave, from NAME.%s to NAME.%s.",
                   rows->sheet->path, old->rows, wide->rows, wide->rows * rows->waves.count - old->rows,
                   spread_columns, rows->waves.labels[0], rows->waves.labels[rows->waves.count - 1]);
    *table = wide;
    return TW_OK;
}
