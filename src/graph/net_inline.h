/* The bodies of net.h's inline functions. Include net.h. */
#ifndef TW_GRAPH_NET_INLINE_H
#define TW_GRAPH_NET_INLINE_H

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef tw_node tw_lanes __attribute__((vector_size(TW_LANES * sizeof(tw_node))));

tw_status tw_net_grow_list(tw_net *net, tw_neighbours *list);
void tw_net_journal_note(tw_net_journal *journal, tw_node i, tw_node j);
/* Lists of any length, in linear time. `out` may be NULL. */
int tw_net_common_in_lists(const tw_net *net, const tw_neighbours *a, const tw_neighbours *b, tw_node *out);

/* One bit for each lane that a comparison set. */
TW_INLINE unsigned tw_lanes_mask(const tw_lanes *matches)
{
#ifdef __SSE2__
    const tw_lanes m = *matches;
    const __m128i low = _mm_set_epi32(m[3], m[2], m[1], m[0]);
    const __m128i high = _mm_set_epi32(m[7], m[6], m[5], m[4]);
    return (unsigned)_mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(low, high), _mm_setzero_si128()));
#else
    unsigned mask = 0;
    for (int lane = 0; lane < TW_LANES; lane++) {
        mask |= (unsigned)(*matches)[lane] & 1U << lane;
    }
    return mask;
#endif
}

TW_INLINE unsigned tw_lanes_holding(const tw_node *nodes, tw_node node)
{
    const tw_lanes matches = *(const tw_lanes *)nodes == node;
    return tw_lanes_mask(&matches);
}

/* -1 if it is absent. A list that is sure to be `wide` has two sets of lanes searched at once. */
TW_INLINE int tw_list_position(const tw_neighbours *list, tw_node node, bool wide)
{
    int start = 0;
    do {
        unsigned mask = tw_lanes_holding(list->nodes + start, node);
        if (wide) {
            mask |= tw_lanes_holding(list->nodes + start + TW_LANES, node) << TW_LANES;
        }
        if (mask != 0) {
            return start + __builtin_ctz(mask);
        }
        start += wide ? 2 * TW_LANES : TW_LANES;
    } while (start < list->count);
    return -1;
}

/* Which of eight nodes are among eight others. Padding matches nothing. */
TW_INLINE unsigned tw_lanes_among(const tw_node *nodes, const tw_node *others)
{
    const tw_lanes these = *(const tw_lanes *)nodes;
    tw_lanes matches = these == others[0];
#pragma GCC unroll 8
    for (int lane = 1; lane < TW_LANES; lane++) {
        matches |= these == others[lane];
    }
    matches &= ~these >> 31;
    return tw_lanes_mask(&matches);
}

TW_INLINE const uint64_t *tw_net_row(const tw_net *net, tw_side side, tw_node i)
{
    return net->rows[side] + (size_t)i * net->words;
}

/* NULL unless the list is a hub's. */
TW_INLINE uint64_t *tw_hub_row(const tw_net *net, const tw_neighbours *list)
{
    return list->capacity >= net->hub_capacity ? (uint64_t *)(void *)(list->nodes + list->capacity) : NULL;
}

TW_INLINE void tw_hub_flip_bit(const tw_net *net, const tw_neighbours *list, tw_node node)
{
    uint64_t *row = tw_hub_row(net, list);
    if (row != NULL) {
        row[(uint32_t)node / 64] ^= UINT64_C(1) << (node & 63);
    }
}

TW_INLINE void tw_net_flip_bits(tw_net *net, tw_node i, tw_node j)
{
    const size_t words = net->words;
    if (words != 0) {
        uint64_t *named = &net->rows[TW_OUT][(size_t)i * words + (uint32_t)j / 64];
        uint64_t *naming = &net->rows[TW_IN][(size_t)j * words + (uint32_t)i / 64];
        *named ^= UINT64_C(1) << (j & 63);
        *naming ^= UINT64_C(1) << (i & 63);
    } else if (TW_RARELY(net->has_hubs)) {
        tw_hub_flip_bit(net, &net->lists[TW_OUT][i], j);
        tw_hub_flip_bit(net, &net->lists[TW_IN][j], i);
    }
}

TW_INLINE bool tw_net_has(const tw_net *net, tw_node i, tw_node j)
{
    if (net->words != 0) {
        return tw_net_row(net, TW_OUT, i)[(uint32_t)j / 64] >> (j & 63) & 1;
    }
    const tw_neighbours *named = &net->lists[TW_OUT][i];
    if (TW_RARELY(named->count > TW_LANES) && net->lists[TW_IN][j].count < named->count) {
        return tw_list_position(&net->lists[TW_IN][j], i, false) >= 0;
    }
    return tw_list_position(named, j, false) >= 0;
}

TW_INLINE tw_status tw_net_add(tw_net *net, tw_node i, tw_node j)
{
    tw_neighbours *named = &net->lists[TW_OUT][i];
    tw_neighbours *naming = &net->lists[TW_IN][j];
    if (TW_RARELY(named->count == named->capacity)) {
        TW_CHECK(tw_net_grow_list(net, named));
    }
    if (TW_RARELY(naming->count == naming->capacity)) {
        TW_CHECK(tw_net_grow_list(net, naming));
    }
    named->nodes[named->count++] = j;
    naming->nodes[naming->count++] = i;
    tw_net_flip_bits(net, i, j);
    net->ties++;
    if (TW_RARELY(net->journal != NULL)) {
        tw_net_journal_note(net->journal, i, j);
    }
    return TW_OK;
}

