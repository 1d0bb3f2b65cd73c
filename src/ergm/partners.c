#include "ergm/partners.h"

static bool is_undirected(tw_frame frame)
{
    return !frame.directed && frame.first_mode == 0;
}

static int32_t times_counted(const tw_partners *self, bool kept, const tw_net *net, tw_side side, tw_node i)
{
    if (self->frame.first_mode > 0 && (i >= self->frame.first_mode) != (side == TW_IN)) {
        return 0;
    }
    const tw_neighbours *list = tw_net_neighbours(net, side, i);
    int32_t free_ties = 0;
    for (int k = 0; kept && k < list->count; k++) {
        const tw_tie tie = tw_tie_from(side, i, list->nodes[k]);
        free_ties += !tw_constraints_hold(self->pairs->model.constraints, tie.from, tie.to);
    }
    return kept ? free_ties : 1;
}

static tw_status fill_pool(tw_arena *arena, tw_partners *self, bool kept, const tw_net *net, tw_side side)
{
    const tw_classes *ends = &self->pairs->ends;
    tw_partner_side *own = &self->sides[side];
    size_t size = 0;
    TW_CHECK(TW_NEW(arena, own->counts, (size_t)self->frame.size));
    TW_CHECK(TW_NEW(arena, own->pool_starts, ends->count + 1));
    for (tw_node i = 0; i < self->frame.size; i++) {
        own->counts[i] = times_counted(self, kept, net, side, i);
        size += (size_t)own->counts[i];
    }
    TW_CHECK(TW_NEW(arena, own->pool, size));
    size = 0;
    for (tw_node place = 0; place < self->frame.size; place++) {
        const tw_node i = ends->members[place];
        for (int32_t time = 0; time < own->counts[i]; time++) {
            own->pool[size++] = i;
        }
        own->pool_starts[ends->of[i] + 1] = size;
    }
    return TW_OK;
}

/* The first pass counts each class's others, and the second, from the ends of their lists, puts them in. */
static tw_status list_others(tw_arena *arena, tw_partners *self, tw_side side)
{
    const tw_pairs *pairs = self->pairs;
    tw_partner_side *own = &self->sides[side];
    const size_t most = (is_undirected(self->frame) ? 2 : 1) * pairs->cell_count;
    TW_CHECK(TW_NEW(arena, own->starts, pairs->ends.count + 1));
    TW_CHECK(TW_NEW(arena, own->scales, pairs->ends.count));
    TW_CHECK(TW_NEW(arena, own->others, most));
    TW_CHECK(TW_NEW(arena, own->picks, most));
    for (int pass = 0; pass < 2; pass++) {
        for (const tw_cell *cell = pairs->cells; cell < pairs->cells + pairs->cell_count; cell++) {
            const int ways = is_undirected(self->frame) && cell->from != cell->to ? 2 : 1;
            for (int way = 0; way < ways; way++) {
                const tw_tie classes = tw_tie_from((tw_side)(side ^ way), cell->from, cell->to);
                if (pass == 0) {
                    own->starts[classes.from]++;
                } else {
                    own->others[--own->starts[classes.from]] = classes.to;
                }
            }
        }
        for (size_t c = 1; pass == 0 && c <= pairs->ends.count; c++) {
            own->starts[c] += own->starts[c - 1];
        }
    }
    return TW_OK;
}

tw_status tw_partners_new(tw_arena *arena, const tw_pairs *pairs, const tw_constraints *limits,
                          const tw_net *net, tw_partners **out)
{
    tw_partners *self = NULL;
    TW_CHECK(TW_NEW(arena, self, 1));
    *self = (tw_partners){.pairs = pairs, .frame = net->frame};
    TW_CHECK(TW_NEW(arena, self->weights, pairs->ends.count));
    TW_CHECK(TW_NEW(arena, self->work, pairs->ends.count));
    for (int side = TW_OUT; side <= (is_undirected(net->frame) ? TW_OUT : TW_IN); side++) {
        TW_CHECK(fill_pool(arena, self, limits->keeps_degrees[side], net, (tw_side)side));
        TW_CHECK(list_others(arena, self, (tw_side)side));
    }
    if (is_undirected(net->frame)) {
        self->sides[TW_IN] = self->sides[TW_OUT];
    }
    *out = self;
    return TW_OK;
}

static void weigh_class(tw_partners *self, tw_side side, size_t c)
{
    const tw_classes *ends = &self->pairs->ends;
    const size_t *pool_starts = self->sides[!side].pool_starts;
    tw_partner_side *own = &self->sides[side];
    const size_t count = own->starts[c + 1] - own->starts[c];
    double total = 0;
    for (size_t k = 0; k < count; k++) {
        const int32_t other = own->others[own->starts[c] + k];
        const tw_tie dyad =
            tw_tie_from(side, ends->members[ends->starts[c]], ends->members[ends->starts[other]]);
        self->weights[k] = self->odds[tw_pairs_kind(self->pairs, dyad.from, dyad.to)].chance *
                           (double)(pool_starts[other + 1] - pool_starts[other]);
        total += self->weights[k];
    }
    own->scales[c] = total > 0 ? 1 / total : 0;
    if (total > 0) {
        tw_alias_build(count, self->weights, self->work, own->picks + own->starts[c]);
    }
}

void tw_partners_weigh(tw_partners *self, const tw_kind_odds *odds)
{
    self->odds = odds;
    for (int side = TW_OUT; side <= (is_undirected(self->frame) ? TW_OUT : TW_IN); side++) {
        for (size_t c = 0; c < self->pairs->ends.count; c++) {
            weigh_class(self, (tw_side)side, c);
        }
    }
}
