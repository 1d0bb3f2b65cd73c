/* Calls: of the language's functions, and of those that are written out, with their statements. */
#include <math.h>
#include <string.h>

#include "expr/builtin.h"
#include "expr/lexer.h"

typedef struct tw_binding {
    const char *name;
    tw_value value;
    const struct tw_binding *next;
} tw_binding;

/* The name of the binding that each call of a function starts with. */
static const char CALL_START[] = "`";

const tw_value *tw_scope_find(const tw_scope *scope, const char *name)
{
    for (const tw_binding *binding = scope->bindings; binding != NULL; binding = binding->next) {
        if (strcmp(binding->name, name) == 0) {
            return &binding->value;
        }
    }
    return NULL;
}

static tw_status bind(tw_scope *scope, const tw_expr *expr, const char *name, const tw_value *value)
{
    enum { MOST_NAMES = 100 };
    tw_binding *binding = NULL;
    int names = 0;
    bool in_call = name != CALL_START;
    for (const tw_binding *other = scope->bindings; other != NULL; other = other->next) {
        in_call &= other->name != CALL_START;
        if (in_call && strcmp(other->name, name) == 0) {
            /* In place, since the functions that were written after it must see the change. */
            ((tw_binding *)other)->value = *value;
            return TW_OK;
        }
        names += other->name != CALL_START;
    }
    if (names == MOST_NAMES) {
        return tw_fail_at(expr->span, scope->err, "A function may have at most %d arguments and variables.",
                          MOST_NAMES);
    }
    TW_CHECK(tw_scope_spend(scope, expr, sizeof *binding / sizeof(double)));
    TW_CHECK(TW_NEW(scope->arena, binding, 1));
    *binding = (tw_binding){name, *value, scope->bindings};
    scope->bindings = binding;
    return TW_OK;
}

/* NULL if there is none. `nearest` may be NULL. */
static const tw_builtin *find_builtin(const char *name, tw_nearest *nearest)
{
    static const tw_builtin *const families[] = {
        tw_vector_functions, tw_math_functions, tw_summary_functions, tw_matrix_functions, tw_set_functions,
        tw_factor_functions, tw_text_functions, tw_pattern_functions, tw_mapping_functions};
    const char *colon = strrchr(name, ':');
    name = colon != NULL ? colon + 1 : name;
    for (size_t f = 0; f < TW_COUNT(families); f++) {
        for (const tw_builtin *function = families[f]; function->name != NULL; function++) {
            if (function->name[0] == name[0] && strcmp(function->name, name) == 0) {
                return function;
            }
            if (nearest != NULL) {
                tw_nearest_offer(nearest, function->name);
            }
        }
    }
    return NULL;
}

static tw_status find_function(tw_invocation *call)
{
    tw_error *err = call->scope->err;
    tw_nearest nearest = {.typed = call->expr->text};
    call->function = find_builtin(call->expr->text, NULL);
    if (call->function != NULL) {
        return TW_OK;
    }
    find_builtin(call->expr->text, &nearest);
    tw_error_set(err, "There is no function '%.80s'.", call->expr->text);
    tw_suggest(err, &nearest);
    return tw_point_at(call->expr->span, err);
}

static size_t parameter_count(const tw_builtin *function)
{
    size_t count = 0;
    while (count < TW_MOST_PARAMETERS && function->parameters[count] != NULL) {
        count++;
    }
    return count;
}

tw_status tw_evaluate_or_function(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    if (expr->kind != TW_EXPR_NAME || tw_scope_find(scope, expr->text) != NULL ||
        find_builtin(expr->text, NULL) == NULL) {
        return tw_evaluate(scope, expr, out);
    }
    *out = (tw_value){.kind = TW_VALUE_FUNCTION, .expr = expr};
    return TW_OK;
}

static tw_status read_parameter(tw_invocation *call, size_t parameter, const tw_expr *argument)
{
    tw_value *value = &call->named[parameter];
    if (strcmp(call->function->parameters[parameter], "FUN") != 0) {
        return tw_evaluate(call->scope, argument, value);
    }
    *value = (tw_value){.kind = TW_VALUE_FUNCTION, .expr = argument};
    return argument->kind == TW_EXPR_STRING ? TW_OK : tw_evaluate_or_function(call->scope, argument, value);
}

static tw_status reserve_rest(tw_invocation *call, size_t count)
{
    tw_value list = {0};
    TW_CHECK(tw_value_new_list(call->scope, call->expr, count, &call->rest, &list));
    return TW_NEW(call->scope->arena, call->labels, count);
}

