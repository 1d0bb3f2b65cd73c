/* Dyadic covariates: on the tie itself, centred, and on the legs of two-paths, raw. */
#include "saom/effects/paths.h"

static tw_gains pair_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    tw_seen_pair_row(tw_first(self, scene), ego, room);
    return (tw_gains){.by_alter = room};
}

static double pair_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const double value = tw_seen_pair(tw_first(self, scene), ego, alter);
    return isnan(value) ? 0 : value - tw_first(self, scene)->centre;
}

static double returned_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    return tw_net_has(tw_own_net(self, scene), alter, ego) ? pair_tie(self, scene, ego, alter) : 0;
}

/* A leg is a side, of the dependent network or with WEIGHTED of the covariate. A variant has the two legs of
 * the target's path, and then those of a second path that the change statistic may add. */
enum { WEIGHTED = 2, LEG_BITS = 2, HAS_SECOND = 1 << 4 * LEG_BITS };

typedef struct {
    const tw_seen *values;
    tw_side side;
    const float *by_start; /* for a matrix, if it was derived: a row of the leg's values for each start */
} leg;

static int leg_bits(const tw_effect_type *type, int number)
{
    return type->variant >> number * LEG_BITS & ((1 << LEG_BITS) - 1);
}

static bool has_product(const tw_effect_type *type)
{
    return (leg_bits(type, 0) & leg_bits(type, 1) & WEIGHTED) != 0;
}

static leg leg_of(const tw_effect_factor *self, const tw_scene *scene, int number)
{
    const int bits = leg_bits(self->type, number);
    const tw_side side = (tw_side)(bits & 1);
    return (bits & WEIGHTED) != 0
               ? (leg){tw_first(self, scene), side, self->derived[scene->period].sides[side]}
               : (leg){&scene->variables[self->own], side, NULL};
}

TW_INLINE double value_on(const leg *step, tw_node from, tw_node to)
{
    const tw_seen *values = step->values;
    if (values->matrix == NULL) {
        return tw_leads_to(values->net, (int)step->side, from, to);
    }
    const size_t size = (size_t)values->alters;
    const double value = values->matrix[step->side == TW_OUT ? (size_t)from * size + (size_t)to
                                                             : (size_t)to * size + (size_t)from];
    return isnan(value) || from == to ? 0 : value;
}

/* The cells before a row hold 0, for a padded list to read. */
static size_t row_stride(const tw_seen *pairs)
{
    return tw_row_width((size_t)pairs->alters) + TW_BLOCK;
}

TW_INLINE const float *row_of(const leg *step, tw_node from)
{
    return step->by_start + (size_t)from * row_stride(step->values);
}

/* The sum of the row's cells for the nodes of the list. */
TW_INLINE float gather(const float *row, const tw_neighbours *list)
{
    const tw_node *h = list->nodes;
    const tw_node *end = h + list->count;
    float sum = 0;
    do {
        sum += ((row[h[0]] + row[h[1]]) + (row[h[2]] + row[h[3]])) +
               ((row[h[4]] + row[h[5]]) + (row[h[6]] + row[h[7]]));
        h += TW_LANES;
        TW_KEEP_SCALAR;
    } while (h < end);
    return sum;
}

/* At most one of the legs is in a matrix. */
TW_WIDELY_VECTORISED static void add_paths(const leg *first, const leg *second, const tw_scene *scene,
                                           tw_node ego, float *restrict row)
{
    if (first->by_start != NULL) {
        const float *weights = row_of(first, ego);
        const tw_neighbours *middles = tw_net_neighbours(second->values->net, tw_opposite(second->side), 0);
        for (tw_node j = 0; j < second->values->alters; j++) {
            row[j] += gather(weights, &middles[j]);
        }
        return;
    }
    const tw_nodes middles = tw_side_of(first->values->net, first->side, ego);
    if (second->by_start == NULL) {
        tw_count_ends(scene, middles, second->values->net, second->side, false, scene->spare[0]);
    }
    const ptrdiff_t rows = second->by_start != NULL ? middles.end - middles.begin : 1;
    for (ptrdiff_t k = 0; k < rows; k++) {
        const float *restrict values =
            second->by_start != NULL ? row_of(second, middles.begin[k]) : scene->spare[0];
        for (size_t j = 0; j < tw_width(scene); j++) {
            row[j] += values[j];
        }
    }
}

