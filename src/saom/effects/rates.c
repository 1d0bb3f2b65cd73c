/* How often an actor gets to make a change. */
#include "saom/effects/shapes.h"

static double degree_rate(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return self->weights[tw_way_degree(tw_first(self, scene)->net, tw_way_of(self), ego)];
}

static double inverse(int count, double parameter)
{
    (void)parameter;
    return 1.0 / (count + 1);
}

static double logarithm(int count, double parameter)
{
    (void)parameter;
    return log1p(count);
}

static double covariate_rate(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_seen *scores = tw_first(self, scene);
    return scores->values[ego] + (scores->behavior ? scores->centre : 0);
}

/* The way of these variants is that of the degree which weighs an alter. */
enum {
    BY_DEGREE = 1 << 2,
    BY_COVARIATE = 1 << 3,
    MEAN = 1 << 4,
    TIMES_INDEGREE = 1 << 5,
    TIMES_COVARIATE = 1 << 6,
    /* In place of each alter, the others who name it: their total, their mean, or at most 1. */
    PEERS = 1 << 7,
    THEN_MEAN = 1 << 8,
    THEN_ANY = 1 << 9,
};

/* The raw score, a missing one being 0. Counts the actor if it has adopted. */
TW_INLINE double adoption(const tw_seen *own, tw_node i, int *adopters)
{
    const double score = own->missing[i] ? 0 : own->ranks[i] + own->centring.lowest;
    *adopters += score > 0;
    return score;
}

static double peers_adoption(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter,
                             int *adopters)
{
    const tw_nodes naming = tw_side_of(tw_first(self, scene)->net, TW_IN, alter);
    const double others = (double)(naming.end - naming.begin - 1);
    double sum = 0;
    for (const tw_node *h = naming.begin; h < naming.end; h++) {
        sum += *h != ego ? adoption(&scene->variables[self->own], *h, adopters) : 0;
    }
    if (tw_variant_has(self, THEN_ANY)) {
        return sum < 1 ? sum : 1;
    }
    return tw_variant_has(self, THEN_MEAN) && others > 0 ? sum / others : sum;
}

static double exposure_rate(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_net *net = tw_first(self, scene)->net;
    const double *covariate = scene->variables[self->second].values;
    const tw_nodes alters = tw_side_of(net, TW_OUT, ego);
    double sum = 0;
    int adopters = 0;
    for (const tw_node *j = alters.begin; j < alters.end; j++) {
        double score = tw_variant_has(self, PEERS) ? peers_adoption(self, scene, ego, *j, &adopters)
                                                   : adoption(&scene->variables[self->own], *j, &adopters);
        score *= tw_variant_has(self, BY_DEGREE) ? tw_way_degree(net, tw_way_of(self), *j) : 1;
        sum += tw_variant_has(self, BY_COVARIATE) ? score * covariate[*j] : score;
    }
    if (adopters < fabs(self->parameter)) {
        return 0;
    }
    sum = self->parameter < 0 && sum > -self->parameter ? -self->parameter : sum;
    sum *= tw_variant_has(self, TIMES_INDEGREE) ? tw_net_degree(net, TW_IN, ego) : 1;
    sum *= tw_variant_has(self, TIMES_COVARIATE) ? covariate[ego] : 1;
    return tw_variant_has(self, MEAN) && alters.begin < alters.end ? sum / (double)(alters.end - alters.begin)
                                                                   : sum;
}

#define TAKES_OWN(title) .example = "rate(" title ")", .arguments = {TW_OWN_NETWORK}
#define TAKES_OWN_DIRECTED(title) TAKES_OWN(title), .other_networks = TW_FOR_DIRECTED
#define TAKES_SCORES(title) .example = "rate(" title "('age'))", .arguments = {TW_ACTOR_SCORES}
#define TAKES_NETWORK(title)                                                                                 \
    .example = "rate(" title "('friendship'))", .arguments = {TW_OTHER_NETWORK},                             \
    .other_networks = TW_FOR_ONE_MODE
#define OF_DEGREE(title, takes, way, curve, help)                                                            \
    TW_EFFECT(title, takes, TW_FOR_NETWORKS | TW_FOR_BEHAVIOR, help, .kind = TW_RATE_EFFECT, .variant = way, \
              .weight = curve, .actor = degree_rate, .reach = TW_MOVED_BY_OWN_CHANGE)
#define TAKES_NETWORK_AND_SCORES(title)                                                                      \
    .example = "rate(" title "('friendship', 'age'))", .arguments = {TW_OTHER_NETWORK, TW_ACTOR_SCORES},     \
    .other_networks = TW_FOR_ONE_MODE
