#include "infer/round.h"

#include <math.h>
#include <string.h>

#include "infer/controls.h"

/* Controls may leave next to no noise, but so great a gain is not known well. */
static const double GREATEST_GAIN = 50;

tw_status tw_round_new(size_t count, const double *coefficients, tw_round **out)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_round *round = NULL;
    TW_CHECK(TW_NEW(&arena, round, 1));
    *round = (tw_round){.arena = arena, .gain = 1};
    TW_TRY(TW_NEW(&round->arena, round->coefficients, count));
    TW_TRY(TW_NEW(&round->arena, round->mean, count));
    TW_TRY(TW_NEW(&round->arena, round->excess, count));
    TW_TRY(TW_NEW(&round->arena, round->centre, count));
    TW_TRY(TW_NEW(&round->arena, round->covariance, count * count));
    TW_TRY(TW_NEW(&round->arena, round->mixing, count));
    memcpy(round->coefficients, coefficients, count * sizeof *coefficients);
    *out = round;
    round = NULL;
done:
    tw_round_free(round);
    return status;
}

void tw_round_free(tw_round *round)
{
    if (round != NULL && round->given != NULL) {
        tw_arena_free(&round->given->arena);
    }
    if (round != NULL) {
        tw_arena_free(&round->arena);
    }
}

void tw_free_difference(const tw_fit *fit, const double *to, const double *from, double *out)
{
    for (size_t k = 0; k < fit->count; k++) {
        out[k] = fit->roles[k] == TW_ESTIMATED ? to[k] - from[k] : 0;
    }
}

void tw_mask_fixed(const tw_fit *fit, double *covariance)
{
    for (size_t k = 0; k < fit->count; k++) {
        for (size_t other = 0; fit->roles[k] != TW_ESTIMATED && other < fit->count; other++) {
            covariance[k * fit->count + other] = covariance[other * fit->count + k] = other == k;
        }
    }
}

tw_status tw_round_summarise(tw_round *round, const tw_fit *fit)
{
    TW_CHECK(tw_draws_moments(&round->draws, round->mean, round->covariance));
    tw_free_difference(fit, round->mean, round->given != NULL ? round->given->mean : fit->observed,
                       round->excess);
    tw_mask_fixed(fit, round->covariance);
    return tw_draws_mixing(&round->draws, round->mixing);
}

double tw_round_steps(const tw_round *round)
{
    return (double)round->draws.draws * (double)round->draws.spacing;
}

double tw_round_mean_noise(const tw_round *round, size_t k)
{
    return round != NULL && round->noise != NULL ? round->mean_noise[k] : 0;
}

tw_status tw_round_control(tw_round *round, const tw_fit *fit, const double *controls)
{
    const size_t count = fit->count;
    const size_t values = round->draws.draws * count;
    tw_draws noise = round->draws;
    tw_draws rest = round->draws;
    double *variances = NULL;
    TW_CHECK(TW_NEW(&round->arena, noise.values, values));
    TW_CHECK(TW_NEW(&round->arena, rest.values, values));
    TW_CHECK(TW_NEW(&round->arena, variances, 2 * count));
    TW_CHECK(tw_control_noise(&round->draws, controls, tw_round_least_ess(round, fit), noise.values,
                              &round->optimism));
    for (size_t v = 0; v < values; v++) {
        rest.values[v] = round->draws.values[v] - noise.values[v];
    }
    tw_draws_mean_variance(&round->draws, variances);
    tw_draws_mean_variance(&rest, variances + count);
    double left = 0;
    for (size_t k = 0; k < count; k++) {
        left += fit->roles[k] == TW_ESTIMATED ? variances[count + k] / variances[k] : 0;
    }
    left *= round->optimism / (double)tw_fit_count(fit, TW_ESTIMATED);
    if (!(left < 1)) {
        return TW_OK;
    }
    round->gain = 1 / fmax(left, 1 / GREATEST_GAIN);
    round->noise = noise.values;
    TW_CHECK(TW_NEW(&round->arena, round->mean_noise, count));
    TW_CHECK(tw_draws_moments(&noise, round->mean_noise, NULL));
    for (size_t k = 0; k < count; k++) {
        round->excess[k] -=
            fit->roles[k] == TW_ESTIMATED ? round->mean_noise[k] - tw_round_mean_noise(round->given, k) : 0;
    }
    return TW_OK;
}

double tw_round_least_ess(const tw_round *round, const tw_fit *fit)
{
    double least = INFINITY;
    for (size_t k = 0; k < fit->count; k++) {
        least = fit->roles[k] == TW_ESTIMATED ? fmin(least, round->mixing[k].ess) : least;
    }
    return least;
}

double tw_gain_when_moved(double gain, double squared_distance)
{
    return gain / (1 + (gain - 1) * fmin(0.7 * squared_distance, 1));
}

double tw_round_spread(const tw_round *round, size_t k)
{
    return sqrt(round->covariance[k * round->draws.count + k]);
}

double tw_round_t_ratio(const tw_round *round)
{
    double largest = 0;
    for (size_t k = 0; k < round->draws.count; k++) {
        const bool matched = fabs(round->excess[k]) <= 1e-9 * fabs(round->mean[k]);
        largest = fmax(largest, matched ? 0 : fabs(round->excess[k]) / tw_round_spread(round, k));
    }
    return largest;
}
