#include "commands/snapshot_file.h"

#include <string.h>
#include <tiewise/tiewise.h>

#include "base/index.h"
#include "io/file.h"
#include "io/result_file.h"

enum { SNAPSHOT_FORMAT = 1 };

tw_status tw_snapshot_refuse(const char *path, const char *remedy, tw_error *err)
{
    return tw_fail(err, TW_BAD_INPUT, "%s is damaged, edited or renamed: it is not as tiewise saved it. %s",
                   path, remedy);
}

tw_status tw_snapshot_read(const char *path, const char *kind, const char *remedy, tw_result **out,
                           tw_error *err)
{
    const tw_status status = tw_result_read(path, out, err);
    if (status == TW_BAD_INPUT) {
        tw_error_append(err, "\n%s", remedy);
    }
    TW_CHECK(status);
    const double format = tw_result_get_number(*out, "snapshot_format");
    if (format > SNAPSHOT_FORMAT) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s was saved by a newer tiewise, in the snapshot format %g. Upgrade to use it.", path,
                       format);
    }
    const bool whole = strcmp((*out)->kind, kind) == 0 && format == SNAPSHOT_FORMAT && !(*out)->edited;
    return whole ? TW_OK : tw_snapshot_refuse(path, remedy, err);
}

tw_status tw_snapshot_stamp(tw_result *snapshot)
{
    TW_CHECK(tw_result_add_number(snapshot, "snapshot_format", TW_INTEGER, SNAPSHOT_FORMAT));
    return tw_result_add_text(snapshot, "version", TW_VERSION);
}

tw_status tw_snapshot_write(tw_result *snapshot, const char *path, const char *remedy, tw_error *err)
{
    tw_text json = {.arena = &snapshot->arena};
    const char *bytes = NULL;
    TW_CHECK(tw_result_to_saved_json(snapshot, false, &json));
    TW_CHECK(tw_text_finish(&json, &bytes));
    if (json.length > TW_MOST_FILE_BYTES) {
        return tw_fail(err, TW_BAD_INPUT, "%s would be over the limit of 2 GB. %s", path, remedy);
    }
    return tw_file_write(path, bytes, json.length, err);
}

bool tw_snapshot_has_text(const tw_result *snapshot, const char *name, const char *wanted)
{
    const char *text = tw_result_get_text(snapshot, name);
    return text != NULL && wanted != NULL && strcmp(text, wanted) == 0;
}

uint64_t tw_fingerprint_text(uint64_t hash, const char *text)
{
    return tw_hash(hash, text != NULL ? text : "", text != NULL ? strlen(text) + 1 : 0);
}

uint64_t tw_fingerprint_number(uint64_t hash, double number)
{
    return tw_fingerprint_text(hash, tw_number_exact(number + 0.0).text);
}

uint64_t tw_fingerprint_numbers(uint64_t hash, const double *numbers, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        hash = tw_fingerprint_number(hash, numbers[k]);
    }
    return tw_fingerprint_number(hash, (double)count);
}
