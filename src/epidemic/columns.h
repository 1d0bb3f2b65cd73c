/* One variable of everyone in a run, as a column of plain values with a row for each of the living. */
#ifndef TW_EPIDEMIC_COLUMNS_H
#define TW_EPIDEMIC_COLUMNS_H

#include "epidemic/world.h"

/* Its texts belong to the model. */
tw_status tw_world_read(tw_arena *arena, const tw_world *world, size_t variable, tw_column *out);

/* What people with those values would hold. A number that no one had at the start becomes a level of an
 * attribute, in place of any earlier such levels, so the codes must then be given to everyone. A value that
 * the variable cannot have is TW_BAD_INPUT, and changes nothing. */
tw_status tw_world_encode(tw_world *world, size_t variable, const tw_column *column, size_t rows,
                          int32_t *codes, tw_error *err);

/* Changes a state or an attribute, and all that follows from it. */
tw_status tw_world_write(tw_world *world, size_t variable, const tw_column *column, tw_error *err);

#endif
