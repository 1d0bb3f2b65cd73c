/* An edge list: which row is its header, which columns are what, and its ties. */
#include <string.h>

#include "io/cell.h"
#include "io/records.h"
#include "io/tie_file.h"

enum { MOST_COLUMNS_TRIED = 100 };

/* Columns that are not there are TW_NOT_FOUND. */
typedef struct {
    const tw_sheet *sheet;
    bool header, short_header;
    size_t from, to, value, type;
    size_t unused;          /* the first that holds something else */
    const double *verdicts; /* of tie_if, from the first row of ties; else NULL */
} layout;

static size_t find_column(const layout *l, const char *names)
{
    for (size_t c = 0; l->header && c < l->sheet->width; c++) {
        if (tw_is_one_of(tw_sheet_heading(l->sheet, l->short_header, c), names)) {
            return c;
        }
    }
    return TW_NOT_FOUND;
}

/* from and to are tried first, since a file that has them may also have a source of another kind. */
static bool find_named_ends(layout *l)
{
    l->from = find_column(l, "from ");
    l->to = find_column(l, "to ");
    if (l->from == TW_NOT_FOUND || l->to == TW_NOT_FOUND) {
        l->from = find_column(l, TW_SENDER_HEADINGS);
        l->to = find_column(l, TW_RECEIVER_HEADINGS);
    }
    return l->from != TW_NOT_FOUND && l->to != TW_NOT_FOUND;
}

bool tw_sheet_names_ends(const tw_sheet *sheet)
{
    layout l = {.sheet = sheet, .header = true};
    return find_named_ends(&l);
}

/* Without a node table, the rows below are the only witness. */
static tw_status judge_by_rows(const tw_sheet *sheet, bool *header, tw_error *err)
{
    const char *from = tw_sheet_cell(sheet, 0, 0);
    const char *to = tw_sheet_cell(sheet, 0, 1);
    bool numbers_below = sheet->count > 1;
    for (size_t row = 1; row < sheet->count; row++) {
        for (size_t c = 0; c < 2; c++) {
            const char *id = tw_sheet_cell(sheet, row, c);
            if (strcmp(id, from) == 0 || strcmp(id, to) == 0) {
                *header = false;
                return TW_OK;
            }
            numbers_below = numbers_below && tw_is_number(id);
        }
    }
    const char *third = tw_sheet_cell(sheet, 0, 2);
    const bool value_named =
        sheet->count > 1 && !tw_is_value(third) && tw_is_number(tw_sheet_cell(sheet, 1, 2));
    *header =
        numbers_below || value_named ||
        tw_is_one_of(from, "v1 x1 id1 id_1 node1 node_1 name1 actor1 person1 i name person respondent ");
    if (*header || tw_is_number(third) || sheet->count == 1) {
        return TW_OK;
    }
    return tw_sheet_fail(
        err, sheet, 0, "'%s' and '%s' could be the header or a tie. Start the file with the header from,to.",
        from, to);
}

static tw_status find_header(const tw_tie_reader *reader, const tw_sheet *sheet, bool *header, tw_error *err)
{
    const char *from = tw_sheet_cell(sheet, 0, 0);
    const char *to = tw_sheet_cell(sheet, 0, 1);
    *header =
        tw_sheet_is_headed(sheet) || tw_sheet_names_ends(sheet) || (from[0] == '\0' && sheet->width > 2);
    if (*header || tw_roster_has(reader->senders, from) || tw_roster_has(reader->receivers, to) ||
        tw_is_number(from) || tw_is_number(to) ||
        (sheet->count > 1 && tw_same_series(from, tw_sheet_cell(sheet, 1, 0)))) {
        return TW_OK;
    }
    if (reader->senders->open) {
        return judge_by_rows(sheet, header, err);
    }
    *header = true;
    tw_run_message(reader->run, "%s: took the row '%s', '%s' as the header.", sheet->path, from, to);
    return TW_OK;
}

static bool is_spare(const layout *l, size_t column)
{
    const char *heading = tw_sheet_heading(l->sheet, l->short_header, column);
    const bool names_rows =
        l->header && (tw_is_one_of(heading, "id label ") || (column == 0 && heading[0] == '\0'));
    return column != l->from && column != l->to && column != l->value && column != l->type && !names_rows;
}

static const char *first_filled(const layout *l, size_t column)
{
    for (size_t row = l->header; row < l->sheet->count; row++) {
        if (tw_sheet_cell(l->sheet, row, column)[0] != '\0') {
            return tw_sheet_cell(l->sheet, row, column);
        }
    }
    return NULL;
}

static tw_status check_one_wave(const layout *l, size_t column, tw_error *err)
{
    for (size_t row = 2; row < l->sheet->count; row++) {
        if (strcmp(tw_sheet_cell(l->sheet, row, column), tw_sheet_cell(l->sheet, 1, column)) != 0) {
            return tw_sheet_fail(
                err, l->sheet, row,
                "the column '%s' changes here, so the file seems to hold several waves. Name it "
                "under wave_column in a manifest; or, to pool them, take it out.",
                tw_sheet_heading(l->sheet, l->short_header, column));
        }
    }
    return TW_OK;
}

