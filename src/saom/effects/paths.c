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

TW_INLINE void sum_bits(tw_nodes middles, const tw_net *net, tw_side side, bool both_sides, size_t words,
                        float *row, size_t width)
{
    tw_bit_sums sums = {0};
    for (const tw_node *h = middles.begin; h < middles.end; h++) {
        tw_bit_sums_add(&sums, net->rows[side] + (size_t)*h * words, words);
        if (both_sides) {
            tw_bit_sums_add(&sums, net->rows[tw_opposite(side)] + (size_t)*h * words, words);
        }
    }
    tw_bit_sums_write(&sums, words, NULL, row, width);
}

/* For each alter, the number of the middles that have it on that side, or on each of both. */
TW_INLINE void count_ends(const tw_scene *scene, tw_nodes middles, const tw_net *net, tw_side side,
                          bool both_sides, float *row)
{
    if (!tw_bit_sums_fit(net, 2 * (int)(middles.end - middles.begin))) {
        tw_row_clear(row, scene->width);
        for (const tw_node *h = middles.begin; h < middles.end; h++) {
            tw_row_add(row, net, side, *h, 1);
            if (both_sides) {
                tw_row_add(row, net, tw_opposite(side), *h, 1);
            }
        }
    } else if (net->words == 1) {
        sum_bits(middles, net, side, both_sides, 1, row, scene->width);
    } else {
        sum_bits(middles, net, side, both_sides, TW_ROW_STEP, row, scene->width);
    }
}

TW_VECTORISED void tw_count_ends(const tw_scene *scene, tw_nodes actors, const tw_net *net, float *row)
{
    count_ends(scene, actors, net, TW_OUT, false, row);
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

TW_WIDELY_VECTORISED tw_gains tw_path_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                            float *room)
{
    const leg first = leg_of(self, scene, 0);
    const leg second = leg_of(self, scene, 1);
    if (second.way == TW_MUTUAL) {
        spread(scene, first, second, ego, 1, room);
    } else {
        count_ends(scene, tw_alters_of(scene, first.net, first.way, ego), second.net, (tw_side)second.way,
                   false, room);
    }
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

/* The weight of one more path is 1 plus the ratio times the weight so far, so nothing is looked up. */
TW_VECTORISED tw_gains tw_geometric_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                          float *room)
{
    spread(scene, leg_of(self, scene, 0), leg_of(self, scene, 1), ego, (float)(self->weights[2] - 1), room);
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
    spread(scene, (leg){seen->net, (int)side}, (leg){seen->net, (int)tw_opposite(side)}, ego, 1, room);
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

tw_gains tw_link_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    const tw_net *net = tw_first(self, scene)->net;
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
