/* A model that claims to read less, for the dyads of one network that does not change. */
#ifndef TW_ERGM_NARROWING_H
#define TW_ERGM_NARROWING_H

#include "ergm/model.h"

typedef struct {
    const tw_model *model;
    int steps; /* if not 0, its claims hold only for ends that are more than so many ties apart, either way */
} tw_narrowed;

/* The model itself, if some term does read anything or few dyads are far enough apart. `net` has the ties of
 * the model's view. */
tw_status tw_model_narrow(tw_arena *arena, const tw_model *model, const tw_net *net, tw_narrowed *out);

#endif
