/* Terms of a projection in which pairs depend on one another (Krivitsky 2012), and B, which gives it the
 * binary terms. */
#include "ergm/terms/matching.h"
#include "ergm/terms/operator.h"
#include "ergm/terms/valued_graph.h"

enum { COVARIANCE, ROOT_COVARIANCE, WEIGHTS, TIES, BINARY };

typedef struct {
    tw_valued_recipe recipe;
    double *of; /* each value, as the term takes it */
    bool centred;
    bool multiplies_path, sums_paths, multiplies_pair; /* in place of the least, the most and the least */
} valued_term;

static double row_total(const valued_term *self, const tw_valued_row *row)
{
    double total = 0;
    for (size_t k = 0; k < row->count; k++) {
        total += self->of[row->ties[k].value];
    }
    return total;
}

/* Centring takes off the square of the values' total, divided by the number of pairs. */
static bool covariance_step(const tw_term *term, tw_valued_graph *graph, tw_node i, tw_node j, int value,
                            double *gain)
{
    const valued_term *self = term->self;
    const double rise = self->of[value + 1] - self->of[value];
    const double others =
        row_total(self, &graph->rows[i]) + row_total(self, &graph->rows[j]) - 2 * self->of[value];
    double total = 0;
    for (int v = 1; self->centred && v <= graph->top; v++) {
        total += (double)graph->pairs_with[v] * self->of[v];
    }
    gain[0] = rise * others / (graph->size - 2) -
              (self->centred ? rise * (2 * total + rise) / tw_pairs_of(graph->size) : 0);
    return true;
}

static void covariance_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    tw_valued_change(&((const valued_term *)term->self)->recipe, covariance_step, term, toggle, gain);
}

TW_INLINE double join(bool multiplies, double x, double y)
{
    return multiplies ? sqrt(x * y) : x < y ? x : y;
}

TW_INLINE double add_path(const valued_term *self, double strength, double first, double second)
{
    const double path = join(self->multiplies_path, first, second);
    return self->sums_paths ? strength + path : path > strength ? path : strength;
}

/* A walk through the nodes that two rows share. */
typedef struct {
    const tw_valued_row *rows[2];
    size_t at[2];
} overlap;

TW_INLINE bool next_shared(overlap *walk, tw_valued_tie ties[2])
{
    while (walk->at[0] < walk->rows[0]->count && walk->at[1] < walk->rows[1]->count) {
        ties[0] = walk->rows[0]->ties[walk->at[0]];
        ties[1] = walk->rows[1]->ties[walk->at[1]];
        walk->at[0] += ties[0].node <= ties[1].node;
        walk->at[1] += ties[1].node <= ties[0].node;
        if (ties[0].node == ties[1].node) {
            return true;
        }
    }
    return false;
}

/* Of the two-paths between i and j, but for that through `skipped`. */
static double strength_of(const valued_term *self, const tw_valued_graph *graph, tw_node i, tw_node j,
                          tw_node skipped)
{
    overlap walk = {.rows = {&graph->rows[i], &graph->rows[j]}};
    double strength = 0;
    for (tw_valued_tie ties[2]; next_shared(&walk, ties);) {
        strength = ties[0].node != skipped
                       ? add_path(self, strength, self->of[ties[0].value], self->of[ties[1].value])
                       : strength;
    }
    return strength;
}

