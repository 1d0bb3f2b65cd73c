/* The folder of --checkpoint, and the call that it belongs to. docs/results.md defines its files. */
#ifndef TW_COMMANDS_CHECKPOINT_FOLDER_H
#define TW_COMMANDS_CHECKPOINT_FOLDER_H

#include "commands/call.h"

typedef struct {
    const char *path;
    double every;
    const char *call; /* without the data, the seed, or what does not bear on the result */
    uint64_t seed;
    tw_digits data; /* a fingerprint; empty until the data are read, unless the folder has files */
    bool resumes;
    int lock;    /* the open folder; -1 if it is not */
    size_t fits; /* begun so far, one after another */
} tw_checkpoint_folder;

/* Takes the folder, checks every file in it, and refuses those of another call. They give the seed, unless
 * the call has one; otherwise it is `seed`. Close it whether or not this succeeds. */
tw_status tw_checkpoint_folder_open(tw_arena *arena, tw_call *call, uint64_t seed, tw_checkpoint_folder *out,
                                    tw_error *err);

void tw_checkpoint_folder_close(const tw_checkpoint_folder *self);

/* Refuses other data than its files', and tells the user how things stand. */
tw_status tw_checkpoint_folder_meet(tw_checkpoint_folder *self, const tw_data *data, tw_run *run,
                                    tw_error *err);

/* `what` ends the sentence "The checkpoint in FOLDER is of". */
tw_status tw_checkpoint_folder_refuse(const tw_checkpoint_folder *self, const char *what, tw_error *err);

/* A file of the kind "fit_checkpoint" or "test". *out stays NULL if there is none; destroy it whether or not
 * this succeeds. */
tw_status tw_checkpoint_file_read(const char *path, const char *kind, tw_result **out, tw_error *err);
/* Adds the values that tie it to the call. */
tw_status tw_checkpoint_file_write(const tw_checkpoint_folder *self, tw_result *file, const char *path,
                                   tw_error *err);

/* Deletes a checkpoint's files, and the folder if nothing else is in it. */
tw_status tw_checkpoint_folder_remove(const char *path, tw_error *err);

#endif
