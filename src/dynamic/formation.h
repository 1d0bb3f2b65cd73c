/* The chain that draws the new ties of one step, given the old ones.
 *
 * Each new tie has a place on a circle, and a sweep goes round it once. Dyads are offered along the way as a
 * Poisson process, at a rate q for each, and one whose odds given all other ties are w becomes a tie with the
 * chance min(1, w/q). A tie that the sweep comes back to goes with the chance min(1, q/w). That is
 * Metropolis-Hastings at every point of the circle. Where q >= w no tie outlives one turn, so the state
 * forgets its start as fast as the new ties cease to affect one another: at a low turnover, in a few sweeps.
 * Dyads are offered by their dyad-independent odds (offers.h), where it pays by their ends' degrees too
 * (suitors.h), and by closing a two-path if a term counts shared partners.
 *
 * A cap on degrees binds the next network, so each sweep then also draws anew which old ties end. */
#ifndef TW_DYNAMIC_FORMATION_H
#define TW_DYNAMIC_FORMATION_H

#include "dynamic/layer_state.h"

/* Whether dyads are independent and of known odds, so that one sweep is an exact draw. */
TW_INLINE bool tw_formation_is_exact(const tw_layer *layer)
{
    return layer->dependent_count == 0 && layer->endings == NULL && layer->crowd.exact;
}

/* Whether an offer of the dyad can be taken up. */
TW_INLINE bool tw_formation_is_open(const tw_layer *layer, tw_tie dyad)
{
    return dyad.from != dyad.to && !tw_net_has(layer->net, dyad.from, dyad.to) &&
           (layer->endings == NULL ||
            (tw_layer_has_room(layer, dyad.from) && tw_layer_has_room(layer, dyad.to)));
}

/* Leaves the new ties in layer->fresh and in the network. TW_NO_ESTIMATE, without a message, if they run
 * away or the time runs out. */
tw_status tw_formation_sweep(tw_layer *layer);

/* Its ends are equal if it has lapsed. The network must have a tie. */
tw_offer tw_formation_offer_closing(tw_layer *self);

typedef struct {
    double odds;      /* given the other ties */
    double rate;      /* of offers by its own odds, and any appetites */
    double closeness; /* the rate of offers that close a two-path, were effort.closing 1 */
} tw_prospect;

/* Of a dyad that is not tied. Leaves its gains in layer->dependent_gains. */
tw_prospect tw_formation_prospect(tw_layer *layer, tw_tie dyad);
/* Does only the latter, for a tie that is there. */
void tw_formation_weigh_tie(tw_layer *layer, tw_tie tie);

#endif
