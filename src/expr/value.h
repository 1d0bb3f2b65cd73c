/* The values of expressions, with R's meanings: vectors, missing values that spread, indices from 1. */
#ifndef TW_EXPR_VALUE_H
#define TW_EXPR_VALUE_H

#include "expr/expr.h"
#include "table/table.h"

/* Cells that one vector, and all those of one scope, may hold. Each is raised by a multiple of its rows. */
enum { TW_LONGEST_VECTOR = 1000000, TW_MOST_CELLS = 10000000 };

typedef enum {
    TW_VALUE_NULL,
    TW_VALUE_VECTOR,
    TW_VALUE_LIST,
    TW_VALUE_FORMULA,
    TW_VALUE_FUNCTION,
    TW_VALUE_NETWORK,
} tw_value_kind;

typedef struct tw_value tw_value;
typedef struct tw_scope tw_scope;

/* The levels of a factor, in their order. Its cells are their labels. */
typedef struct {
    size_t count;
    const char **labels;
    bool found; /* among the values, so that other data may give others */
} tw_categories;

/* What an expression can ask of a network, besides its size. */
typedef struct tw_network_reader {
    /* A node attribute, or a message without a place. For NULL, the attributes' names. */
    tw_status (*read)(struct tw_network_reader *self, tw_scope *scope, const char *name, tw_value *out);
} tw_network_reader;

struct tw_value {
    tw_value_kind kind;
    size_t count;
    tw_column cells;       /* of a vector; a matrix holds them by columns */
    size_t rows;           /* 0 unless it is a matrix */
    const tw_value *items; /* of a list */
    const char **labels;   /* of the cells, the items or a matrix's columns; it or any of them may be NULL */
    bool as_is;            /* wrapped in I() */
    const tw_expr *expr;   /* that gave it. A formula's operands are its sides */
    const char *title;     /* from structure(name=); may be NULL */
    const tw_categories *categories; /* NULL unless it is a factor */
    union {
        const struct tw_binding *captured; /* by a function */
        tw_network_reader *network;        /* whose `count` is its size */
    };
};

struct tw_scope {
    tw_arena *arena;
    tw_error *err;
    /* Gives a name its value, or a message without a place. If NULL, only constants have names. */
    tw_status (*lookup)(tw_scope *scope, const char *name, tw_value *out);
    void *context;
    const struct tw_binding
        *bindings;   /* the arguments and variables of the function in hand, which come first */
    int nesting;     /* of the expressions being evaluated, through calls of functions too */
    size_t rows;     /* of the data that lookup gives */
    size_t cells;    /* made so far */
    size_t made;     /* statistics of a model so far, those inside operators too */
    int depth;       /* of operators around the term in hand */
    int projected;   /* the mode whose pairs that term is on, with their values; else 0 */
    bool parametric; /* that model is to have a statistic for each parameter of a curved term, not its counts
                      */
};

/* The value may share cells with those that lookup gave. */
tw_status tw_evaluate(tw_scope *scope, const tw_expr *expr, tw_value *out);

/* The same, but the bare name of one of the language's functions is that function. */
tw_status tw_evaluate_or_function(tw_scope *scope, const tw_expr *expr, tw_value *out);

/* Gives the arguments by position. A function that is written out ignores those that it has no names for. */
tw_status tw_call_function(tw_scope *scope, const tw_value *function, const tw_value *arguments, size_t count,
                           tw_value *out);

/* A list of NULL items, for the caller to fill. */
tw_status tw_value_new_list(tw_scope *scope, const tw_expr *expr, size_t count, tw_value **items,
                            tw_value *out);

/* An item of a list, or a cell of a vector, not copied. */
tw_value tw_value_item(const tw_value *value, size_t place);

/* As R's c() or, `deep`, its unlist(). `labels` may be NULL. */
tw_status tw_value_concatenate(tw_scope *scope, const tw_expr *expr, const tw_value *parts,
                               const char **labels, size_t count, bool deep, tw_value *out);

/* A vector's distinct values: sorted, or in the order of a factor's levels. */
tw_status tw_value_levels(tw_scope *scope, const tw_value *value, tw_levels *out);

/* Turns a factor into the numbers of its levels, from 1. It keeps its `categories`. */
tw_status tw_value_to_codes(tw_scope *scope, tw_value *value);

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
