/* A projection, kept with the two-mode graph and following it (graph/journal.h).
 *
 * A tie adds 1 to many pairs, whose gains depend on one another, so the tie is really tried: in a copy of the
 * graph. It is taken back only if the graph then fails to make the same change. No value is stored, as
 * counting a pair's partners in the copy is quicker than keeping them. */
#ifndef TW_ERGM_TERMS_VALUED_GRAPH_H
#define TW_ERGM_TERMS_VALUED_GRAPH_H

#include "ergm/terms/valued.h"
#include "graph/journal.h"

/* A number in two parts, multiples of 2^-26 and of 2^-52. Totals of them below 2^27 are exact, so they do not
 * depend on the toggles that led to them. */
typedef struct {
    double coarse, fine;
} tw_exact_sum;

/* The nodes of its pairs are numbered within their mode. */
typedef struct {
    tw_follower follower; /* `derived` has the pairs that pass the filter, if there is one */
    tw_toggle toggle;     /* on that */
    tw_tie tried;         /* the one dyad in which the copy may differ from the graph; from == to for none */
    /* Part of the way through a tie, its end has 1 more with the `raised` nodes than the copy shows. */
    tw_node end;
    bool *raised;
    /* Only for a recipe with amounts. */
    tw_exact_sum *totals; /* of each node's pairs */
    int64_t *pairs_with;  /* each value above 0 */
    int top;              /* no value is above it */
} tw_valued_graph;

typedef struct {
    uint64_t key;
    tw_node first, size;
    size_t largest;
    tw_valued_filter filter;     /* its `passes` may be NULL */
    unsigned shapes;             /* that the terms on the passing pairs ask for */
    const tw_exact_sum *amounts; /* what each value adds to the totals of its two nodes; may be NULL */
} tw_valued_recipe;

/* A pair that goes up by 1. */
typedef struct {
    tw_node i, j;
    int value;    /* before */
    bool crosses; /* it starts to pass the filter, or ceases to */
} tw_valued_rise;

/* Adds to a term's gains. The graph has the pair at its value before. */
typedef void (*tw_valued_step)(const tw_term *term, tw_valued_graph *graph, tw_valued_rise rise,
                               double *gain);

/* Equal to the two-mode graph; NULL if memory ran out. */
tw_valued_graph *tw_valued_graph_of(const tw_valued_recipe *recipe, const tw_net *net);

/* The change of a term: the sum of its steps through the pairs that the tie adds to. */
void tw_valued_change(const tw_valued_recipe *recipe, tw_valued_step step, const tw_term *term,
                      const tw_toggle *toggle, double *gain);

TW_INLINE int tw_valued_pair(const tw_valued_recipe *recipe, const tw_valued_graph *graph, tw_node i,
                             tw_node j)
{
    return tw_net_count_common(graph->follower.copy, TW_OUT, recipe->first + i, TW_OUT, recipe->first + j) +
           ((i == graph->end) & graph->raised[j]) + ((j == graph->end) & graph->raised[i]);
}

#endif
