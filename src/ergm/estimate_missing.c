#include <math.h>

#include "ergm/estimation.h"

/* A coefficient that has gone this far towards its bound, when the search gives up, is on its way there. */
static const double RUN_OFF = 3;

/* Afresh from `bounded`, with only those of its dyad-dependent infinities that are `settled`. */
static tw_status attempt(tw_estimation *self, const tw_fit *bounded, const bool *settled)
{
    tw_fit *fit = self->fit;
    TW_CHECK(tw_fit_new(self->arena, bounded->count, bounded->names, fit));
    fit->observations = bounded->observations;
    for (size_t k = 0; k < fit->count; k++) {
        fit->observed[k] = bounded->observed[k];
        fit->roles[k] = settled[k] ? bounded->roles[k] : TW_ESTIMATED;
        fit->estimates[k] = settled[k] ? bounded->estimates[k] : 0;
    }
    return tw_estimation_simulate(self);
}

/* Settles those that ran off, or else all. False if none was left. */
static bool settle(const tw_fit *bounded, const tw_fit *failed, bool *settled)
{
    bool any = false;
    for (int all = 0; all < 2 && !any; all++) {
        for (size_t k = 0; k < bounded->count; k++) {
            const bool ran_off =
                failed->count > 0 && copysign(1, bounded->estimates[k]) * failed->estimates[k] > RUN_OFF;
            if (!settled[k] && (all || ran_off)) {
                any = settled[k] = true;
            }
        }
    }
    return any;
}

tw_status tw_estimation_simulate_missing(tw_estimation *self)
{
    const tw_fit bounded = *self->fit;
    bool *settled = NULL;
    TW_CHECK(TW_NEW(self->arena, settled, bounded.count));
    for (size_t k = 0; k < bounded.count; k++) {
        settled[k] = bounded.roles[k] != TW_AT_BOUND || !tw_model_is_dependent(self->model, k);
    }
    tw_status status = attempt(self, &bounded, settled);
    while (status == TW_NO_ESTIMATE && !tw_run_out_of_time(self->run) &&
           settle(&bounded, self->fit, settled)) {
        status = attempt(self, &bounded, settled);
    }
    return status;
}