/* The value is the column of that name, or else the first spare one that holds something like a value. */
static tw_status find_other_columns(const tw_tie_reader *reader, layout *l, tw_error *err)
{
    const bool chosen = reader->rules.wave_column != NULL || reader->rules.tie_if != NULL;
    const size_t wave = chosen ? TW_NOT_FOUND : find_column(l, "wave year period time onset ");
    TW_CHECK(wave != TW_NOT_FOUND ? check_one_wave(l, wave, err) : TW_OK);
    l->type = find_column(l, "type ");
    const char *type = l->type != TW_NOT_FOUND ? first_filled(l, l->type) : NULL;
    l->type = type != NULL && tw_is_one_of(type, "directed undirected ") ? l->type : TW_NOT_FOUND;
    l->value = find_column(l, "value ");
    l->value = l->value != TW_NOT_FOUND ? l->value : find_column(l, "weight tie ");
    l->unused = TW_NOT_FOUND;
    if (reader->rules.tie_if != NULL) {
        return TW_OK;
    }
    if (reader->rules.columns.count > 2) {
        return tw_sheet_require_column(l->sheet, reader->rules.columns.items[2], &l->value, err);
    }
    for (size_t c = 0; c < l->sheet->width && l->unused == TW_NOT_FOUND && c < MOST_COLUMNS_TRIED; c++) {
        const char *sample = is_spare(l, c) && c != wave && !tw_column_is_ruled(reader, l->sheet, c)
                                 ? first_filled(l, c)
                                 : NULL;
        if (sample != NULL && l->value == TW_NOT_FOUND &&
            (tw_is_value(sample) || tw_tie_state_of(reader, sample) != TW_TIE_OTHER)) {
            l->value = c;
        } else if (sample != NULL) {
            l->unused = c;
        }
    }
    if (l->value != TW_NOT_FOUND && first_filled(l, l->value) == NULL && reader->rules.missing.count == 0) {
        l->unused = l->unused != TW_NOT_FOUND ? l->unused : l->value;
        l->value = TW_NOT_FOUND;
    }
    return TW_OK;
}

/* After the rows, when all the ids are known. */
static tw_status account_for_unused(const tw_tie_reader *reader, const layout *l, tw_error *err)
{
    const char *sample = first_filled(l, l->unused);
    if (sample != NULL && !tw_sheet_names_ends(l->sheet) && !tw_is_value(sample) &&
        tw_roster_has(reader->receivers, sample)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s: column %zu holds ids too, such as '%s'. For several nominations in a row, give "
                       "layout: nominations and their columns in a manifest.",
                       l->sheet->path, l->unused + 1, sample);
    }
    if (l->sheet->source == TW_FROM_GRAPH) {
        tw_run_message(reader->run, "%s: the ties' attribute '%s' and any others are not used.",
                       l->sheet->path, tw_sheet_cell(l->sheet, 0, l->unused));
        return TW_OK;
    }
    tw_run_message(reader->run, "%s: %s; column %zu and any others are not used.", l->sheet->path,
                   l->value == TW_NOT_FOUND ? "each row is a tie" : "only the ids and the value are read",
                   l->unused + 1);
    return TW_OK;
}

/* A column that was only taken for the value may mean something else, such as whether the tie is returned. */
static void account_for_zeros(const tw_tie_reader *reader, const layout *l)
{
    if (!l->header || l->value == TW_NOT_FOUND || l->verdicts != NULL || reader->rules.columns.count > 2) {
        return;
    }
    const char *heading = tw_sheet_heading(l->sheet, l->short_header, l->value);
    size_t zeros = 0;
    for (size_t row = tw_is_one_of(heading, "value weight tie ") ? l->sheet->count : 1; row < l->sheet->count;
         row++) {
        zeros += tw_tie_state_of(reader, tw_sheet_cell(l->sheet, row, l->value)) == TW_TIE_ABSENT;
    }
    if (zeros > 0) {
        tw_run_message(reader->run, "%s: took the column '%s' as the value, by which %zu row%s no tie.",
                       l->sheet->path, heading, zeros, zeros == 1 ? " is" : "s are");
    }
}

static size_t next_free(const tw_tie_reader *reader, const tw_sheet *sheet, size_t column)
{
    while (tw_column_is_ruled(reader, sheet, column)) {
        column++;
    }
    return column;
}

static tw_status find_layout(const tw_tie_reader *reader, layout *l, tw_error *err)
{
    const tw_sheet *sheet = l->sheet;
    if (sheet->width < 2) {
        return tw_sheet_fail(err, sheet, 0, "an edge list needs two columns, from and to, but this has one.");
    }
    const tw_words named = reader->rules.columns;
    l->header = named.count > 0 || reader->rules.wave_column != NULL || reader->senders->scope != NULL;
    TW_CHECK(l->header ? TW_OK : find_header(reader, sheet, &l->header, err));
    l->short_header = l->header && tw_sheet_header_is_short(sheet);
    /* Without a header there is no telling how long a row should be, but a space in an id must not split it.
     */
    if ((l->header || sheet->delimiter == ' ') && !l->short_header) {
        TW_CHECK(tw_sheet_check_overruns(sheet, err));
    }
    if (named.count > 0) {
        TW_CHECK(tw_sheet_require_column(sheet, named.items[0], &l->from, err));
        TW_CHECK(tw_sheet_require_column(sheet, named.items[1], &l->to, err));
    } else if (!find_named_ends(l)) {
        /* R and pandas put row numbers first, under no name. */
        l->from =
            next_free(reader, sheet, l->header && tw_sheet_heading(sheet, l->short_header, 0)[0] == '\0');
        l->to = next_free(reader, sheet, l->from + 1);
    }
    return find_other_columns(reader, l, err);
}

