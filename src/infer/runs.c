/* Independent runs of a process, in parallel, added up in an order that no thread affects. */
#include <string.h>

#include "infer/process.h"
#include "infer/tape.h"

/* A batch keeps its outcomes until they are added up. Its tasks are small enough to share out evenly. */
enum { MOST_IN_BATCH = 1 << 21, TASKS_WANTED = 128 };

typedef struct {
    tw_run_source *source;
    const double *coefficients; /* by part */
    bool with_scores;
    size_t size;
    size_t first, count;      /* the batch's runs */
    size_t length, stretches; /* each part's are cut into stretches, one for a task */
    double *outcomes;         /* by part, then run: statistics, then scores */
    double *information;      /* by task, with a gap that keeps tasks off one another's cache lines */
    size_t information_stride;
    tw_runs *runs;
    /* The tape has the batch's key, and then each task that ended, in any order, under the keys after it. */
    tw_tape *tape;
    uint64_t key;
    bool *played; /* by task */
} batch;

static double *outcome_at(const batch *b, size_t part, size_t run)
{
    return b->outcomes + (part * b->count + run) * 2 * b->size;
}

/* What a task fills. */
static void find_slices(const batch *b, size_t task, tw_slice out[2])
{
    const size_t first = task % b->stretches * b->length;
    const size_t runs = first + b->length < b->count ? b->length : b->count - first;
    out[0] = TW_SLICE(outcome_at(b, task / b->stretches, first), runs * 2 * b->size);
    out[1] = b->with_scores ? TW_SLICE(b->information + task * b->information_stride, b->size * b->size)
                            : (tw_slice){0};
}

static tw_status play_tasks(batch *b, size_t tasks)
{
    tw_run *run = b->source->run;
    const uint64_t asked[] = {b->source->serial, b->count, b->length, b->with_scores};
    bool found = false;
    b->tape = tw_run_out_of_time(run) ? NULL : tw_recorder_main(run->recorder);
    b->key = tw_hash(tw_hash(0, asked, sizeof asked), b->coefficients,
                     b->source->process->parts * b->size * sizeof *b->coefficients);
    TW_CHECK(tw_tape_play(b->tape, b->key, NULL, 0, &found));
    TW_CHECK(found ? TW_OK : tw_tape_keep(b->tape, b->key, NULL, 0));
    while (found) {
        uint64_t key = 0;
        tw_slice slices[2];
        TW_CHECK(tw_tape_upcoming(b->tape, &key));
        const uint64_t task = key - b->key - 1;
        if (task >= tasks) {
            break;
        }
        find_slices(b, task, slices);
        TW_CHECK(tw_tape_play(b->tape, key, slices, 2, &b->played[task]));
        TW_CHECK(tw_run_poll(run, (int64_t)(slices[0].bytes / (2 * b->size * sizeof(double)))));
    }
    return TW_OK;
}

static tw_status run_stretch(void *context, size_t task, int worker)
{
    const batch *b = context;
    if (b->played[task]) {
        return TW_OK;
    }
    tw_process *process = b->source->process;
    tw_run *run = b->source->run;
    const size_t part = task / b->stretches;
    const size_t first = task % b->stretches * b->length;
    double *information = b->with_scores ? b->information + task * b->information_stride : NULL;
    if (b->with_scores) {
        memset(information, 0, b->size * b->size * sizeof *information);
    }
    for (size_t r = first; r < first + b->length && r < b->count; r++) {
        double *outcome = outcome_at(b, part, r);
        tw_rng rng =
            tw_rng_new(run->seed, TW_PHASE_MINISTEPS, (b->source->serial + r) * process->parts + part);
        TW_CHECK(tw_run_out_of_time(run) ? TW_NO_ESTIMATE : TW_OK);
        TW_CHECK(
            process->run(process, worker, part, b->first + r, b->coefficients + part * b->size, &rng,
                         &(tw_outcome){outcome, b->with_scores ? outcome + b->size : NULL, information}));
        TW_CHECK(tw_run_poll(run, 1));
    }
    tw_slice slices[2];
    find_slices(b, task, slices);
    return tw_tape_keep(b->tape, b->key + 1 + task, slices, 2);
}

/* Welford's update, which leaves a constant with no variance at all. Spoils the outcome. */
TW_VECTORISED static void add_outcome(size_t count, size_t stride, double runs, double *restrict outcome,
                                      double *restrict means, double *restrict products)
{
    for (size_t k = 0; k < count; k++) {
        outcome[k] -= means[k];
        means[k] += outcome[k] / runs;
    }
    for (size_t a = 0; a < count; a++) {
        const double scaled = outcome[a] * (runs - 1) / runs;
        for (size_t c = 0; c < count; c++) {
            products[a * stride + c] += scaled * outcome[c];
        }
    }
}

