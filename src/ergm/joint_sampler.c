#include "ergm/joint_sampler.h"

#include "ergm/joint_model.h"
#include "ergm/strands.h"

/* The share of the steps that must have controls, for those to be of use. */
static const double LEAST_COVERED = 0.9;

typedef struct {
    tw_simulator *simulator;
    tw_strand strand;
    const tw_joint_part *part;
} member;

typedef struct {
    /* The steps in each member's turn. They change only with the tuning, since turns that followed the state
     * would bias the draws. */
    int64_t *turns;
    size_t moving;
    int64_t left;       /* of its turn */
    double *statistics; /* by member */
    double *scratch;
    int64_t *gained, all_gained; /* ties since the data */
    tw_net *net;                 /* of the whole */
} chain_state;

typedef struct {
    tw_simulator simulator;
    const tw_view *view;
    member *members;
    size_t count;
    double *shift; /* from the sum of the members' statistics to the model's */
    chain_state *chains[TW_CHAINS];
    tw_arena arena;
} sampler;

static void share_turns(const sampler *self, int chain)
{
    chain_state *state = self->chains[chain];
    for (size_t m = 0; m < self->count; m++) {
        const tw_simulator *own = self->members[m].simulator;
        const int64_t sweep = own->type->sweep(own, chain);
        state->turns[m] = sweep > 1 ? sweep : 1;
    }
    state->left = state->turns[state->moving];
}

static tw_status aim(tw_simulator *simulator, int chain, const double *coefficients)
{
    const sampler *self = (sampler *)simulator;
    for (const member *own = self->members; own < self->members + self->count; own++) {
        TW_CHECK(own->simulator->type->aim(own->simulator, chain, coefficients));
    }
    share_turns(self, chain);
    return TW_OK;
}

static tw_status retune(tw_simulator *simulator, int chain)
{
    const sampler *self = (sampler *)simulator;
    for (const member *own = self->members; own < self->members + self->count; own++) {
        TW_CHECK(own->simulator->type->retune(own->simulator, chain));
    }
    share_turns(self, chain);
    return TW_OK;
}

static tw_status advance_member(const sampler *self, int chain, size_t m, int64_t steps)
{
    chain_state *state = self->chains[chain];
    const member *moving = &self->members[m];
    tw_simulator *own = moving->simulator;
    TW_CHECK(own->type->advance(own, chain, steps, state->statistics + m * own->count));
    const int64_t gained =
        own->type->network(own, chain)->ties - (int64_t)moving->strand.model->view.ties.count;
    state->all_gained += gained - state->gained[m];
    state->gained[m] = gained;
    return TW_OK;
}

static tw_status move_member(const sampler *self, int chain, int64_t steps)
{
    chain_state *state = self->chains[chain];
    TW_CHECK(advance_member(self, chain, state->moving, steps));
    state->left -= steps;
    if (state->left == 0) {
        state->moving = state->moving + 1 < self->count ? state->moving + 1 : 0;
        state->left = state->turns[state->moving];
    }
    const int64_t most_ties = self->simulator.most_ties;
    return most_ties > 0 && (int64_t)self->view->ties.count + state->all_gained > most_ties ? TW_NO_ESTIMATE
                                                                                            : TW_OK;
}

static tw_status advance(tw_simulator *simulator, int chain, int64_t steps, double *statistics)
{
    const sampler *self = (sampler *)simulator;
    const size_t count = simulator->count;
    const chain_state *state = self->chains[chain];
    tw_status status = tw_net_status(state->net);
    while (steps > 0 && status == TW_OK) {
        const int64_t taken = steps < state->left ? steps : state->left;
        status = move_member(self, chain, taken);
        steps -= taken;
    }
    memcpy(statistics, self->shift, count * sizeof *statistics);
    for (size_t m = 0; m < self->count; m++) {
        for (size_t k = 0; k < count; k++) {
            statistics[k] += state->statistics[m * count + k];
        }
    }
    return status;
}

/* Those of a member that offers none are 0, which has the right mean too. */
static tw_status controls(tw_simulator *simulator, int chain, double *out)
{
    const sampler *self = (sampler *)simulator;
    double *scratch = self->chains[chain]->scratch;
    memset(out, 0, TW_CONTROLS_EACH * simulator->count * sizeof *out);
    for (const member *own = self->members; own < self->members + self->count; own++) {
        if (own->simulator->control_cost > 0) {
            TW_CHECK(own->simulator->type->controls(own->simulator, chain, scratch));
            for (size_t k = 0; k < TW_CONTROLS_EACH * simulator->count; k++) {
                out[k] += scratch[k];
            }
        }
    }
    return TW_OK;
}

static tw_status restart(tw_simulator *simulator, int chain)
{
    const sampler *self = (sampler *)simulator;
    chain_state *state = self->chains[chain];
    state->all_gained = 0;
    for (size_t m = 0; m < self->count; m++) {
        tw_simulator *own = self->members[m].simulator;
        TW_CHECK(own->type->restart(own, chain));
        memcpy(state->statistics + m * own->count, own->observed, own->count * sizeof *own->observed);
        state->gained[m] = 0;
    }
    return TW_OK;
}

static tw_status add_ties(const member *own, const tw_net *net, tw_net *whole)
{
    for (tw_node i = 0; i < net->frame.size; i++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
        for (int k = 0; k < named->count; k++) {
            const tw_tie tie = {i, named->nodes[k]};
            if ((net->frame.directed || tie.from < tie.to) && tw_strand_owns(&own->strand, tie)) {
                const tw_tie placed = tw_part_tie(own->part, tie);
                TW_CHECK(tw_net_add(whole, placed.from, placed.to));
            }
        }
    }
    return TW_OK;
}

