/* A panel as the transitions from each wave to the next. */
#include <string.h>

#include "base/text.h"
#include "data/groups.h"
#include "data/joint.h"
#include "data/split.h"
#include "data/ties.h"

enum { MOST_RULES = 8 };

typedef enum { FROM_PREVIOUS, FROM_NEXT, AS_ABSENT, AS_PRESENT, RULE_COUNT } rule;

static const char *const RULES[RULE_COUNT] = {"previous", "next", "0", "1"};

typedef struct {
    tw_arena *arena;
    tw_error *err;
    tw_joint *joint;
    size_t capacity;
    rule rules[MOST_RULES];
    size_t rule_count;
} reader;

static tw_status read_rules(reader *self, const char *list)
{
    for (const char *rest = list; rest != NULL && *rest != '\0'; rest += strspn(rest, ", ")) {
        const size_t length = strcspn(rest, ", ");
        rule found = 0;
        while (found < RULE_COUNT &&
               (strlen(RULES[found]) != length || strncmp(RULES[found], rest, length) != 0)) {
            found++;
        }
        if (found == RULE_COUNT || self->rule_count == MOST_RULES) {
            return tw_fail(self->err, TW_BAD_INPUT,
                           "--impute takes previous, next, 0 or 1, or a few of them to try in turn, as in "
                           "previous,0. It is '%.80s'.",
                           list);
        }
        self->rules[self->rule_count++] = found;
        rest += length;
    }
    return TW_OK;
}

/* Moves the unknown dyads that another wave has observed out of their list, and its ties among them in. */
static tw_status borrow(tw_arena *arena, const tw_wave *other, tw_ties *unknown, tw_ties *ties)
{
    tw_ties found = {0};
    TW_CHECK(tw_ties_unite(arena, *unknown, (tw_ties){0}, &found));
    tw_ties_keep(&found, other->present);
    tw_ties_keep(unknown, other->missing);
    return found.count > 0 ? tw_ties_unite(arena, *ties, found, ties) : TW_OK;
}

static tw_status take_previous(reader *self, const tw_network *network, size_t wave, tw_ties *out)
{
    const tw_wave *own = &network->waves[wave];
    tw_ties unknown = {0};
    *out = own->present;
    TW_CHECK(tw_ties_unite(self->arena, own->missing, (tw_ties){0}, &unknown));
    self->joint->imputed += unknown.count;
    for (const rule *r = self->rules; r < self->rules + self->rule_count; r++) {
        for (size_t w = wave; *r == FROM_PREVIOUS && unknown.count > 0 && w-- > 0;) {
            TW_CHECK(borrow(self->arena, &network->waves[w], &unknown, out));
        }
        for (size_t w = wave + 1; *r == FROM_NEXT && unknown.count > 0 && w < network->wave_count; w++) {
            TW_CHECK(borrow(self->arena, &network->waves[w], &unknown, out));
        }
        if (*r == AS_ABSENT || *r == AS_PRESENT) {
            const tw_wave constant = {.present = *r == AS_PRESENT ? own->missing : (tw_ties){0}};
            TW_CHECK(borrow(self->arena, &constant, &unknown, out));
        }
    }
    if (unknown.count > 0) {
        return tw_fail(
            self->err, TW_BAD_INPUT,
            "%zu of the dyads of wave %zu %s missing%s, and a transition is modelled given the wave "
            "that it starts from. Say how to fill them in with --impute, such as --impute "
            "previous,next,0. Missing ties in the wave that it ends at need nothing.",
            unknown.count, wave + 1, unknown.count == 1 ? "is" : "are",
            self->rule_count > 0 ? " even after --impute" : "");
    }
    return TW_OK;
}

/* The data of the actors who are present at that wave and the next; NULL if nobody is. */
static tw_status keep_present(reader *self, const tw_data *data, size_t wave, const tw_data **out)
{
    const size_t nodes = data->nodes->rows;
    int *part_of = NULL;
    size_t absent = 0;
    TW_CHECK(TW_NEW(self->arena, part_of, data->stay_count > 0 ? nodes : 0));
    for (size_t k = 0, covered = 0; k < data->stay_count; k++) {
        const tw_stay *stay = &data->stays[k];
        for (size_t end = 0; end < 2; end++) {
            const double time = (double)(wave + 1 + end);
            covered |= (size_t)(stay->from <= time && time <= stay->to) << end;
        }
        if (k + 1 == data->stay_count || stay[1].node != stay->node) {
            part_of[stay->node] = covered == 3 ? 0 : -1;
            absent += covered != 3;
            covered = 0;
        }
    }
    size_t cut = 0;
    self->joint->absent += absent;
    *out = absent < nodes ? data : NULL;
    return absent > 0 && absent < nodes ? tw_data_split(self->arena, data, part_of, 1, out, &cut, self->err)
                                        : TW_OK;
}

