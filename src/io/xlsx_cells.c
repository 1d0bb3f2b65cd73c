/* The cells of a worksheet, as the text that Excel would put in a CSV file, but unrounded. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/character.h"
#include "io/grid.h"
#include "io/stored_number.h"
#include "io/xlsx.h"

enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14, SECONDS_A_DAY = 86400 };

typedef enum { NUMBER, SHARED, LOGICAL, FAULT, ISO_DATE, WORDS } cell_type;

typedef struct {
    tw_grid grid;
    bool from_1904;
    tw_xlsx_style *styles;
    uint32_t *strings; /* where the grid stores each */
    size_t style_count, string_count, string_capacity;
    size_t row, column; /* of the last cell, from 1 */
    tw_text value;      /* from here on, of the cell or shared string being read */
    cell_type type;
    tw_xlsx_style style;
    bool in_cell, in_reading_aid, has_formula, has_value;
} worksheet;

static tw_status refuse(const worksheet *w, const char *problem)
{
    char letters[4] = {0};
    size_t first = sizeof letters - 1;
    for (size_t left = w->column; left > 0 && first > 0; left = (left - 1) / 26) {
        letters[--first] = (char)('A' + (left - 1) % 26);
    }
    return tw_fail(w->grid.err, TW_BAD_INPUT, "%s, cell %s%zu: %s Open the workbook and save it again.",
                   w->grid.path, letters + first, w->row, problem);
}

/* SIZE_MAX unless it is all digits. */
static size_t whole_number(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits < 10 && text[digits] == '\0' ? strtoul(text, NULL, 10) : SIZE_MAX;
}

/* A character that XML cannot hold is written as _x000D_. */
static void add_unescaped(tw_text *out, const char *text)
{
    for (const char *mark = strstr(text, "_x"); mark != NULL; mark = strstr(text, "_x")) {
        const bool escape = strspn(mark + 2, "0123456789abcdefABCDEF") == 4 && mark[6] == '_';
        tw_text_add_bytes(out, text, (size_t)(mark - text));
        text = escape && tw_text_add_character(out, strtoul(mark + 2, NULL, 16)) ? mark + 7 : mark + 1;
        tw_text_add(out, text == mark + 1 ? "_" : "");
    }
    tw_text_add(out, text);
}

static tw_status move_to_row(worksheet *w, size_t row)
{
    if (row < w->row || row == 0 || row > MOST_ROWS) {
        return refuse(w, "the next row is out of order, or past the last that a sheet can have.");
    }
    w->column = row > w->row ? 0 : w->column;
    w->row = row;
    return TW_OK;
}

