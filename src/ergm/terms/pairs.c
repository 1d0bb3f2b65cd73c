/* Terms that read a covariate of pairs. */
#include "ergm/terms/covariate.h"
#include "ergm/terms/derived.h"
#include "ergm/terms/matching.h"

static const char *ties_meaning(tw_build *build, const tw_covariate *covariate, const char *counted)
{
    return covariate->is_network ? tw_words(build, "%s that are also in %s", counted, covariate->name)
                                 : tw_words(build, "the pair's %s, summed over %s", covariate->name, counted);
}

/* The term's name, and then the covariate's or `attrname`. */
static tw_status read_named(tw_build *build, bool symmetric, tw_covariate *covariate, const char **name)
{
    TW_CHECK(tw_arg_covariate(build, "x", symmetric, covariate));
    *name = covariate->name;
    TW_CHECK(tw_arg_name(build, "attrname", name));
    *name = tw_words(build, "%s.%s", build->type->name, *name);
    return TW_OK;
}

static tw_status setup_edgecov(tw_build *build)
{
    tw_covariate covariate = {0};
    const char *name = NULL;
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(read_named(build, false, &covariate, &name));
    build->term->change = covariate.value.change;
    build->term->self = covariate.value.self;
    return tw_add_statistic(build, (tw_statistic){name, .meaning = ties_meaning(build, &covariate, "ties")});
}

enum { BOTH_WAYS, UPWARDS, DOWNWARDS, STATES };

static void dyad_state_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const double value = tw_covariate_at(term->self, toggle->i, toggle->j);
    const bool returned = tw_net_has(toggle->net, toggle->j, toggle->i);
    const bool upwards = toggle->i < toggle->j;
    gain[BOTH_WAYS] = returned ? value : 0;
    gain[upwards ? UPWARDS : DOWNWARDS] = returned ? 0 : value;
    gain[upwards ? DOWNWARDS : UPWARDS] = returned ? 0 - value : 0;
}

static tw_status setup_dyadcov(tw_build *build)
{
    static const char *const states[STATES][2] = {
        {"mutual", "pairs tied both ways"},
        {"utri", "unreturned ties from an earlier node to a later"},
        {"ltri", "unreturned ties from a later node to an earlier"}};
    if (!build->frame.directed) {
        return setup_edgecov(build);
    }
    tw_covariate covariate = {0};
    const char *name = NULL;
    tw_ties dyads = {0};
    double sums[2] = {0}; /* over pairs, of the negative values and of the positive */
    TW_CHECK(read_named(build, true, &covariate, &name));
    TW_CHECK(tw_covariate_dyads(build, &covariate, &dyads));
    for (size_t d = 0; d < dyads.count; d++) {
        const double value = tw_covariate_at(&covariate, dyads.items[d].from, dyads.items[d].to);
        sums[value > 0] += value / 2;
    }
    build->term->reach = TW_READS_PARTNERS;
    build->term->reads_reverse = true;
    for (int state = 0; state < STATES; state++) {
        TW_CHECK(tw_add_statistic(build, (tw_statistic){tw_words(build, "%s.%s", name, states[state][0]),
                                                        ties_meaning(build, &covariate, states[state][1]),
                                                        .lowest = sums[0], .highest = sums[1]}));
    }
    return tw_set_change(build, dyad_state_change, &covariate, sizeof covariate);
}

typedef struct {
    tw_covariate reference, weights; /* the second has no name if it was not given */
    double default_weight;
} distance;

static double weight_of(const distance *self, tw_node i, tw_node j)
{
    const double weight = self->weights.name != NULL ? tw_covariate_at(&self->weights, i, j) : 0;
    return weight != 0 ? weight : self->default_weight;
}

static void distance_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const distance *self = term->self;
    const double weight = weight_of(self, toggle->i, toggle->j);
    gain[0] = tw_covariate_at(&self->reference, toggle->i, toggle->j) != 0 ? 0 - weight : weight;
}

