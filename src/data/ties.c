#include "data/ties.h"

#include <string.h>

static uint64_t rank(tw_tie tie)
{
    return (uint64_t)tie.from << 32 | (uint64_t)tie.to;
}

/* One stable pass of a counting sort. */
static void sort_by_end(tw_ties ties, bool by_from, size_t *starts, size_t size, tw_tie *sorted)
{
    memset(starts, 0, (size + 1) * sizeof *starts);
    for (size_t k = 0; k < ties.count; k++) {
        starts[(by_from ? ties.items[k].from : ties.items[k].to) + 1]++;
    }
    for (size_t node = 1; node < size; node++) {
        starts[node] += starts[node - 1];
    }
    for (size_t k = 0; k < ties.count; k++) {
        sorted[starts[by_from ? ties.items[k].from : ties.items[k].to]++] = ties.items[k];
    }
}

static tw_status sort_in_place(tw_ties ties, size_t size)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    size_t *starts = NULL;
    tw_ties halfway = {.count = ties.count};
    TW_TRY(TW_NEW(&scratch, starts, size + 1));
    TW_TRY(TW_NEW(&scratch, halfway.items, ties.count));
    sort_by_end(ties, false, starts, size, halfway.items);
    sort_by_end(halfway, true, starts, size, ties.items);
done:
    tw_arena_free(&scratch);
    return status;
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
