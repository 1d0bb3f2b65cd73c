/* libFuzzer's entry to the target that TIEWISE_FUZZ names. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../unit/fuzz_targets.h"

static const fuzz_target *start(void)
{
    const char *name = getenv("TIEWISE_FUZZ");
    for (const fuzz_target *target = fuzz_targets; name != NULL && target->name != NULL; target++) {
        if (strcmp(target->name, name) == 0 && atexit(fuzz_end) == 0) {
            fuzz_begin();
            return target;
        }
    }
    (void)fputs("Set TIEWISE_FUZZ to the name of a folder in tests/fuzz.\n", stderr);
    exit(EXIT_FAILURE);
}

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const fuzz_target *target;
    target = target != NULL ? target : start();
    char *text = calloc(length + 1, 1);
    if (text != NULL) {
        target->run(memcpy(text, bytes, length), length);
    }
    free(text);
    return 0;
}
