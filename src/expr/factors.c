/* Factors: text whose levels have an order of their own. */
#include <math.h>
#include <string.h>

#include "expr/builtin.h"

static tw_value labels_of(const tw_expr *expr, const char **labels, size_t count)
{
    return (tw_value){TW_VALUE_VECTOR, count, {.type = TW_TEXT, .texts = labels}, .expr = expr};
}

tw_status tw_value_to_codes(tw_scope *scope, tw_value *value)
{
    const tw_categories *categories = value->categories;
    if (categories == NULL || !tw_value_is_text(value)) {
        return TW_OK;
    }
    const tw_value sides[2] = {*value, labels_of(value->expr, categories->labels, categories->count)};
    tw_value codes = {0};
    TW_CHECK(tw_value_match(scope, value->expr, sides, &codes));
    value->cells = codes.cells;
    return TW_OK;
}

tw_status tw_value_levels(tw_scope *scope, const tw_value *value, tw_levels *out)
{
    tw_value codes = *value;
    TW_CHECK(tw_value_need_vector(scope, value));
    TW_CHECK(tw_scope_spend(scope, value->expr, 3 * value->count));
    TW_CHECK(tw_value_to_codes(scope, &codes));
    TW_CHECK(tw_column_levels(scope->arena, &codes.cells, codes.count, out));
    for (size_t level = 0; value->categories != NULL && level < out->count; level++) {
        out->labels[level] = value->categories->labels[(size_t)out->values[level] - 1];
    }
    return TW_OK;
}

/* From positions among the labels, which may be missing. Labels that are the same are one level. */
static tw_status make_factor(tw_invocation *call, const tw_value *positions, tw_value labels, bool found,
                             tw_value *out)
{
    tw_categories *categories = NULL;
    tw_value first = {0};
    TW_CHECK(tw_value_to_text(call->scope, &labels));
    TW_CHECK(tw_value_match(call->scope, call->expr, (tw_value[]){labels, labels}, &first));
    TW_CHECK(TW_NEW(call->scope->arena, categories, 1));
    TW_CHECK(TW_NEW(call->scope->arena, categories->labels, labels.count));
    categories->found = found;
    for (size_t k = 0; k < labels.count; k++) {
        categories->labels[categories->count] = labels.cells.texts[k];
        categories->count += labels.cells.texts[k] != NULL && first.cells.numbers[k] == (double)k + 1;
    }
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_TEXT, positions->count, out));
    out->categories = categories;
    for (size_t k = 0; k < out->count; k++) {
        const double position = positions->cells.numbers[k];
        out->cells.texts[k] = isnan(position) ? NULL : labels.cells.texts[(size_t)position - 1];
    }
    return TW_OK;
}

/* Takes the argument `labels` in their place, if it was given. */
static tw_status read_labels(const tw_invocation *call, size_t count, tw_value *labels)
{
    const tw_value *given = &call->named[2];
    if (given->kind == TW_VALUE_NULL) {
        return TW_OK;
    }
    *labels = *given;
    return given->kind == TW_VALUE_VECTOR && given->count == count
               ? TW_OK
               : tw_fail_at(given->expr->span, call->scope->err, "Give a label for each of the %zu levels.",
                            count);
}

/* Those that occur, as text. */
static tw_status find_levels(const tw_invocation *call, const tw_value *x, tw_value *out)
{
    tw_levels levels = {0};
    TW_CHECK(tw_value_levels(call->scope, x, &levels));
    *out = labels_of(call->expr, levels.labels, levels.count);
    return TW_OK;
}

static tw_status factor(tw_invocation *call, tw_value *out)
{
    tw_value sides[2] = {call->named[0], call->named[1]};
    tw_value positions = {0};
    const bool found = sides[1].expr == NULL;
    TW_CHECK(found ? find_levels(call, &sides[0], &sides[1]) : TW_OK);
    TW_CHECK(found ? tw_value_to_text(call->scope, &sides[0]) : TW_OK);
    TW_CHECK(tw_value_match(call->scope, call->expr, sides, &positions));
    TW_CHECK(read_labels(call, sides[1].count, &sides[1]));
    return make_factor(call, &positions, sides[1], found, out);
}

/* A factor keeps the levels that do not occur. */
static tw_status as_factor(tw_invocation *call, tw_value *out)
{
    *out = call->named[0];
    return out->categories != NULL && tw_value_is_text(out) ? TW_OK : factor(call, out);
}

static tw_status need_factor(const tw_invocation *call)
{
    return call->named[0].categories != NULL ? TW_OK
                                             : tw_fail_at(call->named[0].expr->span, call->scope->err,
                                                          "A factor is needed here. Put factor() around it.");
}

static tw_status list_levels(tw_invocation *call, tw_value *out)
{
    TW_CHECK(need_factor(call));
    *out = labels_of(call->expr, call->named[0].categories->labels, call->named[0].categories->count);
    return TW_OK;
}

