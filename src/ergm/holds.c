#include "ergm/holds.h"

#include "ergm/joint_constraints.h"

#include <stdlib.h>

static tw_status make_set(tw_arena *arena, tw_frame frame, tw_ties dyads, const tw_net **out)
{
    tw_net *net = NULL;
    TW_CHECK(tw_net_from_ties(frame, dyads, &net));
    tw_arena_adopt(arena, &net->arena);
    *out = net;
    return TW_OK;
}

/* Of the candidates, those that are free so far and do not pass the test, which may be NULL. */
static tw_status free_only(tw_arena *arena, tw_constraints *self, tw_frame frame, tw_ties candidates,
                           tw_dyad_test test, void *context)
{
    tw_ties left = {0};
    TW_CHECK(TW_NEW(arena, left.items, candidates.count));
    for (size_t d = 0; d < candidates.count; d++) {
        const tw_tie dyad = candidates.items[d];
        if (!tw_constraints_hold(self, dyad.from, dyad.to) && (test == NULL || !test(context, dyad))) {
            left.items[left.count++] = dyad;
        }
    }
    self->group_count = self->key_count = 0;
    self->group_of = self->block_of = NULL;
    self->held_dyads = NULL;
    self->free_list = left;
    return make_set(arena, frame, left, &self->free_dyads);
}

tw_status tw_hold_all_but(tw_arena *arena, tw_constraints *self, tw_frame frame, tw_ties dyads)
{
    return free_only(arena, self, frame, dyads, NULL, NULL);
}

static tw_status set_keys(tw_arena *arena, tw_constraints *self, tw_frame frame)
{
    const int32_t *const codes[] = {self->group_of, self->block_of};
    self->key_count = 0;
    for (size_t c = 0; c < TW_COUNT(codes); c++) {
        double *values = NULL;
        if (codes[c] == NULL) {
            continue;
        }
        TW_CHECK(TW_NEW(arena, values, (size_t)frame.size));
        for (tw_node i = 0; i < frame.size; i++) {
            values[i] = codes[c][i];
        }
        self->keys[self->key_count++] = (tw_key){values, false};
    }
    return TW_OK;
}

tw_status tw_hold_by_keys(tw_arena *arena, tw_constraints *self, tw_frame frame, const tw_key *keys,
                          size_t key_count, tw_dyad_test test, void *context)
{
    if (self->free_dyads != NULL) {
        return free_only(arena, self, frame, self->free_list, test, context);
    }
    const tw_constraints before = {
        .group_count = self->group_count, .group_of = self->group_of, .held_groups = self->held_groups};
    tw_classes groups;
    uint8_t *held = NULL;
    TW_CHECK(tw_classes_new(arena, frame, &groups));
    TW_CHECK(before.group_count > 0 ? tw_classes_split(&groups, frame.size, self->keys[0].values) : TW_OK);
    for (size_t k = 0; k < key_count; k++) {
        TW_CHECK(tw_classes_split(&groups, frame.size, keys[k].values));
    }
    TW_CHECK(groups.count <= TW_MOST_HELD_GROUPS ? TW_OK : TW_BAD_INPUT);
    TW_CHECK(TW_NEW(arena, held, groups.count * groups.count));
    for (size_t cell = 0; cell < groups.count * groups.count; cell++) {
        const tw_node i = groups.members[groups.starts[cell / groups.count]];
        const tw_node j = groups.members[groups.starts[cell % groups.count]];
        const tw_tie dyad = frame.directed || i < j ? (tw_tie){i, j} : (tw_tie){j, i};
        held[cell] = tw_constraints_hold(&before, i, j) || test(context, dyad);
    }
    self->group_count = groups.count;
    self->group_of = groups.of;
    self->held_groups = held;
    return set_keys(arena, self, frame);
}

static bool differ(void *context, tw_tie dyad)
{
    const double *values = context;
    return values[dyad.from] != values[dyad.to];
}

