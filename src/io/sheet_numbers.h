/* Numbers in a sheet, whichever decimal mark it uses. */
#ifndef TW_IO_SHEET_NUMBERS_H
#define TW_IO_SHEET_NUMBERS_H

#include "io/sheet.h"

/* What some cells, such as a column's, say of their decimal mark. Start with {0}, and add each. */
typedef struct {
    size_t numbers;     /* cells that are a number under either mark */
    bool point, comma;  /* some cell is a number under this mark alone */
    const char *either; /* a cell such as 1,234 that is a different number under each */
    size_t either_row;
    const char *typed; /* such a cell with a comma, which no stored number has */
    size_t typed_row;
    double last; /* the cell last added, under the point; NaN if it is no such number */
} tw_marks;

/* Whether the cell is a number. */
bool tw_marks_add(tw_marks *marks, const char *text, size_t row);

/* Settles the mark of those cells, by what the whole `file` says if they do not tell. Refuses if neither
 * does. The cells must not need both marks. */
tw_status tw_marks_settle(const tw_marks *marks, const tw_marks *file, const tw_sheet *sheet, char *mark,
                          tw_error *err);

#endif
