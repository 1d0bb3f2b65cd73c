/* Terms on the number of partners that pairs of nodes share. */
#include "ergm/terms/degree.h"
#include "ergm/terms/geometric.h"
#include "ergm/terms/matching.h"
#include "ergm/terms/partner_change.h"

static const char *const type_names[] = {"OTP", "ITP", "RTP", "OSP", "ISP", NULL};

typedef struct {
    tw_partner_sum sum;
    const char *suffix;   /* of names: the type, if the network is directed */
    const char *pairs;    /* such as "ties" */
    const char *partners; /* such as "shared partners (i->k->j)" */
    double pair_count;    /* the most there can be */
    size_t most_partners;
} partner_term;

static void describe_two_mode(tw_build *build, partner_term *p)
{
    const tw_ends ends = build->type->ends;
    p->pair_count = tw_pairs_of(tw_mode_nodes(build->frame, tw_build_mode(build)).count);
    if (ends != TW_BOTH_ENDS) {
        p->sum.type = ends == TW_TAIL ? TW_FIRST_PAIR : TW_SECOND_PAIR;
        p->pairs = tw_words(build, "pairs of %s", tw_build_end_words(build).nodes);
        p->most_partners = tw_largest_degree(build);
    }
}

static void describe(tw_build *build, tw_pair_kind pairs, tw_partner_type type, partner_term *p)
{
    static const char *const pair_words[] = {"ties", "pairs of nodes", "pairs without a tie"};
    static const char *const paths[] = {"i->k->j", "j->k->i", "i<->k<->j", "i->k<-j", "i<-k->j"};
    const tw_frame frame = build->frame;
    *p = (partner_term){.sum = {.type = frame.directed ? type : TW_UTP, .pairs = pairs},
                        .suffix = frame.directed ? tw_words(build, ".%s", type_names[type]) : "",
                        .pairs = pair_words[pairs],
                        .partners = frame.directed ? tw_words(build, "shared partners (%s)", paths[type])
                                                   : "shared partners",
                        .pair_count = (double)tw_frame_dyads(frame),
                        .most_partners = frame.size > 2 ? (size_t)frame.size - 2 : 0};
    if (frame.first_mode > 0) {
        describe_two_mode(build, p);
    }
}

static tw_status read_type(tw_build *build, partner_term *p)
{
    int type = TW_OTP;
    TW_CHECK(tw_arg_given(build, "type") != NULL ? tw_arg_choice(build, "type", type_names, &type) : TW_OK);
    describe(build, (tw_pair_kind)build->type->variant, (tw_partner_type)type, p);
    return TW_OK;
}

static tw_status set_change(tw_build *build, const tw_partner_sum *sum)
{
    TW_CHECK(tw_set_change(build, NULL, sum, sizeof *sum));
    tw_partner_choose_change(sum, build->frame, build->term);
    return TW_OK;
}

/* Of two modes, only a pair within one can share partners, and no more than the other has nodes. */
static double most_with_count(const tw_build *build, const partner_term *p, size_t count)
{
    const double first = build->frame.first_mode;
    const double second = build->frame.size - first;
    if (first == 0 || count == 0 || build->type->ends != TW_BOTH_ENDS) {
        return p->pair_count;
    }
    return ((double)count <= second ? tw_pairs_of(first) : 0) +
           ((double)count <= first ? tw_pairs_of(second) : 0);
}

/* A statistic for each of those counts. */
static tw_status setup_counts_of(tw_build *build, partner_term *p, const char *stem, tw_counts counts)
{
    double *weights = NULL;
    double *steps = NULL;
    int *slots = NULL;
    TW_CHECK(TW_NEW(build->arena, weights, p->most_partners + 1));
    TW_CHECK(TW_NEW(build->arena, slots, p->most_partners + 1));
    for (size_t s = 0; s < counts.count; s++) {
        const size_t count = (size_t)counts.items[s];
        const char *meaning = tw_words(build, "%s whose number of %s is %zu", p->pairs, p->partners, count);
        const double empty = count == 0 && p->sum.pairs != TW_TIED_PAIRS ? p->pair_count : 0;
        TW_CHECK(tw_add_statistic(build, (tw_statistic){tw_words(build, "%s%zu", stem, count), meaning,
                                                        .empty = empty,
                                                        .highest = most_with_count(build, p, count)}));
        if (count <= p->most_partners) {
            weights[count] = 1;
            slots[count] = (int)s;
        }
    }
    if (counts.count == 1) {
        TW_CHECK(TW_NEW(build->arena, steps, p->most_partners));
        for (size_t count = 0; count < p->most_partners; count++) {
            steps[count] = weights[count + 1] - weights[count];
        }
    }
    p->sum.weights = weights;
    p->sum.steps = steps;
    p->sum.slots = slots;
    return set_change(build, &p->sum);
}

static tw_status setup_counts(tw_build *build)
{
    partner_term p = {0};
    tw_counts counts = {0};
    TW_CHECK(read_type(build, &p));
    TW_CHECK(tw_arg_distinct_counts(build, "d", 0, INT32_MAX, &counts));
    return setup_counts_of(build, &p, tw_words(build, "%s%s", build->type->name, p.suffix), counts);
}

