#include "ergm/joint_constraints.h"

#include "base/index.h"
#include "ergm/holds.h"
#include "ergm/joint_model.h"
#include "ergm/networks.h"

static tw_status start(tw_arena *arena, const tw_joint *joint, tw_constraints **out)
{
    TW_CHECK(TW_NEW(arena, *out, 1));
    (*out)->joint = joint;
    (*out)->parts = tw_arena_alloc(arena, joint->count, sizeof(const tw_constraints *));
    return (*out)->parts != NULL ? TW_OK : TW_NO_MEMORY;
}

static const tw_constraints *finish(tw_constraints *whole)
{
    bool any = false;
    for (size_t p = 0; p < whole->joint->count; p++) {
        const tw_constraints *own = whole->parts[p];
        if (own != NULL) {
            whole->source = own->source;
            whole->beyond_caps_and_blocks = own->source;
            whole->parts_couple |= tw_constraints_couple(own);
            whole->keeps_ties |= own->keeps_ties;
            any = true;
        }
    }
    return any ? whole : NULL;
}

tw_status tw_joint_constraints(tw_arena *arena, const tw_joint *joint, const tw_model *const *models,
                               const tw_constraints **out)
{
    tw_constraints *whole = NULL;
    TW_CHECK(start(arena, joint, &whole));
    for (size_t p = 0; p < joint->count; p++) {
        whole->parts[p] = models[p]->constraints;
    }
    *out = finish(whole);
    return TW_OK;
}

tw_status tw_joint_constraints_part(tw_arena *arena, const tw_constraints *self, bool holding,
                                    const tw_constraints **out)
{
    tw_constraints *whole = NULL;
    TW_CHECK(start(arena, self->joint, &whole));
    for (size_t p = 0; p < self->joint->count; p++) {
        TW_CHECK(tw_constraints_part(arena, self->parts[p], holding, &whole->parts[p]));
    }
    *out = finish(whole);
    return TW_OK;
}

tw_status tw_joint_constraints_check(const tw_constraints *self, const tw_view *view, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    for (size_t p = 0; p < self->joint->count; p++) {
        const tw_joint_part *part = &self->joint->parts[p];
        tw_view own = {0};
        TW_TRY(tw_part_view(&scratch, part, view, &own));
        TW_TRY(tw_blame_part(part, tw_constraints_check(self->parts[p], &own, err), err));
    }
done:
    tw_arena_free(&scratch);
    return status;
}

uint64_t tw_joint_constraints_fingerprint(const tw_constraints *self)
{
    uint64_t hash = 0;
    for (size_t p = 0; p < self->joint->count; p++) {
        const tw_frame frame = self->joint->parts[p].view.frame;
        const uint64_t own = self->parts[p] != NULL ? tw_constraints_fingerprint(self->parts[p], frame) : 0;
        hash = tw_hash(hash, &own, sizeof own);
    }
    return hash;
}

tw_status tw_joint_given_observed(tw_arena *arena, const tw_model *model, const tw_model **out)
{
    tw_constraints *whole = NULL;
    tw_model *given = NULL;
    TW_CHECK(start(arena, model->view.joint, &whole));
    for (size_t p = 0; p < model->view.joint->count; p++) {
        const tw_model *part = NULL;
        TW_CHECK(tw_model_part(arena, model, p, &part));
        TW_CHECK(tw_model_given_observed(arena, part, &part));
        whole->parts[p] = part->constraints;
    }
    TW_CHECK(TW_NEW(arena, given, 1));
    *given = *model;
    given->constraints = finish(whole);
    *out = given;
    return TW_OK;
}

tw_status tw_joint_allowed_start(tw_arena *arena, const tw_model *model, const tw_model **out, tw_error *err)
{
    const tw_joint *joint = model->view.joint;
    tw_ties ties = {0};
    size_t capacity = 0;
    tw_model *moved = NULL;
    for (size_t p = 0; p < joint->count; p++) {
        const tw_model *part = NULL;
        TW_CHECK(tw_model_part(arena, model, p, &part));
        TW_CHECK(tw_blame_part(&joint->parts[p], tw_ergm_allowed_start(arena, part, &part, err), err));
        TW_CHECK(tw_part_append(arena, &joint->parts[p], part->view.ties, &ties, &capacity));
    }
    TW_CHECK(TW_NEW(arena, moved, 1));
    *moved = *model;
    moved->view.ties = ties;
    *out = moved;
    return TW_OK;
}

bool tw_dyad_is_held(const tw_constraints *self, tw_tie dyad)
{
    if (self != NULL && self->joint != NULL) {
        const tw_joint_part *part = tw_joint_part_of(self->joint, dyad.from);
        dyad = tw_part_own_tie(part, dyad);
        self = self->parts[part->number];
    }
    return tw_constraints_hold(self, dyad.from, dyad.to);
}