/* If memory runs out, the network says so, and so does the chain's next move. */
static const tw_net *network(const tw_simulator *simulator, int chain)
{
    const sampler *self = (const sampler *)simulator;
    tw_net *whole = self->chains[chain]->net;
    tw_net_clear(whole);
    for (const member *own = self->members; own < self->members + self->count; own++) {
        whole->starved |= add_ties(own, own->simulator->type->network(own->simulator, chain), whole) != TW_OK;
    }
    return whole;
}

static int64_t sweep(const tw_simulator *simulator, int chain)
{
    const sampler *self = (const sampler *)simulator;
    int64_t steps = 0;
    for (const member *own = self->members; own < self->members + self->count; own++) {
        steps += own->simulator->type->sweep(own->simulator, chain);
    }
    return steps;
}

static tw_status pack(const tw_simulator *simulator, int chain, tw_text *out)
{
    const sampler *self = (const sampler *)simulator;
    for (const member *own = self->members; own < self->members + self->count; own++) {
        TW_CHECK(own->simulator->type->pack(own->simulator, chain, out));
    }
    return TW_OK;
}

static tw_status unpack(tw_simulator *simulator, int chain, const double *coefficients, uint64_t stream,
                        tw_slice *from)
{
    const sampler *self = (sampler *)simulator;
    for (size_t m = 0; m < self->count; m++) {
        tw_simulator *own = self->members[m].simulator;
        TW_CHECK(own->type->unpack(own, chain, coefficients, stream, from));
        TW_CHECK(advance_member(self, chain, m, 0));
    }
    self->chains[chain]->moving = 0;
    share_turns(self, chain);
    return TW_OK;
}

static void free_sampler(tw_simulator *simulator)
{
    sampler *self = (sampler *)simulator;
    for (size_t m = 0; m < self->count; m++) {
        tw_simulator_free(self->members[m].simulator);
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
                                                  .pack = pack,
                                                  .unpack = unpack,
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
    for (size_t m = 0; m < self->count; m++) {
        tw_simulator *own = self->members[m].simulator;
        TW_CHECK(tw_ergm_simulator_offer_controls(own));
        steps += own->control_cost * (double)own->sweep;
        covered += own->control_cost > 0 ? own->sweep : 0;
    }
    simulator->control_cost =
        (double)covered > LEAST_COVERED * (double)simulator->sweep ? steps / (double)simulator->sweep : 0;
    return TW_OK;
}

/* Each member's chains have streams of their own. */
static tw_status add_member(sampler *self, const tw_joint_part *part, tw_strand strand, tw_run *run)
{
    tw_rng rng = tw_rng_new(run->seed, TW_PHASE_GROUP, self->count);
    member *own = &self->members[self->count++];
    *own = (member){.strand = strand, .part = part};
    TW_CHECK(tw_ergm_simulator_new_seeded(strand.model, tw_rng_bits(&rng), run, &own->simulator));
    self->simulator.sweep += own->simulator->sweep;
    self->simulator.parts++;
    self->simulator.bulk += own->simulator->bulk;
    for (size_t k = 0; k < self->simulator.count; k++) {
        self->shift[k] -= own->simulator->observed[k];
    }
    return TW_OK;
}

static tw_status add_members(sampler *self, const tw_model *model, tw_run *run)
{
    const tw_joint *joint = model->view.joint;
    double *observed = NULL;
    TW_CHECK(TW_NEW(&self->arena, observed, model->count));
    TW_CHECK(TW_NEW(&self->arena, self->shift, model->count));
    TW_CHECK(TW_NEW(&self->arena, self->members, TW_MOST_STRANDS * joint->count));
    for (size_t p = 0; p < joint->count; p++) {
        const tw_model *part = NULL;
        tw_strand strands[TW_MOST_STRANDS];
        size_t count = 0;
        TW_CHECK(tw_model_part(&self->arena, model, p, &part));
        TW_CHECK(tw_model_strands(&self->arena, part, strands, &count));
        for (size_t s = 0; s < count; s++) {
            TW_CHECK(add_member(self, &joint->parts[p], strands[s], run));
        }
    }
    TW_CHECK(tw_model_statistics(model, model->view.ties, run, observed));
    for (size_t k = 0; k < model->count; k++) {
        self->shift[k] += observed[k];
    }
    self->simulator.observed = observed;
    return TW_OK;
}

static tw_status add_chains(sampler *self)
{
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        TW_CHECK(TW_NEW_LINES(&self->arena, self->chains[chain], 1));
        chain_state *state = self->chains[chain];
        TW_CHECK(TW_NEW_LINES(&self->arena, state->turns, self->count));
        TW_CHECK(TW_NEW_LINES(&self->arena, state->gained, self->count));
        TW_CHECK(TW_NEW_LINES(&self->arena, state->statistics, self->count * self->simulator.count));
        TW_CHECK(TW_NEW_LINES(&self->arena, state->scratch, TW_CONTROLS_EACH * self->simulator.count));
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
    TW_TRY(add_members(self, model, run));
    TW_TRY(add_chains(self));
    *out = &self->simulator;
    return TW_OK;
done:
    free_sampler(&self->simulator);
    return status;
}
