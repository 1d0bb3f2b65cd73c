/* The passing of time in a period: who acts next, and on which variable. */
#include <math.h>
#include <string.h>

#include "saom/walker_state.h"

/* About a millisecond's worth of alters weighed. */
enum { ALTERS_BETWEEN_POLLS = 1 << 20 };

/* A product of uniform numbers is turned into time before it can underflow. */
static const double LEAST_PRODUCT = 1e-200;

/* A rate effect can give one actor nearly every turn, so that the clock stands still. A walk is given up
 * once a twentieth of the ministeps that it may take have moved the clock by less than this share. */
static const double LEAST_PROGRESS = 1e-6;
enum { STRETCHES = 20 };

typedef struct {
    tw_walker *walker;
    size_t count; /* of movers */
    const tw_mover *conditional;
    bool scored, paced;
    double time, total_rate;
    int64_t steps_left, stretch;
    tw_rng rng;
} walk;

static void add_to_set(tw_effect_set *set, const tw_saom *model, size_t k, double coefficient)
{
    set->effects[set->count] = &model->effects[k];
    set->coefficients[set->count] = coefficient;
    set->ledger.places[set->count++] = k;
}

static void open_mover(walk *w, size_t v, const double *coefficients, const tw_outcome *out)
{
    const tw_saom *model = w->walker->model;
    const size_t period = (size_t)(w->walker->period - model->panel.periods);
    tw_mover *mover = &w->walker->movers[v];
    tw_effect_set *rates = &mover->paces.set;
    mover->choices.count = rates->count = 0;
    for (size_t k = model->firsts[v]; k < model->firsts[v + 1]; k++) {
        const tw_effect *effect = &model->effects[k];
        if (tw_effect_counts_in(effect, period) && (w->scored || coefficients[k] != 0)) {
            add_to_set(effect->function == TW_RATE ? rates : &mover->choices, model, k, coefficients[k]);
        }
    }
    rates->ledger.places[rates->count] = model->count + v;
    tw_ledger_open(&rates->ledger, rates->count + 1, tw_saom_size(model), out);
    tw_ledger_open(&mover->choices.ledger, mover->choices.count, tw_saom_size(model), out);
    mover->rate = exp(coefficients[model->count + v]);
    mover->distance = 0;
    tw_plan_calls(w->walker, mover);
    tw_paces_open(w->walker, mover);
    w->paced |= rates->count > 0;
}

static void add_rates(walk *w)
{
    w->total_rate = 0;
    for (size_t v = 0; v < w->count; v++) {
        w->total_rate += tw_mover_total_rate(&w->walker->movers[v]);
    }
}

static void follow_change(walk *w, const tw_mover *changed, tw_node i, tw_node j)
{
    for (size_t v = 0; v < w->count; v++) {
        tw_paces_follow(w->walker, &w->walker->movers[v], (size_t)(changed - w->walker->movers), i, j,
                        w->time);
    }
    add_rates(w);
}

TW_INLINE tw_status step_network(walk *w, tw_mover *mover, tw_node ego, tw_node partner, double uniform)
{
    const tw_node alter = partner >= 0 ? partner : tw_choose_alter(w->walker, mover, ego, w->scored, uniform);
    if (alter < 0 ||
        (mover->type >= TW_CONFIRMED && !tw_pair_agrees(w->walker, mover, ego, alter, w->scored, &w->rng))) {
        return TW_OK;
    }
    const tw_course *course = mover->course;
    const bool tied = !tw_net_has(mover->net, ego, alter);
    TW_CHECK(tw_mover_set_tie(mover, ego, alter, tied));
    if (mover == w->conditional && (course->settled == NULL || !tw_net_has(course->settled, ego, alter))) {
        const int away = 2 * (tied != tw_net_has(course->start.net, ego, alter)) - 1;
        mover->distance += mover->net->frame.directed ? away : 2 * away;
    }
    if (w->paced) {
        follow_change(w, mover, ego, mover->seen->two_mode ? ego : alter);
    }
    return TW_OK;
}

TW_INLINE void step_behavior(walk *w, tw_mover *mover, tw_node ego, double uniform)
{
    const int step = tw_choose_step(w->walker, mover, ego, w->scored, uniform);
    const float gone = mover->ranks[ego] - mover->start_ranks[ego];
    tw_mover_set_rank(mover, ego, mover->ranks[ego] + (float)step);
    if (mover == w->conditional && !mover->course->before.missing[ego]) {
        mover->distance += fabsf(gone + (float)step) - fabsf(gone);
    }
    if (w->paced && step != 0) {
        follow_change(w, mover, ego, ego);
    }
}

/* Strictly between 0 and 1. */
TW_INLINE double as_uniform(uint32_t bits)
{
    return (bits + 0.5) * 0x1p-32;
}

TW_INLINE tw_mover *pick_mover(const walk *w, double uniform)
{
    tw_mover *movers = w->walker->movers;
    size_t picked = 0;
    /* The same sums as the total's, so that the last variable with a rate is never passed. */
    double sum = 0;
    for (size_t v = 0; v + 1 < w->count; v++) {
        sum += tw_mover_total_rate(&movers[v]);
        picked += sum <= uniform * w->total_rate;
    }
    return &movers[picked];
}

TW_INLINE tw_node pick_actor(walk *w, const tw_paces *paces, uint64_t *bits)
{
    const tw_node actors = w->walker->scene.actors;
    return paces->equal ? (tw_node)tw_pick(bits, (uint64_t)actors) : tw_paces_pick(paces, actors, &w->rng);
}

