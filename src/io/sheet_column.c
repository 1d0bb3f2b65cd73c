#include "io/sheet_column.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/index.h"
#include "data/data.h"
#include "io/cell.h"
#include "io/sheet_numbers.h"
#include "io/twins.h"
#include "io/value_labels.h"

enum { MOST_EXACT_DIGITS = 15, MOST_COLUMNS = 20000, MOST_CELLS_IMPLIED = 10000000 };

/* What the cells of a column are. */
typedef struct {
    tw_marks marks;
    size_t logicals, words, placeholders;
    size_t word_row; /* of the first word */
    bool long_codes; /* whole numbers that a double would merge */
    double *numbers; /* the table's, as they are if the decimal mark is the point */
} survey;

tw_status tw_sheet_check_size(const tw_sheet *sheet, tw_error *err)
{
    if (sheet->width > MOST_COLUMNS || sheet->count > TW_MOST_NODES) {
        return tw_fail(err, TW_BAD_INPUT, "%s is over the limit of %d nodes or %d columns.", sheet->path,
                       TW_MOST_NODES, MOST_COLUMNS);
    }
    const size_t cells = sheet->rows[sheet->count].first - sheet->rows[0].first;
    if (sheet->count * sheet->width > 4 * cells + MOST_CELLS_IMPLIED) {
        return tw_fail(err, TW_BAD_INPUT, "%s has %zu columns, but most rows stop far short of that.",
                       sheet->path, sheet->width);
    }
    return TW_OK;
}

tw_status tw_sheet_name_columns(tw_arena *scratch, const tw_sheet *sheet, bool header, const char ***names,
                                tw_error *err)
{
    const bool short_header = header && tw_sheet_header_is_short(sheet);
    tw_index seen = {.arena = scratch};
    TW_CHECK(short_header ? TW_OK : tw_sheet_check_overruns(sheet, err));
    TW_CHECK(TW_NEW(scratch, *names, sheet->width));
    for (size_t c = 0; c < sheet->width; c++) {
        const char *name = header ? tw_sheet_heading(sheet, short_header, c) : "";
        if (!header && c > 0) {
            TW_CHECK(tw_printf(scratch, &name, "V%zu", c + 1));
        }
        if (name[0] == '\0') {
            continue;
        }
        const size_t before = seen.count;
        size_t number = 0;
        TW_CHECK(tw_index_add(&seen, name, strlen(name), &number));
        if (number != before) {
            return tw_sheet_fail(err, sheet, 0, "two columns are named '%s'. Rename one.", name);
        }
        (*names)[c] = name;
    }
    return TW_OK;
}

void tw_sheet_blank_codes(const tw_sheet *sheet, size_t first_row, size_t column, tw_words codes)
{
    for (size_t row = first_row; codes.count > 0 && row < sheet->count; row++) {
        const char *text = tw_sheet_cell(sheet, row, column);
        if (text[0] != '\0' && tw_is_code(codes, text)) {
            sheet->cells[sheet->rows[row].first + sheet->margin + column] += (uint32_t)strlen(text);
        }
    }
}

static bool is_missing(const char *text)
{
    return text[0] == '\0' || tw_spells_missing(text);
}

static void survey_cell(const char *text, size_t row, survey *found)
{
    double value = 0;
    if (tw_marks_add(&found->marks, text, row)) {
        size_t digits = 0;
        while (text[digits] >= '0' && text[digits] <= '9') {
            digits++;
        }
        found->long_codes |= digits > MOST_EXACT_DIGITS && text[digits] == '\0';
    } else if (is_missing(text)) {
        return;
    } else if (found->words > 0) {
        found->words++; /* whatever else it spells, since the column is text */
    } else if (tw_parse_logical(text, &value)) {
        found->logicals++;
    } else if (tw_is_placeholder(text)) {
        found->placeholders++;
    } else {
        found->words = 1;
        found->word_row = row;
    }
}

/* Row by row, as the text lies in memory. Once most of a column is words, the rest can tell nothing. */
static void survey_columns(const tw_sheet *sheet, size_t rows, const char *const *names, survey *surveys)
{
    for (size_t row = sheet->count - rows; row < sheet->count; row++) {
        for (size_t c = 0; c < sheet->width; c++) {
            if (names[c] != NULL && 2 * surveys[c].words <= rows) {
                survey_cell(tw_sheet_cell(sheet, row, c), row, &surveys[c]);
                surveys[c].numbers[row - (sheet->count - rows)] = surveys[c].marks.last;
            }
        }
    }
}

static tw_type type_of(const survey *found)
{
    const tw_marks *marks = &found->marks;
    if (found->words > 0 || found->long_codes || (marks->point && marks->comma) ||
        (found->logicals > 0 && marks->numbers > 0)) {
        return TW_TEXT;
    }
    if (found->logicals > 0) {
        return TW_LOGICAL;
    }
    return marks->numbers == 0 && found->placeholders > 0 ? TW_TEXT : TW_REAL;
}

static bool holds_ids(const tw_sheet *sheet, size_t column)
{
    return sheet->nominations != NULL && sheet->nominations[column];
}