static void count_side(tw_runs *runs, size_t place, double value, double observed)
{
    /* Sums in another order differ in their last digits. */
    const double slack = 1e-9 * (1 + (observed < 0 ? -observed : observed));
    runs->below[place] += value < observed - slack;
    runs->above[place] += value > observed + slack;
}

static void add_totals(const batch *b)
{
    const tw_process *process = b->source->process;
    for (size_t k = 0; k < b->size; k++) {
        double observed = 0;
        for (size_t part = 0; part < process->parts; part++) {
            observed += process->observed[part * b->size + k];
        }
        for (size_t r = 0; r < b->count; r++) {
            double total = 0;
            for (size_t part = 0; part < process->parts; part++) {
                const double value = outcome_at(b, part, r)[k];
                total += value;
                if (k >= process->shared) {
                    count_side(b->runs, tw_whole_place(process, part, k), value,
                               process->observed[part * b->size + k]);
                }
            }
            if (k < process->shared) {
                b->runs->totals.values[(b->first + r) * process->shared + k] = total;
                count_side(b->runs, k, total, observed);
            }
        }
    }
}

static void add_part(const batch *b, size_t part)
{
    const size_t size = b->size;
    const double *observed = b->source->process->observed + part * size;
    tw_runs *runs = b->runs;
    for (size_t r = 0; r < b->count; r++) {
        double *outcome = outcome_at(b, part, r);
        for (size_t k = 0; k < size; k++) {
            outcome[k] -= observed[k];
        }
        add_outcome(b->with_scores ? 2 * size : size, 2 * size, (double)(b->first + r + 1), outcome,
                    runs->means + part * 2 * size, runs->products + part * 4 * size * size);
    }
    for (size_t task = part * b->stretches; b->with_scores && task < (part + 1) * b->stretches; task++) {
        for (size_t cell = 0; cell < size * size; cell++) {
            runs->information[part * size * size + cell] +=
                b->information[task * b->information_stride + cell];
        }
    }
}

static tw_status run_batch(batch *b)
{
    const size_t parts = b->source->process->parts;
    tw_status status = TW_OK;
    tw_arena arena = {0};
    b->first = b->runs->runs;
    b->length = (b->count * parts + TASKS_WANTED - 1) / TASKS_WANTED;
    b->stretches = (b->count + b->length - 1) / b->length;
    b->information_stride = b->size * b->size + 8;
    TW_TRY(TW_NEW(&arena, b->outcomes, parts * b->count * 2 * b->size));
    TW_TRY(TW_NEW(&arena, b->information, b->with_scores ? parts * b->stretches * b->information_stride : 0));
    TW_TRY(TW_NEW(&arena, b->played, parts * b->stretches));
    TW_TRY(play_tasks(b, parts * b->stretches));
    status = tw_parallel(b->source->run, parts * b->stretches, run_stretch, b);
    b->source->serial += b->count;
    TW_TRY(status);
    add_totals(b);
    for (size_t part = 0; part < parts; part++) {
        add_part(b, part);
    }
    b->runs->totals.draws = b->runs->runs += b->count;
done:
    tw_arena_free(&arena);
    return status;
}

static tw_status make_room(tw_arena *arena, const tw_process *process, size_t count, tw_runs *runs)
{
    const size_t size = tw_part_size(process);
    if (runs->means == NULL) {
        TW_CHECK(TW_NEW(arena, runs->products, process->parts * 4 * size * size));
        TW_CHECK(TW_NEW(arena, runs->information, process->parts * size * size));
        TW_CHECK(TW_NEW(arena, runs->below, tw_whole_size(process)));
        TW_CHECK(TW_NEW(arena, runs->above, tw_whole_size(process)));
        TW_CHECK(TW_NEW(arena, runs->means, process->parts * 2 * size));
        runs->totals = (tw_draws){.count = process->shared, .chains = 1, .spacing = 1};
    }
    return TW_RESERVE(arena, runs->totals.values, runs->capacity, (runs->runs + count) * process->shared + 1);
}

tw_status tw_runs_extend(tw_arena *arena, tw_run_source *source, const double *coefficients, size_t count,
                         bool with_scores, tw_runs *runs)
{
    const tw_process *process = source->process;
    const size_t size = tw_part_size(process);
    const size_t most = 1 + MOST_IN_BATCH / (process->parts * 2 * size);
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    double *by_part = NULL;
    TW_TRY(make_room(arena, process, count, runs));
    TW_TRY(TW_NEW(&scratch, by_part, process->parts * size));
    for (size_t cell = 0; cell < process->parts * size; cell++) {
        by_part[cell] = coefficients[tw_whole_place(process, cell / size, cell % size)];
    }
    runs->size = size;
    batch b = {
        .source = source, .coefficients = by_part, .with_scores = with_scores, .size = size, .runs = runs};
    for (size_t left = count; left > 0; left -= b.count) {
        b.count = left < most ? left : most;
        TW_TRY(run_batch(&b));
    }
done:
    tw_arena_free(&scratch);
    return status;
}
