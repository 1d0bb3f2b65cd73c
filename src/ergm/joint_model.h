/* One model on several independent networks (data/joint.h), whose statistics are summed.
 *
 * Each part has an ordinary model on its own nodes. The model of the whole has their names and bounds, but no
 * change statistics: what counts or draws networks goes through the parts. They are cut from the whole when
 * needed, so that it can be given other ties, or have terms dropped or joined, like any model. */
#ifndef TW_ERGM_JOINT_MODEL_H
#define TW_ERGM_JOINT_MODEL_H

#include "data/joint.h"
#include "ergm/dyads.h"

/* What tw_model_new_constrained, tw_model_statistics and tw_dyads_visit do for a joint view. */
tw_status tw_joint_model_new(tw_arena *arena, const tw_view *view, const char *formula,
                             const char *constraints, bool parametric, const tw_model **out, tw_error *err);
tw_status tw_joint_statistics(const tw_model *model, tw_ties ties, tw_run *run, double *out);
tw_status tw_joint_dyads_visit(const tw_model *model, const int *labels, tw_dyad_visitor visit, void *context,
                               tw_run *run);

/* It has the whole's names and layout, and points into it. */
tw_status tw_model_part(tw_arena *arena, const tw_model *whole, size_t part, const tw_model **out);

/* The model of a transition again, but from other ties, which are also those of its view. Threads may call it
 * at once. */
tw_status tw_model_part_from(tw_arena *arena, const tw_model *whole, size_t part, tw_ties previous,
                             const tw_model **out, tw_error *err);

#endif
