/* Distributions that describe a graph's structure, as counts by bin.
 *
 * Goodness of fit takes them on hundreds of sparse graphs in a row, so the work follows ties, two-paths and
 * components, never all pairs or triples, and the scratch space is kept from one graph to the next. */
#ifndef TW_GRAPH_MEASURES_H
#define TW_GRAPH_MEASURES_H

#include "base/run.h"
#include "graph/net.h"

/* With what bin k counts. Pairs are ordered if the graph is directed, and then a partner of i, j is a node
 * on a path i->h->j. A two-mode graph counts pairs and triples within and across its modes. */
typedef enum {
    TW_DEGREES,            /* nodes with k ties */
    TW_IN_DEGREES,         /* nodes that receive k ties */
    TW_OUT_DEGREES,        /* nodes that send k ties */
    TW_FIRST_MODE_DEGREES, /* nodes of that mode with k ties */
    TW_SECOND_MODE_DEGREES,
    TW_EDGEWISE_PARTNERS, /* ties whose ends share k partners */
    TW_DYADWISE_PARTNERS, /* pairs that share k partners */
    TW_DISTANCES,         /* pairs whose shortest path has k ties; bin 0 is the pairs without a path */
    TW_TRIAD_CENSUS,      /* undirected, triples with k ties; directed, those of type k */
    TW_COMPONENT_SIZES,   /* weak components with k nodes */
    TW_COMPONENT_COUNT,   /* one bin: the weak components */
    TW_MEASURES
} tw_measure;

/* Past this many nodes the triples do not fit in 64 bits. */
enum { TW_TRIAD_TYPES = 16, TW_MOST_TRIAD_NODES = 3000000 };

/* In a component with more nodes than the first, distances are estimated from that many of them. */
enum { TW_LARGEST_SEARCHED_COMPONENT = 10000, TW_SAMPLED_SOURCES = 1024 };

/* Davis and Leinhardt's: "003", "012"... */
const char *tw_triad_name(size_t type);

/* Ends with the last bin that is not 0, but a triad census has all its bins. */
typedef struct {
    const int64_t *counts;
    size_t bins;
} tw_histogram;

/* Scratch space for graphs of one frame, linear in nodes and ties. It grows in an arena of its own, so each
 * thread can have one. */
typedef struct tw_measurer tw_measurer;

/* `run` is polled in long searches, and may be NULL. */
tw_status tw_measurer_new(tw_frame frame, tw_run *run, tw_measurer **out);
void tw_measurer_free(tw_measurer *measurer);

/* The counts last until the measurer is next used. */
tw_status tw_measure_net(tw_measurer *measurer, const tw_net *net, tw_measure measure, tw_histogram *out);

#endif
