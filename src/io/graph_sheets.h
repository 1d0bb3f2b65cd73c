/* A parsed graph as the node tables and edge list that the other readers take. */
#ifndef TW_IO_GRAPH_SHEETS_H
#define TW_IO_GRAPH_SHEETS_H

#include "io/graph_file.h"

/* Nodes count from 0. */
typedef struct {
    const tw_graph_table *table;
    tw_sheet sheet;
    tw_index keys;
    size_t count;
    const char **ids;
    size_t id_column;
    bool numbered;   /* they have no ids but their places */
    bool *second;    /* whether each is of the second mode */
    size_t sizes[2]; /* of the modes */
    bool by_marker;  /* an attribute gives the modes */
} tw_graph_nodes;

typedef struct {
    const tw_graph *graph;
    tw_graph_nodes *nodes;
    tw_sheet sheet;
    tw_tie *ends; /* of each row's tie, from row 1; with two modes, the first is of the first mode */
    size_t value_column, na_column;
    tw_direction direction;
    bool mirrored; /* it is a symmetric matrix, which lists each pair twice */
} tw_graph_ties;

/* `nodes` is zeroed, or has been filled for another graph that shares them. Their ids are the attribute
 * `id_name` if that is not NULL and can serve. */
tw_status tw_graph_prepare(const tw_graph_file *file, tw_graph *graph, const char *id_name,
                           tw_graph_nodes *nodes, tw_graph_ties *out);

/* Steps of that, before and after the ends of the ties are known. */
tw_status tw_graph_nodes_index(const tw_graph_file *file, tw_graph_table *table, tw_graph_nodes *out);
tw_status tw_graph_nodes_settle(const tw_graph_file *file, const tw_graph_ties *ties, const char *id_name);
tw_status tw_graph_table_finish(const tw_graph_file *file, tw_graph_table *table, tw_sheet *out);
size_t tw_graph_find_column(const tw_graph_table *table, const char *name);

/* The node table of mode 0 or 1. Its ids are under `id_name`, or under id if that is NULL. */
tw_status tw_graph_node_sheet(const tw_graph_file *file, const tw_graph_nodes *nodes, bool mode,
                              const char *id_name, tw_sheet *out);

typedef struct {
    const char *path;
    const char *const *ids; /* of each node */
    bool both_ways;         /* a tie without a direction is listed from each end */
    bool keeps_weight;      /* under its own name, as well as under value */
} tw_graph_listing;

/* The columns are from, to, value, and the ties' attributes. */
tw_status tw_graph_tie_sheet(const tw_graph_file *file, const tw_graph_ties *ties,
                             const tw_graph_listing *how, tw_sheet *out);

/* The ties' values by rows of the first mode, with 0 where there is no tie. */
tw_status tw_graph_matrix(const tw_graph_file *file, const tw_graph_ties *ties, const char *const *ids,
                          tw_matrix_cells *out);

#endif
