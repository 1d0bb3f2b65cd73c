/* The statistics of a period's end, whether that was observed or simulated. */
#include <math.h>
#include <string.h>

#include "saom/walker_state.h"

typedef struct {
    tw_walker *walker;
    size_t variable;
    tw_mover *mover;
    tw_scene scene; /* the other variables as the period began */
    double *statistics;
    tw_ties ties; /* of a network at the end, undirected ones both ways */
} measuring;

/* The variable's next effect of that function after `k`, which starts as SIZE_MAX; NULL past the last. */
static const tw_effect *next_effect(const measuring *m, tw_function function, size_t *k)
{
    const tw_saom *model = m->walker->model;
    const size_t period = (size_t)(m->walker->period - model->panel.periods);
    for (*k = *k == SIZE_MAX ? model->firsts[m->variable] : *k + 1; *k < model->firsts[m->variable + 1];
         ++*k) {
        if (model->effects[*k].function == function && tw_effect_counts_in(&model->effects[*k], period)) {
            return &model->effects[*k];
        }
    }
    return NULL;
}

#define FOR_EFFECTS(m, function, effect, k)                                                                  \
    for (size_t k = SIZE_MAX; ((effect) = next_effect(m, function, &(k))) != NULL;)

static double tie_part(const tw_effect *effect, const tw_scene *scene, tw_node i, tw_node j)
{
    double product = effect->factors->type->tie(effect->factors, scene, i, j);
    for (size_t f = 1; f < effect->factor_count; f++) {
        product *= effect->factors[f].type->tie(&effect->factors[f], scene, i, j);
    }
    return product;
}

/* Over the listed ties that `except`, which may be NULL, lacks. */
static double add_listed(const measuring *m, const tw_effect *effect, tw_ties ties, const tw_net *except)
{
    double sum = 0;
    for (size_t t = 0; t < ties.count; t++) {
        const tw_tie tie = ties.items[t];
        if (except == NULL || !tw_net_has(except, tie.from, tie.to)) {
            sum += tie_part(effect, &m->scene, tie.from, tie.to);
            sum += m->mover->net->frame.directed ? 0 : tie_part(effect, &m->scene, tie.to, tie.from);
        }
    }
    return sum;
}

/* One flat list spares each effect a loop whose length changes with the actor. */
static tw_status list_ties(measuring *m)
{
    tw_walker *walker = m->walker;
    const tw_net *net = m->mover->net;
    TW_CHECK(
        TW_RESERVE(&walker->arena, walker->ties, walker->tie_capacity, 2 * (size_t)net->ties + TW_LANES));
    tw_tie *next = walker->ties;
    for (tw_node i = 0; i < m->scene.actors; i++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
        int first = 0;
        do {
            for (int k = first; k < first + TW_LANES; k++) {
                next[k] = (tw_tie){i, named->nodes[k]};
            }
            first += TW_LANES;
        } while (first < named->count);
        next += named->count;
    }
    m->ties = (tw_ties){walker->ties, (size_t)(next - walker->ties)};
    return TW_OK;
}

static double add_ties(const measuring *m, const tw_effect *effect)
{
    const tw_course *course = m->mover->course;
    const bool only_new = effect->function == TW_CREATION;
    double sum = 0;
    for (const tw_tie *tie = m->ties.items; tie < m->ties.items + m->ties.count; tie++) {
        if (!only_new || !(tw_net_has(course->start.net, tie->from, tie->to) ||
                           (course->settled != NULL && tw_net_has(course->settled, tie->from, tie->to)))) {
            sum += tie_part(effect, &m->scene, tie->from, tie->to);
        }
    }
    return sum;
}

static double add_actors(const measuring *m, const tw_effect_factor *factor)
{
    double sum = 0;
    for (tw_node i = 0; i < m->scene.actors; i++) {
        sum += factor->type->actor(factor, &m->scene, i);
    }
    return sum;
}

/* Settled dyads must have been blanked. */
static void find_tie_distances(const measuring *m)
{
    const tw_net *net = m->mover->net;
    const tw_ties counted = m->mover->course->counted;
    double *distances = m->walker->distances;
    for (tw_node i = 0; i < m->scene.actors; i++) {
        distances[i] = tw_net_degree(net, TW_OUT, i);
    }
    for (size_t t = 0; t < counted.count; t++) {
        const tw_tie tie = counted.items[t];
        const int change = 1 - 2 * tw_net_has(net, tie.from, tie.to);
        distances[tie.from] += change;
        if (!net->frame.directed) {
            distances[tie.to] += change;
        }
    }
}

