/* A graph file's ties: their ends, their direction and their values. */
#include <math.h>
#include <string.h>

#include "io/cell.h"
#include "io/graph_sheets.h"

static tw_status find_end(const tw_graph_file *file, const tw_graph_ties *ties, size_t row, size_t column,
                          tw_node *out)
{
    const char *key = tw_sheet_cell(&ties->sheet, row, column);
    const size_t node = tw_index_find(&ties->nodes->keys, key, strlen(key));
    *out = (tw_node)node;
    return node != TW_NOT_FOUND
               ? TW_OK
               : tw_sheet_fail(file->err, &ties->sheet, row,
                               "this tie's %s, '%s', is the id of no node. Add the node, or correct the tie.",
                               column == TW_FROM_KEY ? "source" : "target", key);
}

/* Pajek, DL and Gephi leave out a value of 1. statnet marks a missing tie by the attribute na. */
static const char *value_of(const tw_graph_ties *ties, size_t row)
{
    const char *value = tw_sheet_cell(&ties->sheet, row, ties->value_column);
    return tw_is_one_of(tw_sheet_cell(&ties->sheet, row, ties->na_column), "true 1 ") ? "NA"
           : value[0] != '\0'                                                         ? value
                                                                                      : "1";
}

static double number_of(const tw_graph_ties *ties, size_t row)
{
    double number = NAN;
    return tw_parse_number(value_of(ties, row), &number) || tw_parse_logical(value_of(ties, row), &number)
               ? number
               : NAN;
}

static bool goes_both_ways(const tw_graph_ties *ties, size_t row)
{
    const char *directed = tw_sheet_cell(&ties->sheet, row, TW_IS_DIRECTED);
    return directed[0] != '\0'
               ? directed[0] == '0'
               : ties->graph->direction != TW_DIRECTED && ties->direction != TW_DIRECTION_UNSTATED;
}

static tw_status is_symmetric(const tw_graph_ties *ties, bool *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_index listed = {.arena = &scratch};
    *out = true;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = 1, number = 0; *out && row < ties->sheet.count; row++) {
            const tw_tie tie = ties->ends[row];
            const double key[] = {pass ? tie.to : tie.from, pass ? tie.from : tie.to, number_of(ties, row)};
            if (key[2] != 0 && !goes_both_ways(ties, row)) {
                TW_TRY(pass == 0 ? tw_index_add(&listed, key, sizeof key, &number) : TW_OK);
                *out = pass == 0 || tw_index_find(&listed, key, sizeof key) != TW_NOT_FOUND;
            }
        }
    }
done:
    tw_arena_free(&scratch);
    return status;
}

static tw_status find_direction(tw_graph_ties *ties)
{
    ties->direction = ties->graph->direction;
    for (size_t row = 1; row < ties->sheet.count; row++) {
        ties->direction =
            tw_sheet_cell(&ties->sheet, row, TW_IS_DIRECTED)[0] != '\0' ? TW_DIRECTED : ties->direction;
    }
    if (ties->direction != TW_DIRECTION_UNSTATED && ties->sheet.count > 1) {
        ties->direction = TW_UNDIRECTED;
        for (size_t row = 1; row < ties->sheet.count; row++) {
            ties->direction = goes_both_ways(ties, row) ? ties->direction : TW_DIRECTED;
        }
    }
    TW_CHECK(ties->graph->matrix ? is_symmetric(ties, &ties->mirrored) : TW_OK);
    ties->direction = ties->mirrored ? TW_UNDIRECTED : ties->direction;
    return TW_OK;
}

static tw_status orient(const tw_graph_file *file, tw_graph_ties *ties)
{
    const bool *second = ties->nodes->second;
    for (size_t row = 1; row < ties->sheet.count; row++) {
        const tw_tie tie = ties->ends[row];
        if (second[tie.from] == second[tie.to]) {
            return tw_sheet_fail(
                file->err, &ties->sheet, row,
                "this tie lies within one of the network's two modes. Take it out, or give one mode.");
        }
        ties->ends[row] = second[tie.from] ? (tw_tie){tie.to, tie.from} : tie;
    }
    ties->direction = TW_UNDIRECTED;
    ties->mirrored = false;
    return TW_OK;
}

