/* The ERGM's simulator: Markov chains on networks that start from the observed one. */
#ifndef TW_ERGM_SAMPLER_H
#define TW_ERGM_SAMPLER_H

#include "ergm/model.h"
#include "infer/simulator.h"

/* Coefficients may be infinite. The model must outlive it. Free it with tw_simulator_free. */
tw_status tw_ergm_simulator_new(const tw_model *model, tw_run *run, tw_simulator **out);

/* The same with a seed of its own, for one of several whose chains must not share random numbers. */
tw_status tw_ergm_simulator_new_seeded(const tw_model *model, uint64_t seed, tw_run *run, tw_simulator **out);

/* Sets its control_cost, if the pseudo-likelihood score can serve as controls. */
tw_status tw_ergm_simulator_offer_controls(tw_simulator *simulator);

#endif
