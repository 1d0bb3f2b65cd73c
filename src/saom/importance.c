#include "saom/importance.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/text.h"
#include "saom/walker.h"

enum { SHARE, SHIFT, SPREAD, FIGURES };

/* One variable's choices in one period. */
typedef struct {
    size_t count; /* of the effects that count there */
    const tw_effect *effects[TW_MOST_EFFECTS];
    double coefficients[TW_MOST_EFFECTS];
    double sums[TW_MOST_EFFECTS][FIGURES];
    double certainty;
    double choosers; /* actors with a choice */
    double swayed;   /* those of them on whom some effect acts */
} tally;

typedef struct {
    const tw_saom *model;
    const tw_fit *fit;
    tw_run *run;
    tw_walker *walker;
    size_t stride;
    double *gains;                         /* by effect, then option */
    double *utilities, *chances, *without; /* by option */
    size_t first_rows[TW_MOST_EFFECTS];
    double *columns[FIGURES], *certainties;
} study;

/* Turns utilities into probabilities. */
static void choose(size_t count, double *values)
{
    const double best = gsl_stats_max(values, 1, count);
    double total = 0;
    for (size_t j = 0; j < count; j++) {
        total += values[j] = exp(values[j] - best);
    }
    for (size_t j = 0; j < count; j++) {
        values[j] /= total;
    }
}

/* How far the probabilities move in all if the coefficient is set to 0. */
static double shift_without(const study *self, size_t options, double coefficient, const double *gains)
{
    double shift = 0;
    for (size_t j = 0; j < options; j++) {
        self->without[j] = self->utilities[j] - coefficient * gains[j];
    }
    choose(options, self->without);
    for (size_t j = 0; j < options; j++) {
        shift += fabs(self->without[j] - self->chances[j]);
    }
    return shift;
}

static void add_actor(const study *self, size_t options, tally *t)
{
    for (size_t j = 0; j < options; j++) {
        self->utilities[j] = 0;
        for (size_t k = 0; k < t->count; k++) {
            self->utilities[j] += t->coefficients[k] * self->gains[k * self->stride + j];
        }
        self->chances[j] = self->utilities[j];
    }
    choose(options, self->chances);
    double shifts[TW_MOST_EFFECTS];
    double total = 0;
    for (size_t k = 0; k < t->count; k++) {
        const double *gains = self->gains + k * self->stride;
        shifts[k] = t->coefficients[k] != 0 ? shift_without(self, options, t->coefficients[k], gains) : 0;
        total += shifts[k];
        t->sums[k][SHIFT] += shifts[k];
        t->sums[k][SPREAD] += gsl_stats_variance(gains, 1, options);
    }
    /* Rounding must not be shared out as if it were an effect. */
    const bool swayed = total > 1e-12;
    for (size_t k = 0; swayed && k < t->count; k++) {
        t->sums[k][SHARE] += shifts[k] / total;
    }
    double entropy = 0;
    for (size_t j = 0; j < options; j++) {
        entropy -= self->chances[j] > 0 ? self->chances[j] * log(self->chances[j]) : 0;
    }
    t->certainty += 1 - entropy / log((double)options);
    t->choosers++;
    t->swayed += swayed;
}

static tw_status weigh_variable(const study *self, size_t v, size_t p)
{
    const tw_saom *model = self->model;
    const tw_period *period = &model->panel.periods[p];
    tally t = {0};
    for (size_t k = model->firsts[v]; k < model->firsts[v + 1]; k++) {
        if (model->effects[k].function != TW_RATE && tw_effect_counts_in(&model->effects[k], p)) {
            t.effects[t.count] = &model->effects[k];
            t.coefficients[t.count++] = self->fit->estimates[k];
        }
    }
    for (tw_node ego = 0; ego < period->actors; ego++) {
        const size_t options =
            period->present == NULL || period->present[ego]
                ? tw_walker_options(self->walker, v, ego, t.effects, t.count, self->stride, self->gains)
                : 0;
        if (options > 1) {
            add_actor(self, options, &t);
        }
        TW_CHECK(tw_run_poll(self->run, 0));
    }
    for (size_t k = 0; k < t.count; k++) {
        const size_t row = self->first_rows[t.effects[k] - model->effects] + p;
        self->columns[SHARE][row] = t.swayed > 0 ? t.sums[k][SHARE] / t.swayed : NAN;
        self->columns[SHIFT][row] = t.choosers > 0 ? t.sums[k][SHIFT] / t.choosers : NAN;
        self->columns[SPREAD][row] = t.choosers > 0 ? sqrt(t.sums[k][SPREAD] / t.choosers) : NAN;
    }
    self->certainties[v * model->panel.period_count + p] = t.choosers > 0 ? t.certainty / t.choosers : NAN;
    return TW_OK;
}

