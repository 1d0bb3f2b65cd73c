/* For terms that count a tie in the statistic that a table has for the levels at its ends. */
#ifndef TW_ERGM_TERMS_CELL_TABLE_H
#define TW_ERGM_TERMS_CELL_TABLE_H

#include "ergm/terms/build.h"

/* The statistic for each pair of slots, or -1. Slot -1 has a row and a column too, so nothing need be tested.
 */
typedef struct {
    const int *rows, *columns; /* each node's slot */
    int *cells;                /* at slot 0, 0 */
    ptrdiff_t stride;
} tw_cell_table;

TW_INLINE int *tw_cell_at(const tw_cell_table *table, ptrdiff_t row, ptrdiff_t column)
{
    return &table->cells[row * table->stride + column];
}

/* Sets the cells, all to -1, and the stride. */
tw_status tw_cell_table_new(tw_build *build, size_t rows, size_t columns, tw_cell_table *table);

/* The change of a term whose `self` is such a table. */
void tw_cell_change(const tw_term *term, const tw_toggle *toggle, double *gain);

#endif
