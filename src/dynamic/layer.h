/* One run of a dynamic network. The work of a step follows the ties that change, not the population.
 *
 * People sit in numbered slots, which the caller gives out. At first slot i holds row i of the fitted
 * population. */
#ifndef TW_DYNAMIC_LAYER_H
#define TW_DYNAMIC_LAYER_H

#include "base/random.h"
#include "dynamic/dynamic.h"

typedef struct tw_layer tw_layer;

/* At a draw from the model's long run. The layer keeps `model` and `run`, which it polls and may be NULL.
 * It draws from `rng` alone. This and a step give TW_NO_ESTIMATE if the ties run away in number. */
tw_status tw_layer_new(const tw_dynamic *model, tw_rng rng, tw_run *run, tw_layer **out, tw_error *err);
void tw_layer_free(tw_layer *layer);

/* `shift` is added to the fitted edges coefficient, for this step alone. */
tw_status tw_layer_step(tw_layer *layer, tw_dissolution dissolution, double shift, tw_error *err);

/* The ties that the last step formed and ended, in no order and with their ends in either order. No dyad is
 * in both. They hold until the next step, and departures do not change them. */
tw_ties tw_layer_formed(const tw_layer *layer);
tw_ties tw_layer_ended(const tw_layer *layer);

/* For tw_net_neighbours(net, TW_OUT, slot) and net->ties. It covers every slot used so far, and an arrival
 * may move it. */
const tw_net *tw_layer_net(const tw_layer *layer);

/* The formation statistics of the ties as they are, with people's present attributes. It takes time in
 * proportion to the ties, and changes no later step. */
tw_status tw_layer_measure(tw_layer *layer, double *out, tw_error *err);

/* Empties a full slot, and drops its ties. */
void tw_layer_depart(tw_layer *layer, tw_node slot);

/* Seats someone without ties in an empty slot, which may be past all those used so far. Their attributes are
 * in row `row` of `people`, which has a column of the fitted type for each of model->attributes; nothing of
 * it is kept. Any combination of values may arrive. TW_BAD_INPUT if model->bars_arrivals is set; and here or
 * at the next step, if a value would give a term a new statistic. */
tw_status tw_layer_arrive(tw_layer *layer, tw_node slot, const tw_table *people, size_t row, tw_error *err);

/* Gives someone who is present new attributes, on the same terms. They keep their ties, each of which then
 * lasts as its new duration class does. */
tw_status tw_layer_change(tw_layer *layer, tw_node slot, const tw_table *people, size_t row, tw_error *err);

#endif
