/* Dyads sorted into kinds with equal dyad-independent statistics, so that a chain can look up a dyad's odds
 * and propose dyads in proportion to them, each in constant time. */
#ifndef TW_ERGM_PAIRS_H
#define TW_ERGM_PAIRS_H

#include "base/alias.h"
#include "ergm/classes.h"

enum { TW_QUAD = 4 };

typedef double tw_quad __attribute__((vector_size(TW_QUAD * sizeof(double)), aligned(sizeof(double))));

/* The dyads from one class to another. */
typedef struct {
    int32_t from, to;
} tw_cell;

typedef struct {
    double dyads; /* in its cells */
    uint32_t first_cell, cell_count;
    bool held; /* all of it. Without `parts_held`, other kinds may have some held dyads too */
} tw_kind;

/* At some coefficients. */
typedef struct {
    double log_odds;
    double chance; /* that a proposal by odds is one particular dyad of the kind */
} tw_kind_odds;

/* Read-only, and independent of the coefficients. */
typedef struct {
    tw_model model; /* the dyad-independent part */
    /* With too many classes of node, like ones are merged. A kind's gains are then only typical of it, which
     * serves for proposing; a dyad's own come from the terms. */
    bool exact;
    bool parts_held; /* no kind has both held dyads and others */
    tw_classes classes;
    /* The classes that cells are between. Without `parts_held` they are split further, down to single nodes
     * for a list of free dyads, so that the cells can leave held dyads out. */
    tw_classes ends;
    bool cells_free;   /* they leave all of them out */
    uint16_t *kind_of; /* by the sender's class, then the receiver's */
    size_t kind_count;
    tw_kind *kinds;
    size_t stride; /* the model's count, rounded up to whole vectors */
    /* `width` for each kind; 0 for the dyad-dependent statistics. Where most would be 0, a kind has only the
     * vectors that are not, and `places` has the first statistic of each. Else that is NULL, and the width is
     * the stride. */
    double *gains;
    uint16_t *places;
    size_t width;
    tw_cell *cells; /* by kind */
    size_t cell_count;
    tw_alias *cell_picks;
    /* By term, for one with a statistic for each of many nodes or levels; else NULL. NULL if there is none.
     */
    const struct tw_end_slots **wide;
} tw_pairs;

tw_status tw_pairs_new(tw_arena *arena, const tw_model *model, tw_pairs *out);

/* The part of that which sets `wide`. */
tw_status tw_pairs_find_wide(tw_arena *arena, tw_pairs *pairs);

/* A dyad's own dyad-independent gains. The other places are left alone. */
void tw_pairs_gains(const tw_pairs *pairs, tw_node i, tw_node j, double *gains);

/* With `wide`, the same at a cost that does not grow with those terms. The first sets the others' gains and
 * returns the dyad's log-odds; the second then adds `sign` times all its gains to the totals. */
double tw_pairs_weigh(const tw_pairs *pairs, const double *coefficients, tw_tie dyad, double *gains);
void tw_pairs_count(const tw_pairs *pairs, tw_tie dyad, const double *gains, double sign, double *totals);

/* Adds a multiple of a kind's gains to totals that are a stride long. */
TW_INLINE void tw_pairs_add_kind(const tw_pairs *pairs, size_t kind, double times, double *totals)
{
    for (size_t k = 0, at = kind * pairs->width; k < pairs->width; k += TW_QUAD, at += TW_QUAD) {
        *(tw_quad *)(totals + (pairs->places != NULL ? pairs->places[at / TW_QUAD] : k)) +=
            times * *(const tw_quad *)(pairs->gains + at);
    }
}

/* Of a kind, at coefficients that are a stride long. */
double tw_pairs_log_odds(const tw_pairs *pairs, size_t kind, const double *coefficients);

TW_INLINE size_t tw_pairs_kind(const tw_pairs *pairs, tw_node i, tw_node j)
{
    return pairs->kind_of[(size_t)pairs->classes.of[i] * pairs->classes.count + (size_t)pairs->classes.of[j]];
}

TW_INLINE tw_tie tw_pairs_pick_in_cell(const tw_classes *classes, tw_cell cell, uint64_t bits)
{
    const uint64_t same = cell.from == cell.to;
    const uint64_t sender = tw_pick(&bits, (uint64_t)tw_class_size(classes, cell.from));
    uint64_t receiver = tw_pick(&bits, (uint64_t)tw_class_size(classes, cell.to) - same);
    receiver += same & (receiver >= sender);
    return (tw_tie){classes->members[(uint64_t)classes->starts[cell.from] + sender],
                    classes->members[(uint64_t)classes->starts[cell.to] + receiver]};
}

/* In proportion to their dyads. */
TW_INLINE tw_cell tw_pairs_pick_cell(const tw_pairs *pairs, size_t kind, uint64_t bits)
{
    const size_t first = pairs->kinds[kind].first_cell;
    return pairs
        ->cells[first + tw_alias_pick(pairs->cell_picks + first, pairs->kinds[kind].cell_count, bits)];
}

#endif
