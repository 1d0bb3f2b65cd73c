/* Pilot steps are swept far longer than they need, and the new ties are summed up along the way. If the sums
 * are within about 2% of their last values after k sweeps, then 2k sweeps leave under 0.1%, since
 * what is left of the start dies out geometrically. The rates of offers are set so that few ties outlive a
 * sweep. Where the new ties' influence on one another is known and weak, it gives the sweeps at once. */
#include "dynamic/effort.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

#include "dynamic/formation.h"
#include "dynamic/influence.h"
#include "ergm/classes.h"
#include "infer/tape.h"

enum {
    TUNING_ROUNDS = 3,
    TUNING_TIES = 2000,
    SETTLING_TIES = 30000,
    ROUGH_TIES = 8000,
    MOST_KEPT_SWEEPS = 9,
    FEWEST_STEPS = 3,
    STEPS_TO_FAIL = 8,
    STEPS_TO_DECIDE = 32,
    FEW_STATISTICS = 8,
    MOST_SUITOR_GROUPS = 48,
    MOST_STEPS = 200000,
    MOST_SAMPLES = 4096,
    FIRST_HORIZON = 4,
    MOST_CHECKS = 32,
    FEWEST_SWEEPS = 2, /* an epidemic may change who is there, and a second sweep makes up for short offers */
    /* Influence overstates the sweeps that are needed, so past these a pilot is the cheaper way. */
    MOST_BOUNDED_SWEEPS = 6,
    MOST_BOUNDED_START_SWEEPS = 24,
};

static const double SETTLED_SHARE = 0.015, SETTLED_ERRORS = 3.5, FAILING_ERRORS = 5;
/* The share of ties whose odds the offers should match, and of those that may outlive all the sweeps. */
static const double COVERED = 0.98, OUTLIVING = 0.002;
/* The share of ties that may still show the start, where influence gives that. */
static const double UNSETTLED = 0.001;
/* Offers for each new tie and sweep: past the first, more sweeps serve better than covering the rarer ties.
 */
static const double CHEAP_OFFERS = 12, MOST_OFFERS = 500;
/* What offers by degree cost, in plain ones: for each new tie, more for each group and degree, and for each
 * person who is sorted. */
static const double OFFERS_A_SUITOR = 3.5, OFFERS_A_RANK = 0.1, OFFERS_A_PERSON = 0.15;
/* Offers over all sweeps, for each tie that a pilot wants. */
static const double PILOT_WORK = 100;
/* Offers over all sweeps, for each new tie, that count as no strain. */
static const double ORDINARY_WORK = 400;

/* Sums over the pilot steps for one statistic after one number of sweeps, less its value after the last. */
typedef struct {
    double now, sum, squares;
} gap;

typedef struct {
    tw_layer *layer;
    tw_rule *rule;
    tw_strain *strain;
    bool is_start, afresh;
    size_t width; /* the formation statistics, then the ties that are ending */
    int checks[MOST_CHECKS];
    size_t check_count;
    gap *gaps;                        /* by check, then statistic */
    double *sizes;                    /* of each statistic's gains, summed over the steps */
    double steps, ties, legs, offers; /* summed over the steps; offers are by odds, in one sweep */
    tw_prospect *samples;             /* of ties that stood at the end of a step */
    size_t sample_count;
    double influence; /* the most, in the steps that are powers of 2 */
    double *needs;    /* scratch */
    tw_arena arena;
    tw_error *err;
} pilot;

/* Sums each new tie's gains given all the others. */
static tw_status take_stock(pilot *self, gap *gaps, bool last)
{
    tw_layer *layer = self->layer;
    const tw_model *formation = layer->model->formation;
    for (size_t k = 0; k < self->width; k++) {
        gaps[k].now = 0;
    }
    for (size_t t = 0; t < layer->fresh.count; t++) {
        const tw_tie tie = layer->fresh.items[t].tie;
        tw_net_remove(layer->net, tie.from, tie.to);
        const tw_prospect prospect = tw_formation_prospect(layer, tie);
        TW_CHECK(tw_net_add(layer->net, tie.from, tie.to));
        tw_readers_own_log_odds(&layer->readers, self->rule->coefficients, tie, layer->offers.gains);
        const double *dependent = layer->dependent_gains;
        for (size_t k = 0; k < formation->count; k++) {
            const double gain = tw_model_is_dependent(formation, k) ? *dependent++ : layer->offers.gains[k];
            gaps[k].now += gain;
            self->sizes[k] += last ? fabs(gain) : 0;
        }
        if (last && self->sample_count < MOST_SAMPLES) {
            self->samples[self->sample_count++] = prospect;
        }
    }
    for (size_t s = 0; s < layer->stock_count; s++) {
        gaps[formation->count].now += (double)layer->stocks[s].ending.count;
    }
    self->sizes[formation->count] += last ? gaps[formation->count].now : 0;
    return TW_OK;
}

