/* What operators share: terms that are made of the terms of a formula. */
#ifndef TW_ERGM_TERMS_OPERATOR_H
#define TW_ERGM_TERMS_OPERATOR_H

#include "ergm/terms/build.h"

/* What is inside any parentheses. */
const tw_expr *tw_expr_bare(const tw_expr *expr);

/* The terms of the one-sided formula in an argument, on that view. */
tw_status tw_arg_terms(tw_build *build, const char *argument, const tw_view *view, tw_terms *out);

/* Gives one of the operator's terms its own words: `prefix`~ before each name, and each meaning between two
 * phrases. Its `source` and `steadier` are put inside the operator. */
tw_status tw_operator_reword(tw_build *build, const char *prefix, const char *before, const char *after,
                             tw_term *term);

tw_status tw_add_unchanged(tw_build *build, tw_terms terms, tw_terms *out);

/* The argument `label`. If it is a function, or a formula in which a dot stands for the names, it is `mapped`
 * from those. */
tw_status tw_arg_labels(tw_build *build, const tw_value *names, tw_value *labels, bool *mapped);

typedef struct {
    size_t from, to; /* a statistic of the submodel, and one of the term */
    double weight;
} tw_weight;

/* Makes the statistics of `term` weighted sums of those of a submodel on the same network. Sets all but its
 * words and its count. */
tw_status tw_linear_term(tw_arena *arena, const tw_model *submodel, const tw_weight *weights, size_t count,
                         tw_term *term);

/* Appends the terms, split so that the statistics that `which` picks are offsets: all of them if it is NULL.
 * `preset` has their coefficients, repeated as needed; it is empty if an option is to give them. */
tw_status tw_add_offsets(tw_scope *scope, const tw_view *view, const tw_expr *call, tw_terms terms,
                         const tw_expr *which, tw_counts preset, tw_terms *out);

#define TW_ARG_FORMULA                                                                                       \
    {                                                                                                        \
        "formula", NULL, "The terms, after a `~`."                                                           \
    }

#endif
