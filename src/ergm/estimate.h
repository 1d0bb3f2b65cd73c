/* Fitting an ERGM: exactly if it is dyad-independent, else by Monte Carlo or by pseudo-likelihood. */
#ifndef TW_ERGM_ESTIMATE_H
#define TW_ERGM_ESTIMATE_H

#include "ergm/model.h"
#include "infer/solver.h"

typedef struct {
    bool pseudo_likelihood, contrastive;
    bool loglik;
    bool start_only;       /* a Monte Carlo fit stops, unconverged, at its roles and its first guess */
    const double *offsets; /* one for each offset statistic, in order */
    size_t offset_count;
    const double *start; /* NULL, or one for each statistic; NaN where there is none */
    /* NULL to fit the view's ties; else the mean wanted of each statistic, as tw_target_stats_match gives
     * them. The view's ties then matter only where they are held, and there is no log-likelihood. */
    const double *targets;
    tw_precision precision;
    double loglik_error;                                                  /* 0 for the default */
    tw_status (*before_check)(void *context, const double *coefficients); /* for tw_guide */
    void *context;
    tw_watcher watcher; /* for tw_guide; set by the estimator itself */
} tw_ergm_settings;

/* On TW_NO_ESTIMATE the fit holds the last state if it has any coefficients. A Monte Carlo fit whose
 * log-likelihood could not be found is still TW_OK, with NaN for it. The fit's covariance is the inverse
 * of the model's covariance of the statistics, over the coefficients that were estimated. A curved model is
 * left at some point of the search. */
tw_status tw_ergm_estimate(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                           tw_run *run, tw_fit *fit, tw_error *err);

/* Refuses a model that is curved or tapered. */
tw_status tw_ergm_require_fixed(const tw_model *model, tw_error *err);

#endif
