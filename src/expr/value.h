/* The values of expressions, with R's meanings: vectors, missing values that spread, indices from 1. */
#ifndef TW_EXPR_VALUE_H
#define TW_EXPR_VALUE_H

#include "expr/expr.h"
#include "table/table.h"

/* Cells that one vector, and all those of one scope, may hold. Each is raised by a multiple of its rows. */
enum { TW_LONGEST_VECTOR = 1000000, TW_MOST_CELLS = 10000000 };

typedef enum { TW_VALUE_NULL, TW_VALUE_VECTOR, TW_VALUE_LIST, TW_VALUE_FORMULA } tw_value_kind;

typedef struct tw_value tw_value;

struct tw_value {
    tw_value_kind kind;
    size_t count;
    tw_column cells;       /* of a vector; a matrix holds them by columns */
    size_t rows;           /* 0 unless it is a matrix */
    const tw_value *items; /* of a list */
    const char **labels;   /* of a list's items or a matrix's columns; it or any of them may be NULL */
    bool as_is;            /* wrapped in I() */
    const tw_expr *expr;   /* that gave it. A formula's operands are its sides */
};

typedef struct tw_scope tw_scope;

struct tw_scope {
    tw_arena *arena;
    tw_error *err;
    /* Gives a name its value, or a message without a place. If NULL, only constants have names. */
    tw_status (*lookup)(tw_scope *scope, const char *name, tw_value *out);
    void *context;
    size_t rows;     /* of the data that lookup gives */
    size_t cells;    /* made so far */
    size_t made;     /* statistics of a model so far, those inside operators too */
    int depth;       /* of operators around the term in hand */
    bool parametric; /* that model is to have a statistic for each parameter of a curved term, not its counts
                      */
};

/* The value may share cells with those that lookup gave. */
tw_status tw_evaluate(tw_scope *scope, const tw_expr *expr, tw_value *out);

/* A vector of zeros, or of missing texts, within the scope's limits. */
tw_status tw_value_new(tw_scope *scope, const tw_expr *expr, tw_type type, size_t count, tw_value *out);

/* `count` cells of a column from `first`, not copied. */
tw_value tw_value_of_column(const tw_column *column, size_t first, size_t count);

static inline bool tw_value_is_text(const tw_value *value)
{
    return value->kind == TW_VALUE_VECTOR && value->cells.type == TW_TEXT;
}

/* Logical values count as numbers. */
static inline bool tw_value_is_numeric(const tw_value *value)
{
    return value->kind == TW_VALUE_VECTOR && value->cells.type != TW_TEXT;
}

static inline bool tw_value_is_logical(const tw_value *value)
{
    return value->kind == TW_VALUE_VECTOR && value->cells.type == TW_LOGICAL;
}

/* Turns a vector into text, spelt as the labels of levels are. */
tw_status tw_value_to_text(tw_scope *scope, tw_value *value);

/* Joins the cells of vectors, place by place. A missing cell gives a missing text. */
tw_status tw_value_paste(tw_scope *scope, const tw_expr *expr, const tw_value *parts, size_t count,
                         const char *separator, tw_value *out);

/* The places, from 0, that an index picks among `count` things: positions from 1, negative positions to leave
 * out, or logical values. One out of range is an error, whose message has no place and calls them `things`.
 */
tw_status tw_value_pick(tw_scope *scope, const tw_value *index, size_t count, const char *things,
                        size_t **places, size_t *picked);

#endif
