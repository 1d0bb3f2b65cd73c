/* Dyadic covariates: on the tie itself, centred, and on the legs of two-paths, raw. */
#include "saom/effects/shapes.h"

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
    const double *by_start; /* for a matrix: the leg's values, with a row for where it starts */
} leg;

static int leg_bits(const tw_effect_type *type, int number)
{
    return type->variant >> number * LEG_BITS & ((1 << LEG_BITS) - 1);
}

static bool has_product(const tw_effect_type *type)
{
    return (leg_bits(type, 0) & leg_bits(type, 1) & WEIGHTED) != 0;
}

static leg make_leg(int bits, const tw_seen *values, const double *transposed)
{
    const tw_side side = (tw_side)(bits & 1);
    return (leg){values, side, side == TW_OUT || values->matrix == NULL ? values->matrix : transposed};
}

static leg leg_of(const tw_effect_factor *self, const tw_scene *scene, int number)
{
    const int bits = leg_bits(self->type, number);
    return make_leg(bits, &scene->variables[(bits & WEIGHTED) != 0 ? self->first : self->own],
                    self->derived[scene->period]);
}

TW_INLINE double value_on(const leg *step, tw_node from, tw_node to)
{
    if (step->by_start == NULL) {
        return tw_leads_to(step->values->net, (int)step->side, from, to);
    }
    const double value = step->by_start[(size_t)from * (size_t)step->values->alters + (size_t)to];
    return isnan(value) || from == to ? 0 : value;
}

/* Those to whom the leg may lead. For a matrix that is everyone, and no list is given. */
TW_INLINE tw_neighbours reach_of(const leg *step, tw_node from)
{
    return step->by_start == NULL ? *tw_net_neighbours(step->values->net, step->side, from)
                                  : (tw_neighbours){.count = step->values->alters};
}

/* Adds the second legs from h, each times the weight. A diagonal cell is no leg. */
#define ADD_MATRIX_ROW(real, row, second, h, weight)                                                         \
    do {                                                                                                     \
        const tw_node size = (second)->values->alters;                                                       \
        const double *values = (second)->by_start + (size_t)(h) * (size_t)size;                              \
        const real diagonal = (row)[h];                                                                      \
        for (tw_node j = 0; j < size; j++) {                                                                 \
            (row)[j] += (real)((weight) * (isnan(values[j]) ? 0 : values[j]));                               \
        }                                                                                                    \
        (row)[h] = diagonal;                                                                                 \
    } while (0)

TW_WIDELY_VECTORISED static void add_paths(const leg *first, const leg *second, tw_node ego,
                                           float *restrict row)
{
    const tw_neighbours middles = reach_of(first, ego);
    for (tw_node k = 0; k < middles.count; k++) {
        const tw_node h = middles.nodes != NULL ? middles.nodes[k] : k;
        const double weight = middles.nodes != NULL ? 1 : value_on(first, ego, h);
        if (second->by_start != NULL) {
            ADD_MATRIX_ROW(float, row, second, h, weight);
        } else if (weight != 0) {
            tw_row_add(row, second->values->net, second->side, h, (float)weight);
        }
    }
}

/* The same in doubles, for two legs of the covariate. */
TW_WIDELY_VECTORISED static void add_exact_paths(const leg *first, const leg *second, tw_node ego,
                                                 double *restrict row)
{
    for (tw_node h = 0; h < first->values->alters; h++) {
        const double weight = value_on(first, ego, h);
        if (weight != 0 && second->by_start != NULL) {
            ADD_MATRIX_ROW(double, row, second, h, weight);
        } else if (weight != 0) {
            const tw_nodes ends = tw_side_of(second->values->net, second->side, h);
            for (const tw_node *j = ends.begin; j < ends.end; j++) {
                row[*j]++;
            }
        }
    }
}

static tw_status transpose(tw_arena *arena, const tw_seen *pairs, const double **out)
{
    const size_t size = (size_t)pairs->alters;
    double *cells = NULL;
    TW_CHECK(TW_NEW(arena, cells, size * size));
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            cells[j * size + i] = pairs->matrix[i * size + j];
        }
    }
    *out = cells;
    return TW_OK;
}

/* A network is worth multiplying out if an actor has more two-paths than there are actors. */
static bool is_dense(const tw_seen *pairs)
{
    enum { MOST_MULTIPLIED = 4096 };
    const double degree =
        (double)pairs->net->ties * (pairs->net->frame.directed ? 1 : 2) / (double)pairs->alters;
    return pairs->alters <= MOST_MULTIPLIED && degree * degree > pairs->alters;
}

/* The sums over all paths, if they do not depend on the network; else the transpose, if a leg reads that. */
static tw_status derive_matrix(tw_arena *arena, const tw_effect_type *type, const tw_seen *pairs,
                               const double **out)
{
    const size_t size = (size_t)pairs->alters;
    bool goes_back = false;
    for (int number = 0; number < 4; number++) {
        goes_back |= leg_bits(type, number) == (WEIGHTED | TW_IN) && pairs->matrix != NULL;
    }
    *out = NULL;
    TW_CHECK(goes_back ? transpose(arena, pairs, out) : TW_OK);
    if (!has_product(type) || (pairs->matrix == NULL && !is_dense(pairs))) {
        return TW_OK;
    }
    const leg first = make_leg(leg_bits(type, 0), pairs, *out);
    const leg second = make_leg(leg_bits(type, 1), pairs, *out);
    double *product = NULL;
    TW_CHECK(TW_NEW(arena, product, size * size));
    for (size_t i = 0; i < size; i++) {
        add_exact_paths(&first, &second, (tw_node)i, product + i * size);
    }
    *out = product;
    return TW_OK;
}

/* Its matrix is NULL if the paths have to be followed. */
static tw_seen product_of(const tw_effect_factor *self, const tw_scene *scene)
{
    return (tw_seen){.matrix = has_product(self->type) ? self->derived[scene->period] : NULL,
                     .alters = tw_first(self, scene)->alters};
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
        add_paths(&first, &second, ego, room);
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
