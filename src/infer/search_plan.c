#include <math.h>

#include "infer/controls.h"
#include "infer/sample.h"
#include "infer/search.h"

enum {
    FEWEST_EFFECTIVE_DRAWS = 24,
    HOPED_GAIN = 6,
    MOST_FOR_INFORMATION = 400, /* times the effective draws that complete data would need */
    MOST_VALUES_A_ROUND = 1 << 21,
    DRAWS_A_ROUND = 8192, /* more would cost time and memory, and add next to nothing */
};

void tw_search_learn_slowness(tw_search *self, const tw_round *round)
{
    /* Long rounds are believed over short ones, which tend to make mixing look better than it is. */
    const double steps = tw_round_steps(round);
    const double weight = self->phase == TW_APPROACHING ? 1 : steps / (steps + self->steps_seen / 2);
    self->steps_seen = self->phase == TW_APPROACHING ? steps : self->steps_seen + steps;
    self->slowest = 0;
    for (size_t k = 0; k < self->fit->count; k++) {
        const bool estimated = self->fit->roles[k] == TW_ESTIMATED;
        double seen = estimated ? tw_mixing_steps(&round->draws, &round->mixing[k]) : 0;
        /* Draws that are nearly independent show only that mixing is no slower than their spacing. */
        if (round->noise != NULL && seen < 1.5 * (double)round->draws.spacing) {
            seen = fmin(seen, fmax(self->slowness[k], (double)self->simulator->sweep));
        }
        self->slowness[k] += weight * (seen - self->slowness[k]);
        self->slowest = fmax(self->slowest, self->slowness[k]);
    }
}

void tw_search_plan_approach(tw_search *self)
{
    double total = 0;
    for (size_t k = 0; k < self->fit->count; k++) {
        total += self->slowness[k];
    }
    self->phase = TW_APPROACHING;
    self->steps =
        fmax(fmax(6 * total, FEWEST_EFFECTIVE_DRAWS * self->slowest) / fmin(fmax(self->distance / 2, 1), 2.5),
             8 * TW_CHAINS * (double)self->simulator->sweep);
}

/* That no t-ratio fails by noise alone, were the estimate's variance scaled and the check that long. */
static double chance_to_pass(const tw_search *self, double scale, double steps)
{
    const size_t count = self->fit->count;
    double chance = 1;
    for (size_t k = 0; k < count; k++) {
        const double own = pow(self->mean_errors[k], 2) / self->pool.covariance[k * count + k];
        chance *= erf(self->precision.t_ratio / sqrt(2 * (scale * own + self->slowness[k] / steps)));
    }
    /* The t-ratios are correlated, so they fail together. */
    return pow(chance, 0.7);
}

/* Shares work between the pool and the check, to pass at the least expected cost. Takes the least factor by
 * which the pool must grow, and returns the best; raises the check's steps from their least. */
static double plan_check(const tw_search *self, double least_growth, double *check)
{
    const double overhead =
        self->gain > 1
            ? tw_control_overhead(self->simulator, tw_control_spacing(self->simulator, self->slowest))
            : 1;
    const double pool_cost = self->pool.steps / self->gain * overhead;
    const double least_check = *check;
    double best_cost = INFINITY;
    double best_growth = least_growth;
    for (int more = 0; more < 24; more++) {
        for (int longer = 0; longer < 12; longer++) {
            const double growth = least_growth * pow(1.3, more);
            const double steps = least_check * pow(1.15, longer);
            /* A failed check improves the estimate, so the next is likelier to pass. */
            const double failure = 1 - chance_to_pass(self, 1 / growth, steps);
            const double cost = (growth - 1) * pool_cost + steps / (1 - 0.9 * failure);
            if (cost < best_cost) {
                best_cost = cost;
                best_growth = growth;
                *check = steps;
            }
        }
    }
    return best_growth;
}

tw_status tw_search_steps_for_information(tw_search *self, double *out)
{
    double slowness = 0;
    *out = 0;
    if (self->simulator->given == NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_pool_spread_slowness(&self->pool, &slowness));
    const double needed = slowness / pow(1.5 * self->precision.mc_error, 2);
    const double most = MOST_FOR_INFORMATION / pow(self->precision.mc_error, 2) * self->slowest;
    *out = fmax(needed - self->pool.plain_steps, 0);
    /* A short pool can overstate the need many times. */
    return needed > most && needed * self->pool.plain_steps > most * most ? tw_search_unbounded(self) : TW_OK;
}

