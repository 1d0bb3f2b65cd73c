#include "ergm/terms/interaction.h"

#include "base/index.h"
#include "ergm/terms/degree.h"
#include "ergm/terms/derived.h"
#include "ergm/terms/reciprocity.h"

enum { MOST_ON_SHORTER_SIDE = 70 };
_Static_assert((MOST_ON_SHORTER_SIDE + 1) * (MOST_ON_SHORTER_SIDE + 1) > TW_MOST_STATISTICS,
               "the shorter side of any interaction fits on the stack");

typedef struct {
    tw_terms left, right;
} interaction;

/* `rows` is the toggle for the dyad-independent terms. */
static void side_change(const tw_terms *side, const tw_toggle *toggle, const tw_toggle *rows, double *gain)
{
    for (const tw_term *part = side->items; part < side->items + side->count; part++) {
        part->change(part, part->reach == TW_READS_NO_TIES ? rows : toggle, gain + part->first);
    }
}

/* The longer side starts in `gain`, and is spread out from its end so that nothing unread is overwritten. */
static void interaction_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const interaction *self = term->self;
    double shorter[MOST_ON_SHORTER_SIDE];
    const size_t width = self->left.statistics;
    double *left = width <= self->right.statistics ? shorter : gain;
    double *right = left == gain ? shorter : gain;
    memset(shorter, 0, (left == gain ? self->right.statistics : width) * sizeof *shorter);
    tw_toggle own;
    const tw_toggle *rows = toggle;
    if (term->reach != TW_READS_NO_TIES) {
        own = (tw_toggle){.i = tw_toggle_row(toggle, toggle->i), .j = tw_toggle_row(toggle, toggle->j)};
        rows = &own;
    }
    side_change(&self->left, toggle, rows, left);
    side_change(&self->right, toggle, rows, right);
    for (size_t y = self->right.statistics; y-- > 0;) {
        const double factor = right[y];
        for (size_t x = 0; x < width; x++) {
            gain[y * width + x] = left[x] * factor + 0.0; /* never -0 */
        }
    }
}

/* A dyad-dependent term's gain times a weight is the gain in some statistic only if the weight is the same
 * for all the dyads that the term links. Otherwise the total would depend on the order in which ties are
 * added. */
typedef enum { BOTH_WAYS, SAME_TAIL, SAME_HEAD, ANY_LINKS } links;

static links links_of(const tw_term *term, tw_frame frame)
{
    const tw_degree_sum *sum = term->degree_sum;
    if (sum != NULL && sum->ends != TW_BOTH_ENDS && tw_frame_kind(frame) != TW_UNDIRECTED) {
        return sum->ends == TW_TAIL ? SAME_TAIL : SAME_HEAD;
    }
    return tw_reads_only_reverse(term) ? BOTH_WAYS : ANY_LINKS;
}

/* One node of each kind that the term tells apart. */
static tw_status list_kinds(tw_arena *arena, const tw_term *term, tw_node_range nodes, tw_node **out,
                            size_t *count)
{
    tw_index kinds = {.arena = arena};
    double *key = NULL;
    TW_CHECK(TW_NEW(arena, key, term->key_count + 1));
    TW_CHECK(TW_NEW(arena, *out, (size_t)nodes.count));
    for (tw_node node = nodes.first; node < nodes.first + nodes.count; node++) {
        size_t number = 0;
        for (size_t k = 0; k < term->key_count; k++) {
            key[k] = term->keys[k].values[node];
        }
        key[term->key_count] = term->reads_pairs ? node : 0;
        TW_CHECK(tw_index_add(&kinds, key, (term->key_count + 1) * sizeof *key, &number));
        (*out)[number] = node;
    }
    *count = kinds.count;
    return TW_OK;
}

typedef struct {
    bool alike; /* for all the dyads that are linked */
    bool never_negative;
} weights;

static tw_status weigh_dyads(tw_build *build, const tw_term *term, links linked, weights *out)
{
    enum { MOST_KINDS = 10000 };
    const bool two_mode = build->frame.first_mode > 0;
    tw_node *kinds[2] = {0}; /* at the end that linked dyads share, and at the other */
    size_t counts[2] = {0};
    double *gains = NULL;
    for (int end = 0; end < 2; end++) {
        const tw_mode mode = !two_mode                             ? TW_ALL_NODES
                             : (end == 0) == (linked == SAME_HEAD) ? TW_SECOND_MODE
                                                                   : TW_FIRST_MODE;
        TW_CHECK(
            list_kinds(build->arena, term, tw_mode_nodes(build->frame, mode), &kinds[end], &counts[end]));
    }
    if ((double)counts[0] * (double)counts[1] * (double)term->count > (double)MOST_KINDS * MOST_KINDS) {
        return tw_fail(build->err, TW_BAD_INPUT,
                       "To interact with a dyad-dependent term, %.200s may tell at most %d kinds of node "
                       "apart. Round its values.",
                       term->source, (int)(MOST_KINDS / sqrt((double)term->count)));
    }
    TW_CHECK(TW_NEW(build->arena, gains, 2 * term->count));
    double *linked_gains = gains + term->count;
    for (size_t a = 0; a < counts[0] && out->alike; a++) {
        for (size_t b = 0, met = 0; b < counts[1]; b++) {
            const tw_node ends[2] = {kinds[0][a], kinds[1][b]};
            if (term->reads_pairs && ends[0] == ends[1]) {
                continue;
            }
            const tw_toggle dyad = {.i = ends[linked == SAME_HEAD], .j = ends[linked != SAME_HEAD]};
            term->change(term, &dyad, gains);
            if (linked == BOTH_WAYS || met++ == 0) {
                term->change(term, linked == BOTH_WAYS ? &(tw_toggle){.i = dyad.j, .j = dyad.i} : &dyad,
                             linked_gains);
            }
            for (size_t s = 0; s < term->count; s++) {
                out->alike &= gains[s] == linked_gains[s];
                out->never_negative &= gains[s] >= 0;
            }
        }
    }
    return TW_OK;
}

