/* Influence: ego's score against a total or mean over its alters. */
#include "saom/effects/shapes.h"

enum {
    MEAN = 1 << 2,
    /* What weighs an alter. */
    BY_INDEGREE = 1 << 3,
    BY_COVARIATE = 1 << 4,
    BY_PAIR = 1 << 5,
    /* What multiplies the whole. */
    TIMES_INDEGREE = 1 << 6,
    TIMES_COVARIATE = 1 << 7,
    /* Similarity ignores the alters who are below ego, or above, and is then not centred. */
    HIGHER_ONLY = 1 << 8,
    LOWER_ONLY = 1 << 9,
    /* The weights alone are added up, not the weighted scores. */
    WEIGHTS_ONLY = 1 << 10,
    /* An alter whose score is missing counts, with the mean. */
    KEEPS_MISSING = 1 << 11,
    /* Two steps away: the second step is back along a tie, or the mean is taken over it. */
    THEN_BACK = 1 << 12,
    THEN_MEAN = 1 << 13,
};

/* With a covariate of the actors, that is the first argument and the network the second. */
TW_INLINE const tw_seen *seen_network(const tw_effect_factor *self, const tw_scene *scene, int variant)
{
    return &scene->variables[(variant & (BY_COVARIATE | TIMES_COVARIATE)) != 0 ? self->second : self->first];
}

TW_INLINE const tw_net *network_of(const tw_effect_factor *self, const tw_scene *scene, int variant)
{
    return seen_network(self, scene, variant)->net;
}

/* What is taken from each alter, whose score differs from ego's by d. */
typedef enum { SCORE, DISTANCE, CLOSING } reading;

typedef struct {
    double sums[2]; /* of the weighted reading; CLOSING has one for a step down and one for a step up */
    double weights;
    double scale; /* turns a sum into the effect's total or mean */
} tally;

TW_INLINE double distance(int variant, double d)
{
    return ((variant & LOWER_ONLY) != 0 ? 0 : (fabs(d) + d) / 2) +
           ((variant & HIGHER_ONLY) != 0 ? 0 : (fabs(d) - d) / 2);
}

/* NaN for an alter who is left out. */
TW_INLINE double weight_of(const tw_effect_factor *self, const tw_scene *scene, int variant, tw_node ego,
                           tw_node j)
{
    if ((variant & BY_COVARIATE) != 0) {
        return tw_first(self, scene)->missing[j] ? NAN : tw_first(self, scene)->values[j];
    }
    if ((variant & BY_PAIR) != 0) {
        const tw_seen *pairs = &scene->variables[self->second];
        const double value = tw_seen_pair(pairs, ego, j);
        return isnan(value) ? 0 : value - pairs->centre;
    }
    return (variant & BY_INDEGREE) != 0 ? tw_net_degree(network_of(self, scene, variant), TW_IN, j) : 1;
}

TW_INLINE double scale_of(const tw_effect_factor *self, const tw_scene *scene, int variant, tw_node ego,
                          double divisor)
{
    /* Centred weights may cancel. */
    const double least = 1e-6;
    const double scale = (variant & MEAN) == 0 ? 1 : fabs(divisor) > least ? 1 / divisor : 0;
    if ((variant & TIMES_COVARIATE) != 0) {
        return tw_first(self, scene)->missing[ego] ? 0 : scale * tw_first(self, scene)->values[ego];
    }
    return (variant & TIMES_INDEGREE) != 0
               ? scale * tw_net_degree(network_of(self, scene, variant), TW_IN, ego)
               : scale;
}

