/* Degrees that count or weigh the ties by a covariate. */
#include "saom/effects/bit_sums.h"
#include "saom/effects/circle.h"
#include "saom/effects/paths.h"

enum { DIFFERENT = 4, EITHER_WAY = 8 };

static bool alter_is_missing(const tw_effect_factor *self, const tw_scene *scene, tw_node alter)
{
    return !scene->variables[self->own].two_mode && tw_first(self, scene)->missing[alter];
}

static double total_around(const tw_effect_factor *self, const tw_scene *scene, tw_node alter)
{
    return tw_circle_of(self, scene, (tw_side)tw_way_of(self), alter).sum;
}

static double popularity_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)ego;
    return alter_is_missing(self, scene, alter) ? 0 : tw_root_of(self, total_around(self, scene, alter));
}

TW_WIDELY_VECTORISED static tw_gains popularity_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                      tw_node ego, float *restrict room)
{
    tw_gains gains = tw_gains_of_summaries(self, scene, ego, room);
    gains.absent = tw_way_of(self) == TW_IN ? tw_first(self, scene)->row[ego] : 0;
    if (self->parameter != 2) {
        return gains;
    }
    const float *held = scene->held;
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = sqrtf(gains.by_alter[j] + gains.absent * (1 - held[j]));
    }
    return (tw_gains){.by_alter = room};
}

static double activity_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    return alter_is_missing(self, scene, alter) ? 0 : tw_root_of(self, total_around(self, scene, ego));
}

/* Ego's statistic is its outdegree times the sum of its alters' values, or times the root of that. */
TW_WIDELY_VECTORISED static tw_gains out_activity_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                        tw_node ego, float *restrict room)
{
    const tw_circle named = tw_circle_of(self, scene, TW_OUT, ego);
    const float *values = tw_first(self, scene)->row;
    const float *held = scene->held;
    if (self->parameter == 2) {
        const float sum = (float)named.sum;
        const float now = (float)named.degree * sqrtf(sum);
        for (size_t j = 0; j < tw_width(scene); j++) {
            room[j] = (float)(named.degree + 1) * sqrtf(sum + values[j]) - now;
        }
        /* In doubles, since the root would magnify what rounding leaves of a sum that should be 0. */
        const tw_nodes alters = tw_side_of(tw_own_net(self, scene), TW_OUT, ego);
        for (const tw_node *j = alters.begin; j < alters.end; j++) {
            room[*j] = now - (float)((named.degree - 1) *
                                     sqrt(fmax(named.sum - tw_first(self, scene)->values[*j], 0)));
        }
        return (tw_gains){.by_alter = room};
    }
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = values[j] * ((float)named.degree + 1 - 2 * held[j]);
    }
    return (tw_gains){room, (float)named.sum, (float)named.sum};
}

static double squared_sum_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_seen *scores = tw_first(self, scene);
    return scores->missing[alter] ? 0 : scores->values[alter] * tw_circle_of(self, scene, TW_OUT, ego).sum;
}

TW_WIDELY_VECTORISED static tw_gains squared_sum_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                       tw_node ego, float *restrict room)
{
    const float twice = (float)(2 * tw_circle_of(self, scene, TW_OUT, ego).sum);
    const float *values = tw_first(self, scene)->row;
    const float *held = scene->held;
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = values[j] * (twice + values[j] * (1 - 2 * held[j]));
    }
    return (tw_gains){.by_alter = room};
}

/* Those on that side of i who have the value of `model`, or with DIFFERENT another. */
TW_INLINE int count_like(const tw_effect_factor *self, const tw_scene *scene, tw_side side, tw_node i,
                         tw_node model)
{
    const tw_nodes others = tw_side_of(tw_own_net(self, scene), side, i);
    int count = 0;
    for (const tw_node *h = others.begin; h < others.end; h++) {
        count += tw_scores_match(tw_first(self, scene), !tw_variant_has(self, DIFFERENT), model, *h);
    }
    return count;
}

static double like_popularity_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                  tw_node alter)
{
    const bool adds_ego =
        tw_scores_match(tw_first(self, scene), !tw_variant_has(self, DIFFERENT), ego, ego) &&
        !tw_net_has(tw_own_net(self, scene), ego, alter);
    return self->weights[count_like(self, scene, TW_IN, alter, ego) + adds_ego];
}

