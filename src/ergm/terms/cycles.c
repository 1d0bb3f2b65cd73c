/* Cycles, counted as the paths that a new tie closes. */
#include "ergm/terms/build.h"
#include "ergm/terms/horizon.h"

/* The search takes the degree to the power of the length, less 3. */
enum { LONGEST_CYCLE = 10 };

typedef struct {
    tw_counts lengths;
    int longest;
    bool semi; /* ties count in either direction */
} cycles;

typedef struct {
    const tw_net *net;
    int longest;
    tw_node path[LONGEST_CYCLE]; /* i, j, and on from there */
    double found[LONGEST_CYCLE + 1];
} search;

TW_INLINE bool on_path(const search *s, int length, tw_node node)
{
    bool found = false;
    for (int k = 0; k < length; k++) {
        found |= s->path[k] == node;
    }
    return found;
}

/* Counts the ways back to i through one more node, then goes on through each neighbour. */
TW_VECTORISED static void extend(search *s, int length)
{
    const tw_node last = s->path[length - 1];
    int closing = tw_net_count_common(s->net, TW_OUT, last, TW_IN, s->path[0]);
    for (int k = 1; k < length - 1; k++) {
        closing -= tw_net_has(s->net, last, s->path[k]) * tw_net_has(s->net, s->path[k], s->path[0]);
    }
    s->found[length + 1] += closing;
    const tw_neighbours *next = tw_net_neighbours(s->net, TW_OUT, last);
    for (int k = 0; length + 1 < s->longest && k < next->count; k++) {
        if (!on_path(s, length, next->nodes[k])) {
            s->path[length] = next->nodes[k];
            extend(s, length + 1);
        }
    }
}

/* The graph's marks are on the nodes that are linked to i. */
static void extend_either_way(search *s, int length)
{
    const tw_node last = s->path[length - 1];
    const bool goes_on = length + 1 < s->longest;
    for (int side = TW_OUT; side <= TW_IN; side++) {
        const tw_neighbours *next = tw_net_neighbours(s->net, (tw_side)side, last);
        for (const tw_node *k = next->nodes; k < next->nodes + next->count; k++) {
            const bool closes = s->net->marks[*k];
            if (!(goes_on || closes) || on_path(s, length, *k) ||
                (side == TW_IN && tw_net_has(s->net, last, *k))) {
                continue;
            }
            s->found[length + 1] += closes;
            if (goes_on) {
                s->path[length] = *k;
                extend_either_way(s, length + 1);
            }
        }
    }
}

static void mark_linked(const tw_net *net, tw_node node, uint8_t mark)
{
    for (int side = TW_OUT; side <= TW_IN; side++) {
        const tw_neighbours *linked = tw_net_neighbours(net, (tw_side)side, node);
        for (int k = 0; k < linked->count; k++) {
            net->marks[linked->nodes[k]] = mark;
        }
    }
}

static void cycle_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const cycles *self = term->self;
    const tw_net *net = toggle->net;
    const bool returned = net->frame.directed && tw_net_has(net, toggle->j, toggle->i);
    search s = {net, self->longest, {toggle->i, toggle->j}, {[2] = returned}};
    if (self->semi) {
        if (!returned) {
            mark_linked(net, toggle->i, 1);
            extend_either_way(&s, 2);
            mark_linked(net, toggle->i, 0);
        }
    } else if (self->longest > 3) {
        extend(&s, 2);
    } else if (self->longest == 3 && term->shapes != 0) {
        s.found[3] = toggle->partner_count[net->frame.directed ? TW_IN_OUT : TW_OUT_OUT];
    }
    for (size_t k = 0; k < term->count; k++) {
        gain[k] = s.found[(int)self->lengths.items[k]];
    }
}

int tw_cycle_steps(const tw_term *term)
{
    return term->change == cycle_change ? ((const cycles *)term->self)->longest - 1 : 0;
}

static double arrangements(double nodes, int length)
{
    double count = 1;
    for (int k = 0; k < length; k++) {
        count *= fmax(nodes - k, 0);
    }
    return count;
}

/* On the complete network. */
static double most_cycles(tw_frame frame, int length, bool semi)
{
    if (frame.first_mode > 0) {
        return arrangements(frame.first_mode, length / 2) *
               arrangements(frame.size - frame.first_mode, length / 2) / length;
    }
    return arrangements(frame.size, length) / (frame.directed && !semi ? length : 2 * length);
}

static tw_status setup_cycles(tw_build *build)
{
    const tw_frame frame = build->frame;
    tw_term *term = build->term;
    cycles self = {0};
    TW_CHECK(tw_arg_flag(build, "semi", &self.semi));
    self.semi &= frame.directed;
    TW_CHECK(tw_arg_distinct_counts(build, "k", frame.directed && !self.semi ? 2 : 3, LONGEST_CYCLE,
                                    &self.lengths));
    for (size_t k = 0; k < self.lengths.count; k++) {
        const int length = (int)self.lengths.items[k];
        const char *stem = self.semi ? "semicycle" : "cycle";
        const double highest =
            frame.first_mode > 0 && length % 2 == 1 ? 0 : most_cycles(frame, length, self.semi);
        const char *meaning = tw_words(build, "cycles through %d nodes%s", length,
                                       self.semi ? ", whichever way their ties point" : "");
        TW_CHECK(tw_add_statistic(
            build, (tw_statistic){tw_words(build, "%s%d", stem, length), meaning, .highest = highest}));
        self.longest = length > self.longest ? length : self.longest;
        term->reads_reverse |= length == 2 || self.semi;
        if (length == 3 && frame.first_mode == 0) {
            term->shapes =
                self.semi ? (1U << TW_SHAPES) - 1 : 1U << (frame.directed ? TW_IN_OUT : TW_OUT_OUT);
        }
    }
    term->reach = self.longest > 3 ? TW_READS_ANYTHING : TW_READS_PARTNERS;
    if (self.longest > 2) {
        term->steadier = frame.first_mode > 0           ? "gwb1dsp(0.25, fixed=TRUE)"
                         : self.longest > 3             ? "gwdsp(0.25, fixed=TRUE)"
                         : frame.directed && !self.semi ? "gwesp(0.25, fixed=TRUE, type='ITP')"
                                                        : "gwesp(0.25, fixed=TRUE)";
    }
    return tw_set_change(build, cycle_change, &self, sizeof self);
}

static const tw_arg cycle_args[] = {
    {"k", NULL,
     "The lengths, each of which gets a statistic: from 3, or 2 if directed, to 10. Long ones are slow."},
    {"semi", "FALSE", "In a directed network, ignore the direction of ties."},
    {0},
};

static const tw_term_type types[] = {
    {
        "cycle",
        .doc = "Closed paths through k different nodes.",
        .args = cycle_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_cycles,
        .trend = TW_RISES,
        .example = "cycle(4)",
    },
};

const tw_term_family tw_cycle_terms = {"Cycles", types, TW_COUNT(types)};
