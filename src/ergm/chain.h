/* One Markov chain on networks.
 *
 * The free ties sit in a ring of slots, a little over half of them empty, and the chain goes round the ring.
 * At a full slot it proposes to drop that tie; at an empty one, to add a tie there. Given the network, every
 * seating is equally likely, so each step is a Metropolis-Hastings step with the ratio
 *
 *     odds of the tie / (chance of proposing it * empty slots without it).
 *
 * Going round in order gives every tie one trial a sweep, which mixes faster than picking ties at random.
 * New ties come from a mixture of channels: by their dyad-independent odds, by closing a two-path of a
 * shape that the terms count, and by returning a tie. Where many nodes are at a cap on their degree, the
 * first channel picks only among those with room.
 *
 * Where the number of ties is kept, every slot is full, and a step moves its tie to a dyad that the same
 * channels propose. Where degrees are kept, steps rewire ties instead (chain_rewire.c). Where bounds or held
 * dyads could cut some networks off from such steps, each sweep ends with longer moves (chain_detour.c). */
#ifndef TW_ERGM_CHAIN_H
#define TW_ERGM_CHAIN_H

#include "ergm/openings.h"
#include "ergm/pairs.h"
#include "ergm/partners.h"

/* The channels below these close the two-paths of that tw_shape. */
enum { TW_RETURNING = TW_SHAPES, TW_BY_ODDS, TW_CHANNELS };

enum { TW_CANDIDATES = 64, TW_MOST_NODE_ARRAYS = 8, TW_MOST_STEPS = 256 };

/* What the chains of a model share. Read-only. */
typedef struct {
    const tw_model *model;
    const double *at_start; /* the statistics */
    tw_pairs pairs;
    tw_ties start;    /* the view's ties, and any that floors call for; the held ones first */
    size_t held_ties; /* these have no slots */
    /* The ring is made for at least so many, where free dyads start empty only because they are missing. */
    int64_t least_free_ties;
    /* The dyad-dependent terms, and the constraints that the kinds of pair do not say. The statistics are
     * numbered from 0, and `places` says where they are in the model. */
    tw_model dependent;
    size_t *places;
    unsigned channels;    /* 1 << channel for those in use */
    unsigned row_mask[2]; /* a bit for each word of the shapes in use, for rows of one word and of four */
    double *reciprocals;  /* of each possible degree */
    /* Of a transition between waves: the earlier ties, which have odds of their own that no kind of pair
     * shows. Half of the channel TW_BY_ODDS proposes them. The net is NULL if there are none. */
    tw_ties recalled;
    const tw_net *recalled_net;
    /* On a network too large for the cache, steps ask ahead for their nodes' entries in these. */
    bool large;
    const int32_t *node_arrays[TW_MOST_NODE_ARRAYS];
    size_t node_array_count;
} tw_plan;

typedef struct {
    const tw_plan *plan;
    tw_net *net;
    tw_rng rng;
    tw_bulk_rng bulk_rng;
    tw_toggle toggle;
    /* The change in the statistics since the start: the dyad-independent ones, and the others by `places`. */
    double *pair_totals, *dependent_totals;

    int32_t *slots;    /* the number of the tie in each, or -1 */
    size_t slot_count; /* 0 until the chain is aimed */
    size_t slot_capacity, next_slot;
    int64_t room;   /* the slots and the held ties */
    tw_tie *ties;   /* as many as the network has, the held ones first */
    int32_t *seats; /* each free tie's slot */
    size_t tie_capacity, seat_capacity;

    double *coefficients;
    double *finite;      /* the dyad-dependent coefficients, by `places`, with huge ones for infinities */
    double *pair_finite; /* the same for all of them, in the model's order */
    tw_kind_odds *odds;
    tw_alias *kind_picks;
    bool frozen; /* every dyad is forbidden */
    double shares[TW_CHANNELS];
    uint32_t thresholds[TW_CHANNELS]; /* the running sum of the shares, in units of 2^-31 */

    /* The model's constraints, less what the kinds of pair say, and with the caps that infinite coefficients
     * imply. */
    tw_constraints limits;
    int32_t *implied_caps[2];
    bool limited, by_openings;
    tw_openings openings; /* kept only if by_openings */

    /* For moves that change several dyads. */
    tw_partners *partners;              /* NULL unless it rewires or makes detours */
    double *pair_move, *dependent_move; /* the change from the one in hand, laid out as the totals */
    size_t next_pivot;
    double trails, reversals; /* in a sweep, for each slot */
    /* If it is only looking, it makes no move, and a step that found one sets `flow`. */
    bool looking;
    double flow;

    /* Drawn ahead by their odds, which do not depend on the state. With openings, their classes. */
    tw_tie candidates[TW_CANDIDATES];
    size_t candidates_left;
    double *gains, *pair_gains;
    double *weights; /* these two are scratch for building kind_picks */
    uint32_t *work;
    tw_arena arena;
} tw_chain;

