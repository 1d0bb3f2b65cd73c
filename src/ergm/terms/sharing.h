/* What the parts of a joint model must agree on, so that a statistic means the same in each.
 *
 * A term learns an attribute's levels only as it is built, and may fail without those of other parts. So the
 * parts are built in rounds: each offers its values, and is given the levels of all that were offered in
 * earlier rounds, until a round brings nothing new. */
#ifndef TW_ERGM_TERMS_SHARING_H
#define TW_ERGM_TERMS_SHARING_H

#include "base/index.h"
#include "data/joint.h"
#include "ergm/terms/build.h"

typedef struct tw_sharing {
    tw_arena *arena;
    const char *formula, *constraints;
    bool parametric;       /* as in tw_model_read */
    const tw_expr *parsed; /* the formula, once for all the parts */
    tw_index keys;
    struct tw_shared_item *items; /* by key */
    size_t capacity;
    bool unsettled; /* this round brought new values, so its terms are not to be used */
    bool closed;    /* it takes no more, and so can be read from several threads */
} tw_sharing;

tw_status tw_sharing_end_round(tw_sharing *self);

/* The levels of a column without blanks, and the nodes at each: in a part of a joint model, those of all the
 * parts. `name` tells apart the columns of one term. */
tw_status tw_build_levels(tw_build *build, const char *name, const tw_column *column, size_t rows,
                          tw_levels *levels, const size_t **sizes);

/* False once it is known that this round's terms will not be used. */
bool tw_build_is_settled(const tw_build *build);

/* Ends this round's build unless those levels are final: for a term that makes new values from them. */
tw_status tw_build_require_settled(tw_build *build);

/* A place, at first NULL, for what a term works out once for all the parts. */
tw_status tw_build_memo(tw_build *build, const void ***out);

/* The most nodes that the view, or any part of its whole, has. */
tw_node tw_build_most_nodes(const tw_build *build);

#endif
