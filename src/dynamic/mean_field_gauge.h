/* Reads the long-run means of the statistics from one step, almost without noise and without bias.
 *
 * Ties end by themselves, and a dyad forms at its odds given all others (Georgii 1976; Nguyen and Zessin
 * 1979). So a person's degree follows the mean field's chain exactly, but for the excess of their rate of new
 * ties over the chain's; and a statistic's mean is the field's, plus the mean of that excess times a known
 * weight. Likewise the ties between two groups are their duration times the rate at which they form. These
 * readings vary with the groups' summed appetites, which have such readings too and so give control
 * variates. What noise is left does not grow with the network. */
#ifndef TW_DYNAMIC_MEAN_FIELD_GAUGE_H
#define TW_DYNAMIC_MEAN_FIELD_GAUGE_H

#include "dynamic/layer.h"
#include "dynamic/mean_field.h"

typedef struct tw_gauge tw_gauge;

/* For a layer on a closed population, aimed near the field's coefficients. */
tw_status tw_gauge_new(tw_arena *arena, const tw_mean_field *field, const tw_layer *layer, tw_gauge **out);

/* Of a step that has been drawn and not yet ended. */
void tw_gauge_read(tw_gauge *self, double *means);

#endif
