/* What the files that make up a walker share. */
#ifndef TW_SAOM_WALKER_STATE_H
#define TW_SAOM_WALKER_STATE_H

#include "saom/lanes.h"
#include "saom/ledger.h"
#include "saom/walker.h"

/* Effects of one variable that matter in this walk. */
typedef struct {
    size_t count;
    const tw_effect **effects;
    double *coefficients;
    tw_ledger ledger; /* its first places are those of these effects in the model */
} tw_effect_set;

/* How often each actor acts on a variable, as a multiple of the basic rate. */
typedef struct {
    tw_effect_set set; /* its ledger has the basic rate last */
    bool equal;        /* every actor's is 1, so that only `sums` is kept */
    bool in_pairs;     /* an event draws two actors, and comes to nothing if they are the same */
    bool *idle;        /* has no tie that is free to change */
    /* Rows of the effects' values times the pace, and then the pace: by actor, by block of actors, and all.
     */
    double *by_actor, *by_block, *sums;
    double *values;   /* by actor, then effect */
    double *exposure; /* the same for all possible events, integrated over time up to `since` */
    double since;
    double events; /* counted here, not in the ledger, if there are no effects */
} tw_paces;

/* A network's effect as a ministep calls it. */
typedef struct {
    tw_gains_finder gains; /* NULL for an interaction, or an effect that counts one way only */
    const tw_effect_factor *factor;
    float *room;
    float weight; /* the coefficient, in bits */
} tw_gains_call;

typedef struct tw_mover tw_mover;

/* Picks among the options whose signs are given, by the walker's `gains`. `scores` may be NULL. */
typedef tw_node (*tw_chooser)(const tw_walker *walker, const tw_mover *mover, const float *signs,
                              float uniform, float *scores);

/* A dependent variable as it changes. Its tw_seen in the scene points here. */
struct tw_mover {
    const tw_course *course;
    tw_seen *seen;
    tw_journal *journal;
    tw_net *net;
    float *degrees[2];
    float *open; /* a row: 1 for each alter */
    double *values;
    float *row, *ranks;
    /* As the period opened, for joiners and leavers. */
    tw_ties start_ties;
    const float *start_ranks;

    tw_model_type type;
    bool limited; /* which ties may change depends on the alters' degrees, or on other networks */
    double rate;
    double distance; /* kept only while the walk is conditional on it */
    tw_effect_set choices;
    tw_gains_call *calls; /* by effect of the choices */
    tw_chooser chooser;
    tw_paces paces;
};

/* The gains of an effect that differ by alter. */
typedef struct {
    tw_floats expected; /* by lane, their sum times the options' weights */
    const float *by_alter;
    float weight;
    uint32_t effect;
} tw_weighted_row;

struct tw_walker {
    const tw_saom *model;
    tw_run *run;
    tw_arena arena;
    tw_arena sized;   /* all whose size depends on the group */
    tw_arena carried; /* the start of a period that carries on */

    const tw_period *period;
    tw_scene scene;
    tw_journal journal;
    tw_seen *variables;
    tw_course *courses; /* the period's, with graphs whose scratch space is the walker's own */
    tw_net *borrowed;
    uint8_t *marks;
    tw_mover *movers;
    bool *present; /* NULL without joiners and leavers */
    bool *presence_room;

    /* For a ministep: rows, one of which, `closed`, is zeros between steps. */
    float *held, *closed, *allowed, *running, *product;
    float **rooms; /* by effect of the variable */
    tw_gains *gains;
    tw_weighted_row *rows;
    /* For measuring. */
    tw_seen *viewed;
    double *distances;
    tw_tie *ties;
    size_t tie_capacity;
};

TW_INLINE void tw_mover_count_degrees(tw_mover *mover, tw_node i, tw_node j)
{
    mover->degrees[TW_OUT][i] = (float)tw_net_degree(mover->net, TW_OUT, i);
    mover->degrees[TW_IN][j] = (float)tw_net_degree(mover->net, TW_IN, j);
    tw_journal_note(mover->journal, i, j);
}

