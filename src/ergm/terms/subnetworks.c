/* Operators that evaluate terms on another network: some of the ties, some of the nodes, or without
 * direction.
 */
#include <stdlib.h>

#include "data/induce.h"
#include "ergm/terms/attribute.h"
#include "ergm/terms/derived.h"
#include "ergm/terms/operator.h"

/* What the recipe, which has no base, makes of some observed dyads: sorted, and each once. Unless they are
 * `tied`, it is every dyad that they bear on. */
static tw_status derive_dyads(tw_build *build, const tw_recipe *recipe, tw_ties dyads, bool tied,
                              tw_ties *out)
{
    tw_net *net = NULL;
    tw_ties found = {0};
    TW_CHECK(TW_NEW(build->arena, found.items, dyads.count));
    TW_CHECK(recipe->reads_reverse ? tw_net_from_ties(build->frame, dyads, &net) : TW_OK);
    for (size_t d = 0; d < dyads.count; d++) {
        const tw_image image = recipe->rule(recipe->self, net, dyads.items[d].from, dyads.items[d].to);
        found.items[found.count] = (tw_tie){image.i, image.j};
        found.count += image.i != image.j && (image.with || !tied);
    }
    tw_net_free(net);
    qsort(found.items, found.count, sizeof *found.items, tw_tie_compare);
    *out = (tw_ties){found.items, 0};
    for (size_t d = 0; d < found.count; d++) {
        if (d == 0 || tw_tie_compare(&found.items[d], &out->items[out->count - 1]) != 0) {
            out->items[out->count++] = found.items[d];
        }
    }
    return TW_OK;
}

typedef struct subnetwork subnetwork;

struct subnetwork {
    tw_recipe recipe;
    tw_view view;
    const char *prefix, *phrase; /* for names and meanings */
    /* Says what the term reads, given a copy of what the inner term does. */
    tw_status (*declare)(tw_build *build, const subnetwork *self, tw_term *term);
};

static tw_status expand_on(tw_build *build, subnetwork self, tw_terms *out)
{
    tw_derivation *derivation = NULL;
    tw_terms inner = {0};
    self.recipe.directed = build->frame.directed;
    self.recipe.frame = self.view.frame;
    TW_CHECK(derive_dyads(build, &self.recipe, build->view->ties, true, &self.view.ties));
    TW_CHECK(derive_dyads(build, &self.recipe, build->view->missing, false, &self.view.missing));
    TW_CHECK(tw_derivation_new(build->arena, self.recipe, &derivation));
    TW_CHECK(tw_arg_terms(build, "formula", &self.view, &inner));
    for (const tw_term *part = inner.items; part < inner.items + inner.count; part++) {
        tw_term term = {0};
        TW_CHECK(tw_derived_term(build->arena, derivation, part, &term));
        /* The derived network's partners are among the original's, but its degrees are its own. */
        term.reach = part->reach == TW_READS_NEARBY ? TW_READS_ANYTHING : part->reach;
        term.reads_pairs = part->reads_pairs;
        term.keys = part->keys;
        term.key_count = part->key_count;
        TW_CHECK(self.declare(build, &self, &term));
        TW_CHECK(tw_operator_reword(build, self.prefix, "", self.phrase, &term));
        TW_CHECK(tw_terms_add(build->scope, build->call, &term, out));
    }
    return TW_OK;
}

/* F */

enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };

typedef struct {
    tw_term test;
    double bound;
    unsigned passing; /* how the test's gain may compare with the bound */
} filter;

static tw_image filter_rule(const void *context, const tw_net *net, tw_node i, tw_node j)
{
    (void)net;
    const filter *self = context;
    double value = 0;
    tw_toggle dyad;
    dyad.net = NULL;
    dyad.rows = NULL;
    dyad.present = 0;
    dyad.i = i;
    dyad.j = j;
    self->test.change(&self->test, &dyad, &value);
    const bool passes = self->passing >> ((value >= self->bound) + (value > self->bound)) & 1;
    return (tw_image){i, passes ? j : i, false, passes};
}

