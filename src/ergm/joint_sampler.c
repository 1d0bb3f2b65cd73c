#include "ergm/joint_sampler.h"

#include "ergm/joint_model.h"

typedef struct {
    /* The steps in each part's turn. They change only with the tuning, since turns that followed the state
     * would bias the draws. */
    int64_t *turns;
    size_t moving;
    int64_t left;       /* of its turn */
    double *statistics; /* by part */
    double *scratch;
    int64_t *ties, total_ties; /* after each part's last turn */
    tw_net *net;               /* of the whole */
} chain_state;

typedef struct {
    tw_simulator simulator;
    const tw_view *view;
    size_t count;
    tw_simulator **parts;
    chain_state *chains[TW_CHAINS];
    tw_arena arena;
} sampler;

static void share_turns(sampler *self, int chain)
{
    chain_state *state = self->chains[chain];
    for (size_t p = 0; p < self->count; p++) {
        const int64_t sweep = self->parts[p]->type->sweep(self->parts[p], chain);
        state->turns[p] = sweep > 1 ? sweep : 1;
    }
    state->left = state->turns[state->moving];
}

static tw_status aim(tw_simulator *simulator, int chain, const double *coefficients)
{
    sampler *self = (sampler *)simulator;
    for (size_t p = 0; p < self->count; p++) {
        TW_CHECK(self->parts[p]->type->aim(self->parts[p], chain, coefficients));
    }
    share_turns(self, chain);
    return TW_OK;
}

static tw_status retune(tw_simulator *simulator, int chain)
{
    sampler *self = (sampler *)simulator;
    for (size_t p = 0; p < self->count; p++) {
        TW_CHECK(self->parts[p]->type->retune(self->parts[p], chain));
    }
    share_turns(self, chain);
    return TW_OK;
}

static tw_status advance(tw_simulator *simulator, int chain, int64_t steps, double *statistics)
{
    const sampler *self = (sampler *)simulator;
    const size_t count = simulator->count;
    chain_state *state = self->chains[chain];
    tw_status status = tw_net_status(state->net);
    while (steps > 0 && status == TW_OK) {
        tw_simulator *part = self->parts[state->moving];
        const int64_t taken = steps < state->left ? steps : state->left;
        status = part->type->advance(part, chain, taken, state->statistics + state->moving * count);
        const int64_t most_ties = simulator->most_ties > 0 ? simulator->most_ties : INT64_MAX;
        state->total_ties -= state->ties[state->moving];
        state->total_ties += state->ties[state->moving] = part->type->network(part, chain)->ties;
        status = status == TW_OK && state->total_ties > most_ties ? TW_NO_ESTIMATE : status;
        steps -= taken;
        state->left -= taken;
        if (state->left == 0) {
            state->moving = (state->moving + 1) % self->count;
            state->left = state->turns[state->moving];
        }
    }
    memset(statistics, 0, count * sizeof *statistics);
    for (size_t p = 0; p < self->count; p++) {
        for (size_t k = 0; k < count; k++) {
            statistics[k] += state->statistics[p * count + k];
        }
    }
    return status;
}

/* Those of a part that offers none are 0, which has the right mean too. */
static tw_status controls(tw_simulator *simulator, int chain, double *out)
{
    const sampler *self = (sampler *)simulator;
    double *own = self->chains[chain]->scratch;
    memset(out, 0, simulator->count * sizeof *out);
    for (size_t p = 0; p < self->count; p++) {
        if (self->parts[p]->control_cost > 0) {
            TW_CHECK(self->parts[p]->type->controls(self->parts[p], chain, own));
            for (size_t k = 0; k < simulator->count; k++) {
                out[k] += own[k];
            }
        }
    }
    return TW_OK;
}

static tw_status restart(tw_simulator *simulator, int chain)
{
    const sampler *self = (sampler *)simulator;
    chain_state *state = self->chains[chain];
    state->total_ties = 0;
    for (size_t p = 0; p < self->count; p++) {
        TW_CHECK(self->parts[p]->type->restart(self->parts[p], chain));
        memcpy(state->statistics + p * simulator->count, self->parts[p]->observed,
               simulator->count * sizeof *state->statistics);
        state->ties[p] = 0;
    }
    return TW_OK;
}

static tw_status add_ties(const tw_joint_part *part, const tw_net *own, tw_net *whole)
{
    for (tw_node i = 0; i < own->frame.size; i++) {
        const tw_neighbours *named = tw_net_neighbours(own, TW_OUT, i);
        for (int k = 0; k < named->count; k++) {
            const tw_tie tie = tw_part_tie(part, (tw_tie){i, named->nodes[k]});
            TW_CHECK(own->frame.directed || tie.from < tie.to ? tw_net_add(whole, tie.from, tie.to) : TW_OK);
        }
    }
    return TW_OK;
}

