/* A workbook stores a date as a number, and only its format tells. */
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "io/xlsx.h"

enum { MOST_PADDED_DIGITS = 20 };

typedef struct {
    tw_index ids; /* of the workbook's own formats */
    tw_xlsx_style *formats, *styles;
    size_t format_capacity, count, capacity;
    bool in_formats, in_cell_styles;
} stylesheet;

/* Quoted text, escapes, and colours or locales in brackets say nothing. An m alone is a month. */
static tw_xlsx_style judge_code(const char *code)
{
    const size_t zeros = strspn(code, "0");
    bool day_or_year = false;
    bool month = false;
    bool time = false;
    for (const char *at = code; *at != '\0' && *at != ';';) {
        const char letter = *at++;
        if (letter == '"' || letter == '[') {
            time |= letter == '[' && *at != '\0' && strchr("hHmMsS", *at) != NULL;
            at += strcspn(at, letter == '"' ? "\"" : "]");
        }
        at += strchr("\"[\\_*", letter) != NULL && *at != '\0';
        day_or_year |= strchr("dDyY", letter) != NULL;
        month |= letter == 'm' || letter == 'M';
        time |= strchr("hHsS", letter) != NULL;
    }
    return (tw_xlsx_style){.date = day_or_year || (month && !time),
                           .digits = code[zeros] == '\0' && zeros <= MOST_PADDED_DIGITS ? (int)zeros : 0};
}

/* Those from 27 up are for East Asian languages. */
static bool is_built_in_date(long id)
{
    return (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || id == 36 || (id >= 50 && id <= 58);
}

static tw_status open_element(void *context, const tw_element *element)
{
    stylesheet *s = context;
    const char *id = tw_element_get(element, "numFmtId", "0");
    if (element->depth == 1) {
        s->in_formats = tw_element_is(element, "numFmts");
        s->in_cell_styles = tw_element_is(element, "cellXfs");
    } else if (s->in_formats && tw_element_is(element, "numFmt")) {
        size_t number = 0;
        TW_CHECK(tw_index_add(&s->ids, id, strlen(id), &number));
        TW_CHECK(TW_RESERVE(s->ids.arena, s->formats, s->format_capacity, number + 1));
        s->formats[number] = judge_code(tw_element_get(element, "formatCode", ""));
    } else if (s->in_cell_styles && tw_element_is(element, "xf")) {
        const size_t own = tw_index_find(&s->ids, id, strlen(id));
        TW_CHECK(TW_RESERVE(s->ids.arena, s->styles, s->capacity, s->count + 1));
        s->styles[s->count++] = own != TW_NOT_FOUND
                                    ? s->formats[own]
                                    : (tw_xlsx_style){.date = is_built_in_date(strtol(id, NULL, 10))};
    }
    return TW_OK;
}

tw_status tw_xlsx_parse_styles(tw_arena *arena, const char *path, const tw_xml_source *source, tw_run *run,
                               tw_xlsx_style **out, size_t *count, tw_error *err)
{
    stylesheet s = {.ids.arena = arena};
    TW_CHECK(tw_xml_read(source, &(tw_xml_reader){path, run, err, &s, open_element, NULL}));
    *out = s.styles;
    *count = s.count;
    return TW_OK;
}
