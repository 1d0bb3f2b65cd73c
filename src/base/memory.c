#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The system is asked once for each step of growth, so small jobs never ask. */
enum { STEP = 1 << 26, KILOBYTE = 1024 };

/* The rest is for stacks, page tables and other libraries. */
static const double USABLE = 0.97;

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): all calls share one memory
static atomic_size_t held_bytes;
static atomic_size_t cleared_bytes = STEP;
static _Thread_local bool failed;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length > 0 && length < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number after the key that starts a line; NaN if there is none. */
static double read_figure(const char *folder, const char *name, const char *key)
{
    FILE *file = open_in(folder, name);
    double figure = NAN;
    char line[256];
    while (file != NULL && isnan(figure) && fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, key, strlen(key)) == 0) {
            char *end = NULL;
            const double number = (double)strtoull(line + strlen(key), &end, 10);
            figure = end > line + strlen(key) ? number : NAN;
        }
    }
    if (file != NULL) {
        (void)fclose(file);
    }
    return figure;
}

/* A group is bound by those above it too. */
static double least_limit(const char *root, const char *mount, char *group, const char *name)
{
    double least = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *end = '\0';
        if (snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, mount, group) < PATH_MAX) {
            least = fmin(least, read_figure(folder, name, ""));
        }
    }
    return least;
}

static double group_limit(const char *root)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    double least = INFINITY;
    char line[PATH_MAX];
    while (file != NULL && fgets(line, sizeof line, file) != NULL) {
        char *version_1 = strstr(line, ":memory:");
        if (version_1 != NULL) {
            least = fmin(
                least, least_limit(root, "/memory", version_1 + strlen(":memory:"), "memory.limit_in_bytes"));
        } else if (strncmp(line, "0::", 3) == 0) {
            least = fmin(least, least_limit(root, "", line + 3, "memory.max"));
        }
    }
    if (file != NULL) {
        (void)fclose(file);
    }
    return least;
}

double tw_memory_room(const char *root, double held)
{
    const double available = KILOBYTE * (read_figure(root, "proc/meminfo", "MemAvailable:") +
                                         read_figure(root, "proc/meminfo", "SwapFree:"));
    /* What is held but not yet touched is still among the available; the rest of the resident is the host's.
     */
    const double resident = fmax(0, KILOBYTE * read_figure(root, "proc/self/status", "VmRSS:"));
    const double touched = fmin(held, resident);
    return USABLE * fmin(available + touched, group_limit(root) - (resident - touched));
}

bool tw_memory_take(size_t bytes)
{
    const size_t before = atomic_fetch_add_explicit(&held_bytes, bytes, memory_order_relaxed);
    const size_t after = before + bytes;
    if (bytes < STEP && after <= atomic_load_explicit(&cleared_bytes, memory_order_relaxed)) {
        return true;
    }
    const double room = tw_memory_room("", (double)before);
    if ((double)after > room) {
        tw_memory_give_back(bytes);
        return false;
    }
    atomic_store_explicit(&cleared_bytes, (size_t)fmin(room, (double)after + STEP), memory_order_relaxed);
    return true;
}

void tw_memory_give_back(size_t bytes)
{
    atomic_fetch_sub_explicit(&held_bytes, bytes, memory_order_relaxed);
}

size_t tw_memory_held(void)
{
    return atomic_load_explicit(&held_bytes, memory_order_relaxed);
}

void tw_memory_note_failure(void)
{
    failed = true;
}

bool tw_memory_has_failed(void)
{
    const bool noted = failed;
    failed = false;
    return noted;
}

void tw_memory_will_jump(void *array, size_t bytes)
{
    const size_t huge = (size_t)2 << 20;
    const size_t skipped = -(uintptr_t)array % huge;
    if (bytes >= skipped + huge) {
        (void)madvise((char *)array + skipped, (bytes - skipped) / huge * huge, MADV_HUGEPAGE);
    }
}