static tw_status gather_any(tw_invocation *call)
{
    const size_t count = parameter_count(call->function);
    TW_CHECK(reserve_rest(call, call->expr->count));
    for (const tw_expr *argument = call->expr->operands;
         argument != NULL && argument < call->expr->operands + call->expr->count; argument++) {
        size_t p = argument->label != NULL ? 0 : count;
        while (p < count && strcmp(call->function->parameters[p], argument->label) != 0) {
            p++;
        }
        if (p < count) {
            TW_CHECK(read_parameter(call, p, argument));
            continue;
        }
        call->labels[call->count] = argument->label;
        TW_CHECK(tw_evaluate(call->scope, argument, &call->rest[call->count++]));
    }
    return TW_OK;
}

static tw_status gather_matched(tw_invocation *call)
{
    const size_t count = parameter_count(call->function);
    const tw_expr *matched[TW_MOST_PARAMETERS];
    TW_CHECK(tw_expr_match(call->expr, call->function->parameters, count, matched, call->scope->err));
    for (size_t p = 0; p < count; p++) {
        TW_CHECK(matched[p] != NULL ? read_parameter(call, p, matched[p]) : TW_OK);
    }
    return TW_OK;
}

static tw_status apply(tw_invocation *call, tw_value *out)
{
    const tw_builtin *function = call->function;
    if (function->variadic && call->count < function->required) {
        return tw_fail_at(call->expr->span, call->scope->err, "%s needs an argument.", function->name);
    }
    for (size_t p = 0; !function->variadic && p < function->required; p++) {
        if (call->named[p].expr == NULL) {
            return tw_fail_at(call->expr->span, call->scope->err, "%s needs its argument '%s'.",
                              function->name, function->parameters[p]);
        }
    }
    TW_CHECK(tw_scope_read(call->scope, call->expr, call->named, TW_MOST_PARAMETERS));
    TW_CHECK(tw_scope_read(call->scope, call->expr, call->rest, call->count));
    *out = (tw_value){.expr = call->expr};
    return function->apply(call, out);
}

/* By its name, which may be an operator's. */
static tw_status call_builtin(tw_scope *scope, const tw_expr *name, const tw_value *arguments, size_t count,
                              tw_value *out)
{
    tw_invocation call = {.scope = scope, .expr = name};
    if (count == 2 && strchr("+-*/^%<>=!&|", name->text[0]) != NULL) {
        return tw_apply_operator(scope, name, (tw_value[]){arguments[0], arguments[1]}, out);
    }
    TW_CHECK(find_function(&call));
    tw_value *places = call.named;
    if (call.function->variadic) {
        TW_CHECK(reserve_rest(&call, count));
        places = call.rest;
        call.count = count;
    } else if (count > parameter_count(call.function)) {
        return tw_fail_at(name->span, scope->err, "%s cannot take %zu arguments.", name->text, count);
    }
    for (size_t k = 0; k < count; k++) {
        places[k] = arguments[k];
    }
    return apply(&call, out);
}

static tw_status choose_branch(tw_scope *scope, const tw_expr *expr, const tw_expr **branch)
{
    tw_value test = {0};
    TW_CHECK(tw_evaluate(scope, &expr->operands[0], &test));
    if (!tw_value_is_numeric(&test) || test.count != 1 || isnan(test.cells.numbers[0])) {
        return tw_fail_at(expr->operands[0].span, scope->err,
                          "`if` needs one TRUE or FALSE. To test each of several values, use ifelse().");
    }
    const size_t place = test.cells.numbers[0] != 0 ? 1 : 2;
    *branch = place < expr->count ? &expr->operands[place] : NULL;
    return TW_OK;
}

static tw_status run(tw_scope *scope, const tw_expr *statement, bool *returned, tw_value *out);

static tw_status run_inner(tw_scope *scope, const tw_expr *statement, bool *returned, tw_value *out)
{
    scope->nesting++;
    const tw_status status = run(scope, statement, returned, out);
    scope->nesting--;
    return status;
}

/* `returned` is NULL unless return() here would end a function. */
static tw_status run(tw_scope *scope, const tw_expr *statement, bool *returned, tw_value *out)
{
    *out = (tw_value){.expr = statement};
    TW_CHECK(tw_scope_spend(scope, statement, 1));
    if (tw_expr_is(statement, TW_EXPR_CALL, "{")) {
        for (size_t k = 0; k < statement->count && (returned == NULL || !*returned); k++) {
            TW_CHECK(run_inner(scope, &statement->operands[k], returned, out));
        }
        return TW_OK;
    }
    if (tw_expr_is(statement, TW_EXPR_CALL, "if")) {
        const tw_expr *branch = NULL;
        TW_CHECK(choose_branch(scope, statement, &branch));
        return branch != NULL ? run_inner(scope, branch, returned, out) : TW_OK;
    }
    if (tw_expr_is(statement, TW_EXPR_INFIX, "<-")) {
        TW_CHECK(tw_evaluate(scope, &statement->operands[1], out));
        return bind(scope, statement, statement->operands[0].text, out);
    }
    if (returned != NULL && tw_expr_is(statement, TW_EXPR_CALL, "return") && statement->count == 1) {
        *returned = true;
        statement = statement->operands;
    }
    return tw_evaluate(scope, statement, out);
}

