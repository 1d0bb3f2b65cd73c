/* State that follows a graph.
 *
 * A graph that something follows keeps a journal of its latest toggles. A follower catches up when it is next
 * read, so whoever changes the graph need not know of it, and the graph never calls back into a model that
 * may be gone. Following changes the graph's record, so such a graph is for one thread at a time. */
#ifndef TW_GRAPH_JOURNAL_H
#define TW_GRAPH_JOURNAL_H

#include "graph/net.h"

/* The start of a follower's own structure. It lives in the graph's arena. */
typedef struct {
    uint64_t key;
    uint64_t seen;          /* the journal's count when it last caught up */
    tw_net *derived, *copy; /* graphs of its own, freed with the one that it follows; either may be NULL */
} tw_follower;

/* Each function is given the `self` of tw_net_follower. */
typedef struct {
    size_t size; /* of the follower's structure, which starts as zeros */
    tw_status (*prepare)(const void *self, tw_follower *follower, tw_net *net);
    /* From the graph's ties: at first, and whenever it has missed entries. */
    tw_status (*start_again)(const void *self, tw_follower *follower, const tw_net *net);
    /* Takes in a dyad that was toggled, with its ends in either order if the graph is undirected. The graph
     * is as it is after all the toggles, not after that one. */
    tw_status (*follow)(const void *self, tw_follower *follower, const tw_net *net, tw_tie dyad);
} tw_follower_type;

struct tw_net_journal {
    uint64_t count; /* of entries ever made */
    size_t length;  /* of the ring of entries: a power of two */
    tw_tie *entries;
    tw_follower **followers; /* a hash table, at most half full */
    size_t follower_count, follower_places;
};

/* Never the same twice in a process, unlike an address. */
uint64_t tw_follower_key(void);

/* What follows a graph is no part of its ties, so a reader may change it. */
TW_INLINE tw_net *tw_record_of(const tw_net *net)
{
    const union {
        const tw_net *read;
        tw_net *written;
    } same = {net};
    return same.written;
}

/* The slow part of tw_net_follower. `follower` is NULL if it has yet to be made. */
tw_follower *tw_follower_catch_up(tw_follower *follower, const tw_net *net, uint64_t key,
                                  const tw_follower_type *type, const void *self);

/* The follower with that key, made if need be, and up to date. NULL if memory ran out, which tw_net_status
 * then says. */
TW_INLINE tw_follower *tw_net_follower(const tw_net *net, uint64_t key, const tw_follower_type *type,
                                       const void *self)
{
    const tw_net_journal *journal = net->journal;
    tw_follower *follower = NULL;
    for (size_t place = key; journal != NULL; place++) {
        follower = journal->followers[place & (journal->follower_places - 1)];
        if (follower == NULL || follower->key == key) {
            break;
        }
    }
    return follower != NULL && follower->seen == journal->count
               ? follower
               : tw_follower_catch_up(follower, net, key, type, self);
}

/* Makes every follower lost. These two take NULL. */
void tw_net_journal_break(tw_net_journal *journal);
void tw_net_journal_free(tw_net_journal *journal);

#endif
