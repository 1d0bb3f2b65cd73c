#include "infer/path.h"

#include <gsl/gsl_integration.h>
#include <gsl/gsl_sf_legendre.h>
#include <math.h>

#include "infer/path_point.h"
#include "infer/sample.h"

enum { POINTS = TW_CHAINS, DEEPEST_SPLIT = 5 };

typedef tw_path_point point;

typedef struct {
    tw_simulator *simulator;
    const tw_path *path;
    tw_run *run;
    point points[POINTS];
    int order[POINTS]; /* the longest run first, so that the threads end together */
} integration;

static tw_status extend_point(void *context, size_t task, int worker)
{
    (void)worker;
    integration *job = context;
    return tw_point_extend(&job->points[job->order[task]], job->order[task], job->run);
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
        tw_point_start(self, job->path, 1 - u * u);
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
        noise += noise_a_step(&job->points[p]) * sqrt(tw_point_overhead(&job->points[p]));
    }
    double to_come = 0;
    for (point *self = job->points; self < job->points + POINTS; self++) {
        if (self->steps > self->ess * tw_slowest_mixing(job->simulator)) {
            return TW_NO_ESTIMATE;
        }
        const double best =
            precise ? 0
                    : 1.05 * noise_a_step(self) * noise / (sqrt(tw_point_overhead(self)) * allowed * allowed);
        /* Unless the point would hardly matter even so. */
        const double least_ess =
            fmin(TW_POINT_LEAST_ESS, 50 * self->variance * pow(self->weight / allowed, 2));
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
    for (point *self = job.points; self < job.points + POINTS; self++) {
        TW_TRY(tw_point_init(self, simulator, path));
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