static tw_status lay_out_rows(tw_arena *arena, const leg *step, const float **out)
{
    const tw_node size = step->values->alters;
    const size_t stride = row_stride(step->values);
    float *cells = NULL;
    TW_CHECK(tw_row_new(arena, (size_t)size * stride, &cells));
    for (tw_node from = 0; from < size; from++) {
        for (tw_node to = 0; to < size; to++) {
            cells[(size_t)from * stride + (size_t)to] = (float)value_on(step, from, to);
        }
    }
    *out = cells;
    return TW_OK;
}

TW_WIDELY_VECTORISED static void add_weighted_rows(size_t size, const double *weights, const double *rows,
                                                   double *restrict sums)
{
    for (size_t h = 0; h < size; h++) {
        for (size_t j = 0; weights[h] != 0 && j < size; j++) {
            sums[j] += weights[h] * rows[h * size + j];
        }
    }
}

/* The sums over the paths with both legs in the covariate. */
static tw_status multiply(tw_arena *arena, const leg *first, const leg *second, const double **out)
{
    const size_t size = (size_t)first->values->alters;
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    double *product = NULL;
    double *onward = NULL;
    double *weights = NULL;
    TW_TRY(TW_NEW(arena, product, size * size));
    TW_TRY(TW_NEW(&scratch, onward, size * size));
    TW_TRY(TW_NEW(&scratch, weights, size));
    for (size_t cell = 0; cell < size * size; cell++) {
        onward[cell] = value_on(second, (tw_node)(cell / size), (tw_node)(cell % size));
    }
    for (size_t i = 0; i < size; i++) {
        for (size_t h = 0; h < size; h++) {
            weights[h] = value_on(first, (tw_node)i, (tw_node)h);
        }
        add_weighted_rows(size, weights, onward, product + i * size);
    }
    *out = product;
done:
    tw_arena_free(&scratch);
    return status;
}

/* The sums over all paths, if they do not depend on the network; else the rows that its legs read. */
static tw_status derive_matrix(tw_arena *arena, const tw_effect_type *type, const tw_seen *pairs,
                               tw_derived *out)
{
    enum { MOST_MULTIPLIED = 4096 };
    *out = (tw_derived){0};
    if (has_product(type)) {
        const leg first = {pairs, (tw_side)(leg_bits(type, 0) & 1), NULL};
        const leg second = {pairs, (tw_side)(leg_bits(type, 1) & 1), NULL};
        const bool pays =
            pairs->matrix != NULL || (pairs->alters <= MOST_MULTIPLIED && tw_is_dense(pairs->net));
        return pays ? multiply(arena, &first, &second, &out->product) : TW_OK;
    }
    for (int number = 0; number < 4 && pairs->matrix != NULL; number++) {
        const leg step = {pairs, (tw_side)(leg_bits(type, number) & 1), NULL};
        if ((leg_bits(type, number) & WEIGHTED) != 0 && out->sides[step.side] == NULL) {
            TW_CHECK(lay_out_rows(arena, &step, &out->sides[step.side]));
        }
    }
    return TW_OK;
}

/* Its matrix is NULL if the paths have to be followed. */
static tw_seen product_of(const tw_effect_factor *self, const tw_scene *scene)
{
    return (tw_seen){.matrix = self->derived[scene->period].product, .alters = tw_first(self, scene)->alters};
}

static tw_gains path_gains(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    const tw_seen product = product_of(self, scene);
    if (product.matrix != NULL) {
        tw_seen_pair_row(&product, ego, room);
        return (tw_gains){.by_alter = room};
    }
    tw_row_clear(room, scene->width);
    for (int path = 0; path <= tw_variant_has(self, HAS_SECOND); path++) {
        const leg first = leg_of(self, scene, 2 * path);
        const leg second = leg_of(self, scene, 2 * path + 1);
        add_paths(&first, &second, scene, ego, room);
    }
    return (tw_gains){.by_alter = room};
}

