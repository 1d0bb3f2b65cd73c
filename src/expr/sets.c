/* Functions that sort, count, find or select the cells of a vector. */
#include <math.h>

#include "expr/builtin.h"

tw_status tw_levels_order(tw_arena *arena, const tw_levels *levels, size_t count, size_t **places,
                          size_t **ends)
{
    size_t *next = NULL;
    TW_CHECK(TW_NEW(arena, next, levels->count + 1));
    TW_CHECK(TW_NEW(arena, *places, count));
    for (size_t k = 0; k < count; k++) {
        next[levels->codes[k] + 1] += levels->codes[k] >= 0;
    }
    for (size_t level = 0; level < levels->count; level++) {
        next[level + 1] += next[level];
    }
    for (size_t k = 0; k < count; k++) {
        (*places)[next[levels->codes[k] >= 0 ? (size_t)levels->codes[k] : levels->count]++] = k;
    }
    *ends = next;
    return TW_OK;
}

typedef struct {
    tw_levels levels;
    size_t *places, *ends;
} ordering;

static tw_status put_in_order(tw_invocation *call, bool falling, ordering *out)
{
    const tw_value *x = &call->named[0];
    TW_CHECK(tw_value_levels(call->scope, x, &out->levels));
    for (size_t k = 0; falling && k < x->count; k++) {
        int *code = &out->levels.codes[k];
        *code = *code >= 0 ? (int)out->levels.count - 1 - *code : *code;
    }
    return tw_levels_order(call->scope->arena, &out->levels, x->count, &out->places, &out->ends);
}

static size_t start_of(const ordering *order, size_t level)
{
    return level > 0 ? order->ends[level - 1] : 0;
}

/* The positions from 1 of those places, with the names that the first argument has there. */
static tw_status as_positions(tw_invocation *call, const size_t *places, size_t count, tw_value *out)
{
    tw_value taken = {0};
    TW_CHECK(tw_value_take(call->scope, call->expr, call->named, places, count, &taken));
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, count, out));
    out->labels = taken.labels;
    for (size_t k = 0; k < count; k++) {
        out->cells.numbers[k] = (double)places[k] + 1;
    }
    return TW_OK;
}

enum { SORTED, ORDER, SMALLEST, LARGEST };

static tw_status sort(tw_invocation *call, tw_value *out)
{
    const int variant = call->function->variant;
    bool falling = variant == LARGEST;
    ordering order = {0};
    TW_CHECK(tw_call_flag(call, 1, &falling));
    TW_CHECK(put_in_order(call, falling, &order));
    const size_t known = start_of(&order, order.levels.count);
    return variant == SORTED
               ? tw_value_take(call->scope, call->expr, call->named, order.places, known, out)
               : as_positions(call, order.places, variant == ORDER ? call->named[0].count : known > 0, out);
}

/* Equal values share their mean rank. A missing one has none. */
static tw_status rank(tw_invocation *call, tw_value *out)
{
    ordering order = {0};
    TW_CHECK(put_in_order(call, false, &order));
    TW_CHECK(tw_value_new_like(call->scope, call->expr, TW_REAL, call->named, 1, out));
    for (size_t k = 0; k < out->count; k++) {
        const int code = order.levels.codes[k];
        out->cells.numbers[k] =
            code >= 0 ? (double)(start_of(&order, (size_t)code) + 1 + order.ends[code]) / 2 : NAN;
    }
    return TW_OK;
}

/* With the levels that do not occur. */
static tw_status tabulate_factor(tw_invocation *call, tw_value *out)
{
    tw_value *x = &call->named[0];
    TW_CHECK(tw_value_to_codes(call->scope, x));
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, x->categories->count, out));
    out->labels = x->categories->labels;
    for (size_t k = 0; k < x->count; k++) {
        if (!isnan(x->cells.numbers[k])) {
            out->cells.numbers[(size_t)x->cells.numbers[k] - 1]++;
        }
    }
    return TW_OK;
}

static tw_status tabulate(tw_invocation *call, tw_value *out)
{
    ordering order = {0};
    if (call->named[0].categories != NULL && tw_value_is_text(&call->named[0])) {
        return tabulate_factor(call, out);
    }
    TW_CHECK(put_in_order(call, false, &order));
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, order.levels.count, out));
    out->labels = order.levels.labels;
    for (size_t level = 0; level < out->count; level++) {
        out->cells.numbers[level] = (double)(order.ends[level] - start_of(&order, level));
    }
    return TW_OK;
}

