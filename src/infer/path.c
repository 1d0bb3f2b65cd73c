#include "infer/path.h"

#include <gsl/gsl_integration.h>
#include <gsl/gsl_sf_legendre.h>
#include <math.h>

#include "base/algebra.h"
#include "infer/controls.h"
#include "infer/passage.h"
#include "infer/sample.h"

enum {
    POINTS = TW_CHAINS,
    BURN_IN_SWEEPS = 6,
    LOOKS_A_SWEEP = 3,
    FEW_MOVES = 12,
    LEAST_ESS = 24,      /* with fewer, a point's error cannot be judged */
    FEWEST_STEPS = 4096, /* a tiny network has rare states that matter, and steps cost next to nothing */
    MOST_VALUES = 1 << 15,
    DEEPEST_SPLIT = 5,
    PLAIN_SWEEPS = 400, /* about the fewest that a point needs without controls */
};

/* One point of the quadrature, with its chain's draws. */
typedef struct {
    tw_arena arena;
    double node;   /* on -1 to 1 */
    double weight; /* of the integrand, in the integral */
    double *coefficients, *latest;
    tw_draws draws; /* each the mean of the looks since the last */
    double *controls;
    size_t capacity, control_capacity;
    int64_t look; /* the draws' spacing before any were merged */
    bool with_controls;
    bool on_trial;        /* they have not paid, but there are too few draws to be sure */
    double steps, wanted; /* run so far, and to run next */
    /* Of the integrand. The variance is that without controls. */
    double mean, variance_of_mean, variance, ess;
} point;

typedef struct {
    tw_simulator *simulator;
    const tw_path *path;
    tw_run *run;
    double *direction;
    point points[POINTS];
    int order[POINTS]; /* the longest run first, so that the threads end together */
} integration;

/* The time of one of its steps. */
static double overhead(const integration *job, const point *self)
{
    return self->with_controls ? tw_control_overhead(job->simulator, self->look) : 1;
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
static double share_if_closer(const integration *job, const point *self, const tw_draws *settled)
{
    const double seen = (double)settled->draws * (double)settled->spacing / self->ess;
    const double slowness = (double)self->look / atanh(fmin((double)self->look / seen, 0.99));
    return fmin(fmax(slowness, 0.6 * (double)job->simulator->sweep) / seen, 1);
}

/* Goes on with the controls, and keeps their estimate, only if they pay or may yet. */
static tw_status apply_controls(const integration *job, point *self, const tw_draws *settled,
                                tw_draws *integrand, tw_arena *scratch)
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
        integrand->values[d] += tw_dot(count, job->direction, noise + d * count);
    }
    tw_draws_mean_variance(integrand, &variance);
    variance *= optimism;
    const double dearer =
        variance * overhead(job, self) / (self->variance_of_mean * share_if_closer(job, self, settled));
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
static double unseen_variance(const integration *job, const tw_draws *draws)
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
                   ? pow(job->direction[k] * (moves > 0 ? largest : 1) / (double)draws->draws, 2)
                   : 0;
    }
    return sum;
}

/* The start is left out: the chain came from other coefficients. */
static tw_status summarise(const integration *job, point *self, tw_arena *scratch)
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
            job->direction[v % count] * (job->simulator->observed[v % count] - settled.values[v]);
    }
    TW_CHECK(tw_draws_moments(&integrand, &self->mean, &self->variance));
    tw_draws_mean_variance(&integrand, &self->variance_of_mean);
    self->ess = self->variance > 0 ? self->variance / self->variance_of_mean : INFINITY;
    TW_CHECK(self->with_controls ? apply_controls(job, self, &settled, &integrand, scratch) : TW_OK);
    /* Sampling stops when the error looks small, which favours short runs that understate it. */
    self->variance_of_mean *= 1 + 16 / fmax(self->ess, 8);
    self->variance_of_mean += unseen_variance(job, &settled);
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

static tw_status extend_point(void *context, size_t task, int worker)
{
    (void)worker;
    integration *job = context;
    tw_runner runner = {.simulator = job->simulator, .chain = job->order[task], .run = job->run};
    point *self = &job->points[runner.chain];
    if (self->wanted == 0) {
        return TW_OK;
    }
    if (self->draws.draws == 0) {
        TW_CHECK(tw_runner_pass(&runner, &(tw_passage){burn_in, self, self->coefficients,
                                                       .steps = BURN_IN_SWEEPS * job->simulator->sweep}));
    }
    for (const double end = self->steps + self->wanted; self->steps < end;) {
        TW_CHECK(take_draw(self, &runner));
    }
    tw_arena scratch = {0};
    const tw_status status = summarise(job, self, &scratch);
    tw_arena_free(&scratch);
    return status;
}

