#include "saom/ledger.h"

#include "saom/lanes.h"

enum { ROWS_AT_ONCE = 4 };

tw_status tw_ledger_new(tw_arena *arena, size_t most, tw_ledger *out)
{
    *out = (tw_ledger){.stride = tw_whole_lanes(most)};
    TW_CHECK(TW_NEW(arena, out->places, most));
    return TW_NEW_LINES(arena, out->events, TW_LEDGER_EVENTS * out->stride);
}

void tw_ledger_open(tw_ledger *ledger, size_t count, size_t size, const tw_outcome *out)
{
    ledger->count = count;
    ledger->size = size;
    ledger->out = out;
    ledger->filled = 0;
}

TW_INLINE void add_lanes(const tw_ledger *ledger, size_t first, const tw_floats *sums, double *out,
                         size_t stride)
{
    for (size_t lane = 0; lane < TW_LANES && first + lane < ledger->count; lane++) {
        out[ledger->places[first + lane] * stride] += (*sums)[lane];
    }
}

TW_INLINE void add_products(const tw_ledger *ledger, size_t row, size_t column, const tw_floats *sums)
{
    double *information = ledger->out->information;
    add_lanes(ledger, column, sums, information + ledger->places[row] * ledger->size, 1);
    if (row < column) {
        add_lanes(ledger, column, sums, information + ledger->places[row], ledger->size);
    }
}

/* The products are symmetric, so blocks below the diagonal are copied from those above it. */
TW_VECTORISED void tw_ledger_flush(tw_ledger *ledger)
{
    const float *end = ledger->events + ledger->filled * ledger->stride;
    for (size_t column = 0; column < ledger->count; column += TW_LANES) {
        for (size_t row = 0; row < ledger->count && row < column + TW_LANES; row += ROWS_AT_ONCE) {
            tw_floats sum = {0};
            tw_floats products[ROWS_AT_ONCE] = {0};
            for (const float *event = ledger->events; event < end; event += ledger->stride) {
                const tw_floats scores = TW_FLOATS(event + column);
                sum += scores;
#pragma GCC unroll 4
                for (size_t k = 0; k < ROWS_AT_ONCE; k++) {
                    products[k] += scores * event[row + k];
                }
            }
            if (row == 0) {
                add_lanes(ledger, column, &sum, ledger->out->scores, 1);
            }
            for (size_t k = 0; k < ROWS_AT_ONCE && row + k < ledger->count; k++) {
                add_products(ledger, row + k, column, &products[k]);
            }
        }
    }
    ledger->filled = 0;
}
