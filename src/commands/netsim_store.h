/* The folders in which netsim keeps states and checkpoints: a file for each run, so that threads and shards
 * share them without waiting for one another. */
#ifndef TW_COMMANDS_NETSIM_STORE_H
#define TW_COMMANDS_NETSIM_STORE_H

#include "commands/netsim.h"

typedef struct {
    tw_epi_store base;
    const tw_request *request;
    const tw_epi_plan *plan;
    tw_digits network, study; /* fingerprints */
    tw_result *first; /* the first of the states that the runs start from; NULL if they start afresh */
    size_t state_count;
    int32_t first_time;
} tw_netsim_store;

/* Reads the first state, if there are any. Close it, from {0}, whether or not this succeeds. */
tw_status tw_netsim_store_open(const tw_request *request, const tw_netsim_network *network,
                               tw_netsim_store *out, tw_error *err);
void tw_netsim_store_close(tw_netsim_store *store);

/* Whether some of this call's runs go on from a checkpoint. */
tw_status tw_netsim_store_resumes(const tw_netsim_store *store, size_t runs, bool *out);

/* A random parameter keeps the draws of the states' runs, if it has the distribution that it had there. */
tw_status tw_netsim_store_keep_draws(const tw_netsim_store *store, const tw_disease *disease,
                                     tw_epi_design *design);

/* Checks the plan against the states, notes how it differs from them, and makes the folders. */
tw_status tw_netsim_store_prepare(tw_netsim_store *store, const tw_epi_plan *plan, tw_result *result,
                                  tw_error *err);

/* Of the people and layers; and of all else that a run's results depend on. Files hold them, so what they
 * cover must not change. */
tw_digits tw_netsim_network_fingerprint(const tw_netsim_network *network);
tw_digits tw_netsim_study_fingerprint(const tw_netsim_store *store);

#endif
