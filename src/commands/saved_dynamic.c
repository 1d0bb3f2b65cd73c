/* Saved files hold these names, so they must not change. */
#include "commands/saved_dynamic.h"

#include <math.h>

#include "table/cells.h"

static const char *const RULE_NAMES[] = {"start", "step"};

/* Beyond these a run would never finish: only a damaged file has them. */
static const double LONGEST_BURN_IN = 1e7, HIGHEST_CLOSING = 1e6;

static tw_status write_dissolution(const tw_durations *durations, tw_result *result)
{
    static const tw_heading headings[] = {{"duration", TW_REAL}, {"crude", TW_REAL}, {"adjusted", TW_REAL}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "dissolution", durations->model->count, &table));
    TW_CHECK(tw_table_copy_texts(table, "term", durations->model->names));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t k = 0; k < table->rows; k++) {
        tw_table_set_row(table, k,
                         (double[]){durations->means[k], tw_durations_coefficient(durations, k, TW_CRUDE),
                                    tw_durations_coefficient(durations, k, TW_ADJUSTED)});
    }
    return TW_OK;
}

static tw_status write_effort(const tw_dynamic *model, tw_result *result)
{
    static const tw_heading headings[] = {
        {"boost", TW_REAL}, {"closing", TW_REAL}, {"sweeps", TW_INTEGER}, {"by_degree", TW_LOGICAL}};
    const tw_effort efforts[] = {model->start.effort, model->step.effort};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "effort", TW_COUNT(efforts), &table));
    table->detail = true;
    TW_CHECK(tw_table_copy_texts(table, "rule", RULE_NAMES));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t row = 0; row < table->rows; row++) {
        tw_table_set_row(table, row,
                         (double[]){efforts[row].boost, efforts[row].closing, efforts[row].sweeps,
                                    efforts[row].by_degree});
    }
    return TW_OK;
}

tw_status tw_saved_dynamic_write(const tw_dynamic_fit *fit, const double *targets, const char *dissolution,
                                 tw_result *result)
{
    const tw_dynamic *model = &fit->model;
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_text(result, "dissolution_formula", dissolution));
    TW_CHECK(tw_result_add_number(result, "departure_rate", TW_REAL, model->durations.departure_rate));
    TW_CHECK(tw_result_add_number(result, "burn_in", TW_INTEGER, (double)model->burn_in));
    TW_CHECK(write_dissolution(&model->durations, result));
    TW_CHECK(tw_result_add_table(result, "statistics", fit->fit.count, &table));
    TW_CHECK(tw_table_copy_texts(table, "term", fit->fit.names));
    TW_CHECK(tw_table_copy_numbers(table, "target", TW_REAL, targets));
    TW_CHECK(tw_table_copy_numbers(table, "simulated", TW_REAL, fit->simulated));
    TW_CHECK(tw_table_copy_numbers(table, "std_error", TW_REAL, fit->simulated_errors));
    TW_CHECK(tw_table_copy_numbers(table, "cross_sectional", TW_REAL, model->start.coefficients));
    return write_effort(model, result);
}

/* NULL unless it is there, with that many numbers. */
static const double *find_numbers(const tw_result *result, const char *table_name, const char *name,
                                  size_t rows)
{
    const tw_table *table = tw_result_get_table(result, table_name);
    return table != NULL && table->rows == rows ? tw_table_numbers(table, name) : NULL;
}

const double *tw_saved_cross_section(const tw_saved_fit *saved)
{
    const double *coefficients =
        find_numbers(saved->result, "statistics", "cross_sectional", saved->fit.count);
    for (size_t k = 0; coefficients != NULL && k < saved->fit.count; k++) {
        coefficients = isnan(coefficients[k]) ? NULL : coefficients;
    }
    return coefficients;
}

