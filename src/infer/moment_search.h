/* What the files of the moment solver share. */
#ifndef TW_INFER_MOMENT_SEARCH_H
#define TW_INFER_MOMENT_SEARCH_H

#include "infer/moment_solver.h"

/* The moments of the free coefficients that the runs can tell apart, and what follows from them. */
typedef struct {
    size_t size;
    size_t *places; /* in the whole */
    double *covariance, *residual, *derivative, *information;
    double *precision; /* the inverse of the covariance */
    double *blame;     /* over the whole: the first combination that was left out; all 0 if none was */
    bool complete;
} tw_system;

typedef struct {
    tw_arena *arena;
    tw_run_source *source;
    const tw_moment_problem *problem;
    const tw_process *process;
    size_t size, free_count;
    double *coefficients;

    /* The pool: sums as in tw_runs, in which earlier rounds count for less the further away they were. */
    double *products, *information;
    double weight; /* in runs */
    tw_moments *parts, whole;
    tw_system system;

    /* The deviations at the coefficients, as far as they are known. Their error has the covariance
     * `uncertainty` times the residual. */
    double *deviations;
    double uncertainty;

    double *step;   /* over the whole */
    double reach;   /* the share of the trust region in use */
    bool cut_short; /* the last step was at its edge */
    double *matrices[3], *vectors[3];
} tw_search_state;

/* Adds the runs to the pool, and renews the moments and the system. The moments' deviations are the runs'. */
tw_status tw_pool_runs(tw_search_state *s, const tw_runs *runs);

/* Over the system: v' precision v, for a vector over the whole. */
double tw_system_distance(const tw_search_state *s, const double *vector);

/* The root mean square change that a unit of a coefficient makes in the log-probability of an event. */
double tw_coefficient_scale(const tw_search_state *s, size_t place);

/* The mean square of that for a step, in the kind of event that it changes most. */
double tw_largest_shift(const tw_search_state *s, const double *information, const double *step);

/* Sets `step`, from the deviations. */
void tw_plan_step(tw_search_state *s);

/* Allows for the step having been taken, in the deviations and the pool. `looseness` is the relative error
 * of the loosest standard error, or 0 if that is not known. */
void tw_follow_step(tw_search_state *s, double looseness);

/* Sets the solution's covariance and Monte Carlo errors. `looseness` gets the relative Monte Carlo error of
 * each standard error. `found` is false if the derivative has no inverse. */
tw_status tw_find_errors(const tw_search_state *s, tw_moment_solution *out, double *looseness, bool *found);

/* Whether the shared statistics of runs near the solution show it to be at an extreme of them. If so, marks
 * those involved as in tw_system. */
tw_status tw_find_edge(const tw_search_state *s, const tw_draws *totals, double *blame, bool *found);

#endif
