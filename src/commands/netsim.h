/* The parts of the command netsim. */
#ifndef TW_COMMANDS_NETSIM_H
#define TW_COMMANDS_NETSIM_H

#include "commands/saved_dynamic.h"
#include "epidemic/study.h"

typedef struct {
    int type;
    const char *model;
    tw_strings param, init, random_param;
    const char *param_table, *scenarios, *baseline;
    const char *save_state, *from_state, *checkpoint, *on_step;
    int64_t nsim, nsteps, trees, track_every;
    double level, checkpoint_every;
    int figure;
    tw_strings show;
} tw_netsim_options;

/* The population and its layers. */
typedef struct {
    const tw_data *data;   /* of the first layer */
    const tw_table *nodes; /* with the attributes of them all */
    tw_epi_layer *layers;
    tw_saved_dynamic *fits; /* one for each layer; NULL if the ties are observed */
    size_t count;
} tw_netsim_network;

/* From the request's arguments. Close it, from {0}, whether or not this succeeds. */
tw_status tw_netsim_network_open(const tw_request *request, tw_netsim_network *out, tw_error *err);
void tw_netsim_network_close(tw_netsim_network *network);

/* From --param-table, --param, --random-param and --scenarios. */
tw_status tw_netsim_assignments(const tw_request *request, tw_epi_assignments *out, tw_error *err);

/* From --init: a part for each. */
tw_status tw_netsim_initial(const tw_request *request, tw_clause *out, tw_error *err);

/* From --on-step; NULL without it. */
tw_status tw_netsim_hook(const tw_request *request, const tw_epi_hook **out, tw_error *err);

/* Adds what was simulated: values, and the tables layers, rules, parameters and draws. */
tw_status tw_netsim_record(const tw_request *request, const tw_netsim_network *network,
                           const tw_epi_study *study, tw_result *result);

/* Adds notes on what the user may not have meant. */
tw_status tw_netsim_remark(const tw_netsim_network *network, const tw_epi_study *study, tw_result *result);
tw_status tw_netsim_remark_on_departures(double departures, tw_result *result);

/* Moves what a function recorded from a part's table runs to the table shard_records. */
tw_status tw_netsim_list_records(tw_result *part);

/* Sums up a result that has all its runs, and draws the figure if one is wanted. */
tw_status tw_netsim_finish(const tw_request *request, bool draws_tree, tw_strings show, tw_result *result,
                           tw_error *err);

tw_status tw_show_netsim(tw_arena *arena, const tw_result *result, const char **text);

/* If the request's arguments include a result of netsim, writes the report on it as the result's document. */
tw_status tw_report_epidemic(const tw_request *request, const char *title, tw_result *result, tw_error *err);

#endif
