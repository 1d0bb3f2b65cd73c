/* What a chain may not do, and whether it proposes among the nodes with room. */
#include <math.h>

#include "ergm/chain.h"
#include "ergm/terms/degree.h"

/* With fewer of the nodes and of the ties' ends at a cap, proposing blindly and rejecting is the quicker. */
static const double BINDING_SHARE = 0.3;

/* A coefficient of -Inf on the nodes with some degree or more is a cap, once the network obeys it. */
static tw_status imply_caps(tw_chain *chain)
{
    const tw_model *model = chain->plan->model;
    const tw_frame frame = model->view.frame;
    const size_t nodes = (size_t)frame.size;
    int32_t **caps = chain->implied_caps;
    bool any = false;
    for (size_t d = 0; d < chain->plan->dependent.count; d++) {
        const size_t k = chain->plan->places[d];
        const tw_term *term = &model->terms[model->term_of[k]];
        if (chain->coefficients[k] != -INFINITY || !tw_degree_is_tail(term, k - term->first, frame)) {
            continue;
        }
        if (caps[TW_OUT] == NULL) {
            TW_CHECK(TW_NEW(&chain->arena, caps[TW_OUT], (frame.directed ? 2 : 1) * nodes));
            caps[TW_IN] = caps[TW_OUT] + (frame.directed ? nodes : 0);
        }
        for (size_t cell = 0; !any && cell < 2 * nodes; cell++) {
            const int32_t *given = chain->limits.most[cell / nodes];
            caps[cell / nodes][cell % nodes] = given != NULL ? given[cell % nodes] : INT32_MAX;
        }
        tw_degree_cut_tail(term, k - term->first, frame, caps);
        any = true;
    }
    for (tw_node i = 0; any && i < frame.size; i++) {
        any = tw_net_degree(chain->net, TW_OUT, i) <= caps[TW_OUT][i] &&
              tw_net_degree(chain->net, TW_IN, i) <= caps[TW_IN][i];
    }
    for (int side = TW_OUT; any && side <= TW_IN; side++) {
        chain->limits.most[side] = caps[side];
    }
    if (any) {
        tw_constraints_compare_caps(&chain->limits, frame);
    }
    return TW_OK;
}

static bool caps_bind(const tw_chain *chain)
{
    const tw_net *net = chain->net;
    double ends = 0;
    double nodes = 0;
    for (int side = TW_OUT; side <= TW_IN; side++) {
        for (tw_node i = 0; chain->limits.most[side] != NULL && i < net->frame.size; i++) {
            const int degree = tw_net_degree(net, (tw_side)side, i);
            ends += degree >= chain->limits.most[side][i] ? degree : 0;
            nodes += degree >= chain->limits.most[side][i];
        }
    }
    return ends > BINDING_SHARE * (net->frame.directed ? 2 : 4) * (double)net->ties ||
           nodes > BINDING_SHARE * 2 * net->frame.size;
}

tw_status tw_chain_set_limits(tw_chain *chain)
{
    const tw_constraints *given = chain->plan->dependent.constraints;
    chain->limits = given != NULL ? *given : (tw_constraints){0};
    TW_CHECK(imply_caps(chain));
    chain->limited = chain->plan->model->constraints != NULL || chain->limits.most[TW_OUT] != NULL;
    const bool rewires = tw_chain_rewires(chain);
    tw_chain_plan_detours(chain);
    if (chain->partners == NULL && (rewires || chain->trails > 0)) {
        TW_CHECK(tw_partners_new(&chain->arena, &chain->plan->pairs, &chain->limits, chain->net,
                                 &chain->partners));
    }
    chain->by_openings = !rewires && caps_bind(chain);
    if (chain->by_openings) {
        TW_CHECK(tw_openings_fill(&chain->arena, &chain->openings, &chain->plan->pairs.ends, &chain->limits,
                                  chain->net));
    }
    return TW_OK;
}
