#include <string.h>

#include "commands/checkpoint.h"
#include "data/blanks.h"
#include "data/groups.h"
#include "io/cell.h"
#include "io/data_file.h"
#include "io/file.h"
#include "io/held.h"

static tw_status check_network(const tw_data_options *options, const tw_data *data, tw_error *err)
{
    const tw_network *network = NULL;
    TW_CHECK(tw_data_network(data, options->network, &network, err));
    if (network != NULL && (options->directed || options->undirected) &&
        network->frame.directed != options->directed) {
        return tw_fail(err, TW_BAD_INPUT, "The network '%s' is %sdirected. Pick another with --network.",
                       network->name, network->frame.directed ? "" : "un");
    }
    return TW_OK;
}

tw_status tw_request_no_data_options(const tw_request *request, bool but_wave, tw_error *err)
{
    static const char *const names[] = {"wave",       "nodes",   "encoding",   "directed",
                                        "undirected", "network", "drop_blank", "blank_level"};
    const bool reads_table =
        tw_request_given(request, "param_table") || tw_request_given(request, "scenarios");
    for (size_t k = but_wave; k < TW_COUNT(names); k++) {
        if (tw_request_given(request, names[k]) && !(reads_table && strcmp(names[k], "encoding") == 0)) {
            return tw_fail(err, TW_BAD_INPUT, "%s is for DATA; a saved fit holds its own data. Leave it out.",
                           tw_option_flag(&(tw_option){.name = names[k]}).text);
        }
    }
    return TW_OK;
}

static tw_status treat_attribute(const tw_request *request, const char *attribute, bool drop,
                                 const tw_data **data, tw_error *err)
{
    tw_data *whole = NULL;
    size_t blanks = 0;
    size_t ties = 0;
    TW_CHECK(TW_NEW(request->arena, whole, 1));
    *whole = **data;
    TW_CHECK(whole->group_count > 0 ? tw_groups_reserve(request->arena, whole, whole->group_count) : TW_OK);
    const tw_data *part = NULL;
    for (size_t g = 0; g < tw_data_part_count(*data); g++) {
        part = tw_data_part(*data, g);
        const tw_status status = drop ? tw_blanks_drop(request->arena, attribute, &part, &blanks, &ties, err)
                                      : tw_blanks_to_level(request->arena, attribute, &part, &blanks, err);
        if (status != TW_OK) {
            tw_error_prepend(err, "%s: ", drop ? "--drop-blank" : "--blank-level");
            return tw_blame_group(*data, g, status, err);
        }
        if (whole->group_count > 0) {
            whole->groups[g] = part;
            whole->group_names[g] = (*data)->group_names[g];
        }
    }
    *data = whole->group_count > 0 ? whole : part;
    if (blanks == 0) {
        return TW_OK;
    }
    if (drop) {
        tw_run_message(request->run, "Dropped %zu node%s whose '%s' is blank, and with them %zu tie%s.",
                       blanks, blanks == 1 ? "" : "s", attribute, ties, ties == 1 ? "" : "s");
    } else {
        tw_run_message(request->run, "Made a level of the %zu blank%s in '%s'.", blanks,
                       blanks == 1 ? "" : "s", attribute);
    }
    return TW_OK;
}

static tw_status treat_blanks(const tw_request *request, const tw_data **data, tw_error *err)
{
    const tw_data_options *options = &request->data;
    for (size_t k = 0; k < options->drop_blank.count; k++) {
        TW_CHECK(treat_attribute(request, options->drop_blank.items[k], true, data, err));
    }
    for (size_t k = 0; k < options->blank_level.count; k++) {
        TW_CHECK(treat_attribute(request, options->blank_level.items[k], false, data, err));
    }
    return TW_OK;
}

tw_status tw_request_data(const tw_request *request, const char *source, const tw_data **out, tw_error *err)
{
    const tw_data_options *options = &request->data;
    if (options->directed && options->undirected) {
        return tw_fail(err, TW_BAD_INPUT, "Give --directed or --undirected, not both.");
    }
    if (request->group != NULL) {
        *out = request->group;
        return TW_OK;
    }
    /* What import gave a program stands for the manifest that it wrote. */
    const tw_held *held = tw_held_find(request->run, source);
    const bool imported =
        held != NULL && held->kind == TW_HELD_RESULT && strcmp(held->result->kind, "import") == 0;
    const char *manifest = imported ? tw_result_get_text(held->result, "manifest") : NULL;
    tw_data_source named = {.name = manifest != NULL ? manifest : source, .nodes = options->nodes};
    if (options->directed || options->undirected) {
        named.direction = options->directed ? TW_DIRECTED : TW_UNDIRECTED;
    }
    const tw_status read = tw_data_read(request->arena, &named, request->run, out, err);
    if (read == TW_BAD_INPUT && tw_request_given(request, "target_stats") &&
        tw_is_one_of(tw_path_extension(source), ".csv .tsv .txt ")) {
        tw_error_append(
            err, " If the file lists people, not ties, give a manifest with the one line `nodes: %.200s`.",
            tw_path_name(source));
    }
    TW_CHECK(read);
    for (size_t g = 0; g < tw_data_part_count(*out); g++) {
        const tw_status status = check_network(options, tw_data_part(*out, g), err);
        if (status != TW_OK) {
            return tw_blame_group(*out, g, status, err);
        }
    }
    TW_CHECK(treat_blanks(request, out, err));
    return tw_checkpoint_meet(request, *out, err);
}

tw_status tw_request_view(const tw_request *request, const char *source, tw_view *out, tw_error *err)
{
    const tw_data *data = NULL;
    TW_CHECK(tw_request_data(request, source, &data, err));
    return tw_data_view(data, request->data.network, request->data.wave, out, err);
}