/* If memory runs out, the chain's next move says so. */
static const tw_net *network(const tw_simulator *simulator, int chain)
{
    const sampler *self = (const sampler *)simulator;
    tw_net *whole = self->chains[chain]->net;
    tw_net_clear(whole);
    for (size_t p = 0; p < self->count; p++) {
        const tw_net *own = self->parts[p]->type->network(self->parts[p], chain);
        whole->starved |= add_ties(&self->view->joint->parts[p], own, whole) != TW_OK;
    }
    return whole;
}

static int64_t sweep(const tw_simulator *simulator, int chain)
{
    const sampler *self = (const sampler *)simulator;
    int64_t steps = 0;
    for (size_t p = 0; p < self->count; p++) {
        steps += self->parts[p]->type->sweep(self->parts[p], chain);
    }
    return steps;
}

static void free_sampler(tw_simulator *simulator)
{
    sampler *self = (sampler *)simulator;
    for (size_t p = 0; p < self->count; p++) {
        tw_simulator_free(self->parts[p]);
    }
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        tw_net_free(self->chains[chain] != NULL ? self->chains[chain]->net : NULL);
    }
    tw_arena_free(&self->arena);
}

static const tw_simulator_type JOINT_SIMULATOR = {.aim = aim,
                                                  .retune = retune,
                                                  .advance = advance,
                                                  .controls = controls,
                                                  .restart = restart,
                                                  .network = network,
                                                  .sweep = sweep,
                                                  .free = free_sampler};

bool tw_simulator_is_joint(const tw_simulator *simulator)
{
    return simulator->type == &JOINT_SIMULATOR;
}

tw_status tw_joint_simulator_offer_controls(tw_simulator *simulator)
{
    const sampler *self = (sampler *)simulator;
    double steps = 0;
    int64_t covered = 0;
    for (size_t p = 0; p < self->count; p++) {
        TW_CHECK(tw_ergm_simulator_offer_controls(self->parts[p]));
        steps += self->parts[p]->control_cost * (double)self->parts[p]->sweep;
        covered += self->parts[p]->control_cost > 0 ? self->parts[p]->sweep : 0;
    }
    simulator->control_cost = 2 * covered > simulator->sweep ? steps / (double)simulator->sweep : 0;
    return TW_OK;
}

/* Each part's chains have streams of their own. */
static tw_status add_parts(sampler *self, const tw_model *model, tw_run *run)
{
    tw_status status = TW_OK;
    const uint64_t seed = run->seed;
    double *observed = NULL;
    TW_CHECK(TW_NEW(&self->arena, observed, model->count));
    self->simulator.observed = observed;
    self->parts = tw_arena_alloc(&self->arena, model->view.joint->count, sizeof(tw_simulator *));
    TW_CHECK(self->parts != NULL ? TW_OK : TW_NO_MEMORY);
    for (; self->count < model->view.joint->count; self->count++) {
        const tw_model *part = NULL;
        tw_simulator **own = &self->parts[self->count];
        tw_rng rng = tw_rng_new(seed, TW_PHASE_GROUP, self->count);
        run->seed = tw_rng_bits(&rng);
        TW_TRY(tw_model_part(&self->arena, model, self->count, &part));
        TW_TRY(tw_ergm_simulator_new(part, run, own));
        self->simulator.sweep += (*own)->sweep;
        for (size_t k = 0; k < model->count; k++) {
            observed[k] += (*own)->observed[k];
        }
    }
done:
    run->seed = seed;
    return status;
}

static tw_status add_chains(sampler *self)
{
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        TW_CHECK(TW_NEW_LINES(&self->arena, self->chains[chain], 1));
        chain_state *state = self->chains[chain];
        TW_CHECK(TW_NEW_LINES(&self->arena, state->turns, self->count));
        TW_CHECK(TW_NEW_LINES(&self->arena, state->ties, self->count));
        TW_CHECK(TW_NEW_LINES(&self->arena, state->statistics, self->count * self->simulator.count));
        TW_CHECK(TW_NEW_LINES(&self->arena, state->scratch, self->simulator.count));
        TW_CHECK(tw_net_new(self->view->frame, self->view->ties.count, &state->net));
        TW_CHECK(restart(&self->simulator, chain));
    }
    return TW_OK;
}

tw_status tw_joint_simulator_new(const tw_model *model, tw_run *run, tw_simulator **out)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    sampler *self = NULL;
    TW_CHECK(TW_NEW(&arena, self, 1));
    *self = (sampler){.simulator = {.type = &JOINT_SIMULATOR, .count = model->count, .names = model->names},
                      .view = &model->view,
                      .arena = arena};
    TW_TRY(add_parts(self, model, run));
    TW_TRY(add_chains(self));
    *out = &self->simulator;
    return TW_OK;
done:
    free_sampler(&self->simulator);
    return status;
}
