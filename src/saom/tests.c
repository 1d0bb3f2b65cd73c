#include "saom/tests.h"

#include <math.h>

#include "base/algebra.h"
#include "expr/expr.h"
#include "infer/hypothesis.h"
#include "infer/score_type.h"

/* The joint test takes time with the cube of their number. */
enum { MOST_DUMMIES = 2000 };

typedef struct {
    tw_arena arena;
    const tw_saom *model;
    const tw_saom_fit *fit;
    tw_score_plan plan;
    tw_score_row *tested;
    size_t *effects; /* that have a row of the table, and the first blocks. The joint test's comes next */
    size_t count;
    double runs;
} study;

static tw_status open_study(study *self, bool with_rates, size_t rows, size_t blocks)
{
    const tw_saom *model = self->model;
    const size_t dependents = model->panel.dependents;
    const size_t rates = with_rates ? model->panel.period_count * dependents : 0;
    tw_score_row *estimated = NULL;
    TW_CHECK(TW_NEW(&self->arena, estimated, model->count + rates));
    for (size_t k = 0; k < model->count; k++) {
        if (self->fit->effects.roles[k] == TW_ESTIMATED) {
            estimated[self->plan.free_count++] = (tw_score_row){k, TW_ALL_PARTS};
        }
    }
    for (size_t r = 0; r < rates; r++) {
        if (r % dependents != self->fit->conditional && self->fit->rates[r] > 0 &&
            !tw_saom_rate_is_fixed(self->fit, r)) {
            estimated[self->plan.free_count++] =
                (tw_score_row){model->count + r % dependents, r / dependents};
        }
    }
    TW_CHECK(TW_NEW(&self->arena, self->tested, rows));
    TW_CHECK(TW_NEW(&self->arena, self->effects, model->count));
    self->plan.free = estimated;
    self->plan.tested = self->tested;
    return TW_NEW(&self->arena, self->plan.blocks, blocks);
}

static void add_block(study *self, size_t first, size_t count, bool aside)
{
    self->plan.blocks[self->plan.block_count++] =
        (tw_score_block){.first = first, .count = count, .aside = aside};
}

static tw_status simulate(study *self, size_t runs, tw_run *run, tw_error *err)
{
    tw_status status = TW_OK;
    const tw_saom_fit *fit = self->fit;
    tw_saom_process process = {0};
    double *coefficients = NULL;
    TW_TRY(tw_saom_coefficients(&self->arena, self->model, fit->effects.estimates, fit->rates,
                                fit->conditional, &coefficients));
    TW_TRY(tw_saom_process_open(&self->arena, self->model, fit->conditional, run, &process));
    const tw_score_effort effort = {coefficients, fit->moments, fit->moment_runs, runs};
    status = tw_score_simulate(&process.process, &self->plan, &effort, run, &self->runs, err);
done:
    tw_saom_process_close(&process);
    return status;
}

static tw_status write_tests(const study *self, const char *name, const char *why_blank, tw_result *result)
{
    tw_test_table tests = {0};
    double *one_sided = NULL;
    TW_CHECK(tw_test_table_add(result, name, self->count + 1, &tests));
    TW_CHECK(tw_table_add_numbers(tests.table, "one_sided", TW_REAL, &one_sided));
    for (size_t row = 0; row <= self->count; row++) {
        const tw_score_block *block = &self->plan.blocks[row];
        if (block->df > 0) {
            tw_test_table_set(&tests, row, block->chi2, block->df, block->mc_error);
        }
        if (row < self->count) {
            one_sided[row] = block->one_sided;
            TW_CHECK(
                tw_printf(&result->arena, &tests.terms[row], "%s", self->model->names[self->effects[row]]));
            TW_CHECK(block->df > 0
                         ? TW_OK
                         : tw_result_add_note(result, "'%s' has no test: %s.", tests.terms[row], why_blank));
        }
    }
    return TW_OK;
}

static const char DETERMINED[] =
    "under the fit its statistic is constant, or a combination of the estimated ones";

/* `effects` NULL takes those with test(). */
static tw_status test_effects(study *self, const size_t *effects, size_t count, size_t runs, tw_run *run,
                              tw_error *err)
{
    TW_CHECK(open_study(self, true, count, count + 1));
    for (size_t k = 0; self->count < count; k++) {
        if (effects != NULL || self->fit->effects.roles[k] == TW_TESTED) {
            self->effects[self->count] = effects != NULL ? effects[k] : k;
            self->tested[self->count] = (tw_score_row){self->effects[self->count], TW_ALL_PARTS};
            add_block(self, self->count++, 1, false);
        }
    }
    self->plan.tested_count = count;
    add_block(self, 0, count, false);
    return simulate(self, runs, run, err);
}

tw_status tw_saom_score_tests(const tw_saom *model, const tw_saom_fit *fit, tw_run *run, tw_result *result,
                              tw_error *err)
{
    const size_t count = tw_fit_count(&fit->effects, TW_TESTED);
    if (count == 0) {
        return TW_OK;
    }
    tw_status status = TW_OK;
    study self = {.model = model, .fit = fit};
    TW_TRY(test_effects(&self, NULL, count, 0, run, err));
    status = write_tests(&self, "score_tests", DETERMINED, result);
done:
    tw_arena_free(&self.arena);
    return status;
}

