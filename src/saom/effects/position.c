/* Ego's position beyond its own triads: whom it reaches, between whom it stands, and whom it resembles. */
#include "saom/effects/bit_sums.h"
#include "saom/effects/paths.h"

/* The way is that of the second step. */
enum { UNTIED_ONLY = 4 };

/* Added to the count of an actor who cannot be reached. Above any count, and exact in a float. */
static const float BARRED = -0x1p20F;

/* Counts the two-paths to each actor in the first spare row, and lists those reached who are not barred. */
TW_INLINE tw_nodes find_reached(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes named = tw_side_of(net, TW_OUT, ego);
    float *counts = scene->spare[0];
    tw_node *end = scene->list;
    tw_row_clear(counts, tw_row_width((size_t)net->frame.size));
    if (tw_variant_has(self, UNTIED_ONLY)) {
        tw_row_scatter(counts, tw_net_neighbours(net, TW_OUT, ego), BARRED);
    }
    counts[ego] = BARRED;
    for (const tw_node *h = named.begin; h < named.end; h++) {
        const tw_nodes ends = tw_side_of(net, (tw_side)tw_way_of(self), *h);
        for (const tw_node *k = ends.begin; k < ends.end; k++) {
            *end = *k;
            end += counts[*k]++ == 0;
        }
    }
    return (tw_nodes){scene->list, end};
}

/* Ego's statistic is the sum over others of the weight of its two-paths to them. A new tie to j gains the
 * first weight for each of j's neighbours, which is then put right for those who are barred or reached
 * already. */
TW_WIDELY_VECTORISED static tw_gains reach_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                 tw_node ego, float *restrict room)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_side onward = (tw_side)tw_way_of(self);
    const tw_side back = tw_opposite(onward);
    const bool untied_only = tw_variant_has(self, UNTIED_ONLY);
    const float *weights = self->float_weights;
    const float *degrees = scene->variables[self->own].degrees[onward];
    const float *counts = scene->spare[0];
    const tw_nodes reached = find_reached(self, scene, ego);
    const tw_nodes named = tw_side_of(net, TW_OUT, ego);
    const float first = weights[1];
    tw_row_clear(room, 0);
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = first * degrees[j];
    }
    tw_row_add(room, net, back, ego, -first);
    for (const tw_node *k = reached.begin; k < reached.end; k++) {
        const int paths = (int)counts[*k];
        tw_row_add(room, net, back, *k, weights[paths + 1] - weights[paths] - first);
        if (untied_only) {
            room[*k] -= weights[paths];
        }
    }
    for (const tw_node *h = named.begin; h < named.end && untied_only; h++) {
        tw_row_add(room, net, back, *h, -first);
    }
    for (const tw_node *h = named.begin; h < named.end; h++) {
        const tw_nodes ends = tw_side_of(net, onward, *h);
        float gain = untied_only ? -weights[(int)(counts[*h] - BARRED)] : 0;
        for (const tw_node *k = ends.begin; k < ends.end; k++) {
            const int paths = (int)counts[*k];
            gain += weights[paths > 0 ? paths : 0] - weights[paths > 0 ? paths - 1 : 0];
        }
        room[*h] = gain;
    }
    return (tw_gains){.by_alter = room};
}

typedef struct {
    uint64_t once[TW_ROW_STEP], twice[TW_ROW_STEP]; /* who is reached by at least so many two-paths */
    uint64_t barred[TW_ROW_STEP];                   /* ego and its alters */
} reach_bits;

/* `words` is the number that the nodes fill. */
TW_INLINE const uint64_t *row_bits(const tw_net *net, tw_side side, size_t node, size_t words)
{
    return net->rows[side] + node * (words == 1 ? 1 : TW_ROW_STEP);
}

