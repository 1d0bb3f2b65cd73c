#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "base/text.h"
#include "table/blank_level.h"
#include "table/cells.h"
#include "table/lately.h"

typedef struct {
    const char *text; /* NULL for a number */
    double number;
    size_t place; /* among the distinct ones, in order of appearance */
} cell;

static int by_value(const void *left, const void *right)
{
    const cell *a = left;
    const cell *b = right;
    const int order = (a->number > b->number) - (a->number < b->number);
    return order == 0 && a->text != NULL ? strcmp(a->text, b->text) : order;
}

/* Texts have the number 0, unless some are the blank level. */
static void rank_around_blanks(cell *cells, size_t count)
{
    bool blanks = false;
    for (size_t k = 0; k < count && !blanks; k++) {
        blanks = strcmp(cells[k].text, TW_BLANK_LEVEL) == 0;
    }
    for (size_t k = 0; blanks && k < count; k++) {
        if (!tw_parse_number(cells[k].text, &cells[k].number)) {
            cells[k].number = strcmp(cells[k].text, TW_BLANK_LEVEL) == 0 ? INFINITY : DBL_MAX;
        }
    }
}

static tw_status add_level(tw_arena *arena, tw_type type, const cell *value, tw_levels *levels)
{
    const size_t level = levels->count++;
    if (type == TW_TEXT) {
        levels->labels[level] = value->text;
        return TW_OK;
    }
    levels->values[level] = value->number;
    if (type == TW_LOGICAL) {
        levels->labels[level] = value->number != 0 ? "TRUE" : "FALSE";
        return TW_OK;
    }
    return tw_printf(arena, &levels->labels[level], "%s", tw_number_name(value->number).text);
}

/* Lists the distinct cells, and gives each row the place of its own among them. */
static tw_status find_distinct(tw_index *seen, const tw_column *column, size_t rows, cell *cells, int *codes)
{
    const bool text = column->type == TW_TEXT;
    tw_lately lately = {0};
    for (size_t row = 0; row < rows; row++) {
        tw_seen_text *known = text ? tw_lately_place(&lately, column->texts[row]) : NULL;
        codes[row] = -1;
        if (known != NULL && known->text != NULL && known->text == column->texts[row]) {
            codes[row] = (int)known->found;
        } else if (!tw_cell_is_missing(column, row)) {
            size_t place = seen->count;
            const cell own = {text ? column->texts[row] : NULL, text ? 0 : column->numbers[row], place};
            double room = 0;
            const tw_cell_key key = tw_key_of_cell(column, row, &room);
            TW_CHECK(tw_index_add(seen, key.bytes, key.length, &place));
            cells[own.place] = own;
            codes[row] = (int)place;
            if (known != NULL) {
                *known = (tw_seen_text){own.text, place};
            }
        }
    }
    return TW_OK;
}

tw_status tw_column_levels(tw_arena *arena, const tw_column *column, size_t rows, tw_levels *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_index seen = {.arena = &scratch};
    tw_levels levels = {0};
    cell *cells = NULL;
    int *ranks = NULL;
    const bool text = column->type == TW_TEXT;
    TW_TRY(TW_NEW(&scratch, cells, rows));
    TW_TRY(TW_NEW(arena, levels.codes, rows));
    TW_TRY(TW_NEW(arena, levels.labels, rows));
    TW_TRY(text ? TW_OK : TW_NEW(arena, levels.values, rows));
    TW_TRY(find_distinct(&seen, column, rows, cells, levels.codes));
    TW_TRY(TW_NEW(&scratch, ranks, seen.count));
    rank_around_blanks(cells, text ? seen.count : 0);
    qsort(cells, seen.count, sizeof *cells, by_value);
    for (size_t k = 0; k < seen.count; k++) {
        TW_TRY(add_level(arena, column->type, &cells[k], &levels));
        ranks[cells[k].place] = (int)k;
    }
    for (size_t row = 0; row < rows; row++) {
        levels.codes[row] = levels.codes[row] >= 0 ? ranks[levels.codes[row]] : -1;
    }
    *out = levels;
done:
    tw_arena_free(&scratch);
    return status;
}
