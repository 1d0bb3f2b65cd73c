/* A node table with a row for each node and wave, made into one with a row for each node. */
#ifndef TW_IO_LONG_NODES_H
#define TW_IO_LONG_NODES_H

#include "io/sheet.h"
#include "table/table.h"

typedef struct {
    const tw_sheet *sheet; /* with a header */
    tw_levels waves;
    size_t *nodes; /* of each row below the header */
    size_t node_count;
} tw_long_nodes;

/* Numbers the waves of the rows below the header by that column, as a network's wave_column does. */
tw_status tw_sheet_waves(tw_arena *scratch, const tw_sheet *sheet, const char *name, size_t *column,
                         tw_levels *out, tw_error *err);

/* A column that differs between two rows of some node becomes one for each wave: smoke.2019, smoke.2020. */
tw_status tw_long_nodes_widen(tw_arena *arena, const tw_long_nodes *rows, tw_run *run, tw_table **table,
                              tw_error *err);

#endif
