/* data: a data set as tables, which is how the bindings load one once and use it many times. */
#include <string.h>

#include "commands/command.h"
#include "io/data_write.h"
#include "io/graph_write.h"
#include "io/held.h"

#include "report/text.h"

typedef struct {
    const char *folder;
    int format;
    const char *export;
} options;

static const tw_option OPTIONS[] = {
    {TW_FIELD(options, folder), .type = TW_OPTION_STRING, .value = "FOLDER",
     .doc = "Write the data set to a new folder, as plain CSV files with a manifest."},
    {TW_FIELD(options, format), .type = TW_OPTION_CHOICE, .choices = TW_NETWORK_FORMATS, .initial = "csv",
     .doc = "With --folder: the format of the file of each network and wave."},
    {TW_FIELD(options, export), .type = TW_OPTION_STRING, .value = "GRAPH",
     .doc = "Write one network at one wave to a file whose name ends in .graphml, .gml, .net or .dl."},
    {0},
};

static tw_status check_options(const tw_request *request, tw_error *err)
{
    const options *given = request->options;
    if (given->export == NULL && (request->data.network != NULL || request->data.wave != 0)) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "Without --export, data gives every network and wave. Leave out --network and --wave.");
    }
    if (given->format != 0 && given->folder == NULL) {
        return tw_fail(err, TW_BAD_INPUT, "--format is for --folder. --export goes by the file's name.");
    }
    if (given->export != NULL && (!tw_format_is_graph(tw_format_of(given->export)) ||
                                  (request->out != NULL && strcmp(request->out, given->export) == 0))) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "--export needs a file of its own, whose name ends in .graphml, .gml, .net or .dl. For "
            "CSV files, give --folder.");
    }
    return TW_OK;
}

static tw_status export_view(const tw_request *request, const tw_data *data, const char *path, tw_error *err)
{
    const tw_network *network = NULL;
    size_t wave = 0;
    TW_CHECK(tw_data_network(data, request->data.network, &network, err));
    if (network == NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--export needs one network, which these data are not. Give --folder.");
    }
    TW_CHECK(network->wave_count > 0 ? tw_network_wave(network, request->data.wave, &wave, err) : TW_OK);
    if (network->wave_count > 0 && tw_data_absentees(data, wave) > 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "Actors who are absent at this wave would look like isolates. Give --folder.");
    }
    const tw_view view = tw_network_view(data, network, wave);
    return tw_graph_export(path, &view, request->run, err);
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const options *given = request->options;
    const tw_data *data = NULL;
    TW_CHECK(check_options(request, err));
    /* It has no figure, so that place is free to keep the export from replacing an input. */
    request->run->outputs[1] = given->export;
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &data, err));
    TW_CHECK(tw_data_pack_into(data, result));
    TW_CHECK(given->export != NULL ? export_view(request, data, given->export, err) : TW_OK);
    if (given->format != 0) {
        return tw_data_write(given->folder, data, tw_network_format(given->format), err);
    }
    return given->folder != NULL ? tw_output_data(request->run, given->folder, data, err) : TW_OK;
}

static tw_status show(tw_arena *arena, const tw_result *result, const char **text)
{
    tw_text out = {.arena = arena};
    const char *title = tw_result_get_text(result, "title");
    tw_text_printf(&out, "%s, as tables:\n", title != NULL ? title : "A data set");
    for (size_t t = 0; t < result->table_count; t++) {
        const tw_table *table = result->tables[t];
        if (table->rows == 0) {
            continue;
        }
        tw_text_printf(&out, "  %s: %zu row%s of", table->name, table->rows, table->rows == 1 ? "" : "s");
        for (size_t c = 0; c < table->count; c++) {
            tw_text_printf(&out, " %s%s", table->columns[c].name, c + 1 < table->count ? "," : "");
        }
        tw_text_add(&out, "\n");
    }
    TW_CHECK(tw_text_finish(&out, text));
    tw_make_harmless(out.bytes);
    return TW_OK;
}

const tw_command tw_data_command = {
    .name = "data",
    .arguments = "DATA",
    .fewest_arguments = 1,
    .most_arguments = 1,
    .summary = "Give a data set as tables, or write it out as CSV or graph files.",
    .doc = "The result holds all the node-level data as tiewise read it, in the tables that a saved fit has.",
    .example = "tiewise data flomarriage --csv nodes",
    .shared = TW_TAKES_DATA,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run,
    .show = show,
};