TW_INLINE tally tally_as(const tw_effect_factor *self, const tw_scene *scene, int variant, reading read,
                         tw_node ego)
{
    const tw_seen *own = &scene->variables[self->own];
    const tw_nodes alters = tw_alters_of(scene, network_of(self, scene, variant), variant & TW_WAY_BITS, ego);
    const bool keeps_missing = (variant & KEEPS_MISSING) != 0 || seen_network(self, scene, variant)->two_mode;
    tally out = {0};
    double count = 0;
    for (const tw_node *j = alters.begin; j < alters.end; j++) {
        const double weight = weight_of(self, scene, variant, ego, *j);
        if (isnan(weight) || (!keeps_missing && own->missing[*j])) {
            continue;
        }
        const double d = own->values[*j] - own->values[ego];
        if (read == SCORE) {
            out.sums[0] += (variant & WEIGHTS_ONLY) != 0 ? weight : weight * own->values[*j];
        } else if (read == DISTANCE) {
            out.sums[0] += weight * distance(variant, d);
        } else {
            out.sums[0] += weight * (distance(variant, d) - distance(variant, d + 1));
            out.sums[1] += weight * (distance(variant, d) - distance(variant, d - 1));
        }
        out.weights += weight;
        count++;
    }
    out.scale = scale_of(self, scene, variant, ego, self->parameter == 2 ? out.weights : count);
    return out;
}

/* Most effects weigh nothing, and get a loop compiled without the tests for that. */
TW_INLINE tally tally_alters(const tw_effect_factor *self, const tw_scene *scene, reading read, tw_node ego)
{
    const int variant = self->type->variant;
    const int plain = variant & (MEAN | KEEPS_MISSING);
    return variant == plain ? tally_as(self, scene, plain, read, ego)
                            : tally_as(self, scene, variant, read, ego);
}

static tw_step_gains similarity_steps(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tally alters = tally_alters(self, scene, CLOSING, ego);
    const double scale = alters.scale * scene->variables[self->own].per_range;
    return (tw_step_gains){alters.sums[0] * scale, alters.sums[1] * scale};
}

static double similarity_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_seen *own = &scene->variables[self->own];
    const tally alters = tally_alters(self, scene, DISTANCE, ego);
    const double most = tw_variant_has(self, HIGHER_ONLY | LOWER_ONLY) ? 1 : 1 - own->centring.similarity;
    return (alters.weights * most - alters.sums[0] * own->per_range) * alters.scale;
}

static double distance_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tally alters = tally_alters(self, scene, DISTANCE, ego);
    return alters.sums[0] * alters.scale;
}

static double alters_slope(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tally alters = tally_alters(self, scene, SCORE, ego);
    return alters.sums[0] * alters.scale;
}

static double extreme_slope(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const double *values = scene->variables[self->own].values;
    const tw_nodes alters = tw_side_of(tw_first(self, scene)->net, TW_OUT, ego);
    const double sign = tw_variant_has(self, LOWER_ONLY) ? -1 : 1;
    double most = -INFINITY;
    for (const tw_node *j = alters.begin; j < alters.end; j++) {
        most = sign * values[*j] > most ? sign * values[*j] : most;
    }
    return alters.begin < alters.end ? sign * most : 0;
}

/* The scores or covariate of the alters' alters, other than ego. A mean over nobody is the overall mean. */
static double distant_slope(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_net *net = network_of(self, scene, self->type->variant);
    const tw_seen *scores = &scene->variables[tw_variant_has(self, BY_COVARIATE) ? self->first : self->own];
    const double usual = scores->centring.mean - scores->centre;
    const tw_nodes alters = tw_side_of(net, TW_OUT, ego);
    double total = 0;
    for (const tw_node *j = alters.begin; j < alters.end; j++) {
        const tw_nodes others = tw_side_of(net, tw_variant_has(self, THEN_BACK) ? TW_IN : TW_OUT, *j);
        double sum = 0;
        int count = 0;
        for (const tw_node *h = others.begin; h < others.end; h++) {
            sum += *h != ego ? scores->values[*h] : 0;
            count += *h != ego;
        }
        total += !tw_variant_has(self, THEN_MEAN) ? sum : count > 0 ? sum / count : usual;
    }
    if (!tw_variant_has(self, MEAN)) {
        return total;
    }
    return alters.begin < alters.end ? total / (double)(alters.end - alters.begin) : usual;
}

#define SIMILARITY(bits)                                                                                     \
    .kind = TW_BEHAVIOR_EFFECT, .variant = (bits), .steps = similarity_steps, .actor = similarity_actor
