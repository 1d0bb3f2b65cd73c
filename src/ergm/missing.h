/* Missing ties under a dyad-dependent model: draws of them given the observed dyads (Handcock and Gile 2010).
 */
#ifndef TW_ERGM_MISSING_H
#define TW_ERGM_MISSING_H

#include "ergm/model.h"
#include "infer/simulator.h"

/* Sets the simulator's `given` if the model's view has missing ties. The arena must outlive it. */
tw_status tw_ergm_simulator_add_given(tw_arena *arena, const tw_model *model, tw_run *run,
                                      tw_simulator *simulator);

/* Whether a dyad's change statistics can depend on ties that are missing. */
static inline bool tw_model_reads_missing(const tw_model *model)
{
    return model->view.missing.count > 0 && model->reach != TW_READS_NO_TIES;
}

/* The observed network with its missing ties drawn, `count` times, in the arena. */
tw_status tw_ergm_impute(tw_arena *arena, const tw_model *model, const double *coefficients, size_t count,
                         tw_run *run, tw_ties **out, tw_error *err);

#endif
