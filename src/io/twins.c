#include "io/twins.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

enum { LONGEST_KEY = 200 };

typedef struct {
    char bytes[LONGEST_KEY];
    size_t length;
    bool composed, combining; /* has an accent within a letter, or after one */
} key;

/* Adds the plain form of the UTF-8 character at `at`, and returns its length. Every accented letter is '?'.
 */
static size_t add_character(key *k, const unsigned char *at)
{
    const bool combining = at[0] == 0xCC || (at[0] == 0xCD && at[1] < 0xB0);
    const bool composed = at[0] >= 0xC3 && at[0] <= 0xC5;
    if (combining || composed) {
        k->length -= combining && k->length > 0;
        k->bytes[k->length++] = '?';
        k->combining |= combining;
        k->composed |= composed;
        return 2;
    }
    const bool no_break_space = at[0] == 0xC2 && at[1] == 0xA0;
    const bool full_width = at[0] == 0xEF && (at[1] == 0xBC || (at[1] == 0xBD && at[2] < 0x9F));
    const int plain = full_width       ? 0x20 + (at[1] - 0xBC) * 0x40 + (at[2] - 0x80)
                      : no_break_space ? ' '
                                       : at[0];
    if (plain != ' ' || k->length == 0 || k->bytes[k->length - 1] != ' ') {
        k->bytes[k->length++] = (char)tolower(plain);
    }
    return full_width ? 3 : 1 + no_break_space;
}

/* False if the text is too long to be a name. */
static bool make_key(const char *text, key *k)
{
    double number = 0;
    tw_digits whole;
    k->length = 0;
    k->composed = false;
    k->combining = false;
    if (strchr(text, '.') != NULL && tw_parse_number(text, &number) && number == floor(number) &&
        number < 1e15) {
        whole = tw_number_name(number);
        text = whole.text;
    }
    while (*text != '\0' && k->length < LONGEST_KEY) {
        text += add_character(k, (const unsigned char *)text);
    }
    k->length -= k->length > 1 && k->bytes[k->length - 1] == '.';
    return *text == '\0';
}

/* For texts of one key. Two letters with different accents have one key, and are not twins. */
static bool are_twins(const char *a, const key *a_key, const char *b)
{
    key b_key;
    if (strcmp(a, b) == 0 || !make_key(b, &b_key)) {
        return false;
    }
    const bool accents = a_key->composed || a_key->combining || b_key.composed || b_key.combining;
    return !accents || strcasecmp(a, b) == 0 || (a_key->composed && b_key.combining && !b_key.composed) ||
           (b_key.composed && a_key->combining && !a_key->composed);
}

tw_status tw_twins_new(tw_arena *arena, const char *const *texts, size_t count, tw_twins *out)
{
    *out = (tw_twins){.keys.arena = arena};
    TW_CHECK(TW_NEW(arena, out->firsts, count));
    TW_CHECK(TW_NEW(arena, out->shared, count));
    for (size_t t = 0; t < count; t++) {
        key k;
        size_t number = 0;
        if (texts[t] == NULL || !make_key(texts[t], &k)) {
            continue;
        }
        TW_CHECK(tw_index_add(&out->keys, k.bytes, k.length, &number));
        const char *first = out->firsts[number];
        if (first == NULL) {
            out->firsts[number] = texts[t];
        } else if (strcmp(first, texts[t]) != 0) {
            out->shared[number] = true;
            if (out->pair[0] == NULL && are_twins(texts[t], &k, first)) {
                out->pair[0] = first;
                out->pair[1] = texts[t];
            }
        }
    }
    return TW_OK;
}

static bool may_be_thousands(const char *text)
{
    const char *point = strrchr(text, '.');
    return point != NULL && strcmp(point, ".000") == 0;
}

const char *tw_twin_of(const tw_twins *twins, const char *text)
{
    key k;
    const size_t number = make_key(text, &k) ? tw_index_find(&twins->keys, k.bytes, k.length) : TW_NOT_FOUND;
    if (number == TW_NOT_FOUND || twins->shared[number]) {
        return NULL;
    }
    const char *twin = twins->firsts[number];
    /* Keys do not tell accented letters apart, so those must be the same bytes. */
    const bool sure = !(k.composed || k.combining) || strcasecmp(text, twin) == 0;
    return sure && !may_be_thousands(text) && !may_be_thousands(twin) && are_twins(text, &k, twin) ? twin
                                                                                                   : NULL;
}

tw_status tw_find_twins(const char *const *texts, size_t count, const char *twins[2])
{
    tw_arena scratch = {0};
    tw_twins all;
    const tw_status status = tw_twins_new(&scratch, texts, count, &all);
    twins[0] = all.pair[0];
    twins[1] = all.pair[1];
    tw_arena_free(&scratch);
    return status;
}
