/* What an effect sees: every variable of the model, in one state.
 *
 * A ministep weighs all alters at once, so what differs by alter comes as a row: floats, aligned, padded with
 * finite values to whole blocks, and with a block of slack in front. A padded neighbour list (-1) can thus be
 * scattered without a branch. Target statistics use the doubles. */
#ifndef TW_SAOM_SCENE_H
#define TW_SAOM_SCENE_H

#include "data/centring.h"
#include "graph/net.h"

enum { TW_BLOCK = 16 };

TW_INLINE size_t tw_row_width(size_t count)
{
    return (count + TW_BLOCK - 1) & ~(size_t)(TW_BLOCK - 1);
}

/* Zeroed. */
tw_status tw_row_new(tw_arena *arena, size_t count, float **out);

/* One variable. Only the members of its kind are set. */
typedef struct {
    /* A network. All graphs of a scene have one size and form. A two-mode network is held as a directed one,
     * from actors to the second mode's nodes, which are also numbered from 0. */
    const tw_net *net;
    const float *degrees[2]; /* rows, by side */
    tw_node alters;
    bool two_mode;
    const tw_net *missing_ties; /* blanked in `net`; NULL if there are none, and while simulating */

    /* A score for each actor, or for each node of a second mode: a covariate or a behaviour. */
    const double *values; /* less `centre`; imputed where missing */
    const float *row;     /* the same */
    const float *ranks;   /* a row in the values' order that keeps apart those which floats would not */
    const bool *missing;  /* all false while simulating */
    bool behavior;        /* it has a formula */
    tw_centring centring;
    double centre;    /* the mean, or 0 if it is not centred. Dyadic covariates have one too */
    double per_range; /* 1 over the range; 0 if the variable is constant */

    /* A dyadic covariate: this by rows of `alters`, raw and with NaN for missing; or else `net`. */
    const double *matrix;
} tw_seen;

enum { TW_JOURNAL_LENGTH = 32, TW_MEMO_ROWS = 8 };

/* The latest changes of any variable: the ends of a tie, or an actor whose score moved, twice. */
typedef struct {
    uint64_t count; /* adding the length to it says that anything may have changed */
    tw_tie recent[TW_JOURNAL_LENGTH];
} tw_journal;

TW_INLINE void tw_journal_note(tw_journal *journal, tw_node i, tw_node j)
{
    journal->recent[journal->count++ % TW_JOURNAL_LENGTH] = (tw_tie){i, j};
}

/* Rows that an effect keeps between ministeps, end to end, as they were at that count of the journal. */
typedef struct {
    float *row;
    uint64_t count;
} tw_memo;

typedef struct {
    const tw_seen *variables; /* numbered as the panel's */
    tw_node actors;
    size_t group, period;
    /* For a network's change statistics only. */
    size_t width;      /* of the rows over its alters */
    const float *held; /* a row: 1 where ego has the tie, else 0 */
    const tw_journal *journal;
    tw_memo *memos;
    /* For a network's targets only: that network as the period began, with its missing ties imputed. */
    const tw_net *start;
    /* Scratch for any effect, each as wide as any row: rows, and a list with TW_LANES to spare. */
    float *spare[2];
    tw_node *list;
} tw_scene;

/* Raw; NaN if it is missing. */
double tw_seen_pair(const tw_seen *pairs, tw_node i, tw_node j);

/* Fills a row with ego's values, less the centre, and 0 where they are missing. */
void tw_seen_pair_row(const tw_seen *pairs, tw_node ego, float *row);

/* Keeps the compiler from moving a read or write across it. */
#define TW_KEEP_ORDER() __asm__("" ::: "memory")

/* Sets two rows' cells for each node of the list, and their slack. The places are read first, since a read
 * that follows a write to an unknown place may be held back. */
TW_INLINE void tw_rows_scatter(float *row, float value, float *other_row, float other_value,
                               const tw_neighbours *list)
{
    const tw_node *nodes = list->nodes;
    const tw_node *end = nodes + list->count;
    do {
        ptrdiff_t places[TW_LANES];
#pragma GCC unroll 8
        for (int lane = 0; lane < TW_LANES; lane++) {
            places[lane] = nodes[lane];
        }
        TW_KEEP_ORDER();
#pragma GCC unroll 8
        for (int lane = 0; lane < TW_LANES; lane++) {
            row[places[lane]] = value;
            other_row[places[lane]] = other_value;
        }
        nodes += TW_LANES;
    } while (nodes < end);
}

TW_INLINE void tw_row_scatter(float *row, const tw_neighbours *list, float value)
{
    tw_rows_scatter(row, value, row, value, list);
}

#endif
