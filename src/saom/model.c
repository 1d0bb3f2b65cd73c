#include "saom/model.h"

#include <string.h>

#include "saom/formula.h"
#include "saom/limits.h"
#include "saom/walker.h"

static const tw_expr *left_side(const tw_expr *formula)
{
    const tw_expr *left = tw_expr_is(formula, TW_EXPR_INFIX, "~") ? &formula->operands[0] : NULL;
    return left != NULL && (left->kind == TW_EXPR_NAME || left->kind == TW_EXPR_STRING) ? left : NULL;
}

bool tw_is_saom_formula(const tw_data *data, const char *formula, bool slips)
{
    tw_arena arena = {0};
    tw_error unused;
    const tw_expr *expr = NULL;
    const bool is = tw_expr_parse(&arena, formula, &expr, &unused) == TW_OK && left_side(expr) != NULL &&
                    (tw_data_has_dependent(data, left_side(expr)->text) ||
                     (slips && tw_is_slip_for_dependent(data, left_side(expr)->text)));
    tw_arena_free(&arena);
    return is;
}

static tw_status read_formulas(tw_arena *arena, tw_saom *model, tw_error *err)
{
    const size_t count = model->spec.formula_count;
    const tw_expr *formulas[TW_MOST_DEPENDENTS] = {0};
    if (count == 0 || count > TW_MOST_DEPENDENTS) {
        return tw_fail(err, TW_BAD_INPUT, "A model has from 1 to %d formulas, not %zu.", TW_MOST_DEPENDENTS,
                       count);
    }
    for (size_t v = 0; v < count; v++) {
        TW_CHECK(tw_expr_parse(arena, model->spec.formulas[v], &formulas[v], err));
        const tw_expr *left = left_side(formulas[v]);
        if (left == NULL) {
            return tw_fail_at(
                formulas[v]->span, err,
                "A formula starts with its dependent variable, as in \"friendship ~ density + recip\".");
        }
        const tw_status status = tw_panel_add_dependent(arena, &model->panel, left->text, err);
        TW_CHECK(status == TW_BAD_INPUT ? tw_point_at(left->span, err) : status);
    }
    for (size_t v = 0; v < count; v++) {
        TW_CHECK(tw_saom_read_effects(arena, model, v, &formulas[v]->operands[1], err));
        model->firsts[v + 1] = model->count;
    }
    return TW_OK;
}

static tw_status check_model_type(const tw_saom *model, tw_error *err)
{
    bool used = model->spec.model_type == 0;
    for (size_t v = 0; v < model->panel.dependents; v++) {
        used |= model->panel.variables[v].sort == TW_FOR_UNDIRECTED;
    }
    return used ? TW_OK
                : tw_fail(err, TW_BAD_INPUT,
                          "--model-type needs an undirected dependent network. Leave it out.");
}

/* A later test or selection may add it. */
static bool is_unused_covariate(const tw_panel *panel, const char *name)
{
    const tw_data *group = panel->groups[0];
    bool known = tw_table_find(group->nodes, name) != NULL || tw_group_series(group, name) != NULL ||
                 tw_group_dyadic(group, name) != NULL || tw_group_network(group, name) != NULL;
    for (size_t k = 0; k < group->network_count; k++) {
        known |= tw_table_find(group->networks[k].second_mode, name) != NULL;
    }
    for (size_t v = 0; v < panel->variable_count; v++) {
        known &= strcmp(panel->variables[v].name, name) != 0;
    }
    return known;
}

static tw_status leave_uncentered(tw_panel *panel, const char *name, tw_error *err)
{
    tw_nearest nearest = {.typed = name};
    bool found = is_unused_covariate(panel, name);
    for (size_t v = panel->dependents; v < panel->variable_count; v++) {
        tw_variable *variable = &panel->variables[v];
        if (variable->kind != TW_NETWORK_VARIABLE) {
            tw_nearest_offer(&nearest, variable->name);
            variable->centred &= strcmp(variable->name, name) != 0;
            found |= strcmp(variable->name, name) == 0;
        }
    }
    if (!found) {
        tw_error_set(err, "--uncentered names '%s', which is not a covariate.", name);
        tw_suggest(err, &nearest);
    }
    return found ? TW_OK : TW_BAD_INPUT;
}

static tw_status tabulate(tw_arena *arena, const tw_panel *panel, tw_effect_factor *factor)
{
    const tw_effect_type *type = factor->type;
    if (type->weight != NULL) {
        size_t count = 0;
        double *weights = NULL;
        float *floats = NULL;
        for (size_t p = 0; p < panel->period_count; p++) {
            count = (size_t)panel->periods[p].nodes > count ? (size_t)panel->periods[p].nodes : count;
        }
        count += 3;
        TW_CHECK(TW_NEW(arena, weights, count));
        TW_CHECK(tw_row_new(arena, count, &floats));
        for (size_t k = 0; k < count; k++) {
            weights[k] = type->weight((int)k, factor->parameter);
            floats[k] = (float)weights[k];
        }
        factor->weights = weights;
        factor->float_weights = floats;
    }
    if (type->centre != NULL) {
        double *centres = NULL;
        TW_CHECK(TW_NEW(arena, centres, panel->group_count));
        for (size_t g = 0; g < panel->group_count; g++) {
            TW_CHECK(type->centre(tw_group_network(panel->groups[g], panel->variables[factor->first].name),
                                  &centres[g]));
        }
        factor->centres = centres;
    }
    return TW_OK;
}

