/* Curve: terms whose coefficients are a function of other parameters. Its statistics are weighted sums of
 * theirs, with the function's derivatives as weights. Unless it is linear, an offset holds what they miss. */
#include "base/algebra.h"
#include "ergm/curve.h"
#include "ergm/taper.h"
#include "ergm/terms/curve_map.h"
#include "ergm/terms/operator.h"

enum { MOST_INNER_STATISTICS = 1000 };

typedef struct {
    const tw_model *inner;
    size_t count;
    double *weights;    /* by the term's statistic, then the inner one */
    tw_weight *entries; /* the same, as the term reads them */
    double *empty;      /* the term's */
} weighted_sums;

typedef struct {
    tw_curve curve;
    tw_curve_map map;
    weighted_sums slopes, rest;
} mapped_curve;

/* Returns the number of entries. Weights that will not move need none for their zeros. */
static size_t list_weights(const weighted_sums *self, bool moves)
{
    const size_t width = self->inner->count;
    size_t listed = 0;
    for (size_t cell = 0; cell < self->count * width; cell++) {
        self->entries[listed] = (tw_weight){cell % width, cell / width, self->weights[cell]};
        listed += moves || self->weights[cell] != 0;
    }
    return listed;
}

static void take_weights(const weighted_sums *self)
{
    const tw_model *inner = self->inner;
    list_weights(self, true);
    for (size_t k = 0; k < self->count; k++) {
        self->empty[k] = 0;
        for (const tw_term *part = inner->terms; part < inner->terms + inner->term_count; part++) {
            self->empty[k] +=
                tw_dot(part->count, self->weights + k * inner->count + part->first, part->empty);
        }
    }
}

static tw_status place(tw_curve *curve, tw_arena *arena, const double *parameters, const double *coefficients,
                       tw_error *err)
{
    mapped_curve *self = (mapped_curve *)curve;
    const tw_model *inner = self->slopes.inner;
    double *mapped = NULL;
    const double *exact = NULL;
    TW_CHECK(TW_NEW(arena, mapped, inner->count));
    TW_CHECK(tw_curve_map_apply(&self->map, parameters, mapped, err));
    TW_CHECK(tw_curve_map_slopes(arena, &self->map, parameters, self->slopes.weights, err));
    TW_CHECK(tw_curves_place(arena, inner, mapped, &exact, err));
    for (size_t s = 0; s < inner->count; s++) {
        self->rest.weights[s] = exact[s];
        for (size_t k = 0; k < self->map.inputs; k++) {
            double *slope = &self->slopes.weights[k * inner->count + s];
            *slope *= tw_is_decay(inner, s) ? mapped[s - 1] : 1;
            self->rest.weights[s] -= coefficients[k] * *slope;
        }
    }
    take_weights(&self->slopes);
    take_weights(&self->rest);
    return TW_OK;
}

/* Whether the map is, at points of both signs and several sizes, a matrix times the parameters. If it is,
 * the weights are that matrix. */
static tw_status find_matrix(tw_build *build, mapped_curve *self, bool *linear)
{
    static const double SIZES[] = {0, 0.37, -0.61, 13.3, -17.9};
    const tw_curve_map *map = &self->map;
    double *point = NULL;
    tw_error unused;
    TW_CHECK(TW_NEW(build->arena, point, map->inputs + map->outputs));
    double *mapped = point + map->inputs;
    tw_status status = TW_OK;
    *linear = !tw_model_is_curved(self->slopes.inner);
    for (size_t k = 0; k < map->inputs && status == TW_OK; k++) {
        *linear &= isinf(map->lowest[k]) && isinf(map->highest[k]);
        point[k] = 1;
        status = tw_curve_map_apply(map, point, self->slopes.weights + k * map->outputs, &unused);
        point[k] = 0;
    }
    for (size_t trial = 0; trial < 4 * TW_COUNT(SIZES) && *linear && status == TW_OK; trial++) {
        for (size_t k = 0; k < map->inputs; k++) {
            point[k] = SIZES[(trial + k * (1 + trial / TW_COUNT(SIZES))) % TW_COUNT(SIZES)];
        }
        status = tw_curve_map_apply(map, point, mapped, &unused);
        for (size_t s = 0; s < map->outputs; s++) {
            double size = 0;
            for (size_t k = 0; k < map->inputs; k++) {
                mapped[s] -= point[k] * self->slopes.weights[k * map->outputs + s];
                size += fabs(point[k] * self->slopes.weights[k * map->outputs + s]);
            }
            *linear &= fabs(mapped[s]) <= 1e-12 * size;
        }
    }
    *linear &= status == TW_OK;
    return status == TW_BAD_INPUT ? TW_OK : status;
}

/* A term whose weights move is called dyad-dependent, since the sampler tabulates the others once. */
static tw_status make_term(tw_build *build, weighted_sums *sums, const char **names, bool moves, tw_term *out)
{
    *out = (tw_term){.count = sums->count, .names = names, .source = build->term->source};
    TW_CHECK(TW_NEW(build->arena, out->meanings, sums->count));
    TW_CHECK(TW_NEW(build->arena, sums->entries, sums->count * sums->inner->count));
    TW_CHECK(tw_linear_term(build->arena, sums->inner, sums->entries, list_weights(sums, moves), out));
    sums->empty = out->empty;
    for (size_t k = 0; k < sums->count; k++) {
        out->meanings[k] = "a weighted sum of the statistics in Curve";
        out->lowest[k] = moves ? -INFINITY : out->lowest[k];
        out->highest[k] = moves ? INFINITY : out->highest[k];
    }
    if (moves) {
        out->reach = out->reach == TW_READS_NO_TIES ? TW_READS_PARTNERS : out->reach;
        out->measure = tw_curve_measure;
    }
    return TW_OK;
}

