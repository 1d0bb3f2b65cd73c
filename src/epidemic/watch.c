#include "epidemic/watch.h"

#include <math.h>

#include "epidemic/chance.h"

typedef struct {
    tw_watch *watch;
    const tw_epi_moment *moment;
    const tw_people *people;
    const tw_net *net; /* NULL unless the rule is a transmission */
    int32_t last_step;
    tw_epi_events *events;
    tw_error *err;
    tw_epi_entry batch[TW_EPI_BATCH];
    size_t count;
} turn;

/* Few ties outlast this, and entries for ties that have ended would only take up memory. */
static int32_t horizon_of(const tw_contacts *contacts)
{
    const tw_dynamic *model = contacts != NULL ? contacts->source->model : NULL;
    double longest = model != NULL ? 1 : INFINITY;
    for (size_t k = 0; model != NULL && k < model->durations.model->count; k++) {
        longest = fmax(longest, model->durations.means[k]);
    }
    return (int32_t)fmin(4 * (longest - 1), TW_AGENDA_STEPS - 2);
}

static bool is_timeless(const tw_epi_formula *formula)
{
    bool timeless = !formula->reads_counts;
    for (size_t i = 0; i < formula->input_count; i++) {
        timeless &= !formula->inputs[i].is_clock;
    }
    return timeless;
}

static uint64_t key_in_run(uint64_t run_key, const tw_epi_rule *rule, int32_t layer)
{
    return tw_key_join(tw_key_join(run_key, rule->stream), (uint64_t)layer);
}

void tw_watch_start(tw_arena *arena, const tw_epi_rule *rule, uint64_t run_key, tw_epi_eras eras,
                    const tw_contacts *contacts, int32_t layer, tw_watch *out)
{
    *out = (tw_watch){.rule = rule,
                      .contacts = contacts,
                      .layer = layer,
                      .key = key_in_run(run_key, rule, layer),
                      .eras = eras,
                      .horizon = horizon_of(contacts),
                      .timeless = is_timeless(&rule->formula),
                      .lapsed = true,
                      .rates = {.rule = rule},
                      .agenda = {.arena = arena}};
}

static bool is_in(const tw_epi_rule *rule, uint64_t states, const tw_person *person)
{
    return tw_epi_has(states, person->values[rule->variable]);
}

tw_status tw_watch_notice(tw_watch *watch, const tw_people *people, tw_node slot)
{
    const tw_person *person = tw_person_at(people, slot);
    if (!watch->lapsed && is_in(watch->rule, watch->rule->from | watch->rule->by, person)) {
        TW_CHECK(TW_RESERVE(watch->agenda.arena, watch->changed, watch->changed_capacity,
                            watch->changed_count + 1));
        watch->changed[watch->changed_count++] =
            (tw_epi_entry){.person = slot, .version = tw_person_version(people, slot, watch->rule)};
    }
    return TW_OK;
}

static uint32_t version_of(const turn *self, tw_node slot)
{
    return tw_person_version(self->people, slot, self->watch->rule);
}

static uint64_t key_of(const turn *self, tw_epi_entry entry)
{
    const uint64_t key = tw_key_join(self->watch->key, tw_person_at(self->people, entry.person)->key);
    return self->net != NULL ? tw_key_join(key, tw_person_at(self->people, entry.partner)->key) : key;
}

static tw_status happen(turn *self, tw_epi_entry entry, int32_t value)
{
    tw_epi_events *events = self->events;
    tw_epi_event event = {.person = entry.person,
                          .partner = entry.partner,
                          .rank = (uint64_t)(self->watch->rule - self->people->model->rules),
                          .watch = self->watch,
                          .value = value};
    if (self->net != NULL) {
        const tw_person *partner = tw_person_at(self->people, entry.partner);
        event.rank = tw_key_join(~key_of(self, entry), (uint64_t)self->moment->time);
        event.partner_serial = partner->serial;
        event.partner_duration = self->moment->time - partner->values[self->watch->rule->variable + 1];
    }
    TW_CHECK(TW_RESERVE(events->arena, events->items, events->capacity, events->count + 1));
    events->items[events->count++] = event;
    return TW_OK;
}

