/* Simulated networks as the waves of a data set. */
#include "io/data_file.h"
#include "io/held.h"

tw_status tw_networks_as_data(tw_arena *arena, const tw_view *view, const char *title,
                              const tw_ties *networks, size_t count, const tw_data **out)
{
    const tw_data *source = view->data;
    tw_network *network = NULL;
    tw_data *data = NULL;
    TW_CHECK(TW_NEW(arena, network, 1));
    TW_CHECK(TW_NEW(arena, data, 1));
    *network = (tw_network){.name = view->network->name[0] != '\0' ? view->network->name : "ties",
                            .frame = view->frame,
                            .second_mode = view->network->second_mode,
                            .wave_count = count};
    *data = (tw_data){.title = title,
                      .credit = source->credit,
                      .nodes = source->nodes,
                      .networks = network,
                      .network_count = 1};
    TW_CHECK(TW_NEW(arena, network->waves, count));
    for (size_t k = 0; k < count; k++) {
        network->waves[k].present = networks[k];
    }
    /* Those that do not change and fit the nodes, so that a formula with them can be fitted to the draws. */
    TW_CHECK(TW_NEW(arena, data->dyadic, source->dyadic_count));
    for (size_t k = 0; k < source->dyadic_count; k++) {
        const tw_dyadic *dyadic = &source->dyadic[k];
        if (dyadic->period_count == 1 &&
            dyadic->columns == (size_t)(view->frame.size - view->frame.first_mode)) {
            data->dyadic[data->dyadic_count++] = *dyadic;
        }
    }
    *out = data;
    return TW_OK;
}

tw_status tw_networks_write(const tw_run *run, const char *folder, const tw_view *view, const char *title,
                            const tw_ties *networks, size_t count, tw_error *err)
{
    tw_arena scratch = {0};
    const tw_data *data = NULL;
    tw_status status = tw_networks_as_data(&scratch, view, title, networks, count, &data);
    status = status == TW_OK ? tw_output_data(run, folder, data, err) : status;
    tw_arena_free(&scratch);
    return status;
}
