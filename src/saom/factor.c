/* One effect's name and arguments. */
#include <math.h>
#include <string.h>

#include "expr/value.h"
#include "saom/formula.h"

static const char *sort_name(unsigned sort)
{
    switch (sort) {
    case TW_FOR_DIRECTED:
        return "a directed network";
    case TW_FOR_UNDIRECTED:
        return "an undirected network";
    case TW_FOR_TWO_MODE:
        return "a two-mode network";
    default:
        return "a behaviour";
    }
}

static void list_sorts(unsigned sorts, tw_error *err)
{
    for (unsigned sort = 1; sort <= sorts; sort *= 2) {
        if ((sorts & sort) != 0) {
            tw_error_append(err, "%s%s", (sorts & (sort - 1)) != 0 ? " or " : "", sort_name(sort));
        }
    }
}

static tw_status find_type(const tw_expr *call, const tw_variable *variable, bool rate,
                           const tw_effect_type **out, tw_error *err)
{
    tw_nearest nearest = {.typed = call->text};
    unsigned elsewhere = 0;
    for (const tw_effect_family *const *family = tw_effect_families; *family != NULL; family++) {
        for (const tw_effect_type *type = (*family)->types; type < (*family)->types + (*family)->count;
             type++) {
            const bool suits = (type->variables & variable->sort) != 0;
            if (strcmp(type->name, call->text) != 0) {
                if (suits) {
                    tw_nearest_offer(&nearest, type->name);
                }
            } else if (!suits) {
                elsewhere |= type->variables;
            } else if ((type->kind == TW_RATE_EFFECT) != rate) {
                return tw_fail_at(call->span, err,
                                  rate ? "%s is not a rate effect. Leave out rate()."
                                       : "%s is a rate effect. Put rate() around it.",
                                  type->name);
            } else {
                *out = type;
                return TW_OK;
            }
        }
    }
    if (elsewhere != 0) {
        tw_error_set(err, "'%s' is %s, and %s is an effect on ", variable->name, sort_name(variable->sort),
                     call->text);
        list_sorts(elsewhere, err);
        tw_error_append(err, ".");
    } else {
        tw_error_set(err, "There is no effect '%s'.", call->text);
        if (!tw_suggest(err, &nearest)) {
            tw_error_append(err, " `tiewise terms` lists them.");
        }
    }
    return tw_point_at(call->span, err);
}

typedef struct {
    tw_arena *arena;
    tw_panel *panel;
    const tw_expr *call;
    tw_effect_factor *factor;
    tw_text label;
    tw_error *err;
} binding;

static tw_status bind_argument(binding *b, tw_argument_kind kind, const tw_expr *given, size_t *place)
{
    const tw_effect_type *type = b->factor->type;
    const size_t own = b->factor->own;
    *place = own;
    if (given == NULL && kind == TW_OWN_NETWORK && b->panel->variables[own].kind == TW_NETWORK_VARIABLE) {
        return type->other_networks != 0 && b->panel->variables[own].sort == TW_FOR_TWO_MODE &&
                       !b->panel->admits_withdrawn
                   ? tw_fail_at(b->call->span, b->err,
                                "Nobody names the actors in a two-mode network, so %s needs the name of a "
                                "directed one.",
                                type->name)
                   : TW_OK;
    }
    const bool network = kind == TW_OTHER_NETWORK || kind == TW_OWN_NETWORK;
    if (given == NULL || (given->kind != TW_EXPR_STRING && given->kind != TW_EXPR_NAME)) {
        const char *wanted = kind == TW_PAIR_VALUES ? "a dyadic covariate" : "a covariate or behaviour";
        return tw_fail_at(given != NULL ? given->span : b->call->span, b->err,
                          "%s needs the name of %s, in quotes. `tiewise terms %s` shows how.", type->name,
                          network ? "a network" : wanted, type->name);
    }
    const size_t of_alters = kind == TW_ALTER_SCORES ? b->factor->second : own;
    const tw_status status = tw_panel_use(b->arena, b->panel, of_alters, kind, given->text, place, b->err);
    TW_CHECK(status == TW_BAD_INPUT ? tw_point_at(given->span, b->err) : status);
    const unsigned sort = b->panel->variables[*place].sort;
    if (*place == own && kind != TW_OWN_NETWORK && type->kind != TW_RATE_EFFECT) {
        return tw_fail_at(given->span, b->err, "%s needs a variable other than '%s' itself.", type->name,
                          given->text);
    }
    if (network && type->other_networks != 0 && (type->other_networks & sort) == 0) {
        tw_error_set(b->err, "'%s' is %s, and %s needs ", given->text, sort_name(sort), type->name);
        list_sorts(type->other_networks, b->err);
        tw_error_append(b->err, ".");
        return tw_point_at(given->span, b->err);
    }
    if (type->other_networks == TW_FOR_TWO_MODE && !tw_same_second_mode(b->panel, own, *place)) {
        return tw_fail_at(given->span, b->err,
                          "%s needs '%s' to have the same second mode as '%s', in the same order.",
                          type->name, given->text, b->panel->variables[own].name);
    }
    return TW_OK;
}

