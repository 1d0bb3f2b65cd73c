/* A nomination survey: a row for each respondent, and a column for each person named. */
#include <string.h>

#include "io/nominees.h"
#include "io/records.h"
#include "io/stat_file.h"
#include "io/tie_file.h"

enum { MOST_MISSING_DYADS = 100000000 };

typedef struct {
    const tw_tie_reader *reader;
    const tw_sheet *sheet;
    size_t id, *columns;
    size_t *rows;   /* of each node; 0 if it has none */
    bool *complete; /* it has a row, without a missing code */
    tw_nominees nominees;
    tw_nominees names; /* in a column beside the ids; often none */
    size_t ignored, respelled;
    const char *first_respelled;
} survey;

static tw_status find_columns(tw_arena *scratch, survey *s, tw_error *err)
{
    const tw_words named = s->reader->rules.columns;
    const tw_table *nodes = s->reader->senders->table;
    TW_CHECK(tw_sheet_header_is_short(s->sheet) ? TW_OK : tw_sheet_check_overruns(s->sheet, err));
    s->id = tw_sheet_find_column(s->sheet, nodes->columns[0].name);
    s->id = s->id != TW_NOT_FOUND ? s->id : tw_sheet_find_heading(s->sheet, "id " TW_SENDER_HEADINGS);
    for (size_t c = 0; s->id == TW_NOT_FOUND && c < s->sheet->width; c++) {
        s->id = tw_column_is_ruled(s->reader, s->sheet, c) ? TW_NOT_FOUND : c;
    }
    TW_CHECK(TW_NEW(scratch, s->columns, named.count));
    for (size_t k = 0; k < named.count; k++) {
        TW_CHECK(tw_sheet_require_column(s->sheet, named.items[k], &s->columns[k], err));
        if (s->columns[k] == s->id) {
            return tw_sheet_fail(
                err, s->sheet, 0,
                "'%s' is taken for the respondents' ids, so it cannot hold nominations. Name the "
                "column of respondents '%s'.",
                named.items[k], nodes->columns[0].name);
        }
    }
    return TW_OK;
}

static tw_status list_people(tw_arena *scratch, survey *s)
{
    const tw_table *table = s->reader->receivers->table;
    const tw_column *names = NULL;
    for (const tw_column *column = table->columns + table->count; --column > table->columns;) {
        if (column->type == TW_TEXT && tw_is_one_of(column->name, "name full_name fullname label ") &&
            !tw_is_code(s->reader->rules.columns, column->name)) {
            names = column;
        }
    }
    TW_CHECK(names != NULL ? tw_nominees_new(scratch, names->texts, table->rows, &s->names) : TW_OK);
    return tw_nominees_new(scratch, table->columns[0].texts, table->rows, &s->nominees);
}

static tw_status check_commas(survey *s, tw_nominees *people, size_t row, const char *cell, tw_error *err)
{
    tw_doubt doubt = {0};
    TW_CHECK(people->ids.count > 0 ? tw_nominees_find_doubt(&s->nominees, people, cell, &doubt) : TW_OK);
    if (doubt.one == NULL) {
        return TW_OK;
    }
    return tw_sheet_fail(
        err, s->sheet, row,
        "'%.100s' is ambiguous: '%.60s' and '%.60s' are ids, but the node table also has '%.100s'. Put a "
        "semicolon after the id of each person named in this cell.",
        cell, doubt.several.items[0], doubt.several.items[1], doubt.one);
}

/* Whether it is a code under missing or ignore, which it then counts. */
static bool take_code(survey *s, const char *text, tw_node respondent)
{
    const bool missing = tw_is_code(s->reader->rules.missing, text);
    const bool ignored = !missing && tw_is_code(s->reader->rules.ignore, text);
    s->complete[respondent] &= !missing;
    s->ignored += ignored;
    return missing || ignored;
}

static tw_status add_nominee(survey *s, const char *typed, size_t row, tw_tie tie, tw_listing *listing,
                             tw_error *err)
{
    const char *id = tw_nominee_id(&s->nominees, typed);
    /* Where someone is called Na, the word na is left to be refused. */
    if (id == NULL && tw_names_nobody(typed) &&
        (tw_spells_missing(typed) || tw_twin_of(&s->nominees.twins, typed) == NULL)) {
        return TW_OK;
    }
    if (id != NULL && id != typed && tw_id_length(typed) == strlen(typed) && s->respelled++ == 0) {
        s->first_respelled = id;
    }
    const tw_status status =
        tw_roster_node(s->reader->receivers, id != NULL ? id : typed, s->sheet, row, &tie.to, err);
    if (status == TW_BAD_INPUT) {
        tw_error_append(err, " If it is a code, list it under missing, for no answer, or under ignore, for "
                             "someone outside the roster.");
    }
    TW_CHECK(status);
    return tw_listing_add(s->reader, listing, TW_TIE_PRESENT, tie);
}

