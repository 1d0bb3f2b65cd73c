/* The probability of each tie, a sender at a time, in memory that is linear in nodes and ties. */
#ifndef TW_ERGM_PREDICT_H
#define TW_ERGM_PREDICT_H

#include "ergm/classes.h"
#include "infer/fit.h"

/* A tie's probability given the rest of a network, averaged over some networks. The observed network alone
 * gives the conditional probability; draws from the model give the unconditional one. A dyad that the
 * model's constraints fix has the probability 0 or 1. */
typedef struct {
    const tw_model *model;
    const double *coefficients;
    const tw_ties *networks; /* each sorted */
    size_t network_count;
    bool by_frequency;    /* the share of the networks that have the tie instead, which is noisier */
    tw_classes classes;   /* of the nodes that the model cannot tell apart */
    const double *pooled; /* if not NULL, the answer for each pair of classes */
} tw_prediction;

tw_status tw_predict_conditional(tw_arena *arena, const tw_model *model, const tw_fit *fit,
                                 tw_prediction *out);

/* The mean over that many imputations of the missing ties, or over as many as take some seconds. */
tw_status tw_predict_imputed(tw_arena *arena, const tw_model *model, const tw_fit *fit, size_t draws,
                             tw_run *run, tw_prediction *out, tw_error *err);

/* Keeps the draws in the arena, and goes by frequency if averaging would take more than some seconds.
 * Dyads that the model cannot tell apart are pooled, so they get one probability and a more precise one. */
tw_status tw_predict_unconditional(tw_arena *arena, const tw_model *model, const tw_fit *fit, size_t draws,
                                   tw_run *run, tw_prediction *out, tw_error *err);

/* The dyads from one node to those from `first` to the last, but for itself. Probabilities are by node. */
typedef tw_status (*tw_row_visitor)(void *context, tw_node from, tw_node first, const double *probabilities);

/* Visits each dyad once, in order and on the calling thread. */
tw_status tw_predict_rows(const tw_prediction *prediction, tw_row_visitor visit, void *context, tw_run *run);

/* Of the dyad whose change statistics have just been found, given the rest of the toggle's network. Infinite
 * if the constraints fix it. */
double tw_predict_log_odds(const tw_prediction *prediction, const tw_toggle *toggle, const double *gain);

/* Dyads with one probability. Over several networks a dyad is in several groups, whose probabilities add up.
 */
typedef struct {
    tw_tie example;
    double dyads, probability;
    const tw_classes
        *classes; /* if there are several dyads, they are between the classes of the example's ends */
    bool again;   /* its dyads have been in other groups */
} tw_predicted_group;

typedef void (*tw_predicted_visitor)(void *context, const tw_predicted_group *group);

/* Whether tw_predict_groups serves. With `whole`, each dyad must be in just one group. */
bool tw_predict_has_groups(const tw_prediction *prediction, bool whole);

/* The ends of a group's dyads agree in their labels, which may be NULL. */
tw_status tw_predict_groups(const tw_prediction *prediction, const int *labels, tw_predicted_visitor visit,
                            void *context, tw_run *run);

#endif
