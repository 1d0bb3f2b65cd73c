/* Finds the formation coefficients at which a dynamic network's long-run means are the targets.
 *
 * The long run is no exponential family, so its draws do not give the derivative of their means, and cannot
 * be reweighted as tw_solve does. The cross-sectional model's derivative is the first guess, and Broyden's
 * update corrects it from the rounds. A round is as long as the distance left calls for. The last one is a
 * fresh check, and moves nothing. */
#ifndef TW_DYNAMIC_EQUILIBRIUM_H
#define TW_DYNAMIC_EQUILIBRIUM_H

#include "dynamic/estimate.h"
#include "dynamic/mean_field.h"

/* The fit comes with its start rule, and with the cross-sectional roles and covariance. Its estimates are the
 * step's coefficients, from which the search starts. `field` may be NULL. */
tw_status tw_equilibrium_solve(tw_dynamic_fit *fit, const double *targets, const tw_mean_field *field,
                               tw_run *run, tw_error *err);

#endif
