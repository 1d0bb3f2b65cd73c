/* The solver's state. search_move.c chooses where its rounds are, search_plan.c sizes them, and search_draw.c
 * draws them. */
#ifndef TW_INFER_SEARCH_H
#define TW_INFER_SEARCH_H

#include "infer/pool.h"
#include "infer/solver.h"

/* In standard deviations of the statistics: within this, importance weights are trusted. */
#define TW_NEAR 1.0

typedef enum { TW_APPROACHING, TW_REFINING, TW_CHECKING } tw_search_phase;

typedef struct {
    tw_simulator *simulator;
    tw_precision precision;
    tw_guide guide;
    tw_run *run;
    tw_fit *fit;
    tw_failure *failure;
    tw_pool pool; /* its newest round is the anchor: the best place so far */

    /* The next round. */
    double *coefficients;
    tw_search_phase phase;
    bool with_controls;
    double steps;
    double steps_to_come; /* with those of the check, for the time left */
    double jump;          /* from the round before, in standard deviations */

    /* For planning. */
    double *slowness; /* steps for an effective draw of each statistic */
    double slowest, steps_seen;
    double *mean_errors; /* the Monte Carlo error that the estimate leaves in each statistic's mean */
    double gain; /* of the controls, when last used; 1 if they are not worth their cost; 0 if undecided */

    /* With missing data: steps of the chains that are given the rest, for each of the others'; and for one of
     * their effective draws. */
    double given_share, given_slowest;
    double given_gain; /* as `gain` */

    /* For moving. */
    double radius;                  /* of the trust region; 0 until there is an anchor */
    double distance;                /* from the anchor to the data, roughly */
    double *origin, *origin_metric; /* of the first round whose covariance had an inverse */
    bool has_origin;
    int runaways, setbacks, singular_rounds, outside_rounds, wandering_rounds;
    double *move, *metric, *damped, *inverse;
} tw_search;

static inline tw_round *tw_search_anchor(const tw_search *self)
{
    return self->pool.round_count > 0 ? self->pool.rounds[self->pool.round_count - 1] : NULL;
}

static inline tw_status tw_search_give_up(tw_search *self, tw_cause cause)
{
    self->failure->cause = cause;
    return TW_NO_ESTIMATE;
}

static inline double tw_search_wanted_ess(const tw_search *self)
{
    return 4 / (self->precision.t_ratio * self->precision.t_ratio);
}

/* In steps, for chains that need that many for an effective draw. */
int64_t tw_closest_draws(const tw_simulator *simulator, bool with_controls, double slowness);
double tw_search_fewest_draws(const tw_search *self, bool with_controls);
/* Draws the next round. *runaway is as in tw_sample. */
tw_status tw_search_draw(tw_search *self, tw_round *round, const double **runaway);
void tw_search_learn_slowness(tw_search *self, const tw_round *round);
/* Plans enough to find the way: noise of under half a standard deviation, or more while the data are far. */
void tw_search_plan_approach(tw_search *self);
/* After the pool has been solved: plans more draws for it, or the check. */
tw_status tw_search_plan_near(tw_search *self);

/* Calls the guide's before_check, if the next round is one. */
tw_status tw_search_prepare_check(tw_search *self);
/* With missing data the information is a difference of covariances, and can be far noisier than either. Gives
 * the steps that the weighed pool lacks for precise standard errors, and gives up if they are out of reach.
 */
tw_status tw_search_steps_for_information(tw_search *self, double *out);

/* Chooses the next round from a new anchor. */
tw_status tw_search_move_on(tw_search *self);
/* The share of the move to this round that is worth keeping: below 1 if it overshot. */
double tw_search_share_to_keep(tw_search *self, const tw_round *round);
/* Puts the chains back at the data, keeping that share of the last move. */
tw_status tw_search_retreat(tw_search *self, double share);
/* After a chain ran away to those statistics. */
tw_status tw_search_recover(tw_search *self, const double *statistics);
/* Gives up, blaming the coefficients that have moved furthest from the origin. */
tw_status tw_search_unbounded(tw_search *self);
/* Gives up if the statistics have all but stopped varying in some direction, given their inverse covariance.
 */
tw_status tw_search_require_bounded(tw_search *self, const double *inverse);

#endif
