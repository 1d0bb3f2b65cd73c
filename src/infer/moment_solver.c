/* The moment solver's rounds, and its verdicts. */
#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "infer/moment_search.h"

enum { MOST_ROUNDS = 120, MOST_RETREATS = 12, MOST_CHECKS = 12, FEWEST_CHECK_RUNS = 1000 };

/* How often a check should fail by chance alone. */
static const double CHANCE_FAILURES = 0.15;
/* The relative Monte Carlo error of a standard error: aimed for, and accepted once the pool is full. */
static const double TIGHT = 0.08;
static const double LOOSE = 0.3;
static const double FULL_POOL = 12000;

typedef struct {
    tw_search_state s;
    tw_moment_solution *out;
    tw_failure *failure;
    tw_arena rounds[2]; /* of the last runs that were kept, and of the newest */
    double *raw, *looseness;
    double *scales; /* how much a unit of each coefficient moved an event's log-probability, at first */
    bool *has_varied;
    bool was_complete;
    double last_distance;
    double allowance; /* the variance of a t-ratio at which a check is likely to pass */
    size_t smallest_round;
    uint64_t loose_since; /* the runs made when the standard errors last promised to firm up; 0 at first */
    int retreats, checks;
} solver;

static tw_status allocate_system(tw_search_state *s)
{
    const size_t size = s->size;
    double **matrices[] = {&s->system.covariance,  &s->system.residual,  &s->system.derivative,
                           &s->system.information, &s->system.precision, &s->matrices[0],
                           &s->matrices[1],        &s->matrices[2]};
    double **vectors[] = {&s->system.blame, &s->coefficients, &s->deviations, &s->step,
                          &s->vectors[0],   &s->vectors[1],   &s->vectors[2]};
    for (size_t k = 0; k < TW_COUNT(matrices); k++) {
        TW_CHECK(TW_NEW(s->arena, *matrices[k], size * size));
    }
    for (size_t k = 0; k < TW_COUNT(vectors); k++) {
        TW_CHECK(TW_NEW(s->arena, *vectors[k], size));
    }
    const size_t part_size = tw_part_size(s->process);
    TW_CHECK(TW_NEW(s->arena, s->system.places, size));
    TW_CHECK(TW_NEW(s->arena, s->products, s->process->parts * 4 * part_size * part_size));
    TW_CHECK(TW_NEW(s->arena, s->information, s->process->parts * part_size * part_size));
    TW_CHECK(TW_NEW(s->arena, s->parts, s->process->parts));
    for (size_t part = 0; part < s->process->parts; part++) {
        TW_CHECK(tw_moments_new(s->arena, part_size, &s->parts[part]));
    }
    return tw_moments_new(s->arena, size, &s->whole);
}

static tw_status open_solver(tw_arena *arena, tw_run_source *source, const tw_moment_problem *problem,
                             solver *self)
{
    const size_t size = tw_whole_size(source->process);
    tw_search_state *s = &self->s;
    tw_moment_solution *out = self->out;
    *s = (tw_search_state){.arena = arena,
                           .source = source,
                           .problem = problem,
                           .process = source->process,
                           .size = size,
                           .uncertainty = INFINITY,
                           .reach = 1};
    *out = (tw_moment_solution){.max_convergence = NAN};
    TW_CHECK(allocate_system(s));
    double **vectors[] = {&self->scales,   &self->raw,      &self->looseness, &self->failure->blame,
                          &out->estimates, &out->mc_errors, &out->t_ratios};
    for (size_t k = 0; k < TW_COUNT(vectors); k++) {
        TW_CHECK(TW_NEW(arena, *vectors[k], size));
    }
    TW_CHECK(TW_NEW(arena, out->covariance, size * size));
    TW_CHECK(TW_NEW(arena, self->has_varied, size));
    memcpy(s->coefficients, problem->start, size * sizeof(double));
    for (size_t k = 0; k < size; k++) {
        s->free_count += problem->free[k];
    }
    const double count = fmax((double)s->free_count, 1);
    const double most = problem->precision.t_ratio / tw_normal_quantile(1 - CHANCE_FAILURES / 2 / count);
    self->allowance = fmin(most * most, TW_MOST_CONVERGENCE_RATIO * TW_MOST_CONVERGENCE_RATIO /
                                            (count * (1 + 1.5 * sqrt(2 / count))));
    self->smallest_round = 4 * tw_part_size(s->process) + 16;
    return TW_OK;
}