static tw_status read_effort(const tw_result *result, tw_dynamic *model, tw_error *err)
{
    tw_effort *efforts[] = {&model->start.effort, &model->step.effort};
    const double *boosts = find_numbers(result, "effort", "boost", TW_COUNT(efforts));
    const double *closings = find_numbers(result, "effort", "closing", TW_COUNT(efforts));
    const double *sweeps = find_numbers(result, "effort", "sweeps", TW_COUNT(efforts));
    const double *by_degree = find_numbers(result, "effort", "by_degree", TW_COUNT(efforts)); /* optional */
    for (size_t row = 0; row < TW_COUNT(efforts); row++) {
        if (boosts == NULL || closings == NULL || sweeps == NULL ||
            !(boosts[row] > 0 && isfinite(boosts[row])) ||
            !(closings[row] >= 0 && closings[row] <= (model->formation->shapes != 0 ? HIGHEST_CLOSING : 0)) ||
            !(sweeps[row] >= 1 && sweeps[row] <= TW_MOST_SWEEPS)) {
            return tw_fit_damaged(err, "effort");
        }
        *efforts[row] = (tw_effort){boosts[row], closings[row], (int)sweeps[row],
                                    by_degree != NULL && by_degree[row] == 1};
    }
    return TW_OK;
}

static tw_status read_durations(tw_arena *arena, const tw_result *result, const tw_view *view,
                                tw_durations *out, tw_error *err)
{
    const char *formula = tw_result_get_text(result, "dissolution_formula");
    TW_CHECK(formula != NULL ? TW_OK : tw_fit_damaged(err, "dissolution_formula"));
    TW_CHECK(tw_durations_model(arena, view, formula, &out->model, err));
    out->departure_rate = tw_result_get_number(result, "departure_rate");
    out->means = find_numbers(result, "dissolution", "duration", out->model->count);
    return out->means != NULL ? tw_durations_check(out, out->model->count, err)
                              : tw_fit_damaged(err, "dissolution");
}

tw_status tw_saved_dynamic_bind(tw_arena *arena, tw_saved_fit *saved, tw_error *err)
{
    const tw_result *result = saved->result;
    tw_model *formation = NULL;
    tw_dynamic *model = NULL;
    tw_durations durations;
    size_t edges = 0;
    TW_CHECK(TW_NEW(arena, formation, 1));
    *formation = *saved->model;
    formation->view.ties = formation->view.missing = (tw_ties){0};
    TW_CHECK(tw_dynamic_find_edges(formation, &edges, err));
    TW_CHECK(read_durations(arena, result, &formation->view, &durations, err));
    const double *targets = find_numbers(result, "statistics", "target", formation->count);
    const double burn_in = tw_result_get_number(result, "burn_in");
    const double dyads = (double)tw_frame_dyads(formation->view.frame);
    TW_CHECK(targets != NULL && targets[edges] >= 0 && targets[edges] <= dyads
                 ? TW_OK
                 : tw_fit_damaged(err, "target"));
    TW_CHECK(burn_in >= 0 && burn_in <= LONGEST_BURN_IN ? TW_OK : tw_fit_damaged(err, "burn_in"));
    TW_CHECK(TW_NEW(arena, model, 1));
    TW_CHECK(tw_dynamic_new(arena, formation, durations, targets[edges], model, err));
    model->burn_in = (int64_t)burn_in;
    model->step.coefficients = saved->fit.estimates;
    model->start.coefficients = tw_saved_cross_section(saved);
    TW_CHECK(model->start.coefficients != NULL ? read_effort(result, model, err)
                                               : tw_fit_damaged(err, "cross_sectional"));
    saved->dynamic = model;
    return TW_OK;
}

tw_status tw_saved_dynamic_open(const tw_request *request, const char *path, tw_saved_dynamic *out,
                                tw_error *err)
{
    const unsigned needs = TW_NEEDS_CONVERGED | TW_NEEDS_DATA | TW_OR_NETEST | TW_NO_ERGM;
    tw_saved_fit saved = {0};
    const tw_status status = tw_saved_fit_open(request, path, needs, &saved, err);
    *out = (tw_saved_dynamic){path, saved.result, saved.dynamic, NULL};
    TW_CHECK(status);
    out->targets = find_numbers(saved.result, "statistics", "target", saved.fit.count);
    return TW_OK;
}

void tw_saved_dynamic_close(tw_saved_dynamic *saved)
{
    tw_result_destroy(saved->result);
    *saved = (tw_saved_dynamic){0};
}