TW_INLINE tw_status take_ministep(walk *w, tw_mover *mover)
{
    tw_paces *paces = &mover->paces;
    uint64_t bits = tw_rng_bits(&w->rng);
    const tw_node ego = pick_actor(w, paces, &bits);
    const tw_node partner = TW_RARELY(paces->in_pairs) ? pick_actor(w, paces, &bits) : -1;
    const double uniform = as_uniform((uint32_t)(bits >> 32));
    if (paces->set.count == 0) {
        paces->events++;
    } else if (w->scored) {
        tw_paces_record(paces, ego, partner);
    }
    if (mover->net != NULL) {
        return step_network(w, mover, ego, partner, uniform);
    }
    step_behavior(w, mover, ego, uniform);
    return TW_OK;
}

static bool has_gone_its_distance(const tw_mover *mover)
{
    return mover != NULL && mover->distance >= mover->course->distance;
}

/* The waits between events are the logarithms of uniform numbers over the total rate. While that stays the
 * same, their product stands for the time since `time`. This is the product at which to look at the clock. */
static double product_due(const walk *w, double until)
{
    return w->paced || !(w->total_rate > 0) ? 1
                                            : fmax(exp(-w->total_rate * (until - w->time)), LEAST_PRODUCT);
}

/* Takes at most `steps`. It has `arrived` at the time given, or sooner if the conditioning variable has gone
 * its distance. */
TW_VECTORISED static tw_status take_ministeps(walk *w, double until, int64_t steps, bool *arrived)
{
    double product = 1;
    double due = product_due(w, until);
    for (; steps > 0 && !has_gone_its_distance(w->conditional); steps--) {
        const uint64_t bits = tw_rng_bits(&w->rng);
        product *= as_uniform((uint32_t)bits);
        if (TW_RARELY(product <= due)) {
            w->time -= log(product) / w->total_rate;
            if (!(w->total_rate < INFINITY)) {
                return TW_NO_ESTIMATE;
            }
            if (w->time >= until) {
                w->time = until;
                *arrived = true;
                return w->conditional == NULL ? TW_OK : TW_NO_ESTIMATE;
            }
            product = 1;
            due = product_due(w, until);
        }
        TW_CHECK(take_ministep(w, pick_mover(w, as_uniform((uint32_t)(bits >> 32)))));
    }
    w->time -= product < 1 ? log(product) / w->total_rate : 0;
    *arrived = has_gone_its_distance(w->conditional);
    return TW_OK;
}

static tw_status walk_until(walk *w, double until)
{
    const tw_walker *walker = w->walker;
    const int64_t between_polls = 1 + ALTERS_BETWEEN_POLLS / walker->period->nodes;
    double since = w->time;
    for (int64_t taken = 0;;) {
        const int64_t steps = between_polls < w->steps_left ? between_polls : w->steps_left;
        bool arrived = false;
        TW_CHECK(steps > 0 && w->total_rate < INFINITY ? take_ministeps(w, until, steps, &arrived)
                                                       : TW_NO_ESTIMATE);
        if (arrived) {
            return TW_OK;
        }
        w->steps_left -= steps;
        taken += steps;
        if (taken >= w->stretch) {
            if (w->time - since < LEAST_PROGRESS * (until < INFINITY ? until - since : since)) {
                return TW_NO_ESTIMATE;
            }
            since = w->time;
            taken = 0;
        }
        TW_CHECK(walker->run != NULL ? tw_run_poll(walker->run, 0) : TW_OK);
    }
}

tw_status tw_walker_walk(tw_walker *walker, const double *coefficients, size_t conditional, tw_rng *rng,
                         const tw_outcome *out, double *time)
{
    const tw_period *period = walker->period;
    walk w = {.walker = walker,
              .count = walker->model->panel.dependents,
              .conditional = conditional == TW_UNCONDITIONAL ? NULL : &walker->movers[conditional],
              .scored = out != NULL && out->scores != NULL,
              .rng = *rng};
    w.steps_left = (int64_t)TW_MOST_MINISTEPS * period->actors * (int64_t)w.count;
    w.steps_left *= walker->model->spec.model_type >= TW_PAIR_FORCED ? 1 + period->actors / 40 : 1;
    w.stretch = w.steps_left / STRETCHES;
    if (w.scored) {
        memset(out->scores, 0, tw_saom_size(walker->model) * sizeof *out->scores);
    }
    tw_turnover_open(walker);
    for (size_t v = 0; v < w.count; v++) {
        open_mover(&w, v, coefficients, out);
    }
    add_rates(&w);
    for (size_t e = 0; e < period->turnover_count; e++) {
        TW_CHECK(walk_until(&w, period->turnover[e].time));
        TW_CHECK(tw_turnover_apply(walker, &period->turnover[e]));
        for (size_t v = 0; v < w.count; v++) {
            tw_paces_renew(walker, &walker->movers[v], w.time);
        }
        add_rates(&w);
    }
    TW_CHECK(walk_until(&w, w.conditional == NULL ? 1 : INFINITY));
    for (size_t v = 0; v < w.count && w.scored; v++) {
        tw_ledger_flush(&walker->movers[v].choices.ledger);
        tw_paces_close(&walker->movers[v], w.time);
    }
    *rng = w.rng;
    if (time != NULL) {
        *time = w.time;
    }
    return tw_turnover_close(walker);
}
