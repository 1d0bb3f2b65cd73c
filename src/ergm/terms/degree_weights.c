/* Terms that sum a rising function of the degrees: stars, and their weighted forms. */
#include "ergm/terms/degree.h"
#include "ergm/terms/geometric.h"

enum { LARGEST_STAR = 100 };

/* A statistic that every tie raises is highest on the complete network. */
static tw_status finish_rising(tw_build *build, const tw_degree_sum *sum)
{
    const size_t largest = tw_largest_degree(build);
    const int *degrees = NULL;
    double *weights = NULL;
    TW_CHECK(tw_complete_degrees(build, sum, &degrees));
    TW_CHECK(TW_NEW(build->arena, weights, largest + 1));
    for (size_t s = 0; s < sum->width; s++) {
        for (size_t d = 0; d < largest; d++) {
            weights[d + 1] = weights[d] + sum->steps[d * sum->width + s];
        }
        for (tw_node node = 0; node < build->frame.size; node++) {
            const int level = sum->by != NULL ? sum->by[node] : 0;
            if (level >= 0 && degrees[node] >= 0) {
                build->term->highest[(size_t)level * sum->width + s] += weights[degrees[node]];
            }
        }
    }
    return tw_set_degree_change(build, sum);
}

static tw_status add_rising(tw_build *build, const char *name, const char *meaning)
{
    return tw_add_statistic(build, (tw_statistic){name, .meaning = meaning});
}

static void suggest_geometric(tw_build *build)
{
    const char *prefix = tw_build_end_words(build).prefix;
    build->term->steadier = build->frame.first_mode > 0 && *prefix == '\0'
                                ? "gwb1degree(0.5, fixed=TRUE) + gwb2degree(0.5, fixed=TRUE)"
                                : tw_words(build, "gw%sdegree(0.5, fixed=TRUE)", prefix);
}

/* A node of degree d gains choose(d, k - 1) stars of k ties. */
static tw_status star_steps(tw_build *build, tw_counts sizes, tw_degree_sum *sum)
{
    double *steps = NULL;
    double row[LARGEST_STAR] = {1}; /* of Pascal's triangle */
    const size_t degrees = tw_largest_degree(build);
    int largest = 0;
    TW_CHECK(TW_NEW(build->arena, steps, degrees * sizes.count));
    for (size_t d = 0; d < degrees; d++) {
        for (size_t s = 0; s < sizes.count; s++) {
            steps[d * sizes.count + s] = row[(int)sizes.items[s] - 1];
            largest = sizes.items[s] > largest ? (int)sizes.items[s] : largest;
        }
        for (int k = largest - 1; k > 0; k--) {
            row[k] += row[k - 1];
        }
    }
    *sum = (tw_degree_sum){build->type->ends, sizes.count, .steps = steps};
    return TW_OK;
}

static tw_status setup_stars(tw_build *build)
{
    const tw_end_words words = tw_build_end_words(build);
    tw_counts sizes = {0};
    tw_factor factor = {0};
    tw_degree_sum sum = {0};
    TW_CHECK(tw_arg_distinct_counts(build, "k", 1, LARGEST_STAR, &sizes));
    TW_CHECK(tw_arg_factor(build, "attr", "levels", TW_ALL_NODES, &factor));
    TW_CHECK(star_steps(build, sizes, &sum));
    sum.alike = factor.slots;
    const char *suffix = factor.name != NULL ? tw_words(build, ".%s", factor.name) : "";
    const char *within = factor.name != NULL ? tw_words(build, ", all within the same %s", factor.name) : "";
    const int singular = (int)strlen(words.nodes) - 1;
    for (size_t s = 0; s < sizes.count; s++) {
        const double k = sizes.items[s];
        TW_CHECK(add_rising(
            build, tw_words(build, "%s%.0f%s", build->type->name, k, suffix),
            tw_words(build, "sets of %.0f %s at one %.*s%s", k, words.ties, singular, words.nodes, within)));
    }
    build->term->baseline = NULL;
    suggest_geometric(build);
    return finish_rising(build, &sum);
}