/* A table with a row for each name and period. `terms` may be NULL. */
static tw_status add_table(tw_result *result, const char *name, const char *const *variables,
                           const char *const *terms, size_t count, size_t periods, tw_table **out)
{
    const char *const *sources[] = {variables, terms};
    double *numbers = NULL;
    TW_CHECK(tw_result_add_table(result, name, count * periods, out));
    for (size_t c = 0; c < TW_COUNT(sources) && sources[c] != NULL; c++) {
        const char **cells = NULL;
        TW_CHECK(tw_table_add_texts(*out, c == 0 ? "variable" : "term", &cells));
        for (size_t row = 0; row < (*out)->rows; row++) {
            TW_CHECK(tw_printf(&result->arena, &cells[row], "%s", sources[c][row / periods]));
        }
    }
    TW_CHECK(tw_table_add_numbers(*out, "period", TW_INTEGER, &numbers));
    for (size_t row = 0; row < (*out)->rows; row++) {
        numbers[row] = (double)(row % periods) + 1;
    }
    return TW_OK;
}

static tw_status add_tables(study *self, tw_result *result)
{
    static const char *const names[FIGURES] = {"share", "shift", "spread"};
    const tw_saom *model = self->model;
    const tw_panel *panel = &model->panel;
    const char *variables[TW_MOST_EFFECTS] = {0};
    const char *terms[TW_MOST_EFFECTS] = {0};
    tw_table *table = NULL;
    size_t count = 0;
    for (size_t k = 0; k < model->count; k++) {
        self->first_rows[k] = count * panel->period_count;
        variables[count] = panel->variables[model->effects[k].variable].name;
        terms[count] = model->names[k];
        count += model->effects[k].function != TW_RATE;
    }
    TW_CHECK(add_table(result, "importance", variables, terms, count, panel->period_count, &table));
    for (size_t c = 0; c < FIGURES; c++) {
        TW_CHECK(tw_table_add_numbers(table, names[c], TW_REAL, &self->columns[c]));
        memset(self->columns[c], 0, table->rows * sizeof(double));
    }
    for (size_t v = 0; v < panel->dependents; v++) {
        variables[v] = panel->variables[v].name;
    }
    TW_CHECK(add_table(result, "certainty", variables, NULL, panel->dependents, panel->period_count, &table));
    return tw_table_add_numbers(table, "certainty", TW_REAL, &self->certainties);
}

tw_status tw_saom_importance(const tw_saom *model, const tw_fit *fit, tw_run *run, tw_result *result)
{
    const tw_panel *panel = &model->panel;
    tw_status status = TW_OK;
    tw_arena arena = {0};
    study self = {.model = model, .fit = fit, .run = run};
    for (const tw_period *period = panel->periods; period < panel->periods + panel->period_count; period++) {
        self.stride = (size_t)period->nodes + 1 > self.stride ? (size_t)period->nodes + 1 : self.stride;
    }
    TW_TRY(TW_NEW(&arena, self.gains, model->count * self.stride));
    TW_TRY(TW_NEW(&arena, self.utilities, self.stride));
    TW_TRY(TW_NEW(&arena, self.chances, self.stride));
    TW_TRY(TW_NEW(&arena, self.without, self.stride));
    TW_TRY(add_tables(&self, result));
    TW_TRY(tw_walker_new(model, run, &self.walker));
    for (size_t p = 0; p < panel->period_count; p++) {
        TW_TRY(tw_walker_begin(self.walker, p));
        for (size_t v = 0; v < panel->dependents; v++) {
            TW_TRY(weigh_variable(&self, v, p));
        }
    }
    if (model->spec.model_type > TW_FORCED) {
        status =
            tw_result_add_note(result, "Importance is worked out as if one actor decided on an undirected "
                                       "tie, as under model type 2.");
    }
done:
    tw_walker_free(self.walker);
    tw_arena_free(&arena);
    return status;
}
