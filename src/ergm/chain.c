/* Setting a chain up and tuning it. Its steps are in chain_step.c. */
#include "ergm/chain.h"

#include <float.h>
#include <math.h>

#include "base/algebra.h"
#include "base/memory.h"

enum { TUNING_TIES = 128, TUNING_PASSES = 8, FEWEST_SLOTS = 10 };

/* Large enough to decide any step, and small enough that sums of gains times it stay finite. */
static const double HUGE_COEFFICIENT = 1e30;

/* EM gives each channel the ties that it proposes best. Those that close a two-path or return a tie are the
 * slow ones to change, so they get more. */
static const double SLOW_TIES_BOOST = 1.2;
/* No channel is starved, in case the chain moves on to other networks. */
static const double LEAST_SHARE = 0.05;

size_t tw_ring_size(const tw_plan *plan, int64_t ties, double by_odds)
{
    const double free_ties = fmax((double)ties - (double)plan->held_ties, (double)plan->least_free_ties);
    if (tw_constraints_keep_ties(plan->model->constraints)) {
        return (size_t)fmax(free_ties, FEWEST_SLOTS);
    }
    /* Where ties come by their odds alone, as many empty slots as ties would let nearly every step succeed,
     * and the number of ties would swing to and fro instead of mixing. */
    return (size_t)((2.2 + 0.5 * by_odds * by_odds) * free_ties) + FEWEST_SLOTS;
}

static tw_status seat_in(tw_chain *chain, size_t count)
{
    const size_t held = chain->plan->held_ties;
    const size_t ties = (size_t)chain->net->ties - held;
    TW_CHECK(held + count <= INT32_MAX ? TW_OK : TW_NO_MEMORY);
    TW_CHECK(TW_RESERVE(&chain->arena, chain->slots, chain->slot_capacity, count));
    TW_CHECK(TW_RESERVE(&chain->arena, chain->ties, chain->tie_capacity, held + count));
    TW_CHECK(TW_RESERVE(&chain->arena, chain->seats, chain->seat_capacity, held + count));
    tw_memory_will_jump(chain->ties, chain->tie_capacity * sizeof *chain->ties);
    tw_memory_will_jump(chain->seats, chain->seat_capacity * sizeof *chain->seats);
    chain->room = (int64_t)(held + count);
    chain->slot_count = count;
    chain->next_slot = 0;
    for (size_t slot = 0; slot < count; slot++) {
        const size_t other = tw_rng_below(&chain->rng, slot + 1);
        chain->slots[slot] = chain->slots[other];
        chain->slots[other] = slot < ties ? (int32_t)(held + slot) : -1;
    }
    for (size_t slot = 0; slot < count; slot++) {
        if (chain->slots[slot] >= 0) {
            chain->seats[chain->slots[slot]] = (int32_t)slot;
        }
    }
    return TW_OK;
}

tw_status tw_chain_seat(tw_chain *chain)
{
    return seat_in(chain, tw_ring_size(chain->plan, chain->net->ties, chain->shares[TW_BY_ODDS]));
}

void tw_chain_list_free_ties(const tw_chain *chain, tw_tie *out)
{
    const tw_net *net = chain->net;
    for (tw_node i = 0; i < net->frame.size; i++) {
        const tw_neighbours *list = tw_net_neighbours(net, TW_OUT, i);
        for (const tw_node *j = list->nodes; j < list->nodes + list->count; j++) {
            if ((net->frame.directed || i < *j) &&
                !tw_constraints_hold(chain->plan->model->constraints, i, *j)) {
                *out++ = (tw_tie){i, *j};
            }
        }
    }
}

tw_status tw_chain_reseat(tw_chain *chain)
{
    tw_chain_list_free_ties(chain, chain->ties + chain->plan->held_ties);
    if (chain->by_openings) {
        TW_CHECK(tw_openings_fill(&chain->arena, &chain->openings, &chain->plan->pairs.ends, &chain->limits,
                                  chain->net));
    }
    return seat_in(chain, chain->slot_count);
}

static tw_status place(tw_chain *chain, tw_ties ties)
{
    const tw_model *model = chain->plan->model;
    tw_net_clear(chain->net);
    TW_CHECK(TW_RESERVE(&chain->arena, chain->ties, chain->tie_capacity, ties.count));
    for (size_t t = 0; t < ties.count; t++) {
        chain->ties[t] = ties.items[t];
        TW_CHECK(tw_net_add(chain->net, ties.items[t].from, ties.items[t].to));
    }
    memset(chain->pair_totals, 0, model->count * sizeof *chain->pair_totals);
    memset(chain->dependent_totals, 0, model->count * sizeof *chain->dependent_totals);
    chain->slot_count = 0;
    return TW_OK;
}

tw_status tw_chain_restart(tw_chain *chain)
{
    return place(chain, chain->plan->start);
}

tw_status tw_chain_new(const tw_plan *plan, tw_rng rng, tw_chain **out)
{
    return tw_chain_new_at(plan, plan->start, rng, out);
}

