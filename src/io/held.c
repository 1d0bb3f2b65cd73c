#include "io/held.h"

#include <string.h>

#include "io/data_write.h"
#include "io/result_file.h"

static tw_held *find(const tw_run *run, const char *name, bool output)
{
    tw_held *held = run->held;
    while (held != NULL && ((held->kind == TW_HELD_FOLDER) != output || strcmp(held->name, name) != 0)) {
        held = held->next;
    }
    return held;
}

const tw_held *tw_held_find(const tw_run *run, const char *name)
{
    return find(run, name, false);
}

static bool is_data(const tw_held *held)
{
    return held->kind == TW_HELD_RESULT && strcmp(held->result->kind, "data") == 0;
}

tw_status tw_held_refuse(const tw_held *held, const char *wanted, tw_error *err)
{
    static const char *const WORDS[] = {[TW_HELD_RESULT] = "a result of ", [TW_HELD_MANIFEST] = "a manifest",
                                        [TW_HELD_TABLE] = "a table",       [TW_HELD_MATRIX] = "a matrix",
                                        [TW_HELD_TIES] = "a list of ties", [TW_HELD_SHEET] = "a graph file",
                                        [TW_HELD_FUNCTION] = "a function"};
    const bool result = held->kind == TW_HELD_RESULT && !is_data(held);
    return tw_fail(err, TW_BAD_INPUT, "'%s' is %s%s, but %s is needed here.", held->name,
                   is_data(held) ? "a data set" : WORDS[held->kind], result ? held->result->kind : "",
                   wanted);
}

bool tw_names_result(const tw_run *run, const char *name)
{
    const tw_held *held = tw_held_find(run, name);
    return held != NULL
               ? held->kind == TW_HELD_RESULT && !is_data(held) && strcmp(held->result->kind, "import") != 0
               : tw_is_result_file(name);
}

bool tw_output_is_kept(const tw_run *run, const char *folder)
{
    return find(run, folder, true) != NULL;
}

tw_status tw_output_check_folder(const tw_run *run, const char *folder, tw_error *err)
{
    return tw_output_is_kept(run, folder) ? TW_OK : tw_data_check_folder(folder, err);
}

tw_status tw_output_data(const tw_run *run, const char *folder, const tw_data *data, tw_error *err)
{
    tw_held *kept = find(run, folder, true);
    if (kept == NULL) {
        return tw_data_write(folder, data, TW_FORMAT_TEXT, err);
    }
    tw_result_destroy(kept->written);
    kept->written = NULL;
    return tw_data_pack(data, &kept->written);
}
