/* An actor's options and their change statistics, to be looked at and not acted on. */
#include "saom/walker_state.h"

static size_t list_steps(const tw_walker *walker, const tw_mover *mover, tw_node ego, size_t stride,
                         double *gains)
{
    const tw_effect_set *set = &mover->choices;
    const bool may_fall = tw_may_step(mover, ego, -1);
    const bool may_rise = tw_may_step(mover, ego, 1);
    for (size_t k = 0; k < set->count; k++) {
        const tw_step_gains steps = tw_effect_steps(set->effects[k], &walker->scene, ego);
        gains[k * stride] = steps.down;
        gains[k * stride + may_fall] = steps.up;
    }
    return (size_t)may_fall + may_rise;
}

static size_t list_toggles(tw_walker *walker, tw_mover *mover, tw_node ego, size_t stride, double *gains)
{
    size_t count = 0;
    tw_plan_calls(walker, mover);
    tw_find_toggle_gains(walker, mover, ego);
    for (tw_node alter = 0; alter < mover->seen->alters; alter++) {
        if (tw_may_toggle(walker, mover, ego, alter)) {
            const bool tied = tw_net_has(mover->net, ego, alter);
            for (size_t k = 0; k < mover->choices.count; k++) {
                gains[k * stride + count] = tw_toggle_gain(&walker->gains[k], alter, tied);
            }
            count++;
        }
    }
    return count;
}

size_t tw_walker_options(tw_walker *walker, size_t variable, tw_node ego, const tw_effect **effects,
                         size_t effect_count, size_t stride, double *gains)
{
    tw_mover *mover = &walker->movers[variable];
    tw_effect_set *set = &mover->choices;
    for (set->count = 0; set->count < effect_count; set->count++) {
        set->effects[set->count] = effects[set->count];
        set->coefficients[set->count] = 0;
    }
    const size_t changes = mover->net != NULL ? list_toggles(walker, mover, ego, stride, gains)
                                              : list_steps(walker, mover, ego, stride, gains);
    for (size_t k = 0; k < effect_count; k++) {
        gains[k * stride + changes] = 0;
    }
    return changes + 1;
}
