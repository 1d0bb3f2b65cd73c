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

#endif
