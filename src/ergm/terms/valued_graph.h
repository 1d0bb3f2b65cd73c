/* The values of a projection's pairs, kept with the two-mode graph and following it as in terms/derived.h. */
#ifndef TW_ERGM_TERMS_VALUED_GRAPH_H
#define TW_ERGM_TERMS_VALUED_GRAPH_H

#include "ergm/terms/valued.h"
#include "graph/journal.h"

typedef struct {
    tw_node node;
    int value;
} tw_valued_tie;

/* A node's pairs that have a value, in the order of the other nodes. */
typedef struct {
    tw_valued_tie *ties;
    size_t count, capacity;
} tw_valued_row;

/* Its nodes are numbered within their mode. */
typedef struct {
    tw_follower follower; /* `own` has the pairs that pass the filter, if there is one */
    tw_toggle toggle;     /* on that */
    tw_node size;
    tw_valued_row *rows;
    int64_t *pairs_with; /* each value above 0 */
    int top;             /* no value is above it */
    int *shared;         /* scratch: 0 for each node */
    tw_node *met;
} tw_valued_graph;

typedef struct {
    uint64_t key;
    tw_node first, size;
    size_t largest;
    const tw_term *filter; /* a sum over pairs, which pass if they add to it; may be NULL */
    unsigned shapes;       /* that the terms on those pairs ask for */
} tw_valued_recipe;

/* Sets a term's gains from adding 1 to the pair i, j, which has that value. False if they are all 0 and were
 * not set. */
typedef bool (*tw_valued_step)(const tw_term *term, tw_valued_graph *graph, tw_node i, tw_node j, int value,
                               double *gain);

/* Up to date with the two-mode graph; NULL if memory ran out. */
tw_valued_graph *tw_valued_graph_of(const tw_valued_recipe *recipe, const tw_net *net);

/* The change of a term: the sum of its steps through the pairs that the tie adds to. */
void tw_valued_change(const tw_valued_recipe *recipe, tw_valued_step step, const tw_term *term,
                      const tw_toggle *toggle, double *gain);

bool tw_valued_passes(const tw_valued_recipe *recipe, tw_node i, tw_node j, int value);

#endif
