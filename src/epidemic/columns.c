#include "epidemic/columns.h"
#include "table/cells.h"

#include <string.h>

tw_status tw_world_read(tw_arena *arena, const tw_world *world, size_t variable, tw_column *out)
{
    const tw_epi_variable *own = &world->model->variables[variable];
    const tw_people *people = &world->people;
    *out = (tw_column){.name = own->name, .type = own->type};
    TW_CHECK(own->type == TW_TEXT ? TW_NEW(arena, out->texts, people->living_count)
                                  : TW_NEW(arena, out->numbers, people->living_count));
    for (size_t row = 0; row < people->living_count; row++) {
        const int32_t held = tw_person_at(people, people->living[row])->values[variable];
        tw_epi_decode(own, own->role == TW_EPI_CLOCK ? world->moment.time - held : held, out, row);
    }
    return TW_OK;
}

static tw_status refuse(const tw_epi_variable *variable, const tw_column *column, size_t row, tw_error *err)
{
    enum { MOST_LISTED = 12 };
    const char *text = column->type == TW_TEXT ? column->texts[row] : NULL;
    tw_error_set(err, "%s cannot be %.80s", variable->name,
                 column->type != TW_TEXT ? tw_number_name(column->numbers[row]).text
                 : text != NULL          ? text
                                         : "NA");
    for (size_t level = 0; level < variable->levels.count && level <= MOST_LISTED; level++) {
        tw_error_append(err, "%s %.40s", level > 0 ? "," : "; it is one of",
                        level < MOST_LISTED ? variable->levels.labels[level] : "and more");
    }
    tw_error_append(err, ".");
    return TW_BAD_INPUT;
}

static tw_status encode_readings(const tw_world *world, const tw_epi_variable *variable,
                                 const tw_column *column, size_t rows, int32_t *codes, tw_error *err)
{
    const int32_t now = world->moment.time;
    const bool clock = variable->role == TW_EPI_CLOCK;
    /* A preset dates some infections of the initial state to time 2. */
    const double least = clock && !variable->ages && now == 1 && world->model->disease->path == NULL ? -1 : 0;
    for (size_t row = 0; row < rows; row++) {
        const double reading = round(column->numbers[row] * variable->steps);
        if (!(reading >= least && reading <= (clock ? TW_OLDEST + now : TW_MOST_NODES))) {
            return refuse(variable, column, row, err);
        }
        codes[row] = clock ? now - (int32_t)reading : (int32_t)reading;
    }
    return TW_OK;
}

static tw_status take_levels(tw_world *world, size_t variable, const tw_index *levels)
{
    tw_epi_variable *own = &world->model->variables[variable];
    tw_own_numbers *kept = &world->levels[variable];
    TW_CHECK(TW_RESERVE(&world->arena, kept->items, kept->capacity, levels->count));
    own->levels.values = memcpy(kept->items, levels->keys, levels->count * sizeof *kept->items);
    own->type = TW_REAL;
    return TW_OK;
}

static tw_status encode_levels(tw_world *world, size_t variable, const tw_column *column, size_t rows,
                               int32_t *codes, tw_index *levels, tw_error *err)
{
    const tw_epi_variable *own = &world->model->variables[variable];
    const tw_column known = {.type = own->type, .texts = own->levels.labels, .numbers = own->levels.values};
    const bool attribute = own->role == TW_EPI_ATTRIBUTE;
    const bool grows = attribute && !own->counted && own->type != TW_TEXT && own->type != TW_LOGICAL;
    double number = 0;
    size_t level = 0;
    for (size_t k = 0; k < own->levels.count; k++) {
        const tw_cell_key one = tw_key_of_cell(&known, k, &number);
        TW_CHECK(tw_index_add(levels, one.bytes, one.length, &level));
    }
    for (size_t row = 0; row < rows; row++) {
        if (tw_cell_is_missing(column, row) || (column->type == TW_TEXT && column->texts[row][0] == '\0')) {
            TW_CHECK(attribute ? TW_OK : refuse(own, column, row, err));
            codes[row] = -1;
            continue;
        }
        const tw_cell_key one = tw_key_of_cell(column, row, &number);
        TW_CHECK(tw_index_add(levels, one.bytes, one.length, &level));
        TW_CHECK(level < own->levels.count || grows ? TW_OK : refuse(own, column, row, err));
        codes[row] = (int32_t)level;
    }
    return levels->count > own->levels.count ? take_levels(world, variable, levels) : TW_OK;
}

tw_status tw_world_encode(tw_world *world, size_t variable, const tw_column *column, size_t rows,
                          int32_t *codes, tw_error *err)
{
    const tw_epi_variable *own = &world->model->variables[variable];
    if (rows == 0) {
        return TW_OK;
    }
    if ((column->type == TW_TEXT) != (own->type == TW_TEXT)) {
        return tw_fail(err, TW_BAD_INPUT, "%s takes %s.", own->name,
                       own->type == TW_TEXT ? "text, not numbers" : "numbers, not text");
    }
    if (own->role == TW_EPI_CLOCK || own->role == TW_EPI_DEGREE) {
        return encode_readings(world, own, column, rows, codes, err);
    }
    tw_arena scratch = {0};
    const tw_status status =
        encode_levels(world, variable, column, rows, codes, &(tw_index){.arena = &scratch}, err);
    tw_arena_free(&scratch);
    return status;
}

/* A rule's plans do not go by attributes, which otherwise never change. */
static void lapse_readers(tw_world *world, size_t variable)
{
    for (tw_watch *watch = world->watches; watch < world->watches + world->watch_count; watch++) {
        for (size_t i = 0; i < watch->rule->formula.input_count; i++) {
            watch->lapsed |= watch->rule->formula.inputs[i].variable == (int)variable;
        }
    }
}

tw_status tw_world_write(tw_world *world, size_t variable, const tw_column *column, tw_error *err)
{
    const tw_epi_variable *own = &world->model->variables[variable];
    const tw_people *people = &world->people;
    if (own->role != TW_EPI_STATE && own->role != TW_EPI_ATTRIBUTE && !own->ages) {
        return tw_fail(err, TW_BAD_INPUT, "%s follows from other things. Set a state or an attribute.",
                       own->name);
    }
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_column before;
    int32_t *codes = NULL;
    TW_TRY(tw_world_read(&scratch, world, variable, &before));
    TW_TRY(TW_NEW(&scratch, codes, people->living_count));
    TW_TRY(tw_world_encode(world, variable, column, people->living_count, codes, err));
    if (own->role != TW_EPI_STATE) {
        lapse_readers(world, variable);
    }
    for (size_t row = 0; row < people->living_count; row++) {
        int32_t *held = &tw_person_at(people, people->living[row])->values[variable];
        const bool renumbered = before.numbers != NULL && own->role == TW_EPI_ATTRIBUTE &&
                                codes[row] >= (int32_t)own->levels.count;
        if (renumbered && before.numbers[row] == column->numbers[row]) {
            *held = codes[row];
        } else if (renumbered || *held != codes[row]) {
            TW_TRY(tw_world_set(world, people->living[row], (int)variable, codes[row]));
        }
    }
    status = tw_world_sort(world);
done:
    tw_arena_free(&scratch);
    return status;
}