/* As in RSiena, the endowment target of these is in raw distances. */
#define NEARNESS(bits) SIMILARITY(bits), .endowed = distance_actor
#define ALTERS(bits) .variant = (bits), TW_PROPORTIONAL(alters_slope)
#define EXTREME(bits) .variant = (bits), TW_PROPORTIONAL(extreme_slope)
#define DISTANT(bits) .variant = (bits), TW_PROPORTIONAL(distant_slope)
#define TAKES_NETWORK_AND_PAIRS(title)                                                                       \
    .example = title "('friendship', 'distance')", .arguments = {TW_OTHER_NETWORK, TW_PAIR_VALUES},          \
    .other_networks = TW_FOR_ONE_MODE
#define TAKES_SCORES_AND_ANY(title, scores)                                                                  \
    .example = title "('age', 'friendship')", .arguments = {scores, TW_OTHER_NETWORK}
#define TAKES_SCORES_OF_ALTERS(title) TAKES_SCORES_AND_ANY(title, TW_ALTER_SCORES)
#define TAKES_SCORES_OF_PEERS(title) TAKES_SCORES_AND_ANY(title, TW_ACTOR_SCORES)
#define DIVISOR                                                                                              \
    .parameter = {                                                                                           \
        .doc = "Divide by the number of alters (1) or by the sum of their weights (2).", 2, 1, 2, true}
#define INFLUENCE(title, takes, ...) TW_EFFECT(title, takes, TW_FOR_BEHAVIOR, __VA_ARGS__)

static const tw_effect_type similarity_types[] = {
    INFLUENCE("avSim", TW_TAKES_ONE_MODE, "Ego's mean centred similarity to those it names: assimilation.",
              NEARNESS(MEAN)),
    INFLUENCE("totSim", TW_TAKES_ONE_MODE, "Ego's total centred similarity to those it names.", NEARNESS(0)),
    INFLUENCE("avInSim", TW_TAKES_DIRECTED, "Ego's mean centred similarity to those who name it.",
              SIMILARITY(TW_IN | MEAN)),
    INFLUENCE("totInSim", TW_TAKES_DIRECTED, "Ego's total centred similarity to those who name it.",
              SIMILARITY(TW_IN)),
    INFLUENCE("avSimRecip", TW_TAKES_DIRECTED, "Ego's mean centred similarity to its mutual partners.",
              SIMILARITY(TW_MUTUAL | MEAN)),
    INFLUENCE("totSimRecip", TW_TAKES_DIRECTED, "Ego's total centred similarity to its mutual partners.",
              SIMILARITY(TW_MUTUAL)),
    INFLUENCE("avAttHigher", TW_TAKES_ONE_MODE,
              "Mean similarity, taken as 1 for alters below ego: the pull upwards.",
              NEARNESS(HIGHER_ONLY | MEAN)),
    INFLUENCE("totAttHigher", TW_TAKES_ONE_MODE, "As avAttHigher, with the total.", NEARNESS(HIGHER_ONLY)),
    INFLUENCE("avAttLower", TW_TAKES_ONE_MODE,
              "Mean similarity, taken as 1 for alters above ego: the pull downwards.",
              NEARNESS(LOWER_ONLY | MEAN)),
    INFLUENCE("totAttLower", TW_TAKES_ONE_MODE, "As avAttLower, with the total.", NEARNESS(LOWER_ONLY)),
    INFLUENCE("avSimPopAlt", TW_TAKES_ONE_MODE, "avSim, with each similarity times the alter's indegree.",
              SIMILARITY(BY_INDEGREE | MEAN)),
    INFLUENCE("totSimPopAlt", TW_TAKES_ONE_MODE, "totSim, with each similarity times the alter's indegree.",
              SIMILARITY(BY_INDEGREE)),
    INFLUENCE("avSimPopEgo", TW_TAKES_ONE_MODE, "avSim times ego's indegree.",
              SIMILARITY(TIMES_INDEGREE | MEAN)),
    INFLUENCE("avSimEgoX", TW_TAKES_SCORES_AND_NETWORK,
              "avSim times ego's covariate: who is more open to influence.",
              NEARNESS(TIMES_COVARIATE | MEAN)),
    INFLUENCE("totSimEgoX", TW_TAKES_SCORES_AND_NETWORK, "totSim times ego's covariate.",
              NEARNESS(TIMES_COVARIATE)),
    INFLUENCE("avSimAltX", TW_TAKES_SCORES_AND_NETWORK,
              "avSim, with each similarity times the alter's covariate: who has more influence.",
              SIMILARITY(BY_COVARIATE | MEAN)),
    INFLUENCE("totSimAltX", TW_TAKES_SCORES_AND_NETWORK,
              "totSim, with each similarity times the alter's covariate.", SIMILARITY(BY_COVARIATE)),
    INFLUENCE("avSimW", TAKES_NETWORK_AND_PAIRS, "avSim, weighted by a dyadic covariate.",
              SIMILARITY(BY_PAIR | MEAN), DIVISOR),
};