static tw_status setup_hamming(tw_build *build)
{
    distance self = {0};
    tw_ties ties = {0};
    const bool weighted = tw_arg_given(build, "cov") != NULL;
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_needs(build, "attrname", "cov"));
    TW_CHECK(tw_arg_covariate(build, "x", false, &self.reference));
    TW_CHECK(weighted ? tw_arg_covariate(build, "cov", false, &self.weights) : TW_OK);
    TW_CHECK(tw_arg_number(build, "defaultweight", -INFINITY, INFINITY, &self.default_weight));
    self.default_weight = isnan(self.default_weight) ? !weighted : self.default_weight;
    const char *reference = self.reference.name;
    tw_statistic statistic = {
        reference != NULL ? tw_words(build, "hamming.%s", reference) : "hamming",
        .meaning = tw_words(build, "dyads that differ from %s", reference != NULL ? reference : "the data")};
    if (weighted) {
        const char *label = self.weights.name;
        TW_CHECK(tw_arg_name(build, "attrname", &label));
        statistic.name = tw_words(build, "%s.wt.%s", statistic.name, label);
        statistic.meaning = tw_words(build, "%s, each by its %s", statistic.meaning, self.weights.name);
    }
    TW_CHECK(tw_covariate_dyads(build, &self.reference, &ties));
    for (size_t t = 0; t < ties.count; t++) {
        statistic.empty += weight_of(&self, ties.items[t].from, ties.items[t].to);
    }
    TW_CHECK(tw_add_statistic(build, statistic));
    return tw_set_change(build, distance_change, &self, sizeof self);
}

static void local_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const tw_covariate *near = term->self;
    int count = 0;
    for (unsigned shapes = tw_covariate_at(near, toggle->i, toggle->j) != 0 ? term->shapes : 0; shapes != 0;
         shapes &= shapes - 1) {
        const int shape = __builtin_ctz(shapes);
        for (const tw_node *k = toggle->partners[shape];
             k < toggle->partners[shape] + toggle->partner_count[shape]; k++) {
            count += tw_covariate_at(near, toggle->i, *k) != 0 && tw_covariate_at(near, toggle->j, *k) != 0;
        }
    }
    gain[0] = count;
}

static tw_status setup_local_triangles(tw_build *build)
{
    enum { MOST_COUNTED = 100000 }; /* dyads, for the upper bound */
    tw_term *term = build->term;
    tw_covariate near = {0};
    const char *name = NULL;
    tw_ties dyads = {0};
    TW_CHECK(read_named(build, true, &near, &name));
    TW_CHECK(tw_covariate_dyads(build, &near, &dyads));
    for (size_t d = 0; d < dyads.count; d++) {
        if (tw_covariate_at(&near, dyads.items[d].from, dyads.items[d].to) != 1) {
            return tw_refuse(build, "x", "'%.80s' must hold only 0 and 1.", near.name);
        }
    }
    term->reach = TW_READS_PARTNERS;
    term->shapes = build->frame.directed ? (1U << TW_SHAPES) - 1 : 1U << TW_OUT_OUT;
    TW_CHECK(tw_add_statistic(
        build, (tw_statistic){name, tw_words(build, "triangles whose pairs are all in %s", near.name),
                              .highest = INFINITY}));
    TW_CHECK(tw_set_change(build, local_change, &near, sizeof near));
    return dyads.count <= MOST_COUNTED ? tw_term_statistics(term, build->frame, dyads, term->highest) : TW_OK;
}

typedef struct {
    const int *rows, *columns; /* each node's level */
    const double *values;      /* by columns */
    size_t height;
} level_matrix;

static void level_matrix_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const level_matrix *self = term->self;
    gain[0] = self->values[(size_t)self->columns[toggle->j] * self->height + (size_t)self->rows[toggle->i]];
}

