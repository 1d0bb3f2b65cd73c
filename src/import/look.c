/* What one file says of itself. */
#include <math.h>
#include <string.h>

#include "import/import.h"
#include "io/formats.h"
#include "io/presence_file.h"
#include "io/records.h"
#include "io/sheet_column.h"

/* No panel has more columns of one behaviour than the first; no scale has more points than the second. */
enum { MOST_WAVE_COLUMNS = 8, MOST_RATINGS = 12 };

static const char *const roles[TW_ROLES][2] = {
    [TW_ROLE_EDGES] = {"edges", "an edge list"},
    [TW_ROLE_MATRIX] = {"matrix", "a matrix of ties"},
    [TW_ROLE_SPELLS] = {"spells", "spells of ties"},
    [TW_ROLE_NOMINATIONS] = {"nominations", "a nomination survey"},
    [TW_ROLE_GRAPH] = {"graph", "a graph file"},
    [TW_ROLE_NODES] = {"nodes", "a node table"},
    [TW_ROLE_SECOND_MODE] = {"second_mode", "the node table of a second mode"},
    [TW_ROLE_ATTRIBUTES] = {"attributes", "attributes without ids, in the order of the nodes"},
    [TW_ROLE_DYADIC] = {"dyadic", "a dyadic covariate"},
    [TW_ROLE_PRESENCE] = {"presence", "the times when actors join and leave"},
    [TW_ROLE_EGOS] = {"egos", "the egos of an egocentric sample"},
    [TW_ROLE_ALTERS] = {"alters", "the partners whom the egos report"},
};

const char *tw_role_word(tw_role role)
{
    return roles[role][0];
}

const char *tw_role_phrase(tw_role role)
{
    return roles[role][1];
}

static double number_at(const tw_sheet *sheet, size_t row, size_t column)
{
    double value = NAN;
    const char *text = tw_sheet_cell(sheet, row, column);
    return tw_parse_spelled_number(text, '.', &value) || tw_parse_spelled_number(text, ',', &value) ? value
                                                                                                    : NAN;
}

/* id,from,to is also an edge list with numbered ties; but stays are short, in order, and often fractional. */
static bool lists_stays(const tw_sheet *sheet, size_t files)
{
    bool telling = true;
    bool between_waves = false;
    if (sheet->width != 3 || tw_sheet_find_heading(sheet, "id actor node ") != 0 ||
        tw_sheet_find_heading(sheet, "from start ") != 1 || tw_sheet_find_heading(sheet, "to end ") != 2) {
        return false;
    }
    for (size_t row = 1; row < sheet->count; row++) {
        const double from = number_at(sheet, row, 1);
        const double to = number_at(sheet, row, 2);
        if (!(from >= 1 && from <= to)) {
            return false;
        }
        between_waves |= from != floor(from) || to != floor(to);
        telling &= to < (double)files;
    }
    return between_waves || telling;
}

/* Most actors stay from the first wave to the last. */
static bool lists_changes(const tw_sheet *sheet)
{
    double last = 0;
    size_t stayers = 0;
    if (!tw_sheet_is_composition(sheet)) {
        return false;
    }
    for (size_t row = 0; row < sheet->count; row++) {
        double before = 1;
        for (size_t c = 0; c < tw_sheet_extent(sheet, row); c++) {
            if (!(number_at(sheet, row, c) >= before)) {
                return false;
            }
            before = number_at(sheet, row, c);
        }
        stayers = before > last ? 0 : stayers;
        last = fmax(last, before);
        stayers += number_at(sheet, row, 0) == 1 && number_at(sheet, row, 1) == last;
    }
    return last >= 2 && 2 * stayers >= sheet->count;
}

static bool is_tie_value(const char *text)
{
    return tw_tie_state_of(&(tw_tie_reader){0}, text) != TW_TIE_OTHER;
}

