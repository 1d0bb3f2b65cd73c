/* The simulator of a joint model: each of its chains is one chain for each strand, and they take turns. */
#ifndef TW_ERGM_JOINT_SAMPLER_H
#define TW_ERGM_JOINT_SAMPLER_H

#include "ergm/sampler.h"

/* What tw_ergm_simulator_new and tw_ergm_simulator_offer_controls do for one. */
tw_status tw_joint_simulator_new(const tw_model *model, tw_run *run, tw_simulator **out);
tw_status tw_joint_simulator_offer_controls(tw_simulator *simulator);

bool tw_simulator_is_joint(const tw_simulator *simulator);

#endif
