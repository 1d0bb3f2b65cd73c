#include "report/model_table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/algebra.h"
#include "base/index.h"
#include "report/model_grid.h"

static int stars_of_threshold(const tw_model_table *table, size_t rank)
{
    const size_t starred = table->threshold_count < 3 ? table->threshold_count : 3;
    return rank < starred ? (int)(starred - rank) : TW_DOT;
}

static int stars_of(const tw_model_table *table, double p)
{
    for (size_t rank = 0; rank < table->threshold_count; rank++) {
        if (p < table->thresholds[rank]) {
            return stars_of_threshold(table, rank);
        }
    }
    return 0;
}

/* As R prints a number: with an exponent where that is shorter. */
static tw_status name_threshold(tw_arena *arena, double value, const char **out)
{
    char scientific[32];
    int decimals = -1;
    do {
        (void)snprintf(scientific, sizeof scientific, "%.*e", ++decimals, value);
    } while (decimals < 14 && strtod(scientific, NULL) != value);
    const int exponent = (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
    TW_CHECK(tw_printf(arena, out, "%.*f", decimals - exponent, value));
    return strlen(*out) <= strlen(scientific) ? TW_OK : tw_printf(arena, out, "%s", scientific);
}

/* Fills the cell and the one below it. */
static tw_status fill_coefficient(tw_arena *arena, const tw_model_table *table, tw_table_format format,
                                  const tw_fit *fit, size_t k, tw_grid_cell *cell)
{
    tw_grid_cell *below = cell + table->count + 1;
    const double estimate = fit->estimates[k];
    const bool offset = fit->roles[k] == TW_OFFSET || fit->roles[k] == TW_TESTED;
    if (isinf(estimate)) {
        *cell = (tw_grid_cell){estimate < 0 ? "-Inf" : "Inf", .infinite = estimate < 0 ? -1 : 1};
    } else {
        TW_CHECK(tw_printf(arena, &cell->text, "%.*f", table->digits, estimate == 0 ? 0 : estimate));
    }
    if (offset && format > TW_TABLE_HTML) {
        below->text = "(fixed)";
        return TW_OK;
    }
    const double error = offset && fit->method != TW_MOMENTS ? 0 : tw_fit_std_error(fit, k);
    if (!isfinite(estimate) || !isfinite(error)) {
        return TW_OK;
    }
    if (fit->is_rate == NULL || !fit->is_rate[k]) {
        cell->stars = stars_of(table, tw_two_sided_p(estimate / error));
    }
    return tw_printf(arena, &below->text, "(%.*f)", table->digits, error);
}

static tw_status fill_measures(tw_arena *arena, const tw_model_table *table, tw_grid *grid)
{
    static const char *const names[TW_MEASURE_ROWS] = {"AIC", "BIC", "Log Likelihood",
                                                       "Overall convergence ratio"};
    for (size_t m = 0; m < TW_MEASURE_ROWS; m++) {
        tw_grid_cell *row = grid->cells + grid->rows * grid->columns;
        for (size_t c = 0; c < table->count; c++) {
            const double value = table->columns[c].measures[m];
            if (isfinite(value)) {
                row[0].text = names[m];
                TW_CHECK(tw_printf(arena, &row[c + 1].text, "%.*f", table->digits, value == 0 ? 0 : value));
            }
        }
        grid->rows += row[0].text != NULL;
    }
    return TW_OK;
}

static bool is_pseudo_likelihood(const tw_fit *fit)
{
    return fit->method == TW_MPLE;
}

static bool is_contrastive(const tw_fit *fit)
{
    return fit->method == TW_CONTRASTIVE;
}

static bool is_tapered(const tw_fit *fit)
{
    return fit->tapered;
}

static void note_columns(tw_text *note, const tw_model_table *table, bool (*applies)(const tw_fit *),
                         const char *words)
{
    size_t listed = 0;
    for (size_t c = 0; c < table->count; c++) {
        if (applies(table->columns[c].fit)) {
            tw_text_printf(note, "%s%s",
                           listed++ > 0       ? ", "
                           : note->length > 0 ? " "
                                              : "",
                           table->columns[c].label);
        }
    }
    if (listed > 0) {
        tw_text_printf(note, ": %s.", words);
    }
}

static tw_status write_note(tw_arena *arena, const tw_model_table *table, tw_table_format format,
                            const char **out)
{
    tw_text note = {.arena = arena};
    note_columns(&note, table, is_pseudo_likelihood,
                 "MPLE (pseudo-likelihood), with unreliable standard errors");
    note_columns(&note, table, is_contrastive, "contrastive divergence, with unreliable standard errors");
    note_columns(&note, table, is_tapered, "tapered ERGM");
    bool unmarked = false;
    for (size_t c = 0; c < table->count && format <= TW_TABLE_HTML; c++) {
        const tw_fit *fit = table->columns[c].fit;
        unmarked |= fit->method == TW_MOMENTS && tw_fit_count(fit, TW_ESTIMATED) < fit->count;
    }
    if (unmarked) {
        tw_text_printf(&note, "%sCoefficients without a standard error were fixed.",
                       note.length > 0 ? " " : "");
    }
    if (table->note != NULL) {
        tw_text_printf(&note, "%s%s", note.length > 0 ? " " : "", table->note);
    }
    return tw_text_finish(&note, out);
}

tw_status tw_model_table_write(const tw_model_table *table, tw_table_format format, tw_text *out)
{
    tw_arena *arena = out->arena;
    tw_index names = {.arena = arena};
    for (size_t c = 0; c < table->count; c++) {
        const tw_fit *fit = table->columns[c].fit;
        for (size_t k = 0, row = 0; k < fit->count; k++) {
            TW_CHECK(tw_index_add(&names, fit->names[k], strlen(fit->names[k]), &row));
        }
    }
    tw_grid grid = {.rows = 1 + 2 * names.count, .columns = table->count + 1, .digits = table->digits};
    grid.first_measure = grid.rows;
    TW_CHECK(TW_NEW(arena, grid.cells, (grid.rows + TW_MEASURE_ROWS) * grid.columns));
    for (size_t c = 0; c < table->count; c++) {
        const tw_fit *fit = table->columns[c].fit;
        grid.cells[c + 1].text = table->columns[c].label;
        for (size_t k = 0; k < fit->count; k++) {
            const size_t number = tw_index_find(&names, fit->names[k], strlen(fit->names[k]));
            tw_grid_cell *row = grid.cells + (1 + 2 * number) * grid.columns;
            row[0].text = fit->names[k];
            TW_CHECK(fill_coefficient(arena, table, format, fit, k, &row[c + 1]));
        }
    }
    TW_CHECK(fill_measures(arena, table, &grid));
    for (; grid.key_count < table->threshold_count; grid.key_count++) {
        tw_grid_cell *key = &grid.key[grid.key_count];
        key->stars = stars_of_threshold(table, grid.key_count);
        TW_CHECK(name_threshold(arena, table->thresholds[grid.key_count], &key->text));
    }
    TW_CHECK(write_note(arena, table, format, &grid.note));
    return tw_grid_write(&grid, format, out);
}