static tw_status give_up(solver *self, tw_cause cause, const double *blame)
{
    self->failure->cause = cause;
    for (size_t k = 0; k < self->s.size && blame != NULL; k++) {
        self->failure->blame[k] = self->s.problem->free[k] && !isnan(blame[k]) ? fabs(blame[k]) : 0;
    }
    return TW_NO_ESTIMATE;
}

static tw_status blame_one(solver *self, tw_cause cause, size_t place)
{
    self->failure->blame[place] = 1;
    return give_up(self, cause, NULL);
}

static tw_status blame_furthest(solver *self, tw_cause cause)
{
    for (size_t k = 0; k < self->s.size; k++) {
        self->failure->blame[k] =
            self->s.problem->free[k]
                ? self->scales[k] * fabs(self->s.coefficients[k] - self->s.problem->start[k])
                : 0;
    }
    return give_up(self, cause, NULL);
}

/* The plain means, without the scores' help. */
static void find_raw_deviations(solver *self, const tw_runs *runs)
{
    memset(self->raw, 0, self->s.size * sizeof *self->raw);
    for (size_t part = 0; part < self->s.process->parts; part++) {
        for (size_t k = 0; k < runs->size; k++) {
            self->raw[tw_whole_place(self->s.process, part, k)] += runs->means[part * 2 * runs->size + k];
        }
    }
}

/* The share of the statistics' variance that the scores leave, on average. */
static double residual_share(const tw_system *system)
{
    double sum = 0;
    for (size_t a = 0; a < system->size; a++) {
        sum += system->residual[a * (system->size + 1)] / system->covariance[a * (system->size + 1)];
    }
    return system->size > 0 ? fmax(sum / (double)system->size, 0.05) : 1;
}

/* Weighs what was expected here against what the runs found, and trusts the first less if they disagree. */
static void update_deviations(tw_search_state *s, double runs)
{
    const double noise = (1 + (double)tw_part_size(s->process) / s->weight) / runs;
    double *surprise = s->step;
    for (size_t k = 0; k < s->size; k++) {
        surprise[k] = s->whole.deviations[k] - s->deviations[k];
    }
    const double count = fmax((double)s->system.size, 1);
    const double seen = tw_system_distance(s, surprise) / count / residual_share(&s->system);
    if (seen > (1 + 3 * sqrt(2 / count)) * (noise + s->uncertainty)) {
        s->uncertainty = seen - noise;
    }
    const double gain = 1 / (1 + noise / s->uncertainty);
    for (size_t k = 0; k < s->size; k++) {
        s->deviations[k] += gain * surprise[k];
    }
    s->uncertainty = gain * noise;
}

static tw_status keep_round(solver *self, const tw_runs *runs)
{
    tw_search_state *s = &self->s;
    tw_moment_solution *out = self->out;
    TW_CHECK(tw_pool_runs(s, runs));
    tw_arena_free(&self->rounds[0]);
    tw_arena_adopt(&self->rounds[0], &self->rounds[1]);
    out->runs = *runs;
    memcpy(out->estimates, s->coefficients, s->size * sizeof(double));
    self->last_distance = tw_system_distance(s, self->raw);
    out->max_convergence = sqrt(self->last_distance);
    for (size_t k = 0; k < s->size; k++) {
        const double variance = s->whole.covariance[k * (s->size + 1)];
        out->t_ratios[k] = s->problem->free[k] && variance > 0 ? self->raw[k] / sqrt(variance) : NAN;
        self->has_varied[k] |= variance > 0;
        self->scales[k] = self->scales[k] > 0 ? self->scales[k] : tw_coefficient_scale(s, k);
    }
    self->was_complete |= s->system.complete;
    return s->problem->after_round != NULL ? s->problem->after_round(s->problem->context, out) : TW_OK;
}

/* Goes back to the last coefficients that were kept, to take a shorter step from there. */
static tw_status retreat(solver *self, tw_cause cause)
{
    tw_search_state *s = &self->s;
    const bool has_runs = self->out->runs.runs > 0;
    if (++self->retreats > (has_runs ? MOST_RETREATS : 1)) {
        return blame_furthest(self, cause);
    }
    memcpy(s->coefficients, has_runs ? self->out->estimates : s->problem->safe, s->size * sizeof(double));
    s->reach /= has_runs ? 3 : 1;
    s->uncertainty = INFINITY;
    return TW_OK;
}

