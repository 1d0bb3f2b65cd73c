#include "io/nominees.h"

#include <string.h>

tw_status tw_nominees_new(tw_arena *arena, const char *const *ids, size_t count, tw_nominees *out)
{
    *out = (tw_nominees){.ids.arena = arena, .copy.arena = arena};
    for (size_t k = 0, number = 0; k < count; k++) {
        TW_CHECK(tw_index_add(&out->ids, ids[k], strlen(ids[k]), &number));
    }
    return tw_twins_new(arena, ids, count, &out->twins);
}

bool tw_names_nobody(const char *text)
{
    /* A question mark stands for someone whose name could not be read. */
    return text[0] == '\0' || tw_spells_missing(text) || (tw_is_placeholder(text) && text[0] != '?');
}

const char *tw_nominee_id(const tw_nominees *nominees, const char *text)
{
    if (text[0] != '\0' && tw_index_find(&nominees->ids, text, strlen(text)) != TW_NOT_FOUND) {
        return text;
    }
    return tw_names_nobody(text) ? NULL : tw_twin_of(&nominees->twins, text);
}

/* 1,234 and 7,0 may each be one id, as a spreadsheet shows it. */
static bool may_be_one(const tw_nominees *nominees, const char *cell)
{
    double number = 0;
    const bool numeric =
        tw_parse_spelled_number(cell, '.', &number) || tw_parse_spelled_number(cell, ',', &number);
    return tw_nominee_id(nominees, cell) != NULL ||
           (numeric && tw_nominee_id(nominees, tw_number_name(number).text) != NULL);
}

static tw_status add_named(tw_nominees *nominees, const char *text)
{
    tw_words *named = &nominees->named;
    TW_CHECK(TW_RESERVE(nominees->ids.arena, named->items, nominees->capacity, named->count + 1));
    named->items[named->count++] = text;
    return TW_OK;
}

tw_status tw_nominees_split(tw_nominees *nominees, const char *cell)
{
    /* Between semicolons, a name may have a comma in it. */
    const char *separators = strpbrk(cell, ";\n") != NULL ? ";\n" : ",";
    nominees->named.count = 0;
    if (strpbrk(cell, separators) == NULL || may_be_one(nominees, cell)) {
        return add_named(nominees, cell);
    }
    nominees->copy.length = 0;
    tw_text_add(&nominees->copy, cell);
    TW_CHECK(tw_text_finish(&nominees->copy, &cell));
    for (char *rest = nominees->copy.bytes; rest != NULL;) {
        char *item = strsep(&rest, separators);
        item += strspn(item, " ");
        for (size_t length = strlen(item); length > 0 && item[length - 1] == ' '; length--) {
            item[length - 1] = '\0';
        }
        TW_CHECK(item[0] != '\0' ? add_named(nominees, item) : TW_OK);
    }
    return TW_OK;
}
