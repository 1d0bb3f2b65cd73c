#include "saom/gof.h"

#include <math.h>

#include "saom/mixed_triads.h"
#include "saom/replicas.h"

/* One worker's. */
typedef struct {
    tw_arena arena;
    /* By group, then dependent variable. */
    tw_net **copies;
    tw_measurer **measurers;
    struct sums {
        double *bins;
        size_t used, capacity;
    } * sums; /* by statistic, over the periods of the run so far */
} desk;

typedef struct {
    const tw_saom *model;
    const tw_gof_statistic *statistics;
    const tw_gof_source *sources;
    size_t count;
    tw_run *run;
    size_t networks, first; /* `first` is the network that run 0 is */
    tw_entries *entries;    /* by statistic, then worker */
    double *matched;        /* by effect and then by rate, a column over the networks */
    desk desks[TW_MOST_THREADS];
} job;

static tw_status add_to_bin(desk *own, size_t s, size_t bin, double value)
{
    struct sums *sums = &own->sums[s];
    TW_CHECK(TW_RESERVE(&own->arena, sums->bins, sums->capacity, bin + 1));
    sums->bins[bin] += value;
    sums->used = bin < sums->used ? sums->used : bin + 1;
    return TW_OK;
}

/* A scene holds a two-mode network as a directed one, and gives each graph the nodes of its largest mode. */
static tw_status copy_to_frame(const tw_net *net, tw_net *copy)
{
    const tw_frame frame = copy->frame;
    tw_net_clear(copy);
    for (tw_node i = 0; i < (frame.first_mode > 0 ? frame.first_mode : frame.size); i++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
        for (int k = 0; k < named->count; k++) {
            const tw_node j = frame.first_mode + named->nodes[k];
            TW_CHECK(frame.directed || i < j ? tw_net_add(copy, i, j) : TW_OK);
        }
    }
    return TW_OK;
}

static tw_status count_graph(const job *self, desk *own, size_t s, const tw_period_end *end)
{
    const tw_panel *panel = &self->model->panel;
    const size_t v = self->sources[s].place;
    const size_t slot = end->scene->group * panel->dependents + v;
    const tw_net *net = end->scene->variables[v].net;
    const tw_frame frame =
        tw_group_network(panel->groups[end->scene->group], panel->variables[v].name)->frame;
    TW_CHECK(own->measurers[slot] == NULL ? tw_measurer_new(frame, self->run, &own->measurers[slot]) : TW_OK);
    if (frame.first_mode > 0 || net->frame.size != frame.size) {
        TW_CHECK(own->copies[slot] == NULL ? tw_net_new(frame, (size_t)net->ties, &own->copies[slot])
                                           : TW_OK);
        TW_CHECK(copy_to_frame(net, own->copies[slot]));
        net = own->copies[slot];
    }
    tw_histogram found = {0};
    TW_CHECK(tw_measure_net(own->measurers[slot], net, self->statistics[s].measure, &found));
    for (size_t bin = found.bins; bin-- > 0;) {
        TW_CHECK(add_to_bin(own, s, bin, (double)found.counts[bin]));
    }
    return TW_OK;
}

static tw_status count_scores(const job *self, desk *own, size_t s, const tw_scene *scene)
{
    const tw_seen *scores = &scene->variables[self->sources[s].place];
    for (tw_node i = 0; i < scene->actors; i++) {
        const double level = round(scores->values[i] + scores->centre) - self->sources[s].lowest;
        TW_CHECK(scores->missing[i] ? TW_OK : add_to_bin(own, s, (size_t)level, 1));
    }
    return TW_OK;
}

static tw_status count_mixed_triads(const job *self, desk *own, size_t s, const tw_scene *scene)
{
    double counts[TW_MIXED_TRIAD_TYPES];
    tw_count_mixed_triads(scene->actors, &scene->variables[self->sources[s].place],
                          &scene->variables[self->sources[s].second], counts);
    for (size_t bin = 0; bin < TW_MIXED_TRIAD_TYPES; bin++) {
        TW_CHECK(add_to_bin(own, s, bin, counts[bin]));
    }
    return TW_OK;
}

