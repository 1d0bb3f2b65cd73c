#include "commands/saom_options.h"

#include <string.h>

#include "saom/walker.h"

bool tw_request_is_saom(const tw_request *request, const tw_data *data, tw_strings formulas)
{
    bool any = false;
    for (size_t f = 0; f < formulas.count; f++) {
        any |= tw_is_saom_formula(data, formulas.items[f], request->data.network == NULL);
    }
    return any && request->data.wave == 0;
}

/* Whether any effect does more with the variable than compare its values. */
static bool is_used_as_number(const tw_saom *model, size_t v)
{
    bool used = false;
    for (const tw_effect *effect = model->effects; effect < model->effects + model->count; effect++) {
        for (const tw_effect_factor *factor = effect->factors;
             factor < effect->factors + effect->factor_count; factor++) {
            used |= factor->first == v && !tw_names_categories(factor->type->arguments[0]);
            used |= factor->second == v && !tw_names_categories(factor->type->arguments[1]);
        }
    }
    return used;
}

/* A value of the text variable in any group that is not one of its two here; NULL if there is none. */
static const char *third_level(const tw_data *whole, const tw_variable *variable)
{
    const char **labels = variable->levels.labels;
    for (size_t g = 0; g < whole->group_count && variable->second_mode == NULL; g++) {
        const tw_table *nodes = whole->groups[g]->nodes;
        const tw_column *column = tw_table_find(nodes, variable->name);
        for (size_t i = 0; column != NULL && column->type == TW_TEXT && i < nodes->rows; i++) {
            const char *text = column->texts[i];
            if (text != NULL && strcmp(text, labels[0]) != 0 && strcmp(text, labels[1]) != 0) {
                return text;
            }
        }
    }
    return NULL;
}

/* Or else meta would combine coefficients of one name that stand for different contrasts. */
static tw_status require_one_coding(const tw_data *whole, const tw_saom *model, tw_error *err)
{
    for (size_t v = model->panel.dependents; v < model->panel.variable_count; v++) {
        const tw_variable *variable = &model->panel.variables[v];
        const char *third =
            variable->levels.count == 2 && is_used_as_number(model, v) ? third_level(whole, variable) : NULL;
        if (third != NULL) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "'%s' is '%s' or '%s' here and also '%s' in another group, so 0 and 1 would not mean "
                "the same in all. Use sameX, or add a column of 0 and 1 for each value.",
                variable->name, variable->levels.labels[0], variable->levels.labels[1], third);
        }
    }
    return TW_OK;
}

tw_status tw_request_saom(const tw_request *request, const tw_data *data, tw_strings formulas,
                          const tw_saom_options *options, const tw_saom **out, tw_error *err)
{
    if (request->data.wave != 0 || request->data.network != NULL) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "An actor-oriented model uses every wave of the variables that its formulas name. Leave out %s.",
            request->data.wave != 0 ? "--wave" : "--network");
    }
    const tw_saom_spec spec = {.formulas = formulas.items,
                               .formula_count = formulas.count,
                               .uncentered = options->uncentered.items,
                               .uncentered_count = options->uncentered.count,
                               .both_ways = options->both_ways,
                               .max_degree = options->max_degree,
                               .model_type = options->model_type,
                               .free_overlap = options->free_overlap};
    TW_CHECK(tw_saom_new(request->arena, data, &spec, out, err));
    return request->whole != NULL ? require_one_coding(request->whole, *out, err) : TW_OK;
}

tw_status tw_request_no_saom(const tw_request *request, tw_error *err)
{
    static const tw_option options[] = {{.name = "uncentered"},
                                        {.name = "both_ways"},
                                        {.name = "max_degree"},
                                        {.name = "model_type"},
                                        {.name = "free_overlap"}};
    for (size_t k = 0; k < TW_COUNT(options); k++) {
        if (tw_request_given(request, options[k].name)) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s is for actor-oriented formulas, such as \"friendship ~ density + recip\". Leave it out.",
                tw_option_flag(&options[k]).text);
        }
    }
    return TW_OK;
}

static tw_status refuse_rates(const tw_panel *panel, const char *flag, size_t given, tw_error *err)
{
    tw_error_set(err, "%s has %zu value%s. It needs ", flag, given, given == 1 ? "" : "s");
    for (size_t v = 0; v < panel->dependents; v++) {
        tw_error_append(err, "%s%zu for %s", v > 0 ? ", then " : "", panel->period_count,
                        panel->variables[v].name);
    }
    tw_error_append(err, ": the changes that an actor gets to consider in each period%s.",
                    panel->period_count > 1 ? ". One value for each variable serves all its periods" : "");
    return TW_BAD_INPUT;
}

