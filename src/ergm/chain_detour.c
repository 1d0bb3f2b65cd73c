/* Longer moves, for networks that a chain's own steps cannot reach.
 *
 * Two networks within the same bounds differ by trails whose dyads are dropped and added in turn, and
 * changing one trail at a time stays within the bounds. So a trail walks from any node, dropping and adding,
 * until the network is allowed again. Walked backwards it passes through the same networks, which gives the
 * Hastings ratio. It may also jump to another node, since quotas and a kept number of ties can call for
 * several trails at once.
 *
 * With directed degrees and nothing else, it is enough to reverse 3-cycles (Rao, Jana and Bandyopadhyay
 * 1996). */
#include "ergm/chain_gains.h"

enum { LONGEST_TRAIL = 40, FEWEST_DETOURS = 8, STEPS_A_JUMP = 4, STEPS_A_TRAIL = 16 };

/* In a sweep, for each slot: where they are seldom needed, and more where ties are held or at their caps. */
static const double SELDOM = 0.04;
static const double AMONG_HELD = 0.1;
static const double AT_CAPS = 0.5;

typedef struct {
    tw_node node;
    tw_side side;
} end;

typedef struct {
    end tip;
    tw_node partner;
    bool adds, jumped; /* to its tip */
    int choices;       /* the ties that a drop, or the undoing of an addition, picks among */
} leg;

typedef struct {
    leg legs[LONGEST_TRAIL];
    int count;
} trail;

static tw_tie dyad_of(const leg *step)
{
    return tw_tie_from(step->tip.side, step->tip.node, step->partner);
}

static end far_end(const leg *step)
{
    return (end){step->partner, (tw_side)!step->tip.side};
}

static tw_status toggle(tw_net *net, tw_tie dyad, bool adds)
{
    if (adds) {
        return tw_net_add(net, dyad.from, dyad.to);
    }
    tw_net_remove(net, dyad.from, dyad.to);
    return TW_OK;
}

static tw_status undo(tw_net *net, const trail *path)
{
    for (int k = path->count; k-- > 0;) {
        TW_CHECK(toggle(net, dyad_of(&path->legs[k]), !path->legs[k].adds));
    }
    return TW_OK;
}

/* Makes the move with the chance that the model and the log of the Hastings ratio give it. */
TW_VECTORISED static tw_status try_move(tw_chain *chain, const trail *path, double log_ratio, bool *moved)
{
    start_move(chain);
    for (const leg *step = path->legs; step < path->legs + path->count; step++) {
        weigh_toggle(chain, dyad_of(step), !step->adds, chain->net->frame.directed);
        TW_CHECK(toggle(chain->net, dyad_of(step), step->adds));
    }
    if (!(move_log_odds(chain) + log_ratio > log(tw_rng_uniform(&chain->rng)))) {
        return undo(chain->net, path);
    }
    count_move(chain);
    *moved = true;
    return TW_OK;
}

static end any_end(tw_chain *chain)
{
    const tw_frame frame = chain->net->frame;
    uint64_t bits = tw_rng_bits(&chain->rng);
    const tw_node node = (tw_node)tw_pick(&bits, (uint64_t)frame.size);
    return (end){node, (tw_side)(frame.first_mode > 0 ? node >= frame.first_mode : tw_pick(&bits, 2) != 0)};
}

/* -1 if there is none. `but` is -1, or a partner to leave out. */
static tw_node any_partner(tw_chain *chain, end tip, tw_node but)
{
    const tw_neighbours *list = tw_net_neighbours(chain->net, tip.side, tip.node);
    const int choices = list->count - (but >= 0);
    if (choices == 0) {
        return -1;
    }
    const tw_node picked = list->nodes[tw_rng_below(&chain->rng, (uint64_t)choices)];
    return picked == but ? list->nodes[choices] : picked;
}

/* Where it can, every other addition goes back to where the trail began. */
static bool may_close(const tw_chain *chain, end origin, end tip, int legs_before)
{
    const tw_frame frame = chain->net->frame;
    return legs_before >= 2 && (origin.side != tip.side || (!frame.directed && frame.first_mode == 0));
}

static double chance_to_add(const tw_chain *chain, end origin, end tip, tw_node partner, int legs_before)
{
    const double chance = tw_partners_chance(chain->partners, tip.side, tip.node, partner);
    return may_close(chain, origin, tip, legs_before) ? (chance + (partner == origin.node)) / 2 : chance;
}

