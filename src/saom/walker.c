/* A walker's memory, and the states that it can be put in. */
#include <string.h>

#include "saom/course.h"
#include "saom/walker_state.h"

/* A course has three views, each with a graph and its missing ties. */
enum { GRAPHS_IN_COURSE = 6 };

static tw_status new_set(tw_arena *arena, size_t most, tw_effect_set *set)
{
    TW_CHECK(TW_NEW_LINES(arena, set->effects, most));
    TW_CHECK(TW_NEW_LINES(arena, set->coefficients, most));
    return tw_ledger_new(arena, most + 1, &set->ledger);
}

static tw_status allocate(tw_walker *walker)
{
    const tw_saom *model = walker->model;
    const size_t variables = model->panel.variable_count;
    tw_arena *arena = &walker->arena;
    TW_CHECK(TW_NEW_LINES(arena, walker->variables, variables));
    TW_CHECK(TW_NEW_LINES(arena, walker->viewed, variables));
    TW_CHECK(TW_NEW_LINES(arena, walker->courses, variables));
    TW_CHECK(TW_NEW_LINES(arena, walker->borrowed, GRAPHS_IN_COURSE * variables));
    TW_CHECK(TW_NEW_LINES(arena, walker->movers, model->panel.dependents));
    TW_CHECK(TW_NEW_LINES(arena, walker->rooms, model->count));
    TW_CHECK(TW_NEW_LINES(arena, walker->gains, model->count));
    TW_CHECK(TW_NEW_LINES(arena, walker->rows, model->count));
    for (size_t v = 0; v < model->panel.dependents; v++) {
        tw_mover *mover = &walker->movers[v];
        mover->seen = &walker->variables[v];
        mover->course = &walker->courses[v];
        mover->journal = &walker->journal;
        mover->type = tw_saom_type(model, v);
        mover->paces.in_pairs = mover->type >= TW_PAIR_FORCED;
        mover->limited = mover->type != TW_DIRECTED_CHOICE && model->spec.max_degree > 0;
        for (size_t other = 0; other < model->panel.dependents; other++) {
            mover->limited |= model->bonds[v][other] != 0;
        }
        TW_CHECK(new_set(arena, model->firsts[v + 1] - model->firsts[v], &mover->choices));
        TW_CHECK(TW_NEW_LINES(arena, mover->calls, model->firsts[v + 1] - model->firsts[v]));
        TW_CHECK(new_set(arena, model->firsts[v + 1] - model->firsts[v], &mover->paces.set));
    }
    return TW_OK;
}

tw_status tw_walker_new(const tw_saom *model, tw_run *run, tw_walker **out)
{
    tw_arena arena = {0};
    tw_walker *walker = NULL;
    TW_CHECK(TW_NEW_LINES(&arena, walker, 1));
    *walker = (tw_walker){.model = model, .run = run, .arena = arena};
    const tw_status status = allocate(walker);
    if (status != TW_OK) {
        tw_walker_free(walker);
        return status;
    }
    *out = walker;
    return TW_OK;
}

static void free_sized(tw_walker *walker)
{
    for (size_t v = 0; walker->movers != NULL && v < walker->model->panel.dependents; v++) {
        tw_net_free(walker->movers[v].net);
        walker->movers[v].net = NULL;
    }
    tw_arena_free(&walker->sized);
    walker->period = NULL;
}

void tw_walker_free(tw_walker *walker)
{
    if (walker != NULL) {
        free_sized(walker);
        tw_arena_free(&walker->carried);
        tw_arena_free(&walker->arena);
    }
}