static tw_status add_mapped(tw_build *build, mapped_curve *self, tw_terms *out)
{
    static const double ONE = 1;
    const tw_curve_map *map = &self->map;
    tw_term slopes;
    tw_term rest;
    bool linear = false;
    TW_CHECK(TW_NEW(build->arena, self->slopes.weights, (map->inputs + 1) * map->outputs));
    self->slopes.count = map->inputs;
    self->rest =
        (weighted_sums){self->slopes.inner, 1, .weights = self->slopes.weights + map->inputs * map->outputs};
    TW_CHECK(find_matrix(build, self, &linear));
    TW_CHECK(make_term(build, &self->slopes, map->names, !linear, &slopes));
    if (linear) {
        return tw_terms_add(build->scope, build->call, &slopes, out);
    }
    const char **name = NULL;
    TW_CHECK(TW_NEW(build->arena, name, 1));
    *name = tw_words(build, "offset(%s.rest)", map->names[0]);
    TW_CHECK(make_term(build, &self->rest, name, true, &rest));
    self->curve = (tw_curve){place, map->start, map->start, map->lowest, map->highest, .relative = true};
    slopes.curved = true;
    slopes.curve = &self->curve;
    rest.offset = true;
    rest.preset = &ONE;
    TW_CHECK(place(&self->curve, build->arena, map->start, map->start, build->err));
    TW_CHECK(tw_terms_add(build->scope, build->call, &slopes, out));
    return tw_terms_add(build->scope, build->call, &rest, out);
}

static tw_status expand(tw_build *build, tw_terms *out)
{
    tw_terms inner = {0};
    tw_model *model = NULL;
    mapped_curve *self = NULL;
    TW_CHECK(tw_arg_terms(build, "formula", build->view, &inner));
    for (const tw_term *term = inner.items; term < inner.items + inner.count; term++) {
        if (term->offset) {
            return tw_refuse(build, "formula", "It cannot hold an offset or a taper. Move %.200s outside.",
                             term->source);
        }
    }
    if (!build->scope->parametric) {
        return tw_add_unchanged(build, inner, out);
    }
    if (inner.statistics > MOST_INNER_STATISTICS) {
        return tw_refuse(build, "formula", "It can hold at most %d statistics.", MOST_INNER_STATISTICS);
    }
    TW_CHECK(TW_NEW(build->arena, self, 1));
    TW_CHECK(tw_curve_map_read(build, inner.statistics, &self->map));
    if (self->map.constant != NULL) {
        return tw_add_offsets(build->scope, build->view, build->call, inner, NULL,
                              (tw_counts){self->map.constant, inner.statistics}, out);
    }
    TW_CHECK(tw_model_of_terms(build->arena, build->view, inner, &model));
    self->slopes.inner = model;
    return add_mapped(build, self, out);
}

static const tw_arg curve_args[] = {
    TW_ARG_FORMULA,
    {"params", NULL, "The parameters' names, or a list of their starting values by name."},
    {"map", NULL,
     "What gives the terms' coefficients: 'rep' to repeat the parameters, numbers to fix them, or "
     "a function(x, n, cov), where x is the parameters and n the number wanted."},
    {"gradient", "NULL", "Not used: derivatives are worked out from the map."},
    {"minpar", "-Inf", "The least that each parameter may be."},
    {"maxpar", "Inf", "The most that each parameter may be."},
    {"cov", "NULL", "A value for the map's third argument."},
    {0},
};
static const tw_arg taper_args[] = {
    TW_ARG_FORMULA,
    {"coef", "NULL", "The penalty on each statistic's squared distance, or one multiplier of the defaults."},
    {"m", "NULL", "Where each statistic's penalty is 0. By default its observed value."},
    {"r", "NULL",
     "The default penalty is 1 / (r^2 max(1, |m|)), so a larger r tapers less. Without r or coef it is 2, "
     "and a fit halves it until the model has an estimate."},
    {0},
};

static const tw_term_type types[] = {
    {
        "Curve",
        .doc = "Terms whose coefficients are a function of other parameters. `stats` gives the terms' own "
               "statistics.",
        .args = curve_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand,
        .example = "Curve(~edges + twopath, params='both', map='rep')",
    },
    {
        "Parametrise",
        .alias = "Parametrize",
        .doc = "The same as Curve.",
        .args = curve_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand,
        .example = "Parametrise(~edges + twopath, params='a', map=function(x, n, ...) x / (1:n))",
    },
    {
        "Taper",
        .doc = "The terms, and an offset that penalises networks whose statistics are far from the observed "
               "ones. It makes a tapered ERGM, which is not degenerate.",
        .args = taper_args,
        .networks = TW_ANY_NETWORK,
        .expand = tw_taper_expand,
        .example = "Taper(~edges + twopath, m=c(60, 400))",
    },
};

const tw_term_family tw_reshaping_terms = {"Curves and tapers", types, TW_COUNT(types)};
