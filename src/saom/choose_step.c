/* An actor's choice to lower a score, keep it or raise it. */
#include <math.h>

#include "saom/walker_state.h"

TW_INLINE tw_step_gains effect_steps(const tw_effect *effect, const tw_scene *scene, tw_node ego)
{
    tw_step_gains gains = effect->factors->type->steps(effect->factors, scene, ego);
    for (const tw_effect_factor *factor = effect->factors + 1;
         factor < effect->factors + effect->factor_count; factor++) {
        const tw_step_gains more = factor->type->steps(factor, scene, ego);
        gains = (tw_step_gains){-gains.down * more.down, gains.up * more.up};
    }
    return (tw_step_gains){effect->function == TW_CREATION ? 0 : gains.down,
                           effect->function == TW_ENDOWMENT ? 0 : gains.up};
}

tw_step_gains tw_effect_steps(const tw_effect *effect, const tw_scene *scene, tw_node ego)
{
    return effect_steps(effect, scene, ego);
}

int tw_choose_step(tw_walker *walker, tw_mover *mover, tw_node ego, bool scored, double uniform)
{
    const tw_effect_set *set = &mover->choices;
    tw_step_gains gains[TW_MOST_EFFECTS];
    const size_t count = set->count;
    double down = 0;
    double up = 0;
    for (size_t k = 0; k < count; k++) {
        gains[k] = effect_steps(set->effects[k], &walker->scene, ego);
        down += set->coefficients[k] * gains[k].down;
        up += set->coefficients[k] * gains[k].up;
    }
    const bool may_fall = tw_may_step(mover, ego, -1);
    const bool may_rise = tw_may_step(mover, ego, 1);
    double stay = 1;
    if (TW_RARELY(!(down < 500 && up < 500))) {
        down = may_fall && !isnan(down) ? fmin(down, 1e300) : -INFINITY;
        up = may_rise && !isnan(up) ? fmin(up, 1e300) : -INFINITY;
        const double best = fmax(fmax(down, up), 0);
        stay = exp(-best);
        down -= best;
        up -= best;
    }
    down = may_fall * exp(down);
    up = may_rise * exp(up);
    const double total = down + stay + up;
    const double share = uniform * total;
    const int falls = share < down;
    const int rises = share > down + stay;
    if (scored) {
        float *scores = tw_ledger_next(&mover->choices.ledger);
        const double fall_surprise = falls - down / total;
        const double rise_surprise = rises - up / total;
        for (size_t k = 0; k < count; k++) {
            scores[k] = (float)(fall_surprise * gains[k].down + rise_surprise * gains[k].up);
        }
    }
    return rises - falls;
}
