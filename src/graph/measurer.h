/* What the files behind measures.h share. */
#ifndef TW_GRAPH_MEASURER_H
#define TW_GRAPH_MEASURER_H

#include "graph/measures.h"

enum { TW_SOURCE_WORDS = 4 };

/* A bit for each of the nodes that are being searched from at once. */
typedef uint64_t tw_sources __attribute__((vector_size(TW_SOURCE_WORDS * sizeof(uint64_t))));

struct tw_measurer {
    tw_arena arena;
    tw_run *run;
    size_t room;              /* for nodes: one graph may be smaller than the next */
    int64_t *counts;          /* the answer; all 0 as a measure starts */
    size_t bins;              /* of the last answer */
    int32_t *marks;           /* by node; all 0 between measures */
    tw_node *queue, *reached; /* room for every node and one more */

    /* The nodes that have ties, one weak component after another, and where each component ends. */
    tw_node *order, *component_ends;
    tw_node *place; /* in `order`, by node */

    /* A packed copy of the graph: list v is arcs[starts[v]] up to arcs[starts[v + 1]]. */
    size_t *starts;
    uint32_t *arcs;
    size_t arc_capacity;

    tw_sources *seen, *front, *next; /* by place; made on first use. Only `front` is left dirty */
};

/* Fills order, component_ends and place. Returns the number of components that have ties. */
size_t tw_find_components(tw_measurer *self, const tw_net *net);

/* Each adds to self->counts. */
tw_status tw_count_distances(tw_measurer *self, const tw_net *net);
tw_status tw_count_triads(tw_measurer *self, const tw_net *net);

static inline int64_t tw_frame_pairs(tw_frame frame)
{
    return tw_frame_dyads((tw_frame){.size = frame.size, .directed = frame.directed});
}

#endif
