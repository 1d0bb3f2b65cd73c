/* Goodness of fit: the observed network's structure beside that of networks drawn from a fit. */
#ifndef TW_INFER_GOF_H
#define TW_INFER_GOF_H

#include "graph/measures.h"
#include "infer/mahalanobis.h"
#include "infer/replicate.h"
#include "infer/span.h"

/* A measure of the graph, or `count` of the monitor's further statistics from `first`, each as a bin. */
typedef struct {
    const char *name;
    tw_measure measure; /* unused if count is not 0 */
    bool directed;      /* the graph is */
    size_t first, count;
    bool ordered; /* those bins are a run of numbers, as a behaviour's scores are */
    /* Of panel data: the dependent variable, if it has to be named; and the period from 1, or 0 for all. */
    const char *variable;
    size_t period;
} tw_gof_statistic;

/* All but the first are of the draws. */
enum {
    TW_BIN_OBSERVED,
    TW_BIN_MIN,
    TW_BIN_MEAN,
    TW_BIN_MAX,
    TW_BIN_P,
    TW_BIN_LOWER, /* 2.5% */
    TW_BIN_Q1,
    TW_BIN_MEDIAN,
    TW_BIN_Q3,
    TW_BIN_UPPER, /* 97.5% */
    TW_BIN_FITTED,
    TW_BIN_FIGURES
};

/* One statistic under one fit. A bin is fitted if it is a linear function of statistics that the estimates
 * match, and the statistic is if all its bins that vary are. */
typedef struct {
    double (*bins)[TW_BIN_FIGURES]; /* numbered as the measure's */
    size_t bin_count;
    const char *const *bin_names; /* NULL for a measure */
    tw_mahalanobis test;
    bool fitted;
} tw_gof_outcome;

/* On fewer networks than statistics, anything is a linear function of them. This many more rule out chance.
 */
enum { TW_SPARE_NETWORKS = 30 };

/* Fills an outcome, but for its bin names, from lists of a statistic's entries. `matched` spans what the
 * estimates match, over all the networks: the observed one, `draws` more, and any spare ones. */
tw_status tw_gof_judge(tw_arena *arena, const tw_gof_statistic *statistic, const tw_entries *lists,
                       size_t list_count, const tw_span *matched, size_t draws, tw_gof_outcome *out);

/* Fills an outcome, in the arena, for each statistic. Needs at least two draws. */
tw_status tw_gof(tw_arena *arena, const tw_replicator *replicator, const tw_gof_statistic *statistics,
                 size_t count, size_t draws, tw_run *run, tw_gof_outcome *out, tw_error *err);

/* Fits of one network, judged on the same statistics. */
typedef struct {
    const char *const *labels;
    size_t fit_count;
    const tw_gof_statistic *statistics;
    size_t statistic_count;
    const tw_gof_outcome *outcomes; /* by fit, then statistic */
} tw_gof_comparison;

/* Adds the tables gof and tests. They have the columns variable and period if a statistic has them. */
tw_status tw_gof_write(const tw_gof_comparison *comparison, tw_result *result);

#endif
