/* Functions that build, reshape and convert vectors. */
#include <math.h>
#include <stdint.h>

#include "expr/builtin.h"

/* The parts of c(): its vectors, or the items of the list that it makes. */
typedef struct {
    tw_value *items;
    const char **labels;
    size_t count, capacity[2];
    size_t cells;
    bool named;
} pieces;

static tw_status add_piece(tw_scope *scope, const tw_value *part, const char *label, pieces *self)
{
    TW_CHECK(tw_scope_spend(scope, part->expr, sizeof *part / sizeof(double)));
    TW_CHECK(TW_RESERVE(scope->arena, self->items, self->capacity[0], self->count + 1));
    TW_CHECK(TW_RESERVE(scope->arena, self->labels, self->capacity[1], self->count + 1));
    self->items[self->count] = *part;
    self->labels[self->count++] = label;
    self->cells += part->count;
    self->named |= label != NULL || (part->labels != NULL && part->rows == 0);
    return TW_OK;
}

/* Lists are opened to that depth, and so are vectors if `singly`. */
static tw_status add_pieces(tw_scope *scope, const tw_value *part, const char *label, int depth, bool singly,
                            pieces *self)
{
    TW_CHECK(tw_scope_spend(scope, part->expr, 1));
    if (depth == 0 || !(part->kind == TW_VALUE_LIST || (singly && part->kind == TW_VALUE_VECTOR))) {
        return part->kind != TW_VALUE_NULL || depth == 0 ? add_piece(scope, part, label, self) : TW_OK;
    }
    for (size_t k = 0; k < part->count; k++) {
        const tw_value item = tw_value_item(part, k);
        TW_CHECK(add_pieces(scope, &item, part->labels != NULL && part->rows == 0 ? part->labels[k] : label,
                            depth - 1, singly, self));
    }
    return TW_OK;
}

static tw_status join_pieces(tw_scope *scope, const tw_expr *expr, const pieces *self, tw_value *out)
{
    tw_type type = TW_REAL;
    TW_CHECK(tw_value_unify(scope, self->items, self->count, &type));
    TW_CHECK(tw_value_new(scope, expr, type, self->cells, out));
    TW_CHECK(self->named ? TW_NEW(scope->arena, out->labels, out->count) : TW_OK);
    out->categories = self->items[0].categories;
    for (size_t p = 0, place = 0; p < self->count; p++) {
        const tw_value *part = &self->items[p];
        /* Parts of one factor are that factor. */
        out->categories =
            part->categories == out->categories && tw_value_is_text(part) ? out->categories : NULL;
        for (size_t k = 0; k < part->count; k++, place++) {
            tw_value_copy_cell(out, place, part, k);
            if (self->named) {
                out->labels[place] = self->labels[p] == NULL && part->labels != NULL && part->rows == 0
                                         ? part->labels[k]
                                         : self->labels[p];
            }
        }
    }
    return TW_OK;
}

tw_status tw_value_concatenate(tw_scope *scope, const tw_expr *expr, const tw_value *parts,
                               const char **labels, size_t count, bool deep, tw_value *out)
{
    pieces all = {0};
    bool list = false;
    for (size_t p = 0; p < count && !deep; p++) {
        list |= parts[p].kind != TW_VALUE_NULL && parts[p].kind != TW_VALUE_VECTOR;
    }
    for (size_t p = 0; p < count; p++) {
        TW_CHECK(add_pieces(scope, &parts[p], labels != NULL ? labels[p] : NULL,
                            deep ? TW_DEEPEST_EXPRESSION : 1, list, &all));
    }
    *out = (tw_value){.kind = list ? TW_VALUE_LIST : TW_VALUE_NULL,
                      .count = all.count,
                      .items = all.items,
                      .labels = all.labels,
                      .expr = expr};
    return list || all.count == 0 ? TW_OK : join_pieces(scope, expr, &all, out);
}

static tw_status concatenate(tw_invocation *call, tw_value *out)
{
    return tw_value_concatenate(call->scope, call->expr, call->rest, call->labels, call->count, false, out);
}

