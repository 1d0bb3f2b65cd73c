/* What the commands need for an ERGM on groups, or on the transitions between waves. */
#ifndef TW_COMMANDS_JOINT_FIT_H
#define TW_COMMANDS_JOINT_FIT_H

#include "commands/saved_fit.h"
#include "data/joint.h"

/* Fills `tw_strings impute`. */
#define TW_IMPUTE_OPTION(options)                                                                            \
    {                                                                                                        \
        TW_FIELD(options, impute), .type = TW_OPTION_STRINGS, .value = "LIST",                               \
                                   .doc = "Temporal ERGM: fill in the missing ties of waves that a "         \
                                          "transition starts from. Any of previous, "                        \
                                          "next, 0 and 1, tried in turn."                                    \
    }

/* Whether it has one of the operators that compare two waves. */
bool tw_is_temporal_formula(const char *formula);

/* The view that an ERGM is of: the transitions if `over_time`, else the groups or the one network. */
tw_status tw_request_ergm_view(const tw_request *request, const tw_data *data, bool over_time,
                               tw_strings impute, tw_view *out, tw_error *err);

/* The same for a saved fit, from its own values. */
tw_status tw_saved_ergm_view(tw_arena *arena, const tw_result *result, const tw_data *data, size_t wave,
                             tw_view *out, tw_error *err);

/* The nodes of a view, of which one in several transitions counts once. */
double tw_view_actors(const tw_view *view);

/* For a joint view, adds whichever apply of the values group_count, transitions and impute, and notes. */
tw_status tw_joint_describe(const tw_view *view, tw_result *result);

/* As tw_networks_write, for networks of a joint view: a group for each part. */
tw_status tw_joint_networks_write(const tw_request *request, const char *folder, const tw_view *view,
                                  const tw_ties *networks, size_t count, tw_error *err);

typedef struct {
    const double *coefficients;
    int64_t spacing;
    int64_t nsim, steps;
    const char *networks; /* a folder; may be NULL */
} tw_forward_options;

/* Data whose networks, or nodes alone, are the start of one transition. Those with two or more waves are left
 * as they are. */
tw_status tw_data_as_start(tw_arena *arena, const tw_data *data, const tw_data **out);

/* `simulate --steps`. */
tw_status tw_simulate_forward(const tw_request *request, const tw_model *model,
                              const tw_forward_options *given, tw_result *result, tw_error *err);

#endif
