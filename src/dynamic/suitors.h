/* Offers that follow degrees: a dyad comes at its cell's rate (offers.h) times its ends' appetites as they
 * stand. Near a limit of the targets those differ a thousandfold, and nearly all plain offers are refused.
 *
 * People are sorted anew for each step, so this serves only where a step changes many ties. */
#ifndef TW_DYNAMIC_SUITORS_H
#define TW_DYNAMIC_SUITORS_H

#include "dynamic/appetites.h"
#include "dynamic/offers.h"

/* The people of one stratum and one kind. */
typedef struct {
    tw_node example;
    const double *factors; /* by degree */
    double mass;           /* the sum of their appetites */
    double pull;           /* the offers that one of them would get at an appetite of 1 */
} tw_suitor_group;

typedef struct {
    uint32_t group, place;
} tw_suitor;

typedef struct {
    const tw_offers *offers;
    const tw_appetites *appetites;
    double total; /* offers in one sweep, were nothing to change */

    tw_suitor_group *groups;
    size_t group_count;
    uint32_t *numbers; /* of each stratum and kind's group, plus 1 */
    double *rates;     /* by pair of groups */
    tw_node *ranked;   /* everyone, by group and then degree */
    uint32_t *starts;  /* of each group and degree in `ranked`, then its end */
    tw_suitor *of_slot;
    size_t group_room, number_room, rate_room, ranked_room, start_room, slot_room;
} tw_suitors;

/* Call it before each step, once the offers are up to date. */
tw_status tw_suitors_sort(tw_arena *arena, tw_suitors *self, const tw_net *net);

/* Sums the appetites afresh, so that rounding errors do not build up. */
void tw_suitors_sum(tw_suitors *self);

/* Call it once the network has gained or lost the tie. */
void tw_suitors_follow(tw_suitors *self, const tw_net *net, tw_tie tie, bool gained);

tw_offer tw_suitors_next(const tw_suitors *self, tw_rng *rng);

#endif
