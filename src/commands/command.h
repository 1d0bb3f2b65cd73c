/* A command is one service: arguments and options in, a result out. Each has a file of its own, and a line
 * in registry.c: the command NAME defines `const tw_command tw_NAME_command`. */
#ifndef TW_COMMANDS_COMMAND_H
#define TW_COMMANDS_COMMAND_H

#include "base/run.h"
#include "base/shard.h"
#include "commands/option.h"
#include "data/data.h"

/* The sets of options that commands share, besides --json, --csv, --out and --threads. */
enum {
    TW_TAKES_DATA = 1,     /* those of tw_data_options */
    TW_TAKES_SEED = 2,     /* --seed; the result gets the value `seed` */
    TW_FITS = 4,           /* --no-data; on TW_NO_ESTIMATE a result with tables goes to FILE.unconverged */
    TW_SAVES_DOCUMENT = 8, /* --out writes the result's document, not its JSON */
    TW_TAKES_EACH = 16,    /* --each: see commands/each.h */
    TW_TAKES_SHARD = 32,   /* --shard and --slurm: see commands/shard.h and commands/merge.h */
    TW_SAVES_FOLDER = 64,  /* --out names a folder, which the command itself fills */
};

typedef struct {
    const char *nodes;
    bool directed, undirected;
    const char *network;
    int64_t wave;
    tw_strings drop_blank, blank_level;
} tw_data_options;

typedef struct {
    tw_arena *arena; /* freed when the command ends: nothing in the result may point into it */
    tw_strings arguments;
    const void *options; /* the command's own struct */
    tw_data_options data;
    const tw_data *group;      /* what DATA stands for, if it has been read already; else NULL */
    const char *group_name;    /* under --each; else NULL */
    const tw_data *whole;      /* the same: all the groups */
    const tw_result *held_fit; /* what TW_HELD_FIT stands for (commands/fit_file.h); else NULL */
    bool keeps_data;           /* a fit should attach its data, because it may be saved */
    const char *command_line;  /* reproduces this call in a POSIX shell, seed included, outputs left out */
    tw_run *run;
    struct tw_checkpoint *checkpoint; /* NULL unless fits keep one: commands/checkpoint.h */
    tw_shard shard;                   /* the share of the work to do */
    struct tw_figure *figure;         /* to draw on if --plot was given; else NULL */
    const char *out, *plot;           /* the files that the call will write, or NULL */
    tw_strings given;                 /* the options that the caller set: see tw_request_given */
} tw_request;

/* Whether the caller set an option, of the command's own or shared. The name has underscores. */
bool tw_request_given(const tw_request *request, const char *name);

typedef struct {
    const char *name;
    const char *arguments;                   /* "DATA FORMULA" */
    size_t fewest_arguments, most_arguments; /* SIZE_MAX: any number */
    const char *summary;                     /* one line */
    const char *doc;                         /* a paragraph or two: what it does and what the result holds */
    const char *example;                     /* a whole command line; fit.json is a fit to faux.mesa.high */
    const char *plot;                        /* ends the sentence "--plot draws"; NULL if it has no figure */
    unsigned shared;
    const tw_option *options; /* may be NULL */
    size_t options_size;      /* of the struct that they fill */
    /* Fills a new result of the command's kind. */
    tw_status (*run)(const tw_request *request, tw_result *result, tw_error *err);
    /* Lays the result out for a person. NULL gives the values, the tables that are not detail, and notes. */
    tw_status (*show)(tw_arena *arena, const tw_result *result, const char **text);
} tw_command;

/* The commands in the order of --help; NULL past the last. */
const tw_command *tw_command_at(size_t index);
/* An unknown name is an error that suggests the nearest. */
tw_status tw_command_find(const char *name, const tw_command **out, tw_error *err);

/* Refuses the options of tw_data_options, which mean nothing to a saved fit. */
tw_status tw_request_no_data_options(const tw_request *request, bool but_wave, tw_error *err);

/* Reads DATA under the request's data options into its arena, and says what it read. */
tw_status tw_request_data(const tw_request *request, const char *source, const tw_data **out, tw_error *err);
/* The same, and picks the network and wave. */
tw_status tw_request_view(const tw_request *request, const char *source, tw_view *out, tw_error *err);

#endif