static tw_status flatten(tw_invocation *call, tw_value *out)
{
    return tw_value_concatenate(call->scope, call->expr, call->named, NULL, 1, true, out);
}

static tw_status make_list(tw_invocation *call, tw_value *out)
{
    *out = (tw_value){.kind = TW_VALUE_LIST,
                      .count = call->count,
                      .items = call->rest,
                      .labels = call->labels,
                      .expr = call->expr};
    return TW_OK;
}

static tw_status identity(tw_invocation *call, tw_value *out)
{
    *out = call->named[0];
    return TW_OK;
}

static tw_status give_title(tw_invocation *call, tw_value *out)
{
    *out = call->named[0];
    return tw_call_string(call, 1, &out->title);
}

static tw_status list_names(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    if (x->labels != NULL && x->rows == 0) {
        *out =
            (tw_value){TW_VALUE_VECTOR, x->count, {.type = TW_TEXT, .texts = x->labels}, .expr = call->expr};
    }
    return TW_OK;
}

static tw_status as_is(tw_invocation *call, tw_value *out)
{
    *out = call->named[0];
    out->as_is = true;
    return TW_OK;
}

/* Each cell as often as `times` says for it. */
static tw_status repeat_unevenly(tw_invocation *call, tw_value *out)
{
    const tw_value *times = &call->named[1];
    double total = 0;
    bool valid = tw_value_is_numeric(times) && times->count == call->named[0].count &&
                 call->named[2].expr == NULL && call->named[3].expr == NULL;
    for (size_t k = 0; valid && k < times->count; k++) {
        valid = times->cells.numbers[k] >= 0 && times->cells.numbers[k] == floor(times->cells.numbers[k]);
        total += times->cells.numbers[k];
    }
    if (!valid) {
        return tw_fail_at(times->expr->span, call->scope->err, "Give one count, or one for each value.");
    }
    TW_CHECK(tw_value_new(call->scope, call->expr, call->named[0].cells.type, (size_t)fmin(total, INT32_MAX),
                          out));
    out->categories = call->named[0].categories;
    for (size_t k = 0, place = 0; k < times->count; k++) {
        for (size_t left = (size_t)times->cells.numbers[k]; left > 0; left--) {
            tw_value_copy_cell(out, place++, &call->named[0], k);
        }
    }
    return TW_OK;
}

static tw_status repeat(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    size_t times = 1;
    size_t each = 1;
    TW_CHECK(tw_value_need_vector(call->scope, x));
    if (call->named[1].count > 1) {
        return repeat_unevenly(call, out);
    }
    TW_CHECK(tw_call_count(call, 1, 0, &times));
    TW_CHECK(tw_call_count(call, 2, 1, &each));
    size_t count = (size_t)fmin((double)x->count * (double)times * (double)each, INT32_MAX);
    TW_CHECK(x->count > 0 ? tw_call_count(call, 3, 0, &count) : TW_OK);
    TW_CHECK(tw_value_new(call->scope, call->expr, x->cells.type, count, out));
    out->categories = x->categories;
    for (size_t k = 0; k < out->count; k++) {
        tw_value_copy_cell(out, k, x, k / each);
    }
    return TW_OK;
}

static tw_status count_off(tw_invocation *call, double from, double by, size_t count, tw_value *out)
{
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, count, out));
    for (size_t k = 0; k < count; k++) {
        out->cells.numbers[k] = from + (double)k * by;
    }
    return TW_OK;
}

enum { ALONG, UP_TO };

static tw_status positions(tw_invocation *call, tw_value *out)
{
    size_t count = call->named[0].count;
    TW_CHECK(call->function->variant == UP_TO ? tw_call_count(call, 0, 0, &count) : TW_OK);
    return count_off(call, 1, 1, count, out);
}

