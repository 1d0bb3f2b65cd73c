/* What every kind of step of a chain finds about a dyad: its partners, and its gains. */
#ifndef TW_ERGM_CHAIN_GAINS_H
#define TW_ERGM_CHAIN_GAINS_H

#include "base/odds.h"
#include "ergm/chain.h"

TW_INLINE void add_quads(const double *gains, size_t stride, double times, double *totals)
{
    for (size_t k = 0; k < stride; k += TW_QUAD) {
        *(tw_quad *)(totals + k) += times * *(const tw_quad *)(gains + k);
    }
}

TW_INLINE tw_side sender_side(int shape)
{
    return (tw_side)(shape >> 1);
}

TW_INLINE tw_side receiver_side(int shape)
{
    return (tw_side)(shape & 1);
}

/* Where the middle node of a two-path lists the receiver. */
TW_INLINE const tw_neighbours *receivers(const tw_net *net, int shape, tw_node middle)
{
    return tw_net_neighbours(net, (tw_side)!receiver_side(shape), middle);
}

/* 1 if the sender is in that list too. */
TW_INLINE int lists_sender(int shape)
{
    return sender_side(shape) == receiver_side(shape);
}

/* The chance of closing the two-path through that middle node, times the number of ties. */
TW_INLINE double chance_through(const tw_chain *chain, const double *shares, int shape, tw_node middle)
{
    return shares[shape] *
           chain->plan->reciprocals[receivers(chain->net, shape, middle)->count - lists_sender(shape)];
}

/* Short rows of every shape are emptied in one loop, which mispredicts once instead of twice a shape. */
TW_INLINE double list_from_short_rows(tw_chain *chain, const double *shares, tw_tie dyad, int shapes,
                                      int words)
{
    const tw_net *net = chain->net;
    tw_toggle *toggle = &chain->toggle;
    uint64_t both[TW_SHAPES * TW_ROW_STEP];
    unsigned occupied = 0;
#pragma GCC unroll 4
    for (int shape = 0; shape < shapes; shape++) {
        const uint64_t *x = net->rows[sender_side(shape)] + (size_t)dyad.from * (size_t)words;
        const uint64_t *y = net->rows[receiver_side(shape)] + (size_t)dyad.to * (size_t)words;
        occupied |= tw_words_in_common(x, y, words, both + (size_t)shape * (size_t)words) << shape * words;
        toggle->partner_count[shape] = 0;
    }
    double chance = 0;
    int count = 0;
    for (occupied &= chain->plan->row_mask[words > 1]; occupied != 0;) {
        const unsigned place = (unsigned)__builtin_ctz(occupied);
        const int shape = shapes == 1 ? 0 : (int)(place / (unsigned)words);
        const tw_node middle = (tw_node)(place % (unsigned)words * 64) + __builtin_ctzll(both[place]);
        both[place] &= both[place] - 1;
        occupied ^= (unsigned)(both[place] == 0) << place;
        toggle->partners[shape][shapes == 1 ? count++ : toggle->partner_count[shape]++] = middle;
        chance += chance_through(chain, shares, shape, middle);
    }
    toggle->partner_count[0] += count;
    return chance;
}

TW_INLINE double list_by_shape(tw_chain *chain, const double *shares, tw_tie dyad, int shapes)
{
    double chance = 0;
#pragma GCC unroll 4
    for (int shape = 0; shape < shapes; shape++) {
        if ((chain->plan->channels >> shape & 1) == 0) {
            continue;
        }
        tw_node *partners = chain->toggle.partners[shape];
        const int count = tw_net_list_common(chain->net, sender_side(shape), dyad.from, receiver_side(shape),
                                             dyad.to, partners);
        chain->toggle.partner_count[shape] = count;
        for (int k = 0; k < count; k++) {
            chance += chance_through(chain, shares, shape, partners[k]);
        }
    }
    return chance;
}

/* Lists the dyad's partners for the terms. Returns the chance that the channels which start from a tie
 * propose it, times the number of ties. */
