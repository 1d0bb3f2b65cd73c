/* Dyad-independent terms to which each end of a tie adds something of its own. */
#include "ergm/terms/nodes.h"

#include "ergm/terms/attribute.h"

enum { EDGES, DENSITY, MEAN_DEGREE };

static void constant_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)toggle;
    gain[0] = *(const double *)term->self;
}

static tw_status setup_constant(tw_build *build)
{
    const tw_frame frame = build->frame;
    const double gains[] = {1, 1.0 / (double)tw_frame_dyads(frame),
                            (frame.directed ? 1.0 : 2.0) / frame.size};
    static const char *const meanings[] = {"ties", "the share of dyads that are tied", "the mean degree"};
    const int variant = build->type->variant;
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_add_statistic(build, (tw_statistic){build->type->name, .meaning = meanings[variant]}));
    return tw_set_change(build, constant_change, &gains[variant], sizeof *gains);
}

/* What each node adds at each end; zeros at an end that does not count. */
typedef struct {
    const double *tail, *head;
} end_values;

static void covariate_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const end_values *self = term->self;
    gain[0] = self->tail[toggle->i] + self->head[toggle->j];
}

static void covariates_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const end_values *self = term->self;
    for (size_t s = 0; s < term->count; s++) {
        gain[s] = self[s].tail[toggle->i] + self[s].head[toggle->j];
    }
}

static end_values at_ends(const tw_build *build, const double *values, const double *zeros)
{
    return (end_values){build->type->ends != TW_HEAD ? values : zeros,
                        build->type->ends != TW_TAIL ? values : zeros};
}

static tw_status setup_covariate(tw_build *build)
{
    static const char *const whose[2][3] = {{"both ends", "the sender", "the receiver"},
                                            {"both ends", "the first-mode end", "the second-mode end"}};
    tw_attribute attribute = {0};
    end_values *self = NULL;
    double *zeros = NULL;
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_attribute(build, "attr", tw_build_mode(build), &attribute));
    TW_CHECK(TW_NEW(build->arena, self, attribute.count));
    TW_CHECK(TW_NEW(build->arena, zeros, (size_t)build->frame.size));
    for (size_t c = 0; c < attribute.count; c++) {
        const char *name = attribute.columns[c].cells.name;
        const double *values = NULL;
        TW_CHECK(tw_attribute_quantity(build, &attribute, c, &values));
        self[c] = at_ends(build, values, zeros);
        const char *meaning = tw_words(build, "the %s of %s, summed over ties", name,
                                       whose[build->frame.first_mode > 0][build->type->ends]);
        TW_CHECK(tw_add_statistic(
            build, (tw_statistic){tw_words(build, "%s.%s", build->type->name, name), .meaning = meaning}));
    }
    build->term->change = attribute.count == 1 ? covariate_change : covariates_change;
    build->term->self = self;
    return TW_OK;
}

static void factor_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const tw_end_slots *self = term->self;
    const int tail = self->tail[toggle->i];
    const int head = self->head[toggle->j];
    const int counted = self->group == NULL || self->group[toggle->i] == self->group[toggle->j];
    for (int s = 0; s < (int)term->count; s++) {
        gain[s] = counted * ((s == tail) + (s == head));
    }
}

const tw_end_slots *tw_term_end_slots(const tw_term *term)
{
    return term->change == factor_change ? term->self : NULL;
}

static tw_status set_factor_change(tw_build *build, const tw_factor *factor, const int *group)
{
    const size_t size = (size_t)build->frame.size;
    if (factor->count == 1 && group == NULL) {
        double *values = NULL; /* then as many zeros */
        TW_CHECK(TW_NEW(build->arena, values, 2 * size));
        for (size_t node = 0; node < size; node++) {
            values[node] = factor->slots[node] == 0;
        }
        const end_values self = at_ends(build, values, values + size);
        return tw_set_change(build, covariate_change, &self, sizeof self);
    }
    int *none = NULL;
    TW_CHECK(TW_NEW(build->arena, none, size));
    memset(none, -1, size * sizeof *none);
    const tw_end_slots self = {build->type->ends != TW_HEAD ? factor->slots : none,
                               build->type->ends != TW_TAIL ? factor->slots : none, group};
    return tw_set_change(build, factor_change, &self, sizeof self);
}

