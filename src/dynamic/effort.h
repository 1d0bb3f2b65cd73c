/* Measures how hard the formation chain must work for given coefficients. */
#ifndef TW_DYNAMIC_EFFORT_H
#define TW_DYNAMIC_EFFORT_H

#include "dynamic/dynamic.h"

/* Near a limit of the targets, the work for each new tie grows without bound. Strain is the work past what an
 * ordinary model needs, in offers. It is counted, not timed, so that a seed fixes where a search stops. */
typedef struct {
    double left; /* that may still be spent; below 0 once something would have taken more */
    double step; /* of one step at the effort last measured */
} tw_strain;

/* TW_NO_ESTIMATE if that is more than is left. */
tw_status tw_strain_spend(tw_strain *strain, double offers, tw_error *err);

/* Each sets the effort of one rule from pilot steps. The step's needs the start's, and goes on from an effort
 * with sweeps. A chain that runs away or
 * does not settle is TW_NO_ESTIMATE, as are pilots that would take more strain than is left. */
tw_status tw_effort_find_for_start(tw_dynamic *model, tw_run *run, tw_error *err);
tw_status tw_effort_find_for_step(tw_dynamic *model, tw_strain *strain, tw_run *run, tw_error *err);

#endif
