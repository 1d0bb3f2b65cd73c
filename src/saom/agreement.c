/* Ties that are not one actor's to decide alone. */
#include "base/algebra.h"
#include "saom/walker_state.h"

bool tw_may_toggle(const tw_walker *walker, const tw_mover *mover, tw_node ego, tw_node alter)
{
    const tw_saom *model = walker->model;
    const tw_net *net = mover->net;
    const tw_course *course = mover->course;
    const bool tied = tw_net_has(net, ego, alter);
    const int64_t most = model->spec.max_degree;
    if ((ego == alter && !mover->seen->two_mode) || course->direction == (tied ? 1 : -1) ||
        (course->frozen != NULL && tw_net_has(course->frozen, ego, alter))) {
        return false;
    }
    if (!tied && most > 0 &&
        (tw_net_degree(net, TW_OUT, ego) >= most ||
         (!net->frame.directed && tw_net_degree(net, TW_OUT, alter) >= most))) {
        return false;
    }
    for (size_t v = 0; v < model->panel.dependents; v++) {
        const unsigned bond = model->bonds[mover - walker->movers][v];
        if (bond != 0) {
            const bool there = tw_net_has(walker->movers[v].net, ego, alter);
            const unsigned broken = tied ? (there ? TW_CONTAINS : 0) : (there ? TW_APART : TW_WITHIN);
            if ((bond & broken) != 0) {
                return false;
            }
        }
    }
    return true;
}

/* Adds to each effect's item of `gains` what it gains ego to toggle that tie. */
static void add_toggle_gains(tw_walker *walker, tw_mover *mover, tw_node ego, tw_node alter, size_t count,
                             double *gains)
{
    const bool tied = tw_net_has(mover->net, ego, alter);
    tw_find_toggle_gains(walker, mover, ego);
    for (size_t k = 0; k < count; k++) {
        gains[k] += tw_toggle_gain(&walker->gains[k], alter, tied);
    }
}

/* One yes or no, on the summed gains of those who decide: the first, or both. */
static bool approves(tw_walker *walker, tw_mover *mover, tw_node first, tw_node second, bool jointly,
                     bool scored, tw_rng *rng)
{
    tw_effect_set *set = &mover->choices;
    const size_t count = set->count;
    double gains[TW_MOST_EFFECTS];
    memset(gains, 0, count * sizeof *gains);
    add_toggle_gains(walker, mover, first, second, count, gains);
    if (jointly) {
        add_toggle_gains(walker, mover, second, first, count, gains);
    }
    const double chance = tw_logistic(tw_dot(count, set->coefficients, gains));
    const bool yes = tw_rng_uniform(rng) < chance;
    float *scores = scored ? tw_ledger_next(&set->ledger) : NULL;
    for (size_t k = 0; scored && k < count; k++) {
        scores[k] = (float)((yes - chance) * gains[k]);
    }
    return yes;
}

bool tw_pair_agrees(tw_walker *walker, tw_mover *mover, tw_node ego, tw_node alter, bool scored, tw_rng *rng)
{
    const bool tied = tw_net_has(mover->net, ego, alter);
    if (mover->type == TW_CONFIRMED) {
        return tied || approves(walker, mover, alter, ego, false, scored, rng);
    }
    if (!tw_may_toggle(walker, mover, ego, alter)) {
        return false;
    }
    const bool first = approves(walker, mover, ego, alter, mover->type == TW_PAIR_JOINT, scored, rng);
    /* If both must agree, either can end a tie and either can refuse one. */
    return mover->type == TW_PAIR_AGREED && first != tied
               ? approves(walker, mover, alter, ego, false, scored, rng)
               : first;
}
