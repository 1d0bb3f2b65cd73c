/* Functions of a person's degree whose drifts make good controls (controls.h).
 *
 * The best control for a statistic is the drift of its forecast: of how far above its mean it is expected to
 * be, summed over all later steps. Taking each person's degree as a birth-death chain by itself, that has a
 * closed form. People affect one another through the sum of their appetites, so that gets a forecast too.
 * Any function would leave the means unbiased. */
#ifndef TW_DYNAMIC_FORECASTS_H
#define TW_DYNAMIC_FORECASTS_H

#include "dynamic/appetites.h"

enum { TW_FORECAST_DEGREES = 64 };

/* What is forecast: these, and then each dyad-dependent statistic, if they are few. */
enum { TW_OF_APPETITE, TW_OF_DEGREE, TW_OF_STATISTICS };

/* A row is a kind and a degree, as for the appetites but with more degrees. */
typedef struct {
    const tw_appetites *appetites;
    size_t count;
    double *values, *gains; /* by row, then forecast; the gain is to the next degree */
} tw_forecasts;

size_t tw_forecasts_count(const tw_model *formation);

tw_status tw_forecasts_new(tw_arena *arena, const tw_appetites *appetites, const tw_dynamic *model,
                           tw_forecasts *out);

/* `less` is taken from the degree. */
TW_INLINE size_t tw_forecasts_row(const tw_forecasts *self, const tw_net *net, tw_node slot, int less)
{
    const int degree = tw_net_degree(net, TW_OUT, slot) - less;
    return (self->appetites->kinds > 1 ? tw_appetites_kind(self->appetites, slot) * TW_FORECAST_DEGREES : 0) +
           (size_t)(degree < TW_FORECAST_DEGREES ? degree : TW_FORECAST_DEGREES - 1);
}

/* The row of the appetites for one of the forecasts. */
TW_INLINE size_t tw_forecasts_appetite_row(const tw_forecasts *self, size_t row)
{
    const size_t degrees = self->appetites->degrees;
    const size_t degree = row % TW_FORECAST_DEGREES;
    return row / TW_FORECAST_DEGREES * degrees + (degree < degrees ? degree : degrees - 1);
}

#endif
