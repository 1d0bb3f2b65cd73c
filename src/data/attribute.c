/* A column of the node tables, laid over a view's nodes. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "data/data.h"

enum { NODES_NAMED = 5 };

/* One mode's share of the attribute. */
typedef struct {
    const tw_table *table;
    const char *owner; /* for messages */
    size_t start;
    const tw_column *column;
} part;

static size_t list_parts(const tw_view *view, tw_mode mode, part parts[2])
{
    if (view->frame.first_mode == 0) {
        parts[0] = (part){.table = view->data->nodes, .owner = "nodes"};
        return 1;
    }
    size_t count = 0;
    if (mode != TW_SECOND_MODE) {
        parts[count++] = (part){.table = view->data->nodes, .owner = "nodes of the first mode"};
    }
    if (mode != TW_FIRST_MODE) {
        parts[count++] = (part){.table = view->network->second_mode,
                                .owner = "nodes of the second mode",
                                .start = (size_t)view->frame.first_mode};
    }
    return count;
}

static bool explain_series(const tw_data *data, const char *name, tw_error *err)
{
    for (size_t s = 0; s < data->series_count; s++) {
        if (strcmp(data->series[s].name, name) == 0) {
            tw_error_append(err, " It changes over time: name one of its columns, such as '%s'.",
                            data->series[s].columns[0]);
            return true;
        }
    }
    return false;
}

static tw_status refuse_name(const tw_view *view, const part *lacking, const char *name, tw_error *err)
{
    const tw_table *table = lacking->table;
    const tw_table *other = table == view->data->nodes ? view->network->second_mode : view->data->nodes;
    tw_error_set(err, "The %s have no attribute '%s'.", lacking->owner, name);
    if (tw_table_find(other, name) != NULL) {
        tw_error_append(err, " Only the other mode has it.");
        return TW_BAD_INPUT;
    }
    tw_nearest nearest = {.typed = name};
    for (size_t c = 1; c < table->count; c++) {
        tw_nearest_offer(&nearest, table->columns[c].name);
    }
    if (explain_series(view->data, name, err) || tw_suggest(err, &nearest)) {
        return TW_BAD_INPUT;
    }
    if (table->count == 1) {
        tw_error_append(err, " They have none: attributes are the columns of a node table (--nodes FILE).");
    }
    for (size_t c = 1; c < table->count; c++) {
        tw_error_append(err, "%s%s%s", c == 1 ? " They have: " : ", ", table->columns[c].name,
                        c + 1 == table->count ? "." : "");
    }
    return TW_BAD_INPUT;
}

static tw_status refuse_blanks(const part *share, tw_error *err)
{
    size_t blanks = 0;
    for (size_t row = 0; row < share->table->rows; row++) {
        if (tw_cell_is_missing(share->column, row) && ++blanks <= NODES_NAMED) {
            if (blanks == 1) {
                tw_error_set(err, "(");
            }
            tw_error_append(err, "%s%s", blanks == 1 ? "" : ", ", share->table->columns[0].texts[row]);
        }
    }
    if (blanks == 0) {
        return TW_OK;
    }
    tw_error_prepend(err, "The attribute '%s' is missing for %zu of the %s ", share->column->name, blanks,
                     share->owner);
    tw_error_append(err,
                    "%s). Fill in the blanks; or drop those nodes with --drop-blank %s; or, if it is a "
                    "category, make blank a level of its own with --blank-level %s.",
                    blanks > NODES_NAMED ? ", ..." : "", share->column->name, share->column->name);
    return TW_BAD_INPUT;
}

/* Where the modes disagree, the type that can hold both. */
static tw_type common_type(tw_type a, tw_type b)
{
    if (a == b) {
        return a;
    }
    return a == TW_TEXT || b == TW_TEXT ? TW_TEXT : TW_REAL;
}

static tw_status copy_as_text(tw_arena *arena, const part *share, const char **texts)
{
    if (share->column->type == TW_TEXT) {
        memcpy(texts, share->column->texts, share->table->rows * sizeof *texts);
        return TW_OK;
    }
    tw_levels levels;
    TW_CHECK(tw_column_levels(arena, share->column, share->table->rows, &levels));
    for (size_t row = 0; row < share->table->rows; row++) {
        texts[row] = levels.codes[row] < 0 ? NULL : levels.labels[levels.codes[row]];
    }
    return TW_OK;
}

static tw_status join_parts(tw_arena *arena, const part *parts, size_t count, size_t size, tw_column *out)
{
    tw_column joined = {.name = parts[0].column->name,
                        .type = common_type(parts[0].column->type, parts[count - 1].column->type)};
    if (joined.type == TW_TEXT) {
        TW_CHECK(TW_NEW(arena, joined.texts, size));
        for (size_t p = 0; p < count; p++) {
            TW_CHECK(copy_as_text(arena, &parts[p], joined.texts + parts[p].start));
        }
    } else {
        TW_CHECK(TW_NEW(arena, joined.numbers, size));
        for (size_t i = 0; i < size; i++) {
            joined.numbers[i] = NAN;
        }
        for (size_t p = 0; p < count; p++) {
            memcpy(joined.numbers + parts[p].start, parts[p].column->numbers,
                   parts[p].table->rows * sizeof *joined.numbers);
        }
    }
    *out = joined;
    return TW_OK;
}

tw_status tw_view_attribute(tw_arena *arena, const tw_view *view, const char *name, tw_mode mode,
                            bool allow_blanks, tw_column *out, tw_error *err)
{
    part parts[2];
    const size_t count = list_parts(view, mode, parts);
    for (size_t p = 0; p < count; p++) {
        parts[p].column = tw_table_find(parts[p].table, name);
        if (parts[p].column == NULL) {
            return refuse_name(view, &parts[p], name, err);
        }
        TW_CHECK(allow_blanks ? TW_OK : refuse_blanks(&parts[p], err));
    }
    return join_parts(arena, parts, count, (size_t)view->frame.size, out);
}
