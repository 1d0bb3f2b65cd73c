/* Picks a partner for a given node by the dyad-independent odds, in constant time. Where the partners'
 * degrees are kept, it picks the end of a tie instead, so that each partner counts once for each of its free
 * ties.
 *
 * A side is that of the given node: TW_OUT for a sender or a node of the first mode. */
#ifndef TW_ERGM_PARTNERS_H
#define TW_ERGM_PARTNERS_H

#include "ergm/pairs.h"

/* By the pairs' `ends`. */
typedef struct {
    /* The nodes on this side, each as many times as it counts. */
    tw_node *pool;
    size_t *pool_starts;
    int32_t *counts; /* by node */
    /* For each class, the classes that it has free dyads with. */
    int32_t *others;
    size_t *starts;
    tw_alias *picks;
    double *scales; /* by class: 1 over the sum of the weights; 0 if there is nothing to pick */
} tw_partner_side;

typedef struct {
    const tw_pairs *pairs;
    const tw_kind_odds *odds;
    tw_frame frame;
    tw_partner_side sides[2]; /* undirected, the two are one */
    double *weights;          /* these two are scratch */
    uint32_t *work;
} tw_partners;

/* The network has the degrees that are kept. Weigh it before use. */
tw_status tw_partners_new(tw_arena *arena, const tw_pairs *pairs, const tw_constraints *limits,
                          const tw_net *net, tw_partners **out);

void tw_partners_weigh(tw_partners *self, const tw_kind_odds *odds);

TW_INLINE tw_tie tw_tie_from(tw_side side, tw_node i, tw_node partner)
{
    return side == TW_OUT ? (tw_tie){i, partner} : (tw_tie){partner, i};
}

/* The node itself means that there is none. */
TW_INLINE tw_node tw_partners_pick(const tw_partners *self, tw_side side, tw_node i, const uint64_t bits[2])
{
    const tw_partner_side *own = &self->sides[side];
    const tw_partner_side *far = &self->sides[!side];
    const int32_t c = self->pairs->ends.of[i];
    if (TW_RARELY(own->scales[c] == 0)) {
        return i;
    }
    const size_t first = own->starts[c];
    const int32_t other =
        own->others[first + tw_alias_pick(own->picks + first, own->starts[c + 1] - first, bits[0])];
    const size_t start = far->pool_starts[other];
    const size_t count = far->pool_starts[other + 1] - start;
    uint64_t more = bits[1];
    return TW_RARELY(count == 0) ? i : far->pool[start + tw_pick(&more, count)];
}

/* Of picking that partner, with whom the dyad is free. */
TW_INLINE double tw_partners_chance(const tw_partners *self, tw_side side, tw_node i, tw_node partner)
{
    const tw_tie dyad = tw_tie_from(side, i, partner);
    return self->odds[tw_pairs_kind(self->pairs, dyad.from, dyad.to)].chance *
           self->sides[!side].counts[partner] * self->sides[side].scales[self->pairs->ends.of[i]];
}

#endif
