/* Means, bands and comparisons over the runs of a study. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

#include "epidemic/study.h"
#include "table/cells.h"

/* Series of the whole population, which come before the recorded ones. */
enum { PREVALENCE, INCIDENCE, POPULATION, OVERALL = TW_OVERALL_MEASURES };

/* What is kept of each run, before the totals of its flows. */
enum { INFECTIONS, PEAK_PREVALENCE, PEAK_TIME, FINAL_PREVALENCE, OUTCOMES };
static const tw_heading OUTCOME_HEADINGS[OUTCOMES] = {{"infections", TW_INTEGER},
                                                      {"peak_prevalence", TW_REAL},
                                                      {"peak_time", TW_INTEGER},
                                                      {"final_prevalence", TW_REAL}};

typedef struct {
    const tw_table *measures;
    const char **names; /* of the scenarios */
    size_t scenarios, runs, steps, baseline;
    double first_time, level;
    double **series; /* each by scenario, then run, then time */
    size_t series_count;
    double *sample; /* room for a number of each run */
    double reach;   /* of an interval, in standard errors */
    tw_result *result;
} summary;

typedef struct {
    double mean, std_error;
} estimate;

static estimate estimate_of(const double *sample, size_t count)
{
    double sum = 0;
    double squares = 0;
    for (size_t k = 0; k < count; k++) {
        sum += sample[k];
    }
    const double mean = sum / (double)count;
    for (size_t k = 0; k < count; k++) {
        squares += (sample[k] - mean) * (sample[k] - mean);
    }
    return (estimate){mean, count > 1 ? sqrt(squares / (double)(count - 1) / (double)count) : NAN};
}

/* Sorts the sample, and writes its lower limit, quartiles and upper limit. */
static void find_band(const summary *self, double *out)
{
    const double tail = (1 - self->level) / 2;
    const double probabilities[] = {tail, 0.25, 0.5, 0.75, 1 - tail};
    gsl_sort(self->sample, 1, self->runs);
    for (size_t q = 0; q < TW_COUNT(probabilities); q++) {
        out[q] = gsl_stats_quantile_from_sorted_data(self->sample, 1, self->runs, probabilities[q]);
    }
}

/* Adds up the counts that are a part of `whole`, over `count` rows from the first. */
static void add_up(const summary *self, const char *whole, size_t first, size_t count, double *sums)
{
    const char *const *wholes = tw_table_texts(self->measures, "part_of");
    for (size_t k = OVERALL; k < self->series_count; k++) {
        const bool part = wholes[k] != NULL && strcmp(wholes[k], whole) == 0;
        for (size_t row = 0; part && row < count; row++) {
            sums[row] += self->series[k][first + row];
        }
    }
}

static tw_status add_up_series(tw_arena *arena, summary *self, const tw_table *runs)
{
    TW_CHECK(TW_NEW(arena, self->series, self->series_count));
    for (size_t k = OVERALL; k < self->series_count; k++) {
        self->series[k] = runs->columns[k - OVERALL + TW_RUN_LABELS].numbers;
    }
    for (size_t k = 0; k < OVERALL; k++) {
        TW_CHECK(TW_NEW(arena, self->series[k], runs->rows));
        add_up(self, tw_table_texts(self->measures, "measure")[k], 0, runs->rows, self->series[k]);
    }
    for (size_t row = 0; row < runs->rows; row++) {
        self->series[PREVALENCE][row] /= fmax(1, self->series[POPULATION][row]);
    }
    return TW_OK;
}

static tw_status find_departure_rate(tw_arena *arena, const summary *self, double *out)
{
    const size_t rows = self->runs * self->steps;
    double *departures = NULL;
    double left = 0;
    double present = 0;
    TW_CHECK(TW_NEW(arena, departures, rows));
    add_up(self, "departures", self->baseline * rows, rows, departures);
    for (size_t row = 0; row < rows; row++) {
        if (row % self->steps > 0) {
            left += departures[row];
            present += self->series[POPULATION][self->baseline * rows + row - 1];
        }
    }
    *out = left / present;
    return TW_OK;
}

