#include "base/index.h"

#include <stdbool.h>
#include <string.h>

#include "base/cpu.h"

static uint64_t stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word ^ (word >> 32)) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

static uint64_t four_bytes(const unsigned char *bytes)
{
    return bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 | (uint64_t)bytes[3] << 24;
}

/* Up to 7 bytes as a number, the first of them lowest. */
TW_INLINE uint64_t last_word(const unsigned char *bytes, size_t length)
{
    if (length >= 4) {
        return four_bytes(bytes) | four_bytes(bytes + length - 4) << 8 * (length - 4);
    }
    return length == 0 ? 0
                       : bytes[0] | (uint64_t)bytes[length / 2] << 8 * (length / 2) |
                             (uint64_t)bytes[length - 1] << 8 * (length - 1);
}

TW_INLINE uint64_t hash_of(uint64_t start, const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t hash = start + length;
    uint64_t word = 0;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = stir(hash, word);
    }
    return stir(stir(hash, last_word(next, length)), 0);
}

uint64_t tw_hash(uint64_t start, const void *bytes, size_t length)
{
    return hash_of(start, bytes, length);
}

static size_t key_start(const tw_index *index, size_t number)
{
    return number == 0 ? 0 : index->ends[number - 1];
}

/* A slot's bits above those of a key's number are from its hash, so that few other keys are looked at. */
static uint32_t number_mask(const tw_index *index)
{
    return (uint32_t)(index->slot_count - 1);
}

static uint32_t tag_of(const tw_index *index, uint64_t hash)
{
    return (uint32_t)(hash >> 32) & ~number_mask(index);
}

/* The first slot from `at` on that is empty or has the hash's tag. */
TW_INLINE size_t next_candidate(const tw_index *index, uint64_t hash, size_t at)
{
    const uint32_t mask = number_mask(index);
    while (index->slots[at & mask] != 0 && (index->slots[at & mask] & ~mask) != tag_of(index, hash)) {
        at++;
    }
    return at & mask;
}

/* Most keys are shorter than a call of memcmp is worth. */
TW_INLINE bool are_equal(const unsigned char *a, const unsigned char *b, size_t length)
{
    size_t at = 0;
    for (; at + sizeof(uint64_t) <= length; at += sizeof(uint64_t)) {
        if (memcmp(a + at, b + at, sizeof(uint64_t)) != 0) {
            return false;
        }
    }
    return last_word(a + at, length - at) == last_word(b + at, length - at);
}

/* The slot that holds the key, or the empty one where it belongs. */
TW_INLINE uint32_t *slot_for(const tw_index *index, uint64_t hash, const void *key, size_t length)
{
    for (size_t at = hash;; at++) {
        at = next_candidate(index, hash, at);
        if (index->slots[at] == 0) {
            return &index->slots[at];
        }
        const size_t number = (index->slots[at] & number_mask(index)) - 1;
        const size_t start = key_start(index, number);
        if (index->ends[number] - start == length &&
            are_equal((const unsigned char *)index->keys + start, key, length)) {
            return &index->slots[at];
        }
    }
}

static tw_status double_slots(tw_index *index)
{
    if (index->count >= INT32_MAX) {
        return TW_NO_MEMORY;
    }
    const size_t wanted = index->slot_count == 0 ? 16 : 2 * index->slot_count;
    TW_CHECK(tw_arena_reserve(index->arena, &index->slots, &index->slot_count, wanted, sizeof *index->slots));
    memset(index->slots, 0, index->slot_count * sizeof *index->slots);
    uint64_t hashes[TW_KEYS_AHEAD];
    for (size_t first = 0; first < index->count; first += TW_KEYS_AHEAD) {
        const size_t count = index->count - first < TW_KEYS_AHEAD ? index->count - first : TW_KEYS_AHEAD;
        for (size_t k = 0; k < count; k++) {
            const size_t start = key_start(index, first + k);
            hashes[k] = hash_of(0, index->keys + start, index->ends[first + k] - start);
            __builtin_prefetch(&index->slots[hashes[k] & number_mask(index)]);
        }
        for (size_t k = 0; k < count; k++) {
            size_t at = hashes[k];
            while (index->slots[at & number_mask(index)] != 0) {
                at++;
            }
            index->slots[at & number_mask(index)] = tag_of(index, hashes[k]) | (uint32_t)(first + k + 1);
        }
    }
    return TW_OK;
}

void tw_index_expect(const tw_index *index, const char *const *texts, size_t count)
{
    uint64_t hashes[TW_KEYS_AHEAD];
    size_t numbers[TW_KEYS_AHEAD];
    size_t found = 0;
    if (index->count == 0) {
        return;
    }
    for (size_t k = 0; k < count; k++) {
        hashes[k] = hash_of(0, texts[k], strlen(texts[k]));
        __builtin_prefetch(&index->slots[hashes[k] & number_mask(index)]);
    }
    for (size_t k = 0; k < count; k++) {
        const uint32_t slot = index->slots[next_candidate(index, hashes[k], hashes[k])];
        if (slot != 0) {
            numbers[found] = (slot & number_mask(index)) - 1;
            __builtin_prefetch(&index->ends[numbers[found++]]);
        }
    }
    for (size_t k = 0; k < found; k++) {
        __builtin_prefetch(index->keys + key_start(index, numbers[k]));
        __builtin_prefetch(index->keys + index->ends[numbers[k]]);
    }
}

tw_status tw_index_add(tw_index *index, const void *key, size_t length, size_t *number)
{
    if (2 * index->count >= index->slot_count) {
        TW_CHECK(double_slots(index));
    }
    const uint64_t hash = hash_of(0, key, length);
    uint32_t *slot = slot_for(index, hash, key, length);
    if (*slot == 0) {
        const size_t start = key_start(index, index->count);
        TW_CHECK(TW_RESERVE(index->arena, index->keys, index->keys_capacity, start + length + 1));
        TW_CHECK(TW_RESERVE(index->arena, index->ends, index->ends_capacity, index->count + 1));
        memcpy(index->keys + start, key, length);
        index->ends[index->count++] = start + length;
        *slot = tag_of(index, hash) | (uint32_t)index->count;
    }
    *number = (*slot & number_mask(index)) - 1;
    return TW_OK;
}

size_t tw_index_find(const tw_index *index, const void *key, size_t length)
{
    const uint32_t found = index->count == 0 ? 0 : *slot_for(index, hash_of(0, key, length), key, length);
    return found == 0 ? TW_NOT_FOUND : (found & number_mask(index)) - 1;
}
