/* The inside of a layer, for this folder. */
#ifndef TW_DYNAMIC_LAYER_STATE_H
#define TW_DYNAMIC_LAYER_STATE_H

#include <math.h>

#include "base/waits.h"
#include "dynamic/layer.h"
#include "dynamic/suitors.h"

typedef struct {
    tw_tie tie;
    int64_t onset; /* the step in which it had the age 1 */
} tw_dated_tie;

typedef struct {
    size_t *items;
    size_t count, capacity;
} tw_places;

/* The ties of one duration class. A departure leaves its ties here, to be dropped when they come up. */
typedef struct {
    tw_dated_tie *ties;
    size_t count, capacity;
    int64_t onsets;    /* their sum */
    double hazards[2]; /* -log(persistence), by tw_dissolution */
    tw_places ending;  /* in this step, rising */
    size_t ended;      /* in the last step */
} tw_stock;

/* A tie that is new in this step, and its place on the circle that the chain sweeps (formation.h). */
typedef struct {
    tw_tie tie;
    double place;
} tw_new_tie;

typedef struct {
    tw_new_tie *items;
    size_t count, capacity;
} tw_new_ties;

typedef struct {
    tw_ties ties;
    size_t capacity;
} tw_tie_list;

struct tw_layer {
    const tw_dynamic *model;
    tw_run *run;
    tw_rng rng;
    tw_waits waits;
    int64_t now; /* steps taken */
    bool afresh; /* every duration is 1 */
    tw_net *net; /* during a step, the old ties and the new together */
    tw_crowd crowd;
    tw_readers readers;
    tw_offers offers;
    tw_appetites appetites;
    tw_suitors suitors; /* in use if effort.by_degree */

    tw_stock *stocks;
    size_t stock_count;
    size_t stocked; /* ties in them */
    bool misfiled;  /* attributes have changed, and some ties' classes with them */
    tw_tie_list formed, ended;
    tw_places spare_places;
    int32_t *endings; /* each slot's ties that are ending; NULL unless degrees are capped */
    size_t ending_capacity;

    /* What the formation chain works with. */
    tw_effort effort;
    tw_dissolution dissolution;
    double shift;
    int64_t most_ties;
    const tw_reader **dependent; /* the readers of the dyad-dependent terms */
    size_t dependent_count;
    size_t dependent_width; /* their statistics, which the next two hold in order */
    double *dependent_coefficients, *dependent_gains;
    double *duration_gains, *arriving; /* scratch */
    bool counts_partners;
    tw_toggle toggle;
    tw_node *partners;
    size_t partner_capacity;
    tw_new_ties fresh, unswept; /* behind the sweep, and ahead of it from `next_unswept` */
    size_t next_unswept;

    /* What is left of two exponential waits. They have no memory, so they carry over to spare a draw. */
    double offer_wait, ending_wait;
    int64_t unpolled; /* work since the last poll */
    tw_arena arena;
};

/* Whether neither end of a stocked tie has left. */
TW_INLINE bool tw_layer_holds(const tw_layer *self, const tw_dated_tie *dated)
{
    return !self->crowd.open || (dated->onset > self->crowd.seats[dated->tie.from].vacated &&
                                 dated->onset > self->crowd.seats[dated->tie.to].vacated);
}

/* Whether the next network, as it stands, lets the slot have another tie. Degrees must be capped. */
TW_INLINE bool tw_layer_has_room(const tw_layer *self, tw_node slot)
{
    const tw_reader *rules = self->readers.constraints;
    return tw_net_degree(self->net, TW_OUT, slot) - self->endings[slot] <
           rules->part.constraints->most[TW_OUT][tw_reader_row(rules, slot)];
}

/* A layer without ties or a rule. */
tw_status tw_layer_new_empty(const tw_dynamic *model, tw_rng rng, tw_run *run, tw_layer **out);
/* Replaces the network by one with that many slots and the same ties. */
tw_status tw_layer_set_slots(tw_layer *self, tw_node slots);
/* The layer keeps the rule's coefficients. */
void tw_layer_aim(tw_layer *self, const tw_rule *rule);

/* A step is drawn, then ended. Drawing it is beginning it, some sweeps, and settling which ties end. `afresh`
 * ends every tie before any forms. */
tw_status tw_layer_begin_step(tw_layer *self, tw_dissolution dissolution, double shift, bool afresh,
                              tw_error *err);
tw_status tw_layer_settle_endings(tw_layer *self);
tw_status tw_layer_draw_step(tw_layer *self, tw_dissolution dissolution, double shift, bool afresh,
                             tw_error *err);
tw_status tw_layer_end_step(tw_layer *self, bool afresh);

/* Gives the status of a sweep its message. */
tw_status tw_layer_explain(const tw_layer *self, tw_status status, tw_error *err);

/* stock.c */

/* The class that its ends give a tie. */
tw_stock *tw_stocks_find(tw_layer *self, tw_tie tie);
/* To that class, or to the one given. */
tw_status tw_stocks_add(tw_layer *self, tw_dated_tie dated);
tw_status tw_stocks_add_to(tw_layer *self, tw_stock *stock, tw_dated_tie dated);
/* Moves each tie to the class that its ends now give it, and drops those of the departed. */
tw_status tw_stocks_refile(tw_layer *self);
/* Draws anew, for each old tie in turn, whether it ends, given the rest of the next network. */
tw_status tw_stocks_draw_endings(tw_layer *self);
/* Moves the ties that are ending, or all, from the stocks and the network to `ended`. */
tw_status tw_stocks_end(tw_layer *self, bool all);
/* Gives every tie an age from the long run of its class. */
void tw_stocks_draw_ages(tw_layer *self);

#endif
