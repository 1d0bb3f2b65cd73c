/* grepl, sub and gsub, with POSIX's extended regular expressions. */
#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "expr/texts.h"

/* The C library compiles a repeat by copying, in a time that grows as the square of the items, and doubles
 * with each anchor in brackets. */
enum {
    LONGEST_PATTERN = 500,
    GROUPS = 10,
    MOST_ITEMS = 1000,
    MOST_REPEATS = 40,
    MOST_ANCHORS = 10,
    LONGEST_RESULT = 100000
};

enum { TEST, FIRST, EVERY };

static const char SPECIAL[] = "\\.[](){}*+?^$|";

/* The length of the bracket expression that the text starts with, or 0 if R would read it otherwise. */
static size_t bracket_length(const char *text)
{
    size_t length = 1 + (text[1] == '^');
    length += text[length] == ']';
    for (; text[length] != ']'; length++) {
        const char *class_end = strncmp(text + length, "[:", 2) == 0 ? strstr(text + length, ":]") : NULL;
        if (text[length] == '\0' || text[length] == '\\') {
            return 0;
        }
        length = class_end != NULL ? (size_t)(class_end - text) + 1 : length;
    }
    return length + 1;
}

/* The same for an escape, which is added to `out` as POSIX has it. */
static size_t add_escape(const char *text, tw_text *out)
{
    static const char letters[] = "dDsSwW";
    static const char *const classes[] = {"[0-9]",        "[^0-9]",       "[[:space:]]",
                                          "[^[:space:]]", "[[:alnum:]_]", "[^[:alnum:]_]"};
    const char *letter = text[1] != '\0' ? strchr(letters, text[1]) : NULL;
    if (letter != NULL) {
        tw_text_add(out, classes[letter - letters]);
        return 2;
    }
    if (!ispunct((unsigned char)text[1]) || strchr("<>", text[1]) != NULL) {
        return 0;
    }
    tw_text_printf(out, "%s%c", strchr(SPECIAL, text[1]) != NULL ? "\\" : "", text[1]);
    return 2;
}

/* What a part of a pattern comes to once its repeats are written out. */
typedef struct {
    double items, repeats;
    double anchors; /* ^ and $ inside brackets */
} extent;

/* How many copies a repeat makes. */
static double copies_of(const char *text, size_t length)
{
    const char *comma = memchr(text, ',', length);
    const char *most = comma != NULL && comma[1] != '}' ? comma + 1 : text + 1;
    return *text == '{' ? 1 + (double)strtol(most, NULL, 10) : *text == '+' ? 2 : 1;
}

/* Its items once its repeats are written out. Infinite if it has what POSIX lacks or reads otherwise, or too
 * many anchors. */
static double translate(const char *text, tw_text *out)
{
    extent opened[LONGEST_PATTERN]; /* `all` at each bracket that is open */
    extent all = {0};
    extent before_last = {0};
    size_t depth = 0;
    bool repeated = false;
    for (size_t length = 1; *text != '\0'; text += length) {
        const bool repeats = strchr("*+?{", *text) != NULL;
        length = *text == '\\'  ? add_escape(text, out)
                 : *text == '[' ? bracket_length(text)
                 : *text == '{' ? 1 + strspn(text + 1, "0123456789,}")
                                : 1;
        if (*text == '{') {
            length = strcspn(text, "}") < length ? strcspn(text, "}") + 1 : 0;
        }
        if (length == 0 || (repeats && repeated)) {
            return INFINITY;
        }
        if (repeats) {
            const double more = copies_of(text, length) - 1;
            all.items += more * (all.items - before_last.items);
            all.repeats += more * (all.repeats - before_last.repeats) + 1;
            all.anchors += more * (all.anchors - before_last.anchors);
        } else {
            before_last = *text == ')' && depth > 0 ? opened[--depth] : all;
        }
        if (*text == '(') {
            opened[depth++] = all;
        }
        all.items++;
        all.anchors += depth > 0 && (*text == '^' || *text == '$');
        tw_text_add_bytes(out, text, *text != '\\' ? length : 0);
        repeated = repeats;
    }
    return all.anchors <= MOST_ANCHORS && all.repeats <= MOST_REPEATS ? all.items : INFINITY;
}

typedef struct {
    regex_t pattern;
    const char *replacement;
    bool fixed, every;
} search;

static double is_found(const void *context, const char *cell, tw_text *text)
{
    (void)text;
    return regexec(&((const search *)context)->pattern, cell, 0, NULL, 0) == 0;
}

static void add_replacement(const search *self, const char *cell, const regmatch_t *groups, tw_text *text)
{
    for (const char *byte = self->replacement; *byte != '\0' && text->length <= LONGEST_RESULT; byte++) {
        const bool escaped = !self->fixed && *byte == '\\' && byte[1] != '\0';
        byte += escaped;
        if (!escaped || !isdigit((unsigned char)*byte)) {
            tw_text_add_bytes(text, byte, 1);
        } else if (groups[*byte - '0'].rm_so >= 0) {
            const regmatch_t group = groups[*byte - '0'];
            tw_text_add_bytes(text, cell + group.rm_so, (size_t)(group.rm_eo - group.rm_so));
        }
    }
}

