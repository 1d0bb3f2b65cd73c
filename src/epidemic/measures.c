/* What is followed over time, and how the counts add up. */
#include <string.h>

#include "epidemic/study.h"

enum { OVERALL = TW_OVERALL_MEASURES };
static const char *const OVERALL_NAMES[OVERALL] = {"prevalence", "incidence", "population"};

size_t tw_epi_measure_count(const tw_epi_model *model)
{
    return OVERALL + model->count_count + 1;
}

const char *tw_epi_measure_name(const tw_epi_model *model, size_t measure)
{
    if (measure < OVERALL) {
        return OVERALL_NAMES[measure];
    }
    return measure - OVERALL < model->count_count ? model->counts[measure - OVERALL].name : "edges";
}

/* The sum over the whole population that a count is a part of, or NULL. */
static const char *whole_of(const tw_epi_model *model, const tw_epi_count *count)
{
    if (!count->in_total) {
        return NULL;
    }
    if (count->flow != NULL) {
        return count->infectious ? "incidence" : count->departs ? "departures" : NULL;
    }
    const bool first_disease = count->infectious && count->state.variable == model->rules[0].variable;
    return first_disease ? "prevalence" : count->state.variable < 0 ? "population" : NULL;
}

tw_status tw_epi_add_measures(const tw_epi_model *model, tw_result *result)
{
    static const tw_heading HEADINGS[] = {
        {"measure", TW_TEXT}, {"kind", TW_TEXT}, {"stratum", TW_TEXT}, {"part_of", TW_TEXT}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "measures", tw_epi_measure_count(model), &table));
    TW_CHECK(tw_table_add_headings(table, HEADINGS, TW_COUNT(HEADINGS)));
    table->detail = true;
    for (size_t k = 0; k < table->rows; k++) {
        const bool counted = k >= OVERALL && k + 1 < table->rows;
        const tw_epi_count *count = &model->counts[counted ? k - OVERALL : 0];
        const char *kind = k < OVERALL ? "overall" : "ties";
        if (counted) {
            const int variable = count->state.variable;
            kind = count->flow != NULL                               ? "flow"
                   : variable < 0                                    ? "size"
                   : model->variables[variable].role == TW_EPI_STATE ? "state"
                                                                     : "condition";
            table->columns[3].texts[k] = whole_of(model, count);
        }
        table->columns[1].texts[k] = kind;
        TW_CHECK(tw_printf(table->arena, &table->columns[0].texts[k], "%s", tw_epi_measure_name(model, k)));
        if (counted && count->stratum_label != NULL) {
            TW_CHECK(tw_printf(table->arena, &table->columns[2].texts[k], "%s", count->stratum_label));
        }
    }
    return TW_OK;
}

tw_status tw_epi_find_record(tw_table *counts, const char *name, double **cells, tw_error *err)
{
    const tw_column *known = tw_table_find(counts, name);
    bool taken = (known != NULL && known->type != TW_REAL) || name[0] == '\0' || strcmp(name, "averted") == 0;
    for (size_t k = 0; k < OVERALL; k++) {
        taken |= strcmp(name, OVERALL_NAMES[k]) == 0;
    }
    if (taken) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The name '%.80s' already means something else. Record it under another.", name);
    }
    if (known != NULL) {
        *cells = known->numbers;
        return TW_OK;
    }
    if (counts->count >= TW_MOST_COUNTS || (counts->count + 1) * counts->rows > TW_MOST_RECORDED) {
        return tw_fail(err, TW_BAD_INPUT,
                       "There is no room to record '%.80s'. Use fewer names, steps or runs.", name);
    }
    return tw_table_add_numbers(counts, name, TW_REAL, cells);
}

tw_status tw_epi_measure_records(tw_result *result)
{
    const tw_table *runs = tw_result_get_table(result, "runs");
    tw_table *measures = tw_result_edit_table(result, "measures");
    const size_t rows = OVERALL + runs->count - TW_RUN_LABELS;
    if (rows == measures->rows) {
        return TW_OK;
    }
    for (tw_column *column = measures->columns; column < measures->columns + measures->count; column++) {
        const char **texts = NULL;
        TW_CHECK(TW_NEW(measures->arena, texts, rows));
        for (size_t k = 0; k < rows; k++) {
            texts[k] = k < measures->rows ? (column->type == TW_TEXT ? column->texts[k] : NULL)
                       : strcmp(column->name, "measure") == 0
                           ? runs->columns[k - OVERALL + TW_RUN_LABELS].name
                       : strcmp(column->name, "kind") == 0 ? "record"
                                                           : NULL;
        }
        *column = (tw_column){.name = column->name, .type = TW_TEXT, .texts = texts};
    }
    measures->rows = rows;
    return TW_OK;
}
