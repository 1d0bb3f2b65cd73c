#include "infer/path_point.h"

#include <math.h>

#include "base/algebra.h"
#include "infer/controls.h"
#include "infer/passage.h"
#include "infer/sample.h"

enum {
    BURN_IN_SWEEPS = 6,
    LOOKS_A_SWEEP = 3,
    FEW_MOVES = 12,
    FEWEST_STEPS = 4096, /* a tiny network has rare states that matter, and steps cost next to nothing */
    MOST_VALUES = 1 << 15,
    PLAIN_SWEEPS = 400, /* about the fewest that a point needs without controls */
};

typedef tw_path_point point;

tw_status tw_point_init(point *self, tw_simulator *simulator, const tw_path *path)
{
    self->simulator = simulator;
    TW_CHECK(TW_NEW(&self->arena, self->direction, simulator->count));
    for (size_t k = 0; k < simulator->count; k++) {
        self->direction[k] = path->to[k] == path->from[k] ? 0 : path->to[k] - path->from[k];
    }
    TW_CHECK(TW_NEW(&self->arena, self->coefficients, simulator->count));
    return TW_NEW_LINES(&self->arena, self->latest, (1 + TW_CONTROLS_EACH) * simulator->count);
}

/* A short run cannot see how slowly it mixes. So near the end of the path, where that is known and falls off
 * steeply, the first run is long enough for it, unless the point hardly matters. */
void tw_point_start(point *self, const tw_path *path, double position)
{
    const tw_simulator *simulator = self->simulator;
    for (size_t k = 0; k < simulator->count; k++) {
        self->coefficients[k] = path->from[k] + position * self->direction[k];
    }
    const double slowness = path->spacing * pow(position, 6);
    /* The integrand is seldom the slowest direction, and chains speed up as they near the reference. */
    const int64_t look =
        tw_control_spacing(simulator, fmax(slowness, fmin(path->spacing, (double)simulator->sweep)));
    const double least_work = (double)tw_control_fewest_draws(simulator->count) * (double)look *
                              tw_control_overhead(simulator, look);
    self->with_controls = tw_controls_promise(simulator, fmax(slowness, 1), path->spacing) &&
                          least_work < PLAIN_SWEEPS * (double)simulator->sweep;
    self->look = self->with_controls ? look : simulator->sweep;
    self->draws = (tw_draws){
        .count = simulator->count, .chains = 1, .spacing = self->look, .values = self->draws.values};
    self->on_trial = false;
    self->steps = 0;
    const size_t draws = tw_control_fewest_draws(self->with_controls ? simulator->count : 0);
    self->wanted = fmax(fmax((double)self->look * (double)draws, FEWEST_STEPS),
                        TW_POINT_LEAST_ESS * slowness * fmin(50 * self->weight, 1));
}

double tw_point_overhead(const point *self)
{
    return self->with_controls ? tw_control_overhead(self->simulator, self->look) : 1;
}

/* Averages neighbouring draws, so that memory stays bounded and nothing is lost. */
static void halve(size_t draws, size_t count, double *values)
{
    for (size_t v = 0; v < draws / 2 * count; v++) {
        const size_t first = v + v / count * count;
        values[v] = (values[first] + values[first + count]) / 2;
    }
}

/* Adds the mean of the looks to the passage's zeros. */
static tw_status look_on(const tw_passage *passage, tw_runner *runner)
{
    const point *self = passage->context;
    tw_simulator *simulator = runner->simulator;
    const size_t count = simulator->count;
    const int64_t looks = passage->steps / self->look * (self->with_controls ? 1 : LOOKS_A_SWEEP);
    for (int64_t look = 0; look < looks; look++) {
        TW_CHECK(tw_runner_advance(runner, (passage->steps + look) / looks, self->latest));
        TW_CHECK(self->with_controls
                     ? simulator->type->controls(simulator, runner->chain, self->latest + count)
                     : TW_OK);
        for (size_t k = 0; k < count; k++) {
            passage->statistics[k] += self->latest[k] / (double)looks;
        }
        for (size_t k = 0; passage->controls != NULL && k < TW_CONTROLS_EACH * count; k++) {
            passage->controls[k] += self->latest[count + k] / (double)looks;
        }
    }
    return TW_OK;
}

static tw_status take_draw(point *self, tw_runner *runner)
{
    tw_draws *draws = &self->draws;
    const size_t count = draws->count;
    const size_t first = draws->draws * count;
    TW_CHECK(TW_RESERVE(&self->arena, draws->values, self->capacity, first + count));
    TW_CHECK(
        TW_RESERVE(&self->arena, self->controls, self->control_capacity, TW_CONTROLS_EACH * (first + count)));
    memset(draws->values + first, 0, count * sizeof *draws->values);
    double *controls =
        memset(self->controls + TW_CONTROLS_EACH * first, 0, TW_CONTROLS_EACH * count * sizeof *controls);
    TW_CHECK(tw_runner_pass(runner, &(tw_passage){look_on, self, .steps = draws->spacing,
                                                  .statistics = draws->values + first,
                                                  .controls = self->with_controls ? controls : NULL}));
    self->steps += (double)draws->spacing;
    if (++draws->draws == 2 * (MOST_VALUES / count + tw_control_fewest_draws(count))) {
        halve(draws->draws, count, draws->values);
        halve(draws->draws, TW_CONTROLS_EACH * count, self->controls);
        draws->draws /= 2;
        draws->spacing *= 2;
    }
    return TW_OK;
}

