#include "dynamic/history.h"

#include "dynamic/controls.h"
#include "dynamic/mean_field_gauge.h"
#include "infer/tape.h"

enum {
    MOST_STRETCHES = 250,
    CONTROLLED_STRETCHES = 128, /* of all runs: enough to regress on, and long enough to average out noise */
    READINGS_A_DURATION = 4,
    MOST_CELLS = 1 << 22,
    /* With this many runs, the spread of their means gives the standard error, however short they are. */
    ENOUGH_RUNS = 16,
};

typedef struct {
    const tw_dynamic *model;
    const tw_history_plan *plan;
    tw_run *run;
    tw_history *history;
    double *squares;  /* by run, then statistic: summed about the run's own mean */
    tw_error *errors; /* by worker */
    size_t *failures; /* by worker: the run that its error is from, plus 1 */
} job;

typedef struct {
    tw_layer *layer;
    const tw_model *models[2];
    tw_toggle toggles[2];
    size_t model_count;
    bool dependent;
    double *gains, *statistics;
    double *origin;            /* the statistics at the start */
    double *offsets, *squares; /* sums of their distances from there */
    double *sums;              /* of each series, in the present stretch */
    tw_controls *controls;     /* NULL if there are none */
    tw_gauge *gauge;           /* likewise */
    double *readings;
    tw_arena arena;
} watch;

static tw_status start_watch(watch *self, const job *all)
{
    const size_t count = all->history->statistics;
    tw_ties ties = {0};
    TW_CHECK(TW_NEW_LINES(&self->arena, self->gains, count));
    TW_CHECK(TW_NEW_LINES(&self->arena, self->statistics, count));
    TW_CHECK(TW_NEW_LINES(&self->arena, self->origin, count));
    TW_CHECK(TW_NEW_LINES(&self->arena, self->offsets, count));
    TW_CHECK(TW_NEW_LINES(&self->arena, self->squares, count));
    TW_CHECK(TW_NEW_LINES(&self->arena, self->sums, all->history->stretches.count));
    TW_CHECK(TW_NEW(&self->arena, ties.items, self->layer->stocked));
    for (size_t s = 0; s < self->layer->stock_count; s++) {
        for (size_t t = 0; t < self->layer->stocks[s].count; t++) {
            ties.items[ties.count++] = self->layer->stocks[s].ties[t].tie;
        }
    }
    double *statistics = self->statistics;
    for (size_t m = 0; m < self->model_count; m++) {
        TW_CHECK(tw_toggle_new(&self->arena, self->models[m], &self->toggles[m]));
        TW_CHECK(tw_model_statistics(self->models[m], ties, all->run, statistics));
        statistics += self->models[m]->count;
        self->dependent |= self->models[m]->reach != TW_READS_NO_TIES;
    }
    memcpy(self->origin, self->statistics, count * sizeof *self->origin);
    if (all->plan->field != NULL) {
        TW_CHECK(TW_NEW_LINES(&self->arena, self->readings, count));
        return tw_gauge_new(&self->arena, all->plan->field, self->layer, &self->gauge);
    }
    return all->plan->controlled
               ? tw_controls_new(&self->arena, self->layer, self->statistics, &self->controls)
               : TW_OK;
}

static void count_tie(watch *self, tw_tie tie, double sign)
{
    double *statistics = self->statistics;
    for (size_t m = 0; m < self->model_count; m++) {
        const tw_model *model = self->models[m];
        tw_model_change(model, self->dependent ? self->layer->net : NULL, tie.from, tie.to, &self->toggles[m],
                        self->gains);
        for (size_t k = 0; k < model->count; k++) {
            *statistics++ += sign * self->gains[k];
        }
    }
}

/* Takes the network back to before the step, tie by tie, and forward again. */
static tw_status count_changes(watch *self)
{
    tw_net *net = self->layer->net;
    const tw_ties formed = tw_layer_formed(self->layer);
    const tw_ties ended = tw_layer_ended(self->layer);
    for (size_t t = 0; t < formed.count; t++) {
        count_tie(self, formed.items[t], 1);
        if (self->dependent) {
            tw_net_remove(net, formed.items[t].from, formed.items[t].to);
        }
    }
    for (size_t t = 0; t < ended.count; t++) {
        count_tie(self, ended.items[t], -1);
        TW_CHECK(self->dependent ? tw_net_add(net, ended.items[t].from, ended.items[t].to) : TW_OK);
    }
    for (size_t t = 0; self->dependent && t < ended.count; t++) {
        tw_net_remove(net, ended.items[t].from, ended.items[t].to);
    }
    for (size_t t = 0; self->dependent && t < formed.count; t++) {
        TW_CHECK(tw_net_add(net, formed.items[t].from, formed.items[t].to));
    }
    return TW_OK;
}

