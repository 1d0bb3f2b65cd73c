/* A reel is a head, its entries, the state after them, and a hash of all that. An entry is a label and its
 * slices. All are as memory holds them. */
#include "infer/tape.h"

#include <math.h>
#include <string.h>

enum {
    /* Entries fill a reel at this size, and a larger state is saved at once. So memory holds little. */
    REEL_BYTES = 1 << 21,
    /* However slow the disk, savings are this many times further apart than they take. */
    WORK_FOR_A_SAVING = 50,
};

typedef struct {
    uint64_t lineage, entry_bytes;
} head;

typedef struct {
    uint64_t key, bytes;
} label;

struct tw_tape {
    tw_recorder *recorder;
    tw_tape *older;
    size_t number, reel;
    uint64_t lineage; /* takes in the reels before this one */
    bool sought;      /* the shelf has been asked for this reel */
    tw_slice to_play;
    tw_text unmarked;
    tw_arena unmarked_arena;
    /* While any thread records, the recorder's lock guards the rest. */
    tw_text entries;
    tw_slice state;
    tw_arena entries_arena, state_arena;
    bool unsaved, ended;
};

struct tw_recorder {
    const tw_shelf *shelf;
    double *coefficients;
    size_t count;
    tw_tape *main, *newest;
    pthread_mutex_t lock; /* guards the rest */
    double due;
    bool marked, announced, diverged; /* announced: the coefficients have been saved */
    tw_status failure;                /* the shelf's first */
    tw_error error;
    tw_arena arena;
};

bool tw_reel_is_whole(tw_slice bytes)
{
    uint64_t sum = 0;
    if (bytes.bytes < sizeof(head) + sizeof sum) {
        return false;
    }
    memcpy(&sum, (char *)bytes.at + bytes.bytes - sizeof sum, sizeof sum);
    return sum == tw_hash(0, bytes.at, bytes.bytes - sizeof sum);
}

static void empty(tw_text *text)
{
    tw_arena_free(text->arena);
    *text = (tw_text){.arena = text->arena};
}

static void drop_state(tw_tape *tape)
{
    tw_arena_free(&tape->state_arena);
    tape->state = (tw_slice){0};
}

static void turn_reel_if_full(tw_tape *tape)
{
    if (tape->entries.length >= REEL_BYTES) {
        tape->lineage = tw_hash(tape->lineage, tape->entries.bytes, tape->entries.length);
        tape->reel++;
        empty(&tape->entries);
    }
}

/* With the lock. */
static tw_status note_failure(tw_recorder *self, tw_status status, const tw_error *problem)
{
    if (status != TW_OK && self->failure == TW_OK) {
        self->failure = status;
        self->error = *problem;
    }
    /* To a fit, bad input means its own, and some would go on. */
    return status == TW_BAD_INPUT ? TW_FAILED : status;
}

static tw_status take_reel(tw_tape *tape, tw_slice reel, tw_arena *arena)
{
    head found;
    memcpy(&found, reel.at, sizeof found);
    const size_t rest = reel.bytes - sizeof found - sizeof(uint64_t);
    char *entries = (char *)reel.at + sizeof found;
    if (found.lineage != tape->lineage || found.entry_bytes > rest) {
        return TW_OK;
    }
    drop_state(tape);
    tw_arena_adopt(&tape->state_arena, arena);
    tape->to_play = (tw_slice){entries, found.entry_bytes};
    tape->state = (tw_slice){entries + found.entry_bytes, rest - found.entry_bytes};
    tw_text_add_bytes(&tape->entries, entries, found.entry_bytes);
    return tape->entries.failed ? TW_NO_MEMORY : TW_OK;
}

