/* How varied each node's neighbours are, summed over nodes (Hoffman, Block and Snijders 2023). */
#include "ergm/terms/attribute.h"

typedef struct {
    tw_ends ends;
    const double *values;
    const int *slots;
    bool pooled; /* a node's neighbours are those on both of its sides */
} variety;

/* What `other` adds to the range of the values on one side of the node. */
TW_INLINE double widening(const variety *self, const tw_toggle *toggle, tw_side side, tw_node node,
                          tw_node other)
{
    const tw_neighbours *list = tw_net_neighbours(toggle->net, side, node);
    double low = INFINITY;
    double high = -INFINITY;
    for (const tw_node *k = list->nodes; k < list->nodes + list->count; k++) {
        const double value = self->values[tw_toggle_row(toggle, *k)];
        low = *k != other && value < low ? value : low;
        high = *k != other && value > high ? value : high;
    }
    const double added = self->values[tw_toggle_row(toggle, other)];
    return low > high ? 0 : added < low ? low - added : added > high ? added - high : 0;
}

static void range_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const variety *self = term->self;
    gain[0] = (self->ends != TW_HEAD ? widening(self, toggle, TW_OUT, toggle->i, toggle->j) : 0) +
              (self->ends != TW_TAIL ? widening(self, toggle, TW_IN, toggle->j, toggle->i) : 0);
}

TW_INLINE int count_level(const variety *self, const tw_toggle *toggle, tw_side side, tw_node node, int slot)
{
    const tw_neighbours *list = tw_net_neighbours(toggle->net, side, node);
    int count = 0;
    for (int k = 0; k < list->count; k++) {
        count += self->slots[tw_toggle_row(toggle, list->nodes[k])] == slot;
    }
    return count;
}

TW_INLINE int is_new_level(const variety *self, const tw_toggle *toggle, tw_side side, tw_node node,
                           tw_node other)
{
    const int slot = self->slots[tw_toggle_row(toggle, other)];
    const int behind = self->pooled ? count_level(self, toggle, (tw_side)!side, node, slot) : 0;
    return (slot >= 0) & (count_level(self, toggle, side, node, slot) + behind == toggle->present);
}

static void distinct_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const variety *self = term->self;
    gain[0] = (self->ends != TW_HEAD ? is_new_level(self, toggle, TW_OUT, toggle->i, toggle->j) : 0) +
              (self->ends != TW_TAIL ? is_new_level(self, toggle, TW_IN, toggle->j, toggle->i) : 0);
}

/* These give the sum for `holders` nodes that are each tied to all of `nodes`; or, if `holders` is 0, for
 * those nodes when each is tied to all the others. */
typedef tw_status (*on_complete)(tw_build *build, const variety *self, tw_node_range nodes, double holders,
                                 double *total);

static tw_status widest(tw_build *build, const variety *self, tw_node_range nodes, double holders,
                        double *total)
{
    (void)build;
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (tw_node node = nodes.first; node < nodes.first + nodes.count; node++) {
        const double value = self->values[node];
        low[1] = fmin(low[1], fmax(low[0], value));
        low[0] = fmin(low[0], value);
        high[1] = fmax(high[1], fmin(high[0], value));
        high[0] = fmax(high[0], value);
    }
    if (nodes.count > 1) {
        *total += holders > 0
                      ? holders * (high[0] - low[0])
                      : (nodes.count - 2) * (high[0] - low[0]) + (high[0] - low[1]) + (high[1] - low[0]);
    }
    return TW_OK;
}

static tw_status most_levels(tw_build *build, const variety *self, tw_node_range nodes, double holders,
                             double *total)
{
    tw_node *sizes = NULL;
    TW_CHECK(TW_NEW(build->arena, sizes, (size_t)build->frame.size));
    for (tw_node node = nodes.first; node < nodes.first + nodes.count; node++) {
        const tw_node size = self->slots[node] >= 0 ? ++sizes[self->slots[node]] : 0;
        /* A level's first node is not its own neighbour. */
        *total += holders > 0 ? holders * (size == 1) : size == 1 ? nodes.count - 1 : size == 2;
    }
    return TW_OK;
}

