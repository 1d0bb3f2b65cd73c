/* Goodness of fit of an actor-oriented model: the observed ends of the periods beside simulated ones. */
#ifndef TW_SAOM_GOF_H
#define TW_SAOM_GOF_H

#include "infer/gof.h"
#include "saom/estimate.h"

/* What a statistic counts: a measure of a dependent network, the levels of a behaviour, an effect, or the
 * mixed triads of two networks. */
typedef struct {
    enum { TW_OF_GRAPH, TW_OF_SCORES, TW_OF_EFFECT, TW_OF_MIXED_TRIADS } kind;
    size_t place;  /* of the variable, or of the effect */
    double lowest; /* the score in bin 0 */
    size_t second; /* of the second network */
} tw_gof_source;

/* Fills an outcome, in the arena and but for its bin names, for each statistic. One without a period adds up
 * over them all. Simulates as the fit did, conditionally or not. */
tw_status tw_saom_gof(tw_arena *arena, const tw_saom *model, const tw_saom_fit *fit,
                      const tw_gof_statistic *statistics, const tw_gof_source *sources, size_t count,
                      size_t draws, tw_run *run, tw_gof_outcome *out, tw_error *err);

#endif
