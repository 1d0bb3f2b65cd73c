/* Terms that count triads of some types. */
#include "ergm/terms/horizon.h"
#include "ergm/terms/matching.h"
#include "graph/measures.h"

/* How a node is linked to a third: 1 if it names it, plus 2 if it is named by it. */
enum { UNLINKED, SENDS, RECEIVES, MUTUAL, LINKS };

/* What a statistic gains from a third node: by whether the tie is returned, then by the third's links to i
 * and to j. Undirected, it is by the number of those links alone. */
typedef int32_t triad_gains[2][LINKS * LINKS];

typedef struct {
    triad_gains *gains;
    bool closed; /* only a third node that is linked to both ends matters */
} census;

static void undirected_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const census *self = term->self;
    const tw_net *net = toggle->net;
    const int two = toggle->partner_count[TW_OUT_OUT];
    const int one = tw_net_degree(net, TW_OUT, toggle->i) + tw_net_degree(net, TW_OUT, toggle->j) -
                    2 * (toggle->present + two);
    const int none = net->frame.size - 2 - one - two;
    for (size_t s = 0; s < term->count; s++) {
        const int32_t *each = self->gains[s][0];
        gain[s] = none * each[0] + one * each[1] + two * each[2];
        TW_KEEP_SCALAR;
    }
}

TW_INLINE int link_of(const tw_net *net, tw_node node, tw_node third)
{
    return SENDS * tw_net_has(net, node, third) + RECEIVES * tw_net_has(net, third, node);
}

/* The nodes but `other` that have each link with `node`. */
TW_INLINE void count_links(const tw_net *net, tw_node node, tw_node other, int *counts)
{
    counts[MUTUAL] = tw_net_count_common(net, TW_OUT, node, TW_IN, node);
    counts[SENDS] = tw_net_degree(net, TW_OUT, node) - counts[MUTUAL];
    counts[RECEIVES] = tw_net_degree(net, TW_IN, node) - counts[MUTUAL];
    counts[UNLINKED] = net->frame.size - 1 - counts[MUTUAL] - counts[SENDS] - counts[RECEIVES];
    counts[link_of(net, node, other)]--;
}

/* A node with a mutual link is in several lists of partners, and counts in the first. */
TW_INLINE int first_shape(int link_of_i, int link_of_j)
{
    return 2 * (link_of_i == RECEIVES) + (link_of_j == RECEIVES);
}

/* Fills in the thirds that are linked to one end or to neither. */
TW_INLINE void count_open(const tw_toggle *toggle, int32_t thirds[LINKS][LINKS])
{
    int of_i[LINKS];
    int of_j[LINKS];
    count_links(toggle->net, toggle->i, toggle->j, of_i);
    count_links(toggle->net, toggle->j, toggle->i, of_j);
    thirds[UNLINKED][UNLINKED] = of_i[UNLINKED];
    for (int link = SENDS; link < LINKS; link++) {
        thirds[link][UNLINKED] =
            of_i[link] - thirds[link][SENDS] - thirds[link][RECEIVES] - thirds[link][MUTUAL];
        thirds[UNLINKED][link] =
            of_j[link] - thirds[SENDS][link] - thirds[RECEIVES][link] - thirds[MUTUAL][link];
        thirds[UNLINKED][UNLINKED] -= thirds[UNLINKED][link];
    }
}

/* Sorts the third nodes by their links to i and to j. Only those linked to both are visited. */
TW_VECTORISED static void directed_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const census *self = term->self;
    const tw_net *net = toggle->net;
    union {
        int32_t by_links[LINKS][LINKS], all[LINKS * LINKS];
    } thirds = {0};
    for (unsigned shapes = term->shapes; shapes != 0; shapes &= shapes - 1) {
        const int shape = __builtin_ctz(shapes);
        for (int k = 0; k < toggle->partner_count[shape]; k++) {
            const int a = link_of(net, toggle->i, toggle->partners[shape][k]);
            const int b = link_of(net, toggle->j, toggle->partners[shape][k]);
            thirds.by_links[a][b] += shape == first_shape(a, b);
        }
    }
    if (!self->closed) {
        count_open(toggle, thirds.by_links);
    }
    const int returned = tw_net_has(net, toggle->j, toggle->i);
    for (size_t s = 0; s < term->count; s++) {
        int32_t sum = 0;
        for (int links = 0; links < LINKS * LINKS; links++) {
            sum += self->gains[s][returned][links] * thirds.all[links];
        }
        gain[s] = sum;
        TW_KEEP_SCALAR;
    }
}