TW_EFFECT_FAMILY(tw_similarity_effects, "Behaviour: similarity to alters", similarity_types);

static const tw_effect_type alter_types[] = {
    INFLUENCE("avAlt", TW_TAKES_ONE_MODE, "Ego's score times the mean score of those it names.",
              ALTERS(KEEPS_MISSING | MEAN)),
    INFLUENCE("totAlt", TW_TAKES_ONE_MODE, "Ego's score times the total score of those it names.",
              ALTERS(KEEPS_MISSING)),
    INFLUENCE("avInAlt", TW_TAKES_DIRECTED, "Ego's score times the mean score of those who name it.",
              ALTERS(TW_IN | MEAN)),
    INFLUENCE("totInAlt", TW_TAKES_DIRECTED, "Ego's score times the total score of those who name it.",
              ALTERS(TW_IN)),
    INFLUENCE("avRecAlt", TW_TAKES_DIRECTED, "Ego's score times the mean score of its mutual partners.",
              ALTERS(TW_MUTUAL | MEAN)),
    INFLUENCE("totRecAlt", TW_TAKES_DIRECTED, "Ego's score times the total score of its mutual partners.",
              ALTERS(TW_MUTUAL)),
    INFLUENCE("maxAlt", TW_TAKES_ONE_MODE, "Ego's score times the highest among those it names.",
              EXTREME(HIGHER_ONLY)),
    INFLUENCE("minAlt", TW_TAKES_ONE_MODE, "Ego's score times the lowest among those it names.",
              EXTREME(LOWER_ONLY)),
    INFLUENCE("popAlt", TW_TAKES_ANY_NETWORK, "Ego's score times the mean indegree of those it names.",
              ALTERS(KEEPS_MISSING | WEIGHTS_ONLY | BY_INDEGREE | MEAN)),
    INFLUENCE("totPopAlt", TW_TAKES_ANY_NETWORK, "Ego's score times the total indegree of those it names.",
              ALTERS(KEEPS_MISSING | WEIGHTS_ONLY | BY_INDEGREE)),
    INFLUENCE("avAltPop", TW_TAKES_ONE_MODE, "avAlt, with each score times the alter's indegree.",
              ALTERS(KEEPS_MISSING | BY_INDEGREE | MEAN)),
    INFLUENCE("avAltEgoX", TW_TAKES_SCORES_AND_NETWORK, "avAlt times ego's covariate.",
              ALTERS(KEEPS_MISSING | TIMES_COVARIATE | MEAN)),
    INFLUENCE("totAltEgoX", TW_TAKES_SCORES_AND_NETWORK, "totAlt times ego's covariate.",
              ALTERS(KEEPS_MISSING | TIMES_COVARIATE)),
    INFLUENCE("avAltAltX", TW_TAKES_SCORES_AND_NETWORK, "avAlt, with each score times the alter's covariate.",
              ALTERS(BY_COVARIATE | MEAN)),
    INFLUENCE("totAltAltX", TW_TAKES_SCORES_AND_NETWORK,
              "totAlt, with each score times the alter's covariate.", ALTERS(BY_COVARIATE)),
    INFLUENCE("avAltW", TAKES_NETWORK_AND_PAIRS, "avAlt, weighted by a dyadic covariate.",
              ALTERS(KEEPS_MISSING | BY_PAIR | MEAN), DIVISOR),
    INFLUENCE("totAltW", TAKES_NETWORK_AND_PAIRS, "totAlt, weighted by a dyadic covariate.",
              ALTERS(KEEPS_MISSING | BY_PAIR)),
    INFLUENCE("avXAlt", TAKES_SCORES_OF_ALTERS, "Ego's score times the mean covariate of those it names.",
              ALTERS(WEIGHTS_ONLY | BY_COVARIATE | MEAN)),
    INFLUENCE("totXAlt", TAKES_SCORES_OF_ALTERS, "Ego's score times the total covariate of those it names.",
              ALTERS(WEIGHTS_ONLY | BY_COVARIATE)),
    INFLUENCE("avXInAlt", TW_TAKES_SCORES_AND_NETWORK,
              "Ego's score times the mean covariate of those who name it.",
              ALTERS(TW_IN | WEIGHTS_ONLY | BY_COVARIATE | MEAN)),
    INFLUENCE("totXInAlt", TW_TAKES_SCORES_AND_NETWORK,
              "Ego's score times the total covariate of those who name it.",
              ALTERS(TW_IN | WEIGHTS_ONLY | BY_COVARIATE)),
    INFLUENCE("avAltDist2", TW_TAKES_ONE_MODE,
              "Ego's score times the mean, over its alters, of their other alters' mean score.",
              DISTANT(MEAN | THEN_MEAN)),
    INFLUENCE("totAltDist2", TW_TAKES_ONE_MODE, "As avAltDist2, with the total of totals.", DISTANT(0)),
    INFLUENCE("avTAltDist2", TW_TAKES_ONE_MODE, "As avAltDist2, with the mean of totals.", DISTANT(MEAN)),
    INFLUENCE("totAAltDist2", TW_TAKES_ONE_MODE, "As avAltDist2, with the total of means.",
              DISTANT(THEN_MEAN)),
    INFLUENCE("avInAltDist2", TW_TAKES_ANY_NETWORK,
              "Ego's score times the mean, over its choices, of the mean score of the others who make them.",
              DISTANT(THEN_BACK | MEAN | THEN_MEAN)),
    INFLUENCE("totInAltDist2", TW_TAKES_ANY_NETWORK, "As avInAltDist2, with the total of totals.",
              DISTANT(THEN_BACK)),
    INFLUENCE("avTInAltDist2", TW_TAKES_ANY_NETWORK, "As avInAltDist2, with the mean of totals.",
              DISTANT(THEN_BACK | MEAN)),
    INFLUENCE("totAInAltDist2", TW_TAKES_ANY_NETWORK, "As avInAltDist2, with the total of means.",
              DISTANT(THEN_BACK | THEN_MEAN)),
    INFLUENCE("avXInAltDist2", TAKES_SCORES_OF_PEERS,
              "As avInAltDist2, with a covariate for the others' scores.",
              DISTANT(BY_COVARIATE | THEN_BACK | MEAN | THEN_MEAN)),
    INFLUENCE("totXInAltDist2", TAKES_SCORES_OF_PEERS,
              "As totInAltDist2, with a covariate for the others' scores.",
              DISTANT(BY_COVARIATE | THEN_BACK)),
    INFLUENCE("avXAltDist2", TW_TAKES_SCORES_AND_NETWORK,
              "As avAltDist2, with a covariate for the others' scores.",
              DISTANT(BY_COVARIATE | MEAN | THEN_MEAN)),
    INFLUENCE("totXAltDist2", TW_TAKES_SCORES_AND_NETWORK,
              "As totAltDist2, with a covariate for the others' scores.", DISTANT(BY_COVARIATE)),
};

TW_EFFECT_FAMILY(tw_alter_effects, "Behaviour: the alters' scores", alter_types);
