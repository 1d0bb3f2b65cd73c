/* Average marginal effects: how far a tie's probability moves with each change statistic. */
#ifndef TW_ERGM_MARGINAL_H
#define TW_ERGM_MARGINAL_H

#include "ergm/model.h"
#include "infer/fit.h"

/* Adds the table marginal_effects and the value mean_probability. An effect is the coefficient times the mean
 * of p(1 - p) over all dyads. Its error is by the delta method, with p moving with the coefficients. */
tw_status tw_marginal_effects(const tw_model *model, const tw_fit *fit, tw_run *run, tw_result *result,
                              tw_error *err);

#endif
