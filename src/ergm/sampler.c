#include "ergm/sampler.h"

#include "data/joint.h"
#include "ergm/chain_packing.h"
#include "ergm/joint_sampler.h"
#include "ergm/repair.h"
#include "ergm/score.h"
#include "ergm/terms/degree.h"

typedef struct {
    tw_simulator simulator;
    tw_plan plan;
    tw_chain *chains[TW_CHAINS];
    tw_scorer *scorers[TW_CHAINS]; /* made when first needed */
    tw_arena scorer_arenas[TW_CHAINS];
    uint64_t seed;
    tw_arena arena;
} sampler;

static tw_chain *chain_of(const tw_simulator *simulator, int chain)
{
    return ((const sampler *)simulator)->chains[chain];
}

static tw_status aim(tw_simulator *simulator, int chain, const double *coefficients)
{
    /* Built here, so that each is built by a thread that will use it. */
    sampler *self = (sampler *)simulator;
    if (self->chains[chain] == NULL) {
        const tw_rng rng = tw_rng_new(self->seed, TW_PHASE_CHAIN, (uint64_t)chain);
        TW_CHECK(tw_chain_new(&self->plan, rng, &self->chains[chain]));
    }
    return tw_chain_aim(self->chains[chain], coefficients);
}

static tw_status retune(tw_simulator *simulator, int chain)
{
    return tw_chain_retune(chain_of(simulator, chain));
}

static tw_status advance(tw_simulator *simulator, int chain, int64_t steps, double *statistics)
{
    const int64_t most_ties = simulator->most_ties > 0 ? simulator->most_ties : INT64_MAX;
    const tw_status status = tw_chain_advance(chain_of(simulator, chain), steps, most_ties);
    tw_chain_statistics(chain_of(simulator, chain), statistics);
    return status;
}

static tw_status controls(tw_simulator *simulator, int chain, double *out)
{
    sampler *self = (sampler *)simulator;
    if (self->scorers[chain] == NULL) {
        TW_CHECK(tw_scorer_new(&self->scorer_arenas[chain], &self->plan, &self->scorers[chain]));
    }
    return tw_scorer_score(self->scorers[chain], self->chains[chain], out);
}

static tw_status restart(tw_simulator *simulator, int chain)
{
    return chain_of(simulator, chain) != NULL ? tw_chain_restart(chain_of(simulator, chain)) : TW_OK;
}

static const tw_net *network(const tw_simulator *simulator, int chain)
{
    return chain_of(simulator, chain)->net;
}

static int64_t sweep(const tw_simulator *simulator, int chain)
{
    return (int64_t)chain_of(simulator, chain)->slot_count;
}

static tw_status pack(const tw_simulator *simulator, int chain, tw_text *out)
{
    return tw_chain_pack(chain_of(simulator, chain), out);
}

static tw_status unpack(tw_simulator *simulator, int chain, const double *coefficients, uint64_t stream,
                        tw_slice *from)
{
    sampler *self = (sampler *)simulator;
    tw_chain_free(self->chains[chain]);
    self->chains[chain] = NULL;
    return tw_chain_unpack(&self->plan, coefficients, tw_rng_new(self->seed, TW_PHASE_CHAIN, stream), from,
                           &self->chains[chain]);
}

static void free_sampler(tw_simulator *simulator)
{
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        tw_chain_free(chain_of(simulator, chain));
        tw_arena_free(&((sampler *)simulator)->scorer_arenas[chain]);
    }
    tw_arena_free(&((sampler *)simulator)->arena);
}

static const tw_simulator_type ERGM_SIMULATOR = {.aim = aim,
                                                 .retune = retune,
                                                 .advance = advance,
                                                 .controls = controls,
                                                 .restart = restart,
                                                 .network = network,
                                                 .sweep = sweep,
                                                 .pack = pack,
                                                 .unpack = unpack,
                                                 .free = free_sampler};

