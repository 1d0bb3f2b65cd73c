/* How much the new ties of one step affect one another, where they do so only through degrees.
 *
 * Take two formation chains (formation.h) with the same offers, one started empty and one at its limit. A tie
 * that only one has lasts a turn of the circle, and meanwhile makes them differ on some more: that number is
 * its influence. Below 1 the differences die out as a branching process does, at a known rate. */
#ifndef TW_DYNAMIC_INFLUENCE_H
#define TW_DYNAMIC_INFLUENCE_H

#include "dynamic/layer_state.h"

/* For a step that has been drawn and not yet ended. Infinite if ties also affect one another in other ways.
 */
double tw_influence_measure(const tw_layer *layer);

/* The share of a step's new ties on which the chains still differ after that many sweeps. */
double tw_influence_left(double influence, int sweeps);

#endif
