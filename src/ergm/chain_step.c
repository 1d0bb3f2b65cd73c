/* The inner loop of every ERGM fit and simulation. */
#include <math.h>

#include "ergm/chain_gains.h"
#include "ergm/dyads.h"

enum { BLOCK = TW_MOST_STEPS, STAGE = 6 };

/* Constants, for which the step is compiled apart. */
typedef struct {
    bool directed;
    bool general; /* the chain may have limits, many statistics, or a large network */
    bool moving;  /* the number of ties is kept */
} form;

static const tw_tie NO_DYAD = {0, 0};

/* Chooses the channel. */
TW_INLINE uint32_t lot_of(const uint64_t bits[2])
{
    return (uint32_t)bits[0] & INT32_MAX;
}

TW_VECTORISED __attribute__((noinline)) static void draw_candidates(tw_chain *chain)
{
    const tw_pairs pairs = chain->plan->pairs;
    uint64_t bits[TW_CANDIDATES][3];
    tw_bulk_rng_fill(&chain->bulk_rng, sizeof bits / sizeof **bits, *bits);
    chain->candidates_left = TW_CANDIDATES;
    if (chain->frozen) {
        memset(chain->candidates, 0, sizeof chain->candidates);
        return;
    }
    for (size_t c = 0; c < TW_CANDIDATES; c++) {
        const size_t kind = tw_alias_pick(chain->kind_picks, pairs.kind_count, bits[c][2]);
        const tw_cell cell = tw_pairs_pick_cell(&pairs, kind, bits[c][0]);
        chain->candidates[c] = chain->by_openings ? (tw_tie){cell.from, cell.to}
                                                  : tw_pairs_pick_in_cell(&pairs.ends, cell, bits[c][1]);
    }
}

TW_INLINE void prefetch_node(const tw_chain *chain, tw_node node, form is)
{
    tw_net_prefetch(chain->net, TW_OUT, node);
    if (is.directed) {
        tw_net_prefetch(chain->net, TW_IN, node);
    }
    for (size_t a = 0; a < chain->plan->node_array_count; a++) {
        __builtin_prefetch(chain->plan->node_arrays[a] + node);
    }
}

TW_INLINE tw_tie propose_by_odds(tw_chain *chain, uint64_t bits, form is)
{
    if (is.general && chain->plan->recalled_net != NULL && tw_pick(&bits, 2) != 0) {
        return chain->plan->recalled.items[tw_pick(&bits, chain->plan->recalled.count)];
    }
    if (TW_RARELY(chain->candidates_left == 0)) {
        draw_candidates(chain);
    }
    const tw_tie candidate = chain->candidates[--chain->candidates_left];
    if (is.general && chain->by_openings && !chain->frozen) {
        return tw_openings_pick(&chain->openings, candidate.from, candidate.to, bits);
    }
    if (is.general && chain->plan->large && chain->candidates_left >= STAGE) {
        prefetch_node(chain, chain->candidates[chain->candidates_left - STAGE].from, is);
        prefetch_node(chain, chain->candidates[chain->candidates_left - STAGE].to, is);
    }
    return candidate;
}

/* Takes any tie as the first leg of a two-path, and any second leg from its middle. */
TW_INLINE tw_tie propose_closing(const tw_net *net, int shape, tw_tie leg, uint64_t bits, bool directed)
{
    const bool backwards = directed ? sender_side(shape) == TW_IN : tw_pick(&bits, 2) != 0;
    const tw_node sender = tw_either(backwards, leg.to, leg.from);
    const tw_neighbours *list = receivers(net, shape, leg.from ^ leg.to ^ sender);
    const int choices = list->count - lists_sender(shape);
    /* With no choice this gives the sender, or the padding. */
    const tw_node picked = list->nodes[tw_pick(&bits, (uint64_t)choices)];
    const tw_node spare =
        tw_either(lists_sender(shape), list->nodes[tw_either(lists_sender(shape), choices, 0)], sender);
    return (tw_tie){sender, tw_either((picked == sender) | (picked < 0), spare, picked)};
}

