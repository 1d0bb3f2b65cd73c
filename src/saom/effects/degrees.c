/* Popularity, activity and assortativity, by the degrees in the dependent network or in another. */
#include "saom/effects/shapes.h"

/* A variant's way is that of the degree; in assortativity, of the alter's. */
enum { ROOT = 4, EGO_INDEGREE = 8 };

TW_INLINE bool rooted(const tw_effect_factor *self)
{
    return tw_variant_has(self, ROOT) || self->parameter == 2;
}

TW_INLINE double scaled(const tw_effect_factor *self, double degree)
{
    return rooted(self) ? sqrt(degree) : degree;
}

TW_INLINE double centre(const tw_effect_factor *self, const tw_scene *scene)
{
    return self->centres != NULL ? scaled(self, self->centres[scene->group]) : 0;
}

TW_INLINE double degree_value(const tw_effect_factor *self, const tw_scene *scene, int way, tw_node i)
{
    return scaled(self, tw_way_degree(tw_first(self, scene)->net, way, i)) - centre(self, scene);
}

/* A parameter of 0 or -1 brings in the degree at the start of the period, which steadies the estimate. */
TW_INLINE double target_degree(const tw_effect_factor *self, const tw_scene *scene, tw_node i)
{
    const double now = degree_value(self, scene, tw_way_of(self), i);
    if (self->parameter > 0 || self->type->parameter.doc == NULL) {
        return now;
    }
    return tw_way_degree(scene->start, tw_way_of(self), i) + (self->parameter < 0 ? now : 0);
}

static double popularity_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)ego;
    return target_degree(self, scene, alter);
}

static double activity_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)alter;
    return target_degree(self, scene, ego);
}

/* The alters' degrees once ego names them. */
TW_INLINE void fill_degrees(const tw_effect_factor *self, const tw_scene *scene, float *restrict room)
{
    const float *degrees = tw_first(self, scene)->degrees[tw_way_of(self)];
    const float *held = scene->held;
    const float added = self->first == self->own && tw_way_of(self) == TW_IN;
    const bool root = rooted(self);
    for (size_t j = 0; j < tw_width(scene); j++) {
        const float degree = degrees[j] + added * (1 - held[j]);
        room[j] = root ? sqrtf(degree) : degree;
    }
}

TW_WIDELY_VECTORISED static tw_gains popularity_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                      tw_node ego, float *room)
{
    (void)ego;
    const float shift = (float)-centre(self, scene);
    if (rooted(self)) {
        fill_degrees(self, scene, room);
        return (tw_gains){room, shift, shift};
    }
    const float added = self->first == self->own && tw_way_of(self) == TW_IN;
    return (tw_gains){tw_first(self, scene)->degrees[tw_way_of(self)], shift + added, shift};
}

static tw_gains activity_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    (void)room;
    return tw_same_gain(degree_value(self, scene, tw_way_of(self), ego));
}

TW_VECTORISED static double mutual_degree(const tw_effect_factor *self, const tw_scene *scene, tw_node alter)
{
    return self->weights[tw_way_degree(tw_own_net(self, scene), TW_MUTUAL, alter)];
}

TW_VECTORISED static tw_gains mutual_popularity_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                      tw_node ego, float *room)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes naming = tw_side_of(net, TW_IN, ego);
    memcpy(room, tw_summaries(self, scene), scene->width * sizeof *room);
    for (const tw_node *j = naming.begin; j < naming.end; j++) {
        room[*j] = self->float_weights[tw_way_degree(net, TW_MUTUAL, *j) + !tw_net_has(net, ego, *j)];
    }
    return (tw_gains){.by_alter = room};
}

static double square_root(int count, double parameter)
{
    (void)parameter;
    return sqrt(count);
}

/* Ego's statistic is its outdegree times the weight of its mutual degree. */
TW_VECTORISED static tw_gains mutual_activity_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                    tw_node ego, float *room)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes naming = tw_side_of(net, TW_IN, ego);
    const int degree = tw_net_degree(net, TW_OUT, ego);
    const int mutual = tw_way_degree(net, TW_MUTUAL, ego);
    const float *weight = self->float_weights + mutual;
    const float extras[] = {(float)(degree + 1) * (weight[1] - weight[0]),
                            mutual > 0 ? (float)(degree - 1) * (weight[0] - weight[-1]) : 0};
    tw_row_clear(room, scene->width);
    for (const tw_node *j = naming.begin; j < naming.end; j++) {
        room[*j] = extras[tw_net_has(net, ego, *j)];
    }
    return (tw_gains){room, *weight, *weight};
}