static tw_status size_mover(tw_walker *walker, const tw_period *period, size_t v)
{
    const tw_saom *model = walker->model;
    const size_t nodes = (size_t)period->nodes;
    const tw_seen *start = &period->courses[v].start;
    tw_arena *arena = &walker->sized;
    tw_mover *mover = &walker->movers[v];
    size_t rate_effects = 0;
    for (size_t k = model->firsts[v]; k < model->firsts[v + 1]; k++) {
        rate_effects += model->effects[k].function == TW_RATE;
    }
    TW_CHECK(tw_paces_new(arena, (size_t)period->actors, rate_effects, &mover->paces));
    if (start->net == NULL) {
        TW_CHECK(TW_NEW_LINES(arena, mover->values, nodes));
        TW_CHECK(tw_row_new(arena, nodes, &mover->row));
        return tw_row_new(arena, nodes, &mover->ranks);
    }
    TW_CHECK(tw_period_graph(period, start->net->frame.directed, &mover->net));
    TW_CHECK(tw_row_new(arena, nodes, &mover->degrees[TW_OUT]));
    mover->degrees[TW_IN] = mover->degrees[TW_OUT];
    TW_CHECK(start->net->frame.directed ? tw_row_new(arena, nodes, &mover->degrees[TW_IN]) : TW_OK);
    TW_CHECK(tw_row_new(arena, nodes, &mover->open));
    for (tw_node j = 0; j < start->alters; j++) {
        mover->open[j] = 1;
    }
    for (size_t k = 0; k < model->firsts[v + 1] - model->firsts[v]; k++) {
        TW_CHECK(walker->rooms[k] == NULL ? tw_row_new(arena, nodes, &walker->rooms[k]) : TW_OK);
    }
    return TW_OK;
}

static tw_status size_for(tw_walker *walker, const tw_period *period)
{
    const size_t nodes = (size_t)period->nodes;
    tw_arena *arena = &walker->sized;
    free_sized(walker);
    memset((void *)walker->rooms, 0, walker->model->count * sizeof *walker->rooms);
    walker->scene =
        (tw_scene){.variables = walker->variables, .actors = period->actors, .group = period->group};
    float **rows[] = {&walker->held,    &walker->closed,         &walker->allowed,       &walker->running,
                      &walker->product, &walker->scene.spare[0], &walker->scene.spare[1]};
    for (size_t k = 0; k < TW_COUNT(rows); k++) {
        TW_CHECK(tw_row_new(arena, nodes, rows[k]));
    }
    walker->scene.held = walker->held;
    walker->scene.journal = &walker->journal;
    TW_CHECK(TW_NEW_LINES(arena, walker->scene.memos, walker->model->memos));
    for (size_t k = 0; k < walker->model->memos; k++) {
        TW_CHECK(tw_row_new(arena, TW_MEMO_ROWS * tw_row_width(nodes), &walker->scene.memos[k].row));
    }
    TW_CHECK(TW_NEW_LINES(arena, walker->scene.list, tw_row_width(nodes) + TW_LANES));
    TW_CHECK(TW_NEW_LINES(arena, walker->marks, nodes));
    TW_CHECK(TW_NEW_LINES(arena, walker->presence_room, nodes));
    TW_CHECK(TW_NEW_LINES(arena, walker->distances, nodes));
    for (size_t v = 0; v < walker->model->panel.dependents; v++) {
        TW_CHECK(size_mover(walker, period, v));
    }
    return TW_OK;
}

/* Reading a graph can write to its marks, and the panel's graphs are shared between threads. */
static void borrow_courses(tw_walker *walker, const tw_period *period)
{
    tw_net *copy = walker->borrowed;
    for (size_t v = 0; v < walker->model->panel.variable_count; v++) {
        tw_course *course = &walker->courses[v];
        *course = period->courses[v];
        const tw_net **graphs[GRAPHS_IN_COURSE] = {&course->start.net,  &course->start.missing_ties,
                                                   &course->lagged.net, &course->lagged.missing_ties,
                                                   &course->before.net, &course->before.missing_ties};
        for (size_t k = 0; k < GRAPHS_IN_COURSE; k++) {
            if (*graphs[k] != NULL) {
                *copy = **graphs[k];
                copy->marks = walker->marks;
                *graphs[k] = copy++;
            }
        }
    }
}

static void find_idle(const tw_period *period, tw_mover *mover)
{
    const tw_course *course = mover->course;
    const tw_node options = course->start.alters - !course->start.two_mode;
    for (tw_node i = 0; i < period->actors; i++) {
        mover->paces.idle[i] = course->frozen != NULL && tw_net_degree(course->frozen, TW_OUT, i) == options;
    }
}