static double log_hastings(const tw_chain *chain, const trail *path)
{
    const int last = path->count - 1;
    double sum = 0;
    for (int k = 0; k <= last; k++) {
        const leg *step = &path->legs[k];
        const double there = step->adds ? chance_to_add(chain, path->legs[0].tip, step->tip, step->partner, k)
                                        : 1.0 / (step->choices - !step->jumped);
        const double back = step->adds ? 1.0 / (step->choices - (k < last && !step[1].jumped))
                                       : chance_to_add(chain, far_end(&path->legs[last]), far_end(step),
                                                       step->tip.node, last - k);
        /* A tie that the model forbids is never proposed, but must be able to go. */
        sum += log(fmax(back / there, 1e-300));
    }
    return sum;
}

static bool is_allowed(const tw_chain *chain, const trail *path)
{
    const tw_constraints *limits = &chain->limits;
    const tw_net *net = chain->net;
    bool allowed = !limits->keeps_ties || path->count % 2 == 0;
    for (int k = path->count; allowed && k-- > 0;) {
        const tw_tie dyad = dyad_of(&path->legs[k]);
        for (int side = TW_OUT; side <= TW_IN; side++) {
            const tw_node i = side == TW_OUT ? dyad.from : dyad.to;
            const int degree = tw_net_degree(net, (tw_side)side, i);
            allowed &= tw_constraints_have_room(limits, (tw_side)side, i, degree - 1) &&
                       tw_constraints_can_spare(limits, (tw_side)side, i, degree + 1);
        }
        allowed = allowed && tw_constraints_meet_quotas(limits, net, dyad, 0);
    }
    return allowed;
}

/* Picks the next leg, and says whether it can be taken. */
static bool next_leg(tw_chain *chain, const trail *path, leg *out)
{
    const tw_constraints *limits = &chain->limits;
    const leg *before = path->count > 0 ? &path->legs[path->count - 1] : NULL;
    const bool jumps = limits->quota_count > 0 || (limits->keeps_ties && !tw_chain_rewires(chain));
    uint64_t bits = tw_rng_bits(&chain->rng);
    out->jumped = before == NULL || (jumps && tw_pick(&bits, STEPS_A_JUMP) == 0);
    out->tip = out->jumped ? any_end(chain) : far_end(before);
    out->adds = limits->keeps_ties ? path->count % 2 == 1
                : out->jumped      ? tw_pick(&bits, 2) != 0
                                   : !before->adds;
    if (!out->adds) {
        out->partner = any_partner(chain, out->tip, out->jumped ? -1 : before->tip.node);
    } else if (may_close(chain, path->legs[0].tip, out->tip, path->count) && tw_pick(&bits, 2) == 0) {
        out->partner = path->legs[0].tip.node;
    } else {
        uint64_t more[2];
        more[0] = tw_rng_bits(&chain->rng);
        more[1] = tw_rng_bits(&chain->rng);
        out->partner = tw_partners_pick(chain->partners, out->tip.side, out->tip.node, more);
    }
    const tw_tie dyad = dyad_of(out);
    if (out->partner < 0 || dyad.from == dyad.to || tw_net_has(chain->net, dyad.from, dyad.to) == out->adds ||
        tw_constraints_hold(chain->plan->model->constraints, dyad.from, dyad.to)) {
        return false;
    }
    const end picker = out->adds ? far_end(out) : out->tip;
    out->choices = tw_net_degree(chain->net, picker.side, picker.node) + out->adds;
    return tw_pick(&bits, STEPS_A_TRAIL) != 0;
}

static tw_status walk_trail(tw_chain *chain, bool *moved)
{
    trail path;
    path.count = 0;
    bool allowed = false;
    while (!allowed && path.count < LONGEST_TRAIL && next_leg(chain, &path, &path.legs[path.count])) {
        const leg *step = &path.legs[path.count++];
        TW_CHECK(toggle(chain->net, dyad_of(step), step->adds));
        allowed = is_allowed(chain, &path);
    }
    allowed &= chain->net->ties <= chain->room;
    TW_CHECK(undo(chain->net, &path));
    return allowed ? try_move(chain, &path, log_hastings(chain, &path), moved) : TW_OK;
}

/* A node, one whom it names and one who names it are as likely to be picked after the reversal as before. */
static tw_status reverse_cycle(tw_chain *chain, bool *moved)
{
    const tw_node first = any_end(chain).node;
    const tw_node second = any_partner(chain, (end){first, TW_OUT}, -1);
    const tw_node third = any_partner(chain, (end){first, TW_IN}, -1);
    const tw_node cycle[] = {first, second, third, first};
    trail path;
    path.count = 0;
    for (int k = 0; k < 3; k++) {
        if (second < 0 || third < 0 || second == third || !tw_net_has(chain->net, cycle[k], cycle[k + 1]) ||
            tw_net_has(chain->net, cycle[k + 1], cycle[k])) {
            return TW_OK;
        }
        path.legs[path.count++] = (leg){{cycle[k], TW_OUT}, .partner = cycle[k + 1]};
        path.legs[path.count++] = (leg){{cycle[k], TW_IN}, .partner = cycle[k + 1], .adds = true};
    }
    for (int k = 0; k < path.count; k++) {
        const tw_tie dyad = dyad_of(&path.legs[k]);
        if (tw_constraints_hold(chain->plan->model->constraints, dyad.from, dyad.to)) {
            return TW_OK;
        }
    }
    return try_move(chain, &path, 0, moved);
}