TW_INLINE double find_partners(tw_chain *chain, const double *shares, tw_tie dyad, bool directed)
{
    const tw_net *net = chain->net;
    const unsigned channels = chain->plan->channels;
    const int shapes = directed ? TW_SHAPES : 1;
    double chance = 0;
    if ((channels & ((1U << TW_SHAPES) - 1)) != 0) {
        chance = net->words == TW_ROW_STEP ? list_from_short_rows(chain, shares, dyad, shapes, TW_ROW_STEP)
                 : net->words == 1         ? list_from_short_rows(chain, shares, dyad, shapes, 1)
                                           : list_by_shape(chain, shares, dyad, shapes);
    }
    if (directed && (channels >> TW_RETURNING & 1) != 0) {
        chance += shares[TW_RETURNING] * tw_net_has(net, dyad.to, dyad.from);
    }
    return chance;
}

TW_INLINE double dependent_log_odds(tw_chain *chain, tw_tie dyad, int present)
{
    const tw_plan *plan = chain->plan;
    chain->toggle.i = dyad.from;
    chain->toggle.j = dyad.to;
    chain->toggle.present = present;
    for (const tw_term *term = plan->dependent.terms, *end = term + plan->dependent.term_count; term < end;
         term++) {
        term->change(term, &chain->toggle, chain->gains + term->first);
    }
    double sum = chain->finite[0] * chain->gains[0];
    for (size_t k = 1; k < plan->dependent.count; k++) {
        sum += chain->finite[k] * chain->gains[k];
        TW_KEEP_SCALAR;
    }
    return sum;
}

/* A move changes several dyads at once. Its change in the statistics is summed before it meets the
 * coefficients, so that an infinite one does not swamp the rest where its statistic ends as it began. */
TW_INLINE void start_move(tw_chain *chain)
{
    for (size_t k = 0; k < chain->plan->pairs.stride; k += TW_QUAD) {
        *(tw_quad *)(chain->pair_move + k) = *(tw_quad *)(chain->dependent_move + k) = (tw_quad){0};
    }
}

/* Adds a dyad's change to the move, but leaves the network alone. Returns what find_partners does. */
TW_INLINE double weigh_toggle(tw_chain *chain, tw_tie dyad, int present, bool directed)
{
    const tw_plan *plan = chain->plan;
    const tw_pairs *pairs = &plan->pairs;
    const double sign = present ? -1 : 1;
    if (TW_RARELY(!pairs->exact)) {
        tw_pairs_gains(pairs, dyad.from, dyad.to, chain->pair_gains);
        add_quads(chain->pair_gains, pairs->stride, sign, chain->pair_move);
    } else {
        tw_pairs_add_kind(pairs, tw_pairs_kind(pairs, dyad.from, dyad.to), sign, chain->pair_move);
    }
    const double chance = find_partners(chain, chain->shares, dyad, directed);
    dependent_log_odds(chain, dyad, present);
    for (size_t k = 0; k < plan->dependent.count; k++) {
        chain->dependent_move[k] += sign * chain->gains[k];
        TW_KEEP_SCALAR;
    }
    return chance;
}

TW_INLINE double move_log_odds(const tw_chain *chain)
{
    tw_quad sums = {0};
    for (size_t k = 0; k < chain->plan->pairs.stride; k += TW_QUAD) {
        sums += *(const tw_quad *)(chain->pair_finite + k) * *(const tw_quad *)(chain->pair_move + k);
    }
    double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (size_t k = 0; k < chain->plan->dependent.count; k++) {
        sum += chain->finite[k] * chain->dependent_move[k];
        TW_KEEP_SCALAR;
    }
    return sum;
}

TW_INLINE void count_move(tw_chain *chain)
{
    add_quads(chain->pair_move, chain->plan->pairs.stride, 1, chain->pair_totals);
    for (size_t k = 0; k < chain->plan->dependent.count; k++) {
        chain->dependent_totals[k] += chain->dependent_move[k];
        TW_KEEP_SCALAR;
    }
}

/* Decides on a move that is proposed with the chance `there`, and its reverse with the chance `back`. A chain
 * that is only looking notes how often both would be made if no network were likelier than another. */
TW_INLINE bool accepts_move(tw_chain *chain, double there, double back, double uniform)
{
    if (TW_RARELY(chain->looking)) {
        chain->flow = there > back ? back / there : 1;
        return false;
    }
    return tw_odds_exceed(move_log_odds(chain), there * uniform, back);
}

TW_INLINE double uniform_of(uint64_t bits)
{
    return (double)(int64_t)(bits >> 30 | 1) * 0x1p-34;
}

#endif
