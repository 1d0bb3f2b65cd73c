/* Running out of memory. The linker sends the library's calloc and realloc here, and each call is made to
 * fail in a forked copy of the process, which then has only to unwind. */
#include <criterion/criterion.h>
#include <execinfo.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <tiewise/tiewise.h>
#include <unistd.h>

#include "base/index.h"
#include "base/memory.h"
#include "base/text.h"
#include "fuzz_targets.h"
#include "io/file.h"

enum { FRAMES = 32, USUAL_FRAMES = 6, STACK_SLOTS = 1 << 16, MOST_WORDS = 20 };

static struct {
    bool active, is_copy;
    bool every; /* else one allocation for each chain of its nearest callers */
    size_t tried, faults;
    uint64_t stacks[STACK_SLOTS];
} sweep; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables): calloc passes no context

static bool is_new_stack(void *const *frames, int depth)
{
    const uint64_t hash =
        tw_hash(0, frames, (size_t)(depth < USUAL_FRAMES ? depth : USUAL_FRAMES) * sizeof *frames);
    uint64_t *slot = &sweep.stacks[hash % STACK_SLOTS];
    const bool is_new = *slot != hash;
    *slot = hash;
    return is_new;
}

static bool must_fail(void)
{
    void *frames[FRAMES];
    if (!sweep.active || (!sweep.every && !is_new_stack(frames, backtrace(frames, USUAL_FRAMES)))) {
        return false;
    }
    const pid_t copy = fork();
    if (copy == 0) {
        sweep.active = false;
        sweep.is_copy = true;
        return true;
    }
    int status = -1;
    sweep.tried++;
    if (copy < 0 || waitpid(copy, &status, 0) != copy || status != 0) {
        sweep.faults++;
        backtrace_symbols_fd(frames, backtrace(frames, FRAMES), STDERR_FILENO);
    }
    return false;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return must_fail() ? NULL : __real_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

static tw_status run_and_print(const char *const *words, tw_error *err)
{
    tw_call *call = tw_call_new(words[0]);
    tw_result *result = NULL;
    const char *text = NULL;
    for (size_t k = 1; words[k] != NULL; k++) {
        if (strncmp(words[k], "--", 2) == 0) {
            tw_call_set(call, words[k] + 2, words[k + 1]);
            k++;
        } else {
            tw_call_add_argument(call, words[k]);
        }
    }
    tw_call_set(call, "threads", "1");
    if (tw_call_takes_value(call, "seed")) {
        tw_call_set(call, "seed", "1");
    }
    tw_status status = tw_call_run(call, &result);
    tw_error_set(err, "%s", tw_call_error(call));
    status = status == TW_OK ? tw_result_render(result, TW_AS_TEXT, NULL, &text) : status;
    tw_result_free(result);
    tw_call_free(call);
    return status;
}

static void fail_each_allocation(const char *const *words)
{
    const size_t held = tw_memory_held();
    tw_error err;
    sweep.faults = 0;
    sweep.active = true;
    const tw_status status = run_and_print(words, &err);
    sweep.active = false;
    if (sweep.is_copy) {
        const bool clean = status == TW_NO_MEMORY && tw_memory_held() == held;
        if (!clean) {
            (void)fprintf(stderr, "%s: status %d, %zu bytes leaked. %s\n", words[0], status,
                          tw_memory_held() - held, err.message);
        }
        _exit(!clean);
    }
    cr_expect_eq(status, TW_OK, "%s: %s", words[0], err.message);
    cr_expect_eq(sweep.faults, 0, "%s: %zu failed allocations were not clean errors", words[0], sweep.faults);
    cr_expect_eq(tw_memory_held(), held, "%s leaks", words[0]);
}

#define DATA(name) (TW_SOURCE_DIR "/tests/data/" name)

/* TIEWISE_EVERY_ALLOCATION=1 fails them all, which takes minutes. */
Test(memory, a_failed_allocation_is_an_error_and_leaks_nothing)
{
    static const char *const calls[][MOST_WORDS] = {
        {"describe", DATA("kinds")},
        {"describe", DATA("panel"), "--plot", "figure.svg", "--wave", "1"},
        {"stats", "ties.csv", "edges + nodefactor('d1') + nodecov(~log(weight))", "--nodes", "nodes.csv",
         "--blank-level", "d1"},
        {"ergm", "samplike", "edges + For(~Symmetrize(~S(~degcor, ~1:k)), k=12)", "--method", "mple"},
        {"stats", DATA("tiny.twomode"), "Proj1(~transitiveweights + B(~triangle, 'nonzero'))"},
        {"import", "full.csv", "matrix.csv", "clubs.csv", "member.csv", "--out", "draft.yaml"},
        {"import", "wide.csv", "--out", "draft.yaml"},
        {"data", "matrix.csv", "--nodes", "nodes.csv", "--drop-blank", "d1"},
        {"ergm", "flomarriage", "edges + nodecov('wealth') + kstar(2)", "--out", "fit.json"},
        {"gof", "fit.json", "--nsim", "20"},
        {"report", "fit.json", "--out", "report.html"},
        {"table", "fit.json", DATA("saved/saom.json"), "--format", "latex"},
        {"simulate", DATA("saved/saom.json"), "--nsim", "2"},
        {"saom", DATA("tiny5.waves"), "ties ~ density"},
        {"meta", DATA("saved/each.json")},
        {"check", "data.yaml", "edges + nodematch('sex')", "--target-stats", "3,1"},
        {"netdx", DATA("dynamic/format1.json"), "--nsim", "2", "--nsteps", "5"},
        {"netsim", DATA("dynamic/format1.json"), "--type", "SI", "--param", "inf.prob=0.5", "--param",
         "inf.prob.g2=0.5", "--init", "i.num.g2=1", "--init", "i.num=2", "--nsteps", "5"},
    };
    fuzz_begin();
    sweep.every = getenv("TIEWISE_EVERY_ALLOCATION") != NULL;
    for (size_t k = 0; k < TW_COUNT(calls); k++) {
        fail_each_allocation(calls[k]);
    }
    cr_log_info("%zu allocations failed", sweep.tried);
    cr_expect_gt(sweep.tried, 500);
    fuzz_end();
}

Test(memory, more_than_the_machine_has_is_refused_however_it_is_asked_for)
{
    struct sysinfo machine;
    cr_assert_eq(sysinfo(&machine), 0);
    const size_t total = (machine.totalram + machine.totalswap) * machine.mem_unit;
    const size_t piece = 1 << 22;
    cr_expect_not(tw_memory_take(total + piece));
    size_t taken = 0;
    while (taken <= total && tw_memory_take(piece)) {
        taken += piece;
    }
    cr_expect(taken > 0 && taken <= total);
    tw_arena arena = {0};
    cr_expect_null(tw_arena_alloc(&arena, total - taken + piece, 1));
    tw_memory_give_back(taken);
    cr_expect_eq(tw_memory_held(), 0);
}

static void put(const char *folder, const char *name, const char *text)
{
    char path[256];
    tw_error err;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    cr_assert_eq(tw_folder_make(folder, &err), TW_OK);
    cr_assert_eq(tw_file_write(path, text, strlen(text), &err), TW_OK);
}

Test(memory, the_room_is_the_least_that_the_machine_and_the_control_groups_allow)
{
    fuzz_begin();
    cr_expect(isinf(tw_memory_room(".", 0)));
    put("proc", "meminfo", "MemTotal: 9000 kB\nMemAvailable:   800 kB\nSwapFree: 200 kB\n");
    put("proc/self", "status", "VmRSS:\t 100 kB\n");
    cr_expect_float_eq(tw_memory_room(".", 40960), 0.97 * 1040 * 1024, 1);
    put("proc/self", "cgroup", "0::/job/step\n");
    put("sys/fs/cgroup/job/step", "memory.max", "max\n");
    put("sys/fs/cgroup/job", "memory.max", "512000\n");
    cr_expect_float_eq(tw_memory_room(".", 40960), 0.97 * 440 * 1024, 1);
    put("proc/self", "cgroup", "5:cpu:/other\n4:memory:/job\n");
    put("sys/fs/cgroup/memory/job", "memory.limit_in_bytes", "307200\n");
    cr_expect_float_eq(tw_memory_room(".", 40960), 0.97 * 240 * 1024, 1);
    fuzz_end();
}
