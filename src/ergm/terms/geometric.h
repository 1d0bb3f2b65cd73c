/* What the geometrically weighted terms share. */
#ifndef TW_ERGM_TERMS_GEOMETRIC_H
#define TW_ERGM_TERMS_GEOMETRIC_H

#include "ergm/terms/build.h"

typedef struct {
    bool fixed;
    double decay;     /* NaN if it is neither fixed nor given */
    const char *name; /* the decay as names have it */
    size_t cutoff;    /* no more than the largest possible count */
} tw_decay;

typedef struct tw_decay_point {
    double decay;
    bool derivative; /* of the statistic in the ratio of its steps, not the statistic itself */
} tw_decay_point;

#define TW_LEAST_LAMBDA 0.5

/* Reads `decay`, `fixed` and `cutoff`, and marks the term as curved unless it is fixed. In a model for
 * fitting, a curved term is set up as if it were fixed, and then goes to tw_free_decay. */
tw_status tw_arg_decay(tw_build *build, size_t largest, tw_decay *out);
/* The same for `lambda` and `fixed`. */
tw_status tw_arg_lambda(tw_build *build, tw_decay *out);

/* Gives such a term its decay as a parameter: ergm/curve.h. */
tw_status tw_free_decay(tw_build *build);
/* Gives a sum of such terms the parameters of the first, with which they all move. */
tw_status tw_share_decay(tw_build *build, const tw_model *parts);

/* The ratio of each step in the weights to the one before: 1 - exp(-decay). */
double tw_decay_ratio(double decay);

/* 1, ratio, ratio^2... `count` of them: what a count gains by going up from each value. */
tw_status tw_geometric_steps(tw_arena *arena, double ratio, size_t count, double **out);
/* The same for a term that may be curved: their derivatives, where those are being set up. */
tw_status tw_decay_steps(tw_build *build, double ratio, size_t count, double **out);
/* `count` + 1 running totals from 0: the weight of each value. */
tw_status tw_running_totals(tw_arena *arena, const double *steps, size_t count, double **out);

/* Suggests the same term with a smaller decay, if there is room for one. `rest` follows its fixed=TRUE. */
void tw_suggest_smaller_decay(tw_build *build, double decay, const char *rest);

/* Refuses the term if `beyond`, a term with one statistic that counts those past the cutoff, finds any. */
tw_status tw_check_cutoff(tw_build *build, tw_term beyond, size_t cutoff, const char *counted);

#define TW_ARG_DECAY                                                                                         \
    {                                                                                                        \
        "decay", "NULL",                                                                                     \
            "How slowly the weights level off: at 0 only the first counts, and at large values all count "   \
            "alike."                                                                                         \
    }
#define TW_ARG_FIXED                                                                                         \
    {                                                                                                        \
        "fixed", "FALSE",                                                                                    \
            "Hold the decay at the value given. Otherwise a fit estimates it, and `stats` lists the counts." \
    }
#define TW_ARG_CUTOFF                                                                                        \
    {                                                                                                        \
        "cutoff", "30", "The largest count that `stats` lists. Fits have no cutoff."                         \
    }

#endif
