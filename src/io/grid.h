/* Builds a sheet from cells that come one by one, in any order, and with gaps. */
#ifndef TW_IO_GRID_H
#define TW_IO_GRID_H

#include "io/sheet.h"

enum { TW_MOST_GRID_CELLS = 200000000 };

typedef struct {
    uint32_t row, column, text;
} tw_grid_cell;

/* Start with {.text.arena = arena, .path = path, .err = err}. */
typedef struct {
    tw_text text; /* of the sheet; a blank cell is at 0 */
    const char *path;
    tw_error *err;
    tw_grid_cell *cells;
    uint32_t *lines; /* of each row */
    size_t count, capacity, rows, row_capacity, width;
    size_t spelled; /* the bytes of all cells, however many share a text */
} tw_grid;

tw_status tw_grid_add_row(tw_grid *grid, size_t line);

/* Stores a text, trimmed as a cell of CSV is, for any number of cells to be placed on. */
tw_status tw_grid_store(tw_grid *grid, const char *text, uint32_t *out);
tw_status tw_grid_place(tw_grid *grid, size_t row, size_t column, uint32_t stored);

/* Both at once. A later cell replaces an earlier one in the same place. */
tw_status tw_grid_set(tw_grid *grid, size_t row, size_t column, const char *text);

/* Refuses a table too large for a grid, before it is made. */
tw_status tw_grid_check_size(const tw_grid *grid, double rows, double columns);

/* Every row is kept, and has the whole width. The sheet's text stays in the grid's arena. */
tw_status tw_grid_finish(tw_grid *grid, tw_sheet_source source, tw_sheet *out);

#endif