static tw_status seek_reel(tw_tape *tape)
{
    tw_recorder *recorder = tape->recorder;
    tw_arena arena = {0};
    tw_slice reel = {0};
    tw_error problem = {""};
    tape->sought = true;
    tw_status status =
        recorder->shelf->load(recorder->shelf, tape->number, tape->reel, &arena, &reel, &problem);
    pthread_mutex_lock(&recorder->lock);
    status = note_failure(recorder, status, &problem);
    status = status == TW_OK && tw_reel_is_whole(reel) ? take_reel(tape, reel, &arena) : status;
    pthread_mutex_unlock(&recorder->lock);
    tw_arena_free(&arena);
    return status;
}

static tw_status save_reel(tw_tape *tape, tw_error *err)
{
    const tw_shelf *shelf = tape->recorder->shelf;
    const head own = {tape->lineage, tape->entries.length};
    tw_arena arena = {0};
    tw_text reel = {.arena = &arena};
    uint64_t sum = 0;
    TW_CHECK(TW_RESERVE(&arena, reel.bytes, reel.capacity,
                        sizeof own + own.entry_bytes + tape->state.bytes + sizeof sum + 1));
    tw_text_add_bytes(&reel, (const char *)&own, sizeof own);
    tw_text_add_bytes(&reel, tape->entries.bytes, tape->entries.length);
    tw_text_add_bytes(&reel, tape->state.at, tape->state.bytes);
    drop_state(tape);
    tape->unsaved = false;
    sum = tw_hash(0, reel.bytes, reel.length);
    tw_text_add_bytes(&reel, (const char *)&sum, sizeof sum);
    const tw_status status =
        shelf->save(shelf, tape->number, tape->reel, (tw_slice){reel.bytes, reel.length}, err);
    tw_arena_free(&arena);
    turn_reel_if_full(tape);
    if (tape->ended) {
        empty(&tape->entries);
    }
    return status;
}

static tw_status save_all(tw_recorder *self, tw_error *err)
{
    const double start = tw_seconds();
    for (tw_tape *tape = self->newest; tape != NULL; tape = tape->older) {
        TW_CHECK(tape->unsaved ? save_reel(tape, err) : TW_OK);
    }
    TW_CHECK(self->shelf->save_coefficients(self->shelf, self->coefficients, err));
    self->announced = true;
    const double now = tw_seconds();
    self->due = now + fmax(self->shelf->every, WORK_FOR_A_SAVING * (now - start));
    return TW_OK;
}

/* With the lock. */
static tw_status mark(tw_tape *tape, tw_text *state)
{
    tw_recorder *recorder = tape->recorder;
    tw_error problem;
    problem.message[0] = '\0';
    /* Without its state, the reel in hand would pass for a whole one. */
    tape->unsaved = false;
    drop_state(tape);
    tw_text_add_bytes(&tape->entries, tape->unmarked.bytes, tape->unmarked.length);
    TW_CHECK(tape->unmarked.failed || tape->entries.failed ? TW_NO_MEMORY : TW_OK);
    tape->unmarked.length = 0;
    if (state != NULL) {
        tw_arena_adopt(&tape->state_arena, state->arena);
        tape->state = (tw_slice){state->bytes, state->length};
    }
    tape->unsaved = recorder->marked = true;
    const bool large = tape->entries.length >= REEL_BYTES || tape->state.bytes >= REEL_BYTES;
    tw_status status = large ? save_reel(tape, &problem) : TW_OK;
    if (status == TW_OK && (tw_seconds() >= recorder->due || (large && !recorder->announced))) {
        status = save_all(recorder, &problem);
    }
    return note_failure(recorder, status, &problem);
}

tw_status tw_tape_mark(tw_tape *tape, tw_text *state)
{
    if (tape == NULL || (tape->unmarked.length == 0 && !tape->unmarked.failed)) {
        return TW_OK;
    }
    pthread_mutex_lock(&tape->recorder->lock);
    const tw_status status = mark(tape, state);
    pthread_mutex_unlock(&tape->recorder->lock);
    empty(&tape->unmarked);
    return status;
}

