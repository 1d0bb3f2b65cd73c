/* The mutable graph.
 *
 * A sampler asks it, tens of millions of times a second, whether two nodes are tied and which neighbours
 * they share, and changes a tie about every other time. Most nodes have under ten neighbours, so the cost
 * is in mispredicted branches, not in arithmetic. Hence two forms, both read without branching on the
 * data: unsorted neighbour lists, compared eight by eight, which every graph has; and rows of bits, kept
 * as well where they are short, and otherwise by hubs alone. Nothing is n by n on a large sparse graph. */
#ifndef TW_GRAPH_NET_H
#define TW_GRAPH_NET_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/cpu.h"

typedef int32_t tw_node;

/* Undirected: from < to. */
typedef struct {
    tw_node from, to;
} tw_tie;

typedef struct {
    tw_tie *items;
    size_t count;
} tw_ties;

/* Which pairs can be tied. A two-mode network is undirected, and numbers its second mode after its first. */
typedef struct {
    tw_node size;       /* nodes, of both modes */
    tw_node first_mode; /* nodes in the first mode; 0 if there is only one */
    bool directed;
} tw_frame;

int64_t tw_frame_dyads(tw_frame frame);

/* Whom a node names, and who names it. Undirected, the two are the same. */
typedef enum { TW_OUT, TW_IN } tw_side;

enum { TW_LANES = 8, TW_ROW_STEP = 4, TW_LONGEST_ROW = 64 };

typedef struct {
    tw_node *nodes; /* in no order; -1 from count to capacity */
    int32_t count;
    int32_t capacity; /* a multiple of TW_LANES, never 0; at least twice that if there are rows */
} tw_neighbours;

typedef struct tw_net_journal tw_net_journal;

typedef struct {
    tw_frame frame;
    int64_t ties;
    tw_neighbours *lists[2]; /* by side, then node */
    tw_node *homes[2];       /* by side, `room` for each node: where its list is until it outgrows that */
    int32_t room;
    tw_node *spare;       /* blocks of twice that room, each of which starts with the address of the next */
    size_t left_home;     /* lists, since the last tidying */
    uint64_t *rows[2];    /* by side, `words` for each node */
    size_t words;         /* 1, or a multiple of TW_ROW_STEP; 0 if there are no rows */
    int32_t hub_capacity; /* without those, a list of this capacity or more is followed by its own row */
    bool has_hubs;
    uint8_t *marks;          /* all 0 between calls; so one thread at a time may read a graph */
    tw_net_journal *journal; /* NULL until something follows the graph: see journal.h */
    bool starved;            /* a follower ran out of memory, so what was read from it is wrong */
    tw_arena arena;
} tw_net;

/* An empty graph, in the form that suits about that many ties. */
tw_status tw_net_new(tw_frame frame, size_t expected_ties, tw_net **out);
/* An empty graph in the form given. Rows need at most 64 * TW_LONGEST_ROW nodes. */
tw_status tw_net_new_in_form(tw_frame frame, bool with_rows, tw_net **out);
tw_status tw_net_from_ties(tw_frame frame, tw_ties ties, tw_net **out);
void tw_net_free(tw_net *net);

void tw_net_clear(tw_net *net);
/* Now and then, moves lists that have shrunk back home. Else, in a long run, every node would come to keep
 * the room that it once needed. No order changes, but pointers into the lists go stale. */
void tw_net_tidy(tw_net *net);
/* Sorted by from, then to. */
tw_status tw_net_list_ties(tw_arena *arena, const tw_net *net, tw_ties *out);
/* Orders ties by from, then to, for qsort and bsearch. */
int tw_tie_compare(const void *left, const void *right);

TW_INLINE const tw_neighbours *tw_net_neighbours(const tw_net *net, tw_side side, tw_node i)
{
    return &net->lists[side][i];
}

/* From about this size, the lists of an undirected graph outgrow the cache. */
enum { TW_UNCACHED_NODES = 16000 };

/* Asks the cache for a node's list without waiting to learn where that is. */
TW_INLINE void tw_net_prefetch(const tw_net *net, tw_side side, tw_node i)
{
    __builtin_prefetch(net->lists[side] + i);
    __builtin_prefetch(net->homes[side] + (size_t)i * (size_t)net->room);
}

TW_INLINE int tw_net_degree(const tw_net *net, tw_side side, tw_node i)
{
    return net->lists[side][i].count;
}

/* Whoever has read change statistics from a graph ends with this. */
TW_INLINE tw_status tw_net_status(const tw_net *net)
{
    return net != NULL && net->starved ? TW_NO_MEMORY : TW_OK;
}

TW_INLINE bool tw_net_has(const tw_net *net, tw_node i, tw_node j);
/* The tie must be absent. Fails only for memory, and then changes nothing. */
TW_INLINE tw_status tw_net_add(tw_net *net, tw_node i, tw_node j);
/* The tie must be present. */
TW_INLINE void tw_net_remove(tw_net *net, tw_node i, tw_node j);

/* The nodes that are both on i's side a and on j's side b: (TW_OUT, i, TW_IN, j) are the k of i->k->j.
 * The second also writes them, in no order, to `out`, which has room for every node. */
TW_INLINE int tw_net_count_common(const tw_net *net, tw_side a, tw_node i, tw_side b, tw_node j);
TW_INLINE int tw_net_list_common(const tw_net *net, tw_side a, tw_node i, tw_side b, tw_node j, tw_node *out);

#include "graph/net_inline.h"

#endif
