/* Cells that are cut where they lie, against the same text read by libcsv alone. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "io/csv_split.h"

enum { LONGEST = 6000 };

/* The first row is the cell x, either bare or with a doubled quote that leaves all the text to libcsv. */
static tw_status split(tw_arena *arena, const char *first, const char *rest, char delimiter, tw_sheet *sheet,
                       tw_error *err)
{
    char *text = tw_arena_alloc(arena, strlen(first) + strlen(rest) + 2, 1);
    cr_assert_not_null(text);
    const int length = sprintf(text, "%s\n%s", first, rest);
    *sheet = (tw_sheet){.path = "t.csv", .delimiter = delimiter};
    return tw_csv_split(arena, text, (size_t)length, 1, sheet, err);
}

static void compare(const char *text, char delimiter)
{
    tw_arena arena = {0};
    tw_sheet cut;
    tw_sheet parsed;
    tw_error errors[2];
    const tw_status status = split(&arena, "x", text, delimiter, &cut, &errors[0]);
    cr_assert(status == split(&arena, "\"x\"\"\"", text, delimiter, &parsed, &errors[1]), "%s", text);
    cr_assert(status == TW_OK ? cut.count == parsed.count : strcmp(errors[0].message, errors[1].message) == 0,
              "%s", text);
    for (size_t row = 1; status == TW_OK && row < cut.count; row++) {
        bool same = tw_sheet_length(&cut, row) == tw_sheet_length(&parsed, row) &&
                    cut.rows[row].line == parsed.rows[row].line &&
                    cut.rows[row].after_blank == parsed.rows[row].after_blank;
        for (size_t c = 0; c < tw_sheet_length(&cut, row); c++) {
            same &= strcmp(tw_sheet_cell(&cut, row, c), tw_sheet_cell(&parsed, row, c)) == 0;
        }
        cr_assert(same, "row %zu of %s", row, text);
    }
    tw_arena_free(&arena);
}

Test(csv_split, cutting_agrees_with_libcsv)
{
    static const char *const pieces[] = {"a",  "12", "\xC3\xA9", "\xC2\xA0", " ",     "\t",     ",",    ",",
                                         "\n", ";",  "'=",       "\x01",     "\"b\"", "\" c\"", "\"\"", "\""};
    enum { WITHOUT_QUOTES = 12 };
    tw_rng rng = tw_rng_new(1, TW_PHASE_SAMPLE, 0);
    for (int round = 0; round < 6000; round++) {
        char text[3 * LONGEST] = "";
        const size_t wanted = round % 200 == 0 ? LONGEST : tw_rng_below(&rng, 30);
        for (char *end = text; end < text + wanted;) {
            end = stpcpy(end, pieces[tw_rng_below(&rng, round % 2 == 0 ? WITHOUT_QUOTES : TW_COUNT(pieces))]);
        }
        compare(text, ",\t ;"[tw_rng_below(&rng, 4)]);
    }
}
