/* A character that a file gives by its number. */
#ifndef TW_IO_CHARACTER_H
#define TW_IO_CHARACTER_H

#include "base/text.h"

/* Adds it in UTF-8. False if no character of a string has that number. */
static inline bool tw_text_add_character(tw_text *text, unsigned long code)
{
    if (code == 0 || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) {
        return false;
    }
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    tw_text_repeat(text, (char)((more > 0 ? 0xFF80U >> more : 0) | code >> 6 * more), 1);
    for (int k = more - 1; k >= 0; k--) {
        tw_text_repeat(text, (char)(0x80 | (code >> 6 * k & 0x3F)), 1);
    }
    return true;
}

#endif
