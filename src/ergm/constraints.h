/* What --constraints says about the networks that a model may have, bound to one view. Read-only. */
#ifndef TW_ERGM_CONSTRAINTS_H
#define TW_ERGM_CONSTRAINTS_H

#include "data/data.h"
#include "ergm/term.h"

/* Bounds on each node's ties with one set of partners, by tw_side as in tw_constraints. */
typedef struct {
    const char *partners; /* for messages, such as "Sex = F" */
    const bool *counted;  /* the nodes of the set */
    const int32_t *most[2], *least[2];
} tw_quota;

typedef struct tw_constraints tw_constraints;

struct tw_constraints {
    const char *source; /* as typed */

    /* Bounds on each node's degree, by tw_side; NULL where there are none. Unless the network is directed,
     * the two sides are one array. A node without a cap has INT32_MAX. A kept degree is both bounds. */
    const int32_t *most[2], *least[2];
    bool caps_alike; /* true only if each side has one cap for all nodes, which then is quicker to find */
    const tw_quota *quotas;
    size_t quota_count;
    /* Every network has the same degrees at that end of its ties: two-mode, in that mode. */
    bool keeps_degrees[2];
    bool keeps_ties; /* as many as `tie_count`; so it is whenever degrees are kept */
    int64_t tie_count;

    /* Held dyads keep the state that they have in the view: in a population without ties they are forbidden.
     * A dyad is held if any of the following holds it. `blocks` sorts the nodes into groups, and holds pairs
     * of those. */
    size_t group_count; /* 0 without it */
    const int32_t *group_of;
    const uint8_t *held_groups; /* by the sender's group, then the receiver's; symmetric unless directed */
    const int32_t *block_of;    /* from 0; dyads between blocks are held. May be NULL */
    const tw_net *held_dyads;   /* may be NULL */
    /* Unless it is NULL, exactly these are free, and there are no groups, blocks or held_dyads. */
    const tw_net *free_dyads;
    tw_ties free_list; /* the same, sorted */

    /* Whether a dyad is held follows from its ends' keys, unless dyads are listed. */
    tw_key keys[2];
    size_t key_count;

    const char **attributes; /* as they were named */
    size_t attribute_count;

    /* The first constraint that says more than `most` and `held_groups` do, as typed; else NULL. Code that
     * reads only those must refuse it. */
    const char *beyond_caps_and_blocks;

    /* Those of a joint model are its parts' own, and above only say what kind they are. */
    const tw_joint *joint;
    const tw_constraints **parts;
    bool parts_couple;
};

/* They live in the arena. A source that is NULL, blank or "." gives NULL, which all below accept. Ties that
 * blockdiag or fixedas rules out are TW_BAD_INPUT. */
tw_status tw_constraints_new(tw_arena *arena, const tw_view *view, const char *source,
                             const tw_constraints **out, tw_error *err);

/* Ties that break a bound on degrees are TW_BAD_INPUT, naming the nodes. Missing ties may make up a floor. */
tw_status tw_constraints_check(const tw_constraints *self, const tw_view *view, tw_error *err);

/* The largest cap on any node's degree; -1 if some node has none. */
int32_t tw_constraints_largest_cap(const tw_constraints *self, tw_frame frame, tw_side side);

/* Those of them that hold dyads, or else those that couple them; NULL if there are none. */
tw_status tw_constraints_part(tw_arena *arena, const tw_constraints *self, bool holding,
                              const tw_constraints **out);

/* Sets caps_alike from the caps. */
void tw_constraints_compare_caps(tw_constraints *self, tw_frame frame);

/* Equal for constraints that say the same in any order or spelling. They may not be NULL. */
uint64_t tw_constraints_fingerprint(const tw_constraints *self, tw_frame frame);

TW_INLINE bool tw_constraints_list_dyads(const tw_constraints *self)
{
    return self != NULL && (self->held_dyads != NULL || self->free_dyads != NULL);
}

/* Whether they hold dyads by more than groups. */
TW_INLINE bool tw_constraints_hold_finely(const tw_constraints *self)
{
    return self != NULL && (self->joint != NULL || self->block_of != NULL || tw_constraints_list_dyads(self));
}

TW_INLINE bool tw_constraints_hold_any(const tw_constraints *self)
{
    return self != NULL && (self->group_count > 0 || tw_constraints_hold_finely(self));
}

