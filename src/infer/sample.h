/* Running all the chains at one set of coefficients. */
#ifndef TW_INFER_SAMPLE_H
#define TW_INFER_SAMPLE_H

#include "infer/draws.h"

/* Draws that can be added to. Start with the simulator, run, arena and draws.spacing, and draws.chains to use
 * only the first ones. */
typedef struct {
    tw_simulator *simulator;
    tw_run *run;
    tw_arena *arena;
    tw_draw_visitor visit; /* may be NULL */
    void *context;
    tw_shard shard; /* of the chains */
    bool with_controls;
    bool keeps_tuning; /* on moving to new coefficients */
    tw_draws draws;
    double *controls; /* by draw */
    size_t capacity, control_capacity;
    const double *runaway; /* the statistics of the first chain that ran away, if one did */
} tw_sample;

/* Adds draws. If coefficients are given, the chains that make some first move to them and burn in for that
 * many steps. TW_NO_ESTIMATE, without a message, means that a chain ran away or the run's time is up. */
tw_status tw_sample_extend(tw_sample *sample, const double *coefficients, int64_t burn_in, size_t draws);

/* More steps than this for one effective draw means that the chains do not mix. */
double tw_slowest_mixing(const tw_simulator *simulator);

#endif
