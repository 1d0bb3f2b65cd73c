#include "io/tie_file.h"

#include <string.h>

#include "io/cell.h"
#include "io/records.h"

enum { ROWS_JUDGED = 200 };

tw_tie_state tw_tie_state_of(const tw_tie_reader *reader, const char *text)
{
    double value = 0;
    /* 1,000 is refused whichever it means. */
    const bool numeric =
        tw_parse_spelled_number(text, '.', &value) || tw_parse_spelled_number(text, ',', &value);
    if (reader->rules.missing.count > 0 && tw_is_code(reader->rules.missing, text)) {
        return TW_TIE_MISSING;
    }
    if (numeric) {
        return value == 0 ? TW_TIE_ABSENT : value == 1 ? TW_TIE_PRESENT : TW_TIE_OTHER;
    }
    if (text[0] == '\0') {
        return TW_TIE_BLANK;
    }
    if (tw_spells_missing(text)) {
        return TW_TIE_MISSING;
    }
    if (tw_is_one_of(text, "true yes ")) {
        return TW_TIE_PRESENT;
    }
    return tw_is_one_of(text, "false no ") ? TW_TIE_ABSENT : TW_TIE_OTHER;
}

tw_status tw_listing_add(const tw_tie_reader *reader, tw_listing *listing, tw_tie_state state, tw_tie tie)
{
    if (tie.from == tie.to && reader->senders == reader->receivers) {
        listing->self_ties += state == TW_TIE_PRESENT;
        return TW_OK;
    }
    tw_ties *ties = &listing->ties[state];
    TW_CHECK(TW_RESERVE(reader->arena, ties->items, listing->capacities[state], ties->count + 1));
    ties->items[ties->count++] = tie;
    return TW_OK;
}

tw_status tw_explain_tie_code(const char *text, tw_error *err)
{
    tw_error_append(err,
                    " holds '%s', but a tie is 1, 0 or NA. If that code means missing, give the "
                    "network missing: [\"%s\"] in a manifest. For ratings and weights, say which are ties, "
                    "as in tie_if: \"value >= 2\".%s",
                    text, text,
                    tw_is_one_of(text, "10 11 ")
                        ? " For structural zeros and ones in a matrix, give layout: siena."
                        : "");
    return TW_BAD_INPUT;
}

tw_status tw_refuse_tie_code(const tw_sheet *sheet, size_t row, size_t column, tw_error *err)
{
    const char *text = tw_sheet_cell(sheet, row, column);
    if (text[0] == '\0') {
        return tw_sheet_fail(err, sheet, row,
                             "column %zu is blank, which could mean missing or not. Write 1, 0 or NA; or, if "
                             "blanks are missing ties, give the network missing: [\"\"] in a manifest.",
                             column + 1);
    }
    (void)(sheet->source == TW_FROM_GRAPH ? tw_sheet_fail(err, sheet, row, "this tie")
                                          : tw_sheet_fail(err, sheet, row, "column %zu", column + 1));
    return tw_explain_tie_code(text, err);
}

/* Also a mark such as - on the diagonal. */
static bool is_like_tie(const tw_tie_reader *reader, const char *text)
{
    return tw_tie_state_of(reader, text) != TW_TIE_OTHER || tw_is_one_of(text, "- . x ");
}

