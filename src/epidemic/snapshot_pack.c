#include <stdio.h>

#include "dynamic/layer_saving.h"
#include "epidemic/columns.h"
#include "epidemic/snapshot.h"

static tw_status pack_people(tw_arena *scratch, const tw_world *world, tw_packer to)
{
    const tw_people *people = &world->people;
    const size_t count = people->living_count;
    tw_table *table = NULL;
    double *slots = NULL;
    double *serials = NULL;
    double *vacant = NULL;
    uint64_t *keys = NULL;
    TW_CHECK(tw_result_add_table(to.result, "people", count, &table));
    table->detail = true;
    for (size_t v = 0; v < world->model->variable_count; v++) {
        tw_column column;
        TW_CHECK(tw_world_read(table->arena, world, v, &column));
        TW_CHECK(tw_table_share_column(table, column));
    }
    TW_CHECK(tw_pack_column(to, "places", "slot", TW_INTEGER, count, &slots));
    TW_CHECK(tw_pack_column(to, "places", "serial", TW_INTEGER, count, &serials));
    TW_CHECK(TW_NEW(scratch, keys, count));
    for (size_t row = 0; row < count; row++) {
        const tw_person *person = tw_person_at(people, people->living[row]);
        slots[row] = people->living[row];
        serials[row] = person->serial;
        keys[row] = person->key;
    }
    TW_CHECK(tw_pack_words(to, "keys", "bits", keys, count));
    TW_CHECK(tw_pack_column(to, "vacant", "slot", TW_INTEGER, people->vacant_count, &vacant));
    for (size_t k = 0; k < people->vacant_count; k++) {
        vacant[k] = people->vacant[k];
    }
    return TW_OK;
}

static tw_status pack_eras(tw_arena *scratch, const tw_world *world, tw_packer to)
{
    const size_t count = world->eras.count + 1;
    double *until = NULL;
    uint64_t *keys = NULL;
    TW_CHECK(tw_pack_column(to, "eras", "until", TW_INTEGER, count, &until));
    TW_CHECK(TW_NEW(scratch, keys, count));
    for (size_t k = 0; k < count; k++) {
        until[k] = k < world->eras.count ? world->eras.items[k].until : world->moment.time;
        keys[k] = k < world->eras.count ? world->eras.items[k].key : world->key;
    }
    return tw_pack_words(to, "era_keys", "bits", keys, count);
}

static tw_status pack_numbers(const tw_world *world, tw_packer to)
{
    const tw_epi_model *model = world->model;
    TW_CHECK(tw_pack_number(to, "run", "time", world->moment.time));
    TW_CHECK(tw_pack_number(to, "run", "serials", world->people.serials));
    TW_CHECK(tw_pack_number(to, "run", "first_size", world->first_size));
    TW_CHECK(tw_pack_number(to, "run", "shift", world->shift));
    TW_CHECK(tw_pack_number(to, "run", "ties", world->ties));
    for (size_t c = model->stock_count; c < model->count_count; c++) {
        TW_CHECK(tw_pack_number(to, "flows", model->counts[c].name, world->recorded[c]));
    }
    size_t rows = 0;
    for (size_t p = 0; p < model->disease->parameter_count; p++) {
        rows += world->parameters[p].count;
    }
    double *values = NULL;
    const char **names = NULL;
    TW_CHECK(tw_pack_column(to, "parameters", "value", TW_REAL, rows, &values));
    TW_CHECK(tw_table_add_texts(tw_result_edit_table(to.result, "parameters"), "parameter", &names));
    for (size_t p = 0; p < model->disease->parameter_count; p++) {
        for (size_t k = 0; k < world->parameters[p].count; k++) {
            *names++ = model->disease->parameters[p].name;
            *values++ = world->parameters[p].items[k];
        }
    }
    return TW_OK;
}

tw_status tw_world_pack(const tw_world *world, tw_result *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    const tw_packer to = {out, ""};
    TW_TRY(pack_numbers(world, to));
    TW_TRY(pack_eras(&scratch, world, to));
    TW_TRY(pack_people(&scratch, world, to));
    for (size_t l = 0; l < world->model->layer_count; l++) {
        const tw_layer *layer = world->contacts[l].simulated;
        TW_TRY(layer != NULL
                   ? tw_layer_pack(layer, world->people.slots, (tw_packer){out, tw_layer_prefix(l).text})
                   : TW_OK);
    }
done:
    tw_arena_free(&scratch);
    return status;
}

tw_digits tw_layer_prefix(size_t layer)
{
    tw_digits prefix;
    (void)snprintf(prefix.text, sizeof prefix.text, "layer%zu.", layer + 1);
    return prefix;
}
