/* Draws from a dyad-independent model, which need no chain. */
#ifndef TW_ERGM_EXACT_DRAWS_H
#define TW_ERGM_EXACT_DRAWS_H

#include "ergm/model.h"
#include "infer/simulator.h"

/* A simulator for those coefficients alone. It is `exact` if the model is dyad-independent and has at most
 * some millions of pairs of node classes; a draw then takes time in proportion to its ties. Otherwise it is
 * that of sampler.h. The model must outlive it. */
tw_status tw_ergm_simulator_at(const tw_model *model, const double *coefficients, tw_run *run,
                               tw_simulator **out);

#endif