tw_status tw_strain_spend(tw_strain *strain, double offers, tw_error *err)
{
    strain->left -= offers;
    if (strain->left < 0) {
        return tw_fail(
            err, TW_NO_ESTIMATE,
            "The new ties of one step take too long to settle. A target is close to its limit: see "
            "`tiewise check`. --time-limit SECONDS lets the search go on for that long.");
    }
    return TW_OK;
}

/* Of a step like those of the latest pilot. */
static double strain_of(const pilot *self, int sweeps)
{
    const double ties = self->ties / self->steps;
    const double offers = (self->offers + self->rule->effort.closing * self->legs) / self->steps;
    return fmax(0, sweeps * (offers + ties) - ORDINARY_WORK * ties);
}

static tw_status take_pilot_step(pilot *self)
{
    tw_layer *layer = self->layer;
    TW_CHECK(tw_layer_begin_step(layer, TW_CRUDE, 0, self->afresh, self->err));
    int sweeps = 0;
    for (size_t check = 0; check < self->check_count; check++) {
        for (; sweeps < self->checks[check]; sweeps++) {
            TW_CHECK(tw_layer_explain(layer, tw_formation_sweep(layer), self->err));
        }
        TW_CHECK(take_stock(self, self->gaps + check * self->width, check + 1 == self->check_count));
    }
    const gap *final = self->gaps + (self->check_count - 1) * self->width;
    for (gap *row = self->gaps; row < final; row += self->width) {
        for (size_t k = 0; k < self->width; k++) {
            const double difference = row[k].now - final[k].now;
            row[k].sum += difference;
            row[k].squares += difference * difference;
        }
    }
    self->steps++;
    if (__builtin_popcountll((uint64_t)self->steps) == 1) {
        self->influence = fmax(self->influence, tw_influence_measure(layer));
    }
    self->ties += (double)layer->fresh.count;
    self->legs += (double)layer->net->ties;
    self->offers += layer->effort.by_degree ? layer->suitors.total : layer->offers.total;
    TW_CHECK(tw_layer_settle_endings(layer));
    return tw_layer_end_step(layer, self->afresh);
}

/* Where ties are costly to draw, fewer must do. They are then near a limit, and so vary less. */
static bool has_seen_enough(const pilot *self, int horizon, double ties)
{
    const double work = self->offers * horizon;
    return self->ties >= ties || self->steps >= MOST_STEPS ||
           work >= PILOT_WORK * ties * (self->ties >= ties / 30 ? 1 : 10);
}

/* Whether some statistic after that check is clearly not what it is after the last. */
static bool is_unsettled(const pilot *self, size_t check, double errors)
{
    for (size_t k = 0; k < self->width; k++) {
        const gap *own = &self->gaps[check * self->width + k];
        const double spread = fmax(own->squares - own->sum * own->sum / self->steps, 0);
        const double error = sqrt(spread * self->steps / (self->steps - 1));
        if (fabs(own->sum) > fmax(errors * error, SETTLED_SHARE * self->sizes[k])) {
            return true;
        }
    }
    return false;
}

/* The chance of that many standard errors, shared among the statistics if they are many. */
static double shared_tail(const pilot *self, double errors)
{
    return gsl_cdf_ugaussian_Q(errors) * fmin(1, FEW_STATISTICS / (double)self->width);
}

static bool seems_unsettled(const pilot *self, size_t check)
{
    return is_unsettled(self, check, gsl_cdf_ugaussian_Qinv(shared_tail(self, SETTLED_ERRORS)));
}

/* Even though a few steps show the standard errors only roughly. */
static bool is_surely_unsettled(const pilot *self)
{
    const double errors = gsl_cdf_tdist_Qinv(shared_tail(self, SETTLED_ERRORS), self->steps - 1);
    return is_unsettled(self, self->check_count - 2, errors);
}

