/* The rows of a level mostly point to one text. So a pass over a column can remember, by address, what it
 * found for some texts, and need not read them again. */
#ifndef TW_TABLE_LATELY_H
#define TW_TABLE_LATELY_H

#include <stddef.h>
#include <stdint.h>

enum { TW_LATELY_BITS = 7 };

typedef struct {
    const char *text;
    size_t found;
} tw_seen_text;

/* Starts as {0}. */
typedef struct {
    tw_seen_text places[1 << TW_LATELY_BITS];
} tw_lately;

/* Where the text is, if it is remembered, or else would go. */
static inline tw_seen_text *tw_lately_place(tw_lately *lately, const char *text)
{
    return &lately->places[(uint64_t)(uintptr_t)text * 0x9E3779B97F4A7C15U >> (64 - TW_LATELY_BITS)];
}

#endif
