/* The sum, over single dyads, of each one's gains times its residual: its tie less the tie's probability. */
#ifndef TW_ERGM_RESIDUALS_H
#define TW_ERGM_RESIDUALS_H

#include <math.h>

#include "ergm/pairs.h"
#include "ergm/rows.h"

typedef struct {
    const tw_model *model;
    const tw_constraints *constraints; /* may be NULL */
    /* If not NULL, the model has only the dyad-dependent terms, and a dyad's kind gives the rest. */
    const tw_pairs *pairs;
    tw_rows *rows;

    /* If it is not NULL, this is told of each batch. Their kinds are set only with `pairs`. */
    void (*note)(void *context, const tw_tie *dyads, const int64_t *kinds, size_t count);
    void *context;

    const double *coefficients;
    const tw_kind_odds *odds;
    double *by_statistic, *by_square; /* the second has the squares of the gains in their place */
    double *by_kind;                  /* of the residuals alone */
} tw_residuals;

/* For one thread. It goes on allocating from the arena. */
tw_status tw_residuals_new(tw_arena *arena, const tw_model *model, const tw_constraints *constraints,
                           const tw_pairs *pairs, tw_residuals **out);

/* Empties the sums. The coefficients are finite, and `odds` go with the pairs. */
tw_status tw_residuals_start(tw_residuals *self, const tw_net *net, const double *coefficients,
                             const tw_kind_odds *odds);
void tw_residuals_add(tw_residuals *self, tw_node sender, const tw_node *receivers, size_t count);
/* Brings the sums up to date. */
void tw_residuals_finish(tw_residuals *self);

/* About how many nanoseconds it takes to add that many dyads of a network. */
double tw_residuals_time(const tw_residuals *self, const tw_net *net, double dyads);

TW_INLINE double tw_tamed(double log_odds)
{
    const double not_high = log_odds < 600 ? log_odds : 600;
    return not_high > -600 ? not_high : -600;
}

/* Of tamed log-odds. To 8 digits, in arithmetic that vectorises and gives the same bits either way. */
TW_INLINE double tw_quick_logistic(double log_odds)
{
    const double to_whole = 0x1.8p52;
    const double power = log_odds * -M_LOG2E;
    const double shifted = power + to_whole;
    const double x = (power - (shifted - to_whole)) * M_LN2;
    const double series =
        1 +
        x * (1 + x * (1.0 / 2 +
                      x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040)))))));
    uint64_t bits = 0;
    double scale = 0;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (bits + 1023) << 52;
    memcpy(&scale, &bits, sizeof scale);
    return 1 / (1 + series * scale);
}

#endif
