/* What the families of effects share: how an entry is written, and small steps on rows and neighbours.
 *
 * In comments, i is ego, j the alter whose tie is weighed, and h a third actor. */
#ifndef TW_SAOM_EFFECTS_SHAPES_H
#define TW_SAOM_EFFECTS_SHAPES_H

#include <math.h>

#include "saom/effect.h"

/* `takes` is one of the TW_TAKES macros, which give the arguments and the example. */
#define TW_EFFECT(title, takes, kinds, help, ...)                                                            \
    {                                                                                                        \
        .name = title, takes(title), .variables = kinds, .doc = help, __VA_ARGS__                            \
    }
#define TW_TAKES_NOTHING(title) .example = title
#define TW_TAKES_SCORES(title) .example = title "('age')", .arguments = {TW_ACTOR_SCORES}
#define TW_TAKES_ALTER_SCORES(title) .example = title "('age')", .arguments = {TW_ALTER_SCORES}
#define TW_TAKES_CATEGORIES(title) .example = title "('sex')", .arguments = {TW_ACTOR_CATEGORIES}
#define TW_TAKES_ALTER_CATEGORIES(title) .example = title "('sex')", .arguments = {TW_ALTER_CATEGORIES}
#define TW_TAKES_PAIRS(title) .example = title "('distance')", .arguments = {TW_PAIR_VALUES}
#define TW_TAKES_ANY_NETWORK(title) .example = title "('friendship')", .arguments = {TW_OTHER_NETWORK}
#define TW_TAKES_ONE_MODE(title) TW_TAKES_ANY_NETWORK(title), .other_networks = TW_FOR_ONE_MODE
#define TW_TAKES_SAME_MODES(title)                                                                           \
    .example = title "('clubs')", .arguments = {TW_OTHER_NETWORK}, .other_networks = TW_FOR_TWO_MODE
#define TW_TAKES_DIRECTED(title) TW_TAKES_ANY_NETWORK(title), .other_networks = TW_FOR_DIRECTED
#define TW_TAKES_SCORES_AND_NETWORK(title)                                                                   \
    .example = title "('age', 'friendship')", .arguments = {TW_ACTOR_SCORES, TW_OTHER_NETWORK},              \
    .other_networks = TW_FOR_ONE_MODE

#define TW_ROOT_PARAMETER(usual)                                                                             \
    .parameter = {.doc = "1 for plain counts, 2 for their square roots.", usual, 1, 2, true}
#define TW_DECAY_PARAMETER                                                                                   \
    .parameter = {.doc = "100 times the decay: the higher, the more that further partners add.",             \
                  69,                                                                                        \
                  0,                                                                                         \
                  1000,                                                                                      \
                  false},                                                                                    \
    .weight = tw_geometric_weight
#define TW_DENSE_PARAMETER .parameter = {.doc = "How many of its six ties make a triad dense.", 5, 5, 6, true}

#define TW_EFFECT_FAMILY(symbol, title, types) const tw_effect_family symbol = {title, types, TW_COUNT(types)}

/* 1 + r + ... + r^(count - 1), with r = 1 - exp(-parameter / 100). */
double tw_geometric_weight(int count, double parameter);
/* The count, or its root if the parameter is 2. */
double tw_root_weight(int count, double parameter);

/* Means over the observed waves. The last two are of the differences that balance and inStructEq add up. */
tw_status tw_mean_outdegree(const tw_network *network, double *out);
tw_status tw_mean_indegree(const tw_network *network, double *out);
tw_status tw_mean_choice_difference(const tw_network *network, double *out);
tw_status tw_mean_chooser_difference(const tw_network *network, double *out);

TW_INLINE const tw_net *tw_own_net(const tw_effect_factor *self, const tw_scene *scene)
{
    return scene->variables[self->own].net;
}

TW_INLINE const tw_seen *tw_first(const tw_effect_factor *self, const tw_scene *scene)
{
    return &scene->variables[self->first];
}

TW_INLINE double tw_root_of(const tw_effect_factor *self, double count)
{
    return self->parameter == 2 ? sqrt(count) : count;
}

/* A way from an actor to others is a tw_side or this. A variant keeps its way in the lowest bits. */
enum { TW_MUTUAL = 2, TW_WAY_BITS = 3 };

TW_INLINE int tw_way_of(const tw_effect_factor *self)
{
    return self->type->variant & TW_WAY_BITS;
}

TW_INLINE bool tw_variant_has(const tw_effect_factor *self, int bits)
{
    return (self->type->variant & bits) != 0;
}

TW_INLINE tw_side tw_opposite(tw_side side)
{
    return side == TW_OUT ? TW_IN : TW_OUT;
}

TW_INLINE bool tw_leads_to(const tw_net *net, int way, tw_node from, tw_node to)
{
    return (way == TW_IN || tw_net_has(net, from, to)) && (way == TW_OUT || tw_net_has(net, to, from));
}

TW_INLINE int tw_way_degree(const tw_net *net, int way, tw_node i)
{
    return way == TW_MUTUAL ? tw_net_count_common(net, TW_OUT, i, TW_IN, i)
                            : tw_net_degree(net, (tw_side)way, i);
}