static void directed_two_path_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    const tw_net *net = toggle->net;
    gain[0] = tw_net_degree(net, TW_IN, toggle->i) + tw_net_degree(net, TW_OUT, toggle->j) -
              2 * tw_net_has(net, toggle->j, toggle->i);
}

static tw_status setup_two_paths(tw_build *build)
{
    static const double two = 2;
    const char *meaning = "paths of two ties";
    build->term->steadier = "gwdsp(0.25, fixed=TRUE)";
    if (build->frame.directed) {
        const double n = build->frame.size;
        build->term->change = directed_two_path_change;
        build->term->reach = TW_READS_NEARBY;
        return tw_add_statistic(build,
                                (tw_statistic){build->type->name, meaning, .highest = n * (n - 1) * (n - 2)});
    }
    tw_degree_sum sum = {0};
    TW_CHECK(star_steps(build, (tw_counts){&two, 1}, &sum));
    TW_CHECK(add_rising(build, build->type->name, meaning));
    return finish_rising(build, &sum);
}

static tw_status setup_power(tw_build *build)
{
    const tw_end_words words = tw_build_end_words(build);
    const size_t degrees = tw_largest_degree(build);
    double *steps = NULL;
    TW_CHECK(TW_NEW(build->arena, steps, degrees));
    for (size_t d = 0; d < degrees; d++) {
        steps[d] = (double)(d + 1) * sqrt((double)(d + 1)) - (double)d * sqrt((double)d);
    }
    const tw_degree_sum sum = {build->type->ends, 1, .steps = steps};
    TW_CHECK(add_rising(build, build->type->name,
                        tw_words(build, "each node's number of %s to the power 1.5, summed", words.ties)));
    suggest_geometric(build);
    return finish_rising(build, &sum);
}

static tw_status setup_concurrent_ties(tw_build *build)
{
    const size_t degrees = tw_largest_degree(build);
    const char *meaning = "each node's ties beyond its first, summed";
    tw_factor factor = {0};
    double *steps = NULL;
    TW_CHECK(tw_arg_factor(build, "by", "levels", TW_ALL_NODES, &factor));
    TW_CHECK(TW_NEW(build->arena, steps, degrees));
    for (size_t d = 1; d < degrees; d++) {
        steps[d] = 1;
    }
    TW_CHECK(factor.name == NULL ? add_rising(build, build->type->name, meaning) : TW_OK);
    for (size_t level = 0; level < factor.count; level++) {
        TW_CHECK(add_rising(
            build, tw_words(build, "%s.%s%s", build->type->name, factor.name, factor.labels[level]),
            tw_words(build, "%s, among those with %s", meaning, tw_level_words(build, &factor, level))));
    }
    const tw_degree_sum sum = {TW_BOTH_ENDS, 1, .by = factor.slots, .steps = steps};
    return finish_rising(build, &sum);
}

static tw_status setup_alternating(tw_build *build)
{
    const size_t degrees = tw_largest_degree(build);
    tw_decay given = {0};
    TW_CHECK(tw_arg_lambda(build, &given));
    if (!given.fixed) {
        return tw_setup_degree_distribution(build, "altkstar", (size_t)fmax(build->frame.size - 1, 0));
    }
    const double lambda = given.decay;
    double *powers = NULL;
    double *steps = NULL;
    TW_CHECK(tw_decay_steps(build, 1 - 1 / lambda, degrees, &powers));
    TW_CHECK(tw_running_totals(build->arena, powers, degrees, &steps));
    const tw_degree_sum sum = {TW_BOTH_ENDS, 1, .steps = steps};
    TW_CHECK(add_rising(build, tw_words(build, "altkstar.%s", given.name),
                        "stars of every size, with alternating signs and falling weights"));
    build->term->steadier = lambda > 2 ? "altkstar(2, fixed=TRUE)" : NULL;
    return finish_rising(build, &sum);
}