/* The pair itself counts, and it is a leg of a two-path for each pair that it makes a triangle with. */
static bool closure_step(const tw_term *term, tw_valued_graph *graph, tw_node i, tw_node j, int value,
                         double *gain)
{
    const valued_term *self = term->self;
    const double *own = self->of + value;
    const tw_node ends[] = {i, j};
    overlap walk = {.rows = {&graph->rows[i], &graph->rows[j]}};
    double strength = 0;
    gain[0] = 0;
    for (tw_valued_tie ties[2]; own[0] != own[1] && next_shared(&walk, ties);) {
        strength = add_path(self, strength, self->of[ties[0].value], self->of[ties[1].value]);
        for (int end = 0; end < 2; end++) {
            const double pair = self->of[ties[end].value];
            const double leg = self->of[ties[!end].value];
            const double before = join(self->multiplies_path, own[0], leg);
            if (before == join(self->multiplies_path, own[1], leg) ||
                (!self->multiplies_pair && before >= pair)) {
                continue;
            }
            const double others = strength_of(self, graph, ends[end], ties[0].node, ends[!end]);
            gain[0] += join(self->multiplies_pair, pair, add_path(self, others, own[1], leg)) -
                       join(self->multiplies_pair, pair, add_path(self, others, own[0], leg));
        }
    }
    gain[0] += join(self->multiplies_pair, own[1], strength) - join(self->multiplies_pair, own[0], strength);
    return true;
}

static void closure_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    tw_valued_change(&((const valued_term *)term->self)->recipe, closure_step, term, toggle, gain);
}

static tw_status setup_covariance(tw_build *build, valued_term *self)
{
    static const char *const transforms[] = {"identity", "sqrt", NULL};
    int root = 1;
    TW_CHECK(tw_arg_flag(build, "center", &self->centred));
    TW_CHECK(build->type->variant == COVARIANCE ? tw_arg_choice(build, "transform", transforms, &root)
                                                : TW_OK);
    if (build->frame.size < 3) {
        return tw_refuse(build, NULL, "It needs three nodes in the mode.");
    }
    for (size_t value = 0; root && value <= self->recipe.largest; value++) {
        self->of[value] = sqrt((double)value);
    }
    TW_CHECK(tw_set_change(build, covariance_change, self, sizeof *self));
    const char *meaning =
        tw_words(build, "products of the %s%svalues of two pairs with a node in common, divided by n - 2",
                 self->centred ? "centred " : "", root ? "roots of the " : "");
    return tw_add_statistic(
        build,
        (tw_statistic){"nodecovar", meaning, .lowest = self->centred ? -INFINITY : 0, .highest = INFINITY});
}

static tw_status setup_weights(tw_build *build, valued_term *self)
{
    static const char *const joins[] = {"min", "geomean", NULL};
    static const char *const combinations[] = {"max", "sum", NULL};
    int choices[3] = {0};
    for (int a = 0; a < 3; a++) {
        TW_CHECK(tw_arg_choice(build, build->type->args[a].name, a == 1 ? combinations : joins, &choices[a]));
    }
    self->multiplies_path = choices[0];
    self->sums_paths = choices[1];
    self->multiplies_pair = choices[2];
    TW_CHECK(tw_set_change(build, closure_change, self, sizeof *self));
    const char *name = tw_words(build, "%s.%s.%s.%s", build->type->name, joins[choices[0]],
                                combinations[choices[1]], joins[choices[2]]);
    return tw_add_statistic(
        build, (tw_statistic){name, "pairs' values, as far as the two-paths between their ends match them",
                              .highest = INFINITY});
}

static tw_status setup_ties(tw_build *build, valued_term *self)
{
    double threshold = 0;
    TW_CHECK(tw_arg_number(build, "threshold", 0, INFINITY, &threshold));
    for (size_t value = 0; value <= self->recipe.largest; value++) {
        self->of[value] = (double)value > threshold;
    }
    TW_CHECK(tw_set_change(build, closure_change, self, sizeof *self));
    const char *meaning = tw_words(build, "pairs with a value above %s that are in a triangle of such",
                                   tw_number_name(threshold).text);
    return tw_add_statistic(
        build, (tw_statistic){build->type->name, meaning, .highest = tw_pairs_of(build->frame.size)});
}

/* B */

typedef struct {
    const tw_valued_recipe *recipe;
    tw_term inner;
} binary_term;

static bool binary_step(const tw_term *term, tw_valued_graph *graph, tw_node i, tw_node j, int value,
                        double *gain)
{
    const binary_term *self = term->self;
    const bool before = tw_net_has(graph->follower.own, i, j);
    if (before == tw_valued_passes(self->recipe, i, j, value + 1)) {
        return false;
    }
    tw_toggle_aim(&graph->toggle, graph->follower.own, i, j, self->inner.shapes);
    self->inner.change(&self->inner, &graph->toggle, gain);
    for (size_t s = 0; before && s < term->count; s++) {
        gain[s] = -gain[s];
    }
    return true;
}

