#include "io/records.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/index.h"
#include "io/cell.h"
#include "io/sheet_numbers.h"

/* In any case, and whatever parts its words: Std. Error is std_error. `word` ends at a space. */
static bool is_heading(const char *heading, const char *word)
{
    for (;; heading++, word++) {
        heading += strspn(heading, " ._-");
        word += strspn(word, "_");
        if (*heading == '\0' || *word == ' ' || strncasecmp(heading, word, 1) != 0) {
            return *heading == '\0' && *word == ' ';
        }
    }
}

size_t tw_sheet_find_heading(const tw_sheet *sheet, const char *headings)
{
    const bool short_header = tw_sheet_header_is_short(sheet);
    for (const char *word = headings; *word != '\0'; word += strcspn(word, " ") + 1) {
        for (size_t c = 0; c < sheet->width; c++) {
            if (is_heading(tw_sheet_heading(sheet, short_header, c), word)) {
                return c;
            }
        }
    }
    return TW_NOT_FOUND;
}

size_t tw_sheet_find_column(const tw_sheet *sheet, const char *name)
{
    const bool short_header = tw_sheet_header_is_short(sheet);
    size_t found = TW_NOT_FOUND;
    for (size_t c = 0; c < sheet->width; c++) {
        const char *heading = tw_sheet_heading(sheet, short_header, c);
        if (strcmp(heading, name) == 0) {
            return c;
        }
        found = found == TW_NOT_FOUND && strcasecmp(heading, name) == 0 ? c : found;
    }
    return found;
}

tw_status tw_sheet_require_column(const tw_sheet *sheet, const char *name, size_t *out, tw_error *err)
{
    *out = tw_sheet_find_column(sheet, name);
    if (*out != TW_NOT_FOUND) {
        return TW_OK;
    }
    tw_nearest nearest = {.typed = name};
    for (size_t c = 0; c < sheet->width; c++) {
        tw_nearest_offer(&nearest, tw_sheet_cell(sheet, 0, c));
    }
    (void)tw_sheet_fail(err, sheet, 0, "there is no column '%s'.", name);
    (void)tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

static bool spells_infinity(const char *text)
{
    return tw_is_one_of(text + (*text == '-' || *text == '+'), "inf infinity ");
}

static bool starts_with_data(const tw_sheet *sheet, const tw_field *fields, size_t count)
{
    bool data = sheet->width == count && !tw_sheet_is_headed(sheet);
    for (size_t f = 0; f < count; f++) {
        const char *text = tw_sheet_cell(sheet, 0, f);
        data = data && (!fields[f].numeric || tw_is_value(text) || spells_infinity(text));
    }
    return data;
}

static tw_status refuse_header(const tw_sheet *sheet, const tw_field *fields, size_t count, size_t lacking,
                               tw_error *err)
{
    const char *name = fields[lacking].headings;
    (void)tw_sheet_fail(err, sheet, 0, "there is no column '%.*s'. Start the file with the header ",
                        (int)strcspn(name, " "), name);
    for (size_t f = 0; f < count; f++) {
        tw_error_append(err, "%.*s%s", (int)strcspn(fields[f].headings, " "), fields[f].headings,
                        f + 1 < count ? "," : ".");
    }
    return TW_BAD_INPUT;
}

static tw_status survey_numbers(const tw_records *records, size_t field, tw_marks *marks, tw_error *err)
{
    const tw_sheet *sheet = records->sheet;
    const char *name = records->fields[field].headings;
    for (size_t row = records->first_row; row < sheet->count; row++) {
        const char *text = tw_record_text(records, row, field);
        if (!tw_marks_add(marks, text, row) && text[0] != '\0' && !tw_spells_missing(text) &&
            !tw_is_one_of(text, ". - ") && !spells_infinity(text)) {
            return tw_sheet_fail(err, sheet, row, "%.*s must be a plain number, not '%s'.",
                                 (int)strcspn(name, " "), name, text);
        }
        if (marks->point && marks->comma) {
            return tw_sheet_fail(err, sheet, row, "'%s' has another decimal mark than the numbers before it.",
                                 text);
        }
    }
    return TW_OK;
}

static tw_status settle_marks(tw_records *records, size_t count, tw_error *err)
{
    tw_marks marks[TW_MOST_FIELDS] = {0};
    tw_marks file = {0};
    for (size_t f = 0; f < count; f++) {
        TW_CHECK(records->fields[f].numeric ? survey_numbers(records, f, &marks[f], err) : TW_OK);
        file.point |= marks[f].point;
        file.comma |= marks[f].comma;
    }
    for (size_t f = 0; f < count; f++) {
        TW_CHECK(tw_marks_settle(&marks[f], &file, records->sheet, &records->marks[f], err));
    }
    return TW_OK;
}

tw_status tw_records_open(const tw_sheet *sheet, const tw_field *fields, size_t count, tw_words names,
                          tw_records *out, tw_error *err)
{
    *out = (tw_records){.sheet = sheet,
                        .fields = fields,
                        .first_row = names.count > 0 || !starts_with_data(sheet, fields, count)};
    for (size_t f = 0; f < count; f++) {
        out->columns[f] = out->first_row > 0 ? tw_sheet_find_heading(sheet, fields[f].headings) : f;
        TW_CHECK(f < names.count ? tw_sheet_require_column(sheet, names.items[f], &out->columns[f], err)
                                 : TW_OK);
        if (out->columns[f] == TW_NOT_FOUND) {
            return refuse_header(sheet, fields, count, f, err);
        }
    }
    TW_CHECK(tw_sheet_header_is_short(sheet) ? TW_OK : tw_sheet_check_overruns(sheet, err));
    return settle_marks(out, count, err);
}

const char *tw_record_text(const tw_records *records, size_t row, size_t field)
{
    return tw_sheet_cell(records->sheet, row, records->columns[field]);
}

double tw_record_number(const tw_records *records, size_t row, size_t field)
{
    const char *text = tw_record_text(records, row, field);
    double value = NAN;
    if (!tw_parse_spelled_number(text, records->marks[field], &value) && spells_infinity(text)) {
        value = text[0] == '-' ? -INFINITY : INFINITY;
    }
    return value;
}
