#include "ergm/terms/partner_rows.h"

#include "ergm/terms/partner_sides.h"

enum { MOST_CELLS = 1 << 19 };

typedef struct {
    tw_node first, count;
} span;

/* Of a sum over all pairs: one way in which a tie is a leg of two-paths. One of its nodes is the end of
 * those, and the other becomes the partner of that end and of each of its own neighbours. */
typedef struct {
    tw_side end_side, other_side; /* on which the two nodes of a pair list their partners */
    bool from_sender;             /* the sender is the end */
    double times;
    double *gains; /* by partner, then end */
} leg;

/* What the two-paths from the sender to one receiver add up to. */
typedef struct {
    double raised;
    uint32_t partners;
    uint32_t turn; /* unless it is the present one, there are no such paths */
} arrival;

struct tw_partner_rows {
    tw_arena *arena;
    const tw_partner_sum *sum;
    const tw_net *net;
    tw_node sender;
    uint32_t turn; /* counts the senders aimed at */
    int most_partners;

    /* For tied pairs. */
    size_t *starts[2]; /* of each node's list, in `steps` */
    double *steps[2];  /* laid out as the lists: what that tie gains by one more partner */
    size_t capacity[2];
    arrival *arrivals;

    /* For all pairs. */
    span ends, partners;
    leg legs[2];
    size_t leg_count;
    double *pair_steps; /* by the other node, then the end */
    int32_t *counts;
};

static void choose_legs(tw_partner_rows *self, tw_frame frame)
{
    /* Over all ordered pairs, ITP and OTP are the same sum. */
    const tw_partner_type type = self->sum->type == TW_ITP ? TW_OTP : self->sum->type;
    const span first = {0, frame.first_mode};
    const span second = {frame.first_mode, frame.size - frame.first_mode};
    const span all = {0, frame.size};
    self->ends = type == TW_FIRST_PAIR ? first : type == TW_SECOND_PAIR ? second : all;
    self->partners = type == TW_FIRST_PAIR ? second : type == TW_SECOND_PAIR ? first : all;
    if (type == TW_OTP || type == TW_UTP) {
        self->legs[0] = (leg){TW_OUT, TW_IN, .from_sender = true, .times = 1};
        self->legs[1] = (leg){TW_IN, TW_OUT, .times = 1};
        self->leg_count = 2;
        return;
    }
    self->legs[0] =
        (leg){tw_first_side(type), tw_second_side(type),
              .from_sender = type == TW_OSP || type == TW_FIRST_PAIR, .times = frame.directed ? 2 : 1};
    self->leg_count = 1;
}

tw_status tw_partner_rows_new(tw_arena *arena, const tw_term *term, tw_frame frame, tw_partner_rows **out)
{
    const size_t nodes = (size_t)frame.size;
    tw_partner_rows *self = NULL;
    const tw_partner_sum *sum = tw_term_partner_sum(term);
    *out = NULL;
    if (sum == NULL || sum->steps == NULL || sum->groups != NULL || sum->type == TW_RTP ||
        sum->pairs == TW_UNTIED_PAIRS || (sum->pairs == TW_TIED_PAIRS && frame.first_mode > 0)) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    *self = (tw_partner_rows){.arena = arena, .sum = sum, .most_partners = frame.size - 2};
    if (sum->pairs == TW_TIED_PAIRS) {
        TW_CHECK(TW_NEW_LINES(arena, self->starts[TW_OUT], nodes));
        TW_CHECK(TW_NEW_LINES(arena, self->starts[TW_IN], frame.directed ? nodes : 0));
        TW_CHECK(TW_NEW_LINES(arena, self->arrivals, nodes));
        *out = self;
        return TW_OK;
    }
    choose_legs(self, frame);
    const size_t ends = (size_t)self->ends.count;
    const size_t partners = (size_t)self->partners.count;
    if (ends * (ends > partners ? ends : partners) > MOST_CELLS) {
        return TW_OK;
    }
    self->most_partners = ends < nodes ? self->partners.count : self->most_partners;
    TW_CHECK(TW_NEW_LINES(arena, self->pair_steps, ends * ends));
    TW_CHECK(TW_NEW_LINES(arena, self->counts, ends));
    TW_CHECK(TW_NEW_LINES(arena, self->legs[0].gains, partners * ends));
    self->legs[1].gains = self->legs[0].gains;
    TW_CHECK(self->leg_count == 2 && frame.directed
                 ? TW_NEW_LINES(arena, self->legs[1].gains, partners * ends)
                 : TW_OK);
    *out = self;
    return TW_OK;
}

