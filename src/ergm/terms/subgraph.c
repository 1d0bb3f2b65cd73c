/* The operator that evaluates terms among some of the nodes. */
#include "data/induce.h"
#include "ergm/terms/attribute.h"
#include "ergm/terms/subnetwork.h"

typedef struct {
    tw_node *places; /* of each node in the subgraph, or -1 */
    tw_frame frame;
    bool directed; /* the whole network */
} subgraph;

static tw_image subgraph_rule(const void *context, const tw_net *net, tw_node i, tw_node j)
{
    (void)net;
    const subgraph *self = context;
    const tw_tie dyad = tw_induced_dyad(self->places, self->frame, self->directed, (tw_tie){i, j});
    const bool inside = i != j ? dyad.from != dyad.to : self->places[i] >= 0 && self->frame.first_mode == 0;
    return (tw_image){dyad.from, dyad.to, false, inside};
}

/* The inner term's keys, for the whole network's nodes, and one more for the set that each is in. */
static tw_status declare_subgraph(tw_build *build, const tw_subnetwork *self, tw_term *term)
{
    const subgraph *part = self->recipe.self;
    const size_t size = (size_t)build->frame.size;
    tw_key *keys = NULL;
    TW_CHECK(TW_NEW(build->arena, keys, term->key_count + 1));
    for (size_t k = 0; k <= term->key_count; k++) {
        double *values = NULL;
        TW_CHECK(TW_NEW(build->arena, values, size));
        for (size_t node = 0; node < size; node++) {
            const tw_node place = part->places[node];
            values[node] = place < 0 ? 0
                           : k > 0   ? term->keys[k - 1].values[place]
                                     : 1 + (place < part->frame.first_mode);
        }
        keys[k] = (tw_key){values, k > 0 && term->keys[k - 1].ordered};
    }
    term->keys = keys;
    term->key_count++;
    return TW_OK;
}

/* Adds `mark` to the entry of each node that one side of the formula picks. */
static tw_status mark_nodes(tw_build *build, const tw_expr *side, tw_mode mode, tw_node mark, tw_node *marks)
{
    const tw_node_range nodes = tw_mode_nodes(build->frame, mode);
    tw_value value = {0};
    size_t *places = NULL;
    size_t count = 0;
    TW_CHECK(tw_evaluate_on_nodes(build, side, mode, &value));
    const bool logical = tw_value_is_logical(&value);
    for (size_t row = 0; logical && row < value.count && row < (size_t)nodes.count; row++) {
        if (isnan(value.cells.numbers[row])) {
            return tw_refuse(build, "attrs", "This is neither TRUE nor FALSE for node '%.80s'.",
                             tw_view_id(build->view, nodes.first + (tw_node)row));
        }
    }
    /* Positions run on through the second mode; but, as in ergm, not those to drop if all are too low for
     * that. */
    bool within_mode = tw_value_is_numeric(&value) && value.count > 0;
    for (size_t k = 0; within_mode && k < value.count; k++) {
        within_mode = value.cells.numbers[k] < 0 && -value.cells.numbers[k] <= nodes.first;
    }
    within_mode |= logical || build->scope->projected != 0;
    const tw_node first = within_mode ? nodes.first : 0;
    TW_CHECK(tw_build_locate(build, "attrs",
                             tw_value_pick(build->scope, &value,
                                           (size_t)(within_mode ? nodes.count : build->frame.size), "nodes",
                                           &places, &count)));
    const bool listed = !logical && value.count > 0 && value.cells.numbers[0] > 0;
    size_t marked = 0;
    for (size_t k = 0; k < count; k++) {
        const tw_node node = first + (tw_node)places[k];
        const bool in_mode = node >= nodes.first && node < nodes.first + nodes.count;
        if (listed && (!in_mode || (marks[node] & mark) != 0)) {
            return tw_refuse(build, "attrs",
                             in_mode ? "This picks node number %d twice."
                                     : "Node number %d is of the other mode.",
                             node + 1);
        }
        marks[node] |= in_mode ? mark : 0;
        marked += in_mode;
    }
    return marked > 0 ? TW_OK : tw_refuse(build, "attrs", "This picks no nodes.");
}