tw_status tw_tape_end(tw_tape *tape, bool complete)
{
    TW_CHECK(complete ? tw_tape_mark(tape, NULL) : TW_OK);
    if (tape != NULL) {
        tape->ended = true;
        empty(&tape->unmarked);
    }
    if (tape != NULL && !tape->unsaved) {
        empty(&tape->entries);
        drop_state(tape);
    }
    return TW_OK;
}

static uint64_t total_bytes(const tw_slice *slices, size_t count)
{
    uint64_t bytes = 0;
    for (size_t s = 0; s < count; s++) {
        bytes += slices[s].bytes;
    }
    return bytes;
}

void tw_tape_add(tw_tape *tape, uint64_t key, const tw_slice *slices, size_t count)
{
    if (tape == NULL) {
        return;
    }
    const label own = {key, total_bytes(slices, count)};
    tw_text_add_bytes(&tape->unmarked, (const char *)&own, sizeof own);
    for (size_t s = 0; s < count; s++) {
        tw_text_add_bytes(&tape->unmarked, slices[s].at, slices[s].bytes);
    }
}

tw_status tw_tape_keep(tw_tape *tape, uint64_t key, const tw_slice *slices, size_t count)
{
    if (tape == NULL || tape->to_play.bytes > 0) {
        return TW_OK;
    }
    pthread_mutex_lock(&tape->recorder->lock);
    tw_tape_add(tape, key, slices, count);
    const tw_status status = mark(tape, NULL);
    pthread_mutex_unlock(&tape->recorder->lock);
    return status;
}

tw_status tw_tape_diverge(tw_tape *tape)
{
    pthread_mutex_lock(&tape->recorder->lock);
    tape->recorder->diverged = true;
    pthread_mutex_unlock(&tape->recorder->lock);
    return TW_FAILED;
}

static tw_status read_label(tw_tape *tape, label *out)
{
    *out = (label){0};
    TW_CHECK(tape == NULL || tape->sought ? TW_OK : seek_reel(tape));
    if (tape == NULL || tape->to_play.bytes == 0) {
        return TW_OK;
    }
    TW_CHECK(tape->to_play.bytes >= sizeof *out ? TW_OK : tw_tape_diverge(tape));
    memcpy(out, tape->to_play.at, sizeof *out);
    return out->bytes <= tape->to_play.bytes - sizeof *out ? TW_OK : tw_tape_diverge(tape);
}

tw_status tw_tape_upcoming(tw_tape *tape, uint64_t *key)
{
    label next;
    const tw_status status = read_label(tape, &next);
    *key = next.key;
    return status;
}

tw_status tw_tape_play(tw_tape *tape, uint64_t key, const tw_slice *slices, size_t count, bool *found)
{
    label next;
    TW_CHECK(read_label(tape, &next));
    *found = tape != NULL && tape->to_play.bytes > 0;
    if (!*found) {
        return TW_OK;
    }
    if (next.key != key || next.bytes != total_bytes(slices, count)) {
        return tw_tape_diverge(tape);
    }
    char *at = (char *)tape->to_play.at + sizeof next;
    for (size_t s = 0; s < count; at += slices[s++].bytes) {
        if (slices[s].bytes > 0) {
            memcpy(slices[s].at, at, slices[s].bytes);
        }
    }
    tape->to_play = (tw_slice){at, tape->to_play.bytes - sizeof next - next.bytes};
    if (tape->to_play.bytes > 0 || tape->entries.length < REEL_BYTES) {
        return TW_OK;
    }
    turn_reel_if_full(tape);
    return seek_reel(tape);
}

bool tw_tape_has_more(const tw_tape *tape)
{
    return tape->to_play.bytes > 0;
}

tw_slice tw_tape_take_state(tw_tape *tape, tw_arena *arena)
{
    const tw_slice state = tape->state;
    tw_arena_adopt(arena, &tape->state_arena);
    tape->state = (tw_slice){0};
    return state;
}

