#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"

enum { CACHE_LINE = 64, LARGE_BYTES = 1 << 20 };

/* A block of this size has pages of its own. From the heap, its unused part would be zeroed and so be
 * resident, and each thread would keep it after it was freed. But only there can a sanitizer guard it. */
#ifdef __SANITIZE_ADDRESS__
static const size_t MAPPED_BYTES = SIZE_MAX;
#else
static const size_t MAPPED_BYTES = (size_t)3 << 20;
#endif

typedef struct tw_block {
    alignas(max_align_t) struct tw_block *older;
    struct tw_block *newer;
    size_t bytes;
} tw_block;

/* Header included; 0 if it cannot be represented. */
static size_t block_bytes(size_t count, size_t size)
{
    return size != 0 && count > (PTRDIFF_MAX / 2) / size ? 0 : sizeof(tw_block) + count * size;
}

static tw_block *obtain(size_t bytes)
{
    if (bytes < MAPPED_BYTES) {
        return calloc(1, bytes);
    }
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages != MAP_FAILED ? pages : NULL;
}

static void release(tw_block *block)
{
    if (block->bytes < MAPPED_BYTES) {
        free(block);
    } else {
        (void)munmap(block, block->bytes);
    }
}

static tw_block *enlarge(tw_block *block, size_t bytes)
{
    if (bytes < MAPPED_BYTES) {
        return realloc(block, bytes);
    }
    /* Remapping also fails on a block that has been advised in part, as by tw_memory_will_jump. */
    void *pages =
        block->bytes >= MAPPED_BYTES ? mremap(block, block->bytes, bytes, MREMAP_MAYMOVE) : MAP_FAILED;
    if (pages != MAP_FAILED) {
        return pages;
    }
    tw_block *copy = obtain(bytes);
    if (copy != NULL) {
        memcpy(copy, block, block->bytes);
        release(block);
    }
    return copy;
}

static void *link_block(tw_arena *arena, tw_block *block)
{
    if (block->older != NULL) {
        block->older->newer = block;
    }
    *(block->newer != NULL ? &block->newer->older : &arena->newest) = block;
    return block + 1;
}

static void *fail(size_t taken)
{
    tw_memory_give_back(taken);
    tw_memory_note_failure();
    return NULL;
}

void *tw_arena_alloc(tw_arena *arena, size_t count, size_t size)
{
    const size_t bytes = block_bytes(count, size);
    if (bytes == 0 || !tw_memory_take(bytes)) {
        return fail(0);
    }
    tw_block *block = obtain(bytes);
    if (block == NULL) {
        return fail(bytes);
    }
    block->bytes = bytes;
    block->older = arena->newest;
    return link_block(arena, block);
}

void *tw_arena_alloc_lines(tw_arena *arena, size_t count, size_t size)
{
    const size_t bytes = block_bytes(count, size);
    char *start = bytes == 0 ? NULL : tw_arena_alloc(arena, bytes + (size_t)2 * CACHE_LINE, 1);
    return start == NULL ? NULL : start + (CACHE_LINE - (uintptr_t)start % CACHE_LINE);
}

static void *grow_block(tw_arena *arena, tw_block *block, size_t bytes)
{
    const size_t more = bytes > block->bytes ? bytes - block->bytes : 0;
    if (bytes == 0 || !tw_memory_take(more)) {
        return fail(0);
    }
    tw_block *moved = enlarge(block, bytes);
    if (moved == NULL) {
        return fail(more);
    }
    moved->bytes += more;
    return link_block(arena, moved);
}

tw_status tw_arena_reserve(tw_arena *arena, void *array_address, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity) {
        return TW_OK;
    }
    /* A large block is moved by remapping its pages, which is cheap, while spare room in it is not. */
    const size_t roomy = *capacity + (*capacity * size < LARGE_BYTES ? *capacity : *capacity / 4);
    const size_t count = needed > roomy ? needed : roomy;
    char *items = NULL;
    memcpy(&items, array_address, sizeof items);
    const bool grows = items != NULL;
    items = grows ? grow_block(arena, (tw_block *)(void *)items - 1, block_bytes(count, size))
                  : tw_arena_alloc(arena, count, size);
    if (items == NULL) {
        return TW_NO_MEMORY;
    }
    if (grows) {
        memset(items + *capacity * size, 0, (count - *capacity) * size);
    }
    memcpy(array_address, &items, sizeof items);
    *capacity = count;
    return TW_OK;
}

void tw_arena_adopt(tw_arena *arena, tw_arena *other)
{
    tw_block *oldest = other->newest;
    if (oldest == NULL) {
        return;
    }
    while (oldest->older != NULL) {
        oldest = oldest->older;
    }
    oldest->older = arena->newest;
    if (arena->newest != NULL) {
        arena->newest->newer = oldest;
    }
    arena->newest = other->newest;
    other->newest = NULL;
}

void tw_arena_free(tw_arena *arena)
{
    /* Read first: the arena may live in one of its own blocks. */
    tw_block *block = arena->newest;
    arena->newest = NULL;
    while (block != NULL) {
        tw_block *older = block->older;
        tw_memory_give_back(block->bytes);
        release(block);
        block = older;
    }
}
