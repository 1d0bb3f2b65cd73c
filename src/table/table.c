#include "table/table.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "table/lately.h"

tw_status tw_table_new(tw_arena *arena, const char *name, size_t rows, tw_table **out)
{
    tw_table *table = NULL;
    TW_CHECK(TW_NEW(arena, table, 1));
    *table = (tw_table){.arena = arena, .rows = rows};
    TW_CHECK(tw_printf(arena, &table->name, "%s", name));
    *out = table;
    return TW_OK;
}

tw_status tw_table_share_column(tw_table *table, tw_column column)
{
    TW_CHECK(TW_RESERVE(table->arena, table->columns, table->capacity, table->count + 1));
    table->columns[table->count++] = column;
    return TW_OK;
}

static tw_status add_column(tw_table *table, const char *name, tw_column column)
{
    TW_CHECK(tw_printf(table->arena, &column.name, "%s", name));
    return tw_table_share_column(table, column);
}

tw_status tw_table_add_numbers(tw_table *table, const char *name, tw_type type, double **cells)
{
    double *numbers = NULL;
    TW_CHECK(TW_NEW(table->arena, numbers, table->rows));
    tw_memory_will_jump(numbers, table->rows * sizeof *numbers);
    for (size_t row = 0; row < table->rows; row++) {
        numbers[row] = NAN;
    }
    *cells = numbers;
    return add_column(table, name, (tw_column){.type = type, .numbers = numbers});
}

tw_status tw_table_add_texts(tw_table *table, const char *name, const char ***cells)
{
    const char **texts = NULL;
    TW_CHECK(TW_NEW(table->arena, texts, table->rows));
    tw_memory_will_jump((void *)texts, table->rows * sizeof *texts);
    *cells = texts;
    return add_column(table, name, (tw_column){.type = TW_TEXT, .texts = texts});
}

tw_status tw_table_copy_numbers(tw_table *table, const char *name, tw_type type, const double *values)
{
    double *cells = NULL;
    TW_CHECK(tw_table_add_numbers(table, name, type, &cells));
    for (size_t row = 0; row < table->rows; row++) {
        cells[row] = values[row];
    }
    return TW_OK;
}

tw_status tw_table_copy_texts(tw_table *table, const char *name, const char *const *values)
{
    tw_lately counted = {0};
    size_t bytes = 0;
    for (size_t row = 0; row < table->rows; row++) {
        tw_seen_text *seen = tw_lately_place(&counted, values[row]);
        if (values[row] != NULL && seen->text != values[row]) {
            seen->text = values[row];
            bytes += strlen(values[row]) + 1;
        }
    }
    tw_lately copied = {0};
    char *pool = NULL;
    const char **cells = NULL;
    TW_CHECK(TW_NEW(table->arena, pool, bytes));
    TW_CHECK(tw_table_add_texts(table, name, &cells));
    for (size_t row = 0, used = 0; row < table->rows; row++) {
        tw_seen_text *seen = tw_lately_place(&copied, values[row]);
        if (values[row] != NULL && seen->text != values[row]) {
            *seen = (tw_seen_text){values[row], used};
            used = (size_t)(stpcpy(pool + used, values[row]) - pool) + 1;
        }
        cells[row] = values[row] != NULL ? pool + seen->found : NULL;
    }
    return TW_OK;
}

tw_status tw_table_copy_columns(tw_table *table, const tw_table *from)
{
    for (size_t c = 0; c < from->count; c++) {
        const tw_column *column = &from->columns[c];
        TW_CHECK(column->type == TW_TEXT
                     ? tw_table_copy_texts(table, column->name, column->texts)
                     : tw_table_copy_numbers(table, column->name, column->type, column->numbers));
    }
    return TW_OK;
}

tw_status tw_table_add_headings(tw_table *table, const tw_heading *headings, size_t count)
{
    for (size_t c = 0; c < count; c++) {
        double *numbers = NULL;
        const char **texts = NULL;
        TW_CHECK(headings[c].type == TW_TEXT
                     ? tw_table_add_texts(table, headings[c].name, &texts)
                     : tw_table_add_numbers(table, headings[c].name, headings[c].type, &numbers));
    }
    return TW_OK;
}

void tw_table_set_row(tw_table *table, size_t row, const double *values)
{
    for (size_t c = 0; c < table->count; c++) {
        if (table->columns[c].type != TW_TEXT) {
            table->columns[c].numbers[row] = *values++;
        }
    }
}

tw_status tw_table_copy_matrix(tw_table *table, const char *const *names, size_t count, const double *values)
{
    for (size_t k = 0; k < count; k++) {
        const char *name = names[k];
        for (int repeat = 2; tw_table_find(table, name) != NULL; repeat++) {
            TW_CHECK(tw_printf(table->arena, &name, "%s.%d", names[k], repeat));
        }
        double *cells = NULL;
        TW_CHECK(tw_table_add_numbers(table, name, TW_REAL, &cells));
        for (size_t row = 0; row < table->rows; row++) {
            cells[row] = values[row * count + k];
        }
    }
    return TW_OK;
}

const tw_column *tw_table_find(const tw_table *table, const char *name)
{
    for (size_t c = 0; table != NULL && c < table->count; c++) {
        if (strcmp(table->columns[c].name, name) == 0) {
            return &table->columns[c];
        }
    }
    return NULL;
}

bool tw_cell_is_missing(const tw_column *column, size_t row)
{
    return column->type == TW_TEXT ? column->texts[row] == NULL : isnan(column->numbers[row]);
}
