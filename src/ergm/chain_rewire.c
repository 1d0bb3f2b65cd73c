/* The steps of a chain that keeps degrees.
 *
 * It goes round the nodes whose degrees are kept, once for each free tie. The node in turn, the pivot, leaves
 * one of its partners for another. If partners' degrees are kept too, the new partner leaves one of its own,
 * the giver, who takes the pivot's old one. New partners come from the chain's channels, starting from the
 * pivot, so a swap seeks out like nodes and triangles as a toggle does. */
#include "ergm/chain_gains.h"

typedef struct {
    bool directed, swapping;
    tw_side side; /* the pivot's */
} form;

/* Where the pivot lists the middle node of a two-path of that shape, and where that lists the partner. */
TW_INLINE tw_side first_leg(int shape, form is)
{
    return is.side == TW_OUT ? sender_side(shape) : receiver_side(shape);
}

TW_INLINE tw_side second_leg(int shape, form is)
{
    return (tw_side) !(is.side == TW_OUT ? receiver_side(shape) : sender_side(shape));
}

/* Any node of the list, or with `listed`, any but that one, which is in it. -1 if there is none. */
TW_INLINE tw_node pick_from(const tw_neighbours *list, int listed, tw_node but, uint64_t *bits)
{
    const int choices = list->count - listed;
    const tw_node picked = list->nodes[tw_pick(bits, (uint64_t)choices)];
    return choices <= 0 ? -1 : listed && picked == but ? list->nodes[choices] : picked;
}

/* Whether the pivot's own tie is in the list of first legs. */
TW_INLINE int lists_own_tie(int shape, form is)
{
    return !is.directed || first_leg(shape, is) == is.side;
}

typedef struct {
    tw_node partner; /* negative, or the pivot, for none */
    tw_node through; /* the middle node, if the second leg could be the giver's tie; else -1 */
} proposal;

/* As if the pivot had left its old partner already. A path through the old partner proposes nothing. */
TW_INLINE proposal propose(const tw_chain *chain, tw_node pivot, tw_node old, const uint64_t bits[3], form is)
{
    const tw_net *net = chain->net;
    const uint32_t *thresholds = chain->thresholds;
    const uint32_t lot = (uint32_t)bits[0] & INT32_MAX;
    uint64_t more = bits[1];
    if (lot >= thresholds[TW_BY_ODDS - 1]) {
        return (proposal){tw_partners_pick(chain->partners, is.side, pivot, bits + 1), -1};
    }
    if (is.directed && lot >= thresholds[TW_RETURNING - 1]) {
        return (proposal){pick_from(tw_net_neighbours(net, (tw_side)!is.side, pivot), 0, -1, &more), -1};
    }
    const int shape =
        is.directed ? (lot >= thresholds[0]) + (lot >= thresholds[1]) + (lot >= thresholds[2]) : 0;
    const tw_node middle =
        pick_from(tw_net_neighbours(net, first_leg(shape, is), pivot), lists_own_tie(shape, is), old, &more);
    if (middle < 0 || middle == old) {
        return (proposal){-1, -1};
    }
    const tw_neighbours *list = tw_net_neighbours(net, second_leg(shape, is), middle);
    return (proposal){pick_from(list, lists_sender(shape), pivot, &more),
                      !is.directed || second_leg(shape, is) == is.side ? middle : -1};
}

/* Adds the pivot's dyad with a partner to the move. Returns the chance of proposing that partner in place of
 * `other`, and then the giver. The giver's tie with it must not be in the network. */
TW_INLINE double weigh_partner(tw_chain *chain, tw_node pivot, tw_node partner, tw_node other, int present,
                               form is)
{
    const tw_net *net = chain->net;
    const double *reciprocals = chain->plan->reciprocals;
    const unsigned channels = chain->plan->channels;
    weigh_toggle(chain, tw_tie_from(is.side, pivot, partner), present, is.directed);
    double chance = chain->shares[TW_BY_ODDS] * tw_partners_chance(chain->partners, is.side, pivot, partner);
    for (int shape = 0; shape < (is.directed ? TW_SHAPES : 1); shape++) {
        double paths = 0;
        for (int k = 0; (channels >> shape & 1) != 0 && k < chain->toggle.partner_count[shape]; k++) {
            const tw_node middle = chain->toggle.partners[shape][k];
            paths +=
                is.directed && middle == other
                    ? 0
                    : reciprocals[tw_net_degree(net, second_leg(shape, is), middle) - lists_sender(shape)];
        }
        const int legs =
            tw_net_degree(net, first_leg(shape, is), pivot) - (present & lists_own_tie(shape, is));
        chance += chain->shares[shape] * paths * reciprocals[legs];
    }
    if (is.directed && (channels >> TW_RETURNING & 1) != 0) {
        const tw_tie back = tw_tie_from(is.side, partner, pivot);
        chance += chain->shares[TW_RETURNING] * tw_net_has(net, back.from, back.to) *
                  reciprocals[tw_net_degree(net, (tw_side)!is.side, pivot)];
    }
    return is.swapping ? chance * reciprocals[tw_net_degree(net, (tw_side)!is.side, partner) + !present]
                       : chance;
}

TW_INLINE bool is_held(const tw_chain *chain, tw_tie dyad)
{
    return tw_constraints_hold(chain->plan->pairs.model.constraints, dyad.from, dyad.to);
}

