#include "io/graph_file.h"

#include <string.h>

#include "io/stored_number.h"

static tw_status start_table(const tw_graph_file *file, size_t first_attribute, size_t line,
                             tw_graph_table *out)
{
    *out = (tw_graph_table){
        .grid = {.text.arena = file->arena, .path = file->path, .err = file->err, .width = first_attribute},
        .first_attribute = first_attribute,
        .names.arena = file->arena};
    return tw_grid_add_row(&out->grid, line);
}

/* A line such as *Vertices N costs the file nothing, and each network on those nodes costs as much again. */
static tw_status check_nodes(const tw_graph_file *file, size_t more, size_t line)
{
    for (size_t g = 0; g < file->count; g++) {
        more += file->graphs[g]->nodes->grid.rows - 1;
    }
    return more <= TW_MOST_GRAPH_NODES
               ? TW_OK
               : tw_graph_fail(
                     file, line,
                     "the nodes, summed over the networks, are over the limit of %d. Use CSV files.",
                     TW_MOST_GRAPH_NODES);
}

tw_status tw_graph_new_nodes(tw_graph_file *file, size_t count, size_t line, tw_graph_table **out)
{
    TW_CHECK(check_nodes(file, count, line));
    TW_CHECK(TW_NEW(file->arena, *out, 1));
    TW_CHECK(start_table(file, TW_FIRST_NODE_ATTRIBUTE, line, *out));
    for (size_t row = 1; row <= count; row++) {
        TW_CHECK(tw_grid_add_row(&(*out)->grid, line));
        TW_CHECK(tw_grid_set(&(*out)->grid, row, TW_NODE_KEY, tw_stored_number((double)row).text));
    }
    return TW_OK;
}

tw_status tw_graph_new(tw_graph_file *file, const char *name, tw_graph_table *nodes, size_t line,
                       tw_graph **out)
{
    if (file->count == TW_MOST_GRAPHS) {
        return tw_graph_fail(file, line, "the networks are over the limit of %d. Split the file.",
                             TW_MOST_GRAPHS);
    }
    TW_CHECK(check_nodes(file, nodes->grid.rows - 1, line));
    TW_CHECK(TW_RESERVE(file->arena, file->graphs, file->capacity, file->count + 1));
    TW_CHECK(TW_NEW(file->arena, *out, 1));
    file->graphs[file->count++] = *out;
    (*out)->nodes = nodes;
    TW_CHECK(tw_printf(file->arena, &(*out)->name, "%s", name));
    return start_table(file, TW_FIRST_TIE_ATTRIBUTE, line, &(*out)->ties);
}

tw_status tw_graph_attribute_of(tw_graph_table *table, const char *name, size_t *out)
{
    const size_t known = table->names.count;
    TW_CHECK(TW_RESERVE(table->names.arena, table->attributes, table->capacity, known + 1));
    TW_CHECK(tw_index_add(&table->names, name, strlen(name), out));
    if (*out == TW_MOST_GRAPH_ATTRIBUTES) {
        return tw_fail(table->grid.err, TW_BAD_INPUT, "%s is over the limit of %d attributes.",
                       table->grid.path, TW_MOST_GRAPH_ATTRIBUTES);
    }
    return *out == known ? tw_grid_set(&table->grid, 0, table->first_attribute + known, name) : TW_OK;
}

tw_status tw_graph_set(tw_graph_table *table, size_t row, const char *name, const char *value)
{
    size_t number = 0;
    TW_CHECK(tw_graph_attribute_of(table, name, &number));
    table->attributes[number].repeated |= table->attributes[number].last_row == row;
    table->attributes[number].last_row = (uint32_t)row;
    return tw_grid_set(&table->grid, row, table->first_attribute + number, value);
}

tw_status tw_graph_add_tie(tw_graph *graph, size_t line, size_t from, size_t to, bool both_ways,
                           const char *value)
{
    tw_grid *grid = &graph->ties.grid;
    const size_t row = grid->rows;
    TW_CHECK(tw_grid_add_row(grid, line));
    TW_CHECK(tw_grid_set(grid, row, TW_FROM_KEY, tw_stored_number((double)from).text));
    TW_CHECK(tw_grid_set(grid, row, TW_TO_KEY, tw_stored_number((double)to).text));
    TW_CHECK(tw_grid_set(grid, row, TW_IS_DIRECTED, both_ways ? "0" : "1"));
    return value != NULL ? tw_graph_set(&graph->ties, row, "value", value) : TW_OK;
}

tw_status tw_graph_add_cell(const tw_graph_file *file, tw_graph *graph, size_t line, size_t from, size_t to,
                            bool both_ways, const char *value)
{
    double number = 0;
    const bool zero = strcmp(value, "0") == 0 || (tw_parse_number(value, &number) && number == 0);
    /* People put all sorts on the diagonal, and only a 1 is counted as a self-tie. */
    if (from == to ? number != 1 : zero && !file->keeps_zeros) {
        return TW_OK;
    }
    return tw_graph_add_tie(graph, line, from, to, both_ways, value);
}

tw_status tw_graph_parse(tw_graph_file *file, tw_format format, const char *text, size_t length)
{
    TW_CHECK(format == TW_FORMAT_GRAPHML ? tw_graphml_parse(file, text, length)
             : format == TW_FORMAT_GML   ? tw_gml_parse(file, text)
             : format == TW_FORMAT_PAJEK ? tw_pajek_parse(file, text)
                                         : tw_dl_parse(file, text));
    return file->count > 0
               ? tw_run_poll(file->run, 0)
               : tw_fail(file->err, TW_BAD_INPUT,
                         "%s is empty of networks, or is not %s. If it is a table, end its name in .csv.",
                         file->path, tw_format_name(file->path));
}