static tw_status setup_factor(tw_build *build)
{
    const tw_end_words words = tw_build_end_words(build);
    tw_factor factor = {0};
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_factor(build, "attr", "levels", tw_build_mode(build), &factor));
    for (size_t level = 0; level < factor.count; level++) {
        const char *name = tw_words(build, "%s.%s.%s", build->type->name, factor.name, factor.labels[level]);
        const char *meaning = tw_words(build, "%s of %s with %s", words.ties, words.nodes,
                                       tw_level_words(build, &factor, level));
        TW_CHECK(tw_add_statistic(build, (tw_statistic){name, .meaning = meaning}));
    }
    return set_factor_change(build, &factor, NULL);
}

/* Each node is a level, labelled by its number in the network. */
static tw_status choose_nodes(tw_build *build, tw_factor *out)
{
    const tw_node_range nodes = tw_mode_nodes(build->frame, tw_build_mode(build));
    tw_value numbers = {0};
    tw_levels levels = {.count = (size_t)nodes.count};
    tw_choice choice = {0};
    TW_CHECK(tw_value_new(build->scope, build->call, TW_REAL, levels.count, &numbers));
    TW_CHECK(TW_NEW(build->arena, levels.codes, levels.count));
    levels.values = numbers.cells.numbers;
    for (tw_node k = 0; k < nodes.count; k++) {
        levels.codes[k] = k;
        levels.values[k] = nodes.first + k + 1;
    }
    const tw_value all = numbers;
    TW_CHECK(tw_value_to_text(build->scope, &numbers));
    levels.labels = numbers.cells.texts;
    TW_CHECK(tw_arg_choose(
        build, "nodes",
        &(tw_candidates){levels, .things = tw_build_end_words(build).nodes, .attribute = &all}, &choice));
    build->term->baseline =
        choice.left_out != NULL ? tw_words(build, "node number %s", choice.left_out) : NULL;
    return tw_factor_of_choice(build, &levels, nodes, choice, out);
}

static tw_status setup_sociality(tw_build *build)
{
    tw_factor nodes = {0};
    tw_factor group = {0};
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_factor(build, "attr", "levels", TW_ALL_NODES, &group));
    TW_CHECK(choose_nodes(build, &nodes));
    const char *suffix = group.name != NULL ? tw_words(build, ".%s", group.name) : "";
    const char *within = group.name != NULL ? tw_words(build, " within its own %s", group.name) : "";
    for (size_t s = 0; s < nodes.count; s++) {
        const char *name = tw_words(build, "%s%s%s", build->type->name, nodes.labels[s], suffix);
        const char *meaning = tw_words(build, "%s of node number %s%s", tw_build_end_words(build).ties,
                                       nodes.labels[s], within);
        TW_CHECK(tw_add_statistic(build, (tw_statistic){name, .meaning = meaning}));
    }
    return set_factor_change(build, &nodes, group.slots);
}

#define BASE_OF_NODES                                                                                        \
    {                                                                                                        \
        "base", "1", "The older form of `nodes`: positions to leave out, or 0 for none."                     \
    }
#define NODES                                                                                                \
    {                                                                                                        \
        "nodes", "-1", "The nodes that get a statistic, by position; all but the first by default."          \
    }

static const tw_arg covariate_args[] = {
    {"attr", NULL, "A numeric attribute, or a formula that computes one. Several give a statistic each."},
    {0},
};
static const tw_arg factor_args[] = {
    TW_ARG_CATEGORY,
    {"base", "1", "The older form of `levels`: positions to leave out, or 0 for none."},
    {"levels", "-1", "The levels that get a statistic; all but the first by default."},
    {0},
};
static const tw_arg sociality_args[] = {
    {"attr", "NULL", "Count only ties between nodes that share this attribute."},
    BASE_OF_NODES,
    TW_ARG_GROUPS,
    NODES,
    {0},
};
static const tw_arg sender_args[] = {
    BASE_OF_NODES,
    NODES,
    {0},
};
static const tw_arg mode_sociality_args[] = {
    {"nodes", "-1",
     "The nodes that get a statistic, by position within their mode; all but the first by default."},
    {0},
};

