/* Parts of a data set, by its nodes. */
#ifndef TW_DATA_SPLIT_H
#define TW_DATA_SPLIT_H

#include "data/data.h"

/* Fills `count` data sets, each with the nodes whose `part_of` it is and all that lies among them; a node
 * with -1 is in none. No part may be empty. Each has all of any second mode. `cut` counts the ties,
 * spells and alters that are in none. Linear in the data and the parts. */
tw_status tw_data_split(tw_arena *arena, const tw_data *data, const int *part_of, size_t count,
                        const tw_data **parts, size_t *cut, tw_error *err);

/* Those rows, in that order. Strings are shared. */
tw_status tw_table_take_rows(tw_arena *arena, const tw_table *all, const size_t *rows, size_t count,
                             const tw_table **out);

#endif
