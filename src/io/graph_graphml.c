/* GraphML: keys declare the attributes, and each node or edge gives its values under their ids. */
#include <string.h>

#include "io/cell.h"
#include "io/graph_file.h"
#include "io/xml.h"

enum { KEY_DEPTH = 1, GRAPH_DEPTH = 1, ITEM_DEPTH = 2, DATA_DEPTH = 3 };

typedef struct {
    const char *name; /* NULL if it holds an editor's drawing */
    const char *fallback;
    bool logical, numeric, of_nodes, of_ties;
} key;

typedef struct {
    tw_graph_file *file;
    tw_index ids; /* of the keys */
    key *keys;
    size_t capacity;
    size_t open_key;       /* being declared or given a value; else TW_NOT_FOUND */
    tw_graph *graph;       /* this and the next are NULL outside one */
    tw_graph_table *items; /* the nodes within a node, and the ties within an edge */
    enum { LABEL_TAKEN, LABEL_AWAITED, LABEL_IS_NEXT } label;
} parser;

static tw_status declare_key(parser *p, const tw_element *element)
{
    const char *id = tw_element_get(element, "id", "");
    const char *type = tw_element_get(element, "attr.type", "string");
    const char *scope = tw_element_get(element, "for", "all");
    const size_t known = p->ids.count;
    TW_CHECK(TW_RESERVE(p->file->arena, p->keys, p->capacity, known + 1));
    TW_CHECK(tw_index_add(&p->ids, id, strlen(id), &p->open_key));
    if (p->open_key != known || known == TW_MOST_GRAPH_ATTRIBUTES) {
        return tw_graph_fail(p->file, element->line,
                             "the key '%.60s' is declared twice, or is past the limit of %d. Take it out.",
                             id, TW_MOST_GRAPH_ATTRIBUTES);
    }
    key *added = &p->keys[known];
    *added = (key){.logical = tw_is_one_of(type, "boolean "),
                   .numeric = tw_is_one_of(type, "int long float double "),
                   .of_nodes = tw_is_one_of(scope, "node all "),
                   .of_ties = tw_is_one_of(scope, "edge all ")};
    return tw_element_get(element, "yfiles.type", NULL) != NULL
               ? TW_OK
               : tw_printf(p->file->arena, &added->name, "%s", tw_element_get(element, "attr.name", id));
}

static tw_status open_graph(parser *p, const tw_element *element)
{
    const char *direction = tw_element_get(element, "edgedefault", "");
    tw_graph_table *nodes = NULL;
    TW_CHECK(tw_graph_new_nodes(p->file, 0, element->line, &nodes));
    TW_CHECK(tw_graph_new(p->file, tw_element_get(element, "id", ""), nodes, element->line, &p->graph));
    p->graph->direction = tw_is_one_of(direction, "directed ")     ? TW_DIRECTED
                          : tw_is_one_of(direction, "undirected ") ? TW_UNDIRECTED
                                                                   : TW_DIRECTION_UNSTATED;
    return TW_OK;
}

static tw_status open_item(parser *p, const tw_element *element)
{
    const bool node = tw_element_is(element, "node");
    p->items = node ? p->graph->nodes : &p->graph->ties;
    p->label = node ? LABEL_AWAITED : LABEL_TAKEN;
    tw_grid *grid = &p->items->grid;
    const size_t row = grid->rows;
    TW_CHECK(tw_grid_add_row(grid, element->line));
    if (node) {
        return tw_grid_set(grid, row, TW_NODE_KEY, tw_element_get(element, "id", ""));
    }
    const char *directed = tw_element_get(element, "directed", NULL);
    TW_CHECK(tw_grid_set(grid, row, TW_FROM_KEY, tw_element_get(element, "source", "")));
    TW_CHECK(tw_grid_set(grid, row, TW_TO_KEY, tw_element_get(element, "target", "")));
    return directed != NULL
               ? tw_grid_set(grid, row, TW_IS_DIRECTED, tw_is_one_of(directed, "false 0 ") ? "0" : "1")
               : TW_OK;
}

/* yEd keeps a node's name in its drawing, as the text before the next tag. */
static tw_status take_drawn_label(parser *p, const tw_element *element)
{
    const bool due = p->label == LABEL_IS_NEXT;
    p->label = due ? LABEL_TAKEN : p->label;
    return due ? tw_graph_set(p->items, p->items->grid.rows - 1, "drawn_label", element->text) : TW_OK;
}