tw_status tw_graph_prepare(const tw_graph_file *file, tw_graph *graph, const char *id_name,
                           tw_graph_nodes *nodes, tw_graph_ties *out)
{
    const bool fresh = nodes->table == NULL;
    *out = (tw_graph_ties){.graph = graph,
                           .nodes = nodes,
                           .value_column = TW_NOT_FOUND,
                           .na_column = tw_graph_find_column(&graph->ties, "na")};
    TW_CHECK(fresh ? tw_graph_nodes_index(file, graph->nodes, nodes) : TW_OK);
    TW_CHECK(tw_graph_table_finish(file, &graph->ties, &out->sheet));
    for (size_t c = TW_FIRST_TIE_ATTRIBUTE; c < out->sheet.width; c++) {
        if (tw_is_one_of(tw_sheet_cell(&out->sheet, 0, c),
                         out->value_column == TW_NOT_FOUND ? "value weight " : "value ")) {
            out->value_column = c;
        }
    }
    TW_CHECK(TW_NEW(file->arena, out->ends, out->sheet.count));
    for (size_t row = 1; row < out->sheet.count; row++) {
        TW_CHECK(find_end(file, out, row, TW_FROM_KEY, &out->ends[row].from));
        TW_CHECK(find_end(file, out, row, TW_TO_KEY, &out->ends[row].to));
    }
    TW_CHECK(find_direction(out));
    TW_CHECK(fresh ? tw_graph_nodes_settle(file, out, id_name) : TW_OK);
    return nodes->sizes[1] > 0 ? orient(file, out) : TW_OK;
}

typedef struct {
    const tw_graph_ties *ties;
    tw_grid grid;
    uint32_t *ids;   /* where the grid stores each */
    size_t *columns; /* of the attributes that are kept */
    size_t kept;
} lister;

/* Row 0 gives the header. */
static tw_status add_row(lister *l, size_t row, uint32_t from, uint32_t to)
{
    const tw_sheet *sheet = &l->ties->sheet;
    const size_t place = l->grid.rows;
    TW_CHECK(tw_grid_add_row(&l->grid, sheet->rows[row].line));
    TW_CHECK(tw_grid_place(&l->grid, place, 0, from));
    TW_CHECK(tw_grid_place(&l->grid, place, 1, to));
    TW_CHECK(tw_grid_set(&l->grid, place, 2, row > 0 ? value_of(l->ties, row) : "value"));
    for (size_t k = 0; k < l->kept; k++) {
        const bool value = row > 0 && l->columns[k] == l->ties->value_column;
        TW_CHECK(tw_grid_set(&l->grid, place, 3 + k,
                             value ? value_of(l->ties, row) : tw_sheet_cell(sheet, row, l->columns[k])));
    }
    return TW_OK;
}

static tw_status start_list(lister *l, const tw_graph_listing *how)
{
    const tw_graph_ties *ties = l->ties;
    uint32_t from = 0;
    uint32_t to = 0;
    TW_CHECK(TW_NEW(l->grid.text.arena, l->columns, ties->sheet.width));
    for (size_t c = TW_FIRST_TIE_ATTRIBUTE; c < ties->sheet.width; c++) {
        l->columns[l->kept] = c;
        l->kept += !tw_is_one_of(tw_sheet_cell(&ties->sheet, 0, c), " from to value na ") &&
                   (c != ties->value_column || how->keeps_weight);
    }
    TW_CHECK(TW_NEW(l->grid.text.arena, l->ids, ties->nodes->count));
    for (size_t i = 0; i < ties->nodes->count; i++) {
        TW_CHECK(tw_grid_store(&l->grid, how->ids[i], &l->ids[i]));
    }
    TW_CHECK(tw_grid_store(&l->grid, "from", &from));
    TW_CHECK(tw_grid_store(&l->grid, "to", &to));
    return add_row(l, 0, from, to);
}

