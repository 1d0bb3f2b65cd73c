/* A graph file's nodes: their ids, their modes and their attributes. */
#include <string.h>

#include "io/cell.h"
#include "io/graph_sheets.h"

/* networkx and igraph mark the second mode by these. */
static const char *const MARKERS[] = {"bipartite", "type"};

size_t tw_graph_find_column(const tw_graph_table *table, const char *name)
{
    const size_t number = tw_index_find(&table->names, name, strlen(name));
    return number != TW_NOT_FOUND && !table->attributes[number].repeated ? table->first_attribute + number
                                                                         : TW_NOT_FOUND;
}

tw_status tw_graph_table_finish(const tw_graph_file *file, tw_graph_table *table, tw_sheet *out)
{
    TW_CHECK(tw_grid_finish(&table->grid, TW_FROM_GRAPH, out));
    for (size_t c = table->first_attribute; c < out->width; c++) {
        const tw_graph_attribute *attribute = &table->attributes[c - table->first_attribute];
        const char *name = tw_sheet_cell(out, 0, c);
        if (attribute->repeated && table->first_attribute == TW_FIRST_TIE_ATTRIBUTE) {
            return tw_fail(file->err, TW_BAD_INPUT, "%s gives a tie several values of '%s'. Keep one.",
                           file->path, name);
        }
        if (attribute->repeated) {
            tw_run_message(file->run, "%s: left out '%s', of which a node has several values.", file->path,
                           name);
        }
        for (size_t row = 1; attribute->fallback != 0 && row < out->count; row++) {
            uint32_t *cell = &out->cells[row * out->width + c];
            *cell = *cell != 0 ? *cell : attribute->fallback;
        }
    }
    return TW_OK;
}

tw_status tw_graph_nodes_index(const tw_graph_file *file, tw_graph_table *table, tw_graph_nodes *out)
{
    const tw_sheet *sheet = &out->sheet;
    *out = (tw_graph_nodes){.table = table, .keys.arena = file->arena, .count = table->grid.rows - 1};
    TW_CHECK(tw_graph_table_finish(file, table, &out->sheet));
    if (out->count == 0) {
        return tw_sheet_fail(file->err, sheet, 0, "this network has no nodes. List them in it.");
    }
    for (size_t row = 1, number = 0; row < sheet->count; row++) {
        const char *key = tw_sheet_cell(sheet, row, TW_NODE_KEY);
        TW_CHECK(key[0] != '\0' ? tw_index_add(&out->keys, key, strlen(key), &number)
                                : tw_sheet_fail(file->err, sheet, row, "this node has no id. Give it one."));
        if (number + 1 != row) {
            return tw_sheet_fail(file->err, sheet, row,
                                 "the id '%s' is already on line %zu. List each node once.", key,
                                 (size_t)sheet->rows[number + 1].line);
        }
    }
    return TW_NEW(file->arena, out->second, out->count);
}

/* The attribute must be 0 or 1 for all, and differ between the ends of every tie. */
static bool marks_modes(const tw_graph_ties *ties, const char *marker)
{
    const tw_graph_nodes *nodes = ties->nodes;
    const size_t column = tw_graph_find_column(nodes->table, marker);
    size_t seconds = 0;
    bool marks = column != TW_NOT_FOUND;
    for (size_t i = 0; marks && i < nodes->count; i++) {
        const char *text = tw_sheet_cell(&nodes->sheet, i + 1, column);
        nodes->second[i] = tw_is_one_of(text, "1 1.0 true ");
        seconds += nodes->second[i];
        marks = nodes->second[i] || tw_is_one_of(text, "0 0.0 false ");
    }
    for (size_t row = 1; marks && row < ties->sheet.count; row++) {
        marks = nodes->second[ties->ends[row].from] != nodes->second[ties->ends[row].to];
    }
    return marks && seconds > 0 && seconds < nodes->count;
}

/* Two modes have no direction, so a directed graph keeps one. `type` is a common name, so ties must bear it
 * out. */
static void find_modes(const tw_graph_ties *ties)
{
    tw_graph_nodes *nodes = ties->nodes;
    const size_t first_mode = nodes->table->first_mode;
    const bool has_ties = ties->sheet.count > 1;
    nodes->by_marker = first_mode == 0 && !nodes->numbered && ties->direction != TW_DIRECTED &&
                       (marks_modes(ties, MARKERS[0]) || (has_ties && marks_modes(ties, MARKERS[1])));
    for (size_t i = 0; i < nodes->count; i++) {
        nodes->second[i] = nodes->by_marker ? nodes->second[i] : first_mode > 0 && i >= first_mode;
        nodes->sizes[nodes->second[i]]++;
    }
}

/* Gives the first row whose cell is blank or repeats one of its mode; else 0. */
static tw_status find_unfit(const tw_graph_nodes *nodes, size_t column, size_t *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_index seen[2] = {{.arena = &scratch}, {.arena = &scratch}};
    *out = 0;
    for (size_t i = 0, number = 0; i < nodes->count && *out == 0; i++) {
        const char *text = tw_sheet_cell(&nodes->sheet, i + 1, column);
        const size_t known = seen[nodes->second[i]].count;
        TW_TRY(tw_index_add(&seen[nodes->second[i]], text, strlen(text), &number));
        *out = (text[0] == '\0' ? !nodes->numbered : number != known) ? i + 1 : 0;
    }
done:
    tw_arena_free(&scratch);
    return status;
}

/* GraphML's own ids are names, unless they are n0, n1... Those of the other formats are mere numbers. */
static bool keys_are_names(const tw_graph_nodes *nodes, tw_format format)
{
    bool serial = true;
    for (size_t i = 0; serial && i < nodes->count; i++) {
        const char *key = tw_sheet_cell(&nodes->sheet, i + 1, TW_NODE_KEY);
        serial = key[0] == 'n' && key[1] != '\0' && key[1 + strspn(key + 1, "0123456789")] == '\0';
    }
    return format == TW_FORMAT_GRAPHML && !serial;
}

