/* A guess at every dyad's odds and gains that is quick to sum over all dyads: its cell's, with its ends'
 * appetites. It is exact for a model of categories and degrees. Sums are of odds times gains, for the
 * formation statistics and then the forecasts. */
#ifndef TW_DYNAMIC_GUESS_H
#define TW_DYNAMIC_GUESS_H

#include "dynamic/forecasts.h"
#include "dynamic/layer_state.h"

typedef struct tw_guess tw_guess;

/* For a layer on a closed population. *out is NULL where a guess would be poor or costly. */
tw_status tw_guess_new(tw_arena *arena, tw_layer *layer, const tw_forecasts *forecasts, tw_guess **out);

double tw_guess_odds(const tw_guess *self, tw_tie dyad);

/* Each adds to the sums, for the network as it stands. All dyads include those that are tied. */
void tw_guess_add_all(tw_guess *self, double weight);
void tw_guess_add(tw_guess *self, tw_tie dyad, double weight);

/* Adds the sums to `out`, and starts them afresh. */
void tw_guess_collect(tw_guess *self, double *out);

#endif
