/* The cells of a column. */
#ifndef TW_TABLE_CELLS_H
#define TW_TABLE_CELLS_H

#include <string.h>

#include "table/table.h"

/* Each gives NULL if there is no such table or column, or its cells are of the other sort, as may be in a
 * damaged file. */
static inline const double *tw_table_numbers(const tw_table *table, const char *name)
{
    const tw_column *column = tw_table_find(table, name);
    return column != NULL && column->type != TW_TEXT ? column->numbers : NULL;
}

static inline const char *const *tw_table_texts(const tw_table *table, const char *name)
{
    const tw_column *column = tw_table_find(table, name);
    return column != NULL && column->type == TW_TEXT ? column->texts : NULL;
}

/* Also if both are missing. */
static inline bool tw_cells_are_equal(const tw_column *a, const tw_column *b, size_t row)
{
    if (tw_cell_is_missing(a, row) || tw_cell_is_missing(b, row)) {
        return tw_cell_is_missing(a, row) == tw_cell_is_missing(b, row);
    }
    if (a->type == TW_TEXT || b->type == TW_TEXT) {
        return a->type == b->type && strcmp(a->texts[row], b->texts[row]) == 0;
    }
    return a->numbers[row] == b->numbers[row];
}

typedef struct {
    const void *bytes;
    size_t length;
} tw_cell_key;

/* For an index. `room` holds a number's key, which lacks the sign of a zero. */
static inline tw_cell_key tw_key_of_cell(const tw_column *column, size_t row, double *room)
{
    if (column->type == TW_TEXT) {
        return (tw_cell_key){column->texts[row], strlen(column->texts[row])};
    }
    *room = column->numbers[row] + 0.0;
    return (tw_cell_key){room, sizeof *room};
}

#endif