static tw_status add_courses(const summary *self)
{
    static const tw_heading HEADINGS[] = {{"measure", TW_TEXT}, {"time", TW_INTEGER}, {"mean", TW_REAL},
                                          {"lower", TW_REAL},   {"q1", TW_REAL},      {"median", TW_REAL},
                                          {"q3", TW_REAL},      {"upper", TW_REAL}};
    const char *const *names = tw_table_texts(self->measures, "measure");
    tw_table *means = NULL;
    tw_table *bands = NULL;
    TW_CHECK(tw_result_add_table(self->result, "epidemic", self->scenarios * self->steps, &means));
    TW_CHECK(tw_result_add_table(self->result, "bands", means->rows * self->series_count, &bands));
    bands->detail = true;
    TW_CHECK(tw_epi_name_scenarios(means, self->names, self->scenarios, self->steps, SIZE_MAX));
    TW_CHECK(tw_table_add_headings(means, &(tw_heading){"time", TW_INTEGER}, 1));
    TW_CHECK(tw_epi_name_scenarios(bands, self->names, self->scenarios, self->steps * self->series_count,
                                   SIZE_MAX));
    TW_CHECK(tw_table_add_headings(bands, HEADINGS, TW_COUNT(HEADINGS)));
    for (size_t k = 0; k < self->series_count; k++) {
        double *column = NULL;
        TW_CHECK(k >= OVERALL ? tw_table_add_numbers(means, names[k], TW_REAL, &column) : TW_OK);
        for (size_t row = 0; row < means->rows; row++) {
            const size_t s = row / self->steps;
            const size_t t = row % self->steps;
            const size_t band = (s * self->series_count + k) * self->steps + t;
            for (size_t run = 0; run < self->runs; run++) {
                self->sample[run] = self->series[k][(s * self->runs + run) * self->steps + t];
            }
            double values[7] = {(double)t + self->first_time, estimate_of(self->sample, self->runs).mean};
            find_band(self, &values[2]);
            means->columns[1].numbers[row] = values[0];
            bands->columns[1].texts[band] = names[k];
            tw_table_set_row(bands, band, values);
            if (column != NULL) {
                column[row] = values[1];
            }
        }
    }
    return TW_OK;
}

static double total_of(const summary *self, const double *series, size_t row)
{
    double total = 0;
    for (size_t t = 1; t < self->steps; t++) {
        total += series[row * self->steps + t];
    }
    return total;
}

static tw_status add_outcomes(const summary *self, tw_table **out)
{
    TW_CHECK(tw_result_add_table(self->result, "outcomes", self->scenarios * self->runs, out));
    tw_table *table = *out;
    table->detail = true;
    TW_CHECK(tw_epi_name_scenarios(table, self->names, self->scenarios, self->runs, SIZE_MAX));
    TW_CHECK(tw_table_add_headings(table, &(tw_heading){"run", TW_INTEGER}, 1));
    TW_CHECK(tw_table_add_headings(table, OUTCOME_HEADINGS, OUTCOMES));
    for (size_t row = 0; row < table->rows; row++) {
        const double *prevalence = self->series[PREVALENCE] + row * self->steps;
        const size_t peak = gsl_stats_max_index(prevalence, 1, self->steps);
        const size_t run = row % self->runs + 1;
        tw_table_set_row(table, row,
                         (const double[]){(double)run, total_of(self, self->series[INCIDENCE], row),
                                          prevalence[peak], (double)peak + self->first_time,
                                          prevalence[self->steps - 1]});
    }
    for (size_t k = OVERALL; k < self->series_count; k++) {
        double *totals = NULL;
        if (strcmp(tw_table_texts(self->measures, "kind")[k], "flow") != 0) {
            continue;
        }
        TW_CHECK(
            tw_table_add_numbers(table, tw_table_texts(self->measures, "measure")[k], TW_INTEGER, &totals));
        for (size_t row = 0; row < table->rows; row++) {
            totals[row] = total_of(self, self->series[k], row);
        }
    }
    return TW_OK;
}

/* Leaves in the sample each run's value less `weight` times that of the baseline. */
static estimate compare(const summary *self, const double *values, size_t scenario, double weight)
{
    for (size_t run = 0; run < self->runs; run++) {
        self->sample[run] =
            values[scenario * self->runs + run] - weight * values[self->baseline * self->runs + run];
    }
    return estimate_of(self->sample, self->runs);
}

static tw_status add_totals(const summary *self, const tw_column *outcomes, size_t count)
{
    static const tw_heading HEADINGS[] = {{"measure", TW_TEXT},          {"mean", TW_REAL},
                                          {"std_error", TW_REAL},        {"run_lower", TW_REAL},
                                          {"run_upper", TW_REAL},        {"difference", TW_REAL},
                                          {"difference_lower", TW_REAL}, {"difference_upper", TW_REAL}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(self->result, "totals", self->scenarios * count, &table));
    TW_CHECK(tw_epi_name_scenarios(table, self->names, self->scenarios, count, SIZE_MAX));
    TW_CHECK(tw_table_add_headings(table, HEADINGS, TW_COUNT(HEADINGS)));
    for (size_t row = 0; row < table->rows; row++) {
        const size_t s = row / count;
        const tw_column *outcome = &outcomes[row % count];
        const estimate gap =
            s != self->baseline ? compare(self, outcome->numbers, s, 1) : (estimate){NAN, NAN};
        const estimate own = compare(self, outcome->numbers, s, 0);
        double band[5];
        find_band(self, band);
        table->columns[1].texts[row] = outcome->name;
        tw_table_set_row(table, row,
                         (const double[]){own.mean, own.std_error, band[0], band[4], gap.mean,
                                          gap.mean - self->reach * gap.std_error,
                                          gap.mean + self->reach * gap.std_error});
    }
    return TW_OK;
}

