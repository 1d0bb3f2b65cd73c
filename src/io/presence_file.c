#include "io/presence_file.h"

#include <math.h>
#include <stdlib.h>

#include "io/records.h"

enum { ID, FROM, TO };
static const tw_field fields[] = {{"id actor node ", false}, {"from start ", true}, {"to end ", true}};

typedef struct {
    tw_stay stay;
    size_t row;
} entry;

static int by_node_then_time(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    if (a->stay.node != b->stay.node) {
        return a->stay.node < b->stay.node ? -1 : 1;
    }
    if (a->stay.from != b->stay.from) {
        return a->stay.from < b->stay.from ? -1 : 1;
    }
    return (a->stay.to > b->stay.to) - (a->stay.to < b->stay.to);
}

static tw_status check_stay(const tw_sheet *sheet, size_t row, double waves, tw_stay stay, tw_error *err)
{
    if (!(stay.from >= 1 && stay.from <= stay.to && stay.to <= waves)) {
        return tw_sheet_fail(
            err, sheet, row,
            "a stay cannot run from %s to %s. Times are counted in waves, so 1 <= from <= to "
            "<= %.0f; 1.5 is halfway from the first wave to the second.",
            tw_number_name(stay.from).text, tw_number_name(stay.to).text, waves);
    }
    return TW_OK;
}

/* Stays that meet are one, since no time passes between leaving and joining. */
static tw_status join_stays(const tw_sheet *sheet, entry *entries, size_t count, tw_data *data, tw_error *err)
{
    qsort(entries, count, sizeof *entries, by_node_then_time);
    for (size_t k = 0; k < count; k++) {
        const tw_stay stay = entries[k].stay;
        if (k == 0 || entries[k - 1].stay.node != stay.node || entries[k - 1].stay.to < stay.from) {
            data->stays[data->stay_count++] = stay;
        } else if (entries[k - 1].stay.to == stay.from) {
            data->stays[data->stay_count - 1].to = stay.to;
        } else {
            return tw_sheet_fail(err, sheet, entries[k].row,
                                 "this stay of '%s' overlaps the one on line %zu. Correct one, or join them.",
                                 data->nodes->columns[0].texts[stay.node],
                                 (size_t)sheet->rows[entries[k - 1].row].line);
        }
    }
    return TW_OK;
}

static tw_status list_stays(const tw_sheet *sheet, tw_roster *actors, entry *entries, size_t *count,
                            tw_error *err)
{
    tw_records records;
    TW_CHECK(tw_records_open(sheet, fields, TW_COUNT(fields), (tw_words){0}, &records, err));
    for (size_t row = records.first_row; row < sheet->count; row++) {
        entry *next = &entries[(*count)++];
        *next = (entry){
            {.from = tw_record_number(&records, row, FROM), .to = tw_record_number(&records, row, TO)}, row};
        TW_CHECK(
            tw_roster_node(actors, tw_record_text(&records, row, ID), sheet, row, &next->stay.node, err));
    }
    return TW_OK;
}

/* Rows of id, from and to have an odd number of cells, so the two layouts cannot be confused. */
bool tw_sheet_is_composition(const tw_sheet *sheet)
{
    for (size_t c = 0; c < tw_sheet_extent(sheet, 0); c++) {
        if (!tw_is_number(tw_sheet_cell(sheet, 0, c))) {
            return false;
        }
    }
    return tw_sheet_extent(sheet, 0) % 2 == 0;
}

/* No time is in the thousands, so a comma is a decimal mark. */
static double time_at(const tw_sheet *sheet, size_t row, size_t column)
{
    const char *text = tw_sheet_cell(sheet, row, column);
    double time = NAN;
    return tw_parse_number(text, &time) || tw_parse_spelled_number(text, ',', &time) ? time : NAN;
}

static tw_status list_changes(const tw_sheet *sheet, size_t actors, double waves, entry *entries,
                              size_t *count, tw_error *err)
{
    if (sheet->count != actors) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s has %zu rows of times, but there are %zu actors. It needs one for each, in their "
                       "order; or the header id,from,to and a row for each stay.",
                       sheet->path, sheet->count, actors);
    }
    for (size_t row = 0; row < sheet->count; row++) {
        const size_t times = tw_sheet_extent(sheet, row);
        for (size_t c = 0; c < times; c += 2) {
            const tw_stay stay = {(tw_node)row, time_at(sheet, row, c), time_at(sheet, row, c + 1)};
            if (isnan(stay.from) || isnan(stay.to)) {
                return tw_sheet_fail(
                    err, sheet, row,
                    "a row holds pairs of times, for joining and leaving, as in 1 1.5 2.25 3.");
            }
            entries[*count] = (entry){stay, row};
            *count += times > 2 || stay.from != 1 || stay.to != waves;
        }
    }
    return TW_OK;
}

tw_status tw_presence_read(tw_arena *arena, const char *path, tw_roster *actors, size_t waves, tw_run *run,
                           tw_data *data, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_sheet sheet;
    entry *entries = NULL;
    size_t count = 0;
    TW_TRY(tw_sheet_read(&scratch, path, TW_SEVERAL_COLUMNS, run, &sheet, err));
    TW_TRY(TW_NEW(&scratch, entries, sheet.count + sheet.rows[sheet.count].first / 2));
    TW_TRY(tw_sheet_is_composition(&sheet)
               ? list_changes(&sheet, actors->ids.count, (double)waves, entries, &count, err)
               : list_stays(&sheet, actors, entries, &count, err));
    for (size_t k = 0; k < count; k++) {
        TW_TRY(check_stay(&sheet, entries[k].row, (double)waves, entries[k].stay, err));
    }
    TW_TRY(TW_NEW(arena, data->stays, count));
    TW_TRY(join_stays(&sheet, entries, count, data, err));
done:
    tw_arena_free(&scratch);
    return status;
}