static tw_status declare_filtered(tw_build *build, const subnetwork *self, tw_term *term)
{
    return tw_term_inherit(build->arena, &((const filter *)self->recipe.self)->test, 1, term);
}

static tw_status expand_filtered(tw_build *build, const filter *self, const char *name, const char *phrase,
                                 tw_terms *out)
{
    return expand_on(build,
                     (subnetwork){.recipe = {.rule = filter_rule, .self = self},
                                  .view = *build->view,
                                  .prefix = tw_words(build, "%s(%s)", build->type->name, name),
                                  .phrase = tw_words(build, ", keeping only the ties %s", phrase),
                                  .declare = declare_filtered},
                     out);
}

/* Takes any comparison off the test. */
static tw_status read_comparison(tw_build *build, const tw_expr **test, filter *self)
{
    static const char *const symbols[] = {[BELOW] = "<", [EQUAL] = "==",         [BELOW | EQUAL] = "<=",
                                          [ABOVE] = ">", [BELOW | ABOVE] = "!=", [EQUAL | ABOVE] = ">="};
    if (tw_expr_is(*test, TW_EXPR_PREFIX, "!")) {
        *test = tw_expr_bare(&(*test)->operands[0]);
        TW_CHECK(read_comparison(build, test, self));
        self->passing ^= BELOW | EQUAL | ABOVE;
        return TW_OK;
    }
    self->passing = BELOW | ABOVE;
    for (unsigned passing = 1; passing < TW_COUNT(symbols); passing++) {
        if (tw_expr_is(*test, TW_EXPR_INFIX, symbols[passing])) {
            tw_value bound = {0};
            TW_CHECK(tw_evaluate(build->scope, &(*test)->operands[1], &bound));
            if (!tw_value_is_numeric(&bound) || bound.count != 1 || isnan(bound.cells.numbers[0])) {
                return tw_refuse(build, "filter", "Compare the term with one number, on its right.");
            }
            *self = (filter){.bound = bound.cells.numbers[0], .passing = passing};
            *test = &(*test)->operands[0];
            return TW_OK;
        }
    }
    return TW_OK;
}

static tw_status expand_filter(tw_build *build, tw_terms *out)
{
    const tw_expr *formula = tw_expr_bare(tw_arg_given(build, "filter"));
    if (!tw_expr_is(formula, TW_EXPR_PREFIX, "~")) {
        return tw_refuse(build, "filter", "'filter' must be a term after a ~, as in %s.",
                         build->type->example);
    }
    const tw_expr *test = tw_expr_bare(&formula->operands[0]);
    const char *name = NULL;
    const char *typed = NULL;
    filter *self = NULL;
    tw_terms terms = {0};
    TW_CHECK(TW_NEW(build->arena, self, 1));
    TW_CHECK(tw_expr_name(build->arena, &formula->operands[0], &name));
    TW_CHECK(tw_expr_source(build->arena, test, &typed));
    TW_CHECK(read_comparison(build, &test, self));
    TW_CHECK(tw_terms_read(build->scope, build->view, test, &terms));
    if (terms.statistics != 1 || terms.items[0].reach != TW_READS_NO_TIES || terms.items[0].empty[0] != 0) {
        return tw_refuse(build, "filter",
                         "The filter must be a dyad-independent term with one statistic, which is 0 without "
                         "ties. For several conditions, put one F() inside another.");
    }
    self->test = terms.items[0];
    return expand_filtered(build, self, name, tw_words(build, "that pass %s", typed), out);
}

static void same_level_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const int *slots = term->self;
    gain[0] = slots[toggle->i] == slots[toggle->j];
}

