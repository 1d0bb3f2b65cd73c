#include "io/formats.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "io/file.h"

typedef struct {
    const char *extension, *name;
    tw_format format;
} known;

static const known FORMATS[] = {
    {".xlsx", "Excel", TW_FORMAT_XLSX},
    {".xlsm", "Excel", TW_FORMAT_XLSX},
    {".sav", "SPSS", TW_FORMAT_SAV},
    {".zsav", "SPSS", TW_FORMAT_SAV},
    {".por", "SPSS", TW_FORMAT_POR},
    {".dta", "Stata", TW_FORMAT_DTA},
    {".sas7bdat", "SAS", TW_FORMAT_SAS7BDAT},
    {".xpt", "SAS", TW_FORMAT_XPT},
    {".graphml", "GraphML", TW_FORMAT_GRAPHML},
    {".gml", "GML", TW_FORMAT_GML},
    {".net", "Pajek", TW_FORMAT_PAJEK},
    {".paj", "Pajek", TW_FORMAT_PAJEK},
    {".dl", "UCINET DL", TW_FORMAT_DL},
    {".xls", "Excel 97-2003", TW_FORMAT_UNREAD},
    {".xlsb", "binary Excel", TW_FORMAT_UNREAD},
    {".ods", "OpenDocument", TW_FORMAT_UNREAD},
    {".gexf", "GEXF", TW_FORMAT_UNREAD},
    {".##h", "binary UCINET", TW_FORMAT_UNREAD},
    {".##d", "binary UCINET", TW_FORMAT_UNREAD},
    {".rds", "R", TW_FORMAT_UNREAD},
    {".rda", "R", TW_FORMAT_UNREAD},
    {".rdata", "R", TW_FORMAT_UNREAD},
    {".json", "JSON", TW_FORMAT_UNREAD},
    {".gz", "compressed", TW_FORMAT_UNREAD},
    {".zip", "compressed", TW_FORMAT_UNREAD},
};

static const known *look_up(const char *path)
{
    static const known text = {"", "text", TW_FORMAT_TEXT};
    const size_t length = tw_path_before_part(path);
    for (size_t k = 0; k < TW_COUNT(FORMATS); k++) {
        const size_t ending = strlen(FORMATS[k].extension);
        if (length >= ending && strncasecmp(path + length - ending, FORMATS[k].extension, ending) == 0) {
            return &FORMATS[k];
        }
    }
    return &text;
}

tw_format tw_format_of(const char *path)
{
    return look_up(path)->format;
}

const char *tw_format_name(const char *path)
{
    return look_up(path)->name;
}

tw_status tw_path_split(tw_arena *arena, const char *path, const char **file, const char **part)
{
    const size_t length = tw_path_before_part(path);
    *part = path[length] == '#' ? path + length + 1 : NULL;
    return tw_printf(arena, file, "%.*s", (int)length, path);
}