/* The dyad that a channel other than TW_BY_ODDS makes of a tie. */
TW_INLINE tw_tie propose_from(const tw_chain *chain, tw_tie leg, uint32_t lot, uint64_t bits, form is)
{
    if (!is.directed) {
        return propose_closing(chain->net, TW_OUT_OUT, leg, bits, false);
    }
    const uint32_t *thresholds = chain->thresholds;
    if (lot >= thresholds[TW_RETURNING - 1]) {
        return (tw_tie){leg.to, leg.from};
    }
    const int shape = (lot >= thresholds[0]) + (lot >= thresholds[1]) + (lot >= thresholds[2]);
    return propose_closing(chain->net, shape, leg, bits, true);
}

/* A tie's number, or seldom one too high. The bound hardly ever changes, so this can be foreseen. */
TW_INLINE int32_t pick_steadily(const tw_net *net, uint64_t *bits)
{
    return (int32_t)tw_pick(bits, (uint64_t)(net->ties | UINT8_MAX) + 1);
}

/* Ends that are equal mean that nothing is proposed. */
TW_INLINE tw_tie propose(tw_chain *chain, uint32_t lot, uint64_t bits, form is)
{
    const tw_net *net = chain->net;
    if (lot >= chain->thresholds[TW_BY_ODDS - 1]) {
        return propose_by_odds(chain, bits, is);
    }
    if (TW_RARELY(net->ties == 0)) {
        return NO_DYAD;
    }
    int64_t number = is.general && chain->plan->large ? pick_steadily(net, &bits) : INT64_MAX;
    if (number >= net->ties) {
        number = (int64_t)tw_pick(&bits, (uint64_t)net->ties);
    }
    return propose_from(chain, chain->ties[number], lot, bits, is);
}

/* The tie that a later step is likely to drop or to start from, and the random bits that it will then have
 * left. */
TW_INLINE const tw_tie *tie_ahead(const tw_chain *chain, size_t slot, const uint64_t bits[2], uint64_t *left)
{
    *left = bits[1];
    const int32_t seated = chain->slots[slot];
    const int32_t picked = pick_steadily(chain->net, left);
    const int32_t leg = tw_either(lot_of(bits) < chain->thresholds[TW_BY_ODDS - 1], picked, 0);
    const int32_t number = tw_either(seated >= 0, seated, leg);
    return chain->ties + tw_either(number < chain->net->ties, number, 0);
}

/* For the steps of a block that lie 3, 2 and 1 stages after `step`. Each stage reads what the one before it
 * asked for. */
TW_INLINE void prefetch_ahead(const tw_chain *chain, uint64_t bits[][2], ptrdiff_t step, size_t steps,
                              form is)
{
    uint64_t left = 0;
    size_t later = (size_t)(step + (ptrdiff_t)3 * STAGE);
    if (later < steps) {
        const tw_tie *tie = tie_ahead(chain, chain->next_slot + later, bits[later], &left);
        __builtin_prefetch(tie);
        __builtin_prefetch(chain->seats + (tie - chain->ties));
    }
    later -= STAGE;
    if (later < steps) {
        const tw_tie tie = *tie_ahead(chain, chain->next_slot + later, bits[later], &left);
        prefetch_node(chain, tie.from, is);
        prefetch_node(chain, tie.to, is);
    }
    later -= STAGE;
    if (later < steps && chain->plan->channels != 1U << TW_BY_ODDS && chain->net->ties > 0) {
        /* For a tie that may be dropped, this is a fair guess at a partner. */
        const tw_tie leg = *tie_ahead(chain, chain->next_slot + later, bits[later], &left);
        prefetch_node(chain, propose_from(chain, leg, lot_of(bits[later]), left, is).to, is);
    }
}