/* The middles come from the leg that is in the dependent network, which is the sparse one. */
static double path_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter)
{
    const tw_seen product = product_of(self, scene);
    if (product.matrix != NULL) {
        return tw_seen_pair(&product, ego, alter);
    }
    const leg first = leg_of(self, scene, 0);
    const leg second = leg_of(self, scene, 1);
    const tw_nodes middles = (leg_bits(self->type, 1) & WEIGHTED) == 0
                                 ? tw_side_of(second.values->net, tw_opposite(second.side), alter)
                                 : tw_side_of(first.values->net, first.side, ego);
    double sum = 0;
    for (const tw_node *h = middles.begin; h < middles.end; h++) {
        sum += value_on(&first, ego, *h) * value_on(&second, *h, alter);
    }
    return sum;
}

enum { W_OUT = WEIGHTED | TW_OUT, W_IN = WEIGHTED | TW_IN };

#define LEGS(first, second) ((first) | (second) << LEG_BITS)
#define PATHS(bits) .variant = (bits), .gains = path_gains, .tie = path_tie, .derive = derive_matrix
#define ONE_PATH(first, second) PATHS(LEGS(first, second)), .scope = TW_OF_PAIR
#define TWO_PATHS(a, b, c, d) PATHS(LEGS(a, b) | LEGS(c, d) << 2 * LEG_BITS | HAS_SECOND)

static const tw_effect_type types[] = {
    TW_EFFECT("X", TW_TAKES_PAIRS, TW_FOR_NETWORKS, "The covariate's centred value on each tie.",
              .gains = pair_gains, .tie = pair_tie, .scope = TW_OF_PAIR),
    TW_EFFECT("XRecip", TW_TAKES_PAIRS, TW_FOR_DIRECTED, "X, for returned ties only.",
              .gains = tw_gains_of_returned_ties, .tie = returned_tie, .scope = TW_OF_PAIR),
    TW_EFFECT("WWX", TW_TAKES_PAIRS, TW_FOR_ONE_MODE,
              "Ties that close a covariate path: the sum of w(i,h) w(h,j).", ONE_PATH(W_OUT, W_OUT)),
    TW_EFFECT("cyWWX", TW_TAKES_PAIRS, TW_FOR_DIRECTED,
              "Ties that close a covariate cycle: the sum of w(j,h) w(h,i).", ONE_PATH(W_IN, W_IN)),
    TW_EFFECT("InWWX", TW_TAKES_PAIRS, TW_FOR_DIRECTED,
              "Ties between those with shared sources: the sum of w(h,i) w(h,j).", ONE_PATH(W_IN, W_OUT)),
    TW_EFFECT("OutWWX", TW_TAKES_PAIRS, TW_FOR_DIRECTED,
              "Ties between those with shared targets: the sum of w(i,h) w(j,h).", ONE_PATH(W_OUT, W_IN)),
    TW_EFFECT("WXX", TW_TAKES_PAIRS, TW_FOR_ONE_MODE,
              "The sum of w(i,h) over the actors h who name the alter.", ONE_PATH(W_OUT, TW_OUT)),
    TW_EFFECT("XWX", TW_TAKES_PAIRS, TW_FOR_ONE_MODE,
              "The sum of w(h,j) over the pairs of actors whom ego names.",
              TWO_PATHS(TW_OUT, W_OUT, TW_OUT, W_IN)),
    TW_EFFECT("XWX1", TW_TAKES_PAIRS, TW_FOR_ONE_MODE,
              "The half of XWX with w(h,j), from ego's other alters to this one.", ONE_PATH(TW_OUT, W_OUT)),
    TW_EFFECT("XWX2", TW_TAKES_PAIRS, TW_FOR_ONE_MODE,
              "The half of XWX with w(j,h), from this alter to ego's others.", ONE_PATH(TW_OUT, W_IN)),
    TW_EFFECT("XXW", TW_TAKES_PAIRS, TW_FOR_DIRECTED,
              "The two-paths that a tie is part of, each weighted by w from its start to its end.",
              TWO_PATHS(TW_IN, W_OUT, W_OUT, TW_IN)),
};

TW_EFFECT_FAMILY(tw_dyadic_effects, "Dyadic covariates", types);
