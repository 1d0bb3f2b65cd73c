#include "infer/pool.h"

#include <math.h>

#include "base/algebra.h"

enum { MOST_ITERATIONS = 15, NEWTON_ITERATIONS = 3 };

/* A round with less of the pool adds more bias, from its short burn-in, than precision. */
static const double SMALLEST_SHARE = 0.04;
/* Below this the weights are too uneven to trust. */
static const double LEAST_EFFICIENCY = 0.4;

/* Draws given the data that have no controls are lengthened instead, but by less than would make up for it.
 */
static double overall_gain(const tw_round *round)
{
    return round->given != NULL ? sqrt(round->gain * fmin(round->given->gain, round->gain)) : round->gain;
}

tw_status tw_pool_new(tw_arena *arena, const tw_fit *fit, tw_pool *out)
{
    const size_t count = fit->count;
    *out = (tw_pool){.fit = fit};
    TW_CHECK(TW_NEW(arena, out->excess, count));
    TW_CHECK(TW_NEW(arena, out->move, count));
    TW_CHECK(TW_NEW(arena, out->scratch, count));
    TW_CHECK(TW_NEW(arena, out->covariance, count * count));
    TW_CHECK(TW_NEW(arena, out->information, count * count));
    return TW_NEW(arena, out->inverse, count * count);
}

void tw_pool_clear(tw_pool *pool)
{
    while (pool->round_count > 0) {
        tw_round_free(pool->rounds[--pool->round_count]);
    }
}

/* Sets the round's weights and centre, and returns the share of its draws that stay effective. */
static double reweigh(tw_pool *pool, tw_round *round, const double *coefficients)
{
    const size_t count = pool->fit->count;
    const tw_draws *draws = &round->draws;
    const double *shift = pool->scratch;
    tw_free_difference(pool->fit, coefficients, round->coefficients, pool->scratch);
    const double middle = tw_dot(count, shift, round->mean);
    double sum = 0;
    double squares = 0;
    memset(round->centre, 0, count * sizeof *round->centre);
    for (size_t d = 0; d < draws->draws; d++) {
        const double *draw = draws->values + d * count;
        const double log_weight = tw_dot(count, shift, draw) - middle;
        const double weight = round->weights[d] = exp(log_weight < 300 ? log_weight : 300);
        sum += weight;
        squares += weight * weight;
        for (size_t k = 0; k < count; k++) {
            round->centre[k] += weight * (draw[k] - round->mean[k]);
        }
    }
    for (size_t k = 0; k < count; k++) {
        round->centre[k] = round->mean[k] + round->centre[k] / sum;
    }
    for (size_t d = 0; d < draws->draws; d++) {
        round->weights[d] *= (double)draws->draws / sum;
    }
    return sum * sum / squares / (double)draws->draws;
}

tw_status tw_pool_add(tw_pool *pool, tw_round *round)
{
    double steps = tw_round_steps(round);
    for (size_t r = 0; r < pool->round_count; r++) {
        steps += tw_round_steps(pool->rounds[r]);
    }
    size_t kept = 0;
    for (size_t r = 0; r < pool->round_count; r++) {
        tw_round *old = pool->rounds[r];
        const bool has_room = pool->round_count - r + kept < TW_POOL_ROUNDS;
        if (has_room && tw_round_steps(old) * overall_gain(old) >= SMALLEST_SHARE * steps &&
            reweigh(pool, old, round->coefficients) >= LEAST_EFFICIENCY) {
            pool->rounds[kept++] = old;
        } else {
            tw_round_free(old);
        }
    }
    pool->rounds[kept] = round;
    pool->round_count = kept + 1;
    TW_CHECK(round->given != NULL ? TW_NEW(&round->arena, round->given->weights, round->given->draws.draws)
                                  : TW_OK);
    return TW_NEW(&round->arena, round->weights, round->draws.draws);
}

/* New shares would move the solution, so they are fixed while it is being closed in on. */
static void weigh_means(tw_pool *pool, const double *coefficients, bool new_shares)
{
    const size_t count = pool->fit->count;
    double steps = 0;
    for (size_t r = 0; r < pool->round_count; r++) {
        tw_round *round = pool->rounds[r];
        const double efficiency = reweigh(pool, round, coefficients);
        round->useful_steps = efficiency * tw_round_steps(round);
        round->share = new_shares
                           ? round->useful_steps * tw_gain_when_moved(overall_gain(round), 1 - efficiency)
                           : round->share;
        steps += round->share;
    }
    pool->steps = new_shares ? steps : pool->steps;
    memset(pool->excess, 0, count * sizeof *pool->excess);
    for (size_t r = 0; r < pool->round_count; r++) {
        tw_round *round = pool->rounds[r];
        round->share /= steps;
        if (round->given != NULL) {
            (void)reweigh(pool, round->given, coefficients);
        }
        tw_free_difference(pool->fit, round->centre,
                           round->given != NULL ? round->given->centre : pool->fit->observed, pool->scratch);
        for (size_t k = 0; k < count; k++) {
            const double noise = pool->fit->roles[k] == TW_ESTIMATED
                                     ? tw_round_mean_noise(round, k) - tw_round_mean_noise(round->given, k)
                                     : 0;
            pool->excess[k] += round->share * (pool->scratch[k] - noise);
        }
    }
}

