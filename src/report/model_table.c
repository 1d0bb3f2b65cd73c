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

double tw_model_column_p(const tw_model_column *column, size_t k, double std_error)
{
    const tw_fit *fit = column->fit;
    if (fit->is_rate != NULL && fit->is_rate[k]) {
        return NAN;
    }
    return column->combined != NULL ? column->combined[k].p : tw_two_sided_p(fit->estimates[k] / std_error);
}

/* Fills the cell and the one below it. */
static tw_status fill_coefficient(tw_arena *arena, const tw_model_table *table, tw_table_format format,
                                  const tw_model_column *column, size_t k, tw_grid_cell *cell)
{
    const tw_fit *fit = column->fit;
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
    cell->stars = stars_of(table, tw_model_column_p(column, k, error));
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

/* A row for each coefficient that some meta-analysis has, then one for the numbers of groups. */
static tw_status fill_spreads(tw_arena *arena, const tw_model_table *table, const tw_index *names,
                              tw_grid *grid)
{
    size_t *rows = NULL;
    TW_CHECK(TW_NEW(arena, rows, names->count));
    for (size_t c = 0; c < table->count; c++) {
        const tw_model_column *column = &table->columns[c];
        for (size_t k = 0; column->combined != NULL && k < column->fit->count; k++) {
            const char *name = column->fit->names[k];
            size_t *row = &rows[tw_index_find(names, name, strlen(name))];
            *row = *row > 0 ? *row : grid->rows++;
            tw_grid_cell *cells = grid->cells + *row * grid->columns;
            TW_CHECK(tw_printf(arena, &cells[0].text, "SD between groups: %s", name));
            TW_CHECK(
                tw_printf(arena, &cells[c + 1].text, "%.*f", table->digits, column->combined[k].between_sd));
        }
    }
    tw_grid_cell *cells = grid->cells + grid->rows * grid->columns;
    for (size_t c = 0; c < table->count; c++) {
        const tw_model_column *column = &table->columns[c];
        double fewest = INFINITY;
        double most = 0;
        for (size_t k = 0; column->combined != NULL && k < column->fit->count; k++) {
            fewest = fmin(fewest, column->combined[k].groups);
            most = fmax(most, column->combined[k].groups);
        }
        if (most > 0) {
            cells[0].text = "Groups";
            TW_CHECK(fewest == most ? tw_printf(arena, &cells[c + 1].text, "%.0f", most)
                                    : tw_printf(arena, &cells[c + 1].text, "%.0f-%.0f", fewest, most));
        }
    }
    grid->rows += cells[0].text != NULL;
    return TW_OK;
}

static bool is_pseudo_likelihood(const tw_model_column *column)
{
    return column->fit->method == TW_MPLE;
}

static bool is_contrastive(const tw_model_column *column)
{
    return column->fit->method == TW_CONTRASTIVE;
}

static bool is_tapered(const tw_model_column *column)
{
    return column->fit->tapered;
}

static bool is_combined(const tw_model_column *column)
{
    return column->combined != NULL;
}

static void note_columns(tw_text *note, const tw_model_table *table, bool (*applies)(const tw_model_column *),
                         const char *words)
{
    size_t listed = 0;
    for (size_t c = 0; c < table->count; c++) {
        if (applies(&table->columns[c])) {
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
    note_columns(&note, table, is_combined, "means over groups, by meta-analysis, with t tests");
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
    TW_CHECK(TW_NEW(arena, grid.cells, (grid.rows + names.count + 1 + TW_MEASURE_ROWS) * grid.columns));
    for (size_t c = 0; c < table->count; c++) {
        const tw_fit *fit = table->columns[c].fit;
        grid.cells[c + 1].text = table->columns[c].label;
        for (size_t k = 0; k < fit->count; k++) {
            const size_t number = tw_index_find(&names, fit->names[k], strlen(fit->names[k]));
            tw_grid_cell *row = grid.cells + (1 + 2 * number) * grid.columns;
            row[0].text = fit->names[k];
            TW_CHECK(fill_coefficient(arena, table, format, &table->columns[c], k, &row[c + 1]));
        }
    }
    TW_CHECK(fill_spreads(arena, table, &names, &grid));
    TW_CHECK(fill_measures(arena, table, &grid));
    for (; grid.key_count < table->threshold_count; grid.key_count++) {
        tw_grid_cell *key = &grid.key[grid.key_count];
        key->stars = stars_of_threshold(table, grid.key_count);
        TW_CHECK(name_threshold(arena, table->thresholds[grid.key_count], &key->text));
    }
    TW_CHECK(write_note(arena, table, format, &grid.note));
    return tw_grid_write(&grid, format, out);
}