static tw_status count_statistic(job *self, size_t s, const tw_period_end *end)
{
    desk *own = &self->desks[end->worker];
    const tw_gof_source *source = &self->sources[s];
    if (source->kind == TW_OF_GRAPH) {
        TW_CHECK(count_graph(self, own, s, end));
    } else if (source->kind == TW_OF_SCORES) {
        TW_CHECK(count_scores(self, own, s, end->scene));
    } else if (source->kind == TW_OF_MIXED_TRIADS) {
        TW_CHECK(count_mixed_triads(self, own, s, end->scene));
    } else {
        TW_CHECK(add_to_bin(own, s, 0, end->statistics[source->place]));
    }
    if (self->statistics[s].period > 0 || end->period + 1 == self->model->panel.period_count) {
        tw_entries *entries = &self->entries[s * (size_t)self->run->threads + (size_t)end->worker];
        struct sums *sums = &own->sums[s];
        for (size_t bin = 0; bin < sums->used; bin++) {
            TW_CHECK(tw_entries_add(&own->arena, entries, self->first + end->run, bin, sums->bins[bin]));
            sums->bins[bin] = 0;
        }
        sums->used = 0;
    }
    return TW_OK;
}

static tw_status count_period(void *context, const tw_period_end *end)
{
    job *self = context;
    const tw_saom *model = self->model;
    const tw_process shape = {.shared = model->count, .own = model->panel.dependents};
    for (size_t k = 0; k < tw_saom_size(model); k++) {
        self->matched[tw_whole_place(&shape, end->period, k) * self->networks + self->first + end->run] +=
            end->statistics[k];
    }
    for (size_t s = 0; s < self->count; s++) {
        const size_t period = self->statistics[s].period;
        TW_CHECK(period == 0 || period == end->period + 1 ? count_statistic(self, s, end) : TW_OK);
    }
    return TW_OK;
}

static tw_status prepare(tw_arena *scratch, job *self, size_t columns)
{
    const size_t slots = self->model->panel.group_count * self->model->panel.dependents;
    TW_CHECK(TW_NEW(scratch, self->entries, self->count * (size_t)self->run->threads));
    TW_CHECK(TW_NEW(scratch, self->matched, columns * self->networks));
    for (desk *own = self->desks; own < self->desks + self->run->threads; own++) {
        TW_CHECK(TW_NEW(&own->arena, own->copies, slots));
        TW_CHECK(TW_NEW(&own->arena, own->measurers, slots));
        TW_CHECK(TW_NEW_LINES(&own->arena, own->sums, self->count));
    }
    return TW_OK;
}

static void clear_desks(job *self)
{
    for (desk *own = self->desks; own < self->desks + self->run->threads; own++) {
        for (size_t g = 0;
             own->measurers != NULL && g < self->model->panel.group_count * self->model->panel.dependents;
             g++) {
            tw_net_free(own->copies[g]);
            tw_measurer_free(own->measurers[g]);
        }
        tw_arena_free(&own->arena);
    }
}

tw_status tw_saom_gof(tw_arena *arena, const tw_saom *model, const tw_saom_fit *fit,
                      const tw_gof_statistic *statistics, const tw_gof_source *sources, size_t count,
                      size_t draws, tw_run *run, tw_gof_outcome *out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_span matched = {0};
    const size_t columns = model->count + model->panel.period_count * model->panel.dependents;
    const size_t runs = draws > columns + TW_SPARE_NETWORKS ? draws : columns + TW_SPARE_NETWORKS;
    job self = {model, statistics, sources, count, run, .networks = runs + 1};
    const tw_replica_request request = {fit->effects.estimates, fit->rates,      fit->conditional, runs,
                                        .visit = count_period,  .context = &self};
    TW_TRY(prepare(&scratch, &self, columns));
    TW_TRY(tw_saom_visit_observed(model, count_period, &self));
    self.first = 1;
    TW_TRY(tw_saom_replicas(model, &request, run, err));
    TW_TRY(tw_span_new(&scratch, self.networks, columns, &matched));
    for (size_t k = 0; k < columns; k++) {
        if (k < model->count ? fit->effects.roles[k] == TW_ESTIMATED
                             : !tw_saom_rate_is_fixed(fit, k - model->count)) {
            tw_span_add(&matched, self.matched + k * self.networks);
            TW_TRY(tw_run_poll(run, 0));
        }
    }
    for (size_t s = 0; s < count; s++) {
        const size_t lists = (size_t)run->threads;
        TW_TRY(
            tw_gof_judge(arena, &statistics[s], self.entries + s * lists, lists, &matched, draws, &out[s]));
        TW_TRY(tw_run_poll(run, 0));
    }
done:
    clear_desks(&self);
    tw_arena_free(&scratch);
    return status;
}