static void binary_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    tw_valued_change(((const binary_term *)term->self)->recipe, binary_step, term, toggle, gain);
}

static tw_status binary_measure(const tw_term *term, const tw_net *net, double *out)
{
    const binary_term *self = term->self;
    const tw_valued_graph *graph = tw_valued_graph_of(self->recipe, net);
    return graph != NULL ? self->inner.measure(&self->inner, graph->follower.own, out) : TW_NO_MEMORY;
}

static tw_status wrap_binary(tw_arena *arena, tw_valued_recipe *recipe, tw_term *term)
{
    binary_term *self = NULL;
    TW_CHECK(TW_NEW(arena, self, 1));
    *self = (binary_term){recipe, *term};
    self->inner.first = 0;
    recipe->shapes |= term->shapes;
    term->change = binary_change;
    term->measure = term->measure != NULL ? binary_measure : NULL;
    term->self = self;
    term->trend = TW_NO_TREND;
    term->reach = TW_READS_ANYTHING;
    term->shapes = 0;
    term->reads_pairs |= term->key_count > 0 || recipe->filter->reads_pairs;
    term->keeps_state = true;
    term->key_count = 0;
    term->degree_sum = NULL;
    return TW_OK;
}

/* The pairs that pass in the data. */
static tw_status observe(tw_arena *arena, const tw_projection *on, const tw_valued_recipe *recipe,
                         tw_ties *out)
{
    tw_net *net = NULL;
    TW_CHECK(tw_net_from_ties(on->whole->frame, on->whole->ties, &net));
    const tw_valued_graph *graph = tw_valued_graph_of(recipe, net);
    const tw_status status = graph != NULL ? tw_net_list_ties(arena, graph->follower.own, out) : TW_NO_MEMORY;
    tw_net_free(net);
    return status;
}

/* Leaves the recipe without a filter if the form is 'sum'. */
static tw_status read_form(tw_build *build, const tw_projection *on, tw_valued_recipe *recipe,
                           const char **name)
{
    static const char *const forms[] = {"sum", "nonzero", NULL};
    const tw_expr *given = NULL;
    tw_term *filter = NULL;
    int nonzero = 0;
    TW_CHECK(tw_arg_expr(build, "form", &given));
    if (tw_expr_is(given, TW_EXPR_PREFIX, "~")) {
        given = tw_expr_bare(given->operands);
    } else {
        TW_CHECK(tw_arg_choice(build, "form", forms, &nonzero));
        *name = forms[nonzero];
        if (!nonzero) {
            return TW_OK;
        }
        TW_CHECK(tw_expr_parse(build->arena, *name, &given, build->err));
    }
    const bool single = given->kind == TW_EXPR_NAME || given->kind == TW_EXPR_CALL;
    TW_CHECK(tw_expr_name(build->arena, given, name));
    TW_CHECK(TW_NEW(build->arena, filter, 1));
    TW_CHECK(single ? tw_valued_pairs_new(build->scope, on, given, filter) : TW_OK);
    recipe->filter = filter;
    return filter->count == 1 && filter->empty[0] == 0
               ? TW_OK
               : tw_refuse(build, "form",
                           "The filter must be one dyad-independent term with one statistic, which is 0 "
                           "without ties, as in ~atleast(2).");
}

