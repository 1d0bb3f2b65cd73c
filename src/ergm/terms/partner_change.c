/* A new tie i->j can be a pair's own tie, or one leg of a path through a partner. The walks below visit the
 * pairs that it gives a partner. They are written once, and inlined with constant arguments for the forms
 * that fits spend their time in. */
#include "ergm/terms/partner_sides.h"

typedef struct {
    const tw_partner_sum *sum;
    const tw_toggle *toggle;
    tw_partner_type type;
    bool single;       /* one statistic, gathered in `total` */
    const int *groups; /* as the sum's */
    double total;
    double *gain;
} walk;

TW_INLINE bool is_mutual(const tw_net *net, tw_node a, tw_node b)
{
    return tw_net_has(net, a, b) && tw_net_has(net, b, a);
}

TW_INLINE bool in_group(const walk *w, tw_node node)
{
    return w->groups == NULL ||
           w->groups[tw_toggle_row(w->toggle, node)] == w->groups[tw_toggle_row(w->toggle, w->toggle->i)];
}

TW_INLINE int partners_of(const walk *w, tw_node a, tw_node b)
{
    const tw_net *net = w->toggle->net;
    if (w->type != TW_RTP && w->groups == NULL) {
        return tw_net_count_common(net, tw_first_side(w->type), a, tw_second_side(w->type), b);
    }
    const tw_neighbours *list = tw_net_neighbours(net, tw_first_side(w->type), a);
    int count = 0;
    for (const tw_node *k = list->nodes; k < list->nodes + list->count; k++) {
        if (w->type == TW_RTP) {
            count += is_mutual(net, *k, b) && tw_net_has(net, *k, a);
        } else {
            count += in_group(w, *k) &&
                     (tw_second_side(w->type) == TW_OUT ? tw_net_has(net, b, *k) : tw_net_has(net, *k, b));
        }
    }
    return count;
}

/* `times` pairs with that count join the sum. */
TW_INLINE void add_pair(walk *w, int count, double times)
{
    if (w->single) {
        w->total += times * w->sum->weights[count];
    } else {
        w->gain[w->sum->slots[count]] += times * w->sum->weights[count];
    }
}

/* The pair a, b, which counts `times` over, gets a partner from the new tie. */
TW_INLINE void raise_pair(walk *w, tw_node a, tw_node b, double times)
{
    const int before = partners_of(w, a, b) - w->toggle->present;
    if (w->single) {
        w->total += times * w->sum->steps[before];
    } else {
        add_pair(w, before, -times);
        add_pair(w, before + 1, times);
    }
}

TW_INLINE void walk_tied_pairs(walk *w, double sign)
{
    const tw_toggle *t = w->toggle;
    const tw_tie_shapes shapes = tw_shapes_of(w->type);
    const tw_node a = tw_first_side(w->type) == TW_OUT ? t->i : t->j;
    const tw_node b = w->type != TW_UTP && tw_second_side(w->type) == TW_OUT ? t->i : t->j;
    if (!in_group(w, t->j)) {
        return;
    }
    add_pair(w, w->groups == NULL ? t->partner_count[shapes.own] : partners_of(w, t->i, t->j), sign);
    /* One loop for both legs, since each loop costs a mispredicted branch. */
    const int firsts = t->partner_count[shapes.first_leg];
    const bool one_list = shapes.first_leg == shapes.second_leg;
    const int count = one_list ? firsts : firsts + t->partner_count[shapes.second_leg];
    for (int k = 0; k < count; k++) {
        const int second = one_list ? 0 : k >= firsts;
        const tw_node partner =
            t->partners[tw_either(second, shapes.second_leg, shapes.first_leg)][k - second * firsts];
        if (in_group(w, partner)) {
            raise_pair(w, tw_either(second, partner, a), tw_either(second, b, partner), sign);
            if (one_list) {
                raise_pair(w, partner, b, sign);
            }
        }
    }
}

