#include "table/packing.h"

#include <math.h>
#include <stdio.h>

#include "table/cells.h"

typedef struct {
    char text[64];
} full_name;

static full_name name_of(const char *prefix, const char *table)
{
    full_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%s", prefix, table);
    return name;
}

tw_status tw_pack_column(tw_packer packer, const char *table, const char *column, tw_type type, size_t rows,
                         double **cells)
{
    const full_name name = name_of(packer.prefix, table);
    tw_table *found = tw_result_edit_table(packer.result, name.text);
    if (found == NULL) {
        TW_CHECK(tw_result_add_table(packer.result, name.text, rows, &found));
        found->detail = true;
    }
    return tw_table_add_numbers(found, column, type, cells);
}

tw_status tw_pack_number(tw_packer packer, const char *table, const char *column, double value)
{
    double *cell = NULL;
    TW_CHECK(tw_pack_column(packer, table, column, TW_REAL, 1, &cell));
    *cell = value;
    return TW_OK;
}

tw_status tw_pack_words(tw_packer packer, const char *table, const char *column, const uint64_t *words,
                        size_t count)
{
    double *cells = NULL;
    TW_CHECK(tw_pack_column(packer, table, column, TW_INTEGER, 2 * count, &cells));
    for (size_t k = 0; k < count; k++) {
        cells[2 * k] = (double)(words[k] >> 32);
        cells[2 * k + 1] = (double)(words[k] & UINT32_MAX);
    }
    return TW_OK;
}

const tw_table *tw_unpack_table(const tw_unpacker *from, const char *table)
{
    return tw_result_get_table(from->result, name_of(from->prefix, table).text);
}

tw_status tw_unpack_refuse(const tw_unpacker *from, const char *table)
{
    return tw_fail(from->err, TW_BAD_INPUT, "The file is damaged: its table %s%s is not as it was saved.",
                   from->prefix, table);
}

tw_status tw_unpack_column(const tw_unpacker *from, const char *table, const char *column,
                           tw_cell_range range, size_t *rows, const double **cells)
{
    const tw_table *found = tw_unpack_table(from, table);
    const double *numbers = tw_table_numbers(found, column);
    bool sound = numbers != NULL && (*rows == TW_ANY_ROWS || *rows == found->rows);
    for (size_t row = 0; sound && row < found->rows; row++) {
        const double value = numbers[row];
        sound = isnan(value)
                    ? range.may_lack
                    : value >= range.least && value <= range.most && (!range.whole || value == floor(value));
    }
    if (!sound) {
        (void)tw_unpack_refuse(from, table);
        return TW_BAD_INPUT;
    }
    *rows = found->rows;
    *cells = numbers;
    return TW_OK;
}

tw_status tw_unpack_number(const tw_unpacker *from, const char *table, const char *column,
                           tw_cell_range range, double *out)
{
    const double *cell = NULL;
    TW_CHECK(tw_unpack_column(from, table, column, range, &(size_t){1}, &cell));
    *out = *cell;
    return TW_OK;
}

tw_status tw_unpack_flag(const tw_unpacker *from, const char *table, const char *column, bool *out)
{
    double value = 0;
    TW_CHECK(tw_unpack_number(from, table, column, tw_whole_cells(0, 1), &value));
    *out = value != 0;
    return TW_OK;
}

tw_status tw_unpack_words(const tw_unpacker *from, const char *table, const char *column, size_t count,
                          uint64_t *words)
{
    const double *cells = NULL;
    TW_CHECK(
        tw_unpack_column(from, table, column, tw_whole_cells(0, UINT32_MAX), &(size_t){2 * count}, &cells));
    for (size_t k = 0; k < count; k++) {
        words[k] = (uint64_t)cells[2 * k] << 32 | (uint64_t)cells[2 * k + 1];
    }
    return TW_OK;
}
