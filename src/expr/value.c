#include "expr/value.h"

#include <math.h>
#include <string.h>

#include "expr/builtin.h"

enum { COLUMNS_A_VECTOR = 100, COLUMNS_A_SCOPE = 1000 };

tw_status tw_scope_spend(tw_scope *scope, const tw_expr *expr, size_t cells)
{
    const size_t most = TW_MOST_CELLS + COLUMNS_A_SCOPE * scope->rows;
    scope->cells += cells;
    return scope->cells <= most
               ? TW_OK
               : tw_fail_at(expr->span, scope->err, "A formula may compute at most %zu values in all.", most);
}

tw_status tw_scope_read(tw_scope *scope, const tw_expr *expr, const tw_value *values, size_t count)
{
    enum { CELLS_READ_FOR_ONE = 32, BYTES_READ_FOR_ONE = 256 };
    for (const tw_value *value = values; count-- > 0; value++) {
        TW_CHECK(value->kind == TW_VALUE_VECTOR
                     ? tw_scope_spend(scope, expr, value->count / CELLS_READ_FOR_ONE)
                     : TW_OK);
        for (size_t k = 0; tw_value_is_text(value) && k < value->count; k++) {
            const char *text = value->cells.texts[k];
            TW_CHECK(text != NULL ? tw_scope_spend(scope, expr, strlen(text) / BYTES_READ_FOR_ONE) : TW_OK);
        }
    }
    return TW_OK;
}

tw_status tw_value_new(tw_scope *scope, const tw_expr *expr, tw_type type, size_t count, tw_value *out)
{
    const size_t longest = TW_LONGEST_VECTOR + COLUMNS_A_VECTOR * scope->rows;
    if (count > longest) {
        return tw_fail_at(expr->span, scope->err, "A vector may hold at most %zu values.", longest);
    }
    TW_CHECK(tw_scope_spend(scope, expr, count));
    *out = (tw_value){.kind = TW_VALUE_VECTOR, .count = count, .cells.type = type, .expr = expr};
    return type == TW_TEXT ? TW_NEW(scope->arena, out->cells.texts, count)
                           : TW_NEW(scope->arena, out->cells.numbers, count);
}

tw_status tw_value_new_list(tw_scope *scope, const tw_expr *expr, size_t count, tw_value **items,
                            tw_value *out)
{
    TW_CHECK(tw_scope_spend(scope, expr, count * (sizeof **items / sizeof(double))));
    TW_CHECK(TW_NEW(scope->arena, *items, count));
    for (size_t k = 0; k < count; k++) {
        (*items)[k].expr = expr;
    }
    *out = (tw_value){.kind = TW_VALUE_LIST, .count = count, .items = *items, .expr = expr};
    return TW_OK;
}

tw_value tw_value_item(const tw_value *value, size_t place)
{
    if (value->kind == TW_VALUE_LIST) {
        return value->items[place];
    }
    tw_value cell = tw_value_of_column(&value->cells, place, 1);
    cell.expr = value->expr;
    cell.categories = value->categories;
    return cell;
}

tw_value tw_value_of_column(const tw_column *column, size_t first, size_t count)
{
    tw_value value = {.kind = TW_VALUE_VECTOR, .count = count, .cells = *column};
    if (column->type == TW_TEXT) {
        value.cells.texts += first;
    } else {
        value.cells.numbers += first;
    }
    return value;
}

void tw_value_copy_cell(tw_value *to, size_t place, const tw_value *from, size_t source)
{
    if (to->cells.type == TW_TEXT) {
        to->cells.texts[place] = from->cells.texts[source % from->count];
    } else {
        to->cells.numbers[place] = from->cells.numbers[source % from->count];
    }
}

/* Gives each cell of `texts` its own string, in the order in which they were added to the pool. Cells that
 * are NULL have none. */
static tw_status share_out(tw_text *pool, tw_value *texts)
{
    const char *next = NULL;
    TW_CHECK(tw_text_finish(pool, &next));
    for (size_t k = 0; k < texts->count; k++) {
        if (texts->cells.texts[k] != NULL) {
            texts->cells.texts[k] = next;
            next += strlen(next) + 1;
        }
    }
    return TW_OK;
}

static tw_status add_cell(tw_scope *scope, tw_text *pool, const tw_value *value, size_t place)
{
    const size_t before = pool->length;
    if (value->cells.type == TW_TEXT) {
        tw_text_add(pool, value->cells.texts[place]);
    } else if (value->cells.type == TW_LOGICAL) {
        tw_text_add(pool, value->cells.numbers[place] != 0 ? "TRUE" : "FALSE");
    } else {
        tw_text_add(pool, tw_number_name(value->cells.numbers[place]).text);
    }
    return tw_scope_spend(scope, value->expr, 1 + (pool->length - before) / sizeof(double));
}

