/* What one running command shares: its seed, threads, time limit, and the line to its caller. */
#ifndef TW_BASE_RUN_H
#define TW_BASE_RUN_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <tiewise/callbacks.h>

#include "base/error.h"

enum { TW_MOST_THREADS = 256 };

typedef struct {
    uint64_t seed;
    int threads;
    tw_callbacks callbacks;
    const char *outputs[2];       /* the files that the command will write; may be NULL */
    struct tw_held *held;         /* what the caller has in memory in place of files: io/held.h */
    struct tw_input_log *inputs;  /* notes the files that are read: io/input_log.h. May be NULL */
    struct tw_recorder *recorder; /* of a fit that keeps a checkpoint: infer/tape.h. Else NULL */
    const char *encoding;         /* of the tables of text being read; NULL for UTF-8 */
    pthread_t caller;
    atomic_bool interrupted;
    double deadline;  /* on tw_seconds' clock */
    double last_poll; /* this and the stage belong to the calling thread */
    const char *stage;
    double stage_start, stage_work;
    atomic_int_fast64_t work_done;
} tw_run;

/* threads 0 means every core that this process may use. callbacks may be NULL. */
void tw_run_start(tw_run *run, uint64_t seed, int threads, const tw_callbacks *callbacks);

double tw_seconds(void);
void tw_run_limit_time(tw_run *run, double seconds);
bool tw_run_out_of_time(const tw_run *run);

/* One line for the user, from the calling thread. */
void tw_run_message(tw_run *run, const char *format, ...) TW_PRINTF(2, 3);

/* Names what is being done, and how much work it is expected to take, in any unit (0 if unknown).
 * The name must outlive the run. */
void tw_run_stage(tw_run *run, const char *name, double work);

/* Counts work done, reports progress and notices an interrupt: TW_OK or TW_INTERRUPTED. Any thread may
 * call it, and long loops should, about every millisecond. */
tw_status tw_run_poll(tw_run *run, int64_t work);

/* `worker` is below run->threads, and picks scratch space. It must not affect the result. */
typedef tw_status (*tw_task)(void *context, size_t task, int worker);

/* Runs tasks 0 to count - 1, starting them in order, and joins its threads before it returns, so it is
 * safe around fork. After a failure no further task starts; the status is that of the first failed task. */
tw_status tw_parallel(tw_run *run, size_t count, tw_task task, void *context);

#endif
