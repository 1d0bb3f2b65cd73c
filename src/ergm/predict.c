#include "ergm/predict.h"

#include <math.h>

#include "ergm/dyads.h"
#include "ergm/missing.h"
#include "ergm/networks.h"

/* With more classes than the first, their types are too many to be remembered. */
enum { FEW_CLASSES = 128, MOST_POOLED_CLASSES = 1024 };

/* In look-ups, of about a nanosecond. */
static const double CHANGE_COST = 30;
static const double AFFORDABLE = 5e9;

/* Nodes of a class also have the same bounds on their degrees. */
static tw_status find_classes(tw_arena *arena, const tw_model *model, tw_classes *out)
{
    TW_CHECK(tw_classes_new(arena, model->view.frame, out));
    TW_CHECK(tw_classes_split_by_bounds(arena, out, model));
    return tw_classes_split_by_keys(out, model);
}

tw_status tw_predict_conditional(tw_arena *arena, const tw_model *model, const tw_fit *fit,
                                 tw_prediction *out)
{
    *out = (tw_prediction){
        .model = model, .coefficients = fit->estimates, .networks = &model->view.ties, .network_count = 1};
    return find_classes(arena, model, &out->classes);
}

double tw_predict_log_odds(const tw_prediction *prediction, const tw_toggle *toggle, const double *gain)
{
    const tw_model *model = prediction->model;
    return tw_constraints_may_toggle(model->constraints, toggle->net, (tw_tie){toggle->i, toggle->j},
                                     toggle->present)
               ? tw_log_odds(model->count, prediction->coefficients, gain)
           : toggle->present ? INFINITY
                             : -INFINITY;
}

/* Of the conditional probabilities in a network like the observed one. */
static tw_status estimate_cost(tw_arena *arena, const tw_prediction *prediction, double *out)
{
    const tw_view *view = &prediction->model->view;
    double *degrees = NULL;
    TW_CHECK(TW_NEW(arena, degrees, (size_t)view->frame.size));
    double near = 0;
    for (size_t t = 0; t < view->ties.count; t++) {
        near += 1 + degrees[view->ties.items[t].from]++ + degrees[view->ties.items[t].to]++;
    }
    const double dyads = (double)tw_view_dyads(view);
    const bool by_type =
        prediction->classes.count < (size_t)view->frame.size && prediction->classes.count <= FEW_CLASSES;
    *out = dyads + CHANGE_COST * (by_type ? fmin(dyads, 2 * near) : dyads);
    return TW_OK;
}

tw_status tw_predict_imputed(tw_arena *arena, const tw_model *model, const tw_fit *fit, size_t draws,
                             tw_run *run, tw_prediction *out, tw_error *err)
{
    const tw_model *unconstrained = NULL;
    tw_ties *networks = NULL;
    double cost = 0;
    TW_CHECK(tw_model_unconstrained(arena, model, &unconstrained));
    TW_CHECK(tw_predict_conditional(arena, unconstrained, fit, out));
    TW_CHECK(estimate_cost(arena, out, &cost));
    out->network_count = (size_t)fmin((double)draws, fmax(AFFORDABLE / cost, TW_CHAINS));
    TW_CHECK(tw_ergm_impute(arena, model, fit->estimates, out->network_count, run, &networks, err));
    out->networks = networks;
    return TW_OK;
}

typedef struct {
    const tw_prediction *prediction;
    double *sums; /* by pair of classes */
} pool;

static tw_status add_to_pool(void *context, tw_node from, tw_node first, const double *probabilities)
{
    const pool *self = context;
    const tw_classes *classes = &self->prediction->classes;
    double *sums = self->sums + (size_t)classes->of[from] * classes->count;
    for (tw_node to = first; to < self->prediction->model->view.frame.size; to++) {
        sums[classes->of[to]] += to != from ? probabilities[to] : 0;
    }
    return TW_OK;
}

static void add_group_to_pool(void *context, const tw_predicted_group *group)
{
    const pool *self = context;
    const tw_classes *classes = &self->prediction->classes;
    self->sums[(size_t)classes->of[group->example.from] * classes->count +
               (size_t)classes->of[group->example.to]] += group->dyads * group->probability;
}

static tw_status pool_classes(tw_arena *arena, tw_prediction *prediction, tw_run *run)
{
    const tw_frame frame = prediction->model->view.frame;
    const size_t count = prediction->classes.count;
    pool self = {.prediction = prediction};
    TW_CHECK(TW_NEW(arena, self.sums, count * count));
    TW_CHECK(tw_predict_has_groups(prediction, false)
                 ? tw_predict_groups(prediction, prediction->classes.of, add_group_to_pool, &self, run)
                 : tw_predict_rows(prediction, add_to_pool, &self, run));
    for (size_t a = 0; a < count; a++) {
        for (size_t b = frame.directed ? 0 : a; b < count; b++) {
            double *cell = &self.sums[a * count + b];
            double *mirror = frame.directed ? cell : &self.sums[b * count + a];
            *cell += mirror != cell ? *mirror : 0;
            *cell /= fmax(tw_classes_dyads(&prediction->classes, frame, a, b), 1);
            *mirror = *cell;
        }
    }
    prediction->pooled = self.sums;
    return TW_OK;
}

tw_status tw_predict_unconditional(tw_arena *arena, const tw_model *model, const tw_fit *fit, size_t draws,
                                   tw_run *run, tw_prediction *out, tw_error *err)
{
    const tw_draw_request request = {.coefficients = fit->estimates, .draws = draws, .spacing = fit->spacing};
    const tw_model *bare = NULL;
    tw_ties *networks = NULL;
    double cost = 0;
    TW_CHECK(tw_predict_conditional(arena, model, fit, out));
    TW_CHECK(estimate_cost(arena, out, &cost));
    TW_CHECK(TW_NEW(arena, networks, draws));
    TW_CHECK(tw_ergm_keep_networks(arena, model, request, run, networks, err));
    out->networks = networks;
    out->network_count = draws;
    out->by_frequency = cost * (double)draws > AFFORDABLE;
    /* Held ties tell apart nodes that are otherwise alike. */
    TW_CHECK(tw_model_with_held_ties(arena, model, &bare));
    const bool pooled =
        model->view.joint == NULL && out->classes.count <= MOST_POOLED_CLASSES && bare->view.ties.count == 0;
    return pooled ? pool_classes(arena, out, run) : TW_OK;
}
