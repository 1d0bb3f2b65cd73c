/* Lays out the periods, with who joins and leaves in each. */
#include <stdlib.h>

#include "saom/course.h"

/* Beyond this, rows of bits crowd the alters' rows out of the cache, and pay only in a dense network. */
enum { MOST_NODES_WITH_BITS = 512 };

tw_status tw_period_graph(const tw_period *period, bool directed, tw_net **out)
{
    return tw_net_new_in_form((tw_frame){.size = period->nodes, .directed = directed}, period->with_bits,
                              out);
}

void tw_course_set_change(tw_course *course, double up, double down, bool both_ways)
{
    course->distance = up + down;
    course->direction = both_ways ? 0 : (up > 0) - (down > 0);
}

void tw_mark_absent(const tw_data *group, size_t wave, bool *absent)
{
    const double time = (double)wave + 1;
    for (size_t s = 0; s < group->stay_count; s++) {
        absent[group->stays[s].node] = true;
    }
    for (const tw_stay *stay = group->stays; stay < group->stays + group->stay_count; stay++) {
        absent[stay->node] &= time < stay->from || time > stay->to;
    }
}

static int earlier(const void *left, const void *right)
{
    const tw_turnover *a = left;
    const tw_turnover *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return a->actor != b->actor ? a->actor - b->actor : b->joins - a->joins;
}

/* What happens exactly at a wave happens as the period that begins there opens. */
static tw_status list_turnover(tw_arena *arena, tw_period *period)
{
    const tw_data *group = period->data;
    const double opens = (double)period->wave + 1;
    bool *present = NULL;
    bool *absent = NULL;
    TW_CHECK(TW_NEW(arena, present, (size_t)period->actors));
    TW_CHECK(TW_NEW(arena, absent, (size_t)period->actors));
    TW_CHECK(TW_NEW(arena, period->turnover, 2 * group->stay_count));
    for (tw_node i = 0; i < period->actors; i++) {
        present[i] = true;
    }
    for (size_t s = 0; s < group->stay_count; s++) {
        present[group->stays[s].node] = false;
        absent[group->stays[s].node] = true;
    }
    for (size_t s = 0; s < group->stay_count; s++) {
        const tw_stay *stay = &group->stays[s];
        const bool arrived = stay->from < opens || stay->from <= 1;
        const bool stays_on =
            s + 1 < group->stay_count && stay[1].node == stay->node && stay[1].from == stay->to;
        present[stay->node] |= arrived && stay->to >= opens;
        absent[stay->node] &= stay->from >= opens + 1 || stay->to < opens + 1;
        if (!arrived && stay->from < opens + 1) {
            period->turnover[period->turnover_count++] = (tw_turnover){stay->from - opens, stay->node, true};
        }
        if (stay->to >= opens && stay->to < opens + 1 && !stays_on) {
            period->turnover[period->turnover_count++] = (tw_turnover){stay->to - opens, stay->node, false};
        }
    }
    qsort(period->turnover, period->turnover_count, sizeof *period->turnover, earlier);
    period->present = present;
    period->absent = absent;
    return TW_OK;
}

static size_t largest_mode(const tw_panel *panel, const tw_data *group)
{
    size_t nodes = group->nodes->rows;
    for (const tw_variable *v = panel->variables; v < panel->variables + panel->variable_count; v++) {
        const size_t alters =
            v->sort == TW_FOR_TWO_MODE ? tw_group_network(group, v->name)->second_mode->rows : 0;
        nodes = alters > nodes ? alters : nodes;
    }
    return nodes;
}

static bool wants_bits(const tw_panel *panel, const tw_data *group, size_t nodes)
{
    bool dense = false;
    for (size_t v = 0; v < panel->dependents; v++) {
        const tw_network *network = tw_group_network(group, panel->variables[v].name);
        /* With a tie to a word, the rows take no more room than the lists. */
        dense |= network != NULL &&
                 network->waves[0].present.count * (network->frame.directed ? 64 : 128) > nodes * nodes;
    }
    return nodes <= MOST_NODES_WITH_BITS || (dense && nodes <= (size_t)64 * TW_LONGEST_ROW);
}

static tw_status prepare_group(const tw_panel *panel, size_t g, tw_course_plan *plan)
{
    const tw_data *group = panel->groups[g];
    const size_t nodes = largest_mode(panel, group);
    if (nodes > TW_MOST_ACTORS || group->nodes->rows < 2) {
        return tw_fail(plan->err, TW_BAD_INPUT, "An actor-oriented model takes from 2 to %d actors, not %zu.",
                       TW_MOST_ACTORS, nodes);
    }
    for (size_t wave = 0; wave < plan->period_count; wave++) {
        tw_period *period = &plan->periods[wave];
        *period = (tw_period){.data = group,
                              .group = g,
                              .wave = wave,
                              .actors = (tw_node)group->nodes->rows,
                              .nodes = (tw_node)nodes,
                              .with_bits = wants_bits(panel, group, nodes)};
        TW_CHECK(TW_NEW(plan->arena, period->courses, panel->variable_count));
        TW_CHECK(group->stay_count > 0 ? list_turnover(plan->arena, period) : TW_OK);
    }
    for (plan->place = 0; plan->place < panel->variable_count; plan->place++) {
        plan->variable = &panel->variables[plan->place];
        plan->dependent = plan->place < panel->dependents;
        if (plan->variable->kind == TW_SCORE_VARIABLE) {
            TW_CHECK(tw_score_courses(plan));
        } else if (plan->variable->kind == TW_PAIR_VARIABLE &&
                   tw_group_dyadic(group, plan->variable->name) != NULL) {
            TW_CHECK(tw_matrix_courses(plan));
        } else {
            TW_CHECK(tw_network_courses(plan));
        }
    }
    return TW_OK;
}

tw_status tw_panel_prepare(tw_arena *arena, tw_panel *panel, bool both_ways, tw_error *err)
{
    const char *name = panel->variables[0].name;
    if (panel->period_count > TW_MOST_PERIODS) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The data have %zu periods, and a model may have %d. Fit the groups with --each.",
                       panel->period_count, TW_MOST_PERIODS);
    }
    TW_CHECK(TW_NEW(arena, panel->periods, panel->period_count));
    tw_course_plan plan = {.arena = arena, .both_ways = both_ways, .periods = panel->periods, .err = err};
    for (size_t g = 0; g < panel->group_count; g++) {
        plan.periods += plan.period_count;
        plan.period_count = tw_group_waves(panel->groups[g], name) - 1;
        TW_CHECK(tw_panel_name_group(panel, g, prepare_group(panel, g, &plan), err));
    }
    return TW_OK;
}
