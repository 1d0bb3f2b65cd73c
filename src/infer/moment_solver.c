/* The moment solver's rounds, and what it learns from each. */
#include <math.h>
#include <string.h>

#include "infer/moment_rounds.h"

enum { MOST_ROUNDS = 120, MOST_RETREATS = 12 };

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
                             tw_moment_rounds *self)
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
    TW_CHECK(TW_NEW(arena, self->first_information, size * size));
    self->best_distance = INFINITY;
    TW_CHECK(TW_NEW(arena, self->has_varied, size));
    memcpy(s->coefficients, problem->start, size * sizeof(double));
    for (size_t k = 0; k < size; k++) {
        s->free_count += problem->free[k];
    }
    tw_moment_plan_open(self);
    return TW_OK;
}

/* The plain means, without the scores' help. */
static void find_raw_deviations(tw_moment_rounds *self, const tw_runs *runs)
{
    memset(self->raw, 0, self->s.size * sizeof *self->raw);
    for (size_t part = 0; part < self->s.process->parts; part++) {
        for (size_t k = 0; k < runs->size; k++) {
            self->raw[tw_whole_place(self->s.process, part, k)] += runs->means[part * 2 * runs->size + k];
        }
    }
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
    const double seen = tw_system_distance(s, surprise) / count / tw_residual_share(&s->system);
    if (seen > (1 + 3 * sqrt(2 / count)) * (noise + s->uncertainty)) {
        s->uncertainty = seen - noise;
    }
    const double gain = 1 / (1 + noise / s->uncertainty);
    for (size_t k = 0; k < s->size; k++) {
        s->deviations[k] += gain * surprise[k];
    }
    s->uncertainty = gain * noise;
}

static tw_status keep_round(tw_moment_rounds *self, const tw_runs *runs)
{
    tw_search_state *s = &self->s;
    tw_moment_solution *out = self->out;
    TW_CHECK(tw_pool_runs(s, runs));
    tw_arena_free(&self->rounds[0]);
    tw_arena_adopt(&self->rounds[0], &self->rounds[1]);
    if (out->runs.runs == 0) {
        memcpy(self->first_information, s->whole.information, s->size * s->size * sizeof(double));
    }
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

/* Goes half of the way back to the last coefficients that were kept. */
static tw_status retreat(tw_moment_rounds *self, tw_cause cause)
{
    tw_search_state *s = &self->s;
    const bool has_runs = self->out->runs.runs > 0;
    if (++self->retreats > (has_runs ? MOST_RETREATS : 1)) {
        return tw_moment_blame_furthest(self, cause);
    }
    for (size_t k = 0; k < s->size; k++) {
        s->coefficients[k] =
            has_runs ? (s->coefficients[k] + self->out->estimates[k]) / 2 : s->problem->safe[k];
    }
    s->reach /= has_runs ? 2 : 1;
    s->uncertainty = INFINITY;
    return TW_OK;
}

/* `kept` is false if it has retreated. */
static tw_status run_round(tw_moment_rounds *self, size_t count, const char *stage, bool *kept)
{
    tw_search_state *s = &self->s;
    tw_runs runs = {0};
    *kept = false;
    tw_arena_free(&self->rounds[1]);
    tw_run_stage(s->source->run, stage, (double)(count * s->process->parts));
    const tw_status status = tw_runs_extend(&self->rounds[1], s->source, s->coefficients, count, true, &runs);
    if (status == TW_NO_ESTIMATE) {
        return tw_run_out_of_time(s->source->run) ? tw_moment_give_up(self, TW_OUT_OF_TIME, NULL)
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

/* Takes a step, and plans the round that follows it. */
static tw_status advance(tw_moment_rounds *self, tw_round_plan *next)
{
    tw_search_state *s = &self->s;
    const double pooled = s->weight;
    /* The standard errors are too noisy to go by until near the end. */
    const double near = 4 * tw_moment_uncertainty_wanted(self);
    const bool was_near = s->uncertainty < near;
    bool found = false;
    TW_CHECK(was_near ? tw_find_errors(s, self->out, self->looseness, &found) : TW_OK);
    tw_plan_step(s);
    tw_follow_step(s, found ? TW_TIGHT_ERROR * sqrt(tw_moment_shortage(self)) : 0);
    const double known =
        s->uncertainty + tw_system_distance(s, s->deviations) / fmax((double)s->system.size, 1);
    for (size_t k = 0; k < s->size; k++) {
        s->coefficients[k] += s->step[k];
        self->looseness[k] *= sqrt(pooled / s->weight);
    }
    s->reach = fmin(1, 1.5 * s->reach);
    TW_CHECK(was_near ? tw_moment_require_promise(self, pooled, found) : TW_OK);
    *next = !s->cut_short && known < near ? tw_moment_plan_closing(self, known, pooled, found)
                                          : tw_moment_plan_approach(self, known);
    return TW_OK;
}

static tw_status search(tw_moment_rounds *self)
{
    tw_search_state *s = &self->s;
    const tw_round_plan smallest = {.runs = self->smallest_round};
    tw_round_plan next = s->free_count > 0 ? smallest : (tw_round_plan){tw_moment_check_runs(self), true};
    for (int round = 0; round < MOST_ROUNDS && !tw_moment_runs_are_spent(self); round++) {
        const bool checking = next.checks;
        const size_t runs = next.runs;
        bool kept = false;
        bool converged = false;
        TW_CHECK(run_round(self, runs, checking ? "Checking convergence" : "Estimating", &kept));
        if (!kept) {
            next = smallest;
            continue;
        }
        TW_CHECK(tw_moment_require_solution(self, checking));
        TW_CHECK(checking ? tw_moment_judge(self, &converged) : tw_moment_require_progress(self));
        if (converged) {
            self->out->moments = s->parts;
            return TW_OK;
        }
        update_deviations(s, (double)runs);
        TW_CHECK(advance(self, &next));
    }
    return tw_moment_blame_furthest(self, TW_OUT_OF_ROUNDS);
}

static void close_solver(tw_moment_rounds *self, tw_arena *arena)
{
    tw_arena_adopt(arena, &self->rounds[0]);
    tw_arena_free(&self->rounds[1]);
}

tw_status tw_solve_moments(tw_arena *arena, tw_run_source *source, const tw_moment_problem *problem,
                           tw_moment_solution *out, tw_failure *failure)
{
    tw_moment_rounds self = {.out = out, .failure = failure};
    TW_CHECK(open_solver(arena, source, problem, &self));
    const tw_status status = search(&self);
    close_solver(&self, arena);
    return status;
}

tw_status tw_probe_moments(tw_arena *arena, tw_run_source *source, const tw_moment_problem *problem,
                           tw_failure *failure)
{
    tw_moment_solution unused;
    tw_moment_rounds self = {.out = &unused, .failure = failure};
    bool kept = false;
    TW_CHECK(open_solver(arena, source, problem, &self));
    tw_status status = run_round(&self, 2 * self.smallest_round, "Checking", &kept);
    if (status == TW_OK && kept && !self.s.system.complete) {
        status = tw_moment_give_up(&self, TW_COLLINEAR, self.s.system.blame);
    }
    close_solver(&self, arena);
    return status;
}
