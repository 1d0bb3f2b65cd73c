/* The layers of a netsim: saved fits, or an observed network. */
#include <math.h>
#include <string.h>

#include "commands/netsim.h"
#include "io/file.h"
#include "io/held.h"
#include "io/result_file.h"
#include "table/cells.h"

/* Adds a later layer's attributes to those of the first. */
static tw_status merge_nodes(tw_table *all, const tw_table *more, const char *const paths[2], tw_error *err)
{
    static const char ADVICE[] = "Fit every layer on one population.";
    if (more->rows != all->rows) {
        return tw_fail(err, TW_BAD_INPUT, "%s has %zu nodes, and %s has %zu. %s", paths[0], all->rows,
                       paths[1], more->rows, ADVICE);
    }
    for (size_t c = 0; c < more->count; c++) {
        const tw_column *column = &more->columns[c];
        const tw_column *known = c == 0 && all->count > 0 ? all->columns : tw_table_find(all, column->name);
        for (size_t row = 0; known != NULL && row < all->rows; row++) {
            if (!tw_cells_are_equal(known, column, row)) {
                return tw_fail(err, TW_BAD_INPUT,
                               "Node %zu has another %s in %s than in the layers before it. %s", row + 1,
                               column->name, paths[1], ADVICE);
            }
        }
        TW_CHECK(known == NULL ? tw_table_share_column(all, *column) : TW_OK);
    }
    return TW_OK;
}

static tw_status open_fits(const tw_request *request, tw_netsim_network *out, tw_error *err)
{
    const char *const *paths = request->arguments.items;
    tw_table *nodes = NULL;
    TW_CHECK(tw_request_no_data_options(request, false, err));
    TW_CHECK(TW_NEW(request->arena, out->fits, out->count));
    for (size_t l = 0; l < out->count; l++) {
        TW_CHECK(tw_saved_dynamic_open(request, paths[l], &out->fits[l], err));
        const tw_data *own = out->fits[l].model->formation->view.data;
        const char *file = tw_path_name(paths[l]);
        out->layers[l].model = out->fits[l].model;
        out->layers[l].targets = out->fits[l].targets;
        TW_CHECK(tw_printf(request->arena, &out->layers[l].name, "%.*s",
                           (int)(tw_path_extension(file) - file), file));
        if (l == 0) {
            out->data = own;
            TW_CHECK(tw_table_new(request->arena, "nodes", own->nodes->rows, &nodes));
        }
        TW_CHECK(merge_nodes(nodes, own->nodes, (const char *[]){paths[0], paths[l]}, err));
    }
    out->nodes = nodes;
    return TW_OK;
}

static void warn_of_brief_spells(const tw_network *network, tw_run *run)
{
    size_t count = 0;
    for (size_t k = 0; k < network->spell_count; k++) {
        count += ceil(network->spells[k].onset) >= network->spells[k].terminus;
    }
    if (count > 0) {
        tw_run_message(
            run,
            "Warning: %zu of the %zu spells begin and end between two steps, so they carry no infection. "
            "Steps are at whole times: give onset and terminus in a finer unit, or round them outward.",
            count, network->spell_count);
    }
}

static tw_status open_observed(const tw_request *request, tw_netsim_network *out, tw_error *err)
{
    const char *source = request->arguments.items[0];
    const tw_network *network = NULL;
    tw_view view;
    TW_CHECK(tw_request_data(request, source, &out->data, err));
    TW_CHECK(tw_data_network(out->data, request->data.network, &network, err));
    if (network == NULL) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "%s is not one network with ties. Fit a dynamic network to it with `tiewise netest ... --out "
            "FILE`, and give netsim that file.",
            source);
    }
    if (network->wave_count > 0) {
        TW_CHECK(tw_data_view(out->data, request->data.network, request->data.wave, &view, err));
    } else if (request->data.wave != 0 || out->data->stay_count > 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "Spells have times of their own, so leave out --wave and presence.");
    } else {
        view = tw_network_view(out->data, network, 0);
    }
    if (view.frame.directed || view.frame.first_mode > 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "An epidemic needs an undirected network of one mode, and '%s' is %s.", network->name,
                       view.frame.directed ? "directed" : "two-mode");
    }
    if (view.missing.count > 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The network '%s' has %zu missing ties. Decide whether each is there, or fit a "
                       "network with netest.",
                       network->name, view.missing.count);
    }
    warn_of_brief_spells(network, request->run);
    out->nodes = out->data->nodes;
    return tw_epi_layer_observed(request->arena, network, view.ties, out->layers);
}

tw_status tw_netsim_network_open(const tw_request *request, tw_netsim_network *out, tw_error *err)
{
    *out = (tw_netsim_network){.count = request->arguments.count};
    TW_CHECK(TW_NEW(request->arena, out->layers, out->count));
    return out->count > 1 || tw_names_result(request->run, request->arguments.items[0])
               ? open_fits(request, out, err)
               : open_observed(request, out, err);
}

void tw_netsim_network_close(tw_netsim_network *network)
{
    for (size_t l = 0; network->fits != NULL && l < network->count; l++) {
        tw_saved_dynamic_close(&network->fits[l]);
    }
}
