#include "ergm/design_sweep.h"

enum { DYADS_A_LOOK = 1 << 16 };

/* A walk saves much if nodes share classes, or if it can narrow a term that reads anything. */
static tw_status find_sweep(tw_arena *arena, const tw_model *model, const double *coefficients,
                            tw_sweep **out)
{
    tw_classes classes;
    if (model->view.joint != NULL || model->view.missing.count > 0 || model->reach == TW_READS_ANYTHING) {
        return TW_OK;
    }
    TW_CHECK(tw_classes_new(arena, model->view.frame, &classes));
    TW_CHECK(tw_classes_split_by_keys(&classes, model));
    return 2 * classes.count > (size_t)model->view.frame.size ? tw_sweep_new(arena, model, coefficients, out)
                                                              : TW_OK;
}

tw_status tw_design_sweep(const tw_design *design, const double *coefficients, tw_batch_visitor visit,
                          void *context, bool *swept)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_view *view = &design->model->view;
    const tw_node size = view->frame.size;
    const tw_node stride = 1 + DYADS_A_LOOK / size;
    tw_sweep *sweep = NULL;
    tw_net *net = NULL;
    TW_TRY(find_sweep(&arena, design->model, coefficients, &sweep));
    *swept = sweep != NULL;
    if (sweep == NULL) {
        goto done;
    }
    TW_TRY(tw_net_from_ties(view->frame, view->ties, &net));
    TW_TRY(tw_sweep_start(sweep, net));
    tw_run_stage(design->run, "Going through the dyads", size);
    for (tw_node first = 0; first < size; first += stride) {
        const tw_node end = size - first > stride ? first + stride : size;
        tw_sweep_visit(sweep, first, end, visit, context);
        TW_TRY(tw_run_out_of_time(design->run) ? TW_NO_ESTIMATE : tw_run_poll(design->run, end - first));
    }
    TW_TRY(tw_net_status(net));
done:
    tw_net_free(net);
    tw_arena_free(&arena);
    return status;
}
