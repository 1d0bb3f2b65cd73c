#include "saom/extend.h"

#include <string.h>

#include "expr/expr.h"
#include "saom/lookup.h"

static tw_status find_variable(const tw_panel *panel, const tw_expr *formula, size_t *out, tw_error *err)
{
    *out = 0;
    if (!tw_expr_is(formula, TW_EXPR_INFIX, "~")) {
        return panel->dependents == 1
                   ? TW_OK
                   : tw_fail_at(formula->span, err,
                                "Say which variable these are effects on, as in \"%s ~ ...; %s ~ ...\".",
                                panel->variables[0].name, panel->variables[1].name);
    }
    const tw_expr *left = &formula->operands[0];
    for (; *out < panel->dependents; ++*out) {
        if (left->text != NULL && strcmp(left->text, panel->variables[*out].name) == 0) {
            return TW_OK;
        }
    }
    tw_error_set(err, "This is not a dependent variable of the fit, which has");
    for (size_t v = 0; v < panel->dependents; v++) {
        tw_error_append(err, " %s%c", panel->variables[v].name, v + 1 < panel->dependents ? ',' : '.');
    }
    return tw_point_at(left->span, err);
}

/* Starts each dependent variable's formula as the model's, or with no effects. */
static tw_status start_formulas(tw_arena *arena, const tw_saom *model, bool with_effects, tw_text **out,
                                tw_error *err)
{
    TW_CHECK(TW_NEW(arena, *out, model->panel.dependents));
    for (size_t v = 0; v < model->panel.dependents; v++) {
        const tw_expr *formula = NULL;
        const char *source = NULL;
        const bool whole = with_effects && model->firsts[v] < model->firsts[v + 1];
        TW_CHECK(tw_expr_parse(arena, model->spec.formulas[v], &formula, err));
        TW_CHECK(tw_expr_source(arena, whole ? formula : &formula->operands[0], &source));
        (*out)[v].arena = arena;
        tw_text_printf(&(*out)[v], "%s%s", source, whole ? "" : " ~");
    }
    return TW_OK;
}

static bool has_effects(const tw_text *formula)
{
    return formula->length > 0 && formula->bytes[formula->length - 1] != '~';
}

static tw_status bind_formulas(tw_arena *arena, const tw_saom *model, tw_text *texts, const tw_saom **out,
                               tw_error *err)
{
    tw_saom_spec spec = model->spec;
    const char **formulas = NULL;
    TW_CHECK(TW_NEW(arena, formulas, spec.formula_count));
    for (size_t v = 0; v < spec.formula_count; v++) {
        tw_text_add(&texts[v], has_effects(&texts[v]) ? "" : " 1");
        TW_CHECK(tw_text_finish(&texts[v], &formulas[v]));
    }
    spec.formulas = formulas;
    return tw_saom_new(arena, model->panel.data, &spec, out, err);
}

/* The named effects as a model of their own, so that messages show only what the user typed. */
static tw_status bind_named(tw_arena *arena, const tw_saom *model, const char *text, const tw_saom **out,
                            tw_error *err)
{
    tw_text *formulas = NULL;
    TW_CHECK(start_formulas(arena, model, false, &formulas, err));
    const char *source = NULL;
    TW_CHECK(tw_expr_next_formula(arena, &text, &source));
    while (source != NULL) {
        const tw_expr *formula = NULL;
        size_t v = 0;

        TW_CHECK(tw_expr_parse(arena, source, &formula, err));
        TW_CHECK(find_variable(&model->panel, formula, &v, err));
        if (tw_expr_is(formula, TW_EXPR_INFIX, "~") || tw_expr_is(formula, TW_EXPR_PREFIX, "~")) {
            formula = &formula->operands[formula->count - 1];
        }
        TW_CHECK(tw_expr_source(arena, formula, &source));
        tw_text_printf(&formulas[v], " %s%s", has_effects(&formulas[v]) ? "+ " : "", source);
        TW_CHECK(tw_expr_next_formula(arena, &text, &source));
    }
    TW_CHECK(bind_formulas(arena, model, formulas, out, err));
    return (*out)->count > 0 ? TW_OK : tw_fail(err, TW_BAD_INPUT, "The formula names no effect.");
}

static tw_status carry_fit(tw_arena *arena, const tw_saom *model, const tw_saom_fit *fit,
                           tw_saom_extension *out)
{
    tw_fit *effects = &out->fit.effects;
    out->fit = *fit;
    out->fit.moments = NULL;
    TW_CHECK(tw_fit_new(arena, out->model->count, out->model->names, effects));
    effects->method = fit->effects.method;
    effects->converged = fit->effects.converged;
    for (size_t k = 0; k < effects->count; k++) {
        const size_t old = tw_saom_find_effect(model, effects->names[k]);
        effects->roles[k] = old < model->count ? fit->effects.roles[old] : TW_TESTED;
        effects->estimates[k] = old < model->count ? fit->effects.estimates[old] : 0;
    }
    return TW_OK;
}

tw_status tw_saom_extend(tw_arena *arena, const tw_saom *model, const tw_saom_fit *fit, const char *formulas,
                         tw_saom_extension *out, tw_error *err)
{
    const tw_saom *named = NULL;
    tw_text *joined = NULL;
    TW_CHECK(bind_named(arena, model, formulas, &named, err));
    TW_CHECK(start_formulas(arena, model, true, &joined, err));
    for (size_t k = 0; k < named->count; k++) {
        const tw_effect *effect = &named->effects[k];
        if (effect->role == TW_OFFSET) {
            return tw_fail(err, TW_BAD_INPUT, "Write '%s' without offset(): it is only measured.",
                           effect->source);
        }
        if (tw_saom_find_effect(model, named->names[k]) == model->count) {
            tw_text *formula = &joined[effect->variable];
            tw_text_printf(formula, " %stest(%s)", has_effects(formula) ? "+ " : "", effect->source);
        }
    }
    TW_CHECK(bind_formulas(arena, model, joined, &out->model, err));
    TW_CHECK(TW_NEW(arena, out->places, named->count));
    for (out->count = 0; out->count < named->count; out->count++) {
        out->places[out->count] = tw_saom_find_effect(out->model, named->names[out->count]);
    }
    return carry_fit(arena, model, fit, out);
}
