/* What a GraphML, GML, Pajek or UCINET DL file holds, as text. io/graph_sheets.h gives it its meaning.
 *
 * igraph 0.10 is not used, since it passes over what it cannot hold without a word: it takes Pajek's arcs for
 * edges if an empty *Edges follows, ends a DL file at a comma, and skips GraphML's nested graphs. */
#ifndef TW_IO_GRAPH_FILE_H
#define TW_IO_GRAPH_FILE_H

#include "base/index.h"
#include "io/data_file.h"
#include "io/formats.h"
#include "io/grid.h"

enum { TW_MOST_GRAPH_NODES = 2000000, TW_MOST_GRAPHS = 1000, TW_MOST_GRAPH_ATTRIBUTES = 20000 };

/* The columns before the attributes. A node's key is what the file's ties call it. */
enum { TW_NODE_KEY, TW_FIRST_NODE_ATTRIBUTE };
enum { TW_FROM_KEY, TW_TO_KEY, TW_IS_DIRECTED, TW_FIRST_TIE_ATTRIBUTE };

typedef struct {
    uint32_t last_row;
    uint32_t fallback; /* where the grid stores the value of a row that gives none */
    bool repeated;     /* some row gives several values */
} tw_graph_attribute;

/* Nodes or ties: a row for each, from 1, under a row of the attributes' names. */
typedef struct {
    tw_grid grid;
    size_t first_attribute;
    tw_index names;
    tw_graph_attribute *attributes;
    size_t capacity;
    size_t first_mode; /* the number of nodes that come first and form it, if the file says; else 0 */
} tw_graph_table;

typedef struct {
    const char *name;      /* may be empty */
    tw_graph_table *nodes; /* graphs may share them */
    tw_graph_table ties;
    tw_direction direction; /* of the ties that do not have 1 or 0 under TW_IS_DIRECTED */
    bool matrix;            /* it is undirected if it is symmetric */
} tw_graph;

/* Start with the first five. */
typedef struct {
    tw_arena *arena;
    const char *path;
    tw_run *run;
    tw_error *err;
    bool keeps_zeros; /* a matrix's zeros are listed as ties of that value */
    tw_graph **graphs;
    size_t count, capacity;
} tw_graph_file;

/* Finds at least one graph. The text has a NUL after it, and but for GraphML is UTF-8 with LF as line ends.
 */
tw_status tw_graph_parse(tw_graph_file *file, tw_format format, const char *text, size_t length);

/* For the parsers. */
tw_status tw_graphml_parse(tw_graph_file *file, const char *text, size_t length);
tw_status tw_gml_parse(tw_graph_file *file, const char *text);
tw_status tw_pajek_parse(tw_graph_file *file, const char *text);
tw_status tw_dl_parse(tw_graph_file *file, const char *text);

/* Nodes with the keys 1 to `count`. */
tw_status tw_graph_new_nodes(tw_graph_file *file, size_t count, size_t line, tw_graph_table **out);
tw_status tw_graph_new(tw_graph_file *file, const char *name, tw_graph_table *nodes, size_t line,
                       tw_graph **out);

/* The attribute's number, from 0. It is added if it is new. */
tw_status tw_graph_attribute_of(tw_graph_table *table, const char *name, size_t *out);
tw_status tw_graph_set(tw_graph_table *table, size_t row, const char *name, const char *value);

/* Between nodes with numbers as keys. The value may be NULL. */
tw_status tw_graph_add_tie(tw_graph *graph, size_t line, size_t from, size_t to, bool both_ways,
                           const char *value);
/* The same for a cell of a matrix, which may be 0. */
tw_status tw_graph_add_cell(const tw_graph_file *file, tw_graph *graph, size_t line, size_t from, size_t to,
                            bool both_ways, const char *value);

#define tw_graph_fail(file, line, ...) tw_fail_at((file)->err, (file)->path, line, __VA_ARGS__)

#endif