static tw_status which(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    size_t *places = NULL;
    size_t count = 0;
    if (!tw_value_is_logical(x)) {
        return tw_fail_at(x->expr->span, call->scope->err, "Values of TRUE or FALSE are needed here.");
    }
    TW_CHECK(tw_scope_spend(call->scope, call->expr, x->count));
    TW_CHECK(TW_NEW(call->scope->arena, places, x->count));
    for (size_t k = 0; k < x->count; k++) {
        places[count] = k;
        count += x->cells.numbers[k] == 1;
    }
    return as_positions(call, places, count, out);
}

static tw_status match(tw_invocation *call, tw_value *out)
{
    double otherwise = NAN;
    TW_CHECK(tw_call_number(call, 2, &otherwise));
    TW_CHECK(tw_value_match(call->scope, call->expr, call->named, out));
    for (size_t k = 0; k < out->count; k++) {
        out->cells.numbers[k] = isnan(out->cells.numbers[k]) ? otherwise : out->cells.numbers[k];
    }
    return TW_OK;
}

enum { UNIQUE, UNION, INTERSECTION, DIFFERENCE };

static tw_status as_set(tw_invocation *call, tw_value *out)
{
    const int variant = call->function->variant;
    tw_value x = call->named[0];
    tw_value first = {0};
    tw_value other = {0};
    size_t *places = NULL;
    size_t count = 0;
    TW_CHECK(variant == UNIQUE ? tw_call_need_column(call) : TW_OK);
    TW_CHECK(variant == UNION ? tw_value_concatenate(call->scope, call->expr, call->named, NULL, 2, false, &x)
                              : TW_OK);
    TW_CHECK(tw_value_match(call->scope, call->expr, (tw_value[]){x, x}, &first));
    TW_CHECK(variant > UNION ? tw_value_match(call->scope, call->expr, call->named, &other) : TW_OK);
    TW_CHECK(TW_NEW(call->scope->arena, places, x.count));
    for (size_t k = 0; k < x.count; k++) {
        places[count] = k;
        count += first.cells.numbers[k] == (double)k + 1 &&
                 (variant <= UNION || (isnan(other.cells.numbers[k]) != 0) == (variant == DIFFERENCE));
    }
    x.labels = NULL;
    return tw_value_take(call->scope, call->expr, &x, places, count, out);
}

enum { REVERSED, HEAD, TAIL };

static tw_status take_run(tw_invocation *call, tw_value *out)
{
    const int variant = call->function->variant;
    const tw_value *x = &call->named[0];
    const double all = (double)x->count;
    double wanted = variant == REVERSED ? all : 6;
    size_t *places = NULL;
    TW_CHECK(x->kind == TW_VALUE_LIST ? TW_OK : tw_value_need_vector(call->scope, x));
    TW_CHECK(variant != REVERSED ? tw_call_need_column(call) : TW_OK);
    TW_CHECK(tw_call_number(call, 1, &wanted));
    const size_t count = (size_t)fmin(fmax(wanted < 0 ? all + wanted : wanted, 0), all);
    TW_CHECK(TW_NEW(call->scope->arena, places, count));
    for (size_t k = 0; k < count; k++) {
        places[k] = variant == HEAD ? k : variant == TAIL ? x->count - count + k : count - 1 - k;
    }
    return tw_value_take(call->scope, call->expr, x, places, count, out);
}

const tw_builtin tw_set_functions[] = {
    {"sort", sort, {"x", "decreasing"}, 1, .variant = SORTED},
    {"order", sort, {"x", "decreasing"}, 1, .variant = ORDER},
    {"which.min", sort, {"x"}, 1, .variant = SMALLEST},
    {"which.max", sort, {"x"}, 1, .variant = LARGEST},
    {"rank", rank, {"x"}, .required = 1},
    {"table", tabulate, {"x"}, .required = 1},
    {"which", which, {"x"}, .required = 1},
    {"match", match, {"x", "table", "nomatch"}, .required = 2},
    {"unique", as_set, {"x"}, 1, .variant = UNIQUE},
    {"union", as_set, {"x", "y"}, 2, .variant = UNION},
    {"intersect", as_set, {"x", "y"}, 2, .variant = INTERSECTION},
    {"setdiff", as_set, {"x", "y"}, 2, .variant = DIFFERENCE},
    {"rev", take_run, {"x"}, 1, .variant = REVERSED},
    {"head", take_run, {"x", "n"}, 1, .variant = HEAD},
    {"tail", take_run, {"x", "n"}, 1, .variant = TAIL},
    {0},
};
