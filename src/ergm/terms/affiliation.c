/* Homophily in two-mode networks: like nodes that are tied to one hub of the other mode (Bomiriya et al.). */
#include "ergm/terms/matching.h"

typedef struct {
    tw_side own;      /* the side of a matched node on which its hubs lie */
    const int *slots; /* of the matched mode */
    const int *hubs;  /* each hub's level, or NULL */
    int hub_levels;   /* 1 without them */
    bool each;        /* a statistic for each of the matched levels */
    bool by_pair;     /* the steps are those of a pair's common hubs; else of a hub's like nodes */
    const double *steps;
} affiliation;

TW_INLINE int common_hubs(const affiliation *self, const tw_net *net, tw_node a, tw_node b, tw_node hub)
{
    if (self->hubs == NULL) {
        return tw_net_count_common(net, self->own, a, self->own, b);
    }
    const tw_neighbours *list = tw_net_neighbours(net, self->own, a);
    int count = 0;
    for (const tw_node *k = list->nodes; k < list->nodes + list->count; k++) {
        count += self->hubs[*k] == self->hubs[hub] && tw_net_has(net, b, *k);
    }
    return count;
}

TW_VECTORISED static void affiliation_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const affiliation *self = term->self;
    const tw_node node = self->own == TW_OUT ? toggle->i : toggle->j;
    const tw_node hub = self->own == TW_OUT ? toggle->j : toggle->i;
    const int slot = self->slots[node];
    memset(gain, 0, term->count * sizeof *gain);
    if (slot < 0) {
        return;
    }
    gain += (self->each ? slot * self->hub_levels : 0) + (self->hubs != NULL ? self->hubs[hub] : 0);
    const tw_neighbours *members = tw_net_neighbours(toggle->net, TW_OUT, hub);
    int like = 0;
    for (const tw_node *k = members->nodes; k < members->nodes + members->count; k++) {
        const bool alike = (self->slots[*k] == slot) & (*k != node);
        like += alike;
        if (self->by_pair && alike) {
            *gain += self->steps[common_hubs(self, toggle->net, node, *k, hub) - toggle->present];
        }
    }
    *gain += self->by_pair ? 0 : self->steps[like];
}

/* For a pair with `count` common hubs, or a hub with `count` like nodes. Nothing is nothing, to any power. */
static double weight(bool by_pair, double power, double count)
{
    if (by_pair) {
        return count > 0 ? pow(count, power) : 0;
    }
    return count > 1 ? count * pow(count - 1, power) / 2 : 0;
}

static tw_status tabulate(tw_build *build, affiliation *self, double *power)
{
    double alpha = 1;
    double beta = 1;
    double *steps = NULL;
    TW_CHECK(tw_arg_number(build, "alpha", 0, 1, &alpha));
    TW_CHECK(tw_arg_number(build, "beta", 0, 1, &beta));
    if (alpha < 1 && beta < 1) {
        return tw_refuse(build, "alpha", "Give either 'alpha' or 'beta', not both.");
    }
    self->by_pair = alpha < 1;
    *power = fmin(alpha, beta);
    TW_CHECK(TW_NEW(build->arena, steps, (size_t)build->frame.size));
    for (tw_node count = 0; count < build->frame.size; count++) {
        steps[count] = weight(self->by_pair, *power, count + 1) - weight(self->by_pair, *power, count);
    }
    self->steps = steps;
    return TW_OK;
}

/* On the complete network, for the matched levels from `first` to just under `end`. */
static double most(const affiliation *self, double power, const tw_factor *factor, size_t first, size_t end,
                   double hubs)
{
    double total = 0;
    for (size_t level = first; level < end; level++) {
        const double nodes = (double)factor->sizes[level];
        total += self->by_pair ? tw_pairs_of(nodes) * weight(true, power, hubs)
                               : hubs * weight(false, power, nodes);
    }
    return total;
}

