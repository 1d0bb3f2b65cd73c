/* Whether the moment solver has converged, and whether it should give up. */
#include <math.h>

#include "infer/moment_rounds.h"

tw_status tw_moment_give_up(tw_moment_rounds *self, tw_cause cause, const double *blame)
{
    self->failure->cause = cause;
    for (size_t k = 0; k < self->s.size && blame != NULL; k++) {
        self->failure->blame[k] = self->s.problem->free[k] && !isnan(blame[k]) ? fabs(blame[k]) : 0;
    }
    return TW_NO_ESTIMATE;
}

static tw_status blame_one(tw_moment_rounds *self, tw_cause cause, size_t place)
{
    self->failure->blame[place] = 1;
    return tw_moment_give_up(self, cause, NULL);
}

tw_status tw_moment_blame_furthest(tw_moment_rounds *self, tw_cause cause)
{
    for (size_t k = 0; k < self->s.size; k++) {
        self->failure->blame[k] =
            self->s.problem->free[k]
                ? self->scales[k] * fabs(self->s.coefficients[k] - self->s.problem->start[k])
                : 0;
    }
    return tw_moment_give_up(self, cause, NULL);
}

tw_status tw_moment_require_solution(tw_moment_rounds *self, bool checking)
{
    const tw_search_state *s = &self->s;
    const tw_runs *runs = &self->out->runs;
    const bool ample = checking || runs->runs >= TW_FEWEST_CHECK_RUNS / 2;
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
        return tw_moment_give_up(self, self->was_complete ? TW_UNBOUNDED : TW_COLLINEAR, s->system.blame);
    }
    bool at_edge = false;
    if (ample && self->out->max_convergence < TW_MOST_CONVERGENCE_RATIO) {
        TW_CHECK(tw_find_edge(s, &runs->totals, self->failure->blame, &at_edge));
    }
    return at_edge ? tw_moment_give_up(self, TW_UNBOUNDED, NULL) : TW_OK;
}

tw_status tw_moment_judge(tw_moment_rounds *self, bool *converged)
{
    tw_search_state *s = &self->s;
    tw_moment_solution *out = self->out;
    bool found = false;
    TW_CHECK(tw_find_errors(s, out, self->looseness, &found));
    const bool full = s->weight >= TW_FULL_POOL;
    bool firm = found;
    *converged =
        found && out->max_convergence < TW_MOST_CONVERGENCE_RATIO && (full || tw_moment_shortage(self) <= 1);
    for (size_t k = 0; k < s->size; k++) {
        if (s->problem->free[k]) {
            *converged &= fabs(out->t_ratios[k]) < s->problem->precision.t_ratio &&
                          out->mc_errors[k] <=
                              s->problem->precision.mc_error * sqrt(out->covariance[k * (s->size + 1)]);
            firm &= self->looseness[k] <= TW_LOOSE_ERROR;
        }
    }
    if (!firm && full) {
        return tw_moment_give_up(self, TW_NOT_MIXING, self->looseness);
    }
    return *converged || ++self->checks < TW_MOST_MOMENT_CHECKS
               ? TW_OK
               : tw_moment_blame_furthest(self, TW_OUT_OF_ROUNDS);
}

/* The way gone is the root mean square change in an event's log-probability, as the first round saw events.
 * Further out, choices have become certain, and larger coefficients change nothing. */
tw_status tw_moment_require_progress(tw_moment_rounds *self)
{
    enum { FAR = 20, TIMES_AS_FAR = 8 };
    const tw_search_state *s = &self->s;
    double *way = s->vectors[0];
    for (size_t k = 0; k < s->size; k++) {
        way[k] = s->coefficients[k] - s->problem->start[k];
    }
    const double gone = sqrt(tw_largest_shift(s, self->first_information, way));
    if (self->last_distance < 0.7 * self->best_distance) {
        self->best_distance = self->last_distance;
        self->gone_at_best = gone;
    }
    return gone > FAR && gone > TIMES_AS_FAR * fmax(self->gone_at_best, 1)
               ? tw_moment_blame_furthest(self, TW_OUT_OF_ROUNDS)
               : TW_OK;
}

/* A coefficient that drifts off along a flat derivative would use up all the runs. So stop once a full pool
 * of them has been made, during which the standard errors never promised to firm up on a full pool. */
tw_status tw_moment_require_promise(tw_moment_rounds *self, double pooled, bool found)
{
    const tw_search_state *s = &self->s;
    const double full = fmax(TW_FULL_POOL, 1 / tw_moment_uncertainty_wanted(self));
    bool promising = found;
    for (size_t k = 0; k < s->size; k++) {
        promising &= !(self->looseness[k] * sqrt(fmin(pooled / full, 1)) > TW_LOOSE_ERROR);
    }
    /* A small pool's word counts for little either way. */
    const bool telling = pooled >= full / 4;
    if (promising ? telling : self->loose_since == 0) {
        self->loose_since = promising ? 0 : s->source->serial - self->out->runs.runs;
    }
    if (promising || !telling || (double)(s->source->serial - self->loose_since) < full) {
        return TW_OK;
    }
    return found ? tw_moment_give_up(self, TW_NOT_MIXING, self->looseness)
                 : tw_moment_blame_furthest(self, TW_OUT_OF_ROUNDS);
}