static tw_status measure_network(measuring *m)
{
    tw_mover *mover = m->mover;
    const tw_course *course = mover->course;
    const tw_effect *effect = NULL;
    m->scene.start = course->start.net;
    m->walker->viewed[m->variable] = course->before;
    FOR_EFFECTS(m, TW_ENDOWMENT, effect, k)
    {
        m->statistics[k] -=
            add_listed(m, effect, course->losable, mover->net) + add_listed(m, effect, course->lost, NULL);
    }
    if (course->settled != NULL) {
        tw_mover_blank(mover, course->settled);
    }
    find_tie_distances(m);
    for (size_t t = 0; t < course->settled_ones.count; t++) {
        TW_CHECK(tw_mover_set_tie(mover, course->settled_ones.items[t].from, course->settled_ones.items[t].to,
                                  true));
    }
    TW_CHECK(list_ties(m));
    mover->seen->missing_ties = course->lagged.missing_ties;
    m->walker->viewed[m->variable] = *mover->seen;
    FOR_EFFECTS(m, TW_CREATION, effect, k)
    {
        m->statistics[k] = add_ties(m, effect) + add_listed(m, effect, course->settled_gained, NULL);
    }
    FOR_EFFECTS(m, TW_EVALUATION, effect, k)
    {
        const bool by_actor = effect->factor_count == 1 && effect->factors->type->actor != NULL;
        m->statistics[k] = by_actor ? add_actors(m, effect->factors) : add_ties(m, effect);
    }
    return TW_OK;
}

static double actor_part(const measuring *m, const tw_effect *effect, tw_node i)
{
    const double score = m->scene.variables[m->variable].values[i];
    double product = 1;
    for (size_t f = 0; f < effect->factor_count; f++) {
        const tw_effect_type *type = effect->factors[f].type;
        const bool lost = effect->function == TW_ENDOWMENT && type->endowed != NULL;
        product *= (lost ? type->endowed : type->actor)(&effect->factors[f], &m->scene, i);
        product = f == 0 ? product : (fabs(score) > 1e-9 ? product / score : 0);
    }
    return product;
}

/* Over the observed actors whose score moved in that direction; all of them if it is 0. */
static double add_movers(const measuring *m, const tw_effect *effect, float direction)
{
    const tw_mover *mover = m->mover;
    double sum = 0;
    for (tw_node i = 0; i < m->scene.actors; i++) {
        if (!mover->seen->missing[i] &&
            (direction == 0 || (mover->ranks[i] - mover->start_ranks[i]) * direction > 0)) {
            sum += actor_part(m, effect, i);
        }
    }
    return sum;
}

static void measure_behavior(measuring *m)
{
    tw_mover *mover = m->mover;
    const tw_seen *before = &mover->course->before;
    const tw_effect *effect = NULL;
    mover->seen->missing = before->missing;
    for (tw_node i = 0; i < m->scene.actors; i++) {
        m->walker->distances[i] = before->missing[i] ? 0 : fabsf(mover->ranks[i] - mover->start_ranks[i]);
        if (before->missing[i]) {
            mover->values[i] = before->values[i];
            mover->row[i] = before->row[i];
            mover->ranks[i] = before->ranks[i];
        }
    }
    for (tw_function function = TW_EVALUATION; function < TW_RATE; function++) {
        const float direction = (float)((function == TW_CREATION) - (function == TW_ENDOWMENT));
        FOR_EFFECTS(m, function, effect, k)
        {
            m->walker->viewed[m->variable] = *mover->seen;
            m->statistics[k] = add_movers(m, effect, direction);
            m->walker->viewed[m->variable] = *before;
            m->statistics[k] -= direction != 0 ? add_movers(m, effect, direction) : 0;
        }
    }
}

static void measure_rates(measuring *m)
{
    const tw_walker *walker = m->walker;
    const tw_effect *effect = NULL;
    FOR_EFFECTS(m, TW_RATE, effect, k)
    {
        const tw_effect_factor *factor = effect->factors;
        const size_t read[] = {factor->own, factor->first, factor->second};
        for (size_t r = 0; r < TW_COUNT(read); r++) {
            const tw_course *course = &walker->courses[read[r]];
            const tw_seen *network = m->mover->net != NULL ? &course->lagged : &course->before;
            walker->viewed[read[r]] = course->start.net != NULL ? *network : course->start;
        }
        for (tw_node i = 0; i < m->scene.actors; i++) {
            m->statistics[k] += walker->distances[i] > 0
                                    ? walker->distances[i] * factor->type->actor(factor, &m->scene, i)
                                    : 0;
        }
    }
    for (tw_node i = 0; i < m->scene.actors; i++) {
        m->statistics[walker->model->count + m->variable] += walker->distances[i];
    }
}

tw_status tw_walker_measure(tw_walker *walker, double *statistics)
{
    const tw_panel *panel = &walker->model->panel;
    measuring m = {.walker = walker, .scene = walker->scene, .statistics = statistics};
    m.scene.variables = walker->viewed;
    memset(statistics, 0, tw_saom_size(walker->model) * sizeof *statistics);
    for (; m.variable < panel->dependents; m.variable++) {
        m.mover = &walker->movers[m.variable];
        for (size_t v = 0; v < panel->variable_count; v++) {
            walker->viewed[v] = walker->courses[v].lagged;
        }
        if (m.mover->net != NULL) {
            TW_CHECK(measure_network(&m));
        } else {
            measure_behavior(&m);
        }
        measure_rates(&m);
    }
    return TW_OK;
}
