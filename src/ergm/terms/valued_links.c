/* Terms of a projection in which pairs depend on one another (Krivitsky 2012), and B, which gives it the
 * binary terms. */
#include <alloca.h>

#include "ergm/terms/matching.h"
#include "ergm/terms/operator.h"
#include "ergm/terms/valued_graph.h"

enum { COVARIANCE, ROOT_COVARIANCE, WEIGHTS, TIES, BINARY };

/* The toggle's lists of partners lend their room to the thirds of the rising pair, and of a pair beside it.
 */
enum { PAIR_THIRDS, LEG_THIRDS };

typedef struct {
    tw_valued_recipe recipe;
    double *of;  /* each value, as the term takes it */
    bool binary; /* each is 0 or 1 */
    bool centred;
    bool multiplies_path, sums_paths, multiplies_pair; /* in place of the least, the most and the least */
} valued_term;

/* Centring takes off the square of the values' total, divided by the number of pairs. */
static void covariance_step(const tw_term *term, tw_valued_graph *graph, tw_valued_rise rise, double *gain)
{
    const valued_term *self = term->self;
    const tw_node size = self->recipe.size;
    const tw_exact_sum own = self->recipe.amounts[rise.value];
    const tw_exact_sum ends[] = {graph->totals[rise.i], graph->totals[rise.j]};
    const double step = self->of[rise.value + 1] - self->of[rise.value];
    const double others =
        (ends[0].coarse + ends[1].coarse - 2 * own.coarse) + (ends[0].fine + ends[1].fine - 2 * own.fine);
    double total = 0;
    for (int v = 1; self->centred && v <= graph->top; v++) {
        total += (double)graph->pairs_with[v] * self->of[v];
    }
    gain[0] +=
        step * others / (size - 2) - (self->centred ? step * (2 * total + step) / tw_pairs_of(size) : 0);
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

/* Of a pair that has one. */
TW_INLINE double value_of(const valued_term *self, const tw_valued_graph *graph, tw_node i, tw_node j)
{
    return self->binary ? 1 : self->of[tw_valued_pair(&self->recipe, graph, i, j)];
}

/* The nodes with which both have a value. They are in order wherever sums over them are rounded. */
TW_INLINE int list_thirds(const valued_term *self, const tw_net *valued, tw_node i, tw_node j, tw_node *out)
{
    const int count = tw_net_list_common(valued, TW_OUT, i, TW_OUT, j, out);
    const bool sorts = valued->words == 0 && (self->multiplies_path || self->multiplies_pair);
    for (int k = 1; sorts && k < count; k++) {
        const tw_node node = out[k];
        int place = k;
        for (; place > 0 && out[place - 1] > node; place--) {
            out[place] = out[place - 1];
        }
        out[place] = node;
    }
    return count;
}

/* Of the two-paths between i and j, but for that through `skipped`; or as much of it as is `enough`. None is
 * weaker than 1. Unless they are summed, the first few will do, so they are not listed. */
TW_INLINE double strength_of(const valued_term *self, const tw_valued_graph *graph, tw_node i, tw_node j,
                             tw_node skipped, double enough)
{
    const tw_net *valued = graph->follower.derived;
    const tw_neighbours *all = tw_net_neighbours(valued, TW_OUT, j);
    const tw_node *thirds = self->sums_paths ? graph->toggle.partners[LEG_THIRDS] : all->nodes;
    const int count =
        self->sums_paths ? list_thirds(self, valued, i, j, graph->toggle.partners[LEG_THIRDS]) : all->count;
    double strength = 0;
    for (const tw_node *third = thirds; third < thirds + count && strength < enough; third++) {
        if (*third == skipped || !(self->sums_paths || tw_net_has(valued, i, *third))) {
            continue;
        }
        if (enough <= 1) {
            return enough;
        }
        strength =
            add_path(self, strength, value_of(self, graph, i, *third), value_of(self, graph, j, *third));
    }
    return strength;
}

/* The pair itself counts, and it is a leg of a two-path for each pair that it makes a triangle with. */
TW_VECTORISED static void closure_step(const tw_term *term, tw_valued_graph *graph, tw_valued_rise rise,
                                       double *gain)
{
    const valued_term *self = term->self;
    const double *own = self->of + rise.value;
    const tw_node ends[] = {rise.i, rise.j};
    tw_node *thirds = graph->toggle.partners[PAIR_THIRDS];
    const int count =
        own[0] != own[1] ? list_thirds(self, graph->follower.derived, rise.i, rise.j, thirds) : 0;
    double strength = 0;
    for (const tw_node *third = thirds; third < thirds + count; third++) {
        const double legs[] = {value_of(self, graph, rise.i, *third), value_of(self, graph, rise.j, *third)};
        strength = add_path(self, strength, legs[0], legs[1]);
        /* The thirds are mostly tied to one another, and a tie between two is a two-path for both ends. */
        const bool backed =
            count > 1 && tw_net_has(graph->follower.derived, *third, third > thirds ? third[-1] : third[1]);
        for (int end = 0; end < 2; end++) {
            const double pair = legs[end];
            const double leg = legs[!end];
            const double before = join(self->multiplies_path, own[0], leg);
            const double after = join(self->multiplies_path, own[1], leg);
            /* Once the other two-paths are this strong, the one through the rising pair changes nothing. */
            const double enough =
                join(false, self->sums_paths ? INFINITY : after, self->multiplies_pair ? INFINITY : pair);
            if (before != after && before < enough && !(backed && enough <= 1)) {
                const double others = strength_of(self, graph, ends[end], *third, ends[!end], enough);
                gain[0] += join(self->multiplies_pair, pair, add_path(self, others, own[1], leg)) -
                           join(self->multiplies_pair, pair, add_path(self, others, own[0], leg));
            }
        }
    }
    gain[0] += join(self->multiplies_pair, own[1], strength) - join(self->multiplies_pair, own[0], strength);
}

static void closure_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    tw_valued_change(&((const valued_term *)term->self)->recipe, closure_step, term, toggle, gain);
}

