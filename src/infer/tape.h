/* What lets a fit that was stopped go on, with the result that it would have had.
 *
 * A fit is a function of its data, settings and seed, and nearly all of its time goes on simulation. So what
 * each piece of simulation returned is put on a tape, and the next call plays the tapes back while the
 * solvers run as they always do. Each entry has a key for what was asked. Another build may ask for something
 * else: the tapes are then of no use, and the fit starts again from the coefficients that were last noted. */
#ifndef TW_INFER_TAPE_H
#define TW_INFER_TAPE_H

#include "base/index.h"
#include "base/run.h"
#include "base/slice.h"
#include "base/text.h"

/* Where the tapes are kept. A tape is cut into reels, so that memory holds only its last. */
typedef struct tw_shelf tw_shelf;
struct tw_shelf {
    /* Leaves `out` empty if there is no such reel. Different threads may call it at once. */
    tw_status (*load)(const tw_shelf *self, size_t tape, size_t reel, tw_arena *arena, tw_slice *out,
                      tw_error *err);
    tw_status (*save)(const tw_shelf *self, size_t tape, size_t reel, tw_slice bytes, tw_error *err);
    tw_status (*save_coefficients)(const tw_shelf *self, const double *coefficients, tw_error *err);
    uint64_t lineage; /* of the fit: reels with another are passed over */
    double every;     /* seconds between savings */
};

/* The tapes of one fit. The functions that take a recorder or a tape do nothing if it is NULL. */
typedef struct tw_recorder tw_recorder;
typedef struct tw_tape tw_tape;

/* It keeps the coefficients up to date, in the caller's array. */
tw_status tw_recorder_new(const tw_shelf *shelf, double *coefficients, size_t count, tw_recorder **out);

typedef struct {
    bool advanced; /* the tapes have grown */
    bool diverged; /* the fit stopped because they do not match it */
} tw_recording;

/* Saves what is left, and frees it. Takes the fit's status and returns the call's, with the shelf's message
 * if that is what failed. */
tw_status tw_recorder_close(tw_recorder *recorder, tw_status status, tw_recording *out, tw_error *err);

/* The latest of `count` coefficients from `first` on, in the terms in which a user would give a start. */
void tw_recorder_note(tw_recorder *recorder, size_t first, size_t count, const double *coefficients);

/* The tape for work that leaves no state behind; and a new one. Only for the fit's own thread. */
tw_tape *tw_recorder_main(tw_recorder *recorder);
tw_status tw_recorder_add_tape(tw_recorder *recorder, tw_tape **out);

/* The key of the entry that would be played next; 0 if there is none. */
tw_status tw_tape_upcoming(tw_tape *tape, uint64_t *key);

/* Fills the slices from the next entry, if there is one. It fails if that has another key or size. */
tw_status tw_tape_play(tw_tape *tape, uint64_t key, const tw_slice *slices, size_t count, bool *found);

/* After an entry has been played. If it was the last, the state that was marked after it can be taken into an
 * arena. */
bool tw_tape_has_more(const tw_tape *tape);
tw_slice tw_tape_take_state(tw_tape *tape, tw_arena *arena);

/* Says that the fit has asked for more than the tape can give, and returns the status to stop with. */
tw_status tw_tape_diverge(tw_tape *tape);

/* Adds an entry, which is saved only once a mark follows it. */
void tw_tape_add(tw_tape *tape, uint64_t key, const tw_slice *slices, size_t count);
/* A point from which work can go on, given that state, whose arena it takes over. It may be NULL. */
tw_status tw_tape_mark(tw_tape *tape, tw_text *state);
/* Nothing more will be added. If nothing more would ever be asked either, all its entries are saved. */
tw_status tw_tape_end(tw_tape *tape, bool complete);

/* An entry and a mark without state, from any thread. Does nothing while entries are left to play. */
tw_status tw_tape_keep(tw_tape *tape, uint64_t key, const tw_slice *slices, size_t count);

/* Does work that only fills the slices, unless the run's main tape has them. Work that failed is done again,
 * for its message. */
tw_status tw_work_once(tw_run *run, uint64_t key, const tw_slice *slices, size_t count,
                       tw_status (*work)(void *context), void *context);

/* Whether bytes are those of a reel, of this or any other version, as it was saved. */
bool tw_reel_is_whole(tw_slice bytes);

#endif
