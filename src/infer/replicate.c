#include "infer/replicate.h"

#include <stdlib.h>

typedef struct {
    const tw_replicator *replicator;
    tw_draw_visitor visit;
    void *context;
    size_t first;   /* the number under which the first draw is visited */
    double *values; /* NULL if the simulator's own statistics serve */
    tw_net *blanked[TW_CHAINS];
} job;

void tw_replicator_close(tw_replicator *replicator)
{
    if (replicator->simulator != NULL) {
        tw_simulator_free(replicator->simulator);
    }
    tw_net_free(replicator->observed);
    *replicator = (tw_replicator){0};
}

static tw_status copy_without(const tw_net *net, tw_ties missing, tw_net *copy)
{
    tw_net_clear(copy);
    for (tw_node i = 0; i < net->frame.size; i++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
        for (int k = 0; k < named->count; k++) {
            const tw_tie tie = {i, named->nodes[k]};
            if ((net->frame.directed || tie.from < tie.to) &&
                bsearch(&tie, missing.items, missing.count, sizeof tie, tw_tie_compare) == NULL) {
                TW_CHECK(tw_net_add(copy, tie.from, tie.to));
            }
        }
    }
    return TW_OK;
}

static tw_status observe(void *context, int chain, size_t draw, const tw_net *net)
{
    job *self = context;
    const tw_monitor *monitor = &self->replicator->monitor;
    if (self->blanked[chain] != NULL) {
        TW_CHECK(copy_without(net, self->replicator->missing, self->blanked[chain]));
        net = self->blanked[chain];
    }
    if (self->values != NULL) {
        TW_CHECK(monitor->measure(monitor->context, net, self->values + draw * monitor->count));
    }
    return self->visit != NULL ? self->visit(self->context, chain, self->first + draw, net) : TW_OK;
}

static tw_status draw_monitored(tw_arena *arena, job *self, tw_simulator *simulator, tw_draw_request request,
                                tw_run *run, tw_draws *out, tw_error *err)
{
    const tw_replicator *replicator = self->replicator;
    const size_t monitored = replicator->monitor.count;
    request.coefficients = replicator->fit->estimates;
    request.visit = observe;
    request.context = self;
    if (replicator->missing.count > 0 || monitored > replicator->fit->count) {
        TW_CHECK(TW_NEW(arena, self->values, request.draws * monitored));
    }
    TW_CHECK(tw_draw_independent(arena, simulator, &request, run, out, err));
    if (self->values != NULL) {
        out->count = monitored;
        out->values = self->values;
    }
    return TW_OK;
}

tw_status tw_replicate(tw_arena *arena, const tw_replicator *replicator, size_t count, tw_draw_visitor visit,
                       void *context, tw_run *run, tw_replicates *out, tw_error *err)
{
    tw_status status = TW_OK;
    const tw_monitor *monitor = &replicator->monitor;
    const tw_net *observed = replicator->observed;
    tw_simulator *simulator = replicator->simulator;
    job self = {.replicator = replicator, .visit = visit, .context = context};
    *out = (tw_replicates){0};
    TW_TRY(TW_NEW(arena, out->observed, monitor->count));
    TW_TRY(monitor->measure(monitor->context, observed, out->observed));
    for (int chain = 0; replicator->missing.count > 0 && chain < TW_CHAINS; chain++) {
        TW_TRY(tw_net_new(observed->frame, (size_t)observed->ties, &self.blanked[chain]));
    }
    TW_TRY(draw_monitored(arena, &self, simulator,
                          (tw_draw_request){.draws = count, .spacing = replicator->fit->spacing}, run,
                          &out->draws, err));
    if (simulator->given != NULL) {
        self.first = count;
        TW_TRY(draw_monitored(arena, &self, simulator->given, (tw_draw_request){.draws = count}, run,
                              &out->imputed, err));
        TW_TRY(tw_draws_moments(&out->imputed, out->observed, NULL));
    }
done:
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        tw_net_free(self.blanked[chain]);
    }
    return status;
}
