#include "epidemic/world.h"

#include <stdlib.h>
#include <string.h>

#include "epidemic/chance.h"

tw_status tw_world_start_watches(tw_world *world)
{
    const tw_epi_model *model = world->model;
    size_t most = 0;
    for (size_t r = 0; r < model->rule_count; r++) {
        most += model->rules[r].kind == TW_TRANSMISSION ? model->layer_count : 1;
    }
    TW_CHECK(TW_NEW(&world->arena, world->watches, most));
    for (const tw_epi_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
        const bool on_ties = rule->kind == TW_TRANSMISSION;
        for (int32_t l = 0; rule->kind != TW_ARRIVAL && (size_t)l < (on_ties ? model->layer_count : 1); l++) {
            if (!on_ties || tw_epi_has(rule->layers, l)) {
                tw_watch_start(&world->arena, rule, world->key, world->eras,
                               on_ties ? &world->contacts[l] : NULL, l,
                               &world->watches[world->watch_count++]);
                world->first_sorting += rule->kind != TW_SORTING;
            }
        }
    }
    return TW_OK;
}

static tw_status prepare_shown(tw_world *world)
{
    TW_CHECK(tw_table_new(&world->arena, "person", 1, &world->shown));
    for (size_t v = 0; v < world->model->variable_count; v++) {
        const tw_epi_variable *variable = &world->model->variables[v];
        const char **texts = NULL;
        double *numbers = NULL;
        if (variable->shapes != 0) {
            TW_CHECK(variable->type == TW_TEXT ? tw_table_add_texts(world->shown, variable->name, &texts)
                                               : tw_table_add_numbers(world->shown, variable->name,
                                                                      variable->fitted_type, &numbers));
        }
    }
    return TW_OK;
}

static tw_status copy_model(tw_world *world)
{
    const tw_epi_model *shared = world->plan->model;
    TW_CHECK(TW_NEW(&world->arena, world->model, 1));
    *world->model = *shared;
    TW_CHECK(TW_NEW(&world->arena, world->model->variables, shared->variable_count));
    memcpy(world->model->variables, shared->variables, shared->variable_count * sizeof *shared->variables);
    return TW_NEW(&world->arena, world->levels, shared->variable_count);
}

tw_status tw_world_open(tw_world *world, const tw_epi_plan *plan, size_t run_number, tw_run *run,
                        tw_error *err)
{
    tw_arena *arena = &world->arena;
    tw_rng rng = tw_rng_new(run->seed, TW_PHASE_EPIDEMIC, run_number);
    *world = (tw_world){
        .plan = plan, .run_number = run_number, .key = tw_rng_bits(&rng), .events.arena = arena, .err = err};
    TW_CHECK(copy_model(world));
    TW_CHECK(TW_NEW(arena, world->parameters, plan->design->parameter_count));
    TW_CHECK(TW_NEW(arena, world->assigned, plan->design->parameter_count));
    TW_CHECK(TW_NEW(arena, world->recorded, world->model->count_count));
    TW_CHECK(TW_NEW(arena, world->contacts, world->model->layer_count));
    world->moment = (tw_epi_moment){world->model, world->parameters, world->recorded, 1};
    for (size_t p = 0; p < plan->design->parameter_count; p++) {
        const tw_epi_choice *choice = &plan->design->choices[p];
        world->parameters[p] =
            choice->draws != NULL ? (tw_epi_numbers){&choice->draws[run_number], 1} : choice->fixed;
    }
    return prepare_shown(world);
}

tw_rng tw_world_layer_stream(const tw_world *world, size_t layer, int32_t time, const tw_run *run)
{
    return tw_rng_new(run->seed, TW_PHASE_DYNAMIC,
                      ((uint64_t)time << 32) + world->run_number * TW_MOST_LAYERS + layer);
}

tw_status tw_world_populate(tw_world *world, tw_run *run)
{
    const tw_epi_model *model = world->model;
    for (size_t l = 0; l < model->layer_count; l++) {
        TW_CHECK(tw_contacts_open(&world->arena, &model->layers[l], (tw_node)model->nodes->rows,
                                  tw_world_layer_stream(world, l, 0, run), run, &world->contacts[l],
                                  world->err));
    }
    TW_CHECK(tw_people_start(&world->arena, model, &world->people));
    return tw_world_start_watches(world);
}

void tw_world_close(tw_world *world)
{
    for (size_t w = 0; w < world->watch_count; w++) {
        tw_epi_rates_clear(&world->watches[w].rates);
    }
    for (size_t l = 0; world->contacts != NULL && l < world->model->layer_count; l++) {
        tw_contacts_close(&world->contacts[l]);
    }
    tw_arena_free(&world->arena);
}

