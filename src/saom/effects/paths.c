#include "saom/effects/paths.h"

#include "saom/effects/bit_sums.h"

typedef struct {
    const tw_net *net;
    int way;
} leg;

TW_INLINE leg leg_of(const tw_effect_factor *self, const tw_scene *scene, int number)
{
    const int bits = self->type->variant >> number * TW_LEG_SHIFT;
    return (leg){scene->variables[(bits & TW_IN_OTHER) != 0 ? self->first : self->own].net,
                 bits & TW_WAY_BITS};
}

/* Each path multiplies its end's cell by `keep` and adds 1. */
TW_INLINE void spread(const tw_scene *scene, leg first, leg second, tw_node ego, float keep, float *row)
{
    const tw_nodes middles = tw_alters_of(scene, first.net, first.way, ego);
    tw_row_clear(row, scene->width);
    for (const tw_node *h = middles.begin; h < middles.end; h++) {
        if (second.way != TW_MUTUAL) {
            tw_row_grow(row, tw_net_neighbours(second.net, (tw_side)second.way, *h), keep, 1);
            continue;
        }
        const tw_nodes ends = tw_side_of(second.net, TW_OUT, *h);
        for (const tw_node *j = ends.begin; j < ends.end; j++) {
            row[*j] = tw_net_has(second.net, *j, *h) ? row[*j] * keep + 1 : row[*j];
        }
    }
}

/* Of `words` from the word `first` of each row. */
TW_INLINE void sum_bits(tw_nodes middles, const tw_net *net, tw_side side, bool both_sides, size_t first,
                        size_t words, tw_bit_sums *sums)
{
    const size_t stride = words == 1 ? 1 : net->words;
    for (const tw_node *h = middles.begin; h < middles.end; h++) {
        tw_bit_sums_add(sums, net->rows[side] + (size_t)*h * stride + first, words);
        if (both_sides) {
            tw_bit_sums_add(sums, net->rows[tw_opposite(side)] + (size_t)*h * stride + first, words);
        }
    }
}

/* The columns from `first` on that so many words hold. */
TW_INLINE void count_stripe(tw_nodes middles, const tw_net *net, tw_side side, bool both_sides, size_t first,
                            size_t words, float *row, size_t width)
{
    tw_nodes some = {middles.begin, middles.begin};
    do {
        const ptrdiff_t left = middles.end - some.end;
        tw_bit_sums sums = {0};
        some = (tw_nodes){some.end, some.end + (left < TW_MOST_BIT_SUM / 2 ? left : TW_MOST_BIT_SUM / 2)};
        sum_bits(some, net, side, both_sides, first / 64, words, &sums);
        if (some.begin == middles.begin) {
            tw_bit_sums_write(&sums, words, NULL, 1, row + first, width - first);
        } else {
            tw_bit_sums_write(&sums, words, row + first, 1, row + first, width - first);
        }
    } while (some.end < middles.end);
}

TW_INLINE void count_by_bits(tw_nodes middles, const tw_net *net, tw_side side, bool both_sides, float *row,
                             size_t width)
{
    for (size_t first = 0; first < width; first += (size_t)64 * TW_ROW_STEP) {
        const size_t words = (width - first + 63) / 64;
        if (words <= 2) {
            count_stripe(middles, net, side, both_sides, first, 2, row, width);
        } else if (words == 3) {
            count_stripe(middles, net, side, both_sides, first, 3, row, width);
        } else {
            count_stripe(middles, net, side, both_sides, first, TW_ROW_STEP, row, width);
        }
    }
}

TW_VECTORISED static void count_many_ends(const tw_scene *scene, tw_nodes actors, const tw_net *net,
                                          tw_side side, bool both_sides, float *row)
{
    /* A list takes about as long for each tie as a row of bits does for 32 nodes. */
    if (net->words == TW_ROW_STEP ||
        (net->words != 0 && tw_mean_degree(net) * TW_CHUNK_BITS > net->frame.size)) {
        count_by_bits(actors, net, side, both_sides, row, scene->width);
        return;
    }
    tw_row_clear(row, scene->width);
    for (const tw_node *h = actors.begin; h < actors.end; h++) {
        tw_row_add(row, net, side, *h, 1);
        if (both_sides) {
            tw_row_add(row, net, tw_opposite(side), *h, 1);
        }
    }
}

/* Rows of one word are so quick that a call would count. */
TW_INLINE void count_ends(const tw_scene *scene, tw_nodes actors, const tw_net *net, tw_side side,
                          bool both_sides, float *row)
{
    if (net->words != 1) {
        count_many_ends(scene, actors, net, side, both_sides, row);
        return;
    }
    tw_bit_sums sums = {0};
    sum_bits(actors, net, side, both_sides, 0, 1, &sums);
    tw_bit_sums_write(&sums, 1, NULL, 1, row, scene->width);
}

TW_VECTORISED void tw_count_ends(const tw_scene *scene, tw_nodes actors, const tw_net *net, tw_side side,
                                 bool both_sides, float *row)
{
    count_ends(scene, actors, net, side, both_sides, row);
}

TW_INLINE int count_paths(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const leg first = leg_of(self, scene, 0);
    const leg second = leg_of(self, scene, 1);
    if (first.net == second.net && first.way != TW_MUTUAL && second.way != TW_MUTUAL) {
        return tw_net_count_common(first.net, (tw_side)first.way, ego, tw_opposite((tw_side)second.way),
                                   alter);
    }
    const tw_nodes middles = tw_alters_of(scene, first.net, first.way, ego);
    int count = 0;
    for (const tw_node *h = middles.begin; h < middles.end; h++) {
        count += tw_leads_to(second.net, second.way, *h, alter);
    }
    return count;
}