static tw_status run_points(integration *job)
{
    for (int p = 0; p < POINTS; p++) {
        int place = p;
        for (; place > 0 && job->points[job->order[place - 1]].wanted < job->points[p].wanted; place--) {
            job->order[place] = job->order[place - 1];
        }
        job->order[place] = p;
    }
    return tw_parallel(job->run, POINTS, extend_point, job);
}

/* A short run cannot see how slowly it mixes. So near the end of the path, where that is known and falls off
 * steeply, the first run is long enough for it, unless the point hardly matters. */
static void start_point(const integration *job, point *self, double position)
{
    const tw_simulator *simulator = job->simulator;
    const double slowness = job->path->spacing * pow(position, 6);
    /* The integrand is seldom the slowest direction, and chains speed up as they near the reference. */
    const int64_t look =
        tw_control_spacing(simulator, fmax(slowness, fmin(job->path->spacing, (double)simulator->sweep)));
    const double least_work = (double)tw_control_fewest_draws(simulator->count) * (double)look *
                              tw_control_overhead(simulator, look);
    self->with_controls = tw_controls_promise(simulator, fmax(slowness, 1), job->path->spacing) &&
                          least_work < PLAIN_SWEEPS * (double)simulator->sweep;
    self->look = self->with_controls ? look : simulator->sweep;
    self->draws = (tw_draws){
        .count = simulator->count, .chains = 1, .spacing = self->look, .values = self->draws.values};
    self->on_trial = false;
    self->steps = 0;
    const size_t draws = tw_control_fewest_draws(self->with_controls ? simulator->count : 0);
    self->wanted = fmax(fmax((double)self->look * (double)draws, FEWEST_STEPS),
                        LEAST_ESS * slowness * fmin(50 * self->weight, 1));
}

/* The integrand is steepest near the end of the path, where a fitted model is often close to a phase
 * transition. So the position is 1 - u^2, and the points are spread over u from `low` to `high`. */
static void place_points(integration *job, const gsl_integration_glfixed_table *rule, double low, double high)
{
    for (size_t p = 0; p < POINTS; p++) {
        point *self = &job->points[p];
        double gauss_weight = 0;
        gsl_integration_glfixed_point(-1, 1, p, &self->node, &gauss_weight, rule);
        const double u = (low + high) / 2 + (high - low) / 2 * self->node;
        self->weight = gauss_weight * (high - low) * u;
        for (size_t k = 0; k < job->simulator->count; k++) {
            self->coefficients[k] = job->path->from[k] + (1 - u * u) * job->direction[k];
        }
        start_point(job, self, 1 - u * u);
    }
}

static tw_estimate integral(const integration *job)
{
    double sum = 0;
    double variance = 0;
    for (const point *self = job->points; self < job->points + POINTS; self++) {
        sum += self->weight * self->mean;
        variance += self->weight * self->weight * self->variance_of_mean;
    }
    return (tw_estimate){sum, sqrt(variance)};
}

static double noise_a_step(const point *self)
{
    return self->weight * sqrt(self->variance_of_mean * self->steps);
}

/* Gives each point steps in proportion to its noise, over the root of their cost. *more says whether any are
 * needed. */
static tw_status plan_points(integration *job, double allowed, bool *more)
{
    const bool precise = integral(job).error <= allowed;
    double noise = 0;
    for (int p = 0; p < POINTS; p++) {
        noise += noise_a_step(&job->points[p]) * sqrt(overhead(job, &job->points[p]));
    }
    double to_come = 0;
    for (point *self = job->points; self < job->points + POINTS; self++) {
        if (self->steps > self->ess * tw_slowest_mixing(job->simulator)) {
            return TW_NO_ESTIMATE;
        }
        const double best =
            precise ? 0 : 1.05 * noise_a_step(self) * noise / (sqrt(overhead(job, self)) * allowed * allowed);
        /* Unless the point would hardly matter even so. */
        const double least_ess = fmin(LEAST_ESS, 50 * self->variance * pow(self->weight / allowed, 2));
        const double total =
            fmax(best, self->ess < least_ess ? 1.3 * self->steps * least_ess / self->ess : 0);
        /* A short run may overstate the noise, so far-off totals are reached in stages. */
        const double staged =
            fmin(fmax(0.45 * total, 1.6 * self->steps), (self->on_trial ? 4 : 12) * self->steps);
        self->wanted = fmax(fmin(total, staged) - self->steps, 0);
        to_come += fmax(total - self->steps, 0);
    }
    *more = to_come > 0;
    tw_run_stage(job->run, "Log-likelihood", to_come);
    return TW_OK;
}

/* The rule is exact to twice the degree that its points can show, so its error is about the square of the
 * rate at which the integrand's Legendre coefficients have died away. */
