#include "io/sheet_numbers.h"

#include <math.h>
#include <string.h>

#include "io/cell.h"

/* Whether a number with a decimal point, at that place, is also one if points part thousands. The common
 * cases need no second parse. */
static bool point_may_group(const char *text, const char *point)
{
    double value = 0;
    size_t decimals = 0;
    while (point[1 + decimals] >= '0' && point[1 + decimals] <= '9') {
        decimals++;
    }
    return decimals == 3 && ((*text > '0' && *text <= '9' && point - text <= 3 && point[4] == '\0') ||
                             tw_parse_spelled_number(text, ',', &value));
}

bool tw_marks_add(tw_marks *marks, const char *text, size_t row)
{
    double value = 0;
    const bool point = tw_parse_spelled_number(text, '.', &value);
    marks->last = point ? value : NAN;
    const char *mark = text;
    while (*mark != '\0' && *mark != '.' && *mark != ',') {
        mark++;
    }
    if (*mark == '\0') {
        marks->numbers += point;
        return point;
    }
    const bool comma =
        point && *mark == '.' ? point_may_group(text, mark) : tw_parse_spelled_number(text, ',', &value);
    marks->point |= point && !comma;
    marks->comma |= comma && !point;
    if (point && comma && marks->either == NULL) {
        marks->either = text;
        marks->either_row = row;
    }
    if (point && comma && marks->typed == NULL && *mark == ',') {
        marks->typed = text;
        marks->typed_row = row;
    }
    marks->numbers += point || comma;
    return point || comma;
}

static tw_status refuse(const tw_sheet *sheet, size_t row, const char *text, tw_error *err)
{
    return tw_sheet_fail(err, sheet, row,
                         "'%s' is ambiguous: its %s may mark decimals or thousands. Write numbers without "
                         "separators of thousands, and with more or fewer than three decimals.",
                         text, strchr(text, ',') != NULL ? "comma" : "point");
}

tw_status tw_marks_settle(const tw_marks *marks, const tw_marks *file, const tw_sheet *sheet, char *mark,
                          tw_error *err)
{
    *mark = marks->comma ? ',' : '.';
    /* A binary file's own numbers are spelled with a point, whatever has been typed as text beside them. */
    if (sheet->source != TW_FROM_TEXT && marks->typed != NULL && !marks->comma) {
        return refuse(sheet, marks->typed_row, marks->typed, err);
    }
    const bool stored =
        sheet->source != TW_FROM_TEXT && marks->either != NULL && strchr(marks->either, ',') == NULL;
    if (stored ? !marks->comma : marks->point || marks->comma || marks->either == NULL) {
        return TW_OK;
    }
    /* Spreadsheets separate by semicolons where the comma is the decimal mark. */
    const bool commas_likely = file->comma || (sheet->delimiter == ';' && !file->point);
    const bool has_comma = strchr(marks->either, ',') != NULL;
    if (has_comma ? commas_likely && !file->point && sheet->source == TW_FROM_TEXT : !commas_likely) {
        *mark = has_comma ? ',' : '.';
        return TW_OK;
    }
    return refuse(sheet, marks->either_row, marks->either, err);
}