static const tw_term_type types[] = {
    {
        "edges",
        .doc = "The number of ties.",
        .networks = TW_ANY_NETWORK,
        .setup = setup_constant,
        .variant = EDGES,
        .example = "edges",
    },
    {
        "density",
        .doc = "The share of dyads that are tied.",
        .networks = TW_ANY_NETWORK,
        .setup = setup_constant,
        .variant = DENSITY,
        .example = "density",
    },
    {
        "meandeg",
        .doc = "The mean degree: ties per node if directed, else twice that.",
        .networks = TW_ANY_NETWORK,
        .setup = setup_constant,
        .variant = MEAN_DEGREE,
        .example = "meandeg",
    },
    {
        "nodecov",
        .alias = "nodemain",
        .doc = "A quantity at both ends of a tie, summed over ties.",
        .args = covariate_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_covariate,
        .example = "nodecov(~log(income))",
    },
    {
        "nodeocov",
        .doc = "A quantity of the sender, summed over ties.",
        .args = covariate_args,
        .networks = TW_DIRECTED,
        .elsewhere = "nodecov",
        .setup = setup_covariate,
        .ends = TW_TAIL,
        .example = "nodeocov('income')",
    },
    {
        "nodeicov",
        .doc = "A quantity of the receiver, summed over ties.",
        .args = covariate_args,
        .networks = TW_DIRECTED,
        .elsewhere = "nodecov",
        .setup = setup_covariate,
        .ends = TW_HEAD,
        .example = "nodeicov('income')",
    },
    {
        "b1cov",
        .doc = "A quantity of the first-mode end, summed over ties.",
        .args = covariate_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodecov",
        .setup = setup_covariate,
        .ends = TW_TAIL,
        .example = "b1cov('income')",
    },
    {
        "b2cov",
        .doc = "A quantity of the second-mode end, summed over ties.",
        .args = covariate_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodecov",
        .setup = setup_covariate,
        .ends = TW_HEAD,
        .example = "b2cov('income')",
    },
    {
        "nodefactor",
        .doc = "For each level, the ends of ties at nodes of that level.",
        .args = factor_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_factor,
        .example = "nodefactor('Grade')",
    },
    {
        "nodeofactor",
        .doc = "For each level, the ties that its nodes send.",
        .args = factor_args,
        .networks = TW_DIRECTED,
        .elsewhere = "nodefactor",
        .setup = setup_factor,
        .ends = TW_TAIL,
        .example = "nodeofactor('Sex')",
    },
    {
        "nodeifactor",
        .doc = "For each level, the ties that its nodes receive.",
        .args = factor_args,
        .networks = TW_DIRECTED,
        .elsewhere = "nodefactor",
        .setup = setup_factor,
        .ends = TW_HEAD,
        .example = "nodeifactor('Grade', levels=-2)",
    },
    {
        "b1factor",
        .doc = "For each level, the ties of its first-mode nodes.",
        .args = factor_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodefactor",
        .setup = setup_factor,
        .ends = TW_TAIL,
        .example = "b1factor('Sex')",
    },
    {
        "b2factor",
        .doc = "For each level, the ties of its second-mode nodes.",
        .args = factor_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "nodefactor",
        .setup = setup_factor,
        .ends = TW_HEAD,
        .example = "b2factor('Grade')",
    },
    {
        "sociality",
        .doc = "For each node, its degree.",
        .args = sociality_args,
        .networks = TW_NOT_DIRECTED,
        .elsewhere = "sender and receiver",
        .setup = setup_sociality,
        .example = "sociality",
    },
    {
        "sender",
        .doc = "For each node, the ties that it sends.",
        .args = sender_args,
        .networks = TW_DIRECTED,
        .elsewhere = "sociality",
        .setup = setup_sociality,
        .ends = TW_TAIL,
        .example = "sender",
    },
    {
        "receiver",
        .doc = "For each node, the ties that it receives.",
        .args = sender_args,
        .networks = TW_DIRECTED,
        .elsewhere = "sociality",
        .setup = setup_sociality,
        .ends = TW_HEAD,
        .example = "receiver(nodes=2:4)",
    },
    {
        "b1sociality",
        .doc = "For each first-mode node, its degree.",
        .args = mode_sociality_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "sociality and sender",
        .setup = setup_sociality,
        .ends = TW_TAIL,
        .example = "b1sociality",
    },
    {
        "b2sociality",
        .doc = "For each second-mode node, its degree.",
        .args = mode_sociality_args,
        .networks = TW_TWO_MODE,
        .elsewhere = "sociality and receiver",
        .setup = setup_sociality,
        .ends = TW_HEAD,
        .example = "b2sociality",
    },
};

const tw_term_family tw_node_terms = {"Ties and the activity of nodes", types, TW_COUNT(types)};
