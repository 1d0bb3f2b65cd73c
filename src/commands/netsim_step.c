/* The function that a caller gives netsim, and what it can see and change of a run. */
#include <string.h>
#include <tiewise/step.h>

#include "commands/call.h"
#include "commands/netsim.h"
#include "epidemic/columns.h"
#include "io/held.h"

typedef struct tw_held_function {
    tw_step_function function;
    void *user;
    const tw_call *call;
} held_function;

struct tw_step {
    tw_world *world;
    const tw_epi_task *task;
    locale_t locale;  /* the library's */
    tw_status status; /* of a change that failed half way; its message is the world's */
    tw_arena arena;
};

static const char *const NOW[] = {"time", "run", "scenario"};

tw_status tw_call_hold_step(tw_call *call, const char *name, tw_step_function function, void *user)
{
    held_function *held = NULL;
    TW_CHECK(tw_call_status(call));
    if (function == NULL) {
        return tw_call_note(call, tw_fail(&call->error, TW_BAD_INPUT, "The function to hold is NULL."));
    }
    TW_CHECK(tw_call_note(call, TW_NEW(&call->arena, held, 1)));
    *held = (held_function){function, user, call};
    return tw_call_hold(call, name, &(tw_held){.kind = TW_HELD_FUNCTION, .function = held});
}

static tw_status call_function(const void *context, tw_world *world, const tw_epi_task *task)
{
    const held_function *held = context;
    tw_step step = {.world = world, .task = task, .locale = uselocale(held->call->host_locale)};
    const bool goes_on = held->function(held->user, &step);
    uselocale(step.locale);
    tw_arena_free(&step.arena);
    return goes_on ? step.status : TW_INTERRUPTED;
}

tw_status tw_netsim_hook(const tw_request *request, const tw_epi_hook **out, tw_error *err)
{
    const char *name = ((const tw_netsim_options *)request->options)->on_step;
    const tw_held *held = name != NULL ? tw_held_find(request->run, name) : NULL;
    tw_epi_hook *hook = NULL;
    *out = NULL;
    if (name == NULL) {
        return TW_OK;
    }
    if (held == NULL || held->kind != TW_HELD_FUNCTION) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--on-step takes a function, so it can be given only from Python, R or C.");
    }
    TW_CHECK(TW_NEW(request->arena, hook, 1));
    *hook = (tw_epi_hook){call_function, held->function};
    *out = hook;
    return TW_OK;
}

const char *tw_step_name(const tw_step *step, tw_step_part part, size_t index)
{
    const tw_epi_model *model = step->world->model;
    const tw_table *counts = step->task->counts.table;
    const size_t first_record = TW_RUN_LABELS + model->count_count + 1;
    switch (part) {
    case TW_STEP_NOW:
        return index < TW_COUNT(NOW) ? NOW[index] : NULL;
    case TW_STEP_PEOPLE:
        return index == 0                       ? model->nodes->columns[0].name
               : index <= model->variable_count ? model->variables[index - 1].name
                                                : NULL;
    case TW_STEP_PARAMETERS:
        return index < model->disease->parameter_count ? model->disease->parameters[index].name : NULL;
    case TW_STEP_COUNTS:
        return index < model->count_count ? model->counts[index].name : NULL;
    case TW_STEP_TIES:
        return index < model->layer_count ? model->layers[index].name : NULL;
    case TW_STEP_RECORDS:
        return index < counts->count - first_record ? counts->columns[first_record + index].name : NULL;
    default:
        return NULL;
    }
}