static bool is_matrix(const tw_imported *file)
{
    const tw_sheet *sheet = &file->sheet;
    size_t labels = 0;
    size_t words = 0;
    bool only_ties = true;
    bool plain_diagonal = true;
    for (size_t c = 1; c < sheet->width; c++) {
        const char *label = tw_sheet_cell(sheet, 0, c);
        labels +=
            tw_index_find(&file->ids, label, strlen(label)) != TW_NOT_FOUND ||
            (label[0] == 'X' && tw_index_find(&file->ids, label + 1, strlen(label + 1)) != TW_NOT_FOUND);
    }
    for (size_t row = 1; words == 0 && row < sheet->count; row++) {
        for (size_t c = 1; c < tw_sheet_length(sheet, row); c++) {
            const char *text = tw_sheet_cell(sheet, row, c);
            const bool diagonal = c + sheet->count == row + sheet->width;
            words += !diagonal && !tw_is_value(text);
            only_ties = only_ties && (diagonal || is_tie_value(text));
            plain_diagonal &= !diagonal || !(number_at(sheet, row, c) > 0);
        }
    }
    if (words > 0 || sheet->width < 3 || sheet->count < 3) {
        return false;
    }
    const bool square = sheet->count + 1 >= sheet->width && sheet->count <= sheet->width + 1;
    const bool blank_corner = tw_sheet_cell(sheet, 0, 0)[0] == '\0';
    if (square && !file->ids_repeat && labels + 2 >= sheet->width && labels > 1) {
        return true;
    }
    if (file->header && !blank_corner && !tw_is_one_of(tw_sheet_cell(sheet, 0, 0), "v1 x1 ")) {
        return false;
    }
    const bool wide = sheet->width > MOST_WAVE_COLUMNS;
    return (square && (plain_diagonal || wide)) || (only_ties && (wide || blank_corner));
}

size_t tw_imported_value_column(const tw_imported *file)
{
    size_t ends[2];
    const size_t named = tw_sheet_find_heading(&file->sheet, "value weight tie ");
    tw_imported_ends(file, ends);
    const size_t next = ends[1] + 1 + (ends[1] + 1 == file->wave);
    return named != TW_NOT_FOUND ? named : next;
}

void tw_imported_ends(const tw_imported *file, size_t ends[2])
{
    ends[0] = tw_sheet_find_heading(&file->sheet, TW_SENDER_HEADINGS);
    ends[1] = tw_sheet_find_heading(&file->sheet, TW_RECEIVER_HEADINGS);
    if (ends[0] != TW_NOT_FOUND && ends[1] != TW_NOT_FOUND) {
        return;
    }
    size_t column = file->header && tw_imported_heading(file, 0)[0] == '\0';
    for (size_t end = 0; end < 2; end++) {
        while (column == file->wave || column == file->group) {
            column++;
        }
        ends[end] = column++;
    }
}

tw_status tw_imported_codes(tw_arena *arena, const tw_imported *file, size_t most, tw_words *out)
{
    const tw_sheet *sheet = &file->sheet;
    const bool matrix = file->role != TW_ROLE_EDGES;
    /* The ids of a matrix differ, and the first column of a bare one hardly can. */
    const size_t labelled = matrix && !file->ids_repeat;
    const size_t first = matrix ? labelled : tw_imported_value_column(file);
    *out = (tw_words){0};
    TW_CHECK(TW_NEW(arena, out->items, most));
    for (size_t row = matrix ? labelled : file->header; row < sheet->count; row++) {
        for (size_t c = first; c < (matrix ? tw_sheet_length(sheet, row) : first + 1); c++) {
            const char *text = tw_sheet_cell(sheet, row, c);
            if (out->count < most && !(matrix && c == row) && !is_tie_value(text) && tw_is_number(text) &&
                !tw_is_code(*out, text)) {
                out->items[out->count++] = text;
            }
        }
    }
    return TW_OK;
}

/* A column of that name with one value throughout divides nothing. */
static size_t find_divider(const tw_imported *file, const char *headings)
{
    const tw_sheet *sheet = &file->sheet;
    const size_t column = file->header ? tw_sheet_find_heading(sheet, headings) : TW_NOT_FOUND;
    for (size_t row = 2; column != TW_NOT_FOUND && row < sheet->count; row++) {
        if (strcmp(tw_sheet_cell(sheet, row, column), tw_sheet_cell(sheet, 1, column)) != 0) {
            return column;
        }
    }
    return TW_NOT_FOUND;
}

