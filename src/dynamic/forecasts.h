/* Functions of a person's degree whose drifts make good controls (controls.h).
 *
 * The best control for a statistic is the drift of its forecast: of how far above its mean it is expected to
 * be, summed over all later steps. Taking each person's degree as a birth-death chain by itself, that has a
 * closed form. People affect one another through the sum of their appetites, so that gets a forecast too.
 * Any function would leave the means unbiased.
 *
 * Ties far shorter than the longest are soon forgotten, so these degrees count only the lasting ones. */
#ifndef TW_DYNAMIC_FORECASTS_H
#define TW_DYNAMIC_FORECASTS_H

#include "dynamic/layer_state.h"

enum { TW_FORECAST_DEGREES = 64 };

/* What is forecast: these, and then each dyad-dependent statistic, if they are few. */
enum { TW_OF_APPETITE, TW_OF_DEGREE, TW_OF_STATISTICS };

/* A row is a kind (appetites.h) and a degree. */
typedef struct {
    tw_layer *layer;
    size_t count, rows;
    double *values, *gains; /* by row, then forecast; the gain is to the next degree */
    bool all_last;
    int32_t *degrees; /* by slot */
    uint32_t *row_of; /* by slot, for that degree */
} tw_forecasts;

size_t tw_forecasts_count(const tw_model *formation);

/* For a layer on a closed population, aimed at its step. */
tw_status tw_forecasts_new(tw_arena *arena, tw_layer *layer, tw_forecasts *out);

/* Whether a tie there would count. */
bool tw_forecasts_lasts(const tw_forecasts *self, tw_tie dyad);

/* Adds the gains of a dyad to `out`. */
void tw_forecasts_add_gains(const tw_forecasts *self, tw_tie dyad, bool tied, double weight, double *out);

/* Take in a step that has been drawn and not yet ended: its new ties, and then those that will be gone before
 * the next ones form. */
void tw_forecasts_follow_formed(tw_forecasts *self);
void tw_forecasts_follow_ended(tw_forecasts *self);

void tw_forecasts_measure(const tw_forecasts *self, double *out);

#endif
