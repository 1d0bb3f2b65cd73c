#include "ergm/repair.h"

#include "ergm/partners.h"

/* Dyads to look at before giving up: in any case, and for each node. */
enum { LEAST_EFFORT = 1000000, EFFORT_A_NODE = 2000 };

typedef struct {
    const tw_constraints *limits;
    tw_net *net;
    tw_rng rng;
    int64_t effort;
} search;

/* Drops one of the node's free ties, if it has any. */
static void make_room(search *self, tw_side side, tw_node i)
{
    const tw_neighbours *list = tw_net_neighbours(self->net, side, i);
    const uint64_t first = tw_rng_below(&self->rng, (uint64_t)list->count);
    for (uint64_t k = 0; k < (uint64_t)list->count; k++) {
        const tw_tie tie = tw_tie_from(side, i, list->nodes[(first + k) % (uint64_t)list->count]);
        if (!tw_constraints_hold(self->limits, tie.from, tie.to)) {
            tw_net_remove(self->net, tie.from, tie.to);
            return;
        }
    }
}

/* Gives the node a partner of the set, which is NULL for all. If none has room, one makes it, and the want
 * passes to whom it left. */
static tw_status add_partner(search *self, const bool *counted, tw_side side, tw_node i)
{
    const tw_frame frame = self->net->frame;
    const tw_net *free_dyads = self->limits->free_dyads;
    const tw_neighbours *listed = free_dyads != NULL ? tw_net_neighbours(free_dyads, side, i) : NULL;
    const uint64_t count = (uint64_t)(listed != NULL ? listed->count : frame.size);
    const uint64_t first = tw_rng_below(&self->rng, count);
    tw_node full = -1;
    for (uint64_t k = 0; k < count; k++, self->effort--) {
        const tw_node j =
            listed != NULL ? listed->nodes[(first + k) % count] : (tw_node)((first + k) % count);
        const tw_tie dyad = tw_tie_from(side, i, j);
        if (i == j || (frame.first_mode > 0 && (i < frame.first_mode) == (j < frame.first_mode)) ||
            (counted != NULL && !counted[j]) || tw_net_has(self->net, dyad.from, dyad.to) ||
            tw_constraints_hold(self->limits, dyad.from, dyad.to)) {
            continue;
        }
        if (tw_constraints_fit_tie(self->limits, self->net, dyad.from, dyad.to)) {
            return tw_net_add(self->net, dyad.from, dyad.to);
        }
        full = full < 0 ? j : full;
    }
    if (full < 0) {
        return TW_BAD_INPUT;
    }
    const tw_tie dyad = tw_tie_from(side, i, full);
    make_room(self, (tw_side)!side, full);
    if (!tw_constraints_fit_tie(self->limits, self->net, dyad.from, dyad.to)) {
        make_room(self, side, i);
    }
    return tw_constraints_fit_tie(self->limits, self->net, dyad.from, dyad.to)
               ? tw_net_add(self->net, dyad.from, dyad.to)
               : TW_OK;
}

/* One more tie for each node that is below a floor of the quota. */
static tw_status raise_floors(search *self, const tw_quota *quota, bool *wanting)
{
    for (int side = TW_OUT; side <= (self->net->frame.directed ? TW_IN : TW_OUT); side++) {
        for (tw_node i = 0; quota->least[side] != NULL && i < self->net->frame.size && self->effort-- > 0;
             i++) {
            const int ties = quota->counted != NULL ? tw_quota_ties(quota, self->net, (tw_side)side, i)
                                                    : tw_net_degree(self->net, (tw_side)side, i);
            *wanting |= ties < quota->least[side][i];
            TW_CHECK(ties < quota->least[side][i] ? add_partner(self, quota->counted, (tw_side)side, i)
                                                  : TW_OK);
        }
    }
    return TW_OK;
}

static tw_status rebuild(search *self, tw_ties ties)
{
    const tw_constraints *limits = self->limits;
    const tw_quota whole = {.least = {limits->least[TW_OUT], limits->least[TW_IN]}};
    tw_net_clear(self->net);
    for (int held = 1; held >= 0; held--) {
        for (size_t t = 0; t < ties.count; t++) {
            const tw_tie tie = ties.items[t];
            const bool kept = held ? tw_constraints_hold(limits, tie.from, tie.to)
                                   : tw_constraints_may_add(limits, self->net, tie.from, tie.to);
            TW_CHECK(kept ? tw_net_add(self->net, tie.from, tie.to) : TW_OK);
        }
    }
    for (bool wanting = true; wanting && self->effort > 0;) {
        wanting = false;
        for (size_t q = 0; q <= limits->quota_count; q++) {
            TW_CHECK(raise_floors(self, q < limits->quota_count ? &limits->quotas[q] : &whole, &wanting));
        }
    }
    return tw_constraints_allow(limits, self->net) ? TW_OK : TW_BAD_INPUT;
}

tw_status tw_ergm_repair(tw_arena *arena, const tw_model *model, tw_ties *out)
{
    const tw_view *view = &model->view;
    *out = view->ties;
    if (!tw_constraints_couple(model->constraints)) {
        return TW_OK;
    }
    tw_status status = TW_OK;
    search self = {.limits = model->constraints,
                   .rng = tw_rng_new(0, TW_PHASE_START_NETWORK, 0),
                   .effort = LEAST_EFFORT + (int64_t)EFFORT_A_NODE * view->frame.size};
    TW_TRY(tw_net_from_ties(view->frame, view->ties, &self.net));
    if (!tw_constraints_allow(self.limits, self.net)) {
        TW_TRY(rebuild(&self, view->ties));
        TW_TRY(tw_net_list_ties(arena, self.net, out));
    }
done:
    tw_net_free(self.net);
    return status;
}
