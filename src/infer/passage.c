#include "infer/passage.h"

#include <math.h>
#include <string.h>

#include "infer/tape.h"

/* A chain is renewed once it has added a quarter to its steps, but no sooner and no later than these allow:
 * in steps, which are some milliseconds and some seconds; and in multiples of its bulk. */
static const double SOONEST = 0x1p18, LATEST = 0x1p26;
static const double SOONEST_BULKS = 16, LATEST_BULKS = 32;

struct tw_track {
    tw_tape *tape;
    double *coefficients;
    int64_t steps, renewed_at; /* with as many as controls cost */
    bool exhausted;            /* its tape has ended without a state to go on from */
};

typedef struct {
    int64_t status, steps;
} outcome;

tw_status tw_tracks_begin(tw_arena *arena, tw_simulator *simulator, tw_run *run)
{
    for (; simulator != NULL; simulator = simulator->given) {
        for (int chain = 0; chain < TW_CHAINS; chain++) {
            TW_CHECK(TW_NEW_LINES(arena, simulator->tracks[chain], 1));
            TW_CHECK(TW_NEW(arena, simulator->tracks[chain]->coefficients, simulator->count));
            TW_CHECK(tw_recorder_add_tape(run->recorder, &simulator->tracks[chain]->tape));
        }
    }
    return TW_OK;
}

tw_status tw_tracks_end(tw_simulator *simulator, const tw_run *run, tw_status status)
{
    const bool complete = (status == TW_OK || status == TW_NO_ESTIMATE) && !tw_run_out_of_time(run);
    for (; simulator != NULL; simulator = simulator->given) {
        for (int chain = 0; chain < TW_CHAINS && simulator->tracks[chain] != NULL; chain++) {
            TW_CHECK(tw_tape_end(simulator->tracks[chain]->tape, complete));
        }
    }
    return status;
}

/* Counts the passage's work, and says whether a renewal follows it. */
static bool calls_for_renewal(struct tw_track *track, const tw_simulator *simulator,
                              const tw_passage *passage, outcome seen)
{
    const double bulk = (double)simulator->bulk;
    const double interval = fmin(fmax((double)track->renewed_at / 4, fmax(SOONEST, SOONEST_BULKS * bulk)),
                                 fmax(LATEST, LATEST_BULKS * bulk));
    track->steps += seen.steps;
    track->steps +=
        passage->controls != NULL ? (int64_t)(simulator->control_cost * (double)simulator->sweep) : 0;
    const bool due = seen.status == TW_OK && (double)(track->steps - track->renewed_at) >= interval;
    track->renewed_at = due ? track->steps : track->renewed_at;
    return due;
}

static tw_status rebuild(const tw_runner *runner, const struct tw_track *track, tw_slice state)
{
    const uint64_t stream = (uint64_t)track->steps * TW_CHAINS + (uint64_t)runner->chain;
    return runner->simulator->type->unpack(runner->simulator, runner->chain, track->coefficients, stream,
                                           &state);
}

static tw_status renew(const tw_runner *runner, const struct tw_track *track)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_text state = {.arena = &arena};
    TW_TRY(runner->simulator->type->pack(runner->simulator, runner->chain, &state));
    TW_TRY(rebuild(runner, track, (tw_slice){state.bytes, state.length}));
    TW_TRY(tw_tape_mark(track->tape, &state));
done:
    tw_arena_free(&arena);
    return status;
}

static tw_status restore(const tw_runner *runner, struct tw_track *track)
{
    tw_arena arena = {0};
    const tw_slice state = tw_tape_take_state(track->tape, &arena);
    track->exhausted = state.bytes == 0;
    const tw_status status = track->exhausted ? TW_OK : rebuild(runner, track, state);
    tw_arena_free(&arena);
    return status == TW_BAD_INPUT ? tw_tape_diverge(track->tape) : status;
}

static uint64_t key_of(const tw_passage *passage, size_t count)
{
    return tw_hash((uint64_t)passage->steps,
                   passage->coefficients != NULL ? passage->coefficients : &(double){0},
                   passage->coefficients != NULL ? count * sizeof *passage->coefficients : 0);
}

tw_status tw_runner_pass(tw_runner *runner, const tw_passage *passage)
{
    const size_t count = runner->simulator->count;
    struct tw_track *track = runner->simulator->tracks[runner->chain];
    if (track == NULL) {
        return passage->run(passage, runner);
    }
    /* Once the time is up, a fit takes turns that it would not have taken. */
    TW_CHECK(tw_run_out_of_time(runner->run) ? TW_NO_ESTIMATE : TW_OK);
    if (passage->coefficients != NULL) {
        memcpy(track->coefficients, passage->coefficients, count * sizeof *track->coefficients);
    }
    outcome seen = {0};
    const uint64_t key = key_of(passage, count);
    const tw_slice slices[] = {
        TW_SLICE(&seen, 1), TW_SLICE(passage->statistics, passage->statistics != NULL ? count : 0),
        TW_SLICE(passage->controls, passage->controls != NULL ? TW_CONTROLS_EACH * count : 0)};
    bool found = false;
    TW_CHECK(tw_tape_play(track->tape, key, slices, TW_COUNT(slices), &found));
    if (found) {
        (void)calls_for_renewal(track, runner->simulator, passage, seen);
        TW_CHECK(tw_tape_has_more(track->tape) ? TW_OK : restore(runner, track));
        TW_CHECK(tw_run_poll(runner->run, seen.steps));
        return seen.status == TW_OK ? TW_OK : TW_NO_ESTIMATE;
    }
    TW_CHECK(track->exhausted ? tw_tape_diverge(track->tape) : TW_OK);
    const int64_t before = runner->steps;
    const tw_status status = passage->run(passage, runner);
    if (status != TW_OK && (status != TW_NO_ESTIMATE || tw_run_out_of_time(runner->run))) {
        return status;
    }
    seen = (outcome){status, runner->steps - before};
    tw_tape_add(track->tape, key, slices, TW_COUNT(slices));
    return calls_for_renewal(track, runner->simulator, passage, seen) ? renew(runner, track) : status;
}