/* Uses the pool's inverse as scratch. */
static void add_covariance(tw_pool *pool, const tw_round *round, double share, double *sum)
{
    const size_t cells = pool->fit->count * pool->fit->count;
    memset(pool->inverse, 0, cells * sizeof *pool->inverse);
    tw_draws_add_products(&round->draws, round->weights, round->centre, pool->scratch, pool->inverse);
    share /= (double)round->draws.draws;
    for (size_t cell = 0; cell < cells; cell++) {
        sum[cell] += share * pool->inverse[cell];
    }
}

bool tw_pool_weigh(tw_pool *pool, const double *coefficients)
{
    const size_t count = pool->fit->count;
    weigh_means(pool, coefficients, true);
    /* Controls do nothing for the covariance, so there the rounds count by their steps alone. */
    pool->plain_steps = 0;
    for (size_t r = 0; r < pool->round_count; r++) {
        pool->plain_steps += pool->rounds[r]->useful_steps;
    }
    memset(pool->covariance, 0, count * count * sizeof *pool->covariance);
    for (size_t r = 0; r < pool->round_count; r++) {
        const tw_round *round = pool->rounds[r];
        add_covariance(pool, round, round->useful_steps / pool->plain_steps, pool->covariance);
    }
    memcpy(pool->information, pool->covariance, count * count * sizeof *pool->information);
    for (size_t r = 0; r < pool->round_count && pool->rounds[r]->given != NULL; r++) {
        const tw_round *round = pool->rounds[r];
        add_covariance(pool, round->given, -round->useful_steps / pool->plain_steps, pool->information);
    }
    tw_mask_fixed(pool->fit, pool->covariance);
    tw_mask_fixed(pool->fit, pool->information);
    return tw_invert_covariance(count, pool->information, pool->inverse) == count;
}

/* With missing data the likelihood need not be concave away from its top, and noise can hide that it is. The
 * step of the EM algorithm, which takes the covariance for the information, still goes uphill. */
static bool step_uphill(tw_pool *pool, double *coefficients)
{
    const size_t count = pool->fit->count;
    if (pool->rounds[0]->given == NULL ||
        tw_invert_covariance(count, pool->covariance, pool->inverse) < count) {
        return false;
    }
    tw_multiply(count, pool->inverse, pool->excess, pool->move);
    for (size_t k = 0; k < count; k++) {
        coefficients[k] -= pool->move[k];
    }
    return true;
}

/* Pulls the coefficients back to the radius, and says whether they were beyond it. */
static bool hold_within(tw_pool *pool, double radius, double *coefficients)
{
    const tw_round *newest = pool->rounds[pool->round_count - 1];
    tw_free_difference(pool->fit, coefficients, newest->coefficients, pool->move);
    const double length = sqrt(tw_quadratic(pool->fit->count, newest->covariance, pool->move));
    for (size_t k = 0; length > radius && k < pool->fit->count; k++) {
        coefficients[k] -= (1 - radius / length) * pool->move[k];
    }
    return length > radius;
}

tw_pool_outcome tw_pool_solve(tw_pool *pool, double radius, double *coefficients)
{
    const size_t count = pool->fit->count;
    memcpy(coefficients, pool->rounds[pool->round_count - 1]->coefficients, count * sizeof *coefficients);
    double first_length = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        if (iteration >= NEWTON_ITERATIONS) {
            weigh_means(pool, coefficients, false);
        } else if (!tw_pool_weigh(pool, coefficients)) {
            const bool moved = step_uphill(pool, coefficients);
            (void)hold_within(pool, radius, coefficients);
            return moved ? TW_POOL_FAR : TW_POOL_OUTSIDE;
        }
        tw_multiply(count, pool->inverse, pool->excess, pool->move);
        const double length = sqrt(tw_dot(count, pool->move, pool->excess));
        for (size_t k = 0; k < count; k++) {
            coefficients[k] -= pool->move[k];
        }
        if (hold_within(pool, radius, coefficients)) {
            return TW_POOL_FAR;
        }
        /* Relative, because on the way to infinity the moves are short too, but hardly shrink. */
        first_length = iteration == 0 ? length : first_length;
        if (length <= 5e-3 * first_length || length < 1e-9) {
            return TW_POOL_SOLVED;
        }
    }
    return TW_POOL_OUTSIDE;
}

