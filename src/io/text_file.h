/* Files of text. */
#ifndef TW_IO_TEXT_FILE_H
#define TW_IO_TEXT_FILE_H

#include "base/text.h"

/* The text in UTF-8 without its byte-order mark, with every line ending in LF alone, and a NUL after it. The
 * file's encoding is one that iconv knows, or NULL for UTF-8. */
tw_status tw_text_file_decode(tw_arena *arena, const char *path, const char *encoding, char **text,
                              size_t *length, tw_error *err);

/* The same for a kind of file that is always in UTF-8, such as a manifest. */
tw_status tw_text_file_read(tw_arena *arena, const char *path, char **text, size_t *length, tw_error *err);

/* In place, in a text with a NUL after it. Returns the new length. */
size_t tw_unify_line_ends(char *text, size_t length);

/* How many bytes from the start are UTF-8 text. */
tw_status tw_measure_utf8(const char *text, size_t *valid);

void tw_error_set_at(tw_error *err, const char *path, size_t line, const char *format, ...) TW_PRINTF(4, 5);

/* TW_BAD_INPUT, with "PATH, line N: " before the message. */
#define tw_fail_at(err, path, line, ...) (tw_error_set_at(err, path, line, __VA_ARGS__), TW_BAD_INPUT)

#endif