static tw_status setup_affiliation(tw_build *build)
{
    const bool first = build->type->ends == TW_TAIL;
    const tw_mode hub_mode = first ? TW_SECOND_MODE : TW_FIRST_MODE;
    affiliation self = {.own = first ? TW_OUT : TW_IN};
    tw_factor factor = {0};
    tw_factor hubs = {0};
    double power = 1;
    TW_CHECK(tw_arg_flag(build, "diff", &self.each));
    TW_CHECK(tabulate(build, &self, &power));
    TW_CHECK(tw_arg_factor(build, "attr", "levels", tw_build_mode(build), &factor));
    TW_CHECK(tw_arg_factor(build, first ? "byb2attr" : "byb1attr", NULL, hub_mode, &hubs));
    self.slots = factor.slots;
    self.hubs = hubs.slots;
    self.hub_levels = hubs.name != NULL ? (int)hubs.count : 1;
    for (size_t level = 0; level < (self.each ? factor.count : 1); level++) {
        for (size_t hub = 0; hub < (size_t)self.hub_levels; hub++) {
            tw_statistic s = {.name = tw_words(build, "%s.%s", build->type->name, factor.name)};
            s.name = self.each ? tw_words(build, "%s.%s", s.name, factor.labels[level]) : s.name;
            s.meaning = tw_words(build, "%stwo-paths between %s with %s", power < 1 ? "discounted " : "",
                                 tw_build_end_words(build).nodes,
                                 self.each ? tw_level_words(build, &factor, level)
                                           : tw_words(build, "the same %s", factor.name));
            if (hubs.name != NULL) {
                s.name = tw_words(build, "%s.%s", s.name, hubs.labels[hub]);
                s.meaning = tw_words(build, "%s, through nodes with %s", s.meaning,
                                     tw_level_words(build, &hubs, hub));
            }
            s.highest = most(&self, power, &factor, level, self.each ? level + 1 : factor.count,
                             hubs.name != NULL ? (double)hubs.sizes[hub]
                                               : tw_mode_nodes(build->frame, hub_mode).count);
            TW_CHECK(tw_add_statistic(build, s));
        }
    }
    if (power == 1 && strchr(factor.name, '\'') == NULL &&
        tw_arg_given(build, "attr")->kind == TW_EXPR_STRING) {
        build->term->steadier = tw_words(build, "%s('%s', beta=0.25)", build->type->name, factor.name);
    }
    return tw_set_change(build, affiliation_change, &self, sizeof self);
}

#define BETA                                                                                                 \
    {                                                                                                        \
        "beta", "1",                                                                                         \
            "From 0 to 1: each tie counts half the number of such two-paths through it, to this power."      \
    }
#define ALPHA                                                                                                \
    {                                                                                                        \
        "alpha", "1",                                                                                        \
            "From 0 to 1: each pair counts its number of such two-paths, to this power. Not with `beta`."    \
    }

static const tw_arg first_args[] = {
    TW_ARG_CATEGORY,
    TW_ARG_DIFF,
    TW_ARG_KEEP,
    BETA,
    ALPHA,
    {"byb2attr", "NULL", "Give a statistic for each level of this attribute of the second mode."},
    TW_ARG_LEVELS,
    {0},
};
static const tw_arg second_args[] = {
    TW_ARG_CATEGORY,
    TW_ARG_DIFF,
    TW_ARG_KEEP,
    BETA,
    ALPHA,
    {"byb1attr", "NULL", "Give a statistic for each level of this attribute of the first mode."},
    TW_ARG_LEVELS,
    {0},
};

static const tw_term_type types[] = {
    {
        "b1nodematch",
        .doc = "Two-paths between first-mode nodes of the same level.",
        .args = first_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodematch",
        .setup = setup_affiliation,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "b1nodematch('Sex')",
    },
    {
        "b2nodematch",
        .doc = "Two-paths between second-mode nodes of the same level.",
        .args = second_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodematch",
        .setup = setup_affiliation,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "b2nodematch('Grade', beta=0.5)",
    },
};

const tw_term_family tw_affiliation_terms = {"Homophily in two-mode networks", types, TW_COUNT(types)};
