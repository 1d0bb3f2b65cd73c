#include "io/nominees.h"

#include <string.h>

tw_status tw_nominees_new(tw_arena *arena, const char *const *ids, size_t count, tw_nominees *out)
{
    *out = (tw_nominees){.ids.arena = arena, .copy.arena = arena, .joined.arena = arena};
    for (size_t k = 0, number = 0; k < count; k++) {
        TW_CHECK(ids[k] != NULL ? tw_index_add(&out->ids, ids[k], strlen(ids[k]), &number) : TW_OK);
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

static tw_status split_at(tw_nominees *nominees, const char *cell, const char *separators)
{
    nominees->named.count = 0;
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

tw_status tw_nominees_split(tw_nominees *nominees, const char *cell)
{
    /* Between semicolons, a name may have a comma in it. */
    const char *separators = strpbrk(cell, ";\n") != NULL ? ";\n" : ",";
    if (strpbrk(cell, separators) != NULL && !may_be_one(nominees, cell)) {
        return split_at(nominees, cell, separators);
    }
    nominees->named.count = 0;
    return add_named(nominees, cell);
}

/* Whom some items would name if their commas were part of one name: Lee, Kim or Lee,Kim or Kim Lee. */
static tw_status join(tw_nominees *people, tw_words items, const char **one)
{
    static const char *const links[] = {", ", ",", " "};
    for (size_t way = 0; *one == NULL && way < TW_COUNT(links); way++) {
        const size_t turn = strchr(links[way], ',') == NULL;
        const char *text = NULL;
        people->joined.length = 0;
        for (size_t k = 0; k < items.count; k++) {
            tw_text_add(&people->joined, k > 0 ? links[way] : "");
            tw_text_add(&people->joined, items.items[(k + turn) % items.count]);
        }
        TW_CHECK(tw_text_finish(&people->joined, &text));
        *one = tw_nominee_id(people, text);
    }
    return TW_OK;
}

tw_status tw_nominees_find_doubt(tw_nominees *nominees, tw_nominees *people, const char *cell, tw_doubt *out)
{
    enum { MOST_PARTS = 3 };
    *out = (tw_doubt){0};
    if (strchr(cell, ',') == NULL || strpbrk(cell, ";\n") != NULL) {
        return TW_OK;
    }
    TW_CHECK(split_at(nominees, cell, ","));
    const tw_words named = nominees->named;
    const bool whole = may_be_one(nominees, cell);
    for (size_t k = 0; whole && k < named.count; k++) {
        if (tw_nominee_id(nominees, named.items[k]) == NULL) {
            return TW_OK;
        }
    }
    for (size_t k = 0, known = 0; out->one == NULL && k < named.count; k++) {
        known = tw_nominee_id(nominees, named.items[k]) != NULL ? known + 1 : 0;
        for (size_t parts = 2; out->one == NULL && parts <= known && parts <= MOST_PARTS; parts++) {
            out->several = (tw_words){named.items + k + 1 - parts, parts};
            TW_CHECK(join(people, out->several, &out->one));
        }
    }
    return TW_OK;
}
