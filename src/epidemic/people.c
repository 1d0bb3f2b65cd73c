#include "epidemic/people.h"

#include <stdalign.h>
#include <string.h>

#include "epidemic/chance.h"

static void tally(tw_people *people, const tw_person *person, int change)
{
    const tw_epi_model *model = people->model;
    for (size_t c = 0; c < model->stock_count; c++) {
        const tw_epi_count *count = &model->counts[c];
        const int counted =
            (int)tw_person_passes(person, count->state) & tw_person_passes(person, count->stratum);
        people->counts[c] += counted * change;
    }
}

static void move_on(const tw_epi_model *model, tw_person *person, uint64_t outdated)
{
    int32_t *versions = person->values + model->variable_count;
    for (int32_t k = 0; (size_t)k < model->version_count; k++) {
        versions[k] = (int32_t)(((uint32_t)versions[k] + tw_epi_has(outdated, k)) & INT32_MAX);
    }
}

static tw_status make_room(tw_people *people, size_t slots)
{
    TW_CHECK(TW_RESERVE(people->arena, people->living, people->living_capacity, slots));
    TW_CHECK(TW_RESERVE(people->arena, people->vacant, people->vacant_capacity, slots));
    return tw_arena_reserve(people->arena, &people->records, &people->capacity, slots, people->stride);
}

tw_status tw_people_add(tw_people *people, uint64_t key, const int32_t *values, tw_node *slot)
{
    if (people->vacant_count > 0) {
        *slot = people->vacant[--people->vacant_count];
    } else {
        TW_CHECK(make_room(people, people->slots + 1));
        *slot = (tw_node)people->slots++;
    }
    tw_person *person = tw_person_at(people, *slot);
    person->key = key;
    person->serial = people->serials++;
    person->place = (int32_t)people->living_count;
    people->living[people->living_count++] = *slot;
    memcpy(person->values, values, people->model->variable_count * sizeof *values);
    tally(people, person, 1);
    return TW_OK;
}

tw_status tw_people_empty(tw_arena *arena, const tw_epi_model *model, size_t room, tw_people *out)
{
    const size_t bytes =
        offsetof(tw_person, values) + (model->variable_count + model->version_count) * sizeof(int32_t);
    const size_t unit = alignof(tw_person);
    *out = (tw_people){.arena = arena, .model = model, .stride = (bytes + unit - 1) / unit * unit};
    TW_CHECK(TW_NEW(arena, out->counts, model->count_count));
    /* With some to spare, since a steady population wanders above its start. */
    return make_room(out, room + room / 8);
}

tw_status tw_people_start(tw_arena *arena, const tw_epi_model *model, tw_people *out)
{
    const size_t rows = model->nodes->rows;
    int32_t values[TW_MOST_EPI_VARIABLES];
    TW_CHECK(tw_people_empty(arena, model, rows, out));
    for (size_t row = 0; row < rows; row++) {
        for (size_t v = 0; v < model->variable_count; v++) {
            const tw_epi_variable *variable = &model->variables[v];
            values[v] =
                variable->levels.codes != NULL ? variable->levels.codes[row] : variable->role == TW_EPI_CLOCK;
        }
        tw_node slot = 0;
        TW_CHECK(tw_people_add(out, tw_key_join(0, row), values, &slot));
    }
    return TW_OK;
}

void tw_people_remove(tw_people *people, tw_node slot)
{
    tw_person *person = tw_person_at(people, slot);
    const tw_node last = people->living[--people->living_count];
    tally(people, person, -1);
    people->living[person->place] = last;
    tw_person_at(people, last)->place = person->place;
    person->place = -1;
    move_on(people->model, person, UINT64_MAX);
    people->vacant[people->vacant_count++] = slot;
}

void tw_people_set(tw_people *people, tw_node slot, int variable, int32_t value, int32_t time)
{
    const tw_epi_model *model = people->model;
    tw_person *person = tw_person_at(people, slot);
    if (model->variables[variable].counted) {
        tally(people, person, -1);
        person->values[variable] = value;
        tally(people, person, 1);
    }
    person->values[variable] = value;
    if (model->variables[variable].role == TW_EPI_STATE) {
        person->values[variable + 1] = time;
    }
    move_on(model, person, model->variables[variable].outdates);
}

void tw_people_count_flow(tw_people *people, const tw_epi_rule *rule, tw_node slot)
{
    const tw_person *person = tw_person_at(people, slot);
    for (size_t c = rule->first_flow; c < rule->first_flow + people->model->stratum_count; c++) {
        people->counts[c] += tw_person_passes(person, people->model->counts[c].stratum);
    }
}
