/* One run of one scenario. */
#ifndef TW_EPIDEMIC_OUTBREAK_H
#define TW_EPIDEMIC_OUTBREAK_H

#include "epidemic/design.h"
#include "epidemic/model.h"
#include "table/result.h"

/* People are known by their serial numbers (people.h). */
typedef struct {
    int32_t time, infector, infected;
    int32_t duration; /* of the infector's state */
    uint16_t layer, rule;
} tw_transmission;

typedef struct {
    tw_arena arena;
    tw_transmission *items;
    size_t count, capacity;
    size_t most;   /* once it has more, it takes no further step */
    int32_t until; /* the last time that it has whole */
} tw_epi_tree;

/* A table of runs has the scenario, run and time before its numbers. */
enum { TW_RUN_LABELS = 3 };

/* A task's part of such a table. */
typedef struct {
    tw_table *table;
    size_t first;
} tw_epi_rows;

typedef struct {
    size_t scenario, run;   /* the random numbers go by the seed and the run alone */
    tw_epi_rows counts;     /* the model's, then the ties, then what a hook records */
    tw_epi_rows statistics; /* of the layers; the table is NULL if none are tracked */
    tw_epi_tree *tree;      /* may be NULL */
} tw_epi_task;

/* The end of a run, to start others from; or a run with its output so far, to resume it. */
typedef enum { TW_EPI_STATE_FILE, TW_EPI_CHECKPOINT } tw_epi_saving;

/* Where snapshots (snapshot.h) are kept. Any thread may call it. */
typedef struct tw_epi_store {
    bool starts, saves_states, checkpoints;
    double seconds; /* between checkpoints */
    /* Leaves *out NULL if a task has no checkpoint. *name is for messages, and lasts as long as *out. */
    tw_status (*load)(const struct tw_epi_store *self, tw_epi_saving kind, const tw_epi_task *task,
                      tw_result **out, const char **name, tw_error *err);
    tw_status (*save)(const struct tw_epi_store *self, tw_epi_saving kind, const tw_epi_task *task,
                      tw_result *packed, tw_error *err);
} tw_epi_store;

typedef struct tw_world tw_world;

/* Called when a time's events have happened, before its counts are recorded. */
typedef struct {
    tw_status (*call)(const void *context, tw_world *world, const tw_epi_task *task);
    const void *context;
} tw_epi_hook;

typedef struct {
    const tw_epi_model *model;
    const tw_epi_design *design;
    tw_epi_seeds seeds;
    int32_t first_time, steps; /* 1, or the time of the states that the runs start from; and the last time */
    int32_t track_every;       /* steps between measurements of the layers; 0 for none */
    const tw_epi_store *store;
    const tw_epi_hook *hook; /* may be NULL. With one, the tasks run in turn on the calling thread */
} tw_epi_plan;

/* How many rows of counts, and of statistics, a run has written by that time. */
static inline size_t tw_epi_times(const tw_epi_plan *plan, int32_t time)
{
    return (size_t)(time - plan->first_time) + 1;
}

static inline size_t tw_epi_tracked_times(const tw_epi_plan *plan, int32_t time)
{
    return plan->track_every > 0 ? (size_t)(time / plan->track_every - plan->first_time / plan->track_every)
                                 : 0;
}

/* The column of the table of counts that holds what a hook records under that name. It adds a new one. */
tw_status tw_epi_find_record(tw_table *counts, const char *name, double **cells, tw_error *err);

tw_status tw_outbreak_run(const tw_epi_plan *plan, const tw_epi_task *task, tw_run *run, tw_error *err);

#endif