static tw_status add_averted(const summary *self, const double *infections)
{
    static const tw_heading HEADINGS[] = {{"averted", TW_REAL},       {"std_error", TW_REAL},
                                          {"lower", TW_REAL},         {"upper", TW_REAL},
                                          {"percent", TW_REAL},       {"percent_lower", TW_REAL},
                                          {"percent_upper", TW_REAL}, {"run_lower", TW_REAL},
                                          {"run_upper", TW_REAL},     {"variance_ratio", TW_REAL}};
    const size_t baseline = self->baseline;
    const estimate base = compare(self, infections, baseline, 0);
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(self->result, "averted", self->scenarios - 1, &table));
    TW_CHECK(tw_epi_name_scenarios(table, self->names, self->scenarios, 1, baseline));
    TW_CHECK(tw_table_add_headings(table, HEADINGS, TW_COUNT(HEADINGS)));
    for (size_t row = 0; row < table->rows; row++) {
        const size_t s = row + (row >= baseline);
        const estimate own = compare(self, infections, s, 0);
        const double ratio = base.mean > 0 ? own.mean / base.mean : NAN;
        /* The delta method, for a ratio of paired means. */
        const double ratio_reach = self->reach * compare(self, infections, s, ratio).std_error / base.mean;
        const estimate gap = compare(self, infections, s, 1);
        const double averted = 0 - gap.mean;
        const double unpaired = own.std_error * own.std_error + base.std_error * base.std_error;
        double band[5];
        find_band(self, band);
        tw_table_set_row(table, row,
                         (const double[]){averted, gap.std_error, averted - self->reach * gap.std_error,
                                          averted + self->reach * gap.std_error, 100 * (1 - ratio),
                                          100 * (1 - ratio - ratio_reach), 100 * (1 - ratio + ratio_reach),
                                          0 - band[4], 0 - band[0],
                                          unpaired / (gap.std_error * gap.std_error)});
    }
    return TW_OK;
}

static tw_status add_averted_by_time(const summary *self)
{
    static const tw_heading HEADINGS[] = {
        {"time", TW_INTEGER}, {"mean", TW_REAL}, {"lower", TW_REAL}, {"upper", TW_REAL}};
    const size_t baseline = self->baseline;
    const double *incidence = self->series[INCIDENCE];
    tw_table *table = NULL;
    TW_CHECK(
        tw_result_add_table(self->result, "averted_by_time", (self->scenarios - 1) * self->steps, &table));
    table->detail = true;
    TW_CHECK(tw_epi_name_scenarios(table, self->names, self->scenarios, self->steps, baseline));
    TW_CHECK(tw_table_add_headings(table, HEADINGS, TW_COUNT(HEADINGS)));
    for (size_t row = 0; self->steps > 0 && row < table->rows; row++) {
        const size_t s = row / self->steps + (row / self->steps >= baseline);
        const size_t t = row % self->steps;
        for (size_t run = 0; run < self->runs; run++) {
            self->sample[run] = t == 0 ? 0
                                       : self->sample[run] +
                                             incidence[(baseline * self->runs + run) * self->steps + t] -
                                             incidence[(s * self->runs + run) * self->steps + t];
        }
        const estimate so_far = estimate_of(self->sample, self->runs);
        const double reach = self->reach * so_far.std_error;
        tw_table_set_row(table, row,
                         (const double[]){(double)t + self->first_time, so_far.mean, so_far.mean - reach,
                                          so_far.mean + reach});
    }
    return TW_OK;
}

tw_status tw_epi_summarise(tw_arena *arena, tw_result *result, double *departure_rate)
{
    const tw_table *runs = tw_result_get_table(result, "runs");
    const char *baseline = tw_result_get_text(result, "baseline");
    summary self = {.measures = tw_result_get_table(result, "measures"),
                    .scenarios = (size_t)tw_result_get_number(result, "scenarios"),
                    .runs = (size_t)tw_result_get_number(result, "nsim"),
                    .steps = (size_t)(tw_result_get_number(result, "nsteps") - tw_epi_first_time(result)) + 1,
                    .first_time = tw_epi_first_time(result),
                    .level = tw_result_get_number(result, "level"),
                    .result = result};
    self.series_count = self.measures->rows;
    self.reach = self.runs > 1 ? gsl_cdf_tdist_Pinv((1 + self.level) / 2, (double)self.runs - 1) : NAN;
    tw_table *outcomes = NULL;
    TW_CHECK(TW_NEW(arena, self.names, self.scenarios));
    for (size_t s = 0; s < self.scenarios; s++) {
        self.names[s] = tw_table_texts(runs, "scenario")[s * self.runs * self.steps];
        self.baseline = baseline != NULL && strcmp(self.names[s], baseline) == 0 ? s : self.baseline;
    }
    TW_CHECK(TW_NEW(arena, self.sample, self.runs));
    TW_CHECK(add_up_series(arena, &self, runs));
    TW_CHECK(find_departure_rate(arena, &self, departure_rate));
    TW_CHECK(add_courses(&self));
    TW_CHECK(add_outcomes(&self, &outcomes));
    const tw_column *first = outcomes->columns + 2; /* past the scenario and the run */
    TW_CHECK(add_totals(&self, first, outcomes->count - 2));
    if (self.scenarios > 1) {
        TW_CHECK(add_averted(&self, first[INFECTIONS].numbers));
        TW_CHECK(add_averted_by_time(&self));
    }
    return TW_OK;
}