static tw_status place_nodes(tw_build *build, const tw_expr *const sides[2], subgraph *self)
{
    enum { TAIL = 1, HEAD = 2 };
    const tw_frame frame = build->frame;
    tw_node *marks = NULL;
    tw_node counts[(TAIL | HEAD) + 1] = {0};
    TW_CHECK(TW_NEW(build->arena, marks, (size_t)frame.size));
    /* Part of a projection is the projection of that part, with all of the other mode. */
    const int projected = build->scope->projected;
    const tw_expr all = {TW_EXPR_NAME, "TRUE", .span = build->call->span};
    if (projected != 0 && sides[0] != sides[1]) {
        return tw_refuse(build, "attrs", "In a projection, pick one set of nodes.");
    }
    TW_CHECK(mark_nodes(build, projected == 2 ? &all : sides[0],
                        frame.first_mode > 0 ? TW_FIRST_MODE : TW_ALL_NODES, TAIL, marks));
    TW_CHECK(mark_nodes(build, projected == 1 ? &all : sides[1],
                        frame.first_mode > 0 ? TW_SECOND_MODE : TW_ALL_NODES, HEAD, marks));
    for (tw_node node = 0; node < frame.size; node++) {
        counts[marks[node]]++;
    }
    if (counts[TAIL | HEAD] > 0 && counts[TAIL] + counts[HEAD] > 0) {
        return tw_refuse(build, "attrs", "The two sides must pick the same nodes, or have none in common.");
    }
    self->frame = (tw_frame){frame.size - counts[0], counts[TAIL], frame.directed && counts[TAIL] == 0};
    self->directed = frame.directed;
    tw_node next[TW_COUNT(counts)] = {[HEAD] = counts[TAIL]};
    for (tw_node node = 0; node < frame.size; node++) {
        marks[node] = marks[node] != 0 ? next[marks[node]]++ : -1;
    }
    self->places = marks;
    return TW_OK;
}

static tw_status expand_subgraph(tw_build *build, tw_terms *out)
{
    const tw_expr *given = tw_expr_bare(tw_arg_given(build, "attrs"));
    const bool formula = tw_expr_is(given, TW_EXPR_PREFIX, "~") || tw_expr_is(given, TW_EXPR_INFIX, "~");
    const tw_expr *const sides[2] = {formula ? &given->operands[0] : given,
                                     formula ? &given->operands[given->count - 1] : given};
    const char *names[2] = {0};
    const char *typed[2] = {0};
    subgraph *part = NULL;
    TW_CHECK(TW_NEW(build->arena, part, 1));
    TW_CHECK(place_nodes(build, sides, part));
    for (int s = 0; s < 2; s++) {
        const bool function = tw_expr_is(sides[s], TW_EXPR_CALL, "function");
        TW_CHECK(tw_expr_name(build->arena, function ? &sides[s]->operands[sides[s]->count - 1] : sides[s],
                              &names[s]));
        TW_CHECK(tw_expr_source(build->arena, tw_expr_bare(sides[s]), &typed[s]));
    }
    tw_subnetwork self = {.recipe = {.rule = subgraph_rule, .self = part}, .declare = declare_subgraph};
    if (strcmp(names[0], names[1]) == 0) {
        self.prefix = tw_words(build, "S(%s)", names[0]);
        self.phrase = tw_words(build, ", among the nodes that %s picks", typed[0]);
    } else {
        self.prefix = tw_words(build, "S(%s,%s)", names[0], names[1]);
        self.phrase =
            tw_words(build, ", from the nodes that %s picks to those that %s does", typed[0], typed[1]);
    }
    TW_CHECK(tw_view_induce(build->arena, build->view, part->places, part->frame, build->term->source,
                            &self.view, build->err));
    return tw_expand_on(build, self, out);
}

static const tw_arg subgraph_args[] = {
    TW_ARG_FORMULA,
    {"attrs", NULL,
     "After a `~`, a test of each node or the numbers of some. `tails ~ heads` picks two sets with no node "
     "in "
     "common, and gives the two-mode network of the ties from the first to the second."},
    {0},
};

static const tw_term_type types[] = {
    {
        "S",
        .doc = "Terms on the network among some of the nodes.",
        .args = subgraph_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_subgraph,
        .example = "S(~edges + twopath, ~Sex == 'F')",
    },
};

const tw_term_family tw_subgraph_terms = {"Subgraphs", types, TW_COUNT(types)};
