/* A saved actor-oriented fit with its basic rates as coefficients. It needs no data. */
#include <math.h>
#include <string.h>

#include "commands/saved_fit.h"
#include "infer/verdict.h"
#include "saom/model.h"
#include "table/cells.h"

typedef struct {
    size_t count;
    const char *const *variables;
    const double *estimates, *errors, *t_ratios;
    const double *fixed; /* NULL if none was */
} rate_rows;

static bool read_rates(const tw_result *result, rate_rows *out)
{
    const tw_table *table = tw_result_get_table(result, "rates");
    *out = (rate_rows){table != NULL ? table->rows : 0,     tw_table_texts(table, "variable"),
                       tw_table_numbers(table, "estimate"), tw_table_numbers(table, "std_error"),
                       tw_table_numbers(table, "t_ratio"),  tw_table_numbers(table, "fixed")};
    if (table == NULL || out->variables == NULL || out->estimates == NULL || out->errors == NULL ||
        out->t_ratios == NULL) {
        return false;
    }
    bool sound = table->rows > 0 && table->rows <= (size_t)TW_MOST_PERIODS * TW_MOST_DEPENDENTS;
    for (size_t r = 0; r < table->rows; r++) {
        sound &= out->variables[r] != NULL && out->estimates[r] >= 0 && out->estimates[r] < INFINITY;
    }
    return sound;
}

static bool is_effect_on(const char *name, const char *variable)
{
    return strncmp(name, variable, strlen(variable)) == 0 && name[strlen(variable)] == '.';
}

static void copy_effects(const tw_fit *fit, const size_t *places, const char **names, tw_fit *out)
{
    for (size_t k = 0; k < fit->count; k++) {
        const size_t row = places[k];
        names[row] = fit->names[k];
        out->roles[row] = fit->roles[k];
        out->estimates[row] = fit->estimates[k];
        out->mc_errors[row] = fit->mc_errors[k];
        out->observed[row] = fit->observed[k];
        out->t_ratios[row] = fit->t_ratios[k];
        for (size_t other = 0; other < fit->count; other++) {
            out->covariance[row * out->count + places[other]] = fit->covariance[k * fit->count + other];
        }
    }
}

tw_status tw_saved_fit_with_rates(tw_arena *arena, const tw_saved_fit *saved, tw_fit *out, tw_error *err)
{
    const tw_fit *fit = &saved->fit;
    rate_rows rates = {0};
    const char **names = NULL;
    size_t *places = NULL;
    if (saved->kind != TW_OR_SAOM) {
        *out = *fit;
        return TW_OK;
    }
    if (!read_rates(saved->result, &rates)) {
        (void)tw_fit_damaged(err, "rates");
        tw_error_prepend(err, "%s: ", saved->path);
        return TW_BAD_INPUT;
    }
    TW_CHECK(TW_NEW(arena, names, fit->count + rates.count));
    TW_CHECK(TW_NEW(arena, places, fit->count));
    TW_CHECK(tw_fit_new(arena, fit->count + rates.count, names, out));
    TW_CHECK(TW_NEW(arena, out->is_rate, out->count));
    out->method = fit->method;
    out->converged = fit->converged;
    for (size_t r = 0, k = 0, row = 0, period = 1; r < rates.count; r++, period++) {
        TW_CHECK(tw_printf(arena, &names[row], "%s.rate.period%zu", rates.variables[r], period));
        out->is_rate[row] = true;
        out->roles[row] =
            rates.estimates[r] > 0 && (rates.fixed == NULL || rates.fixed[r] != 1) ? TW_ESTIMATED : TW_OFFSET;
        out->estimates[row] = rates.estimates[r];
        out->covariance[row * (out->count + 1)] = rates.errors[r] * rates.errors[r];
        out->t_ratios[row++] = rates.t_ratios[r];
        const bool last = r + 1 == rates.count;
        if (last || strcmp(rates.variables[r], rates.variables[r + 1]) != 0) {
            while (k < fit->count && (last || is_effect_on(fit->names[k], rates.variables[r]))) {
                places[k++] = row++;
            }
            period = 0;
        }
    }
    copy_effects(fit, places, names, out);
    return TW_OK;
}

tw_status tw_saved_fit_verdict(tw_arena *arena, const tw_saved_fit *saved, const tw_fit *fit,
                               const char **out)
{
    return saved->kind == TW_OR_SAOM
               ? tw_moments_verdict(arena, fit, tw_result_get_number(saved->result, "max_convergence"),
                                    tw_result_get_number(saved->result, "runs"), out)
               : tw_fit_verdict(arena, fit, out);
}
