/* Terms on the degrees at the two ends of each tie. */
#include "ergm/terms/attribute.h"
#include "ergm/terms/derived.h"

/* A trail of three ties is a middle one, which points right, and one more at each of its ends. */
enum { RRR, RRL, LRR, LRL, TRAILS };

/* Over the nodes on one side of `node`: the sums of their degrees on each side. */
TW_INLINE void sum_degrees(const tw_net *net, tw_side side, tw_node node, bool directed, int64_t sums[2])
{
    const tw_neighbours *list = tw_net_neighbours(net, side, node);
    sums[TW_OUT] = sums[TW_IN] = 0;
    for (int k = 0; k < list->count; k++) {
        sums[TW_OUT] += tw_net_degree(net, TW_OUT, list->nodes[k]);
        sums[TW_IN] += directed ? tw_net_degree(net, TW_IN, list->nodes[k]) : 0;
    }
    sums[TW_IN] = directed ? sums[TW_IN] : sums[TW_OUT];
}

/* The ends of a dyad as if its own tie were absent: the sender's other receivers, and the receiver's other
 * senders, each with their number and the sums of their degrees. */
typedef struct {
    int64_t sent, received;
    int64_t receivers[2], senders[2];
} surroundings;

TW_INLINE surroundings surround(const tw_toggle *toggle, bool directed)
{
    const tw_net *net = toggle->net;
    surroundings out = {.sent = tw_net_degree(net, TW_OUT, toggle->i) - toggle->present,
                        .received = tw_net_degree(net, TW_IN, toggle->j) - toggle->present};
    sum_degrees(net, TW_OUT, toggle->i, directed, out.receivers);
    sum_degrees(net, TW_IN, toggle->j, directed, out.senders);
    for (int side = TW_OUT; side <= TW_IN; side++) {
        out.receivers[side] -= (int64_t)toggle->present * tw_net_degree(net, (tw_side)side, toggle->j);
        out.senders[side] -= (int64_t)toggle->present * tw_net_degree(net, (tw_side)side, toggle->i);
    }
    return out;
}

/* Those of the kind LRL, which are all that an undirected network has. */
TW_INLINE int64_t zigzags(const surroundings *near)
{
    return near->sent * near->received + near->receivers[TW_IN] - near->sent + near->senders[TW_OUT] -
           near->received;
}

static void trail_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    const surroundings near = surround(toggle, false);
    gain[0] = (double)zigzags(&near);
}

static void directed_trail_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const size_t *kinds = term->self;
    const tw_net *net = toggle->net;
    const surroundings near = surround(toggle, true);
    const int64_t before = tw_net_degree(net, TW_IN, toggle->i);
    const int64_t after = tw_net_degree(net, TW_OUT, toggle->j);
    int64_t earlier[2];
    int64_t later[2];
    sum_degrees(net, TW_IN, toggle->i, true, earlier);
    sum_degrees(net, TW_OUT, toggle->j, true, later);
    /* Going back by the returning tie would use one tie twice. */
    const int64_t twice = (int64_t)tw_net_has(net, toggle->j, toggle->i) * (1 + 2 * toggle->present);
    const int64_t gains[TRAILS] = {
        [RRR] = before * after + earlier[TW_IN] + later[TW_OUT] - twice,
        [RRL] = before * near.received + later[TW_IN] - after + near.senders[TW_IN],
        [LRR] = near.sent * after + earlier[TW_OUT] - before + near.receivers[TW_OUT],
        [LRL] = zigzags(&near),
    };
    for (size_t s = 0; s < term->count; s++) {
        gain[s] = (double)gains[kinds[s]];
    }
}

static tw_status setup_trails(tw_build *build)
{
    static const char *const paths[] = {"i->j->k->l", "i->j->k<-l", "i<-j->k->l", "i<-j->k<-l"};
    const tw_frame frame = build->frame;
    const double n = frame.size;
    const double dyads = (double)tw_frame_dyads(frame);
    const double most[] = {dyads * n * (n - 2), dyads * (n - 1) * (n - 2), dyads * (n - 1) * (n - 2),
                           dyads * (frame.first_mode > 0 ? (frame.first_mode - 1) * (n - frame.first_mode - 1)
                                                         : (n - 2) * (n - 2))};
    build->term->reach = TW_READS_ANYTHING;
    if (!frame.directed) {
        if (tw_arg_given(build, "levels") != NULL || tw_arg_given(build, "keep") != NULL) {
            return tw_refuse(build, NULL, "The network is not directed, so it has only one kind of trail.");
        }
        build->term->change = trail_change;
        return tw_add_statistic(build,
                                (tw_statistic){"threetrail", "trails of three ties", .highest = most[LRL]});
    }
    const char *labels[] = {"RRR", "RRL", "LRR", "LRL"};
    const tw_levels levels = {TRAILS, .labels = labels};
    tw_choice choice = {0};
    TW_CHECK(tw_arg_choose(build, "levels", &(tw_candidates){levels, .things = "kinds of trail"}, &choice));
    for (const size_t *kind = choice.places; kind < choice.places + choice.count; kind++) {
        TW_CHECK(tw_add_statistic(build, (tw_statistic){tw_words(build, "threetrail.%s", labels[*kind]),
                                                        tw_words(build, "trails %s", paths[*kind]),
                                                        .highest = most[*kind]}));
    }
    build->term->change = directed_trail_change;
    build->term->self = choice.places;
    return TW_OK;
}

