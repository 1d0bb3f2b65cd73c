#include "ergm/narrowing.h"

#include "ergm/terms/horizon.h"
#include "ergm/terms/partner_change.h"

static int steps_of(const tw_term *term)
{
    return tw_partner_reads_three_steps(term) ? 3 : tw_cycle_steps(term);
}

/* Along ties taken either way, and each walk in one of its two directions. */
static tw_status count_walks(tw_arena *arena, const tw_view *view, int steps, double *out)
{
    const size_t nodes = (size_t)view->frame.size;
    double *from = NULL; /* by length, then node */
    TW_CHECK(TW_NEW(arena, from, ((size_t)steps + 1) * nodes));
    for (size_t i = 0; i < nodes; i++) {
        from[i] = 1;
    }
    for (int step = 0; step < steps; step++, from += nodes) {
        for (const tw_tie *tie = view->ties.items; tie < view->ties.items + view->ties.count; tie++) {
            from[nodes + (size_t)tie->from] += from[tie->to];
            from[nodes + (size_t)tie->to] += from[tie->from];
        }
    }
    *out = 0;
    for (size_t i = 0; i < nodes; i++) {
        *out += from[i] / 2;
    }
    return TW_OK;
}

static tw_status key_by_returned_ties(tw_arena *arena, const tw_net *net, tw_term *term)
{
    double *returned = NULL;
    TW_CHECK(TW_NEW(arena, returned, (size_t)net->frame.size));
    TW_CHECK(TW_NEW(arena, term->keys, 1));
    for (tw_node i = 0; i < net->frame.size; i++) {
        returned[i] = tw_net_count_common(net, TW_OUT, i, TW_IN, i);
    }
    term->keys[0] = (tw_key){returned, .ordered = true};
    term->key_count = 1;
    return TW_OK;
}

tw_status tw_model_narrow(tw_arena *arena, const tw_model *model, const tw_net *net, tw_narrowed *out)
{
    bool possible = model->reach == TW_READS_ANYTHING;
    int steps = 0;
    double walks = 0;
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        if (term->reach == TW_READS_ANYTHING) {
            possible &= steps_of(term) > 0 || tw_census_reads_returned_ties(term);
            steps = steps_of(term) > steps ? steps_of(term) : steps;
        }
    }
    *out = (tw_narrowed){model, 0};
    TW_CHECK(possible && steps > 0 ? count_walks(arena, &model->view, steps, &walks) : TW_OK);
    if (!possible || walks > (double)tw_frame_dyads(net->frame)) {
        return TW_OK;
    }
    tw_model *copy = NULL;
    TW_CHECK(TW_NEW(arena, copy, 1));
    *copy = *model;
    copy->reach = TW_READS_PARTNERS;
    TW_CHECK(TW_NEW(arena, copy->terms, model->term_count));
    for (size_t t = 0; t < model->term_count; t++) {
        tw_term *term = &copy->terms[t];
        *term = model->terms[t];
        if (term->reach == TW_READS_ANYTHING) {
            TW_CHECK(tw_census_reads_returned_ties(term) ? key_by_returned_ties(arena, net, term) : TW_OK);
            term->reach = tw_cycle_steps(term) > 0 ? TW_READS_PARTNERS : TW_READS_NEARBY;
        }
        copy->reach = term->reach < copy->reach ? term->reach : copy->reach;
    }
    *out = (tw_narrowed){copy, steps};
    return TW_OK;
}