/* `kept` is false if it has retreated. */
static tw_status run_round(solver *self, size_t count, const char *stage, bool *kept)
{
    tw_search_state *s = &self->s;
    tw_runs runs = {0};
    *kept = false;
    tw_arena_free(&self->rounds[1]);
    tw_run_stage(s->source->run, stage, (double)(count * s->process->parts));
    const tw_status status = tw_runs_extend(&self->rounds[1], s->source, s->coefficients, count, true, &runs);
    if (status == TW_NO_ESTIMATE) {
        return tw_run_out_of_time(s->source->run) ? give_up(self, TW_OUT_OF_TIME, NULL)
                                                  : retreat(self, TW_RAN_AWAY);
    }
    TW_CHECK(status);
    find_raw_deviations(self, &runs);
    if (self->out->runs.runs > 0 &&
        !(tw_system_distance(s, self->raw) <
          3 * self->last_distance + 4 + 4 * (double)s->free_count / (double)count)) {
        return retreat(self, TW_OUT_OF_ROUNDS);
    }
    *kept = true;
    return keep_round(self, &runs);
}

static size_t check_runs(const solver *self)
{
    const double t_ratio = self->s.problem->precision.t_ratio;
    const double wanted = (1 + sqrt(residual_share(&self->s.system))) / self->allowance;
    return (size_t)ceil(fmax(wanted, FEWEST_CHECK_RUNS * 0.01 / (t_ratio * t_ratio)));
}

/* The uncertainty at which both the check and the Monte Carlo error should come out well. */
static double uncertainty_wanted(const solver *self)
{
    const double mc_error = self->s.problem->precision.mc_error;
    return fmin((self->allowance - 1 / (double)check_runs(self)) / residual_share(&self->s.system),
                0.8 * mc_error * mc_error);
}

/* Looks for signs that there is no one finite solution. */
static tw_status require_solution(solver *self, bool checking)
{
    const tw_search_state *s = &self->s;
    const tw_runs *runs = &self->out->runs;
    const bool ample = checking || runs->runs >= FEWEST_CHECK_RUNS / 2;
    for (size_t k = 0; k < s->size; k++) {
        const size_t equal = runs->runs - runs->below[k] - runs->above[k];
        const bool stuck_at_extreme = ample && self->has_varied[k] &&
                                      (runs->below[k] == 0 || runs->above[k] == 0) &&
                                      (double)equal > 0.95 * (double)runs->runs;
        if (s->problem->free[k] && (stuck_at_extreme || s->coefficients[k] > s->problem->highest[k])) {
            return blame_one(self, TW_UNBOUNDED, k);
        }
    }
    if (ample && !s->system.complete) {
        return give_up(self, self->was_complete ? TW_UNBOUNDED : TW_COLLINEAR, s->system.blame);
    }
    bool at_edge = false;
    if (ample && self->out->max_convergence < TW_MOST_CONVERGENCE_RATIO) {
        TW_CHECK(tw_find_edge(s, &runs->totals, self->failure->blame, &at_edge));
    }
    return at_edge ? give_up(self, TW_UNBOUNDED, NULL) : TW_OK;
}

/* How many times the runs in the pool would make the standard errors firm enough. */
static double shortage(const solver *self)
{
    double worst = 0;
    for (size_t k = 0; k < self->s.size; k++) {
        const double share = self->looseness[k] / (k < self->s.process->shared ? TIGHT : LOOSE);
        worst = fmax(worst, share * share);
    }
    return worst;
}

static tw_status judge(solver *self, bool *converged)
{
    tw_search_state *s = &self->s;
    tw_moment_solution *out = self->out;
    bool found = false;
    TW_CHECK(tw_find_errors(s, out, self->looseness, &found));
    const bool full = s->weight >= FULL_POOL;
    bool firm = found;
    *converged = found && out->max_convergence < TW_MOST_CONVERGENCE_RATIO && (full || shortage(self) <= 1);
    for (size_t k = 0; k < s->size; k++) {
        if (s->problem->free[k]) {
            *converged &= fabs(out->t_ratios[k]) < s->problem->precision.t_ratio &&
                          out->mc_errors[k] <=
                              s->problem->precision.mc_error * sqrt(out->covariance[k * (s->size + 1)]);
            firm &= self->looseness[k] <= LOOSE;
        }
    }
    if (!firm && full) {
        return give_up(self, TW_NOT_MIXING, self->looseness);
    }
    return *converged || ++self->checks < MOST_CHECKS ? TW_OK : blame_furthest(self, TW_OUT_OF_ROUNDS);
}

/* A coefficient that drifts off along a flat derivative would use up all the runs. So stop once a full pool
 * of them has been made, during which the standard errors never promised to firm up on a full pool. */
