#include "ego/replicate.h"

#include <string.h>

#include "ego/fit.h"
#include "ego/shares.h"
#include "ergm/exact_draws.h"
#include "ergm/networks.h"

typedef struct {
    tw_shares shares[2]; /* the fit's, and the further ones */
    const tw_node *origins;
    double *weights;        /* scaled to the population; 0 for an ego without a copy */
    const tw_net *stand_in; /* stands for the real survey */
} resurvey;

static bool is_first_copy(const tw_node *origins, tw_node person)
{
    return person == 0 || origins[person] != origins[person - 1];
}

static tw_status interview(tw_arena *arena, const resurvey *self, const tw_net *net, tw_ties *out)
{
    TW_CHECK(TW_NEW(arena, out->items, 2 * (size_t)net->ties));
    for (tw_node person = 0; person < net->frame.size; person++) {
        const tw_neighbours *partners = tw_net_neighbours(net, TW_OUT, person);
        for (int k = 0; k < partners->count && is_first_copy(self->origins, person); k++) {
            out->items[out->count++] = (tw_tie){self->origins[person], self->origins[partners->nodes[k]]};
        }
    }
    return TW_OK;
}

static tw_status measure(const void *context, const tw_net *net, double *out)
{
    const resurvey *self = context;
    const tw_survey *survey = self->shares->survey;
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_ties reports = {0};
    TW_TRY(net == self->stand_in ? tw_survey_reports(&scratch, survey, &reports)
                                 : interview(&scratch, self, net, &reports));
    for (size_t part = 0; part < TW_COUNT(self->shares); part++) {
        const size_t count = self->shares[part].model->count;
        double *values = NULL;
        TW_TRY(tw_shares_by_ego(&scratch, &self->shares[part], reports, NULL, &values));
        memset(out, 0, count * sizeof *out);
        for (size_t cell = 0; cell < survey->egos * count; cell++) {
            out[cell % count] += self->weights[cell / count] * values[cell];
        }
        out += count;
    }
done:
    tw_arena_free(&scratch);
    return status;
}

static tw_status weigh_copied(tw_arena *arena, const tw_survey *survey, tw_node people, resurvey *self)
{
    double sum = 0;
    TW_CHECK(TW_NEW(arena, self->weights, survey->egos));
    for (tw_node person = 0; person < people; person++) {
        sum += is_first_copy(self->origins, person) ? survey->weights[self->origins[person]] : 0;
    }
    for (tw_node person = 0; person < people; person++) {
        self->weights[self->origins[person]] =
            survey->population * survey->weights[self->origins[person]] / sum;
    }
    return TW_OK;
}

tw_status tw_survey_replicator(tw_arena *arena, const tw_survey *survey, const char *formula,
                               const char *constraints, const tw_fit *fit, const char *further, tw_run *run,
                               const tw_model **further_model, tw_replicator *out, tw_error *err)
{
    tw_survey_problem problem;
    resurvey *self = NULL;
    tw_fit *for_copies = NULL;
    const char **names = NULL;
    const tw_model *start = NULL;
    TW_CHECK(TW_NEW(arena, self, 1));
    TW_CHECK(tw_shares_new(arena, survey, formula, survey->population, &self->shares[0], err));
    TW_CHECK(tw_shares_new(arena, survey, further, survey->population, &self->shares[1], err));
    TW_CHECK(tw_survey_problem_new(arena, survey, formula, constraints, run, &problem, err));
    *further_model = self->shares[1].model;
    self->origins = problem.targets.origins;
    TW_CHECK(weigh_copied(arena, survey, problem.model->view.frame.size, self));
    TW_CHECK(TW_NEW(arena, names, fit->count + (*further_model)->count));
    memcpy(names, fit->names, fit->count * sizeof *names);
    memcpy(names + fit->count, (*further_model)->names, (*further_model)->count * sizeof *names);
    TW_CHECK(TW_NEW(arena, for_copies, 1));
    *for_copies = *fit;
    TW_CHECK(tw_survey_problem_coefficients(arena, &problem, fit->estimates, survey->population,
                                            &for_copies->estimates));
    TW_CHECK(
        tw_ergm_settle(arena, problem.model, for_copies->estimates, run, &start, &for_copies->spacing, err));
    *out = (tw_replicator){.fit = for_copies,
                           .monitor = {fit->count + (*further_model)->count, names, measure, self}};
    TW_CHECK(tw_net_new(start->view.frame, 0, &out->observed));
    self->stand_in = out->observed;
    return tw_ergm_simulator_at(start, for_copies->estimates, run, &out->simulator);
}
