/* One round of the solver's draws. */
#ifndef TW_INFER_ROUND_H
#define TW_INFER_ROUND_H

#include "infer/fit.h"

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
    double optimism; /* of variances found with them */
    double gain;     /* the factor by which they cut the variance of the mean; 1 without them */
    /* At the coefficients that the pool was last weighed for. */
    double *weights; /* of the draws; their mean is 1 */
    double *centre;
    double useful_steps, share;
};

tw_status tw_round_new(size_t count, const double *coefficients, tw_round **out);
void tw_round_free(tw_round *round);
/* Fills in what follows from the draws. The fit says what was observed and what is estimated. */
tw_status tw_round_summarise(tw_round *round, const tw_fit *fit);
/* Uses the controls if they help, in the excess too. */
tw_status tw_round_control(tw_round *round, const tw_fit *fit, const double *controls);
/* What is left of that gain once the draws are reweighted by so many squared standard deviations. */
double tw_gain_when_moved(double gain, double squared_distance);
/* 0 for NULL, or for a round without controls. */
double tw_round_mean_noise(const tw_round *round, size_t k);
double tw_round_steps(const tw_round *round);
double tw_round_spread(const tw_round *round, size_t k);
/* The largest in size, and the least, among the statistics whose coefficients are estimated. */
double tw_round_t_ratio(const tw_round *round);
double tw_round_least_ess(const tw_round *round, const tw_fit *fit);

/* Puts the identity in the rows and columns of the coefficients that are not estimated. */
void tw_mask_fixed(const tw_fit *fit, double *covariance);

/* to - from, and 0 for a coefficient that is not estimated, which may be infinite. */
void tw_free_difference(const tw_fit *fit, const double *to, const double *from, double *out);

#endif
