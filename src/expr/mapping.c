/* Functions that apply another. */
#include <math.h>

#include "expr/builtin.h"

enum { LISTED, SIMPLIFIED };

/* Results that are vectors of one length become a vector, or the columns of a matrix. */
static tw_status map_items(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    tw_value *results = NULL;
    bool simple = call->function->variant == SIMPLIFIED && x->count > 0;
    TW_CHECK(x->kind == TW_VALUE_LIST ? TW_OK : tw_value_need_vector(call->scope, x));
    TW_CHECK(tw_value_new_list(call->scope, call->expr, x->count, &results, out));
    for (size_t k = 0; k < x->count; k++) {
        const tw_value item = tw_value_item(x, k);
        TW_CHECK(tw_call_function(call->scope, &call->named[1], &item, 1, &results[k]));
        simple &= results[k].kind == TW_VALUE_VECTOR && results[k].count == results[0].count &&
                  results[k].count > 0;
    }
    TW_CHECK(simple ? tw_value_concatenate(call->scope, call->expr, results, NULL, x->count, false, out)
                    : TW_OK);
    out->rows = simple && results[0].count > 1 ? results[0].count : 0;
    out->labels = x->rows == 0 ? x->labels : NULL;
    return TW_OK;
}

/* Calls the parameter FUN, or the function of that name if it was not given. */
static tw_status call_given(tw_invocation *call, size_t parameter, const char *otherwise,
                            const tw_value *arguments, size_t count, tw_value *out)
{
    tw_value *function = &call->named[parameter];
    if (function->expr == NULL) {
        tw_expr *name = NULL;
        TW_CHECK(TW_NEW(call->scope->arena, name, 1));
        *name = (tw_expr){TW_EXPR_NAME, otherwise, .span = call->expr->span};
        *function = (tw_value){.kind = TW_VALUE_FUNCTION, .expr = name};
    }
    return tw_call_function(call->scope, function, arguments, count, out);
}

static tw_status outer(tw_invocation *call, tw_value *out)
{
    const size_t rows = call->named[0].count;
    tw_value sides[2] = {0};
    for (int s = 0; s < 2; s++) {
        TW_CHECK(tw_value_need_vector(call->scope, &call->named[s]));
        TW_CHECK(tw_value_new(call->scope, call->expr, call->named[s].cells.type, rows * call->named[1].count,
                              &sides[s]));
        for (size_t k = 0; k < sides[s].count; k++) {
            tw_value_copy_cell(&sides[s], k, &call->named[s], s == 0 ? k : k / rows);
        }
    }
    TW_CHECK(call_given(call, 2, "*", sides, 2, out));
    if (out->kind != TW_VALUE_VECTOR || out->count != sides[0].count) {
        return tw_fail_at(call->expr->span, call->scope->err,
                          "The function must give one value for each pair.");
    }
    out->rows = out->count > 0 ? rows : 0;
    out->labels = NULL;
    return TW_OK;
}

/* A function of the values in each group, given back to its members. */
static tw_status within_groups(tw_invocation *call, tw_value *out)
{
    tw_scope *scope = call->scope;
    const tw_value *x = &call->rest[0];
    tw_value key = {0};
    tw_levels groups = {0};
    size_t *places = NULL;
    size_t *ends = NULL;
    TW_CHECK(tw_value_need_numbers(scope, x));
    TW_CHECK(tw_value_paste(scope, call->expr, call->rest + 1, call->count - 1, "\r", &key));
    if (key.count != x->count) {
        return tw_fail_at(call->expr->span, scope->err,
                          "Give the values and then each one's group, as in ave(age, class).");
    }
    TW_CHECK(tw_value_levels(scope, &key, &groups));
    TW_CHECK(tw_levels_order(scope->arena, &groups, x->count, &places, &ends));
    TW_CHECK(tw_value_new(scope, call->expr, TW_REAL, x->count, out));
    for (size_t k = 0; k < x->count; k++) {
        out->cells.numbers[k] = NAN;
    }
    for (size_t group = 0, start = 0; group < groups.count; start = ends[group++]) {
        tw_value members = {0};
        tw_value result = {0};
        TW_CHECK(tw_value_take(scope, call->expr, x, places + start, ends[group] - start, &members));
        TW_CHECK(call_given(call, 0, "mean", &members, 1, &result));
        if (!tw_value_is_numeric(&result) || (result.count != 1 && result.count != members.count)) {
            return tw_fail_at(call->expr->span, scope->err,
                              "The function must give one number, or one for each member of a group.");
        }
        for (size_t k = 0; k < members.count; k++) {
            tw_value_copy_cell(out, places[start + k], &result, k);
        }
    }
    return TW_OK;
}

const tw_builtin tw_mapping_functions[] = {
    {"lapply", map_items, {"X", "FUN"}, 2, .variant = LISTED},
    {"sapply", map_items, {"X", "FUN"}, 2, .variant = SIMPLIFIED},
    {"outer", outer, {"X", "Y", "FUN"}, .required = 2},
    {"ave", within_groups, {"FUN"}, 1, .variadic = true},
    {0},
};
