/* One person's degree from step to step, where everyone else's ties are taken at their means. */
#ifndef TW_DYNAMIC_DEGREE_CHAIN_H
#define TW_DYNAMIC_DEGREE_CHAIN_H

#include <stdbool.h>
#include <stddef.h>

enum { TW_SPANS = 2, TW_MOST_STATES = 96 };

/* A span is the ties of one duration. A state is a degree in each span, and is numbered with the first span's
 * running fastest. A step's new ties are numbered in the same way. */
typedef struct {
    size_t degrees[TW_SPANS];     /* that are told apart; their product is at most TW_MOST_STATES */
    double rates[TW_SPANS];       /* of new ties, at an appetite of 1 */
    double persistence[TW_SPANS]; /* the chance that a tie lasts through a step */
    bool afresh;                  /* the ties are gone before new ones form */
    const double *appetites;      /* by degree; the last stands for all higher ones */
    size_t appetite_count;
} tw_degree_chain;

static inline size_t tw_degree_chain_states(const tw_degree_chain *self)
{
    return self->degrees[0] * self->degrees[1];
}

static inline size_t tw_degree_chain_ties(const tw_degree_chain *self, size_t state, int span)
{
    const size_t second = self->degrees[0] > 1 ? state / self->degrees[0] : state;
    return span == 1 ? second : state - second * self->degrees[0];
}

static inline size_t tw_degree_chain_degree(const tw_degree_chain *self, size_t state)
{
    return tw_degree_chain_ties(self, state, 0) + tw_degree_chain_ties(self, state, 1);
}

static inline double tw_degree_chain_appetite(const tw_degree_chain *self, size_t degree)
{
    return self->appetites[degree < self->appetite_count ? degree : self->appetite_count - 1];
}

typedef struct {
    double shares[TW_MOST_STATES]; /* of each state */
    double appetite;               /* its mean, once a step's new ties are there */
    double at_top;                 /* the share of the states that stand for higher ones too */
    double moves[TW_MOST_STATES * TW_MOST_STATES];    /* scratch */
    double horizons[TW_MOST_STATES * TW_MOST_STATES]; /* the fundamental matrix */
} tw_degree_long_run;

void tw_degree_chain_settle(const tw_degree_chain *self, tw_degree_long_run *out);

/* Adds the horizons to a settled long run. False if the chain has no single one. */
bool tw_degree_chain_foresee(const tw_degree_chain *self, tw_degree_long_run *long_run);

/* How the long-run mean of a function of the degree answers to the rates of new ties. */
typedef struct {
    double mean;
    double slopes[TW_SPANS]; /* in the chain's rates */
    /* By old state, then new ties, then span. Were someone's rate of a further tie to exceed the chain's by
     * any amount, which may depend on anything, their mean would exceed this one by the mean of that amount
     * times this weight. */
    double *weights;
} tw_degree_response;

/* `values` is by degree, up to twice the highest. With `formed`, the degree counts a step's old and new ties
 * together. `out` comes with room for its weights. */
void tw_degree_chain_respond(const tw_degree_chain *self, const tw_degree_long_run *long_run,
                             const double *values, bool formed, tw_degree_response *out);

#endif