/* The alter's indegree from each of the first few values. */
static void count_by_value(const tw_effect_factor *self, const tw_scene *scene, tw_node alter, float *memo)
{
    const float *ranks = tw_first(self, scene)->ranks;
    const tw_nodes naming = tw_side_of(tw_own_net(self, scene), TW_IN, alter);
    int counts[TW_MEMO_ROWS + 1] = {0};
    for (const tw_node *h = naming.begin; h < naming.end; h++) {
        counts[ranks[*h] < TW_MEMO_ROWS ? (int)ranks[*h] : TW_MEMO_ROWS]++;
    }
    for (size_t value = 0; value < TW_MEMO_ROWS; value++) {
        memo[value * scene->width + (size_t)alter] = (float)counts[value];
    }
}

/* Each alter's indegree from ego's value. On a small graph, adding rows of bits beats keeping the counts. */
TW_INLINE void count_like_ego(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *row)
{
    const tw_net *net = tw_own_net(self, scene);
    const float *ranks = tw_first(self, scene)->ranks;
    const float own = ranks[ego];
    if (!tw_bit_sums_fit(net, 2 * scene->actors) && own < TW_MEMO_ROWS) {
        memcpy(row, tw_renew_memo(self, scene, count_by_value) + (size_t)own * scene->width,
               scene->width * sizeof *row);
        return;
    }
    tw_node *end = scene->list;
    for (tw_node h = 0; h < scene->actors; h++) {
        *end = h;
        end += ranks[h] == own;
    }
    tw_count_ends(scene, (tw_nodes){scene->list, end}, net, TW_OUT, false, row);
}

/* Counts the ties from those with ego's value; the other ties are the rest of the indegree. */
TW_WIDELY_VECTORISED static tw_gains
like_popularity_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *restrict room)
{
    const float *degrees = scene->variables[self->own].degrees[TW_IN];
    const float *held = scene->held;
    const bool different = tw_variant_has(self, DIFFERENT);
    const bool root = self->parameter == 2;
    count_like_ego(self, scene, ego, room);
    for (size_t j = 0; j < tw_width(scene); j++) {
        const float count = different ? degrees[j] - room[j] : room[j] + 1 - held[j];
        room[j] = root ? sqrtf(count) : count;
    }
    return (tw_gains){.by_alter = room};
}

static double like_activity_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                tw_node alter)
{
    const bool counts = tw_scores_match(tw_first(self, scene), !tw_variant_has(self, DIFFERENT), ego, alter);
    return counts ? self->weights[count_like(self, scene, TW_OUT, ego, ego)] : 0;
}

TW_WIDELY_VECTORISED static tw_gains like_activity_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                         tw_node ego, float *restrict room)
{
    const int count = count_like(self, scene, TW_OUT, ego, ego);
    const double now = count * self->weights[count];
    const float adding = (float)((count + 1) * self->weights[count + 1] - now);
    const float keeping = count > 0 ? (float)(now - (count - 1) * self->weights[count - 1]) : 0;
    const float *ranks = tw_first(self, scene)->ranks;
    const float *held = scene->held;
    const float own = ranks[ego];
    const int equal = !tw_variant_has(self, DIFFERENT);
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = (float)((ranks[j] == own) == equal) * (held[j] != 0 ? keeping : adding);
    }
    return (tw_gains){.by_alter = room};
}

static double alike_alters_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                               tw_node alter)
{
    return count_like(self, scene, TW_OUT, ego, alter);
}

TW_WIDELY_VECTORISED static tw_gains alike_alters_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                        tw_node ego, float *restrict room)
{
    const float *ranks = tw_first(self, scene)->ranks;
    const tw_nodes named = tw_side_of(tw_own_net(self, scene), TW_OUT, ego);
    tw_row_clear(room, scene->width);
    for (const tw_node *h = named.begin; h < named.end; h++) {
        const float rank = ranks[*h];
        for (size_t j = 0; j < tw_width(scene); j++) {
            room[j] += ranks[j] == rank ? 2.0F : 0.0F;
        }
    }
    return (tw_gains){room, 1, -1};
}

/* Of an outdegree from ego's value, rounded down. With EITHER_WAY, falling short counts as well. */
static double excess(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, int more)
{
    const double over = tw_net_degree(tw_own_net(self, scene), TW_OUT, ego) + more -
                        floor(tw_first(self, scene)->values[ego]);
    return tw_variant_has(self, EITHER_WAY) ? fabs(over) : fmax(over, 0);
}

