#include <math.h>

#include "infer/controls.h"
#include "infer/sample.h"
#include "infer/search.h"

enum {
    MOST_VALUES_A_ROUND = 1 << 21,
    DRAWS_A_ROUND = 8192, /* more would cost time and memory, and add next to nothing */
};

int64_t tw_closest_draws(const tw_simulator *simulator, bool with_controls, double slowness)
{
    return with_controls ? tw_control_spacing(simulator, slowness) : (simulator->sweep + 1) / 2;
}

double tw_search_fewest_draws(const tw_search *self, bool with_controls)
{
    const double count = (double)self->fit->count;
    return with_controls ? 8 * TW_CHAINS + 6 * count : 16 * TW_CHAINS + 8 * count;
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

/* A check goes on until it has its effective draws, unless it is sure to fail. Its draws also bring the
 * standard errors to about the precision of the coefficients. */
static tw_status find_missing_share(const tw_search *self, const tw_round *round, double *out)
{
    const double steps = tw_round_steps(round);
    *out = 0;
    if (self->phase != TW_CHECKING || tw_round_t_ratio(round) > 1.5 * self->precision.t_ratio ||
        steps > 8 * self->steps) {
        return TW_OK;
    }
    double spread_slowness = 0;
    TW_CHECK(round->given == NULL ? tw_pool_spread_slowness(&self->pool, round, &spread_slowness) : TW_OK);
    const double for_spread =
        (spread_slowness / pow(self->precision.mc_error, 2) - self->pool.plain_steps) / steps;
    const double growth = fmax(tw_search_wanted_ess(self) / tw_round_least_ess(round, self->fit), for_spread);
    *out = growth > 1 ? fmin(fmax(growth - 1, 0.08), 1) : 0;
    return TW_OK;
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

/* Of the chains, or of those that are given the observed data. */
typedef struct {
    tw_simulator *simulator;
    bool with_controls;
    double steps, burn_in, slowest;
    double *gain;
} request;

static tw_status draw(tw_search *self, request asked, tw_round *round, const double **runaway)
{
    tw_simulator *simulator = asked.simulator;
    const double fewest = tw_search_fewest_draws(self, asked.with_controls);
    const double closest = (double)tw_closest_draws(simulator, asked.with_controls, asked.slowest);
    const double spacing = ceil(fmax(closest, asked.steps / most_draws(self, fewest)));
    tw_sample sample = {.simulator = simulator,
                        .run = self->run,
                        .arena = &round->arena,
                        .with_controls = asked.with_controls,
                        .keeps_tuning = simulator->parts > 0 && self->phase != TW_APPROACHING,
                        .draws.spacing = (int64_t)spacing};
    const double *coefficients = round->coefficients;
    for (size_t draws = whole_chains(fmax(asked.steps / spacing, fewest)); draws > 0; coefficients = NULL) {
        double missing_share = 0;
        const tw_status status = tw_sample_extend(&sample, coefficients, (int64_t)asked.burn_in, draws);
        *runaway = sample.runaway;
        TW_CHECK(status);
        round->draws = sample.draws;
        TW_CHECK(tw_round_summarise(round, self->fit));
        TW_CHECK(simulator == self->simulator ? find_missing_share(self, round, &missing_share) : TW_OK);
        draws = whole_chains(missing_share * (double)round->draws.draws);
    }
    if (!asked.with_controls) {
        return TW_OK;
    }
    TW_CHECK(tw_round_control(round, self->fit, sample.controls));
    const bool pays = round->gain > tw_control_overhead(simulator, round->draws.spacing);
    /* Far from the estimate, that says little of how they will do there. */
    *asked.gain = pays ? round->gain : self->phase == TW_APPROACHING ? 0 : 1;
    return TW_OK;
}

static tw_status draw_given(tw_search *self, tw_round *round, const double **runaway)
{
    tw_simulator *simulator = self->simulator->given;
    const bool with_controls = self->with_controls && self->given_gain != 1 &&
                               tw_controls_promise(simulator, self->given_slowest, self->given_slowest);
    const double lag =
        self->with_controls ? fmax(self->gain, 1) / (with_controls ? fmax(self->given_gain, 1) : 1) : 1;
    const request asked = {simulator,
                           with_controls,
                           self->steps * self->given_share * sqrt(lag),
                           fmax(self->given_slowest, 4 * (double)simulator->sweep) *
                               (1 + log1p(2 * self->jump)),
                           self->given_slowest,
                           &self->given_gain};
    TW_CHECK(tw_round_new(self->fit->count, round->coefficients, &round->given));
    return draw(self, asked, round->given, runaway);
}

tw_status tw_search_draw(tw_search *self, tw_round *round, const double **runaway)
{
    static const char *const STAGES[] = {"Approaching the estimate", "Refining the estimate",
                                         "Checking convergence"};
    const double burn_in =
        fmax(self->slowest, 2 * (double)self->simulator->sweep) * (0.5 + log1p(2 * self->jump));
    tw_run_stage(self->run, STAGES[self->phase], self->phase == TW_APPROACHING ? 0 : self->steps_to_come);
    TW_CHECK(self->simulator->given != NULL ? draw_given(self, round, runaway) : TW_OK);
    TW_CHECK(draw(
        self,
        (request){self->simulator, self->with_controls, self->steps, burn_in, self->slowest, &self->gain},
        round, runaway));
    if (round->given != NULL) {
        learn_given_share(self, round);
    }
    return TW_OK;
}