static tw_status sequence(tw_invocation *call, tw_value *out)
{
    double from = 1;
    double to = NAN;
    double by = NAN;
    size_t count = 0;
    TW_CHECK(tw_call_number(call, 0, &from));
    TW_CHECK(tw_call_number(call, 1, &to));
    TW_CHECK(tw_call_number(call, 2, &by));
    TW_CHECK(tw_call_count(call, 3, 1, &count));
    if (count > 0 ? !isnan(to) && (!isnan(by) || call->named[0].expr == NULL) : isnan(to) && !isnan(by)) {
        return tw_fail_at(call->expr->span, call->scope->err,
                          "Give seq its start, and two of 'to', 'by' and 'length.out'.");
    }
    if (count > 0) {
        by = !isnan(to) && count > 1 ? (to - from) / (double)(count - 1) : isnan(by) ? 1 : by;
        TW_CHECK(count_off(call, from, by, count, out));
        out->cells.numbers[count - 1] = !isnan(to) && count > 1 ? to : out->cells.numbers[count - 1];
        return TW_OK;
    }
    if (isnan(to)) {
        to = from;
        from = 1;
    }
    return tw_value_sequence(call->scope, call->expr, from, to, !isnan(by) ? by : from <= to ? 1 : -1, out);
}

static tw_status keep_factor(tw_invocation *call, tw_value values, tw_value *out)
{
    tw_value codes = values;
    codes.categories = out->categories = call->named[0].categories;
    TW_CHECK(tw_value_to_codes(call->scope, &codes));
    for (size_t k = 0; k < values.count; k++) {
        if (tw_cell_is_missing(&codes.cells, k) && values.cells.texts[k] != NULL) {
            return tw_fail_at(call->expr->span, call->scope->err,
                              "'%.80s' is no level of this factor. Put as.character() around the factor.",
                              values.cells.texts[k]);
        }
    }
    return TW_OK;
}

static tw_status replace(tw_invocation *call, tw_value *out)
{
    tw_value parts[2] = {call->named[0], call->named[2]};
    tw_type type = TW_REAL;
    size_t *places = NULL;
    size_t count = 0;
    TW_CHECK(tw_value_unify(call->scope, parts, 2, &type));
    const tw_status status =
        tw_value_pick(call->scope, &call->named[1], parts[0].count, "values", &places, &count);
    TW_CHECK(status == TW_BAD_INPUT ? tw_point_at(call->named[1].expr->span, call->scope->err) : status);
    if (parts[1].count != 1 && parts[1].count != count) {
        return tw_fail_at(call->expr->span, call->scope->err, "This puts %zu values in %zu places.",
                          parts[1].count, count);
    }
    TW_CHECK(tw_value_new_like(call->scope, call->expr, type, parts, 1, out));
    for (size_t k = 0; k < out->count; k++) {
        tw_value_copy_cell(out, k, &parts[0], k);
    }
    for (size_t k = 0; k < count; k++) {
        tw_value_copy_cell(out, places[k], &parts[1], k);
    }
    return tw_value_is_text(&call->named[0]) ? keep_factor(call, parts[1], out) : TW_OK;
}

static tw_status choose_by_test(tw_invocation *call, tw_value *out)
{
    const tw_value *test = &call->named[0];
    tw_type type = TW_REAL;
    TW_CHECK(tw_value_need_numbers(call->scope, test));
    TW_CHECK(tw_value_unify(call->scope, &call->named[1], 2, &type));
    TW_CHECK(tw_value_new_like(call->scope, call->expr, type, call->named, 3, out));
    for (size_t k = 0; k < out->count; k++) {
        const double truth = test->cells.numbers[k % test->count];
        if (!isnan(truth)) {
            tw_value_copy_cell(out, k, &call->named[truth != 0 ? 1 : 2], k);
        } else if (type != TW_TEXT) {
            out->cells.numbers[k] = NAN;
        }
    }
    return TW_OK;
}