bool tw_census_reads_returned_ties(const tw_term *term)
{
    return term->change == directed_change;
}

/* Takes the census of each graph on three nodes, so that the types are defined in one place. */
static tw_status classify(uint8_t type_of[LINKS][LINKS * LINKS])
{
    static const tw_tie ties[] = {{1, 2}, {2, 1}, {0, 2}, {2, 0}, {0, 1}, {1, 0}};
    const tw_frame frame = {.size = 3, .directed = true};
    tw_status status = TW_OK;
    tw_net *net = NULL;
    tw_measurer *measurer = NULL;
    TW_TRY(tw_net_new(frame, TW_COUNT(ties), &net));
    TW_TRY(tw_measurer_new(frame, NULL, &measurer));
    for (unsigned code = 0; code < LINKS * LINKS * LINKS; code++) {
        tw_histogram found = {0};
        tw_net_clear(net);
        for (size_t t = 0; t < TW_COUNT(ties); t++) {
            TW_TRY(code >> t & 1 ? tw_net_add(net, ties[t].from, ties[t].to) : TW_OK);
        }
        TW_TRY(tw_measure_net(measurer, net, TW_TRIAD_CENSUS, &found));
        for (size_t type = 0; type < found.bins; type++) {
            type_of[code >> 4][code & 15] += (uint8_t)(type * (size_t)found.counts[type]);
        }
    }
done:
    tw_measurer_free(measurer);
    tw_net_free(net);
    return status;
}

/* Each statistic counts the types that have a bit in its set. */
static tw_status set_census_change(tw_build *build, const unsigned *sets)
{
    tw_term *term = build->term;
    const bool directed = build->frame.directed;
    uint8_t type_of[LINKS][LINKS * LINKS] = {{0}}; /* by the link of i to j, then by those of i and j to k */
    census self = {.closed = true};
    TW_CHECK(TW_NEW(build->arena, self.gains, term->count));
    TW_CHECK(directed ? classify(type_of) : TW_OK);
    for (size_t s = 0; s < term->count; s++) {
        for (int cell = 0; cell < (directed ? 2 * LINKS * LINKS : 3); cell++) {
            const int returned = cell / (LINKS * LINKS);
            const int links = cell % (LINKS * LINKS);
            const int before = directed ? type_of[returned ? RECEIVES : UNLINKED][links] : links;
            const int after = directed ? type_of[returned ? MUTUAL : SENDS][links] : links + 1;
            const int32_t gain = (int32_t)(sets[s] >> after & 1) - (int32_t)(sets[s] >> before & 1);
            self.gains[s][returned][links] = gain;
            self.closed &=
                gain == 0 || (directed ? links / LINKS != UNLINKED && links % LINKS != UNLINKED : links == 2);
            term->shapes |= gain != 0 ? 1U << first_shape(links / LINKS, links % LINKS) : 0;
        }
    }
    /* An open directed triad depends on how many of an end's ties are mutual, which its degrees do not tell.
     */
    term->reach = self.closed ? TW_READS_PARTNERS : directed ? TW_READS_ANYTHING : TW_READS_NEARBY;
    term->shapes = !directed ? 1U << TW_OUT_OUT : self.closed ? term->shapes : (1U << TW_SHAPES) - 1;
    term->reads_reverse = directed;
    term->steadier = "gwesp(0.25, fixed=TRUE)";
    return tw_set_change(build, directed ? directed_change : undirected_change, &self, sizeof self);
}