/* A stay is rounded up or down at random, which keeps its mean. */
static int32_t end_of_stay(const turn *self, tw_epi_entry entry, tw_epi_reading reading)
{
    const tw_watch *watch = self->watch;
    const tw_person *person = tw_person_at(self->people, entry.person);
    const int32_t start = person->values[watch->rule->variable + 1];
    uint64_t key = watch->key;
    for (size_t k = watch->eras.count; k-- > 0 && start <= watch->eras.items[k].until;) {
        key = key_in_run(watch->eras.items[k].key, watch->rule, watch->layer);
    }
    key = tw_key_join(~tw_key_join(key, person->key), (uint64_t)start);
    const bool varies = isfinite(reading.shape) && isfinite(reading.value);
    const double stay = reading.value * (varies ? tw_key_gamma(key, reading.shape) / reading.shape : 1);
    const double end = start + floor(stay) + (tw_key_uniform(key) < stay - floor(stay));
    return end <= reading.until ? (int32_t)fmax(end, self->moment->time) : TW_NEVER;
}

static tw_status plan(turn *self, tw_epi_entry entry, tw_epi_reading reading)
{
    const tw_epi_rule *rule = self->watch->rule;
    const int32_t now = self->moment->time;
    int32_t when = TW_NEVER;
    if (rule->kind == TW_SORTING) {
        if (tw_person_at(self->people, entry.person)->values[rule->variable] != (int32_t)reading.value) {
            return happen(self, entry, (int32_t)reading.value);
        }
    } else if (rule->by_stay) {
        when = end_of_stay(self, entry, reading);
    } else if (reading.value > 0) {
        when = tw_first_event(key_of(self, entry), now, reading.until, reading.value);
    }
    if (when == now) {
        return happen(self, entry, rule->to);
    }
    if (self->watch->timeless &&
        (rule->kind == TW_SORTING || reading.value == (rule->by_stay ? INFINITY : 0))) {
        return TW_OK; /* nothing can happen until something changes */
    }
    entry.certain = when != TW_NEVER;
    when = entry.certain ? when : reading.until + 1;
    return when <= self->last_step ? tw_agenda_add(&self->watch->agenda, when, entry) : TW_OK;
}

static tw_status flush(turn *self)
{
    tw_epi_reading readings[TW_EPI_BATCH];
    const int32_t furthest = self->moment->time + self->watch->horizon;
    TW_CHECK(tw_epi_rates_read(&self->watch->rates, self->moment, self->people, self->batch, self->count,
                               furthest < self->last_step ? furthest : self->last_step, readings, self->err));
    for (size_t k = 0; k < self->count; k++) {
        TW_CHECK(plan(self, self->batch[k], readings[k]));
    }
    self->count = 0;
    return TW_OK;
}

static tw_status review(turn *self, tw_epi_entry entry)
{
    self->batch[self->count++] = entry;
    return self->count == TW_EPI_BATCH ? flush(self) : TW_OK;
}

static tw_status review_tie(turn *self, tw_node slot, tw_node partner_slot)
{
    const tw_epi_rule *rule = self->watch->rule;
    const tw_person *person = tw_person_at(self->people, slot);
    const tw_person *partner = tw_person_at(self->people, partner_slot);
    if (!is_in(rule, rule->from, person) || !is_in(rule, rule->by, partner) || person->place < 0 ||
        partner->place < 0) {
        return TW_OK;
    }
    return review(self, (tw_epi_entry){slot, partner_slot, version_of(self, slot), false,
                                       version_of(self, partner_slot)});
}

/* `at_risk` also reviews the ties by which the person can be infected. */
static tw_status review_person(turn *self, tw_node slot, bool at_risk)
{
    const tw_epi_rule *rule = self->watch->rule;
    const tw_person *person = tw_person_at(self->people, slot);
    if (self->net == NULL) {
        const tw_epi_entry entry = {.person = slot, .version = version_of(self, slot)};
        return is_in(rule, rule->from, person) ? review(self, entry) : TW_OK;
    }
    const bool infectious = is_in(rule, rule->by, person);
    at_risk = at_risk && is_in(rule, rule->from, person);
    const tw_neighbours *partners = tw_net_neighbours(self->net, TW_OUT, slot);
    for (int32_t k = 0; (infectious || at_risk) && k < partners->count; k++) {
        TW_CHECK(at_risk ? review_tie(self, slot, partners->nodes[k]) : TW_OK);
        TW_CHECK(infectious ? review_tie(self, partners->nodes[k], slot) : TW_OK);
    }
    return TW_OK;
}