/* A pilot need not go on once its horizon is seen to be too short. */
static bool has_failed(const pilot *self)
{
    return self->steps >= STEPS_TO_FAIL && self->ties >= TUNING_TIES &&
           (int64_t)self->steps % STEPS_TO_FAIL == 0 &&
           is_unsettled(self, self->check_count - 2, FAILING_ERRORS) && is_surely_unsettled(self);
}

/* Among many statistics, one always seems unsettled after a few steps. */
static bool is_in_doubt(const pilot *self)
{
    return self->steps < STEPS_TO_DECIDE && seems_unsettled(self, self->check_count - 2) &&
           !is_surely_unsettled(self);
}

/* Checks after 1, 2, 3, 4, 6, 8, 12... sweeps as far as a quarter of the horizon, and at the horizon. */
static tw_status run_pilot(pilot *self, int horizon, double ties, int fewest_steps)
{
    self->check_count = 0;
    for (int sweeps = 1; sweeps <= horizon / 4;
         sweeps += sweeps < 4 ? 1 : sweeps / (sweeps % 3 == 0 ? 3 : 2)) {
        self->checks[self->check_count++] = sweeps;
    }
    self->checks[self->check_count++] = horizon;
    memset(self->gaps, 0, self->check_count * self->width * sizeof *self->gaps);
    memset(self->sizes, 0, self->width * sizeof *self->sizes);
    self->steps = self->ties = self->legs = self->offers = self->influence = 0;
    self->sample_count = 0;
    tw_layer_aim(self->layer, self->rule);
    while (self->steps < fewest_steps || !(has_seen_enough(self, horizon, ties) || has_failed(self)) ||
           (fewest_steps > 1 && is_in_doubt(self))) {
        TW_CHECK(take_pilot_step(self));
        TW_CHECK(tw_strain_spend(self->strain, strain_of(self, horizon), self->err));
    }
    return TW_OK;
}

/* The multiple of one channel's rate that covers its ties. `offers` is how many it makes for each new tie at
 * a multiple of 1. NaN if it has no ties. */
static double covering_multiple(pilot *self, bool closing, double offers)
{
    size_t count = 0;
    for (const tw_prospect *sample = self->samples; sample < self->samples + self->sample_count; sample++) {
        if ((sample->closeness > 0) == closing) {
            self->needs[count++] =
                tw_offers_rate(log(sample->odds), 1) / (closing ? sample->closeness : sample->rate);
        }
    }
    if (count == 0) {
        return NAN;
    }
    gsl_sort(self->needs, 1, count);
    const double wanted = self->needs[(size_t)(COVERED * (double)count)];
    const double least = fmin(self->needs[count / 2], MOST_OFFERS / offers);
    return fmax(fmin(wanted, fmax(CHEAP_OFFERS / offers, least)), 0.01 / offers);
}

/* `offers` is how many plain ones a sweep would make. */
static tw_status weigh_degrees(pilot *self, double offers)
{
    tw_layer *layer = self->layer;
    tw_effort *effort = &self->rule->effort;
    if (effort->by_degree || layer->appetites.term_count == 0 || !layer->appetites.bounded) {
        return TW_OK;
    }
    TW_CHECK(tw_suitors_sort(&layer->arena, &layer->suitors, layer->net));
    const size_t groups = layer->suitors.group_count;
    const double each = OFFERS_A_SUITOR + OFFERS_A_RANK * (double)(groups + layer->appetites.degrees);
    if (groups <= MOST_SUITOR_GROUPS &&
        offers > each * self->ties / self->steps + OFFERS_A_PERSON * layer->crowd.people) {
        *effort =
            (tw_effort){.boost = 1, .closing = effort->closing, .sweeps = effort->sweeps, .by_degree = true};
    }
    return TW_OK;
}

static tw_status set_rates(pilot *self)
{
    tw_effort *effort = &self->rule->effort;
    const double boost = covering_multiple(self, false, self->offers / self->ties);
    const double closing = covering_multiple(self, true, self->legs / self->ties);
    effort->boost *= isnan(boost) ? 1 : boost;
    effort->closing = isnan(closing) ? effort->closing : closing;
    return isnan(boost) ? TW_OK : weigh_degrees(self, boost * self->offers / self->steps);
}

/* The fewest sweeps from which every check agrees with the last; 0 if the one before it does not. */
static int settling_sweeps(const pilot *self)
{
    int sweeps = 0;
    for (size_t check = self->check_count - 1; check-- > 0;) {
        if (seems_unsettled(self, check)) {
            return sweeps;
        }
        sweeps = self->checks[check];
    }
    return sweeps;
}

