/* What --coef gives for an ERGM. */
#ifndef TW_COMMANDS_GIVEN_COEFFICIENTS_H
#define TW_COMMANDS_GIVEN_COEFFICIENTS_H

#include "commands/option.h"
#include "ergm/model.h"

typedef struct {
    const double *parameters;   /* to show */
    const double *coefficients; /* to simulate with: see ergm/curve.h */
} tw_given_coefficients;

/* From `coef`, which has no value for an offset that the formula presets, or if that is empty from the
 * estimates, which may be NULL. Moves a curved model there. */
tw_status tw_given_coefficients_read(tw_arena *arena, const tw_model *model, tw_reals coef,
                                     const double *estimates, tw_given_coefficients *out, tw_error *err);

#endif
