/* Picking from vectors, matrices and lists. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "expr/builtin.h"

static tw_status check_index(const tw_value *index, size_t count, const char *things, tw_error *err)
{
    const bool logical = tw_value_is_logical(index);
    if (!tw_value_is_numeric(index)) {
        return tw_fail(err, TW_BAD_INPUT, "Pick %s by position, or with TRUE and FALSE.", things);
    }
    if (logical && (index->count == 0 || (index->count > 1 && index->count > count))) {
        return tw_fail(err, TW_BAD_INPUT, "There are %zu %s, but %zu values of TRUE or FALSE.", count, things,
                       index->count);
    }
    for (size_t k = 0; k < index->count; k++) {
        const double position = index->cells.numbers[k];
        if ((position < 0) != (index->cells.numbers[0] < 0)) {
            return tw_fail(err, TW_BAD_INPUT,
                           "Positive and negative positions cannot be mixed. To drop a range, write -(1:3).");
        }
        if (logical ? isnan(position)
                    : position != floor(position) || position == 0 || fabs(position) > (double)count) {
            return tw_fail(err, TW_BAD_INPUT, "There is no position %s among the %zu %s, which count from 1.",
                           tw_number_name(fabs(position)).text, count, things);
        }
    }
    return TW_OK;
}

tw_status tw_value_pick(tw_scope *scope, const tw_value *index, size_t count, const char *things,
                        size_t **places, size_t *picked)
{
    TW_CHECK(check_index(index, count, things, scope->err));
    const double *positions = index->cells.numbers;
    const bool logical = tw_value_is_logical(index);
    const bool listed = !logical && (index->count == 0 || positions[0] > 0);
    const size_t room = listed ? index->count : count;
    size_t *found = NULL;
    TW_CHECK(TW_NEW(scope->arena, found, room));
    scope->cells += room;
    for (size_t k = 0; k < index->count && !logical && !listed; k++) {
        found[(size_t)-positions[k] - 1] = 1; /* marks it as dropped, until the loop below gets there */
    }
    *picked = 0;
    for (size_t k = 0; k < room && index->count > 0; k++) {
        if (logical ? positions[k % index->count] != 0 : found[k] == 0) {
            found[(*picked)++] = listed ? (size_t)positions[k] - 1 : k;
        }
    }
    *places = found;
    return TW_OK;
}

tw_status tw_value_take(tw_scope *scope, const tw_expr *expr, const tw_value *from, const size_t *places,
                        size_t count, tw_value *out)
{
    const bool named = from->labels != NULL && from->rows == 0;
    tw_value *items = NULL;
    tw_value names = {0};
    TW_CHECK(from->kind == TW_VALUE_LIST ? tw_value_new_list(scope, expr, count, &items, out)
                                         : tw_value_new(scope, expr, from->cells.type, count, out));
    TW_CHECK(named ? tw_value_new(scope, expr, TW_TEXT, count, &names) : TW_OK);
    out->labels = names.cells.texts;
    out->categories = from->categories;
    for (size_t k = 0; k < count; k++) {
        if (items != NULL) {
            items[k] = from->items[places[k]];
        } else {
            tw_value_copy_cell(out, k, from, places[k]);
        }
        if (named) {
            out->labels[k] = from->labels[places[k]];
        }
    }
    return TW_OK;
}

/* Turns names into their positions among the labels, which may be NULL. */
static tw_status find_names(tw_scope *scope, const char **labels, size_t count, tw_value *index)
{
    const tw_column known = {.type = TW_TEXT, .texts = labels};
    const tw_value sides[2] = {*index,
                               {TW_VALUE_VECTOR, labels != NULL ? count : 0, known, .expr = index->expr}};
    TW_CHECK(tw_value_match(scope, index->expr, sides, index));
    for (size_t k = 0; k < index->count; k++) {
        if (isnan(index->cells.numbers[k])) {
            const char *name = sides[0].cells.texts[k];
            return tw_fail_at(index->expr->span, scope->err, "Nothing here has the name '%.80s'.",
                              name != NULL ? name : "NA");
        }
    }
    return TW_OK;
}

typedef struct {
    size_t *places;
    size_t count;
    bool by_pairs; /* the index is a matrix of rows and columns */
} picked;