tw_status tw_saom_read_rates(tw_arena *arena, const tw_panel *panel, tw_reals given, bool fixed,
                             const double **out, tw_error *err)
{
    const char *flag = fixed ? "--fixed-rates" : "--rates";
    const size_t count = panel->dependents * panel->period_count;
    double *rates = NULL;
    if (given.count != count && given.count != panel->dependents) {
        return refuse_rates(panel, flag, given.count, err);
    }
    TW_CHECK(TW_NEW(arena, rates, count));
    for (size_t r = 0; r < count; r++) {
        const size_t v = r % panel->dependents;
        rates[r] = given.items[given.count == count ? v * panel->period_count + r / panel->dependents : v];
        if ((fixed ? rates[r] <= 0 : !(rates[r] >= 0)) || 2 * rates[r] > TW_MOST_MINISTEPS) {
            return tw_fail(err, TW_BAD_INPUT, "%s gives %s for '%s'. A rate is %s %d%s.", flag,
                           tw_number_name(rates[r]).text, panel->variables[v].name,
                           fixed ? "above 0 and at most" : "from 0 to", TW_MOST_MINISTEPS / 2,
                           fixed ? ", or NA to estimate it" : "");
        }
    }
    *out = rates;
    return TW_OK;
}

static tw_status note_direction(const tw_panel *panel, size_t v, int direction, tw_result *result)
{
    size_t count = 0;
    tw_error list = {0};
    for (size_t p = 0; p < panel->period_count; p++) {
        if (panel->periods[p].courses[v].direction == direction) {
            tw_error_append(&list, "%s%zu", count++ > 0 ? ", " : "", p + 1);
        }
    }
    const char *const words[2][2] = {{"falls", "rises"}, {"loses ties", "gains ties"}};
    return count == 0
               ? TW_OK
               : tw_result_add_note(result,
                                    "'%s' only %s in period%s %s, so it can go only that way there. "
                                    "--both-ways lifts this.",
                                    panel->variables[v].name,
                                    words[panel->variables[v].kind == TW_NETWORK_VARIABLE][direction > 0],
                                    count > 1 ? "s" : "", list.message);
}

static tw_status note_changes(const tw_panel *panel, size_t v, tw_result *result)
{
    const char *name = panel->variables[v].name;
    double of_absent = 0;
    double distance = 0;
    size_t still = 0;
    tw_error list = {0};
    for (size_t p = 0; p < panel->period_count; p++) {
        const tw_course *course = &panel->periods[p].courses[v];
        of_absent += course->of_absent;
        distance += course->distance;
        if (course->distance == 0) {
            tw_error_append(&list, "%s%zu", still++ > 0 ? ", " : "", p + 1);
        }
    }
    if (still > 0) {
        TW_CHECK(tw_result_add_note(
            result, "'%s' does not change in period%s %s, so its rate there is 0 unless it is fixed.", name,
            still > 1 ? "s" : "", list.message));
    }
    if (of_absent == 0) {
        return TW_OK;
    }
    return tw_result_add_note(
        result,
        "%.0f of the %.0f changes in '%s' are of actors who are absent as their period ends. No run makes "
        "those, which biases the estimates. Someone first observed at wave 2 joined before it: give a time "
        "such as 1.5 in the presence file.",
        of_absent, distance, name);
}

static tw_status note_bonds(const tw_saom *model, size_t v, tw_result *result)
{
    for (size_t other = 0; other < model->panel.dependents; other++) {
        const unsigned bond = model->bonds[v][other];
        if ((bond & TW_WITHIN) != 0 || ((bond & TW_APART) != 0 && v < other)) {
            TW_CHECK(tw_result_add_note(
                result,
                "%s tie of '%s' is in '%s' at any wave, so it is kept that way. --free-overlap lifts this.",
                (bond & TW_WITHIN) != 0 ? "Every" : "No", model->panel.variables[v].name,
                model->panel.variables[other].name));
        }
    }
    return TW_OK;
}

tw_status tw_saom_add_notes(const tw_saom *model, tw_result *result)
{
    const tw_panel *panel = &model->panel;
    for (size_t v = 0; v < panel->variable_count; v++) {
        const tw_variable *variable = &panel->variables[v];
        if (v < panel->dependents) {
            TW_CHECK(note_changes(panel, v, result));
            TW_CHECK(note_direction(panel, v, 1, result));
            TW_CHECK(note_direction(panel, v, -1, result));
            TW_CHECK(note_bonds(model, v, result));
        } else if (variable->levels.count == 2 && is_used_as_number(model, v)) {
            TW_CHECK(tw_result_add_note(result, "'%s' is coded 0 for '%s' and 1 for '%s'.", variable->name,
                                        variable->levels.labels[0], variable->levels.labels[1]));
        }
    }
    return TW_OK;
}