tw_status tw_chain_new_at(const tw_plan *plan, tw_ties ties, tw_rng rng, tw_chain **out)
{
    tw_status status = TW_OK;
    const tw_pairs *pairs = &plan->pairs;
    tw_arena first = {0};
    tw_chain *chain = NULL;
    TW_CHECK(TW_NEW_LINES(&first, chain, 1));
    *chain = (tw_chain){.plan = plan, .rng = rng, .arena = first};
    chain->bulk_rng = tw_bulk_rng_new(&chain->rng);
    tw_arena *arena = &chain->arena;
    TW_TRY(tw_net_new(plan->model->view.frame, plan->model->view.ties.count, &chain->net));
    TW_TRY(tw_toggle_new(arena, plan->model, &chain->toggle));
    TW_TRY(TW_NEW_LINES(arena, chain->pair_totals, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->dependent_totals, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->gains, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->pair_gains, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->coefficients, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->finite, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->pair_finite, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->pair_move, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->dependent_move, pairs->stride));
    TW_TRY(TW_NEW_LINES(arena, chain->odds, pairs->kind_count));
    TW_TRY(TW_NEW_LINES(arena, chain->kind_picks, pairs->kind_count));
    TW_TRY(TW_NEW(arena, chain->weights, pairs->kind_count));
    TW_TRY(TW_NEW(arena, chain->work, pairs->kind_count));
    TW_TRY(place(chain, ties));
    chain->toggle.net = chain->net;
    *out = chain;
    chain = NULL;
done:
    tw_chain_free(chain);
    return status;
}

void tw_chain_free(tw_chain *chain)
{
    if (chain != NULL) {
        tw_net_free(chain->net);
        tw_arena_free(&chain->arena);
    }
}

/* Of the kind's dyads, roughly, the share whose ends both have room. */
static double open_share(const tw_chain *chain, size_t kind)
{
    const tw_pairs *pairs = &chain->plan->pairs;
    const tw_cell *cells = pairs->cells + pairs->kinds[kind].first_cell;
    double open = 0;
    for (const tw_cell *cell = cells; cell < cells + pairs->kinds[kind].cell_count; cell++) {
        open += tw_classes_dyads(&pairs->ends, chain->net->frame, (size_t)cell->from, (size_t)cell->to) *
                (chain->openings.counts[TW_OUT][cell->from] + 1.0) /
                (tw_class_size(&pairs->ends, (size_t)cell->from) + 1) *
                (chain->openings.counts[TW_IN][cell->to] + 1.0) /
                (tw_class_size(&pairs->ends, (size_t)cell->to) + 1);
    }
    return open / fmax(pairs->kinds[kind].dyads, 1);
}

/* Where the number of ties is kept, the odds are only relative. This makes them about right for that number.
 */
static double find_intercept(const tw_chain *chain)
{
    const tw_pairs *pairs = &chain->plan->pairs;
    double largest = -DBL_MAX;
    double sum = 0;
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        largest = isfinite(chain->odds[kind].log_odds) ? fmax(largest, chain->odds[kind].log_odds) : largest;
    }
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        const double log_odds = chain->odds[kind].log_odds;
        sum += isfinite(log_odds) ? pairs->kinds[kind].dyads * exp(log_odds - largest) : 0;
    }
    const double ties = (double)chain->net->ties - (double)chain->plan->held_ties;
    return sum > 0 ? log((ties + 1) / sum) - largest : 0;
}

/* From the kinds' chances, which need not add up to 1. */
static void build_picks(tw_chain *chain)
{
    const tw_pairs *pairs = &chain->plan->pairs;
    double total = 0;
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        chain->weights[kind] = chain->odds[kind].chance * pairs->kinds[kind].dyads;
        total += chain->weights[kind];
    }
    chain->frozen = total == 0;
    if (!chain->frozen) {
        for (size_t kind = 0; kind < pairs->kind_count; kind++) {
            chain->odds[kind].chance /= total;
        }
        tw_alias_build(pairs->kind_count, chain->weights, chain->work, chain->kind_picks);
    }
    chain->candidates_left = 0;
    if (chain->partners != NULL) {
        tw_partners_weigh(chain->partners, chain->odds);
    }
}

static void weigh_kinds(tw_chain *chain)
{
    const tw_pairs *pairs = &chain->plan->pairs;
    double ties = 0;
    double dyads = 0;
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        chain->odds[kind].log_odds =
            pairs->kinds[kind].held ? -INFINITY : tw_pairs_log_odds(pairs, kind, chain->coefficients);
    }
    const double intercept =
        tw_constraints_keep_ties(chain->plan->model->constraints) ? find_intercept(chain) : 0;
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        const double log_odds = chain->odds[kind].log_odds + intercept;
        /* The probability, not the odds: a dyad that is nearly always tied needs few proposals. */
        chain->odds[kind].chance = log_odds > -INFINITY ? tw_logistic(fmax(log_odds, -300)) : 0;
        chain->odds[kind].chance *= chain->by_openings ? open_share(chain, kind) : 1;
        ties += chain->odds[kind].chance * pairs->kinds[kind].dyads;
        dyads += pairs->kinds[kind].dyads;
    }
    /* A uniform share keeps every dyad within reach; more so where a kind's odds are only typical. */
    const double uniform = ties > 0 ? (pairs->exact ? 0.005 : 0.1) * ties / dyads : 1;
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        tw_kind_odds *odds = &chain->odds[kind];
        odds->chance +=
            (pairs->exact || pairs->kinds[kind].held) && odds->log_odds == -INFINITY ? 0 : uniform;
    }
    build_picks(chain);
}