static void lapse_readers(tw_world *world, size_t parameter)
{
    for (size_t w = 0; w < world->watch_count; w++) {
        world->watches[w].lapsed |= world->watches[w].rule->formula.reads_parameter[parameter];
    }
}

void tw_world_change_parameter(tw_world *world, size_t parameter, tw_epi_numbers values)
{
    if (!tw_epi_same_numbers(world->parameters[parameter], values)) {
        lapse_readers(world, parameter);
    }
    world->parameters[parameter] = values;
}

tw_status tw_world_assign(tw_world *world, size_t parameter, tw_epi_numbers values, tw_error *err)
{
    tw_own_numbers *kept = &world->assigned[parameter];
    TW_CHECK(tw_epi_check_values(&world->model->disease->parameters[parameter], values, err));
    if (!tw_epi_same_numbers(world->parameters[parameter], values)) {
        TW_CHECK(TW_RESERVE(&world->arena, kept->items, kept->capacity, values.count));
        memcpy(kept->items, values.items, values.count * sizeof *kept->items);
        world->parameters[parameter] = (tw_epi_numbers){kept->items, values.count};
        lapse_readers(world, parameter);
    }
    return TW_OK;
}

const tw_table *tw_world_show(tw_world *world, tw_node slot)
{
    const tw_person *person = tw_person_at(&world->people, slot);
    const tw_column *column = world->shown->columns;
    for (size_t v = 0; v < world->model->variable_count; v++) {
        const tw_epi_variable *variable = &world->model->variables[v];
        const int32_t held = person->values[v];
        if (variable->shapes != 0) {
            tw_epi_decode(variable, variable->role == TW_EPI_CLOCK ? world->moment.time - held : held,
                          column++, 0);
        }
    }
    return world->shown;
}

static tw_status announce(tw_world *world, tw_node slot, uint64_t versions)
{
    for (size_t w = 0; w < world->watch_count; w++) {
        tw_watch *watch = &world->watches[w];
        TW_CHECK(tw_epi_has(versions, watch->rule->version) ? tw_watch_notice(watch, &world->people, slot)
                                                            : TW_OK);
    }
    return TW_OK;
}

/* Passes a layer's status on, and adds to its refusal when and where it arose. */
static tw_status in_layer(tw_world *world, size_t layer, tw_status status)
{
    const tw_epi_layer *source = &world->model->layers[layer];
    if (status == TW_BAD_INPUT && source->model != NULL) {
        tw_error_prepend(world->err, "At time %d, in the layer %s: ", world->moment.time, source->name);
    }
    return status;
}

/* Tells those layers the person's values as they are now. */
static tw_status reshow(tw_world *world, tw_node slot, uint64_t layers)
{
    tw_world_show(world, slot);
    for (int32_t l = 0; (size_t)l < world->model->layer_count; l++) {
        if (tw_epi_has(layers, l)) {
            TW_CHECK(
                in_layer(world, (size_t)l,
                         tw_layer_change(world->contacts[l].simulated, slot, world->shown, 0, world->err)));
        }
    }
    return TW_OK;
}

tw_status tw_world_set(tw_world *world, tw_node slot, int variable, int32_t value)
{
    const uint64_t layers = world->model->variables[variable].shapes;
    tw_people_set(&world->people, slot, variable, value, world->moment.time);
    TW_CHECK(layers != 0 ? reshow(world, slot, layers) : TW_OK);
    return announce(world, slot, world->model->variables[variable].outdates);
}

tw_status tw_world_add(tw_world *world, uint64_t key, const int32_t *values, tw_node *slot)
{
    TW_CHECK(tw_people_add(&world->people, key, values, slot));
    tw_world_show(world, *slot);
    for (size_t l = 0; l < world->model->layer_count; l++) {
        TW_CHECK(
            in_layer(world, l, tw_contacts_arrive(&world->contacts[l], *slot, world->shown, world->err)));
    }
    return announce(world, *slot, UINT64_MAX);
}

static const tw_net *net_of_degree(const tw_world *world, size_t v)
{
    const tw_epi_variable *variable = &world->model->variables[v];
    return variable->role == TW_EPI_DEGREE ? tw_contacts_net(&world->contacts[variable->layer]) : NULL;
}