/* The second column of an edge list holds ids. That of a matrix holds ties, as do all after it. */
static bool looks_like_matrix(const tw_tie_reader *reader, const tw_sheet *sheet)
{
    if (sheet->held != NULL) {
        return sheet->held->kind == TW_HELD_MATRIX;
    }
    if (sheet->source == TW_FROM_GRAPH || sheet->width < 3 || sheet->count < 3 ||
        tw_sheet_names_ends(sheet)) {
        return false;
    }
    if (reader->senders != reader->receivers && tw_sheet_cell(sheet, 0, 0)[0] == '\0' &&
        tw_roster_has(reader->receivers, tw_sheet_cell(sheet, 0, 1))) {
        return true;
    }
    const size_t rows = sheet->count < ROWS_JUDGED ? sheet->count : ROWS_JUDGED;
    const bool square = sheet->count + 1 >= sheet->width && sheet->count <= sheet->width + 1;
    size_t ties = 0;
    bool all_values = true;
    bool empty_diagonal = true;
    for (size_t row = 1; row < rows; row++) {
        const char *text = tw_sheet_cell(sheet, row, 1);
        ties += is_like_tie(reader, text);
        all_values = all_values && tw_is_value(text) && tw_is_value(tw_sheet_cell(sheet, row, 3));
        const char *own = tw_sheet_cell(sheet, row, row - (sheet->count > sheet->width));
        empty_diagonal =
            empty_diagonal && is_like_tie(reader, own) && tw_tie_state_of(reader, own) != TW_TIE_PRESENT;
    }
    if (sheet->width == 3) {
        return square && empty_diagonal && ties == rows - 1;
    }
    return 5 * ties >= 4 * (rows - 1) || (square && all_values && (empty_diagonal || sheet->width > 6));
}

bool tw_column_is_ruled(const tw_tie_reader *reader, const tw_sheet *sheet, size_t column)
{
    const char *wave = reader->rules.wave_column;
    return (wave != NULL && tw_sheet_find_column(sheet, wave) == column) ||
           (reader->group_by != NULL && tw_sheet_find_column(sheet, reader->group_by) == column);
}

static tw_layout find_layout(const tw_tie_reader *reader, const tw_sheet *sheet)
{
    const tw_tie_rules *rules = &reader->rules;
    if (rules->layout != TW_LAYOUT_UNSTATED) {
        return rules->layout;
    }
    if (rules->columns.count > 0 || rules->ignore.count > 0 || rules->wave_column != NULL) {
        return TW_LAYOUT_EDGES;
    }
    if (rules->tie_if == NULL && rules->symmetry == TW_AS_LISTED && tw_sheet_names_spells(sheet)) {
        return TW_LAYOUT_SPELLS;
    }
    return looks_like_matrix(reader, sheet) ? TW_LAYOUT_MATRIX : TW_LAYOUT_EDGES;
}

tw_status tw_tie_sheet_read(const tw_tie_reader *reader, const tw_sheet *sheet, const char *name,
                            tw_listing *out, tw_error *err)
{
    *out = (tw_listing){.path = name, .layout = find_layout(reader, sheet)};
    switch (out->layout) {
    case TW_LAYOUT_EDGES:
        return tw_edge_list_read(reader, sheet, out, err);
    case TW_LAYOUT_SPELLS:
        return tw_spell_list_read(reader, sheet, out, err);
    case TW_LAYOUT_NOMINATIONS:
        return tw_nominations_read(reader, sheet, out, err);
    default:
        return tw_tie_matrix_read(reader, sheet, out, err);
    }
}

tw_status tw_tie_sheet_open(tw_arena *arena, const tw_tie_reader *reader, const char *path, tw_sheet *out,
                            tw_error *err)
{
    /* If it is the node table too, what there is to say of it has been said. */
    const tw_callbacks callbacks = reader->run->callbacks;
    if (reader->senders->path != NULL && strcmp(reader->senders->path, path) == 0) {
        reader->run->callbacks.message = NULL;
    }
    const tw_status status = tw_sheet_read(arena, path, TW_SEVERAL_COLUMNS, reader->run, out, err);
    reader->run->callbacks = callbacks;
    return status;
}

tw_status tw_tie_file_read(const tw_tie_reader *reader, const char *path, tw_listing *out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_sheet sheet;
    const tw_held *held = tw_held_find(reader->run, path);
    const bool plain = reader->senders->table != NULL && reader->rules.tie_if == NULL;
    if (held != NULL && (held->kind == TW_HELD_TIES || (plain && tw_held_is_bare_matrix(held)))) {
        return tw_held_ties_read(reader, held, out, err);
    }
    TW_TRY(tw_tie_sheet_open(&scratch, reader, path, &sheet, err));
    TW_TRY(tw_tie_sheet_read(reader, &sheet, path, out, err));
done:
    tw_arena_free(&scratch);
    return status;
}
