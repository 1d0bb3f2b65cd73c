#include "infer/solver.h"

#include <math.h>

#include "infer/sample.h"
#include "infer/search.h"

enum { MOST_ROUNDS = 200, TRACE_DRAWS_A_CHAIN = 128, TRACE_VALUES_A_CHAIN = 8192 };

/* A start so bad that the chains settle in quite another kind of network, such as the empty one. */
static bool is_other_phase(const tw_search *self, const tw_round *round)
{
    bool is_safe = true;
    for (size_t k = 0; k < self->fit->count; k++) {
        is_safe &=
            self->fit->roles[k] != TW_ESTIMATED || fabs(round->coefficients[k] - self->guide.safe[k]) < 1e-9;
    }
    const double t_ratio = tw_round_t_ratio(round);
    return !is_safe && t_ratio * t_ratio > (double)self->simulator->sweep;
}

static bool is_precise(const tw_search *self)
{
    const size_t count = self->fit->count;
    for (size_t k = 0; k < count; k++) {
        if (self->fit->mc_errors[k] > self->precision.mc_error * sqrt(self->pool.inverse[k * count + k])) {
            return false;
        }
    }
    return true;
}

/* Takes the round over. */
static tw_status accept_round(tw_search *self, tw_round *round)
{
    tw_search_learn_slowness(self, round);
    TW_CHECK(tw_pool_add(&self->pool, round));
    const bool passed = self->phase == TW_CHECKING && tw_round_t_ratio(round) < self->precision.t_ratio &&
                        tw_round_least_ess(round, self->fit) >= tw_search_wanted_ess(self);
    if (passed && tw_pool_weigh(&self->pool, round->coefficients) && is_precise(self)) {
        TW_CHECK(tw_search_require_bounded(self, self->pool.inverse));
        double lacking = 0;
        TW_CHECK(tw_search_steps_for_information(self, &lacking));
        self->fit->converged = lacking == 0;
    }
    if (self->fit->converged) {
        return TW_OK;
    }
    if (self->slowest > tw_slowest_mixing(self->simulator)) {
        /* Mixing also slows on the way to infinity, but there the statistics match. */
        if (!self->guide.bounded && self->has_origin && tw_round_t_ratio(round) < TW_NEAR / 4) {
            return tw_search_unbounded(self);
        }
        memcpy(self->failure->blame, self->slowness, self->fit->count * sizeof *self->slowness);
        return tw_search_give_up(self, TW_NOT_MIXING);
    }
    return tw_search_move_on(self);
}

static tw_status play_round(tw_search *self)
{
    tw_round *round = NULL;
    const double *runaway = NULL;
    TW_CHECK(tw_search_prepare_check(self));
    TW_CHECK(tw_round_new(self->fit->count, self->coefficients, &round));
    tw_status status = tw_search_draw(self, round, &runaway);
    if (status == TW_NO_ESTIMATE) {
        status = runaway != NULL ? tw_search_recover(self, runaway) : tw_search_give_up(self, TW_OUT_OF_TIME);
    } else if (status == TW_OK && tw_search_anchor(self) == NULL && is_other_phase(self, round)) {
        status = tw_search_recover(self, round->mean);
    } else if (status == TW_OK) {
        const double share = tw_search_anchor(self) != NULL ? tw_search_share_to_keep(self, round) : 1;
        if (share == 1) {
            return accept_round(self, round);
        }
        status = tw_search_retreat(self, share);
    }
    tw_round_free(round);
    return status;
}

static tw_status record(tw_arena *arena, tw_search *self)
{
    tw_fit *fit = self->fit;
    const tw_round *last = tw_search_anchor(self);
    const size_t count = fit->count;
    for (size_t k = 0; !fit->converged && k < count; k++) {
        fit->mc_errors[k] = NAN;
    }
    memcpy(fit->estimates, last != NULL ? last->coefficients : self->coefficients,
           count * sizeof *fit->estimates);
    if (last == NULL) {
        return TW_OK;
    }
    if (last->given != NULL) {
        memcpy(fit->observed, last->given->mean, count * sizeof *fit->observed);
    }
    for (size_t k = 0; k < count; k++) {
        if (fit->roles[k] != TW_ESTIMATED) {
            continue;
        }
        fit->t_ratios[k] = last->excess[k] / tw_round_spread(last, k);
        fit->mixing[k] = last->mixing[k];
        for (size_t other = 0; fit->converged && other < count; other++) {
            fit->covariance[k * count + other] = self->pool.inverse[k * count + other];
        }
    }
    fit->spacing = (int64_t)ceil(self->slowest);
    const double draws = fmin(TRACE_DRAWS_A_CHAIN, fmax(TRACE_VALUES_A_CHAIN / (double)count, 16));
    return tw_draws_thin(arena, &last->draws, (size_t)draws, &fit->trace);
}

static tw_status start(tw_arena *arena, tw_search *self)
{
    const size_t count = self->fit->count;
    TW_CHECK(tw_pool_new(arena, self->fit, &self->pool));
    TW_CHECK(TW_NEW(arena, self->failure->blame, count));
    TW_CHECK(TW_NEW(arena, self->coefficients, count));
    TW_CHECK(TW_NEW(arena, self->slowness, count));
    TW_CHECK(TW_NEW(arena, self->mean_errors, count));
    TW_CHECK(TW_NEW(arena, self->origin, count));
    TW_CHECK(TW_NEW(arena, self->origin_metric, count * count));
    TW_CHECK(TW_NEW(arena, self->move, count));
    TW_CHECK(TW_NEW(arena, self->metric, count * count));
    TW_CHECK(TW_NEW(arena, self->damped, count * count));
    TW_CHECK(TW_NEW(arena, self->inverse, count * count));
    memcpy(self->coefficients, self->fit->estimates, count * sizeof *self->coefficients);
    self->jump = 3;
    self->given_share = 0.5;
    tw_search_plan_approach(self);
    return TW_OK;
}

tw_status tw_solve(tw_arena *arena, tw_simulator *simulator, tw_precision precision, tw_guide guide,
                   tw_run *run, tw_fit *fit, tw_failure *failure)
{
    tw_search self = {.simulator = simulator,
                      .precision = precision,
                      .guide = guide,
                      .run = run,
                      .fit = fit,
                      .failure = failure};
    tw_status status = start(arena, &self);
    for (int round = 0; status == TW_OK && !fit->converged; round++) {
        if (round == MOST_ROUNDS || tw_run_out_of_time(run)) {
            status = tw_search_give_up(&self, round == MOST_ROUNDS ? TW_OUT_OF_ROUNDS : TW_OUT_OF_TIME);
        } else {
            status = play_round(&self);
        }
        if (status == TW_OK && guide.watcher.tell != NULL && tw_search_anchor(&self) != NULL) {
            status = guide.watcher.tell(guide.watcher.context, tw_search_anchor(&self)->coefficients);
        }
    }
    if (status == TW_OK || status == TW_NO_ESTIMATE) {
        const tw_status recorded = record(arena, &self);
        status = recorded != TW_OK ? recorded : status;
    }
    tw_pool_clear(&self.pool);
    return status;
}