/* The chance that the channel TW_BY_ODDS proposes the dyad, were its tie absent. */
TW_INLINE double chance_by_odds(const tw_chain *chain, size_t kind, tw_tie dyad, bool present, bool general)
{
    const tw_plan *plan = chain->plan;
    double chance = chain->odds[kind].chance;
    if (general && chain->by_openings) {
        chance *= tw_openings_focus(&chain->openings, dyad, present);
    }
    if (general && plan->recalled_net != NULL) {
        chance =
            (chance + tw_net_has(plan->recalled_net, dyad.from, dyad.to) / (double)plan->recalled.count) / 2;
    }
    return chance;
}

void tw_chain_chances(tw_chain *chain, tw_tie tie, double chances[TW_CHANNELS])
{
    const double others = fmax((double)chain->net->ties - 1, 1);
    for (int channel = 0; channel < TW_BY_ODDS; channel++) {
        double alone[TW_CHANNELS] = {0};
        alone[channel] = 1;
        const bool used = chain->plan->channels >> channel & 1;
        chances[channel] = used ? find_partners(chain, alone, tie, chain->net->frame.directed) / others : 0;
    }
    chances[TW_BY_ODDS] =
        chance_by_odds(chain, tw_pairs_kind(&chain->plan->pairs, tie.from, tie.to), tie, true, true);
}

TW_INLINE void count_change(tw_chain *chain, tw_tie dyad, size_t kind, double sign, form is)
{
    const tw_plan *plan = chain->plan;
    const tw_pairs *pairs = &plan->pairs;
    if (is.general && TW_RARELY(pairs->wide != NULL)) {
        tw_pairs_count(pairs, dyad, chain->pair_gains, sign, chain->pair_totals);
    } else if (TW_RARELY(!pairs->exact)) {
        add_quads(chain->pair_gains, pairs->stride, sign, chain->pair_totals);
    } else if (is.general) {
        tw_pairs_add_kind(pairs, kind, sign, chain->pair_totals);
    } else {
        add_quads(pairs->gains + kind * pairs->stride, pairs->stride, sign, chain->pair_totals);
    }
    double *totals = chain->dependent_totals;
    for (size_t k = 0; k < plan->dependent.count; k++) {
        totals[k] += sign * chain->gains[k];
        TW_KEEP_SCALAR;
    }
}

/* Decides on a dyad with `others` ties besides its own, and counts the change if it is accepted. */
TW_INLINE bool accepts(tw_chain *chain, tw_tie dyad, int present, double uniform, form is)
{
    const tw_pairs *pairs = &chain->plan->pairs;
    const int64_t others = chain->net->ties - present;
    const size_t kind = tw_pairs_kind(pairs, dyad.from, dyad.to);
    if (is.general && TW_RARELY(pairs->kinds[kind].held)) {
        return false;
    }
    double log_odds = chain->odds[kind].log_odds;
    if (is.general && TW_RARELY(pairs->wide != NULL)) {
        log_odds = tw_pairs_weigh(pairs, chain->coefficients, dyad, chain->pair_gains);
    } else if (TW_RARELY(!pairs->exact)) {
        tw_pairs_gains(pairs, dyad.from, dyad.to, chain->pair_gains);
        log_odds = tw_log_odds(pairs->stride, chain->coefficients, chain->pair_gains);
    }
    const double empty_slots = (double)(chain->room - others);
    const double by_odds =
        empty_slots * chain->shares[TW_BY_ODDS] * chance_by_odds(chain, kind, dyad, present, is.general);
    const double slots_a_tie = empty_slots / (double)(others + (others == 0));
    const double hastings = by_odds + slots_a_tie * find_partners(chain, chain->shares, dyad, is.directed);
    log_odds += dependent_log_odds(chain, dyad, present);
    if (present ? tw_odds_exceed(log_odds, hastings, uniform)
                : !tw_odds_exceed(log_odds, hastings * uniform, 1)) {
        return false;
    }
    count_change(chain, dyad, kind, present ? -1 : 1, is);
    return true;
}

