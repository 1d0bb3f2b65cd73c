/* An actor's choice of a tie to toggle, as a few passes over rows with a cell for each alter.
 *
 * The row of signs has 1 where ego may add a tie, -1 where ego may drop one, and else 0. Weights carry that
 * sign, so that an effect's expected gain is one dot product. Staying put has the weight 1. */
#include <float.h>
#include <math.h>

#include "saom/lanes.h"
#include "saom/walker_state.h"

/* Utilities are in bits. Weights beyond these would overflow, or be slow to multiply. */
static const float LOWEST_POWER = -60.0F;
static const float HIGHEST_POWER = 64.0F;

typedef struct {
    size_t width; /* a multiple of TW_LANES */
    const float *signs;
    size_t rows; /* of the walker's weighted_rows */
    float middle, half;
    float stay;
    float lane_ends[TW_LANES + 1]; /* the weights of the lanes before each */
    float signed_total;
} ministep;

/* The gains of an interaction, or of an effect that counts one way only. */
TW_INLINE tw_gains compound_gains(tw_walker *walker, const tw_effect *effect, tw_node ego,
                                  float *restrict room)
{
    const tw_scene *scene = &walker->scene;
    const size_t width = tw_row_width(scene->width);
    const float *restrict held = walker->held;
    tw_gains scale = {.absent = effect->function != TW_ENDOWMENT, .held = effect->function != TW_CREATION};
    bool filled = false;
    for (const tw_effect_factor *factor = effect->factors; factor < effect->factors + effect->factor_count;
         factor++) {
        const tw_gains gains = factor->type->gains(factor, scene, ego, walker->product);
        const float *restrict row = gains.by_alter;
        if (row == NULL) {
            scale.absent *= gains.absent;
            scale.held *= gains.held;
            continue;
        }
        for (size_t j = 0; j < width; j++) {
            const float before = room[j];
            room[j] = (filled ? before : 1) * (row[j] + (held[j] != 0 ? gains.held : gains.absent));
        }
        filled = true;
    }
    for (size_t j = 0; filled && j < width; j++) {
        room[j] *= held[j] != 0 ? scale.held : scale.absent;
    }
    return filled ? (tw_gains){.by_alter = room} : scale;
}

TW_INLINE void gather_gains(tw_walker *walker, const tw_effect_set *set, tw_node ego, ministep *step)
{
    for (size_t k = 0; k < set->count; k++) {
        const tw_effect *effect = set->effects[k];
        const tw_gains gains =
            effect->factor_count == 1 && effect->function == TW_EVALUATION
                ? effect->factors->type->gains(effect->factors, &walker->scene, ego, walker->rooms[k])
                : compound_gains(walker, effect, ego, walker->rooms[k]);
        const tw_option_gains options = {gains.by_alter, 0.5F * (gains.absent + gains.held),
                                         0.5F * (gains.absent - gains.held)};
        const float weight = (float)(set->coefficients[k] * M_LOG2E);
        walker->gains[k] = options;
        step->middle += weight * options.middle;
        step->half += weight * options.half;
        walker->weighted_rows[step->rows] = gains.by_alter;
        walker->row_weights[step->rows] = weight;
        step->rows += (gains.by_alter != NULL) & (weight != 0);
    }
}

/* Of `count` sets of lanes from `first`, which stay in registers while the rows are added. */
TW_INLINE void add_utilities(const tw_walker *walker, const ministep *step, size_t first, size_t count)
{
    tw_floats sums[4];
    for (size_t s = 0; s < count; s++) {
        sums[s] = (tw_floats){0} + step->middle;
    }
    for (size_t r = 0; r < step->rows; r++) {
        const tw_floats *row = &TW_FLOATS(walker->weighted_rows[r] + first);
        const float weight = walker->row_weights[r];
        for (size_t s = 0; s < count; s++) {
            sums[s] += weight * row[s];
        }
    }
    const tw_floats *signs = &TW_FLOATS(step->signs + first);
    tw_floats *utilities = &TW_FLOATS(walker->weights + first);
    const float half = step->half;
    for (size_t s = 0; s < count; s++) {
        utilities[s] = signs[s] * sums[s] + half;
    }
}