static tw_status setup_geometric(tw_build *build)
{
    const tw_end_words words = tw_build_end_words(build);
    tw_decay decay = {0};
    tw_factor factor = {0};
    double *steps = NULL;
    TW_CHECK(tw_arg_decay(build, tw_largest_degree(build), &decay));
    TW_CHECK(tw_arg_factor(build, "attr", "levels", tw_build_mode(build), &factor));
    if (!decay.fixed) {
        return factor.name == NULL
                   ? tw_setup_degree_distribution(build, build->type->name, decay.cutoff)
                   : tw_refuse(build, "attr", "With an attribute, give a decay and fixed=TRUE.");
    }
    TW_CHECK(tw_decay_steps(build, tw_decay_ratio(decay.decay), tw_largest_degree(build), &steps));
    const tw_degree_sum sum = {build->type->ends, 1, .by = factor.slots, .steps = steps};
    const char *meaning = tw_words(build, "the %s of %s, each further one at a node counting for less",
                                   words.ties, words.nodes);
    if (factor.name == NULL) {
        TW_CHECK(add_rising(build, tw_words(build, "gw%sdeg.fixed.%s", words.prefix, decay.name), meaning));
        tw_suggest_smaller_decay(build, decay.decay, "");
    }
    for (size_t level = 0; level < factor.count; level++) {
        TW_CHECK(add_rising(
            build,
            tw_words(build, "gw%sdeg%s.%s.%s", words.prefix, decay.name, factor.name, factor.labels[level]),
            tw_words(build, "%s, among those with %s", meaning, tw_level_words(build, &factor, level))));
    }
    return finish_rising(build, &sum);
}

static const tw_arg star_args[] = {
    {"k", NULL, "The numbers of ties, up to 100, each of which gets a statistic."},
    {"attr", "NULL", "Count only stars whose nodes all share this attribute."},
    TW_ARG_GROUPS,
    {0},
};
static const tw_arg concurrent_args[] = {
    {"by", "NULL", "Give a statistic for the nodes of each level of this attribute."},
    TW_ARG_LEVELS,
    {0},
};
static const tw_arg alternating_args[] = {
    {"lambda", "NULL", "What each larger star's weight is divided by: PNet's lambda, or exp(decay)."},
    {"fixed", "FALSE",
     "Hold lambda at the value given. Otherwise a fit estimates it, and `stats` lists the counts of each "
     "degree."},
    {0},
};
static const tw_arg geometric_args[] = {
    TW_ARG_DECAY,
    TW_ARG_FIXED,
    {"attr", "NULL", "Give a statistic for the nodes of each level of this attribute."},
    TW_ARG_CUTOFF,
    TW_ARG_LEVELS,
    {0},
};

