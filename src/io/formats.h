/* The kinds of file that hold data, known by their extensions. */
#ifndef TW_IO_FORMATS_H
#define TW_IO_FORMATS_H

#include <stdbool.h>

#include "base/arena.h"

typedef enum {
    TW_FORMAT_TEXT, /* whatever is none of the others */
    TW_FORMAT_UNREAD,
    TW_FORMAT_XLSX,
    TW_FORMAT_SAV,
    TW_FORMAT_POR,
    TW_FORMAT_DTA,
    TW_FORMAT_SAS7BDAT,
    TW_FORMAT_XPT,
    TW_FORMAT_GRAPHML,
    TW_FORMAT_GML,
    TW_FORMAT_PAJEK,
    TW_FORMAT_DL
} tw_format;

/* These two take FILE or FILE#PART. The name is for messages. */
tw_format tw_format_of(const char *path);
const char *tw_format_name(const char *path);

static inline bool tw_format_is_graph(tw_format format)
{
    return format >= TW_FORMAT_GRAPHML;
}

/* The part is NULL if the path has none. */
tw_status tw_path_split(tw_arena *arena, const char *path, const char **file, const char **part);

#endif
