/* Rounds of draws from an exponential family, pooled by importance weights so that none is wasted. */
#ifndef TW_INFER_POOL_H
#define TW_INFER_POOL_H

#include "infer/fit.h"

enum { TW_POOL_ROUNDS = 10 };

/* Draws at one set of coefficients. It lives in its own arena. */
typedef struct tw_round tw_round;

struct tw_round {
    tw_arena arena;
    tw_draws draws;
    /* Owned. With missing data, draws given what was observed, whose mean stands for the observed one. */
    tw_round *given;
    double *coefficients;
    double *mean;
    double *excess;     /* mean minus observed; 0 for a coefficient that is not estimated */
    double *covariance; /* the identity in the rows and columns of those */
    tw_mixing *mixing;
    /* What control variates account for, in each draw and on average; NULL without them. */
    double *noise, *mean_noise;
    double gain; /* the factor by which they cut the variance of the mean; 1 without them */
    /* At the coefficients that the pool was last weighed for. */
    double *weights; /* of the draws; their mean is 1 */
    double *centre;
    double useful_steps, share;
};

tw_status tw_round_new(size_t count, const double *coefficients, tw_round **out);
void tw_round_free(tw_round *round);
/* Fills in what follows from the draws. The fit says what was observed and what is estimated. */
tw_status tw_round_summarise(tw_round *round, const tw_fit *fit);
/* Uses the controls, laid out as the draws, if they help. */
tw_status tw_round_control(tw_round *round, const tw_fit *fit, const double *controls);
double tw_round_steps(const tw_round *round);
double tw_round_spread(const tw_round *round, size_t k);
/* The largest in size, and the least, among the statistics whose coefficients are estimated. */
double tw_round_t_ratio(const tw_round *round);
double tw_round_least_ess(const tw_round *round, const tw_fit *fit);

typedef struct {
    const tw_fit *fit;
    tw_round *rounds[TW_POOL_ROUNDS]; /* owned; the newest last */
    size_t round_count;
    /* At the coefficients that it was last weighed for. */
    double steps;       /* that a round without weights or controls would need to be as good */
    double plain_steps; /* the same, were there no controls */
    double *excess, *covariance;
    double *information, *inverse; /* the covariance less that given the observed data, and its inverse */
    double *move, *scratch;
} tw_pool;

tw_status tw_pool_new(tw_arena *arena, const tw_fit *fit, tw_pool *out);
void tw_pool_clear(tw_pool *pool);
/* Takes the round over, and drops those too small or too far away to help it. */
tw_status tw_pool_add(tw_pool *pool, tw_round *round);

/* Sets the pool's moments at those coefficients. False if the information has no inverse. */
bool tw_pool_weigh(tw_pool *pool, const double *coefficients);

typedef enum {
    TW_POOL_SOLVED,
    TW_POOL_FAR,     /* the solution is beyond the radius */
    TW_POOL_OUTSIDE, /* the draws do not surround the observed statistics, so there is no solution */
} tw_pool_outcome;

/* Moves towards the coefficients at which the pooled mean is the observed one, starting from the newest
 * round's and going at most `radius` standard deviations. */
tw_pool_outcome tw_pool_solve(tw_pool *pool, double radius, double *coefficients);

/* The Monte Carlo errors of the solution just found: in each coefficient, and in each statistic's mean. */
tw_status tw_pool_errors(const tw_pool *pool, double *coefficients, double *statistics);

/* The round with the most useful steps. */
const tw_round *tw_pool_largest(const tw_pool *pool);

/* The largest squared relative Monte Carlo error of a standard error, times the steps behind it. */
tw_status tw_pool_spread_slowness(const tw_pool *pool, double *out);

/* Puts the identity in the rows and columns of the coefficients that are not estimated. */
void tw_mask_fixed(const tw_fit *fit, double *covariance);

/* to - from, and 0 for a coefficient that is not estimated, which may be infinite. */
void tw_free_difference(const tw_fit *fit, const double *to, const double *from, double *out);

#endif