tw_status tw_saom_test_effects(const tw_saom *model, const tw_saom_fit *fit, const size_t *effects,
                               size_t count, size_t runs, tw_run *run, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    study self = {.model = model, .fit = fit};
    TW_TRY(test_effects(&self, effects, count, runs, run, err));
    TW_TRY(tw_result_add_number(result, "nsim", TW_INTEGER, self.runs));
    status = write_tests(&self, "tests", DETERMINED, result);
done:
    tw_arena_free(&self.arena);
    return status;
}

static size_t periods_of(const tw_saom *model, size_t effect)
{
    size_t count = 0;
    for (size_t p = 0; p < model->panel.period_count; p++) {
        count += tw_effect_counts_in(&model->effects[effect], p);
    }
    return count;
}

/* The dummies of each effect's periods after its first, and past all of them those of the first periods,
 * which are only tested alone. */
static tw_status plan_dummies(study *self, tw_error *err)
{
    const tw_saom *model = self->model;
    const size_t most = model->count * model->panel.period_count;
    size_t later = 0;
    TW_CHECK(open_study(self, false, most, most + model->count + 1));
    for (size_t k = 0; k < model->count; k++) {
        if (self->fit->effects.roles[k] == TW_ESTIMATED && periods_of(model, k) > 1) {
            self->effects[self->count++] = k;
            add_block(self, later, periods_of(model, k) - 1, false);
            later += periods_of(model, k) - 1;
        }
    }
    if (later == 0) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "--time needs an estimated effect that counts in two or more periods, so at least three "
            "waves or two groups.");
    }
    if (later > MOST_DUMMIES) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "--time would test %zu period dummies, and the limit is %d. Fit the groups with --each and "
            "compare them with `tiewise meta`.",
            later, MOST_DUMMIES);
    }
    add_block(self, 0, later, false);
    self->plan.tested_count = later + self->count;
    for (size_t e = 0; e < self->count; e++) {
        for (size_t p = 0, seen = 0; p < model->panel.period_count; p++) {
            if (tw_effect_counts_in(&model->effects[self->effects[e]], p)) {
                const size_t place = seen == 0 ? later + e : self->plan.blocks[e].first + seen - 1;
                self->tested[place] = (tw_score_row){self->effects[e], p};
                add_block(self, place, 1, true);
                seen++;
            }
        }
    }
    return TW_OK;
}

/* As it is typed in a formula. */
static tw_status name_dummy(tw_arena *arena, const tw_effect *effect, size_t period, const char **out)
{
    if (effect->periods == NULL) {
        return tw_printf(arena, out, "period(%s, %zu)", effect->source, period + 1);
    }
    tw_error unused;
    const tw_expr *call = NULL;
    TW_CHECK(tw_expr_parse(arena, effect->source, &call, &unused));
    TW_CHECK(tw_expr_source(arena, &call->operands[0], out));
    return tw_printf(arena, out, "period(%s, %zu)", *out, period + 1);
}

static tw_status write_periods(const study *self, tw_result *result)
{
    const tw_score_block *blocks = self->plan.blocks + self->count + 1;
    tw_table *table = NULL;
    const char **terms = NULL;
    const char **dummies = NULL;
    double *periods = NULL;
    double *one_sided = NULL;
    double *p = NULL;
    TW_CHECK(tw_result_add_table(result, "periods", self->plan.tested_count, &table));
    TW_CHECK(tw_table_add_texts(table, "term", &terms));
    TW_CHECK(tw_table_add_numbers(table, "period", TW_INTEGER, &periods));
    TW_CHECK(tw_table_add_numbers(table, "one_sided", TW_REAL, &one_sided));
    TW_CHECK(tw_table_add_numbers(table, "p", TW_REAL, &p));
    TW_CHECK(tw_table_add_texts(table, "dummy", &dummies));
    for (size_t row = 0; row < table->rows; row++) {
        const tw_score_row dummy = self->tested[blocks[row].first];
        TW_CHECK(tw_printf(&result->arena, &terms[row], "%s", self->model->names[dummy.statistic]));
        TW_CHECK(
            name_dummy(&result->arena, &self->model->effects[dummy.statistic], dummy.part, &dummies[row]));
        periods[row] = (double)dummy.part + 1;
        one_sided[row] = blocks[row].one_sided;
        p[row] = tw_two_sided_p(one_sided[row]);
    }
    return TW_OK;
}

tw_status tw_saom_test_time(const tw_saom *model, const tw_saom_fit *fit, size_t runs, tw_run *run,
                            tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    study self = {.model = model, .fit = fit};
    TW_TRY(plan_dummies(&self, err));
    TW_TRY(simulate(&self, runs, run, err));
    TW_TRY(tw_result_add_number(result, "nsim", TW_INTEGER, self.runs));
    TW_TRY(write_tests(&self, "tests",
                       "the model already lets it differ between all the periods in which it can vary",
                       result));
    status = write_periods(&self, result);
done:
    tw_arena_free(&self.arena);
    return status;
}
