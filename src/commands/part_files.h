/* Where parts are kept, when it is tiewise that names their files. */
#ifndef TW_COMMANDS_PART_FILES_H
#define TW_COMMANDS_PART_FILES_H

#include "commands/command.h"

/* The folder, within a batch's, that holds its parts and its records. No job can have this name. */
#define TW_BATCH_RECORDS ".batch"

/* The request's arguments, with each folder replaced by its parts, of which there must be some. */
tw_status tw_part_files(const tw_request *request, tw_strings *out, tw_error *err);

/* Removes the folder's parts, but for those whose names end in `spared`, which may be NULL. */
tw_status tw_part_files_remove(tw_arena *arena, const char *folder, const char *spared, tw_error *err);

#endif
