/* An actor-oriented fit to a result and back. Saved files hold these names, so they must not change. */
#include <math.h>

#include "base/text.h"
#include "saom/estimate.h"

/* Rows go by variable, and a fit's rates by period. */
static size_t rate_place(const tw_panel *panel, size_t row)
{
    return row % panel->period_count * panel->dependents + row / panel->period_count;
}

tw_status tw_saom_add_rate_table(const tw_saom *model, tw_result *result, tw_table **out)
{
    const tw_panel *panel = &model->panel;
    const char **variables = NULL;
    const char **groups = NULL;
    double *periods = NULL;
    TW_CHECK(tw_result_add_table(result, "rates", panel->period_count * panel->dependents, out));
    TW_CHECK(tw_table_add_texts(*out, "variable", &variables));
    TW_CHECK(tw_table_add_numbers(*out, "period", TW_INTEGER, &periods));
    TW_CHECK(panel->data->group_count > 0 ? tw_table_add_texts(*out, "group", &groups) : TW_OK);
    for (size_t row = 0; row < (*out)->rows; row++) {
        const size_t period = row % panel->period_count;
        periods[row] = (double)period + 1;
        TW_CHECK(tw_printf(&result->arena, &variables[row], "%s",
                           panel->variables[row / panel->period_count].name));
        TW_CHECK(groups != NULL ? tw_printf(&result->arena, &groups[row], "%s",
                                            panel->data->group_names[panel->periods[period].group])
                                : TW_OK);
    }
    return TW_OK;
}

static const char *const RATE_COLUMNS[] = {"estimate", "std_error", "t_ratio"};

/* A conditional fit reports the time taken, which is the square of the basic rate if pairs meet. */
static bool is_squared(const tw_saom *model, const tw_saom_fit *fit, size_t place)
{
    return place % model->panel.dependents == fit->conditional &&
           tw_saom_rate_power(model, fit->conditional) == 2;
}

/* What squaring a rate multiplies a column by. */
static double squaring(size_t column, double rate)
{
    return (double)(column + 1) * rate;
}

static tw_status write_fixed(const tw_panel *panel, const tw_saom_fit *fit, tw_table *table)
{
    double *cells = NULL;
    TW_CHECK(tw_table_add_numbers(table, "fixed", TW_LOGICAL, &cells));
    for (size_t row = 0; row < table->rows; row++) {
        cells[row] = tw_saom_rate_is_fixed(fit, rate_place(panel, row));
    }
    return TW_OK;
}

/* The column is there only if some rate was fixed. */
static tw_status read_fixed(tw_arena *arena, const tw_panel *panel, const tw_table *table, tw_saom_fit *fit,
                            tw_error *err)
{
    const tw_column *column = tw_table_find(table, "fixed");
    double *rates = NULL;
    if (column == NULL || column->type == TW_TEXT) {
        return column == NULL ? TW_OK : tw_fit_damaged(err, "rates");
    }
    TW_CHECK(TW_NEW(arena, rates, table->rows));
    for (size_t row = 0; row < table->rows; row++) {
        const size_t place = rate_place(panel, row);
        rates[place] = column->numbers[row] == 1 ? fit->rates[place] : NAN;
    }
    fit->fixed_rates = rates;
    return TW_OK;
}

tw_status tw_saom_fit_write(const tw_saom *model, const tw_saom_fit *fit, tw_result *result)
{
    const bool conditional = fit->conditional != TW_UNCONDITIONAL;
    const double *sources[] = {fit->rates, fit->rate_errors, fit->rate_t_ratios};
    tw_table *table = NULL;
    TW_CHECK(tw_fit_write(&fit->effects, result));
    TW_CHECK(tw_result_add_text(result, "conditional",
                                conditional ? model->panel.variables[fit->conditional].name : NULL));
    TW_CHECK(tw_result_add_number(result, "max_convergence", TW_REAL, fit->max_convergence));
    TW_CHECK(tw_result_add_number(result, "runs", TW_INTEGER, (double)fit->runs));
    TW_CHECK(tw_saom_add_rate_table(model, result, &table));
    for (size_t c = 0; c < TW_COUNT(RATE_COLUMNS); c++) {
        double *cells = NULL;
        TW_CHECK(tw_table_add_numbers(table, RATE_COLUMNS[c], TW_REAL, &cells));
        for (size_t row = 0; row < table->rows; row++) {
            const size_t place = rate_place(&model->panel, row);
            cells[row] =
                sources[c][place] * (is_squared(model, fit, place) ? squaring(c, fit->rates[place]) : 1);
        }
    }
    return fit->fixed_rates != NULL ? write_fixed(&model->panel, fit, table) : TW_OK;
}

tw_status tw_saom_fit_read(tw_arena *arena, const tw_saom *model, const tw_result *result, tw_saom_fit *out,
                           tw_error *err)
{
    const tw_panel *panel = &model->panel;
    const tw_table *table = tw_result_get_table(result, "rates");
    const char *conditional = tw_result_get_text(result, "conditional");
    const double runs = tw_result_get_number(result, "runs");
    tw_saom_fit fit = {.max_convergence = tw_result_get_number(result, "max_convergence"),
                       .conditional = TW_UNCONDITIONAL};
    double **targets[] = {&fit.rates, &fit.rate_errors, &fit.rate_t_ratios};
    TW_CHECK(tw_fit_read(arena, result, &fit.effects, err));
    TW_CHECK(runs >= 1 && runs <= INT32_MAX ? TW_OK : tw_fit_damaged(err, "runs"));
    fit.runs = (size_t)runs;
    if (conditional != NULL && tw_saom_conditioning(model, conditional, &fit.conditional, err) != TW_OK) {
        return tw_fit_damaged(err, "conditional");
    }
    bool sound = fit.effects.count == model->count && fit.effects.method == TW_MOMENTS;
    for (size_t k = 0; sound && k < model->count; k++) {
        sound = isfinite(fit.effects.estimates[k]) && fit.effects.roles[k] == model->effects[k].role;
    }
    TW_CHECK(sound ? TW_OK : tw_fit_damaged(err, "coefficients"));
    for (size_t c = 0; c < TW_COUNT(RATE_COLUMNS); c++) {
        const tw_column *column = tw_table_find(table, RATE_COLUMNS[c]);
        if (column == NULL || column->type == TW_TEXT ||
            table->rows != panel->period_count * panel->dependents) {
            return tw_fit_damaged(err, "rates");
        }
        TW_CHECK(TW_NEW(arena, *targets[c], table->rows));
        for (size_t row = 0; row < table->rows; row++) {
            const double value = column->numbers[row];
            TW_CHECK(c > 0 || (value >= 0 && isfinite(value)) ? TW_OK : tw_fit_damaged(err, "rates"));
            const size_t place = rate_place(panel, row);
            (*targets[c])[place] = value;
            if (is_squared(model, &fit, place)) {
                (*targets[c])[place] = c == 0 ? sqrt(value) : value / squaring(c, fit.rates[place]);
            }
        }
    }
    TW_CHECK(read_fixed(arena, panel, table, &fit, err));
    *out = fit;
    return TW_OK;
}