/* Of one network. `observed` gets the statistics of the view, which may differ from those at the start. */
tw_status tw_plan_new(tw_arena *arena, const tw_model *model, tw_run *run, tw_plan *plan,
                      const double **observed);

/* At the start, with no coefficients yet. */
tw_status tw_chain_new(const tw_plan *plan, tw_rng rng, tw_chain **out);
/* The same at other ties, with the held ones first. Its statistics are still those of the start. */
tw_status tw_chain_new_at(const tw_plan *plan, tw_ties ties, tw_rng rng, tw_chain **out);
void tw_chain_free(tw_chain *chain);
tw_status tw_chain_restart(tw_chain *chain);
tw_status tw_chain_aim(tw_chain *chain, const double *coefficients);

/* Fits the ring and the channels' shares to the present network. */
tw_status tw_chain_retune(tw_chain *chain);
/* What that chooses, but for the `chance` of each kind. */
typedef struct {
    int64_t slot_count, by_openings;
    double shares[TW_CHANNELS];
    double trails, reversals;
} tw_tuning;

/* Gives a chain that has been aimed another's tuning. Tuning it to its own network would bias the draws that
 * follow, and over hundreds of groups that adds up. */
tw_status tw_chain_tune_as(tw_chain *chain, const tw_tuning *tuning, const tw_kind_odds *odds);
/* The part of retuning which sets `limits` and the openings. */
tw_status tw_chain_set_limits(tw_chain *chain);
/* Seats the ties afresh in the same ring, after moves that changed only the network. */
tw_status tw_chain_reseat(tw_chain *chain);
/* Seats the ties at random in a ring that suits their number. */
tw_status tw_chain_seat(tw_chain *chain);
/* For a network with that many ties. `by_odds` is the share of proposals from that channel. */
size_t tw_ring_size(const tw_plan *plan, int64_t ties, double by_odds);

/* TW_NO_ESTIMATE once there are more than most_ties. */
tw_status tw_chain_advance(tw_chain *chain, int64_t steps, int64_t most_ties);

TW_INLINE bool tw_chain_rewires(const tw_chain *chain)
{
    return chain->limits.keeps_degrees[TW_OUT] || chain->limits.keeps_degrees[TW_IN];
}

/* At most TW_MOST_STEPS steps of a chain that keeps degrees. */
tw_status tw_chain_rewire(tw_chain *chain, size_t steps);

/* Sets `trails` and `reversals` from the limits and the network. */
void tw_chain_plan_detours(tw_chain *chain);
/* Tries a sweep's worth of them. */
tw_status tw_chain_detour(tw_chain *chain);

void tw_chain_statistics(const tw_chain *chain, double *out);
/* From its network. */
void tw_chain_list_free_ties(const tw_chain *chain, tw_tie *out);

/* The chance that each channel proposes the tie, were it absent. */
void tw_chain_chances(tw_chain *chain, tw_tie tie, double chances[TW_CHANNELS]);

#endif
