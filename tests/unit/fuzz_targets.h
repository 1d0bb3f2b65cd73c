/* Each target gives any bytes to one of our parsers, and aborts if a promise is broken.
 * libFuzzer drives them (scripts/fuzz), and the unit tests replay the inputs in tests/fuzz. */
#ifndef TW_TESTS_FUZZ_TARGETS_H
#define TW_TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    /* The bytes are followed by a NUL. Returns whether they were accepted. */
    bool (*run)(const char *bytes, size_t length);
} fuzz_target;

/* Ends with {0}. */
extern const fuzz_target fuzz_targets[];

/* Makes a scratch folder the working one, and removes it. */
void fuzz_begin(void);
void fuzz_end(void);

#endif