TW_INLINE double tw_mean_degree(const tw_net *net)
{
    return (double)net->ties * (net->frame.directed ? 1 : 2) / net->frame.size;
}

/* Whether an actor has more two-paths than there are actors. */
TW_INLINE bool tw_is_dense(const tw_net *net)
{
    return tw_mean_degree(net) * tw_mean_degree(net) > net->frame.size;
}

typedef struct {
    const tw_node *begin, *end;
} tw_nodes;

TW_INLINE tw_nodes tw_side_of(const tw_net *net, tw_side side, tw_node i)
{
    const tw_neighbours *list = tw_net_neighbours(net, side, i);
    return (tw_nodes){list->nodes, list->nodes + list->count};
}

/* Mutual partners are put in the scene's list. */
TW_INLINE tw_nodes tw_alters_of(const tw_scene *scene, const tw_net *net, int way, tw_node i)
{
    if (way != TW_MUTUAL) {
        return tw_side_of(net, (tw_side)way, i);
    }
    return (tw_nodes){scene->list, scene->list + tw_net_list_common(net, TW_OUT, i, TW_IN, i, scene->list)};
}

/* The scene's width, in a form that tells the compiler that no loop has a remainder. */
TW_INLINE size_t tw_width(const tw_scene *scene)
{
    return scene->width & ~(size_t)(TW_BLOCK - 1);
}

/* With its slack. */
TW_INLINE void tw_row_clear(float *row, size_t width)
{
    memset(row - TW_BLOCK, 0, (width + TW_BLOCK) * sizeof *row);
}

/* Multiplies the cell of each node of the list by `keep`, and adds to it. As in tw_row_scatter, all reading
 * comes before any writing. */
TW_INLINE void tw_row_grow(float *row, const tw_neighbours *list, float keep, float add)
{
    const tw_node *nodes = list->nodes;
    const tw_node *end = nodes + list->count;
    do {
        ptrdiff_t places[TW_LANES];
        float cells[TW_LANES];
#pragma GCC unroll 8
        for (int lane = 0; lane < TW_LANES; lane++) {
            places[lane] = nodes[lane];
            cells[lane] = row[places[lane]] * keep + add;
        }
        TW_KEEP_ORDER();
#pragma GCC unroll 8
        for (int lane = 0; lane < TW_LANES; lane++) {
            row[places[lane]] = cells[lane];
        }
        nodes += TW_LANES;
    } while (nodes < end);
}

TW_INLINE void tw_row_add(float *row, const tw_net *net, tw_side side, tw_node i, float add)
{
    tw_row_grow(row, tw_net_neighbours(net, side, i), 1, add);
}

TW_INLINE tw_gains tw_same_gain(double gain)
{
    return (tw_gains){NULL, (float)gain, (float)gain};
}

TW_INLINE double tw_similarity(const tw_seen *scores, double a, double b)
{
    return 1 - fabs(a - b) * scores->per_range - scores->centring.similarity;
}

TW_INLINE void tw_similarity_row(const tw_scene *scene, const tw_seen *scores, float own, const float *others,
                                 float *restrict row)
{
    const float per_range = (float)scores->per_range;
    const float most = (float)(1 - scores->centring.similarity);
    for (size_t j = 0; j < tw_width(scene); j++) {
        row[j] = most - fabsf(others[j] - own) * per_range;
    }
}

/* Whether two actors' scores are both known and are equal, or differ. */
TW_INLINE bool tw_scores_match(const tw_seen *scores, bool equal, tw_node a, tw_node b)
{
    return (scores->ranks[a] == scores->ranks[b]) == equal && !scores->missing[a] && !scores->missing[b];
}

/* Calls `renew` for each alter whose summary may have changed since the last call, and gives the memo. */
typedef void (*tw_memo_renewer)(const tw_effect_factor *self, const tw_scene *scene, tw_node alter,
                                float *memo);
const float *tw_renew_memo(const tw_effect_factor *self, const tw_scene *scene, tw_memo_renewer renew);
/* A row of the type's `summary` of each alter, worked out again only near the changes since the last call. */
const float *tw_summaries(const tw_effect_factor *self, const tw_scene *scene);
/* Gains that are those summaries. */
tw_gains tw_gains_of_summaries(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room);

/* Gains of an effect whose `tie` is also its change statistic. The first serves an effect of ego alone, and
 * the second one that is 0 unless the alter names ego. */
tw_gains tw_gains_of_any_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room);
tw_gains tw_gains_of_returned_ties(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                   float *room);

/* A behaviour effect that is ego's centred score times the type's `slope`. */
tw_step_gains tw_proportional_steps(const tw_effect_factor *self, const tw_scene *scene, tw_node ego);
double tw_proportional_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego);
#define TW_PROPORTIONAL(times)                                                                               \
    .kind = TW_BEHAVIOR_EFFECT, .proportional = true, .slope = times, .steps = tw_proportional_steps,        \
    .actor = tw_proportional_actor

#endif