tw_status tw_graph_tie_sheet(const tw_graph_file *file, const tw_graph_ties *ties,
                             const tw_graph_listing *how, tw_sheet *out)
{
    lister l = {.ties = ties, .grid = {.text.arena = file->arena, .path = how->path, .err = file->err}};
    size_t doubled = 0;
    size_t unvalued = 0;
    TW_CHECK(start_list(&l, how));
    for (size_t row = 1; row < ties->sheet.count; row++) {
        const tw_tie tie = ties->ends[row];
        const bool both_ways = goes_both_ways(ties, row);
        unvalued += tw_sheet_cell(&ties->sheet, row, ties->value_column)[0] == '\0';
        if (!ties->mirrored || both_ways || how->both_ways || tie.from <= tie.to) {
            TW_CHECK(add_row(&l, row, l.ids[tie.from], l.ids[tie.to]));
        }
        if (both_ways && how->both_ways && tie.from != tie.to) {
            TW_CHECK(add_row(&l, row, l.ids[tie.to], l.ids[tie.from]));
            doubled += number_of(ties, row) != 0;
        }
    }
    /* igraph leaves out a value that is missing. */
    if (unvalued > 0 && unvalued + 1 < ties->sheet.count && tw_format_of(file->path) < TW_FORMAT_PAJEK) {
        tw_run_message(file->run, "%s: took %zu tie%s without a '%s' as having the value 1.", how->path,
                       unvalued, unvalued == 1 ? "" : "s",
                       tw_sheet_cell(&ties->sheet, 0, ties->value_column));
    }
    if (doubled > 0) {
        tw_run_message(file->run, "%s: took %zu undirected tie%s as going both ways.", how->path, doubled,
                       doubled == 1 ? "" : "s");
    }
    return tw_grid_finish(&l.grid, TW_FROM_GRAPH, out);
}

static tw_status fill_cell(const tw_graph_file *file, const tw_graph_ties *ties, size_t row, double *cell)
{
    const double number = number_of(ties, row);
    if (isnan(number) && !tw_spells_missing(value_of(ties, row))) {
        return tw_sheet_fail(file->err, &ties->sheet, row, "the value '%s' is not a number or NA.",
                             value_of(ties, row));
    }
    if (*cell != 0 && *cell != number && !(isnan(*cell) && isnan(number))) {
        return tw_sheet_fail(file->err, &ties->sheet, row, "this pair has another value above. Keep one.");
    }
    *cell = number;
    return TW_OK;
}

tw_status tw_graph_matrix(const tw_graph_file *file, const tw_graph_ties *ties, const char *const *ids,
                          tw_matrix_cells *out)
{
    const tw_graph_nodes *nodes = ties->nodes;
    const bool two_mode = nodes->sizes[1] > 0;
    const size_t columns = nodes->sizes[two_mode];
    const char **labels = NULL;
    size_t *places = NULL;
    double *values = NULL;
    size_t counts[2] = {0, 0};
    TW_CHECK(tw_grid_check_size(&ties->graph->ties.grid, (double)nodes->sizes[0], (double)columns));
    TW_CHECK(TW_NEW(file->arena, labels, nodes->count));
    TW_CHECK(TW_NEW(file->arena, places, nodes->count));
    TW_CHECK(TW_NEW(file->arena, values, nodes->sizes[0] * columns));
    for (size_t i = 0; i < nodes->count; i++) {
        places[i] = counts[nodes->second[i]]++;
        labels[places[i] + (nodes->second[i] ? nodes->sizes[0] : 0)] = ids[i];
    }
    for (size_t row = 1; row < ties->sheet.count; row++) {
        const size_t from = places[ties->ends[row].from];
        const size_t to = places[ties->ends[row].to];
        TW_CHECK(fill_cell(file, ties, row, &values[from * columns + to]));
        if (!two_mode && (goes_both_ways(ties, row) || ties->direction == TW_DIRECTION_UNSTATED)) {
            TW_CHECK(fill_cell(file, ties, row, &values[to * columns + from]));
        }
    }
    *out = (tw_matrix_cells){.rows = nodes->sizes[0],
                             .columns = columns,
                             .values = values,
                             .row_ids = labels,
                             .column_ids = labels + (two_mode ? nodes->sizes[0] : 0)};
    return TW_OK;
}
