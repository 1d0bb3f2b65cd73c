/* Numbers distinct keys 0, 1, 2... in order of first appearance: node ids, rows of a design, node types. */
#ifndef TW_BASE_INDEX_H
#define TW_BASE_INDEX_H

#include <stdint.h>

#include "base/arena.h"

#define TW_NOT_FOUND SIZE_MAX

/* Start with {.arena = arena}. Keys are copied, end to end, into `keys`; so keys of one length form an
 * array there, which moves as it grows. */
typedef struct {
    tw_arena *arena;
    size_t count;
    char *keys;
    size_t *ends; /* of each key in `keys` */
    size_t keys_capacity, ends_capacity;
    uint32_t *slots; /* a key's number plus 1 under some of its hash, or 0; at most half are used */
    size_t slot_count;
} tw_index;

/* The key's number; it is new if that equals the count before the call. */
tw_status tw_index_add(tw_index *index, const void *key, size_t length, size_t *number);
size_t tw_index_find(const tw_index *index, const void *key, size_t length);

enum { TW_KEYS_AHEAD = 64 };

/* Only for speed: starts fetching from memory what a search for each of at most that many texts will read. */
void tw_index_expect(const tw_index *index, const char *const *texts, size_t count);

/* The same on every platform of one byte order. Not for secrets. */
uint64_t tw_hash(uint64_t start, const void *bytes, size_t length);

#endif