static tw_status relevel(tw_invocation *call, tw_value *out)
{
    tw_value parts[2] = {call->named[1]};
    tw_value position = call->named[1];
    tw_value labels = {0};
    tw_value codes = call->named[0];
    TW_CHECK(list_levels(call, &parts[1]));
    TW_CHECK(tw_value_is_text(&position) ? tw_value_match(call->scope, call->expr, parts, &position) : TW_OK);
    const double first =
        tw_value_is_numeric(&position) && position.count == 1 ? position.cells.numbers[0] : NAN;
    if (!(first >= 1 && first <= (double)parts[1].count)) {
        return tw_fail_at(call->named[1].expr->span, call->scope->err,
                          "This must be one of the levels, in quotes, or its position.");
    }
    parts[0] = tw_value_item(&parts[1], (size_t)first - 1);
    TW_CHECK(tw_value_concatenate(call->scope, call->expr, parts, NULL, 2, false, &labels));
    TW_CHECK(tw_value_match(call->scope, call->expr, (tw_value[]){codes, labels}, &codes));
    return make_factor(call, &codes, labels, call->named[0].categories->found, out);
}

static tw_status all_levels(const tw_invocation *call, const tw_value *x, tw_value *out)
{
    if (x->categories == NULL) {
        return find_levels(call, x, out);
    }
    *out = labels_of(call->expr, x->categories->labels, x->categories->count);
    return TW_OK;
}

/* Every combination of the levels, the first factor's varying fastest. */
static tw_status interact(tw_invocation *call, tw_value *out)
{
    const char *separator = ".";
    tw_value labels = {0};
    tw_value joined = {0};
    TW_CHECK(tw_call_string(call, 0, &separator));
    TW_CHECK(all_levels(call, &call->rest[0], &labels));
    for (size_t p = 1; p < call->count; p++) {
        tw_value own = {0};
        tw_value sides[2] = {0};
        TW_CHECK(all_levels(call, &call->rest[p], &own));
        for (int s = 0; s < 2; s++) {
            TW_CHECK(tw_value_new(call->scope, call->expr, TW_TEXT, labels.count * own.count, &sides[s]));
            for (size_t k = 0; k < sides[s].count; k++) {
                tw_value_copy_cell(&sides[s], k, s == 0 ? &labels : &own, s == 0 ? k : k / labels.count);
            }
        }
        TW_CHECK(tw_value_paste(call->scope, call->expr, sides, 2, separator, &labels));
    }
    TW_CHECK(tw_value_paste(call->scope, call->expr, call->rest, call->count, separator, &joined));
    TW_CHECK(tw_value_match(call->scope, call->expr, (tw_value[]){joined, labels}, &joined));
    return make_factor(call, &joined, labels, true, out);
}

/* How many of the rising breaks are at most x, or `strictly` under it. */
static size_t breaks_below(const tw_value *breaks, double x, bool strictly)
{
    size_t low = 0;
    for (size_t high = breaks->count; low < high;) {
        const size_t middle = (low + high) / 2;
        const bool below = strictly ? breaks->cells.numbers[middle] < x : breaks->cells.numbers[middle] <= x;
        low = below ? middle + 1 : low;
        high = below ? high : middle;
    }
    return low;
}

static tw_status find_interval(tw_invocation *call, tw_value *out)
{
    const tw_value *breaks = &call->named[1];
    TW_CHECK(tw_value_need_numbers(call->scope, &call->named[0]));
    TW_CHECK(tw_value_need_numbers(call->scope, breaks));
    for (size_t k = 0; k < breaks->count; k++) {
        if (!(breaks->cells.numbers[k] >= breaks->cells.numbers[k - (k > 0)])) {
            return tw_fail_at(breaks->expr->span, call->scope->err,
                              "These must be in rising order, and none missing.");
        }
    }
    TW_CHECK(tw_value_new_like(call->scope, call->expr, TW_REAL, call->named, 1, out));
    for (size_t k = 0; k < out->count; k++) {
        const double x = call->named[0].cells.numbers[k];
        out->cells.numbers[k] = isnan(x) ? x : (double)breaks_below(breaks, x, false);
    }
    return TW_OK;
}

/* Equal intervals over the range, whose ends are moved out by a thousandth of it, as in R. */
static tw_status spread_breaks(tw_invocation *call, tw_value *out)
{
    size_t intervals = 0;
    double low = NAN;
    double high = NAN;
    TW_CHECK(tw_call_count(call, 1, 2, &intervals));
    for (size_t k = 0; k < call->named[0].count; k++) {
        low = fmin(low, call->named[0].cells.numbers[k]);
        high = fmax(high, call->named[0].cells.numbers[k]);
    }
    if (!(high > low) || !isfinite(high - low)) {
        return tw_fail_at(call->expr->span, call->scope->err,
                          "The values must be finite and not all the same, or give the breaks themselves.");
    }
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, intervals + 1, out));
    for (size_t k = 0; k < intervals; k++) {
        out->cells.numbers[k] = low + (double)k * ((high - low) / (double)intervals);
    }
    out->cells.numbers[0] = low - (high - low) / 1000;
    out->cells.numbers[intervals] = high + (high - low) / 1000;
    return TW_OK;
}

