/* Functions of text. */
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "expr/texts.h"

tw_status tw_with_characters(tw_invocation *call, tw_status (*apply)(tw_invocation *, tw_value *),
                             tw_value *out)
{
    const locale_t characters = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (characters == (locale_t)0) {
        return tw_fail_at(call->expr->span, call->scope->err,
                          "%s needs the locale C.UTF-8, which this system lacks.", call->function->name);
    }
    const locale_t before = uselocale(characters);
    const tw_status status = apply(call, out);
    uselocale(before);
    freelocale(characters);
    return status;
}

tw_status tw_map_texts(tw_invocation *call, size_t parameter, tw_type type, tw_text_rule rule,
                       const void *self, tw_value *out)
{
    tw_value *x = &call->named[parameter];
    TW_CHECK(tw_value_to_text(call->scope, x));
    TW_CHECK(tw_value_new_like(call->scope, call->expr, type, x, 1, out));
    for (size_t k = 0; k < out->count; k++) {
        const char *cell = x->cells.texts[k];
        tw_text text = {.arena = call->scope->arena};
        const double number = cell != NULL ? rule(self, cell, &text) : NAN;
        TW_CHECK(tw_scope_spend(call->scope, call->expr,
                                (text.capacity + (cell != NULL ? strlen(cell) : 0)) / sizeof(double)));
        if (type != TW_TEXT) {
            out->cells.numbers[k] = number;
        } else if (cell != NULL) {
            TW_CHECK(tw_text_finish(&text, &out->cells.texts[k]));
        }
    }
    return TW_OK;
}

const char *tw_skip_characters(const char *text, size_t count)
{
    for (; count > 0 && *text != '\0'; count--) {
        do {
            text++;
        } while (((unsigned char)*text & 0xC0) == 0x80);
    }
    return text;
}

static tw_status paste(tw_invocation *call, tw_value *out)
{
    const char *separator = call->function->parameters[1] != NULL ? " " : "";
    const char *between = NULL;
    tw_value *cells = NULL;
    tw_value list = {0};
    TW_CHECK(call->named[0].kind != TW_VALUE_NULL ? tw_call_string(call, 0, &between) : TW_OK);
    TW_CHECK(tw_call_string(call, 1, &separator));
    TW_CHECK(tw_value_paste(call->scope, call->expr, call->rest, call->count, separator, out));
    if (between == NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_value_new_list(call->scope, call->expr, out->count, &cells, &list));
    for (size_t k = 0; k < list.count; k++) {
        cells[k] = tw_value_item(out, k);
    }
    return tw_value_paste(call->scope, call->expr, cells, list.count, between, out);
}

static double count_characters(const void *self, const char *cell, tw_text *text)
{
    (void)self;
    (void)text;
    return (double)tw_text_width(cell);
}

static tw_status characters(tw_invocation *call, tw_value *out)
{
    return tw_map_texts(call, 0, TW_REAL, count_characters, NULL, out);
}

static double cut_out(const void *self, const char *cell, tw_text *text)
{
    const size_t *ends = self;
    const char *start = tw_skip_characters(cell, ends[0] > 0 ? ends[0] - 1 : 0);
    const char *end = tw_skip_characters(cell, ends[1]);
    tw_text_add_bytes(text, start, end > start ? (size_t)(end - start) : 0);
    return 0;
}

static tw_status substring(tw_invocation *call, tw_value *out)
{
    size_t ends[2] = {1, SIZE_MAX};
    TW_CHECK(tw_call_count(call, 1, 0, &ends[0]));
    TW_CHECK(tw_call_count(call, 2, 0, &ends[1]));
    return tw_map_texts(call, 0, TW_TEXT, cut_out, ends, out);
}

enum { START, END };

static double has_affix(const void *self, const char *cell, tw_text *text)
{
    (void)text;
    const tw_invocation *call = self;
    const char *affix = call->named[1].cells.texts[0];
    const size_t length = strnlen(affix, strlen(cell) + 1);
    return strlen(cell) >= length &&
           strncmp(call->function->variant == END ? cell + strlen(cell) - length : cell, affix, length) == 0;
}

static tw_status test_affix(tw_invocation *call, tw_value *out)
{
    TW_CHECK(tw_call_string(call, 1, &(const char *){NULL}));
    return tw_map_texts(call, 0, TW_LOGICAL, has_affix, call, out);
}

enum { LOWER, UPPER };

static double convert_case(const void *self, const char *cell, tw_text *text)
{
    for (const char *next = cell; *cell != '\0'; cell = next) {
        char bytes[MB_LEN_MAX];
        wchar_t letter = 0;
        next = tw_skip_characters(cell, 1);
        const size_t length = (size_t)(next - cell);
        if (mbrtowc(&letter, cell, length, &(mbstate_t){0}) != length) {
            tw_text_add_bytes(text, cell, length);
            continue;
        }
        const wint_t changed =
            *(const int *)self == UPPER ? towupper((wint_t)letter) : towlower((wint_t)letter);
        const size_t written = wcrtomb(bytes, (wchar_t)changed, &(mbstate_t){0});
        tw_text_add_bytes(text, bytes, written <= sizeof bytes ? written : 0);
    }
    return 0;
}

static tw_status convert_cases(tw_invocation *call, tw_value *out)
{
    return tw_map_texts(call, 0, TW_TEXT, convert_case, &call->function->variant, out);
}

static tw_status change_case(tw_invocation *call, tw_value *out)
{
    return tw_with_characters(call, convert_cases, out);
}

const tw_builtin tw_text_functions[] = {
    {"paste", paste, {"collapse", "sep"}, .variadic = true},
    {"paste0", paste, {"collapse"}, .variadic = true},
    {"nchar", characters, {"x"}, .required = 1},
    {"substr", substring, {"x", "start", "stop"}, .required = 3},
    {"substring", substring, {"text", "first", "last"}, .required = 2},
    {"startsWith", test_affix, {"x", "prefix"}, 2, .variant = START},
    {"endsWith", test_affix, {"x", "suffix"}, 2, .variant = END},
    {"tolower", change_case, {"x"}, 1, .variant = LOWER},
    {"toupper", change_case, {"x"}, 1, .variant = UPPER},
    {0},
};