/* The rows of a level share one copy of it. `levels` is room for a text from each row. */
static tw_status make_texts(const tw_sheet *sheet, size_t column, const char **levels, tw_run *run,
                            const tw_table *table, tw_column *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_index seen = {.arena = &scratch};
    uint32_t *numbers = NULL;
    char *pool = NULL;
    const char *twins[2];
    TW_TRY(TW_NEW(&scratch, numbers, table->rows));
    for (size_t row = 0, number = 0; row < table->rows; row++) {
        const char *text = tw_sheet_cell(sheet, sheet->count - table->rows + row, column);
        TW_TRY(tw_index_add(&seen, text, strlen(text), &number));
        numbers[row] = (uint32_t)number;
    }
    TW_TRY(TW_NEW(table->arena, pool, seen.count > 0 ? seen.ends[seen.count - 1] + seen.count : 0));
    for (size_t k = 0, start = 0; k < seen.count; start = seen.ends[k++]) {
        const char *level = memcpy(pool + start + k, seen.keys + start, seen.ends[k] - start);
        levels[k] = is_missing(level) ? NULL : level;
    }
    static_assert(sizeof(const char *) <= sizeof(double), "texts take the room of the numbers");
    *out = (tw_column){.name = out->name, .type = TW_TEXT, .texts = (const char **)(void *)out->numbers};
    for (size_t row = 0; row < table->rows; row++) {
        out->texts[row] = levels[numbers[row]];
    }
    TW_TRY(tw_find_twins(levels, seen.count, twins));
    if (twins[0] != NULL && !holds_ids(sheet, column)) {
        tw_run_message(run, "%s: '%s' has both '%s' and '%s', which count as different levels.", sheet->path,
                       out->name, twins[0], twins[1]);
    }
done:
    tw_arena_free(&scratch);
    return status;
}

static void finish_numbers(const tw_sheet *sheet, size_t column, char mark, size_t rows, tw_column *out)
{
    double *numbers = out->numbers;
    for (size_t row = 0; (mark != '.' || out->type == TW_LOGICAL) && row < rows; row++) {
        const char *text = tw_sheet_cell(sheet, sheet->count - rows + row, column);
        if (!tw_parse_spelled_number(text, mark, &numbers[row]) && !tw_parse_logical(text, &numbers[row])) {
            numbers[row] = NAN;
        }
    }
    bool whole = out->type == TW_REAL;
    for (size_t row = 0; whole && row < rows; row++) {
        const double number = numbers[row];
        whole = isnan(number) || (fabs(number) < 1e15 && number == (double)(int64_t)number);
    }
    out->type = whole ? TW_INTEGER : out->type;
}

/* Speaks of a column that the user may expect to be of another type. */
static void remark(const tw_sheet *sheet, size_t column, const char *name, const survey *found, tw_run *run)
{
    if (type_of(found) != TW_TEXT && found->placeholders > 0) {
        tw_run_message(run, "%s: in '%s', took %zu placeholder%s such as . or - as missing.", sheet->path,
                       name, found->placeholders, found->placeholders == 1 ? "" : "s");
    } else if (found->words > 0 && found->marks.numbers > found->words) {
        tw_run_message(run, "%s, line %zu: '%s' is not a number, so '%s' is read as text.", sheet->path,
                       (size_t)sheet->rows[found->word_row].line,
                       tw_sheet_cell(sheet, found->word_row, column), name);
    } else if (found->words == 0 && found->marks.point && found->marks.comma) {
        tw_run_message(run, "%s: '%s' mixes decimal points and commas, so it is read as text.", sheet->path,
                       name);
    }
}

tw_status tw_sheet_add_columns(tw_arena *scratch, const tw_sheet *sheet, const char *const *names,
                               tw_run *run, tw_table *table, tw_error *err)
{
    if (sheet->held != NULL) {
        return tw_held_add_columns(scratch, sheet, names, table, err);
    }
    survey *surveys = NULL;
    const char **texts = NULL;
    tw_marks file = {0};
    const size_t first = table->count;
    TW_CHECK(TW_NEW(scratch, surveys, sheet->width));
    TW_CHECK(TW_NEW(scratch, texts, table->rows));
    for (size_t c = 0; c < sheet->width; c++) {
        TW_CHECK(names[c] != NULL ? tw_table_add_numbers(table, names[c], TW_REAL, &surveys[c].numbers)
                                  : TW_OK);
    }
    survey_columns(sheet, table->rows, names, surveys);
    for (size_t c = 0; c < sheet->width; c++) {
        if (names[c] != NULL) {
            /* Among nominations, 101,104 is a list, and says nothing of the file's decimal mark. */
            for (size_t row = sheet->count - table->rows; holds_ids(sheet, c) && row < sheet->count; row++) {
                surveys[c].words += strchr(tw_sheet_cell(sheet, row, c), ',') != NULL;
            }
            file.point |= surveys[c].marks.point && surveys[c].words == 0;
            file.comma |= surveys[c].marks.comma && surveys[c].words == 0;
        }
    }
    for (size_t c = 0, place = first; c < sheet->width; c++) {
        if (names[c] == NULL) {
            continue;
        }
        tw_column *own = &table->columns[place++];
        own->type = type_of(&surveys[c]);
        char mark = '.';
        if (!holds_ids(sheet, c)) {
            remark(sheet, c, names[c], &surveys[c], run);
        }
        if (own->type == TW_TEXT) {
            TW_CHECK(make_texts(sheet, c, texts, run, table, own));
        } else {
            TW_CHECK(tw_marks_settle(&surveys[c].marks, &file, sheet, &mark, err));
            finish_numbers(sheet, c, mark, table->rows, own);
        }
    }
    return sheet->labels != NULL ? tw_value_labels_apply(scratch, sheet, names, first, run, table) : TW_OK;
}
