/* The factor by which a person's degree multiplies the odds of each new tie of theirs, from the terms that
 * are sums over people. It guides offers and controls and makes the mean field; the chain takes its odds from
 * the terms. */
#ifndef TW_DYNAMIC_APPETITES_H
#define TW_DYNAMIC_APPETITES_H

#include "dynamic/readers.h"

enum { TW_MOST_APPETITE_DEGREES = 64 };

/* A term that the tables cover. */
typedef struct {
    const tw_reader *reader;
    size_t place;  /* of its first statistic among the dyad-dependent ones */
    size_t stride; /* between the kinds of its levels; 0 if it has none */
} tw_covered_term;

/* A kind is a combination of those terms' levels. A row is a kind and a degree. */
typedef struct {
    tw_covered_term *terms;
    size_t term_count;
    bool whole;   /* they are all the dyad-dependent terms */
    bool bounded; /* no factor was cut short */
    size_t kinds;
    size_t degrees;  /* the last stands for all higher ones */
    size_t width;    /* the dyad-dependent statistics */
    double *factors; /* by row */
    double *gains;   /* by row, then statistic: what one end of a new tie adds */
} tw_appetites;

tw_status tw_appetites_new(tw_arena *arena, const tw_readers *readers, tw_appetites *out);

/* `coefficients` are those of the dyad-dependent statistics. */
void tw_appetites_aim(tw_appetites *self, const double *coefficients);

size_t tw_appetites_kind(const tw_appetites *self, tw_node slot);

TW_INLINE size_t tw_appetites_degree(const tw_appetites *self, const tw_net *net, tw_node slot)
{
    const size_t degree = (size_t)tw_net_degree(net, TW_OUT, slot);
    return degree < self->degrees ? degree : self->degrees - 1;
}

TW_INLINE size_t tw_appetites_row(const tw_appetites *self, const tw_net *net, tw_node slot)
{
    return (self->kinds > 1 ? tw_appetites_kind(self, slot) * self->degrees : 0) +
           tw_appetites_degree(self, net, slot);
}

TW_INLINE const double *tw_appetites_gains(const tw_appetites *self, size_t kind, size_t degree)
{
    return self->gains +
           (kind * self->degrees + (degree < self->degrees ? degree : self->degrees - 1)) * self->width;
}

TW_INLINE double tw_appetites_of(const tw_appetites *self, const tw_net *net, tw_tie dyad)
{
    return self->factors[tw_appetites_row(self, net, dyad.from)] *
           self->factors[tw_appetites_row(self, net, dyad.to)];
}

#endif
