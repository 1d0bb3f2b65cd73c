#include "ergm/terms/sharing.h"
#include "table/cells.h"

typedef struct tw_shared_item {
    const void *memo;
    tw_column offered;
    size_t rows, capacity;
    bool *has_offered; /* by part */
    /* As of the last round. */
    tw_levels levels;
    size_t *sizes;
    tw_index labels; /* numbered as the levels */
} item;

static tw_sharing *sharing_of(const tw_build *build)
{
    return build->view->part != NULL ? build->view->part->joint->sharing : NULL;
}

/* NULL if the sharing is closed and has none. */
static tw_status find_item(tw_build *build, const char *name, item **out)
{
    tw_sharing *self = sharing_of(build);
    /* Each turn of a For has a source of its own. */
    const tw_span span = build->call->span;
    const unsigned long long source = tw_hash(0, span.source, strlen(span.source));
    const char *key = tw_words(build, "%llx %zu %s", source, span.start, name);
    size_t number = tw_index_find(&self->keys, key, strlen(key));
    if (number == TW_NOT_FOUND && !self->closed) {
        TW_CHECK(TW_RESERVE(self->arena, self->items, self->capacity, self->keys.count + 1));
        TW_CHECK(tw_index_add(&self->keys, key, strlen(key), &number));
        TW_CHECK(TW_NEW(self->arena, self->items[number].has_offered, build->view->part->joint->count));
    }
    *out = number != TW_NOT_FOUND ? &self->items[number] : NULL;
    return TW_OK;
}

static tw_status find_levels(tw_arena *arena, const tw_column *column, size_t rows, tw_levels *levels,
                             size_t **sizes)
{
    TW_CHECK(tw_column_levels(arena, column, rows, levels));
    TW_CHECK(TW_NEW(arena, *sizes, levels->count));
    for (size_t row = 0; row < rows; row++) {
        ++(*sizes)[levels->codes[row]];
    }
    return TW_OK;
}

static tw_cell_key key_of(const tw_levels *levels, size_t level, double *room)
{
    const tw_column column = {NULL, levels->values == NULL ? TW_TEXT : TW_REAL, levels->values,
                              levels->labels};
    return tw_key_of_cell(&column, level, room);
}

tw_status tw_sharing_end_round(tw_sharing *self)
{
    for (size_t k = 0; self->unsettled && k < self->keys.count; k++) {
        item *shared = &self->items[k];
        TW_CHECK(find_levels(self->arena, &shared->offered, shared->rows, &shared->levels, &shared->sizes));
        shared->labels = (tw_index){.arena = self->arena};
        for (size_t level = 0, number = 0; level < shared->levels.count; level++) {
            double room = 0;
            const tw_cell_key key = key_of(&shared->levels, level, &room);
            TW_CHECK(tw_index_add(&shared->labels, key.bytes, key.length, &number));
        }
    }
    return TW_OK;
}

static tw_status offer(tw_build *build, item *shared, const tw_column *column, size_t rows)
{
    tw_sharing *self = sharing_of(build);
    const bool text = column->type == TW_TEXT;
    if (self->closed || (shared->rows > 0 && text != (shared->offered.type == TW_TEXT))) {
        return tw_refuse(build, NULL, "Its values are not of the same kind as in the other networks.");
    }
    shared->offered.type = shared->rows == 0 || shared->offered.type == column->type ? column->type : TW_REAL;
    TW_CHECK(text ? TW_RESERVE(self->arena, shared->offered.texts, shared->capacity, shared->rows + rows)
                  : TW_RESERVE(self->arena, shared->offered.numbers, shared->capacity, shared->rows + rows));
    for (size_t row = 0; row < rows; row++, shared->rows++) {
        if (text) {
            shared->offered.texts[shared->rows] = column->texts[row];
        } else {
            shared->offered.numbers[shared->rows] = column->numbers[row];
        }
    }
    shared->has_offered[build->view->part->number] = self->unsettled = true;
    return TW_OK;
}

tw_status tw_build_levels(tw_build *build, const char *name, const tw_column *column, size_t rows,
                          tw_levels *levels, const size_t **sizes)
{
    size_t *own = NULL;
    item *shared = NULL;
    TW_CHECK(find_levels(build->arena, column, rows, levels, &own));
    *sizes = own;
    TW_CHECK(sharing_of(build) != NULL ? find_item(build, name, &shared) : TW_OK);
    if (shared == NULL) {
        return TW_OK;
    }
    size_t *places = NULL;
    bool known = shared->has_offered[build->view->part->number] && shared->sizes != NULL;
    TW_CHECK(TW_NEW(build->arena, places, levels->count));
    for (size_t level = 0; known && level < levels->count; level++) {
        double room = 0;
        const tw_cell_key key = key_of(levels, level, &room);
        places[level] = tw_index_find(&shared->labels, key.bytes, key.length);
        known = places[level] != TW_NOT_FOUND;
    }
    if (!known) {
        return offer(build, shared, column, rows);
    }
    int *codes = levels->codes;
    for (size_t row = 0; row < rows; row++) {
        codes[row] = (int)places[codes[row]];
    }
    *levels = shared->levels;
    levels->codes = codes;
    *sizes = shared->sizes;
    return TW_OK;
}

bool tw_build_is_settled(const tw_build *build)
{
    return sharing_of(build) == NULL || !sharing_of(build)->unsettled;
}

tw_status tw_build_require_settled(tw_build *build)
{
    return tw_build_is_settled(build) ? TW_OK : tw_refuse(build, NULL, "Its levels are not yet known.");
}

tw_status tw_build_memo(tw_build *build, const void ***out)
{
    item *shared = NULL;
    TW_CHECK(sharing_of(build) != NULL ? find_item(build, "", &shared) : TW_OK);
    TW_CHECK(shared == NULL ? TW_NEW(build->arena, shared, 1) : TW_OK);
    *out = &shared->memo;
    return TW_OK;
}

tw_node tw_build_most_nodes(const tw_build *build)
{
    return build->view->part != NULL ? build->view->part->joint->most_nodes : build->frame.size;
}
