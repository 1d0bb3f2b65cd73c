/* The likeliest ties of a prediction, among those that were not observed. */
#ifndef TW_ERGM_LIKELIEST_H
#define TW_ERGM_LIKELIEST_H

#include "ergm/predict.h"

typedef struct {
    double probability;
    tw_tie dyad;
} tw_likely_tie;

typedef struct {
    const tw_prediction *prediction;
    const tw_net *observed;
    /* Room is twice `top`, and they are cut back to that whenever it is full. */
    size_t top, count;
    tw_likely_tie *ties;
    tw_likely_tie to_beat;
    tw_toggle toggle;
    double *gain;
} tw_likeliest;

tw_status tw_likeliest_new(tw_arena *arena, const tw_prediction *prediction, const tw_net *observed,
                           size_t top, tw_likeliest *out);

/* The dyads from one node to those from `first` to before `end`. Probabilities are by node. */
void tw_likeliest_offer_row(tw_likeliest *self, tw_node from, tw_node first, tw_node end,
                            const double *probabilities);

/* Looks only at those of its dyads that could be among them. */
void tw_likeliest_offer_group(tw_likeliest *self, const tw_predicted_group *group);

/* Leaves at most `top` in `ties`, the likeliest first, and equals in the order of their ends. */
void tw_likeliest_sort(tw_likeliest *self);

#endif
