/* What the evaluator's operators and functions share. */
#ifndef TW_EXPR_BUILTIN_H
#define TW_EXPR_BUILTIN_H

#include "expr/value.h"

enum { TW_MOST_PARAMETERS = 6 };

typedef struct tw_builtin tw_builtin;

typedef struct {
    tw_scope *scope;
    const tw_expr *expr;
    const tw_builtin *function;
    /* One for each parameter, with `expr` NULL if it was not given; then `count` that matched none. */
    tw_value named[TW_MOST_PARAMETERS];
    tw_value *rest;
    const char **labels; /* of those; any may be NULL */
    size_t count;
} tw_invocation;

struct tw_builtin {
    const char *name;
    tw_status (*apply)(tw_invocation *call, tw_value *out);
    const char *parameters[TW_MOST_PARAMETERS]; /* one called FUN is given a function */
    size_t required;                            /* the first so many; if variadic, 1 for at least one value */
    bool variadic; /* takes any number of values; its parameters must then be named in full */
    double (*unary)(double);
    double (*binary)(double, double);
    int variant; /* tells a shared `apply` which function it serves */
};

/* Each ends with {0}. */
extern const tw_builtin tw_vector_functions[], tw_math_functions[], tw_summary_functions[],
    tw_matrix_functions[], tw_set_functions[], tw_factor_functions[], tw_text_functions[],
    tw_pattern_functions[], tw_mapping_functions[];

/* The parts of tw_evaluate. The first takes `function`, `if` and `{` too, and the second `$`. */
tw_status tw_evaluate_call(tw_scope *scope, const tw_expr *expr, tw_value *out);
tw_status tw_evaluate_index(tw_scope *scope, const tw_expr *expr, tw_value *out);
tw_status tw_evaluate_pipe(tw_scope *scope, const tw_expr *expr, tw_value *out);

/* NULL unless the function in hand has an argument or a variable of that name. */
const tw_value *tw_scope_find(const tw_scope *scope, const char *name);

/* Counts work or memory against the scope's limit. */
tw_status tw_scope_spend(tw_scope *scope, const tw_expr *expr, size_t cells);

/* Counts a pass over each of the values, which may be used far more often than they were made. */
tw_status tw_scope_read(tw_scope *scope, const tw_expr *expr, const tw_value *values, size_t count);

/* Each leaves *out alone if the argument was not given. */
tw_status tw_call_count(const tw_invocation *call, size_t parameter, size_t least, size_t *out);
tw_status tw_call_number(const tw_invocation *call, size_t parameter, double *out);
tw_status tw_call_flag(const tw_invocation *call, size_t parameter, bool *out);
tw_status tw_call_string(const tw_invocation *call, size_t parameter, const char **out);

/* For a function that R would apply to a matrix by its rows or columns. */
tw_status tw_call_need_column(const tw_invocation *call);

/* The cells or items at those places, with their names and a factor's levels. */
tw_status tw_value_take(tw_scope *scope, const tw_expr *expr, const tw_value *from, const size_t *places,
                        size_t count, tw_value *out);

/* For each cell of the first side, the position from 1 of its first equal in the second, or NaN. */
tw_status tw_value_match(tw_scope *scope, const tw_expr *expr, const tw_value *sides, tw_value *out);

/* The places of a vector's cells by level, and of the missing ones last. `ends` has where each level's end.
 */
tw_status tw_levels_order(tw_arena *arena, const tw_levels *levels, size_t count, size_t **places,
                          size_t **ends);

tw_status tw_network_attribute(tw_scope *scope, const tw_value *network, const tw_value *name, tw_value *out);

/* `sides` is the left value and the right; they may be converted. */
tw_status tw_apply_operator(tw_scope *scope, const tw_expr *expr, tw_value *sides, tw_value *out);

/* The vector from, from + by... that does not pass `to`. */
tw_status tw_value_sequence(tw_scope *scope, const tw_expr *expr, double from, double to, double by,
                            tw_value *out);
/* Applies a function place by place to two vectors of numbers. */
tw_status tw_value_combine(tw_scope *scope, const tw_expr *expr, double (*function)(double, double),
                           const tw_value *sides, tw_value *out);

/* A vector shaped like the longest of the parts. The others must be as long, one value, or one column. */
tw_status tw_value_new_like(tw_scope *scope, const tw_expr *expr, tw_type type, const tw_value *parts,
                            size_t count, tw_value *out);
/* Between vectors that are both text or both not. `source` wraps round. */
void tw_value_copy_cell(tw_value *to, size_t place, const tw_value *from, size_t source);
/* Finds the type that holds all the parts, and turns them into text if that is it. */
tw_status tw_value_unify(tw_scope *scope, tw_value *parts, size_t count, tw_type *type);

tw_status tw_value_need_vector(tw_scope *scope, const tw_value *value);
tw_status tw_value_need_numbers(tw_scope *scope, const tw_value *value);
tw_status tw_value_need_number(tw_scope *scope, const tw_value *value, double *out);

#endif
