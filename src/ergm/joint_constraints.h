/* The constraints of a joint model hold in each part on its own. These do for it what their namesakes do. */
#ifndef TW_ERGM_JOINT_CONSTRAINTS_H
#define TW_ERGM_JOINT_CONSTRAINTS_H

#include "ergm/model.h"

/* From those of the parts' models. NULL if none has any. */
tw_status tw_joint_constraints(tw_arena *arena, const tw_joint *joint, const tw_model *const *models,
                               const tw_constraints **out);

tw_status tw_joint_constraints_part(tw_arena *arena, const tw_constraints *self, bool holding,
                                    const tw_constraints **out);
tw_status tw_joint_constraints_check(const tw_constraints *self, const tw_view *view, tw_error *err);
uint64_t tw_joint_constraints_fingerprint(const tw_constraints *self);
tw_status tw_joint_given_observed(tw_arena *arena, const tw_model *model, const tw_model **out);
tw_status tw_joint_allowed_start(tw_arena *arena, const tw_model *model, const tw_model **out, tw_error *err);

/* As tw_constraints_hold, for those of any model. */
bool tw_dyad_is_held(const tw_constraints *self, tw_tie dyad);

#endif
