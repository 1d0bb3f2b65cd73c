/* Wald intervals, and Wald, likelihood-ratio and score tests, for a fit of any family.
 *
 * Each test adds the table tests (term, chi2, df, p, mc_error), whose last row is `joint`. mc_error is the
 * Monte Carlo standard error of chi2. */
#ifndef TW_INFER_HYPOTHESIS_H
#define TW_INFER_HYPOTHESIS_H

#include "infer/replicate.h"

typedef struct {
    tw_table *table;
    const char **terms;
    double *chi2, *df, *p, *mc_errors;
} tw_test_table;

/* Adds such a table under that name, blank but for the term `joint`. */
tw_status tw_test_table_add(tw_result *result, const char *name, size_t rows, tw_test_table *out);
void tw_test_table_set(const tw_test_table *tests, size_t row, double chi2, size_t df, double mc_error);

/* Adds the tables intervals and odds_ratios. */
tw_status tw_wald_intervals(const tw_fit *fit, double level, tw_result *result);

/* Adds the columns value, std_error, lower and upper, of a weighted sum of the coefficients for each of the
 * table's rows. A sum with no estimate in it has no error. */
tw_status tw_wald_combinations(const tw_fit *fit, const double *weights, double level, tw_table *table);

/* That those coefficients are 0. They must be estimated, and distinct. */
tw_status tw_wald_test(const tw_fit *fit, const size_t *rows, size_t count, tw_result *result, tw_error *err);

/* The fits have log-likelihoods, and each is nested in the next. With more than two, each step has a row, and
 * `joint` is the first against the last. */
tw_status tw_likelihood_ratio_test(const tw_fit *fits, const char *const *labels, size_t count,
                                   tw_result *result, tw_error *err);

/* The fit's statistics and then the tested ones, under the fit. */
typedef struct {
    size_t count;
    const char *const *names;
    const double *deviations; /* expected less observed */
    const double *covariance; /* less that of any imputations; it is the derivative of the deviations */
    const tw_draws *draws;    /* that those come from; NULL if they are exact */
    const tw_draws *imputed;  /* NULL if there are none */
} tw_score_moments;

/* Of the monitor's statistics, in the arena. */
tw_status tw_simulate_score_moments(tw_arena *arena, const tw_replicator *replicator, size_t draws,
                                    tw_run *run, tw_score_moments *out, tw_error *err);

/* That the coefficients of the further statistics are 0. Adds the column one_sided, a normal z that is
 * positive if the observed statistic is higher than the fit expects. A statistic that the fit's own determine
 * gets a note in place of a test; if all are such, that is TW_BAD_INPUT. */
tw_status tw_score_test(const tw_fit *fit, const tw_score_moments *moments, tw_result *result, tw_error *err);

#endif
