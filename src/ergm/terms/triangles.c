/* Terms that count the third nodes that close a tie. */
#include "ergm/terms/derived.h"
#include "ergm/terms/matching.h"

enum {
    TRANSITIVE = 1 << TW_OUT_OUT | 1 << TW_OUT_IN | 1 << TW_IN_IN,
    CYCLIC = 1 << TW_IN_OUT,
};

static void undirected_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)term;
    gain[0] = toggle->partner_count[TW_OUT_OUT];
}

static void directed_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    int count = 0;
    for (int shape = 0; shape < TW_SHAPES; shape++) {
        count += (int)(term->shapes >> shape & 1) * toggle->partner_count[shape];
    }
    gain[0] = count;
}

typedef struct {
    const int *slots;
    bool each, pools_rest;
} grouping;

static void within_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const grouping *self = term->self;
    const int slot = self->slots[tw_toggle_row(toggle, toggle->i)];
    const bool counted =
        slot == self->slots[tw_toggle_row(toggle, toggle->j)] && (slot >= 0 || self->pools_rest);
    int count = 0;
    for (unsigned shapes = counted ? term->shapes : 0; shapes != 0; shapes &= shapes - 1) {
        const int shape = __builtin_ctz(shapes);
        for (int k = 0; k < toggle->partner_count[shape]; k++) {
            count += self->slots[tw_toggle_row(toggle, toggle->partners[shape][k])] == slot;
        }
    }
    tw_gain_at(term, self->each ? slot : 0, count, gain);
}

static double most_cyclic(double nodes)
{
    return 2 * tw_triples_of(nodes);
}

static double most_transitive(double nodes)
{
    return 6 * tw_triples_of(nodes);
}

static double most_directed(double nodes)
{
    return most_cyclic(nodes) + most_transitive(nodes);
}

static tw_status setup_triangles(tw_build *build)
{
    tw_term *term = build->term;
    const int variant = build->type->variant;
    const bool directed = build->frame.directed;
    tw_within within = {build->type->name, directed ? "transitive and cyclic triples" : "triangles",
                        .most = directed ? most_directed : tw_triples_of};
    if (variant != (TRANSITIVE | CYCLIC)) {
        within.counted = variant == CYCLIC ? "cyclic triples" : "transitive triples";
        within.most = variant == CYCLIC ? most_cyclic : most_transitive;
        within.pools_rest = true;
    }
    tw_factor factor = {0};
    TW_CHECK(tw_arg_flag(build, "diff", &within.each));
    TW_CHECK(tw_arg_factor(build, "attr", "levels", TW_ALL_NODES, &factor));
    TW_CHECK(tw_add_within(build, &factor, within));
    term->reach = TW_READS_PARTNERS;
    term->shapes = directed ? (unsigned)variant : 1U << TW_OUT_OUT;
    term->steadier = variant == CYCLIC ? "gwesp(0.25, fixed=TRUE, type='ITP')" : "gwesp(0.25, fixed=TRUE)";
    const grouping self = {factor.slots, within.each, within.pools_rest};
    const tw_change change = factor.name != NULL ? within_change
                             : directed          ? directed_change
                                                 : undirected_change;
    return tw_set_change(build, change, &self, sizeof self);
}

/* For each statistic of tripercent, the triangles and then the two-stars. */
static void closure_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const grouping *self = term->self;
    const tw_neighbours *ends[] = {tw_net_neighbours(toggle->net, TW_OUT, toggle->i),
                                   tw_net_neighbours(toggle->net, TW_OUT, toggle->j)};
    if (self->slots == NULL) {
        gain[0] = toggle->partner_count[TW_OUT_OUT];
        gain[1] = ends[0]->count + ends[1]->count - 2 * toggle->present;
        return;
    }
    const int slot = self->slots[toggle->i];
    memset(gain, 0, term->count * sizeof *gain);
    if (slot != self->slots[toggle->j] || (slot < 0 && self->each)) {
        return;
    }
    int triangles = 0;
    int stars = -2 * toggle->present;
    for (int k = 0; k < toggle->partner_count[TW_OUT_OUT]; k++) {
        triangles += self->slots[toggle->partners[TW_OUT_OUT][k]] == slot;
    }
    for (int end = 0; end < 2; end++) {
        for (int k = 0; k < ends[end]->count; k++) {
            stars += self->slots[ends[end]->nodes[k]] == slot;
        }
    }
    gain += self->each ? 2 * slot : 0;
    gain[0] = triangles;
    gain[1] = stars;
}

