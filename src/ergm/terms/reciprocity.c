#include "ergm/terms/reciprocity.h"

#include "ergm/terms/matching.h"

enum { MUTUAL, ASYMMETRIC };

/* The `self` of a term without an attribute. It is known by this, since a vectorised function has several
 * addresses. */
static const int NO_LEVELS = 0;

TW_INLINE int returned(const tw_toggle *toggle)
{
    return tw_net_has(toggle->net, toggle->j, toggle->i);
}

TW_VECTORISED static void mutual_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    gain[0] = returned(toggle);
}

static void asymmetric_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    gain[0] = 1 - 2 * returned(toggle);
}

static void mutual_within_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    tw_gain_if_matched(term, term->self, toggle, returned(toggle), gain);
}

static void asymmetric_within_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    tw_gain_if_matched(term, term->self, toggle, 1 - 2 * returned(toggle), gain);
}

static void mutual_by_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const int *slots = term->self;
    const int mutual = returned(toggle);
    for (int s = 0; s < (int)term->count; s++) {
        gain[s] = mutual * ((s == slots[toggle->i]) + (s == slots[toggle->j]));
    }
}

bool tw_reads_only_reverse(const tw_term *term)
{
    const tw_change change = term->change;
    return term->self == &NO_LEVELS || change == mutual_within_change || change == asymmetric_within_change ||
           change == mutual_by_change;
}

static tw_status setup_mutual_by(tw_build *build)
{
    tw_factor factor = {0};
    if (tw_arg_given(build, "same") != NULL) {
        return tw_refuse(build, "by", "Give either 'same' or 'by', not both.");
    }
    TW_CHECK(tw_arg_factor(build, "by", "levels", TW_ALL_NODES, &factor));
    for (size_t level = 0; level < factor.count; level++) {
        const char *name = tw_words(build, "mutual.by.%s.%s", factor.name, factor.labels[level]);
        const char *meaning =
            tw_words(build, "mutual ties of nodes with %s", tw_level_words(build, &factor, level));
        const double highest = (double)factor.sizes[level] * (build->frame.size - 1);
        TW_CHECK(tw_add_statistic(build, (tw_statistic){name, meaning, .highest = highest}));
    }
    build->term->change = mutual_by_change;
    build->term->self = factor.slots;
    return TW_OK;
}

static tw_status setup_reciprocity(tw_build *build)
{
    static const tw_change changes[2][2] = {{mutual_change, mutual_within_change},
                                            {asymmetric_change, asymmetric_within_change}};
    const bool mutual = build->type->variant == MUTUAL;
    const char *attribute = mutual ? "same" : "attr";
    tw_within within = {build->type->name, mutual ? "pairs tied both ways" : "pairs tied one way only",
                        .most = tw_pairs_of};
    tw_factor factor = {0};
    build->term->reach = TW_READS_PARTNERS;
    build->term->reads_reverse = true;
    TW_CHECK(tw_arg_flag(build, "diff", &within.each));
    if (tw_arg_given(build, "by") != NULL) {
        return setup_mutual_by(build);
    }
    TW_CHECK(tw_arg_needs(build, "keep", attribute));
    TW_CHECK(tw_arg_factor(build, attribute, "levels", TW_ALL_NODES, &factor));
    within.stem = mutual && within.each && factor.name != NULL ? "mutual.same" : within.stem;
    build->term->change = changes[build->type->variant][factor.name != NULL];
    build->term->self = factor.name != NULL ? factor.slots : &NO_LEVELS;
    return tw_add_within(build, &factor, within);
}

static const tw_arg mutual_args[] = {
    {"same", "NULL", "Count only pairs that share this attribute."},
    {"by", "NULL", "For each level of this attribute, count its nodes' mutual ties."},
    TW_ARG_DIFF,
    TW_ARG_KEEP,
    TW_ARG_LEVELS,
    {0},
};
static const tw_arg asymmetric_args[] = {
    {"attr", "NULL", "Count only pairs that share this attribute."},
    TW_ARG_DIFF,
    TW_ARG_KEEP,
    TW_ARG_LEVELS,
    {0},
};

static const tw_term_type types[] = {
    {
        "mutual",
        .doc = "Pairs of nodes that are tied both ways.",
        .args = mutual_args,
        .networks = TW_DIRECTED,
        .setup = setup_reciprocity,
        .variant = MUTUAL,
        .trend = TW_RISES,
        .example = "mutual",
    },
    {
        "asymmetric",
        .doc = "Pairs of nodes that are tied one way only.",
        .args = asymmetric_args,
        .networks = TW_DIRECTED,
        .setup = setup_reciprocity,
        .variant = ASYMMETRIC,
        .example = "asymmetric",
    },
};

const tw_term_family tw_reciprocity_terms = {"Reciprocity", types, TW_COUNT(types)};
