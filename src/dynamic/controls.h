/* Control variates for the long-run means of a dynamic network's statistics.
 *
 * A statistic's change in a step has the long-run mean 0, and is a drift towards its mean plus the luck of
 * which ties formed and ended. With that luck taken out, it still has the mean 0 and follows the statistic's
 * distance from its mean closely, so a regression on it removes most of the Monte Carlo error. The luck is
 * what the step's new ties gained, less what was expected of each dyad given all others, which has the mean
 * 0 (Georgii 1976; Nguyen and Zessin 1979); and likewise for the endings. */
#ifndef TW_DYNAMIC_CONTROLS_H
#define TW_DYNAMIC_CONTROLS_H

#include "dynamic/layer_state.h"
#include "infer/draws.h"

/* Each has a series for every formation statistic, and then for every forecast (forecasts.h). Where ties are
 * short, those of one step affect one another, and the two lucks then say more than the drift alone. */
enum { TW_DRIFT, TW_FORMATION_LUCK, TW_ENDING_LUCK, TW_CONTROLS };

typedef struct tw_controls tw_controls;

size_t tw_controls_count(const tw_model *formation);

/* For a layer on a closed population, aimed at its step, with those formation statistics. */
tw_status tw_controls_new(tw_arena *arena, tw_layer *layer, const double *statistics, tw_controls **out);

/* Takes note of the luck of a step that has been drawn and not yet ended. The `last` is followed by a
 * collection. */
tw_status tw_controls_watch(tw_controls *self, bool last);

/* Sets the controls' sums over the steps since the last call. */
void tw_controls_collect(tw_controls *self, const double *statistics, double *out);

/* Takes from each formation statistic its regression on as many of the controls, which are the last series,
 * as the draws are enough for. Sets the factor by which the error of the regression raises a variance. */
tw_status tw_controls_apply(const tw_dynamic *model, tw_draws *draws, double *inflation);

#endif
