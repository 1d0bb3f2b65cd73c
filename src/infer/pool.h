/* Rounds of draws from an exponential family, pooled by importance weights so that none is wasted. */
#ifndef TW_INFER_POOL_H
#define TW_INFER_POOL_H

#include "infer/round.h"

enum { TW_POOL_ROUNDS = 10 };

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

/* The largest squared relative Monte Carlo error of a standard error, times the steps behind it, as a round
 * near the pool shows it. */
tw_status tw_pool_spread_slowness(const tw_pool *pool, const tw_round *round, double *out);

#endif