/* Behaviours and changing covariates become attributes, with their values at the start of the period. */
static tw_status fix_series(tw_arena *arena, const tw_data *data, size_t wave, const tw_data **out)
{
    tw_data *fixed = NULL;
    tw_table *nodes = NULL;
    TW_CHECK(TW_NEW(arena, fixed, 1));
    TW_CHECK(tw_table_new(arena, data->nodes->name, data->nodes->rows, &nodes));
    for (size_t c = 0; c < data->nodes->count; c++) {
        TW_CHECK(tw_table_share_column(nodes, data->nodes->columns[c]));
    }
    for (const tw_series *series = data->series; series < data->series + data->series_count; series++) {
        if (wave < series->column_count && tw_table_find(nodes, series->name) == NULL) {
            tw_column column = *tw_table_find(nodes, series->columns[wave]);
            column.name = series->name;
            TW_CHECK(tw_table_share_column(nodes, column));
        }
    }
    *fixed = *data;
    fixed->nodes = nodes;
    *out = fixed;
    return TW_OK;
}

static tw_status add_transition(reader *self, size_t group, const char *name, size_t wave)
{
    tw_joint *joint = self->joint;
    const tw_data *data = NULL;
    const tw_network *network = NULL;
    TW_CHECK(keep_present(self, tw_data_part(joint->source, group), wave, &data));
    if (data == NULL) {
        return TW_OK;
    }
    if (joint->count == TW_MOST_PARTS) {
        return tw_fail(self->err, TW_BAD_INPUT, "A model can have at most %d transitions.", TW_MOST_PARTS);
    }
    TW_CHECK(fix_series(self->arena, data, wave, &data));
    TW_CHECK(tw_data_network(data, name, &network, self->err));
    TW_CHECK(TW_RESERVE(self->arena, joint->parts, self->capacity, joint->count + 1));
    tw_joint_part *part = &joint->parts[joint->count++];
    *part = (tw_joint_part){.view = tw_network_view(data, network, wave + 1), .group = group};
    part->view.wave = wave;
    TW_CHECK(joint->source->group_count > 0
                 ? tw_printf(self->arena, &part->label, "Group '%s', waves %zu to %zu",
                             joint->source->group_names[group], wave + 1, wave + 2)
                 : tw_printf(self->arena, &part->label, "Waves %zu to %zu", wave + 1, wave + 2));
    return take_previous(self, network, wave, &part->previous);
}

static tw_status add_group(reader *self, size_t group, const char **name)
{
    const tw_network *network = NULL;
    TW_CHECK(tw_data_network(tw_data_part(self->joint->source, group), *name, &network, self->err));
    if (network == NULL || network->wave_count < 2) {
        return tw_fail(self->err, TW_BAD_INPUT,
                       "A temporal model needs a network with two or more waves, and the data have %zu. A "
                       "manifest lists a file for each wave; `tiewise ergm` fits a single network.",
                       network != NULL ? network->wave_count : 0);
    }
    if (tw_network_has_structural(network)) {
        return tw_fail(self->err, TW_BAD_INPUT,
                       "The network '%s' has structural values, which only actor-oriented models hold fixed. "
                       "Recode 10 and 11 as 0 and 1, and list absent actors under presence.",
                       network->name);
    }
    *name = network->name;
    for (size_t wave = 0; wave + 1 < network->wave_count; wave++) {
        TW_CHECK(add_transition(self, group, *name, wave));
    }
    return TW_OK;
}

tw_status tw_transitions_view(tw_arena *arena, const tw_data *data, const char *network, const char *impute,
                              tw_view *out, tw_error *err)
{
    reader self = {.arena = arena, .err = err};
    TW_CHECK(read_rules(&self, impute));
    TW_CHECK(TW_NEW(arena, self.joint, 1));
    *self.joint = (tw_joint){.source = data, .over_time = true, .impute = impute};
    for (size_t g = 0; g < tw_data_part_count(data); g++) {
        TW_CHECK(tw_blame_group(data, g, add_group(&self, g, &network), err));
    }
    if (self.joint->count == 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "No actor is present at two successive waves. Check the presence file.");
    }
    return tw_joint_assemble(arena, self.joint, out, err);
}
