/* What a run has written so far: its counts, its networks' statistics and its transmissions. */
#include <string.h>

#include "epidemic/snapshot.h"

enum { TREE_COLUMNS = 6 };
static const char *const TREE_NAMES[TREE_COLUMNS] = {"time",     "infector", "infected",
                                                     "duration", "layer",    "rule"};
static const tw_cell_range COUNTS = {0, TW_LARGEST_PACKED, true, true};
static const tw_cell_range NUMBERS = {-INFINITY, INFINITY, false, true};

static tw_status pack_rows(tw_packer to, const char *name, tw_epi_rows rows, size_t count)
{
    for (size_t c = TW_RUN_LABELS; rows.table != NULL && c < rows.table->count; c++) {
        const tw_column *column = &rows.table->columns[c];
        double *cells = NULL;
        TW_CHECK(tw_pack_column(to, name, column->name, column->type, count, &cells));
        memcpy(cells, column->numbers + rows.first, count * sizeof *cells);
    }
    return TW_OK;
}

static tw_status pack_tree(tw_packer to, const tw_epi_tree *tree)
{
    double *cells[TREE_COLUMNS];
    TW_CHECK(tw_pack_number(to, "output", "tree_until", tree->until));
    for (size_t c = 0; c < TREE_COLUMNS; c++) {
        TW_CHECK(tw_pack_column(to, "transmissions", TREE_NAMES[c], TW_INTEGER, tree->count, &cells[c]));
    }
    for (size_t row = 0; row < tree->count; row++) {
        const tw_transmission *one = &tree->items[row];
        const int32_t values[TREE_COLUMNS] = {one->time,     one->infector, one->infected,
                                              one->duration, one->layer,    one->rule};
        for (size_t c = 0; c < TREE_COLUMNS; c++) {
            cells[c][row] = values[c];
        }
    }
    return TW_OK;
}

tw_status tw_epi_pack_output(const tw_epi_plan *plan, const tw_epi_task *task, int32_t time, tw_result *out)
{
    const tw_packer to = {out, ""};
    TW_CHECK(tw_pack_number(to, "output", "time", time));
    TW_CHECK(pack_rows(to, "counts", task->counts, tw_epi_times(plan, time)));
    TW_CHECK(pack_rows(to, "statistics", task->statistics, tw_epi_tracked_times(plan, time)));
    return task->tree != NULL ? pack_tree(to, task->tree) : TW_OK;
}

/* The first `columns` of the table, after its labels. */
static tw_status unpack_rows(const tw_unpacker *from, const char *name, tw_epi_rows rows, size_t columns,
                             size_t count)
{
    for (size_t c = TW_RUN_LABELS; c < TW_RUN_LABELS + columns; c++) {
        const tw_column *column = &rows.table->columns[c];
        const double *cells = NULL;
        TW_CHECK(tw_unpack_column(from, name, column->name, column->type == TW_INTEGER ? COUNTS : NUMBERS,
                                  &count, &cells));
        memcpy(column->numbers + rows.first, cells, count * sizeof *cells);
    }
    return TW_OK;
}

static tw_status unpack_records(const tw_epi_plan *plan, const tw_epi_task *task, const tw_unpacker *from,
                                size_t count)
{
    const tw_table *table = tw_unpack_table(from, "counts");
    for (size_t c = plan->model->count_count + 1; plan->hook != NULL && c < table->count; c++) {
        const double *cells = NULL;
        double *column = NULL;
        TW_CHECK(tw_unpack_column(from, "counts", table->columns[c].name, NUMBERS, &count, &cells));
        TW_CHECK(tw_epi_find_record(task->counts.table, table->columns[c].name, &column, from->err));
        memcpy(column + task->counts.first, cells, count * sizeof *cells);
    }
    return TW_OK;
}

static tw_status unpack_tree(const tw_epi_model *model, const tw_unpacker *from, int32_t time,
                             tw_epi_tree *tree)
{
    size_t infections = 0;
    while (infections < model->rule_count && model->rules[infections].kind == TW_TRANSMISSION) {
        infections++;
    }
    const double most[TREE_COLUMNS] = {time,
                                       INT32_MAX - 1,
                                       INT32_MAX - 1,
                                       INT32_MAX,
                                       (double)model->layer_count - 1,
                                       (double)infections - 1};
    const double *cells[TREE_COLUMNS];
    size_t rows = TW_ANY_ROWS;
    double until = 0;
    TW_CHECK(tw_unpack_number(from, "output", "tree_until", tw_whole_cells(1, time), &until));
    for (size_t c = 0; c < TREE_COLUMNS; c++) {
        TW_CHECK(tw_unpack_column(from, "transmissions", TREE_NAMES[c], tw_whole_cells(0, most[c]), &rows,
                                  &cells[c]));
    }
    TW_CHECK(TW_RESERVE(&tree->arena, tree->items, tree->capacity, rows));
    for (size_t row = 0; row < rows; row++) {
        tree->items[row] =
            (tw_transmission){(int32_t)cells[0][row], (int32_t)cells[1][row],  (int32_t)cells[2][row],
                              (int32_t)cells[3][row], (uint16_t)cells[4][row], (uint16_t)cells[5][row]};
    }
    tree->count = rows;
    tree->until = (int32_t)until;
    return TW_OK;
}

tw_status tw_epi_unpack_output(const tw_epi_plan *plan, const tw_epi_task *task, const tw_unpacker *from,
                               int32_t *time)
{
    const tw_table *statistics = task->statistics.table;
    double reached = 0;
    TW_CHECK(
        tw_unpack_number(from, "output", "time", tw_whole_cells(plan->first_time, plan->steps), &reached));
    *time = (int32_t)reached;
    TW_CHECK(
        unpack_rows(from, "counts", task->counts, plan->model->count_count + 1, tw_epi_times(plan, *time)));
    TW_CHECK(unpack_records(plan, task, from, tw_epi_times(plan, *time)));
    TW_CHECK(unpack_rows(from, "statistics", task->statistics,
                         statistics != NULL ? statistics->count - TW_RUN_LABELS : 0,
                         tw_epi_tracked_times(plan, *time)));
    /* A run without its tree is one that the study will not keep, whatever it thought when this task began.
     */
    if (task->tree != NULL && tw_unpack_table(from, "transmissions") != NULL) {
        return unpack_tree(plan->model, from, *time, task->tree);
    }
    return TW_OK;
}
