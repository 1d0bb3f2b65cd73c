/* Runs of a dynamic network on its fitted population, with the crude dissolution, and what they show. */
#ifndef TW_DYNAMIC_HISTORY_H
#define TW_DYNAMIC_HISTORY_H

#include "dynamic/mean_field.h"
#include "infer/draws.h"

typedef struct {
    const tw_model *monitor; /* more statistics to follow, on the same view; may be NULL */
    size_t runs;
    int64_t steps;   /* of each run; 0 takes only its start */
    uint64_t stream; /* the number of the first run's */
    /* Sharpens the means of the formation statistics by control variates, at about twice the cost. Their
     * stretches are then no longer what the runs showed. */
    bool controlled;
    /* NULL, or in place of that: each stretch has the gauge's reading (mean_field_gauge.h) of its last step.
     */
    const tw_mean_field *field;
} tw_history_plan;

/* The series that each duration class has, after those of the statistics. */
enum { TW_TIE_AGES, TW_TIES_PRESENT, TW_TIES_ENDED, TW_TIES_AT_RISK, TW_CLASS_SERIES };

typedef struct {
    size_t statistics; /* the formation model's, then the monitor's */
    int64_t steps;
    /* A chain for each run. A draw holds each series' mean over a stretch of steps; the stretches differ in
     * length by at most one step. */
    tw_draws stretches;
    double *means;      /* of each series, over all steps and runs */
    double *deviations; /* of each statistic, likewise */
    double inflation;   /* of the variances, for the error in fitting the controls */
} tw_history;

tw_status tw_history_run(tw_arena *arena, const tw_dynamic *model, const tw_history_plan *plan, tw_run *run,
                         tw_history *out, tw_error *err);

/* The step, from 1, with which a stretch ends. */
int64_t tw_history_stretch_end(const tw_history *self, size_t stretch);

/* A series, or the ratio of two, as of all ages over all ties. */
typedef struct {
    size_t above, below; /* `below` is SIZE_MAX for a plain series */
} tw_series_ratio;

typedef struct {
    double mean;
    double std_error; /* allows for autocorrelation */
} tw_history_mean;

tw_status tw_history_average(const tw_history *self, tw_series_ratio series, tw_history_mean *out);

/* How far a statistic's long-run mean may be from its target: 2%, or 0.2 standard deviations if that is more.
 */
double tw_target_tolerance(double target, double deviation);

#endif
