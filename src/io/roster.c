#include "io/roster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/cell.h"
#include "io/records.h"
#include "io/twins.h"
#include "io/value_labels.h"

enum { MOST_IDS_COMPARED = 20000 };

tw_status tw_roster_key(tw_roster *roster, const char *id, const tw_sheet *sheet, size_t row,
                        const char **out, tw_error *err)
{
    *out = id;
    if (roster->scope == NULL) {
        return TW_OK;
    }
    const size_t column = tw_sheet_find_column(sheet, roster->scope);
    if (column == TW_NOT_FOUND) {
        return tw_sheet_fail(err, sheet, 0,
                             "the ids in %s repeat across groups, so this file needs a column '%s' too.",
                             roster->path, roster->scope);
    }
    roster->key.arena = roster->ids.arena;
    roster->key.length = 0;
    /* No cell holds a carriage return, so this is the key of no other pair. */
    tw_text_printf(&roster->key, "%s\r%s", tw_sheet_cell(sheet, row, column), id);
    return tw_text_finish(&roster->key, out);
}

bool tw_roster_has(const tw_roster *roster, const char *id)
{
    return tw_index_find(&roster->ids, id, strlen(id)) != TW_NOT_FOUND;
}

/* The usual causes: the ties use another column, or a spreadsheet has rewritten the id as a number. */
static bool explain_stranger(const tw_table *table, bool same_file, const char *id, tw_error *err)
{
    double number = 0;
    const bool numeric = tw_parse_number(id, &number);
    for (size_t row = 0; row < table->rows; row++) {
        const char *known = table->columns[0].texts[row];
        double value = 0;
        if (numeric && tw_parse_number(known, &value) && value == number) {
            tw_error_append(err, " It has '%s': ids are text, and must be spelled alike.", known);
            return true;
        }
        for (size_t c = 1; !same_file && c < table->count; c++) {
            const tw_column *column = &table->columns[c];
            if (column->type == TW_TEXT && column->texts[row] != NULL &&
                strcmp(column->texts[row], id) == 0) {
                tw_error_append(err,
                                " Its column '%s' has it: name that column id, or give id: in a manifest.",
                                column->name);
                return true;
            }
        }
    }
    tw_nearest nearest = {.typed = id};
    for (size_t row = 0; !numeric && row < table->rows && row < MOST_IDS_COMPARED; row++) {
        tw_nearest_offer(&nearest, table->columns[0].texts[row]);
    }
    return tw_suggest(err, &nearest);
}

static tw_status refuse_stranger(const tw_roster *roster, const char *id, const tw_sheet *sheet, size_t row,
                                 tw_error *err)
{
    if (roster->scope != NULL) {
        return tw_sheet_fail(err, sheet, row,
                             "%s has no id '%s' in %s '%s'. Add it there, or correct this line.",
                             roster->path, id, roster->scope,
                             tw_sheet_cell(sheet, row, tw_sheet_find_column(sheet, roster->scope)));
    }
    (void)tw_sheet_fail(err, sheet, row, "the id '%s' is not in %s.", id, roster->path);
    if (roster->table == NULL ||
        !explain_stranger(roster->table, strcmp(roster->path, sheet->path) == 0, id, err)) {
        tw_error_append(err, " Add it there, or correct this line.");
    }
    return TW_BAD_INPUT;
}

tw_status tw_roster_node(tw_roster *roster, const char *id, const tw_sheet *sheet, size_t row, tw_node *out,
                         tw_error *err)
{
    if (id[0] == '\0') {
        return tw_sheet_fail(err, sheet, row,
                             "an id is blank. Fill it in; nodes without ties go in a node table, and notes "
                             "must be taken out.");
    }
    const char *key = NULL;
    TW_CHECK(tw_roster_key(roster, id, sheet, row, &key, err));
    size_t number = tw_index_find(&roster->ids, key, strlen(key));
    if (number == TW_NOT_FOUND && !roster->open) {
        number = tw_index_find(&roster->ids, key, strlen(key) - strlen(id) + tw_id_length(id));
    }
    if (number == TW_NOT_FOUND) {
        if (!roster->open) {
            return refuse_stranger(roster, id, sheet, row, err);
        }
        if (tw_spells_missing(id) || (id[1] == '\0' && strchr("-.?", id[0]) != NULL)) {
            return tw_sheet_fail(
                err, sheet, row,
                "'%s' may be an id or a missing one. If it is an id, list it in a node table.", id);
        }
        if (roster->ids.count == TW_MOST_NODES) {
            return tw_sheet_fail(err, sheet, row, "there are more nodes than the limit of %d.",
                                 TW_MOST_NODES);
        }
        TW_CHECK(tw_index_add(&roster->ids, id, strlen(id), &number));
    }
    *out = (tw_node)number;
    return TW_OK;
}