TW_INLINE void find_reach_bits(const tw_net *net, tw_node ego, size_t words, reach_bits *out)
{
    const tw_nodes named = tw_side_of(net, TW_OUT, ego);
    for (size_t w = 0; w < words; w++) {
        out->once[w] = out->twice[w] = 0;
        out->barred[w] = row_bits(net, TW_OUT, (size_t)ego, words)[w] | (uint64_t)(w == (size_t)ego / 64)
                                                                            << (ego & 63);
    }
    for (const tw_node *h = named.begin; h < named.end; h++) {
        for (size_t w = 0; w < words; w++) {
            const uint64_t ends = row_bits(net, TW_OUT, (size_t)*h, words)[w];
            out->twice[w] |= out->once[w] & ends;
            out->once[w] |= ends;
        }
    }
}

/* A new tie brings in the alter's neighbours who are neither reached nor barred; one that is there, those
 * whom it alone reaches. Either way the alter is not at distance two itself. */
TW_INLINE void distance_two_from_bits(const tw_seen *own, tw_node ego, size_t words, float *row, size_t width)
{
    const tw_net *net = own->net;
    const tw_nodes named = tw_side_of(net, TW_OUT, ego);
    reach_bits reach;
    tw_bit_sums sums = {0};
    find_reach_bits(net, ego, words, &reach);
    tw_bit_sums_add(&sums, reach.once, words);
    for (size_t w = 0; w < words; w++) {
        for (uint64_t left = reach.once[w] | reach.barred[w]; left != 0; left &= left - 1) {
            tw_bit_sums_add(&sums, row_bits(net, TW_IN, 64 * w + (size_t)__builtin_ctzll(left), words),
                            words);
        }
    }
    tw_bit_sums_write(&sums, words, own->degrees[TW_OUT], -1, row, width);
    for (const tw_node *h = named.begin; h < named.end; h++) {
        int gain = -(int)(reach.once[(size_t)*h / 64] >> (*h & 63) & 1);
        for (size_t w = 0; w < words; w++) {
            gain += __builtin_popcountll(row_bits(net, TW_OUT, (size_t)*h, words)[w] &
                                         ~(reach.twice[w] | reach.barred[w]));
        }
        row[*h] = (float)gain;
    }
}

TW_VECTORISED static tw_gains distance_two_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                 tw_node ego, float *room)
{
    const tw_seen *own = &scene->variables[self->own];
    if (!tw_bit_sums_fit(own->net, scene->actors)) {
        return reach_gains(self, scene, ego, room);
    }
    if (own->net->words == 1) {
        distance_two_from_bits(own, ego, 1, room, scene->width);
    } else if (own->net->frame.size <= 2 * 64) {
        distance_two_from_bits(own, ego, 2, room, scene->width);
    } else if (own->net->frame.size <= 3 * 64) {
        distance_two_from_bits(own, ego, 3, room, scene->width);
    } else {
        distance_two_from_bits(own, ego, TW_ROW_STEP, room, scene->width);
    }
    return (tw_gains){.by_alter = room};
}

static double reach_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_seen *own = &scene->variables[self->own];
    const bool untied_only = tw_variant_has(self, UNTIED_ONLY);
    const tw_net *unknown = untied_only ? own->missing_ties : NULL;
    const tw_nodes reached = find_reached(self, scene, ego);
    double sum = 0;
    for (const tw_node *k = reached.begin; k < reached.end; k++) {
        sum += unknown != NULL && tw_net_has(unknown, ego, *k) ? 0 : self->weights[(int)scene->spare[0][*k]];
    }
    return untied_only && !own->net->frame.directed ? sum / 2 : sum;
}

static double once(int count, double parameter)
{
    (void)parameter;
    return count >= 1;
}

static double twice(int count, double parameter)
{
    (void)parameter;
    return count >= 2;
}

TW_WIDELY_VECTORISED static tw_gains between_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                   tw_node ego, float *room)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes naming = tw_side_of(net, TW_IN, ego);
    const float all = (float)(naming.end - naming.begin);
    tw_count_ends(scene, naming, net, TW_OUT, false, room);
    tw_row_add(room, net, TW_IN, ego, 1);
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = all - room[j];
    }
    return (tw_gains){.by_alter = room};
}