static bool is_current(const turn *self, tw_epi_entry entry)
{
    return version_of(self, entry.person) == entry.version &&
           (self->net == NULL || (version_of(self, entry.partner) == entry.partner_version &&
                                  tw_net_has(self->net, entry.person, entry.partner)));
}

/* In a large population nearly every look at a person or their ties misses the cache, so each of the three
 * functions below asks for them a few turns early. */
static const size_t EARLY = 4;

static void fetch_person(const turn *self, tw_node slot)
{
    __builtin_prefetch(tw_person_at(self->people, slot));
}

static const tw_neighbours *partners_of(const turn *self, tw_node slot)
{
    return tw_net_neighbours(self->net, TW_OUT, slot);
}

static tw_status take_due(turn *self)
{
    tw_agenda_chunk due;
    while (tw_agenda_take(&self->watch->agenda, self->moment->time, &due)) {
        const tw_epi_entry *end = due.entries + due.count;
        for (const tw_epi_entry *entry = due.entries; entry < end; entry++) {
            fetch_person(self, entry->person);
            fetch_person(self, entry->partner);
        }
        for (const tw_epi_entry *entry = due.entries; self->net != NULL && entry < end; entry++) {
            __builtin_prefetch(partners_of(self, entry->person)->nodes);
        }
        for (const tw_epi_entry *entry = due.entries; entry < end; entry++) {
            if (is_current(self, *entry)) {
                TW_CHECK(entry->certain ? happen(self, *entry, self->watch->rule->to) : review(self, *entry));
            }
        }
    }
    return TW_OK;
}

static tw_status review_changed(turn *self)
{
    const tw_watch *watch = self->watch;
    for (size_t k = 0; k < watch->changed_count; k++) {
        const tw_epi_entry *entry = &watch->changed[k];
        if (k + 3 * EARLY < watch->changed_count) {
            fetch_person(self, entry[3 * EARLY].person);
            if (self->net != NULL) {
                __builtin_prefetch(partners_of(self, entry[3 * EARLY].person));
                __builtin_prefetch(partners_of(self, entry[2 * EARLY].person)->nodes);
                const tw_node first = partners_of(self, entry[EARLY].person)->nodes[0];
                fetch_person(self, tw_either(first >= 0, first, 0));
            }
        }
        if (version_of(self, entry->person) == entry->version) {
            TW_CHECK(review_person(self, entry->person, true));
        }
    }
    return TW_OK;
}

static tw_status review_formed(turn *self, tw_ties formed)
{
    for (size_t k = 0; k < formed.count; k++) {
        if (k + EARLY < formed.count) {
            fetch_person(self, formed.items[k + EARLY].from);
            fetch_person(self, formed.items[k + EARLY].to);
        }
        TW_CHECK(review_tie(self, formed.items[k].from, formed.items[k].to));
        TW_CHECK(review_tie(self, formed.items[k].to, formed.items[k].from));
    }
    return TW_OK;
}

static tw_status follow_changes(turn *self)
{
    TW_CHECK(take_due(self));
    TW_CHECK(review_changed(self));
    return self->net != NULL ? review_formed(self, self->watch->contacts->formed) : TW_OK;
}

static tw_status start_afresh(turn *self)
{
    tw_epi_rates_clear(&self->watch->rates);
    tw_agenda_clear(&self->watch->agenda);
    for (tw_node slot = 0; (size_t)slot < self->people->slots; slot++) {
        TW_CHECK(tw_person_at(self->people, slot)->place >= 0 ? review_person(self, slot, false) : TW_OK);
    }
    return TW_OK;
}

tw_status tw_watch_collect(tw_watch *watch, const tw_epi_moment *moment, const tw_people *people,
                           int32_t last_step, tw_epi_events *events, tw_error *err)
{
    turn self; /* its batch is too large to clear at every step */
    self.watch = watch;
    self.moment = moment;
    self.people = people;
    self.net = watch->contacts != NULL ? tw_contacts_net(watch->contacts) : NULL;
    self.last_step = last_step;
    self.events = events;
    self.err = err;
    self.count = 0;
    if (watch->rule->formula.reads_counts) {
        tw_epi_rates_clear(&watch->rates);
    }
    TW_CHECK(watch->lapsed ? start_afresh(&self) : follow_changes(&self));
    watch->lapsed = false;
    watch->changed_count = 0;
    return self.count > 0 ? flush(&self) : TW_OK;
}
