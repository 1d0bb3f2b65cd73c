/* Whole networks drawn from a model, to start other simulations from. */
#ifndef TW_ERGM_NETWORKS_H
#define TW_ERGM_NETWORKS_H

#include "ergm/model.h"
#include "infer/draws.h"

/* Fills out[0 .. count - 1] with networks that are close to independent, each sorted and in the arena. The
 * chains start from the view's ties, which may be none, and burn in until the statistics have settled.
 * Coefficients may be infinite. */
tw_status tw_ergm_draw_networks(tw_arena *arena, const tw_model *model, const double *coefficients,
                                size_t count, tw_run *run, tw_ties *out, tw_error *err);

/* The same model with the view's ties thinned to its caps and made up to its floors, as a start for chains.
 * If that fails, TW_BAD_INPUT as in tw_constraints_check. */
tw_status tw_ergm_allowed_start(tw_arena *arena, const tw_model *model, const tw_model **out, tw_error *err);

/* The burn-in alone: the same model on a view whose ties are one such network. If *spacing is 0, it gets a
 * cautious number of steps for one effective draw. */
tw_status tw_ergm_settle(tw_arena *arena, const tw_model *model, const double *coefficients, tw_run *run,
                         const tw_model **out, int64_t *spacing, tw_error *err);

/* The draws alone, for a view whose ties are already like the model's. The request has no visitor. */
tw_status tw_ergm_keep_networks(tw_arena *arena, const tw_model *model, tw_draw_request request, tw_run *run,
                                tw_ties *out, tw_error *err);

#endif