tw_status tw_hold_between(tw_arena *arena, tw_constraints *self, tw_frame frame, const double *values)
{
    if (self->free_dyads != NULL) {
        return free_only(arena, self, frame, self->free_list, differ, (void *)values);
    }
    tw_classes blocks;
    TW_CHECK(tw_classes_new(arena, (tw_frame){.size = frame.size}, &blocks));
    if (self->block_of != NULL) {
        TW_CHECK(tw_classes_split(&blocks, frame.size, self->keys[self->key_count - 1].values));
    }
    TW_CHECK(tw_classes_split(&blocks, frame.size, values));
    self->block_of = blocks.of;
    return set_keys(arena, self, frame);
}

/* Counts the dyads that are free so far and on which the test says `wanted`; lists them if there is room. */
static void scan(const tw_constraints *self, tw_frame frame, tw_dyad_test test, void *context, bool wanted,
                 tw_ties *out)
{
    out->count = 0;
    for (tw_node i = 0; i < (frame.first_mode > 0 ? frame.first_mode : frame.size); i++) {
        const tw_node first = frame.directed ? 0 : frame.first_mode > 0 ? frame.first_mode : i + 1;
        for (tw_node j = first; j < frame.size; j++) {
            if (i == j || tw_constraints_hold(self, i, j) || test(context, (tw_tie){i, j}) != wanted) {
                continue;
            }
            if (out->items != NULL) {
                out->items[out->count] = (tw_tie){i, j};
            }
            out->count++;
        }
    }
}

static tw_status add_held(tw_arena *arena, tw_constraints *self, tw_frame frame, tw_ties dyads)
{
    tw_ties all = {0};
    TW_CHECK(self->held_dyads != NULL ? tw_net_list_ties(arena, self->held_dyads, &all) : TW_OK);
    size_t capacity = all.count;
    TW_CHECK(TW_RESERVE(arena, all.items, capacity, all.count + dyads.count));
    for (size_t d = 0; d < dyads.count; d++) {
        if (!tw_constraints_hold(self, dyads.items[d].from, dyads.items[d].to)) {
            all.items[all.count++] = dyads.items[d];
        }
    }
    return make_set(arena, frame, all, &self->held_dyads);
}

/* Whichever are the fewer are listed: the dyads that this holds, or those that it leaves free. */
tw_status tw_hold_by_test(tw_arena *arena, tw_constraints *self, tw_frame frame, tw_dyad_test test,
                          void *context)
{
    if (self->free_dyads != NULL) {
        return free_only(arena, self, frame, self->free_list, test, context);
    }
    tw_ties lists[2] = {0};
    scan(self, frame, test, context, false, &lists[false]);
    scan(self, frame, test, context, true, &lists[true]);
    const bool held = lists[true].count < lists[false].count;
    TW_CHECK(TW_NEW(arena, lists[held].items, lists[held].count));
    scan(self, frame, test, context, held, &lists[held]);
    return held ? add_held(arena, self, frame, lists[held])
                : tw_hold_all_but(arena, self, frame, lists[held]);
}

static bool is_listed(void *context, tw_tie dyad)
{
    const tw_ties *list = context;
    return list->count > 0 && bsearch(&dyad, list->items, list->count, sizeof dyad, tw_tie_compare) != NULL;
}

tw_status tw_hold_dyads(tw_arena *arena, tw_constraints *self, tw_frame frame, tw_ties dyads)
{
    return self->free_dyads != NULL || 2 * (int64_t)dyads.count > tw_frame_dyads(frame)
               ? tw_hold_by_test(arena, self, frame, is_listed, &dyads)
               : add_held(arena, self, frame, dyads);
}

tw_status tw_model_given_observed(tw_arena *arena, const tw_model *model, const tw_model **out)
{
    if (model->view.joint != NULL) {
        return tw_joint_given_observed(arena, model, out);
    }
    tw_model *given = NULL;
    tw_constraints *constraints = NULL;
    TW_CHECK(TW_NEW(arena, given, 1));
    TW_CHECK(TW_NEW(arena, constraints, 1));
    *constraints = model->constraints != NULL ? *model->constraints : (tw_constraints){.source = "observed"};
    constraints->beyond_caps_and_blocks = "observed";
    TW_CHECK(tw_hold_all_but(arena, constraints, model->view.frame, model->view.missing));
    *given = *model;
    given->constraints = constraints;
    *out = given;
    return TW_OK;
}