static double quadrature_error(const integration *job)
{
    double head = 0;
    double tail = 0;
    for (int degree = 1; degree < POINTS; degree++) {
        double sum = 0;
        for (const point *self = job->points; self < job->points + POINTS; self++) {
            sum += self->weight * self->mean * gsl_sf_legendre_Pl(degree, self->node);
        }
        const double size = fabs(sum) * sqrt(2 * degree + 1);
        head = fmax(head, size);
        tail = degree >= POINTS - 2 ? fmax(tail, size - 3 * integral(job).error) : 0;
    }
    return tail > 0 ? tail * tail / head : 0;
}

static double allowed_error(const tw_path *path, double gain)
{
    return fmax(path->least_error, path->error_a_root * sqrt(fabs(gain)));
}

/* *rough is set, and sampling stops, if the points are too few for the integrand. `allowed` is 0 for the
 * whole path, whose allowance follows from its own gain. */
static tw_status integrate_panel(integration *job, double allowed, bool may_split, bool *rough)
{
    for (bool more = true; more && !*rough;) {
        TW_CHECK(run_points(job));
        const double limit = allowed > 0 ? allowed : allowed_error(job->path, integral(job).value);
        TW_CHECK(plan_points(job, limit, &more));
        *rough = may_split && quadrature_error(job) > limit / 2;
    }
    return TW_OK;
}

static tw_status integrate(integration *job, const gsl_integration_glfixed_table *rule, tw_estimate *out)
{
    struct panel {
        double low, high;
        int depth;
    } waiting[DEEPEST_SPLIT + 1] = {{0, 1, 0}};
    double whole_allowance = 0;
    *out = (tw_estimate){0, 0};
    for (int count = 1; count > 0;) {
        const struct panel panel = waiting[--count];
        bool rough = false;
        place_points(job, rule, panel.low, panel.high);
        TW_CHECK(integrate_panel(job, whole_allowance * sqrt(panel.high - panel.low),
                                 panel.depth < DEEPEST_SPLIT, &rough));
        const tw_estimate part = integral(job);
        if (!rough) {
            *out = (tw_estimate){out->value + part.value, hypot(out->error, part.error)};
            continue;
        }
        whole_allowance = panel.depth == 0 ? 0.95 * allowed_error(job->path, part.value) : whole_allowance;
        const double middle = (panel.low + panel.high) / 2;
        waiting[count++] = (struct panel){middle, panel.high, panel.depth + 1};
        waiting[count++] = (struct panel){panel.low, middle, panel.depth + 1};
    }
    return TW_OK;
}

static tw_status gain_of_observed(tw_simulator *simulator, const tw_path *path, tw_run *run, tw_estimate *out)
{
    tw_status status = TW_OK;
    integration job = {.simulator = simulator, .path = path, .run = run};
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(POINTS);
    TW_TRY(rule != NULL ? TW_OK : TW_NO_MEMORY);
    TW_TRY(TW_NEW(&job.points[0].arena, job.direction, simulator->count));
    for (size_t k = 0; k < simulator->count; k++) {
        job.direction[k] = path->to[k] == path->from[k] ? 0 : path->to[k] - path->from[k];
    }
    for (point *self = job.points; self < job.points + POINTS; self++) {
        TW_TRY(TW_NEW(&self->arena, self->coefficients, simulator->count));
        TW_TRY(TW_NEW_LINES(&self->arena, self->latest, (1 + TW_CONTROLS_EACH) * simulator->count));
    }
    tw_run_stage(run, "Log-likelihood", 0);
    TW_TRY(integrate(&job, rule, out));
done:
    for (int p = 0; p < POINTS; p++) {
        tw_arena_free(&job.points[p].arena);
    }
    if (rule != NULL) {
        gsl_integration_glfixed_table_free(rule);
    }
    return status;
}

/* With missing data, the likelihood of the whole network less that of its missing part given the rest. The
 * second is the less noisy, and gets the smaller share of the error. */
tw_status tw_path_gain(tw_simulator *simulator, const tw_path *path, tw_run *run, tw_estimate *out)
{
    if (simulator->given == NULL) {
        return gain_of_observed(simulator, path, run, out);
    }
    tw_estimate rest;
    tw_path part = *path;
    part.least_error *= 0.85;
    part.error_a_root *= 0.85;
    TW_CHECK(gain_of_observed(simulator, &part, run, out));
    part = (tw_path){path->from, path->to, .least_error = 0.5 * allowed_error(path, out->value)};
    TW_CHECK(gain_of_observed(simulator->given, &part, run, &rest));
    *out = (tw_estimate){out->value - rest.value, hypot(out->error, rest.error)};
    return TW_OK;
}
