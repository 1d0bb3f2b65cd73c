/* Every dyad has odds of its own. But if the terms look no further than partners, a distant dyad adds what it
 * would in the empty network. So that network is scored once for each set of coefficients, and only the near
 * dyads are corrected. */
#include "ergm/dyads.h"
#include "ergm/residuals.h"
#include "ergm/score_ways.h"

/* About the fewest scores that a chain is asked for at one set of coefficients. */
enum { SCORES_A_PLACE = 16 };

struct tw_dyad_scorer {
    const tw_plan *plan;
    tw_model ungrouped;                    /* claims to read everything, so that its walk lists each dyad */
    tw_dyad_walk *every_dyad, *near_dyads; /* the second is NULL if distant dyads will not do */
    tw_residuals *sums, *sums_if_empty;
    tw_net *empty;
    double *coefficients, *empty_score; /* the second is at the first */
};

static tw_status add_row(void *context, tw_node sender, const tw_node *receivers, size_t count)
{
    tw_residuals_add(context, sender, receivers, count);
    return TW_OK;
}

static tw_status correct_row(void *context, tw_node sender, const tw_node *receivers, size_t count)
{
    const tw_dyad_scorer *self = context;
    tw_residuals_add(self->sums, sender, receivers, count);
    tw_residuals_add(self->sums_if_empty, sender, receivers, count);
    return TW_OK;
}

static bool ignores_distant_ties(const tw_model *model)
{
    bool ignores = model->reach >= TW_READS_PARTNERS && !tw_constraints_couple(model->constraints);
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        ignores &= !term->keeps_state;
    }
    return ignores;
}

tw_status tw_dyad_scorer_new(tw_arena *arena, const tw_plan *plan, tw_dyad_scorer **out)
{
    const tw_model *model = plan->model;
    tw_dyad_scorer *self = NULL;
    tw_term *reads_all = NULL;
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    TW_CHECK(TW_NEW(arena, reads_all, 1));
    reads_all->reach = TW_READS_ANYTHING;
    self->plan = plan;
    self->ungrouped =
        (tw_model){model->view, reads_all, 1, .reach = TW_READS_ANYTHING, .constraints = model->constraints};
    TW_CHECK(tw_dyad_walk_new(arena, &self->ungrouped, NULL, &self->every_dyad));
    tw_dyad_walk_leave_rows(self->every_dyad, add_row);
    TW_CHECK(tw_residuals_new(arena, model, model->constraints, NULL, &self->sums));
    *out = self;
    if (!ignores_distant_ties(model)) {
        return TW_OK;
    }
    TW_CHECK(tw_dyad_walk_new(arena, &plan->dependent, NULL, &self->near_dyads));
    tw_dyad_walk_leave_rows(self->near_dyads, correct_row);
    TW_CHECK(tw_residuals_new(arena, model, model->constraints, NULL, &self->sums_if_empty));
    TW_CHECK(tw_net_new(model->view.frame, 0, &self->empty));
    tw_arena_adopt(arena, &self->empty->arena);
    TW_CHECK(TW_NEW(arena, self->empty_score, TW_CONTROLS_EACH * model->count));
    TW_CHECK(TW_NEW(arena, self->coefficients, model->count));
    self->coefficients[0] = NAN;
    return TW_OK;
}

static void collect(const tw_plan *plan, tw_residuals *sums, double sign, double *out)
{
    const size_t count = plan->model->count;
    tw_residuals_finish(sums);
    for (size_t k = 0; k < count; k++) {
        out[k] += sign * sums->by_statistic[k];
    }
    for (size_t k = 0; k < plan->dependent.count; k++) {
        out[count + plan->places[k]] += sign * sums->by_square[plan->places[k]];
    }
}

static tw_status score_every_dyad(tw_dyad_scorer *self, const tw_net *net, const double *coefficients,
                                  double *out)
{
    const tw_classes *classes = NULL;
    TW_CHECK(tw_dyad_walk_start(self->every_dyad, net, &classes));
    TW_CHECK(tw_residuals_start(self->sums, net, coefficients, NULL));
    TW_CHECK(tw_dyad_walk_visit(self->every_dyad, NULL, NULL, self->sums, NULL));
    memset(out, 0, TW_CONTROLS_EACH * self->plan->model->count * sizeof *out);
    collect(self->plan, self->sums, 1, out);
    return TW_OK;
}

tw_status tw_dyad_scorer_score(tw_dyad_scorer *self, const tw_chain *chain, double *out)
{
    const size_t count = self->plan->model->count;
    const double *coefficients = chain->pair_finite;
    const tw_classes *classes = NULL;
    size_t infinite = 0;
    for (size_t k = 0; k < count; k++) {
        infinite += isinf(chain->coefficients[k]) != 0;
    }
    /* Large numbers cannot stand for infinities that may conflict. A score of 0 has the right mean too. */
    if (infinite > 1) {
        return TW_OK;
    }
    if (self->near_dyads == NULL) {
        return score_every_dyad(self, chain->net, coefficients, out);
    }
    if (memcmp(self->coefficients, coefficients, count * sizeof *coefficients) != 0) {
        TW_CHECK(score_every_dyad(self, self->empty, coefficients, self->empty_score));
        memcpy(self->coefficients, coefficients, count * sizeof *coefficients);
    }
    TW_CHECK(tw_dyad_walk_start(self->near_dyads, chain->net, &classes));
    TW_CHECK(tw_residuals_start(self->sums, chain->net, coefficients, NULL));
    TW_CHECK(tw_residuals_start(self->sums_if_empty, self->empty, coefficients, NULL));
    TW_CHECK(tw_dyad_walk_visit(self->near_dyads, NULL, NULL, self, NULL));
    memcpy(out, self->empty_score, TW_CONTROLS_EACH * count * sizeof *out);
    collect(self->plan, self->sums, 1, out);
    collect(self->plan, self->sums_if_empty, -1, out);
    return TW_OK;
}

tw_status tw_dyad_scorer_time(tw_dyad_scorer *self, const tw_net *net, double *out)
{
    const tw_classes *classes = NULL;
    TW_CHECK(tw_dyad_walk_start(self->every_dyad, net, &classes));
    *out = tw_residuals_time(self->sums, net, tw_dyad_walk_size(self->every_dyad));
    if (self->near_dyads != NULL) {
        TW_CHECK(tw_dyad_walk_start(self->near_dyads, net, &classes));
        const double near = tw_dyad_walk_size(self->near_dyads);
        *out = *out / SCORES_A_PLACE + 2 * tw_residuals_time(self->sums, net, near) + 6 * near +
               50.0 * net->frame.size;
    }
    return TW_OK;
}
