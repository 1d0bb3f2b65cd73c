/* The ties and two-paths of another network, W. Its degrees are in degrees.c. */
#include "saom/effects/paths.h"

enum { W_OUT = TW_IN_OTHER | TW_OUT, W_IN = TW_IN_OTHER | TW_IN, W_MUTUAL = TW_IN_OTHER | TW_MUTUAL };

/* Each pair of ego's alters with a tie in W is seen from both. */
static double both_paths_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_nodes named = tw_side_of(tw_own_net(self, scene), TW_OUT, ego);
    int count = 0;
    for (const tw_node *h = named.begin; h < named.end; h++) {
        count += tw_ties_between(tw_first(self, scene)->net, *h, alter);
    }
    return count;
}

TW_VECTORISED static double brokerage(const tw_effect_factor *self, const tw_scene *scene, tw_node alter)
{
    const tw_net *other = tw_first(self, scene)->net;
    const tw_nodes naming = tw_side_of(other, TW_IN, alter);
    const int degree = tw_net_degree(other, TW_OUT, alter);
    double count = 0;
    for (const tw_node *h = naming.begin; h < naming.end; h++) {
        count +=
            degree - tw_net_has(other, alter, *h) - tw_net_count_common(other, TW_OUT, alter, TW_OUT, *h);
    }
    return tw_root_of(self, count);
}

static double brokerage_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)ego;
    return brokerage(self, scene, alter);
}

/* The ties on that side of i that are in both networks, apart from one with `except`. */
static int double_degree(const tw_effect_factor *self, const tw_scene *scene, tw_side side, tw_node i,
                         tw_node except)
{
    const tw_nodes others = tw_side_of(tw_own_net(self, scene), side, i);
    int count = 0;
    for (const tw_node *h = others.begin; h < others.end; h++) {
        count += *h != except && tw_leads_to(tw_first(self, scene)->net, (int)side, i, *h);
    }
    return count;
}

static double double_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_side side = (tw_side)tw_way_of(self);
    return tw_net_has(tw_first(self, scene)->net, ego, alter)
               ? tw_root_of(self, double_degree(self, scene, side, side == TW_OUT ? ego : alter, -1))
               : 0;
}

static tw_gains double_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    const tw_nodes alters = tw_side_of(tw_first(self, scene)->net, TW_OUT, ego);
    tw_row_clear(room, scene->width);
    for (const tw_node *j = alters.begin; j < alters.end; j++) {
        if (tw_way_of(self) == TW_IN) {
            room[*j] = (float)tw_root_of(self, double_degree(self, scene, TW_IN, *j, ego) + 1);
        } else {
            const double others = double_degree(self, scene, TW_OUT, ego, *j);
            room[*j] =
                (float)((others + 1) * tw_root_of(self, others + 1) - others * tw_root_of(self, others));
        }
    }
    return (tw_gains){.by_alter = room};
}

/* A path in W counts if the alter has ego's value; with JUMPS, if the middle has it and the alter has not. */
enum { JUMPS = 4 };

static bool passes(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node middle,
                   tw_node alter)
{
    const tw_seen *scores = &scene->variables[self->second];
    return tw_variant_has(self, JUMPS)
               ? tw_scores_match(scores, true, ego, middle) && tw_scores_match(scores, false, ego, alter)
               : tw_scores_match(scores, true, ego, alter);
}

static tw_gains sorted_path_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                  float *room)
{
    const tw_net *other = tw_first(self, scene)->net;
    const tw_nodes middles = tw_side_of(other, TW_OUT, ego);
    tw_row_clear(room, scene->width);
    for (const tw_node *h = middles.begin; h < middles.end; h++) {
        const tw_nodes ends = tw_side_of(other, (tw_side)tw_way_of(self), *h);
        for (const tw_node *j = ends.begin; j < ends.end; j++) {
            room[*j] += (float)passes(self, scene, ego, *h, *j);
        }
    }
    return (tw_gains){.by_alter = room};
}

static double sorted_path_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_side back = tw_opposite((tw_side)tw_way_of(self));
    const int middles = tw_net_list_common(tw_first(self, scene)->net, TW_OUT, ego, back, alter, scene->list);
    int count = 0;
    for (int k = 0; k < middles; k++) {
        count += passes(self, scene, ego, scene->list[k], alter);
    }
    return count;
}

#define PATHS(first, second) TW_PATH_COUNT(first, second), .scope = TW_OF_PAIR
#define DOUBLE(side) .variant = (side), .gains = double_gains, .tie = double_tie, TW_ROOT_PARAMETER(2)
#define SORTED(bits)                                                                                         \
    .variant = (bits), .gains = sorted_path_gains, .tie = sorted_path_tie, .scope = TW_OF_PAIR
#define TAKES_CATEGORIES_TOO(title)                                                                          \
    .example = title "('friendship', 'sex')", .arguments = {TW_OTHER_NETWORK, TW_ACTOR_CATEGORIES}

