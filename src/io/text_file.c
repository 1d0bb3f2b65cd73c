#include "io/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "io/file.h"

void tw_error_set_at(tw_error *err, const char *path, size_t line, const char *format, ...)
{
    char message[2 * sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tw_error_set(err, "%s, line %zu: %s", path, line, message);
}

tw_status tw_measure_utf8(const char *text, size_t *valid)
{
    char *next = (char *)text;
    size_t left = strlen(text);
    for (uint64_t word = 0; left >= sizeof word; left -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        if ((word & 0x8080808080808080U) != 0) {
            break;
        }
    }
    for (; left > 0 && (unsigned char)*next < 0x80; left--) {
        next++;
    }
    if (left > 0) {
        iconv_t converter = iconv_open("UTF-8", "UTF-8");
        if ((intptr_t)converter == -1) {
            return TW_NO_MEMORY;
        }
        for (bool more = true; more;) {
            char sink[1 << 15];
            char *to = sink;
            size_t room = sizeof sink;
            more = iconv(converter, &next, &left, &to, &room) == (size_t)-1 && errno == E2BIG;
        }
        (void)iconv_close(converter);
    }
    *valid = (size_t)(next - text);
    return TW_OK;
}

size_t tw_unify_line_ends(char *text, size_t length)
{
    const char *first = memchr(text, '\r', length);
    size_t kept = first != NULL ? (size_t)(first - text) : length;
    /* Each round starts at a carriage return, and moves what lies before the next. */
    for (size_t at = kept; at < length;) {
        if (text[++at] != '\n') {
            text[kept++] = '\n';
        }
        const char *next = memchr(text + at, '\r', length - at);
        const size_t stretch = next != NULL ? (size_t)(next - text) - at : length - at;
        memmove(text + kept, text + at, stretch);
        kept += stretch;
        at += stretch;
    }
    text[kept] = '\0';
    return kept;
}

static size_t line_at(const char *text, size_t place)
{
    size_t line = 1;
    for (size_t k = 0; k < place; k++) {
        line += text[k] == '\n' || (text[k] == '\r' && text[k + 1] != '\n');
    }
    return line;
}

static tw_status convert(tw_arena *arena, const char *path, const char *encoding, char **bytes, size_t *size,
                         tw_error *err)
{
    /* To iconv, no name is the locale's encoding, and what follows a slash allows loss. */
    iconv_t converter =
        iconv_open("UTF-8", encoding[0] != '\0' && strchr(encoding, '/') == NULL ? encoding : "none");
    if ((intptr_t)converter == -1) {
        return errno == ENOMEM ? TW_NO_MEMORY
                               : tw_fail(err, TW_BAD_INPUT,
                                         "Cannot read '%s': there is no encoding '%s'. Common ones are "
                                         "windows-1252, macintosh and UTF-16; `iconv -l` lists all.",
                                         path, encoding);
    }
    /* Pages that are not written to take no memory. */
    const size_t capacity = 4 * *size + 16;
    size_t room = capacity;
    char *decoded = tw_arena_alloc(arena, capacity + 1, 1);
    char *end = decoded;
    const bool whole = decoded != NULL && iconv(converter, bytes, size, &end, &room) != (size_t)-1 &&
                       iconv(converter, NULL, NULL, &end, &room) != (size_t)-1;
    (void)iconv_close(converter);
    TW_CHECK(decoded != NULL ? TW_OK : TW_NO_MEMORY);
    if (!whole || strlen(decoded) < capacity - room) {
        return tw_fail_at(
            err, path, line_at(decoded, strlen(decoded)),
            "the text is not in the encoding %s. Name the one that it has, or save it as UTF-8.", encoding);
    }
    *bytes = decoded;
    *size = capacity - room;
    return *size <= TW_MOST_FILE_BYTES
               ? TW_OK
               : tw_fail(err, TW_BAD_INPUT, "Cannot read '%s': in UTF-8 it is over the limit of 2 GB.", path);
}

static tw_status read_text(tw_arena *arena, const char *path, const char *encoding, const char *advice,
                           char **text, size_t *length, tw_error *err)
{
    char *bytes = NULL;
    size_t size = 0;
    size_t valid = 0;
    TW_CHECK(tw_file_read(arena, path, &bytes, &size, err));
    TW_CHECK(encoding != NULL ? convert(arena, path, encoding, &bytes, &size, err) : TW_OK);
    size = tw_unify_line_ends(bytes, size);
    TW_CHECK(tw_measure_utf8(bytes, &valid));
    if (valid < size) {
        return tw_fail_at(err, path, line_at(bytes, valid),
                          "the text is not in the UTF-8 encoding (byte 0x%02X). Save the file as UTF-8%s.",
                          (unsigned char)bytes[valid], advice);
    }
    const size_t mark = strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *text = bytes + mark;
    *length = size - mark;
    return TW_OK;
}

tw_status tw_text_file_decode(tw_arena *arena, const char *path, const char *encoding, char **text,
                              size_t *length, tw_error *err)
{
    return read_text(
        arena, path, encoding,
        " (in Excel, \"CSV UTF-8\"). Or name its encoding by --encoding or a "
        "manifest's encoding: Excel's plain CSV is often windows-1252, and its Unicode text UTF-16",
        text, length, err);
}

tw_status tw_text_file_read(tw_arena *arena, const char *path, char **text, size_t *length, tw_error *err)
{
    return read_text(arena, path, NULL, "", text, length, err);
}
