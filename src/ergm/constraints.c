#include "ergm/constraints.h"

#include "base/index.h"
#include "ergm/joint_constraints.h"

int32_t tw_constraints_largest_cap(const tw_constraints *self, tw_frame frame, tw_side side)
{
    if (self == NULL || self->most[side] == NULL) {
        return -1;
    }
    int32_t largest = 0;
    for (tw_node i = 0; i < frame.size; i++) {
        largest = self->most[side][i] > largest ? self->most[side][i] : largest;
    }
    return largest < INT32_MAX ? largest : -1;
}

tw_status tw_constraints_part(tw_arena *arena, const tw_constraints *self, bool holding,
                              const tw_constraints **out)
{
    if (self != NULL && self->joint != NULL) {
        return tw_joint_constraints_part(arena, self, holding, out);
    }
    tw_constraints *part = NULL;
    *out = NULL;
    if (holding ? !tw_constraints_hold_any(self) : !tw_constraints_couple(self)) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(arena, part, 1));
    *part = *self;
    if (holding) {
        part->most[TW_OUT] = part->most[TW_IN] = part->least[TW_OUT] = part->least[TW_IN] = NULL;
        part->keeps_ties = part->keeps_degrees[TW_OUT] = part->keeps_degrees[TW_IN] = false;
        part->quota_count = 0;
    } else {
        part->group_count = part->key_count = 0;
        part->block_of = NULL;
        part->held_dyads = part->free_dyads = NULL;
    }
    *out = part;
    return TW_OK;
}

void tw_constraints_compare_caps(tw_constraints *self, tw_frame frame)
{
    self->caps_alike = true;
    for (int side = TW_OUT; side <= TW_IN; side++) {
        for (tw_node i = 1; self->most[side] != NULL && i < frame.size; i++) {
            self->caps_alike &= self->most[side][i] == self->most[side][0];
        }
    }
}

int tw_quota_ties(const tw_quota *quota, const tw_net *net, tw_side side, tw_node i)
{
    const tw_neighbours *list = tw_net_neighbours(net, side, i);
    int ties = 0;
    for (int k = 0; k < list->count; k++) {
        ties += quota->counted[list->nodes[k]];
    }
    return ties;
}

static bool meets_quota(const tw_quota *quota, const tw_net *net, tw_side side, tw_node i, int more)
{
    const int32_t *most = more >= 0 ? quota->most[side] : NULL;
    const int32_t *least = more <= 0 ? quota->least[side] : NULL;
    if (least == NULL && (most == NULL || tw_net_degree(net, side, i) < most[i])) {
        return true;
    }
    const int ties = tw_quota_ties(quota, net, side, i) + more;
    return (most == NULL || ties <= most[i]) && (least == NULL || ties >= least[i]);
}

bool tw_constraints_meet_quotas(const tw_constraints *self, const tw_net *net, tw_tie dyad, int more)
{
    for (size_t q = 0; q < self->quota_count; q++) {
        const tw_quota *quota = &self->quotas[q];
        if ((quota->counted[dyad.to] && !meets_quota(quota, net, TW_OUT, dyad.from, more)) ||
            (quota->counted[dyad.from] && !meets_quota(quota, net, TW_IN, dyad.to, more))) {
            return false;
        }
    }
    return true;
}

bool tw_constraints_allow(const tw_constraints *self, const tw_net *net)
{
    if (!tw_constraints_couple(self)) {
        return true;
    }
    bool allowed = !self->keeps_ties || net->ties == self->tie_count;
    for (tw_node i = 0; allowed && i < net->frame.size; i++) {
        for (int side = TW_OUT; side <= TW_IN; side++) {
            const int degree = tw_net_degree(net, (tw_side)side, i);
            allowed &= tw_constraints_have_room(self, (tw_side)side, i, degree - 1) &&
                       tw_constraints_can_spare(self, (tw_side)side, i, degree + 1);
            for (size_t q = 0; allowed && q < self->quota_count; q++) {
                allowed = meets_quota(&self->quotas[q], net, (tw_side)side, i, 0);
            }
        }
    }
    return allowed;
}

static uint64_t hash_arrays(uint64_t hash, const int32_t *const *arrays, size_t count, tw_frame frame)
{
    for (size_t a = 0; a < count; a++) {
        hash = arrays[a] != NULL ? tw_hash(hash + a, arrays[a], (size_t)frame.size * sizeof **arrays) : hash;
    }
    return hash;
}

/* A sum, so that the order of the dyads does not matter. */
static uint64_t hash_dyads(uint64_t kind, const tw_net *dyads)
{
    uint64_t hash = dyads != NULL ? kind : 0;
    for (tw_node i = 0; dyads != NULL && i < dyads->frame.size; i++) {
        const tw_neighbours *list = tw_net_neighbours(dyads, TW_OUT, i);
        for (int k = 0; k < list->count; k++) {
            hash += tw_hash(kind, &(tw_tie){i, list->nodes[k]}, sizeof(tw_tie));
        }
    }
    return hash;
}

uint64_t tw_constraints_fingerprint(const tw_constraints *self, tw_frame frame)
{
    if (self->joint != NULL) {
        return tw_joint_constraints_fingerprint(self);
    }
    const int32_t *const parts[] = {self->most[TW_OUT], self->most[TW_IN], self->least[TW_OUT],
                                    self->least[TW_IN], self->group_of,    self->block_of};
    uint64_t hash = hash_arrays(0, parts, TW_COUNT(parts), frame);
    if (self->group_count > 0) {
        hash = tw_hash(hash, self->held_groups, self->group_count * self->group_count);
    }
    for (size_t q = 0; q < self->quota_count; q++) {
        const tw_quota *quota = &self->quotas[q];
        const int32_t *const bounds[] = {quota->most[TW_OUT], quota->most[TW_IN], quota->least[TW_OUT],
                                         quota->least[TW_IN]};
        hash += hash_arrays(tw_hash(0, quota->counted, (size_t)frame.size), bounds, TW_COUNT(bounds), frame);
    }
    hash += self->keeps_ties ? tw_hash(0, &self->tie_count, sizeof self->tie_count) : 0;
    return hash + hash_dyads(1, self->held_dyads) + hash_dyads(2, self->free_dyads);
}
