#include "data/ties.h"

#include <string.h>

static uint64_t rank(tw_tie tie)
{
    return (uint64_t)tie.from << 32 | (uint64_t)tie.to;
}

/* With more places than this to write to, a pass would wait on memory for each tie. */
enum { WIDEST_DIGIT = 11 };

static size_t digit_of(tw_tie tie, int shift, int width)
{
    return (size_t)(rank(tie) >> shift) & (((size_t)1 << width) - 1);
}

/* One stable pass of a counting sort. */
static void sort_by_digit(const tw_tie *ties, size_t count, int shift, int width, tw_tie *sorted)
{
    size_t starts[(1 << WIDEST_DIGIT) + 1];
    const size_t digits = (size_t)1 << width;
    memset(starts, 0, (digits + 1) * sizeof *starts);
    for (size_t k = 0; k < count; k++) {
        starts[digit_of(ties[k], shift, width) + 1]++;
    }
    for (size_t digit = 1; digit < digits; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (size_t k = 0; k < count; k++) {
        sorted[starts[digit_of(ties[k], shift, width)]++] = ties[k];
    }
}

static tw_status sort_in_place(tw_ties ties, size_t size)
{
    tw_arena scratch = {0};
    tw_tie *lists[2] = {ties.items};
    TW_CHECK(TW_NEW(&scratch, lists[1], ties.count));
    const int bits = 64 - __builtin_clzll(size | 1);
    const int passes = (bits + WIDEST_DIGIT - 1) / WIDEST_DIGIT; /* for each end, so all are an even number */
    const int width = (bits + passes - 1) / passes;
    for (int pass = 0; pass < 2 * passes; pass++) {
        sort_by_digit(lists[pass % 2], ties.count, pass / passes * 32 + pass % passes * width, width,
                      lists[1 - pass % 2]);
    }
    tw_arena_free(&scratch);
    return TW_OK;
}

tw_status tw_ties_sort(tw_ties *ties, tw_node size)
{
    for (size_t k = 1; k < ties->count; k++) {
        if (rank(ties->items[k - 1]) > rank(ties->items[k])) {
            TW_CHECK(sort_in_place(*ties, (size_t)size));
            break;
        }
    }
    size_t kept = 0;
    for (size_t k = 0; k < ties->count; k++) {
        if (kept == 0 || rank(ties->items[kept - 1]) != rank(ties->items[k])) {
            ties->items[kept++] = ties->items[k];
        }
    }
    ties->count = kept;
    return TW_OK;
}

tw_status tw_ties_reverse(tw_arena *arena, tw_ties ties, tw_node size, tw_ties *out)
{
    tw_ties reversed = {.count = ties.count};
    TW_CHECK(TW_NEW(arena, reversed.items, ties.count));
    for (size_t k = 0; k < ties.count; k++) {
        reversed.items[k] = (tw_tie){ties.items[k].to, ties.items[k].from};
    }
    TW_CHECK(tw_ties_sort(&reversed, size));
    *out = reversed;
    return TW_OK;
}

/* Moves `at` on to where the tie is or would be, and says whether it is there. */
static bool seek(tw_ties ties, tw_tie tie, size_t *at)
{
    while (*at < ties.count && rank(ties.items[*at]) < rank(tie)) {
        ++*at;
    }
    return *at < ties.count && rank(ties.items[*at]) == rank(tie);
}

size_t tw_ties_count_shared(tw_ties a, tw_ties b, tw_tie *example)
{
    size_t shared = 0;
    size_t at = 0;
    for (size_t k = 0; k < a.count && at < b.count; k++) {
        if (seek(b, a.items[k], &at) && shared++ == 0 && example != NULL) {
            *example = a.items[k];
        }
    }
    return shared;
}

static void filter(tw_ties *ties, tw_ties other, bool shared)
{
    size_t kept = 0;
    size_t at = 0;
    for (size_t k = 0; k < ties->count; k++) {
        if (seek(other, ties->items[k], &at) == shared) {
            ties->items[kept++] = ties->items[k];
        }
    }
    ties->count = kept;
}

void tw_ties_remove(tw_ties *ties, tw_ties unwanted)
{
    filter(ties, unwanted, false);
}

void tw_ties_keep(tw_ties *ties, tw_ties wanted)
{
    filter(ties, wanted, true);
}

tw_status tw_ties_unite(tw_arena *arena, tw_ties a, tw_ties b, tw_ties *out)
{
    tw_ties both = {0};
    TW_CHECK(TW_NEW(arena, both.items, a.count + b.count));
    for (size_t x = 0, y = 0; x < a.count || y < b.count;) {
        const int order = x == a.count ? 1 : y == b.count ? -1 : tw_tie_compare(&a.items[x], &b.items[y]);
        both.items[both.count++] = order <= 0 ? a.items[x] : b.items[y];
        x += order <= 0;
        y += order >= 0;
    }
    *out = both;
    return TW_OK;
}
