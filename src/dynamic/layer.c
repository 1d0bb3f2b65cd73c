#include "dynamic/layer.h"

#include "dynamic/formation.h"
#include "ergm/classes.h"

static tw_status list_dependent_terms(tw_layer *self)
{
    const tw_model *formation = self->model->formation;
    TW_CHECK(TW_NEW(&self->arena, self->dependent, formation->term_count));
    for (size_t t = 0; t < formation->term_count; t++) {
        if (formation->terms[t].reach != TW_READS_NO_TIES) {
            self->dependent[self->dependent_count++] = &self->readers.items[t];
            self->dependent_width += formation->terms[t].count;
        }
    }
    TW_CHECK(TW_NEW(&self->arena, self->dependent_coefficients, self->dependent_width));
    return TW_NEW_LINES(&self->arena, self->dependent_gains, self->dependent_width);
}

static tw_status start_stocks(tw_layer *self)
{
    const tw_durations *durations = &self->model->durations;
    self->stock_count = durations->model->count;
    TW_CHECK(TW_NEW_LINES(&self->arena, self->stocks, self->stock_count));
    for (size_t k = 0; k < self->stock_count; k++) {
        self->stocks[k].hazards[TW_CRUDE] = -log(tw_durations_persistence(durations, k, TW_CRUDE));
        self->stocks[k].hazards[TW_ADJUSTED] = -log(tw_durations_persistence(durations, k, TW_ADJUSTED));
    }
    return TW_NEW_LINES(&self->arena, self->duration_gains, self->stock_count);
}

tw_status tw_layer_set_slots(tw_layer *self, tw_node slots)
{
    tw_status status = TW_OK;
    const tw_model *formation = self->model->formation;
    tw_net *net = NULL;
    TW_TRY(tw_net_new((tw_frame){.size = slots}, 0, &net));
    for (tw_node i = 0; self->net != NULL && i < self->net->frame.size; i++) {
        const tw_neighbours *list = tw_net_neighbours(self->net, TW_OUT, i);
        for (int k = 0; k < list->count; k++) {
            TW_TRY(i < list->nodes[k] ? tw_net_add(net, i, list->nodes[k]) : TW_OK);
        }
    }
    if (formation->constraints != NULL && formation->constraints->most[TW_OUT] != NULL) {
        TW_TRY(TW_RESERVE(&self->arena, self->endings, self->ending_capacity, slots));
    }
    TW_TRY(formation->shapes != 0 ? TW_RESERVE(&self->arena, self->partners, self->partner_capacity, slots)
                                  : TW_OK);
    self->toggle.partners[TW_OUT_OUT] = self->partners;
    tw_net *old = self->net;
    self->toggle.net = self->net = net;
    net = old;
done:
    tw_net_free(net);
    return status;
}

tw_status tw_layer_new_empty(const tw_dynamic *model, tw_rng rng, tw_run *run, tw_layer **out)
{
    tw_status status = TW_OK;
    const tw_node people = model->formation->view.frame.size;
    tw_arena first = {0};
    tw_layer *self = NULL;
    TW_CHECK(TW_NEW_LINES(&first, self, 1));
    *self = (tw_layer){.model = model, .run = run, .rng = rng, .arena = first};
    self->counts_partners = model->formation->shapes != 0;
    self->waits = tw_waits_new(&self->rng);
    self->offer_wait = tw_waits_next(&self->waits);
    self->ending_wait = tw_waits_next(&self->waits);
    TW_TRY(tw_readers_start(&self->readers, model));
    TW_TRY(tw_crowd_new(&self->arena, model->strata, people, &self->crowd));
    TW_TRY(tw_offers_new(&self->arena, &self->crowd, &self->readers, &self->offers));
    TW_TRY(tw_appetites_new(&self->arena, &self->readers, &self->appetites));
    self->suitors = (tw_suitors){.offers = &self->offers, .appetites = &self->appetites};
    TW_TRY(TW_NEW(&self->arena, self->arriving, model->traits->count));
    TW_TRY(list_dependent_terms(self));
    TW_TRY(start_stocks(self));
    TW_TRY(tw_layer_set_slots(self, people));
    *out = self;
    self = NULL;
done:
    tw_layer_free(self);
    return status;
}

void tw_layer_free(tw_layer *layer)
{
    if (layer != NULL) {
        tw_net_free(layer->net);
        tw_readers_free(&layer->readers);
        tw_arena_free(&layer->arena);
    }
}

void tw_layer_aim(tw_layer *self, const tw_rule *rule)
{
    const tw_model *formation = self->model->formation;
    size_t place = 0;
    for (size_t k = 0; k < formation->count; k++) {
        if (tw_model_is_dependent(formation, k)) {
            self->dependent_coefficients[place++] = rule->coefficients[k];
        }
    }
    tw_appetites_aim(&self->appetites, self->dependent_coefficients);
    self->effort = tw_formation_is_exact(self) ? (tw_effort){.boost = 1, .sweeps = 1} : rule->effort;
    tw_offers_aim(&self->offers, rule->coefficients, self->effort.boost);
}

