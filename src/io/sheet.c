#include "io/sheet.h"

#include <stdio.h>
#include <string.h>

#include "io/cell.h"
#include "io/csv_split.h"
#include "io/delimiter.h"
#include "io/formats.h"
#include "io/input.h"
#include "io/stat_file.h"
#include "io/xlsx.h"

enum { MOST_TITLES = 20 };

/* Passes comments, and Excel's line that names the delimiter. */
static char *pass_preamble(char *text, uint32_t *line, char *delimiter)
{
    for (;; ++*line) {
        const bool comment = (text[0] == '#' || text[0] == '%') && strcspn(text, " \n") == 1;
        const bool names_delimiter = strcspn(text, "\n") == 5 && strncmp(text, "sep=", 4) == 0;
        if (!comment && !names_delimiter && text[0] != '\n') {
            return text;
        }
        if (names_delimiter) {
            *delimiter = text[4];
        }
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
}

size_t tw_sheet_extent(const tw_sheet *sheet, size_t row)
{
    size_t extent = tw_sheet_length(sheet, row);
    while (extent > 0 && tw_sheet_cell(sheet, row, extent - 1)[0] == '\0') {
        extent--;
    }
    return extent;
}

static void measure(tw_sheet *sheet)
{
    size_t margin = SIZE_MAX;
    for (size_t row = 0; row < sheet->count && margin > 0; row++) {
        size_t blanks = 0;
        while (tw_sheet_cell(sheet, row, blanks)[0] == '\0') {
            blanks++;
        }
        margin = blanks < margin ? blanks : margin;
    }
    sheet->margin += margin;
    sheet->width = 0;
    for (size_t row = 0; row < sheet->count; row++) {
        const size_t extent = tw_sheet_length(sheet, row) > sheet->width ? tw_sheet_extent(sheet, row) : 0;
        sheet->width = extent > sheet->width ? extent : sheet->width;
    }
}

/* A lone phrase over a wider table, a line such as "Exported:,May", or a short line over a blank one. */
static bool is_title(const tw_sheet *sheet, size_t row)
{
    const char *first = tw_sheet_cell(sheet, row, 0);
    const size_t extent = tw_sheet_extent(sheet, row);
    if (first[0] == '\0' || tw_is_value(first)) {
        return false;
    }
    if (sheet->width == 1) {
        return tw_is_one_of(tw_sheet_cell(sheet, row + 1, 0), "id ");
    }
    return (extent == 1 && !tw_is_one_of(first, "id ")) || (extent == 2 && first[strlen(first) - 1] == ':') ||
           (2 * extent <= sheet->width && sheet->rows[row + 1].after_blank);
}

static void skip_titles(tw_sheet *sheet, tw_run *run)
{
    size_t titles = 0;
    while (titles < MOST_TITLES && titles + 1 < sheet->count && is_title(sheet, titles)) {
        titles++;
    }
    if (titles > 0) {
        tw_run_message(run, "%s: skipped %zu title row%s, from '%s'.", sheet->path, titles,
                       titles == 1 ? "" : "s", tw_sheet_cell(sheet, 0, 0));
        sheet->reusable = false;
        sheet->rows += titles;
        sheet->count -= titles;
        measure(sheet);
    }
}

/* UCINET and Pajek often save as .txt or .dat, and their lines would pass for rows. */
static tw_status check_is_table(const char *path, const char *text, tw_error *err)
{
    char word[16] = "";
    char mark[2];
    (void)sscanf(text, " %15[*a-zA-Z]", word);
    const bool pajek = tw_is_one_of(word, "*vertices *network ");
    const bool dl = tw_is_one_of(word, "dl ") && sscanf(text, " %*2c%*[ ,\t\n]%*[a-zA-Z ]%1[=]", mark) == 1;
    return pajek || dl ? tw_fail(err, TW_BAD_INPUT, "%s is a %s file, not a table. End its name in %s.", path,
                                 dl ? "UCINET DL" : "Pajek", dl ? ".dl" : ".net")
                       : TW_OK;
}

static tw_status read_text(tw_arena *arena, const char *path, tw_sheet_columns columns, const char *encoding,
                           tw_sheet *out, tw_error *err)
{
    char *text = NULL;
    size_t length = 0;
    TW_CHECK(tw_text_file_decode(arena, path, encoding, &text, &length, err));
    TW_CHECK(check_is_table(path, text, err));
    uint32_t line = 1;
    *out = (tw_sheet){.path = path};
    char *table = pass_preamble(text, &line, &out->delimiter);
    if (out->delimiter == '\0') {
        out->delimiter = tw_find_delimiter(table, path, columns, &out->reusable);
    }
    return tw_csv_split(arena, table, length - (size_t)(table - text), line, out, err);
}

tw_status tw_sheet_read(tw_arena *arena, const char *path, tw_sheet_columns columns, tw_run *run,
                        tw_sheet *out, tw_error *err)
{
    const tw_held *held = tw_held_find(run, path);
    if (held != NULL && held->kind == TW_HELD_SHEET) {
        *out = *held->sheet;
        return TW_OK;
    }
    if (held != NULL) {
        return tw_sheet_of_held(arena, held, run, out, err);
    }
    const tw_format format = tw_format_of(path);
    if (format == TW_FORMAT_UNREAD || tw_format_is_graph(format)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s: tiewise does not read %s from %s files. Save it as CSV or xlsx.", path,
                       format == TW_FORMAT_UNREAD ? "data" : "this table", tw_format_name(path));
    }
    TW_CHECK(tw_input_check(run, path, err));
    if (format != TW_FORMAT_TEXT && format != TW_FORMAT_XLSX) {
        return tw_stat_file_read(arena, path, run, out, err);
    }
    TW_CHECK(format == TW_FORMAT_XLSX ? tw_xlsx_read(arena, path, run, out, err)
                                      : read_text(arena, path, columns, run->encoding, out, err));
    if (out->count == 0) {
        return tw_fail(
            err, TW_BAD_INPUT, "%s is empty.%s", path,
            columns == TW_SEVERAL_COLUMNS ? " An edge list without ties still has its header, from,to." : "");
    }
    measure(out);
    skip_titles(out, run);
    return tw_run_poll(run, 0);
}