/* Unlike other levels, these count from 0. */
static tw_status choose_types(tw_build *build, const tw_levels *types, tw_choice *out)
{
    tw_value value = {0};
    const tw_expr *given = NULL;
    const tw_candidates among = {*types, .things = "types of triad"};
    TW_CHECK(tw_arg_expr(build, "levels", &given));
    TW_CHECK(tw_evaluate_or_function(build->scope, given, &value));
    const bool numbered = tw_value_is_numeric(&value) && !tw_value_is_logical(&value) && !value.as_is;
    if (!numbered && value.kind != TW_VALUE_NULL) {
        return tw_arg_choose(build, "levels", &among, out);
    }
    tw_counts numbers = {NULL, types->count - 1};
    TW_CHECK(numbered ? tw_arg_distinct_counts(build, "levels", 0, (double)types->count - 1, &numbers)
                      : TW_OK);
    *out = (tw_choice){.count = numbers.count, .left_out = numbered ? NULL : types->labels[0]};
    TW_CHECK(TW_NEW(build->arena, out->places, numbers.count));
    for (size_t s = 0; s < numbers.count; s++) {
        out->places[s] = numbered ? (size_t)numbers.items[s] : s + 1;
    }
    return TW_OK;
}

static tw_status setup_census(tw_build *build)
{
    static const char *const by_ties[] = {"0", "1", "2", "3"};
    const bool directed = build->frame.directed;
    const char *labels[TW_TRIAD_TYPES] = {0};
    const tw_levels types = {directed ? TW_TRIAD_TYPES : TW_COUNT(by_ties), .labels = labels};
    for (size_t type = 0; type < types.count; type++) {
        labels[type] = directed ? tw_triad_name(type) : by_ties[type];
    }
    const double triples = tw_triples_of(build->frame.size);
    unsigned sets[TW_TRIAD_TYPES] = {0};
    tw_choice choice = {0};
    TW_CHECK(choose_types(build, &types, &choice));
    for (size_t s = 0; s < choice.count; s++) {
        const char *label = labels[choice.places[s]];
        sets[s] = 1U << choice.places[s];
        const char *meaning = tw_words(
            build, directed ? "triads of type %s" : "sets of three nodes whose number of ties is %s", label);
        TW_CHECK(tw_add_statistic(build, (tw_statistic){tw_words(build, "triadcensus.%s", label), meaning,
                                                        .empty = choice.places[s] == 0 ? triples : 0,
                                                        .highest = triples}));
    }
    build->term->baseline =
        choice.left_out != NULL ? tw_words(build, "triad type %s", choice.left_out) : NULL;
    return set_census_change(build, sets);
}

enum { BALANCED, TRANSITIVE, INTRANSITIVE, SIMMELIAN, NEAR_SIMMELIAN, OPEN };

static tw_status setup_triad_set(tw_build *build)
{
    static const struct {
        const char *meaning;
        const char *types; /* if directed */
        unsigned by_ties;  /* if not */
    } kinds[] = {
        [BALANCED] = {"balanced triads", "102 300", 1 << 1 | 1 << 3},
        [TRANSITIVE] = {"transitive triads", "030T 120D 120U 300", 0},
        [INTRANSITIVE] = {"intransitive triads", "021C 030C 111D 111U 201", 0},
        [SIMMELIAN] = {"sets of three nodes that all name one another", "300", 0},
        [NEAR_SIMMELIAN] = {"triads that are one tie short of complete", "210", 0},
        [OPEN] = {"two-paths that no tie closes", "", 1 << 2},
    };
    const int kind = build->type->variant;
    unsigned set = build->frame.directed ? 0 : kinds[kind].by_ties;
    for (size_t type = 0; build->frame.directed && type < TW_TRIAD_TYPES; type++) {
        set |= (unsigned)(strstr(kinds[kind].types, tw_triad_name(type)) != NULL) << type;
    }
    TW_CHECK(tw_add_statistic(build, (tw_statistic){build->type->name, kinds[kind].meaning,
                                                    .highest = tw_triples_of(build->frame.size)}));
    return set_census_change(build, &set);
}

/* Whether a and b have a mutual link to some node but `other`. */
TW_INLINE bool share_mutual(const tw_net *net, tw_node a, tw_node b, tw_node other)
{
    const tw_neighbours *list = tw_net_neighbours(net, TW_OUT, a);
    for (const tw_node *k = list->nodes; k < list->nodes + list->count; k++) {
        if (*k != other && tw_net_has(net, b, *k) && tw_net_has(net, *k, a) && tw_net_has(net, *k, b)) {
            return true;
        }
    }
    return false;
}

