/* Operators that evaluate terms on the ties that pass a test. */
#include "ergm/terms/attribute.h"
#include "ergm/terms/subnetwork.h"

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

static tw_status declare_filtered(tw_build *build, const tw_subnetwork *self, tw_term *term)
{
    return tw_term_inherit(build->arena, &((const filter *)self->recipe.self)->test, 1, term);
}

static tw_status expand_filtered(tw_build *build, const filter *self, const char *name, const char *phrase,
                                 tw_terms *out)
{
    return tw_expand_on(build,
                        (tw_subnetwork){.recipe = {.rule = filter_rule, .self = self},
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
};

const tw_term_family tw_filter_terms = {"Operators that change the network", types, TW_COUNT(types)};
