/* Bytes that belong to someone else. */
#ifndef TW_BASE_SLICE_H
#define TW_BASE_SLICE_H

#include <stddef.h>

typedef struct {
    void *at;
    size_t bytes;
} tw_slice;

#define TW_SLICE(items, count) ((tw_slice){(items), (count) * sizeof *(items)})

/* Takes items off its start. NULL if it has too few. */
static inline void *tw_slice_take(tw_slice *slice, size_t count, size_t size)
{
    void *items = slice->at;
    if (items == NULL || count > slice->bytes / size) {
        return NULL;
    }
    *slice = (tw_slice){(char *)items + count * size, slice->bytes - count * size};
    return items;
}

#endif
