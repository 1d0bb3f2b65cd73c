/* Finds the variables that formulas name, in every group. */
#include "saom/panel.h"

#include <string.h>

#include "base/text.h"
#include "saom/course.h"

#define FIND_BY_NAME(items, count)                                                                           \
    for (size_t k = 0; k < (count); k++) {                                                                   \
        if (strcmp((items)[k].name, name) == 0)                                                              \
            return &(items)[k];                                                                              \
    }                                                                                                        \
    return NULL

const tw_network *tw_group_network(const tw_data *group, const char *name)
{
    FIND_BY_NAME(group->networks, group->network_count);
}

const tw_series *tw_group_series(const tw_data *group, const char *name)
{
    FIND_BY_NAME(group->series, group->series_count);
}

const tw_dyadic *tw_group_dyadic(const tw_data *group, const char *name)
{
    FIND_BY_NAME(group->dyadic, group->dyadic_count);
}

const tw_table *tw_variable_nodes(const tw_variable *variable, const tw_data *group)
{
    return variable->second_mode != NULL ? tw_group_network(group, variable->second_mode)->second_mode
                                         : group->nodes;
}

size_t tw_group_waves(const tw_data *group, const char *name)
{
    const tw_network *network = tw_group_network(group, name);
    const tw_series *series = tw_group_series(group, name);
    if (network != NULL) {
        return network->wave_count;
    }
    return series != NULL && series->behavior ? series->column_count : 0;
}

tw_status tw_panel_new(tw_arena *arena, const tw_data *data, tw_panel *out)
{
    *out = (tw_panel){.data = data, .groups = data->groups, .group_count = data->group_count};
    if (data->group_count == 0) {
        const tw_data **alone = NULL;
        TW_CHECK(TW_NEW(arena, alone, 1));
        alone[0] = data;
        out->groups = alone;
        out->group_count = 1;
    }
    return TW_OK;
}

bool tw_data_has_dependent(const tw_data *data, const char *name)
{
    return tw_group_waves(data->group_count > 0 ? data->groups[0] : data, name) >= 2;
}

bool tw_is_slip_for_dependent(const tw_data *data, const char *name)
{
    const tw_data *group = data->group_count > 0 ? data->groups[0] : data;
    tw_nearest nearest = {.typed = name};
    for (size_t k = 0; k < group->network_count; k++) {
        tw_nearest_offer(&nearest, group->networks[k].name);
    }
    for (size_t k = 0; k < group->series_count; k++) {
        tw_nearest_offer(&nearest, group->series[k].name);
    }
    return group->network_count > 0 && group->networks->wave_count >= 2 && nearest.best != NULL &&
           tw_data_has_dependent(data, nearest.best);
}

tw_status tw_panel_name_group(const tw_panel *panel, size_t group, tw_status status, tw_error *err)
{
    if (status == TW_BAD_INPUT && panel->data->group_count > 0) {
        tw_error_prepend(err, "Group '%s': ", panel->data->group_names[group]);
    }
    return status;
}

bool tw_same_second_mode(const tw_panel *panel, size_t a, size_t b)
{
    bool same = true;
    for (size_t g = 0; same && g < panel->group_count; g++) {
        const tw_table *one = tw_group_network(panel->groups[g], panel->variables[a].name)->second_mode;
        const tw_table *other = tw_group_network(panel->groups[g], panel->variables[b].name)->second_mode;
        same = one == NULL || other == NULL ? one == other : one->rows == other->rows;
        for (size_t row = 0; same && one != NULL && row < one->rows; row++) {
            same = strcmp(one->columns[0].texts[row], other->columns[0].texts[row]) == 0;
        }
    }
    return same;
}

static unsigned network_sort(const tw_network *network)
{
    if (network->frame.first_mode > 0) {
        return TW_FOR_TWO_MODE;
    }
    return network->frame.directed ? TW_FOR_DIRECTED : TW_FOR_UNDIRECTED;
}

enum { NETWORKS = 1, BEHAVIORS = 2, CHANGING = 4, DYADIC = 8 };

typedef struct {
    tw_nearest nearest;
    tw_error list;
} offers;

static void offer(offers *made, const char *name)
{
    tw_nearest_offer(&made->nearest, name);
    tw_error_append(&made->list, "%s%s", made->list.message[0] != '\0' ? ", " : "", name);
}

static const char *what_it_is(const tw_data *group, const char *name)
{
    const tw_series *series = tw_group_series(group, name);
    if (series != NULL) {
        return series->behavior ? "a behaviour" : "a changing covariate";
    }
    if (tw_group_network(group, name) != NULL) {
        return "a network";
    }
    if (tw_group_dyadic(group, name) != NULL) {
        return "a dyadic covariate";
    }
    return tw_table_find(group->nodes, name) != NULL ? "an attribute of the actors" : NULL;
}

