/* A separable model of a network that changes in steps, on one population. Read-only, and shared by runs. */
#ifndef TW_DYNAMIC_DYNAMIC_H
#define TW_DYNAMIC_DYNAMIC_H

#include "dynamic/durations.h"

enum { TW_MOST_SWEEPS = 4096 };

/* How hard the formation chain works (formation.h). */
typedef struct {
    double boost;   /* proposals by the dyad-independent odds, as a multiple of those */
    double closing; /* proposals that close a two-path, for each tie and sweep */
    int sweeps;
    bool by_degree; /* the first are also in proportion to appetites (suitors.h) */
} tw_effort;

/* Coefficients of the formation formula, which may be infinite, and the effort that they need. */
typedef struct {
    const double *coefficients;
    tw_effort effort;
} tw_rule;

typedef struct tw_strata tw_strata;
typedef struct tw_traits tw_traits;

typedef struct tw_dynamic {
    const tw_model *formation; /* with the constraints; its view is the population, and has no ties */
    tw_durations durations;
    const tw_traits *traits;
    const tw_strata *strata;
    tw_rule step;      /* of the ties that form in one step */
    tw_rule start;     /* of the cross-sectional model */
    int64_t burn_in;   /* steps from a cross-sectional draw to the start of a run */
    double ties;       /* about how many there are */
    int64_t most_ties; /* among the fitted population; past it the network has run away */

    /* The columns of the node table that any formula or constraint names. */
    const char **attributes;
    size_t attribute_count;
    /* A term or constraint, as typed, that knows who people are or how many, so that no one can arrive; else
     * NULL. */
    const char *bars_arrivals;
} tw_dynamic;

/* Refuses networks, terms and constraints that a dynamic model cannot have. */
tw_status tw_dynamic_require(const tw_model *formation, tw_error *err);

/* Fills all but the rules and the burn-in. `ties` is about how many the network will have. */
tw_status tw_dynamic_new(tw_arena *arena, const tw_model *formation, tw_durations durations, double ties,
                         tw_dynamic *out, tw_error *err);

#endif
