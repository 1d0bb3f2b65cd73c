#include <math.h>

#include "base/algebra.h"
#include "infer/search.h"

enum {
    MOST_RUNAWAYS = 12,
    RUNAWAY_NEAR_ESTIMATE = 4, /* counts as this many */
    MOST_SETBACKS = 4,         /* moves that leave the data further off, before the start is given up */
    MOST_SINGULAR_ROUNDS = 3,
    MOST_OUTSIDE_ROUNDS = 6,
    MOST_WANDERING_ROUNDS = 20,
    CHEAP_STEPS = 1 << 20,
    COLLAPSE = 2000, /* a variance that has shrunk this many times is on its way to 0 */
};

static tw_status restart_chains(const tw_search *self)
{
    for (tw_simulator *simulator = self->simulator; simulator != NULL; simulator = simulator->given) {
        for (int chain = 0; chain < TW_CHAINS; chain++) {
            TW_CHECK(simulator->type->restart(simulator, chain));
        }
    }
    return TW_OK;
}

tw_status tw_search_prepare_check(tw_search *self)
{
    if (self->phase != TW_CHECKING || self->guide.before_check == NULL) {
        return TW_OK;
    }
    TW_CHECK(self->guide.before_check(self->guide.context, self->coefficients));
    self->jump = fmax(self->jump, 3 * TW_NEAR); /* for the burn-in */
    return restart_chains(self);
}

tw_status tw_search_retreat(tw_search *self, double share)
{
    const tw_round *base = tw_search_anchor(self);
    tw_free_difference(self->fit, self->coefficients, base != NULL ? base->coefficients : self->guide.safe,
                       self->move);
    for (size_t k = 0; k < self->fit->count; k++) {
        self->coefficients[k] -= (1 - share) * self->move[k];
    }
    if (base != NULL) {
        self->radius = self->jump = share * self->jump;
    }
    tw_search_plan_approach(self);
    return restart_chains(self);
}

tw_status tw_search_recover(tw_search *self, const double *statistics)
{
    for (size_t k = 0; k < self->fit->count; k++) {
        const double pull = self->coefficients[k] * (statistics[k] - self->fit->observed[k]);
        self->failure->blame[k] = isfinite(pull) ? fmax(pull, 0) : 0;
    }
    self->runaways += self->phase == TW_APPROACHING ? 1 : RUNAWAY_NEAR_ESTIMATE;
    if (self->runaways >= MOST_RUNAWAYS) {
        return tw_search_give_up(self, TW_RAN_AWAY);
    }
    /* A short round can survive where a longer one would not, so the anchor itself may be too far. */
    if (tw_search_anchor(self) != NULL && self->jump < TW_NEAR / 2) {
        tw_pool_clear(&self->pool);
        self->radius = TW_NEAR;
        self->jump = TW_NEAR / 2;
        return tw_search_retreat(self, 0.9);
    }
    return tw_search_retreat(self, tw_search_anchor(self) != NULL ? 0.5 : fmax(1 - 0.2 * self->runaways, 0));
}

double tw_search_share_to_keep(tw_search *self, const tw_round *round)
{
    const size_t count = self->fit->count;
    const tw_round *base = tw_search_anchor(self);
    tw_free_difference(self->fit, round->coefficients, base->coefficients, self->move);
    const double before = -tw_dot(count, self->move, base->excess);
    const double after = -tw_dot(count, self->move, round->excess);
    const double t_before = before / sqrt(tw_quadratic(count, base->covariance, self->move));
    const double t_after = after / sqrt(tw_quadratic(count, round->covariance, self->move));
    /* The likelihood's slope along the move has turned, and is now steeper, in itself or for its spread. */
    const bool overshot = t_after < -TW_NEAR && (before + after < 0 || t_before + t_after < 0);
    return overshot ? fmin(fmax(before / (before - after), 0.25), 0.5) : 1;
}

tw_status tw_search_unbounded(tw_search *self)
{
    tw_free_difference(self->fit, self->coefficients, self->origin, self->move);
    for (size_t k = 0; k < self->fit->count; k++) {
        self->failure->blame[k] = fabs(self->move[k]) * sqrt(self->origin_metric[k * self->fit->count + k]);
    }
    return tw_search_give_up(self, TW_UNBOUNDED);
}

tw_status tw_search_require_bounded(tw_search *self, const double *inverse)
{
    const size_t count = self->fit->count;
    const bool collapsed = !self->guide.bounded &&
                           tw_dot(count * count, inverse, self->origin_metric) > COLLAPSE * (double)count;
    return collapsed ? tw_search_unbounded(self) : TW_OK;
}

/* Statistic `last` followed from the others in every draw. If it does so in the data too, and longer rounds
 * do not change that, there is no estimate. */
static tw_status judge_singular(tw_search *self, const tw_round *round, size_t last)
{
    const double *weights = self->inverse;
    const double unexplained = round->excess[last] - tw_dot(last, weights, round->excess);
    const bool in_data_too =
        fabs(unexplained) <= 1e-6 * (tw_round_spread(round, last) + fabs(round->mean[last])) + 1e-9;
    self->singular_rounds = in_data_too ? self->singular_rounds + 1 : 0;
    if (self->singular_rounds < MOST_SINGULAR_ROUNDS) {
        return TW_OK;
    }
    if (self->has_origin) {
        return tw_search_unbounded(self);
    }
    for (size_t k = 0; k < self->fit->count; k++) {
        self->failure->blame[k] = k == last || (k < last && weights[k] != 0);
    }
    return tw_search_give_up(self, TW_COLLINEAR);
}

