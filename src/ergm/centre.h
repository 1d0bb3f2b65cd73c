/* A covariate that hardly varies for its size, such as a date in seconds, is collinear with edges to within
 * rounding error. The same model is then fitted with a multiple of edges taken from that statistic. */
#ifndef TW_ERGM_CENTRE_H
#define TW_ERGM_CENTRE_H

#include "ergm/model.h"
#include "infer/fit.h"

typedef struct {
    const tw_model *model; /* centred */
    size_t edges;
    double *multiples; /* taken from each statistic; NULL if the model needs no centring */
} tw_centring;

tw_status tw_centring_new(tw_arena *arena, const tw_model *model, tw_centring *out);

/* Copies that suit the centred model. NULL gives NULL. */
tw_status tw_centre_statistics(tw_arena *arena, const tw_centring *self, const double **statistics);
tw_status tw_centre_coefficients(tw_arena *arena, const tw_centring *self, const double **coefficients);

/* The reverse of the last. */
tw_status tw_uncentre_coefficients(tw_arena *arena, const tw_centring *self, const double **coefficients);

/* Turns a fit of the centred model into one of the original. Its t-ratios stay those of the centred
 * statistics. */
void tw_uncentre(const tw_centring *self, tw_fit *fit);

#endif
