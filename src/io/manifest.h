/* What a manifest says, before any of its files is read. */
#ifndef TW_IO_MANIFEST_H
#define TW_IO_MANIFEST_H

#include "io/tie_file.h"
#include "io/yaml_file.h"

typedef struct {
    tw_manifest_item files;
    const char *second_mode;
    tw_tie_rules rules;
} tw_manifest_network;

/* Paths are ready to open. What is not given is NULL or empty. */
typedef struct {
    const char *path, *title, *credit, *encoding, *nodes, *id, *presence, *wave_column;
    const char *egos, *alters, *weight;
    tw_manifest_item groups; /* as they were typed */
    tw_manifest_network *networks;
    size_t network_count;
    tw_manifest_items behaviors, changing, dyadic, missing, alter_columns;
    tw_manifest_items derive, attributes; /* these five have one text in each list */
    tw_manifest_item subset, group_by, alter_if;
} tw_manifest;

/* `text` is NULL, or stands for the file. */
tw_status tw_manifest_read(tw_arena *arena, const char *path, const char *text, tw_manifest *out,
                           tw_error *err);

/* Each reads the files that it names: of a manifest without groups or egos, and of one with egos. `name` is
 * what the user called the data set. */
tw_status tw_manifest_load(tw_arena *arena, const tw_manifest *manifest, const char *name, tw_run *run,
                           const tw_data **out, tw_error *err);
tw_status tw_survey_load(tw_arena *arena, const tw_manifest *manifest, const char *name, tw_run *run,
                         const tw_data **out, tw_error *err);

/* Steps of tw_manifest_load. The first two replace the table or the data; the last finds the groups of
 * group_by. */
tw_status tw_manifest_derive(tw_arena *arena, const tw_manifest *manifest, const tw_table **nodes,
                             tw_error *err);
tw_status tw_manifest_split(tw_arena *arena, const tw_manifest *manifest, tw_run *run, const tw_data **data,
                            tw_error *err);
tw_status tw_manifest_levels(tw_arena *arena, const tw_manifest *manifest, const tw_table *nodes,
                             tw_levels *out, tw_error *err);

/* Refuses the first entry under missing that `used` does not mark. */
tw_status tw_manifest_check_missing(const tw_manifest *manifest, const bool *used, const tw_table *nodes,
                                    tw_error *err);

#endif