tw_status tw_value_paste(tw_scope *scope, const tw_expr *expr, const tw_value *parts, size_t count,
                         const char *separator, tw_value *out)
{
    tw_text pool = {.arena = scope->arena};
    tw_value joined = {0};
    TW_CHECK(tw_value_new_like(scope, expr, TW_TEXT, parts, count, &joined));
    for (size_t k = 0; k < joined.count; k++) {
        bool missing = false;
        for (size_t p = 0; p < count; p++) {
            missing |= tw_cell_is_missing(&parts[p].cells, k % parts[p].count);
        }
        TW_CHECK(tw_scope_spend(scope, expr, count * (1 + strlen(separator) / sizeof(double))));
        for (size_t p = 0; p < count && !missing; p++) {
            tw_text_add(&pool, p > 0 ? separator : "");
            TW_CHECK(add_cell(scope, &pool, &parts[p], k % parts[p].count));
        }
        tw_text_add_bytes(&pool, "", !missing);
        joined.cells.texts[k] = missing ? NULL : "";
    }
    *out = joined;
    return share_out(&pool, out);
}

tw_status tw_value_to_text(tw_scope *scope, tw_value *value)
{
    return tw_value_is_numeric(value) ? tw_value_paste(scope, value->expr, value, 1, "", value) : TW_OK;
}

tw_status tw_value_new_like(tw_scope *scope, const tw_expr *expr, tw_type type, const tw_value *parts,
                            size_t count, tw_value *out)
{
    tw_value longest = {0};
    bool empty = false;
    for (size_t p = 0; p < count; p++) {
        TW_CHECK(tw_value_need_vector(scope, &parts[p]));
        longest = parts[p].count > longest.count ? parts[p] : longest;
        empty |= parts[p].count == 0;
    }
    for (size_t p = 0; p < count && !empty; p++) {
        /* R would repeat the shorter, which turns x == c(1, 2) into nonsense without a word. */
        if (parts[p].count != 1 && parts[p].count != longest.count && parts[p].count != longest.rows) {
            return tw_fail_at(
                expr->span, scope->err,
                "This combines %zu values with %zu. To test for any of several values, use %%in%%.",
                longest.count, parts[p].count);
        }
    }
    TW_CHECK(tw_value_new(scope, expr, type, empty ? 0 : longest.count, out));
    out->rows = empty ? 0 : longest.rows;
    out->labels = empty ? NULL : longest.labels;
    return TW_OK;
}

tw_status tw_value_need_vector(tw_scope *scope, const tw_value *value)
{
    return value->kind == TW_VALUE_VECTOR
               ? TW_OK
               : tw_fail_at(value->expr->span, scope->err, "Numbers or text are needed here.");
}

tw_status tw_value_need_numbers(tw_scope *scope, const tw_value *value)
{
    return tw_value_is_numeric(value)
               ? TW_OK
               : tw_fail_at(value->expr->span, scope->err, "Numbers are needed here%s.",
                            tw_value_is_text(value) ? ", but this is text" : "");
}

tw_status tw_value_need_number(tw_scope *scope, const tw_value *value, double *out)
{
    if (!tw_value_is_numeric(value) || value->count != 1 || !isfinite(value->cells.numbers[0])) {
        return tw_fail_at(value->expr->span, scope->err, "One finite number is needed here.");
    }
    *out = value->cells.numbers[0];
    return TW_OK;
}

tw_status tw_value_unify(tw_scope *scope, tw_value *parts, size_t count, tw_type *type)
{
    *type = TW_LOGICAL;
    for (size_t p = 0; p < count; p++) {
        TW_CHECK(tw_value_need_vector(scope, &parts[p]));
        if (*type != TW_TEXT && parts[p].cells.type != TW_LOGICAL) {
            *type = parts[p].cells.type == TW_TEXT ? TW_TEXT : TW_REAL;
        }
    }
    for (size_t p = 0; p < count && *type == TW_TEXT; p++) {
        TW_CHECK(tw_value_to_text(scope, &parts[p]));
    }
    return TW_OK;
}

tw_status tw_call_need_column(const tw_invocation *call)
{
    const tw_value *x = &call->named[0];
    return x->rows == 0 || x->rows == x->count
               ? TW_OK
               : tw_fail_at(call->expr->span, call->scope->err, "%s takes one column at a time.",
                            call->function->name);
}

tw_status tw_call_number(const tw_invocation *call, size_t parameter, double *out)
{
    return call->named[parameter].expr != NULL
               ? tw_value_need_number(call->scope, &call->named[parameter], out)
               : TW_OK;
}

tw_status tw_call_flag(const tw_invocation *call, size_t parameter, bool *out)
{
    double number = *out;
    TW_CHECK(tw_call_number(call, parameter, &number));
    *out = number != 0;
    return TW_OK;
}

tw_status tw_call_string(const tw_invocation *call, size_t parameter, const char **out)
{
    const tw_value *given = &call->named[parameter];
    if (given->expr == NULL) {
        return TW_OK;
    }
    if (!tw_value_is_text(given) || given->count != 1 || given->cells.texts[0] == NULL) {
        return tw_fail_at(given->expr->span, call->scope->err, "One string is needed here.");
    }
    *out = given->cells.texts[0];
    return TW_OK;
}

tw_status tw_call_count(const tw_invocation *call, size_t parameter, size_t least, size_t *out)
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
