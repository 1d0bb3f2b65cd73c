#include "ergm/strands.h"

#include "data/ties.h"
#include "ergm/holds.h"
#include "ergm/terms/across.h"

static bool is_separable(const tw_model *model)
{
    bool separable = model->view.part->joint->over_time && !tw_constraints_couple(model->constraints);
    for (size_t t = 0; separable && t < model->term_count; t++) {
        tw_term unused;
        separable = tw_term_half(&model->terms[t], TW_UNION, &unused);
    }
    return separable;
}

static tw_status take_dyads(tw_arena *arena, tw_half half, tw_ties previous, tw_view *view)
{
    TW_CHECK(tw_ties_unite(arena, view->ties, half == TW_UNION ? previous : (tw_ties){0}, &view->ties));
    TW_CHECK(tw_ties_unite(arena, view->missing, (tw_ties){0}, &view->missing));
    if (half == TW_UNION) {
        tw_ties_remove(&view->missing, previous);
    } else {
        tw_ties_keep(&view->ties, previous);
        tw_ties_keep(&view->missing, previous);
    }
    return TW_OK;
}

static tw_status take_half(tw_arena *arena, const tw_model *whole, tw_half half, tw_strand *out)
{
    const tw_ties previous = whole->view.part->previous;
    const tw_frame frame = whole->view.frame;
    tw_model *model = NULL;
    tw_constraints *constraints = NULL;
    tw_net *borrowed = NULL;
    TW_CHECK(TW_NEW(arena, model, 1));
    TW_CHECK(TW_NEW(arena, constraints, 1));
    *model = *whole;
    model->view.part = NULL;
    TW_CHECK(take_dyads(arena, half, previous, &model->view));
    *constraints = whole->constraints != NULL ? *whole->constraints : *constraints;
    TW_CHECK(half == TW_UNION ? tw_hold_dyads(arena, constraints, frame, previous)
                              : tw_hold_all_but(arena, constraints, frame, previous));
    model->constraints = constraints;
    model->reach = TW_READS_NO_TIES;
    model->shapes = 0;
    TW_CHECK(TW_NEW(arena, model->terms, model->term_count));
    for (size_t t = 0; t < model->term_count; t++) {
        tw_term *term = &model->terms[t];
        tw_term_half(&whole->terms[t], half, term);
        model->reach = term->reach < model->reach ? term->reach : model->reach;
        model->shapes |= term->shapes;
    }
    if (half == TW_UNION) {
        TW_CHECK(tw_net_from_ties(frame, previous, &borrowed));
        tw_arena_adopt(arena, &borrowed->arena);
    }
    *out = (tw_strand){model, borrowed};
    return TW_OK;
}

tw_status tw_model_strands(tw_arena *arena, const tw_model *model, tw_strand strands[TW_MOST_STRANDS],
                           size_t *count)
{
    *count = is_separable(model) ? TW_HALVES : 1;
    if (*count == 1) {
        strands[0] = (tw_strand){model, NULL};
        return TW_OK;
    }
    TW_CHECK(take_half(arena, model, TW_UNION, &strands[0]));
    return take_half(arena, model, TW_INTERSECTION, &strands[1]);
}
