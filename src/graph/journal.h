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
    uint64_t seen; /* the journal's count when it last caught up */
    tw_net *own;   /* a graph of the follower's, freed with the one that it follows; may be NULL */
} tw_follower;

struct tw_net_journal {
    uint64_t count; /* of entries ever made */
    size_t length;  /* of the ring of entries: a power of two */
    tw_tie *entries;
    tw_follower **followers; /* a hash table, at most half full */
    size_t follower_count, follower_places;
};

/* Never the same twice in a process, unlike an address. */
uint64_t tw_follower_key(void);

/* NULL if the graph has none with that key. */
TW_INLINE tw_follower *tw_net_follower(const tw_net *net, uint64_t key)
{
    const tw_net_journal *journal = net->journal;
    for (size_t place = key; journal != NULL; place++) {
        tw_follower *follower = journal->followers[place & (journal->follower_places - 1)];
        if (follower == NULL || follower->key == key) {
            return follower;
        }
    }
    return NULL;
}

/* The follower starts out lost. */
tw_status tw_net_add_follower(tw_net *net, tw_follower *follower);

/* Whether it has missed entries, and must start again from the graph's ties. */
TW_INLINE bool tw_follower_is_lost(const tw_follower *follower, const tw_net_journal *journal)
{
    return journal->count - follower->seen > journal->length;
}

/* A dyad that was toggled, with its ends in either order if the graph is undirected. */
TW_INLINE tw_tie tw_net_journal_entry(const tw_net_journal *journal, uint64_t number)
{
    return journal->entries[number & (journal->length - 1)];
}

/* Makes every follower lost. These two take NULL. */
void tw_net_journal_break(tw_net_journal *journal);
void tw_net_journal_free(tw_net_journal *journal);

#endif
