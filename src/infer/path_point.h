/* One point of a path's quadrature: a chain's draws there, and their estimate of the integrand. */
#ifndef TW_INFER_PATH_POINT_H
#define TW_INFER_PATH_POINT_H

#include "infer/draws.h"
#include "infer/path.h"

/* With fewer effective draws, a point's error cannot be judged. */
enum { TW_POINT_LEAST_ESS = 24 };

typedef struct {
    tw_arena arena;
    tw_simulator *simulator;
    double node;   /* on -1 to 1 */
    double weight; /* of the integrand, in the integral */
    double *direction, *coefficients, *latest;
    tw_draws draws; /* each the mean of the looks since the last */
    double *controls;
    size_t capacity, control_capacity;
    int64_t look; /* the draws' spacing before any were merged */
    bool with_controls;
    bool on_trial;        /* they have not paid, but there are too few draws to be sure */
    double steps, wanted; /* run so far, and to run next */
    /* Of the integrand. The variance is that without controls. */
    double mean, variance_of_mean, variance, ess;
} tw_path_point;

/* Of a point that is all 0. The caller frees its arena. */
tw_status tw_point_init(tw_path_point *self, tw_simulator *simulator, const tw_path *path);
/* Moves it to a position from 0 to 1, and plans its first run from its weight. */
void tw_point_start(tw_path_point *self, const tw_path *path, double position);
/* Runs that chain for the steps wanted, and estimates the integrand again. */
tw_status tw_point_extend(tw_path_point *self, int chain, tw_run *run);
/* The time of one of its steps. */
double tw_point_overhead(const tw_path_point *self);

#endif
