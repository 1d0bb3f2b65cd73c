/* Functions that build, reshape and convert vectors. */
#include <math.h>
#include <stdint.h>

#include "expr/builtin.h"

static tw_status concatenate(tw_invocation *call, tw_value *out)
{
    size_t parts = 0;
    size_t total = 0;
    for (size_t p = 0; p < call->count; p++) {
        total += call->rest[p].count;
        call->rest[parts] = call->rest[p];
        parts += call->rest[p].kind != TW_VALUE_NULL;
    }
    if (parts == 0) {
        return TW_OK;
    }
    tw_type type = TW_REAL;
    TW_CHECK(tw_value_unify(call->scope, call->rest, parts, &type));
    TW_CHECK(tw_value_new(call->scope, call->expr, type, total, out));
    for (size_t p = 0, place = 0; p < parts; p++) {
        for (size_t k = 0; k < call->rest[p].count; k++) {
            tw_value_copy_cell(out, place++, &call->rest[p], k);
        }
    }
    return TW_OK;
}

static tw_status make_list(tw_invocation *call, tw_value *out)
{
    *out = (tw_value){.kind = TW_VALUE_LIST, .count = call->count, .items = call->rest};
    TW_CHECK(TW_NEW(call->scope->arena, out->labels, call->count));
    for (size_t p = 0; p < call->count; p++) {
        out->labels[p] = call->expr->operands[p].label;
    }
    return TW_OK;
}

static tw_status as_is(tw_invocation *call, tw_value *out)
{
    *out = call->named[0];
    out->as_is = true;
    return TW_OK;
}

/* Leaves *out alone if the argument was not given. */
static tw_status read_count(const tw_invocation *call, size_t parameter, size_t least, size_t *out)
{
    const tw_value *value = &call->named[parameter];
    double number = 0;
    if (value->expr == NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_value_need_number(call->scope, value, &number));
    if (number < (double)least || number > TW_LONGEST_VECTOR || number != floor(number)) {
        return tw_fail_at(value->expr->span, call->scope->err,
                          "A whole number from %zu to %d is needed here.", least, TW_LONGEST_VECTOR);
    }
    *out = (size_t)number;
    return TW_OK;
}

static tw_status make_matrix(tw_invocation *call, tw_value *out)
{
    const tw_value *data = &call->named[0];
    size_t rows = 0;
    size_t columns = 0;
    size_t by_row = 0;
    TW_CHECK(tw_value_need_vector(call->scope, data));
    TW_CHECK(read_count(call, 1, 1, &rows));
    TW_CHECK(read_count(call, 2, 1, &columns));
    TW_CHECK(read_count(call, 3, 0, &by_row));
    rows = rows > 0 ? rows : data->count / (columns > 0 ? columns : 1);
    columns = columns > 0 || rows == 0 ? columns : data->count / rows;
    if (rows * columns == 0 || data->count == 0 || rows * columns % data->count != 0) {
        return tw_fail_at(call->expr->span, call->scope->err,
                          "%zu values do not fill a matrix of this shape.", data->count);
    }
    TW_CHECK(tw_value_new(call->scope, call->expr, data->cells.type, rows * columns, out));
    out->rows = rows;
    for (size_t k = 0; k < out->count; k++) {
        tw_value_copy_cell(out, k, data, by_row ? k % rows * columns + k / rows : k);
    }
    return TW_OK;
}

/* As in R, one number alone is the size of an identity matrix. */
static tw_status make_diagonal(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    const bool identity = x->count == 1 && call->named[1].expr == NULL;
    size_t size = x->count;
    size_t columns = 0;
    TW_CHECK(tw_value_need_numbers(call->scope, x));
    TW_CHECK(read_count(call, identity ? 0 : 1, 1, &size));
    TW_CHECK(read_count(call, 2, 1, &columns));
    if (x->rows > 0 || x->count == 0 || size % x->count != 0 || (columns > 0 && columns != size)) {
        return tw_fail_at(call->expr->span, call->scope->err,
                          "diag makes a square matrix from its size, or from the values of its diagonal.");
    }
    TW_CHECK(tw_value_new(call->scope, call->expr, identity ? TW_REAL : x->cells.type, size * size, out));
    out->rows = size;
    for (size_t k = 0; k < size; k++) {
        out->cells.numbers[k * (size + 1)] = identity ? 1 : x->cells.numbers[k % x->count];
    }
    return TW_OK;
}

