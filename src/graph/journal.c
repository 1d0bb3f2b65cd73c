#include "graph/journal.h"

#include <stdatomic.h>

enum { SHORTEST_JOURNAL = 256, FIRST_PLACES = 8 };

uint64_t tw_follower_key(void)
{
    static _Atomic uint64_t last;
    return atomic_fetch_add_explicit(&last, 1, memory_order_relaxed) + 1;
}

void tw_net_journal_note(tw_net_journal *journal, tw_node i, tw_node j)
{
    journal->entries[journal->count++ & (journal->length - 1)] = (tw_tie){i, j};
}

/* Starting again takes a pass over the nodes, so a follower is not lost before as many toggles. */
static tw_status start_journal(tw_net *net)
{
    tw_net_journal *journal = NULL;
    TW_CHECK(TW_NEW_LINES(&net->arena, journal, 1));
    *journal = (tw_net_journal){.length = SHORTEST_JOURNAL, .follower_places = FIRST_PLACES};
    while (journal->length < (size_t)net->frame.size) {
        journal->length *= 2;
    }
    TW_CHECK(TW_NEW_LINES(&net->arena, journal->entries, journal->length));
    TW_CHECK(TW_NEW(&net->arena, journal->followers, journal->follower_places));
    net->journal = journal;
    return TW_OK;
}

static void seat(tw_follower **table, size_t places, tw_follower *follower)
{
    size_t place = follower->key;
    while (table[place & (places - 1)] != NULL) {
        place++;
    }
    table[place & (places - 1)] = follower;
}

/* The follower starts out lost. */
static tw_status add_follower(tw_net *net, tw_follower *follower)
{
    TW_CHECK(net->journal == NULL ? start_journal(net) : TW_OK);
    tw_net_journal *journal = net->journal;
    if (2 * (journal->follower_count + 1) > journal->follower_places) {
        tw_follower **wider = NULL;
        TW_CHECK(TW_NEW(&net->arena, wider, 2 * journal->follower_places));
        for (size_t place = 0; place < journal->follower_places; place++) {
            if (journal->followers[place] != NULL) {
                seat(wider, 2 * journal->follower_places, journal->followers[place]);
            }
        }
        journal->followers = wider;
        journal->follower_places *= 2;
    }
    follower->seen = journal->count - journal->length - 1;
    seat(journal->followers, journal->follower_places, follower);
    journal->follower_count++;
    return TW_OK;
}

static void free_graphs(const tw_follower *follower)
{
    if (follower != NULL) {
        tw_net_free(follower->derived);
        tw_net_free(follower->copy);
    }
}

static tw_status new_follower(tw_net *net, uint64_t key, const tw_follower_type *type, const void *self,
                              tw_follower **out)
{
    tw_status status = TW_OK;
    tw_follower *follower = tw_arena_alloc_lines(&net->arena, 1, type->size);
    TW_TRY(follower != NULL ? TW_OK : TW_NO_MEMORY);
    follower->key = key;
    TW_TRY(type->prepare(self, follower, net));
    TW_TRY(add_follower(net, follower));
    *out = follower;
    follower = NULL;
done:
    free_graphs(follower);
    return status;
}

tw_follower *tw_follower_catch_up(tw_follower *follower, const tw_net *net, uint64_t key,
                                  const tw_follower_type *type, const void *self)
{
    tw_status status = TW_OK;
    TW_TRY(tw_net_status(net));
    TW_TRY(follower == NULL ? new_follower(tw_record_of(net), key, type, self, &follower) : TW_OK);
    const tw_net_journal *journal = net->journal;
    if (journal->count - follower->seen > journal->length) {
        TW_TRY(type->start_again(self, follower, net));
        follower->seen = journal->count;
    }
    for (; follower->seen != journal->count; follower->seen++) {
        TW_TRY(type->follow(self, follower, net, journal->entries[follower->seen & (journal->length - 1)]));
    }
    return follower;
done:
    tw_record_of(net)->starved = true;
    return NULL;
}

void tw_net_journal_break(tw_net_journal *journal)
{
    if (journal != NULL) {
        journal->count += journal->length + 1;
    }
}

void tw_net_journal_free(tw_net_journal *journal)
{
    for (size_t place = 0; journal != NULL && place < journal->follower_places; place++) {
        free_graphs(journal->followers[place]);
    }
}
