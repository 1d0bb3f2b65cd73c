#include "ergm/likelihood.h"

#include <math.h>

#include "ergm/logistic.h"
#include "ergm/sampler.h"
#include "infer/passage.h"
#include "infer/path.h"

enum {
    TINY_NETWORK_DYADS = 32,
    LEGS = 3,
    ROOM_AT_ZERO = 20000, /* ties. With every coefficient 0, networks fill up to their caps */
};

/* Controls can make the path all but exact. What then varies is how far the estimate is below the top. */
static double error_from_estimate(const tw_fit *fit)
{
    double shortfall = 0;
    for (size_t k = 0; k < fit->count; k++) {
        shortfall +=
            fit->roles[k] == TW_ESTIMATED ? pow(fit->mc_errors[k] / tw_fit_std_error(fit, k), 4) / 2 : 0;
    }
    return sqrt(shortfall);
}

static bool from_zero(tw_reference reference)
{
    return tw_constraints_couple(reference.constraints);
}

/* The legs, last first. The finite coefficients move with the infinite ones in place, by way of the reference
 * so as to keep clear of dense networks with dyad-dependent terms. Each infinite one is brought in before
 * that, until what lies beyond has under a thousandth of the probability: the ways to leave a bound are about
 * as many as a sweep's steps, or from 0 as the dyads. */
static tw_status plan_legs(tw_arena *arena, const tw_simulator *simulator, tw_reference reference,
                           const tw_fit *fit, tw_path legs[LEGS], size_t *count)
{
    const double far_enough =
        8 + log((double)simulator->sweep + (from_zero(reference) ? fit->observations : 0));
    double *points = NULL;
    TW_CHECK(TW_NEW(arena, points, 4 * fit->count));
    double *origin = points;
    double *nearly_bounded = origin + fit->count;
    double *bounded = nearly_bounded + fit->count;
    double *waypoint = bounded + fit->count;
    for (size_t k = 0; k < fit->count; k++) {
        const double estimate = fit->estimates[k];
        origin[k] = from_zero(reference) ? 0 : reference.coefficients[k];
        nearly_bounded[k] = isinf(estimate) && !isinf(origin[k]) ? copysign(far_enough, estimate) : origin[k];
        bounded[k] = isinf(estimate) ? estimate : origin[k];
        waypoint[k] = isinf(estimate) ? estimate : reference.coefficients[k];
    }
    const tw_path all[LEGS] = {{waypoint, fit->estimates, .spacing = (double)fit->spacing},
                               {.from = bounded, .to = waypoint},
                               {.from = origin, .to = nearly_bounded}};
    *count = 0;
    for (size_t leg = 0; leg < LEGS; leg++) {
        if (leg == 0 || memcmp(all[leg].from, all[leg].to, fit->count * sizeof *points) != 0) {
            legs[(*count)++] = all[leg];
        }
    }
    return TW_OK;
}

/* Whether every term that the leg has in play is one of the reference's. */
static bool is_plain(const tw_model *independent, const tw_path *leg)
{
    size_t others = 0;
    for (size_t k = 0; k < independent->count; k++) {
        others += leg->to[k] != 0;
    }
    for (const tw_term *term = independent->terms; term < independent->terms + independent->term_count;
         term++) {
        for (size_t k = term->first; k < term->first + term->count; k++) {
            others -= leg->to[k] != 0;
        }
    }
    return others == 0;
}

/* Near 0 the networks are full, and terms that are not in play would take most of the time. */
static tw_status run_leg(tw_simulator *simulator, tw_reference reference, const tw_path *leg,
                         tw_estimate *gain)
{
    tw_run *run = reference.design->run;
    tw_model plain = *reference.design->model;
    if (!from_zero(reference) || leg->spacing > 0 || simulator->given != NULL || !is_plain(&plain, leg)) {
        return tw_path_gain(simulator, leg, run, gain);
    }
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_simulator *own = NULL;
    plain.constraints = reference.constraints;
    TW_TRY(tw_ergm_simulator_new(&plain, run, &own));
    own->most_ties = simulator->most_ties;
    TW_TRY(tw_ergm_simulator_offer_controls(own));
    TW_TRY(tw_tracks_begin(&scratch, own, run));
    TW_TRY(tw_tracks_end(own, run, tw_path_gain(own, leg, run, gain)));
done:
    tw_simulator_free(own);
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_ergm_loglik(tw_arena *arena, tw_simulator *simulator, tw_reference reference, double error,
                         tw_fit *fit)
{
    const double least_error = reference.design->dyads <= TINY_NETWORK_DYADS ? 0.04 : 0.05;
    tw_path legs[LEGS];
    size_t count = 0;
    tw_estimate total = {0};
    TW_CHECK(from_zero(reference)
                 ? TW_OK
                 : tw_logistic_loglik(reference.design, reference.coefficients, &total.value));
    TW_CHECK(plan_legs(arena, simulator, reference, fit, legs, &count));
    for (size_t leg = 0; leg < count; leg++) {
        tw_estimate gain;
        legs[leg].least_error = (error > 0 ? error : least_error) / sqrt((double)count);
        /* Variances add as the legs' gains do. But a leg along which the networks fill up can understate its
         * error, so a margin is kept where that may happen. */
        legs[leg].error_a_root = (error > 0 ? 0 : 0.02) /
                                 (tw_constraints_keep_ties(reference.constraints) ? 1 : sqrt((double)count));
        simulator->most_ties +=
            from_zero(reference) && leg == 1 ? 10 * simulator->most_ties + ROOM_AT_ZERO : 0;
        TW_CHECK(run_leg(simulator, reference, &legs[leg], &gain));
        total = (tw_estimate){total.value + gain.value, hypot(total.error, gain.error)};
    }
    fit->loglik = total.value;
    fit->loglik_mc_error = fmax(total.error, error_from_estimate(fit));
    return TW_OK;
}