/* `attributes` may be NULL. */
static tw_status refuse_name(const tw_data *group, const char *name, const char *wanted, unsigned kinds,
                             const tw_table *attributes, tw_error *err)
{
    offers made = {.nearest = {.typed = name}};
    for (size_t k = 0; k < group->network_count && (kinds & NETWORKS) != 0; k++) {
        offer(&made, group->networks[k].name);
    }
    for (size_t k = 0; k < group->series_count; k++) {
        if ((kinds & (group->series[k].behavior ? BEHAVIORS : CHANGING)) != 0) {
            offer(&made, group->series[k].name);
        }
    }
    for (size_t k = 0; k < group->dyadic_count && (kinds & DYADIC) != 0; k++) {
        offer(&made, group->dyadic[k].name);
    }
    for (size_t k = 1; attributes != NULL && k < attributes->count; k++) {
        offer(&made, attributes->columns[k].name);
    }
    const char *other = what_it_is(group, name);
    if (other != NULL) {
        tw_error_set(err, "'%s' is %s, and this needs %s.", name, other, wanted);
    } else {
        tw_error_set(err, "'%s' is not in the data. This needs %s.", name, wanted);
    }
    if (other != NULL || !tw_suggest(err, &made.nearest)) {
        tw_error_append(err, " The data have%s %.600s.", made.list.message[0] != '\0' ? ":" : "",
                        made.list.message[0] != '\0' ? made.list.message : "none");
    }
    return TW_BAD_INPUT;
}

static tw_status append(tw_arena *arena, tw_panel *panel, const tw_variable *variable)
{
    TW_CHECK(TW_RESERVE(arena, panel->variables, panel->variable_capacity, panel->variable_count + 1));
    panel->variables[panel->variable_count++] = *variable;
    return TW_OK;
}

static tw_status check_dependent(const tw_panel *panel, const tw_data *group, tw_variable *variable,
                                 tw_error *err)
{
    const char *name = variable->name;
    const size_t waves = tw_group_waves(group, name);
    const tw_network *network = tw_group_network(group, name);
    if (waves == 0 && network == NULL) {
        refuse_name(group, name, "a network or behaviour with two or more waves", NETWORKS | BEHAVIORS, NULL,
                    err);
        tw_error_append(err, " A manifest lists a behaviour's columns under 'behaviors'.");
        return TW_BAD_INPUT;
    }
    if (waves < 2) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "'%s' has %s, and an actor-oriented model needs two or more. List one for each wave in "
            "the manifest.",
            name, waves == 1 ? "one wave" : "no waves");
    }
    if (panel->dependents > 0 && tw_group_waves(group, panel->variables[0].name) != waves) {
        return tw_fail(err, TW_BAD_INPUT, "'%s' has %zu waves and '%s' has %zu. They need the same number.",
                       name, waves, panel->variables[0].name,
                       tw_group_waves(group, panel->variables[0].name));
    }
    const unsigned sort = network != NULL ? network_sort(network) : TW_FOR_BEHAVIOR;
    if (variable->sort != 0 && variable->sort != sort) {
        return tw_fail(err, TW_BAD_INPUT, "'%s' is not the kind of variable that it is in the first group.",
                       name);
    }
    variable->sort = sort;
    variable->kind = network != NULL ? TW_NETWORK_VARIABLE : TW_SCORE_VARIABLE;
    return TW_OK;
}

tw_status tw_panel_add_dependent(tw_arena *arena, tw_panel *panel, const char *name, tw_error *err)
{
    tw_variable variable = {.name = name, .centred = true};
    for (size_t v = 0; v < panel->dependents; v++) {
        if (strcmp(panel->variables[v].name, name) == 0) {
            return tw_fail(err, TW_BAD_INPUT, "'%s' has two formulas. Join their effects in one.", name);
        }
    }
    for (size_t g = 0; g < panel->group_count; g++) {
        TW_CHECK(
            tw_panel_name_group(panel, g, check_dependent(panel, panel->groups[g], &variable, err), err));
        panel->period_count += panel->dependents == 0 ? tw_group_waves(panel->groups[g], name) - 1 : 0;
    }
    TW_CHECK(append(arena, panel, &variable));
    panel->dependents++;
    return TW_OK;
}

static tw_status check_length(const char *name, size_t given, size_t periods, tw_error *err)
{
    return given >= periods
               ? TW_OK
               : tw_fail(err, TW_BAD_INPUT,
                         "'%s' has values for %zu of the %zu periods. Give one for each in the manifest.",
                         name, given, periods);
}

static tw_status check_scores(const tw_data *group, const tw_variable *variable, size_t periods,
                              tw_error *err)
{
    const tw_table *nodes = tw_variable_nodes(variable, group);
    const bool of_actors = variable->second_mode == NULL;
    const tw_series *series = of_actors ? tw_group_series(group, variable->name) : NULL;
    if (series != NULL) {
        return check_length(variable->name, series->column_count, periods, err);
    }
    const tw_column *column = tw_table_find(nodes, variable->name);
    if (column == NULL || column == nodes->columns) {
        return refuse_name(group, variable->name,
                           of_actors ? "a covariate or behaviour" : "an attribute of the second mode",
                           of_actors ? BEHAVIORS | CHANGING : 0, nodes, err);
    }
    return TW_OK;
}