static tw_status find_ids(const tw_graph_file *file, tw_graph_nodes *nodes, const char *wanted)
{
    const tw_format format = tw_format_of(file->path);
    const char *const names[] = {wanted,       "id",    format == TW_FORMAT_GML ? "label" : "name",
                                 "name",       "label", "vertex.names",
                                 "drawn_label"};
    const size_t tried = keys_are_names(nodes, format) ? 1 : TW_COUNT(names);
    size_t passed_over = TW_NOT_FOUND;
    size_t unfit_row = 0;
    for (size_t k = wanted == NULL, row = 0; k < tried && nodes->id_column == TW_NODE_KEY; k++) {
        const size_t column = tw_graph_find_column(nodes->table, names[k]);
        TW_CHECK(column != TW_NOT_FOUND ? find_unfit(nodes, column, &row) : TW_OK);
        if (column != TW_NOT_FOUND && row == 0) {
            nodes->id_column = column;
        } else if (column != TW_NOT_FOUND && passed_over == TW_NOT_FOUND) {
            passed_over = column;
            unfit_row = row;
        }
    }
    if (passed_over != TW_NOT_FOUND && nodes->id_column == TW_NODE_KEY) {
        tw_run_message(file->run,
                       "%s, line %zu: '%s' is blank or repeated here, so it does not give the ids.",
                       file->path, (size_t)nodes->sheet.rows[unfit_row].line,
                       tw_sheet_cell(&nodes->sheet, 0, passed_over));
    }
    return TW_OK;
}

tw_status tw_graph_nodes_settle(const tw_graph_file *file, const tw_graph_ties *ties, const char *id_name)
{
    tw_graph_nodes *nodes = ties->nodes;
    nodes->numbered = tw_format_of(file->path) >= TW_FORMAT_PAJEK;
    find_modes(ties);
    TW_CHECK(find_ids(file, nodes, id_name));
    TW_CHECK(TW_NEW(file->arena, nodes->ids, nodes->count));
    bool labelled[2] = {false, false};
    for (size_t i = 0; nodes->id_column != TW_NODE_KEY && i < nodes->count; i++) {
        labelled[nodes->second[i]] |= tw_sheet_cell(&nodes->sheet, i + 1, nodes->id_column)[0] != '\0';
    }
    for (size_t i = 0; i < nodes->count; i++) {
        const char *key = tw_sheet_cell(&nodes->sheet, i + 1, TW_NODE_KEY);
        nodes->ids[i] =
            labelled[nodes->second[i]] ? tw_sheet_cell(&nodes->sheet, i + 1, nodes->id_column) : key;
        TW_CHECK(nodes->ids[i][0] == '\0' ? tw_printf(file->arena, &nodes->ids[i], "unnamed%s", key) : TW_OK);
    }
    nodes->numbered &=
        tw_graph_find_column(nodes->table, "label") == TW_NOT_FOUND && nodes->id_column == TW_NODE_KEY;
    return TW_OK;
}

static bool is_attribute(const tw_graph_nodes *nodes, bool mode, size_t column)
{
    const char *name = tw_sheet_cell(&nodes->sheet, 0, column);
    bool filled = false;
    bool marker = nodes->by_marker && (strcmp(name, MARKERS[0]) == 0 || strcmp(name, MARKERS[1]) == 0);
    for (size_t i = 0; i < nodes->count; i++) {
        const char *text = tw_sheet_cell(&nodes->sheet, i + 1, column);
        filled |= nodes->second[i] == mode && text[0] != '\0';
        marker = marker && tw_is_one_of(text, nodes->second[i] ? "1 1.0 true " : "0 0.0 false ");
    }
    return filled && !marker && column != nodes->id_column &&
           !nodes->table->attributes[column - TW_FIRST_NODE_ATTRIBUTE].repeated;
}

tw_status tw_graph_node_sheet(const tw_graph_file *file, const tw_graph_nodes *nodes, bool mode,
                              const char *id_name, tw_sheet *out)
{
    const tw_sheet *all = &nodes->sheet;
    tw_grid grid = {.text.arena = file->arena, .path = file->path, .err = file->err};
    id_name = id_name != NULL ? id_name : "id";
    TW_CHECK(tw_grid_add_row(&grid, all->rows[0].line));
    TW_CHECK(tw_grid_set(&grid, 0, 0, id_name));
    for (size_t i = 0; i < nodes->count; i++) {
        TW_CHECK(nodes->second[i] == mode ? tw_grid_add_row(&grid, all->rows[i + 1].line) : TW_OK);
        TW_CHECK(nodes->second[i] == mode ? tw_grid_set(&grid, grid.rows - 1, 0, nodes->ids[i]) : TW_OK);
    }
    for (size_t c = TW_FIRST_NODE_ATTRIBUTE; c < all->width; c++) {
        const size_t column = grid.width;
        const char *name = tw_sheet_cell(all, 0, c);
        if (name[0] == '\0' || !is_attribute(nodes, mode, c)) {
            continue;
        }
        TW_CHECK(tw_grid_set(&grid, 0, column, strcmp(name, id_name) == 0 ? "id_attribute" : name));
        for (size_t i = 0, row = 1; i < nodes->count; i++) {
            TW_CHECK(nodes->second[i] == mode
                         ? tw_grid_set(&grid, row++, column, tw_sheet_cell(all, i + 1, c))
                         : TW_OK);
        }
    }
    return tw_grid_finish(&grid, TW_FROM_GRAPH, out);
}