#define THRESHOLD .parameter = {.doc = "The fewest adopters that have any effect.", 0, 0, 1000, true}
#define THRESHOLD_OR_CAP                                                                                     \
    .parameter = {                                                                                           \
        .doc =                                                                                               \
            "The fewest adopters that have any effect. If it is negative, more than so many add nothing.",   \
        0,                                                                                                   \
        -1000,                                                                                               \
        1000,                                                                                                \
        true}
#define OF_EXPOSURE(title, takes, bits, limit, help)                                                         \
    TW_EFFECT(title, takes, TW_FOR_BEHAVIOR, help, .kind = TW_RATE_EFFECT, .variant = (bits),                \
              .actor = exposure_rate, .reach = ((bits)&PEERS) != 0 ? TW_MOVED_BY_PEERS : TW_MOVED_BY_ALTERS, \
              limit)

static const tw_effect_type types[] = {
    TW_EFFECT("RateX", TAKES_SCORES, TW_FOR_NETWORKS | TW_FOR_BEHAVIOR,
              "Ego's covariate, or its raw score on a behaviour.", .kind = TW_RATE_EFFECT,
              .actor = covariate_rate, .reach = TW_MOVED_BY_OWN_CHANGE),
    OF_DEGREE("outRate", TAKES_OWN, TW_OUT, tw_root_weight, "Ego's outdegree."),
    OF_DEGREE("outRateInv", TAKES_OWN, TW_OUT, inverse, "1 / (ego's outdegree + 1)."),
    OF_DEGREE("outRateLog", TAKES_OWN, TW_OUT, logarithm, "log(ego's outdegree + 1)."),
    OF_DEGREE("inRate", TAKES_OWN_DIRECTED, TW_IN, tw_root_weight, "Ego's indegree."),
    OF_DEGREE("inRateInv", TAKES_OWN_DIRECTED, TW_IN, inverse, "1 / (ego's indegree + 1)."),
    OF_DEGREE("inRateLog", TAKES_OWN_DIRECTED, TW_IN, logarithm, "log(ego's indegree + 1)."),
    OF_DEGREE("recipRate", TAKES_OWN_DIRECTED, TW_MUTUAL, tw_root_weight, "Ego's number of mutual partners."),
    OF_DEGREE("recipRateInv", TAKES_OWN_DIRECTED, TW_MUTUAL, inverse, "1 / (ego's mutual partners + 1)."),
    OF_DEGREE("recipRateLog", TAKES_OWN_DIRECTED, TW_MUTUAL, logarithm, "log(ego's mutual partners + 1)."),
    OF_EXPOSURE("avExposure", TAKES_NETWORK, MEAN, THRESHOLD_OR_CAP,
                "The mean raw score of those whom ego names: the share who have adopted."),
    OF_EXPOSURE("totExposure", TAKES_NETWORK, 0, THRESHOLD_OR_CAP,
                "The total raw score of those whom ego names: the number who have adopted."),
    OF_EXPOSURE("infectIn", TAKES_NETWORK, BY_DEGREE | TW_IN, THRESHOLD,
                "totExposure, with each score times the alter's indegree."),
    OF_EXPOSURE("infectOut", TAKES_NETWORK, BY_DEGREE | TW_OUT, THRESHOLD,
                "totExposure, with each score times the alter's outdegree."),
    OF_EXPOSURE("infectDeg", TAKES_NETWORK, BY_DEGREE | TW_OUT, THRESHOLD,
                "Another name for infectOut, as used for an undirected network."),
    OF_EXPOSURE("infectCovar", TAKES_NETWORK_AND_SCORES, BY_COVARIATE, THRESHOLD,
                "totExposure, with each score times the alter's covariate."),
    OF_EXPOSURE("susceptAvIn", TAKES_NETWORK, MEAN | TIMES_INDEGREE, THRESHOLD_OR_CAP,
                "avExposure times ego's indegree."),
    OF_EXPOSURE("susceptAvCovar", TAKES_NETWORK_AND_SCORES, MEAN | TIMES_COVARIATE, THRESHOLD_OR_CAP,
                "avExposure times ego's covariate."),
    OF_EXPOSURE("totInExposureDist2", TAKES_NETWORK, PEERS, THRESHOLD_OR_CAP,
                "The total, over ego's alters, of the raw scores of the others who name them."),
    OF_EXPOSURE("avTinExposureDist2", TAKES_NETWORK, PEERS | MEAN, THRESHOLD_OR_CAP,
                "As totInExposureDist2, with the mean of totals."),
    OF_EXPOSURE("totAInExposureDist2", TAKES_NETWORK, PEERS | THEN_MEAN, THRESHOLD_OR_CAP,
                "As totInExposureDist2, with the total of means."),
    OF_EXPOSURE("anyInExposureDist2", TAKES_NETWORK, PEERS | THEN_ANY, THRESHOLD,
                "The number of ego's alters whom another adopter names."),
};

TW_EFFECT_FAMILY(tw_rate_effects, "Rates", types);
