/* Terms that count the nodes whose degree lies in a range. */
#include "ergm/terms/degree.h"

#include "ergm/terms/sharing.h"

enum { EXACT, RANGE, AT_LEAST, CONCURRENT };

typedef struct {
    tw_degree_sum sum;
    tw_factor factor;
    bool homophily;
} ranges;

static tw_status read_ranges(tw_build *build, tw_degree_sum *sum)
{
    static const double two = 2;
    static const double endless = INFINITY;
    const int variant = build->type->variant;
    tw_counts from = {&two, 1};
    tw_counts to = {&endless, 1};
    TW_CHECK(variant != CONCURRENT
                 ? tw_arg_counts(build, variant == RANGE ? "from" : "d", 0, INT32_MAX, &from)
                 : TW_OK);
    TW_CHECK(variant == RANGE ? tw_arg_counts(build, "to", 1, INFINITY, &to) : TW_OK);
    if (from.count != to.count && from.count != 1 && to.count != 1) {
        return tw_refuse(build, "to", "'from' has %zu values and 'to' has %zu. Give as many, or just one.",
                         from.count, to.count);
    }
    const size_t width = from.count > to.count ? from.count : to.count;
    double *bounds = NULL;
    TW_CHECK(TW_NEW(build->arena, bounds, 2 * width));
    for (size_t s = 0; s < width; s++) {
        bounds[s] = from.items[from.count > 1 ? s : 0];
        bounds[width + s] = variant == EXACT ? bounds[s] + 1 : to.items[to.count > 1 ? s : 0];
        if (bounds[s] >= bounds[width + s]) {
            return tw_refuse(build, "to",
                             "A range runs from 'from' to just under 'to', so 'to' must be the larger.");
        }
    }
    *sum = (tw_degree_sum){build->type->ends, width, .from = bounds, .to = bounds + width};
    return TW_OK;
}

static const char *range_name(tw_build *build, const ranges *r, size_t s, size_t level)
{
    const char *prefix = tw_build_end_words(build).prefix;
    const int variant = build->type->variant;
    const double from = r->sum.from[s];
    const double to = r->sum.to[s];
    const char *stem = build->type->name;
    if (variant == EXACT) {
        stem = tw_words(build, "%s%s%.0f", prefix, r->factor.name != NULL ? "deg" : "degree", from);
    } else if (variant == AT_LEAST) {
        stem = tw_words(build, "%smindeg%.0f", prefix, from);
    } else if (variant == RANGE) {
        stem = to > tw_build_most_nodes(build) ? tw_words(build, "%sdeg%.0f+", prefix, from)
                                               : tw_words(build, "%sdeg%.0fto%.0f", prefix, from, to);
    }
    if (r->factor.name == NULL) {
        return stem;
    }
    return r->homophily ? tw_words(build, "%s.homophily.%s", stem, r->factor.name)
                        : tw_words(build, "%s.%s%s%s", stem, r->factor.name, variant == EXACT ? "." : "",
                                   r->factor.labels[level]);
}

static const char *range_meaning(tw_build *build, const ranges *r, size_t s, size_t level)
{
    const tw_end_words words = tw_build_end_words(build);
    const double from = r->sum.from[s];
    const double to = r->sum.to[s];
    const char *amount = to == from + 1 ? tw_words(build, "exactly %.0f", from)
                         : isinf(to)    ? tw_words(build, "%.0f or more", from)
                                        : tw_words(build, "%.0f to %.0f", from, to - 1);
    const int plural = from != 1 || to != 2;
    const char *meaning = tw_words(build, "%s with %s %.*s", words.nodes, amount,
                                   (int)strlen(words.ties) - 1 + plural, words.ties);
    if (r->factor.name == NULL) {
        return meaning;
    }
    return r->homophily ? tw_words(build, "%s within their own %s", meaning, r->factor.name)
                        : tw_words(build, "%s, among those with %s", meaning,
                                   tw_level_words(build, &r->factor, level));
}

