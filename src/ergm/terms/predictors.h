/* The linear model by which an operator's coefficients differ between the parts of a joint model. */
#ifndef TW_ERGM_TERMS_PREDICTORS_H
#define TW_ERGM_TERMS_PREDICTORS_H

#include "ergm/terms/build.h"

/* The columns of R's model.matrix, with treatment contrasts. The intercept is named 1. */
typedef struct {
    size_t count;
    const char **names;
    double *values; /* by part */
} tw_predictors;

#define TW_OFFSET_ADVICE                                                                                     \
    "Fix the coefficient of a predictor as in offset(N(~edges, ~0 + log(n))), with --offset-coef -1."

/* From the arguments `lm` and `subset`, outside which every value is 0. The view is a part. */
tw_status tw_arg_predictors(tw_build *build, const tw_predictors **out);

#endif