/* Rows of one mode have bits only in the words that cover the other. */
TW_INLINE double raise_within_mode(const walk *w, tw_node end, const tw_neighbours *others)
{
    const tw_net *net = w->toggle->net;
    const size_t first = w->type == TW_FIRST_PAIR ? (size_t)net->frame.first_mode / 64 : 0;
    const size_t last =
        (size_t)((w->type == TW_FIRST_PAIR ? net->frame.size : net->frame.first_mode) - 1) / 64;
    const uint64_t *own = tw_net_row(net, TW_OUT, end);
    double total = 0;
    for (const tw_node *other = others->nodes; other < others->nodes + others->count; other++) {
        const uint64_t *row = tw_net_row(net, TW_OUT, *other);
        int count = -w->toggle->present;
        for (size_t word = first; word <= last; word++) {
            count += __builtin_popcountll(own[word] & row[word]);
            TW_KEEP_SCALAR;
        }
        total += *other != end ? w->sum->steps[count] : 0;
    }
    return total;
}

/* Pairs `end` with each other node on that side of the new partner. */
TW_INLINE void raise_across(walk *w, tw_node end, bool end_is_first, tw_side side, tw_node partner,
                            double times)
{
    const tw_neighbours *list = tw_net_neighbours(w->toggle->net, side, partner);
    const tw_net *net = w->toggle->net;
    if (w->single && w->groups == NULL && net->words == 1) {
        /* The row lists the same nodes, and drops `end` without a branch. */
        const uint64_t own = net->rows[end_is_first ? tw_first_side(w->type) : tw_second_side(w->type)][end];
        const uint64_t *rows = net->rows[end_is_first ? tw_second_side(w->type) : tw_first_side(w->type)];
        /* Without the new partner, it counts as if the tie were absent. */
        const uint64_t before = own & ~(UINT64_C(1) << partner);
        double total = 0;
        for (uint64_t others = net->rows[side][partner] & ~(UINT64_C(1) << end); others != 0;
             others &= others - 1) {
            total +=
                w->sum
                    ->steps[(unsigned)__builtin_popcountll(before & rows[(unsigned)__builtin_ctzll(others)])];
        }
        w->total += times * total;
        return;
    }
    if ((w->type == TW_FIRST_PAIR || w->type == TW_SECOND_PAIR) && w->single && net->words > 1) {
        w->total += times * raise_within_mode(w, end, list);
        return;
    }
    for (const tw_node *other = list->nodes; other < list->nodes + list->count; other++) {
        if (*other != end) {
            raise_pair(w, end_is_first ? end : *other, end_is_first ? *other : end, times);
        }
    }
}

/* Directed pairs are ordered, so a symmetric type counts each twice. */
TW_INLINE void walk_all_pairs(walk *w)
{
    const tw_node i = w->toggle->i;
    const tw_node j = w->toggle->j;
    switch (w->type) {
    case TW_OTP:
    case TW_UTP:
        raise_across(w, i, true, TW_OUT, j, 1);
        raise_across(w, j, false, TW_IN, i, 1);
        break;
    case TW_ITP:
        raise_across(w, i, false, TW_OUT, j, 1);
        raise_across(w, j, true, TW_IN, i, 1);
        break;
    case TW_OSP:
    case TW_FIRST_PAIR:
        raise_across(w, i, true, TW_IN, j, w->type == TW_OSP ? 2 : 1);
        break;
    default:
        raise_across(w, j, true, TW_OUT, i, w->type == TW_ISP ? 2 : 1);
        break;
    }
}

/* A tie that makes i and j mutual gives each a partner in common with the other's mutual neighbours. */
TW_INLINE void walk_reciprocated(walk *w, double all, double tied)
{
    const tw_toggle *t = w->toggle;
    const tw_net *net = t->net;
    if (tied != 0) {
        add_pair(w, partners_of(w, t->i, t->j), tied);
    }
    for (int end = tw_net_has(net, t->j, t->i) ? 0 : 2; end < 2; end++) {
        const tw_node a = end == 0 ? t->i : t->j;
        const tw_node partner = end == 0 ? t->j : t->i;
        const tw_neighbours *list = tw_net_neighbours(net, TW_OUT, partner);
        for (const tw_node *b = list->nodes; b < list->nodes + list->count; b++) {
            const double times = 2 * all + tied * (tw_net_has(net, a, *b) + tw_net_has(net, *b, a));
            if (*b != a && times != 0 && tw_net_has(net, *b, partner)) {
                raise_pair(w, a, *b, times);
            }
        }
    }
}

TW_INLINE double single_gain(const tw_term *term, const tw_toggle *toggle, tw_partner_type type,
                             tw_pair_kind pairs)
{
    walk w = {term->self, toggle, type, .single = true};
    if (pairs == TW_TIED_PAIRS) {
        walk_tied_pairs(&w, 1);
    } else {
        walk_all_pairs(&w);
    }
    return w.total;
}

