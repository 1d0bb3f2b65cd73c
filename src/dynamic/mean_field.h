/* The long run of a model of categories and degrees, without simulation. In a large sparse network each
 * person's degree is a Markov chain by itself (degree_chain.h), and the others matter only through their mean
 * appetites. The means err by about a tie, whatever the number of people, and a short simulation measures by
 * how much (mean_field_gauge.h). */
#ifndef TW_DYNAMIC_MEAN_FIELD_H
#define TW_DYNAMIC_MEAN_FIELD_H

#include "dynamic/dynamic.h"
#include "infer/fit.h"

typedef struct tw_mean_field tw_mean_field;

/* Whether the terms, constraints and durations are of that kind. */
bool tw_mean_field_suits(const tw_dynamic *model);

/* Finds the step's coefficients at which the means are the targets, starting from the fit's and moving only
 * the estimated ones. *out is NULL if the network is too small or dense, has too many kinds of people, or has
 * no solution nearby. */
tw_status tw_mean_field_solve(tw_arena *arena, const tw_dynamic *model, const tw_fit *start,
                              const double *targets, const tw_mean_field **out);

const double *tw_mean_field_coefficients(const tw_mean_field *self);

/* The derivative of one coefficient in the mean of one statistic; 0 unless both were estimated. */
double tw_mean_field_slope(const tw_mean_field *self, size_t coefficient, size_t statistic);

/* Whether simulations at those coefficients can be gauged by it. */
bool tw_mean_field_is_near(const tw_mean_field *self, const double *coefficients);

#endif