static tw_status expand_binary(tw_build *build, const tw_projection *on, tw_valued_recipe given,
                               tw_terms *out)
{
    tw_valued_recipe *recipe = NULL;
    tw_view view = on->view;
    tw_terms inner = {0};
    const char *form = NULL;
    TW_CHECK(TW_NEW(build->arena, recipe, 1));
    *recipe = given;
    TW_CHECK(read_form(build, on, recipe, &form));
    TW_CHECK(recipe->filter != NULL ? observe(build->arena, on, recipe, &view.ties) : TW_OK);
    TW_CHECK(tw_arg_terms(build, "formula", &view, &inner));
    for (tw_term *term = inner.items; term < inner.items + inner.count; term++) {
        if (recipe->filter == NULL && term->reach != TW_READS_NO_TIES) {
            return tw_refuse(
                build, "formula",
                "%.200s depends on other ties, so its form cannot be 'sum'. Give form='nonzero'.",
                term->source);
        }
        for (size_t s = 0; recipe->filter == NULL && s < term->count; s++) {
            term->empty[s] = 0;
        }
        TW_CHECK(recipe->filter != NULL ? wrap_binary(build->arena, recipe, term)
                                        : tw_valued_pairs_weigh(build, on, false, term));
        TW_CHECK(tw_operator_reword(
            build, tw_words(build, "B(%s)", form), "",
            recipe->filter != NULL ? tw_words(build, ", taking as ties the pairs that pass %s", form) : "",
            term));
        TW_CHECK(tw_terms_add(build->scope, build->call, term, out));
    }
    return TW_OK;
}

static const tw_arg covariance_args[] = {{"center", "FALSE", NULL}, {"transform", "'identity'", NULL}, {0}};
static const tw_arg root_args[] = {{"center", "FALSE", NULL}, {0}};
static const tw_arg weights_args[] = {
    {"twopath", "'min'", NULL}, {"combine", "'max'", NULL}, {"affect", "'min'", NULL}, {0}};
static const tw_arg ties_args[] = {{"threshold", "0", NULL}, {0}};
static const tw_arg binary_args[] = {TW_ARG_FORMULA, {"form", "'sum'", NULL}, {0}};

/* A projection has no directions, so its cycles are transitive. */
static const tw_term_type types[] = {
    {"nodecovar", .args = covariance_args, .networks = TW_UNDIRECTED, .variant = COVARIANCE},
    {"nodesqrtcovar", .args = root_args, .networks = TW_UNDIRECTED, .variant = ROOT_COVARIANCE},
    {"transitiveweights", .args = weights_args, .networks = TW_UNDIRECTED, .variant = WEIGHTS},
    {"cyclicalweights", .args = weights_args, .networks = TW_UNDIRECTED, .variant = WEIGHTS},
    {"transitiveties", .args = ties_args, .networks = TW_UNDIRECTED, .variant = TIES},
    {"cyclicalties", .args = ties_args, .networks = TW_UNDIRECTED, .variant = TIES},
    {"B", .args = binary_args, .networks = TW_UNDIRECTED, .variant = BINARY,
     .example = "B(~triangle, 'nonzero')"},
};

const tw_term_type *tw_valued_link_type(const char *name)
{
    for (const tw_term_type *type = types; type < types + TW_COUNT(types); type++) {
        if (strcmp(type->name, name) == 0) {
            return type;
        }
    }
    return NULL;
}

tw_status tw_add_valued_links(tw_scope *scope, const tw_projection *on, const tw_term_type *type,
                              const tw_expr *call, tw_terms *out)
{
    valued_term self = {.recipe = {.key = tw_follower_key(),
                                   .first = on->first,
                                   .size = on->view.frame.size,
                                   .largest = on->largest}};
    tw_build build;
    tw_term term;
    TW_CHECK(tw_build_open(scope, &on->view, type, call, &term, &build));
    if (type->variant == BINARY) {
        TW_CHECK(expand_binary(&build, on, self.recipe, out));
        return build.out_of_memory ? TW_NO_MEMORY : TW_OK;
    }
    TW_CHECK(TW_NEW(scope->arena, self.of, on->largest + 1));
    for (size_t value = 0; value <= on->largest; value++) {
        self.of[value] = (double)value;
    }
    term.keeps_state = true;
    TW_CHECK((type->variant == WEIGHTS ? setup_weights
              : type->variant == TIES  ? setup_ties
                                       : setup_covariance)(&build, &self));
    return build.out_of_memory ? TW_NO_MEMORY : tw_terms_add(scope, call, &term, out);
}