static tw_status expand_match_filter(tw_build *build, tw_terms *out)
{
    tw_factor factor = {0};
    filter *self = NULL;
    TW_CHECK(TW_NEW(build->arena, self, 1));
    TW_CHECK(tw_arg_factor(build, "attrname", NULL, TW_ALL_NODES, &factor));
    *self = (filter){*build->term, .passing = ABOVE};
    self->test.change = same_level_change;
    self->test.self = factor.slots;
    self->test.reach = TW_READS_NO_TIES;
    tw_value names = {0};
    const char *name = factor.name;
    TW_CHECK(tw_arg_value(build, "attrname", &names));
    for (size_t k = 0; tw_value_is_text(&names) && k < names.count; k++) {
        name = k == 0 ? names.cells.texts[0] : tw_words(build, "%s,%s", name, names.cells.texts[k]);
    }
    return expand_filtered(build, self, name, tw_words(build, "within the same %s", factor.name), out);
}

/* S */

typedef struct {
    tw_node *places; /* of each node in the subgraph, or -1 */
    tw_frame frame;
    bool directed; /* the whole network */
} subgraph;

static tw_image subgraph_rule(const void *context, const tw_net *net, tw_node i, tw_node j)
{
    (void)net;
    const subgraph *self = context;
    const tw_tie dyad = tw_induced_dyad(self->places, self->frame, self->directed, (tw_tie){i, j});
    const bool inside = i != j ? dyad.from != dyad.to : self->places[i] >= 0 && self->frame.first_mode == 0;
    return (tw_image){dyad.from, dyad.to, false, inside};
}

/* The inner term's keys, for the whole network's nodes, and one more for the set that each is in. */
static tw_status declare_subgraph(tw_build *build, const subnetwork *self, tw_term *term)
{
    const subgraph *part = self->recipe.self;
    const size_t size = (size_t)build->frame.size;
    tw_key *keys = NULL;
    TW_CHECK(TW_NEW(build->arena, keys, term->key_count + 1));
    for (size_t k = 0; k <= term->key_count; k++) {
        double *values = NULL;
        TW_CHECK(TW_NEW(build->arena, values, size));
        for (size_t node = 0; node < size; node++) {
            const tw_node place = part->places[node];
            values[node] = place < 0 ? 0
                           : k > 0   ? term->keys[k - 1].values[place]
                                     : 1 + (place < part->frame.first_mode);
        }
        keys[k] = (tw_key){values, k > 0 && term->keys[k - 1].ordered};
    }
    term->keys = keys;
    term->key_count++;
    return TW_OK;
}

/* Adds `mark` to the entry of each node that one side of the formula picks. */
static tw_status mark_nodes(tw_build *build, const tw_expr *side, tw_mode mode, tw_node mark, tw_node *marks)
{
    const tw_node_range nodes = tw_mode_nodes(build->frame, mode);
    tw_value value = {0};
    size_t *places = NULL;
    size_t count = 0;
    TW_CHECK(tw_evaluate_on_nodes(build, side, mode, &value));
    const bool logical = tw_value_is_logical(&value);
    for (size_t row = 0; logical && row < value.count && row < (size_t)nodes.count; row++) {
        if (isnan(value.cells.numbers[row])) {
            return tw_refuse(build, "attrs", "This is neither TRUE nor FALSE for node '%.80s'.",
                             tw_view_id(build->view, nodes.first + (tw_node)row));
        }
    }
    /* Positions run on through the second mode. */
    const tw_node first = logical ? nodes.first : 0;
    TW_CHECK(tw_build_locate(build, "attrs",
                             tw_value_pick(build->scope, &value,
                                           (size_t)(logical ? nodes.count : build->frame.size), "nodes",
                                           &places, &count)));
    const bool listed = !logical && value.count > 0 && value.cells.numbers[0] > 0;
    size_t marked = 0;
    for (size_t k = 0; k < count; k++) {
        const tw_node node = first + (tw_node)places[k];
        const bool in_mode = node >= nodes.first && node < nodes.first + nodes.count;
        if (listed && (!in_mode || (marks[node] & mark) != 0)) {
            return tw_refuse(build, "attrs",
                             in_mode ? "This picks node number %d twice."
                                     : "Node number %d is of the other mode.",
                             node + 1);
        }
        marks[node] |= in_mode ? mark : 0;
        marked += in_mode;
    }
    return marked > 0 ? TW_OK : tw_refuse(build, "attrs", "This picks no nodes.");
}