/* Periods that have the same covariate share the work. */
static tw_status derive(tw_arena *arena, const tw_panel *panel, tw_effect_factor *factor)
{
    tw_derived *derived = NULL;
    TW_CHECK(TW_NEW(arena, derived, panel->period_count));
    for (size_t p = 0; p < panel->period_count; p++) {
        const tw_seen *pairs = &panel->periods[p].courses[factor->first].start;
        if (p > 0 && pairs->matrix != NULL &&
            pairs->matrix == panel->periods[p - 1].courses[factor->first].start.matrix) {
            derived[p] = derived[p - 1];
        } else {
            TW_CHECK(factor->type->derive(arena, factor->type, pairs, &derived[p]));
        }
    }
    factor->derived = derived;
    return TW_OK;
}

static tw_status require_no_negatives(const tw_panel *panel, const tw_effect_factor *factor, tw_error *err)
{
    const char *name = panel->variables[factor->first].name;
    for (size_t p = 0; p < panel->period_count; p++) {
        const tw_seen *scores = &panel->periods[p].courses[factor->first].start;
        if (scores->centring.lowest < scores->centre) {
            return tw_fail(err, TW_BAD_INPUT,
                           "%s with parameter = 2 takes square roots, so it needs a covariate that is never "
                           "negative%s%s%s.",
                           factor->type->name,
                           scores->behavior ? ", not a behaviour such as '" : ". Add --uncentered ", name,
                           scores->behavior ? "'" : ", and shift it if it has negative values");
        }
    }
    return TW_OK;
}

static tw_status prepare_factor(tw_arena *arena, tw_saom *model, tw_effect_factor *factor, tw_error *err)
{
    const tw_effect_type *type = factor->type;
    TW_CHECK(type->parameter.roots_scores && factor->parameter == 2
                 ? require_no_negatives(&model->panel, factor, err)
                 : TW_OK);
    TW_CHECK(type->derive != NULL ? derive(arena, &model->panel, factor) : TW_OK);
    factor->memo = type->summary != NULL || type->keeps_rows ? model->memos++ : 0;
    return tabulate(arena, &model->panel, factor);
}

static tw_status observe(tw_arena *arena, tw_saom *model)
{
    tw_status status = TW_OK;
    tw_walker *walker = NULL;
    TW_TRY(TW_NEW(arena, model->observed, model->panel.period_count * tw_saom_size(model)));
    TW_TRY(tw_walker_new(model, NULL, &walker));
    for (size_t p = 0; p < model->panel.period_count; p++) {
        TW_TRY(tw_walker_begin(walker, p));
        TW_TRY(tw_walker_observe(walker));
        TW_TRY(tw_walker_measure(walker, model->observed + p * tw_saom_size(model)));
    }
done:
    tw_walker_free(walker);
    return status;
}

tw_status tw_saom_new(tw_arena *arena, const tw_data *data, const tw_saom_spec *spec, const tw_saom **out,
                      tw_error *err)
{
    tw_saom *model = NULL;
    TW_CHECK(TW_NEW(arena, model, 1));
    TW_CHECK(TW_NEW(arena, model->effects, TW_MOST_EFFECTS));
    TW_CHECK(TW_NEW(arena, model->names, TW_MOST_EFFECTS));
    model->spec = *spec;
    TW_CHECK(tw_panel_new(arena, data, &model->panel));
    model->panel.admits_withdrawn = spec->admits_withdrawn;
    TW_CHECK(read_formulas(arena, model, err));
    TW_CHECK(check_model_type(model, err));
    for (size_t k = 0; k < spec->uncentered_count; k++) {
        TW_CHECK(leave_uncentered(&model->panel, spec->uncentered[k], err));
    }
    TW_CHECK(tw_panel_prepare(arena, &model->panel, spec->both_ways, err));
    TW_CHECK(tw_saom_find_limits(arena, model, err));
    for (tw_effect *effect = model->effects; effect < model->effects + model->count; effect++) {
        for (size_t f = 0; f < effect->factor_count; f++) {
            TW_CHECK(prepare_factor(arena, model, &effect->factors[f], err));
        }
    }
    TW_CHECK(observe(arena, model));
    *out = model;
    return TW_OK;
}

double tw_saom_target(const tw_saom *model, size_t effect)
{
    double sum = 0;
    for (size_t p = 0; p < model->panel.period_count; p++) {
        sum += model->observed[p * tw_saom_size(model) + effect];
    }
    return sum;
}