static tw_status setup_ranges(tw_build *build)
{
    const tw_mode mode = tw_build_mode(build);
    ranges r = {0};
    TW_CHECK(read_ranges(build, &r.sum));
    TW_CHECK(tw_arg_flag(build, "homophily", &r.homophily));
    TW_CHECK(tw_arg_needs(build, "homophily", "by"));
    TW_CHECK(tw_arg_factor(build, "by", "levels", r.homophily ? TW_ALL_NODES : mode, &r.factor));
    *(r.homophily ? &r.sum.alike : &r.sum.by) = r.factor.slots;
    build->term->baseline = r.homophily ? NULL : build->term->baseline;
    for (size_t level = 0; level < (r.sum.by != NULL ? r.factor.count : 1); level++) {
        const double nodes =
            r.sum.by != NULL ? (double)r.factor.sizes[level] : tw_mode_nodes(build->frame, mode).count;
        for (size_t s = 0; s < r.sum.width; s++) {
            TW_CHECK(tw_add_statistic(
                build, (tw_statistic){range_name(build, &r, s, level), range_meaning(build, &r, s, level),
                                      .empty = r.sum.from[s] == 0 ? nodes : 0, .highest = nodes}));
        }
    }
    TW_CHECK(r.sum.by == NULL ? tw_narrow_range_bounds(build, &r.sum) : TW_OK);
    return tw_set_degree_change(build, &r.sum);
}

/* Undirected, the two sides are one list, so each tie shows twice. */
static void isolates_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    const tw_net *net = toggle->net;
    const int alone = toggle->present * (2 - net->frame.directed);
    gain[0] = -(tw_net_degree(net, TW_OUT, toggle->i) + tw_net_degree(net, TW_IN, toggle->i) == alone) -
              (tw_net_degree(net, TW_OUT, toggle->j) + tw_net_degree(net, TW_IN, toggle->j) == alone);
}

static tw_status setup_isolates(tw_build *build)
{
    static const double range[] = {0, 1};
    static const tw_degree_sum untied = {TW_BOTH_ENDS, 1, .from = range, .to = range + 1};
    const double nodes = build->frame.size;
    build->term->degree_sum = build->frame.directed ? NULL : &untied;
    build->term->change = isolates_change;
    build->term->reach = TW_READS_NEARBY;
    return tw_add_statistic(
        build, (tw_statistic){"isolates", "nodes without ties", .empty = nodes, .highest = nodes});
}

#define BY                                                                                                   \
    {                                                                                                        \
        "by", "NULL", "Count the nodes of each level of this attribute apart."                               \
    }
#define HOMOPHILY                                                                                            \
    {                                                                                                        \
        "homophily", "FALSE",                                                                                \
            "Count all nodes together, but only their ties to nodes of their own level of `by`."             \
    }
#define LEVELS                                                                                               \
    {                                                                                                        \
        "levels", "NULL",                                                                                    \
            "The levels to use. With `homophily`, as in ergm, the others are pooled into one more group."    \
    }

static const tw_arg exact_args[] = {
    {"d", NULL, "The degrees, each of which gets a statistic."}, BY, HOMOPHILY, LEVELS, {0},
};
static const tw_arg range_args[] = {
    {"from", NULL, "The lowest degree of each range."},
    {"to", "Inf", "The first degree past each range."},
    BY,
    HOMOPHILY,
    LEVELS,
    {0},
};
static const tw_arg least_args[] = {
    {"d", NULL, "The least degrees, each of which gets a statistic."},
    {0},
};
static const tw_arg concurrent_args[] = {
    BY,
    TW_ARG_LEVELS,
    {0},
};