static const tw_effect_type types[] = {
    TW_EFFECT("crprod", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE, "Ties that are also in the other network, W.",
              TW_LINK(TW_OUT)),
    TW_EFFECT("crprod", TW_TAKES_SAME_MODES, TW_FOR_TWO_MODE,
              "Choices that ego also makes in W, among the same second mode.", TW_LINK(TW_OUT)),
    TW_EFFECT("crprodRecip", TW_TAKES_DIRECTED, TW_FOR_DIRECTED, "Ties that are returned in W.",
              TW_LINK(TW_IN)),
    TW_EFFECT("crprodMutual", TW_TAKES_DIRECTED, TW_FOR_ONE_MODE, "Ties between mutual partners in W.",
              TW_LINK(TW_MUTUAL)),
    TW_EFFECT("closure", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE, "Two-paths in W from ego to the alter.",
              PATHS(W_OUT, W_OUT)),
    TW_EFFECT("cyClosure", TW_TAKES_DIRECTED, TW_FOR_DIRECTED, "Two-paths in W from the alter to ego.",
              PATHS(W_IN, W_IN)),
    TW_EFFECT("sharedIn", TW_TAKES_DIRECTED, TW_FOR_ONE_MODE, "Actors who name both ego and alter in W.",
              PATHS(W_IN, W_OUT)),
    TW_EFFECT("from", TW_TAKES_ANY_NETWORK, TW_FOR_ONE_MODE,
              "Choices in W that ego and alter share: agreement leads to a tie.", PATHS(W_OUT, W_IN),
              TW_ROOT_PARAMETER(1)),
    TW_EFFECT("fromMutual", TW_TAKES_DIRECTED, TW_FOR_ONE_MODE, "Mutual partners in W of both ego and alter.",
              PATHS(W_MUTUAL, W_MUTUAL), TW_ROOT_PARAMETER(1)),
    TW_EFFECT("to", TW_TAKES_ONE_MODE, TW_FOR_NETWORKS,
              "Those whom ego names in W who make the same choice: a tie leads to agreement.",
              PATHS(W_OUT, TW_OUT), TW_ROOT_PARAMETER(1)),
    TW_EFFECT("toBack", TW_TAKES_DIRECTED, TW_FOR_NETWORKS,
              "Those who name ego in W and make the same choice.", PATHS(W_IN, TW_OUT), TW_ROOT_PARAMETER(1)),
    TW_EFFECT("toRecip", TW_TAKES_DIRECTED, TW_FOR_NETWORKS,
              "Ego's mutual partners in W who make the same choice.", PATHS(W_MUTUAL, TW_OUT),
              TW_ROOT_PARAMETER(1)),
    TW_EFFECT("mixedInXW", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "Actors who name ego, and name the alter in W.", PATHS(TW_IN, W_OUT), TW_ROOT_PARAMETER(1)),
    TW_EFFECT("cl.XWX", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "Ties in W between the alter and ego's other alters.", .gains = tw_both_paths_gains,
              .tie = both_paths_tie),
    TW_EFFECT("cl.XWX1", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "The half of cl.XWX with the tie in W to the alter.", PATHS(TW_OUT, W_OUT)),
    TW_EFFECT("cl.XWX2", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "The half of cl.XWX with the tie in W from the alter.", PATHS(TW_OUT, W_IN)),
    TW_EFFECT("gwespFFMix", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "As closure, each further path counting for less.", TW_PATH_WEIGHT(W_OUT, W_OUT)),
    TW_EFFECT("gwespBBMix", TW_TAKES_DIRECTED, TW_FOR_DIRECTED,
              "As cyClosure, each further path counting for less.", TW_PATH_WEIGHT(W_IN, W_IN)),
    TW_EFFECT("gwespFBMix", TW_TAKES_ANY_NETWORK, TW_FOR_ONE_MODE,
              "As from, each further shared choice counting for less.", TW_PATH_WEIGHT(W_OUT, W_IN)),
    TW_EFFECT("JoutMix", TW_TAKES_ANY_NETWORK, TW_FOR_ONE_MODE,
              "The Jaccard overlap of ego's and the alter's choices in W.", TW_JACCARD(TW_OUT)),
    TW_EFFECT("JinMix", TW_TAKES_DIRECTED, TW_FOR_ONE_MODE,
              "The Jaccard overlap of those who name ego and alter in W.", TW_JACCARD(TW_IN)),
    TW_EFFECT("betweenPop", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "The alter's brokerage in W: paths through it that no tie shortens.",
              .gains = tw_gains_of_summaries, .summary = brokerage, .tie = brokerage_tie, .scope = TW_OF_PAIR,
              TW_ROOT_PARAMETER(2)),
    TW_EFFECT("doubleOutAct", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "Ego's number of ties that are in both networks, for each such tie.", DOUBLE(TW_OUT)),
    TW_EFFECT("doubleOutAct", TW_TAKES_SAME_MODES, TW_FOR_TWO_MODE,
              "Ego's number of choices that are in both networks, for each such choice.", DOUBLE(TW_OUT)),
    TW_EFFECT("doubleInPop", TW_TAKES_ONE_MODE, TW_FOR_ONE_MODE,
              "The alter's indegree in ties that are in both networks, for each such tie.", DOUBLE(TW_IN),
              .scope = TW_OF_PAIR),
    TW_EFFECT("covNetNet", TAKES_CATEGORIES_TOO, TW_FOR_ONE_MODE, "As from, for alters with ego's value.",
              SORTED(TW_IN)),
    TW_EFFECT("jumpWWClosure", TAKES_CATEGORIES_TOO, TW_FOR_ONE_MODE,
              "Two-paths in W through an actor with ego's value to an alter with another.",
              SORTED(TW_OUT | JUMPS), .other_networks = TW_FOR_ONE_MODE),
};

TW_EFFECT_FAMILY(tw_other_network_effects, "Ties and paths in another network", types);