static tw_status enter(tw_walker *walker, const tw_period *period)
{
    const tw_panel *panel = &walker->model->panel;
    if (walker->period != period) {
        TW_CHECK(walker->period == NULL || walker->period->group != period->group ? size_for(walker, period)
                                                                                  : TW_OK);
        borrow_courses(walker, period);
        for (size_t v = 0; v < panel->dependents; v++) {
            find_idle(period, &walker->movers[v]);
        }
        walker->period = period;
        walker->scene.period = (size_t)(period - panel->periods);
    }
    walker->journal.count += TW_JOURNAL_LENGTH;
    for (size_t v = 0; v < panel->variable_count; v++) {
        walker->variables[v] = walker->courses[v].start;
    }
    for (tw_mover *mover = walker->movers; mover < walker->movers + panel->dependents; mover++) {
        tw_seen *seen = mover->seen;
        seen->net = mover->net;
        seen->degrees[TW_OUT] = mover->degrees[TW_OUT];
        seen->degrees[TW_IN] = mover->degrees[TW_IN];
        seen->values = mover->values;
        seen->row = mover->row;
        seen->ranks = mover->ranks;
    }
    return TW_OK;
}

static tw_status load(const tw_walker *walker, tw_mover *mover, tw_ties ties, const float *ranks)
{
    if (mover->net == NULL) {
        for (tw_node i = 0; i < walker->period->actors; i++) {
            tw_mover_set_rank(mover, i, ranks[i]);
        }
        return TW_OK;
    }
    tw_net_clear(mover->net);
    for (const tw_tie *tie = ties.items; tie < ties.items + ties.count; tie++) {
        TW_CHECK(tw_net_add(mover->net, tie->from, tie->to));
    }
    for (tw_node i = 0; i < walker->period->nodes; i++) {
        tw_mover_count_degrees(mover, i, i);
    }
    return TW_OK;
}

tw_status tw_walker_begin(tw_walker *walker, size_t period)
{
    TW_CHECK(enter(walker, &walker->model->panel.periods[period]));
    for (tw_mover *mover = walker->movers; mover < walker->movers + walker->model->panel.dependents;
         mover++) {
        mover->start_ties = mover->course->start_ties;
        mover->start_ranks = mover->course->start.ranks;
        TW_CHECK(load(walker, mover, mover->start_ties, mover->start_ranks));
    }
    return TW_OK;
}

tw_status tw_walker_observe(tw_walker *walker)
{
    for (tw_mover *mover = walker->movers; mover < walker->movers + walker->model->panel.dependents;
         mover++) {
        TW_CHECK(load(walker, mover, mover->course->end_ties, mover->course->end_ranks));
    }
    return TW_OK;
}

void tw_mover_blank(tw_mover *mover, const tw_net *unwanted)
{
    for (tw_node i = 0; i < mover->net->frame.size; i++) {
        const tw_neighbours *named = tw_net_neighbours(mover->net, TW_OUT, i);
        for (int k = named->count - 1; k >= 0; k--) {
            if (tw_net_has(unwanted, i, named->nodes[k])) {
                (void)tw_mover_set_tie(mover, i, named->nodes[k], false);
            }
        }
    }
}

static tw_status carry_network(tw_walker *walker, tw_mover *mover)
{
    const tw_course *course = mover->course;
    if (course->frozen != NULL) {
        tw_mover_blank(mover, course->frozen);
        for (size_t t = 0; t < course->start_ties.count; t++) {
            const tw_tie tie = course->start_ties.items[t];
            TW_CHECK(tw_net_has(course->frozen, tie.from, tie.to)
                         ? tw_mover_set_tie(mover, tie.from, tie.to, true)
                         : TW_OK);
        }
    }
    return tw_net_list_ties(&walker->carried, mover->net, &mover->start_ties);
}

tw_status tw_walker_carry_on(tw_walker *walker)
{
    TW_CHECK(enter(walker, walker->period + 1));
    tw_arena_free(&walker->carried);
    for (tw_mover *mover = walker->movers; mover < walker->movers + walker->model->panel.dependents;
         mover++) {
        if (mover->net != NULL) {
            TW_CHECK(carry_network(walker, mover));
            continue;
        }
        float *ranks = NULL;
        TW_CHECK(TW_NEW(&walker->carried, ranks, (size_t)walker->period->actors));
        mover->start_ranks = memcpy(ranks, mover->ranks, (size_t)walker->period->actors * sizeof *ranks);
    }
    return TW_OK;
}

const tw_scene *tw_walker_scene(const tw_walker *walker)
{
    return &walker->scene;
}