/* Of the variance without controls, what would be left if the looks were then as close as they are without
 * them. Draws that are s steps apart show a slowness of t as s coth(s / t). */
static double share_if_closer(const point *self, const tw_draws *settled)
{
    const double seen = (double)settled->draws * (double)settled->spacing / self->ess;
    const double slowness = (double)self->look / atanh(fmin((double)self->look / seen, 0.99));
    return fmin(fmax(slowness, 0.6 * (double)self->simulator->sweep) / seen, 1);
}

/* Goes on with the controls, and keeps their estimate, only if they pay or may yet. */
static tw_status apply_controls(point *self, const tw_draws *settled, tw_draws *integrand, tw_arena *scratch)
{
    const size_t count = settled->count;
    double *noise = NULL;
    double variance = 0;
    double optimism = 1;
    TW_CHECK(TW_NEW(scratch, noise, settled->draws * count));
    TW_CHECK(tw_control_noise(settled,
                              self->controls + TW_CONTROLS_EACH * (settled->values - self->draws.values),
                              self->ess, noise, &optimism));
    for (size_t d = 0; d < settled->draws; d++) {
        integrand->values[d] += tw_dot(count, self->direction, noise + d * count);
    }
    tw_draws_mean_variance(integrand, &variance);
    variance *= optimism;
    const double dearer =
        variance * tw_point_overhead(self) / (self->variance_of_mean * share_if_closer(self, settled));
    self->on_trial = dearer >= 1 && dearer < 2 && settled->draws < 4 * tw_control_fewest_draws(count);
    self->with_controls = dearer < 1 || self->on_trial;
    if (!self->with_controls) {
        return TW_OK;
    }
    double left = 0;
    TW_CHECK(tw_draws_moments(integrand, &self->mean, &left));
    self->variance_of_mean = variance;
    self->ess = fmax(self->ess, left * optimism / variance);
    return TW_OK;
}

/* A statistic that seldom or never moved shows less noise than it has, so it is credited with one more
 * event. Returns what those add to the variance of the integrand's mean. */
static double unseen_variance(const point *self, const tw_draws *draws)
{
    double sum = 0;
    for (size_t k = 0; k < draws->count; k++) {
        size_t moves = 0;
        double largest = 0;
        for (size_t v = k + draws->count; v < draws->draws * draws->count; v += draws->count) {
            const double move = fabs(draws->values[v] - draws->values[v - draws->count]);
            moves += move > 1e-9 * fabs(draws->values[v]) + 1e-12;
            largest = fmax(largest, move);
        }
        sum += moves < FEW_MOVES
                   ? pow(self->direction[k] * (moves > 0 ? largest : 1) / (double)draws->draws, 2)
                   : 0;
    }
    return sum;
}

/* The start is left out: the chain came from other coefficients. */
static tw_status summarise(point *self, tw_arena *scratch)
{
    const size_t count = self->draws.count;
    const size_t skipped = self->draws.draws / 16;
    tw_draws settled = self->draws;
    settled.values += skipped * count;
    settled.draws -= skipped;
    tw_draws integrand = {.count = 1, .chains = 1, .draws = settled.draws};
    TW_CHECK(TW_NEW(scratch, integrand.values, settled.draws));
    for (size_t v = 0; v < settled.draws * count; v++) {
        integrand.values[v / count] +=
            self->direction[v % count] * (self->simulator->observed[v % count] - settled.values[v]);
    }
    TW_CHECK(tw_draws_moments(&integrand, &self->mean, &self->variance));
    tw_draws_mean_variance(&integrand, &self->variance_of_mean);
    self->ess = self->variance > 0 ? self->variance / self->variance_of_mean : INFINITY;
    TW_CHECK(self->with_controls ? apply_controls(self, &settled, &integrand, scratch) : TW_OK);
    /* Sampling stops when the error looks small, which favours short runs that understate it. */
    self->variance_of_mean *= 1 + 16 / fmax(self->ess, 8);
    self->variance_of_mean += unseen_variance(self, &settled);
    return TW_OK;
}

static tw_status burn_in(const tw_passage *passage, tw_runner *runner)
{
    const point *self = passage->context;
    tw_simulator *simulator = runner->simulator;
    TW_CHECK(tw_runner_settle(runner, passage->coefficients, passage->steps, self->latest));
    if (simulator->type->sweep(simulator, runner->chain) <= 2 * simulator->sweep) {
        return TW_OK;
    }
    TW_CHECK(tw_runner_sweep(runner, BURN_IN_SWEEPS, self->latest));
    return simulator->type->retune(simulator, runner->chain);
}

tw_status tw_point_extend(point *self, int chain, tw_run *run)
{
    tw_runner runner = {.simulator = self->simulator, .chain = chain, .run = run};
    if (self->wanted == 0) {
        return TW_OK;
    }
    if (self->draws.draws == 0) {
        TW_CHECK(tw_runner_pass(&runner, &(tw_passage){burn_in, self, self->coefficients,
                                                       .steps = BURN_IN_SWEEPS * self->simulator->sweep}));
    }
    for (const double end = self->steps + self->wanted; self->steps < end;) {
        TW_CHECK(take_draw(self, &runner));
    }
    tw_arena scratch = {0};
    const tw_status status = summarise(self, &scratch);
    tw_arena_free(&scratch);
    return status;
}