/* Of a node that is there, in a list whose capacity is a multiple of four sets of lanes. The end of a search
 * is mispredicted, unless it nearly always comes in the first turn. */
TW_INLINE int tw_long_list_position(const tw_neighbours *list, tw_node node)
{
    for (int start = 0;; start += 4 * TW_LANES) {
        unsigned mask = 0;
#pragma GCC unroll 4
        for (int lane = 0; lane < 4 * TW_LANES; lane += TW_LANES) {
            mask |= tw_lanes_holding(list->nodes + start + lane, node) << lane;
        }
        if (mask != 0) {
            return start + __builtin_ctz(mask);
        }
    }
}

TW_INLINE void tw_list_remove(tw_neighbours *list, tw_node node, bool wide)
{
    const int position = !wide && list->capacity % (4 * TW_LANES) == 0 ? tw_long_list_position(list, node)
                                                                       : tw_list_position(list, node, wide);
    const int last = --list->count;
    list->nodes[position] = list->nodes[last];
    list->nodes[last] = -1;
}

TW_INLINE void tw_net_remove(tw_net *net, tw_node i, tw_node j)
{
    const bool wide = net->words != 0;
    tw_list_remove(&net->lists[TW_OUT][i], j, wide);
    tw_list_remove(&net->lists[TW_IN][j], i, wide);
    tw_net_flip_bits(net, i, j);
    net->ties--;
    if (TW_RARELY(net->journal != NULL)) {
        tw_net_journal_note(net->journal, i, j);
    }
}

/* Writes x & y for a row of 1 or TW_ROW_STEP words, and returns a bit for each word that is not 0. */
TW_INLINE unsigned tw_words_in_common(const uint64_t *x, const uint64_t *y, int words, uint64_t *out)
{
    typedef uint64_t row __attribute__((vector_size(TW_ROW_STEP * sizeof(uint64_t)), aligned(8), may_alias));
    if (words == 1) {
        *out = *x & *y;
        return *out != 0;
    }
    const row both = *(const row *)x & *(const row *)y;
    *(row *)out = both;
#ifdef __SSE2__
    const row empty = (row)(both == 0);
    const __m128 low = _mm_castsi128_ps(_mm_set_epi64x((int64_t)empty[1], (int64_t)empty[0]));
    const __m128 high = _mm_castsi128_ps(_mm_set_epi64x((int64_t)empty[3], (int64_t)empty[2]));
    return (unsigned)_mm_movemask_ps(_mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0))) ^ 0xF;
#else
    return (out[0] != 0) | (out[1] != 0) << 1 | (out[2] != 0) << 2 | (unsigned)(out[3] != 0) << 3;
#endif
}

TW_INLINE int tw_bits_in_common(const uint64_t *x, const uint64_t *y)
{
    return __builtin_popcountll(x[0] & y[0]) + __builtin_popcountll(x[1] & y[1]) +
           __builtin_popcountll(x[2] & y[2]) + __builtin_popcountll(x[3] & y[3]);
}

TW_INLINE int tw_net_count_common(const tw_net *net, tw_side a, tw_node i, tw_side b, tw_node j)
{
    if (net->words == TW_ROW_STEP) {
        return tw_bits_in_common(tw_net_row(net, a, i), tw_net_row(net, b, j));
    }
    if (net->words == 1) {
        return __builtin_popcountll(net->rows[a][i] & net->rows[b][j]);
    }
    if (net->words != 0) {
        int count = 0;
        for (size_t w = 0; w < net->words; w += TW_ROW_STEP) {
            count += tw_bits_in_common(tw_net_row(net, a, i) + w, tw_net_row(net, b, j) + w);
        }
        return count;
    }
    const tw_neighbours *x = &net->lists[a][i];
    const tw_neighbours *y = &net->lists[b][j];
    if (TW_RARELY(x->count > TW_LANES || y->count > TW_LANES)) {
        return tw_net_common_in_lists(net, x, y, NULL);
    }
    return __builtin_popcount(tw_lanes_among(x->nodes, y->nodes));
}

TW_INLINE int tw_net_list_common(const tw_net *net, tw_side a, tw_node i, tw_side b, tw_node j, tw_node *out)
{
    int count = 0;
    if (net->words != 0) {
        const uint64_t *x = tw_net_row(net, a, i);
        const uint64_t *y = tw_net_row(net, b, j);
        uint64_t occupied = 0;
        for (size_t w = 0; w < net->words; w++) {
            occupied |= (uint64_t)((x[w] & y[w]) != 0) << w;
        }
        for (; occupied != 0; occupied &= occupied - 1) {
            const int w = __builtin_ctzll(occupied);
            for (uint64_t both = x[w] & y[w]; both != 0; both &= both - 1) {
                out[count++] = w * 64 + __builtin_ctzll(both);
            }
        }
        return count;
    }
    const tw_neighbours *x = &net->lists[a][i];
    const tw_neighbours *y = &net->lists[b][j];
    if (TW_RARELY(x->count > TW_LANES || y->count > TW_LANES)) {
        return tw_net_common_in_lists(net, x, y, out);
    }
    for (unsigned mask = tw_lanes_among(x->nodes, y->nodes); mask != 0; mask &= mask - 1) {
        out[count++] = x->nodes[__builtin_ctz(mask)];
    }
    return count;
}

#endif