static double assortativity_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                tw_node alter)
{
    return degree_value(self, scene, tw_variant_has(self, EGO_INDEGREE) ? TW_IN : TW_OUT, ego) *
           degree_value(self, scene, tw_way_of(self), alter);
}

/* A tie that changes ego's outdegree also changes the value of its other ties. */
TW_WIDELY_VECTORISED static tw_gains assortativity_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                         tw_node ego, float *restrict room)
{
    fill_degrees(self, scene, room);
    if (tw_variant_has(self, EGO_INDEGREE)) {
        const float own = (float)degree_value(self, scene, TW_IN, ego);
        const float shift = (float)centre(self, scene);
        for (size_t j = 0; j < tw_width(scene); j++) {
            room[j] = own * (room[j] - shift);
        }
        return (tw_gains){.by_alter = room};
    }
    const tw_nodes named = tw_side_of(tw_own_net(self, scene), TW_OUT, ego);
    const double degree = (double)(named.end - named.begin);
    const float fewer = (float)scaled(self, fmax(degree - 1, 0));
    const float now = (float)scaled(self, degree);
    const float more = (float)scaled(self, degree + 1);
    const float *held = scene->held;
    float sum = 0;
    for (const tw_node *h = named.begin; h < named.end; h++) {
        sum += room[*h];
    }
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] *= held[j] != 0 ? fewer : more;
    }
    return (tw_gains){room, sum * (more - now), sum * (now - fewer)};
}

static double both_degrees_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                               tw_node alter)
{
    return degree_value(self, scene, TW_OUT, ego) + degree_value(self, scene, TW_IN, alter);
}

static tw_gains both_degrees_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                   float *room)
{
    const double degree = tw_net_degree(tw_own_net(self, scene), TW_OUT, ego);
    const double now = degree * scaled(self, degree);
    tw_gains gains = popularity_gains(self, scene, ego, room);
    gains.absent += (float)((degree + 1) * scaled(self, degree + 1) - now);
    gains.held += (float)(now - (degree - 1) * scaled(self, fmax(degree - 1, 0)));
    return gains;
}

#define POPULARITY(bits)                                                                                     \
    .variant = (bits), .gains = popularity_gains, .tie = popularity_tie, .scope = TW_OF_PAIR
#define MUTUAL_POPULARITY(bits)                                                                              \
    .variant = TW_MUTUAL | (bits), .gains = mutual_popularity_gains, .summary = mutual_degree,               \
    .tie = popularity_tie, .scope = TW_OF_PAIR
#define ACTIVITY(bits) .variant = (bits), .gains = activity_gains, .tie = activity_tie, .scope = TW_OF_EGO
#define ASSORTATIVITY(bits)                                                                                  \
    .variant = (bits), .gains = assortativity_gains, .tie = assortativity_tie, TW_ROOT_PARAMETER(2)
#define WAVE_PARAMETER                                                                                       \
    .parameter = {.doc =                                                                                     \
                      "The degree in the target: 1 at the end of the period, 0 at its start, -1 their sum.", \
                  1,                                                                                         \
                  -1,                                                                                        \
                  1,                                                                                         \
                  true}
#define END_PARAMETER                                                                                        \
    .parameter = {.doc = "Always 1: the target has the degree at the end of the period.", 1, 1, 1, true}

