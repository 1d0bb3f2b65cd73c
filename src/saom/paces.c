/* Rate effects. Sums are made afresh from blocks of actors, never by subtracting, since paces can differ by
 * many orders of magnitude. */
#include <math.h>
#include <string.h>

#include "saom/walker_state.h"

enum { BLOCK = 16 };

static size_t block_count(size_t actors)
{
    return (actors + BLOCK - 1) / BLOCK;
}

tw_status tw_paces_new(tw_arena *arena, size_t actors, size_t effects, tw_paces *paces)
{
    const size_t width = effects + 1;
    TW_CHECK(TW_NEW_LINES(arena, paces->idle, actors));
    TW_CHECK(TW_NEW_LINES(arena, paces->by_actor, block_count(actors) * BLOCK * width));
    TW_CHECK(TW_NEW_LINES(arena, paces->by_block, block_count(actors) * width));
    TW_CHECK(TW_NEW_LINES(arena, paces->values, actors * effects));
    TW_CHECK(TW_NEW_LINES(arena, paces->sums, width));
    return TW_NEW_LINES(arena, paces->exposure, width);
}

static void add_rows(const double *rows, size_t count, size_t width, double *sums)
{
    for (size_t k = 0; k < width; k++) {
        double sum = 0;
        for (size_t r = 0; r < count; r++) {
            sum += rows[r * width + k];
        }
        sums[k] = sum;
    }
}

static void add_block(tw_paces *paces, size_t block, size_t actors)
{
    const size_t width = paces->set.count + 1;
    const size_t left = actors - block * BLOCK;
    add_rows(paces->by_actor + block * BLOCK * width, left < BLOCK ? left : BLOCK, width,
             paces->by_block + block * width);
}

static void renew_actor(const tw_walker *walker, tw_paces *paces, tw_node i)
{
    const size_t count = paces->set.count;
    double *values = paces->values + (size_t)i * count;
    double *row = paces->by_actor + (size_t)i * (count + 1);
    double exponent = 0;
    for (size_t k = 0; k < count; k++) {
        const tw_effect_factor *factor = paces->set.effects[k]->factors;
        values[k] = factor->type->actor(factor, &walker->scene, i);
        exponent += paces->set.coefficients[k] * values[k];
    }
    const bool acts = !paces->idle[i] && (walker->present == NULL || walker->present[i]);
    row[count] = acts && count > 0 ? exp(exponent) : acts;
    for (size_t k = 0; k < count; k++) {
        row[k] = row[count] * values[k];
    }
}

static void integrate(tw_paces *paces, double time)
{
    const size_t count = paces->set.count;
    const double span = (time - paces->since) * (paces->in_pairs ? paces->sums[count] : 1);
    for (size_t k = 0; k <= count; k++) {
        paces->exposure[k] += paces->sums[k] * span * (paces->in_pairs && k < count ? 2 : 1);
    }
    paces->since = time;
}

void tw_paces_renew(tw_walker *walker, tw_mover *mover, double time)
{
    tw_paces *paces = &mover->paces;
    const size_t actors = (size_t)walker->period->actors;
    integrate(paces, time);
    for (size_t i = 0; i < actors; i++) {
        renew_actor(walker, paces, (tw_node)i);
    }
    for (size_t block = 0; block < block_count(actors); block++) {
        add_block(paces, block, actors);
    }
    add_rows(paces->by_block, block_count(actors), paces->set.count + 1, paces->sums);
}

void tw_paces_open(tw_walker *walker, tw_mover *mover)
{
    tw_paces *paces = &mover->paces;
    const size_t actors = (size_t)walker->period->actors;
    memset(paces->exposure, 0, (paces->set.count + 1) * sizeof *paces->exposure);
    memset(paces->sums, 0, (paces->set.count + 1) * sizeof *paces->sums);
    paces->since = 0;
    paces->events = 0;
    paces->equal =
        paces->set.count == 0 && walker->present == NULL && memchr(paces->idle, true, actors) == NULL;
    if (paces->equal) {
        paces->sums[0] = (double)actors;
    } else {
        tw_paces_renew(walker, mover, 0);
    }
}