static tw_status bind_arguments(tw_scope *scope, const tw_expr *function, const tw_value *arguments,
                                size_t count)
{
    TW_CHECK(scope->bindings != NULL ? bind(scope, function, CALL_START, &(tw_value){0}) : TW_OK);
    for (size_t k = 0; k + 1 < function->count; k++) {
        const tw_expr *formal = &function->operands[k];
        tw_value initial = {0};
        if (formal->label == NULL && formal->kind != TW_EXPR_NAME) {
            return tw_fail_at(formal->span, scope->err, "The name of an argument is needed here.");
        }
        const char *name = formal->label != NULL ? formal->label : formal->text;
        if (k < count) {
            TW_CHECK(bind(scope, formal, name, &arguments[k]));
        } else if (formal->label != NULL) {
            TW_CHECK(tw_evaluate(scope, formal, &initial));
            TW_CHECK(bind(scope, formal, name, &initial));
        }
    }
    return TW_OK;
}

tw_status tw_call_function(tw_scope *scope, const tw_value *function, const tw_value *arguments, size_t count,
                           tw_value *out)
{
    const tw_expr *written = function->expr;
    if (function->kind != TW_VALUE_FUNCTION) {
        return tw_fail_at(written->span, scope->err, "A function is needed here.");
    }
    if (written->kind != TW_EXPR_CALL) {
        return call_builtin(scope, written, arguments, count, out);
    }
    const tw_binding *outer = scope->bindings;
    scope->bindings = function->captured;
    tw_status status = bind_arguments(scope, written, arguments, count);
    status =
        status == TW_OK ? run(scope, &written->operands[written->count - 1], &(bool){false}, out) : status;
    scope->bindings = outer;
    return status;
}

static tw_status call_variable(tw_invocation *call, const tw_value *function, tw_value *out)
{
    static const tw_builtin without_parameters = {0};
    call->function = &without_parameters;
    TW_CHECK(gather_any(call));
    for (size_t k = 0; k < call->count; k++) {
        if (call->labels[k] != NULL) {
            return tw_fail_at(call->expr->span, call->scope->err,
                              "Give the arguments of your own function by position.");
        }
    }
    return tw_call_function(call->scope, function, call->rest, call->count, out);
}

tw_status tw_evaluate_call(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    if (strcmp(expr->text, "function") == 0) {
        *out = (tw_value){.kind = TW_VALUE_FUNCTION, .expr = expr, .captured = scope->bindings};
        return TW_OK;
    }
    if (tw_expr_is_keyword(expr)) {
        return run(scope, expr, NULL, out);
    }
    tw_invocation call = {.scope = scope, .expr = expr};
    const tw_value *own = tw_scope_find(scope, expr->text);
    if (own != NULL && own->kind == TW_VALUE_FUNCTION) {
        return call_variable(&call, own, out);
    }
    TW_CHECK(find_function(&call));
    TW_CHECK(call.function->variadic ? gather_any(&call) : gather_matched(&call));
    return apply(&call, out);
}

/* x %>% f(y) is f(x, y); x %>% f(y, .) is f(y, x). */
tw_status tw_evaluate_pipe(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    const tw_expr *right = &expr->operands[1];
    tw_expr *call = NULL;
    if ((right->kind != TW_EXPR_CALL && right->kind != TW_EXPR_NAME) ||
        tw_expr_is_keyword(&(tw_expr){TW_EXPR_CALL, .text = right->text})) {
        return tw_fail_at(right->span, scope->err, "A call must follow %%>%%, as in x %%>%% log().");
    }
    TW_CHECK(tw_scope_spend(scope, expr, (right->count + 2) * (sizeof *call / sizeof(double))));
    TW_CHECK(TW_NEW(scope->arena, call, right->count + 2));
    tw_expr *arguments = call + 2;
    bool placed = false;
    for (size_t k = 0; k < right->count; k++) {
        const bool dot = tw_expr_is(&right->operands[k], TW_EXPR_NAME, ".");
        arguments[k] = dot ? expr->operands[0] : right->operands[k];
        arguments[k].label = right->operands[k].label;
        arguments[k].label_span = right->operands[k].label_span;
        placed |= dot;
    }
    call[1] = expr->operands[0];
    *call = (tw_expr){TW_EXPR_CALL, right->text, .operands = arguments - !placed,
                      .count = right->count + !placed, .span = expr->span};
    return tw_evaluate(scope, call, out);
}