/* The tie must be in the other state. */
TW_INLINE tw_status tw_mover_set_tie(tw_mover *mover, tw_node i, tw_node j, bool tied)
{
    if (tied) {
        TW_CHECK(tw_net_add(mover->net, i, j));
    } else {
        tw_net_remove(mover->net, i, j);
    }
    tw_mover_count_degrees(mover, i, j);
    return TW_OK;
}

/* A rank is a score less the lowest. */
TW_INLINE void tw_mover_set_rank(tw_mover *mover, tw_node i, float rank)
{
    mover->ranks[i] = rank;
    mover->values[i] = rank + mover->seen->centring.lowest - mover->seen->centre;
    mover->row[i] = (float)mover->values[i];
    tw_journal_note(mover->journal, i, i);
}

/* Removes the ties that are also in `unwanted`. */
void tw_mover_blank(tw_mover *mover, const tw_net *unwanted);

tw_chooser tw_chooser_for(tw_node alters);

/* Follows any change to the effects or coefficients of a network's choices. */
void tw_plan_calls(const tw_walker *walker, tw_mover *mover);

/* Each gives ego's choice: the alter whose tie to toggle, or -1; a step of -1, 0 or 1. */
tw_node tw_choose_alter(tw_walker *walker, tw_mover *mover, tw_node ego, bool scored, double uniform);
int tw_choose_step(tw_walker *walker, tw_mover *mover, tw_node ego, bool scored, double uniform);

tw_step_gains tw_effect_steps(const tw_effect *effect, const tw_scene *scene, tw_node ego);

TW_INLINE bool tw_may_step(const tw_mover *mover, tw_node ego, int step)
{
    const tw_centring *centring = &mover->seen->centring;
    const bool has_room =
        step < 0 ? mover->ranks[ego] > 0 : mover->ranks[ego] < centring->highest - centring->lowest;
    return has_room & (mover->course->direction * step >= 0);
}

/* Sets the walker's `gains` to ego's. */
void tw_find_toggle_gains(tw_walker *walker, tw_mover *mover, tw_node ego);

TW_INLINE float tw_toggle_gain(const tw_gains *gains, tw_node alter, bool tied)
{
    const float gain = gains->by_alter != NULL ? gains->by_alter[alter] : 0;
    return tied ? -(gain + gains->held) : gain + gains->absent;
}
bool tw_may_toggle(const tw_walker *walker, const tw_mover *mover, tw_node ego, tw_node alter);
/* Whether an undirected tie is toggled, once ego has picked the alter or the two have met. */
bool tw_pair_agrees(tw_walker *walker, tw_mover *mover, tw_node ego, tw_node alter, bool scored, tw_rng *rng);

/* Joiners and leavers. The last puts those who are absent at a period's end back as they began. */
void tw_turnover_open(tw_walker *walker);
tw_status tw_turnover_apply(tw_walker *walker, const tw_turnover *event);
tw_status tw_turnover_close(tw_walker *walker);

tw_status tw_paces_new(tw_arena *arena, size_t actors, size_t effects, tw_paces *paces);
void tw_paces_open(tw_walker *walker, tw_mover *mover);
/* Brings every actor's up to date, or those that a change of `variable` at actors i and j moved. */
void tw_paces_renew(tw_walker *walker, tw_mover *mover, double time);
void tw_paces_follow(tw_walker *walker, tw_mover *mover, size_t variable, tw_node i, tw_node j, double time);
tw_node tw_paces_pick(const tw_paces *paces, tw_node actors, tw_rng *rng);
/* `partner` is -1 unless a pair has met. */
void tw_paces_record(tw_paces *paces, tw_node ego, tw_node partner);
void tw_paces_close(tw_mover *mover, double time);

TW_INLINE double tw_mover_total_rate(const tw_mover *mover)
{
    const double sum = mover->paces.sums[mover->paces.set.count];
    return mover->rate * sum * (mover->paces.in_pairs ? sum : 1);
}

#endif
