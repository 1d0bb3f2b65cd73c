/* A disease model as it is written, by a preset or in a file. Names are not yet checked, and expressions are
 * text; model.h binds it to a population. */
#ifndef TW_EPIDEMIC_DISEASE_H
#define TW_EPIDEMIC_DISEASE_H

#include <stdbool.h>
#include <stddef.h>

enum { TW_MOST_STEPS = 10000000 };

typedef struct tw_clause tw_clause;

/* "name: text", or "name:" with parts under it. An item of a plain list has only its name. An absent clause
 * is all zeros. */
struct tw_clause {
    const char *name, *text;
    size_t line;
    const tw_clause *parts;
    size_t count;
};

typedef struct {
    const double *items; /* NA is NaN */
    size_t count;
} tw_epi_numbers;

typedef struct {
    const char *name;
    size_t line;
    tw_epi_numbers initial; /* none: a run must be given it */
    double least, most;
    bool may_be_list, may_be_missing;
} tw_epi_parameter;

/* In the order of a step. */
typedef enum {
    TW_TRANSMISSION,
    TW_TRANSITION,
    TW_DEPARTURE,
    TW_ARRIVAL,
    TW_SORTING, /* keeps a category up to date; the model makes these itself */
} tw_epi_kind;

typedef struct {
    tw_epi_kind kind;
    size_t line;
    tw_clause name;                 /* of its flow, which rules may share */
    tw_clause variable;             /* needed only where several have the states */
    tw_clause from, to, by, layers; /* lists */
    tw_clause probability, acts, stay, shape, condition;
    tw_clause among; /* how many people have that probability of bringing an arrival */
    tw_clause set;   /* a part for each variable of an arrival: its value, or a share for each value */
} tw_epi_written_rule;

typedef struct {
    const char *name; /* "SIR", or the file's title */
    const char *path; /* NULL for a preset */
    const tw_epi_parameter *parameters;
    size_t parameter_count;
    const tw_epi_written_rule *rules; /* in order of kind; the first is a transmission */
    size_t rule_count;
    tw_clause states;     /* a list of states for each variable; people start and arrive in the first */
    tw_clause ageing;     /* the steps in which each of these attributes grows by 1 */
    tw_clause derived;    /* an expression for each name, or for a category a condition for each value */
    tw_clause strata;     /* a list of the variables by which counts are also given */
    tw_clause counts;     /* a condition for each further count */
    tw_clause initial;    /* how many people start in a state, by the name of its count */
    tw_clause size;       /* the population size that formation is corrected for; by default, num */
    tw_clause start_exit; /* the chance a step of ending an infection, which dates those at the start */
    bool has_hook;        /* a function may use any attribute or parameter, and lead to any state */
    bool two_groups;      /* counts are by `group` alone, named as for EpiModel's two groups */
} tw_disease;

#endif
