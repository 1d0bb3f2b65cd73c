#include "ergm/score.h"

#include "ergm/rows.h"
#include "ergm/score_ways.h"

struct tw_scorer {
    const tw_plan *plan;
    /* One of these is NULL. */
    tw_kind_scorer *by_kind;
    tw_dyad_scorer *by_dyad;
};

tw_status tw_scorer_new(tw_arena *arena, const tw_plan *plan, tw_scorer **out)
{
    tw_scorer *self = NULL;
    TW_CHECK(TW_NEW(arena, self, 1));
    TW_CHECK(plan->pairs.exact ? tw_kind_scorer_new(arena, plan, &self->by_kind)
                               : tw_dyad_scorer_new(arena, plan, &self->by_dyad));
    self->plan = plan;
    *out = self;
    return TW_OK;
}

tw_status tw_scorer_score(tw_scorer *self, const tw_chain *chain, double *out)
{
    memset(out, 0, TW_CONTROLS_EACH * self->plan->model->count * sizeof *out);
    return self->by_kind != NULL ? tw_kind_scorer_score(self->by_kind, chain, out)
                                 : tw_dyad_scorer_score(self->by_dyad, chain, out);
}

tw_status tw_scorer_cost(tw_scorer *self, const tw_net *net, double *out)
{
    const double nanoseconds_a_step =
        (self->by_kind != NULL ? 45 : 85) + tw_change_time(&self->plan->dependent, net);
    TW_CHECK(self->by_kind != NULL ? tw_kind_scorer_time(self->by_kind, net, out)
                                   : tw_dyad_scorer_time(self->by_dyad, net, out));
    *out /= nanoseconds_a_step;
    return TW_OK;
}