/* Fails unless the product has statistics. Says whether they, like the dyad-dependent factor's, are lowest
 * without ties. */
static tw_status check_product(tw_build *build, const tw_term *left, const tw_term *right,
                               bool *never_negative)
{
    const tw_term *dependent = left->reach != TW_READS_NO_TIES ? left : right;
    const tw_term *other = dependent == left ? right : left;
    *never_negative = false;
    if (dependent->reach == TW_READS_NO_TIES) {
        return TW_OK;
    }
    if (dependent->curved) {
        return tw_fail(build->err, TW_BAD_INPUT,
                       "%.200s is curved. In an interaction it needs a decay and fixed=TRUE.",
                       dependent->source);
    }
    const links linked = links_of(dependent, build->frame);
    const bool constant = other->key_count == 0 && !other->reads_pairs;
    weights found = {other->reach == TW_READS_NO_TIES && (linked != ANY_LINKS || constant), true};
    TW_CHECK(found.alike ? weigh_dyads(build, other, linked, &found) : TW_OK);
    *never_negative = found.never_negative;
    static const char *const partners[] = {
        [BOTH_WAYS] =
            "It can interact with a term that is the same in both directions, such as nodematch or absdiff.",
        [SAME_TAIL] =
            "It can interact with a term of the sender or first mode alone, such as nodeocov or b1factor.",
        [SAME_HEAD] =
            "It can interact with a term of the receiver or second mode alone, such as nodeicov or b2factor.",
        [ANY_LINKS] = "To count it among some ties or nodes only, put it in F() or S()."};
    return found.alike ? TW_OK
                       : tw_fail(build->err, TW_BAD_INPUT,
                                 "%.200s depends on other ties, and its product with %.200s is no statistic: "
                                 "the total would depend on the order of the ties. %s",
                                 dependent->source, other->source, partners[linked]);
}

/* Those of one term of the right side. */
static tw_status add_products(tw_build *build, const tw_terms *left, const tw_term *right)
{
    bool *never_negative = NULL;
    TW_CHECK(TW_NEW(build->arena, never_negative, left->count));
    for (size_t t = 0; t < left->count; t++) {
        TW_CHECK(check_product(build, &left->items[t], right, &never_negative[t]));
    }
    for (size_t y = 0; y < right->count; y++) {
        for (const tw_term *term = left->items; term < left->items + left->count; term++) {
            for (size_t x = 0; x < term->count; x++) {
                const bool from_empty = term->reach != TW_READS_NO_TIES ? term->lowest[x] == term->empty[x]
                                                                        : right->lowest[y] == right->empty[y];
                TW_CHECK(tw_add_statistic(
                    build,
                    (tw_statistic){.name = tw_words(build, "%s:%s", term->names[x], right->names[y]),
                                   .meaning = tw_words(build, "the product, tie by tie, of (%s) and (%s)",
                                                       term->meanings[x], right->meanings[y]),
                                   .lowest = never_negative[term - left->items] && from_empty ? 0 : -INFINITY,
                                   .highest = INFINITY}));
            }
        }
    }
    return TW_OK;
}

static tw_status inherit(tw_build *build, const tw_terms *side)
{
    tw_term *term = build->term;
    for (const tw_term *part = side->items; part < side->items + side->count; part++) {
        if (part->baseline != NULL) {
            term->baseline = term->baseline == NULL
                                 ? part->baseline
                                 : tw_words(build, "%s; %s", term->baseline, part->baseline);
        }
    }
    return tw_term_inherit(build->arena, side->items, side->count, term);
}

tw_status tw_interaction_new(tw_arena *arena, tw_frame frame, tw_terms left, tw_terms right, tw_term *out,
                             tw_error *err)
{
    tw_build build = {.arena = arena, .err = err, .frame = frame, .term = out, .room = SIZE_MAX};
    const interaction self = {left, right};
    *out = (tw_term){.reach = TW_READS_NO_TIES};
    TW_CHECK(inherit(&build, &left));
    TW_CHECK(inherit(&build, &right));
    for (size_t t = 0; t < right.count; t++) {
        TW_CHECK(add_products(&build, &left, &right.items[t]));
    }
    TW_CHECK(tw_set_change(&build, interaction_change, &self, sizeof self));
    return build.out_of_memory ? TW_NO_MEMORY : TW_OK;
}
