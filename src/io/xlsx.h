/* Excel workbooks (Office Open XML, ECMA-376). */
#ifndef TW_IO_XLSX_H
#define TW_IO_XLSX_H

#include "io/cell.h"
#include "io/sheet.h"
#include "io/xml.h"

/* The sheet that book.xlsx#Sheet names, or else the first that is not hidden. Blank rows are left out, so
 * there may be none. */
tw_status tw_xlsx_read(tw_arena *arena, const char *path, tw_run *run, tw_sheet *out, tw_error *err);

/* Those that are not hidden. */
tw_status tw_xlsx_sheet_names(tw_arena *arena, const char *path, tw_run *run, tw_words *out, tw_error *err);

/* The XML from which a sheet's cells come. The first two may be NULL. */
typedef struct {
    const tw_xml_source *strings, *styles, *cells;
    bool from_1904; /* the year from which dates count; else 1900 */
} tw_xlsx_parts;

/* The step of tw_xlsx_read after it has found the parts. */
tw_status tw_xlsx_parse_cells(tw_arena *arena, const char *path, const tw_xlsx_parts *parts, tw_run *run,
                              tw_sheet *out, tw_error *err);

/* What a number format shows, where that changes the meaning. */
typedef struct {
    bool date;
    int digits; /* of a format such as 000, which shows 7 as 007; else 0 */
} tw_xlsx_style;

tw_status tw_xlsx_parse_styles(tw_arena *arena, const char *path, const tw_xml_source *source, tw_run *run,
                               tw_xlsx_style **out, size_t *count, tw_error *err);

#endif
