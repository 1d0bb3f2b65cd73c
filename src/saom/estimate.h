/* Fitting an actor-oriented model by the method of moments. */
#ifndef TW_SAOM_ESTIMATE_H
#define TW_SAOM_ESTIMATE_H

#include "infer/solver.h"
#include "saom/process.h"

typedef struct tw_saom_fit {
    tw_fit effects;
    size_t conditional;
    double max_convergence;
    size_t runs; /* the fresh ones that convergence was judged on */
    /* By period, then variable; for each unit of time between waves, conditional or not. A variable that did
     * not change has the rate 0. NaN where it does not apply. */
    double *rates, *rate_errors, *rate_t_ratios;
    const double *fixed_rates; /* the same, with NaN where a rate was estimated; NULL if all were */
    /* By period, at the estimate, from `moment_runs` runs. NULL unless it has just converged. */
    const tw_moments *moments;
    double moment_runs;
} tw_saom_fit;

static inline bool tw_saom_rate_is_fixed(const tw_saom_fit *fit, size_t place)
{
    return fit->fixed_rates != NULL && fit->fixed_rates[place] > 0;
}

typedef struct {
    size_t conditional;
    const double *offsets; /* one for each offset, in order */
    size_t offset_count;
    /* NULL, or laid out as in a fit, with NaN where there is none. */
    const double *start, *start_rates, *fixed_rates;
    tw_precision precision;
} tw_saom_settings;

/* `name` is a dependent variable, "none", or NULL for the default. */
tw_status tw_saom_conditioning(const tw_saom *model, const char *name, size_t *out, tw_error *err);

/* TW_NO_ESTIMATE, naming the effect, if the data alone show that the model cannot be estimated. */
tw_status tw_saom_require_estimable(const tw_saom *model, size_t conditional, tw_error *err);

/* The same, if a few runs show that an effect is a combination of others. */
tw_status tw_saom_require_identified(const tw_saom *model, tw_run *run, tw_error *err);

/* On TW_NO_ESTIMATE the fit holds the last state if it has rates. */
tw_status tw_saom_estimate(tw_arena *arena, const tw_saom *model, const tw_saom_settings *settings,
                           tw_run *run, tw_saom_fit *fit, tw_error *err);

/* The whole's coefficients for a process, from effects and rates laid out as in a fit. */
tw_status tw_saom_coefficients(tw_arena *arena, const tw_saom *model, const double *effects,
                               const double *rates, size_t conditional, double **out);

/* Adds the table rates, with a row for each variable and period, in that order. */
tw_status tw_saom_add_rate_table(const tw_saom *model, tw_result *result, tw_table **out);

/* What tw_fit_write adds; the values conditional, max_convergence and runs; and the table rates. */
tw_status tw_saom_fit_write(const tw_saom *model, const tw_saom_fit *fit, tw_result *result);

/* Checks everything, since the file may be damaged. */
tw_status tw_saom_fit_read(tw_arena *arena, const tw_saom *model, const tw_result *result, tw_saom_fit *out,
                           tw_error *err);

#endif
