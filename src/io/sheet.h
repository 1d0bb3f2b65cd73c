/* A table in any format as rows of cells, without its blank rows, titles and left margin. */
#ifndef TW_IO_SHEET_H
#define TW_IO_SHEET_H

#include <stdint.h>

#include "base/run.h"
#include "io/held.h"
#include "io/text_file.h"

typedef struct {
    uint32_t first; /* of its cells */
    uint32_t line;
    bool after_blank;
} tw_sheet_row;

/* From the last two come sheets whose first row is known to be the header. */
typedef enum { TW_FROM_TEXT, TW_FROM_WORKBOOK, TW_FROM_VARIABLES, TW_FROM_GRAPH } tw_sheet_source;

typedef struct tw_sheet {
    const char *path;
    tw_sheet_source source;
    char delimiter;      /* ' ' stands for any run of spaces and tabs */
    bool reusable;       /* read again, for any kind of table, the file would give the same and no message */
    const char *text;    /* the cells, trimmed */
    uint32_t *cells;     /* where each starts in `text` */
    tw_sheet_row *rows;  /* one more than `count`, to end the last */
    size_t count;        /* never 0 */
    size_t margin;       /* blank columns on the left */
    size_t width;        /* up to the last cell that any row fills */
    const tw_held *held; /* if it is a table or matrix in memory, whose shape needs no guessing */
    const struct tw_value_labels **labels; /* NULL, or each column's or NULL: io/value_labels.h */
    const bool *nominations; /* NULL, or whether each column names nodes, and so is not expected to be tidy */
} tw_sheet;

/* In a table that may have one column, spaces are less readily taken to separate cells. */
typedef enum { TW_ANY_COLUMNS, TW_SEVERAL_COLUMNS } tw_sheet_columns;

tw_status tw_sheet_read(tw_arena *arena, const char *path, tw_sheet_columns columns, tw_run *run,
                        tw_sheet *out, tw_error *err);

tw_status tw_sheet_of_held(tw_arena *arena, const tw_held *held, tw_run *run, tw_sheet *out, tw_error *err);

/* Adds, with their own types, the columns of a table in memory whose entry in `names` is not NULL. */
tw_status tw_held_add_columns(tw_arena *scratch, const tw_sheet *sheet, const char *const *names,
                              tw_table *table, tw_error *err);

/* Whether the cell is a missing number of a table in memory, which reads as NA. */
bool tw_held_cell_is_missing(const tw_sheet *sheet, size_t row, size_t column);

/* Whether the first row names the columns, whatever it looks like. */
static inline bool tw_sheet_is_headed(const tw_sheet *sheet)
{
    return sheet->held != NULL || sheet->source >= TW_FROM_VARIABLES;
}

/* What messages call the number of a row: "line" or "row". */
const char *tw_sheet_row_word(const tw_sheet *sheet);

/* Trims a cell in place and makes its spaces and line ends plain. Returns its new length. */
size_t tw_cell_tidy(char *cell, size_t length);

/* The cells that the row has in the file, blank or not. */
static inline size_t tw_sheet_length(const tw_sheet *sheet, size_t row)
{
    return sheet->rows[row + 1].first - sheet->rows[row].first - sheet->margin;
}

/* Empty past the end of the row. */
static inline const char *tw_sheet_cell(const tw_sheet *sheet, size_t row, size_t column)
{
    if (column >= tw_sheet_length(sheet, row)) {
        return "";
    }
    return sheet->text + sheet->cells[sheet->rows[row].first + sheet->margin + column];
}

/* The row's length without the blanks at its end. */
size_t tw_sheet_extent(const tw_sheet *sheet, size_t row);

/* Whether the first row is a header one cell short of the rest, as R's write.table gives with row names. */
bool tw_sheet_header_is_short(const tw_sheet *sheet);

/* The name over a column, allowing for a short header. */
const char *tw_sheet_heading(const tw_sheet *sheet, bool short_header, size_t column);

/* Refuses a row with more cells than the first, whose cells may have slipped into the wrong columns. */
tw_status tw_sheet_check_overruns(const tw_sheet *sheet, tw_error *err);

/* Puts the file and line, or the name and row of what is in memory, before the message. */
void tw_sheet_blame(const tw_sheet *sheet, size_t row, tw_error *err);

#define tw_sheet_fail(err, sheet, row, ...)                                                                  \
    (tw_error_set(err, __VA_ARGS__), tw_sheet_blame(sheet, row, err), TW_BAD_INPUT)

#endif
