/* The walk over an expression's tree. */
#include <math.h>
#include <string.h>

#include "expr/builtin.h"

enum { DEEPEST_EVALUATION = 4 * TW_DEEPEST_EXPRESSION };

static const struct {
    const char *name;
    double value;
    tw_type type;
    bool reserved; /* else a variable of that name comes first */
} constants[] = {
    {"TRUE", 1, TW_LOGICAL, true}, {"FALSE", 0, TW_LOGICAL, true},   {"NA", NAN, TW_LOGICAL, true},
    {"NaN", NAN, TW_REAL, true},   {"Inf", INFINITY, TW_REAL, true}, {"T", 1, TW_LOGICAL, false},
    {"F", 0, TW_LOGICAL, false},   {"pi", M_PI, TW_REAL, false},
};

static tw_status scalar(tw_scope *scope, const tw_expr *expr, tw_type type, double number, tw_value *out)
{
    TW_CHECK(tw_value_new(scope, expr, type, 1, out));
    if (type == TW_TEXT) {
        out->cells.texts[0] = expr->text;
    } else {
        out->cells.numbers[0] = number;
    }
    return TW_OK;
}

static tw_status list_letters(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    enum { LETTERS = 26 };
    TW_CHECK(tw_value_new(scope, expr, TW_TEXT, LETTERS, out));
    for (int k = 0; k < LETTERS; k++) {
        TW_CHECK(tw_printf(scope->arena, &out->cells.texts[k], "%c", (expr->text[0] == 'l' ? 'a' : 'A') + k));
    }
    return TW_OK;
}

static tw_status refuse_name(tw_scope *scope, const tw_expr *expr)
{
    tw_nearest nearest = {.typed = expr->text};
    tw_nearest_offer(&nearest, "TRUE");
    tw_nearest_offer(&nearest, "FALSE");
    tw_nearest_offer(&nearest, "NULL");
    tw_nearest_offer(&nearest, "Inf");
    tw_error_set(scope->err, "The name %.80s has no value here.", expr->text);
    if (nearest.distance > 1 || !tw_suggest(scope->err, &nearest)) {
        tw_error_append(scope->err, " If it is text, put it in quotes: '%.80s'.", expr->text);
    }
    return tw_point_at(expr->span, scope->err);
}

static tw_status evaluate_name(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    if (strcmp(expr->text, "NULL") == 0) {
        return TW_OK;
    }
    const tw_value *bound = tw_scope_find(scope, expr->text);
    if (bound != NULL) {
        *out = *bound;
        return TW_OK;
    }
    const bool letters = strcmp(expr->text, "letters") == 0 || strcmp(expr->text, "LETTERS") == 0;
    size_t k = 0;
    while (k < TW_COUNT(constants) && strcmp(constants[k].name, expr->text) != 0) {
        k++;
    }
    const bool constant = k < TW_COUNT(constants);
    if (scope->lookup != NULL && !(constant && constants[k].reserved)) {
        const tw_status status = scope->lookup(scope, expr->text, out);
        if (status != TW_BAD_INPUT) {
            return status;
        }
        if (!constant && !letters) {
            return tw_point_at(expr->span, scope->err);
        }
    }
    if (letters) {
        return list_letters(scope, expr, out);
    }
    return constant ? scalar(scope, expr, constants[k].type, constants[k].value, out)
                    : refuse_name(scope, expr);
}

static tw_status evaluate_prefix(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    tw_value operand = {0};
    const char symbol = expr->text[0];
    TW_CHECK(tw_evaluate(scope, &expr->operands[0], &operand));
    TW_CHECK(tw_value_need_numbers(scope, &operand));
    TW_CHECK(tw_value_new_like(scope, expr, symbol == '!' ? TW_LOGICAL : TW_REAL, &operand, 1, out));
    out->as_is = operand.as_is;
    for (size_t k = 0; k < out->count; k++) {
        const double x = operand.cells.numbers[k];
        out->cells.numbers[k] = symbol == '+' || isnan(x) ? x : symbol == '-' ? -x : x == 0;
    }
    return TW_OK;
}

static tw_status evaluate_infix(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    if (expr->text[0] == '$') {
        return tw_evaluate_index(scope, expr, out);
    }
    if (strcmp(expr->text, "%>%") == 0) {
        return tw_evaluate_pipe(scope, expr, out);
    }
    TW_CHECK(tw_evaluate(scope, &expr->operands[0], out));
    for (size_t k = 1; k < expr->count; k++) {
        tw_value sides[2] = {*out};
        TW_CHECK(tw_evaluate(scope, &expr->operands[k], &sides[1]));
        TW_CHECK(tw_apply_operator(scope, expr, sides, out));
    }
    return TW_OK;
}

static tw_status evaluate_kind(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    switch (expr->kind) {
    case TW_EXPR_NUMBER:
        return scalar(scope, expr, TW_REAL, expr->number, out);
    case TW_EXPR_STRING:
        return scalar(scope, expr, TW_TEXT, 0, out);
    case TW_EXPR_NAME:
        return evaluate_name(scope, expr, out);
    case TW_EXPR_CALL:
        return tw_evaluate_call(scope, expr, out);
    case TW_EXPR_PREFIX:
        return evaluate_prefix(scope, expr, out);
    case TW_EXPR_INFIX:
        return evaluate_infix(scope, expr, out);
    case TW_EXPR_INDEX:
        return tw_evaluate_index(scope, expr, out);
    default:
        return tw_evaluate(scope, &expr->operands[0], out);
    }
}

tw_status tw_evaluate(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    *out = (tw_value){0};
    if (tw_expr_is(expr, TW_EXPR_PREFIX, "~") || tw_expr_is(expr, TW_EXPR_INFIX, "~")) {
        *out = (tw_value){.kind = TW_VALUE_FORMULA, .expr = expr};
        return TW_OK;
    }
    if (scope->nesting >= DEEPEST_EVALUATION) {
        return tw_fail_at(expr->span, scope->err,
                          "With the functions that it calls, this is nested more than %d levels deep.",
                          DEEPEST_EVALUATION);
    }
    const struct tw_binding *before = scope->bindings;
    scope->nesting++;
    const tw_status status = evaluate_kind(scope, expr, out);
    scope->nesting--;
    /* An assignment lasts to the end of its function, or of the whole expression. */
    scope->bindings = scope->nesting > 0 ? scope->bindings : before;
    out->expr = out->kind == TW_VALUE_FORMULA || out->kind == TW_VALUE_FUNCTION ? out->expr : expr;
    return status;
}