/* Ties with odds far above their offers are too few to show in the sums, and are as slow to come as to go. */
static double outliving_share(const pilot *self, int sweeps)
{
    double share = 0;
    for (const tw_prospect *sample = self->samples; sample < self->samples + self->sample_count; sample++) {
        const double rate = sample->rate + self->rule->effort.closing * sample->closeness;
        share += rate < sample->odds ? pow(1 - rate / sample->odds, sweeps) * exp(-rate * sweeps) : 0;
    }
    return share / fmax((double)self->sample_count, 1);
}

/* Whether a rate that has been tried will do in place of the one that it calls for. */
static bool will_do(double tried, double wanted)
{
    return tried >= 0.98 * wanted && tried <= 1.15 * wanted;
}

/* Where influence is known, the latest pilot is left at the final rates. */
static tw_status tune_rates(pilot *self, int rounds)
{
    tw_effort *effort = &self->rule->effort;
    for (int round = 0; round < rounds; round++) {
        const tw_effort tried = *effort;
        TW_CHECK(run_pilot(self, FIRST_HORIZON, TUNING_TIES, 1));
        TW_CHECK(set_rates(self));
        if (tried.by_degree == effort->by_degree && will_do(tried.boost, effort->boost) &&
            will_do(tried.closing, effort->closing)) {
            *effort = tried;
            return TW_OK;
        }
    }
    return isfinite(self->influence) ? run_pilot(self, FIRST_HORIZON, TUNING_TIES, 1) : TW_OK;
}

/* Sets the sweeps from the latest pilot's influence, if that calls for few enough. */
static bool bound_sweeps(pilot *self)
{
    const int most = self->is_start ? MOST_BOUNDED_START_SWEEPS : MOST_BOUNDED_SWEEPS;
    for (int sweeps = FEWEST_SWEEPS; sweeps <= most; sweeps++) {
        const double left = tw_influence_left(self->influence, sweeps);
        if (left <= UNSETTLED && left + outliving_share(self, sweeps) <= UNSETTLED) {
            self->rule->effort.sweeps = sweeps;
            self->strain->step = strain_of(self, sweeps);
            return true;
        }
    }
    return false;
}

/* A run draws its start only once, so there a rough pilot and more sweeps are the cheaper way. */
static tw_status find_sweeps(pilot *self, int first_horizon)
{
    const bool rough = self->is_start && FEWEST_STEPS * self->layer->model->ties < SETTLING_TIES;
    for (int horizon = first_horizon; horizon <= TW_MOST_SWEEPS; horizon *= 2) {
        TW_CHECK(run_pilot(self, horizon, rough ? ROUGH_TIES : SETTLING_TIES, FEWEST_STEPS));
        const int settling = settling_sweeps(self);
        if (settling > 0) {
            int sweeps = (rough ? 3 : 2) * settling + (rough || settling > 1);
            while (sweeps < 4 * horizon && sweeps < TW_MOST_SWEEPS &&
                   outliving_share(self, sweeps) > OUTLIVING) {
                sweeps += 1 + sweeps / 8;
            }
            self->rule->effort.sweeps = sweeps < TW_MOST_SWEEPS ? sweeps : TW_MOST_SWEEPS;
            self->strain->step = strain_of(self, self->rule->effort.sweeps);
            return TW_OK;
        }
        TW_CHECK(set_rates(self));
    }
    return tw_fail(
        self->err, TW_NO_ESTIMATE,
        "The new ties of one step do not settle in %d sweeps, so the network cannot be simulated. "
        "The model is close to degenerate, or a target is close to its limit: see `tiewise check`.",
        TW_MOST_SWEEPS);
}

/* After a move of the coefficients, a few sweeps stand unless a rough pilot speaks against them. */
static tw_status find_sweeps_again(pilot *self)
{
    const tw_effort before = self->rule->effort;
    int horizon = FIRST_HORIZON;
    while (horizon < before.sweeps) {
        horizon *= 2;
    }
    if (before.sweeps > MOST_KEPT_SWEEPS) {
        return find_sweeps(self, horizon / 2);
    }
    TW_CHECK(run_pilot(self, horizon, ROUGH_TIES, FEWEST_STEPS));
    const int settling = settling_sweeps(self);
    if (settling > 0 && 2 * settling <= before.sweeps && outliving_share(self, before.sweeps) <= OUTLIVING) {
        self->strain->step = strain_of(self, before.sweeps);
        return TW_OK;
    }
    return find_sweeps(self, settling > 0 ? horizon : 2 * horizon);
}