tw_status tw_chain_aim(tw_chain *chain, const double *coefficients)
{
    const tw_plan *plan = chain->plan;
    memcpy(chain->coefficients, coefficients, plan->model->count * sizeof *coefficients);
    for (size_t k = 0; k < plan->model->count; k++) {
        chain->pair_finite[k] = fmax(-HUGE_COEFFICIENT, fmin(HUGE_COEFFICIENT, coefficients[k]));
    }
    for (size_t k = 0; k < plan->dependent.count; k++) {
        chain->finite[k] = chain->pair_finite[plan->places[k]];
    }
    weigh_kinds(chain);
    /* The caps that the old coefficients implied may be gone. */
    return chain->slot_count > 0 && chain->implied_caps[TW_OUT] == NULL ? TW_OK : tw_chain_retune(chain);
}

/* One step of EM towards the mixture that is likeliest to propose the ties that are there. */
static void reshare(double *shares, unsigned channels, size_t count, double chances[][TW_CHANNELS])
{
    double credit[TW_CHANNELS] = {0};
    for (size_t t = 0; t < count; t++) {
        const double chance = tw_dot(TW_CHANNELS, shares, chances[t]);
        for (int c = 0; c < TW_CHANNELS && chance > 0; c++) {
            credit[c] += shares[c] * chances[t][c] / chance;
        }
    }
    double total = 0;
    for (int c = 0; c < TW_CHANNELS; c++) {
        shares[c] = channels >> c & 1 ? credit[c] * (c == TW_BY_ODDS ? 1 : SLOW_TIES_BOOST) +
                                            LEAST_SHARE * (double)count + 1
                                      : 0;
        total += shares[c];
    }
    for (int c = 0; c < TW_CHANNELS; c++) {
        shares[c] /= total;
    }
}

static void set_thresholds(tw_chain *chain)
{
    double sum = 0;
    for (int c = 0; c < TW_CHANNELS; c++) {
        sum += chain->shares[c];
        chain->thresholds[c] = (uint32_t)(sum * 0x1p31);
    }
}

tw_status tw_chain_tune_as(tw_chain *chain, const tw_tuning *tuning, const tw_kind_odds *odds)
{
    if (tuning->by_openings && !chain->by_openings) {
        TW_CHECK(tw_openings_fill(&chain->arena, &chain->openings, &chain->plan->pairs.ends, &chain->limits,
                                  chain->net));
    }
    chain->by_openings = tuning->by_openings != 0;
    if (chain->partners != NULL) {
        chain->trails = tuning->trails;
        chain->reversals = tuning->reversals;
    }
    memcpy(chain->odds, odds, chain->plan->pairs.kind_count * sizeof *odds);
    build_picks(chain);
    memcpy(chain->shares, tuning->shares, sizeof chain->shares);
    set_thresholds(chain);
    return seat_in(chain, (size_t)tuning->slot_count);
}

tw_status tw_chain_retune(tw_chain *chain)
{
    const bool had_openings = chain->by_openings;
    TW_CHECK(tw_chain_set_limits(chain));
    if (chain->by_openings || had_openings || chain->partners != NULL) {
        weigh_kinds(chain);
    }
    if (chain->partners != NULL) {
        tw_chain_list_free_ties(chain, chain->ties + chain->plan->held_ties);
    }
    const size_t held = chain->plan->held_ties;
    const size_t ties = (size_t)chain->net->ties - held;
    const size_t count = ties < TUNING_TIES ? ties : TUNING_TIES;
    double chances[TUNING_TIES][TW_CHANNELS];
    for (size_t t = 0; t < count; t++) {
        tw_chain_chances(chain, chain->ties[held + t * ties / count], chances[t]);
    }
    for (int pass = 0; pass <= TUNING_PASSES; pass++) {
        reshare(chain->shares, chain->plan->channels, pass == 0 ? 0 : count, chances);
    }
    const bool rewires = tw_chain_rewires(chain);
    const double scale = 1 + (rewires ? chain->shares[TW_BY_ODDS] : 0);
    for (int c = 0; c < TW_CHANNELS; c++) {
        /* A pivot has few two-paths of its own, so it does better with twice the share by odds. */
        chain->shares[c] *= (rewires && c == TW_BY_ODDS ? 2 : 1) / scale;
    }
    set_thresholds(chain);
    return tw_chain_seat(chain);
}
