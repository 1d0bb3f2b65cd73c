#include "epidemic/outbreak.h"

#include "epidemic/drift.h"
#include "epidemic/snapshot.h"

typedef struct {
    tw_world world;
    const tw_epi_task *task;
    size_t changes_made;
    double saved_at; /* on tw_seconds' clock */
    bool keeps_tree;
} outbreak;

static void change_parameters(outbreak *self)
{
    tw_world *world = &self->world;
    const tw_epi_scenario *scenario = &world->plan->design->scenarios[self->task->scenario];
    while (self->changes_made < scenario->count &&
           scenario->changes[self->changes_made].at <= world->moment.time) {
        const tw_epi_change *change = &scenario->changes[self->changes_made++];
        tw_world_change_parameter(world, change->parameter, change->values);
    }
}

/* Formation holds the mean degree, not the density. With no one to count, the last correction stands. */
static tw_status correct_for_size(outbreak *self)
{
    tw_world *world = &self->world;
    double size = 0;
    TW_CHECK(tw_epi_number_at(&world->moment, &world->model->size, 0, "the size of the population", 0, 1e15,
                              &size, world->err));
    world->first_size = world->moment.time == 2 ? size : world->first_size;
    world->shift = size > 0 && world->first_size > 0 ? log(world->first_size / size) : world->shift;
    return TW_OK;
}

static tw_status keep_transmission(outbreak *self, const tw_epi_event *event)
{
    tw_epi_tree *tree = self->task->tree;
    TW_CHECK(TW_RESERVE(&tree->arena, tree->items, tree->capacity, tree->count + 1));
    tree->items[tree->count++] =
        (tw_transmission){.time = self->world.moment.time,
                          .infector = event->partner_serial,
                          .infected = tw_person_at(&self->world.people, event->person)->serial,
                          .duration = event->partner_duration,
                          .layer = (uint16_t)event->watch->layer,
                          .rule = (uint16_t)(event->watch->rule - self->world.model->rules)};
    return TW_OK;
}

static tw_status apply(outbreak *self, const tw_epi_event *event)
{
    tw_world *world = &self->world;
    const tw_epi_rule *rule = event->watch->rule;
    const tw_person *person = tw_person_at(&world->people, event->person);
    if (person->place < 0 || !tw_epi_has(rule->from, person->values[rule->variable])) {
        return TW_OK; /* an event of lower rank came first */
    }
    tw_people_count_flow(&world->people, rule, event->person);
    if (rule->kind == TW_DEPARTURE) {
        return tw_world_remove(world, event->person);
    }
    TW_CHECK(rule->kind == TW_TRANSMISSION && self->keeps_tree ? keep_transmission(self, event) : TW_OK);
    return tw_world_set(world, event->person, rule->variable, event->value);
}

/* Judges some watches on the present state, and then lets their events happen. */
static tw_status take_turn(outbreak *self, size_t first, size_t end)
{
    tw_world *world = &self->world;
    tw_epi_events *events = &world->events;
    events->count = 0;
    for (size_t w = first; w < end; w++) {
        TW_CHECK(tw_watch_collect(&world->watches[w], &world->moment, &world->people, world->plan->steps,
                                  events, world->err));
    }
    if (events->count == 0) {
        return TW_OK;
    }
    tw_world_order_events(world);
    for (size_t k = 0; k < events->count; k++) {
        TW_CHECK(apply(self, &events->items[k]));
    }
    return tw_world_sort(world);
}

/* Transmissions are judged together. So are departures, or the order in which people leave would depend on
 * their states, and part the networks of scenarios in which the same people leave. */
static size_t end_of_turn(const tw_world *world, size_t first)
{
    const tw_epi_kind kind = world->watches[first].rule->kind;
    size_t end = first + 1;
    while (kind != TW_TRANSITION && end < world->first_sorting && world->watches[end].rule->kind == kind) {
        end++;
    }
    return end;
}

static tw_status step_layers(outbreak *self)
{
    tw_world *world = &self->world;
    const int32_t time = world->moment.time;
    TW_CHECK(tw_world_step_layers(world, world->shift));
    world->ties = 0;
    for (size_t l = 0; l < world->model->layer_count; l++) {
        world->ties += (double)tw_contacts_net(&world->contacts[l])->ties;
    }
    const bool tracked =
        self->task->statistics.table != NULL && time > 1 && time % world->plan->track_every == 0;
    return tracked ? tw_world_track(world, self->task) : TW_OK;
}

static void take_counts(tw_world *world)
{
    for (size_t c = 0; c < world->model->count_count; c++) {
        world->recorded[c] = world->people.counts[c];
        world->people.counts[c] = c >= world->model->stock_count ? 0 : world->recorded[c];
    }
}

static void write_counts(const outbreak *self)
{
    const tw_world *world = &self->world;
    const tw_column *columns = self->task->counts.table->columns + TW_RUN_LABELS;
    const size_t times = tw_epi_times(world->plan, world->moment.time);
    const size_t row = self->task->counts.first + times - 1;
    for (size_t c = 0; c < world->model->count_count; c++) {
        columns[c].numbers[row] = c >= world->model->stock_count && times == 1 ? NAN : world->recorded[c];
    }
    columns[world->model->count_count].numbers[row] = world->ties;
}

