#include <math.h>

#include "infer/controls.h"
#include "infer/search.h"

enum {
    FEWEST_EFFECTIVE_DRAWS = 24,
    HOPED_GAIN = 12,
    MOST_FOR_INFORMATION = 400, /* times the effective draws that complete data would need */
    /* With more statistics, it is their covariance that limits a move. */
    MOST_TO_APPROACH_WITH_CONTROLS = 16,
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
    self->with_controls = self->gain != 1 && self->distance < 2 &&
                          self->fit->count <= MOST_TO_APPROACH_WITH_CONTROLS &&
                          tw_controls_promise(self->simulator, self->slowest, self->slowest);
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

static double step_cost(const tw_search *self, bool with_controls)
{
    return with_controls
               ? tw_control_overhead(self->simulator, tw_closest_draws(self->simulator, true, self->slowest))
               : 1;
}

/* Of a round, with its burn-in, in steps without controls. */
static double least_work(const tw_search *self, bool with_controls)
{
    const double spacing = (double)tw_closest_draws(self->simulator, with_controls, self->slowest);
    return tw_search_fewest_draws(self, with_controls) * spacing * step_cost(self, with_controls) +
           TW_CHAINS * fmax(self->slowest, 2 * (double)self->simulator->sweep);
}

/* Shares work between the pool and the check, to pass at the least expected cost. Takes the least factor by
 * which the pool must grow, and returns the best; raises the check's steps from their least. */
static double plan_check(const tw_search *self, double gain, double least_growth, double *check)
{
    const double pool_cost = self->pool.steps / gain * step_cost(self, gain > 1);
    const double least_round = least_work(self, gain > 1);
    const double least_check = *check;
    double best_cost = INFINITY;
    double best_growth = least_growth;
    for (int more = 0; more < 24; more++) {
        for (int longer = 0; longer < 12; longer++) {
            const double growth = least_growth * pow(1.3, more);
            const double steps = least_check * pow(1.15, longer);
            /* A failed check improves the estimate, so the next is likelier to pass. */
            const double failure = 1 - chance_to_pass(self, 1 / growth, steps);
            const double refining = growth > 1 ? fmax((growth - 1) * pool_cost, least_round) : 0;
            const double cost = refining + steps / (1 - 0.9 * failure);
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
    TW_CHECK(tw_pool_spread_slowness(&self->pool, tw_pool_largest(&self->pool), &slowness));
    const double needed = slowness / pow(1.5 * self->precision.mc_error, 2);
    const double most = MOST_FOR_INFORMATION / pow(self->precision.mc_error, 2) * self->slowest;
    *out = fmax(needed - self->pool.plain_steps, 0);
    /* A short pool can overstate the need many times. */
    return needed > most && needed * self->pool.plain_steps > most * most ? tw_search_unbounded(self) : TW_OK;
}

/* From controls in the next round; 1 if it is better without them. */
static double expect_gain(const tw_search *self, double shortfall, double squared_distance)
{
    if (self->gain == 1 || !tw_controls_promise(self->simulator, self->slowest, self->slowest)) {
        return 1;
    }
    const double gain = tw_gain_when_moved(self->gain > 0 ? self->gain : HOPED_GAIN, squared_distance);
    const double without = fmax(1.15 * shortfall - 1, 0.5) * self->pool.steps;
    return gain > step_cost(self, true) && least_work(self, true) < without ? gain : 1;
}

tw_status tw_search_plan_near(tw_search *self)
{
    const tw_pool *pool = &self->pool;
    const size_t count = self->fit->count;
    TW_CHECK(tw_pool_errors(pool, self->fit->mc_errors, self->mean_errors));
    double shortfall = 0;
    double squared_distance = 0; /* from here to the solution, as far as can be told */
    for (size_t k = 0; k < count; k++) {
        const double allowed = self->precision.mc_error * sqrt(pool->inverse[k * count + k]);
        shortfall = fmax(shortfall, pow(self->fit->mc_errors[k] / allowed, 2));
        squared_distance += pow(self->mean_errors[k], 2) / pool->covariance[k * count + k];
    }
    const double gain = expect_gain(self, shortfall, squared_distance);
    /* The margin allows for the standard errors changing a little with the check's draws. */
    const bool precise = shortfall <= 0.93;
    /* The slowness of the slowest statistic tends to be overstated, and a check that falls short goes on. */
    double check = 0.9 * tw_search_wanted_ess(self) * self->slowest;
    double for_information = 0;
    TW_CHECK(tw_search_steps_for_information(self, &for_information));
    check = fmax(check, fmin(1.2 * for_information, 5 * pool->plain_steps));
    const double growth = plan_check(self, gain, precise ? 1 : 1.15 * shortfall, &check);
    const double wanted = (growth - 1) * pool->steps / gain;
    /* Refining goes in stages, since draws far from the estimate count for less. */
    const double longest = (gain > 1 && shortfall > 5 ? 0.7 : 5) * pool->plain_steps;
    const double stage = fmax(fmin(wanted, longest), FEWEST_EFFECTIVE_DRAWS * self->slowest);
    const bool ready = precise && growth < 1.5;
    self->phase = ready ? TW_CHECKING : TW_REFINING;
    self->with_controls = !ready && gain > 1;
    self->steps = ready ? check : stage;
    self->steps_to_come = ready ? check : check + fmax(stage, wanted);
    return TW_OK;
}