static tw_status bind_vectors(tw_invocation *call, bool as_rows, tw_value *out)
{
    tw_type type = TW_REAL;
    tw_value line = {0};
    TW_CHECK(tw_value_unify(call->scope, call->rest, call->count, &type));
    TW_CHECK(tw_value_new_like(call->scope, call->expr, type, call->rest, call->count, &line));
    if (line.count == 0 || line.rows != 0) {
        return tw_fail_at(call->expr->span, call->scope->err, "%s needs vectors with something in them.",
                          call->expr->text);
    }
    TW_CHECK(tw_value_new(call->scope, call->expr, type, line.count * call->count, out));
    out->rows = as_rows ? call->count : line.count;
    for (size_t p = 0; p < call->count; p++) {
        for (size_t k = 0; k < line.count; k++) {
            tw_value_copy_cell(out, as_rows ? k * call->count + p : p * line.count + k, &call->rest[p], k);
        }
    }
    return TW_OK;
}

static tw_status bind_rows(tw_invocation *call, tw_value *out)
{
    return bind_vectors(call, true, out);
}

static tw_status bind_columns(tw_invocation *call, tw_value *out)
{
    TW_CHECK(bind_vectors(call, false, out));
    TW_CHECK(TW_NEW(call->scope->arena, out->labels, call->count));
    for (size_t p = 0; p < call->count; p++) {
        const tw_expr *column = &call->expr->operands[p];
        out->labels[p] = column->label == NULL && column->kind == TW_EXPR_NAME ? column->text : column->label;
    }
    return TW_OK;
}

static tw_status repeat(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    size_t times = 1;
    size_t each = 1;
    TW_CHECK(tw_value_need_vector(call->scope, x));
    TW_CHECK(read_count(call, 1, 0, &times));
    TW_CHECK(read_count(call, 2, 1, &each));
    const double count = fmin((double)x->count * (double)times * (double)each, INT32_MAX);
    TW_CHECK(tw_value_new(call->scope, call->expr, x->cells.type, (size_t)count, out));
    for (size_t k = 0; k < out->count; k++) {
        tw_value_copy_cell(out, k, x, k / each);
    }
    return TW_OK;
}

static tw_status sequence(tw_invocation *call, tw_value *out)
{
    double from = 0;
    double to = 0;
    TW_CHECK(tw_value_need_number(call->scope, &call->named[0], &from));
    TW_CHECK(tw_value_need_number(call->scope, &call->named[1], &to));
    double by = from <= to ? 1 : -1;
    TW_CHECK(call->named[2].expr != NULL ? tw_value_need_number(call->scope, &call->named[2], &by) : TW_OK);
    return tw_value_sequence(call->scope, call->expr, from, to, by, out);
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

static tw_status paste(tw_invocation *call, tw_value *out)
{
    const tw_value *given = &call->named[0];
    const char *separator = call->function->parameters[0] != NULL ? " " : "";
    if (given->expr != NULL) {
        if (!tw_value_is_text(given) || given->count != 1 || given->cells.texts[0] == NULL) {
            return tw_fail_at(given->expr->span, call->scope->err, "One string is needed here.");
        }
        separator = given->cells.texts[0];
    }
    return tw_value_paste(call->scope, call->expr, call->rest, call->count, separator, out);
}

const tw_builtin tw_vector_functions[] = {
    {"c", concatenate, .variadic = true},
    {"list", make_list, .variadic = true},
    {"I", as_is, {"x"}, .required = 1},
    {"matrix", make_matrix, {"data", "nrow", "ncol", "byrow"}, .required = 1},
    {"diag", make_diagonal, {"x", "nrow", "ncol"}, .required = 1},
    {"cbind", bind_columns, .variadic = true},
    {"rbind", bind_rows, .variadic = true},
    {"rep", repeat, {"x", "times", "each"}, .required = 1},
    {"seq", sequence, {"from", "to", "by"}, .required = 2},
    {"ifelse", choose_by_test, {"test", "yes", "no"}, .required = 3},
    {"is.na", is_missing, {"x"}, .required = 1},
    {"network.size", length, {"x"}, .required = 1},
    {"length", length, {"x"}, .required = 1},
    {"as.character", as_text, {"x"}, .required = 1},
    {"as.numeric", as_number, {"x"}, .required = 1},
    {"as.integer", as_number, {"x"}, .required = 1, .unary = trunc},
    {"paste", paste, {"sep"}, .variadic = true},
    {"paste0", paste, .variadic = true},
    {0},
};
