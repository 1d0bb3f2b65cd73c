/* What a model family gives to everything in this folder: statistics drawn at given coefficients. */
#ifndef TW_INFER_SIMULATOR_H
#define TW_INFER_SIMULATOR_H

#include "base/run.h"
#include "base/slice.h"
#include "base/text.h"
#include "graph/net.h"

/* Fixed, so that a seed gives one result on any number of threads. */
enum { TW_CHAINS = 8 };

enum { TW_CONTROLS_EACH = 2 };

typedef struct tw_simulator tw_simulator;

/* Different chains may be used from different threads at once. */
typedef struct {
    /* Sets the coefficients at which a chain runs from now on. */
    tw_status (*aim)(tw_simulator *self, int chain, const double *coefficients);
    /* Suits a chain's proposals to where it has got to. It must burn in afterwards. */
    tw_status (*retune)(tw_simulator *self, int chain);
    /* Moves a chain on and gives its statistics. TW_NO_ESTIMATE means that it ran away. */
    tw_status (*advance)(tw_simulator *self, int chain, int64_t steps, double *statistics);
    /* Control variates: functions of the chain's state whose mean is exactly 0. First comes one for each
     * statistic, which rises and falls with it; then a further one for each, or 0. Only if control_cost is
     * not 0. */
    tw_status (*controls)(tw_simulator *self, int chain, double *out);
    /* Puts a chain back at the data. Its random stream goes on. */
    tw_status (*restart)(tw_simulator *self, int chain);
    /* The chain's present state, until it next moves. */
    const tw_net *(*network)(const tw_simulator *self, int chain);
    /* The steps in which it renews itself once, where it is now. */
    int64_t (*sweep)(const tw_simulator *self, int chain);
    /* Adds a chain's state to the bytes; and builds the chain anew from that alone, aimed, with the random
     * stream of that number. TW_BAD_INPUT means that the bytes are not a state. See passage.h. */
    tw_status (*pack)(const tw_simulator *self, int chain, tw_text *out);
    tw_status (*unpack)(tw_simulator *self, int chain, const double *coefficients, uint64_t stream,
                        tw_slice *from);
    void (*free)(tw_simulator *self);
} tw_simulator_type;

struct tw_simulator {
    const tw_simulator_type *type;
    size_t count; /* of statistics */
    const char *const *names;
    const double *observed;
    /* Every move is a fresh draw. It only serves tw_draw_independent, and lacks the members that that spares.
     */
    bool exact;
    /* The sweep of a chain at the data. */
    int64_t sweep;
    /* About as many steps as take the time of building a chain, or more. */
    int64_t bulk;
    /* The networks that it joins; 0 for one. Each is tuned to its own state, which pulls it a little aside
     * for a sweep or two. The pulls add up: over 500 classrooms, to three standard deviations. */
    size_t parts;
    /* What finding the controls costs, in sweeps; 0 if there are none. */
    double control_cost;
    /* A chain with more ties has run away; 0 for no limit. */
    int64_t most_ties;
    /* Where data are missing: draws of the same statistics given what was observed, which take the place of
     * `observed` in the likelihood. Else NULL. It is freed with this one. */
    tw_simulator *given;
    struct tw_track *tracks[TW_CHAINS]; /* NULL unless it serves a fit: passage.h */
};

void tw_simulator_free(tw_simulator *simulator);

/* Drives one chain from one thread, reporting progress. Its calls return TW_NO_ESTIMATE, without a
 * message, if the chain runs away or the run's time is up. */
typedef struct {
    tw_simulator *simulator;
    int chain;
    tw_run *run;
    int64_t steps, unreported;
} tw_runner;

tw_status tw_runner_advance(tw_runner *runner, int64_t steps, double *statistics);

/* Runs on until it has made that many sweeps without growing much. */
tw_status tw_runner_sweep(tw_runner *runner, int sweeps, double *statistics);

/* Aims the chain, retunes it and burns it in. */
tw_status tw_runner_settle(tw_runner *runner, const double *coefficients, int64_t steps, double *statistics);

#endif