static tw_status weigh(tw_build *build, partner_term *p, double *steps)
{
    double *weights = NULL;
    TW_CHECK(tw_running_totals(build->arena, steps, p->most_partners, &weights));
    p->sum.steps = steps;
    p->sum.weights = weights;
    return TW_OK;
}

static tw_status check_cutoff(tw_build *build, partner_term p, size_t cutoff)
{
    double *steps = NULL;
    tw_term beyond = {.self = &p.sum};
    if (cutoff >= p.most_partners) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(build->arena, steps, p.most_partners));
    steps[cutoff] = 1;
    TW_CHECK(weigh(build, &p, steps));
    tw_partner_choose_change(&p.sum, build->frame, &beyond);
    return tw_check_cutoff(build, beyond, cutoff, p.partners);
}

static tw_status setup_distribution(tw_build *build, partner_term *p, size_t cutoff)
{
    double *counts = NULL;
    TW_CHECK(check_cutoff(build, *p, cutoff));
    TW_CHECK(TW_NEW(build->arena, counts, cutoff));
    for (size_t k = 0; k < cutoff; k++) {
        counts[k] = (double)k + 1;
    }
    const char *stem = tw_words(build, "%s%s#", build->type->name + strlen("gw"), p->suffix);
    return setup_counts_of(build, p, stem, (tw_counts){counts, cutoff});
}

/* On the complete network. */
static double most_weighted(const tw_build *build, const partner_term *p)
{
    const double *weights = p->sum.weights;
    const tw_node first = build->frame.first_mode;
    const tw_node second = build->frame.size - first;
    if (first == 0 || build->type->ends != TW_BOTH_ENDS) {
        return p->pair_count * weights[p->most_partners];
    }
    return (first > 1 ? tw_pairs_of(first) * weights[second] : 0) +
           (second > 1 ? tw_pairs_of(second) * weights[first] : 0);
}

static tw_status setup_geometric(tw_build *build)
{
    partner_term p = {0};
    tw_decay decay = {0};
    double *steps = NULL;
    TW_CHECK(read_type(build, &p));
    TW_CHECK(tw_arg_decay(build, p.most_partners, &decay));
    if (!decay.fixed) {
        return setup_distribution(build, &p, decay.cutoff);
    }
    TW_CHECK(tw_decay_steps(build, tw_decay_ratio(decay.decay), p.most_partners, &steps));
    TW_CHECK(weigh(build, &p, steps));
    const char *name = tw_words(build, "%s%s.fixed.%s", build->type->name, p.suffix, decay.name);
    const char *meaning =
        tw_words(build, "the %s of %s, each further one counting for less", p.partners, p.pairs);
    TW_CHECK(tw_add_statistic(build, (tw_statistic){name, meaning, .highest = most_weighted(build, &p)}));
    const bool typed = build->frame.directed && p.sum.type != TW_OTP;
    tw_suggest_smaller_decay(build, decay.decay, typed ? tw_words(build, ", type='%s'", p.suffix + 1) : "");
    return set_change(build, &p.sum);
}

static double most_closed_pairs(double nodes)
{
    return nodes > 2 ? tw_pairs_of(nodes) : 0;
}

static double most_closed_arcs(double nodes)
{
    return 2 * most_closed_pairs(nodes);
}

/* The same as gwesp at a decay of 0. */
static tw_status setup_closed_ties(tw_build *build)
{
    partner_term p = {0};
    tw_factor factor = {0};
    double *steps = NULL;
    bool each = false;
    describe(build, TW_TIED_PAIRS, (tw_partner_type)build->type->variant, &p);
    TW_CHECK(tw_arg_flag(build, "diff", &each));
    if (each) {
        return tw_refuse(build, "diff", "It has no statistic for each level, here or in ergm.");
    }
    TW_CHECK(tw_arg_factor(build, "attr", "levels", TW_ALL_NODES, &factor));
    TW_CHECK(
        tw_add_within(build, &factor,
                      (tw_within){build->type->name, tw_words(build, "ties with one or more %s", p.partners),
                                  .pools_rest = true,
                                  .most = build->frame.directed ? most_closed_arcs : most_closed_pairs}));
    TW_CHECK(tw_geometric_steps(build->arena, 0, p.most_partners, &steps));
    TW_CHECK(weigh(build, &p, steps));
    p.sum.groups = factor.slots;
    return set_change(build, &p.sum);
}

#define COUNTS                                                                                               \
    {                                                                                                        \
        "d", NULL, "The numbers of shared partners, each of which gets a statistic."                         \
    }
#define TYPE                                                                                                 \
    {                                                                                                        \
        "type", "'OTP'",                                                                                     \
            "In a directed network, what makes k a partner of i and j: 'OTP' i->k->j, 'ITP' j->k->i, 'RTP' " \
            "i<->k<->j, 'OSP' i->k<-j or 'ISP' i<-k->j. ergm's 'RTP' agrees only with its cache off."        \
    }
