/* What the commands gof and interpret find out about saved fits, for any command that needs it. The verdict
 * on convergence is in infer/verdict.h. */
#ifndef TW_COMMANDS_FIT_CHECKS_H
#define TW_COMMANDS_FIT_CHECKS_H

#include "commands/saved_fit.h"

typedef struct {
    tw_strings statistics; /* none, and no terms, for the defaults of the network's kind */
    const char *terms;     /* may be NULL */
    int64_t nsim;          /* 0 for the default of the fits' kind */
    bool by_period;
    bool blank_missing;
} tw_gof_options;

/* Goodness of fit of converged fits that hold their data; fits of different networks are TW_BAD_INPUT, and
 * a model that cannot be simulated is TW_NO_ESTIMATE. Adds the value nsim, notes, and the tables
 *   gof:   fit, statistic, bin, observed, min, mean, max, p, lower, q1, median, q3, upper, fitted
 *   tests: fit, statistic, mahalanobis, p, fitted
 * Rows come by fit, then statistic, and every fit has the same bins. Draws on the run's seed. */
tw_status tw_saved_fits_gof(const tw_request *request, const tw_saved_fit *fits, const char *const *labels,
                            size_t count, const tw_gof_options *options, tw_result *result, tw_error *err);

/* Its part for actor-oriented fits of the same data. It also adds the value periods. */
tw_status tw_saom_fits_gof(const tw_request *request, const tw_saved_fit *fits, const char *const *labels,
                           size_t count, const tw_gof_options *options, tw_result *result, tw_error *err);

/* Adds the value level, notes, and these tables, each with a row for every coefficient:
 *   intervals:        term, estimate, lower, upper
 *   odds_ratios:      term, odds_ratio, lower, upper
 *   marginal_effects: term, ame, std_error, z, p (only for an ERGM that holds its data)
 * A coefficient that is fixed or infinite has no interval. */
tw_status tw_saved_fit_interpret(const tw_request *request, const tw_saved_fit *saved, double level,
                                 tw_result *result, tw_error *err);

#endif
