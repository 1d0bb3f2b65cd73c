#include "epidemic/drift.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

#include "epidemic/snapshot.h"
#include "epidemic/study.h"
#include "table/cells.h"

/* A mean drifts if it is off by more than both this share of its target and so many errors. */
static const double DRIFT_SHARE = 0.05, DRIFT_ERRORS = 3;
/* Fewer values than this do not show their own spread. */
enum { ENOUGH_VALUES = 8 };

int32_t tw_epi_usual_tracking(int32_t steps)
{
    int32_t gap = 1;
    for (int k = 0; gap * gap < steps; k++) {
        gap = k % 3 == 1 ? gap / 2 * 5 : 2 * gap;
    }
    return gap;
}

size_t tw_epi_statistic_count(const tw_epi_model *model)
{
    size_t count = 0;
    for (size_t l = 0; l < model->layer_count; l++) {
        count += model->layers[l].model != NULL ? model->layers[l].model->formation->count : 0;
    }
    return count;
}

tw_status tw_epi_add_statistics(const tw_epi_model *model, tw_table *runs, tw_result *result)
{
    static const tw_heading HEADINGS[] = {{"layer", TW_TEXT}, {"term", TW_TEXT}, {"target", TW_REAL}};
    tw_table *terms = NULL;
    TW_CHECK(tw_result_add_table(result, "network_terms", tw_epi_statistic_count(model), &terms));
    TW_CHECK(tw_table_add_headings(terms, HEADINGS, TW_COUNT(HEADINGS)));
    terms->detail = true;
    for (size_t l = 0, row = 0; l < model->layer_count; l++) {
        const tw_epi_layer *layer = &model->layers[l];
        for (size_t k = 0; layer->model != NULL && k < layer->model->formation->count; k++, row++) {
            const char *name = NULL;
            double *cells = NULL;
            /* A statistic of a formula that knows people by who they are may name them. */
            TW_CHECK(layer->model->bars_arrivals == NULL || k == 0
                         ? tw_printf(terms->arena, &name, "%s", layer->model->formation->names[k])
                         : tw_printf(terms->arena, &name, "statistic %zu", k + 1));
            terms->columns[1].texts[row] = name;
            terms->columns[2].numbers[row] = layer->targets[k];
            TW_CHECK(tw_printf(terms->arena, &terms->columns[0].texts[row], "%s", layer->name));
            TW_CHECK(tw_printf(terms->arena, &name, "%s%s", tw_layer_prefix(l).text, name));
            TW_CHECK(tw_table_find(runs, name) != NULL ? tw_printf(terms->arena, &name, "%s.%zu", name, k + 1)
                                                       : TW_OK);
            TW_CHECK(tw_table_add_numbers(runs, name, TW_REAL, &cells));
        }
    }
    return TW_OK;
}

/* The correction for size makes ties follow that size; but that of two groups makes them follow everyone. */
static double growth(const tw_world *world)
{
    return world->model->disease->two_groups
               ? fmax(1, (double)world->people.living_count) / (double)world->model->nodes->rows
               : exp(-world->shift);
}

tw_status tw_world_track(tw_world *world, const tw_epi_task *task)
{
    const size_t row = task->statistics.first + tw_epi_tracked_times(world->plan, world->moment.time) - 1;
    const tw_column *column = task->statistics.table->columns + TW_RUN_LABELS;
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    double *values = NULL;
    TW_TRY(TW_NEW(&scratch, values, task->statistics.table->count));
    for (size_t l = 0; l < world->model->layer_count; l++) {
        TW_TRY(tw_layer_measure(world->contacts[l].simulated, values, world->err));
        for (size_t k = 0; k < world->model->layers[l].model->formation->count; k++) {
            (column++)->numbers[row] = values[k] / growth(world);
        }
    }
done:
    tw_arena_free(&scratch);
    return status;
}

typedef struct {
    const tw_table *runs, *terms;
    size_t scenarios, run_count, times;
    double *sample; /* room for a number of each run */
    tw_table *course, *drift;
} summary;

/* By run, then time. */
static const double *values_of(const summary *self, size_t scenario, size_t term)
{
    return self->runs->columns[TW_RUN_LABELS + term].numbers + scenario * self->run_count * self->times;
}

static void label(const summary *self, tw_table *table, size_t row, size_t scenario, size_t term)
{
    table->columns[0].texts[row] = self->runs->columns[0].texts[scenario * self->run_count * self->times];
    table->columns[1].texts[row] = self->terms->columns[0].texts[term];
    table->columns[2].texts[row] = self->terms->columns[1].texts[term];
}

static void add_course(const summary *self, size_t scenario, size_t term)
{
    for (size_t t = 0; t < self->times; t++) {
        const size_t row = (scenario * self->terms->rows + term) * self->times + t;
        for (size_t run = 0; run < self->run_count; run++) {
            self->sample[run] = values_of(self, scenario, term)[run * self->times + t];
        }
        label(self, self->course, row, scenario, term);
        tw_table_set_row(self->course, row,
                         (const double[]){self->runs->columns[2].numbers[t],
                                          self->terms->columns[2].numbers[term],
                                          gsl_stats_mean(self->sample, 1, self->run_count),
                                          gsl_stats_min(self->sample, 1, self->run_count),
                                          gsl_stats_max(self->sample, 1, self->run_count)});
    }
}