static tw_status index_ids(tw_imported *file, size_t column)
{
    file->id = column;
    file->ids = (tw_index){.arena = file->ids.arena};
    for (size_t row = file->header, number = 0; row < file->sheet.count; row++) {
        const char *id = tw_sheet_cell(&file->sheet, row, column);
        TW_CHECK(tw_index_add(&file->ids, id, strlen(id), &number));
    }
    file->ids_repeat = file->ids.count < file->sheet.count - file->header;
    return TW_OK;
}

static tw_status find_ids(tw_imported *file)
{
    const tw_sheet *sheet = &file->sheet;
    const size_t named = tw_sheet_find_heading(sheet, "networkcanvasegouuid id ");
    const size_t likely = tw_sheet_find_heading(sheet, TW_ID_HEADINGS);
    size_t first = 0;
    while (first == file->wave || first == file->group) {
        first++;
    }
    if (file->header && named != TW_NOT_FOUND) {
        return index_ids(file, named);
    }
    TW_CHECK(index_ids(file, first));
    return file->ids_repeat && file->header && likely != TW_NOT_FOUND ? index_ids(file, likely) : TW_OK;
}

static void find_role_without_ids(const tw_import *import, tw_imported *file)
{
    const tw_sheet *sheet = &file->sheet;
    if (tw_sheet_names_spells(sheet)) {
        file->role = TW_ROLE_SPELLS;
    } else if (lists_stays(sheet, import->count) || (import->count > 1 && lists_changes(sheet))) {
        file->role = TW_ROLE_PRESENCE;
    } else if (tw_sheet_names_ends(sheet)) {
        file->role = TW_ROLE_EDGES;
    }
}

static tw_status find_matrix(const tw_import *import, tw_imported *file)
{
    tw_words codes;
    if (is_matrix(file)) {
        TW_CHECK(tw_imported_codes(import->arena, file, MOST_RATINGS + 1, &codes));
        file->role = codes.count > MOST_RATINGS ? TW_ROLE_DYADIC : TW_ROLE_MATRIX;
    }
    return TW_OK;
}

tw_status tw_imported_open(const tw_import *import, tw_imported *file, tw_run *run, tw_error *err)
{
    file->ids.arena = import->arena;
    file->wave = TW_NOT_FOUND;
    file->group = TW_NOT_FOUND;
    if (tw_format_is_graph(tw_format_of(file->path)) != (file->role == TW_ROLE_GRAPH) && file->stated) {
        return tw_fail(err, TW_BAD_INPUT,
                       "Graph files, and only they, are known by their extension. Leave %s out of --role.",
                       file->path);
    }
    if (tw_format_is_graph(tw_format_of(file->path))) {
        file->role = TW_ROLE_GRAPH;
        return TW_OK;
    }
    TW_CHECK(tw_sheet_read(import->arena, file->path, TW_ANY_COLUMNS, run, &file->sheet, err));
    /* Names may have spaces in them, but numbers do not. */
    const char *last = tw_sheet_cell(&file->sheet, file->sheet.count - 1, 0);
    if (file->sheet.width == 1 && strchr(last, ' ') != NULL &&
        last[strspn(last, "0123456789.- NA")] == '\0') {
        TW_CHECK(tw_sheet_read(import->arena, file->path, TW_SEVERAL_COLUMNS, run, &file->sheet, err));
    }
    TW_CHECK(tw_sheet_check_size(&file->sheet, err));
    file->header = tw_sheet_names_ends(&file->sheet) || tw_node_table_has_header(&file->sheet);
    file->wave = find_divider(file, "wave year period time ");
    file->group = find_divider(file, "group school class classroom ");
    if (!file->stated) {
        find_role_without_ids(import, file);
    }
    if (file->role == TW_ROLE_EDGES) {
        return TW_OK;
    }
    TW_CHECK(find_ids(file));
    TW_CHECK(tw_find_families(import->arena, file));
    TW_CHECK(file->role == TW_ROLE_UNKNOWN ? find_matrix(import, file) : TW_OK);
    size_t id = file->id;
    const bool may_name = file->role == TW_ROLE_UNKNOWN || file->role == TW_ROLE_NOMINATIONS;
    TW_CHECK(may_name && file->header ? tw_find_respondents(import->arena, file, &id) : TW_OK);
    return id != file->id ? index_ids(file, id) : TW_OK;
}
