/* What the text of a cell means. */
#ifndef TW_IO_CELL_H
#define TW_IO_CELL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char **items;
    size_t count;
} tw_words;

/* Whether the text is one of the codes, or the same number as one. */
bool tw_is_code(tw_words codes, const char *text);

/* Whether the text is one of the words, which are in lower case and each followed by a space. Case is
 * ignored. */
bool tw_is_one_of(const char *text, const char *words);

/* NA, what other programs write for it, or a spreadsheet's error. Not the empty text. */
bool tw_spells_missing(const char *text);

/* Missing among numbers, but perhaps a category among words. */
bool tw_is_placeholder(const char *text);

/* TRUE or FALSE in any case, as 1 or 0. */
bool tw_parse_logical(const char *text, double *out);

/* A number whose decimal mark is '.' or ','. The other mark, or a space, may set off thousands. */
bool tw_parse_spelled_number(const char *text, char decimal_mark, double *out);

/* A number under either mark. */
bool tw_is_number(const char *text);

/* Blank, missing, logical or a number: something that is no name. */
bool tw_is_value(const char *text);

/* Without the .0 that pandas gives the whole numbers of a column that has blanks. */
size_t tw_id_length(const char *id);

/* Whether two texts look like ids of one series, as s07 and s12 do. */
bool tw_same_series(const char *a, const char *b);

#endif