/* Over the later half of the times. In judging drift each run counts as one value, however long it is. */
static void add_drift(const summary *self, size_t scenario, size_t term)
{
    const size_t row = scenario * self->terms->rows + term;
    const size_t first = self->times / 2;
    const size_t late = self->times - first;
    const double runs = (double)self->run_count;
    const double target = self->terms->columns[2].numbers[term];
    const double *values = values_of(self, scenario, term) + first;
    double squares = 0;
    for (size_t run = 0; run < self->run_count; run++) {
        self->sample[run] = gsl_stats_mean(values + run * self->times, 1, late);
    }
    const double mean = gsl_stats_mean(self->sample, 1, self->run_count);
    for (size_t run = 0; run < self->run_count; run++) {
        squares += gsl_stats_tss_m(values + run * self->times, 1, late, mean);
    }
    const double variance =
        fmax(squares / (runs * (double)late), self->run_count < ENOUGH_VALUES ? fabs(target) : 0);
    const double allowed = fmax(DRIFT_SHARE * fabs(target), DRIFT_ERRORS * sqrt(variance / runs));
    const double error = runs > 1 ? gsl_stats_sd_m(self->sample, 1, self->run_count, mean) / sqrt(runs) : NAN;
    label(self, self->drift, row, scenario, term);
    tw_table_set_row(self->drift, row,
                     (const double[]){target, mean, target != 0 ? 100 * (mean - target) / target : NAN, error,
                                      isnan(target) ? NAN : fabs(mean - target) > allowed});
}

static tw_status remark(const summary *self, tw_result *result)
{
    const tw_table *drift = self->drift;
    const char *const *layers = tw_table_texts(self->terms, "layer");
    const double *percents = tw_table_numbers(drift, "pct_diff");
    for (size_t first = 0, end = 0; first < self->terms->rows; first = end) {
        size_t worst = SIZE_MAX;
        while (end < self->terms->rows && strcmp(layers[end], layers[first]) == 0) {
            end++;
        }
        for (size_t row = 0; row < drift->rows; row++) {
            const size_t term = row % self->terms->rows;
            if (term >= first && term < end && tw_table_numbers(drift, "drifts")[row] == 1 &&
                (worst == SIZE_MAX || fabs(percents[row]) > fabs(percents[worst]))) {
                worst = row;
            }
        }
        if (worst != SIZE_MAX) {
            const bool several = self->scenarios > 1;
            TW_CHECK(tw_result_add_note(
                result,
                "The layer %s drifts from its targets: late in the runs%s%s%s, %s has the mean %.5g and the "
                "target %.5g.",
                layers[first], several ? " of '" : "", several ? drift->columns[0].texts[worst] : "",
                several ? "'" : "", drift->columns[2].texts[worst], tw_table_numbers(drift, "mean")[worst],
                tw_table_numbers(drift, "target")[worst]));
        }
    }
    return TW_OK;
}

tw_status tw_epi_summarise_drift(tw_arena *arena, tw_result *result)
{
    static const tw_heading LABELS[] = {{"scenario", TW_TEXT}, {"layer", TW_TEXT}, {"term", TW_TEXT}};
    static const tw_heading COURSE[] = {
        {"time", TW_INTEGER}, {"target", TW_REAL}, {"mean", TW_REAL}, {"min", TW_REAL}, {"max", TW_REAL}};
    static const tw_heading DRIFT[] = {{"target", TW_REAL},
                                       {"mean", TW_REAL},
                                       {"pct_diff", TW_REAL},
                                       {"std_error", TW_REAL},
                                       {"drifts", TW_LOGICAL}};
    summary self = {.runs = tw_result_get_table(result, "network_runs"),
                    .terms = tw_result_get_table(result, "network_terms"),
                    .scenarios = (size_t)tw_result_get_number(result, "scenarios"),
                    .run_count = (size_t)tw_result_get_number(result, "nsim")};
    if (self.runs == NULL) {
        return TW_OK;
    }
    const size_t series = self.scenarios * self.terms->rows;
    self.times = self.runs->rows / (self.scenarios * self.run_count);
    TW_CHECK(TW_NEW(arena, self.sample, self.run_count));
    TW_CHECK(tw_result_add_table(result, "network", series * self.times, &self.course));
    TW_CHECK(tw_result_add_table(result, "drift", series, &self.drift));
    self.course->detail = true;
    TW_CHECK(tw_table_add_headings(self.course, LABELS, TW_COUNT(LABELS)));
    TW_CHECK(tw_table_add_headings(self.course, COURSE, TW_COUNT(COURSE)));
    TW_CHECK(tw_table_add_headings(self.drift, LABELS, TW_COUNT(LABELS)));
    TW_CHECK(tw_table_add_headings(self.drift, DRIFT, TW_COUNT(DRIFT)));
    for (size_t k = 0; k < series; k++) {
        add_course(&self, k / self.terms->rows, k % self.terms->rows);
        add_drift(&self, k / self.terms->rows, k % self.terms->rows);
    }
    return remark(&self, result);
}
