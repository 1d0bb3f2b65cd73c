/* Adds up rows of bits, by column, in registers. On a small or dense graph that is several times faster
 * than scattering the neighbour lists, and it gives the same whole numbers.
 *
 * Lane l of a chunk holds a byte for each of the chunk's columns l, 8 + l, 16 + l and 24 + l. `words` is at
 * most TW_ROW_STEP, and should be a constant where these are inlined. */
#ifndef TW_SAOM_EFFECTS_BIT_SUMS_H
#define TW_SAOM_EFFECTS_BIT_SUMS_H

#include "saom/lanes.h"
#include "saom/scene.h"

enum { TW_MOST_BIT_SUM = 255, TW_CHUNK_BITS = 32 };

typedef uint32_t tw_chunk __attribute__((vector_size(TW_LANES * sizeof(uint32_t))));

typedef struct {
    tw_chunk chunks[2 * TW_ROW_STEP];
} tw_bit_sums;

/* Whether one set of sums covers the graph's rows, for sums that reach `most`. */
TW_INLINE bool tw_bit_sums_fit(const tw_net *net, int most)
{
    return net->words != 0 && net->words <= TW_ROW_STEP && most <= TW_MOST_BIT_SUM;
}

TW_INLINE void tw_bit_sums_add(tw_bit_sums *sums, const uint64_t *bits, size_t words)
{
    const tw_chunk lanes = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma GCC unroll 8
    for (size_t c = 0; c < 2 * words; c++) {
        uint32_t half = 0;
        memcpy(&half, (const char *)bits + (c ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) * sizeof half,
               sizeof half);
        sums->chunks[c] += ((tw_chunk){0} + half) >> lanes & 0x01010101;
    }
}

/* Sets the row to the sums or, if `from` is not NULL, to that row plus the sums times `sign`. */
TW_INLINE void tw_bit_sums_write(const tw_bit_sums *sums, size_t words, const float *from, float sign,
                                 float *row, size_t width)
{
#pragma GCC unroll 32
    for (size_t first = 0; first < 64 * words; first += TW_LANES) {
        if (first % TW_BLOCK == 0 && first >= width) {
            return;
        }
        const tw_lanes counts =
            (tw_lanes)(sums->chunks[first / TW_CHUNK_BITS] >> first % TW_CHUNK_BITS & 0xFF);
        tw_floats these = __builtin_convertvector(counts, tw_floats);
        if (from != NULL) {
            these = TW_FLOATS(from + first) + sign * these;
        }
        TW_FLOATS(row + first) = these;
    }
}

#endif