static tw_status read_type(const layout *l, size_t row, tw_listing *listing, tw_error *err)
{
    const char *type = tw_sheet_cell(l->sheet, row, l->type);
    const tw_direction direction = tw_is_one_of(type, "directed ") ? TW_DIRECTED : TW_UNDIRECTED;
    if (!tw_is_one_of(type, "directed undirected ") || (row > 1 && direction != listing->direction)) {
        return tw_sheet_fail(err, l->sheet, row,
                             "the type is '%s', but a network's ties are all Directed or all Undirected.",
                             type);
    }
    listing->direction = direction;
    return TW_OK;
}

static tw_status read_row(const tw_tie_reader *reader, const layout *l, size_t row, tw_listing *listing,
                          tw_error *err)
{
    const tw_sheet *sheet = l->sheet;
    const char *from = tw_sheet_cell(sheet, row, l->from);
    const char *to = tw_sheet_cell(sheet, row, l->to);
    const size_t known = reader->senders->ids.count;
    tw_tie tie = {0};
    if (reader->rules.ignore.count > 0 &&
        (tw_is_code(reader->rules.ignore, from) || tw_is_code(reader->rules.ignore, to))) {
        listing->ignored++;
        return TW_OK;
    }
    TW_CHECK(tw_roster_node(reader->senders, from, sheet, row, &tie.from, err));
    TW_CHECK(tw_roster_node(reader->receivers, to, sheet, row, &tie.to, err));
    if ((size_t)tie.from == known && tw_is_one_of(from, TW_SENDER_HEADINGS) &&
        tw_is_one_of(to, TW_RECEIVER_HEADINGS)) {
        return tw_sheet_fail(
            err, sheet, row,
            "this looks like a header, but there are rows above it. A file holds one table.");
    }
    const tw_tie_state state = l->verdicts != NULL ? tw_verdict_state(l->verdicts[row - l->header])
                               : l->value == TW_NOT_FOUND
                                   ? TW_TIE_PRESENT
                                   : tw_tie_state_of(reader, tw_sheet_cell(sheet, row, l->value));
    if (state > TW_TIE_ABSENT) {
        (void)tw_refuse_tie_code(sheet, row, l->value, err);
        tw_error_append(
            err, sheet->source == TW_FROM_GRAPH ? "" : " To count every row as a tie, take that column out.");
        return TW_BAD_INPUT;
    }
    TW_CHECK(l->type != TW_NOT_FOUND ? read_type(l, row, listing, err) : TW_OK);
    /* Another row of the same pair may meet tie_if, so one that does not says nothing. */
    return l->verdicts != NULL && state == TW_TIE_ABSENT ? TW_OK
                                                         : tw_listing_add(reader, listing, state, tie);
}

/* Among a million ids, a search that waits for memory takes longer than all the rest of its row. */
static void look_ahead(const tw_roster *roster, const tw_sheet *sheet, size_t row, size_t column)
{
    const char *ids[TW_KEYS_AHEAD];
    size_t count = 0;
    for (; count < TW_KEYS_AHEAD && row + count < sheet->count; count++) {
        ids[count] = tw_sheet_cell(sheet, row + count, column);
    }
    tw_index_expect(&roster->ids, ids, count);
}

tw_status tw_edge_list_read(const tw_tie_reader *reader, const tw_sheet *sheet, tw_listing *out,
                            tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    layout l = {.sheet = sheet};
    TW_TRY(find_layout(reader, &l, err));
    if (reader->rules.tie_if != NULL && sheet->count > l.header) {
        TW_TRY(tw_judge_rows(&scratch, reader, sheet, l.header, (size_t[]){l.from, l.to}, &l.verdicts, err));
    }
    for (size_t row = l.header; row < sheet->count; row++) {
        if (row % TW_KEYS_AHEAD == 0) {
            look_ahead(reader->senders, sheet, row, l.from);
            look_ahead(reader->receivers, sheet, row, l.to);
            TW_TRY(tw_run_poll(reader->run, 0));
        }
        TW_TRY(read_row(reader, &l, row, out, err));
    }
    TW_TRY(tw_roster_check_labels(reader->senders, sheet, l.from, err));
    TW_TRY(tw_roster_check_labels(reader->receivers, sheet, l.to, err));
    account_for_zeros(reader, &l);
    TW_TRY(l.unused != TW_NOT_FOUND ? account_for_unused(reader, &l, err) : TW_OK);
done:
    tw_arena_free(&scratch);
    return status;
}
