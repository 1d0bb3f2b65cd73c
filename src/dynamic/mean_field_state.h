/* The inside of a mean field, for its solver and its gauge. */
#ifndef TW_DYNAMIC_MEAN_FIELD_STATE_H
#define TW_DYNAMIC_MEAN_FIELD_STATE_H

#include "dynamic/degree_chain.h"
#include "dynamic/layer_state.h"
#include "dynamic/mean_field.h"

enum { TW_MOST_GROUPS = 64 };

/* People who are alike to every term and to the durations. */
typedef struct {
    tw_node examples[2];
    double size;
    size_t kind;
    double degrees[TW_SPANS], rates[TW_SPANS]; /* the mean, and the new ties in a step */
    tw_degree_chain chain;
    double appetite;               /* its mean */
    tw_degree_response *responses; /* of each statistic, and then of the appetite; without weights if none */
} tw_field_group;

/* The dyads between two groups, or within one. */
typedef struct {
    size_t from, to;
    tw_tie example;
    double dyads, duration;
    int span;
    const double *gains; /* of the dyad-independent statistics; 0 for the others */
} tw_field_pairing;

struct tw_mean_field {
    size_t statistics;
    tw_field_group groups[TW_MOST_GROUPS];
    size_t group_count;
    uint8_t *group_of;          /* by person */
    tw_field_pairing *pairings; /* those that can be tied */
    size_t pairing_count;
    double *coefficients;
    double *units;  /* the most that a tie adds to each statistic, or 1 if that depends on other ties */
    double *slopes; /* by coefficient, then statistic */
    double *pulls;  /* by statistic, then group: the multiple of its appetite's control that the gauge adds */
};

/* Sets the responses and pulls of a solved field, on a layer that is aimed at its coefficients. */
tw_status tw_mean_field_prepare_gauge(tw_arena *arena, tw_mean_field *self, const tw_layer *layer,
                                      tw_degree_long_run *scratch, bool *usable);

#endif
