#include "commands/fit_file.h"

#include <string.h>

#include "commands/each.h"
#include "io/file.h"
#include "io/held.h"
#include "io/input.h"
#include "io/result_file.h"
#include "table/stack.h"

static tw_status check_groups(const tw_result *whole, const char *file, tw_error *err)
{
    return tw_stack_names(whole) != NULL && tw_result_get_table(whole, "groups")->rows > 0
               ? TW_OK
               : tw_fail(err, TW_BAD_INPUT, "%s is damaged: its table groups is missing or wrong.", file);
}

tw_status tw_fit_of_group(const tw_result *whole, const char *file, const char *group, tw_result **out,
                          tw_error *err)
{
    if (!tw_result_is_each(whole)) {
        return tw_fail(err, TW_BAD_INPUT, "%s was not saved with --each, so it has no group '%s'.", file,
                       group);
    }
    TW_CHECK(check_groups(whole, file, err));
    const tw_column *names = tw_stack_names(whole);
    const size_t count = tw_result_get_table(whole, "groups")->rows;
    tw_nearest nearest = {.typed = group};
    for (size_t g = 0; g < count; g++) {
        if (strcmp(names->texts[g], group) != 0) {
            tw_nearest_offer(&nearest, names->texts[g]);
            continue;
        }
        TW_CHECK(tw_result_unstack(whole, g, out));
        const char *reason = tw_result_get_text(*out, "reason");
        return reason == NULL || tw_result_get_table(*out, "coefficients") != NULL
                   ? TW_OK
                   : tw_fail(err, TW_NO_ESTIMATE, "%s has no fit of the group '%s'. %s", file, group, reason);
    }
    tw_error_set(err, "%s has no group '%s'.", file, group);
    if (!tw_suggest(err, &nearest)) {
        tw_error_append(err, " Its first is '%s'.", names->texts[0]);
    }
    return TW_BAD_INPUT;
}

static tw_status narrow(const char *file, const char *group, bool whole, tw_result **result, tw_error *err)
{
    if (group == NULL) {
        TW_CHECK(check_groups(*result, file, err));
        return whole ? TW_OK
                     : tw_fail(err, TW_BAD_INPUT,
                               "%s holds a fit for each group. Name one, as in '%s#%s', or combine them with "
                               "`tiewise meta`.",
                               file, file, tw_stack_names(*result)->texts[0]);
    }
    tw_result *all = *result;
    *result = NULL;
    const tw_status status = tw_fit_of_group(all, file, group, result, err);
    tw_result_destroy(all);
    return status;
}

static tw_status share_columns(tw_table *table, const tw_table *from)
{
    table->detail = from->detail;
    for (size_t c = 0; c < from->count; c++) {
        TW_CHECK(tw_table_share_column(table, from->columns[c]));
    }
    return TW_OK;
}

/* A fit in memory outlasts the command. Its data are most of it and are only read, so they are not copied. */
static tw_status borrow_fit(const tw_result *fit, tw_result **out)
{
    const tw_result *data = fit->data;
    tw_result bare = *fit;
    bare.data = NULL;
    TW_CHECK(tw_result_new(fit->kind, out));
    TW_CHECK(tw_result_copy(*out, &bare));
    if (data == NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_result_new(data->kind, &(*out)->data));
    for (size_t t = 0; t < data->table_count; t++) {
        tw_table *table = NULL;
        TW_CHECK(tw_result_add_table((*out)->data, data->tables[t]->name, data->tables[t]->rows, &table));
        TW_CHECK(share_columns(table, data->tables[t]));
    }
    return share_columns((*out)->data->values, data->values);
}

static tw_status open_held(const tw_held *held, tw_result **out, tw_error *err)
{
    TW_CHECK(held->kind == TW_HELD_RESULT ? TW_OK : tw_held_refuse(held, "a fit", err));
    return borrow_fit(held->result, out);
}

static tw_status read_file(const tw_request *request, const char *path, bool whole, tw_result **out,
                           tw_error *err)
{
    const char *file = NULL;
    const tw_held *held = tw_held_find(request->run, path);
    const size_t length = held != NULL ? strlen(path) : tw_path_before_part(path);
    const char *group = path[length] == '#' ? path + length + 1 : NULL;
    TW_CHECK(tw_printf(request->arena, &file, "%.*s", (int)length, path));
    TW_CHECK(tw_input_check(request->run, file, err));
    if (held != NULL && held->kind == TW_HELD_RESULT && request->group_name != NULL &&
        tw_result_is_each(held->result)) {
        return tw_fit_of_group(held->result, file, request->group_name, out, err);
    }
    TW_CHECK(held != NULL ? open_held(held, out, err) : tw_result_read(file, out, err));
    if (tw_result_is_each(*out) || group != NULL) {
        return narrow(file, group != NULL ? group : request->group_name, whole, out, err);
    }
    const char *family = strcmp((*out)->kind, "select") == 0 ? tw_result_get_text(*out, "family") : NULL;
    (*out)->kind = family != NULL ? family : (*out)->kind;
    return TW_OK;
}

tw_status tw_fit_file_read(const tw_request *request, const char *path, bool whole, tw_result **out,
                           tw_error *err)
{
    tw_status status = TW_OK;
    tw_result *result = NULL;
    if (request->held_fit != NULL && strcmp(path, TW_HELD_FIT) == 0) {
        TW_TRY(borrow_fit(request->held_fit, &result));
    } else {
        TW_TRY(read_file(request, path, whole, &result, err));
    }
    *out = result;
    result = NULL;
done:
    tw_result_destroy(result);
    return status;
}