static const tw_term_type types[] = {
    {
        "kstar",
        .doc = "Sets of k ties that meet at one node.",
        .args = star_args,
        .networks = TW_NOT_DIRECTED,
        .elsewhere = "istar, ostar and m2star",
        .setup = setup_stars,
        .trend = TW_RISES,
        .example = "kstar(2:3)",
    },
    {
        "ostar",
        .doc = "Sets of k ties sent by one node.",
        .args = star_args,
        .networks = TW_DIRECTED,
        .elsewhere = "kstar",
        .setup = setup_stars,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "ostar(2)",
    },
    {
        "istar",
        .doc = "Sets of k ties received by one node.",
        .args = star_args,
        .networks = TW_DIRECTED,
        .elsewhere = "kstar",
        .setup = setup_stars,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "istar(2, attr='Sex')",
    },
    {
        "b1star",
        .doc = "Sets of k ties that meet at one first-mode node.",
        .args = star_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "kstar and ostar",
        .setup = setup_stars,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "b1star(2)",
    },
    {
        "b2star",
        .doc = "Sets of k ties that meet at one second-mode node.",
        .args = star_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "kstar and istar",
        .setup = setup_stars,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "b2star(2:3)",
    },
    {
        "twopath",
        .doc = "Paths of two ties between different nodes: kstar(2), or m2star if directed.",
        .networks = TW_ANY_NETWORK,
        .setup = setup_two_paths,
        .trend = TW_RISES,
        .example = "twopath",
    },
    {
        "m2star",
        .doc = "Paths i->j->k between different nodes.",
        .networks = TW_DIRECTED,
        .elsewhere = "twopath",
        .setup = setup_two_paths,
        .trend = TW_RISES,
        .example = "m2star",
    },
    {
        "concurrentties",
        .doc = "Each node's ties beyond its first, summed.",
        .args = concurrent_args,
        .networks = TW_NOT_DIRECTED,
        .setup = setup_concurrent_ties,
        .trend = TW_RISES,
        .example = "concurrentties(by='Sex')",
    },
    {
        "altkstar",
        .doc = "Alternating k-stars: 2-stars, less 3-stars over lambda, plus 4-stars over lambda squared, "
               "and so on.",
        .args = alternating_args,
        .networks = TW_NOT_DIRECTED,
        .elsewhere = "gwidegree and gwodegree",
        .setup = setup_alternating,
        .trend = TW_RISES,
        .example = "altkstar(2, fixed=TRUE)",
    },
    {
        "gwdegree",
        .doc = "Geometrically weighted degrees: each further tie of a node counts for less.",
        .args = geometric_args,
        .networks = TW_UNDIRECTED,
        .elsewhere = "gwidegree, gwodegree, gwb1degree and gwb2degree",
        .setup = setup_geometric,
        .trend = TW_RISES,
        .example = "gwdegree(0.5, fixed=TRUE)",
    },
    {
        "gwodegree",
        .doc = "Geometrically weighted out-degrees.",
        .args = geometric_args,
        .networks = TW_DIRECTED,
        .elsewhere = "gwdegree and gwb1degree",
        .setup = setup_geometric,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "gwodegree(0.5, fixed=TRUE)",
    },
    {
        "gwidegree",
        .doc = "Geometrically weighted in-degrees.",
        .args = geometric_args,
        .networks = TW_DIRECTED,
        .elsewhere = "gwdegree and gwb2degree",
        .setup = setup_geometric,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "gwidegree(0.5, fixed=TRUE, attr='Sex')",
    },
    {
        "gwb1degree",
        .doc = "Geometrically weighted degrees of the first mode.",
        .args = geometric_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "gwdegree and gwodegree",
        .setup = setup_geometric,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "gwb1degree(0.5, fixed=TRUE)",
    },
    {
        "gwb2degree",
        .doc = "Geometrically weighted degrees of the second mode.",
        .args = geometric_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "gwdegree and gwidegree",
        .setup = setup_geometric,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "gwb2degree(1, fixed=TRUE)",
    },
    {
        "degree1.5",
        .doc = "The sum of the degrees, each to the power 1.5.",
        .networks = TW_NOT_DIRECTED,
        .elsewhere = "idegree1.5 and odegree1.5",
        .setup = setup_power,
        .trend = TW_RISES,
        .example = "degree1.5",
    },
    {
        "odegree1.5",
        .doc = "The sum of the out-degrees, each to the power 1.5.",
        .networks = TW_DIRECTED,
        .elsewhere = "degree1.5",
        .setup = setup_power,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "odegree1.5",
    },
    {
        "idegree1.5",
        .doc = "The sum of the in-degrees, each to the power 1.5.",
        .networks = TW_DIRECTED,
        .elsewhere = "degree1.5",
        .setup = setup_power,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "idegree1.5",
    },
};

const tw_term_family tw_degree_weight_terms = {"Stars and weighted degrees", types, TW_COUNT(types)};
