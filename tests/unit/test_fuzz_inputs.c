/* Replays tests/fuzz: our seeds, and the inputs with which the fuzzers found a fault. */
#include <criterion/criterion.h>
#include <glob.h>
#include <string.h>

#include "base/text.h"
#include "fuzz_targets.h"
#include "io/file.h"

Test(fuzz, seeds_are_accepted_and_no_input_does_harm)
{
    tw_arena arena = {0};
    fuzz_begin();
    for (const fuzz_target *target = fuzz_targets; target->name != NULL; target++) {
        const char *pattern = NULL;
        glob_t found;
        cr_assert_eq(tw_printf(&arena, &pattern, "%s/tests/fuzz/%s/*", TW_SOURCE_DIR, target->name), TW_OK);
        cr_assert_eq(glob(pattern, 0, NULL, &found), 0, "%s", pattern);
        for (size_t k = 0; k < found.gl_pathc; k++) {
            const char *path = found.gl_pathv[k];
            char *bytes = NULL;
            size_t length = 0;
            tw_error err;
            cr_assert_eq(tw_file_read(&arena, path, &bytes, &length, &err), TW_OK, "%s", err.message);
            const bool is_bad = strncmp(tw_path_name(path), "bad-", strlen("bad-")) == 0;
            cr_expect_neq(target->run(bytes, length), is_bad, "%s", path);
        }
        globfree(&found);
    }
    fuzz_end();
    tw_arena_free(&arena);
}