static tw_status open_element(void *context, const tw_element *element)
{
    parser *p = context;
    const size_t depth = element->depth;
    if (depth > DATA_DEPTH && p->items != NULL && p->open_key != TW_NOT_FOUND) {
        TW_CHECK(take_drawn_label(p, element));
        p->label =
            p->label == LABEL_AWAITED && tw_element_is(element, "NodeLabel") ? LABEL_IS_NEXT : p->label;
        return TW_OK;
    }
    if (depth == KEY_DEPTH && tw_element_is(element, "key")) {
        return declare_key(p, element);
    }
    if (tw_element_is(element, "hyperedge") || (tw_element_is(element, "graph") && depth > GRAPH_DEPTH)) {
        return tw_graph_fail(
            p->file, element->line, "tiewise has no %s",
            tw_element_is(element, "graph")
                ? "graphs within graphs. Ungroup the nodes, and give the groups as an attribute."
                : "hyperedges. Make each a node of a second mode.");
    }
    if (depth == GRAPH_DEPTH && tw_element_is(element, "graph")) {
        return open_graph(p, element);
    }
    if (p->graph != NULL && depth == ITEM_DEPTH &&
        (tw_element_is(element, "node") || tw_element_is(element, "edge"))) {
        return open_item(p, element);
    }
    if (p->items != NULL && depth == DATA_DEPTH && tw_element_is(element, "data")) {
        const char *id = tw_element_get(element, "key", "");
        p->open_key = tw_index_find(&p->ids, id, strlen(id));
        if (p->open_key == TW_NOT_FOUND) {
            return tw_graph_fail(p->file, element->line,
                                 "the key '%.60s' is not declared. Add a <key> for it above the graph.", id);
        }
    }
    return TW_OK;
}

static const char *value_of(const key *of, char *text)
{
    (void)tw_cell_tidy(text, strlen(text));
    if (of->logical && tw_is_one_of(text, "0 1 ")) {
        return text[0] == '1' ? "TRUE" : "FALSE";
    }
    if (of->numeric && tw_is_one_of(text + (text[0] == '-' || text[0] == '+'), "inf infinity ")) {
        return text[0] == '-' ? "-Inf" : "Inf";
    }
    return text;
}

static tw_status set_fallback(tw_graph_table *table, const key *of)
{
    size_t number = 0;
    TW_CHECK(tw_graph_attribute_of(table, of->name, &number));
    return tw_grid_store(&table->grid, of->fallback, &table->attributes[number].fallback);
}

static tw_status close_graph(parser *p)
{
    for (size_t k = 0; k < p->ids.count; k++) {
        const key *of = &p->keys[k];
        if (of->name != NULL && of->fallback != NULL) {
            TW_CHECK(of->of_nodes ? set_fallback(p->graph->nodes, of) : TW_OK);
            TW_CHECK(of->of_ties ? set_fallback(&p->graph->ties, of) : TW_OK);
        }
    }
    p->graph = NULL;
    return TW_OK;
}

static tw_status close_element(void *context, const tw_element *element)
{
    parser *p = context;
    key *open = p->open_key != TW_NOT_FOUND ? &p->keys[p->open_key] : NULL;
    if (p->graph == NULL) {
        p->open_key = element->depth > KEY_DEPTH ? p->open_key : TW_NOT_FOUND;
        return open != NULL && tw_element_is(element, "default")
                   ? tw_printf(p->file->arena, &open->fallback, "%s", value_of(open, element->text))
                   : TW_OK;
    }
    if (element->depth <= ITEM_DEPTH) {
        p->items = NULL;
        return element->depth == GRAPH_DEPTH ? close_graph(p) : TW_OK;
    }
    if (open == NULL || p->items == NULL) {
        return TW_OK;
    }
    const size_t row = p->items->grid.rows - 1;
    if (element->depth == DATA_DEPTH) {
        p->open_key = TW_NOT_FOUND;
        const char *value = value_of(open, element->text);
        /* A value that is given as blank does not take the key's default. */
        return open->name != NULL ? tw_graph_set(p->items, row, open->name, value[0] != '\0' ? value : "NA")
                                  : TW_OK;
    }
    return take_drawn_label(p, element);
}

tw_status tw_graphml_parse(tw_graph_file *file, const char *text, size_t length)
{
    parser p = {.file = file, .ids.arena = file->arena, .open_key = TW_NOT_FOUND};
    return tw_xml_read(&(tw_xml_source){.bytes = text, .length = length},
                       &(tw_xml_reader){file->path, file->run, file->err, &p, open_element, close_element});
}
