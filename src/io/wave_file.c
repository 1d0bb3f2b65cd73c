/* A long file: all the waves of a network, with a column that says which each row is of. */
#include <string.h>

#include "io/cell.h"
#include "io/file.h"
#include "io/long_nodes.h"
#include "io/records.h"
#include "io/tie_file.h"

enum { MOST_WAVES = 10000 };

/* 2019, or wave3 among others of that stem. No other text has an order that can be trusted. */
static tw_status read_times(const tw_sheet *sheet, size_t column, double *times, tw_error *err)
{
    const char *first = tw_sheet_cell(sheet, 1, column);
    const size_t stem = tw_is_number(first) ? 0 : strcspn(first, "0123456789");
    for (size_t row = 1; row < sheet->count; row++) {
        const char *text = tw_sheet_cell(sheet, row, column);
        if (strncmp(text, first, stem) != 0 ||
            !(tw_parse_spelled_number(text + stem, '.', &times[row - 1]) ||
              tw_parse_spelled_number(text + stem, ',', &times[row - 1]))) {
            return tw_sheet_fail(
                err, sheet, row,
                "the wave is '%s', which does not say where it comes. Number the waves, as in "
                "2019 or wave1.",
                text);
        }
    }
    return TW_OK;
}

/* Gives each wave a sheet: the header, then its rows. They share the whole's text. */
static tw_status deal_rows(tw_arena *scratch, const tw_sheet *all, const tw_levels *waves, tw_sheet *sheets)
{
    size_t *cells = NULL;
    TW_CHECK(TW_NEW(scratch, cells, waves->count));
    for (size_t row = 1; row < all->count; row++) {
        sheets[waves->codes[row - 1]].count++;
        cells[waves->codes[row - 1]] += all->rows[row + 1].first - all->rows[row].first;
    }
    for (size_t w = 0; w < waves->count; w++) {
        const size_t rows = sheets[w].count;
        sheets[w] = *all;
        sheets[w].count = 0;
        TW_CHECK(TW_NEW(scratch, sheets[w].rows, rows + 2));
        TW_CHECK(TW_NEW(scratch, sheets[w].cells, cells[w] + all->rows[1].first - all->rows[0].first));
    }
    for (size_t k = 0; k + 1 < waves->count + all->count; k++) {
        const size_t row = k < waves->count ? 0 : k + 1 - waves->count;
        tw_sheet *sheet = &sheets[row == 0 ? k : (size_t)waves->codes[row - 1]];
        tw_sheet_row *own = &sheet->rows[sheet->count++];
        const uint32_t length = all->rows[row + 1].first - all->rows[row].first;
        memcpy(sheet->cells + own->first, all->cells + all->rows[row].first, length * sizeof *all->cells);
        own->line = all->rows[row].line;
        own[1].first = own->first + length;
    }
    return TW_OK;
}

tw_status tw_sheet_waves(tw_arena *scratch, const tw_sheet *sheet, const char *name, size_t *column,
                         tw_levels *out, tw_error *err)
{
    tw_column times = {.type = TW_REAL};
    TW_CHECK(tw_sheet_require_column(sheet, name, column, err));
    if (sheet->count < 2) {
        return tw_fail(err, TW_BAD_INPUT, "%s has no rows, so its waves are unknown.", sheet->path);
    }
    TW_CHECK(TW_NEW(scratch, times.numbers, sheet->count - 1));
    TW_CHECK(read_times(sheet, *column, times.numbers, err));
    TW_CHECK(tw_column_levels(scratch, &times, sheet->count - 1, out));
    return out->count <= MOST_WAVES
               ? TW_OK
               : tw_fail(err, TW_BAD_INPUT, "%s: '%s' has %zu values, over the limit of %d waves.",
                         sheet->path, name, out->count, MOST_WAVES);
}

tw_status tw_wave_file_read(const tw_tie_reader *reader, const char *path, tw_listing **out, size_t *count,
                            tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_sheet sheet;
    tw_sheet *sheets = NULL;
    tw_levels waves;
    size_t column = 0;
    TW_TRY(tw_tie_sheet_open(&scratch, reader, path, &sheet, err));
    TW_TRY(tw_sheet_waves(&scratch, &sheet, reader->rules.wave_column, &column, &waves, err));
    TW_TRY(TW_NEW(&scratch, sheets, waves.count));
    TW_TRY(deal_rows(&scratch, &sheet, &waves, sheets));
    TW_TRY(TW_NEW(reader->arena, *out, waves.count));
    for (size_t w = 0; w < waves.count; w++) {
        const char *name = NULL;
        TW_TRY(tw_printf(reader->arena, &name, "%s, wave %zu", path, w + 1));
        TW_TRY(tw_tie_sheet_read(reader, &sheets[w], name, &(*out)[w], err));
    }
    tw_run_message(reader->run, "Read %s: the waves are the values of '%s', from %s to %s.",
                   tw_path_name(path), reader->rules.wave_column, tw_sheet_cell(&sheets[0], 1, column),
                   tw_sheet_cell(&sheets[waves.count - 1], 1, column));
    *count = waves.count;
done:
    tw_arena_free(&scratch);
    return status;
}