/* A pair that has every partner there is can gain none from an empty dyad. */
TW_INLINE double step_at(const tw_partner_rows *self, int count)
{
    return count < self->most_partners ? self->sum->steps[count] : 0;
}

TW_VECTORISED static void tabulate_ties(tw_partner_rows *self, tw_side side)
{
    const tw_net *net = self->net;
    const tw_side first = tw_first_side(self->sum->type);
    const tw_side second = tw_second_side(self->sum->type);
    size_t place = 0;
    for (tw_node i = 0; i < net->frame.size; i++) {
        const tw_neighbours *list = tw_net_neighbours(net, side, i);
        self->starts[side][i] = place;
        for (const tw_node *k = list->nodes; k < list->nodes + list->count; k++) {
            const tw_tie tie = side == TW_OUT ? (tw_tie){i, *k} : (tw_tie){*k, i};
            self->steps[side][place++] =
                step_at(self, tw_net_count_common(net, first, tie.from, second, tie.to));
        }
    }
}

TW_VECTORISED static void tabulate_leg(tw_partner_rows *self, const leg *own)
{
    const tw_net *net = self->net;
    const span ends = self->ends;
    const size_t width = (size_t)ends.count;
    for (size_t other = 0; other < width; other++) {
        const tw_neighbours *partners = tw_net_neighbours(net, own->other_side, ends.first + (tw_node)other);
        for (const tw_node *k = partners->nodes; k < partners->nodes + partners->count; k++) {
            const tw_neighbours *list = tw_net_neighbours(net, (tw_side)!own->end_side, *k);
            for (int e = 0; e < list->count; e++) {
                self->counts[list->nodes[e] - ends.first]++;
            }
        }
        for (size_t end = 0; end < width; end++) {
            self->pair_steps[other * width + end] = own->times * step_at(self, self->counts[end]);
            self->counts[end] = 0;
        }
        self->pair_steps[other * width + other] = 0;
    }
    for (tw_node partner = 0; partner < self->partners.count; partner++) {
        const tw_neighbours *others =
            tw_net_neighbours(net, (tw_side)!own->other_side, self->partners.first + partner);
        double *restrict gains = memset(own->gains + (size_t)partner * width, 0, width * sizeof *gains);
        for (const tw_node *other = others->nodes; other < others->nodes + others->count; other++) {
            const double *restrict steps = self->pair_steps + (size_t)(*other - ends.first) * width;
            for (size_t end = 0; end < width; end++) {
                gains[end] += steps[end];
            }
        }
    }
}

/* Undirected, both legs have one table, and so have both sides. */
static size_t count_tables(const tw_partner_rows *self, const tw_net *net)
{
    return !net->frame.directed ? 1 : self->leg_count > 0 ? self->leg_count : 2;
}

tw_status tw_partner_rows_start(tw_partner_rows *self, const tw_net *net)
{
    self->net = net;
    self->turn = 0;
    if (self->arrivals != NULL) {
        memset(self->arrivals, 0, (size_t)net->frame.size * sizeof *self->arrivals);
    }
    for (size_t t = 0; t < count_tables(self, net); t++) {
        if (self->leg_count > 0) {
            tabulate_leg(self, &self->legs[t]);
            continue;
        }
        TW_CHECK(TW_RESERVE(self->arena, self->steps[t], self->capacity[t],
                            (size_t)net->ties * (net->frame.directed ? 1 : 2) + 1));
        tabulate_ties(self, (tw_side)t);
    }
    return TW_OK;
}

TW_INLINE arrival arrived(const arrival *arrivals, tw_node receiver, uint32_t turn)
{
    const arrival at = arrivals[receiver];
    const uint32_t current = at.turn == turn;
    return (arrival){at.raised * current, at.partners * current, turn};
}

