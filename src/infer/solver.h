/* Finds the coefficients at which the simulated statistics have the observed ones as their mean.
 *
 * Far from the solution it takes Newton steps within a trust region. Near it, it pools its rounds until the
 * Monte Carlo error is small enough, and then checks the estimate on fresh draws. A failed check joins the
 * pool. The size of every round follows from the draws before it, never from threads or the clock.
 *
 * With missing data it matches their mean given what was observed (Handcock and Gile 2010), and leaves that
 * mean in the fit's `observed`. */
#ifndef TW_INFER_SOLVER_H
#define TW_INFER_SOLVER_H

#include "infer/fit.h"

typedef struct {
    double mc_error; /* the largest in any coefficient, in standard errors */
    double t_ratio;  /* the largest in size, judged on 4 / t_ratio^2 effective draws */
} tw_precision;

typedef enum {
    TW_RAN_AWAY, /* chains keep leaving for networks far denser than the data */
    TW_NOT_MIXING,
    TW_COLLINEAR,
    TW_UNBOUNDED, /* the observed statistics are at the edge of what is possible */
    TW_OUT_OF_ROUNDS,
    TW_OUT_OF_TIME,
} tw_cause;

typedef struct {
    tw_cause cause;
    double *blame; /* each statistic's part in it; 0 for none */
} tw_failure;

/* Is told the best coefficients so far, after each round. */
typedef struct {
    tw_status (*tell)(const void *context, const double *coefficients); /* may be NULL */
    const void *context;
} tw_watcher;

/* What keeps the search on track where the draws mislead. */
typedef struct {
    const double *safe;   /* coefficients to fall back on if the start is degenerate */
    const double *metric; /* a covariance of the statistics that is of the right order at the solution */
    bool bounded;         /* the solution is known to be finite */
    /* May be NULL. It may change the statistics slightly, as a curved model needs: the chains then restart.
     */
    tw_status (*before_check)(void *context, const double *coefficients);
    void *context;
    tw_watcher watcher;
} tw_guide;

/* The fit comes with its roles, observed statistics and starting estimates. On TW_NO_ESTIMATE it holds the
 * last state, and `failure` says why. */
tw_status tw_solve(tw_arena *arena, tw_simulator *simulator, tw_precision precision, tw_guide guide,
                   tw_run *run, tw_fit *fit, tw_failure *failure);

#endif
