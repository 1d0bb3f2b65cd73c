/* Delimited text into the rows and cells of a sheet. */
#ifndef TW_IO_CSV_SPLIT_H
#define TW_IO_CSV_SPLIT_H

#include "io/sheet.h"

/* The sheet has its path and delimiter. The text, which starts on that line of the file, has plain line ends
 * and a NUL after it; the cells are written over it. */
tw_status tw_csv_split(tw_arena *arena, char *text, size_t length, uint32_t line, tw_sheet *sheet,
                       tw_error *err);

#endif
