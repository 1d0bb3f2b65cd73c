/* The exact fit of any model on a tiny network. There, data can lie so near the edge of what is possible that
 * simulation takes them to be on it. */
#ifndef TW_ERGM_TINY_FIT_H
#define TW_ERGM_TINY_FIT_H

#include "ergm/model.h"
#include "infer/fit.h"

/* For a fit with its roles, offsets and observed statistics. TW_NO_ESTIMATE, with the fit and no message
 * changed, if the estimate is not finite, some coefficient is infinite already, a tie is missing, or there
 * are over 21 dyads.
 */
tw_status tw_fit_tiny(tw_arena *arena, const tw_model *model, tw_run *run, tw_fit *fit);

#endif
