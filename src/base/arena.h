/* All memory comes from arenas, so that a half-built object is freed by one call.
 *
 * An arena starts as {0} and is used by one thread at a time. Each block is its own allocation, which
 * lets sanitizers see overruns and a block grow; so pool many small items in one block. */
#ifndef TW_BASE_ARENA_H
#define TW_BASE_ARENA_H

#include <stddef.h>

#include "base/error.h"

typedef struct {
    struct tw_block *newest;
} tw_arena;

/* Zeroed. NULL when memory runs out or the size overflows; never for a count of 0. */
void *tw_arena_alloc(tw_arena *arena, size_t count, size_t size);

/* As tw_arena_alloc, on cache lines of its own: for vectors, and for what one thread writes often.
 * Such a block cannot grow. */
void *tw_arena_alloc_lines(tw_arena *arena, size_t count, size_t size);

/* Makes room for `needed` items in the array whose address is given, growing it by a factor. New items
 * are zeroed. The array starts as NULL with capacity 0, and is left as it was on failure. */
tw_status tw_arena_reserve(tw_arena *arena, void *array_address, size_t *capacity, size_t needed,
                           size_t size);

/* Moves the other's blocks into the arena. */
void tw_arena_adopt(tw_arena *arena, tw_arena *other);

/* Frees every block. The arena may be used again. */
void tw_arena_free(tw_arena *arena);

#define TW_NEW(arena, pointer, count)                                                                        \
    (((pointer) = tw_arena_alloc(arena, count, sizeof *(pointer))) != NULL ? TW_OK : TW_NO_MEMORY)
#define TW_NEW_LINES(arena, pointer, count)                                                                  \
    (((pointer) = tw_arena_alloc_lines(arena, count, sizeof *(pointer))) != NULL ? TW_OK : TW_NO_MEMORY)
#define TW_RESERVE(arena, pointer, capacity, needed)                                                         \
    ((size_t)(needed) <= (capacity)                                                                          \
         ? TW_OK                                                                                             \
         : tw_arena_reserve(arena, &(pointer), &(capacity), needed, sizeof *(pointer)))

#define TW_COUNT(array) (sizeof(array) / sizeof *(array))

#endif