static tw_status bind_arguments(binding *b, const tw_expr *const *given, size_t count)
{
    const tw_argument_kind *kinds = b->factor->type->arguments;
    size_t *places[] = {&b->factor->first, &b->factor->second};
    for (size_t turn = 0; turn < count; turn++) {
        /* Who the alters are may depend on the second argument. */
        const size_t k = kinds[0] == TW_ALTER_SCORES ? count - 1 - turn : turn;
        TW_CHECK(bind_argument(b, kinds[k], given[k], places[k]));
    }
    for (size_t k = 0; k < count; k++) {
        if (given[k] != NULL && (*places[k] != b->factor->own || kinds[k] != TW_OWN_NETWORK)) {
            tw_text_printf(&b->label, ".%s", given[k]->text);
        }
    }
    return TW_OK;
}

static tw_status bind_parameter(binding *b, const tw_expr *given)
{
    const tw_effect_type *type = b->factor->type;
    b->factor->parameter = type->parameter.initial;
    if (given == NULL) {
        return TW_OK;
    }
    if (type->parameter.doc == NULL) {
        return tw_fail_at(given->span, b->err, "%s takes no parameter.", type->name);
    }
    tw_scope scope = {.arena = b->arena, .err = b->err};
    tw_value value;
    TW_CHECK(tw_evaluate(&scope, given, &value));
    const double number = tw_value_is_numeric(&value) && value.count == 1 ? value.cells.numbers[0] : NAN;
    if (!(number >= type->parameter.least && number <= type->parameter.most) ||
        (type->parameter.whole && number != round(number))) {
        return tw_fail_at(given->span, b->err, "The parameter of %s is a %snumber from %s to %s.", type->name,
                          type->parameter.whole ? "whole " : "", tw_number_name(type->parameter.least).text,
                          tw_number_name(type->parameter.most).text);
    }
    b->factor->parameter = number;
    if (number != type->parameter.initial) {
        tw_text_printf(&b->label, ".%s", tw_number_name(number).text);
    }
    return TW_OK;
}

tw_status tw_effect_factor_read(tw_arena *arena, tw_panel *panel, size_t variable, bool rate,
                                const tw_expr *call, tw_effect_factor *out, const char **label, tw_error *err)
{
    if (call->kind != TW_EXPR_NAME && call->kind != TW_EXPR_CALL) {
        return tw_fail_at(
            call->span, err,
            "This is not an effect. A formula joins effects with +, as in density + simX('age').");
    }
    *out = (tw_effect_factor){.own = variable, .first = variable, .second = variable};
    TW_CHECK(find_type(call, &panel->variables[variable], rate, &out->type, err));
    const tw_argument_kind *kinds = out->type->arguments;
    const size_t named = (size_t)(kinds[0] != TW_NO_ARGUMENT) + (kinds[1] != TW_NO_ARGUMENT);
    const char *parameters[] = {"interaction1", "interaction2", "parameter"};
    const tw_expr *given[3] = {0};
    parameters[named] = "parameter";
    TW_CHECK(call->kind == TW_EXPR_CALL ? tw_expr_match(call, parameters, named + 1, given, err) : TW_OK);
    binding b = {
        .arena = arena, .panel = panel, .call = call, .factor = out, .label = {.arena = arena}, .err = err};
    tw_text_add(&b.label, out->type->name);
    TW_CHECK(bind_arguments(&b, given, named));
    if (out->type->parameter.doc == NULL && given[named] != NULL && given[named]->label == NULL) {
        return tw_fail_at(given[named]->span, err, "%s does not take this. Write it like %s.",
                          out->type->name, out->type->example);
    }
    TW_CHECK(bind_parameter(&b, given[named]));
    return tw_text_finish(&b.label, label);
}
