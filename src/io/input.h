/* Keeps a command's outputs from replacing its inputs, such as a table that a manifest names. */
#ifndef TW_IO_INPUT_H
#define TW_IO_INPUT_H

#include "base/run.h"

typedef struct {
    uint64_t device, number;
    bool exists; /* as a file or folder */
} tw_file_id;

tw_file_id tw_file_id_of(const char *path);

static inline bool tw_same_file_id(tw_file_id a, tw_file_id b)
{
    return a.exists && b.exists && a.device == b.device && a.number == b.number;
}

/* Whether both exist and are one file or folder, under whatever names. A terminal or pipe is neither. */
bool tw_same_file(const char *path, const char *other);

/* Call before reading a user's file: TW_BAD_INPUT if it is one of the run's outputs. The run's log, if it has
 * one, notes it. */
tw_status tw_input_check(const tw_run *run, const char *path, tw_error *err);

#endif