static tw_status place_nodes(tw_build *build, const tw_expr *const sides[2], subgraph *self)
{
    enum { TAIL = 1, HEAD = 2 };
    const tw_frame frame = build->frame;
    tw_node *marks = NULL;
    tw_node counts[(TAIL | HEAD) + 1] = {0};
    TW_CHECK(TW_NEW(build->arena, marks, (size_t)frame.size));
    TW_CHECK(mark_nodes(build, sides[0], frame.first_mode > 0 ? TW_FIRST_MODE : TW_ALL_NODES, TAIL, marks));
    TW_CHECK(mark_nodes(build, sides[1], frame.first_mode > 0 ? TW_SECOND_MODE : TW_ALL_NODES, HEAD, marks));
    for (tw_node node = 0; node < frame.size; node++) {
        counts[marks[node]]++;
    }
    if (counts[TAIL | HEAD] > 0 && counts[TAIL] + counts[HEAD] > 0) {
        return tw_refuse(build, "attrs", "The two sides must pick the same nodes, or have none in common.");
    }
    self->frame = (tw_frame){frame.size - counts[0], counts[TAIL], frame.directed && counts[TAIL] == 0};
    self->directed = frame.directed;
    tw_node next[TW_COUNT(counts)] = {[HEAD] = counts[TAIL]};
    for (tw_node node = 0; node < frame.size; node++) {
        marks[node] = marks[node] != 0 ? next[marks[node]]++ : -1;
    }
    self->places = marks;
    return TW_OK;
}

static tw_status expand_subgraph(tw_build *build, tw_terms *out)
{
    const tw_expr *given = tw_expr_bare(tw_arg_given(build, "attrs"));
    const bool formula = tw_expr_is(given, TW_EXPR_PREFIX, "~") || tw_expr_is(given, TW_EXPR_INFIX, "~");
    const tw_expr *const sides[2] = {formula ? &given->operands[0] : given,
                                     formula ? &given->operands[given->count - 1] : given};
    const char *names[2] = {0};
    const char *typed[2] = {0};
    subgraph *part = NULL;
    TW_CHECK(TW_NEW(build->arena, part, 1));
    TW_CHECK(place_nodes(build, sides, part));
    for (int s = 0; s < 2; s++) {
        TW_CHECK(tw_expr_name(build->arena, sides[s], &names[s]));
        TW_CHECK(tw_expr_source(build->arena, tw_expr_bare(sides[s]), &typed[s]));
    }
    subnetwork self = {.recipe = {.rule = subgraph_rule, .self = part}, .declare = declare_subgraph};
    if (strcmp(names[0], names[1]) == 0) {
        self.prefix = tw_words(build, "S(%s)", names[0]);
        self.phrase = tw_words(build, ", among the nodes that %s picks", typed[0]);
    } else {
        self.prefix = tw_words(build, "S(%s,%s)", names[0], names[1]);
        self.phrase =
            tw_words(build, ", from the nodes that %s picks to those that %s does", typed[0], typed[1]);
    }
    TW_CHECK(tw_view_induce(build->arena, build->view, part->places, part->frame, build->term->source,
                            &self.view, build->err));
    return expand_on(build, self, out);
}

/* Symmetrize */

typedef enum { WEAK, STRONG, UPPER, LOWER } symmetry;

static tw_image triangle_rule(const void *context, const tw_net *net, tw_node i, tw_node j)
{
    (void)net;
    const bool kept = (i < j) == (*(const symmetry *)context == UPPER);
    return kept ? (tw_image){i < j ? i : j, i < j ? j : i, false, true} : (tw_image){0};
}