static double substitute(const void *context, const char *cell, tw_text *text)
{
    const search *self = context;
    regmatch_t groups[GROUPS];
    bool after_match = false;
    for (int flags = 0; regexec(&self->pattern, cell, GROUPS, groups, flags) == 0; flags = REG_NOTBOL) {
        const bool empty = groups[0].rm_so == groups[0].rm_eo;
        tw_text_add_bytes(text, cell, (size_t)groups[0].rm_so);
        if (groups[0].rm_eo > 0 || !after_match) {
            add_replacement(self, cell, groups, text);
        }
        cell += groups[0].rm_eo;
        const char *next = tw_skip_characters(cell, empty);
        tw_text_add_bytes(text, cell, (size_t)(next - cell));
        const bool ended = *cell == '\0';
        cell = next;
        after_match = !empty;
        if (!self->every || ended) {
            break;
        }
    }
    tw_text_add(text, cell);
    return 0;
}

static tw_status compile(tw_invocation *call, size_t first_flag, search *self)
{
    const char *typed = "";
    const char *pattern = NULL;
    tw_text text = {.arena = call->scope->arena};
    bool any_case = false;
    TW_CHECK(tw_call_string(call, 0, &typed));
    TW_CHECK(tw_call_flag(call, first_flag, &any_case));
    TW_CHECK(tw_call_flag(call, first_flag + 1, &self->fixed));
    const double items = strlen(typed) > LONGEST_PATTERN ? INFINITY
                         : self->fixed                   ? 0
                                                         : translate(typed, &text);
    const bool usable = items <= MOST_ITEMS;
    TW_CHECK(
        tw_scope_spend(call->scope, call->expr, LONGEST_PATTERN + (usable ? (size_t)(items * items) : 0)));
    for (const char *byte = typed; usable && self->fixed && *byte != '\0'; byte++) {
        tw_text_printf(&text, "%s%c", strchr(SPECIAL, *byte) != NULL ? "\\" : "", *byte);
    }
    TW_CHECK(tw_text_finish(&text, &pattern));
    if (!usable ||
        regcomp(&self->pattern, pattern, REG_EXTENDED | (any_case && !self->fixed ? REG_ICASE : 0)) != 0) {
        return tw_fail_at(call->named[0].expr->span, call->scope->err,
                          "This is not a POSIX extended regular expression of at most %d bytes, with at most "
                          "%d items and %d repeats once those are written out, and %d of ^ and $ in "
                          "brackets. For plain text, give fixed=TRUE.",
                          LONGEST_PATTERN, MOST_ITEMS, MOST_REPEATS, MOST_ANCHORS);
    }
    return TW_OK;
}

/* A search may read the rest of a text from each of its bytes. */
static tw_status spend_on_search(const tw_invocation *call, const tw_value *x)
{
    enum { BYTES_SEARCHED_FOR_ONE = 256 };
    for (size_t k = 0; tw_value_is_text(x) && k < x->count; k++) {
        const size_t length = x->cells.texts[k] != NULL ? strlen(x->cells.texts[k]) : 0;
        TW_CHECK(tw_scope_spend(call->scope, call->expr, length * length / BYTES_SEARCHED_FOR_ONE));
    }
    return TW_OK;
}

static tw_status apply_pattern(tw_invocation *call, tw_value *out)
{
    const bool tests = call->function->variant == TEST;
    search self = {.every = call->function->variant == EVERY};
    TW_CHECK(tests ? TW_OK : tw_call_string(call, 1, &self.replacement));
    TW_CHECK(spend_on_search(call, &call->named[tests ? 1 : 2]));
    TW_CHECK(compile(call, tests ? 2 : 3, &self));
    const tw_status status = tw_map_texts(call, tests ? 1 : 2, tests ? TW_LOGICAL : TW_TEXT,
                                          tests ? is_found : substitute, &self, out);
    regfree(&self.pattern);
    TW_CHECK(status);
    for (size_t k = 0; !tests && k < out->count; k++) {
        if (out->cells.texts[k] != NULL && strlen(out->cells.texts[k]) > LONGEST_RESULT) {
            return tw_fail_at(call->expr->span, call->scope->err, "This makes a text of more than %d bytes.",
                              LONGEST_RESULT);
        }
    }
    return TW_OK;
}

static tw_status match_pattern(tw_invocation *call, tw_value *out)
{
    return tw_with_characters(call, apply_pattern, out);
}

const tw_builtin tw_pattern_functions[] = {
    {"grepl", match_pattern, {"pattern", "x", "ignore.case", "fixed"}, 2, .variant = TEST},
    {"sub", match_pattern, {"pattern", "replacement", "x", "ignore.case", "fixed"}, 3, .variant = FIRST},
    {"gsub", match_pattern, {"pattern", "replacement", "x", "ignore.case", "fixed"}, 3, .variant = EVERY},
    {0},
};