static tw_status finish(tw_build *build, const variety *self, const char *attribute, on_complete most)
{
    const tw_frame frame = build->frame;
    const bool range = most == widest;
    const bool twice = frame.directed && self->ends == TW_BOTH_ENDS && range;
    const char *whose = frame.first_mode > 0 || self->ends == TW_BOTH_ENDS ? "neighbours"
                        : self->ends == TW_TAIL                            ? "receivers"
                                                                           : "senders";
    tw_statistic statistic = {tw_words(build, "%s.%s", build->type->name, attribute),
                              .meaning = tw_words(build, "the %s of %s among the %s of %s, summed",
                                                  range ? "range" : "number of levels", attribute,
                                                  twice ? "senders, and among the receivers," : whose,
                                                  tw_build_end_words(build).nodes)};
    const tw_node_range first = tw_mode_nodes(frame, TW_FIRST_MODE);
    const tw_node_range second = tw_mode_nodes(frame, TW_SECOND_MODE);
    TW_CHECK(first.count == 0 || self->ends != TW_HEAD
                 ? most(build, self, second, first.count, &statistic.highest)
                 : TW_OK);
    TW_CHECK(first.count > 0 && self->ends != TW_TAIL
                 ? most(build, self, first, second.count, &statistic.highest)
                 : TW_OK);
    statistic.highest *= twice ? 2 : 1;
    build->term->reach = TW_READS_ANYTHING;
    TW_CHECK(tw_add_statistic(build, statistic));
    return tw_set_change(build, range ? range_change : distinct_change, self, sizeof *self);
}

/* The neighbours of one mode are of the other. */
static tw_mode neighbours_mode(const tw_build *build)
{
    const tw_mode own = tw_build_mode(build);
    return own == TW_ALL_NODES ? own : own == TW_FIRST_MODE ? TW_SECOND_MODE : TW_FIRST_MODE;
}

static tw_status setup_range(tw_build *build)
{
    variety self = {.ends = build->type->ends};
    const char *name = NULL;
    TW_CHECK(tw_arg_quantity(build, neighbours_mode(build), &name, &self.values));
    return finish(build, &self, name, widest);
}

static tw_status setup_distinct(tw_build *build)
{
    tw_factor factor = {0};
    TW_CHECK(tw_arg_factor(build, "attr", "levels", neighbours_mode(build), &factor));
    const variety self = {build->type->ends, .slots = factor.slots,
                          .pooled = build->frame.directed && build->type->ends == TW_BOTH_ENDS};
    build->term->baseline = NULL;
    return finish(build, &self, factor.name, most_levels);
}

static const tw_arg range_args[] = {
    TW_ARG_QUANTITY,
    {0},
};
static const tw_arg distinct_args[] = {
    TW_ARG_CATEGORY,
    TW_ARG_LEVELS,
    {0},
};

static const tw_term_type types[] = {
    {
        "nodecovrange",
        .doc = "The range of a quantity among each node's neighbours, summed. If directed, nodeicovrange "
               "plus nodeocovrange.",
        .args = range_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_range,
        .trend = TW_RISES,
        .example = "nodecovrange('income')",
    },
    {
        "nodeocovrange",
        .doc = "The range of a quantity among those whom each node names, summed.",
        .args = range_args,
        .networks = TW_DIRECTED,
        .elsewhere = "nodecovrange",
        .setup = setup_range,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "nodeocovrange('income')",
    },
    {
        "nodeicovrange",
        .doc = "The range of a quantity among those who name each node, summed.",
        .args = range_args,
        .networks = TW_DIRECTED,
        .elsewhere = "nodecovrange",
        .setup = setup_range,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "nodeicovrange('income')",
    },
    {
        "b1covrange",
        .doc = "The range of a quantity among each first-mode node's neighbours, summed.",
        .args = range_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodecovrange",
        .setup = setup_range,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "b1covrange('income')",
    },
    {
        "b2covrange",
        .doc = "The range of a quantity among each second-mode node's neighbours, summed.",
        .args = range_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodecovrange",
        .setup = setup_range,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "b2covrange('income')",
    },
    {
        "nodefactordistinct",
        .doc = "The number of levels among each node's neighbours, summed. If directed, a tie either way "
               "makes a neighbour.",
        .args = distinct_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_distinct,
        .trend = TW_RISES,
        .example = "nodefactordistinct('Grade')",
    },
    {
        "nodeofactordistinct",
        .doc = "The number of levels among those whom each node names, summed.",
        .args = distinct_args,
        .networks = TW_DIRECTED,
        .elsewhere = "nodefactordistinct",
        .setup = setup_distinct,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "nodeofactordistinct('Grade')",
    },
    {
        "nodeifactordistinct",
        .doc = "The number of levels among those who name each node, summed.",
        .args = distinct_args,
        .networks = TW_DIRECTED,
        .elsewhere = "nodefactordistinct",
        .setup = setup_distinct,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "nodeifactordistinct('Grade')",
    },
    {
        "b1factordistinct",
        .doc = "The number of levels among each first-mode node's neighbours, summed.",
        .args = distinct_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodefactordistinct",
        .setup = setup_distinct,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "b1factordistinct('Grade')",
    },
    {
        "b2factordistinct",
        .doc = "The number of levels among each second-mode node's neighbours, summed.",
        .args = distinct_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodefactordistinct",
        .setup = setup_distinct,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "b2factordistinct('Grade')",
    },
};

const tw_term_family tw_neighbour_terms = {"Variety among neighbours", types, TW_COUNT(types)};
