#include "ergm/residuals.h"

/* Where two-paths are few, the tables save no time, and on a large network they would double a chain's
 * memory. */
static bool suits_bulk(const tw_view *view, const tw_constraints *constraints)
{
    enum { MANY_NODES = 5000 };
    const size_t nodes = (size_t)view->frame.size;
    return (constraints == NULL || constraints->free_dyads == NULL) &&
           (nodes < MANY_NODES || view->ties.count > 2 * nodes);
}

tw_status tw_residuals_new(tw_arena *arena, const tw_model *model, const tw_constraints *constraints,
                           const tw_pairs *pairs, tw_residuals **out)
{
    tw_residuals *self = NULL;
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    self->model = model;
    self->pairs = pairs;
    self->constraints = constraints;
    TW_CHECK(tw_rows_new(arena, model, suits_bulk(&model->view, constraints), &self->rows));
    TW_CHECK(TW_NEW_LINES(arena, self->by_statistic, model->count));
    TW_CHECK(TW_NEW_LINES(arena, self->by_square, model->count));
    TW_CHECK(TW_NEW_LINES(arena, self->by_kind, pairs != NULL ? pairs->kind_count : 0));
    *out = self;
    return TW_OK;
}

tw_status tw_residuals_start(tw_residuals *self, const tw_net *net, const double *coefficients,
                             const tw_kind_odds *odds)
{
    self->coefficients = coefficients;
    self->odds = odds;
    memset(self->by_statistic, 0, self->model->count * sizeof *self->by_statistic);
    memset(self->by_square, 0, self->model->count * sizeof *self->by_square);
    memset(self->by_kind, 0, (self->pairs != NULL ? self->pairs->kind_count : 0) * sizeof *self->by_kind);
    return tw_rows_start(self->rows, net);
}

/* Adding to one sum again and again waits on memory, so a few kinds are each picked out by a pass of vectors.
 */
TW_INLINE void add_by_kind(tw_residuals *self, const int64_t *kinds, const double *residuals, size_t count)
{
    enum { FEW_KINDS = 6 };
    typedef int64_t numbers __attribute__((vector_size(sizeof(tw_quad)), aligned(sizeof(int64_t))));
    if (self->pairs->kind_count > FEW_KINDS) {
        for (size_t d = 0; d < count; d++) {
            self->by_kind[kinds[d]] += residuals[d];
        }
        return;
    }
    for (int64_t kind = 0; kind < (int64_t)self->pairs->kind_count; kind++) {
        tw_quad sums = {0};
        for (size_t d = 0; d < count; d += TW_QUAD) {
            sums += (tw_quad)((*(const numbers *)(kinds + d) == kind) &
                              (numbers) * (const tw_quad *)(residuals + d));
        }
        self->by_kind[kind] += (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
}

TW_INLINE void add_by_statistic(tw_residuals *self, const double *residuals, size_t count)
{
    for (size_t k = 0; k < self->model->count; k++) {
        tw_quad sums = {0};
        tw_quad squares = {0};
        for (size_t d = 0; d < count; d += TW_QUAD) {
            const tw_quad gains = *(const tw_quad *)(self->rows->gains + k * TW_BATCH + d);
            const tw_quad products = gains * *(const tw_quad *)(residuals + d);
            sums += products;
            squares += gains * products;
        }
        self->by_statistic[k] += (sums[0] + sums[1]) + (sums[2] + sums[3]);
        self->by_square[k] += (squares[0] + squares[1]) + (squares[2] + squares[3]);
    }
}

TW_VECTORISED void tw_residuals_finish(tw_residuals *self)
{
    tw_rows *rows = self->rows;
    const size_t count = rows->count;
    if (count == 0) {
        return;
    }
    const size_t padded = (count + TW_QUAD - 1) / TW_QUAD * TW_QUAD;
    int64_t kinds[TW_BATCH] = {0};
    double values[TW_BATCH] = {0}; /* the log-odds, and then the residuals */
    tw_rows_complete(rows);
    for (size_t d = 0; self->pairs != NULL && d < count; d++) {
        kinds[d] = (int64_t)tw_pairs_kind(self->pairs, rows->dyads[d].from, rows->dyads[d].to);
        values[d] = self->odds[kinds[d]].log_odds;
    }
    for (size_t k = 0; k < self->model->count; k++) {
        for (size_t d = 0; d < count; d++) {
            values[d] += self->coefficients[k] * rows->gains[k * TW_BATCH + d];
        }
    }
    for (size_t d = 0; d < count; d++) {
        values[d] = tw_tamed(values[d]);
    }
    for (size_t d = 0; d < count; d++) {
        values[d] = rows->tied[d] - tw_quick_logistic(values[d]);
    }
    for (size_t d = 0; self->constraints != NULL && d < count; d++) {
        values[d] *=
            tw_constraints_may_toggle(self->constraints, rows->net, rows->dyads[d], rows->tied[d] != 0);
    }
    if (self->pairs != NULL) {
        add_by_kind(self, kinds, values, padded);
    }
    add_by_statistic(self, values, padded);
    if (self->note != NULL) {
        self->note(self->context, rows->dyads, kinds, count);
    }
    rows->count = 0;
}

void tw_residuals_add(tw_residuals *self, tw_node sender, const tw_node *receivers, size_t count)
{
    tw_rows_aim(self->rows, sender);
    for (size_t taken = 0; (taken += tw_rows_add(self->rows, receivers + taken, count - taken)) < count;) {
        tw_residuals_finish(self);
    }
}

double tw_residuals_time(const tw_residuals *self, const tw_net *net, double dyads)
{
    const double each = 4 + 0.3 * (double)self->model->count + (self->constraints != NULL ? 4 : 0);
    return dyads * each + tw_rows_time(self->rows, net, dyads);
}