TW_INLINE bool is_open(const tw_chain *chain, tw_tie dyad)
{
    return dyad.from != dyad.to && !tw_net_has(chain->net, dyad.from, dyad.to) && !is_held(chain, dyad);
}

/* The pivot's old tie and its new one, then the giver's. */
typedef struct {
    tw_tie old, new, given, taken;
} rewiring;

static bool meets_quotas(const tw_chain *chain, const rewiring *move, bool swapping)
{
    const tw_tie dyads[] = {move->old, move->new, move->given, move->taken};
    bool met = true;
    for (int d = 0; met && d < (swapping ? 4 : 2); d++) {
        met = tw_constraints_meet_quotas(&chain->limits, chain->net, dyads[d], 0);
    }
    return met;
}

/* With all of the move made but the pivot's new tie. */
TW_INLINE tw_status settle(tw_chain *chain, const rewiring *move, bool accepted, form is)
{
    tw_net *net = chain->net;
    if (accepted) {
        TW_CHECK(tw_net_add(net, move->new.from, move->new.to));
        if (chain->limits.quota_count == 0 || meets_quotas(chain, move, is.swapping)) {
            count_move(chain);
            return TW_OK;
        }
        tw_net_remove(net, move->new.from, move->new.to);
    }
    if (is.swapping) {
        tw_net_remove(net, move->taken.from, move->taken.to);
        TW_CHECK(tw_net_add(net, move->given.from, move->given.to));
    }
    return tw_net_add(net, move->old.from, move->old.to);
}

TW_INLINE tw_status take_step(tw_chain *chain, tw_node pivot, const uint64_t bits[4], form is)
{
    tw_net *net = chain->net;
    const tw_side far = (tw_side)!is.side;
    uint64_t more = bits[3];
    const tw_node old = pick_from(tw_net_neighbours(net, is.side, pivot), 0, -1, &more);
    const proposal next = propose(chain, pivot, old, bits, is);
    rewiring move = {.old = tw_tie_from(is.side, pivot, old),
                     .new = tw_tie_from(is.side, pivot, next.partner)};
    if (next.partner < 0 || !is_open(chain, move.new) || is_held(chain, move.old)) {
        return TW_OK;
    }
    if (is.swapping) {
        const tw_node giver = pick_from(tw_net_neighbours(net, far, next.partner), 0, -1, &more);
        move.given = tw_tie_from(is.side, giver, next.partner);
        move.taken = tw_tie_from(is.side, giver, old);
        if (giver < 0 || giver == next.through || !is_open(chain, move.taken) || is_held(chain, move.given)) {
            return TW_OK;
        }
    } else if (!tw_constraints_can_spare(&chain->limits, far, old, tw_net_degree(net, far, old)) ||
               !tw_constraints_have_room(&chain->limits, far, next.partner,
                                         tw_net_degree(net, far, next.partner))) {
        return TW_OK;
    }
    start_move(chain);
    const double back = weigh_partner(chain, pivot, old, next.partner, 1, is);
    tw_net_remove(net, move.old.from, move.old.to);
    if (is.swapping) {
        weigh_toggle(chain, move.given, 1, is.directed);
        tw_net_remove(net, move.given.from, move.given.to);
        weigh_toggle(chain, move.taken, 0, is.directed);
        TW_CHECK(tw_net_add(net, move.taken.from, move.taken.to));
    }
    const double there = weigh_partner(chain, pivot, next.partner, old, 0, is);
    return settle(chain, &move, accepts_move(chain, there, back, uniform_of(bits[0])), is);
}

TW_INLINE tw_status run_steps(tw_chain *chain, size_t steps, form is)
{
    const tw_partner_side *pivots = &chain->partners->sides[is.side];
    const size_t count = pivots->pool_starts[chain->plan->pairs.ends.count];
    uint64_t bits[TW_MOST_STEPS][4];
    tw_bulk_rng_fill(&chain->bulk_rng, 4 * steps, *bits);
    for (size_t step = 0; count > 0 && step < steps; step++) {
        TW_CHECK(take_step(chain, pivots->pool[chain->next_pivot], bits[step], is));
        chain->next_pivot = chain->next_pivot + 1 < count ? chain->next_pivot + 1 : 0;
    }
    return TW_OK;
}

#define STEPPER(name, ...)                                                                                   \
    TW_VECTORISED static tw_status name(tw_chain *chain, size_t steps)                                       \
    {                                                                                                        \
        return run_steps(chain, steps, (form){__VA_ARGS__});                                                 \
    }

STEPPER(swap_undirected, .swapping = true)
STEPPER(swap_directed, .directed = true, .swapping = true)
STEPPER(rewire_two_mode, .side = (tw_side)chain->limits.keeps_degrees[TW_IN])
STEPPER(rewire_directed, .directed = true, .side = (tw_side)chain->limits.keeps_degrees[TW_IN])

tw_status tw_chain_rewire(tw_chain *chain, size_t steps)
{
    const bool directed = chain->net->frame.directed;
    if (chain->limits.keeps_degrees[TW_OUT] && chain->limits.keeps_degrees[TW_IN]) {
        return directed ? swap_directed(chain, steps) : swap_undirected(chain, steps);
    }
    return directed ? rewire_directed(chain, steps) : rewire_two_mode(chain, steps);
}