tw_status tw_work_once(tw_run *run, uint64_t key, const tw_slice *slices, size_t count,
                       tw_status (*work)(void *context), void *context)
{
    const uint64_t failed = ~key;
    /* Once the time is up, a fit takes turns that it would not have taken. */
    tw_tape *tape = tw_run_out_of_time(run) ? NULL : tw_recorder_main(run->recorder);
    uint64_t upcoming = 0;
    bool found = false;
    TW_CHECK(tw_tape_upcoming(tape, &upcoming));
    TW_CHECK(tw_tape_play(tape, upcoming == failed ? failed : key, slices, upcoming == failed ? 0 : count,
                          &found));
    if (found) {
        return upcoming == failed ? work(context) : TW_OK;
    }
    const tw_status status = work(context);
    if (status == TW_NO_ESTIMATE && !tw_run_out_of_time(run)) {
        TW_CHECK(tw_tape_keep(tape, failed, NULL, 0));
    }
    return status == TW_OK ? tw_tape_keep(tape, key, slices, count) : status;
}

tw_status tw_recorder_add_tape(tw_recorder *recorder, tw_tape **out)
{
    tw_tape *tape = NULL;
    if (recorder != NULL) {
        TW_CHECK(TW_NEW_LINES(&recorder->arena, tape, 1));
        *tape = (tw_tape){.recorder = recorder,
                          .older = recorder->newest,
                          .number = recorder->newest != NULL ? recorder->newest->number + 1 : 0,
                          .unmarked.arena = &tape->unmarked_arena,
                          .entries.arena = &tape->entries_arena};
        tape->lineage = tw_hash(recorder->shelf->lineage, &tape->number, sizeof tape->number);
        recorder->newest = tape;
    }
    *out = tape;
    return TW_OK;
}

tw_tape *tw_recorder_main(tw_recorder *recorder)
{
    return recorder != NULL ? recorder->main : NULL;
}

void tw_recorder_note(tw_recorder *recorder, size_t first, size_t count, const double *coefficients)
{
    if (recorder != NULL && first + count <= recorder->count) {
        memcpy(recorder->coefficients + first, coefficients, count * sizeof *coefficients);
    }
}

tw_status tw_recorder_new(const tw_shelf *shelf, double *coefficients, size_t count, tw_recorder **out)
{
    tw_arena arena = {0};
    tw_recorder *self = NULL;
    TW_CHECK(TW_NEW(&arena, self, 1));
    *self = (tw_recorder){.shelf = shelf,
                          .count = count,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .due = tw_seconds() + shelf->every,
                          .arena = arena};
    self->coefficients = coefficients;
    const tw_status status = tw_recorder_add_tape(self, &self->main);
    if (status != TW_OK) {
        tw_arena_free(&self->arena);
        return status;
    }
    *out = self;
    return TW_OK;
}

tw_status tw_recorder_close(tw_recorder *recorder, tw_status status, tw_recording *out, tw_error *err)
{
    *out = (tw_recording){0};
    if (recorder == NULL) {
        return status;
    }
    out->advanced = recorder->marked;
    out->diverged = recorder->diverged && status == TW_FAILED && recorder->failure == TW_OK;
    if (out->advanced && !out->diverged && recorder->failure == TW_OK) {
        recorder->failure = save_all(recorder, &recorder->error);
    }
    if (recorder->failure != TW_OK) {
        status = recorder->failure;
        *err = recorder->error;
    }
    for (tw_tape *tape = recorder->newest; tape != NULL; tape = tape->older) {
        tw_arena_free(&tape->unmarked_arena);
        tw_arena_free(&tape->entries_arena);
        tw_arena_free(&tape->state_arena);
    }
    pthread_mutex_destroy(&recorder->lock);
    tw_arena_free(&recorder->arena);
    return status;
}
