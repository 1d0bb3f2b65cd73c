#include "io/grid.h"

#include <string.h>

#include "io/file.h"

tw_status tw_grid_check_size(const tw_grid *grid, double rows, double columns)
{
    return rows * columns <= TW_MOST_GRID_CELLS && grid->count < TW_MOST_GRID_CELLS &&
                   grid->text.length <= TW_MOST_FILE_BYTES && grid->spelled <= TW_MOST_FILE_BYTES
               ? TW_OK
               : tw_fail(grid->err, TW_BAD_INPUT,
                         "%s is over the limit of 200 million cells, blank or not, or of 2 GB as text. Take "
                         "out the columns that are not needed.",
                         grid->path);
}

tw_status tw_grid_add_row(tw_grid *grid, size_t line)
{
    TW_CHECK(tw_grid_check_size(grid, (double)grid->rows + 1, grid->width > 0 ? (double)grid->width : 1));
    TW_CHECK(TW_RESERVE(grid->text.arena, grid->lines, grid->row_capacity, grid->rows + 1));
    grid->lines[grid->rows++] = (uint32_t)line;
    return TW_OK;
}

tw_status tw_grid_store(tw_grid *grid, const char *text, uint32_t *out)
{
    tw_text *pool = &grid->text;
    tw_text_repeat(pool, '\0', pool->length == 0);
    const size_t start = pool->length;
    const size_t length = strlen(text);
    tw_text_add_bytes(pool, text, length + 1);
    TW_CHECK(pool->failed ? TW_NO_MEMORY : tw_grid_check_size(grid, 0, 0));
    const size_t kept = tw_cell_tidy(pool->bytes + start, length);
    pool->length = kept > 0 ? start + kept + 1 : start;
    *out = kept > 0 ? (uint32_t)start : 0;
    return TW_OK;
}

tw_status tw_grid_place(tw_grid *grid, size_t row, size_t column, uint32_t stored)
{
    if (stored == 0) {
        return TW_OK;
    }
    grid->spelled += strlen(grid->text.bytes + stored);
    grid->width = column >= grid->width ? column + 1 : grid->width;
    TW_CHECK(tw_grid_check_size(grid, (double)grid->rows, (double)grid->width));
    TW_CHECK(TW_RESERVE(grid->text.arena, grid->cells, grid->capacity, grid->count + 1));
    grid->cells[grid->count++] = (tw_grid_cell){(uint32_t)row, (uint32_t)column, stored};
    return TW_OK;
}

tw_status tw_grid_set(tw_grid *grid, size_t row, size_t column, const char *text)
{
    uint32_t stored = 0;
    TW_CHECK(tw_grid_store(grid, text, &stored));
    return tw_grid_place(grid, row, column, stored);
}

tw_status tw_grid_finish(tw_grid *grid, tw_sheet_source source, tw_sheet *out)
{
    tw_sheet sheet = {
        .path = grid->path, .source = source, .delimiter = ',', .count = grid->rows, .width = grid->width};
    TW_CHECK(tw_text_finish(&grid->text, &sheet.text));
    TW_CHECK(TW_NEW(grid->text.arena, sheet.rows, sheet.count + 1));
    TW_CHECK(TW_NEW(grid->text.arena, sheet.cells, sheet.count * sheet.width));
    for (size_t row = 0; row <= sheet.count; row++) {
        sheet.rows[row].first = (uint32_t)(row * sheet.width);
    }
    for (size_t row = 0; row < sheet.count; row++) {
        sheet.rows[row].line = grid->lines[row];
        sheet.rows[row].after_blank =
            source == TW_FROM_WORKBOOK && row > 0 && grid->lines[row] > grid->lines[row - 1] + 1;
    }
    for (size_t k = 0; k < grid->count; k++) {
        const tw_grid_cell cell = grid->cells[k];
        sheet.cells[cell.row * sheet.width + cell.column] = cell.text;
    }
    *out = sheet;
    return TW_OK;
}
