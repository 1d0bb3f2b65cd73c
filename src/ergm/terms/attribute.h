/* Node attributes as terms take them: as quantities, or as categories of which some are chosen. */
#ifndef TW_ERGM_TERMS_ATTRIBUTE_H
#define TW_ERGM_TERMS_ATTRIBUTE_H

#include "ergm/terms/build.h"

enum { TW_MOST_ATTRIBUTES = 100 }; /* in one argument */

/* Columns with a cell, never missing, for each node of a mode. */
typedef struct {
    const char *name;
    tw_node_range nodes;
    tw_value *columns; /* each with a name of its own */
    size_t count;
} tw_attribute;

/* From names, or a formula over the attributes. */
tw_status tw_arg_attribute(tw_build *build, const char *argument, tw_mode mode, tw_attribute *out);
/* From one side of a formula. */
tw_status tw_attribute_of_side(tw_build *build, const char *argument, const tw_expr *side, tw_mode mode,
                               tw_attribute *out);

/* The network as a value, with the attributes of one mode's nodes. */
tw_status tw_network_value(tw_build *build, tw_mode mode, tw_value *out);

/* An expression in which the attributes have names, whatever it gives. A function or formula that it gives is
 * applied to the network. */
tw_status tw_evaluate_on_nodes(tw_build *build, const tw_expr *expr, tw_mode mode, tw_value *out);

/* A column as a finite number for each node of the frame, 0 outside the mode. It becomes a key of the term.
 */
tw_status tw_attribute_quantity(tw_build *build, const tw_attribute *attribute, size_t column,
                                const double **out);
/* The same from the argument `attr`, which must give one column. */
tw_status tw_arg_quantity(tw_build *build, tw_mode mode, const char **name, const double **out);

/* Places among the levels, in the order of the statistics. */
typedef struct {
    size_t *places;
    size_t count;
    const char *left_out; /* their labels; NULL if there are none */
} tw_choice;

/* One of the levels that each of some combinations has, as its row and column are for a cell. */
typedef struct {
    const char *name;
    const struct tw_factor *factor;
    const size_t *levels; /* by combination, `stride` apart */
    size_t stride;
} tw_combination_part;

/* What a specification of levels chooses among. Only the first two are needed. */
typedef struct {
    tw_levels levels;
    const char *things;  /* names them in messages */
    const size_t *sizes; /* the nodes at each level, which give LARGEST and SMALLEST their meaning */
    const tw_value *attribute;
    const char **words; /* other labels for the levels: a factor's, whose statistics are named by number */
    tw_combination_part parts[3]; /* if the levels are combinations */
    bool unordered;               /* a combination is the same with its last two parts swapped */
} tw_candidates;

/* Evaluates a specification of levels, such as -1, c('a', 'b'), ~ .levels > 9 or a function. */
tw_status tw_evaluate_levels(tw_build *build, const tw_expr *specification, const tw_candidates *among,
                             tw_value *out);
/* Applies one. */
tw_status tw_choose(tw_build *build, const char *argument, const tw_expr *specification,
                    const tw_candidates *among, tw_choice *out);
/* The same from an argument; if that is not given, from the older `base` or `keep`, or else its default. */
tw_status tw_arg_choose(tw_build *build, const char *argument, const tw_candidates *among, tw_choice *out);

/* Marks the `count` levels with the most nodes, or with the fewest. The first wins a draw. */
tw_status tw_extreme_levels(tw_arena *arena, const size_t *sizes, size_t levels, size_t count, bool largest,
                            bool **out);

/* A categorical attribute, with the chosen levels numbered from 0. It becomes a key of the term. */
typedef struct tw_factor {
    const char *name; /* NULL if the argument was not given */
    size_t count;
    const char **labels;
    const char **words; /* for meanings: the same, but a factor's own labels */
    double *values;     /* NULL for text */
    size_t *sizes;      /* of each chosen level, and then of all the others together */
    int *slots; /* for each node of the frame; -1 if its level is left out, or it is of the other mode */
    const char *left_out; /* such as "Sex = F"; NULL if none is */
} tw_factor;

/* Also sets the term's baseline. */
tw_status tw_arg_factor(tw_build *build, const char *argument, const char *levels, tw_mode mode,
                        tw_factor *out);
/* `specification` may be NULL, to take the argument `levels`. */
tw_status tw_attribute_factor(tw_build *build, const tw_attribute *attribute, const char *levels,
                              const tw_expr *specification, tw_factor *out);
/* From levels with a code for each of those nodes. */
tw_status tw_factor_of_choice(tw_build *build, const tw_levels *levels, tw_node_range nodes, tw_choice choice,
                              tw_factor *out);

/* Such as "Sex = F". */
const char *tw_level_words(tw_build *build, const tw_factor *factor, size_t level);

/* Arguments that many terms share. */
#define TW_ARG_QUANTITY                                                                                      \
    {                                                                                                        \
        "attr", NULL, "A numeric attribute, or a formula that computes one."                                 \
    }
#define TW_ARG_CATEGORY                                                                                      \
    {                                                                                                        \
        "attr", NULL, "A categorical attribute."                                                             \
    }
#define TW_ARG_LEVELS                                                                                        \
    {                                                                                                        \
        "levels", "NULL", "The levels to use; all by default."                                               \
    }
#define TW_ARG_GROUPS                                                                                        \
    {                                                                                                        \
        "levels", "NULL", "The levels to tell apart. As in ergm, the others are pooled into one more group." \
    }
#define TW_ARG_DIFF                                                                                          \
    {                                                                                                        \
        "diff", "FALSE", "Give a statistic for each level."                                                  \
    }
#define TW_ARG_KEEP                                                                                          \
    {                                                                                                        \
        "keep", "NULL", "The older form of `levels`: positions to keep."                                     \
    }

#endif
