/* Functions of ego's own outdegree, and isolates. */
#include "saom/effects/shapes.h"

static int outdegree(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return tw_net_degree(tw_own_net(self, scene), TW_OUT, ego);
}

static double centre(const tw_effect_factor *self, const tw_scene *scene)
{
    return self->centres != NULL ? self->centres[scene->group] : 0;
}

/* Ego's statistic is the weight of its outdegree, less the centre for each tie. */
static tw_gains curve_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    (void)room;
    const int degree = outdegree(self, scene, ego);
    const double *weight = self->weights + degree;
    const double shift = centre(self, scene);
    return (tw_gains){NULL, (float)(weight[1] - weight[0] - shift),
                      (float)(weight[0] - weight[-(degree > 0)] - shift)};
}

static double curve_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const int degree = outdegree(self, scene, ego);
    return self->weights[degree] - degree * centre(self, scene);
}

static double curve_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)alter;
    const int degree = outdegree(self, scene, ego);
    return (degree > 0 ? self->weights[degree] / degree : 0) - centre(self, scene);
}

#define CURVE(name, expression)                                                                              \
    static double name(int count, double parameter)                                                          \
    {                                                                                                        \
        const double degree = count;                                                                         \
        (void)parameter;                                                                                     \
        return expression;                                                                                   \
    }

CURVE(squared, (degree * degree))
CURVE(times_root, (degree * sqrt(degree)))
CURVE(up_to, fmin(degree, parameter))
CURVE(beyond, fmax(degree - parameter, 0))
CURVE(above, degree > parameter)
CURVE(none, degree == 0)
CURVE(inverse, 1 / (degree + parameter))
CURVE(inverse_square, 1 / ((degree + parameter) * (degree + parameter + 1)))

static double mean_degree_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)ego, (void)alter;
    const tw_net *net = tw_own_net(self, scene);
    return (net->frame.directed ? 1.0 : 2.0) * (double)net->ties / scene->actors - self->parameter;
}

static tw_gains mean_degree_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                  float *room)
{
    (void)room;
    const double each = 1.0 / scene->actors;
    const double gain = mean_degree_tie(self, scene, ego, ego) + each * outdegree(self, scene, ego);
    return (tw_gains){NULL, (float)(gain + each), (float)(gain - each)};
}

static double unnamed_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)alter;
    return tw_net_degree(tw_own_net(self, scene), TW_IN, ego) == 0;
}

static tw_gains isolate_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    return unnamed_tie(self, scene, ego, ego) != 0 ? curve_gains(self, scene, ego, room) : tw_same_gain(0);
}

static double isolate_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return unnamed_tie(self, scene, ego, ego) * curve_actor(self, scene, ego);
}

/* The low bits of these variants are the least indegree that counts. */
enum { LEAST_BITS = 3, SILENT_ONLY = 4 };

/* The tie counts if it is the one that brings the alter to that indegree. */
TW_WIDELY_VECTORISED static tw_gains lifting_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                   tw_node ego, float *restrict room)
{
    (void)ego;
    const float *indegrees = scene->variables[self->own].degrees[TW_IN];
    const float *outdegrees = scene->variables[self->own].degrees[TW_OUT];
    const float *held = scene->held;
    const float others = (float)(self->type->variant & LEAST_BITS) - 1;
    const float silent_only = tw_variant_has(self, SILENT_ONLY);
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] = fabsf(indegrees[j] - held[j] - others) + silent_only * outdegrees[j] == 0 ? 1.0F : 0.0F;
    }
    return (tw_gains){.by_alter = room};
}

/* The statistic is the whole network's, so each ego counts a share of the alters. */
static double lifted_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_seen *own = &scene->variables[self->own];
    int count = 0;
    for (tw_node j = ego; j < own->alters; j += scene->actors) {
        count += tw_net_degree(own->net, TW_IN, j) >= (self->type->variant & LEAST_BITS) &&
                 (!tw_variant_has(self, SILENT_ONLY) || tw_net_degree(own->net, TW_OUT, j) == 0);
    }
    return count;
}

