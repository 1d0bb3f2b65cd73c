/* A fitted model of any family, and its form as a result. */
#ifndef TW_INFER_FIT_H
#define TW_INFER_FIT_H

#include "infer/draws.h"
#include "table/result.h"

typedef enum {
    TW_ESTIMATED,
    TW_OFFSET,   /* fixed by the user */
    TW_AT_BOUND, /* infinite, because its statistic is as small or as large as it can be */
    TW_TESTED,   /* held at 0 for a score-type test */
} tw_role;

typedef enum {
    TW_EXACT_MLE,
    TW_MONTE_CARLO_MLE,
    TW_MPLE,        /* its standard errors are too small, and it has no log-likelihood */
    TW_MOMENTS,     /* from independent runs, so it has no chains and no log-likelihood */
    TW_CONTRASTIVE, /* its standard errors are rough, and it has no log-likelihood */
} tw_method;

/* Each array has `count` items, in formula order. NaN means that it does not apply. */
typedef struct {
    tw_method method;
    bool converged;
    bool to_targets; /* there was no observed network, and `observed` holds targets */
    bool tapered;
    size_t count;
    const char *const *names;
    tw_role *roles;
    bool *is_rate;      /* a basic rate, which cannot be 0 and so has no test; NULL if none is */
    bool *is_nonlinear; /* a decay or the like, which is no effect on log-odds; NULL if none is */
    double *estimates;
    double *covariance; /* count by count; 0 in the rows and columns that were not estimated */
    double *mc_errors;
    double *observed; /* the statistics that were matched */
    double *t_ratios;
    tw_mixing *mixing; /* of the draws that the t-ratios come from */
    tw_draws trace;    /* those draws, thinned for figures; none without Monte Carlo */
    int64_t spacing;   /* steps for one effective draw of the slowest statistic; 0 if unknown */
    double loglik, loglik_mc_error;
    double observations; /* BIC's n */
} tw_fit;

/* Every coefficient estimated, at 0, and all else not applying. */
tw_status tw_fit_new(tw_arena *arena, size_t count, const char *const *names, tw_fit *out);

/* NaN unless it was estimated. */
double tw_fit_std_error(const tw_fit *fit, size_t k);
size_t tw_fit_count(const tw_fit *fit, tw_role role);
/* All but the offsets. AIC and BIC count only the estimated ones. */
size_t tw_fit_parameters(const tw_fit *fit);
/* Whether its method only approximates maximum likelihood, and need not reproduce the observed statistics. */
static inline bool tw_fit_is_rough(const tw_fit *fit)
{
    return fit->method == TW_MPLE || fit->method == TW_CONTRASTIVE;
}
/* NULL past the last method. */
const char *tw_method_name(tw_method method);

/* Adds the values method, converged, loglik, loglik_mc_error, aic, bic, dyads, spacing and, if they are true,
 * targets and tapered; the table coefficients; and the detail tables convergence, covariance and trace. */
tw_status tw_fit_write(const tw_fit *fit, tw_result *result);

/* For a table with a row for each coefficient: the column role; and the columns ess, rhat and geweke. */
tw_status tw_fit_add_roles(const tw_fit *fit, tw_table *table);
tw_status tw_fit_add_mixing(const tw_fit *fit, tw_table *table);

static inline tw_status tw_fit_damaged(tw_error *err, const char *part)
{
    return tw_fail(err, TW_BAD_INPUT,
                   "The fit is damaged: its '%s' is missing or wrong. Fit the model again.", part);
}

/* Checks everything, since the file may be damaged. The fit may point into the result. */
tw_status tw_fit_read(tw_arena *arena, const tw_result *result, tw_fit *out, tw_error *err);

#endif
