/* A run between two steps, as tables: docs/disease-models.md has their layout.
 *
 * The watches are left out. They start afresh, which finds the same events (watch.h). */
#ifndef TW_EPIDEMIC_SNAPSHOT_H
#define TW_EPIDEMIC_SNAPSHOT_H

#include "epidemic/world.h"
#include "table/packing.h"

/* The people, the layers, the parameters and the last counts. */
tw_status tw_world_pack(const tw_world *world, tw_result *out);

/* In place of tw_world_populate. The run goes on with the packed one's random numbers if it has the same key.
 * The model may have variables that the packed one lacked. The parameters stay as they are. */
tw_status tw_world_unpack(tw_world *world, const tw_result *from, tw_run *run);
tw_status tw_world_unpack_parameters(tw_world *world, const tw_result *from);

/* Its count is 0 if the packed run had no such parameter. */
tw_epi_numbers tw_epi_packed_parameter(const tw_result *from, const char *name);

/* What the names of a layer's tables and statistics start with. */
tw_digits tw_layer_prefix(size_t layer);

/* What a task has written up to that time, which a checkpoint also holds. */
tw_status tw_epi_pack_output(const tw_epi_plan *plan, const tw_epi_task *task, int32_t time, tw_result *out);
tw_status tw_epi_unpack_output(const tw_epi_plan *plan, const tw_epi_task *task, const tw_unpacker *from,
                               int32_t *time);

#endif