TW_INLINE void find_utilities(const tw_walker *walker, const ministep *step)
{
    const size_t stride = (size_t)4 * TW_LANES;
    size_t first = 0;
    for (; first + stride < step->width + TW_BLOCK; first += stride) {
        add_utilities(walker, step, first, 4);
    }
    if (first < step->width) {
        add_utilities(walker, step, first, 2);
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

/* Turns utilities into signed weights, and keeps each lane's running sum of their sizes. */
TW_INLINE void weigh(const tw_walker *walker, ministep *step)
{
    float *restrict weights = walker->weights;
    float *running = walker->running;
    const float *restrict signs = step->signs;
    const size_t width = tw_whole_lanes(step->width);
    for (size_t j = 0; j < width; j++) {
        weights[j] = signs[j] * power_of_two(weights[j]);
    }
    tw_floats sizes = {0};
    tw_floats sums = {0};
    for (size_t j = 0; j < width; j += TW_LANES) {
        const tw_floats these = TW_FLOATS(weights + j);
        sums += these;
        sizes += (tw_floats)((tw_lanes)these & INT32_MAX);
        TW_FLOATS(running + j) = sizes;
    }
    step->signed_total = tw_floats_sum(&sums);
    for (size_t lane = 0; lane < TW_LANES; lane++) {
        step->lane_ends[lane + 1] = step->lane_ends[lane] + running[width - TW_LANES + lane];
    }
}

/* For utilities so high that they were cut short: measures all from the best. */
TW_INLINE void weigh_from_best(const tw_walker *walker, ministep *step)
{
    float best = 0;
    find_utilities(walker, step);
    for (size_t j = 0; j < step->width; j++) {
        best = step->signs[j] != 0 && walker->weights[j] > best ? walker->weights[j] : best;
    }
    for (size_t j = 0; j < step->width; j++) {
        walker->weights[j] -= best;
    }
    step->stay = power_of_two(-best);
    weigh(walker, step);
}

/* The lane in which the share runs out, and then the cell in that lane. */
TW_INLINE tw_node pick(const tw_walker *walker, const ministep *step, float share)
{
    if (share >= step->lane_ends[TW_LANES]) {
        return -1;
    }
    size_t lane = 0;
    for (size_t next = 1; next < TW_LANES; next++) {
        lane += step->lane_ends[next] <= share;
    }
    const float *running = walker->running + lane;
    const float most = running[step->width - TW_LANES] * (1 - FLT_EPSILON);
    share -= step->lane_ends[lane];
    share = share < most ? share : most;
    size_t first = 0;
    for (size_t count = step->width / TW_LANES; count > 1; count -= count / 2) {
        const size_t skipped = count / 2 * TW_LANES;
        first += skipped & -(size_t)(running[first + skipped - TW_LANES] <= share);
    }
    return (tw_node)(first + lane);
}

TW_INLINE float dot(const float *a, const float *b, size_t width)
{
    tw_floats even = {0};
    tw_floats odd = {0};
    size_t j = 0;
    for (; j + TW_LANES < width; j += TW_BLOCK) {
        even += TW_FLOATS(a + j) * TW_FLOATS(b + j);
        odd += TW_FLOATS(a + j + TW_LANES) * TW_FLOATS(b + j + TW_LANES);
    }
    if (j < width) {
        even += TW_FLOATS(a + j) * TW_FLOATS(b + j);
    }
    even += odd;
    return tw_floats_sum(&even);
}

/* Each effect's gain from the chosen option, less its expected gain. */
TW_INLINE void score(const tw_walker *walker, tw_effect_set *set, const ministep *step, tw_node alter)
{
    float *scores = tw_ledger_next(&set->ledger);
    const float toggles = step->lane_ends[TW_LANES];
    const float per_total = 1 / (toggles + step->stay);
    const size_t cell = alter < 0 ? 0 : (size_t)alter;
    const float sign = alter < 0 ? 0 : step->signs[cell];
    const float sign_surprise = sign - step->signed_total * per_total;
    const float toggle_surprise = sign * sign - toggles * per_total;
    for (size_t k = 0; k < set->count; k++) {
        const tw_option_gains *gains = &walker->gains[k];
        float surprise = gains->middle * sign_surprise + gains->half * toggle_surprise;
        if (gains->by_alter != NULL) {
            surprise +=
                sign * gains->by_alter[cell] - dot(walker->weights, gains->by_alter, step->width) * per_total;
        }
        scores[k] = surprise;
    }
}

/* Writes ego's own cells of the rows, or puts them back. */
TW_INLINE void mark_options(tw_walker *walker, const tw_mover *mover, tw_node ego, float *signs, float held,
                            float tied, float barred)
{
    const tw_neighbours *named = tw_net_neighbours(mover->net, TW_OUT, ego);
    tw_row_scatter(walker->held, named, held);
    tw_row_scatter(signs, named, tied);
    if (mover->course->frozen != NULL) {
        tw_row_scatter(signs, tw_net_neighbours(mover->course->frozen, TW_OUT, ego), barred);
    }
    signs[mover->seen->two_mode ? -1 : ego] = barred;
}

static const float *limit_options(tw_walker *walker, const tw_mover *mover, tw_node ego, const float *signs,
                                  size_t width)
{
    for (size_t j = 0; j < width; j++) {
        walker->allowed[j] = signs[j] != 0 && tw_may_toggle(walker, mover, ego, (tw_node)j) ? signs[j] : 0;
    }
    return walker->allowed;
}

TW_WIDELY_VECTORISED void tw_find_toggle_gains(tw_walker *walker, tw_mover *mover, tw_node ego)
{
    const tw_neighbours *named = tw_net_neighbours(mover->net, TW_OUT, ego);
    walker->scene.width = tw_row_width((size_t)mover->seen->alters);
    tw_row_scatter(walker->held, named, 1);
    gather_gains(walker, &mover->choices, ego, &(ministep){0});
    tw_row_scatter(walker->held, named, 0);
}

TW_WIDELY_VECTORISED tw_node tw_choose_alter(tw_walker *walker, tw_mover *mover, tw_node ego, bool scored,
                                             double uniform)
{
    const int64_t most = walker->model->spec.max_degree;
    const int direction = mover->course->direction;
    const bool may_add = direction >= 0 && (most == 0 || tw_net_degree(mover->net, TW_OUT, ego) < most);
    float *signs = may_add ? mover->open : walker->closed;
    ministep step = {.width = tw_whole_lanes((size_t)mover->seen->alters), .signs = signs, .stay = 1};
    walker->scene.width = tw_row_width(step.width);
    mark_options(walker, mover, ego, signs, 1, direction > 0 ? 0.0F : -1.0F, 0);
    if (TW_RARELY(mover->limited)) {
        step.signs = limit_options(walker, mover, ego, signs, step.width);
    }
    gather_gains(walker, &mover->choices, ego, &step);
    find_utilities(walker, &step);
    weigh(walker, &step);
    if (TW_RARELY(step.lane_ends[TW_LANES] > 0x1p63F)) {
        weigh_from_best(walker, &step);
    }
    const tw_node alter = pick(walker, &step, (float)(uniform * (step.lane_ends[TW_LANES] + step.stay)));
    if (scored) {
        score(walker, &mover->choices, &step, alter);
    }
    mark_options(walker, mover, ego, signs, 0, may_add, may_add);
    return alter;
}
