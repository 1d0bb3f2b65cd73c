/* Ties, returned ties, and the triads that a tie closes. */
#include "saom/effects/paths.h"

static tw_gains density_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    (void)self, (void)scene, (void)ego, (void)room;
    return tw_same_gain(1);
}

static double density_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    (void)ego, (void)alter;
    return tw_own_net(self, scene)->frame.directed ? 1 : 0.5;
}

static double density_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return tw_net_degree(tw_own_net(self, scene), TW_OUT, ego) * density_tie(self, scene, ego, ego);
}

TW_VECTORISED static double recip_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return tw_way_degree(tw_own_net(self, scene), TW_MUTUAL, ego);
}

/* A triangle is seen from each of its ties, and the target counts it once. */
static double triangle_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    return tw_path_tie(self, scene, ego, alter) / (tw_own_net(self, scene)->frame.directed ? 3 : 6);
}

TW_VECTORISED static tw_gains trans_rec_gains(const tw_effect_factor *self, const tw_scene *scene,
                                              tw_node ego, float *room)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes naming = tw_side_of(net, TW_IN, ego);
    tw_count_ends(scene, tw_alters_of(scene, net, TW_MUTUAL, ego), net, TW_IN, false, room);
    for (const tw_node *h = naming.begin; h < naming.end; h++) {
        room[*h] += (float)tw_net_count_common(net, TW_OUT, ego, TW_IN, *h);
    }
    return (tw_gains){.by_alter = room};
}

TW_VECTORISED static double trans_rec_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                          tw_node alter)
{
    const tw_net *net = tw_own_net(self, scene);
    return tw_net_has(net, alter, ego) * tw_net_count_common(net, TW_OUT, ego, TW_IN, alter);
}

/* A tie also gains by each of ego's other ties for which it gives the only two-path. */
TW_WIDELY_VECTORISED static tw_gains trans_ties_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                      tw_node ego, float *room)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes named = tw_side_of(net, TW_OUT, ego);
    float *paths = scene->spare[0];
    tw_node *unreached = scene->list;
    tw_count_ends(scene, named, net, TW_OUT, false, paths);
    for (const tw_node *h = named.begin; h < named.end; h++) {
        *unreached = *h;
        unreached += paths[*h] == 0;
    }
    tw_count_ends(scene, (tw_nodes){scene->list, unreached}, net, TW_IN, false, room);
    for (size_t j = 0; j < tw_width(scene); j++) {
        room[j] += (float)(paths[j] > 0);
    }
    for (const tw_node *h = named.begin; h < named.end; h++) {
        if (paths[*h] == 1) {
            (void)tw_net_list_common(net, TW_OUT, ego, TW_IN, *h, scene->list);
            room[scene->list[0]]++;
        }
    }
    return (tw_gains){.by_alter = room};
}

static double trans_ties_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    return tw_path_tie(self, scene, ego, alter) > 0;
}

/* A triad that i->j completes has two mutual pairs without that tie, unless j names i. */
TW_VECTORISED static tw_gains dense_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                          float *room)
{
    const tw_net *net = tw_own_net(self, scene);
    const tw_nodes naming = tw_side_of(net, TW_IN, ego);
    const float *held = scene->held;
    const bool five = self->parameter == 5;
    float *names_ego = scene->spare[0];
    tw_row_clear(room, scene->width);
    tw_row_clear(names_ego, scene->width);
    tw_row_scatter(names_ego, tw_net_neighbours(net, TW_IN, ego), 1);
    for (const tw_node *h = naming.begin; h < naming.end; h++) {
        const tw_nodes partners = tw_alters_of(scene, net, TW_MUTUAL, *h);
        for (const tw_node *k = partners.begin; k < partners.end; k++) {
            /* The tie to k, with h as the third; and the tie to h, with a third who has one tie with ego. */
            room[*k] += held[*h] * (five ? 2 - names_ego[*k] : 2 * names_ego[*k]);
            room[*h] += five && held[*k] != names_ego[*k] ? 1 + held[*k] : 0;
        }
        for (int side = TW_OUT; side <= TW_IN && five && held[*h] != 0; side++) {
            /* The tie to one who names ego, and has one tie with ego's mutual partner h. */
            const int count = tw_net_list_common(net, TW_IN, ego, (tw_side)side, *h, scene->list);
            for (const tw_node *j = scene->list; j < scene->list + count; j++) {
                room[*j] += tw_ties_between(net, *h, *j) == 1 ? 2 : 0;
            }
        }
    }
    return (tw_gains){.by_alter = room};
}