static tw_status set_closure_change(tw_build *build, valued_term *self)
{
    bool *passes = NULL;
    TW_CHECK(TW_NEW(build->arena, passes, self->recipe.largest + 1));
    for (size_t value = 0; value <= self->recipe.largest; value++) {
        passes[value] = self->of[value] > 0;
    }
    self->recipe.filter.passes = passes;
    self->recipe.shapes = 1U << PAIR_THIRDS | 1U << LEG_THIRDS;
    return tw_set_change(build, closure_change, self, sizeof *self);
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
    tw_exact_sum *amounts = NULL;
    TW_CHECK(TW_NEW(build->arena, amounts, self->recipe.largest + 1));
    for (size_t value = 0; value <= self->recipe.largest; value++) {
        self->of[value] = root ? sqrt((double)value) : (double)value;
        const double coarse = 0x1p-26 * floor(0x1p26 * self->of[value]);
        amounts[value] = (tw_exact_sum){coarse, self->of[value] - coarse};
    }
    self->recipe.amounts = amounts;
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
    TW_CHECK(set_closure_change(build, self));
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
    self->binary = true;
    TW_CHECK(set_closure_change(build, self));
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

TW_VECTORISED static void binary_step(const tw_term *term, tw_valued_graph *graph, tw_valued_rise rise,
                                      double *gain)
{
    const binary_term *self = term->self;
    if (!rise.crosses) {
        return;
    }
    double *own = alloca(term->count * sizeof *own);
    tw_toggle_aim(&graph->toggle, graph->follower.derived, rise.i, rise.j, self->inner.shapes);
    self->inner.change(&self->inner, &graph->toggle, own);
    for (size_t s = 0; s < term->count; s++) {
        gain[s] += graph->toggle.present ? -own[s] : own[s];
        TW_KEEP_SCALAR;
    }
}

static void binary_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    tw_valued_change(((const binary_term *)term->self)->recipe, binary_step, term, toggle, gain);
}

static tw_status binary_measure(const tw_term *term, const tw_net *net, double *out)
{
    const binary_term *self = term->self;
    const tw_valued_graph *graph = tw_valued_graph_of(self->recipe, net);
    return graph != NULL ? self->inner.measure(&self->inner, graph->follower.derived, out) : TW_NO_MEMORY;
}

static tw_status wrap_binary(tw_arena *arena, tw_valued_recipe *recipe, tw_term *term)
{
    const tw_term *pairs = recipe->filter.pairs;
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
    term->reads_pairs |=
        term->key_count > 0 || (pairs != NULL && (pairs->key_count > 0 || pairs->reads_pairs));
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
    const tw_status status =
        graph != NULL ? tw_net_list_ties(arena, graph->follower.derived, out) : TW_NO_MEMORY;
    tw_net_free(net);
    return status;
}

/* Leaves the recipe without a filter if the form is 'sum'. */
static tw_status read_form(tw_build *build, const tw_projection *on, tw_valued_recipe *recipe,
                           const char **name)
{
    static const char *const forms[] = {"sum", "nonzero", NULL};
    const tw_expr *given = NULL;
    tw_term filter = {0};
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
    TW_CHECK(single ? tw_valued_pairs_new(build->scope, on, given, &filter) : TW_OK);
    return filter.count == 1 && filter.empty[0] == 0
               ? tw_valued_filter_new(build->arena, on, &filter, &recipe->filter)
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
    const bool filtered = recipe->filter.passes != NULL;
    TW_CHECK(filtered ? observe(build->arena, on, recipe, &view.ties) : TW_OK);
    TW_CHECK(tw_arg_terms(build, "formula", &view, &inner));
    for (tw_term *term = inner.items; term < inner.items + inner.count; term++) {
        if (!filtered && term->reach != TW_READS_NO_TIES) {
            return tw_refuse(
                build, "formula",
                "%.200s depends on other ties, so its form cannot be 'sum'. Give form='nonzero'.",
                term->source);
        }
        for (size_t s = 0; !filtered && s < term->count; s++) {
            term->empty[s] = 0;
        }
        TW_CHECK(filtered ? wrap_binary(build->arena, recipe, term)
                          : tw_valued_pairs_weigh(build, on, false, term));
        TW_CHECK(tw_operator_reword(
            build, tw_words(build, "B(%s)", form), "",
            filtered ? tw_words(build, ", taking as ties the pairs that pass %s", form) : "", term));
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
