/* Networks drawn from a fit, to set beside the data. Where ties are missing, either they are drawn given the
 * rest, or the same dyads are emptied in every network. */
#ifndef TW_INFER_REPLICATE_H
#define TW_INFER_REPLICATE_H

#include "infer/fit.h"

/* Statistics of a network: the fit's own, then any further ones. */
typedef struct {
    size_t count;
    const char *const *names;
    /* May be called from several threads at once. */
    tw_status (*measure)(const void *context, const tw_net *net, double *out);
    const void *context;
} tw_monitor;

/* What a model family supplies. */
typedef struct {
    const tw_fit *fit;
    tw_simulator *simulator;
    tw_net *observed;
    tw_ties missing; /* sorted; the dyads to empty. None if the simulator has `given` */
    tw_monitor monitor;
    const struct tw_joint *joint; /* if a network is several side by side; else NULL */
} tw_replicator;

/* Frees the simulator and the network. Accepts {0}. */
void tw_replicator_close(tw_replicator *replicator);

typedef struct {
    tw_draws draws;   /* of the monitor's statistics */
    double *observed; /* the same of the data; with imputations, their mean */
    tw_draws imputed; /* none unless the simulator has `given` */
} tw_replicates;

/* Draws `count` networks that are close to independent. `visit` may be NULL. Any imputations are as many
 * again, and are visited as the draws from `count` on. */
tw_status tw_replicate(tw_arena *arena, const tw_replicator *replicator, size_t count, tw_draw_visitor visit,
                       void *context, tw_run *run, tw_replicates *out, tw_error *err);

#endif
