/* What the moment solver's rounds, its plan of runs and its verdicts share. */
#ifndef TW_INFER_MOMENT_ROUNDS_H
#define TW_INFER_MOMENT_ROUNDS_H

#include "infer/moment_search.h"

enum { TW_MOST_MOMENT_CHECKS = 12, TW_FEWEST_CHECK_RUNS = 1000, TW_FULL_POOL = 12000 };

/* The relative Monte Carlo error of a standard error: aimed for, and accepted once the pool is full. */
#define TW_TIGHT_ERROR 0.08
#define TW_LOOSE_ERROR 0.3

typedef struct {
    tw_search_state s;
    tw_moment_solution *out;
    tw_failure *failure;
    tw_arena rounds[2]; /* of the last runs that were kept, and of the newest */
    double *raw, *looseness;
    double *scales; /* how much a unit of each coefficient moved an event's log-probability, at first */
    double *first_information;
    /* The deviations' distance when it last fell by a good deal, and how far the search had gone by then. */
    double best_distance, gone_at_best;
    bool *has_varied;
    bool was_complete;
    double last_distance;
    double allowance; /* the variance of a t-ratio at which a check is likely to pass */
    size_t smallest_round;
    uint64_t loose_since; /* the runs made when the standard errors stopped promising to firm up; else 0 */
    int retreats, checks;
} tw_moment_rounds;

/* Sets the allowance and the smallest round. */
void tw_moment_plan_open(tw_moment_rounds *self);

/* The share of the statistics' variance that the scores leave, on average. */
double tw_residual_share(const tw_system *system);

size_t tw_moment_check_runs(const tw_moment_rounds *self);

/* The uncertainty at which both the check and the Monte Carlo error should come out well. */
double tw_moment_uncertainty_wanted(const tw_moment_rounds *self);

/* How many times the runs in the pool would make the standard errors firm enough. */
double tw_moment_shortage(const tw_moment_rounds *self);

bool tw_moment_runs_are_spent(const tw_moment_rounds *self);

typedef struct {
    size_t runs;
    bool checks;
} tw_round_plan;

/* The next round, far from the end and near it. `known` is the uncertainty with what is left of the
 * deviations, `pooled` the pool's weight before the step, and `found` is tw_find_errors'. */
tw_round_plan tw_moment_plan_approach(const tw_moment_rounds *self, double known);
tw_round_plan tw_moment_plan_closing(const tw_moment_rounds *self, double known, double pooled, bool found);

/* These set the failure, and return TW_NO_ESTIMATE. `blame` may be NULL. */
tw_status tw_moment_give_up(tw_moment_rounds *self, tw_cause cause, const double *blame);
tw_status tw_moment_blame_furthest(tw_moment_rounds *self, tw_cause cause);

/* Gives up on signs that there is no one finite solution. */
tw_status tw_moment_require_solution(tw_moment_rounds *self, bool checking);

/* Gives up if the coefficients have gone far, and the deviations have not fallen for most of the way. */
tw_status tw_moment_require_progress(tw_moment_rounds *self);

/* Gives up if the standard errors have long shown no promise of firming up. */
tw_status tw_moment_require_promise(tw_moment_rounds *self, double pooled, bool found);

/* After a check. */
tw_status tw_moment_judge(tw_moment_rounds *self, bool *converged);

#endif