static tw_status read_index(tw_scope *scope, const tw_expr *expr, bool is_name, const char **labels,
                            size_t count, picked *out)
{
    tw_expr typed = *expr;
    tw_value index = {0};
    if (tw_expr_is(expr, TW_EXPR_NAME, "")) {
        typed.text = "TRUE";
    }
    typed.kind = is_name && expr->kind == TW_EXPR_NAME ? TW_EXPR_STRING : expr->kind;
    TW_CHECK(tw_evaluate(scope, &typed, &index));
    TW_CHECK(tw_scope_read(scope, expr, &index, 1));
    TW_CHECK(tw_value_to_codes(scope, &index));
    TW_CHECK(tw_value_is_text(&index) ? find_names(scope, labels, count, &index) : TW_OK);
    out->by_pairs = index.rows > 0 && index.count == 2 * index.rows && !tw_value_is_logical(&index);
    const tw_status status = tw_value_pick(scope, &index, count, "values", &out->places, &out->count);
    return status == TW_BAD_INPUT ? tw_point_at(expr->span, scope->err) : status;
}

/* As in R, one row or column is a vector. */
static tw_status index_matrix(tw_scope *scope, const tw_expr *expr, const tw_value *matrix, tw_value *out)
{
    picked rows = {0};
    picked columns = {0};
    TW_CHECK(read_index(scope, &expr->operands[1], false, NULL, matrix->rows, &rows));
    TW_CHECK(
        read_index(scope, &expr->operands[2], false, matrix->labels, matrix->count / matrix->rows, &columns));
    TW_CHECK(tw_value_new(scope, expr, matrix->cells.type, rows.count * columns.count, out));
    out->rows = rows.count > 1 && columns.count > 1 ? rows.count : 0;
    for (size_t k = 0; rows.count > 0 && k < out->count; k++) {
        tw_value_copy_cell(out, k, matrix,
                           rows.places[k % rows.count] + columns.places[k / rows.count] * matrix->rows);
    }
    TW_CHECK(out->rows > 0 && matrix->labels != NULL ? TW_NEW(scope->arena, out->labels, columns.count)
                                                     : TW_OK);
    for (size_t k = 0; out->labels != NULL && k < columns.count; k++) {
        out->labels[k] = matrix->labels[columns.places[k]];
    }
    return TW_OK;
}

tw_status tw_evaluate_index(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    const bool member = expr->text[0] == '$';
    tw_value whole = {0};
    picked chosen = {0};
    /* The default of ergm's Log is written with it. */
    if (member && tw_expr_is(&expr->operands[0], TW_EXPR_NAME, ".Machine") &&
        tw_expr_is(&expr->operands[1], TW_EXPR_NAME, "double.eps")) {
        return tw_evaluate(scope, &(tw_expr){TW_EXPR_NUMBER, .number = DBL_EPSILON, .span = expr->span}, out);
    }
    TW_CHECK(tw_evaluate(scope, &expr->operands[0], &whole));
    TW_CHECK(whole.kind == TW_VALUE_LIST ? TW_OK : tw_value_need_vector(scope, &whole));
    if (expr->count == 3 && whole.rows > 0) {
        return index_matrix(scope, expr, &whole, out);
    }
    if (expr->count != 2) {
        return tw_fail_at(expr->span, scope->err,
                          "Give one index between the square brackets, or two for a matrix.");
    }
    TW_CHECK(read_index(scope, &expr->operands[1], member, whole.rows == 0 ? whole.labels : NULL, whole.count,
                        &chosen));
    if (whole.rows > 0 && chosen.by_pairs) {
        return tw_fail_at(expr->span, scope->err,
                          "A matrix cannot be indexed by another. Write M[i + (j - 1) * n], for n rows.");
    }
    if (strcmp(expr->text, "[") == 0 || (whole.kind != TW_VALUE_LIST && chosen.count != 1)) {
        return tw_value_take(scope, expr, &whole, chosen.places, chosen.count, out);
    }
    if (chosen.count != 1) {
        return tw_fail_at(expr->span, scope->err,
                          "This must pick one item. For several, use single brackets.");
    }
    *out = tw_value_item(&whole, chosen.places[0]);
    return TW_OK;
}