static const tw_effect_type types[] = {
    TW_EFFECT("inPop", TW_TAKES_NOTHING, TW_FOR_NETWORKS,
              "The alters' indegrees: the popular attract more ties.", POPULARITY(TW_IN)),
    TW_EFFECT("inPopSqrt", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "The square roots of the alters' indegrees.",
              POPULARITY(TW_IN | ROOT)),
    TW_EFFECT("inPop.c", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "The alters' indegrees, less the mean.",
              POPULARITY(TW_IN), .centre = tw_mean_indegree),
    TW_EFFECT("outPop", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "The alters' outdegrees: the active attract more ties.", POPULARITY(TW_OUT), WAVE_PARAMETER),
    TW_EFFECT("outPopSqrt", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "The square roots of the alters' outdegrees.",
              POPULARITY(TW_OUT | ROOT), END_PARAMETER),
    TW_EFFECT("outPop.c", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "The alters' outdegrees, less the mean.",
              POPULARITY(TW_OUT), END_PARAMETER, .centre = tw_mean_outdegree),
    TW_EFFECT("reciPop", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "The alters' numbers of mutual partners.",
              MUTUAL_POPULARITY(0), .weight = tw_root_weight),
    TW_EFFECT("reciPopSqrt", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "The square roots of the alters' numbers of mutual partners.", MUTUAL_POPULARITY(ROOT),
              .weight = square_root),
    TW_EFFECT("inAct", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Ego's indegree, for each tie: the popular send more.", ACTIVITY(TW_IN), WAVE_PARAMETER),
    TW_EFFECT("inActSqrt", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "The square root of ego's indegree, for each tie.", ACTIVITY(TW_IN | ROOT), END_PARAMETER),
    TW_EFFECT("inAct.c", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "Ego's indegree less the mean, for each tie.",
              ACTIVITY(TW_IN), END_PARAMETER, .centre = tw_mean_indegree),
    TW_EFFECT("reciAct", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "Ego's number of mutual partners, for each tie.",
              .variant = TW_MUTUAL, .gains = mutual_activity_gains, .tie = activity_tie, TW_ROOT_PARAMETER(1),
              .weight = tw_root_weight),
    TW_EFFECT("degPlus", TW_TAKES_NOTHING, TW_FOR_UNDIRECTED, "Ego's degree plus the alter's, for each tie.",
              .variant = TW_IN, .gains = both_degrees_gains, .tie = both_degrees_tie, TW_ROOT_PARAMETER(1)),
    TW_EFFECT("outOutAss", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "Ego's outdegree times the alter's outdegree.",
              ASSORTATIVITY(TW_OUT)),
    TW_EFFECT("outInAss", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Ego's outdegree times the alter's indegree.",
              ASSORTATIVITY(TW_IN)),
    TW_EFFECT("inOutAss", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "Ego's indegree times the alter's outdegree.",
              ASSORTATIVITY(EGO_INDEGREE | TW_OUT), .scope = TW_OF_PAIR),
    TW_EFFECT("inInAss", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "Ego's indegree times the alter's indegree.",
              ASSORTATIVITY(EGO_INDEGREE | TW_IN), .scope = TW_OF_PAIR),
    TW_EFFECT("inPopIntn", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "The alters' indegrees in another network, centred.", POPULARITY(TW_IN), TW_ROOT_PARAMETER(2),
              .centre = tw_mean_indegree),
    TW_EFFECT("inPopIntn", TW_TAKES_SAME_MODES, TW_FOR_TWO_MODE,
              "How often the alters are chosen in another network, centred.", POPULARITY(TW_IN),
              TW_ROOT_PARAMETER(2), .centre = tw_mean_indegree),
    TW_EFFECT("outPopIntn", TW_TAKES_ANY_NETWORK, TW_FOR_ONE_MODE,
              "The alters' outdegrees in another network, centred.", POPULARITY(TW_OUT), TW_ROOT_PARAMETER(2),
              .centre = tw_mean_outdegree),
    TW_EFFECT("inActIntn", TW_TAKES_ONE_MODE, TW_FOR_NETWORKS,
              "Ego's indegree in another network, centred, for each tie.", ACTIVITY(TW_IN),
              TW_ROOT_PARAMETER(2), .centre = tw_mean_indegree),
    TW_EFFECT("outActIntn", TW_TAKES_ANY_NETWORK, TW_FOR_NETWORKS,
              "Ego's outdegree in another network, centred, for each tie.", ACTIVITY(TW_OUT),
              TW_ROOT_PARAMETER(2), .centre = tw_mean_outdegree),
    TW_EFFECT("both", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "Ego's indegree times the alter's in another network, each centred.",
              ASSORTATIVITY(EGO_INDEGREE | TW_IN), .centre = tw_mean_indegree, .scope = TW_OF_PAIR),
};

TW_EFFECT_FAMILY(tw_degree_effects, "Popularity, activity and assortativity", types);