TW_INLINE void drop_tie(tw_chain *chain, size_t slot)
{
    const int32_t number = chain->slots[slot];
    tw_net_remove(chain->net, chain->ties[number].from, chain->ties[number].to);
    const int64_t last = chain->net->ties;
    chain->ties[number] = chain->ties[last];
    chain->seats[number] = chain->seats[last];
    chain->slots[chain->seats[last]] = number;
    chain->slots[slot] = -1;
}

TW_INLINE tw_status add_tie(tw_chain *chain, size_t slot, tw_tie tie)
{
    const int64_t number = chain->net->ties;
    chain->ties[number] = tie;
    chain->seats[number] = (int32_t)slot;
    chain->slots[slot] = (int32_t)number;
    return tw_net_add(chain->net, tie.from, tie.to);
}

TW_INLINE tw_status take_step(tw_chain *chain, size_t slot, const uint64_t bits[2], form is)
{
    const double uniform = uniform_of(bits[0]);
    const int32_t number = chain->slots[slot];
    if (number >= 0) {
        const tw_tie tie = chain->ties[number];
        if ((!is.general || tw_constraints_spare_tie(&chain->limits, chain->net, tie.from, tie.to)) &&
            accepts(chain, tie, 1, uniform, is)) {
            if (is.general && chain->by_openings) {
                tw_openings_note(&chain->openings, tie, false);
            }
            drop_tie(chain, slot);
        }
        return TW_OK;
    }
    const tw_tie dyad = propose(chain, lot_of(bits), bits[1], is);
    const bool unfit = (dyad.from == dyad.to) | tw_net_has(chain->net, dyad.from, dyad.to);
    if (unfit || (is.general && !tw_constraints_may_add(&chain->limits, chain->net, dyad.from, dyad.to)) ||
        !accepts(chain, dyad, 0, uniform, is)) {
        return TW_OK;
    }
    TW_CHECK(add_tie(chain, slot, dyad));
    if (is.general && chain->by_openings) {
        tw_openings_note(&chain->openings, dyad, true);
    }
    return TW_OK;
}

/* Adds a dyad to the move, and returns the chance of proposing it in the network without it. */
TW_INLINE double weigh_proposal(tw_chain *chain, tw_tie dyad, int present, form is)
{
    const int64_t others = chain->net->ties - present;
    const size_t kind = tw_pairs_kind(&chain->plan->pairs, dyad.from, dyad.to);
    const double by_odds = chain->shares[TW_BY_ODDS] * chance_by_odds(chain, kind, dyad, present, true);
    return by_odds + weigh_toggle(chain, dyad, present, is.directed) / (double)(others + (others == 0));
}

/* Takes a tie out, and puts it back or puts another in its place. */
TW_INLINE tw_status move_tie(tw_chain *chain, size_t slot, const uint64_t bits[2], form is)
{
    tw_net *net = chain->net;
    if (TW_RARELY(chain->slots[slot] < 0)) {
        return TW_OK;
    }
    tw_tie *place = &chain->ties[chain->slots[slot]];
    tw_tie tie = *place;
    if (!tw_constraints_spare_tie(&chain->limits, net, tie.from, tie.to)) {
        return TW_OK;
    }
    start_move(chain);
    const double back = weigh_proposal(chain, tie, 1, is);
    if (chain->by_openings) {
        tw_openings_note(&chain->openings, tie, false);
    }
    tw_net_remove(net, tie.from, tie.to);
    *place = chain->ties[net->ties];
    const tw_tie dyad = propose(chain, lot_of(bits), bits[1], is);
    const bool unfit = (dyad.from == dyad.to) | tw_net_has(net, dyad.from, dyad.to);
    if (!unfit && !chain->plan->pairs.kinds[tw_pairs_kind(&chain->plan->pairs, dyad.from, dyad.to)].held &&
        tw_constraints_may_add(&chain->limits, net, dyad.from, dyad.to) &&
        accepts_move(chain, weigh_proposal(chain, dyad, 0, is), back, uniform_of(bits[0]))) {
        count_move(chain);
        tie = dyad;
    }
    *place = tie;
    TW_CHECK(tw_net_add(net, tie.from, tie.to));
    if (chain->by_openings) {
        tw_openings_note(&chain->openings, tie, true);
    }
    return TW_OK;
}