tw_status tw_search_plan_near(tw_search *self)
{
    const tw_pool *pool = &self->pool;
    const size_t count = self->fit->count;
    TW_CHECK(tw_pool_errors(pool, self->fit->mc_errors, self->mean_errors));
    if (self->gain == 0) {
        self->gain = tw_controls_promise(self->simulator, self->slowest, self->slowest) ? HOPED_GAIN : 1;
        self->given_gain = self->gain;
    }
    double shortfall = 0;
    for (size_t k = 0; k < count; k++) {
        const double allowed = self->precision.mc_error * sqrt(pool->inverse[k * count + k]);
        shortfall = fmax(shortfall, pow(self->fit->mc_errors[k] / allowed, 2));
    }
    /* The margin allows for the standard errors changing a little with the check's draws. */
    const bool precise = shortfall <= 0.93;
    /* The check's draws also bring the standard errors to about the precision of the coefficients. */
    double spread_slowness = 0;
    TW_CHECK(tw_pool_spread_slowness(pool, &spread_slowness));
    const double thinning = fmax((double)tw_pool_largest(pool)->draws.spacing / self->slowest, 1);
    const double for_spread =
        (spread_slowness / pow(self->precision.mc_error, 2) - pool->plain_steps) / thinning;
    double check = fmax(1.04 * tw_search_wanted_ess(self) * self->slowest,
                        fmin(for_spread, 10 * tw_search_wanted_ess(self) * self->slowest));
    double for_information = 0;
    TW_CHECK(tw_search_steps_for_information(self, &for_information));
    check = fmax(check, fmin(1.2 * for_information, 5 * pool->plain_steps));
    const double growth = plan_check(self, precise ? 1 : 1.15 * shortfall, &check);
    const double wanted = (growth - 1) * pool->steps / self->gain;
    /* Refining goes in stages, since draws far from the estimate count for less. */
    const double longest = (self->gain > 4 && self->jump > TW_NEAR / 4 ? 1 : 5) * pool->plain_steps;
    const double stage = fmax(fmin(wanted, longest), FEWEST_EFFECTIVE_DRAWS * self->slowest);
    const bool ready = precise && growth < 1.5;
    self->phase = ready ? TW_CHECKING : TW_REFINING;
    self->steps = ready ? check : stage;
    self->steps_to_come = ready ? check : check + fmax(stage, wanted);
    return TW_OK;
}

/* The information of missing data can need more effective draws than a round would otherwise keep. */
static double most_draws(const tw_search *self, double fewest)
{
    const double useful =
        fmin(3 * self->steps / fmax(self->slowest, 1), MOST_VALUES_A_ROUND / (double)self->fit->count);
    return fmax(fmax(DRAWS_A_ROUND, 4 * fewest), self->simulator->given != NULL ? useful : 0);
}

static size_t whole_chains(double draws)
{
    return (size_t)ceil(draws / TW_CHAINS) * TW_CHAINS;
}

/* A check goes on until it has its effective draws, unless it is sure to fail. */
static double missing_share(const tw_search *self, const tw_round *round)
{
    const double ess = tw_round_least_ess(round, self->fit);
    const bool hopeless =
        tw_round_t_ratio(round) > 1.5 * self->precision.t_ratio || tw_round_steps(round) > 8 * self->steps;
    if (self->phase != TW_CHECKING || hopeless || ess >= tw_search_wanted_ess(self)) {
        return 0;
    }
    return fmin(fmax(tw_search_wanted_ess(self) / ess - 1, 0.08), 1);
}

/* Shares steps as the roots of the noise that they leave. A few more than that cost next to nothing. */
static void learn_given_share(tw_search *self, const tw_round *round)
{
    const tw_round *given = round->given;
    double ratio = 0;
    self->given_slowest = 0;
    for (size_t k = 0; k < self->fit->count; k++) {
        if (self->fit->roles[k] == TW_ESTIMATED) {
            const double steps = tw_mixing_steps(&given->draws, &given->mixing[k]);
            const double noise =
                tw_mixing_steps(&round->draws, &round->mixing[k]) * pow(tw_round_spread(round, k), 2);
            ratio = noise > 0 ? fmax(ratio, steps * pow(tw_round_spread(given, k), 2) / noise) : ratio;
            self->given_slowest = fmax(self->given_slowest, steps);
        }
    }
    self->given_share = fmin(fmax(sqrt(ratio), 0.1), 2);
}

