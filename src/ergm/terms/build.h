/* What a term's setup works with: its arguments, the nodes' attributes, and the term that it fills. */
#ifndef TW_ERGM_TERMS_BUILD_H
#define TW_ERGM_TERMS_BUILD_H

#include <math.h>
#include <string.h>

#include "ergm/model.h"
#include "ergm/terms/type.h"
#include "expr/value.h"

struct tw_build {
    tw_arena *arena;
    tw_error *err;
    const tw_view *view;
    tw_frame frame;
    tw_scope *scope; /* the whole formula's, in which only constants have names */
    const tw_term_type *type;
    const tw_expr *call;
    const tw_expr *given[TW_MOST_ARGUMENTS]; /* in the order of the type's arguments */
    tw_term *term;
    size_t room;        /* for statistics, in the model */
    size_t capacity[6]; /* of the term's arrays */
    bool out_of_memory;
    const struct tw_decay_point *point; /* where a curved term is being set up again; else NULL */
};

/* Appends the terms that a name or a call stands for. */
tw_status tw_build_terms(tw_scope *scope, const tw_view *view, const tw_expr *call, tw_terms *out);

/* Appends a copy of a term, which comes from `expr`, unless that makes too many statistics. */
tw_status tw_terms_add(tw_scope *scope, const tw_expr *expr, const tw_term *term, tw_terms *terms);
tw_status tw_refuse_size(const tw_scope *scope, const tw_expr *expr);

/* Appends the terms of a sum, which may have a ~ in front. */
tw_status tw_terms_read(tw_scope *scope, const tw_view *view, const tw_expr *expr, tw_terms *out);

/* Matches a call's arguments to a type's, and leaves the setting up to the caller. */
tw_status tw_build_open(tw_scope *scope, const tw_view *view, const tw_term_type *type, const tw_expr *call,
                        tw_term *term, tw_build *out);

/* Filling the term */

/* A string in the model's arena. If memory runs out it is "", and the build fails when setup returns. */
const char *tw_words(tw_build *build, const char *format, ...) TW_PRINTF(2, 3);

typedef struct {
    const char *name, *meaning;
    double empty, lowest, highest;
} tw_statistic;

tw_status tw_add_statistic(tw_build *build, tw_statistic statistic);
tw_status tw_add_key(tw_build *build, const double *values, bool ordered);

/* Keeps a copy of `self` for the change function. */
tw_status tw_set_change(tw_build *build, tw_change change, const void *self, size_t size);

/* Fails with a message that names the term and points at an argument, or at the term if that was not given.
 */
void tw_build_blame(tw_build *build, const char *argument, const char *format, ...) TW_PRINTF(3, 4);
#define tw_refuse(build, argument, ...) (tw_build_blame(build, argument, __VA_ARGS__), TW_BAD_INPUT)

/* Does the same with the message of a call that has just failed. */
tw_status tw_build_locate(tw_build *build, const char *argument, tw_status status);

/* The nodes that a term looks at */

typedef struct {
    tw_node first, count;
} tw_node_range;

/* That of the type's ends, on a two-mode network; else all nodes. */
tw_mode tw_build_mode(const tw_build *build);
tw_node_range tw_mode_nodes(tw_frame frame, tw_mode mode);

/* How names and meanings speak of the type's ends. */
typedef struct {
    const char *prefix; /* "", "o", "i", "b1" or "b2" */
    const char *nodes;  /* such as "first-mode nodes" */
    const char *ties;   /* such as "incoming ties" */
} tw_end_words;

tw_end_words tw_build_end_words(const tw_build *build);

/* Arguments. One that the type does not have counts as NULL. */

/* As typed; NULL if it was not given, or was given as NULL. */
const tw_expr *tw_arg_given(const tw_build *build, const char *name);
/* As typed, or its default. */
tw_status tw_arg_expr(tw_build *build, const char *name, const tw_expr **out);
tw_status tw_arg_value(tw_build *build, const char *name, tw_value *out);

tw_status tw_arg_flag(tw_build *build, const char *name, bool *out);
/* A finite number within the bounds; NaN for NULL. */
tw_status tw_arg_number(tw_build *build, const char *name, double least, double most, double *out);
/* The place among `choices`, which end in NULL, of the one that the string is or starts, in either case. */
tw_status tw_arg_choice(tw_build *build, const char *name, const char *const *choices, int *out);

typedef struct {
    const double *items;
    size_t count;
} tw_counts;

/* One or more whole numbers within the bounds. Inf is allowed if `most` is. */
tw_status tw_arg_counts(tw_build *build, const char *name, double least, double most, tw_counts *out);
/* The same, with none twice. */
tw_status tw_arg_distinct_counts(tw_build *build, const char *name, double least, double most,
                                 tw_counts *out);

/* One or more numbers, which may be infinite or must be finite. */
tw_status tw_arg_numbers(tw_build *build, const char *name, bool infinite, tw_counts *out);

/* Refuses `name` if it was given and `needed` was not. */
tw_status tw_arg_needs(tw_build *build, const char *name, const char *needed);

#endif
