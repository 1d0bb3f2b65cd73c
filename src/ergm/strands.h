/* A joint model as independent networks to draw, or to go through dyad by dyad.
 *
 * A strand is usually a part. But where formation and persistence are separable (Krivitsky and Handcock
 * 2014), a transition is two: the union of its waves with the earlier ties held, and their intersection with
 * all else held. Each is then an ordinary ERGM, with the proposals and short cuts of one. */
#ifndef TW_ERGM_STRANDS_H
#define TW_ERGM_STRANDS_H

#include "data/joint.h"
#include "ergm/model.h"

enum { TW_MOST_STRANDS = 2 }; /* of a part */

typedef struct {
    /* Its statistics change as the part's do, but may differ from them by a constant. */
    const tw_model *model;
    const tw_net *borrowed; /* ties that it has although its dyads are another strand's; may be NULL */
} tw_strand;

/* Of the model of one part. */
tw_status tw_model_strands(tw_arena *arena, const tw_model *model, tw_strand strands[TW_MOST_STRANDS],
                           size_t *count);

static inline bool tw_strand_owns(const tw_strand *strand, tw_tie dyad)
{
    return strand->borrowed == NULL || !tw_net_has(strand->borrowed, dyad.from, dyad.to);
}

#endif