/* The ratio is in single precision, as ergm's is, so that the two agree to every digit. */
static void take_percentages(const void *context, const double *counts, double *out)
{
    for (size_t s = 0; s < *(const size_t *)context; s++) {
        const double triangles = counts[2 * s];
        out[s] = triangles > 0 ? 100.0 * (float)(triangles / (counts[2 * s + 1] - 2 * triangles)) : 0;
    }
}

static tw_status setup_percent(tw_build *build)
{
    tw_term *term = build->term;
    tw_factor factor = {0};
    grouping *self = NULL;
    size_t *count = NULL;
    TW_CHECK(TW_NEW(build->arena, self, 1));
    TW_CHECK(TW_NEW(build->arena, count, 1));
    TW_CHECK(tw_arg_flag(build, "diff", &self->each));
    TW_CHECK(tw_arg_factor(build, "attr", "levels", TW_ALL_NODES, &factor));
    TW_CHECK(tw_add_within(build, &factor,
                           (tw_within){"tripercent", "the percentage of triangles among connected triads",
                                       self->each, .pools_rest = true}));
    self->slots = factor.slots;
    *count = term->count;
    for (size_t s = 0; s < term->count; s++) {
        term->highest[s] = 100;
    }
    const tw_term counts = {.change = closure_change,
                            .self = self,
                            .count = 2 * term->count,
                            .reach = factor.name != NULL ? TW_READS_ANYTHING : TW_READS_NEARBY,
                            .shapes = 1U << TW_OUT_OUT};
    return tw_function_of_counts(build->arena, build->view, counts, take_percentages, count, term);
}

#define SHARED                                                                                               \
    {                                                                                                        \
        "attr", "NULL", "Count only those whose three nodes share this attribute."                           \
    }

static const tw_arg triangle_args[] = {
    SHARED,
    TW_ARG_DIFF,
    TW_ARG_LEVELS,
    {0},
};
static const tw_arg triple_args[] = {
    SHARED,
    TW_ARG_DIFF,
    {"levels", "NULL",
     "The levels to use. Without `diff`, as in ergm, the others are pooled into one more group."},
    {0},
};

static const tw_term_type types[] = {
    {
        "triangle",
        .alias = "triangles",
        .doc = "Sets of three nodes that are all tied to one another; if directed, ttriple plus ctriple.",
        .args = triangle_args,
        .networks = TW_ONE_MODE,
        .elsewhere = "cycle(4), gwb1dsp and gwb2dsp",
        .setup = setup_triangles,
        .variant = TRANSITIVE | CYCLIC,
        .trend = TW_RISES,
        .example = "triangle",
    },
    {
        "ttriple",
        .alias = "ttriad",
        .doc = "Transitive triples: ties i->j, j->k and i->k.",
        .args = triple_args,
        .networks = TW_DIRECTED,
        .elsewhere = "triangle",
        .setup = setup_triangles,
        .variant = TRANSITIVE,
        .trend = TW_RISES,
        .example = "ttriple",
    },
    {
        "ctriple",
        .alias = "ctriad",
        .doc = "Cyclic triples: ties i->j, j->k and k->i.",
        .args = triple_args,
        .networks = TW_DIRECTED,
        .elsewhere = "triangle",
        .setup = setup_triangles,
        .variant = CYCLIC,
        .trend = TW_RISES,
        .example = "ctriple('Sex', diff=TRUE)",
    },
    {
        "tripercent",
        .doc = "Triangles, as a percentage of the sets of three nodes with two or three ties; rounded to "
               "seven digits, as in ergm.",
        .args = triple_args,
        .networks = TW_UNDIRECTED,
        .setup = setup_percent,
        .example = "tripercent",
    },
};

const tw_term_family tw_triangle_terms = {"Triangles", types, TW_COUNT(types)};
