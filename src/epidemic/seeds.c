/* The initial state of a model, and what can be reached from it. */
#include <math.h>
#include <string.h>

#include "epidemic/model.h"

static bool can_seed(const tw_epi_model *model, const tw_epi_count *count)
{
    return count->state.variable >= 0 && count->state.level > 0 &&
           model->variables[count->state.variable].role == TW_EPI_STATE;
}

static tw_status find_count(const tw_epi_model *model, const char *name, size_t *out, tw_error *err)
{
    enum { MOST_LISTED = 12 };
    tw_nearest nearest = {.typed = name};
    size_t listed = 0;
    tw_error problem;
    tw_error_set(&problem, "'%.80s' is not an initial count of the model %s, which has", name,
                 model->disease->name);
    for (*out = 0; *out < model->stock_count; ++*out) {
        const tw_epi_count *count = &model->counts[*out];
        if (!can_seed(model, count)) {
            continue;
        }
        if (strcmp(count->name, name) == 0) {
            return TW_OK;
        }
        tw_nearest_offer(&nearest, count->name);
        if (listed++ <= MOST_LISTED) {
            tw_error_append(&problem, "%s %s", listed > 1 ? "," : "",
                            listed <= MOST_LISTED ? count->name : "and more");
        }
    }
    tw_error_set(err, "%s. Everyone else starts as %s.", problem.message,
                 model->variables[0].levels.labels[0]);
    tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

static tw_status add_seed(const tw_epi_model *model, const tw_clause *clause, tw_epi_seeds *seeds,
                          tw_error *err)
{
    size_t count = 0;
    double people = 0;
    TW_CHECK(find_count(model, clause->name, &count, err));
    const tw_epi_variable *variable = &model->variables[model->counts[count].state.variable];
    if (variable->levels.codes != NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The nodes' column %s already sets the initial state. Leave out %s, or the column.",
                       variable->name, clause->name);
    }
    if (!tw_parse_number(clause->text, &people) || people != floor(people) || people < 0 ||
        people > (double)model->nodes->rows) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s must be a whole number from 0 to %zu, the population, not '%.80s'.", clause->name,
                       model->nodes->rows, clause->text);
    }
    size_t k = 0;
    while (k < seeds->count && seeds->items[k].count < count) {
        k++;
    }
    if (k == seeds->count || seeds->items[k].count != count) {
        memmove(&seeds->items[k + 1], &seeds->items[k], (seeds->count++ - k) * sizeof *seeds->items);
    }
    seeds->items[k] = (tw_epi_seed){count, (int32_t)people};
    return TW_OK;
}

/* The states of a variable that people start or arrive in. */
static uint64_t entries_of(const tw_epi_model *model, const tw_epi_seeds *seeds, int variable)
{
    const int *codes = model->variables[variable].levels.codes;
    uint64_t states = 1;
    for (size_t row = 0; codes != NULL && row < model->nodes->rows; row++) {
        states |= (uint64_t)1 << codes[row];
    }
    for (size_t k = 0; k < seeds->count; k++) {
        const tw_epi_test state = model->counts[seeds->items[k].count].state;
        states |= (uint64_t)(state.variable == variable) << state.level;
    }
    for (const tw_epi_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
        for (const tw_epi_setting *set = rule->settings;
             set != NULL && set < rule->settings + rule->setting_count; set++) {
            for (size_t k = 0; set->variable == variable && k < set->formula.count; k++) {
                states |= (uint64_t)1 << set->levels[k];
            }
        }
    }
    return states;
}

static uint64_t reachable(const tw_epi_model *model, int variable, uint64_t states, bool needs_source)
{
    for (uint64_t before = 0; before != states;) {
        before = states;
        for (const tw_epi_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
            const bool caught = rule->kind == TW_TRANSMISSION && (!needs_source || (rule->by & states) != 0);
            if (rule->variable == variable && (rule->from & states) != 0 &&
                (caught || rule->kind == TW_TRANSITION)) {
                states |= (uint64_t)1 << rule->to;
            }
        }
    }
    return states;
}

static tw_status check_reach(const tw_epi_model *model, const tw_epi_seeds *seeds, size_t number,
                             tw_error *err)
{
    const int v = 2 * (int)number;
    const tw_epi_variable *variable = &model->variables[v];
    const uint64_t entries = entries_of(model, seeds, v);
    const uint64_t in_principle = reachable(model, v, entries, false);
    const uint64_t in_fact = reachable(model, v, entries, true);
    for (int level = 0; level < (int)variable->levels.count; level++) {
        if (!tw_epi_has(in_principle, level)) {
            return tw_epi_fail(
                model->disease, model->disease->states.parts[number].line, err,
                "No one can reach the state '%s' of %s. Add a rule that leads to it, or take it out.",
                variable->levels.labels[level], variable->name);
        }
    }
    for (size_t c = 0; in_fact != in_principle && c < model->stock_count; c++) {
        const tw_epi_count *count = &model->counts[c];
        if (count->infectious && count->state.variable == v && !tw_epi_has(in_fact, count->state.level)) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "No one is infected at the start. Say how many are, as in --init %s=10, or say who in "
                "the nodes' column %s.",
                count->name, variable->name);
        }
    }
    return TW_OK;
}

tw_status tw_epi_model_seeds(tw_arena *arena, const tw_epi_model *model, const tw_clause *given,
                             tw_epi_seeds *out, tw_error *err)
{
    const tw_clause *own = &model->disease->initial;
    *out = (tw_epi_seeds){0};
    TW_CHECK(TW_NEW(arena, out->items, own->count + given->count));
    for (size_t k = 0; k < own->count; k++) {
        if (add_seed(model, &own->parts[k], out, err) != TW_OK) {
            tw_epi_blame(model->disease, own->parts[k].line, err);
            return TW_BAD_INPUT;
        }
    }
    for (size_t k = 0; k < given->count; k++) {
        TW_CHECK(add_seed(model, &given->parts[k], out, err));
    }
    for (size_t k = 0; k < model->disease->states.count && !model->disease->has_hook; k++) {
        TW_CHECK(check_reach(model, out, k, err));
    }
    return TW_OK;
}