static tw_status end_step(outbreak *self)
{
    const tw_epi_hook *hook = self->world.plan->hook;
    if (hook != NULL) {
        TW_CHECK(hook->call(hook->context, &self->world, self->task));
        TW_CHECK(tw_world_sort(&self->world)); /* for the categories that read a parameter */
    }
    take_counts(&self->world);
    write_counts(self);
    return TW_OK;
}

static tw_status start_afresh(outbreak *self, tw_run *run)
{
    tw_world *world = &self->world;
    TW_CHECK(tw_world_populate(world, run));
    change_parameters(self);
    take_counts(world); /* for the categories that read them */
    TW_CHECK(step_layers(self));
    TW_CHECK(tw_world_seed(world));
    return end_step(self);
}

static tw_status start_from_state(outbreak *self, const tw_result *state, tw_run *run)
{
    tw_world *world = &self->world;
    world->moment.time = world->plan->first_time;
    change_parameters(self);
    TW_CHECK(tw_world_unpack(world, state, run));
    write_counts(self);
    return TW_OK;
}

/* The checkpoint of a finished run holds only its output. */
static tw_status resume(outbreak *self, const tw_result *checkpoint, tw_run *run)
{
    tw_world *world = &self->world;
    const tw_unpacker from = {checkpoint, "", world->err};
    TW_CHECK(tw_epi_unpack_output(world->plan, self->task, &from, &world->moment.time));
    if (world->moment.time == world->plan->steps) {
        return TW_OK;
    }
    change_parameters(self);
    TW_CHECK(tw_world_unpack_parameters(world, checkpoint));
    return tw_world_unpack(world, checkpoint, run);
}

static tw_status start(outbreak *self, tw_run *run, bool *finished)
{
    tw_world *world = &self->world;
    const tw_epi_store *store = world->plan->store;
    tw_status status = TW_OK;
    tw_result *saved = NULL;
    const char *name = NULL;
    TW_TRY(store->checkpoints ? store->load(store, TW_EPI_CHECKPOINT, self->task, &saved, &name, world->err)
                              : TW_OK);
    if (saved != NULL) {
        TW_TRY(resume(self, saved, run));
        *finished = world->moment.time == world->plan->steps;
    } else if (store->starts) {
        TW_TRY(store->load(store, TW_EPI_STATE_FILE, self->task, &saved, &name, world->err));
        TW_TRY(start_from_state(self, saved, run));
    } else {
        TW_TRY(start_afresh(self, run));
    }
done:
    if (status == TW_BAD_INPUT && name != NULL) {
        tw_error_prepend(world->err, "%s: ", name);
    }
    tw_result_destroy(saved);
    return status;
}

static tw_status save(outbreak *self, tw_epi_saving kind)
{
    const tw_world *world = &self->world;
    const tw_epi_plan *plan = world->plan;
    const bool checkpoint = kind == TW_EPI_CHECKPOINT;
    tw_status status = TW_OK;
    tw_result *packed = NULL;
    TW_TRY(tw_result_new("", &packed));
    TW_TRY(!checkpoint || world->moment.time < plan->steps ? tw_world_pack(world, packed) : TW_OK);
    TW_TRY(checkpoint ? tw_epi_pack_output(plan, self->task, world->moment.time, packed) : TW_OK);
    TW_TRY(plan->store->save(plan->store, kind, self->task, packed, world->err));
    self->saved_at = tw_seconds();
done:
    tw_result_destroy(packed);
    return status;
}

static tw_status step(outbreak *self)
{
    tw_world *world = &self->world;
    tw_epi_tree *tree = self->task->tree;
    world->moment.time++;
    self->keeps_tree = tree != NULL && tree->count <= tree->most && tree->until + 1 == world->moment.time;
    if (self->keeps_tree) {
        tree->until = world->moment.time;
    }
    change_parameters(self);
    TW_CHECK(correct_for_size(self));
    TW_CHECK(step_layers(self));
    for (size_t first = 0, end = 0; first < world->first_sorting; first = end) {
        end = end_of_turn(world, first);
        TW_CHECK(take_turn(self, first, end));
    }
    TW_CHECK(tw_world_admit(world));
    return end_step(self);
}

tw_status tw_outbreak_run(const tw_epi_plan *plan, const tw_epi_task *task, tw_run *run, tw_error *err)
{
    const tw_epi_store *store = plan->store;
    tw_status status = TW_OK;
    outbreak self = {.task = task, .saved_at = tw_seconds()};
    bool finished = false;
    TW_TRY(tw_world_open(&self.world, plan, task->run, run, err));
    TW_TRY(start(&self, run, &finished));
    TW_TRY(tw_run_poll(run, (int64_t)tw_epi_times(plan, self.world.moment.time)));
    while (self.world.moment.time < plan->steps) {
        const bool due = store->checkpoints && tw_seconds() - self.saved_at >= store->seconds;
        TW_TRY(due ? save(&self, TW_EPI_CHECKPOINT) : TW_OK);
        TW_TRY(step(&self));
        TW_TRY(tw_run_poll(run, 1));
    }
    TW_TRY(store->saves_states && !finished ? save(&self, TW_EPI_STATE_FILE) : TW_OK);
    TW_TRY(store->checkpoints && !finished ? save(&self, TW_EPI_CHECKPOINT) : TW_OK);
done:
    tw_world_close(&self.world);
    return status;
}
