/* The files of states and checkpoints: results with a format of their own, and hashes of the call that they
 * belong to. */
#ifndef TW_COMMANDS_SNAPSHOT_FILE_H
#define TW_COMMANDS_SNAPSHOT_FILE_H

#include <stdint.h>

#include "table/result.h"

/* Refuses a file that is damaged, edited, newer or of another kind, and says that `remedy` is what to do.
 * Destroy the result, from NULL, whether or not this succeeds. */
tw_status tw_snapshot_read(const char *path, const char *kind, const char *remedy, tw_result **out,
                           tw_error *err);
tw_status tw_snapshot_refuse(const char *path, const char *remedy, tw_error *err);

/* Adds the values `snapshot_format` and `version`. */
tw_status tw_snapshot_stamp(tw_result *snapshot);
/* `remedy` is for one that would be too large to read. */
tw_status tw_snapshot_write(tw_result *snapshot, const char *path, const char *remedy, tw_error *err);

bool tw_snapshot_has_text(const tw_result *snapshot, const char *name, const char *wanted);

/* Files hold these hashes, so they must not change. The text may be NULL. */
uint64_t tw_fingerprint_text(uint64_t hash, const char *text);
uint64_t tw_fingerprint_number(uint64_t hash, double number);
uint64_t tw_fingerprint_numbers(uint64_t hash, const double *numbers, size_t count);

#endif