static tw_status read_breaks(tw_invocation *call, tw_value *out)
{
    const tw_value *given = &call->named[1];
    tw_levels distinct = {0};
    TW_CHECK(tw_value_need_numbers(call->scope, given));
    if (given->count == 1) {
        return spread_breaks(call, out);
    }
    TW_CHECK(tw_value_levels(call->scope, given, &distinct));
    *out = (tw_value){
        TW_VALUE_VECTOR, distinct.count, {.type = TW_REAL, .numbers = distinct.values}, .expr = given->expr};
    return distinct.count == given->count && given->count > 1
               ? TW_OK
               : tw_fail_at(given->expr->span, call->scope->err,
                            "The breaks must be two or more different numbers, none missing.");
}

/* With as many digits as tell the breaks apart. */
static tw_status spell_breaks(tw_invocation *call, const tw_value *breaks, tw_value *out)
{
    enum { MOST_DIGITS = 17 };
    size_t digits = 3;
    TW_CHECK(tw_call_count(call, 5, 1, &digits));
    digits = digits < MOST_DIGITS ? digits : MOST_DIGITS;
    for (bool distinct = false; !distinct && digits <= MOST_DIGITS; digits++) {
        TW_CHECK(tw_value_new(call->scope, call->expr, TW_TEXT, breaks->count, out));
        const char **texts = out->cells.texts;
        distinct = true;
        for (size_t k = 0; k < breaks->count && distinct; k++) {
            const double x = breaks->cells.numbers[k] + 0.0; /* never -0 */
                                                             /* R pads Inf to the width of -Inf. */
            texts[k] = x < 0 ? "-Inf" : breaks->cells.numbers[0] == -INFINITY ? " Inf" : "Inf";
            TW_CHECK(isfinite(x) ? tw_printf(call->scope->arena, &texts[k], "%.*g", (int)digits, x) : TW_OK);
            distinct = k == 0 || strcmp(texts[k], texts[k - 1]) != 0;
        }
    }
    return TW_OK;
}

static tw_status name_intervals(tw_invocation *call, const tw_value *breaks, bool right, bool closed,
                                tw_value *out)
{
    TW_CHECK(spell_breaks(call, breaks, out));
    const char **texts = out->cells.texts;
    out->count--;
    for (size_t k = 0; k < out->count; k++) {
        const char *pair[] = {texts[k], texts[k + 1]};
        TW_CHECK(tw_printf(call->scope->arena, &texts[k], "%c%s,%s%c",
                           !right || (closed && k == 0) ? '[' : '(', pair[0], pair[1],
                           right || (closed && k + 1 == out->count) ? ']' : ')'));
    }
    return TW_OK;
}

static tw_status cut(tw_invocation *call, tw_value *out)
{
    const tw_value *given = &call->named[2];
    tw_value breaks = {0};
    tw_value positions = {0};
    tw_value labels = {0};
    bool closed = false;
    bool right = true;
    TW_CHECK(tw_value_need_numbers(call->scope, &call->named[0]));
    TW_CHECK(read_breaks(call, &breaks));
    TW_CHECK(tw_call_flag(call, 3, &closed));
    TW_CHECK(tw_call_flag(call, 4, &right));
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, call->named[0].count, &positions));
    for (size_t k = 0; k < positions.count; k++) {
        const double x = call->named[0].cells.numbers[k];
        const bool at_end = closed && x == breaks.cells.numbers[right ? 0 : breaks.count - 1];
        const size_t below = breaks_below(&breaks, x, right != at_end);
        positions.cells.numbers[k] = below > 0 && below < breaks.count ? (double)below : NAN;
    }
    if (tw_value_is_logical(given) && given->count == 1 && given->cells.numbers[0] == 0) {
        *out = positions;
        return TW_OK;
    }
    TW_CHECK(given->kind == TW_VALUE_NULL ? name_intervals(call, &breaks, right, closed, &labels)
                                          : read_labels(call, breaks.count - 1, &labels));
    return make_factor(call, &positions, labels, false, out);
}

const tw_builtin tw_factor_functions[] = {
    {"factor", factor, {"x", "levels", "labels"}, .required = 1},
    {"as.factor", as_factor, {"x"}, .required = 1},
    {"levels", list_levels, {"x"}, .required = 1},
    {"relevel", relevel, {"x", "ref"}, .required = 2},
    {"interaction", interact, {"sep"}, 1, .variadic = true},
    {"cut", cut, {"x", "breaks", "labels", "include.lowest", "right", "dig.lab"}, .required = 2},
    {"findInterval", find_interval, {"x", "vec"}, .required = 2},
    {0},
};
