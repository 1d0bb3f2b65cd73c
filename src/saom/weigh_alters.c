/* From the effects' gains to the option picked and its scores, as a few passes over rows with a cell for each
 * alter.
 *
 * The row of signs has 1 where ego may add a tie, -1 where ego may drop one, and else 0. Weights carry that
 * sign, so that an effect's expected gain is one dot product. Staying put has the weight 1. */
#include <float.h>
#include <math.h>

#include "saom/walker_state.h"

/* Utilities are in bits. Weights beyond these would overflow, or be slow to multiply. */
static const float LOWEST_POWER = -60.0F;
static const float HIGHEST_POWER = 64.0F;

/* So many sets of lanes stay in registers from their utilities to their scores. */
enum { SETS_AT_ONCE = 8 };

/* Option j's utility is signs[j] * (middle + the weighted rows' cells) + half. */
typedef struct {
    tw_floats sizes, sums; /* of the weights so far, by lane */
    size_t width;          /* a multiple of TW_LANES */
    const float *signs;
    float *running; /* `sizes` after each set of lanes */
    tw_weighted_row *rows, *rows_end;
    float middle, half;
    float stay;
    bool scored;
} ministep;

TW_INLINE void sort_gains(const tw_walker *walker, const tw_mover *mover, ministep *step)
{
    const tw_gains *gains = walker->gains;
    const tw_gains_call *calls = mover->calls;
    const size_t count = mover->choices.count;
    float absent = 0;
    float held = 0;
    step->rows_end = step->rows = walker->rows;
    for (size_t k = 0; k < count; k++) {
        const float weight = calls[k].weight;
        absent += weight * gains[k].absent;
        held += weight * gains[k].held;
        if (gains[k].by_alter != NULL) {
            *step->rows_end++ = (tw_weighted_row){{0}, gains[k].by_alter, weight, (uint32_t)k};
        }
    }
    step->middle = 0.5F * (absent + held);
    step->half = 0.5F * (absent - held);
}

/* Here and below, `count` sets of lanes start at the cell `first`. It is a constant where they are inlined.
 */
TW_INLINE void find_utilities(const ministep *step, size_t first, size_t count, tw_floats *utilities)
{
#pragma GCC unroll 8
    for (size_t s = 0; s < count; s++) {
        utilities[s] = (tw_floats){0};
    }
    for (const tw_weighted_row *row = step->rows; row < step->rows_end; row++) {
        const tw_floats *cells = &TW_FLOATS(row->by_alter + first);
#pragma GCC unroll 8
        for (size_t s = 0; s < count; s++) {
            utilities[s] += row->weight * cells[s];
        }
    }
#pragma GCC unroll 8
    for (size_t s = 0; s < count; s++) {
        utilities[s] =
            TW_FLOATS(step->signs + first + s * TW_LANES) * (utilities[s] + step->middle) + step->half;
    }
}

typedef union {
    float number;
    int32_t whole;
    uint32_t bits;
} float_bits;

/* To three parts in a million. The limits are put on the bits, which takes one instruction each. */
TW_INLINE float power_of_two(float power)
{
    const float_bits lowest = {LOWEST_POWER};
    const float_bits highest = {HIGHEST_POWER};
    const float rounder = 0x1.8p23F;
    float_bits held = {power};
    held.whole = held.whole < highest.whole ? held.whole : highest.whole;
    held.bits = held.bits < lowest.bits ? held.bits : lowest.bits;
    const float_bits rounded = {held.number + rounder};
    const float x = held.number - (rounded.number - rounder);
    float_bits result = {(0.99999926F + 0.69312181F * x) +
                         x * x * (0.24024745F + x * (0.05591786F + 0.0095701F * x))};
    result.bits += rounded.bits << (FLT_MANT_DIG - 1);
    return result.number;
}

/* Utilities are measured from `best`. */
TW_INLINE void weigh_sets(ministep *step, size_t first, size_t count, float best)
{
    tw_floats weights[SETS_AT_ONCE];
    find_utilities(step, first, count, weights);
#pragma GCC unroll 8
    for (size_t s = 0; s < count; s++) {
        union {
            tw_floats all;
            float each[TW_LANES];
        } powers = {weights[s] - best};
#pragma GCC unroll 1
        for (size_t lane = 0; lane < TW_LANES; lane++) {
            powers.each[lane] = power_of_two(powers.each[lane]);
        }
        weights[s] = powers.all * TW_FLOATS(step->signs + first + s * TW_LANES);
        step->sums += weights[s];
        step->sizes += (tw_floats)((tw_lanes)weights[s] & INT32_MAX);
        TW_FLOATS(step->running + first + s * TW_LANES) = step->sizes;
    }
    for (tw_weighted_row *row = step->rows; step->scored && row < step->rows_end; row++) {
        const tw_floats *cells = &TW_FLOATS(row->by_alter + first);
        tw_floats expected = row->expected;
#pragma GCC unroll 8
        for (size_t s = 0; s < count; s++) {
            expected += weights[s] * cells[s];
        }
        row->expected = expected;
    }
}

TW_INLINE void weigh(ministep *step)
{
    const size_t stride = (size_t)SETS_AT_ONCE * TW_LANES;
    size_t first = 0;
    for (; first + stride <= step->width; first += stride) {
        weigh_sets(step, first, SETS_AT_ONCE, 0);
    }
    if (first + stride / 2 <= step->width) {
        weigh_sets(step, first, SETS_AT_ONCE / 2, 0);
        first += stride / 2;
    }
    for (; first < step->width; first += TW_LANES) {
        weigh_sets(step, first, 1, 0);
    }
}