/* Draws that hardly vary in some direction would allow any move that way, so the guide's metric is added. */
static void set_metric(tw_search *self)
{
    const size_t count = self->fit->count;
    for (size_t cell = 0; cell < count * count; cell++) {
        const bool estimated =
            self->fit->roles[cell / count] == TW_ESTIMATED && self->fit->roles[cell % count] == TW_ESTIMATED;
        self->metric[cell] =
            tw_search_anchor(self)->covariance[cell] + (estimated ? self->guide.metric[cell] : 0);
    }
    for (size_t k = 0; k < count; k++) {
        double *variance = &self->metric[k * count + k];
        *variance = *variance > 0 ? (1 + 1e-7) * *variance : 1;
    }
}

/* Sets the move to Levenberg's damped Newton step, and returns its length; infinite if there is none. */
static double find_move(tw_search *self, double damping)
{
    const size_t count = self->fit->count;
    for (size_t cell = 0; cell < count * count; cell++) {
        self->damped[cell] = tw_search_anchor(self)->covariance[cell] + damping * self->metric[cell];
    }
    if (tw_invert_covariance(count, self->damped, self->inverse) < count) {
        return INFINITY;
    }
    tw_multiply(count, self->inverse, tw_search_anchor(self)->excess, self->move);
    return sqrt(tw_quadratic(count, self->metric, self->move));
}

static tw_status move_within_region(tw_search *self)
{
    double damping = 0;
    self->jump = find_move(self, 0);
    while (self->jump > self->radius) {
        damping = fmax(0.01, 1.5 * damping);
        TW_CHECK(damping < 1e30 ? TW_OK : tw_search_give_up(self, TW_OUT_OF_ROUNDS));
        self->jump = find_move(self, damping);
    }
    for (size_t k = 0; k < self->fit->count; k++) {
        self->coefficients[k] -= self->move[k];
    }
    tw_search_plan_approach(self);
    self->steps *= pow(4, self->singular_rounds);
    /* Chains this far from the data may be slow to come back. */
    return damping > 0 ? restart_chains(self) : TW_OK;
}

/* Where much is missing, the noise of a short round alone can put the solution out of reach. If long rounds
 * do too, the likelihood is flat or keeps rising. */
static tw_status look_harder(tw_search *self)
{
    self->wandering_rounds++;
    self->steps *= fmin(pow(1.4, self->wandering_rounds), 32);
    return self->wandering_rounds < MOST_WANDERING_ROUNDS ? TW_OK : tw_search_unbounded(self);
}

static tw_status move_within_pool(tw_search *self)
{
    const tw_round *base = tw_search_anchor(self);
    const tw_pool_outcome outcome =
        tw_pool_solve(&self->pool, fmin(self->radius, TW_NEAR), self->coefficients);
    tw_free_difference(self->fit, self->coefficients, base->coefficients, self->move);
    self->jump = sqrt(tw_quadratic(self->fit->count, self->metric, self->move));
    if (outcome == TW_POOL_SOLVED) {
        self->outside_rounds = 0;
        return tw_search_plan_near(self);
    }
    tw_search_plan_approach(self);
    if (outcome != TW_POOL_OUTSIDE) {
        return base->given != NULL ? look_harder(self) : TW_OK;
    }
    /* The far side of the data may only be rare, so look harder where that is cheap. */
    self->outside_rounds++;
    self->steps = fmax(self->steps * self->outside_rounds,
                       fmin(self->steps * pow(3, self->outside_rounds), CHEAP_STEPS));
    if (self->outside_rounds < MOST_OUTSIDE_ROUNDS) {
        return TW_OK;
    }
    return self->guide.bounded ? tw_search_give_up(self, TW_NOT_MIXING) : tw_search_unbounded(self);
}

static tw_status start_again_from_safety(tw_search *self)
{
    tw_pool_clear(&self->pool);
    self->radius = self->distance = self->slowest = 0;
    self->jump = TW_NEAR;
    memset(self->slowness, 0, self->fit->count * sizeof *self->slowness);
    return tw_search_retreat(self, 0);
}

/* The region grows only while the moves bring the data closer. */
static void resize_region(tw_search *self)
{
    const double distance = 2 * find_move(self, 1);
    if (self->radius == 0) {
        self->radius = fmax(2, 0.8 * distance);
    } else if (distance < self->distance) {
        self->radius = fmax(2 * self->jump, self->radius);
    } else {
        self->radius = fmax(0.8 * self->jump, TW_NEAR);
        self->setbacks += distance > 4 * TW_NEAR;
    }
    self->distance = distance;
}

tw_status tw_search_move_on(tw_search *self)
{
    const size_t count = self->fit->count;
    const tw_round *base = tw_search_anchor(self);
    set_metric(self);
    const size_t singular = tw_invert_covariance(count, base->covariance, self->inverse);
    if (singular < count) {
        TW_CHECK(judge_singular(self, base, singular));
    } else {
        if (!self->has_origin) {
            memcpy(self->origin, base->coefficients, count * sizeof *self->origin);
            memcpy(self->origin_metric, self->metric, count * count * sizeof *self->metric);
        }
        self->has_origin = true;
        self->singular_rounds = 0;
        TW_CHECK(tw_round_t_ratio(base) < TW_NEAR ? tw_search_require_bounded(self, self->inverse) : TW_OK);
    }
    const int setbacks = self->setbacks;
    resize_region(self);
    if (setbacks < MOST_SETBACKS && self->setbacks == MOST_SETBACKS) {
        return start_again_from_safety(self);
    }
    const bool near = find_move(self, 0) <= fmin(self->radius, 4 * TW_NEAR) &&
                      tw_dot(count, self->move, base->excess) < TW_NEAR * TW_NEAR;
    return near ? move_within_pool(self) : move_within_region(self);
}
