/* Holding more dyads. Each call leaves the constraints ready for use; what it adds lives in the arena. */
#ifndef TW_ERGM_HOLDS_H
#define TW_ERGM_HOLDS_H

#include "ergm/classes.h"

enum { TW_MOST_HELD_GROUPS = 4096, TW_MOST_TESTED_DYADS = 100000000 };

typedef bool (*tw_dyad_test)(void *context, tw_tie dyad);

/* Holds the dyads that pass a test, which reads no more of their ends than those keys. TW_BAD_INPUT, without
 * a message, if that makes too many groups. */
tw_status tw_hold_by_keys(tw_arena *arena, tw_constraints *self, tw_frame frame, const tw_key *keys,
                          size_t key_count, tw_dyad_test test, void *context);

/* The same for any test, in time that grows with the number of dyads. */
tw_status tw_hold_by_test(tw_arena *arena, tw_constraints *self, tw_frame frame, tw_dyad_test test,
                          void *context);

/* Holds the dyads whose ends have different values. */
tw_status tw_hold_between(tw_arena *arena, tw_constraints *self, tw_frame frame, const double *values);

/* The dyads are of the frame, sorted, and without repeats. */
tw_status tw_hold_dyads(tw_arena *arena, tw_constraints *self, tw_frame frame, tw_ties dyads);
tw_status tw_hold_all_but(tw_arena *arena, tw_constraints *self, tw_frame frame, tw_ties dyads);

/* The same model with every observed dyad held too, so that its simulator draws the view's missing dyads
 * given the rest. Its chains start with them empty, or, if that is below a floor, see tw_ergm_allowed_start.
 */
tw_status tw_model_given_observed(tw_arena *arena, const tw_model *model, const tw_model **out);

#endif