static tw_status setup_attrcov(tw_build *build)
{
    const bool two_mode = build->frame.first_mode > 0;
    tw_factor rows = {0};
    tw_value matrix = {0};
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_factor(build, "attr", NULL, two_mode ? TW_FIRST_MODE : TW_ALL_NODES, &rows));
    tw_factor columns = rows;
    TW_CHECK(two_mode ? tw_arg_factor(build, "attr", NULL, TW_SECOND_MODE, &columns) : TW_OK);
    TW_CHECK(tw_arg_value(build, "mat", &matrix));
    if (!tw_value_is_numeric(&matrix) || (matrix.rows > 0 ? matrix.rows : matrix.count) != rows.count ||
        matrix.count != rows.count * columns.count) {
        return tw_refuse(build, "mat",
                         "'mat' must be a %zu by %zu matrix of numbers, for the levels of %.200s.",
                         rows.count, columns.count, rows.name);
    }
    const level_matrix self = {rows.slots, columns.slots, matrix.cells.numbers, rows.count};
    for (size_t k = 0; k < matrix.count; k++) {
        if (!isfinite(self.values[k])) {
            return tw_refuse(build, "mat", "Every number in 'mat' must be finite.");
        }
        if (tw_frame_kind(build->frame) == TW_UNDIRECTED &&
            self.values[k] != self.values[k % self.height * self.height + k / self.height]) {
            return tw_refuse(build, "mat", "The network is undirected, so the matrix must be symmetric.");
        }
    }
    TW_CHECK(tw_add_statistic(
        build, (tw_statistic){tw_words(build, "attrcov.%s", rows.name),
                              .meaning = tw_words(
                                  build, "the matrix's value for the %s of the two ends, summed over ties",
                                  rows.name)}));
    return tw_set_change(build, level_matrix_change, &self, sizeof self);
}

static const tw_arg edgecov_args[] = {
    {"x", NULL, "The name of a dyadic covariate, or of another network in the data set."},
    {"attrname", "NULL", "For a matrix, another name to give the statistic."},
    {0},
};
static const tw_arg hamming_args[] = {
    {"x", "NULL",
     "The name of another network, or of a dyadic covariate that is 0 for no tie; the observed network by "
     "default."},
    {"cov", "NULL", "The name of a dyadic covariate or a network that weights the dyads."},
    {"attrname", "NULL", "Another name for `cov` in the statistic's."},
    {"defaultweight", "NULL", "The weight where `cov` is 0; by default 0, or 1 without `cov`."},
    {0},
};
static const tw_arg attrcov_args[] = {
    TW_ARG_CATEGORY,
    {"mat", NULL,
     "A matrix with a row for each level of the sender, or the first mode, and a column for each of the "
     "other end."},
    {0},
};

static const tw_term_type types[] = {
    {
        "edgecov",
        .doc = "A covariate of the pair, summed over ties.",
        .args = edgecov_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_edgecov,
        .example = "edgecov('distance')",
    },
    {
        "dyadcov",
        .doc = "If directed, a symmetric covariate summed over mutual pairs, and over those tied only from "
               "the earlier node (utri) or the later (ltri); ergm swaps the last two. Else edgecov.",
        .args = edgecov_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_dyadcov,
        .example = "dyadcov('same_street')",
    },
    {
        "attrcov",
        .doc = "A value for each pair of levels, summed over ties.",
        .args = attrcov_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_attrcov,
        .example = "attrcov('Sex', matrix(c(2, 1, 1, 0), 2))",
    },
    {
        "hamming",
        .doc = "Dyads on which the network differs from another.",
        .args = hamming_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_hamming,
        .example = "hamming('other')",
    },
    {
        "localtriangle",
        .doc = "Triangles, counted as triangle does, whose three pairs are all 1 in a symmetric covariate.",
        .args = edgecov_args,
        .networks = TW_ONE_MODE,
        .setup = setup_local_triangles,
        .example = "localtriangle('same_street')",
    },
};

const tw_term_family tw_pair_terms = {"Covariates of pairs", types, TW_COUNT(types)};
