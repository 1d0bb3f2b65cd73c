/* Functions that make matrices, or read their shape. */
#include "expr/builtin.h"

static tw_status make_matrix(tw_invocation *call, tw_value *out)
{
    const tw_value *data = &call->named[0];
    size_t rows = 0;
    size_t columns = 0;
    size_t by_row = 0;
    TW_CHECK(tw_value_need_vector(call->scope, data));
    TW_CHECK(tw_call_count(call, 1, 1, &rows));
    TW_CHECK(tw_call_count(call, 2, 1, &columns));
    TW_CHECK(tw_call_count(call, 3, 0, &by_row));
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
    TW_CHECK(tw_call_count(call, identity ? 0 : 1, 1, &size));
    TW_CHECK(tw_call_count(call, 2, 1, &columns));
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
    for (size_t p = 0; p < call->count; p++) {
        TW_CHECK(tw_value_to_codes(call->scope, &call->rest[p]));
    }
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
    size_t naming = 1;
    TW_CHECK(tw_call_count(call, 0, 0, &naming));
    TW_CHECK(bind_vectors(call, false, out));
    out->labels = call->labels;
    for (size_t p = 0; p < call->count; p++) {
        const tw_expr *column = call->rest[p].expr;
        if (out->labels[p] == NULL && naming > (column->kind == TW_EXPR_NAME ? 0 : 1)) {
            TW_CHECK(tw_expr_name(call->scope->arena, column, &out->labels[p]));
        }
    }
    return TW_OK;
}

static tw_status transpose(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    const size_t rows = x->rows > 0 ? x->rows : x->count;
    TW_CHECK(tw_value_need_vector(call->scope, x));
    TW_CHECK(tw_value_new(call->scope, call->expr, x->cells.type, x->count, out));
    out->rows = rows > 0 ? x->count / rows : 0;
    for (size_t k = 0; rows > 0 && k < x->count; k++) {
        tw_value_copy_cell(out, k / rows + k % rows * out->rows, x, k);
    }
    return TW_OK;
}

static tw_status need_matrix(const tw_invocation *call)
{
    return call->named[0].rows > 0
               ? TW_OK
               : tw_fail_at(call->expr->span, call->scope->err, "%s needs a matrix.", call->function->name);
}

enum { ROW, COLUMN, UPPER, LOWER };

static tw_status describe_cells(tw_invocation *call, tw_value *out)
{
    const int variant = call->function->variant;
    bool diagonal = false;
    TW_CHECK(need_matrix(call));
    TW_CHECK(tw_call_flag(call, 1, &diagonal));
    TW_CHECK(tw_value_new(call->scope, call->expr, variant < UPPER ? TW_REAL : TW_LOGICAL,
                          call->named[0].count, out));
    out->rows = call->named[0].rows;
    for (size_t k = 0; k < out->count; k++) {
        const size_t at[] = {[ROW] = k % out->rows, [COLUMN] = k / out->rows};
        const bool inside = at[ROW] == at[COLUMN] ? diagonal : (at[ROW] < at[COLUMN]) == (variant == UPPER);
        out->cells.numbers[k] = (double)(variant < UPPER ? at[variant] + 1 : inside);
    }
    return TW_OK;
}

enum { SUMS, MEANS };

static tw_status sum_rows(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    bool skip_missing = false;
    TW_CHECK(need_matrix(call));
    TW_CHECK(tw_value_need_numbers(call->scope, x));
    TW_CHECK(tw_call_flag(call, 1, &skip_missing));
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, x->rows, out));
    for (size_t row = 0; row < x->rows; row++) {
        double count = 0;
        for (size_t k = row; k < x->count; k += x->rows) {
            if (!skip_missing || !tw_cell_is_missing(&x->cells, k)) {
                out->cells.numbers[row] += x->cells.numbers[k];
                count++;
            }
        }
        out->cells.numbers[row] /= call->function->variant == MEANS ? count : 1;
    }
    return TW_OK;
}

const tw_builtin tw_matrix_functions[] = {
    {"matrix", make_matrix, {"data", "nrow", "ncol", "byrow"}, .required = 1},
    {"diag", make_diagonal, {"x", "nrow", "ncol"}, .required = 1},
    {"cbind", bind_columns, {"deparse.level"}, .variadic = true},
    {"rbind", bind_rows, {"deparse.level"}, .variadic = true},
    {"t", transpose, {"x"}, .required = 1},
    {"row", describe_cells, {"x"}, 1, .variant = ROW},
    {"col", describe_cells, {"x"}, 1, .variant = COLUMN},
    {"upper.tri", describe_cells, {"x", "diag"}, 1, .variant = UPPER},
    {"lower.tri", describe_cells, {"x", "diag"}, 1, .variant = LOWER},
    {"rowSums", sum_rows, {"x", "na.rm"}, 1, .variant = SUMS},
    {"rowMeans", sum_rows, {"x", "na.rm"}, 1, .variant = MEANS},
    {0},
};
