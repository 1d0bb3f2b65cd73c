#include "ergm/predict_joint.h"

#include "base/algebra.h"
#include "base/text.h"
#include "ergm/joint_model.h"
#include "ergm/strands.h"

typedef struct {
    const tw_joint_part *part;
    double *row; /* by node of the whole */
    tw_row_visitor visit;
    void *context;
    /* Of a transition whose rows come from its first strand: the second, which has the earlier ties. */
    tw_prediction lasting;
    tw_net *net; /* NULL otherwise */
    tw_toggle toggle;
    double *gain;
    const tw_tie *next; /* of those ties */
} relay;

static tw_status renumber(void *context, tw_node from, tw_node first, const double *probabilities)
{
    relay *self = context;
    const tw_node size = self->part->view.frame.size;
    if (first == size) {
        return TW_OK;
    }
    const tw_tie start = tw_part_tie(self->part, (tw_tie){from, first});
    memcpy(self->row + start.to, probabilities + first, (size_t)(size - first) * sizeof *probabilities);
    const tw_ties previous = self->part->previous;
    for (; self->net != NULL && self->next < previous.items + previous.count && self->next->from == from;
         self->next++) {
        tw_model_change(self->lasting.model, self->net, from, self->next->to, &self->toggle, self->gain);
        self->row[tw_part_node(self->part, self->next->to)] =
            tw_logistic(tw_predict_log_odds(&self->lasting, &self->toggle, self->gain));
    }
    return self->visit(self->context, start.from, start.to, self->row);
}

/* Strands are ordinary models, whose dyads go by type. */
static tw_status visit_strands(tw_arena *arena, const tw_strand *strands, const tw_fit *fit, relay *self,
                               tw_run *run)
{
    tw_status status = TW_OK;
    tw_prediction forming;
    const tw_model *models[TW_MOST_STRANDS] = {0};
    TW_CHECK(tw_model_unconstrained(arena, strands[0].model, &models[0]));
    TW_CHECK(tw_model_unconstrained(arena, strands[1].model, &models[1]));
    TW_CHECK(tw_predict_conditional(arena, models[0], fit, &forming));
    TW_CHECK(tw_predict_conditional(arena, models[1], fit, &self->lasting));
    TW_CHECK(tw_toggle_new(arena, models[1], &self->toggle));
    TW_CHECK(TW_NEW(arena, self->gain, models[1]->count));
    TW_CHECK(tw_net_from_ties(models[1]->view.frame, models[1]->view.ties, &self->net));
    self->next = self->part->previous.items;
    TW_TRY(tw_predict_rows(&forming, renumber, self, run));
    TW_TRY(tw_net_status(self->net));
done:
    tw_net_free(self->net);
    self->net = NULL;
    return status;
}

static tw_status visit_part(tw_arena *arena, const tw_prediction *whole, relay *self, tw_run *run)
{
    const tw_model *model = NULL;
    tw_prediction own = {0};
    tw_ties *networks = NULL;
    double *coefficients = NULL;
    TW_CHECK(tw_model_part(arena, whole->model, self->part->number, &model));
    TW_CHECK(TW_NEW(arena, coefficients, model->count));
    memcpy(coefficients, whole->coefficients, model->count * sizeof *coefficients);
    const tw_fit fit = {.estimates = coefficients};
    if (whole->networks == &whole->model->view.ties && model->constraints == NULL &&
        self->part->previous.count > 0) {
        tw_strand strands[TW_MOST_STRANDS];
        size_t count = 0;
        TW_CHECK(tw_model_strands(arena, model, strands, &count));
        if (count == TW_MOST_STRANDS) {
            return visit_strands(arena, strands, &fit, self, run);
        }
    }
    TW_CHECK(tw_predict_conditional(arena, model, &fit, &own));
    TW_CHECK(TW_NEW(arena, networks, whole->network_count));
    for (size_t n = 0; n < whole->network_count; n++) {
        TW_CHECK(tw_part_slice(arena, self->part, whole->networks[n], &networks[n]));
    }
    own.networks = networks;
    own.network_count = whole->network_count;
    own.by_frequency = whole->by_frequency;
    return tw_predict_rows(&own, renumber, self, run);
}

tw_status tw_joint_predict_rows(const tw_prediction *prediction, tw_row_visitor visit, void *context,
                                tw_run *run)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_arena scratch = {0};
    const tw_view *view = &prediction->model->view;
    relay self = {.visit = visit, .context = context};
    TW_TRY(TW_NEW(&arena, self.row, (size_t)view->frame.size));
    for (self.part = view->joint->parts; self.part < view->joint->parts + view->joint->count; self.part++) {
        TW_TRY(visit_part(&scratch, prediction, &self, run));
        tw_arena_free(&scratch);
    }
done:
    tw_arena_free(&scratch);
    tw_arena_free(&arena);
    return status;
}

tw_node tw_view_row_end(const tw_view *view, tw_node from)
{
    if (view->joint == NULL) {
        return view->frame.size;
    }
    const tw_joint_part *part = tw_joint_part_of(view->joint, from);
    return tw_part_node(part, part->view.frame.size - 1) + 1;
}

/* What is made for a part when a row first needs it. */
typedef struct {
    const char *group;
    const tw_model *model;
    tw_net *net;
    tw_toggle toggle;
} reader;

static tw_status find_change(tw_arena *arena, const tw_model *whole, const tw_joint_part *part, tw_tie dyad,
                             reader *own, double *gain)
{
    if (own->net == NULL) {
        TW_CHECK(tw_model_part(arena, whole, part->number, &own->model));
        TW_CHECK(tw_toggle_new(arena, own->model, &own->toggle));
        TW_CHECK(tw_net_from_ties(part->view.frame, own->model->view.ties, &own->net));
    }
    const tw_tie local = tw_part_own_tie(part, dyad);
    tw_model_change(own->model, own->net, local.from, local.to, &own->toggle, gain);
    return tw_net_status(own->net);
}

tw_status tw_joint_describe_dyads(const tw_model *model, const tw_tie *dyads, tw_table *table,
                                  double *changes)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_joint *joint = model->view.joint;
    reader *readers = NULL;
    const char **groups = NULL;
    double *periods = NULL;
    const tw_joint_part *part = NULL;
    TW_TRY(TW_NEW(&arena, readers, joint->count));
    TW_TRY(joint->source->group_count > 0 ? tw_table_add_texts(table, "group", &groups) : TW_OK);
    TW_TRY(joint->over_time ? tw_table_add_numbers(table, "period", TW_INTEGER, &periods) : TW_OK);
    for (size_t row = 0; row < table->rows; row++) {
        part = row > 0 && dyads[row].from == dyads[row - 1].from ? part
                                                                 : tw_joint_part_of(joint, dyads[row].from);
        reader *own = &readers[part->number];
        if (groups != NULL) {
            TW_TRY(own->group == NULL
                       ? tw_printf(table->arena, &own->group, "%s", joint->source->group_names[part->group])
                       : TW_OK);
            groups[row] = own->group;
        }
        if (periods != NULL) {
            periods[row] = (double)part->view.wave + 1;
        }
        TW_TRY(changes != NULL
                   ? find_change(&arena, model, part, dyads[row], own, changes + row * model->count)
                   : TW_OK);
    }
done:
    for (size_t p = 0; readers != NULL && p < joint->count; p++) {
        tw_net_free(readers[p].net);
    }
    tw_arena_free(&arena);
    return status;
}
