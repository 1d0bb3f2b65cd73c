/* Eight floats at a time. Sums over them keep one order on every processor. */
#ifndef TW_SAOM_LANES_H
#define TW_SAOM_LANES_H

#include "graph/net.h"

typedef float tw_floats __attribute__((vector_size(TW_LANES * sizeof(float)), may_alias));

#define TW_FLOATS(address) (*(tw_floats *)(address))

TW_INLINE size_t tw_whole_lanes(size_t count)
{
    return (count + TW_LANES - 1) & ~(size_t)(TW_LANES - 1);
}

TW_INLINE float tw_floats_sum(const tw_floats *all)
{
    typedef float four __attribute__((vector_size(4 * sizeof(float))));
    const tw_floats v = *all;
    four sum = (four){v[0], v[1], v[2], v[3]} + (four){v[4], v[5], v[6], v[7]};
    sum += (four){sum[2], sum[3], sum[2], sum[3]};
    return sum[0] + sum[1];
}

/* Each lane gets the sum of those up to it. */
TW_INLINE void tw_floats_accumulate(const tw_floats *all, tw_floats *out)
{
    tw_floats v = *all;
    v += (tw_floats)((tw_lanes)(tw_floats){v[0], v[0], v[2], v[2], v[4], v[4], v[6], v[6]} &
                     (tw_lanes){0, -1, 0, -1, 0, -1, 0, -1});
    v += (tw_floats)((tw_lanes)(tw_floats){v[1], v[1], v[1], v[1], v[5], v[5], v[5], v[5]} &
                     (tw_lanes){0, 0, -1, -1, 0, 0, -1, -1});
    *out = v + (tw_floats)((tw_lanes)(v[3] - (tw_floats){0}) & (tw_lanes){0, 0, 0, 0, -1, -1, -1, -1});
}

#endif