/* Stata's encode, and factors in R and pandas, number the names of each column afresh. */
tw_status tw_roster_check_labels(tw_roster *roster, const tw_sheet *sheet, size_t column, tw_error *err)
{
    if (sheet->labels == NULL || sheet->labels[column] == NULL) {
        return TW_OK;
    }
    TW_CHECK(roster->labels == NULL ? TW_NEW(roster->ids.arena, roster->labels, 1) : TW_OK);
    roster->labels->codes.arena = roster->ids.arena;
    for (size_t row = 1; row < sheet->count; row++) {
        const char *id = tw_sheet_cell(sheet, row, column);
        const char *label = tw_roster_has(roster, id) ? tw_value_label(sheet->labels[column], id) : NULL;
        const char *known = tw_value_label(roster->labels, id);
        if (label != NULL && known != NULL && strcmp(label, known) != 0) {
            return tw_sheet_fail(
                err, sheet, row,
                "the id %s is labelled '%.60s' in '%s', but '%.60s' elsewhere. Save the ids as "
                "text (in Stata, with decode), or give them one set of value labels.",
                id, label, tw_sheet_cell(sheet, 0, column), known);
        }
        TW_CHECK(label != NULL && known == NULL ? tw_value_labels_add(roster->labels, id, label) : TW_OK);
    }
    return TW_OK;
}

typedef struct {
    const char *id;
    uint64_t rank; /* in the order of the ids, though several may share one */
    size_t node;
} entry;

static int by_id(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : strcmp(a->id, b->id);
}

static uint64_t rank_number(double number)
{
    const uint64_t sign = (uint64_t)1 << 63;
    const double size = fabs(number);
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    return number < 0 ? sign - bits : sign + bits;
}

static uint64_t rank_text(const char *text)
{
    uint64_t rank = 0;
    for (size_t k = 0; k < sizeof rank; k++) {
        rank = rank << 8 | (unsigned char)*text;
        text += *text != '\0';
    }
    return rank;
}

static tw_status sort_ids(tw_arena *scratch, const char **ids, size_t count, const tw_node **out)
{
    entry *entries = NULL;
    tw_node *places = NULL;
    TW_CHECK(TW_NEW(scratch, entries, count));
    TW_CHECK(TW_NEW(scratch, places, count));
    bool numeric = true;
    size_t shared = count > 0 ? strlen(ids[0]) : 0; /* bytes with which all start */
    for (size_t k = 0; k < count; k++) {
        double number = 0;
        numeric = numeric && tw_parse_number(ids[k], &number);
        entries[k] = (entry){ids[k], rank_number(number), k};
        for (size_t at = 0; at < shared; at++) {
            shared = ids[k][at] == ids[0][at] ? shared : at;
        }
    }
    for (size_t k = 0; !numeric && k < count; k++) {
        entries[k].rank = rank_text(ids[k] + shared);
    }
    qsort(entries, count, sizeof *entries, by_id);
    for (size_t k = 0; k < count; k++) {
        ids[k] = entries[k].id;
        places[entries[k].node] = (tw_node)k;
    }
    *out = places;
    return TW_OK;
}

/* Online forms put all of someone's choices in one cell. */
static bool lists_ids(const tw_index *index, const char *id)
{
    size_t known = 0;
    for (const char *part = id; *part != '\0'; part += strspn(part, ",; ")) {
        const size_t length = strcspn(part, ",;");
        if (part == id && part[length] == '\0') {
            return false;
        }
        known += tw_index_find(index, part, length) != TW_NOT_FOUND;
        part += length;
    }
    return known > 1;
}

tw_status tw_roster_finish(tw_arena *arena, tw_roster *roster, const char *source, const tw_node **places,
                           tw_error *err)
{
    *places = NULL;
    if (roster->table != NULL) {
        return TW_OK;
    }
    const tw_index *index = &roster->ids;
    tw_table *table = NULL;
    const char **ids = NULL;
    char *pool = NULL;
    TW_CHECK(tw_table_new(arena, "nodes", index->count, &table));
    TW_CHECK(tw_table_add_texts(table, "id", &ids));
    TW_CHECK(TW_NEW(arena, pool, index->count > 0 ? index->ends[index->count - 1] + index->count : 0));
    for (size_t k = 0; k < index->count; k++) {
        const size_t start = k > 0 ? index->ends[k - 1] : 0;
        ids[k] = memcpy(pool + start + k, index->keys + start, index->ends[k] - start);
    }
    roster->table = table;
    if (!roster->open) {
        return TW_OK;
    }
    for (size_t k = 0; k < index->count; k++) {
        if (lists_ids(index, ids[k])) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s has the id '%.200s', which seems to list several nodes. Give each tie a row of its "
                "own; or, if it is one node, list the nodes in a node table.",
                source, ids[k]);
        }
    }
    const char *twins[2];
    TW_CHECK(tw_find_twins(ids, index->count, twins));
    if (twins[0] != NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s has the ids '%s' and '%s', which may be one node. Spell them alike; or, if they "
                       "are two, list the nodes in a node table.",
                       source, twins[0], twins[1]);
    }
    return sort_ids(index->arena, ids, index->count, places);
}