static tw_status find(const tw_step *step, tw_step_part part, const char *name, size_t *out, tw_error *err)
{
    enum { MOST_LISTED = 30 };
    static const char *const WORDS[] = {"value", "variable or attribute", "parameter", "count", "layer",
                                        "record"};
    if (name == NULL || part > TW_STEP_RECORDS) {
        return tw_fail(err, TW_BAD_INPUT, "Give a part of the step, and a name in it.");
    }
    tw_nearest nearest = {.typed = name};
    const char *known = NULL;
    for (*out = 0; (known = tw_step_name(step, part, *out)) != NULL; ++*out) {
        if (strcmp(known, name) == 0) {
            return TW_OK;
        }
    }
    tw_error_set(err, "There is no %s '%.80s'", WORDS[part], name);
    for (size_t k = 0; (known = tw_step_name(step, part, k)) != NULL; k++) {
        tw_nearest_offer(&nearest, known);
        if (k <= MOST_LISTED) {
            tw_error_append(err, "%s %.40s", k > 0 ? "," : "; there are",
                            k < MOST_LISTED ? known : "and more");
        }
    }
    tw_error_append(err, ".");
    tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

static tw_status give_numbers(tw_step *step, tw_cells_type type, const double *numbers, size_t count,
                              tw_cells *out)
{
    double *copy = NULL;
    TW_CHECK(TW_NEW(&step->arena, copy, count));
    *out = (tw_cells){.type = type, .rows = count, .numbers = memcpy(copy, numbers, count * sizeof *copy)};
    return TW_OK;
}

static tw_status give_people(tw_step *step, size_t index, tw_cells *out)
{
    const tw_people *people = &step->world->people;
    tw_column column = {.type = TW_TEXT};
    TW_CHECK(index > 0 ? tw_world_read(&step->arena, step->world, index - 1, &column)
                       : tw_epi_name_living(&step->arena, people, &column.texts));
    *out = (tw_cells){.type = column.type == TW_TEXT      ? TW_CELLS_TEXT
                              : column.type == TW_LOGICAL ? TW_CELLS_LOGICAL
                                                          : TW_CELLS_REAL,
                      .rows = people->living_count,
                      .numbers = column.numbers,
                      .texts = column.texts};
    return TW_OK;
}

static tw_status give_ties(tw_step *step, size_t layer, tw_cells *out)
{
    const tw_people *people = &step->world->people;
    tw_ties ties;
    double *ends = NULL;
    TW_CHECK(tw_net_list_ties(&step->arena, tw_contacts_net(&step->world->contacts[layer]), &ties));
    TW_CHECK(TW_NEW(&step->arena, ends, 2 * ties.count));
    for (size_t t = 0; t < ties.count; t++) {
        ends[2 * t] = tw_person_at(people, ties.items[t].from)->place;
        ends[2 * t + 1] = tw_person_at(people, ties.items[t].to)->place;
    }
    *out = (tw_cells){.type = TW_CELLS_INTEGER, .rows = 2 * ties.count, .numbers = ends};
    return TW_OK;
}

static size_t row_of(const tw_step *step)
{
    return step->task->counts.first + tw_epi_times(step->world->plan, step->world->moment.time) - 1;
}

static tw_status give(tw_step *step, tw_step_part part, size_t index, tw_cells *out)
{
    const tw_world *world = step->world;
    const double now[] = {world->moment.time, (double)step->task->run + 1};
    switch (part) {
    case TW_STEP_NOW:
        *out = (tw_cells){.rows = 1, .texts = &world->plan->design->scenarios[step->task->scenario].name};
        return index < TW_COUNT(now) ? give_numbers(step, TW_CELLS_INTEGER, &now[index], 1, out) : TW_OK;
    case TW_STEP_PEOPLE:
        return give_people(step, index, out);
    case TW_STEP_PARAMETERS:
        return give_numbers(step, TW_CELLS_REAL, world->parameters[index].items,
                            world->parameters[index].count, out);
    case TW_STEP_COUNTS:
        return give_numbers(step, TW_CELLS_INTEGER, &world->people.counts[index], 1, out);
    case TW_STEP_TIES:
        return give_ties(step, index, out);
    default:
        return give_numbers(
            step, TW_CELLS_REAL,
            tw_table_find(step->task->counts.table, tw_step_name(step, part, index))->numbers + row_of(step),
            1, out);
    }
}

tw_status tw_step_get(tw_step *step, tw_step_part part, const char *name, tw_cells *out, tw_error *err)
{
    size_t index = 0;
    TW_CHECK(find(step, part, name, &index, err));
    TW_CHECK(give(step, part, index, out));
    out->name = tw_step_name(step, part, index);
    return TW_OK;
}

/* An error that the world words is one that arose while it was being changed. */
static tw_status set_people(tw_step *step, size_t index, const tw_cells *cells, tw_error *err)
{
    tw_world *world = step->world;
    if (index == 0) {
        return tw_fail(err, TW_BAD_INPUT, "People keep their ids.");
    }
    if (cells->rows != world->people.living_count) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s needs a value for each of the %zu people who are there, not %zu.", cells->name,
                       world->people.living_count, cells->rows);
    }
    /* They are only read. */
    const tw_column column = {.type = cells->type == TW_CELLS_TEXT ? TW_TEXT : TW_REAL,
                              .numbers = (double *)cells->numbers,
                              .texts = (const char **)cells->texts};
    err->message[0] = '\0';
    const tw_status status = tw_world_write(world, index - 1, &column, err);
    if (status != TW_OK && err->message[0] == '\0') {
        step->status = status;
        *err = *world->err;
    }
    return status;
}

static tw_status set(tw_step *step, tw_step_part part, const tw_cells *cells, tw_error *err)
{
    size_t index = 0;
    double *column = NULL;
    if (step->status != TW_OK) {
        *err = *step->world->err;
        return step->status;
    }
    if (part != TW_STEP_PEOPLE && part != TW_STEP_PARAMETERS && part != TW_STEP_RECORDS) {
        return tw_fail(err, TW_BAD_INPUT, "Only people, parameters and records can be set.");
    }
    if (cells->name == NULL ||
        (cells->rows > 0 && (cells->type == TW_CELLS_TEXT ? cells->texts == NULL : cells->numbers == NULL))) {
        return tw_fail(err, TW_BAD_INPUT, "What is set needs a name and its cells.");
    }
    TW_CHECK(part != TW_STEP_RECORDS ? find(step, part, cells->name, &index, err) : TW_OK);
    if (part == TW_STEP_PEOPLE) {
        return set_people(step, index, cells, err);
    }
    if (cells->type == TW_CELLS_TEXT || cells->rows == 0 || (part == TW_STEP_RECORDS && cells->rows > 1)) {
        return tw_fail(err, TW_BAD_INPUT, "%.80s takes one number%s.", cells->name,
                       part == TW_STEP_RECORDS ? "" : ", or a list of them");
    }
    if (part == TW_STEP_PARAMETERS) {
        return tw_world_assign(step->world, index, (tw_epi_numbers){cells->numbers, cells->rows}, err);
    }
    TW_CHECK(tw_epi_find_record(step->task->counts.table, cells->name, &column, err));
    column[row_of(step)] = cells->numbers[0];
    return TW_OK;
}

tw_status tw_step_set(tw_step *step, tw_step_part part, const tw_cells *cells, tw_error *err)
{
    const locale_t host = uselocale(step->locale);
    const tw_status status = set(step, part, cells, err);
    uselocale(host);
    return status;
}