static size_t tries(const tw_chain *chain, double rate)
{
    return rate > 0 ? FEWEST_DETOURS + (size_t)(rate * (double)chain->slot_count) : 0;
}

tw_status tw_chain_detour(tw_chain *chain)
{
    bool moved = false;
    for (size_t left = tries(chain, chain->reversals); left > 0; left--) {
        TW_CHECK(reverse_cycle(chain, &moved));
    }
    for (size_t left = tries(chain, chain->trails); left > 0; left--) {
        TW_CHECK(walk_trail(chain, &moved));
    }
    return moved && !tw_chain_rewires(chain) ? tw_chain_reseat(chain) : TW_OK;
}

/* The bounds on one side's degrees, unless they are kept. */
typedef struct {
    bool capped, floored;
    bool pinned;    /* some node's floor is its cap, and not 0 */
    double at_caps; /* the share of the ties' ends */
} bounds;

static bounds find_bounds(const tw_chain *chain, tw_side side)
{
    const tw_constraints *limits = &chain->limits;
    const tw_frame frame = chain->net->frame;
    const tw_node stop = side == TW_OUT && frame.first_mode > 0 ? frame.first_mode : frame.size;
    bounds found = {0};
    double ends = 1;
    for (tw_node i = side == TW_IN ? frame.first_mode : 0; !limits->keeps_degrees[side] && i < stop; i++) {
        const int32_t most = limits->most[side] != NULL ? limits->most[side][i] : INT32_MAX;
        const int32_t least = limits->least[side] != NULL ? limits->least[side][i] : 0;
        const int degree = tw_net_degree(chain->net, side, i);
        found.capped |= most < INT32_MAX;
        found.floored |= least > 0;
        found.pinned |= least > 0 && least >= most;
        found.at_caps += degree >= most ? degree : 0;
        ends += degree;
    }
    found.at_caps /= ends;
    return found;
}

/* Toggles reach every network by way of the empty one if there are no floors, and of the full one if there
 * are no caps. They do too where each node's bounded ties are its own affair, and it has some slack. */
static bool toggles_suffice(const tw_constraints *limits, const bounds sides[2])
{
    bool capped = sides[TW_OUT].capped || sides[TW_IN].capped;
    bool floored = sides[TW_OUT].floored || sides[TW_IN].floored;
    for (size_t q = 0; q < limits->quota_count; q++) {
        const tw_quota *quota = &limits->quotas[q];
        capped |= quota->most[TW_OUT] != NULL || quota->most[TW_IN] != NULL;
        floored |= quota->least[TW_OUT] != NULL || quota->least[TW_IN] != NULL;
    }
    bool own_affair = false;
    for (int side = TW_OUT; side <= TW_IN; side++) {
        own_affair |= !sides[side].pinned && !sides[!side].capped && !sides[!side].floored;
    }
    return !capped || !floored || (own_affair && limits->quota_count == 0);
}

void tw_chain_plan_detours(tw_chain *chain)
{
    const tw_constraints *limits = &chain->limits;
    const tw_constraints *given = chain->plan->model->constraints;
    chain->trails = chain->reversals = 0;
    if (!tw_constraints_couple(given)) {
        return;
    }
    const bounds sides[] = {find_bounds(chain, TW_OUT), find_bounds(chain, TW_IN)};
    const bool swapping = limits->keeps_degrees[TW_OUT] && limits->keeps_degrees[TW_IN];
    const bool among_held = swapping && (given->group_count > 0 || tw_constraints_list_dyads(given));
    const bool bounded = limits->quota_count > 0 || sides[TW_OUT].capped || sides[TW_OUT].floored ||
                         sides[TW_IN].capped || sides[TW_IN].floored;
    if (limits->keeps_ties ? bounded || among_held : !toggles_suffice(limits, sides)) {
        chain->trails = SELDOM + (among_held || limits->quota_count > 0 ? AMONG_HELD : 0) +
                        AT_CAPS * pow(fmax(sides[TW_OUT].at_caps, sides[TW_IN].at_caps), 2);
    }
    chain->reversals = swapping && chain->net->frame.directed && limits->quota_count == 0 ? SELDOM : 0;
}
