/* Expressions in R's syntax, as trees that remember where each part was typed. */
#ifndef TW_EXPR_EXPR_H
#define TW_EXPR_EXPR_H

#include "base/text.h"

/* In bytes, and in levels of the tree. The second bounds every recursion over an expression. */
enum { TW_LONGEST_EXPRESSION = 100000, TW_DEEPEST_EXPRESSION = 100 };

typedef enum {
    TW_EXPR_NUMBER,
    TW_EXPR_STRING,
    TW_EXPR_NAME, /* TRUE, NULL and the like too */
    TW_EXPR_CALL, /* `if`, `{` and `function` too; a function's body is its last operand */
    TW_EXPR_PREFIX,
    TW_EXPR_INFIX, /* two operands; but a run of + is one node, however long */
    TW_EXPR_PARENTHESES,
    TW_EXPR_INDEX, /* what is indexed, then the indices; one that is left out is an empty name */
} tw_expr_kind;

typedef struct {
    const char *source;
    size_t start, end;
} tw_span;

typedef struct tw_expr tw_expr;

struct tw_expr {
    tw_expr_kind kind;
    const char *text; /* the name, function, operator or string; a number as typed */
    double number;
    const char *label; /* the name that it has as an argument, or NULL */
    tw_expr *operands;
    size_t count, capacity;
    int height;
    tw_span span, label_span;
};

/* The tree lives in the arena, with its own copy of the source. */
tw_status tw_expr_parse(tw_arena *arena, const char *source, const tw_expr **out, tw_error *err);

/* Copies the next of some formulas joined by ';', and moves `rest` past it. NULL when there are no more. */
tw_status tw_expr_next_formula(tw_arena *arena, const char **rest, const char **out);

bool tw_expr_is(const tw_expr *expr, tw_expr_kind kind, const char *text);

/* Ends a message with the line of the source, or a window on it, and carets under the span. */
void tw_span_show(tw_span span, tw_error *err);

#define tw_point_at(span, err) (tw_span_show(span, err), TW_BAD_INPUT)
#define tw_fail_at(span, err, ...) (tw_error_set(err, __VA_ARGS__), tw_point_at(span, err))

/* As it was typed, on one line and without comments. */
tw_status tw_expr_source(tw_arena *arena, const tw_expr *expr, const char **out);

/* As R prints it, less the spaces: the form that names are made of. */
tw_status tw_expr_name(tw_arena *arena, const tw_expr *expr, const char **out);

/* As R prints a number: with an exponent where that is shorter. */
tw_digits tw_expr_number_name(double value);

/* Matches a call's arguments to parameters as R does: by name, by the start of a name, then by position.
 * A parameter that gets none is left NULL. */
tw_status tw_expr_match(const tw_expr *call, const char *const *parameters, size_t count,
                        const tw_expr **matched, tw_error *err);

#endif
