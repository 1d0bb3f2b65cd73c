#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for `extra` bytes and a NUL, or NULL. */
static char *extend(tw_text *text, size_t extra)
{
    enum { LEAST_ROOM = 40 };
    const size_t needed = text->length + extra + 1;
    const size_t room = text->capacity == 0 && needed < LEAST_ROOM ? LEAST_ROOM : needed;
    if (text->failed || TW_RESERVE(text->arena, text->bytes, text->capacity, room) != TW_OK) {
        text->failed = true;
        return NULL;
    }
    char *end = text->bytes + text->length;
    text->length += extra;
    end[extra] = '\0';
    return end;
}

void tw_text_add_bytes(tw_text *text, const char *bytes, size_t length)
{
    char *end = extend(text, length);
    if (end != NULL && length > 0) {
        memcpy(end, bytes, length);
    }
}

void tw_text_add(tw_text *text, const char *string)
{
    tw_text_add_bytes(text, string, strlen(string));
}

void tw_text_repeat(tw_text *text, char byte, size_t times)
{
    char *end = extend(text, times);
    if (end != NULL) {
        memset(end, byte, times);
    }
}

void tw_text_vprintf(tw_text *text, const char *format, va_list arguments)
{
    /* The commonest format, by which texts are copied, is not worth setting up a stream for. */
    if (strcmp(format, "%s") == 0) {
        const char *string = va_arg(arguments, const char *);
        tw_text_add(text, string != NULL ? string : "(null)");
        return;
    }
    char small[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(small, sizeof small, format, arguments);
    if (length < 0) {
        text->failed = true;
    } else if ((size_t)length < sizeof small) {
        tw_text_add_bytes(text, small, (size_t)length);
    } else {
        char *end = extend(text, (size_t)length);
        if (end != NULL) {
            (void)vsnprintf(end, (size_t)length + 1, format, again);
        }
    }
    va_end(again);
}

void tw_text_printf(tw_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tw_text_vprintf(text, format, arguments);
    va_end(arguments);
}

tw_status tw_text_finish(tw_text *text, const char **out)
{
    if (extend(text, 0) == NULL) {
        return TW_NO_MEMORY;
    }
    *out = text->bytes;
    return TW_OK;
}

tw_status tw_printf(tw_arena *arena, const char **out, const char *format, ...)
{
    tw_text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    tw_text_vprintf(&text, format, arguments);
    va_end(arguments);
    return tw_text_finish(&text, out);
}

size_t tw_text_width(const char *string)
{
    size_t width = 0;
    for (; *string != '\0'; string++) {
        width += ((unsigned char)*string & 0xC0) != 0x80;
    }
    return width;
}

static tw_digits with_digits(double value, int digits)
{
    tw_digits out;
    if (fabs(value) < 1e9 && value == (int)value) { /* the same text, without printf's long arithmetic */
        (void)snprintf(out.text, sizeof out.text, "%d", (int)value);
    } else if (isfinite(value)) {
        (void)snprintf(out.text, sizeof out.text, "%.*g", digits, value == 0 ? 0 : value);
    } else {
        (void)snprintf(out.text, sizeof out.text, "%s", isnan(value) ? "NA" : value > 0 ? "Inf" : "-Inf");
    }
    return out;
}

tw_digits tw_number_name(double value)
{
    return with_digits(value, 15);
}

tw_digits tw_number_exact(double value)
{
    /* A whole number of 16 digits, such as a seed, keeps the look of one. */
    const tw_digits brief = with_digits(value, fabs(value) >= 1e15 ? 16 : 15);
    return !isfinite(value) || strtod(brief.text, NULL) == value ? brief : with_digits(value, 17);
}

/* Up to 15 digits around a point, as most numbers in files are. They and their power of ten are exact
 * doubles, so one division rounds as strtod would (Clinger 1990). */
static bool parse_short_decimal(const char *text, double *out)
{
    enum { MOST_DIGITS = 15 };
    int64_t whole = 0;
    int64_t scale = 0; /* until the point */
    int digits = 0;
    for (; *text != '\0'; text++) {
        if (*text == '.' && scale == 0) {
            scale = 1;
        } else if (*text >= '0' && *text <= '9' && digits++ < MOST_DIGITS) {
            whole = 10 * whole + (*text - '0');
            scale *= 10;
        } else {
            return false;
        }
    }
    *out = (double)whole / (double)(scale > 0 ? scale : 1);
    return digits > 0;
}

bool tw_parse_number(const char *string, double *out)
{
    const char *unsigned_part = string + (*string == '-' || *string == '+');
    double size = 0;
    if (parse_short_decimal(unsigned_part, &size)) {
        *out = *string == '-' ? -size : size;
        return true;
    }
    if (strcmp(unsigned_part, "Inf") != 0 && string[strspn(string, "0123456789+-.eE")] != '\0') {
        return false;
    }
    char *end = NULL;
    const double value = strtod(string, &end);
    if (end == string || *end != '\0') {
        return false;
    }
    *out = value;
    return true;
}

enum { LONGEST_NAME = 63 };

/* Edits between two names, ignoring case; swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (unsigned char)(i + j);
                continue;
            }
            int best =
                cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
            best = cost[i - 1][j] + 1 < best ? cost[i - 1][j] + 1 : best;
            best = cost[i][j - 1] + 1 < best ? cost[i][j - 1] + 1 : best;
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] &&
                cost[i - 2][j - 2] + 1 < best) {
                best = cost[i - 2][j - 2] + 1;
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

void tw_nearest_offer(tw_nearest *nearest, const char *candidate)
{
    const size_t typed_length = strlen(nearest->typed);
    const size_t length = strlen(candidate);
    if (typed_length > LONGEST_NAME || length > LONGEST_NAME) {
        return;
    }
    const size_t distance = edit_distance(nearest->typed, typed_length, candidate, length);
    const bool close =
        distance <= (typed_length + 2) / 3 || (typed_length >= 3 && strstr(candidate, nearest->typed));
    if (close && (nearest->best == NULL || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

bool tw_suggest(tw_error *err, const tw_nearest *nearest)
{
    if (nearest->best != NULL) {
        tw_error_append(err, " Did you mean '%s'?", nearest->best);
    }
    return nearest->best != NULL;
}