static tw_status require_promise(solver *self, double pooled, bool found)
{
    const tw_search_state *s = &self->s;
    const double full = fmax(FULL_POOL, 1 / uncertainty_wanted(self));
    bool promising = found;
    for (size_t k = 0; k < s->size; k++) {
        promising &= !(self->looseness[k] * sqrt(fmin(pooled / full, 1)) > LOOSE);
    }
    if (promising || self->loose_since == 0) {
        self->loose_since = s->source->serial;
    }
    if ((double)(s->source->serial - self->loose_since) < full || pooled < full / 2) {
        return TW_OK;
    }
    return found ? give_up(self, TW_NOT_MIXING, self->looseness) : blame_furthest(self, TW_OUT_OF_ROUNDS);
}

/* Takes a step, and says how many runs should follow it: 0 for a check. */
static tw_status advance(solver *self, size_t *count)
{
    tw_search_state *s = &self->s;
    tw_plan_step(s);
    bool found = false;
    const double pooled = s->weight;
    const double wanted = uncertainty_wanted(self);
    tw_follow_step(s);
    const double known =
        s->uncertainty + tw_system_distance(s, s->deviations) / fmax((double)s->system.size, 1);
    for (size_t k = 0; k < s->size; k++) {
        s->coefficients[k] += s->step[k];
    }
    s->reach = fmin(1, 1.5 * s->reach);
    double runs = fmin(3 / known, 1.25 / wanted - 1 / s->uncertainty);
    /* The standard errors are too noisy to plan by until near the end. */
    if (!s->cut_short && known < 4 * wanted) {
        TW_CHECK(tw_find_errors(s, self->out, self->looseness, &found));
        TW_CHECK(require_promise(self, pooled, found));
        const double lacking = fmin(found ? pooled * shortage(self) : INFINITY, 1.1 * FULL_POOL) - s->weight;
        const double spare = (double)check_runs(self);
        if (known <= wanted && lacking < spare) {
            *count = 0;
            return TW_OK;
        }
        runs = fmax(fmax(runs, fmin(lacking - 0.7 * spare, 2 * pooled)), 0.2 * spare);
    }
    *count = (size_t)fmax((double)self->smallest_round, s->cut_short ? 0 : runs);
    return TW_OK;
}

static bool has_spent_its_runs(const solver *self)
{
    const double needed = (double)check_runs(self) + 1 / uncertainty_wanted(self);
    return (double)self->s.source->serial > 3 * FULL_POOL + MOST_CHECKS * needed;
}

static tw_status search(solver *self)
{
    tw_search_state *s = &self->s;
    size_t count = s->free_count > 0 ? self->smallest_round : 0;
    for (int round = 0; round < MOST_ROUNDS && !has_spent_its_runs(self); round++) {
        const bool checking = count == 0;
        const size_t runs = checking ? check_runs(self) : count;
        bool kept = false;
        bool converged = false;
        TW_CHECK(run_round(self, runs, checking ? "Checking convergence" : "Estimating", &kept));
        if (!kept) {
            count = self->smallest_round;
            continue;
        }
        TW_CHECK(require_solution(self, checking));
        TW_CHECK(checking ? judge(self, &converged) : TW_OK);
        if (converged) {
            self->out->moments = s->parts;
            return TW_OK;
        }
        update_deviations(s, (double)runs);
        TW_CHECK(advance(self, &count));
    }
    return blame_furthest(self, TW_OUT_OF_ROUNDS);
}

static void close_solver(solver *self, tw_arena *arena)
{
    tw_arena_adopt(arena, &self->rounds[0]);
    tw_arena_free(&self->rounds[1]);
}

tw_status tw_solve_moments(tw_arena *arena, tw_run_source *source, const tw_moment_problem *problem,
                           tw_moment_solution *out, tw_failure *failure)
{
    solver self = {.out = out, .failure = failure};
    TW_CHECK(open_solver(arena, source, problem, &self));
    const tw_status status = search(&self);
    close_solver(&self, arena);
    return status;
}

tw_status tw_probe_moments(tw_arena *arena, tw_run_source *source, const tw_moment_problem *problem,
                           tw_failure *failure)
{
    tw_moment_solution unused;
    solver self = {.out = &unused, .failure = failure};
    bool kept = false;
    TW_CHECK(open_solver(arena, source, problem, &self));
    tw_status status = run_round(&self, 2 * self.smallest_round, "Checking", &kept);
    if (status == TW_OK && kept && !self.s.system.complete) {
        status = give_up(&self, TW_COLLINEAR, self.s.system.blame);
    }
    close_solver(&self, arena);
    return status;
}
