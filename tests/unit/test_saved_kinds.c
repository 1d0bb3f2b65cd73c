/* Results saved in a released format must go on opening. Never write these files again. */
#include <criterion/criterion.h>
#include <glob.h>
#include <string.h>
#include <tiewise/tiewise.h>

#include "base/index.h"
#include "commands/command.h"

static void check_file(const char *path, tw_index *kinds)
{
    tw_result *result = NULL;
    tw_error err = {""};
    const char *text = NULL;
    size_t number = 0;
    cr_assert_eq(tw_result_load(path, &result, &err), TW_OK, "%s", err.message);
    /* The checksum covers every cell, and the two oldest layouts have none. */
    cr_expect(!result->edited || strstr(path, "format1.json") != NULL, "%s has changed in reading", path);
    cr_expect_eq(tw_result_render(result, TW_AS_TEXT, NULL, &text), TW_OK, "%s", path);
    cr_expect(strlen(text) > 0 && strstr(text, "(null)") == NULL && strstr(text, " nan") == NULL, "%s:\n%s",
              path, text);
    cr_assert_eq(tw_index_add(kinds, result->kind, strlen(result->kind), &number), TW_OK);
    tw_result_free(result);
}

Test(saved, a_result_of_each_kind_still_opens_and_prints)
{
    tw_arena arena = {0};
    tw_index kinds = {.arena = &arena};
    glob_t found;
    cr_assert_eq(
        glob(TW_SOURCE_DIR "/tests/data/{saved/*,saved/kinds/*,*/format1}.json", GLOB_BRACE, NULL, &found),
        0);
    for (size_t k = 0; k < found.gl_pathc; k++) {
        check_file(found.gl_pathv[k], &kinds);
    }
    for (size_t c = 0; tw_command_at(c) != NULL; c++) {
        const tw_command *command = tw_command_at(c);
        /* What merge saves is of the kind of its parts. */
        const bool saves_its_kind =
            !(command->shared & (TW_SAVES_DOCUMENT | TW_SAVES_FOLDER)) && strcmp(command->name, "merge") != 0;
        cr_expect(!saves_its_kind ||
                      tw_index_find(&kinds, command->name, strlen(command->name)) != TW_NOT_FOUND,
                  "Save a small result of %s in tests/data/saved/kinds.", command->name);
    }
    globfree(&found);
    tw_arena_free(&arena);
}
