#include "io/graph_words.h"

#include <stdlib.h>
#include <string.h>

#include "io/cell.h"
#include "io/character.h"

enum { LONGEST_ENTITY = 8, FIRST_LATIN_LETTER = 0xC0 };

/* GML takes these names from HTML, in the order of ISO 8859-1. */
static const char LATIN_LETTERS[] =
    "Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml "
    "ETH "
    "Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave "
    "aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth "
    "ntilde "
    "ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml ";

static size_t place_among(const char *names, const char *name, size_t length)
{
    for (size_t place = 0; *names != '\0'; place++, names += strcspn(names, " ") + 1) {
        if (strncmp(names, name, length) == 0 && names[length] == ' ') {
            return place;
        }
    }
    return TW_NOT_FOUND;
}

/* Of what stands between & and ;. It is 0 if that is no entity. */
static unsigned long entity_code(const char *name, size_t length)
{
    if (name[0] == '#') {
        char *end = NULL;
        const bool hex = name[1] == 'x' || name[1] == 'X';
        const unsigned long code = strtoul(name + 1 + hex, &end, hex ? 16 : 10);
        return end == name + length ? code : 0;
    }
    const size_t sign = place_among("quot amp apos lt gt nbsp ", name, length);
    const size_t letter = place_among(LATIN_LETTERS, name, length);
    return sign != TW_NOT_FOUND     ? (unsigned char)"\"&'<> "[sign]
           : letter != TW_NOT_FOUND ? FIRST_LATIN_LETTER + letter
                                    : 0;
}

/* Returns how many bytes it took: those of an entity, or else one. */
static size_t add_quoted_character(tw_graph_words *words, const char *at)
{
    size_t length = 0;
    while (*at == '&' && length <= LONGEST_ENTITY && strchr(";\" \n", at[1 + length]) == NULL) {
        length++;
    }
    if (words->syntax->entities && length > 0 && at[1 + length] == ';' &&
        tw_text_add_character(&words->buffer, entity_code(at + 1, length))) {
        return length + 2;
    }
    tw_text_add_bytes(&words->buffer, at, 1);
    return 1;
}

static bool is_among(char character, const char *set)
{
    return character != '\0' && strchr(set, character) != NULL;
}

char tw_graph_peek_in_line(tw_graph_words *words)
{
    words->at += strspn(words->at, words->syntax->gaps);
    words->at += *words->at == words->syntax->comment ? strcspn(words->at, "\n") : 0;
    return (char)(*words->at == '\n' ? '\0' : *words->at);
}

char tw_graph_peek(tw_graph_words *words)
{
    while (tw_graph_peek_in_line(words) == '\0' && *words->at == '\n') {
        words->at++;
        words->line += *words->at != '\0';
    }
    return *words->at;
}

static tw_status read_quoted(tw_graph_words *words)
{
    const char *at = words->at + 1;
    size_t lines = 0;
    while (*at != '"') {
        if (*at == '\0' || (*at == '\n' && !words->syntax->long_quotes)) {
            return tw_word_fail(words, "a quote opens a text and does not close it. Close it.");
        }
        lines += *at == '\n';
        at += add_quoted_character(words, at);
    }
    words->at = at + 1;
    words->line += lines;
    return TW_OK;
}

tw_status tw_graph_next(tw_graph_words *words, const char *wanted)
{
    const tw_graph_syntax *syntax = words->syntax;
    if (tw_graph_peek(words) == '\0') {
        return tw_word_fail(words, "the file ends where %s should come. It may have been cut short.", wanted);
    }
    words->buffer.length = 0;
    words->quoted = *words->at == '"';
    if (words->quoted) {
        TW_CHECK(read_quoted(words));
    } else {
        const char *start = words->at++;
        while (!is_among(*start, syntax->marks) && *words->at != '\0' && *words->at != '\n' &&
               *words->at != '"' && !is_among(*words->at, syntax->gaps) &&
               !is_among(*words->at, syntax->marks)) {
            words->at++;
        }
        tw_text_add_bytes(&words->buffer, start, (size_t)(words->at - start));
    }
    return tw_text_finish(&words->buffer, &words->word);
}

bool tw_graph_word_is(const tw_graph_words *words, const char *choices)
{
    return !words->quoted && tw_is_one_of(words->word, choices);
}

tw_status tw_graph_whole(const tw_graph_words *words, const char *what, size_t least, size_t most,
                         size_t *out)
{
    const size_t digits = strspn(words->word, "0123456789");
    *out = digits > 0 && words->word[digits] == '\0' ? strtoul(words->word, NULL, 10) : SIZE_MAX;
    return *out >= least && *out <= most
               ? TW_OK
               : tw_word_fail(
                     words,
                     "%s must be a whole number from %zu to the limit of %zu, not '%.60s'. Correct it.", what,
                     least, most, words->word);
}