/* Blank cells are absent, so a cell says where it is; one that does not is the next. */
static tw_status move_to_cell(worksheet *w, const char *place)
{
    const size_t letters = place != NULL ? strspn(place, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") : 0;
    size_t column = place != NULL ? 0 : w->column + 1;
    for (size_t k = 0; k < letters && column <= MOST_COLUMNS; k++) {
        column = 26 * column + (size_t)(place[k] - 'A' + 1);
    }
    TW_CHECK(move_to_row(w, place != NULL ? whole_number(place + letters) : w->row));
    if (column <= w->column || column > MOST_COLUMNS) {
        return refuse(w, "the next cell is out of order, or past the last that a row can have.");
    }
    w->column = column;
    return TW_OK;
}

static tw_status open_cell(worksheet *w, const tw_element *element)
{
    static const char *const types[] = {"n", "s", "b", "e", "d"};
    const char *type = tw_element_get(element, "t", "n");
    const size_t style = whole_number(tw_element_get(element, "s", "0"));
    for (w->type = NUMBER; w->type < WORDS && strcmp(type, types[w->type]) != 0;) {
        w->type++;
    }
    w->style = style < w->style_count ? w->styles[style] : (tw_xlsx_style){0};
    w->in_cell = true;
    w->has_formula = w->has_value = false;
    w->value.length = 0;
    return move_to_cell(w, tw_element_get(element, "r", NULL));
}

static tw_status open_element(void *context, const tw_element *element)
{
    worksheet *w = context;
    w->in_reading_aid |= tw_element_is(element, "rPh");
    w->has_formula |= tw_element_is(element, "f");
    if (element->depth == 2 && tw_element_is(element, "row")) {
        const char *number = tw_element_get(element, "r", NULL);
        return move_to_row(w, number != NULL ? whole_number(number) : w->row + 1);
    }
    return element->depth == 3 && tw_element_is(element, "c") ? open_cell(w, element) : TW_OK;
}

static tw_digits show_number(const worksheet *w, double value)
{
    /* Excel takes 1900 for a leap year, so its first two months are a day off. */
    const double to_1970 = w->from_1904 ? 24107 : value < 60 ? 25568 : 25569;
    tw_digits digits;
    if (w->style.date && value >= !w->from_1904 &&
        tw_stored_date((value - to_1970) * SECONDS_A_DAY, &digits)) {
        return digits;
    }
    if (w->style.digits > 1 && value >= 0 && value < 1e20 && value == floor(value)) {
        (void)snprintf(digits.text, sizeof digits.text, "%0*.0f", w->style.digits, fabs(value));
        return digits;
    }
    return tw_stored_number(value);
}

static tw_status store_value(worksheet *w, char *text, uint32_t *out)
{
    double number = 0;
    switch (w->type) {
    case NUMBER:
        return tw_parse_number(text, &number) ? tw_grid_store(&w->grid, show_number(w, number).text, out)
                                              : refuse(w, "it should hold a number, but does not.");
    case SHARED:
        if (whole_number(text) >= w->string_count) {
            return refuse(w, "its text is not in the workbook.");
        }
        *out = w->strings[whole_number(text)];
        return TW_OK;
    case LOGICAL:
        return tw_grid_store(&w->grid, tw_is_one_of(text, "0 false ") ? "FALSE" : "TRUE", out);
    case FAULT:
        return tw_grid_store(&w->grid, "#N/A", out);
    case ISO_DATE:
        if (strchr(text, 'T') != NULL) {
            char *time = strchr(text, 'T');
            *time = time[1 + strspn(time + 1, "0:.Z")] == '\0' ? '\0' : ' ';
        }
        return tw_grid_store(&w->grid, text, out);
    default:
        return tw_grid_store(&w->grid, text, out);
    }
}

static tw_status close_cell(worksheet *w)
{
    tw_grid *grid = &w->grid;
    const char *text = NULL;
    uint32_t stored = 0;
    w->in_cell = false;
    TW_CHECK(tw_text_finish(&w->value, &text));
    if (text[0] == '\0') {
        return !w->has_formula || (w->has_value && w->type == WORDS)
                   ? TW_OK
                   : refuse(w, "it has a formula whose value was never worked out.");
    }
    TW_CHECK(store_value(w, w->value.bytes, &stored));
    if (stored != 0 && (grid->rows == 0 || grid->lines[grid->rows - 1] != w->row)) {
        TW_CHECK(tw_grid_add_row(grid, w->row));
    }
    return tw_grid_place(grid, grid->rows - 1, w->column - 1, stored);
}

/* Rich text comes in runs. Japanese text may carry its pronunciation, which is no part of it. */
static void gather_text(worksheet *w, const tw_element *element)
{
    w->in_reading_aid &= !tw_element_is(element, "rPh");
    if (!w->in_reading_aid && (tw_element_is(element, "t") || tw_element_is(element, "v"))) {
        add_unescaped(&w->value, element->text);
        w->has_value = true;
    }
}

static tw_status close_in_sheet(void *context, const tw_element *element)
{
    worksheet *w = context;
    if (!w->in_cell) {
        return TW_OK;
    }
    gather_text(w, element);
    return element->depth == 3 ? close_cell(w) : TW_OK;
}

static tw_status open_in_strings(void *context, const tw_element *element)
{
    worksheet *w = context;
    w->in_reading_aid |= tw_element_is(element, "rPh");
    return TW_OK;
}

static tw_status close_in_strings(void *context, const tw_element *element)
{
    worksheet *w = context;
    const char *text = NULL;
    gather_text(w, element);
    if (!tw_element_is(element, "si")) {
        return TW_OK;
    }
    TW_CHECK(tw_text_finish(&w->value, &text));
    w->value.length = 0;
    TW_CHECK(TW_RESERVE(w->value.arena, w->strings, w->string_capacity, w->string_count + 1));
    return tw_grid_store(&w->grid, text, &w->strings[w->string_count++]);
}

tw_status tw_xlsx_parse_cells(tw_arena *arena, const char *path, const tw_xlsx_parts *parts, tw_run *run,
                              tw_sheet *out, tw_error *err)
{
    worksheet w = {.grid = {.text.arena = arena, .path = path, .err = err},
                   .from_1904 = parts->from_1904,
                   .value.arena = arena};
    if (parts->styles != NULL) {
        TW_CHECK(tw_xlsx_parse_styles(arena, path, parts->styles, run, &w.styles, &w.style_count, err));
    }
    if (parts->strings != NULL) {
        TW_CHECK(tw_xml_read(parts->strings,
                             &(tw_xml_reader){path, run, err, &w, open_in_strings, close_in_strings}));
    }
    TW_CHECK(tw_xml_read(parts->cells, &(tw_xml_reader){path, run, err, &w, open_element, close_in_sheet}));
    return tw_grid_finish(&w.grid, TW_FROM_WORKBOOK, out);
}