/* The third actors on that side of a and not of b, apart from those for whom that is not known. */
TW_VECTORISED static int unshared(const tw_seen *own, tw_side side, tw_node a, tw_node b)
{
    const tw_net *net = own->net;
    int count = tw_net_degree(net, side, a) - tw_leads_to(net, (int)side, a, b) -
                tw_net_count_common(net, side, a, side, b);
    if (own->missing_ties != NULL) {
        const tw_nodes thirds = tw_side_of(net, side, a);
        for (const tw_node *h = thirds.begin; h < thirds.end; h++) {
            count -= tw_leads_to(own->missing_ties, (int)side, b, *h) && !tw_leads_to(net, (int)side, b, *h);
        }
    }
    return count;
}

static double between_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    return unshared(&scene->variables[self->own], TW_IN, ego, alter);
}

static double equivalence_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_seen *own = &scene->variables[self->own];
    const tw_side side = (tw_side)tw_way_of(self);
    const tw_net *unknown = own->missing_ties;
    int thirds = scene->actors - 2;
    if (unknown != NULL) {
        thirds -= tw_net_degree(unknown, side, ego) + tw_net_degree(unknown, side, alter) -
                  tw_net_count_common(unknown, side, ego, side, alter) - tw_ties_between(unknown, ego, alter);
    }
    return thirds * self->centres[scene->group] - unshared(own, side, ego, alter) -
           unshared(own, side, alter, ego);
}

/* Of outgoing ties, the new one also changes how ego compares with its other alters. */
TW_WIDELY_VECTORISED static tw_gains equivalence_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                       tw_node ego, float *restrict room)
{
    const tw_seen *own = &scene->variables[self->own];
    const tw_side side = (tw_side)tw_way_of(self);
    const float *degrees = own->degrees[side];
    const tw_nodes thirds = tw_side_of(own->net, side, ego);
    tw_count_ends(scene, thirds, own->net, TW_OUT, side == TW_OUT, room);
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = 2 * room[j] - degrees[j];
    }
    tw_row_add(room, own->net, TW_IN, ego, 1);
    const float times = side == TW_OUT ? 2 : 1;
    const float absent = (float)((scene->actors - 2) * self->centres[scene->group]) - times * degrees[ego];
    return (tw_gains){room, absent, absent + times};
}

/* Whether k can be the actor opposite ego in a four-cycle. */
static bool opposes(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node k)
{
    return k != ego && (self->first == self->own || tw_scores_match(tw_first(self, scene), true, ego, k));
}

/* From each tie's three-paths to what it adds to the root of ego's number of four-cycles. */
TW_WIDELY_VECTORISED static void root_cycles(const tw_scene *scene, tw_nodes named, float *restrict row)
{
    const float *held = scene->held;
    float cycles = 0;
    for (const tw_node *h = named.begin; h < named.end; h++) {
        cycles += row[*h] / 2;
    }
    for (size_t j = 0; j < tw_width(scene); j++) {
        const float without = cycles - held[j] * row[j];
        row[j] = sqrtf(without + row[j]) - sqrtf(without);
    }
}

/* The three-paths i->h<-k->j. All those through one k are added at once. */
static tw_gains four_cycle_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                 float *room)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes named = tw_side_of(net, TW_OUT, ego);
    float *shared = scene->spare[0];
    tw_node *opposite = scene->list;
    tw_row_clear(room, scene->width);
    tw_row_clear(shared, tw_row_width((size_t)net->frame.size));
    for (const tw_node *h = named.begin; h < named.end; h++) {
        const tw_nodes naming = tw_side_of(net, TW_IN, *h);
        int count = 0;
        for (const tw_node *k = naming.begin; k < naming.end; k++) {
            if (opposes(self, scene, ego, *k)) {
                *opposite = *k;
                opposite += shared[*k]++ == 0;
                count++;
            }
        }
        room[*h] = (float)-count;
    }
    for (const tw_node *k = scene->list; k < opposite; k++) {
        tw_row_add(room, net, TW_OUT, *k, shared[*k]);
    }
    if (self->parameter == 2) {
        root_cycles(scene, named, room);
    }
    return (tw_gains){.by_alter = room};
}

