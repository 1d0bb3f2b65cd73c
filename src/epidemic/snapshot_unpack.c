#include <string.h>

#include "dynamic/layer_saving.h"
#include "epidemic/chance.h"
#include "epidemic/columns.h"
#include "epidemic/snapshot.h"
#include "table/cells.h"

typedef struct {
    tw_world *world;
    tw_unpacker from;
    tw_arena scratch;
    size_t count; /* of people */
    const double *slots, *serials;
    uint64_t *keys;
    bool goes_on;   /* with the random numbers of the packed run */
    bool unsettled; /* a category or a degree was not packed */
} unpacking;

static tw_status unpack_numbers(unpacking *self)
{
    tw_world *world = self->world;
    const tw_epi_model *model = world->model;
    const tw_cell_range counts = tw_whole_cells(0, TW_LARGEST_PACKED);
    double time = 0;
    TW_CHECK(tw_unpack_number(&self->from, "run", "time", tw_whole_cells(1, world->plan->steps), &time));
    world->moment.time = (int32_t)time;
    TW_CHECK(tw_unpack_number(&self->from, "run", "first_size", (tw_cell_range){0, 1e15, false, false},
                              &world->first_size));
    TW_CHECK(tw_unpack_number(&self->from, "run", "shift", (tw_cell_range){-1e3, 1e3, false, false},
                              &world->shift));
    for (size_t c = model->stock_count; c < model->count_count; c++) {
        const char *name = model->counts[c].name;
        TW_CHECK(tw_table_find(tw_unpack_table(&self->from, "flows"), name) != NULL
                     ? tw_unpack_number(&self->from, "flows", name, counts, &world->recorded[c])
                     : TW_OK);
    }
    return tw_unpack_number(&self->from, "run", "ties", counts, &world->ties);
}

static tw_status unpack_eras(unpacking *self)
{
    tw_world *world = self->world;
    const double *until = NULL;
    uint64_t *keys = NULL;
    size_t count = TW_ANY_ROWS;
    TW_CHECK(tw_unpack_column(&self->from, "eras", "until", tw_whole_cells(1, world->moment.time), &count,
                              &until));
    TW_CHECK(count > 0 ? TW_OK : tw_unpack_refuse(&self->from, "eras"));
    TW_CHECK(TW_NEW(&self->scratch, keys, count));
    TW_CHECK(TW_NEW(&world->arena, world->eras.items, count));
    TW_CHECK(tw_unpack_words(&self->from, "era_keys", "bits", count, keys));
    for (size_t k = 0; k < count; k++) {
        world->eras.items[k] = (tw_epi_era){(int32_t)until[k], keys[k]};
    }
    self->goes_on = keys[count - 1] == world->key;
    world->eras.count = count - self->goes_on;
    return TW_OK;
}

/* Stacks the empty slots so that people who are added in turn get their own, and leave the rest in order. */
static tw_status unpack_slots(unpacking *self)
{
    tw_world *world = self->world;
    tw_people *people = &world->people;
    const size_t nodes = world->model->nodes->rows;
    const double *vacant = NULL;
    size_t spare = TW_ANY_ROWS;
    bool *taken = NULL;
    TW_CHECK(
        tw_unpack_column(&self->from, "vacant", "slot", tw_whole_cells(0, TW_MOST_NODES), &spare, &vacant));
    TW_CHECK(tw_unpack_column(&self->from, "places", "slot", tw_whole_cells(0, TW_MOST_NODES), &self->count,
                              &self->slots));
    const size_t slots = spare + self->count;
    const bool observed = world->model->layers[0].model == NULL;
    TW_CHECK(slots == nodes || (slots > nodes && !observed) ? TW_OK
                                                            : tw_unpack_refuse(&self->from, "places"));
    TW_CHECK(tw_people_empty(&world->arena, world->model, slots, people));
    TW_CHECK(TW_NEW(&self->scratch, taken, slots));
    for (size_t k = 0; k < slots; k++) {
        const size_t slot = (size_t)(k < spare ? vacant[k] : self->slots[slots - 1 - k]);
        if (slot >= slots || taken[slot]) {
            return tw_unpack_refuse(&self->from, "places");
        }
        taken[slot] = true;
        people->vacant[k] = (tw_node)slot;
        tw_person_at(people, (tw_node)slot)->place = -1;
    }
    people->slots = people->vacant_count = slots;
    return TW_OK;
}

/* People have the first state, and the attributes of the node table: an arrival, those of anyone in it. */
static void fill_in(unpacking *self, size_t v, int32_t *codes)
{
    const tw_epi_model *model = self->world->model;
    const tw_epi_variable *variable = &model->variables[v];
    const bool of_nodes = variable->role == TW_EPI_ATTRIBUTE || variable->ages;
    self->unsettled |= variable->role == TW_EPI_CATEGORY || variable->role == TW_EPI_DEGREE;
    for (size_t row = 0; row < self->count; row++) {
        uint64_t bits = tw_key_join(self->keys[row], v);
        const size_t serial = (size_t)self->serials[row];
        const bool arrived = serial >= model->nodes->rows;
        if (variable->levels.codes != NULL && (of_nodes || !arrived)) {
            codes[row] = variable->levels.codes[arrived ? tw_pick(&bits, model->nodes->rows) : serial];
        } else {
            codes[row] = variable->role == TW_EPI_CLOCK ? self->world->moment.time : 0;
        }
    }
}