/* 1 if the node's only tie, but for that to `other`, is to a node that has no other. */
TW_INLINE int ends_isolated_tie(const tw_toggle *toggle, tw_node node, tw_node other)
{
    const tw_neighbours *list = tw_net_neighbours(toggle->net, TW_OUT, node);
    return list->count - toggle->present == 1 &&
           tw_net_degree(toggle->net, TW_OUT, list->nodes[list->nodes[0] == other]) == 1;
}

static void isolated_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    const int degrees =
        tw_net_degree(toggle->net, TW_OUT, toggle->i) + tw_net_degree(toggle->net, TW_OUT, toggle->j);
    gain[0] = (degrees == 2 * toggle->present) - ends_isolated_tie(toggle, toggle->i, toggle->j) -
              ends_isolated_tie(toggle, toggle->j, toggle->i);
}

static tw_status setup_isolated(tw_build *build)
{
    const tw_frame frame = build->frame;
    const double most = frame.first_mode > 0 ? fmin(frame.first_mode, frame.size - frame.first_mode)
                                             : floor(frame.size / 2.0);
    build->term->reach = TW_READS_ANYTHING;
    build->term->change = isolated_change;
    return tw_add_statistic(
        build, (tw_statistic){"isolatededges", "ties whose ends have no other", .highest = most});
}

/* Sums over the ties, each taken from both of its ends. */
enum { ENDS, DEGREES, SQUARES, PRODUCTS, MOMENTS };

static void moments_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    const surroundings near = surround(toggle, false);
    const double a = (double)near.sent;
    const double b = (double)near.received;
    gain[ENDS] = 2;
    gain[DEGREES] = 2 * (a + b + 1);
    gain[SQUARES] = 3 * (a * a + a + b * b + b) + 2;
    gain[PRODUCTS] = 2 * ((a + 1) * (b + 1) + (double)(near.receivers[TW_OUT] + near.senders[TW_OUT]));
}

static void take_mean_product(const void *self, const double *sums, double *out)
{
    (void)self;
    out[0] = sums[ENDS] > 0 ? sums[PRODUCTS] / sums[ENDS] : 0;
}

static void take_correlation(const void *self, const double *sums, double *out)
{
    (void)self;
    const double centre = sums[DEGREES] * sums[DEGREES];
    const double variance = sums[ENDS] * sums[SQUARES] - centre;
    out[0] = variance > 1e-14 * centre ? (sums[ENDS] * sums[PRODUCTS] - centre) / variance : 0;
}

static tw_status setup_moments(tw_build *build)
{
    const bool correlation = build->type->variant;
    TW_CHECK(tw_add_statistic(
        build, (tw_statistic){build->type->name,
                              correlation ? "the correlation of the degrees at the two ends of a tie"
                                          : "the mean product of the degrees at the two ends of a tie",
                              .lowest = correlation ? -1 : 0, .highest = correlation ? 1 : INFINITY}));
    const tw_term moments = {.change = moments_change, .count = MOMENTS, .reach = TW_READS_ANYTHING};
    return tw_function_of_counts(build->arena, build->view, moments,
                                 correlation ? take_correlation : take_mean_product, NULL, build->term);
}

static const tw_arg trail_args[] = {
    TW_ARG_KEEP,
    {"levels", "NULL",
     "In a directed network, the kinds that get a statistic, by the way that each tie points: 'RRR', 'RRL', "
     "'LRR' and 'LRL'."},
    {0},
};

static const tw_term_type types[] = {
    {
        "threetrail",
        .alias = "threepath",
        .doc = "Walks along three different ties. A triangle counts three times.",
        .args = trail_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_trails,
        .trend = TW_RISES,
        .example = "threetrail",
    },
    {
        "isolatededges",
        .doc = "Ties whose ends have no other tie.",
        .networks = TW_NOT_DIRECTED,
        .setup = setup_isolated,
        .example = "isolatededges",
    },
    {
        "degcor",
        .doc = "The correlation of the degrees at the two ends of a tie; 0 if they do not vary. ergm's "
               "sampler follows "
               "it only while the degrees are fixed.",
        .networks = TW_NOT_DIRECTED,
        .setup = setup_moments,
        .variant = true,
        .example = "degcor",
    },
    {
        "degcrossprod",
        .doc = "The mean product of the degrees at the two ends of a tie. ergm gives half of that, and "
               "divides by the "
               "observed number of ties in every network.",
        .networks = TW_NOT_DIRECTED,
        .setup = setup_moments,
        .example = "degcrossprod",
    },
};

const tw_term_family tw_end_degree_terms = {"Degrees at the ends of ties", types, TW_COUNT(types)};
