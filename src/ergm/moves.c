#include "ergm/moves.h"

#include <math.h>

#include "ergm/chain.h"
#include "ergm/joint_model.h"

enum { FEWEST_TRIES = 8000, TRIES_A_TIE = 20, MOST_GAINS = 2000000, TRIES_A_POLL = 4096 };

typedef struct {
    tw_dyad_visitor visit;
    void *context;
    tw_run *run;
    double share; /* of the budget, for one network */
} job;

/* Proposals are uniform, so that moves count alike. */
static tw_status look_around(const job *self, tw_chain *chain, double *gain)
{
    const tw_plan *plan = chain->plan;
    TW_CHECK(tw_chain_aim(chain, gain));
    memset(chain->shares, 0, sizeof chain->shares);
    memset(chain->thresholds, 0, sizeof chain->thresholds);
    chain->shares[TW_BY_ODDS] = 1;
    chain->looking = true;
    const double ties = (double)chain->slot_count;
    const double wanted = fmax(FEWEST_TRIES * self->share, TRIES_A_TIE * ties);
    const size_t tries =
        (size_t)fmax(2 * ties, fmin(wanted, MOST_GAINS * self->share / (double)plan->model->count));
    for (size_t t = 0; t < tries; t++) {
        TW_CHECK(t % TRIES_A_POLL == 0 ? tw_run_poll(self->run, 0) : TW_OK);
        chain->flow = 0;
        TW_CHECK(tw_chain_advance(chain, 1, INT64_MAX));
        if (chain->flow == 0) {
            continue;
        }
        memcpy(gain, chain->pair_move, plan->model->count * sizeof *gain);
        for (size_t k = 0; k < plan->dependent.count; k++) {
            gain[plan->places[k]] = chain->dependent_move[k];
        }
        const tw_dyad_group group = {.count = chain->flow * ties / (double)tries, .gain = gain};
        TW_CHECK(self->visit(self->context, &group));
    }
    return TW_OK;
}

static tw_status visit_part(const job *self, const tw_model *model, size_t part)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_plan plan;
    tw_chain *chain = NULL;
    const double *observed = NULL;
    double *gain = NULL;
    TW_TRY(model->view.joint != NULL ? tw_model_part(&scratch, model, part, &model) : TW_OK);
    if (!tw_constraints_keep_ties(model->constraints)) {
        TW_TRY(tw_dyads_visit(model, NULL, self->visit, self->context, self->run));
        goto done;
    }
    TW_TRY(TW_NEW(&scratch, gain, model->count));
    TW_TRY(tw_plan_new(&scratch, model, self->run, &plan, &observed));
    TW_TRY(tw_chain_new(&plan, tw_rng_new(0, TW_PHASE_SAMPLE, part), &chain));
    TW_TRY(look_around(self, chain, gain));
done:
    tw_chain_free(chain);
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_moves_visit(const tw_model *model, tw_dyad_visitor visit, void *context, tw_run *run)
{
    const size_t parts = model->view.joint != NULL ? model->view.joint->count : 1;
    const job self = {visit, context, run, 1 / (double)parts};
    for (size_t part = 0; part < parts; part++) {
        TW_CHECK(visit_part(&self, model, part));
    }
    return TW_OK;
}