static tw_status unpack_people(unpacking *self)
{
    tw_world *world = self->world;
    const tw_epi_model *model = world->model;
    const tw_table *table = tw_unpack_table(&self->from, "people");
    double serials = 0;
    int32_t *codes = NULL;
    TW_CHECK(table != NULL && table->rows == self->count ? TW_OK : tw_unpack_refuse(&self->from, "people"));
    TW_CHECK(tw_unpack_number(&self->from, "run", "serials",
                              tw_whole_cells((double)model->nodes->rows, INT32_MAX), &serials));
    TW_CHECK(tw_unpack_column(&self->from, "places", "serial", tw_whole_cells(0, serials - 1), &self->count,
                              &self->serials));
    TW_CHECK(TW_NEW(&self->scratch, self->keys, self->count));
    TW_CHECK(tw_unpack_words(&self->from, "keys", "bits", self->count, self->keys));
    TW_CHECK(TW_NEW(&self->scratch, codes, model->variable_count * self->count));
    for (size_t v = 0; v < model->variable_count; v++) {
        const tw_column *column = tw_table_find(table, model->variables[v].name);
        if (column != NULL) {
            TW_CHECK(tw_world_encode(world, v, column, self->count, codes + v * self->count, world->err));
        } else {
            fill_in(self, v, codes + v * self->count);
        }
    }
    for (size_t row = 0; row < self->count; row++) {
        int32_t values[TW_MOST_EPI_VARIABLES];
        tw_node slot = 0;
        for (size_t v = 0; v < model->variable_count; v++) {
            values[v] = codes[v * self->count + row];
        }
        world->people.serials = (int32_t)self->serials[row];
        TW_CHECK(tw_people_add(&world->people, self->keys[row], values, &slot));
    }
    world->people.serials = (int32_t)serials;
    memcpy(world->recorded, world->people.counts, model->stock_count * sizeof *world->recorded);
    return TW_OK;
}

static const tw_table *show_person(void *context, tw_node slot)
{
    tw_world *world = context;
    return tw_person_at(&world->people, slot)->place >= 0 ? tw_world_show(world, slot) : NULL;
}

static tw_status replay(tw_world *world, size_t l, tw_run *run)
{
    tw_contacts *contacts = &world->contacts[l];
    TW_CHECK(tw_contacts_open(&world->arena, &world->model->layers[l], (tw_node)world->people.slots,
                              (tw_rng){0}, run, contacts, world->err));
    for (size_t k = 0; k < world->people.vacant_count; k++) {
        tw_contacts_depart(contacts, world->people.vacant[k]);
    }
    for (int32_t time = 1; time <= world->moment.time; time++) {
        TW_CHECK(tw_contacts_step(contacts, time, 0, world->err));
    }
    return TW_OK;
}

static tw_status unpack_layer(const unpacking *self, size_t l, tw_run *run)
{
    tw_world *world = self->world;
    const tw_epi_layer *source = &world->model->layers[l];
    if (source->model == NULL) {
        return replay(world, l, run);
    }
    const tw_digits prefix = tw_layer_prefix(l);
    const tw_unpacker from = {self->from.result, prefix.text, world->err};
    const tw_layer_people people = {world->people.slots, world->people.living_count, show_person, world};
    world->contacts[l].source = source;
    return tw_layer_unpack(source->model, &from, people, self->goes_on,
                           tw_world_layer_stream(world, l, world->moment.time, run), run,
                           &world->contacts[l].simulated);
}

/* They do not if the layers have swapped names since the burn-in. */
static bool degrees_agree(const tw_world *world)
{
    for (size_t v = 0; v < world->model->variable_count; v++) {
        const tw_epi_variable *variable = &world->model->variables[v];
        for (size_t k = 0; variable->role == TW_EPI_DEGREE && k < world->people.living_count; k++) {
            const tw_node slot = world->people.living[k];
            if (tw_person_at(&world->people, slot)->values[v] !=
                tw_net_degree(tw_contacts_net(&world->contacts[variable->layer]), TW_OUT, slot)) {
                return false;
            }
        }
    }
    return true;
}

tw_status tw_world_unpack(tw_world *world, const tw_result *from, tw_run *run)
{
    tw_status status = TW_OK;
    unpacking self = {.world = world, .from = {from, "", world->err}, .count = TW_ANY_ROWS};
    TW_TRY(unpack_numbers(&self));
    TW_TRY(unpack_eras(&self));
    TW_TRY(unpack_slots(&self));
    TW_TRY(unpack_people(&self));
    for (size_t l = 0; l < world->model->layer_count; l++) {
        TW_TRY(unpack_layer(&self, l, run));
    }
    TW_TRY(tw_world_start_watches(world));
    if (self.unsettled || !degrees_agree(world)) {
        TW_TRY(tw_world_settle(world));
        memcpy(world->recorded, world->people.counts, world->model->stock_count * sizeof *world->recorded);
    }
done:
    tw_arena_free(&self.scratch);
    return status;
}

tw_status tw_world_unpack_parameters(tw_world *world, const tw_result *from)
{
    const tw_disease *disease = world->model->disease;
    const tw_unpacker packed = {from, "", world->err};
    for (size_t p = 0; p < disease->parameter_count; p++) {
        const tw_epi_numbers values = tw_epi_packed_parameter(from, disease->parameters[p].name);
        TW_CHECK(values.count > 0 ? tw_world_assign(world, p, values, world->err)
                                  : tw_unpack_refuse(&packed, "parameters"));
    }
    return TW_OK;
}

tw_epi_numbers tw_epi_packed_parameter(const tw_result *from, const char *name)
{
    const tw_table *table = tw_result_get_table(from, "parameters");
    const char *const *names = tw_table_texts(table, "parameter");
    const double *values = tw_table_numbers(table, "value");
    tw_epi_numbers found = {0};
    for (size_t row = 0; names != NULL && values != NULL && row < table->rows; row++) {
        if (names[row] != NULL && strcmp(names[row], name) == 0) {
            found.items = found.count++ == 0 ? &values[row] : found.items;
        }
    }
    return found;
}
