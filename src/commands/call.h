/* The inside of the public tw_call, and the options that commands share. */
#ifndef TW_COMMANDS_CALL_H
#define TW_COMMANDS_CALL_H

#include <locale.h>
#include <tiewise/tiewise.h>

#include "commands/command.h"

typedef struct {
    const char *nodes, *encoding;
    bool directed, undirected;
    const char *network;
    int64_t wave;
    tw_strings drop_blank, blank_level;
    bool each;
    int64_t seed;
    int64_t threads;
    const char *checkpoint;
    double checkpoint_every;
    const char *shard;
    int64_t slurm;
    tw_strings sbatch;
    bool no_submit;
    const char *plot, *out;
    bool no_data;
    bool json;
    const char *csv;
} tw_shared_options;

typedef enum {
    TW_GROUP_COMMAND, /* fills the command's own struct; the others fill tw_shared_options */
    TW_GROUP_DATA,
    TW_GROUP_RUN,
    TW_GROUP_FILES,
    TW_GROUP_PRINTING, /* the call only checks these: its caller prints */
} tw_option_group;

typedef struct {
    const tw_option *option;
    tw_option_group group;
} tw_listed_option;

/* All that a command takes, its own first. */
tw_status tw_command_options(tw_arena *arena, const tw_command *command, tw_listed_option **options,
                             size_t *count);

struct tw_call {
    tw_arena arena;
    tw_status status;
    tw_error error;
    const tw_command *command;
    tw_strings arguments;
    size_t argument_capacity;
    tw_listed_option *options;
    const char **typed; /* for each option, its value as text; NULL unless it was given */
    size_t option_count;
    void *own;
    tw_shared_options shared;
    tw_callbacks callbacks;
    locale_t host_locale; /* during a run */
    struct tw_held *held;
    struct tw_input_log *inputs; /* may be NULL */
    bool keeps_fit, keeps_figure;
    tw_result *last_state; /* of a kept fit without an estimate */
};

/* TW_NO_MEMORY for a NULL call. */
tw_status tw_call_status(const tw_call *call);

/* option_count if there is none. */
size_t tw_call_find_option(const tw_call *call, const char *name);

/* Keeps a copy of `given` under a name that no other input has. */
tw_status tw_call_hold(tw_call *call, const char *name, const struct tw_held *given);

/* Frees what was kept and not taken. */
void tw_call_drop_outputs(tw_call *call);

/* The struct that an option's offset is into. */
void *tw_call_struct_of(tw_call *call, size_t option);

/* Appends an option that was given, after a space, as a POSIX shell would read it. */
tw_status tw_call_write_option(tw_text *line, tw_call *call, size_t k);

/* Records the call's first failure, and returns its status. */
tw_status tw_call_note(tw_call *call, tw_status status);

/* The checks that need all the arguments and options, but no file. */
tw_status tw_call_check(const tw_call *call, tw_error *err);

/* Refuses outputs that cannot be written or that name an input, before any work is done. */
tw_status tw_call_check_outputs(const tw_call *call, const tw_request *request, tw_error *err);

/* Writes what --out and --plot ask for, after a run that ended with `status`, and returns the call's. */
tw_status tw_call_save(const tw_call *call, const tw_request *request, tw_status status, tw_result *result,
                       tw_error *err);

/* Puts this thread under the C locale until tw_locale_leave. */
typedef struct {
    locale_t own, host;
} tw_locale;

tw_status tw_locale_enter(tw_locale *locale);
void tw_locale_leave(tw_locale *locale);

#endif
