/* The files that a call writes: --out, FILE.unconverged and --plot. */
#include <string.h>

#include "commands/call.h"
#include "io/file.h"
#include "io/input.h"
#include "io/result_file.h"
#include "report/figure.h"

/* The readers check the files that they come to through others. */
static tw_status check_named_inputs(const tw_call *call, const tw_run *run, tw_error *err)
{
    for (size_t k = 0; k < call->arguments.count; k++) {
        TW_CHECK(tw_input_check(run, call->arguments.items[k], err));
    }
    for (size_t k = 0; k < call->option_count; k++) {
        const char *value = call->options[k].option->value;
        const bool names_file = value != NULL && (strcmp(value, "FILE") == 0 || strcmp(value, "FIT") == 0);
        if (names_file && call->options[k].group != TW_GROUP_FILES && call->typed[k] != NULL) {
            TW_CHECK(tw_input_check(run, call->typed[k], err));
        }
    }
    return TW_OK;
}

/* Neither file need exist yet. */
static tw_status check_distinct(tw_arena *arena, const char *out, const char *plot, tw_error *err)
{
    const char *out_folder = NULL;
    const char *plot_folder = NULL;
    TW_CHECK(tw_path_beside(arena, out, ".", &out_folder));
    TW_CHECK(tw_path_beside(arena, plot, ".", &plot_folder));
    if (tw_same_file(out, plot) ||
        (tw_same_file(out_folder, plot_folder) && strcmp(tw_path_name(out), tw_path_name(plot)) == 0)) {
        return tw_fail(err, TW_BAD_INPUT, "--out and --plot both name '%s'; give each its own file.", out);
    }
    return TW_OK;
}

tw_status tw_call_check_outputs(const tw_call *call, const tw_request *request, tw_error *err)
{
    const char *out = request->out;
    const char *plot = request->plot;
    if (out != NULL && !(call->command->shared & TW_SAVES_FOLDER)) {
        TW_CHECK(tw_file_check_writable(out, err));
    }
    if (plot != NULL) {
        TW_CHECK(tw_file_check_writable(plot, err));
        TW_CHECK(tw_figure_check_path(plot, err));
    }
    if (out != NULL && plot != NULL) {
        TW_CHECK(check_distinct(request->arena, out, plot, err));
    }
    return check_named_inputs(call, request->run, err);
}

static tw_status save_json(const tw_request *request, const tw_result *result, const char *path,
                           tw_error *err)
{
    tw_text json = {.arena = request->arena};
    const char *bytes = NULL;
    TW_CHECK(tw_result_to_saved_json(result, request->keeps_data, &json));
    TW_CHECK(tw_text_finish(&json, &bytes));
    TW_CHECK(tw_file_write(path, bytes, json.length, err));
    if (request->keeps_data && result->data != NULL) {
        tw_run_message(request->run,
                       "Saved %s. It holds the node-level data: ids, attributes and ties. "
                       "--no-data leaves them out.",
                       path);
    }
    return TW_OK;
}

/* The reason that there is no estimate stays the error, even if this fails. */
static tw_status save_last_state(const tw_request *request, const tw_result *result, tw_error *err)
{
    const char *path = NULL;
    tw_error problem = {"There is not enough memory."};
    TW_CHECK(tw_printf(request->arena, &path, "%s.unconverged", request->out));
    if (save_json(request, result, path, &problem) == TW_OK) {
        tw_error_append(err, "\nThe last state is in %s, which diagnose and --start read.", path);
    } else {
        tw_error_append(err, "\nThe last state was not saved. %s", problem.message);
    }
    return TW_NO_ESTIMATE;
}

static tw_status save_document(const tw_command *command, const tw_request *request, tw_result *result,
                               tw_error *err)
{
    TW_CHECK(tw_file_write(request->out, result->document, strlen(result->document), err));
    if (command->show != NULL) {
        result->document = NULL;
    }
    return TW_OK;
}

static tw_status save_figure(const tw_request *request, tw_error *err)
{
    tw_text file = {.arena = request->arena};
    const char *bytes = NULL;
    TW_CHECK(tw_figure_encode(request->figure, request->plot, &file, err));
    TW_CHECK(tw_text_finish(&file, &bytes));
    return tw_file_write(request->plot, bytes, file.length, err);
}

tw_status tw_call_save(const tw_call *call, const tw_request *request, tw_status status, tw_result *result,
                       tw_error *err)
{
    const tw_command *command = call->command;
    if (status == TW_NO_ESTIMATE && (command->shared & TW_FITS) && request->out != NULL &&
        result->table_count > 0) {
        return save_last_state(request, result, err);
    }
    TW_CHECK(status);
    if (request->out != NULL && !(command->shared & TW_SAVES_FOLDER)) {
        const bool document = (command->shared & TW_SAVES_DOCUMENT) && result->document != NULL;
        TW_CHECK(document ? save_document(command, request, result, err)
                          : save_json(request, result, request->out, err));
    }
    return request->plot != NULL ? save_figure(request, err) : TW_OK;
}