const char *tw_sheet_row_word(const tw_sheet *sheet)
{
    const bool lines =
        sheet->held == NULL && (sheet->source == TW_FROM_TEXT || sheet->source == TW_FROM_GRAPH);
    return lines ? "line" : "row";
}

void tw_sheet_blame(const tw_sheet *sheet, size_t row, tw_error *err)
{
    const size_t line = sheet->rows[row].line;
    if (line == 0) {
        tw_error_prepend(err, "%s: ", sheet->path);
    } else {
        tw_error_prepend(err, "%s, %s %zu: ", sheet->path, tw_sheet_row_word(sheet), line);
    }
}

bool tw_sheet_header_is_short(const tw_sheet *sheet)
{
    /* Between commas, the extra cell is as likely to be half of a number with a decimal comma. */
    bool is_short = sheet->delimiter != ',' && sheet->count > 1;
    for (size_t row = 1; is_short && row < sheet->count; row++) {
        is_short = tw_sheet_length(sheet, row) == tw_sheet_length(sheet, 0) + 1;
    }
    return is_short && sheet->width > tw_sheet_length(sheet, 0);
}

const char *tw_sheet_heading(const tw_sheet *sheet, bool short_header, size_t column)
{
    return short_header && column == 0 ? "" : tw_sheet_cell(sheet, 0, column - short_header);
}

tw_status tw_sheet_check_overruns(const tw_sheet *sheet, tw_error *err)
{
    const size_t allowed = tw_sheet_length(sheet, 0);
    for (size_t row = 1; sheet->width > allowed && row < sheet->count; row++) {
        if (tw_sheet_extent(sheet, row) > allowed) {
            return tw_sheet_fail(
                err, sheet, row,
                "this row has %zu cells, but the first has %zu. Put quotes round a cell that "
                "holds the separator '%c'.",
                tw_sheet_extent(sheet, row), allowed, sheet->delimiter);
        }
    }
    return TW_OK;
}