static tw_status draw_given(tw_search *self, tw_round *round, size_t fewest_draws, const double **runaway)
{
    tw_simulator *simulator = self->simulator->given;
    const double sweep = (double)simulator->sweep;
    const bool with_controls = self->phase == TW_REFINING && self->given_gain > 1 &&
                               tw_controls_promise(simulator, self->given_slowest, self->given_slowest);
    const double closest =
        with_controls ? (double)tw_control_spacing(simulator, self->given_slowest) : sweep / 2;
    const double steps =
        self->steps * self->given_share *
        sqrt((self->phase == TW_REFINING ? self->gain : 1) / (with_controls ? self->given_gain : 1));
    const double spacing = ceil(fmax(closest, steps / most_draws(self, (double)fewest_draws)));
    const double burn_in = fmax(self->given_slowest, 4 * sweep) * (1 + log1p(2 * self->jump));
    TW_CHECK(tw_round_new(self->fit->count, round->coefficients, &round->given));
    tw_sample sample = {.simulator = simulator,
                        .run = self->run,
                        .arena = &round->arena,
                        .with_controls = with_controls,
                        .draws.spacing = (int64_t)spacing};
    const tw_status status = tw_sample_extend(&sample, round->coefficients, (int64_t)burn_in,
                                              whole_chains(fmax(steps / spacing, (double)fewest_draws)));
    *runaway = sample.runaway;
    TW_CHECK(status);
    round->given->draws = sample.draws;
    TW_CHECK(tw_round_summarise(round->given, self->fit));
    if (with_controls) {
        TW_CHECK(tw_round_control(round->given, self->fit, sample.controls));
        self->given_gain = round->given->gain > tw_control_overhead(simulator, sample.draws.spacing)
                               ? round->given->gain
                               : 1;
    }
    return TW_OK;
}

tw_status tw_search_draw(tw_search *self, tw_round *round, const double **runaway)
{
    static const char *const STAGES[] = {"Approaching the estimate", "Refining the estimate",
                                         "Checking convergence"};
    const double sweep = (double)self->simulator->sweep;
    /* Draws with controls are dear, and a round that only tops up the pool needs few. */
    const bool tops_up = self->phase == TW_REFINING && tw_search_anchor(self)->noise != NULL;
    const double fewest_draws = (tops_up ? 8 : 16) * TW_CHAINS + 8 * (double)self->fit->count;
    const bool with_controls = self->phase == TW_REFINING && self->gain > 1;
    const double closest =
        with_controls ? (double)tw_control_spacing(self->simulator, self->slowest) : sweep / 2;
    const double spacing = ceil(fmax(closest, self->steps / most_draws(self, fewest_draws)));
    const double burn_in = fmax(self->slowest, 2 * sweep) * (0.5 + log1p(2 * self->jump));
    tw_sample sample = {.simulator = self->simulator,
                        .run = self->run,
                        .arena = &round->arena,
                        .with_controls = with_controls,
                        .draws.spacing = (int64_t)spacing};
    tw_run_stage(self->run, STAGES[self->phase], self->phase == TW_APPROACHING ? 0 : self->steps_to_come);
    TW_CHECK(self->simulator->given != NULL ? draw_given(self, round, (size_t)fewest_draws, runaway) : TW_OK);
    const double *coefficients = round->coefficients;
    for (size_t draws = whole_chains(fmax(self->steps / spacing, fewest_draws)); draws > 0;
         coefficients = NULL) {
        const tw_status status = tw_sample_extend(&sample, coefficients, (int64_t)burn_in, draws);
        *runaway = sample.runaway;
        TW_CHECK(status);
        round->draws = sample.draws;
        TW_CHECK(tw_round_summarise(round, self->fit));
        draws = whole_chains(missing_share(self, round) * (double)round->draws.draws);
    }
    if (round->given != NULL) {
        learn_given_share(self, round);
    }
    if (with_controls) {
        TW_CHECK(tw_round_control(round, self->fit, sample.controls));
        self->gain =
            round->gain > tw_control_overhead(self->simulator, round->draws.spacing) ? round->gain : 1;
    }
    return TW_OK;
}
