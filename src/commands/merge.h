/* What the command merge asks of each command that takes --shard. */
#ifndef TW_COMMANDS_MERGE_H
#define TW_COMMANDS_MERGE_H

#include "commands/command.h"

/* All the parts of one call, in order. They agree in their values and in the shape of their tables, and in
 * the cells of those tables that the command does not share out. Nothing else has been checked. */
typedef struct {
    tw_result **items;
    const char **names;
    size_t count;
} tw_parts;

typedef struct {
    size_t part, first, count;
} tw_part_rows;

/* Gives the result those rows of a table that the parts have and share out. */
tw_status tw_merge_rows(const tw_parts *parts, const char *name, const tw_part_rows *rows, size_t count,
                        tw_result *result);

/* TW_BAD_INPUT, saying that the part's value or table of that name is not as it was saved. */
tw_status tw_merge_damaged(const tw_parts *parts, size_t part, const char *name, tw_error *err);

/* A value that is a whole number from 1 to `most`. */
tw_status tw_merge_count(const tw_parts *parts, const char *name, size_t most, size_t *out, tw_error *err);

/* Replaces a part that has just been read by one without its transmissions, if earlier parts have all that
 * will be kept. `sizes` has room for TW_MOST_SHARDS, and is zeroed before the first part. */
tw_status tw_merge_netsim_lighten(tw_result **part, size_t *sizes);

/* Adds to the merged table runs what the parts' functions recorded. */
tw_status tw_merge_netsim_records(const tw_parts *parts, size_t scenarios, size_t runs, tw_result *result,
                                  tw_error *err);

/* Each finishes a result that starts as a copy of what the parts have in common. */
tw_status tw_merge_netsim(const tw_request *request, const tw_parts *parts, tw_result *result, tw_error *err);
tw_status tw_merge_simulate(const tw_request *request, const tw_parts *parts, tw_result *result,
                            tw_error *err);
tw_status tw_merge_batch(const tw_request *request, const tw_parts *parts, tw_result *result, tw_error *err);

#endif
