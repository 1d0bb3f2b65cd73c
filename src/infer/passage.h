/* The chains of a fit, moved in passages that a checkpoint can stand in for (tape.h).
 *
 * Now and then a chain is built anew from its ties and its tuning, with a fresh random stream. Those are the
 * points from which a stopped fit can go on, and nothing else of a chain is saved. They follow from the steps
 * taken, and come with or without a checkpoint, so that one changes no result.
 *
 * While its tape is played a chain does not exist. So outside passages, only `restart` may be asked of it. */
#ifndef TW_INFER_PASSAGE_H
#define TW_INFER_PASSAGE_H

#include "infer/simulator.h"

/* Before the chains first move, and for those of `given` too. */
tw_status tw_tracks_begin(tw_arena *arena, tw_simulator *simulator, tw_run *run);
/* After they last move, whether or not that succeeded. Takes the status of the work, and returns it. */
tw_status tw_tracks_end(tw_simulator *simulator, const tw_run *run, tw_status status);

typedef struct tw_passage tw_passage;
struct tw_passage {
    tw_status (*run)(const tw_passage *self, tw_runner *runner);
    void *context;
    const double *coefficients; /* if it aims the chain */
    int64_t steps;
    /* All that it leaves for the caller, as the simulator gives them. Either may be NULL. */
    double *statistics, *controls;
};

/* Runs it, or takes its outcome from the tape. */
tw_status tw_runner_pass(tw_runner *runner, const tw_passage *passage);

#endif