tw_status tw_layer_begin_step(tw_layer *self, tw_dissolution dissolution, double shift, bool afresh,
                              tw_error *err)
{
    const double growth = (double)self->crowd.people / self->model->formation->view.frame.size;
    self->now++;
    self->dissolution = dissolution;
    self->shift = shift;
    self->most_ties = (int64_t)((double)self->model->most_ties * (growth > 1 ? growth : 1));
    self->formed.ties.count = self->ended.ties.count = 0;
    TW_CHECK(self->crowd.changed ? tw_readers_refresh(&self->readers, self->crowd.people, err) : TW_OK);
    TW_CHECK(self->misfiled ? tw_stocks_refile(self) : TW_OK);
    tw_offers_update(&self->offers, shift);
    TW_CHECK(afresh ? tw_stocks_end(self, true) : TW_OK);
    return self->effort.by_degree ? tw_suitors_sort(&self->arena, &self->suitors, self->net) : TW_OK;
}

/* A dyad that a fresh draw has tied again has neither ended nor formed. */
static tw_status cancel_repeats(tw_layer *self)
{
    tw_ties *ended = &self->ended.ties;
    tw_ties *formed = &self->formed.ties;
    const size_t before = ended->count;
    for (size_t t = before; t-- > 0;) {
        const tw_tie tie = ended->items[t];
        if (tw_net_has(self->net, tie.from, tie.to)) {
            tw_net_remove(self->net, tie.from, tie.to);
            ended->items[t] = ended->items[--ended->count];
        }
    }
    for (size_t t = ended->count < before ? formed->count : 0; t-- > 0;) {
        const tw_tie tie = formed->items[t];
        if (!tw_net_has(self->net, tie.from, tie.to)) {
            TW_CHECK(tw_net_add(self->net, tie.from, tie.to));
            formed->items[t] = formed->items[--formed->count];
        }
    }
    return TW_OK;
}

tw_status tw_layer_end_step(tw_layer *self, bool afresh)
{
    tw_ties *formed = &self->formed.ties;
    TW_CHECK(afresh ? TW_OK : tw_stocks_end(self, false));
    TW_CHECK(TW_RESERVE(&self->arena, formed->items, self->formed.capacity, self->fresh.count));
    for (size_t t = 0; t < self->fresh.count; t++) {
        formed->items[formed->count++] = self->fresh.items[t].tie;
        TW_CHECK(tw_stocks_add(self, (tw_dated_tie){self->fresh.items[t].tie, self->now}));
    }
    self->fresh.count = 0;
    return afresh ? cancel_repeats(self) : TW_OK;
}

tw_status tw_layer_explain(const tw_layer *self, tw_status status, tw_error *err)
{
    if (status != TW_NO_ESTIMATE) {
        return status;
    }
    if (self->run != NULL && tw_run_out_of_time(self->run)) {
        return tw_fail(err, status, "The time ran out. Raise --time-limit, or go on with --start.");
    }
    if (self->shift > log(2)) {
        return tw_fail(err, status,
                       "The dynamic network ran away, to %lld ties among %d people, when the correction for "
                       "the population's size made new ties %.3g times as likely. With two groups that "
                       "correction follows the smaller one, which suits only ties between the groups. Check "
                       "the rates of arrival and departure.",
                       (long long)self->net->ties, self->crowd.people, exp(self->shift));
    }
    return tw_fail(err, status,
                   "The dynamic network ran away, to %lld ties among %d people. The formation model is "
                   "degenerate: replace terms such as triangle and kstar by gwesp and gwdegree, or cap the "
                   "degrees with bd.",
                   (long long)self->net->ties, self->crowd.people);
}

tw_status tw_layer_settle_endings(tw_layer *self)
{
    return self->endings == NULL ? tw_stocks_draw_endings(self) : TW_OK;
}

tw_status tw_layer_draw_step(tw_layer *self, tw_dissolution dissolution, double shift, bool afresh,
                             tw_error *err)
{
    TW_CHECK(tw_layer_begin_step(self, dissolution, shift, afresh, err));
    for (int sweep = 0; sweep < self->effort.sweeps; sweep++) {
        TW_CHECK(tw_layer_explain(self, tw_formation_sweep(self), err));
    }
    return tw_layer_settle_endings(self);
}

tw_status tw_layer_step(tw_layer *layer, tw_dissolution dissolution, double shift, tw_error *err)
{
    TW_CHECK(tw_layer_draw_step(layer, dissolution, shift, layer->afresh, err));
    return tw_layer_end_step(layer, layer->afresh);
}

tw_status tw_layer_new(const tw_dynamic *model, tw_rng rng, tw_run *run, tw_layer **out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_layer *self = NULL;
    TW_TRY(tw_layer_new_empty(model, rng, run, &self));
    self->afresh = tw_durations_longest(&model->durations) == 1;
    tw_layer_aim(self, &model->start);
    TW_TRY(tw_layer_draw_step(self, TW_CRUDE, 0, true, err));
    TW_TRY(tw_layer_end_step(self, true));
    tw_stocks_draw_ages(self);
    tw_layer_aim(self, &model->step);
    for (int64_t step = 0; step < model->burn_in; step++) {
        TW_TRY(tw_layer_step(self, TW_CRUDE, 0, err));
    }
    *out = self;
    self = NULL;
done:
    tw_layer_free(self);
    return status;
}

tw_ties tw_layer_formed(const tw_layer *layer)
{
    return layer->formed.ties;
}

tw_ties tw_layer_ended(const tw_layer *layer)
{
    return layer->ended.ties;
}

const tw_net *tw_layer_net(const tw_layer *layer)
{
    return layer->net;
}
