/* The operator that evaluates terms on a network without its directions. */
#include "ergm/terms/subnetwork.h"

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

static tw_status declare_symmetric(tw_build *build, const tw_subnetwork *self, tw_term *term)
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
    tw_subnetwork self = {.recipe = {.rule = rule < UPPER ? both_ways_rule : triangle_rule,
                                     .self = &rules[choice],
                                     .reads_reverse = rule < UPPER},
                          .view = *build->view,
                          .prefix = tw_words(build, "Symmetrize(%s)", names[rule]),
                          .phrase = tw_words(build, ", taking two nodes as tied if %s", tied[rule]),
                          .declare = declare_symmetric};
    self.view.frame.directed = false;
    return tw_expand_on(build, self, out);
}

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
        "Symmetrize",
        .doc = "Terms on an undirected version of the network.",
        .args = symmetric_args,
        .networks = TW_DIRECTED,
        .expand = expand_symmetric,
        .example = "Symmetrize(~triangle, 'strong')",
    },
};

const tw_term_family tw_symmetrizing_terms = {"Dropping direction", types, TW_COUNT(types)};
