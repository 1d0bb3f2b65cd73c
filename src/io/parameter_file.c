#include "io/parameter_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "io/cell.h"
#include "io/records.h"
#include "io/sheet_column.h"
#include "io/sheet_numbers.h"
#include "io/twins.h"

typedef struct {
    tw_sheet sheet;
    const char **names; /* of the columns */
    tw_marks marks;
    char mark;
    tw_epi_assignments *out;
    tw_error *err;
} reader;

/* A parameter's one value, or an item of its list. */
typedef struct {
    const char *written, *name;
    size_t number; /* from 1; 0 if it is not an item */
    size_t row;
    double value;
} item;

static tw_status open_sheet(reader *self, const char *path, tw_run *run)
{
    TW_CHECK(tw_sheet_read(self->out->arena, path, TW_SEVERAL_COLUMNS, run, &self->sheet, self->err));
    TW_CHECK(tw_sheet_check_size(&self->sheet, self->err));
    return tw_sheet_name_columns(self->out->arena, &self->sheet, true, &self->names, self->err);
}

static tw_status find_column(const reader *self, const char *name, const char *headings, const char *header,
                             size_t *out)
{
    *out = tw_sheet_find_heading(&self->sheet, headings);
    if (*out == TW_NOT_FOUND) {
        return tw_sheet_fail(self->err, &self->sheet, 0,
                             "there is no column '%s'. Start the file with the header %s.", name, header);
    }
    return self->sheet.count > 1
               ? TW_OK
               : tw_sheet_fail(self->err, &self->sheet, 0, "there are no rows under the header.");
}

static tw_status survey_column(reader *self, size_t column)
{
    for (size_t row = 1; row < self->sheet.count; row++) {
        const char *text = tw_sheet_cell(&self->sheet, row, column);
        (void)tw_marks_add(&self->marks, text, row);
        if (self->marks.point && self->marks.comma) {
            return tw_sheet_fail(self->err, &self->sheet, row,
                                 "'%s' has another decimal mark than the numbers before it.", text);
        }
    }
    return TW_OK;
}

static tw_status read_number(const reader *self, size_t row, size_t column, const char *name, double *out)
{
    const char *text = tw_sheet_cell(&self->sheet, row, column);
    if (tw_parse_spelled_number(text, self->mark, out) || tw_parse_logical(text, out) ||
        tw_parse_number(text, out)) {
        return TW_OK;
    }
    *out = NAN;
    return tw_is_one_of(text, "na ")
               ? TW_OK
               : tw_sheet_fail(self->err, &self->sheet, row,
                               "%.80s must be a plain number such as 0.05, not '%.80s'.", name, text);
}

static tw_status read_item(const reader *self, size_t row, size_t column, const char *written, item *out)
{
    const char *last = strrchr(written, '_');
    const size_t digits = last != NULL ? strspn(last + 1, "0123456789") : 0;
    *out = (item){.written = written, .name = written, .row = row};
    if (digits > 0 && digits < 8 && last[1 + digits] == '\0' && strtoul(last + 1, NULL, 10) > 0) {
        out->number = strtoul(last + 1, NULL, 10);
        TW_CHECK(tw_printf(self->out->arena, &out->name, "%.*s", (int)(last - written), written));
    }
    return read_number(self, row, column, written, &out->value);
}

static int by_name(const void *left, const void *right)
{
    const item *a = left;
    const item *b = right;
    const int order = strcmp(a->name, b->name);
    return order != 0               ? order
           : a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                    : (a->row > b->row) - (a->row < b->row);
}

static tw_status check_next(const reader *self, const item *list, size_t k)
{
    if (k > 0 && list[k].number == list[k - 1].number) {
        return tw_sheet_fail(self->err, &self->sheet, list[k].row, "%.80s is given twice; keep one.",
                             list[k].written);
    }
    if (k > 0 && list[0].number == 0) {
        return tw_sheet_fail(self->err, &self->sheet, list[k].row,
                             "both %.80s and %.80s are given; keep one.", list[0].written, list[k].written);
    }
    if (list[k].number > k + 1) {
        return tw_sheet_fail(self->err, &self->sheet, list[k].row,
                             "%.80s is given without %.80s_%zu. A list needs all its items, from 1.",
                             list[k].written, list[k].name, k + 1);
    }
    return TW_OK;
}

static bool has_column(const reader *self, const char *name)
{
    for (size_t c = 0; c < self->sheet.width; c++) {
        if (self->names[c] != NULL && strcmp(self->names[c], name) == 0) {
            return true;
        }
    }
    return false;
}

/* Puts the items of each list together. `like` has all but the name, the values and the place. */
static tw_status assign(const reader *self, item *items, size_t count, tw_epi_assignment like)
{
    tw_arena *arena = self->out->arena;
    double *values = NULL;
    TW_CHECK(TW_NEW(arena, values, count));
    qsort(items, count, sizeof *items, by_name);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && strcmp(items[end].name, items[first].name) == 0; end++) {
            TW_CHECK(check_next(self, items + first, end - first));
            values[end] = items[end].value;
        }
        const char *next = NULL;
        like.name = items[first].name;
        TW_CHECK(tw_printf(arena, &next, "%s_%zu", like.name, end - first + 1));
        like.ends_in_blank = items[first].number > 0 && has_column(self, next);
        like.values = (tw_epi_numbers){values + first, end - first};
        TW_CHECK(tw_printf(arena, &like.place, "%s, line %u", self->sheet.path,
                           self->sheet.rows[items[first].row].line));
        TW_CHECK(tw_epi_assign(self->out, like));
    }
    return TW_OK;
}

