/* tie_if: which rows of an edge list, or cells of a matrix, are ties. */
#include <math.h>
#include <string.h>

#include "base/index.h"
#include "data/compute.h"
#include "io/records.h"
#include "io/sheet_column.h"
#include "io/tie_file.h"

/* Columns are typed only when the condition names them. */
typedef struct {
    const tw_tie_reader *reader;
    const tw_sheet *sheet;
    const size_t *ends;
    tw_table *table;
} lazy_table;

static tw_status find_column(const void *context, const char *name, tw_column *out, tw_error *err)
{
    const lazy_table *self = context;
    const tw_sheet *sheet = self->sheet;
    tw_table *table = self->table;
    if (tw_table_find(table, name) == NULL) {
        const bool header = table->rows < sheet->count;
        const char **names = NULL;
        size_t column = 2;
        if (!header && (strcmp(name, "value") != 0 || sheet->width <= column)) {
            return tw_fail(err, TW_BAD_INPUT,
                           "Without a header, only a third column has a name, which is value.");
        }
        TW_CHECK(header ? tw_sheet_require_column(sheet, name, &column, err) : TW_OK);
        if (column != self->ends[0] && column != self->ends[1]) {
            tw_sheet_blank_codes(sheet, header, column, self->reader->rules.missing);
        }
        TW_CHECK(TW_NEW(table->arena, names, sheet->width));
        names[column] = name;
        tw_sheet codes = *sheet;
        codes.labels = NULL;
        TW_CHECK(tw_sheet_add_columns(table->arena, &codes, names, self->reader->run, table, err));
    }
    *out = *tw_table_find(table, name);
    return TW_OK;
}

static tw_status judge(tw_arena *scratch, const tw_tie_reader *reader, const char *path,
                       tw_column_source source, const double **out, tw_error *err)
{
    const tw_status status = tw_compute_condition(scratch, reader->rules.tie_if, source, out, err);
    if (status == TW_BAD_INPUT) {
        tw_error_prepend(err, "tie_if, on %s: ", path);
    }
    return status;
}

tw_status tw_judge_rows(tw_arena *scratch, const tw_tie_reader *reader, const tw_sheet *sheet, bool header,
                        const size_t ends[2], const double **out, tw_error *err)
{
    lazy_table self = {.reader = reader, .sheet = sheet, .ends = ends};
    TW_CHECK(tw_table_new(scratch, "rows", sheet->count - header, &self.table));
    return judge(scratch, reader, sheet->path, (tw_column_source){self.table->rows, find_column, &self}, out,
                 err);
}

tw_status tw_judge_values(tw_arena *scratch, const tw_tie_reader *reader, const char *path, tw_column values,
                          size_t count, const double **out, tw_error *err)
{
    tw_table *table = NULL;
    values.name = "value";
    TW_CHECK(tw_table_new(scratch, "cells", count, &table));
    TW_CHECK(tw_table_share_column(table, values));
    return judge(scratch, reader, path, tw_table_source(table), out, err);
}

tw_tie_state tw_verdict_state(double verdict)
{
    return isnan(verdict) ? TW_TIE_MISSING : verdict != 0 ? TW_TIE_PRESENT : TW_TIE_ABSENT;
}