static tw_status is_missing(tw_invocation *call, tw_value *out)
{
    TW_CHECK(tw_value_new_like(call->scope, call->expr, TW_LOGICAL, call->named, 1, out));
    for (size_t k = 0; k < out->count; k++) {
        out->cells.numbers[k] = tw_cell_is_missing(&call->named[0].cells, k);
    }
    return TW_OK;
}

static tw_status length(tw_invocation *call, tw_value *out)
{
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, 1, out));
    out->cells.numbers[0] = (double)call->named[0].count;
    return TW_OK;
}

static tw_status as_text(tw_invocation *call, tw_value *out)
{
    return tw_value_paste(call->scope, call->expr, call->named, 1, "", out);
}

static tw_status as_number(tw_invocation *call, tw_value *out)
{
    const tw_column *x = &call->named[0].cells;
    TW_CHECK(tw_value_to_codes(call->scope, &call->named[0]));
    TW_CHECK(tw_value_new_like(call->scope, call->expr, TW_REAL, call->named, 1, out));
    for (size_t k = 0; k < out->count; k++) {
        double number = x->type != TW_TEXT ? x->numbers[k] : NAN;
        if (x->type == TW_TEXT && x->texts[k] != NULL && !tw_parse_number(x->texts[k], &number)) {
            return tw_fail_at(call->expr->span, call->scope->err, "'%.80s' is not a number.", x->texts[k]);
        }
        out->cells.numbers[k] = call->function->unary != NULL ? call->function->unary(number) : number;
    }
    return TW_OK;
}

static double truth_of(double x)
{
    return isnan(x) ? x : x != 0;
}

static tw_status as_logical(tw_invocation *call, tw_value *out)
{
    TW_CHECK(tw_value_need_numbers(call->scope, &call->named[0]));
    TW_CHECK(as_number(call, out));
    out->cells.type = TW_LOGICAL;
    return TW_OK;
}

static tw_status ask_network(tw_invocation *call, tw_value *out)
{
    return tw_network_attribute(call->scope, &call->named[0],
                                call->named[1].expr != NULL ? &call->named[1] : NULL, out);
}

static tw_status name_nodes(tw_invocation *call, tw_value *out)
{
    const char *name = "vertex.names";
    return tw_network_attribute(
        call->scope, &call->named[0],
        &(tw_value){TW_VALUE_VECTOR, 1, {.type = TW_TEXT, .texts = &name}, .expr = call->expr}, out);
}

const tw_builtin tw_vector_functions[] = {
    {"c", concatenate, .variadic = true},
    {"list", make_list, .variadic = true},
    {"unlist", flatten, {"x"}, .required = 1},
    {"I", as_is, {"x"}, .required = 1},
    {"identity", identity, {"x"}, .required = 1},
    {"structure", give_title, {".Data", "name"}, .required = 2},
    {"names", list_names, {"x"}, .required = 1},
    {"rep", repeat, {"x", "times", "each", "length.out"}, .required = 1},
    {"seq", sequence, {"from", "to", "by", "length.out"}, .required = 0},
    {"seq_along", positions, {"along.with"}, 1, .variant = ALONG},
    {"seq_len", positions, {"length.out"}, 1, .variant = UP_TO},
    {"replace", replace, {"x", "list", "values"}, .required = 3},
    {"ifelse", choose_by_test, {"test", "yes", "no"}, .required = 3},
    {"is.na", is_missing, {"x"}, .required = 1},
    {"length", length, {"x"}, .required = 1},
    {"as.character", as_text, {"x"}, .required = 1},
    {"as.numeric", as_number, {"x"}, .required = 1},
    {"as.double", as_number, {"x"}, .required = 1},
    {"as.integer", as_number, {"x"}, .required = 1, .unary = trunc},
    {"as.logical", as_logical, {"x"}, .required = 1, .unary = truth_of},
    {"network.size", length, {"x"}, .required = 1},
    {"get.vertex.attribute", ask_network, {"x", "attrname"}, .required = 2},
    {"list.vertex.attributes", ask_network, {"x"}, .required = 1},
    {"network.vertex.names", name_nodes, {"x"}, .required = 1},
    {0},
};
