/* Texts that differ only as typing does, and so may be meant as one. */
#ifndef TW_IO_TWINS_H
#define TW_IO_TWINS_H

#include <stdbool.h>

#include "base/index.h"

/* Finds two texts that differ, but only in case, spacing, a final full stop, full-width characters, how an
 * accent is encoded, or the spelling of a whole number (1.0 and 1, but not 01). Both are NULL if there are
 * none. NULL texts are passed over. */
tw_status tw_find_twins(const char *const *texts, size_t count, const char *twins[2]);

/* Some texts, ready to look twins up in. */
typedef struct {
    tw_index keys;
    const char **firsts; /* of each key */
    bool *shared;        /* several texts have that key */
    const char *pair[2]; /* as tw_find_twins gives them */
} tw_twins;

tw_status tw_twins_new(tw_arena *arena, const char *const *texts, size_t count, tw_twins *out);

/* NULL unless exactly one of the texts is a twin of this one, and surely names the same thing. */
const char *tw_twin_of(const tw_twins *twins, const char *text);

#endif