static tw_status watch_step(watch *self, size_t statistics, bool last, tw_error *err)
{
    tw_layer *layer = self->layer;
    double *sums = self->sums + statistics;
    for (size_t s = 0; s < layer->stock_count; s++) {
        sums[s * TW_CLASS_SERIES + TW_TIES_AT_RISK] += (double)layer->stocks[s].count;
    }
    TW_CHECK(tw_layer_draw_step(layer, TW_CRUDE, 0, layer->afresh, err));
    TW_CHECK(self->controls != NULL ? tw_controls_watch(self->controls, last) : TW_OK);
    if (self->gauge != NULL && last) {
        tw_gauge_read(self->gauge, self->readings);
    }
    TW_CHECK(tw_layer_end_step(layer, layer->afresh));
    for (size_t s = 0; s < layer->stock_count; s++, sums += TW_CLASS_SERIES) {
        const tw_stock *stock = &layer->stocks[s];
        sums[TW_TIE_AGES] += (double)((layer->now + 1) * (int64_t)stock->count - stock->onsets);
        sums[TW_TIES_PRESENT] += (double)stock->count;
        sums[TW_TIES_ENDED] += (double)stock->ended;
    }
    return count_changes(self);
}

static size_t count_stretches(const tw_history *self)
{
    return self->stretches.draws / self->stretches.chains;
}

int64_t tw_history_stretch_end(const tw_history *self, size_t stretch)
{
    return self->steps * (int64_t)(stretch + 1) / (int64_t)count_stretches(self);
}

static double stretch_length(const tw_history *self, size_t stretch)
{
    return (double)(tw_history_stretch_end(self, stretch) -
                    (stretch > 0 ? tw_history_stretch_end(self, stretch - 1) : 0));
}

/* A statistic with an infinite coefficient must be at its limit exactly, which only counting shows. */
static bool is_gauged(const watch *self, const tw_dynamic *model, size_t series)
{
    return self->gauge != NULL && series < model->formation->count &&
           isfinite(model->step.coefficients[series]);
}

static tw_status follow(watch *self, const job *all, size_t number, tw_error *err)
{
    const tw_history *history = all->history;
    const size_t width = history->stretches.count;
    int64_t step = 0;
    for (size_t stretch = 0; stretch < count_stretches(history); stretch++) {
        for (const int64_t end = tw_history_stretch_end(history, stretch); step < end; step++) {
            TW_CHECK(all->plan->steps > 0 ? watch_step(self, history->statistics, step + 1 == end, err)
                                          : TW_OK);
            for (size_t k = 0; k < history->statistics; k++) {
                const double offset = self->statistics[k] - self->origin[k];
                self->sums[k] += self->statistics[k];
                self->offsets[k] += offset;
                self->squares[k] += offset * offset;
            }
        }
        if (self->controls != NULL) {
            tw_controls_collect(self->controls, self->statistics,
                                self->sums + width - TW_CONTROLS * tw_controls_count(self->models[0]));
        }
        const double length = stretch_length(history, stretch);
        double *draw = history->stretches.values + (stretch * history->stretches.chains + number) * width;
        for (size_t k = 0; k < width; k++) {
            draw[k] = is_gauged(self, all->model, k) ? self->readings[k] : self->sums[k] / length;
            self->sums[k] = 0;
        }
        TW_CHECK(tw_run_poll(all->run, (int64_t)length));
    }
    for (size_t k = 0; k < history->statistics; k++) {
        all->squares[number * history->statistics + k] =
            self->squares[k] - self->offsets[k] * self->offsets[k] / (double)step;
    }
    return TW_OK;
}

static tw_status run_one(void *context, size_t number, int worker)
{
    tw_status status = TW_OK;
    const job *all = context;
    const tw_rng rng = tw_rng_new(all->run->seed, TW_PHASE_DYNAMIC, all->plan->stream + number);
    tw_error *err = &all->errors[worker];
    watch self = {.models = {all->model->formation, all->plan->monitor},
                  .model_count = all->plan->monitor != NULL ? 2 : 1};
    TW_TRY(tw_layer_new(all->model, rng, all->run, &self.layer, err));
    TW_TRY(start_watch(&self, all));
    TW_TRY(follow(&self, all, number, err));
done:
    all->failures[worker] = status != TW_OK ? number + 1 : all->failures[worker];
    tw_layer_free(self.layer);
    tw_arena_free(&self.arena);
    return status;
}

static double run_mean(const tw_history *self, size_t number, size_t series)
{
    const tw_draws *draws = &self->stretches;
    double sum = 0;
    for (size_t stretch = 0; stretch < count_stretches(self); stretch++) {
        sum += stretch_length(self, stretch) *
               draws->values[(stretch * draws->chains + number) * draws->count + series];
    }
    return sum / (double)self->steps;
}

static void find_means(tw_history *self)
{
    const size_t runs = self->stretches.chains;
    for (size_t k = 0; k < self->stretches.count; k++) {
        double sum = 0;
        for (size_t number = 0; number < runs; number++) {
            sum += run_mean(self, number, k);
        }
        self->means[k] = sum / (double)runs;
    }
}