static tw_image both_ways_rule(const void *context, const tw_net *net, tw_node i, tw_node j)
{
    const bool weak = *(const symmetry *)context == WEAK;
    const bool returned = tw_net_has(net, j, i);
    return (tw_image){i < j ? i : j, i < j ? j : i, weak && returned, weak || returned};
}

static tw_status declare_symmetric(tw_build *build, const subnetwork *self, tw_term *term)
{
    (void)build;
    term->shapes = term->shapes != 0 ? (1U << TW_SHAPES) - 1 : 0;
    term->reads_pairs |= !self->recipe.reads_reverse;
    if (self->recipe.reads_reverse && term->reach == TW_READS_NO_TIES) {
        term->reach = TW_READS_PARTNERS;
    }
    return TW_OK;
}

static tw_status expand_symmetric(tw_build *build, tw_terms *out)
{
    static const char *const names[] = {"weak", "strong", "upper", "lower", "max", "min", NULL};
    static const symmetry rules[] = {WEAK, STRONG, UPPER, LOWER, WEAK, STRONG};
    static const char *const tied[] = {"either names the other", "both name each other",
                                       "the earlier names the later", "the later names the earlier"};
    int choice = 0;
    TW_CHECK(tw_arg_choice(build, "rule", names, &choice));
    const symmetry rule = rules[choice];
    subnetwork self = {.recipe = {.rule = rule < UPPER ? both_ways_rule : triangle_rule,
                                  .self = &rules[choice],
                                  .reads_reverse = rule < UPPER},
                       .view = *build->view,
                       .prefix = tw_words(build, "Symmetrize(%s)", names[rule]),
                       .phrase = tw_words(build, ", taking two nodes as tied if %s", tied[rule]),
                       .declare = declare_symmetric};
    self.view.frame.directed = false;
    return expand_on(build, self, out);
}

static const tw_arg filter_args[] = {
    TW_ARG_FORMULA,
    {"filter", NULL,
     "A dyad-independent term with one statistic, after a `~`. The ties that add nothing to it are left out. "
     "It "
     "may follow `!`, or be compared with a number, as in `~absdiff('Grade') == 1`."},
    {0},
};
static const tw_arg match_filter_args[] = {
    TW_ARG_FORMULA,
    {"attrname", NULL, "A categorical attribute."},
    {0},
};
static const tw_arg subgraph_args[] = {
    TW_ARG_FORMULA,
    {"attrs", NULL,
     "After a `~`, a test of each node or the numbers of some. `tails ~ heads` picks two sets with no node "
     "in "
     "common, and gives the two-mode network of the ties from the first to the second."},
    {0},
};
static const tw_arg symmetric_args[] = {
    TW_ARG_FORMULA,
    {"rule", "'weak'",
     "'weak' or 'max' ties two nodes if either names the other, and 'strong' or 'min' if both do; 'upper' if "
     "the "
     "earlier names the later, and 'lower' the reverse."},
    {0},
};

static const tw_term_type types[] = {
    {
        "F",
        .doc = "Terms on the network of the ties that pass a filter.",
        .args = filter_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_filter,
        .example = "F(~twopath, ~nodematch('Sex'))",
    },
    {
        "NodematchFilter",
        .doc = "Terms on the network of the ties whose ends have the same level.",
        .args = match_filter_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_match_filter,
        .example = "NodematchFilter(~isolates, 'Sex')",
    },
    {
        "S",
        .doc = "Terms on the network among some of the nodes.",
        .args = subgraph_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_subgraph,
        .example = "S(~edges + twopath, ~Sex == 'F')",
    },
    {
        "Symmetrize",
        .doc = "Terms on an undirected version of the network.",
        .args = symmetric_args,
        .networks = TW_DIRECTED,
        .expand = expand_symmetric,
        .example = "Symmetrize(~triangle, 'strong')",
    },
};

const tw_term_family tw_subnetwork_terms = {"Operators that change the network", types, TW_COUNT(types)};