static tw_status read_cell(survey *s, size_t row, size_t column, tw_tie tie, tw_listing *listing,
                           tw_error *err)
{
    /* A code that the file declares missing counts as one under missing, unless it is under ignore. */
    const char *code = tw_sheet_missing_code(s->sheet, row, column);
    const char *cell = code != NULL ? code : tw_sheet_cell(s->sheet, row, column);
    if (take_code(s, cell, tie.from)) {
        return TW_OK;
    }
    if (code != NULL) {
        s->complete[tie.from] &= code[0] == '\0';
        return TW_OK;
    }
    TW_CHECK(check_commas(s, &s->nominees, row, cell, err));
    TW_CHECK(check_commas(s, &s->names, row, cell, err));
    TW_CHECK(tw_nominees_split(&s->nominees, cell));
    for (size_t k = 0; k < s->nominees.named.count; k++) {
        const char *typed = s->nominees.named.items[k];
        TW_CHECK(take_code(s, typed, tie.from) ? TW_OK : add_nominee(s, typed, row, tie, listing, err));
    }
    return TW_OK;
}

static tw_status read_row(survey *s, size_t row, tw_listing *listing, tw_error *err)
{
    const tw_tie_reader *reader = s->reader;
    const char *id = tw_sheet_cell(s->sheet, row, s->id);
    tw_tie tie = {0};
    TW_CHECK(tw_roster_node(reader->senders, id, s->sheet, row, &tie.from, err));
    if (s->rows[tie.from] > 0) {
        return tw_sheet_fail(
            err, s->sheet, row,
            "'%s' has answered already, on line %zu. If the file holds several waves, name their "
            "column under wave_column.",
            id, (size_t)s->sheet->rows[s->rows[tie.from]].line);
    }
    s->rows[tie.from] = row;
    s->complete[tie.from] = true;
    for (size_t k = 0; k < reader->rules.columns.count; k++) {
        TW_CHECK(read_cell(s, row, s->columns[k], tie, listing, err));
    }
    return TW_OK;
}

/* Whom someone did not name is unknown unless their answer is complete. */
static tw_status add_missing(tw_arena *scratch, const survey *s, tw_listing *listing, tw_error *err)
{
    const tw_tie_reader *reader = s->reader;
    const int *groups = reader->senders == reader->receivers ? reader->groups : NULL;
    const tw_ties present = listing->ties[TW_TIE_PRESENT];
    tw_index named = {.arena = scratch};
    for (size_t k = 0, number = 0; k < present.count; k++) {
        TW_CHECK(s->complete[present.items[k].from]
                     ? TW_OK
                     : tw_index_add(&named, &present.items[k], sizeof(tw_tie), &number));
    }
    for (tw_tie tie = {0}; (size_t)tie.from < reader->senders->ids.count; tie.from++) {
        for (tie.to = 0; !s->complete[tie.from] && (size_t)tie.to < reader->receivers->ids.count; tie.to++) {
            if ((groups == NULL || groups[tie.from] == groups[tie.to]) &&
                (s->rows[tie.from] == 0 || tw_index_find(&named, &tie, sizeof tie) == TW_NOT_FOUND)) {
                TW_CHECK(tw_listing_add(reader, listing, TW_TIE_MISSING, tie));
            }
        }
        if (listing->ties[TW_TIE_MISSING].count > MOST_MISSING_DYADS) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s: those who did not answer leave more missing ties than the limit of %d. If the "
                "nodes are in separate groups, give group_by.",
                listing->path, MOST_MISSING_DYADS);
        }
        TW_CHECK(s->complete[tie.from] ? TW_OK : tw_run_poll(reader->run, 0));
    }
    return TW_OK;
}

tw_status tw_nominations_read(const tw_tie_reader *reader, const tw_sheet *sheet, tw_listing *out,
                              tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    survey s = {.reader = reader, .sheet = sheet};
    const size_t nodes = reader->senders->ids.count;
    size_t silent = 0;
    if (reader->senders->table == NULL) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "%s holds nominations, which need nodes: FILE to say who could be named. It may be the "
            "same file.",
            sheet->path);
    }
    TW_TRY(TW_NEW(&scratch, s.rows, nodes));
    TW_TRY(TW_NEW(&scratch, s.complete, nodes));
    TW_TRY(list_people(&scratch, &s));
    TW_TRY(find_columns(&scratch, &s, err));
    TW_TRY(tw_roster_check_labels(reader->senders, sheet, s.id, err));
    for (size_t k = 0; k < reader->rules.columns.count; k++) {
        TW_TRY(tw_roster_check_labels(reader->receivers, sheet, s.columns[k], err));
    }
    for (size_t row = 1; row < sheet->count; row++) {
        TW_TRY(read_row(&s, row, out, err));
    }
    TW_TRY(add_missing(&scratch, &s, out, err));
    for (size_t i = 0; i < nodes; i++) {
        silent += !s.complete[i];
    }
    if (silent > 0) {
        tw_run_message(reader->run,
                       "%s: %zu of the nodes did not answer, or not fully, so their ties are missing.",
                       out->path, silent);
    }
    if (s.respelled > 0) {
        tw_run_message(reader->run,
                       "%s: matched %zu name%s typed in another case or spacing, the first to '%s'.",
                       out->path, s.respelled, s.respelled == 1 ? "" : "s", s.first_respelled);
    }
    out->ignored = s.ignored;
    out->direction = TW_DIRECTED;
done:
    tw_arena_free(&scratch);
    return status;
}
