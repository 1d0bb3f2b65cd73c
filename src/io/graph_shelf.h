/* The graph files of one data set, each parsed once. */
#ifndef TW_IO_GRAPH_SHELF_H
#define TW_IO_GRAPH_SHELF_H

#include "io/graph_sheets.h"

typedef struct {
    tw_graph_file file;
    tw_graph_ties *graphs;
} tw_shelved_file;

/* Start with `like`, `id_name` and `paths.arena`. */
typedef struct {
    tw_graph_file like; /* how each file starts */
    const char *id_name;
    tw_index paths;
    tw_shelved_file **files;
    size_t capacity;
} tw_graph_shelf;

typedef struct {
    const char *path; /* with its part, if it has one */
    const tw_graph_file *file;
    const tw_graph_ties *ties;
} tw_picked_graph;

/* Whether it names a graph file, and not something in memory. */
bool tw_names_graph(const tw_run *run, const char *path);

/* FILE gives all its networks. FILE#NAME and FILE#NUMBER give one. */
tw_status tw_graphs_pick(tw_graph_shelf *shelf, const char *path, tw_picked_graph **out, size_t *count);

/* Refuses a file of several. */
tw_status tw_graph_pick(tw_graph_shelf *shelf, const char *path, tw_picked_graph *out);

#endif
