/* Why an ERGM has no estimate, and what to try, in words. */
#ifndef TW_ERGM_FAILURE_H
#define TW_ERGM_FAILURE_H

#include "ergm/model.h"
#include "infer/solver.h"

/* What was being fitted. */
typedef enum { TW_TO_DATA, TW_TO_PSEUDO_LIKELIHOOD, TW_TO_TARGETS } tw_aim;

/* Sets the message and returns TW_NO_ESTIMATE. */
tw_status tw_ergm_explain(const tw_model *model, const tw_failure *failure, tw_aim aim, tw_error *err);

/* Sets the message, if the statistic that missed its target is a logarithm. */
bool tw_explain_logarithm(const tw_model *model, size_t statistic, tw_error *err);

#endif
