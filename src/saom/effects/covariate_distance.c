/* The covariate at distance two: among those whom the alter names, or who name the alter. */
#include "saom/effects/circle.h"

enum { TOTAL = 4, WITHOUT_EGO = 8, AROUND_EGO = 16 };

/* A mean over nobody is the overall mean. */
static double mean_of(const tw_seen *scores, double sum, int count)
{
    return count > 0 ? sum / count : scores->centring.mean - scores->centre;
}

static bool is_unknown(tw_circle around)
{
    return around.degree > 0 && around.observed == 0;
}

static bool leaves_out_ego(const tw_effect_factor *self)
{
    return tw_variant_has(self, WITHOUT_EGO) || self->parameter == 2;
}

/* Takes ego out of the circle of an alter, if it is in it and the effect says so. */
TW_INLINE bool drops_ego(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    return leaves_out_ego(self) && tw_leads_to(tw_own_net(self, scene), tw_way_of(self), alter, ego);
}

static double around_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_seen *scores = tw_first(self, scene);
    const tw_circle around = tw_circle_of(self, scene, (tw_side)tw_way_of(self), alter);
    const bool drops = drops_ego(self, scene, ego, alter);
    const double own = drops ? scores->values[ego] : 0;
    if (is_unknown(around) || tw_variant_has(self, TOTAL)) {
        return is_unknown(around) ? 0 : around.sum - own;
    }
    /* Those who are missing count as the mean of the rest. */
    return mean_of(scores, around.degree * mean_of(scores, around.sum, around.observed) - own,
                   around.degree - drops);
}

static double ego_around_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_seen *scores = tw_first(self, scene);
    const tw_circle around = tw_circle_of(self, scene, (tw_side)tw_way_of(self), alter);
    const bool drops = drops_ego(self, scene, ego, alter);
    const double own = scores->values[ego];
    const double mean = mean_of(scores, around.sum - (drops ? own : 0), around.degree - drops);
    return is_unknown(around) ? 0 : tw_similarity(scores, own, mean);
}

static double both_around_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_seen *scores = tw_first(self, scene);
    const tw_circle a = tw_circle_of(self, scene, TW_OUT, ego);
    const tw_circle b = tw_circle_of(self, scene, TW_OUT, alter);
    return is_unknown(a) || is_unknown(b) ? 0
                                          : tw_similarity(scores, mean_of(scores, a.sum, a.observed),
                                                          mean_of(scores, b.sum, b.observed));
}

static double around_summary(const tw_effect_factor *self, const tw_scene *scene, tw_node alter)
{
    const tw_circle around = tw_circle_of(self, scene, (tw_side)tw_way_of(self), alter);
    return tw_variant_has(self, TOTAL) ? around.sum
                                       : mean_of(tw_first(self, scene), around.sum, around.degree);
}

/* The summaries count ego, so the few alters who have it in their circle are worked out in full. */
static tw_gains without_ego(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *row)
{
    const tw_nodes near = tw_side_of(tw_own_net(self, scene), tw_opposite((tw_side)tw_way_of(self)), ego);
    for (const tw_node *j = near.begin; j < near.end && leaves_out_ego(self); j++) {
        row[*j] = (float)self->type->tie(self, scene, ego, *j);
    }
    return (tw_gains){.by_alter = row};
}

static tw_gains around_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    memcpy(room, tw_summaries(self, scene), scene->width * sizeof *room);
    return without_ego(self, scene, ego, room);
}

TW_WIDELY_VECTORISED static tw_gains similar_gains(const tw_effect_factor *self, const tw_scene *scene,
                                                   tw_node ego, float *room)
{
    const tw_seen *scores = tw_first(self, scene);
    const float *means = tw_summaries(self, scene);
    tw_similarity_row(scene, scores, tw_variant_has(self, AROUND_EGO) ? means[ego] : scores->row[ego], means,
                      room);
    return without_ego(self, scene, ego, room);
}

#define SUMMARISED(bits) .variant = (bits), .summary = around_summary, .scope = TW_OF_PAIR
#define AROUND(bits) SUMMARISED(bits), .gains = around_gains, .tie = around_tie
#define SIMILAR(bits, part) SUMMARISED(bits), .gains = similar_gains, .tie = part
#define EGO_PARAMETER                                                                                        \
    .parameter = {.doc = "1 to count ego among the alter's alters, 2 to leave it out.", 1, 1, 2, true}

static const tw_effect_type types[] = {
    TW_EFFECT("altDist2", TW_TAKES_SCORES, TW_FOR_ONE_MODE, "The mean value of those whom the alter names.",
              AROUND(TW_OUT), EGO_PARAMETER),
    TW_EFFECT("totDist2", TW_TAKES_SCORES, TW_FOR_ONE_MODE, "As altDist2, with the total.",
              AROUND(TW_OUT | TOTAL), EGO_PARAMETER),
    TW_EFFECT("altInDist2", TW_TAKES_SCORES, TW_FOR_NETWORKS,
              "The mean value of the others who name the alter.", AROUND(TW_IN | WITHOUT_EGO)),
    TW_EFFECT("totInDist2", TW_TAKES_SCORES, TW_FOR_NETWORKS, "As altInDist2, with the total.",
              AROUND(TW_IN | WITHOUT_EGO | TOTAL)),
    TW_EFFECT("simDist2", TW_TAKES_SCORES, TW_FOR_ONE_MODE,
              "Centred similarity of the mean values of ego's alters and of the alter's.",
              SIMILAR(TW_OUT | AROUND_EGO, both_around_tie)),
    TW_EFFECT("simEgoDist2", TW_TAKES_SCORES, TW_FOR_ONE_MODE,
              "Centred similarity of ego to the mean of the others whom the alter names.",
              SIMILAR(TW_OUT | WITHOUT_EGO, ego_around_tie)),
    TW_EFFECT("simEgoInDist2", TW_TAKES_SCORES, TW_FOR_NETWORKS,
              "Centred similarity of ego to the mean of the others who name the alter.",
              SIMILAR(TW_IN | WITHOUT_EGO, ego_around_tie)),
};

TW_EFFECT_FAMILY(tw_covariate_distance_effects, "Covariates at distance two", types);