/* At most a block of steps, within one turn of the ring. */
TW_INLINE tw_status run_steps(tw_chain *chain, size_t steps, form is)
{
    uint64_t bits[BLOCK][2];
    tw_bulk_rng_fill(&chain->bulk_rng, 2 * steps, *bits);
    const size_t first = chain->next_slot;
    const bool large = is.general && chain->plan->large;
    for (ptrdiff_t step = (ptrdiff_t)-3 * STAGE; large && step < 0; step++) {
        prefetch_ahead(chain, bits, step, steps, is);
    }
    for (size_t step = 0; step < steps; step++) {
        if (large) {
            prefetch_ahead(chain, bits, (ptrdiff_t)step, steps, is);
        }
        TW_CHECK(is.moving ? move_tie(chain, first + step, bits[step], is)
                           : take_step(chain, first + step, bits[step], is));
    }
    return TW_OK;
}

#define STEPPER(name, ...)                                                                                   \
    TW_VECTORISED static tw_status name(tw_chain *chain, size_t steps)                                       \
    {                                                                                                        \
        return run_steps(chain, steps, (form){__VA_ARGS__});                                                 \
    }

STEPPER(run_undirected, .directed = false)
STEPPER(run_directed, .directed = true)
STEPPER(run_general_undirected, .general = true)
STEPPER(run_general_directed, .directed = true, .general = true)
STEPPER(move_undirected, .general = true, .moving = true)
STEPPER(move_directed, .directed = true, .general = true, .moving = true)

static tw_status run_block(tw_chain *chain, size_t steps)
{
    if (tw_chain_rewires(chain)) {
        return tw_chain_rewire(chain, steps);
    }
    if (chain->limits.keeps_ties) {
        return chain->net->frame.directed ? move_directed(chain, steps) : move_undirected(chain, steps);
    }
    const bool general = chain->limited || chain->plan->large || chain->plan->recalled_net != NULL ||
                         chain->plan->pairs.wide != NULL || chain->plan->pairs.places != NULL;
    if (chain->net->frame.directed) {
        return general ? run_general_directed(chain, steps) : run_directed(chain, steps);
    }
    return general ? run_general_undirected(chain, steps) : run_undirected(chain, steps);
}

tw_status tw_chain_advance(tw_chain *chain, int64_t steps, int64_t most_ties)
{
    const tw_net *net = chain->net;
    while (steps > 0) {
        /* A full ring would cap the number of ties, so it is enlarged well before that. */
        if (4 * ((size_t)net->ties - chain->plan->held_ties) > 3 * chain->slot_count &&
            !chain->limits.keeps_ties) {
            TW_CHECK(tw_chain_seat(chain));
        }
        size_t block = chain->slot_count - chain->next_slot;
        block = block < BLOCK ? block : BLOCK;
        block = block < (size_t)steps ? block : (size_t)steps;
        TW_CHECK(run_block(chain, block));
        chain->next_slot += block;
        if (chain->next_slot == chain->slot_count) {
            chain->next_slot = 0;
            tw_net_tidy(chain->net);
            TW_CHECK(chain->partners != NULL && !chain->looking ? tw_chain_detour(chain) : TW_OK);
        }
        TW_CHECK(net->ties > most_ties ? TW_NO_ESTIMATE : TW_OK);
        steps -= (int64_t)block;
    }
    return tw_net_status(net);
}

void tw_chain_statistics(const tw_chain *chain, double *out)
{
    const tw_plan *plan = chain->plan;
    for (size_t k = 0; k < plan->model->count; k++) {
        out[k] = plan->at_start[k] + chain->pair_totals[k];
    }
    for (size_t k = 0; k < plan->dependent.count; k++) {
        out[plan->places[k]] += chain->dependent_totals[k];
    }
}
