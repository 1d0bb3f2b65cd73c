/* Effects of the two-paths from ego to the alter. A variant of TW_PATH names the two legs: each is a way, in
 * the dependent network or, with TW_IN_OTHER, in the first argument. */
#ifndef TW_SAOM_EFFECTS_PATHS_H
#define TW_SAOM_EFFECTS_PATHS_H

#include "saom/effects/shapes.h"

enum { TW_IN_OTHER = 4, TW_LEG_SHIFT = 3 };

#define TW_PATH(first, second) .variant = ((first) | (second) << TW_LEG_SHIFT)

/* Their number, or its root if the parameter is 2. */
tw_gains tw_path_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room);
double tw_path_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter);
#define TW_PATH_COUNT(first, second) TW_PATH(first, second), .gains = tw_path_gains, .tie = tw_path_tie

tw_gains tw_geometric_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room);
double tw_geometric_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter);
#define TW_PATH_WEIGHT(first, second)                                                                        \
    TW_PATH(first, second), .gains = tw_geometric_gains, .tie = tw_geometric_tie, .scope = TW_OF_PAIR,       \
                            TW_DECAY_PARAMETER

/* Sets the row to the number of those actors who have each alter on that side; or on each of both, added. */
void tw_count_ends(const tw_scene *scene, tw_nodes actors, const tw_net *net, tw_side side, bool both_sides,
                   float *row);

/* The paths that leave ego by the first leg and take the second in either direction. */
tw_gains tw_both_paths_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room);

/* The actors on that side of both ego and alter, as a share of those on that side of either. */
tw_gains tw_jaccard_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room);
double tw_jaccard_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter);
#define TW_JACCARD(side)                                                                                     \
    .variant = (side), .gains = tw_jaccard_gains, .tie = tw_jaccard_tie, .scope = TW_OF_PAIR

/* Whether a single step of that way leads from ego to the alter: in the first argument, if there is one. */
tw_gains tw_link_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room);
double tw_link_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter);
#define TW_LINK(way) .variant = (way), .gains = tw_link_gains, .tie = tw_link_tie, .scope = TW_OF_PAIR

TW_INLINE int tw_ties_between(const tw_net *net, tw_node a, tw_node b)
{
    return tw_net_has(net, a, b) + tw_net_has(net, b, a);
}

/* The triads of i, j and a third that have at least so many ties, which is 5 or 6. One in which i and the
 * third name each other counts as `if_mutual`. Uses the scene's list. */
double tw_dense_triads(const tw_scene *scene, const tw_net *net, int least, tw_node i, tw_node j,
                       double if_mutual);

#endif
