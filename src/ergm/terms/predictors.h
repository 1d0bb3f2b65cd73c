/* The linear model by which an operator's coefficients differ between the parts of a joint model. */
#ifndef TW_ERGM_TERMS_PREDICTORS_H
#define TW_ERGM_TERMS_PREDICTORS_H

#include "ergm/terms/build.h"

/* The columns of R's model.matrix, with treatment contrasts. The intercept is named 1. */
typedef struct tw_predictors {
    size_t count;
    const char **names;
    double *values;                     /* by part */
    const struct tw_predictors *offset; /* one more column, whose coefficient is 1; may be NULL */
} tw_predictors;

/* From the arguments `lm`, `offset` and `subset`, outside which every value is 0. The view is a part. */
tw_status tw_arg_predictors(tw_build *build, const tw_predictors **out);

#endif
