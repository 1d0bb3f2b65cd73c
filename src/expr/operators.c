/* Operators between two values. */
#include <math.h>
#include <string.h>

#include "base/index.h"
#include "expr/builtin.h"

static double add(double x, double y)
{
    return x + y;
}

static double subtract(double x, double y)
{
    return x - y;
}

static double multiply(double x, double y)
{
    return x * y;
}

static double divide(double x, double y)
{
    return x / y;
}

/* Takes the sign of y, as in R. */
static double modulo(double x, double y)
{
    const double rest = fmod(x, y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

static double quotient(double x, double y)
{
    return y == 0 || !isfinite(x) ? x / y : round((x - modulo(x, y)) / y);
}

/* A missing value decides nothing if the other side does. */
static double both(double x, double y)
{
    return x == 0 || y == 0 ? 0 : isnan(x) || isnan(y) ? NAN : 1;
}

static double either(double x, double y)
{
    return fabs(x) > 0 || fabs(y) > 0 ? 1 : isnan(x) || isnan(y) ? NAN : 0;
}

static const struct {
    const char *symbol;
    double (*function)(double, double);
    tw_type type;
} numeric_operators[] = {
    {"+", add, TW_REAL},      {"-", subtract, TW_REAL},  {"*", multiply, TW_REAL},   {"/", divide, TW_REAL},
    {"^", pow, TW_REAL},      {"%%", modulo, TW_REAL},   {"%/%", quotient, TW_REAL}, {"&", both, TW_LOGICAL},
    {"&&", both, TW_LOGICAL}, {"|", either, TW_LOGICAL}, {"||", either, TW_LOGICAL},
};

static const struct {
    const char *symbol;
    bool holds[3]; /* if the left is less, equal, greater */
} comparisons[] = {
    {"==", {false, true, false}}, {"!=", {true, false, true}}, {"<", {true, false, false}},
    {"<=", {true, true, false}},  {">", {false, false, true}}, {">=", {false, true, true}},
};

tw_status tw_value_combine(tw_scope *scope, const tw_expr *expr, double (*function)(double, double),
                           const tw_value *sides, tw_value *out)
{
    TW_CHECK(tw_value_need_numbers(scope, &sides[0]));
    TW_CHECK(tw_value_need_numbers(scope, &sides[1]));
    TW_CHECK(tw_value_new_like(scope, expr, TW_REAL, sides, 2, out));
    for (size_t k = 0; k < out->count; k++) {
        out->cells.numbers[k] =
            function(sides[0].cells.numbers[k % sides[0].count], sides[1].cells.numbers[k % sides[1].count]);
    }
    return TW_OK;
}

static int order(const tw_column *a, size_t x, const tw_column *b, size_t y)
{
    if (a->type == TW_TEXT) {
        const int difference = strcmp(a->texts[x], b->texts[y]);
        return (difference > 0) - (difference < 0);
    }
    return (a->numbers[x] > b->numbers[y]) - (a->numbers[x] < b->numbers[y]);
}

/* Whether some text is spelt as a number or logical value would be, or nothing is there to compare. */
static bool could_be_equal(const tw_value *text, const tw_value *number)
{
    bool texts = false;
    bool numbers = false;
    for (size_t k = 0; k < text->count; k++) {
        const char *cell = text->cells.texts[k];
        if (cell != NULL && (tw_parse_number(cell, &(double){0}) || strcmp(cell, "TRUE") == 0 ||
                             strcmp(cell, "FALSE") == 0)) {
            return true;
        }
        texts |= cell != NULL;
    }
    for (size_t k = 0; k < number->count; k++) {
        numbers |= !isnan(number->cells.numbers[k]);
    }
    return !texts || !numbers;
}

/* R compares text with a number as text. But a label and its code then never match, and nobody is told. */
static tw_status check_comparable(tw_scope *scope, const tw_expr *expr, bool ordered, const tw_value *sides)
{
    const tw_value *text = &sides[tw_value_is_text(&sides[1])];
    const tw_value *number = &sides[!tw_value_is_text(&sides[1])];
    if (!tw_value_is_text(text) || !tw_value_is_numeric(number)) {
        return TW_OK;
    }
    if (scope->lookup != NULL && text->expr != NULL && text->expr->kind == TW_EXPR_NAME) {
        const char *name = NULL;
        tw_value codes = {0};
        TW_CHECK(tw_printf(scope->arena, &name, "%s_code", text->expr->text));
        const tw_status found = scope->lookup(scope, name, &codes);
        TW_CHECK(found != TW_BAD_INPUT ? found : TW_OK);
        if (found == TW_OK && tw_value_is_numeric(&codes)) {
            return tw_fail_at(
                expr->span, scope->err,
                "%.80s holds labels, not numbers. Use %.85s for its codes, or put a label in quotes.",
                text->expr->text, name);
        }
    }
    if (ordered) {
        return tw_fail_at(expr->span, scope->err, "This asks whether text is more or less than a number.");
    }
    return could_be_equal(text, number)
               ? TW_OK
               : tw_fail_at(
                     expr->span, scope->err,
                     "This compares words with numbers, which are never equal. Compare a column of text "
                     "with text in quotes, and a column of codes with a number.");
}

static tw_status compare(tw_scope *scope, const tw_expr *expr, const bool *holds, tw_value *sides,
                         tw_value *out)
{
    if (holds[0] != holds[2] && (sides[0].categories != NULL || sides[1].categories != NULL)) {
        return tw_fail_at(
            expr->span, scope->err,
            "A factor is not more or less than anything. Compare as.integer() of it with a position.");
    }
    TW_CHECK(check_comparable(scope, expr, holds[0] != holds[2], sides));
    tw_type type = TW_REAL;
    TW_CHECK(tw_value_unify(scope, sides, 2, &type));
    TW_CHECK(tw_value_new_like(scope, expr, TW_LOGICAL, sides, 2, out));
    for (size_t k = 0; k < out->count; k++) {
        const size_t x = k % sides[0].count;
        const size_t y = k % sides[1].count;
        const bool missing = tw_cell_is_missing(&sides[0].cells, x) || tw_cell_is_missing(&sides[1].cells, y);
        out->cells.numbers[k] =
            missing ? NAN : (double)holds[1 + order(&sides[0].cells, x, &sides[1].cells, y)];
    }
    return TW_OK;
}

/* With its NUL, so that a missing cell differs from an empty one. */
static size_t key_length(const char *text)
{
    return text != NULL ? strlen(text) + 1 : 0;
}

tw_status tw_value_match(tw_scope *scope, const tw_expr *expr, const tw_value *sides, tw_value *out)
{
    tw_type type = TW_REAL;
    tw_index index = {.arena = scope->arena};
    tw_value texts[2] = {sides[0], sides[1]};
    tw_value first = {0}; /* the position of each distinct text */
    TW_CHECK(check_comparable(scope, expr, false, texts));
    TW_CHECK(tw_value_unify(scope, texts, 2, &type));
    for (int side = 0; side < 2; side++) {
        texts[side].cells.type = type;
        TW_CHECK(tw_value_to_text(scope, &texts[side]));
    }
    TW_CHECK(tw_value_new(scope, expr, TW_REAL, texts[1].count, &first));
    for (size_t k = texts[1].count, number = 0; k-- > 0;) {
        const char *text = texts[1].cells.texts[k];
        TW_CHECK(tw_index_add(&index, text != NULL ? text : "", key_length(text), &number));
        first.cells.numbers[number] = (double)k + 1;
    }
    TW_CHECK(tw_value_new(scope, expr, TW_REAL, texts[0].count, out));
    for (size_t k = 0; k < out->count; k++) {
        const char *text = texts[0].cells.texts[k];
        const size_t number = tw_index_find(&index, text != NULL ? text : "", key_length(text));
        out->cells.numbers[k] = number != TW_NOT_FOUND ? first.cells.numbers[number] : NAN;
    }
    return TW_OK;
}

static tw_status among(tw_scope *scope, const tw_expr *expr, const tw_value *sides, tw_value *out)
{
    TW_CHECK(tw_value_match(scope, expr, sides, out));
    out->cells.type = TW_LOGICAL;
    for (size_t k = 0; k < out->count; k++) {
        out->cells.numbers[k] = !isnan(out->cells.numbers[k]);
    }
    return TW_OK;
}

tw_status tw_network_attribute(tw_scope *scope, const tw_value *network, const tw_value *name, tw_value *out)
{
    if (network->kind != TW_VALUE_NETWORK) {
        return tw_fail_at(network->expr->span, scope->err,
                          "The network is needed here: a dot, or a function's first argument.");
    }
    if (name != NULL && (!tw_value_is_text(name) || name->count != 1 || name->cells.texts[0] == NULL)) {
        return tw_fail_at(name->expr->span, scope->err,
                          "The name of one attribute, in quotes, is needed here.");
    }
    const tw_expr *expr = name != NULL ? name->expr : network->expr;
    const tw_status status =
        network->network->read(network->network, scope, name != NULL ? name->cells.texts[0] : NULL, out);
    out->expr = expr;
    return status == TW_BAD_INPUT ? tw_point_at(expr->span, scope->err) : status;
}

tw_status tw_value_sequence(tw_scope *scope, const tw_expr *expr, double from, double to, double by,
                            tw_value *out)
{
    const double steps = from == to ? 0 : floor((to - from) / by + 1e-10);
    if (!(steps >= 0)) {
        return tw_fail_at(expr->span, scope->err, "These steps lead away from the end of the sequence.");
    }
    TW_CHECK(tw_value_new(scope, expr, TW_REAL, (size_t)fmin(steps, INT32_MAX) + 1, out));
    for (size_t k = 0; k < out->count; k++) {
        out->cells.numbers[k] = from + (double)k * by;
    }
    return TW_OK;
}

tw_status tw_apply_operator(tw_scope *scope, const tw_expr *expr, tw_value *sides, tw_value *out)
{
    TW_CHECK(tw_scope_read(scope, expr, sides, 2));
    for (size_t k = 0; k < TW_COUNT(numeric_operators); k++) {
        if (strcmp(numeric_operators[k].symbol, expr->text) == 0) {
            TW_CHECK(tw_value_combine(scope, expr, numeric_operators[k].function, sides, out));
            out->cells.type = numeric_operators[k].type;
            return TW_OK;
        }
    }
    for (size_t k = 0; k < TW_COUNT(comparisons); k++) {
        if (strcmp(comparisons[k].symbol, expr->text) == 0) {
            return compare(scope, expr, comparisons[k].holds, sides, out);
        }
    }
    if (strcmp(expr->text, ":") == 0) {
        double from = 0;
        double to = 0;
        TW_CHECK(tw_value_need_number(scope, &sides[0], &from));
        TW_CHECK(tw_value_need_number(scope, &sides[1], &to));
        return tw_value_sequence(scope, expr, from, to, from <= to ? 1 : -1, out);
    }
    if (strcmp(expr->text, "%v%") == 0) {
        return tw_network_attribute(scope, &sides[0], &sides[1], out);
    }
    if (strcmp(expr->text, "%in%") == 0) {
        return among(scope, expr, sides, out);
    }
    return tw_fail_at(expr->span, scope->err, "There is no operator %.80s.", expr->text);
}