#define ALPHA                                                                                                \
    {                                                                                                        \
        "alpha", "NULL", "Refused, as in ergm: give `decay`."                                                \
    }

static const tw_arg count_args[] = {
    COUNTS,
    TYPE,
    {0},
};
static const tw_arg mode_count_args[] = {
    COUNTS,
    {0},
};
static const tw_arg geometric_args[] = {
    TW_ARG_DECAY, TW_ARG_FIXED, TW_ARG_CUTOFF, TYPE, ALPHA, {0},
};
static const tw_arg mode_geometric_args[] = {
    TW_ARG_DECAY, TW_ARG_FIXED, TW_ARG_CUTOFF, ALPHA, {0},
};
static const tw_arg closed_args[] = {
    {"attr", "NULL", "Count only where all three nodes share this attribute."},
    {"diff", "FALSE", "Must be FALSE, as in ergm."},
    TW_ARG_GROUPS,
    {0},
};

static const tw_term_type types[] = {
    {
        "esp",
        .alias = "desp",
        .doc = "Ties whose ends have exactly d shared partners.",
        .args = count_args,
        .networks = TW_ONE_MODE,
        .elsewhere = "b1dsp and b2dsp",
        .setup = setup_counts,
        .variant = TW_TIED_PAIRS,
        .example = "esp(0:2)",
    },
    {
        "dsp",
        .alias = "ddsp",
        .doc = "Pairs of nodes, tied or not, with exactly d shared partners. Directed pairs are ordered.",
        .args = count_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_counts,
        .variant = TW_ALL_PAIRS,
        .example = "dsp(0:2)",
    },
    {
        "nsp",
        .alias = "dnsp",
        .doc = "Pairs without a tie that have exactly d shared partners.",
        .args = count_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_counts,
        .variant = TW_UNTIED_PAIRS,
        .example = "nsp(1:2)",
    },
    {
        "b1dsp",
        .doc = "Pairs of first-mode nodes with exactly d shared partners.",
        .args = mode_count_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "dsp",
        .setup = setup_counts,
        .ends = TW_TAIL,
        .variant = TW_ALL_PAIRS,
        .example = "b1dsp(0:2)",
    },
    {
        "b2dsp",
        .doc = "Pairs of second-mode nodes with exactly d shared partners.",
        .args = mode_count_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "dsp",
        .setup = setup_counts,
        .ends = TW_HEAD,
        .variant = TW_ALL_PAIRS,
        .example = "b2dsp(1)",
    },
    {
        "gwesp",
        .alias = "dgwesp",
        .doc = "Geometrically weighted shared partners of ties: alternating k-triangles.",
        .args = geometric_args,
        .networks = TW_ONE_MODE,
        .elsewhere = "gwb1dsp and gwb2dsp",
        .setup = setup_geometric,
        .variant = TW_TIED_PAIRS,
        .trend = TW_RISES,
        .example = "gwesp(0.5, fixed=TRUE)",
    },
    {
        "gwdsp",
        .alias = "dgwdsp",
        .doc = "Geometrically weighted shared partners of all pairs: alternating two-paths.",
        .args = geometric_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_geometric,
        .variant = TW_ALL_PAIRS,
        .trend = TW_RISES,
        .example = "gwdsp(0.5, fixed=TRUE)",
    },
    {
        "gwnsp",
        .alias = "dgwnsp",
        .doc = "Geometrically weighted shared partners of pairs without a tie.",
        .args = geometric_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_geometric,
        .variant = TW_UNTIED_PAIRS,
        .example = "gwnsp(0.5, fixed=TRUE)",
    },
    {
        "gwb1dsp",
        .doc = "Geometrically weighted shared partners of pairs of first-mode nodes.",
        .args = mode_geometric_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "gwdsp",
        .setup = setup_geometric,
        .ends = TW_TAIL,
        .variant = TW_ALL_PAIRS,
        .trend = TW_RISES,
        .example = "gwb1dsp(0.5, fixed=TRUE)",
    },
    {
        "gwb2dsp",
        .doc = "Geometrically weighted shared partners of pairs of second-mode nodes.",
        .args = mode_geometric_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "gwdsp",
        .setup = setup_geometric,
        .ends = TW_HEAD,
        .variant = TW_ALL_PAIRS,
        .trend = TW_RISES,
        .example = "gwb2dsp(0.5, fixed=TRUE)",
    },
    {
        "transitiveties",
        .doc = "Ties i->j for which there is some path i->k->j.",
        .args = closed_args,
        .networks = TW_ONE_MODE,
        .setup = setup_closed_ties,
        .variant = TW_OTP,
        .trend = TW_RISES,
        .example = "transitiveties",
    },
    {
        "cyclicalties",
        .doc = "Ties i->j for which there is some path j->k->i.",
        .args = closed_args,
        .networks = TW_ONE_MODE,
        .setup = setup_closed_ties,
        .variant = TW_ITP,
        .trend = TW_RISES,
        .example = "cyclicalties('Sex')",
    },
};

const tw_term_family tw_partner_terms = {"Shared partners", types, TW_COUNT(types)};