tw_status tw_world_remove(tw_world *world, tw_node slot)
{
    for (size_t v = 0; v < world->model->variable_count; v++) {
        const tw_net *net = net_of_degree(world, v);
        for (int k = 0; net != NULL && k < tw_net_degree(net, TW_OUT, slot); k++) {
            const tw_node partner = tw_net_neighbours(net, TW_OUT, slot)->nodes[k];
            TW_CHECK(tw_world_set(world, partner, (int)v, tw_net_degree(net, TW_OUT, partner) - 1));
        }
    }
    for (size_t l = 0; l < world->model->layer_count; l++) {
        tw_contacts_depart(&world->contacts[l], slot);
    }
    tw_people_remove(&world->people, slot);
    return TW_OK;
}

static tw_status update_degree(tw_world *world, size_t v, tw_node slot)
{
    const tw_person *person = tw_person_at(&world->people, slot);
    const int degree = tw_net_degree(net_of_degree(world, v), TW_OUT, slot);
    return person->place >= 0 && person->values[v] != degree ? tw_world_set(world, slot, (int)v, degree)
                                                             : TW_OK;
}

static tw_status update_degrees(tw_world *world, size_t v)
{
    const tw_contacts *contacts = &world->contacts[world->model->variables[v].layer];
    const tw_ties changes[] = {contacts->formed, contacts->ended};
    for (tw_node slot = 0; world->moment.time == 1 && (size_t)slot < world->people.slots; slot++) {
        TW_CHECK(update_degree(world, v, slot));
    }
    for (size_t c = 0; c < TW_COUNT(changes); c++) {
        for (size_t k = 0; k < changes[c].count; k++) {
            TW_CHECK(update_degree(world, v, changes[c].items[k].from));
            TW_CHECK(update_degree(world, v, changes[c].items[k].to));
        }
    }
    return TW_OK;
}

tw_status tw_world_settle(tw_world *world)
{
    for (size_t v = 0; v < world->model->variable_count; v++) {
        for (tw_node slot = 0; net_of_degree(world, v) != NULL && (size_t)slot < world->people.slots;
             slot++) {
            TW_CHECK(update_degree(world, v, slot));
        }
    }
    return tw_world_sort(world);
}

static tw_status show_ages(tw_world *world)
{
    uint64_t layers = 0;
    for (size_t v = 0; v < world->model->variable_count; v++) {
        layers |= world->model->variables[v].ages ? world->model->variables[v].shapes : 0;
    }
    for (size_t k = 0; layers != 0 && k < world->people.living_count; k++) {
        TW_CHECK(reshow(world, world->people.living[k], layers));
    }
    return TW_OK;
}

tw_status tw_world_step_layers(tw_world *world, double shift)
{
    TW_CHECK(show_ages(world));
    for (size_t l = 0; l < world->model->layer_count; l++) {
        /* A layer sees the categories as those before it left them. At time 1 it sees those of its fit. */
        TW_CHECK(world->moment.time > 1 ? tw_world_sort(world) : TW_OK);
        TW_CHECK(
            in_layer(world, l, tw_contacts_step(&world->contacts[l], world->moment.time, shift, world->err)));
        for (size_t v = 0; v < world->model->variable_count; v++) {
            const bool counts_these =
                net_of_degree(world, v) != NULL && world->model->variables[v].layer == l;
            TW_CHECK(counts_these ? update_degrees(world, v) : TW_OK);
        }
    }
    return tw_world_sort(world);
}

static int by_person(const void *left, const void *right)
{
    const tw_epi_event *a = left;
    const tw_epi_event *b = right;
    return a->person != b->person ? (a->person > b->person) - (a->person < b->person)
                                  : (a->rank > b->rank) - (a->rank < b->rank);
}

void tw_world_order_events(tw_world *world)
{
    const tw_epi_rule *rule = world->events.count > 1 ? world->events.items[0].watch->rule : NULL;
    if (rule != NULL && (rule->kind == TW_TRANSMISSION || rule->kind == TW_DEPARTURE ||
                         world->model->variables[rule->variable].shapes != 0)) {
        qsort(world->events.items, world->events.count, sizeof *world->events.items, by_person);
    }
}

/* A category reads only those before it, so one pass settles them. */
tw_status tw_world_sort(tw_world *world)
{
    tw_epi_events *events = &world->events;
    for (tw_watch *watch = world->watches + world->first_sorting; watch < world->watches + world->watch_count;
         watch++) {
        events->count = 0;
        TW_CHECK(
            tw_watch_collect(watch, &world->moment, &world->people, world->plan->steps, events, world->err));
        tw_world_order_events(world);
        for (size_t k = 0; k < events->count; k++) {
            TW_CHECK(
                tw_world_set(world, events->items[k].person, watch->rule->variable, events->items[k].value));
        }
    }
    return TW_OK;
}
