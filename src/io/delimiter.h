/* Which character separates the cells of a text. */
#ifndef TW_IO_DELIMITER_H
#define TW_IO_DELIMITER_H

#include "io/sheet.h"

/* A tab, semicolon, comma, bar or space, judged from the first lines. */
/* It is `clear` if it does not depend on `columns`. */
char tw_find_delimiter(const char *text, const char *path, tw_sheet_columns columns, bool *clear);

#endif