/* Adds a round's part in the variances of the statistics' means and of the coefficients. */
static tw_status add_variances(const tw_pool *pool, const tw_round *round, double share, tw_arena *arena,
                               double *const out[2])
{
    const size_t count = pool->fit->count;
    tw_draws influence[2] = {round->draws, round->draws};
    TW_CHECK(TW_NEW(arena, influence[0].values, round->draws.draws * count));
    TW_CHECK(TW_NEW(arena, influence[1].values, round->draws.draws * count));
    for (size_t d = 0; d < round->draws.draws; d++) {
        for (size_t k = 0, v = d * count; k < count; k++, v++) {
            influence[0].values[v] = round->weights[d] * (round->draws.values[v] - round->centre[k]) -
                                     (round->noise != NULL ? round->noise[v] : 0);
        }
    }
    tw_multiply_rows(round->draws.draws, count, influence[0].values, pool->inverse, influence[1].values);
    const double optimism = round->noise != NULL ? round->optimism : 1;
    for (int which = 0; which < 2; which++) {
        tw_draws_mean_variance(&influence[which], pool->scratch);
        for (size_t k = 0; k < count; k++) {
            out[which][k] += optimism * share * share * pool->scratch[k];
        }
    }
    return TW_OK;
}

tw_status tw_pool_errors(const tw_pool *pool, double *coefficients, double *statistics)
{
    const size_t count = pool->fit->count;
    memset(coefficients, 0, count * sizeof *coefficients);
    memset(statistics, 0, count * sizeof *statistics);
    for (size_t r = 0; r < pool->round_count; r++) {
        tw_arena scratch = {0};
        const tw_round *round = pool->rounds[r];
        double *const out[] = {statistics, coefficients};
        tw_status status = add_variances(pool, round, round->share, &scratch, out);
        if (status == TW_OK && round->given != NULL) {
            status = add_variances(pool, round->given, round->share, &scratch, out);
        }
        tw_arena_free(&scratch);
        TW_CHECK(status);
    }
    for (size_t k = 0; k < count; k++) {
        coefficients[k] = pool->fit->roles[k] == TW_ESTIMATED ? sqrt(coefficients[k]) : NAN;
        statistics[k] = pool->fit->roles[k] == TW_ESTIMATED ? sqrt(statistics[k]) : 0;
    }
    return TW_OK;
}

const tw_round *tw_pool_largest(const tw_pool *pool)
{
    const tw_round *round = pool->rounds[0];
    for (size_t r = 1; r < pool->round_count; r++) {
        round = pool->rounds[r]->useful_steps > round->useful_steps ? pool->rounds[r] : round;
    }
    return round;
}

/* Adds, for each standard error, its squared relative error from these draws' covariance. */
static tw_status add_spread_variances(const tw_pool *pool, const tw_round *round, tw_arena *arena,
                                      double *out)
{
    const size_t count = pool->fit->count;
    tw_draws squares = round->draws;
    TW_CHECK(TW_NEW(arena, squares.values, squares.draws * count));
    tw_multiply_rows(squares.draws, count, round->draws.values, pool->inverse, squares.values);
    tw_multiply(count, pool->inverse, round->mean, pool->scratch);
    for (size_t d = 0; d < squares.draws; d++) {
        for (size_t k = 0, v = d * count; k < count; k++, v++) {
            const double deviation = squares.values[v] - pool->scratch[k];
            squares.values[v] = deviation * deviation / (2 * pool->inverse[k * count + k]);
        }
    }
    tw_draws_mean_variance(&squares, pool->scratch);
    for (size_t k = 0; k < count; k++) {
        out[k] += pool->fit->roles[k] == TW_ESTIMATED ? pool->scratch[k] : 0;
    }
    return TW_OK;
}

tw_status tw_pool_spread_slowness(const tw_pool *pool, const tw_round *round, double *out)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    double *variances = NULL;
    TW_TRY(TW_NEW(&arena, variances, pool->fit->count));
    TW_TRY(add_spread_variances(pool, round, &arena, variances));
    TW_TRY(round->given != NULL ? add_spread_variances(pool, round->given, &arena, variances) : TW_OK);
    *out = 0;
    for (size_t k = 0; k < pool->fit->count; k++) {
        *out = fmax(*out, variances[k] * tw_round_steps(round));
    }
done:
    tw_arena_free(&arena);
    return status;
}