#define SINGLE_CHANGE(name, type, pairs)                                                                     \
    TW_VECTORISED static void name(const tw_term *term, const tw_toggle *toggle, double *gain)               \
    {                                                                                                        \
        gain[0] = single_gain(term, toggle, type, pairs);                                                    \
    }

SINGLE_CHANGE(tied_utp_change, TW_UTP, TW_TIED_PAIRS)
SINGLE_CHANGE(tied_otp_change, TW_OTP, TW_TIED_PAIRS)
SINGLE_CHANGE(tied_itp_change, TW_ITP, TW_TIED_PAIRS)
SINGLE_CHANGE(tied_osp_change, TW_OSP, TW_TIED_PAIRS)
SINGLE_CHANGE(tied_isp_change, TW_ISP, TW_TIED_PAIRS)
SINGLE_CHANGE(all_utp_change, TW_UTP, TW_ALL_PAIRS)
SINGLE_CHANGE(all_otp_change, TW_OTP, TW_ALL_PAIRS)
SINGLE_CHANGE(all_osp_change, TW_OSP, TW_ALL_PAIRS)
SINGLE_CHANGE(all_isp_change, TW_ISP, TW_ALL_PAIRS)
SINGLE_CHANGE(first_pairs_change, TW_FIRST_PAIR, TW_ALL_PAIRS)
SINGLE_CHANGE(second_pairs_change, TW_SECOND_PAIR, TW_ALL_PAIRS)

/* Untied pairs are all pairs less the tied ones. */
TW_VECTORISED static void general_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const tw_partner_sum *sum = term->self;
    walk w = {sum, toggle, sum->type, sum->steps != NULL, sum->groups, 0, gain};
    const bool all = sum->pairs != TW_TIED_PAIRS;
    const double tied = sum->pairs == TW_ALL_PAIRS ? 0 : all ? -1 : 1;
    memset(gain, 0, term->count * sizeof *gain);
    if (sum->type == TW_RTP) {
        walk_reciprocated(&w, all, tied);
    } else {
        if (all) {
            walk_all_pairs(&w);
        }
        if (toggle->net->frame.first_mode > 0) {
            add_pair(&w, 0, tied); /* nodes of different modes share no partner */
        } else if (tied != 0) {
            walk_tied_pairs(&w, tied);
        }
    }
    gain[0] += w.total;
}

/* Over all ordered pairs, ITP and OTP are the same sum. */
static const tw_change SINGLES[TW_UNTIED_PAIRS + 1][TW_SECOND_PAIR + 1] = {
    [TW_TIED_PAIRS] = {[TW_OTP] = tied_otp_change,
                       [TW_ITP] = tied_itp_change,
                       [TW_OSP] = tied_osp_change,
                       [TW_ISP] = tied_isp_change,
                       [TW_UTP] = tied_utp_change},
    [TW_ALL_PAIRS] = {[TW_OTP] = all_otp_change,
                      [TW_ITP] = all_otp_change,
                      [TW_OSP] = all_osp_change,
                      [TW_ISP] = all_isp_change,
                      [TW_UTP] = all_utp_change,
                      [TW_FIRST_PAIR] = first_pairs_change,
                      [TW_SECOND_PAIR] = second_pairs_change},
};

void tw_partner_choose_change(const tw_partner_sum *sum, tw_frame frame, tw_term *term)
{
    const tw_change single =
        sum->steps != NULL && sum->groups == NULL ? SINGLES[sum->pairs][sum->type] : NULL;
    const tw_tie_shapes shapes = tw_shapes_of(sum->type);
    term->change = single != NULL ? single : general_change;
    term->partner_sum = term->self;
    term->reach = sum->pairs == TW_TIED_PAIRS ? TW_READS_PARTNERS : TW_READS_ANYTHING;
    term->shapes = sum->pairs == TW_ALL_PAIRS || frame.first_mode > 0
                       ? 0
                       : 1U << shapes.own | 1U << shapes.first_leg | 1U << shapes.second_leg;
    term->reads_reverse = sum->type == TW_RTP;
}

const tw_partner_sum *tw_term_partner_sum(const tw_term *term)
{
    return term->partner_sum == term->self ? term->partner_sum : NULL;
}

bool tw_partner_reads_three_steps(const tw_term *term)
{
    return tw_term_partner_sum(term) != NULL && term->partner_sum->groups == NULL;
}