static tw_status tune(pilot *self, bool again)
{
    tw_layer *layer = self->layer;
    const tw_dynamic *model = layer->model;
    tw_effort *effort = &self->rule->effort;
    TW_CHECK(TW_NEW(&self->arena, self->gaps, MOST_CHECKS * self->width));
    TW_CHECK(TW_NEW(&self->arena, self->sizes, self->width));
    TW_CHECK(TW_NEW(&self->arena, self->samples, MOST_SAMPLES));
    TW_CHECK(TW_NEW(&self->arena, self->needs, MOST_SAMPLES));
    tw_layer_aim(layer, self->rule);
    tw_offers_update(&layer->offers, 0);
    if (tw_formation_is_exact(layer) || layer->offers.total == 0) {
        return TW_OK;
    }
    if (!again) {
        /* The other terms may move the odds by any factor, so the first guess goes by the population. */
        const double turnover = self->afresh ? 1 : 1 / tw_durations_longest(&model->durations);
        effort->boost = layer->dependent_count > 0 ? turnover * layer->crowd.people / layer->offers.total : 1;
        effort->closing = model->formation->shapes != 0 ? turnover / 4 : 0;
    }
    TW_CHECK(tune_rates(self, again ? 1 : TUNING_ROUNDS));
    if (bound_sweeps(self)) {
        return TW_OK;
    }
    /* Where influence is known and too strong for that, one sweep seldom settles. */
    const bool slow = self->afresh || isfinite(self->influence);
    return again ? find_sweeps_again(self) : find_sweeps(self, FIRST_HORIZON * (slow ? 2 : 1));
}

typedef struct {
    tw_dynamic *model;
    tw_rule *rule;
    tw_strain strain;
    tw_run *run;
    tw_error *err;
} trial;

static tw_status measure_effort(void *context)
{
    tw_status status = TW_OK;
    trial *job = context;
    const tw_dynamic *model = job->model;
    tw_rule *rule = job->rule;
    tw_run *run = job->run;
    const bool is_start = rule == &model->start;
    const tw_rng rng = tw_rng_new(run->seed, TW_PHASE_START_NETWORK, is_start);
    pilot self = {.rule = rule,
                  .strain = &job->strain,
                  .is_start = is_start,
                  .afresh = is_start || tw_durations_longest(&model->durations) == 1,
                  .width = model->formation->count + 1,
                  .err = job->err};
    const bool again = rule->effort.sweeps > 0;
    rule->effort = again ? rule->effort : (tw_effort){.boost = 1, .sweeps = FIRST_HORIZON};
    tw_dynamic unburnt = *model;
    unburnt.burn_in = 0;
    TW_TRY(is_start ? tw_layer_new_empty(&unburnt, rng, run, &self.layer)
                    : tw_layer_new(&unburnt, rng, run, &self.layer, job->err));
    TW_TRY(tune(&self, again));
done:
    rule->effort.sweeps = status == TW_OK ? rule->effort.sweeps : 0;
    tw_layer_free(self.layer);
    tw_arena_free(&self.arena);
    return status;
}

static tw_status find_effort(tw_dynamic *model, tw_rule *rule, tw_strain *strain, tw_run *run, tw_error *err)
{
    trial job = {model, rule, *strain, run, err};
    const tw_slice filled[] = {TW_SLICE(&rule->effort, 1), TW_SLICE(&job.strain, 1)};
    const uint64_t key = tw_hash(0, rule->coefficients, model->formation->count * sizeof *rule->coefficients);
    const tw_status status = tw_work_once(run, key, filled, TW_COUNT(filled), measure_effort, &job);
    /* The call that made the tape may have had a time limit in place of this one's limit on strain, or the
     * reverse. */
    strain->left = isinf(strain->left) || isinf(job.strain.left) ? strain->left : job.strain.left;
    strain->step = job.strain.step;
    return status;
}

tw_status tw_effort_find_for_start(tw_dynamic *model, tw_run *run, tw_error *err)
{
    return find_effort(model, &model->start, &(tw_strain){.left = INFINITY}, run, err);
}

tw_status tw_effort_find_for_step(tw_dynamic *model, tw_strain *strain, tw_run *run, tw_error *err)
{
    return find_effort(model, &model->step, strain, run, err);
}