static tw_status check_network(const tw_data *group, tw_variable *variable, size_t periods, tw_error *err)
{
    const tw_network *network = tw_group_network(group, variable->name);
    if (network == NULL) {
        return refuse_name(group, variable->name, "a network", NETWORKS, NULL, err);
    }
    if (variable->sort != 0 && variable->sort != network_sort(network)) {
        return tw_fail(err, TW_BAD_INPUT, "'%s' is not the kind of network that it is in the first group.",
                       variable->name);
    }
    variable->sort = network_sort(network);
    return network->wave_count == 1 ? TW_OK : check_length(variable->name, network->wave_count, periods, err);
}

static tw_status check_pairs(const tw_data *group, tw_variable *variable, size_t periods, tw_error *err)
{
    const char *name = variable->name;
    const tw_dyadic *dyadic = tw_group_dyadic(group, name);
    const tw_network *network = tw_group_network(group, name);
    size_t columns = 0;
    if (dyadic != NULL) {
        TW_CHECK(dyadic->period_count == 1 ? TW_OK : check_length(name, dyadic->period_count, periods, err));
        columns = dyadic->columns;
    } else if (network != NULL) {
        TW_CHECK(check_network(group, variable, periods, err));
        columns = (size_t)(network->frame.size - network->frame.first_mode);
    } else {
        return refuse_name(group, name, "a dyadic covariate", DYADIC | NETWORKS, NULL, err);
    }
    const size_t alters = tw_variable_nodes(variable, group)->rows;
    if (columns != alters || (dyadic != NULL && dyadic->rows != group->nodes->rows)) {
        return tw_fail(err, TW_BAD_INPUT, "'%s' is %zu by %zu, and this needs %zu by %zu.", name,
                       dyadic != NULL ? dyadic->rows : group->nodes->rows, columns, group->nodes->rows,
                       alters);
    }
    return TW_OK;
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

static tw_status add_variable(tw_arena *arena, tw_panel *panel, tw_variable *variable, tw_error *err)
{
    for (size_t g = 0; g < panel->group_count; g++) {
        const tw_data *group = panel->groups[g];
        const size_t periods = tw_group_waves(group, panel->variables[0].name) - 1;
        tw_status status = TW_OK;
        if (variable->kind == TW_SCORE_VARIABLE) {
            status = check_scores(group, variable, periods, err);
        } else if (variable->kind == TW_NETWORK_VARIABLE) {
            status = check_network(group, variable, periods, err);
        } else {
            status = check_pairs(group, variable, periods, err);
        }
        TW_CHECK(tw_panel_name_group(panel, g, status, err));
    }
    TW_CHECK(variable->kind == TW_SCORE_VARIABLE ? tw_find_text_levels(arena, panel, variable, err) : TW_OK);
    return append(arena, panel, variable);
}

tw_status tw_panel_use(tw_arena *arena, tw_panel *panel, size_t own, tw_argument_kind kind, const char *name,
                       size_t *place, tw_error *err)
{
    tw_variable wanted = {.name = name, .kind = TW_SCORE_VARIABLE, .centred = true};
    if (kind == TW_PAIR_VALUES) {
        wanted.kind = TW_PAIR_VARIABLE;
    } else if (kind == TW_OTHER_NETWORK || kind == TW_OWN_NETWORK) {
        wanted.kind = TW_NETWORK_VARIABLE;
    }
    if ((kind == TW_ALTER_SCORES || kind == TW_ALTER_CATEGORIES || kind == TW_PAIR_VALUES) &&
        panel->variables[own].sort == TW_FOR_TWO_MODE) {
        wanted.second_mode = panel->variables[own].name;
    }
    for (*place = 0; *place < panel->variable_count; ++*place) {
        const tw_variable *known = &panel->variables[*place];
        if (strcmp(known->name, name) != 0) {
            continue;
        }
        if (known->kind == wanted.kind && same_text(known->second_mode, wanted.second_mode)) {
            break;
        }
        if (*place < panel->dependents && known->kind == TW_NETWORK_VARIABLE && kind == TW_PAIR_VALUES) {
            return tw_fail(err, TW_BAD_INPUT, "'%s' has a formula, so it cannot be a dyadic covariate.",
                           name);
        }
    }
    TW_CHECK(*place == panel->variable_count ? add_variable(arena, panel, &wanted, err) : TW_OK);
    const tw_levels *levels = &panel->variables[*place].levels;
    if (levels->count > 2 && !tw_names_categories(kind)) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "'%s' is text with %zu values, such as '%s', and this needs numbers. Use sameX, or add a "
            "column of 0 and 1 for each value.",
            name, levels->count, levels->labels[levels->count - 1]);
    }
    return TW_OK;
}
