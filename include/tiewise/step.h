/* A function that netsim calls at each step of each run, for what a disease model's file cannot say. */
#ifndef TIEWISE_STEP_H
#define TIEWISE_STEP_H

#include <tiewise/tiewise.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One run at one time. It, and all that it gives, lasts until the function returns. */
typedef struct tw_step tw_step;

/* Called on the thread that called tw_call_run, under its locale, when a time's events have happened and
 * before its counts are recorded. Return false to stop with TW_INTERRUPTED. */
typedef bool (*tw_step_function)(void *user, tw_step *step);

/* Holds a function under a name, which is then the value of the option "on_step". */
TW_API tw_status tw_call_hold_step(tw_call *call, const char *name, tw_step_function function, void *user);

typedef enum {
    TW_STEP_NOW,        /* time, run and scenario */
    TW_STEP_PEOPLE,     /* the ids, then the variables, with a row for each person who is there */
    TW_STEP_PARAMETERS, /* one number or a list */
    TW_STEP_COUNTS,     /* as they stand */
    TW_STEP_TIES,       /* by layer: the rows, from 0, of each tie's two people in turn */
    TW_STEP_RECORDS,    /* one number for this time, under a name of the caller's choice */
} tw_step_part;

/* Counts from 0, and gives NULL past the last. */
TW_API const char *tw_step_name(const tw_step *step, tw_step_part part, size_t index);

/* After TW_BAD_INPUT for an unknown name or a wrong value, nothing has changed. If a change itself leads to
 * an error, as when no category fits someone, the run ends with that error. */
TW_API tw_status tw_step_get(tw_step *step, tw_step_part part, const char *name, tw_cells *out,
                             tw_error *err);
/* For states, attributes, parameters and records. The cells are copied. */
TW_API tw_status tw_step_set(tw_step *step, tw_step_part part, const tw_cells *cells, tw_error *err);

#ifdef __cplusplus
}
#endif

#endif