static double excess_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return tw_first(self, scene)->missing[ego] ? 0 : excess(self, scene, ego, 0);
}

static tw_gains excess_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    (void)room;
    const double now = excess(self, scene, ego, 0);
    return (tw_gains){NULL, (float)(excess(self, scene, ego, 1) - now),
                      (float)(now - excess(self, scene, ego, -1))};
}

#define ROOT_OF_TOTAL                                                                                        \
    .parameter = {.doc = "1 for the total, 2 for its square root, which needs an uncentered covariate.",     \
                  1,                                                                                         \
                  1,                                                                                         \
                  2,                                                                                         \
                  true,                                                                                      \
                  true}
#define LIKE_POPULARITY(bits)                                                                                \
    .variant = (bits), .gains = like_popularity_gains, .keeps_rows = true, .tie = like_popularity_tie,       \
    .scope = TW_OF_PAIR
#define POPULARITY(side)                                                                                     \
    .variant = (side), .gains = popularity_gains, .summary = total_around, .tie = popularity_tie,            \
    .scope = TW_OF_PAIR
#define ROOTED TW_ROOT_PARAMETER(1), .weight = tw_root_weight
#define LIKE_ACTIVITY(bits) .variant = (bits), .gains = like_activity_gains, .tie = like_activity_tie, ROOTED
#define EXCESS(bits) .variant = (bits), .gains = excess_gains, .actor = excess_actor

static const tw_effect_type types[] = {
    TW_EFFECT("inPopX", TW_TAKES_SCORES, TW_FOR_NETWORKS, "The total value of those who name the alter.",
              POPULARITY(TW_IN), ROOT_OF_TOTAL),
    TW_EFFECT("outPopX", TW_TAKES_SCORES, TW_FOR_ONE_MODE, "The total value of those whom the alter names.",
              POPULARITY(TW_OUT), ROOT_OF_TOTAL),
    TW_EFFECT("inActX", TW_TAKES_SCORES, TW_FOR_DIRECTED,
              "The total value of those who name ego, for each tie.", .variant = TW_IN,
              .gains = tw_gains_of_any_tie, .tie = activity_tie, .scope = TW_OF_EGO, ROOT_OF_TOTAL),
    TW_EFFECT("outActX", TW_TAKES_ALTER_SCORES, TW_FOR_NETWORKS,
              "The total value of those whom ego names, for each tie.", .gains = out_activity_gains,
              .tie = activity_tie, ROOT_OF_TOTAL),
    TW_EFFECT("altXOutAct", TW_TAKES_ALTER_SCORES, TW_FOR_NETWORKS,
              "The square of the total value of those whom ego names.", .gains = squared_sum_gains,
              .tie = squared_sum_tie),
    TW_EFFECT("sameXInPop", TW_TAKES_CATEGORIES, TW_FOR_NETWORKS,
              "The alter's indegree from actors with ego's value.", LIKE_POPULARITY(0), ROOTED),
    TW_EFFECT("diffXInPop", TW_TAKES_CATEGORIES, TW_FOR_NETWORKS,
              "The alter's indegree from actors with another value than ego.", LIKE_POPULARITY(DIFFERENT),
              ROOTED),
    TW_EFFECT("sameXOutAct", TW_TAKES_CATEGORIES, TW_FOR_ONE_MODE,
              "The squared number of ego's ties to actors with its value.", LIKE_ACTIVITY(0)),
    TW_EFFECT("diffXOutAct", TW_TAKES_CATEGORIES, TW_FOR_ONE_MODE,
              "The squared number of ego's ties to actors with another value.", LIKE_ACTIVITY(DIFFERENT)),
    TW_EFFECT("homXOutAct", TW_TAKES_ALTER_CATEGORIES, TW_FOR_NETWORKS,
              "For each value, the squared number of ego's ties to alters who have it.",
              .gains = alike_alters_gains, .tie = alike_alters_tie),
    TW_EFFECT("degAbsDiffX", TW_TAKES_SCORES, TW_FOR_NETWORKS,
              "How far ego's outdegree is from its value, rounded down.", EXCESS(EITHER_WAY)),
    TW_EFFECT("degPosDiffX", TW_TAKES_SCORES, TW_FOR_NETWORKS,
              "How far ego's outdegree is above its value, rounded down.", EXCESS(0)),
};

TW_EFFECT_FAMILY(tw_covariate_degree_effects, "Degrees by covariate", types);