TW_VECTORISED static void simmelian_ties_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    const tw_net *net = toggle->net;
    int thirds = 0;
    int pairs = 0;
    for (int p = tw_net_has(net, toggle->j, toggle->i) ? toggle->partner_count[TW_OUT_OUT] : 0; p-- > 0;) {
        const tw_node k = toggle->partners[TW_OUT_OUT][p];
        if (tw_net_has(net, k, toggle->i) && tw_net_has(net, k, toggle->j)) {
            thirds++;
            pairs +=
                !share_mutual(net, toggle->i, k, toggle->j) + !share_mutual(net, toggle->j, k, toggle->i);
        }
    }
    gain[0] = 2 * (pairs + (thirds > 0));
}

static tw_status setup_simmelian_ties(tw_build *build)
{
    tw_term *term = build->term;
    term->change = simmelian_ties_change;
    term->reach = TW_READS_PARTNERS;
    term->shapes = 1U << TW_OUT_OUT;
    term->reads_reverse = true;
    return tw_add_statistic(
        build, (tw_statistic){"simmelianties", "ties in a triad whose nodes all name one another",
                              .highest = build->frame.size > 2 ? (double)tw_frame_dyads(build->frame) : 0});
}

static const tw_arg census_args[] = {
    {"levels", "NULL",
     "The types that get a statistic, by name or by number from 0; all but the empty triad by default."},
    {0},
};

static const tw_term_type types[] = {
    {
        "triadcensus",
        .doc = "Sets of three nodes of each type: Davis and Leinhardt's 16 if directed, else by their number "
               "of ties.",
        .args = census_args,
        .networks = TW_ONE_MODE,
        .elsewhere = "b1star and b2star",
        .setup = setup_census,
        .example = "triadcensus",
    },
    {
        "balance",
        .doc = "Balanced triads: those of type 102 or 300 if directed, else those with one tie or three.",
        .networks = TW_ONE_MODE,
        .setup = setup_triad_set,
        .variant = BALANCED,
        .example = "balance",
    },
    {
        "transitive",
        .doc = "Triads of type 030T, 120D, 120U or 300. ergm defines it so, but gives ttriple.",
        .networks = TW_DIRECTED,
        .elsewhere = "triangle",
        .setup = setup_triad_set,
        .variant = TRANSITIVE,
        .example = "transitive",
    },
    {
        "intransitive",
        .doc = "Triads of type 021C, 030C, 111D, 111U or 201. ergm defines it so, but gives twopath less "
               "ttriple.",
        .networks = TW_DIRECTED,
        .elsewhere = "opentriad",
        .setup = setup_triad_set,
        .variant = INTRANSITIVE,
        .example = "intransitive",
    },
    {
        "opentriad",
        .doc = "Two-paths that no tie closes: kstar(2) less three times triangle.",
        .networks = TW_UNDIRECTED,
        .elsewhere = "intransitive and twopath",
        .setup = setup_triad_set,
        .variant = OPEN,
        .example = "opentriad",
    },
    {
        "simmelian",
        .doc = "Sets of three nodes that all name one another.",
        .networks = TW_DIRECTED,
        .elsewhere = "triangle",
        .setup = setup_triad_set,
        .variant = SIMMELIAN,
        .trend = TW_RISES,
        .example = "simmelian",
    },
    {
        "nearsimmelian",
        .doc = "Sets of three nodes with five of their six ties.",
        .networks = TW_DIRECTED,
        .elsewhere = "opentriad",
        .setup = setup_triad_set,
        .variant = NEAR_SIMMELIAN,
        .example = "nearsimmelian",
    },
    {
        "simmelianties",
        .doc = "Ties in at least one set of three nodes that all name one another.",
        .networks = TW_DIRECTED,
        .elsewhere = "transitiveties",
        .setup = setup_simmelian_ties,
        .trend = TW_RISES,
        .example = "simmelianties",
    },
};

const tw_term_family tw_census_terms = {"Triads", types, TW_COUNT(types)};