static void find_deviations(tw_history *self, const double *squares)
{
    const size_t runs = self->stretches.chains;
    for (size_t k = 0; k < self->statistics; k++) {
        double sum = 0;
        for (size_t number = 0; number < runs; number++) {
            const double offset = run_mean(self, number, k) - self->means[k];
            sum += squares[number * self->statistics + k] + offset * offset * (double)self->steps;
        }
        self->deviations[k] = sqrt(fmax(sum, 0) / ((double)runs * (double)self->steps - 1));
    }
}

/* The message of the first run that failed. */
static void pass_error(const job *all, tw_error *err)
{
    size_t first = SIZE_MAX;
    for (int worker = 0; worker < all->run->threads; worker++) {
        if (all->failures[worker] > 0 && all->failures[worker] < first) {
            first = all->failures[worker];
            *err = all->errors[worker];
        }
    }
}

static tw_status run_all(void *context)
{
    job *all = context;
    return tw_parallel(all->run, all->plan->runs, run_one, all);
}

tw_status tw_history_run(tw_arena *arena, const tw_dynamic *model, const tw_history_plan *plan, tw_run *run,
                         tw_history *out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_history self = {.statistics =
                           model->formation->count + (plan->monitor != NULL ? plan->monitor->count : 0),
                       .steps = plan->steps > 0 ? plan->steps : 1,
                       .inflation = 1};
    const size_t controls = plan->controlled ? TW_CONTROLS * tw_controls_count(model->formation) : 0;
    const size_t width = self.statistics + TW_CLASS_SERIES * model->durations.model->count + controls;
    const double room =
        fmin(plan->controlled ? ceil(CONTROLLED_STRETCHES / (double)plan->runs) : MOST_STRETCHES,
             (double)MOST_CELLS / (double)(plan->runs * width));
    /* Over much less than a duration, a control's own noise would hide how it follows its statistic. */
    const double longest = tw_durations_longest(&model->durations);
    const double shortest = fmax(1, plan->controlled      ? longest / 2
                                    : plan->field != NULL ? longest / READINGS_A_DURATION
                                                          : 1);
    const size_t stretches = (size_t)fmax(1, fmin(room, (double)self.steps / shortest));
    self.stretches = (tw_draws){.count = width, .chains = plan->runs, .draws = plan->runs * stretches};
    job all = {.model = model, .plan = plan, .run = run, .history = &self};
    TW_TRY(TW_NEW(arena, self.stretches.values, self.stretches.draws * width));
    TW_TRY(TW_NEW(arena, self.means, width));
    TW_TRY(TW_NEW(arena, self.deviations, self.statistics));
    TW_TRY(TW_NEW(&scratch, all.squares, plan->runs * self.statistics));
    TW_TRY(TW_NEW(&scratch, all.errors, (size_t)run->threads));
    TW_TRY(TW_NEW(&scratch, all.failures, (size_t)run->threads));
    const tw_slice filled[] = {TW_SLICE(self.stretches.values, self.stretches.draws * width),
                               TW_SLICE(all.squares, plan->runs * self.statistics)};
    const uint64_t key = tw_hash(plan->stream + (uint64_t)plan->steps, model->step.coefficients,
                                 model->formation->count * sizeof(double));
    status = tw_work_once(run, key, filled, TW_COUNT(filled), run_all, &all);
    pass_error(&all, err);
    TW_TRY(status);
    find_means(&self);
    find_deviations(&self, all.squares);
    if (plan->controlled) {
        TW_TRY(tw_controls_apply(model, &self.stretches, &self.inflation));
        find_means(&self);
    }
    *out = self;
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_history_average(const tw_history *self, tw_series_ratio series, tw_history_mean *out)
{
    const bool plain = series.below == SIZE_MAX;
    const double scale = plain ? 1 : self->means[series.below];
    const double mean = self->means[series.above] / scale;
    const size_t runs = self->stretches.chains;
    double variance = 0;
    /* A ratio errs as its numerator less the ratio times its denominator does. */
    if (runs >= ENOUGH_RUNS || count_stretches(self) < 2) {
        for (size_t number = 0; number < runs; number++) {
            const double error = run_mean(self, number, series.above) -
                                 mean * (plain ? 1 : run_mean(self, number, series.below));
            variance += error * error / ((double)runs * ((double)runs - 1));
        }
    } else {
        tw_arena scratch = {0};
        tw_draws errors = {.count = 1, .chains = runs, .draws = self->stretches.draws};
        TW_CHECK(TW_NEW(&scratch, errors.values, errors.draws));
        for (size_t d = 0; d < errors.draws; d++) {
            const double *draw = self->stretches.values + d * self->stretches.count;
            errors.values[d] = draw[series.above] - mean * (plain ? 1 : draw[series.below]);
        }
        tw_draws_mean_variance(&errors, &variance);
        tw_arena_free(&scratch);
    }
    const double error = sqrt(variance * self->inflation) / scale;
    *out = (tw_history_mean){mean, error <= 1e-12 * fabs(mean) ? 0 : error};
    return TW_OK;
}

double tw_target_tolerance(double target, double deviation)
{
    return fmax(0.02 * fabs(target), 0.2 * deviation);
}
