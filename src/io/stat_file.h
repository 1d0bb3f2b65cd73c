/* The data files of SPSS, Stata and SAS. */
#ifndef TW_IO_STAT_FILE_H
#define TW_IO_STAT_FILE_H

#include "io/sheet.h"

/* The first row has the variables' names. A missing number, or a value declared missing, reads as NA. */
tw_status tw_stat_file_read(tw_arena *arena, const char *path, tw_run *run, tw_sheet *out, tw_error *err);

/* NULL unless the cell is a missing value of such a file. Then it is the code that was declared missing,
 * such as 99 or .a, or else empty. */
const char *tw_sheet_missing_code(const tw_sheet *sheet, size_t row, size_t column);

#endif