/* What a two-path does for the dyad that it spans. */
enum { IS_PARTNER = 1, RAISES_NEAR_LEG = 2, RAISES_FAR_LEG = 4 };

TW_INLINE void follow_two_paths(tw_partner_rows *self, tw_shape shape, unsigned roles, bool directed)
{
    const tw_side near = directed ? (tw_side)(shape >> 1) : TW_OUT;
    const tw_side far = directed ? (tw_side) !(shape & 1) : TW_OUT;
    const tw_neighbours *middles = tw_net_neighbours(self->net, near, self->sender);
    const double *near_steps = self->steps[near] + self->starts[near][self->sender];
    arrival *arrivals = self->arrivals;
    const uint32_t turn = self->turn;
    for (int m = 0; m < middles->count; m++) {
        const tw_neighbours *list = tw_net_neighbours(self->net, far, middles->nodes[m]);
        const double *far_steps = self->steps[far] + self->starts[far][middles->nodes[m]];
        const double near_step = roles & RAISES_NEAR_LEG ? near_steps[m] : 0;
        for (int r = 0, count = list->count; r < count; r++) {
            const arrival before = arrived(arrivals, list->nodes[r], turn);
            arrivals[list->nodes[r]] =
                (arrival){before.raised + (roles & RAISES_FAR_LEG ? near_step + far_steps[r] : near_step),
                          before.partners + (roles & IS_PARTNER), turn};
        }
    }
}

void tw_partner_rows_aim(tw_partner_rows *self, tw_node sender)
{
    const tw_partner_type type = self->sum->type;
    const tw_tie_shapes shapes = tw_shapes_of(type);
    self->sender = sender;
    if (self->leg_count > 0) {
        return;
    }
    self->turn++;
    if (type == TW_UTP) {
        follow_two_paths(self, shapes.own, IS_PARTNER | RAISES_NEAR_LEG | RAISES_FAR_LEG, false);
        return;
    }
    follow_two_paths(self, shapes.own, IS_PARTNER, true);
    follow_two_paths(self, shapes.first_leg, tw_first_side(type) == TW_OUT ? RAISES_NEAR_LEG : RAISES_FAR_LEG,
                     true);
    follow_two_paths(self, shapes.second_leg,
                     tw_second_side(type) == TW_OUT ? RAISES_NEAR_LEG : RAISES_FAR_LEG, true);
}

void tw_partner_rows_read(const tw_partner_rows *self, const tw_node *receivers, size_t count, double *gains)
{
    if (self->leg_count == 0) {
        for (size_t r = 0; r < count; r++) {
            const arrival at = arrived(self->arrivals, receivers[r], self->turn);
            gains[r] = self->sum->weights[at.partners] + at.raised;
            TW_KEEP_SCALAR;
        }
        return;
    }
    memset(gains, 0, count * sizeof *gains);
    for (const leg *own = self->legs; own < self->legs + self->leg_count; own++) {
        const ptrdiff_t width = self->ends.count;
        const ptrdiff_t stride = own->from_sender ? width : 1;
        const ptrdiff_t origin =
            (own->from_sender ? 1 : width) * self->sender - self->partners.first * width - self->ends.first;
        for (size_t r = 0; r < count; r++) {
            gains[r] += own->gains[origin + stride * receivers[r]];
        }
    }
}

double tw_partner_rows_time(const tw_partner_rows *self, const tw_net *net)
{
    const span middles = self->leg_count > 0 ? self->partners : (span){0, net->frame.size};
    const double tables = (double)count_tables(self, net);
    const double width = self->ends.count;
    double paths = 0;
    double legs = 0;
    for (tw_node k = middles.first; k < middles.first + middles.count; k++) {
        const double degree = (tw_net_degree(net, TW_OUT, k) + tw_net_degree(net, TW_IN, k)) / 2.0;
        paths += degree * degree;
        legs += degree;
    }
    if (self->leg_count > 0) {
        return tables * (paths + width * width + legs * (10 + width / 6));
    }
    return (net->frame.directed ? 3 : 1) * (1.5 * paths + 8 * legs) + tables * 10 * legs;
}