static const tw_term_type types[] = {
    {
        "degree",
        .doc = "Nodes with exactly d ties.",
        .args = exact_args,
        .networks = TW_NOT_DIRECTED,
        .elsewhere = "idegree and odegree",
        .setup = setup_ranges,
        .variant = EXACT,
        .example = "degree(0:3)",
    },
    {
        "odegree",
        .doc = "Nodes that send exactly d ties.",
        .args = exact_args,
        .networks = TW_DIRECTED,
        .elsewhere = "degree",
        .setup = setup_ranges,
        .ends = TW_TAIL,
        .variant = EXACT,
        .example = "odegree(1:2, by='Sex')",
    },
    {
        "idegree",
        .doc = "Nodes that receive exactly d ties.",
        .args = exact_args,
        .networks = TW_DIRECTED,
        .elsewhere = "degree",
        .setup = setup_ranges,
        .ends = TW_HEAD,
        .variant = EXACT,
        .example = "idegree(0)",
    },
    {
        "b1degree",
        .doc = "First-mode nodes with exactly d ties.",
        .args = exact_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "degree and odegree",
        .setup = setup_ranges,
        .ends = TW_TAIL,
        .variant = EXACT,
        .example = "b1degree(1)",
    },
    {
        "b2degree",
        .doc = "Second-mode nodes with exactly d ties.",
        .args = exact_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "degree and idegree",
        .setup = setup_ranges,
        .ends = TW_HEAD,
        .variant = EXACT,
        .example = "b2degree(0:2)",
    },
    {
        "degrange",
        .doc = "Nodes whose degree lies in a range.",
        .args = range_args,
        .networks = TW_NOT_DIRECTED,
        .elsewhere = "idegrange and odegrange",
        .setup = setup_ranges,
        .variant = RANGE,
        .example = "degrange(c(0, 2), c(2, Inf))",
    },
    {
        "odegrange",
        .doc = "Nodes whose out-degree lies in a range.",
        .args = range_args,
        .networks = TW_DIRECTED,
        .elsewhere = "degrange",
        .setup = setup_ranges,
        .ends = TW_TAIL,
        .variant = RANGE,
        .example = "odegrange(3)",
    },
    {
        "idegrange",
        .doc = "Nodes whose in-degree lies in a range.",
        .args = range_args,
        .networks = TW_DIRECTED,
        .elsewhere = "degrange",
        .setup = setup_ranges,
        .ends = TW_HEAD,
        .variant = RANGE,
        .example = "idegrange(1, 3, by='Sex', homophily=TRUE)",
    },
    {
        "b1degrange",
        .doc = "First-mode nodes whose degree lies in a range.",
        .args = range_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "degrange and odegrange",
        .setup = setup_ranges,
        .ends = TW_TAIL,
        .variant = RANGE,
        .example = "b1degrange(1, 3)",
    },
    {
        "b2degrange",
        .doc = "Second-mode nodes whose degree lies in a range.",
        .args = range_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "degrange and idegrange",
        .setup = setup_ranges,
        .ends = TW_HEAD,
        .variant = RANGE,
        .example = "b2degrange(3, by='Sex')",
    },
    {
        "b1mindegree",
        .doc = "First-mode nodes with d or more ties.",
        .args = least_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "degrange",
        .setup = setup_ranges,
        .ends = TW_TAIL,
        .variant = AT_LEAST,
        .trend = TW_RISES,
        .example = "b1mindegree(2:3)",
    },
    {
        "b2mindegree",
        .doc = "Second-mode nodes with d or more ties.",
        .args = least_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "degrange",
        .setup = setup_ranges,
        .ends = TW_HEAD,
        .variant = AT_LEAST,
        .trend = TW_RISES,
        .example = "b2mindegree(2)",
    },
    {
        "concurrent",
        .doc = "Nodes with two or more ties.",
        .args = concurrent_args,
        .networks = TW_NOT_DIRECTED,
        .elsewhere = "idegrange and odegrange",
        .setup = setup_ranges,
        .variant = CONCURRENT,
        .trend = TW_RISES,
        .example = "concurrent(by='Sex')",
    },
    {
        "b1concurrent",
        .doc = "First-mode nodes with two or more ties.",
        .args = concurrent_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "concurrent",
        .setup = setup_ranges,
        .ends = TW_TAIL,
        .variant = CONCURRENT,
        .trend = TW_RISES,
        .example = "b1concurrent",
    },
    {
        "b2concurrent",
        .doc = "Second-mode nodes with two or more ties.",
        .args = concurrent_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "concurrent",
        .setup = setup_ranges,
        .ends = TW_HEAD,
        .variant = CONCURRENT,
        .trend = TW_RISES,
        .example = "b2concurrent",
    },
    {
        "isolates",
        .doc = "Nodes with no tie in either direction.",
        .networks = TW_ANY_NETWORK,
        .setup = setup_isolates,
        .trend = TW_FALLS,
        .example = "isolates",
    },
};

const tw_term_family tw_degree_count_terms = {"Counts of nodes by degree", types, TW_COUNT(types)};
