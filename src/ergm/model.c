/* A built model's change statistics, and their totals over a network. */
#include "ergm/model.h"

#include "ergm/joint_model.h"

#include <math.h>

tw_status tw_model_with_ties(tw_arena *arena, const tw_model *model, tw_ties ties, const tw_model **out)
{
    tw_model *copy = NULL;
    TW_CHECK(TW_NEW(arena, copy, 1));
    *copy = *model;
    copy->view.ties = ties;
    copy->view.missing = (tw_ties){0};
    *out = copy;
    return TW_OK;
}

tw_status tw_model_unconstrained(tw_arena *arena, const tw_model *model, const tw_model **out)
{
    tw_model *copy = NULL;
    TW_CHECK(TW_NEW(arena, copy, 1));
    *copy = *model;
    copy->constraints = NULL;
    *out = copy;
    return TW_OK;
}

tw_status tw_model_with_held_ties(tw_arena *arena, const tw_model *model, const tw_model **out)
{
    const tw_ties all = model->view.ties;
    tw_ties held = {0};
    TW_CHECK(TW_NEW(arena, held.items, all.count));
    for (size_t t = 0; t < all.count; t++) {
        if (tw_constraints_hold(model->constraints, all.items[t].from, all.items[t].to)) {
            held.items[held.count++] = all.items[t];
        }
    }
    return tw_model_with_ties(arena, model, held, out);
}

tw_status tw_toggle_new(tw_arena *arena, const tw_model *model, tw_toggle *out)
{
    *out = (tw_toggle){0};
    for (int shape = 0; shape < TW_SHAPES; shape++) {
        if (model->shapes >> shape & 1) {
            TW_CHECK(TW_NEW_LINES(arena, out->partners[shape], (size_t)model->view.frame.size));
        }
    }
    return TW_OK;
}

TW_VECTORISED void tw_model_change(const tw_model *model, const tw_net *net, tw_node i, tw_node j,
                                   tw_toggle *toggle, double *gain)
{
    tw_model_change_inline(model, net, i, j, toggle, gain);
}

/* The model less the terms that measure a whole network themselves. */
static tw_status find_summed_part(tw_arena *arena, const tw_model *model, tw_model *out)
{
    *out = (tw_model){.view = model->view};
    TW_CHECK(TW_NEW(arena, out->terms, model->term_count));
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        if (term->measure == NULL) {
            out->terms[out->term_count++] = *term;
            out->shapes |= term->shapes;
        }
    }
    return TW_OK;
}

tw_status tw_model_statistics(const tw_model *model, tw_ties ties, tw_run *run, double *out)
{
    enum { TIES_A_POLL = 64 };
    if (model->view.joint != NULL) {
        return tw_joint_statistics(model, ties, run, out);
    }
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_net *net = NULL;
    tw_toggle toggle = {0};
    double *gain = NULL;
    double *lost = NULL;
    tw_model summed = {0};
    TW_TRY(find_summed_part(&scratch, model, &summed));
    TW_TRY(TW_NEW(&scratch, gain, model->count));
    TW_TRY(TW_NEW(&scratch, lost, model->count));
    TW_TRY(tw_toggle_new(&scratch, model, &toggle));
    TW_TRY(model->reach != TW_READS_NO_TIES ? tw_net_new(model->view.frame, ties.count, &net) : TW_OK);
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        memcpy(out + term->first, term->empty, term->count * sizeof *out);
    }
    for (size_t t = 0; t < ties.count; t++) {
        tw_model_change(&summed, net, ties.items[t].from, ties.items[t].to, &toggle, gain);
        for (size_t s = 0; s < model->count; s++) {
            tw_add_exactly(gain[s], &out[s], &lost[s]);
        }
        TW_TRY(net != NULL ? tw_net_add(net, ties.items[t].from, ties.items[t].to) : TW_OK);
        TW_TRY(run != NULL && t % TIES_A_POLL == TIES_A_POLL - 1 ? tw_run_poll(run, 0) : TW_OK);
    }
    for (size_t s = 0; s < model->count; s++) {
        out[s] += isfinite(out[s]) ? lost[s] : 0;
    }
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        TW_TRY(term->measure != NULL ? term->measure(term, net, out + term->first) : TW_OK);
    }
    TW_TRY(tw_net_status(net));
done:
    tw_net_free(net);
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_model_measure(const tw_model *model, const tw_net *net, double *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_ties ties = {0};
    TW_TRY(net != NULL ? tw_net_list_ties(&scratch, net, &ties) : TW_OK);
    TW_TRY(tw_model_statistics(model, ties, NULL, out));
done:
    tw_arena_free(&scratch);
    return status;
}
