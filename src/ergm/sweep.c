#include "ergm/sweep.h"

#include <math.h>

enum { MOST_STATISTICS = 24 };

struct tw_sweep {
    const tw_model *model;
    const double *coefficients;
    tw_rows *rows;
    tw_node *nodes; /* all, in order */
};

tw_status tw_sweep_new(tw_arena *arena, const tw_model *model, const double *coefficients, tw_sweep **out)
{
    tw_sweep sweep = {.model = model, .coefficients = coefficients};
    *out = NULL;
    if (model->view.joint != NULL || model->constraints != NULL || model->count > MOST_STATISTICS) {
        return TW_OK;
    }
    TW_CHECK(tw_rows_new(arena, model, true, &sweep.rows));
    if (sweep.rows->others.shapes != 0) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(arena, sweep.nodes, (size_t)model->view.frame.size));
    for (tw_node i = 0; i < model->view.frame.size; i++) {
        sweep.nodes[i] = i;
    }
    TW_CHECK(TW_NEW(arena, *out, 1));
    **out = sweep;
    return TW_OK;
}

tw_status tw_sweep_start(tw_sweep *self, const tw_net *net)
{
    return tw_rows_start(self->rows, net);
}

TW_VECTORISED static void hand_over(tw_sweep *self, tw_batch_visitor visit, void *context)
{
    tw_rows *rows = self->rows;
    double log_odds[TW_BATCH] = {0};
    tw_rows_complete(rows);
    for (size_t k = 0; k < self->model->count; k++) {
        const double coefficient = self->coefficients[k];
        const double *gains = rows->gains + k * TW_BATCH;
        for (size_t d = 0; d < TW_BATCH; d++) {
            log_odds[d] += gains[d] != 0 ? coefficient * gains[d] : 0;
        }
    }
    for (size_t d = 0; d < TW_BATCH; d++) {
        log_odds[d] = isnan(log_odds[d]) ? -INFINITY : log_odds[d];
    }
    visit(context, rows, log_odds);
    rows->count = 0;
}

static void add_receivers(tw_sweep *self, tw_node first, tw_node end, tw_batch_visitor visit, void *context)
{
    while (first < end) {
        first += (tw_node)tw_rows_add(self->rows, self->nodes + first, (size_t)(end - first));
        if (self->rows->count == TW_BATCH) {
            hand_over(self, visit, context);
        }
    }
}

void tw_sweep_visit(tw_sweep *self, tw_node first, tw_node end, tw_batch_visitor visit, void *context)
{
    const tw_frame frame = self->model->view.frame;
    for (tw_node i = first; i < end && (frame.first_mode == 0 || i < frame.first_mode); i++) {
        tw_rows_aim(self->rows, i);
        add_receivers(self, 0, frame.directed ? i : 0, visit, context);
        add_receivers(self, frame.first_mode > 0 ? frame.first_mode : i + 1, frame.size, visit, context);
    }
    if (self->rows->count > 0) {
        hand_over(self, visit, context);
    }
}
