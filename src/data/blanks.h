/* The two ways to go on when an attribute has blanks. Each changes a copy of a data set without groups. */
#ifndef TW_DATA_BLANKS_H
#define TW_DATA_BLANKS_H

#include "data/data.h"

/* Gives the blanks the level TW_BLANK_LEVEL, in each mode and among alters, and adds up how many they were.
 */
tw_status tw_blanks_to_level(tw_arena *arena, const char *attribute, const tw_data **data, size_t *filled,
                             tw_error *err);

/* Takes out the nodes with a blank, and adds up the nodes and the ties that went. */
tw_status tw_blanks_drop(tw_arena *arena, const char *attribute, const tw_data **data, size_t *nodes,
                         size_t *ties, tw_error *err);

#endif
