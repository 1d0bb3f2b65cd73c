/* A behaviour's shape, and the effects of ego's own attributes and position on it. */
#include "saom/effects/paths.h"

static double one(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    (void)self, (void)scene, (void)ego;
    return 1;
}

static tw_step_gains quad_steps(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const double score = scene->variables[self->own].values[ego];
    return (tw_step_gains){1 - 2 * score, 1 + 2 * score};
}

static double quad_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const double score = scene->variables[self->own].values[ego];
    return score * score;
}

static double past_threshold(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_seen *own = &scene->variables[self->own];
    return round(own->values[ego] + own->centre) - self->parameter;
}

static tw_step_gains threshold_steps(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const double past = past_threshold(self, scene, ego);
    return (tw_step_gains){-(past == 0), past == -1};
}

static double threshold_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return past_threshold(self, scene, ego) >= 0;
}

static double covariate(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_seen *scores = tw_first(self, scene);
    return scores->missing[ego] ? 0 : scores->values[ego];
}

static double degree(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return tw_way_degree(tw_first(self, scene)->net, tw_way_of(self), ego);
}

static double isolated(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return degree(self, scene, ego) == 0;
}

/* Ego has one or two mutual partners in each, and it is met from those. */
TW_VECTORISED static double dense_triads(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const tw_net *net = tw_first(self, scene)->net;
    const tw_nodes named = tw_side_of(net, TW_OUT, ego);
    double count = 0;
    for (const tw_node *j = named.begin; j < named.end; j++) {
        count +=
            tw_net_has(net, *j, ego) ? tw_dense_triads(scene, net, (int)self->parameter, ego, *j, 0.5) : 0;
    }
    return count;
}

static const tw_effect_type types[] = {
    TW_EFFECT("linear", TW_TAKES_NOTHING, TW_FOR_BEHAVIOR,
              "Ego's score: the basic drive towards high scores.", TW_PROPORTIONAL(one)),
    TW_EFFECT("quad", TW_TAKES_NOTHING, TW_FOR_BEHAVIOR,
              "Ego's score squared: negative pulls to the middle, positive pushes to the extremes.",
              .kind = TW_BEHAVIOR_EFFECT, .steps = quad_steps, .actor = quad_actor),
    TW_EFFECT("threshold", TW_TAKES_NOTHING, TW_FOR_BEHAVIOR,
              "Whether ego's raw score is at least a threshold.", .kind = TW_BEHAVIOR_EFFECT,
              .steps = threshold_steps, .actor = threshold_actor,
              .parameter = {.doc = "The threshold.", 1, -1e9, 1e9, true}),
    TW_EFFECT("effFrom", TW_TAKES_SCORES, TW_FOR_BEHAVIOR,
              "Ego's score times its covariate or other behaviour.", TW_PROPORTIONAL(covariate)),
    TW_EFFECT("indeg", TW_TAKES_ONE_MODE, TW_FOR_BEHAVIOR, "Ego's score times its indegree.",
              .variant = TW_IN, TW_PROPORTIONAL(degree)),
    TW_EFFECT("outdeg", TW_TAKES_ANY_NETWORK, TW_FOR_BEHAVIOR, "Ego's score times its outdegree.",
              .variant = TW_OUT, TW_PROPORTIONAL(degree)),
    TW_EFFECT("recipDeg", TW_TAKES_DIRECTED, TW_FOR_BEHAVIOR,
              "Ego's score times its number of mutual partners.", .variant = TW_MUTUAL,
              TW_PROPORTIONAL(degree)),
    TW_EFFECT("isolate", TW_TAKES_ONE_MODE, TW_FOR_BEHAVIOR, "The score of an ego whom nobody names.",
              .variant = TW_IN, TW_PROPORTIONAL(isolated)),
    TW_EFFECT("outIsolate", TW_TAKES_ANY_NETWORK, TW_FOR_BEHAVIOR, "The score of an ego who names nobody.",
              .variant = TW_OUT, TW_PROPORTIONAL(isolated)),
    TW_EFFECT("behDenseTriads", TW_TAKES_ONE_MODE, TW_FOR_BEHAVIOR,
              "Ego's score times the number of dense triads that it is in.", TW_DENSE_PARAMETER,
              TW_PROPORTIONAL(dense_triads)),
};

TW_EFFECT_FAMILY(tw_behavior_effects, "Behaviour: shape, attributes and position", types);
