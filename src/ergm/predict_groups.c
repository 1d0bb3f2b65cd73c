/* Probabilities for like dyads together, so that the time does not grow with the number of dyads. */
#include "ergm/predict.h"

#include "base/algebra.h"
#include "ergm/dyads.h"

/* Below this, a row of look-ups is quicker than finding the groups again in each of many networks. */
enum { FEWEST_NODES_TO_REGROUP = 4000 };

typedef struct {
    const tw_prediction *prediction;
    tw_predicted_visitor visit;
    void *context;
    double share; /* of the network in hand */
    bool again;
} relay;

static bool is_of_observed(const tw_prediction *prediction)
{
    return prediction->networks == &prediction->model->view.ties;
}

bool tw_predict_has_groups(const tw_prediction *prediction, bool whole)
{
    const tw_model *model = prediction->model;
    if (model->view.joint != NULL) {
        return !whole && is_of_observed(prediction) && model->constraints == NULL;
    }
    if (prediction->pooled != NULL || (prediction->by_frequency && !whole)) {
        return true;
    }
    /* Rows are quicker where every node is a class of its own; but the walk may find types where a term reads
     * far. */
    const bool typed =
        prediction->classes.count < (size_t)model->view.frame.size || model->reach == TW_READS_ANYTHING;
    return !tw_constraints_hold_finely(model->constraints) && typed &&
           (is_of_observed(prediction) || (!whole && model->view.frame.size >= FEWEST_NODES_TO_REGROUP));
}

static tw_status weigh_group(void *context, const tw_dyad_group *group)
{
    const relay *self = context;
    const tw_prediction *prediction = self->prediction;
    const double probability =
        group->fixed
            ? group->state == TW_DYAD_TIED
            : tw_logistic(tw_log_odds(prediction->model->count, prediction->coefficients, group->gain));
    self->visit(self->context, &(tw_predicted_group){group->example, group->count, probability * self->share,
                                                     group->classes, self->again});
    return TW_OK;
}

static tw_status count_group(void *context, const tw_dyad_group *group)
{
    const relay *self = context;
    self->visit(self->context, &(tw_predicted_group){.example = group->example, .dyads = group->count});
    return TW_OK;
}

static tw_status visit_pooled(tw_arena *arena, const relay *self, const int *labels)
{
    const tw_prediction *prediction = self->prediction;
    const tw_frame frame = prediction->model->view.frame;
    const int32_t *pool_of = prediction->classes.of;
    tw_classes classes;
    TW_CHECK(tw_classes_copy(arena, &prediction->classes, frame.size, &classes));
    TW_CHECK(tw_classes_split_by_labels(&classes, frame.size, labels));
    for (size_t a = 0; a < classes.count; a++) {
        for (size_t b = 0; b < classes.count; b++) {
            const tw_tie one = tw_classes_example(&classes, a, b);
            const size_t pool =
                (size_t)pool_of[one.from] * prediction->classes.count + (size_t)pool_of[one.to];
            const double dyads = tw_classes_dyads(&classes, frame, a, b);
            if (dyads > 0) {
                self->visit(self->context,
                            &(tw_predicted_group){one, dyads, prediction->pooled[pool], &classes, false});
            }
        }
    }
    return TW_OK;
}

static tw_status visit_network(relay *self, tw_ties ties, const int *labels, tw_run *run)
{
    const tw_prediction *prediction = self->prediction;
    if (!prediction->by_frequency) {
        tw_model model = *prediction->model;
        model.view.ties = ties;
        return tw_dyads_visit(&model, labels, weigh_group, self, run);
    }
    for (size_t t = 0; t < ties.count; t++) {
        self->visit(self->context, &(tw_predicted_group){ties.items[t], 1, self->share, NULL, true});
    }
    return tw_run_poll(run, 0);
}

tw_status tw_predict_groups(const tw_prediction *prediction, const int *labels, tw_predicted_visitor visit,
                            void *context, tw_run *run)
{
    relay self = {prediction, visit, context, 0, false};
    if (prediction->pooled != NULL) {
        tw_arena arena = {0};
        const tw_status status = visit_pooled(&arena, &self, labels);
        tw_arena_free(&arena);
        return status;
    }
    if (prediction->by_frequency) {
        /* A model without terms counts the dyads, and each tie then adds its share. */
        const tw_model none = {.view.frame = prediction->model->view.frame, .reach = TW_READS_NO_TIES};
        TW_CHECK(tw_dyads_visit(&none, labels, count_group, &self, run));
    }
    self.share = 1 / (double)prediction->network_count;
    for (size_t n = 0; n < prediction->network_count; n++) {
        self.again = n > 0;
        TW_CHECK(visit_network(&self, prediction->networks[n], labels, run));
    }
    return TW_OK;
}
