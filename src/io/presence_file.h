/* When each actor of a panel is present. */
#ifndef TW_IO_PRESENCE_FILE_H
#define TW_IO_PRESENCE_FILE_H

#include "io/roster.h"

/* Whether it is SIENA's file of composition change: a row for each actor, of pairs of times. */
bool tw_sheet_is_composition(const tw_sheet *sheet);

/* Fills the data's stays from such a file, or rows of id, from and to, in a panel of that many waves. */
tw_status tw_presence_read(tw_arena *arena, const char *path, tw_roster *actors, size_t waves, tw_run *run,
                           tw_data *data, tw_error *err);

#endif
