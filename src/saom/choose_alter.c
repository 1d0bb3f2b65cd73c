/* An actor's choice of a tie to toggle: which ties may change, and what each effect gains from them. */
#include <math.h>

#include "saom/walker_state.h"

/* The gains of an interaction, or of an effect that counts one way only. */
TW_WIDELY_VECTORISED static tw_gains compound_gains(tw_walker *walker, const tw_effect *effect, tw_node ego,
                                                    float *restrict room)
{
    const tw_scene *scene = &walker->scene;
    const size_t width = tw_row_width(scene->width);
    const float *restrict held = walker->held;
    tw_gains scale = {.absent = effect->function != TW_ENDOWMENT, .held = effect->function != TW_CREATION};
    bool filled = false;
    for (const tw_effect_factor *factor = effect->factors; factor < effect->factors + effect->factor_count;
         factor++) {
        const tw_gains gains = factor->type->gains(factor, scene, ego, walker->product);
        const float *restrict row = gains.by_alter;
        if (row == NULL) {
            scale.absent *= gains.absent;
            scale.held *= gains.held;
            continue;
        }
        for (size_t j = 0; j < width; j++) {
            const float before = room[j];
            room[j] = (filled ? before : 1) * (row[j] + (held[j] != 0 ? gains.held : gains.absent));
        }
        filled = true;
    }
    for (size_t j = 0; filled && j < width; j++) {
        room[j] *= held[j] != 0 ? scale.held : scale.absent;
    }
    return filled ? (tw_gains){.by_alter = room} : scale;
}

TW_INLINE void gather_gains(tw_walker *walker, const tw_mover *mover, tw_node ego)
{
    const tw_gains_call *call = mover->calls;
    tw_gains *gains = walker->gains;
    for (const tw_gains_call *end = call + mover->choices.count; call < end; call++) {
        *gains++ = TW_RARELY(call->gains == NULL)
                       ? compound_gains(walker, mover->choices.effects[call - mover->calls], ego, call->room)
                       : call->gains(call->factor, &walker->scene, ego, call->room);
    }
}

/* Writes ego's own cells of the rows, or puts them back. */
TW_INLINE void mark_options(tw_walker *walker, const tw_mover *mover, tw_node ego, float *signs, float held,
                            float tied, float barred)
{
    tw_rows_scatter(walker->held, held, signs, tied, tw_net_neighbours(mover->net, TW_OUT, ego));
    if (TW_RARELY(mover->course->frozen != NULL)) {
        tw_row_scatter(signs, tw_net_neighbours(mover->course->frozen, TW_OUT, ego), barred);
    }
    signs[mover->seen->two_mode ? -1 : ego] = barred;
}

static const float *limit_options(tw_walker *walker, const tw_mover *mover, tw_node ego, const float *signs,
                                  size_t width)
{
    for (size_t j = 0; j < width; j++) {
        walker->allowed[j] = signs[j] != 0 && tw_may_toggle(walker, mover, ego, (tw_node)j) ? signs[j] : 0;
    }
    return walker->allowed;
}

void tw_plan_calls(const tw_walker *walker, tw_mover *mover)
{
    const tw_effect_set *set = &mover->choices;
    mover->chooser = tw_chooser_for(mover->seen->alters);
    for (size_t k = 0; k < set->count; k++) {
        const tw_effect *effect = set->effects[k];
        const bool plain = effect->factor_count == 1 && effect->function == TW_EVALUATION;
        mover->calls[k] = (tw_gains_call){plain ? effect->factors->type->gains : NULL, effect->factors,
                                          walker->rooms[k], (float)(set->coefficients[k] * M_LOG2E)};
    }
}

void tw_find_toggle_gains(tw_walker *walker, tw_mover *mover, tw_node ego)
{
    const tw_neighbours *named = tw_net_neighbours(mover->net, TW_OUT, ego);
    walker->scene.width = tw_row_width((size_t)mover->seen->alters);
    tw_row_scatter(walker->held, named, 1);
    gather_gains(walker, mover, ego);
    tw_row_scatter(walker->held, named, 0);
}

tw_node tw_choose_alter(tw_walker *walker, tw_mover *mover, tw_node ego, bool scored, double uniform)
{
    const int64_t most = walker->model->spec.max_degree;
    const int direction = mover->course->direction;
    const bool may_add = direction >= 0 && (most == 0 || tw_net_degree(mover->net, TW_OUT, ego) < most);
    float *signs = may_add ? mover->open : walker->closed;
    const size_t width = tw_whole_lanes((size_t)mover->seen->alters);
    walker->scene.width = tw_row_width(width);
    mark_options(walker, mover, ego, signs, 1, direction > 0 ? 0.0F : -1.0F, 0);
    const float *options =
        TW_RARELY(mover->limited) ? limit_options(walker, mover, ego, signs, width) : signs;
    float *scores = scored ? tw_ledger_next(&mover->choices.ledger) : NULL;
    gather_gains(walker, mover, ego);
    const tw_node alter = mover->chooser(walker, mover, options, (float)uniform, scores);
    mark_options(walker, mover, ego, signs, 0, may_add, may_add);
    return alter;
}