static double only_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)ego;
    const tw_net *net = tw_own_net(self, scene);
    return tw_net_degree(net, TW_IN, alter) == 1 && tw_net_degree(net, TW_OUT, alter) == 0;
}

/* Only a curve through 0 is a sum over ties. */
#define OF_OUTDEGREE(curve) .weight = curve, .gains = curve_gains, .actor = curve_actor
#define OVER_TIES(curve) OF_OUTDEGREE(curve), .tie = curve_tie
#define LIFTING(bits) .variant = (bits), .gains = lifting_gains, .actor = lifted_actor
#define LIMIT(usual) .parameter = {.doc = "The limit.", usual, 1, 100000, true}
#define ADDED .parameter = {.doc = "What is added to the outdegree.", 1, 1, 100000, false}

static const tw_effect_type types[] = {
    TW_EFFECT("outAct", TW_TAKES_NOTHING, TW_FOR_NETWORKS,
              "Ego's outdegree squared: the active send still more.", OVER_TIES(squared)),
    TW_EFFECT("outActSqrt", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Ego's outdegree times its square root.",
              OVER_TIES(times_root)),
    TW_EFFECT("outAct.c", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Ego's outdegree less the mean, for each tie.",
              OVER_TIES(squared), .centre = tw_mean_outdegree),
    TW_EFFECT("outTrunc", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Ego's ties up to a limit.", OVER_TIES(up_to),
              LIMIT(1)),
    TW_EFFECT("outTrunc2", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "As outTrunc, with another default limit.",
              OVER_TIES(up_to), LIMIT(5)),
    TW_EFFECT("outMore", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Ego's ties beyond a limit.", OVER_TIES(beyond),
              LIMIT(1)),
    TW_EFFECT("outThreshold", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Whether ego has more ties than a limit.",
              OVER_TIES(above), LIMIT(1)),
    TW_EFFECT("outInv", TW_TAKES_NOTHING, TW_FOR_NETWORKS,
              "1 / d, where d is ego's outdegree plus a constant.", OF_OUTDEGREE(inverse), ADDED),
    TW_EFFECT("outSqInv", TW_TAKES_NOTHING, TW_FOR_NETWORKS,
              "1 / (d (d + 1)), where d is ego's outdegree plus a constant.", OF_OUTDEGREE(inverse_square),
              ADDED),
    TW_EFFECT("avDeg", TW_TAKES_NOTHING, TW_FOR_NETWORKS,
              "The group's current mean outdegree, for each tie. It needs many groups or periods.",
              .gains = mean_degree_gains, .tie = mean_degree_tie,
              .parameter = {.doc = "What is subtracted from the mean outdegree.", 2, 0, 100000, false}),
    TW_EFFECT("outIso", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Whether ego names nobody.", OF_OUTDEGREE(none)),
    TW_EFFECT("isolateNet", TW_TAKES_NOTHING, TW_FOR_ONE_MODE, "Whether ego has no tie in either direction.",
              .weight = none, .gains = isolate_gains, .actor = isolate_actor),
    TW_EFFECT("inIsDegree", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "The ties of an ego whom nobody names.",
              .gains = tw_gains_of_any_tie, .tie = unnamed_tie, .scope = TW_OF_EGO),
    TW_EFFECT("isolatePop", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "Ties to actors who have no other tie.",
              .variant = 1 | SILENT_ONLY, .gains = lifting_gains, .tie = only_tie, .scope = TW_OF_PAIR),
    TW_EFFECT("antiIso", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "Actors who name nobody but are named.",
              LIFTING(1 | SILENT_ONLY)),
    TW_EFFECT("antiInIso", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Actors who are named at least once.",
              LIFTING(1)),
    TW_EFFECT("antiInIso2", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Another name for in2Plus.", LIFTING(2)),
    TW_EFFECT("in2Plus", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Actors who are named at least twice.",
              LIFTING(2)),
    TW_EFFECT("in3Plus", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Actors who are named at least three times.",
              LIFTING(3)),
};

TW_EFFECT_FAMILY(tw_outdegree_effects, "Outdegree and isolates", types);
