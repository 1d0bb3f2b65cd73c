#include "expr/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The length of the first of the words, which end in NULL, that the text starts with; or 0. */
static size_t starts_with_any(const char *text, const char *const *words)
{
    for (; *words != NULL; words++) {
        if (*text == **words && strncmp(text, *words, strlen(*words)) == 0) {
            return strlen(*words);
        }
    }
    return 0;
}

/* With those that come unseen from web pages and PDF files. */
static const char *const spaces[] = {" ",      "\t",     "\n",     "\r",     "\f",     "\u00A0", "\u2002",
                                     "\u2003", "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF", NULL};
static const char *const curly_quotes[] = {"\u2018", "\u2019", "\u201A", "\u201C", "\u201D", "\u201E",
                                           "\u00AB", "\u00BB", "\u00B4", "\u2032", "\u2033", NULL};
static const char *const dashes[] = {"\u2010", "\u2011", "\u2013", "\u2014", "\u2212", NULL};
static const char *const tildes[] = {"\u02DC", "\u223C", "\uFF5E", NULL};
static const char *const symbols[] = {"<-", "|>", "<=", ">=", "==", "!=", "&&", "||", "**", "[[", "+", "-",
                                      "*",  "/",  "^",  "<",  ">",  "=",  "!",  "&",  "|",  "~",  ":", "$",
                                      "(",  ")",  "[",  "]",  ",",  "{",  "}",  ";",  "\\", NULL};

static const struct {
    const char *const *forms;
    const char *advice;
} typeset[] = {
    {curly_quotes, "This is a curly quote, as word processors make them. Retype it as a straight ' or \"."},
    {dashes, "This is a typeset dash. Retype it as a plain minus sign, -."},
    {tildes, "This is a typeset tilde. Retype it as a plain ~."},
};

/* The bytes of white space and comments that the text starts with. */
static size_t blank_length(const char *text)
{
    size_t length = 0;
    for (size_t step = 1; step > 0; length += step) {
        step = text[length] == '#' ? strcspn(text + length, "\r\n") : starts_with_any(text + length, spaces);
    }
    return length;
}

bool tw_breaks_line(const char *source, size_t start, size_t end)
{
    return memchr(source + start, '\n', end - start) != NULL ||
           memchr(source + start, '\r', end - start) != NULL;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool continues_name(const char *text)
{
    const unsigned char byte = (unsigned char)*text;
    if (byte < 0x80) {
        return isalnum(byte) || byte == '.' || byte == '_';
    }
    size_t other = starts_with_any(text, spaces);
    for (size_t k = 0; k < TW_COUNT(typeset); k++) {
        other += starts_with_any(text, typeset[k].forms);
    }
    return other == 0;
}

static tw_status refuse_unclosed(const tw_token *token, tw_error *err)
{
    tw_span span = token->span;
    for (size_t place = span.start; span.source[place] != '\0'; place++) {
        const size_t length = starts_with_any(span.source + place, curly_quotes);
        if (length > 0) {
            span = (tw_span){span.source, place, place + length};
            return tw_fail_at(span, err, "%s", typeset[0].advice);
        }
    }
    span.end = span.start + 1;
    return tw_fail_at(span, err, "This quote is never closed.");
}

static tw_status read_quoted(tw_arena *arena, tw_token *token, tw_error *err)
{
    static const char escaped[] = "\\'\"`nt";
    static const char meant[] = "\\'\"`\n\t";
    const char *source = token->span.source;
    const char quote = source[token->span.start];
    tw_text text = {.arena = arena};
    size_t place = token->span.start + 1;
    for (; source[place] != quote; place++) {
        const char *byte = source + place;
        if (*byte == '\0' || (*byte == '\\' && byte[1] == '\0')) {
            return refuse_unclosed(token, err);
        }
        if (*byte == '\\') {
            const char *known = strchr(escaped, source[++place]);
            if (known == NULL) {
                const tw_span span = {source, place - 1, place};
                return tw_fail_at(span, err,
                                  "Unknown escape. Type the character itself, or \\\\ for a backslash.");
            }
            byte = meant + (known - escaped);
        }
        tw_text_add_bytes(&text, byte, 1);
    }
    token->kind = quote == '`' ? TW_TOKEN_NAME : TW_TOKEN_STRING;
    token->span.end = place + 1;
    return tw_text_finish(&text, &token->text);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (continues_name(text + length)) {
        length++;
        /* A package's name, as in base::log, is part of the function's. */
        length += strncmp(text + length, "::", 2) == 0 ? 2 : 0;
    }
    return length;
}

static tw_status read_number(tw_token *token, tw_error *err)
{
    const char *start = token->span.source + token->span.start;
    char *end = NULL;
    token->kind = TW_TOKEN_NUMBER;
    token->number = strtod(start, &end);
    end += *end == 'L';
    const size_t stray = name_length(end);
    token->span.end += (size_t)(end - start) + stray;
    return stray == 0 ? TW_OK
                      : tw_fail_at(token->span, err,
                                   "This is not a number. A name that starts with a digit needs quotes.");
}

static tw_status read_symbol(tw_token *token, tw_error *err)
{
    const char *start = token->span.source + token->span.start;
    const char *closing = *start == '%' ? strchr(start + 1, '%') : NULL;
    const size_t length = closing != NULL ? (size_t)(closing - start) + 1 : starts_with_any(start, symbols);
    token->kind = TW_TOKEN_SYMBOL;
    token->span.end += length > 0 ? length : 1;
    for (size_t k = 0; k < TW_COUNT(typeset); k++) {
        if (starts_with_any(start, typeset[k].forms) > 0) {
            return tw_fail_at(token->span, err, "%s", typeset[k].advice);
        }
    }
    return length > 0 ? TW_OK : tw_fail_at(token->span, err, "This character has no meaning here.");
}

tw_status tw_next_token(tw_arena *arena, const char *source, size_t place, tw_token *out, tw_error *err)
{
    place += blank_length(source + place);
    const char *start = source + place;
    *out = (tw_token){.kind = TW_TOKEN_END, .text = "", .span = {source, place, place}};
    if (*start == '\0') {
        return TW_OK;
    }
    if (strchr("'\"`", *start) != NULL) {
        return read_quoted(arena, out, err);
    }
    if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
        TW_CHECK(read_number(out, err));
    } else if (continues_name(start)) {
        out->kind = TW_TOKEN_NAME;
        out->span.end += name_length(start);
    } else {
        TW_CHECK(read_symbol(out, err));
    }
    tw_text text = {.arena = arena};
    tw_text_add_bytes(&text, start, out->span.end - place);
    return tw_text_finish(&text, &out->text);
}
