/* Whom a cell of a nomination survey names, as respondents and online forms write it. */
#ifndef TW_IO_NOMINEES_H
#define TW_IO_NOMINEES_H

#include "base/text.h"
#include "io/cell.h"
#include "io/twins.h"

typedef struct {
    tw_index ids; /* of those who can be named */
    tw_twins twins;
    tw_words named; /* by the last cell that was split */
    size_t capacity;
    tw_text copy; /* of that cell */
    tw_text joined;
} tw_nominees;

/* The ids may repeat or be NULL, and must outlive it. */
tw_status tw_nominees_new(tw_arena *arena, const char *const *ids, size_t count, tw_nominees *out);

/* The id that the text is, or is the only twin of. NULL if there is none. */
const char *tw_nominee_id(const tw_nominees *nominees, const char *text);

/* Sets `named` to the items of a list such as "Ann; Bo", or else to the whole cell. */
tw_status tw_nominees_split(tw_nominees *nominees, const char *cell);

/* Ids with commas between them that may also be one person's name. It lasts until the next split. */
typedef struct {
    tw_words several;
    const char *one; /* NULL if there is no doubt */
} tw_doubt;

/* `people` has the names to look among, and may be the nominees themselves. */
tw_status tw_nominees_find_doubt(tw_nominees *nominees, tw_nominees *people, const char *cell, tw_doubt *out);

/* For a text that is no id: a blank, NA or a dash. */
bool tw_names_nobody(const char *text);

#endif
