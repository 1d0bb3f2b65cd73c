/* Sorted lists of ties as sets. Each function takes time linear in the ties and nodes. */
#ifndef TW_DATA_TIES_H
#define TW_DATA_TIES_H

#include "graph/net.h"

/* Sorts by from, then to, and drops repeats. Every node is below `size`. */
tw_status tw_ties_sort(tw_ties *ties, tw_node size);

/* A sorted copy with each tie turned round. */
tw_status tw_ties_reverse(tw_arena *arena, tw_ties ties, tw_node size, tw_ties *out);

/* How many ties are in both lists. The first of them goes to `example`, unless that is NULL. */
size_t tw_ties_count_shared(tw_ties a, tw_ties b, tw_tie *example);

/* A new list of those that are in either. */
tw_status tw_ties_unite(tw_arena *arena, tw_ties a, tw_ties b, tw_ties *out);

/* The first drops those that are also in the other list, and the second those that are not. */
void tw_ties_remove(tw_ties *ties, tw_ties unwanted);
void tw_ties_keep(tw_ties *ties, tw_ties wanted);

#endif
