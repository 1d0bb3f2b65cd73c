/* How long ties last. */
#ifndef TW_DYNAMIC_DURATIONS_H
#define TW_DYNAMIC_DURATIONS_H

#include "ergm/model.h"

enum { TW_LONGEST_DURATION = 100000 };

/* Ties fall into duration classes: class 0 holds those that no later dissolution statistic counts, and class
 * k those that statistic k counts. */
/* From this duration on, the ties of one step hardly affect one another. */
enum { TW_LONG_DURATION = 12 };

typedef struct {
    const tw_model *model; /* edges, then at most one term that counts a tie in at most one statistic */
    const double *means;   /* in steps, for each class; at least 1 */
    double departure_rate;
} tw_durations;

/* The adjusted chance of lasting makes up for the ties that departures take. */
typedef enum { TW_CRUDE, TW_ADJUSTED } tw_dissolution;

/* The model of a dissolution formula, with plain names whether or not it has offset(). */
tw_status tw_durations_model(tw_arena *arena, const tw_view *view, const char *formula, const tw_model **out,
                             tw_error *err);

/* Refuses any but `count` means that the model and the departure rate allow. */
tw_status tw_durations_check(const tw_durations *self, size_t count, tw_error *err);

/* The chance that a tie of class k lasts through one step. */
double tw_durations_persistence(const tw_durations *self, size_t k, tw_dissolution dissolution);

/* Of dissolution statistic k: the log-odds of lasting, less that of class 0 in the later ones. */
double tw_durations_coefficient(const tw_durations *self, size_t k, tw_dissolution dissolution);

/* If it is 1, the network is drawn afresh at every step. */
double tw_durations_shortest(const tw_durations *self);
double tw_durations_longest(const tw_durations *self);

#endif