tw_status tw_parameter_table_read(const char *path, tw_run *run, tw_epi_assignments *out, tw_error *err)
{
    static const char HEADER[] = "param,value,type";
    reader self = {.out = out, .err = err};
    const tw_sheet *sheet = &self.sheet;
    size_t names = 0;
    size_t values = 0;
    item *items = NULL;
    TW_CHECK(open_sheet(&self, path, run));
    TW_CHECK(find_column(&self, "param", "param parameter name ", HEADER, &names));
    TW_CHECK(find_column(&self, "value", "value ", HEADER, &values));
    TW_CHECK(survey_column(&self, values));
    TW_CHECK(tw_marks_settle(&self.marks, &self.marks, sheet, &self.mark, err));
    TW_CHECK(TW_NEW(out->arena, items, sheet->count));
    const size_t types = tw_sheet_find_heading(sheet, "type ");
    for (size_t c = 0; c < sheet->width; c++) {
        if (self.names[c] != NULL && c != names && c != values && c != types) {
            tw_run_message(run, "%s: the column '%s' is taken as a comment.", path, self.names[c]);
        }
    }
    for (size_t row = 1; row < sheet->count; row++) {
        const char *type = tw_sheet_cell(sheet, row, types);
        if (tw_sheet_cell(sheet, row, names)[0] == '\0') {
            return tw_sheet_fail(err, sheet, row, "the parameter has no name.");
        }
        if (!tw_is_one_of(type, " numeric logical character ")) {
            return tw_sheet_fail(err, sheet, row,
                                 "the type is '%.80s'; it must be numeric, logical or character.", type);
        }
        TW_CHECK(read_item(&self, row, values, tw_sheet_cell(sheet, row, names), &items[row - 1]));
    }
    return assign(&self, items, sheet->count - 1, (tw_epi_assignment){.source = TW_FROM_TABLE});
}

/* R writes NA in a cell that was left empty, so NA changes nothing, but where it has a meaning. */
static bool changes_nothing(const char *name, const char *text)
{
    return text[0] == '\0' || (tw_is_one_of(text, "na ") && strcmp(name, "a.rate.g2") != 0);
}

static tw_status read_scenario_row(const reader *self, size_t row, size_t ids, size_t times, item *items)
{
    const tw_sheet *sheet = &self->sheet;
    tw_epi_assignment like = {
        .source = TW_FROM_SCENARIO, .scenario = tw_sheet_cell(sheet, row, ids), .place = sheet->path};
    double at = 0;
    size_t count = 0;
    if (like.scenario[0] == '\0') {
        return tw_sheet_fail(self->err, sheet, row, "the scenario has no id. Write it on each of its rows.");
    }
    TW_CHECK(read_number(self, row, times, ".at", &at));
    if (at != floor(at) || fabs(at) > TW_MOST_STEPS) {
        return tw_sheet_fail(self->err, sheet, row, ".at must be a whole number of steps up to %d, not '%s'.",
                             TW_MOST_STEPS, tw_sheet_cell(sheet, row, times));
    }
    like.at = (int32_t)at;
    for (size_t c = 0; c < sheet->width; c++) {
        const char *text = tw_sheet_cell(sheet, row, c);
        if (self->names[c] == NULL && c > ids && text[0] != '\0') {
            return tw_sheet_fail(self->err, sheet, row, "'%.80s' is in a column without a name.", text);
        }
        if (c != ids && c != times && self->names[c] != NULL && !changes_nothing(self->names[c], text)) {
            const tw_status status = read_item(self, row, c, self->names[c], &items[count++]);
            if (status == TW_BAD_INPUT) {
                tw_error_append(self->err, " Each column but the id and the time is a parameter.");
            }
            TW_CHECK(status);
        }
    }
    return count > 0 ? assign(self, items, count, like) : tw_epi_assign(self->out, like);
}

/* A slip in an id would split a scenario in two. */
static tw_status check_ids(const reader *self, size_t column)
{
    const char **ids = NULL;
    const char *twins[2];
    TW_CHECK(TW_NEW(self->out->arena, ids, self->sheet.count));
    for (size_t row = 1; row < self->sheet.count; row++) {
        ids[row] = tw_sheet_cell(&self->sheet, row, column);
    }
    TW_CHECK(tw_find_twins(ids, self->sheet.count, twins));
    if (twins[0] != NULL) {
        return tw_fail(self->err, TW_BAD_INPUT,
                       "%s has the scenarios '%.80s' and '%.80s'. If they are one, write them alike; if not, "
                       "rename one.",
                       self->sheet.path, twins[0], twins[1]);
    }
    return TW_OK;
}

tw_status tw_scenario_table_read(const char *path, tw_run *run, tw_epi_assignments *out, tw_error *err)
{
    static const char HEADER[] = ".scenario.id,.at and then the parameters";
    reader self = {.out = out, .err = err};
    size_t ids = 0;
    size_t times = 0;
    item *items = NULL;
    TW_CHECK(open_sheet(&self, path, run));
    TW_CHECK(find_column(&self, ".scenario.id", "scenario_id scenario ", HEADER, &ids));
    TW_CHECK(find_column(&self, ".at", "at ", HEADER, &times));
    TW_CHECK(check_ids(&self, ids));
    for (size_t c = 0; c < self.sheet.width; c++) {
        TW_CHECK(c != ids && self.names[c] != NULL ? survey_column(&self, c) : TW_OK);
    }
    TW_CHECK(tw_marks_settle(&self.marks, &self.marks, &self.sheet, &self.mark, err));
    TW_CHECK(TW_NEW(out->arena, items, self.sheet.width));
    for (size_t row = 1; row < self.sheet.count; row++) {
        TW_CHECK(read_scenario_row(&self, row, ids, times, items));
    }
    return TW_OK;
}
