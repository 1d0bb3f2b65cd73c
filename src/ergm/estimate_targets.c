#include <math.h>

#include "ergm/bounds.h"
#include "ergm/estimation.h"
#include "ergm/steer.h"

/* Past this many pairs of unlike nodes, a dyad-independent model is fitted to targets by Monte Carlo. */
static const double MOST_EXACT_GROUPS = 1e8;

/* The design of the dyad-independent terms, and the bounds that it shows. */
static tw_status bound_targets(tw_estimation *self, const double *start)
{
    tw_dyad_budget budget = tw_rough_budget(self->model, 0);
    budget.draws *= 4;
    budget.most_groups = tw_model_is_independent(self->model) ? MOST_EXACT_GROUPS : 2 * budget.draws;
    TW_CHECK(tw_design_new_within(self->arena, &self->independent_part, self->held, budget, self->run,
                                  &self->independent_design));
    const tw_status status =
        tw_find_target_bounds(self->model, &self->independent_design, start, self->fit, self->err);
    self->fit->count = status == TW_OK ? self->fit->count : 0;
    return status;
}

tw_status tw_estimation_take_targets(tw_estimation *self)
{
    const tw_model *model = self->model;
    tw_fit *fit = self->fit;
    double *start = NULL;
    double *shift = NULL;
    fit->to_targets = true;
    TW_CHECK(TW_NEW(self->arena, start, model->count));
    TW_CHECK(TW_NEW(self->arena, shift, model->count));
    TW_CHECK(tw_model_statistics(model, model->view.ties, self->run, start));
    for (size_t k = 0; k < model->count; k++) {
        fit->observed[k] = fit->roles[k] == TW_OFFSET ? NAN : self->settings->targets[k];
    }
    TW_CHECK(bound_targets(self, start));
    fit->observations = round(self->independent_design.dyads);
    /* A target at a bound decides some dyads, which may leave the others too little, or put them at a bound.
     */
    for (bool more = true; more;) {
        more = false;
        for (size_t k = 0; k < model->count; k++) {
            if (fit->roles[k] == TW_AT_BOUND && !tw_model_is_dependent(model, k) && self->held[k] == 0) {
                self->held[k] = fit->estimates[k];
                more = true;
            }
        }
        TW_CHECK(more ? bound_targets(self, start) : TW_OK);
    }
    for (size_t k = 0; k < model->count; k++) {
        shift[k] = fit->observed[k] - start[k] - self->independent_design.forced[k];
    }
    self->independent_design.shift = shift;
    return TW_OK;
}

tw_status tw_estimation_require_targetable(const tw_model *model, const tw_ergm_settings *settings,
                                           tw_error *err)
{
    if (settings->pseudo_likelihood || settings->contrastive) {
        return tw_fail(err, TW_BAD_INPUT, "%s needs an observed network, not targets. Leave out --method %s.",
                       settings->contrastive ? "Contrastive divergence" : "Pseudo-likelihood",
                       settings->contrastive ? "cd" : "mple");
    }
    if (model->constraints != NULL && model->constraints->beyond_caps_and_blocks != NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "A fit to targets takes caps on degrees and blocks, but not %s. To rule out low "
                       "degrees or some ties, "
                       "give a term that counts them, such as degree(0), the target 0.",
                       model->constraints->beyond_caps_and_blocks);
    }
    return TW_OK;
}