/* Then no dyad can change alone. */
TW_INLINE bool tw_constraints_keep_ties(const tw_constraints *self)
{
    return self != NULL && self->keeps_ties;
}

/* Whether they tie one dyad's state to another's, so that no model under them is dyad-independent. */
TW_INLINE bool tw_constraints_couple(const tw_constraints *self)
{
    return self != NULL &&
           (self->most[TW_OUT] != NULL || self->most[TW_IN] != NULL || self->least[TW_OUT] != NULL ||
            self->least[TW_IN] != NULL || self->quota_count > 0 || self->keeps_ties || self->parts_couple);
}

TW_INLINE bool tw_constraints_hold(const tw_constraints *self, tw_node i, tw_node j)
{
    if (self == NULL) {
        return false;
    }
    if (self->free_dyads != NULL) {
        return !tw_net_has(self->free_dyads, i, j);
    }
    return (self->group_count > 0 &&
            self->held_groups[(size_t)self->group_of[i] * self->group_count + (size_t)self->group_of[j]]) ||
           (self->block_of != NULL && self->block_of[i] != self->block_of[j]) ||
           (self->held_dyads != NULL && tw_net_has(self->held_dyads, i, j));
}

/* Whether a node with that degree may gain a tie. */
TW_INLINE bool tw_constraints_have_room(const tw_constraints *self, tw_side side, tw_node i, int degree)
{
    return self == NULL || self->most[side] == NULL || degree < self->most[side][self->caps_alike ? 0 : i];
}

/* Whether it may lose one. */
TW_INLINE bool tw_constraints_can_spare(const tw_constraints *self, tw_side side, tw_node i, int degree)
{
    return self == NULL || self->least[side] == NULL || degree > self->least[side][i];
}

/* The node's ties on that side that count towards the quota. */
int tw_quota_ties(const tw_quota *quota, const tw_net *net, tw_side side, tw_node i);

/* Whether the dyad's ends would meet every quota that it counts towards with `more` ties: -1, 0 or 1. Only
 * caps are looked at for 1, and only floors for -1. */
bool tw_constraints_meet_quotas(const tw_constraints *self, const tw_net *net, tw_tie dyad, int more);

/* Whether the caps allow a tie that is absent from net. */
TW_INLINE bool tw_constraints_fit_tie(const tw_constraints *self, const tw_net *net, tw_node i, tw_node j)
{
    return tw_constraints_have_room(self, TW_OUT, i, tw_net_degree(net, TW_OUT, i)) &&
           tw_constraints_have_room(self, TW_IN, j, tw_net_degree(net, TW_IN, j)) &&
           (self == NULL || self->quota_count == 0 ||
            tw_constraints_meet_quotas(self, net, (tw_tie){i, j}, 1));
}

/* Whether the floors do without a tie that is in it. */
TW_INLINE bool tw_constraints_spare_tie(const tw_constraints *self, const tw_net *net, tw_node i, tw_node j)
{
    return tw_constraints_can_spare(self, TW_OUT, i, tw_net_degree(net, TW_OUT, i)) &&
           tw_constraints_can_spare(self, TW_IN, j, tw_net_degree(net, TW_IN, j)) &&
           (self == NULL || self->quota_count == 0 ||
            tw_constraints_meet_quotas(self, net, (tw_tie){i, j}, -1));
}

/* For building a network up: the tie is free, and within the caps. */
TW_INLINE bool tw_constraints_may_add(const tw_constraints *self, const tw_net *net, tw_node i, tw_node j)
{
    return tw_constraints_fit_tie(self, net, i, j) && !tw_constraints_hold(self, i, j);
}

/* Whether a network that meets them still does with that one dyad changed. */
TW_INLINE bool tw_constraints_may_toggle(const tw_constraints *self, const tw_net *net, tw_tie dyad,
                                         bool tied)
{
    return !tw_constraints_keep_ties(self) && !tw_constraints_hold(self, dyad.from, dyad.to) &&
           (tied ? tw_constraints_spare_tie(self, net, dyad.from, dyad.to)
                 : tw_constraints_fit_tie(self, net, dyad.from, dyad.to));
}

/* Whether the whole of a network meets the bounds and has the ties that are kept. */
bool tw_constraints_allow(const tw_constraints *self, const tw_net *net);

#endif
