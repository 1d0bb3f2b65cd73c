/* Times jobs of paths.py through the C API. It takes what paths_python.py does. */
#include <stdio.h>
#include <string.h>
#include <tiewise/tiewise.h>
#include <time.h>

enum { MOST_HELD = 4 };

/* A data set or a fit, read before the clock starts. NULL for any other word. */
static tw_result *open_word(const char *word, const char *folder)
{
    tw_result *result = NULL;
    tw_error err;
    const char *ending = strrchr(word, '.');
    if (strcmp(word, folder) == 0) {
        tw_call *call = tw_call_new("data");
        tw_call_add_argument(call, folder);
        tw_call_run(call, &result);
        tw_call_free(call);
    } else if (ending != NULL && strcmp(ending, ".json") == 0) {
        tw_result_load(word, &result, &err);
    }
    return result;
}

static tw_status time_job(char *words, const char *folder)
{
    const char *job = strsep(&words, "\t");
    const char *table = NULL;
    tw_call *call = tw_call_new(strsep(&words, "\t"));
    tw_result *held[MOST_HELD] = {0};
    tw_result *result = NULL;
    for (size_t count = 0; words != NULL && count < MOST_HELD;) {
        char *word = strsep(&words, "\t");
        if (strncmp(word, "--", 2) == 0) {
            const char *name = strsep(&word, "=") + 2;
            table = strcmp(name, "csv") == 0 ? word : table;
            tw_call_set(call, name, word);
            continue;
        }
        tw_call_add_argument(call, word);
        held[count] = open_word(word, folder);
        if (held[count] != NULL) {
            tw_call_hold_result(call, word, held[count++]);
        }
    }
    tw_call_set_number(call, "threads", 1);
    const clock_t start = clock();
    tw_status status = tw_call_run(call, &result);
    const char *text = NULL;
    if (status == TW_OK && table != NULL) {
        status = tw_result_render(result, TW_AS_CSV, table, &text);
    }
    if (status == TW_OK) {
        (void)printf("%s %g\n", job, (double)(clock() - start) / CLOCKS_PER_SEC);
    } else {
        (void)fprintf(stderr, "%s: %s\n", job, tw_call_error(call));
    }
    tw_result_free(result);
    tw_call_free(call);
    for (size_t k = 0; k < MOST_HELD; k++) {
        tw_result_free(held[k]);
    }
    return status;
}

int main(int count, char **arguments)
{
    tw_status status = TW_OK;
    for (int k = 3; k < count && status == TW_OK; k++) {
        status = time_job(arguments[k], arguments[2]);
    }
    return (int)status;
}