static double dense_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    return tw_dense_triads(scene, tw_own_net(self, scene), (int)self->parameter, ego, alter, 1);
}

static const tw_effect_type types[] = {
    TW_EFFECT("density", TW_TAKES_NOTHING, TW_FOR_NETWORKS, "Ego's ties: the basic tendency to have one.",
              .gains = density_gains, .tie = density_tie, .actor = density_actor, .scope = TW_OF_EGO),
    TW_EFFECT("recip", TW_TAKES_NOTHING, TW_FOR_DIRECTED, "Ties that are returned.", TW_LINK(TW_IN),
              .actor = recip_actor),
    TW_EFFECT("transTrip", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Transitive triplets: ego names two actors, one of whom names the other.",
              TW_PATH(TW_OUT, TW_OUT), .gains = tw_both_paths_gains, .tie = tw_path_tie),
    TW_EFFECT("transTrip1", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "The half of transTrip in which the tie closes a two-path i->h->j.",
              TW_PATH_COUNT(TW_OUT, TW_OUT), .scope = TW_OF_PAIR),
    TW_EFFECT("transTrip2", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "The half of transTrip in which ego and alter name the same actor.",
              TW_PATH_COUNT(TW_OUT, TW_IN), .scope = TW_OF_PAIR),
    TW_EFFECT("transTriads", TW_TAKES_NOTHING, TW_FOR_UNDIRECTED, "Triangles that ego is part of.",
              TW_PATH(TW_OUT, TW_OUT), .gains = tw_path_gains, .tie = triangle_tie),
    TW_EFFECT("transMedTrip", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Transitive triplets with ego in the middle: someone names both ego and alter.",
              TW_PATH_COUNT(TW_IN, TW_OUT), .scope = TW_OF_PAIR),
    TW_EFFECT("transRecTrip", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Transitive triplets whose closing tie is returned.", .gains = trans_rec_gains,
              .tie = trans_rec_tie),
    TW_EFFECT("transRecTrip2", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Ties to the mutual partners of those whom ego names.", TW_PATH_COUNT(TW_OUT, TW_MUTUAL)),
    TW_EFFECT("cycle3", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Cycles i->j->h->i, the opposite of a local hierarchy.", TW_PATH(TW_IN, TW_IN),
              .gains = tw_path_gains, .tie = triangle_tie),
    TW_EFFECT("transTies", TW_TAKES_NOTHING, TW_FOR_ONE_MODE,
              "Ties to actors whom ego also reaches in two steps, in however many ways.",
              TW_PATH(TW_OUT, TW_OUT), .gains = trans_ties_gains, .tie = trans_ties_tie),
    TW_EFFECT("denseTriads", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Ego's ties, each counted for every dense triad that it lies in.", TW_DENSE_PARAMETER,
              .gains = dense_gains, .tie = dense_tie),
    TW_EFFECT("gwesp", TW_TAKES_NOTHING, TW_FOR_UNDIRECTED,
              "Partners that ego and alter share, each further one counting for less.",
              TW_PATH_WEIGHT(TW_OUT, TW_OUT)),
    TW_EFFECT("gwespFF", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Two-paths i->h->j that a tie closes, each further one counting for less.",
              TW_PATH_WEIGHT(TW_OUT, TW_OUT)),
    TW_EFFECT("gwespBB", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Two-paths back from alter to ego, each further one counting for less.",
              TW_PATH_WEIGHT(TW_IN, TW_IN)),
    TW_EFFECT("gwespFB", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Actors whom both ego and alter name, each further one counting for less.",
              TW_PATH_WEIGHT(TW_OUT, TW_IN)),
    TW_EFFECT("gwespBF", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Actors who name both ego and alter, each further one counting for less.",
              TW_PATH_WEIGHT(TW_IN, TW_OUT)),
    TW_EFFECT("gwespRR", TW_TAKES_NOTHING, TW_FOR_DIRECTED,
              "Mutual partners of both ego and alter, each further one counting for less.",
              TW_PATH_WEIGHT(TW_MUTUAL, TW_MUTUAL)),
};

TW_EFFECT_FAMILY(tw_closure_effects, "Ties, reciprocity and closure", types);