static tw_status take_dependent_terms(tw_arena *arena, const tw_model *model, tw_plan *plan)
{
    const tw_frame frame = model->view.frame;
    tw_model *dependent = &plan->dependent;
    *dependent = (tw_model){.view = model->view, .reach = model->reach};
    dependent->constraints = model->constraints;
    TW_CHECK(plan->pairs.parts_held
                 ? tw_constraints_part(arena, model->constraints, false, &dependent->constraints)
                 : TW_OK);
    TW_CHECK(TW_NEW(arena, dependent->terms, model->term_count));
    TW_CHECK(TW_NEW(arena, plan->places, model->count));
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        if (term->reach == TW_READS_NO_TIES || term->count == 0) {
            continue;
        }
        dependent->terms[dependent->term_count] = *term;
        dependent->terms[dependent->term_count++].first = dependent->count;
        for (size_t k = 0; k < term->count; k++) {
            plan->places[dependent->count++] = term->first + k;
        }
        dependent->shapes |= term->shapes;
        plan->channels |= frame.directed && term->reads_reverse ? 1U << TW_RETURNING : 0;
    }
    /* The ends of a two-mode dyad share no neighbour. */
    if (frame.first_mode == 0) {
        plan->channels |= frame.directed ? model->shapes : model->shapes != 0;
    }
    for (int shape = 0; shape < TW_SHAPES; shape++) {
        const unsigned used = plan->channels >> shape & 1;
        plan->row_mask[0] |= used << shape;
        plan->row_mask[1] |= used * ((1U << TW_ROW_STEP) - 1) << shape * TW_ROW_STEP;
    }
    return TW_OK;
}

static void add_node_array(tw_plan *plan, const int32_t *array)
{
    bool known = array == NULL || plan->node_array_count == TW_MOST_NODE_ARRAYS;
    for (size_t a = 0; a < plan->node_array_count; a++) {
        known |= plan->node_arrays[a] == array;
    }
    if (!known) {
        plan->node_arrays[plan->node_array_count++] = array;
    }
}

static void list_node_arrays(const tw_model *model, tw_plan *plan)
{
    plan->large = model->view.frame.size >= TW_UNCACHED_NODES / (model->view.frame.directed ? 2 : 1);
    add_node_array(plan, plan->pairs.classes.of);
    if (model->constraints != NULL && !model->constraints->caps_alike) {
        add_node_array(plan, model->constraints->most[TW_OUT]);
        add_node_array(plan, model->constraints->most[TW_IN]);
    }
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        add_node_array(plan, term->degree_sum != NULL ? term->degree_sum->by : NULL);
    }
}

static tw_status sort_ties(tw_arena *arena, const tw_model *model, tw_plan *plan)
{
    const tw_view *view = &model->view;
    const tw_ties ties = plan->start;
    if (!tw_constraints_hold_any(model->constraints)) {
        return TW_OK;
    }
    size_t count = 0;
    TW_CHECK(TW_NEW(arena, plan->start.items, ties.count));
    for (int held = 1; held >= 0; held--) {
        plan->held_ties = count;
        for (size_t t = 0; t < ties.count; t++) {
            const tw_tie tie = ties.items[t];
            if (tw_constraints_hold(model->constraints, tie.from, tie.to) == held) {
                plan->start.items[count++] = tie;
            }
        }
    }
    const double observed = (double)tw_frame_dyads(view->frame) - (double)view->missing.count;
    plan->least_free_ties =
        (int64_t)((double)view->ties.count * (double)view->missing.count / (observed + 1));
    return TW_OK;
}

static tw_status recall_earlier_ties(tw_arena *arena, const tw_view *view, tw_plan *plan)
{
    tw_net *net = NULL;
    if (view->part != NULL && view->part->previous.count > 0) {
        TW_CHECK(tw_net_from_ties(view->frame, view->part->previous, &net));
        tw_arena_adopt(arena, &net->arena);
        plan->recalled = view->part->previous;
        plan->recalled_net = net;
    }
    return TW_OK;
}