static void renew_with_block(tw_walker *walker, tw_paces *paces, tw_node i)
{
    renew_actor(walker, paces, i);
    add_block(paces, (size_t)i / BLOCK, (size_t)walker->period->actors);
}

static void renew_those_naming(tw_walker *walker, tw_paces *paces, const tw_net *net, tw_node i)
{
    const tw_neighbours *naming = tw_net_neighbours(net, TW_IN, i);
    for (int k = 0; k < naming->count; k++) {
        renew_with_block(walker, paces, naming->nodes[k]);
    }
}

void tw_paces_follow(tw_walker *walker, tw_mover *mover, size_t variable, tw_node i, tw_node j, double time)
{
    tw_paces *paces = &mover->paces;
    size_t followed = SIZE_MAX; /* the network whose alters were last followed */
    bool moved = false;
    for (size_t k = 0; k < paces->set.count; k++) {
        const tw_effect_factor *factor = paces->set.effects[k]->factors;
        const bool by_alters = factor->type->reach != TW_MOVED_BY_OWN_CHANGE;
        if (factor->first != variable &&
            !(by_alters && (factor->own == variable || factor->second == variable))) {
            continue;
        }
        if (!moved) {
            integrate(paces, time);
            renew_with_block(walker, paces, i);
            renew_with_block(walker, paces, j);
            moved = true;
        }
        if (by_alters && factor->first != followed) {
            followed = factor->first;
            renew_those_naming(walker, paces, walker->variables[followed].net, i);
            if (j != i) {
                renew_those_naming(walker, paces, walker->variables[followed].net, j);
            }
        }
        if (factor->type->reach == TW_MOVED_BY_PEERS && factor->own == variable) {
            const tw_net *net = walker->variables[factor->first].net;
            const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
            for (int h = 0; h < named->count; h++) {
                renew_those_naming(walker, paces, net, named->nodes[h]);
            }
        }
    }
    if (moved) {
        add_rows(paces->by_block, block_count((size_t)walker->period->actors), paces->set.count + 1,
                 paces->sums);
    }
}

/* The row in which `left` runs out; if rounding carries it past them all, the last that has a pace. */
static size_t find_row(const double *paces, size_t count, size_t width, double *left)
{
    size_t found = 0;
    for (size_t r = 0; r < count; r++) {
        const double pace = paces[r * width];
        if (*left < pace) {
            return r;
        }
        *left -= pace;
        found = pace > 0 ? r : found;
    }
    return found;
}

tw_node tw_paces_pick(const tw_paces *paces, tw_node actors, tw_rng *rng)
{
    const size_t last = paces->set.count;
    /* Without effects every pace is 0 or 1, so draw until it is 1. */
    while (last == 0) {
        const uint64_t actor = tw_rng_below(rng, (uint64_t)actors);
        if (paces->by_actor[actor] > 0) {
            return (tw_node)actor;
        }
    }
    double left = tw_rng_uniform(rng) * paces->sums[last];
    const size_t first =
        BLOCK * find_row(paces->by_block + last, block_count((size_t)actors), last + 1, &left);
    const size_t rest = (size_t)actors - first;
    return (tw_node)(first + find_row(paces->by_actor + first * (last + 1) + last,
                                      rest < BLOCK ? rest : BLOCK, last + 1, &left));
}

void tw_paces_record(tw_paces *paces, tw_node ego, tw_node partner)
{
    const size_t count = paces->set.count;
    float *scores = tw_ledger_next(&paces->set.ledger);
    for (size_t k = 0; k < count; k++) {
        scores[k] = (float)(paces->values[(size_t)ego * count + k] +
                            (partner >= 0 ? paces->values[(size_t)partner * count + k] : 0));
    }
    scores[count] = 1;
}

void tw_paces_close(tw_mover *mover, double time)
{
    tw_paces *paces = &mover->paces;
    tw_ledger *ledger = &paces->set.ledger;
    const size_t basic = ledger->places[paces->set.count];
    integrate(paces, time);
    tw_ledger_flush(ledger);
    ledger->out->scores[basic] += paces->events;
    ledger->out->information[basic * (ledger->size + 1)] += paces->events;
    for (size_t k = 0; k <= paces->set.count; k++) {
        ledger->out->scores[ledger->places[k]] -= mover->rate * paces->exposure[k];
    }
}
