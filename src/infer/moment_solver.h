/* Finds the coefficients at which a process's statistics have the observed ones as their mean.
 *
 * Each round of runs gives the deviations and their derivative. A damped Newton step follows, within a trust
 * region. Rounds are pooled as far as the steps between them allow, and grow as the steps shrink. The
 * estimate is then checked on fresh runs, which join the pool if it fails. */
#ifndef TW_INFER_MOMENT_SOLVER_H
#define TW_INFER_MOMENT_SOLVER_H

#include "infer/process.h"
#include "infer/solver.h"

#define TW_MOST_CONVERGENCE_RATIO 0.25

typedef struct tw_moment_solution tw_moment_solution;

/* The arrays are over the whole. */
typedef struct {
    const bool *free;
    const double *start;
    const double *safe;    /* to start from if the runs at the start do not end */
    const double *highest; /* a coefficient that passes this has run away */
    tw_precision precision;
    /* May be NULL. Is shown the last state after each round that is kept. */
    tw_status (*after_round)(const void *context, const tw_moment_solution *state);
    const void *context;
} tw_moment_problem;

/* What was not estimated has a covariance of 0, and NaN for the rest. */
struct tw_moment_solution {
    double *estimates, *covariance, *mc_errors, *t_ratios;
    double max_convergence;
    tw_runs runs;        /* the last round's, at the estimates */
    tw_moments *moments; /* by part, with the deviations of those runs; NULL unless it converged */
};

/* On TW_NO_ESTIMATE the solution holds the last state, if it has runs, and `failure` says why: TW_RAN_AWAY
 * stands for runs that do not end, and TW_NOT_MIXING for a derivative that is lost in the noise. */
tw_status tw_solve_moments(tw_arena *arena, tw_run_source *source, const tw_moment_problem *problem,
                           tw_moment_solution *out, tw_failure *failure);

/* Only looks, in one round at the start, for a statistic that is a combination of others. */
tw_status tw_probe_moments(tw_arena *arena, tw_run_source *source, const tw_moment_problem *problem,
                           tw_failure *failure);

#endif