static tw_status count_statistics(tw_arena *arena, const tw_model *model, tw_ties ties, tw_run *run,
                                  const double **out)
{
    double *statistics = NULL;
    TW_CHECK(TW_NEW(arena, statistics, model->count));
    *out = statistics;
    return tw_model_statistics(model, ties, run, statistics);
}

tw_status tw_plan_new(tw_arena *arena, const tw_model *model, tw_run *run, tw_plan *plan,
                      const double **observed)
{
    const tw_node nodes = model->view.frame.size;
    TW_CHECK(count_statistics(arena, model, model->view.ties, run, observed));
    *plan = (tw_plan){.model = model, .at_start = *observed, .channels = 1U << TW_BY_ODDS};
    TW_CHECK(tw_ergm_repair(arena, model, &plan->start));
    if (plan->start.items != model->view.ties.items) {
        TW_CHECK(count_statistics(arena, model, plan->start, run, &plan->at_start));
    }
    TW_CHECK(TW_NEW(arena, plan->reciprocals, (size_t)nodes));
    for (tw_node degree = 1; degree < nodes; degree++) {
        plan->reciprocals[degree] = 1.0 / degree;
    }
    TW_CHECK(sort_ties(arena, model, plan));
    TW_CHECK(tw_pairs_new(arena, model, &plan->pairs));
    TW_CHECK(recall_earlier_ties(arena, &model->view, plan));
    list_node_arrays(model, plan);
    return take_dependent_terms(arena, model, plan);
}

tw_status tw_ergm_simulator_offer_controls(tw_simulator *simulator)
{
    if (tw_simulator_is_joint(simulator)) {
        return tw_joint_simulator_offer_controls(simulator);
    }
    const tw_plan *plan = &((sampler *)simulator)->plan;
    if (plan->pairs.wide != NULL || tw_constraints_keep_ties(plan->model->constraints)) {
        return TW_OK;
    }
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_net *net = NULL;
    tw_scorer *scorer = NULL;
    double steps = 0;
    TW_TRY(tw_net_from_ties(plan->model->view.frame, plan->model->view.ties, &net));
    TW_TRY(tw_scorer_new(&scratch, plan, &scorer));
    TW_TRY(tw_scorer_cost(scorer, net, &steps));
    simulator->control_cost = steps / (double)simulator->sweep;
done:
    tw_net_free(net);
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_ergm_simulator_new(const tw_model *model, tw_run *run, tw_simulator **out)
{
    if (model->view.joint != NULL) {
        return tw_joint_simulator_new(model, run, out);
    }
    tw_arena arena = {0};
    sampler *self = NULL;
    TW_CHECK(TW_NEW(&arena, self, 1));
    *self = (sampler){.seed = run->seed, .arena = arena};
    const double *observed = NULL;
    const tw_status status = tw_plan_new(&self->arena, model, run, &self->plan, &observed);
    if (status != TW_OK) {
        tw_arena_free(&self->arena);
        return status;
    }
    const size_t ring = tw_ring_size(&self->plan, (int64_t)self->plan.start.count,
                                     self->plan.channels == 1U << TW_BY_ODDS ? 1 : 0.5);
    self->simulator =
        (tw_simulator){.type = &ERGM_SIMULATOR,
                       .count = model->count,
                       .names = model->names,
                       .observed = observed,
                       .sweep = (int64_t)ring,
                       .bulk = (int64_t)(ring + self->plan.held_ties + self->plan.pairs.kind_count) +
                               model->view.frame.size};
    *out = &self->simulator;
    return TW_OK;
}

tw_status tw_ergm_simulator_new_seeded(const tw_model *model, uint64_t seed, tw_run *run, tw_simulator **out)
{
    const uint64_t own = run->seed;
    run->seed = seed;
    const tw_status status = tw_ergm_simulator_new(model, run, out);
    run->seed = own;
    return status;
}