TW_VECTORISED static double four_cycle_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                           tw_node alter)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes naming = tw_side_of(net, TW_IN, alter);
    const int itself = tw_net_has(net, ego, alter);
    double paths = 0;
    for (const tw_node *k = naming.begin; k < naming.end; k++) {
        paths +=
            opposes(self, scene, ego, *k) ? tw_net_count_common(net, TW_OUT, ego, TW_OUT, *k) - itself : 0;
    }
    return self->parameter == 2 ? sqrt(paths) / 2 : paths / 4;
}

#define REACH(bits) .variant = (bits), .gains = reach_gains, .actor = reach_actor
#define EQUIVALENCE(side) .variant = (side), .gains = equivalence_gains, .tie = equivalence_tie
#define FOUR_CYCLES .gains = four_cycle_gains, .tie = four_cycle_tie

static const tw_effect_type types[] = {
    TW_EFFECT("nbrDist2", TW_TAKES_NOTHING, TW_FOR_ONE_MODE,
              "Actors at distance two from ego. A negative coefficient means closure.",
              .variant = TW_OUT | UNTIED_ONLY, .gains = distance_two_gains, .actor = reach_actor,
              .weight = once),
    TW_EFFECT("nbrDist2twice", TW_TAKES_NOTHING, TW_FOR_ONE_MODE,
              "Actors whom ego does not name but reaches by at least two two-paths.",
              REACH(TW_OUT | UNTIED_ONLY), .weight = twice),
    TW_EFFECT("gwdspFF", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Two-paths from ego to each other actor, each further one counting for less.", REACH(TW_OUT),
              TW_DECAY_PARAMETER),
    TW_EFFECT("gwdspFB", TW_TAKES_NOTHING, TW_FOR_DIRECTED | TW_FOR_TWO_MODE,
              "Choices that ego shares with each other actor, each further one counting for less.",
              REACH(TW_IN), TW_DECAY_PARAMETER),
    TW_EFFECT("between", TW_TAKES_NOTHING, TW_FOR_ONE_MODE,
              "Brokerage: paths h->i->j with no tie from h to j.", .gains = between_gains,
              .tie = between_tie),
    TW_EFFECT("balance", TW_TAKES_NOTHING, TW_FOR_ONE_MODE,
              "Ties to actors who make the same choices as ego, centred.", EQUIVALENCE(TW_OUT),
              .centre = tw_mean_choice_difference),
    TW_EFFECT("inStructEq", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Ties to actors who are named by the same others as ego, centred.", EQUIVALENCE(TW_IN),
              .centre = tw_mean_chooser_difference, .scope = TW_OF_PAIR),
    TW_EFFECT("Jout", TW_TAKES_NOTHING, TW_FOR_ONE_MODE,
              "The Jaccard overlap of those whom ego and alter name.", TW_JACCARD(TW_OUT)),
    TW_EFFECT("Jin", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "The Jaccard overlap of those who name ego and alter.", TW_JACCARD(TW_IN)),
    TW_EFFECT("cycle4", TW_TAKES_NOTHING, TW_FOR_NETWORKS,
              "Four-cycles: ego and another actor make the same two choices.", FOUR_CYCLES,
              TW_ROOT_PARAMETER(1)),
    TW_EFFECT("sharedPop", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Shared popularity: another name for cycle4 in a directed network.", FOUR_CYCLES,
              TW_ROOT_PARAMETER(1)),
    TW_EFFECT("sameXCycle4", TW_TAKES_CATEGORIES, TW_FOR_NETWORKS,
              "Four-cycles in which the other chooser has the same value as ego.", FOUR_CYCLES),
};

TW_EFFECT_FAMILY(tw_position_effects, "Reach, brokerage and equivalence", types);