TW_VECTORISED static void count_mutual_paths(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                             float *row)
{
    const leg first = leg_of(self, scene, 0);
    const leg second = leg_of(self, scene, 1);
    if (second.way == TW_MUTUAL) {
        spread(scene, first, second, ego, 1, row);
    } else {
        tw_count_ends(scene, tw_alters_of(scene, first.net, first.way, ego), second.net, (tw_side)second.way,
                      false, row);
    }
}

TW_INLINE void count_paths_from(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *row)
{
    const leg first = leg_of(self, scene, 0);
    const leg second = leg_of(self, scene, 1);
    if (tw_variant_has(self, TW_MUTUAL | TW_MUTUAL << TW_LEG_SHIFT)) {
        count_mutual_paths(self, scene, ego, row);
    } else {
        count_ends(scene, tw_side_of(first.net, (tw_side)first.way, ego), second.net, (tw_side)second.way,
                   false, row);
    }
}

TW_VECTORISED tw_gains tw_path_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                     float *room)
{
    count_paths_from(self, scene, ego, room);
    if (self->parameter == 2) {
        for (size_t j = 0; j < tw_width(scene); j++) {
            room[j] = sqrtf(room[j]);
        }
    }
    return (tw_gains){.by_alter = room};
}

TW_VECTORISED double tw_path_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                 tw_node alter)
{
    return tw_root_of(self, count_paths(self, scene, ego, alter));
}

/* The weight of one more path is 1 plus the ratio times the weight so far. Where the paths outnumber the
 * alters, it is quicker to count them and look the weights up. */
TW_VECTORISED tw_gains tw_geometric_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                          float *room)
{
    const leg second = leg_of(self, scene, 1);
    if (second.net->words == 0 || !tw_is_dense(second.net)) {
        spread(scene, leg_of(self, scene, 0), second, ego, (float)(self->weights[2] - 1), room);
        return (tw_gains){.by_alter = room};
    }
    count_paths_from(self, scene, ego, room);
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = self->float_weights[(int)room[j]];
    }
    return (tw_gains){.by_alter = room};
}

TW_VECTORISED double tw_geometric_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                      tw_node alter)
{
    return self->weights[count_paths(self, scene, ego, alter)];
}

TW_VECTORISED tw_gains tw_both_paths_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                           float *room)
{
    count_ends(scene, tw_side_of(tw_own_net(self, scene), TW_OUT, ego), tw_first(self, scene)->net, TW_OUT,
               true, room);
    return (tw_gains){.by_alter = room};
}

TW_WIDELY_VECTORISED tw_gains tw_jaccard_gains(const tw_effect_factor *self, const tw_scene *scene,
                                               tw_node ego, float *restrict room)
{
    const tw_seen *seen = tw_first(self, scene);
    const tw_side side = (tw_side)tw_way_of(self);
    const float *degrees = seen->degrees[side];
    /* Where ego has nobody nothing is shared, and any divisor will do. */
    const float own = fmaxf(degrees[ego], 1);
    tw_count_ends(scene, tw_side_of(seen->net, side, ego), seen->net, tw_opposite(side), false, room);
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] /= own + degrees[j] - room[j];
    }
    return (tw_gains){.by_alter = room};
}

double tw_jaccard_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_net *net = tw_first(self, scene)->net;
    const tw_side side = (tw_side)tw_way_of(self);
    const double shared = tw_net_count_common(net, side, ego, side, alter);
    return shared > 0 ? shared / (tw_net_degree(net, side, ego) + tw_net_degree(net, side, alter) - shared)
                      : 0;
}

TW_VECTORISED tw_gains tw_link_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                     float *room)
{
    const tw_net *net = tw_first(self, scene)->net;
    if (tw_way_of(self) != TW_MUTUAL && net->words == 1) {
        const tw_node alone[] = {ego};
        count_ends(scene, (tw_nodes){alone, alone + 1}, net, (tw_side)tw_way_of(self), false, room);
        return (tw_gains){.by_alter = room};
    }
    tw_row_clear(room, scene->width);
    if (tw_way_of(self) != TW_MUTUAL) {
        tw_row_scatter(room, tw_net_neighbours(net, (tw_side)tw_way_of(self), ego), 1);
        return (tw_gains){.by_alter = room};
    }
    const tw_nodes named = tw_side_of(net, TW_OUT, ego);
    for (const tw_node *j = named.begin; j < named.end; j++) {
        room[*j] = tw_net_has(net, *j, ego);
    }
    return (tw_gains){.by_alter = room};
}

double tw_link_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    return tw_leads_to(tw_first(self, scene)->net, tw_way_of(self), ego, alter);
}

/* Three of the third's four ties are there, so both name it or it names both. */
TW_VECTORISED double tw_dense_triads(const tw_scene *scene, const tw_net *net, int least, tw_node i,
                                     tw_node j, double if_mutual)
{
    const int wanted = least - tw_ties_between(net, i, j);
    double count = 0;
    for (int side = TW_OUT; side <= TW_IN && wanted + side <= 4; side++) {
        const int back = (int)tw_opposite((tw_side)side);
        const int thirds = tw_net_list_common(net, (tw_side)side, i, (tw_side)side, j, scene->list);
        for (const tw_node *h = scene->list; h < scene->list + thirds; h++) {
            const bool mutual = tw_leads_to(net, back, i, *h);
            const int ties = 2 + mutual + tw_leads_to(net, back, j, *h);
            /* One with all four is met on both sides. */
            count += ties >= wanted && (side == TW_OUT || ties < 4) ? (mutual ? if_mutual : 1) : 0;
        }
    }
    return count;
}
