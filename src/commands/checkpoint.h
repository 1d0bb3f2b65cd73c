/* --checkpoint for the commands that fit. Each fit of a call has a file with its latest coefficients, which
 * every later version can go on from, and tapes (infer/tape.h), which only this one plays. */
#ifndef TW_COMMANDS_CHECKPOINT_H
#define TW_COMMANDS_CHECKPOINT_H

#include "commands/call.h"
#include "commands/subcall.h"

/* Sets the request's checkpoint if the call asks for one, and *seed if that has one. */
tw_status tw_checkpoint_open(tw_call *call, tw_request *request, uint64_t *seed, tw_error *err);

/* Whether or not that succeeded. */
void tw_checkpoint_close(const tw_request *request);

/* With DATA, once it has been read. */
tw_status tw_checkpoint_meet(const tw_request *request, const tw_data *data, tw_error *err);

/* Runs a command, as whoever runs one that may fit must. It saves what a fit leaves, however that ends. */
tw_status tw_checkpoint_run(const tw_command *command, const tw_request *request, tw_result *result,
                            tw_error *err);

typedef struct {
    const char *const *names;
    size_t count;
    const double *start; /* the user's, or NULL */
    /* A table for further coefficients, which follow the named ones; NULL if there are none. */
    const char *more;
    size_t more_count;
} tw_checkpoint_terms;

/* Just before a command estimates. *restart is NULL, unless the fit has to start again from those
 * coefficients, in which NaN is none. */
tw_status tw_checkpoint_begin(const tw_request *request, tw_checkpoint_terms terms, const double **restart,
                              tw_error *err);

/* As tw_subcall_run, for a test of the call's fit. Its result is kept. */
tw_status tw_checkpoint_test(const tw_request *request, const tw_subcall *call, tw_result **out,
                             tw_error *err);

#endif