/* For utilities so high that they were cut short: measures all from the best. */
static void weigh_from_best(ministep *step)
{
    float best = 0;
    for (size_t first = 0; first < step->width; first += TW_LANES) {
        tw_floats utilities = {0};
        find_utilities(step, first, 1, &utilities);
        for (size_t lane = 0; lane < TW_LANES; lane++) {
            best = step->signs[first + lane] != 0 && utilities[lane] > best ? utilities[lane] : best;
        }
    }
    step->sizes = step->sums = (tw_floats){0};
    for (tw_weighted_row *row = step->rows; row < step->rows_end; row++) {
        row->expected = (tw_floats){0};
    }
    for (size_t first = 0; first < step->width; first += TW_LANES) {
        weigh_sets(step, first, 1, best);
    }
    step->stay = power_of_two(-best);
}

/* The lane in which the share runs out, and then the cell in that lane. Rounding may leave the ends of the
 * lanes out of order, so a lane without weight is passed over by name. */
TW_INLINE tw_node pick(const ministep *step, const tw_floats *lane_ends, float share)
{
    const tw_lanes reached = (*lane_ends > share) & (step->sizes > 0);
    const unsigned lanes = tw_lanes_mask(&reached);
    if (lanes == 0) {
        return -1;
    }
    const size_t lane = (size_t)__builtin_ctz(lanes);
    const tw_floats most = step->sizes * (1 - FLT_EPSILON);
    tw_floats left = share - (*lane_ends - step->sizes);
    const tw_lanes within = left < most;
    left = (tw_floats)(((tw_lanes)left & within & (left > 0)) | ((tw_lanes)most & ~within));
    const tw_floats *running = &TW_FLOATS(step->running);
    size_t count = step->width / TW_LANES;
    size_t first = 0;
    for (; count > SETS_AT_ONCE; count -= count / 2) {
        first += count / 2 & -(size_t)(running[first + count / 2 - 1][lane] <= left[lane]);
    }
    tw_lanes passed = {0};
#pragma GCC unroll 8
    for (size_t s = 0; s + 1 < count; s++) {
        passed -= running[first + s] <= left;
    }
    return (tw_node)((first + (size_t)passed[lane]) * TW_LANES + lane);
}

/* Each effect's gain from the chosen option, less its expected gain. */
TW_INLINE void score(const tw_gains *gains, size_t count, const ministep *step, float toggles, tw_node alter,
                     float *restrict scores)
{
    const float per_total = 1 / (toggles + step->stay);
    const size_t cell = alter < 0 ? 0 : (size_t)alter;
    const float sign = alter < 0 ? 0 : step->signs[cell];
    const float sign_surprise = sign - tw_floats_sum(&step->sums) * per_total;
    const float toggle_surprise = sign * sign - toggles * per_total;
    const float add_surprise = 0.5F * (sign_surprise + toggle_surprise);
    const float drop_surprise = 0.5F * (sign_surprise - toggle_surprise);
    for (size_t k = 0; k < count; k++) {
        TW_KEEP_SCALAR;
        scores[k] = gains[k].absent * add_surprise + gains[k].held * drop_surprise;
    }
    for (const tw_weighted_row *row = step->rows; row < step->rows_end; row++) {
        scores[row->effect] += sign * row->by_alter[cell] - tw_floats_sum(&row->expected) * per_total;
    }
}

/* `sets` is the width's, if that is a constant, and else 0. */
TW_INLINE tw_node choose(const tw_walker *walker, const tw_mover *mover, const float *signs, size_t sets,
                         float uniform, float *scores)
{
    ministep step = {.width = sets > 0 ? sets * TW_LANES : tw_whole_lanes((size_t)mover->seen->alters),
                     .signs = signs,
                     .running = walker->running,
                     .stay = 1,
                     .scored = scores != NULL};
    tw_floats lane_ends;
    sort_gains(walker, mover, &step);
    if (sets > 0) {
        weigh_sets(&step, 0, sets, 0);
    } else {
        weigh(&step);
    }
    tw_floats_accumulate(&step.sizes, &lane_ends);
    if (TW_RARELY(lane_ends[TW_LANES - 1] > 0x1p63F)) {
        /* A copy, so that the step can stay in registers. */
        ministep again = step;
        weigh_from_best(&again);
        step.sizes = again.sizes;
        step.sums = again.sums;
        step.stay = again.stay;
        tw_floats_accumulate(&step.sizes, &lane_ends);
    }
    const float toggles = lane_ends[TW_LANES - 1];
    const tw_node alter = pick(&step, &lane_ends, uniform * (toggles + step.stay));
    if (scores != NULL) {
        score(walker->gains, mover->choices.count, &step, toggles, alter, scores);
    }
    return alter;
}

/* On a small network the loops' own work would count, so each width has its code. */
#define CHOOSER(sets)                                                                                        \
    TW_VECTORISED static tw_node choose_in_##sets(const tw_walker *walker, const tw_mover *mover,            \
                                                  const float *signs, float uniform, float *scores)          \
    {                                                                                                        \
        return choose(walker, mover, signs, sets, uniform, scores);                                          \
    }

CHOOSER(0)
CHOOSER(2)
CHOOSER(3)
CHOOSER(4)
CHOOSER(5)
CHOOSER(6)
CHOOSER(7)
CHOOSER(8)

tw_chooser tw_chooser_for(tw_node alters)
{
    static const tw_chooser choosers[SETS_AT_ONCE + 1] = {choose_in_0, choose_in_2, choose_in_2,
                                                          choose_in_3, choose_in_4, choose_in_5,
                                                          choose_in_6, choose_in_7, choose_in_8};
    const size_t sets = tw_whole_lanes((size_t)alters) / TW_LANES;
    return choosers[sets <= SETS_AT_ONCE ? sets : 0];
}
