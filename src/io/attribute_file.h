/* Attributes in files without ids, as SIENA and PNet keep them: a row for each node, in order. */
#ifndef TW_IO_ATTRIBUTE_FILE_H
#define TW_IO_ATTRIBUTE_FILE_H

#include "io/roster.h"

/* Adds the file's columns to the roster's table; a roster without one gets the nodes 1, 2... Without a
 * header, the columns are called after the item: alcohol, or alcohol1, alcohol2... */
tw_status tw_attribute_file_read(tw_arena *arena, const tw_manifest_item *file, const tw_roster_rules *rules,
                                 tw_run *run, tw_roster *roster, tw_error *err);

#endif
