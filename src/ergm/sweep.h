/* The log-odds of every dyad of a network, a batch at a time: for when few dyads are alike. */
#ifndef TW_ERGM_SWEEP_H
#define TW_ERGM_SWEEP_H

#include "ergm/rows.h"

typedef struct tw_sweep tw_sweep;

/* The log-odds are by dyad of the batch, and as tw_log_odds gives them. */
typedef void (*tw_batch_visitor)(void *context, tw_rows *batch, const double *log_odds);

/* For one thread. *out is NULL where a walk is needed or quicker: for a joint or constrained model, many
 * statistics, or a term that would search each dyad for partners. It goes on allocating from the arena. */
tw_status tw_sweep_new(tw_arena *arena, const tw_model *model, const double *coefficients, tw_sweep **out);

/* Takes a network, which must not change while it is read. */
tw_status tw_sweep_start(tw_sweep *self, const tw_net *net);

/* Visits the dyads of the senders from `first` up to `end`. An undirected dyad's is its earlier node. */
void tw_sweep_visit(tw_sweep *self, tw_node first, tw_node end, tw_batch_visitor visit, void *context);

#endif
