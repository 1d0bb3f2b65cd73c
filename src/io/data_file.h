/* Data sets in and out: bundled names, manifests, and bare network files. */
#ifndef TW_IO_DATA_FILE_H
#define TW_IO_DATA_FILE_H

#include "base/run.h"
#include "data/data.h"

typedef enum { TW_DIRECTION_UNSTATED, TW_DIRECTED, TW_UNDIRECTED } tw_direction;

typedef struct {
    const char *name;  /* a bundled name, a manifest or its folder, or a network file */
    const char *nodes; /* the node table of a network file; may be NULL */
    tw_direction direction;
} tw_data_source;

/* Says through the run what it read, and what it dropped or merged. */
tw_status tw_data_read(tw_arena *arena, const tw_data_source *source, tw_run *run, const tw_data **out,
                       tw_error *err);

/* Writes networks on the view's nodes into a folder that tw_data_read reads: the node tables, constant
 * dyadic covariates, an edge list for each, and a data.yaml in which they are the waves of one network. The
 * folder appears whole or not at all, and one that already holds files is refused. */
tw_status tw_networks_write(const tw_run *run, const char *folder, const tw_view *view, const char *title,
                            const tw_ties *networks, size_t count, tw_error *err);
/* What that writes. It points into the view's data and the networks' ties. */
tw_status tw_networks_as_data(tw_arena *arena, const tw_view *view, const char *title,
                              const tw_ties *networks, size_t count, const tw_data **out);

#endif
