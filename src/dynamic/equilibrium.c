#include "dynamic/equilibrium.h"

#include <math.h>

#include "base/algebra.h"
#include "base/text.h"
#include "dynamic/effort.h"
#include "dynamic/history.h"
#include "ergm/classes.h"
#include "infer/tape.h"

enum { MOST_ROUNDS = 60, MOST_IDLE_ROUNDS = 8, MOST_GAUGED_ROUNDS = 6 };

/* Each run pays for its burn-in, so larger networks get fewer; and the largest are precise without controls.
 */
enum { RUNS = 4, FEWEST_RUNS = 2, FEW_TIES = 3000, MOST_CONTROLLED_TIES = 50000 };

/* In units of the longest duration. */
static const double BURN_IN = 1, SHORTEST_GAUGED_RUN = 3, SHORTEST_RUN = 8, LONGEST_RUN = 20000;
/* In units of each statistic's tolerance: the standard error aimed at, the largest that counts as precise,
 * and a miss too small to be worth another round. */
static const double AIMED_ERROR = 0.2, PRECISE_ERROR = 0.35, SMALL_MISS = 0.1;
/* Of one coefficient in one round, unless its size shows that it is on a larger scale. */
static const double LONGEST_MOVE = 1.5;
/* How far a dyad-dependent coefficient may move before the effort is measured again. */
static const double EFFORT_REACH = 0.2;
/* The strain (effort.h) that a search without a time limit may take for up to FEW_TIES: some seconds. */
static const double MOST_STRAIN = 3e8;

/* A round that the search stands on. Vectors are over the estimated coefficients. */
typedef struct {
    double *position; /* each coefficient times its statistic's deviation */
    double *residual; /* in deviations */
    double *scatter;  /* the covariance of its Monte Carlo error */
    double distance;  /* the residual's squared length, allowing for the correlations */
    double noise;     /* what that would be from Monte Carlo error alone */
    double miss;      /* the largest, in tolerances */
    double error;     /* the largest standard error, likewise */
} footing;

typedef struct {
    tw_dynamic_fit *result;
    const double *targets;
    const tw_mean_field *field; /* NULL unless it gauges the rounds */
    tw_run *run;
    tw_error *err;
    double ties;
    size_t count;
    size_t *places;                    /* of the estimated coefficients */
    double *deviations;                /* of their statistics, in the cross-sectional model */
    double *correlation, *uncorrelate; /* of those, and its inverse */
    double *slope, *unslope;           /* of the residual in the position, and its inverse */
    footing here, there;               /* the best round, and the latest */
    double *tuned;                     /* the coefficients at which the effort was measured */
    double *simulated_at;              /* the coefficients of the latest round that ran */
    tw_strain strain;
    double reach;                 /* of a move, allowing for the correlations */
    bool at_full_reach;           /* the latest move was as long as any may be */
    double length;                /* of each run, in units of the longest duration */
    size_t worst;                 /* the statistic that the latest round missed most */
    double bound_miss;            /* its largest miss among statistics with infinite coefficients */
    double *move, *pull, *matrix; /* these and `order` are scratch */
    size_t *order;
    tw_arena arena;
} search;

static tw_status allocate(search *self)
{
    const size_t count = self->count;
    double **vectors[] = {
        &self->deviations,     &self->here.position, &self->here.residual, &self->there.position,
        &self->there.residual, &self->move,          &self->pull};
    double **matrices[] = {&self->correlation, &self->uncorrelate,  &self->slope,        &self->unslope,
                           &self->matrix,      &self->here.scatter, &self->there.scatter};
    for (size_t v = 0; v < TW_COUNT(vectors); v++) {
        TW_CHECK(TW_NEW(&self->arena, *vectors[v], count));
    }
    for (size_t m = 0; m < TW_COUNT(matrices); m++) {
        TW_CHECK(TW_NEW(&self->arena, *matrices[m], count * count));
    }
    TW_CHECK(TW_NEW(&self->arena, self->order, count));
    TW_CHECK(TW_NEW(&self->arena, self->tuned, self->result->fit.count));
    TW_CHECK(TW_NEW(&self->arena, self->simulated_at, self->result->fit.count));
    return TW_NEW(&self->arena, self->places, count);
}

/* Such a move changes a typical tie's log-odds by about 0.7. */
static double longest_reach(const search *self)
{
    return 0.7 * sqrt(self->ties);
}

/* From the slope to its inverse, or back. Where there is none, both start again from the cross-section's. */
static void invert_slope(search *self, const double *from, double *to)
{
    const size_t bytes = self->count * self->count * sizeof *from;
    memcpy(self->matrix, from, bytes);
    if (!tw_invert(self->count, self->matrix, self->order, to)) {
        memcpy(self->slope, self->correlation, bytes);
        memcpy(self->unslope, self->uncorrelate, bytes);
    }
}

static void take_slope_from_field(search *self)
{
    for (size_t row = 0; row < self->count; row++) {
        for (size_t k = 0; k < self->count; k++) {
            self->unslope[row * self->count + k] =
                self->deviations[row] * self->deviations[k] *
                tw_mean_field_slope(self->field, self->places[row], self->places[k]);
        }
    }
    invert_slope(self, self->unslope, self->slope);
}

static tw_status start_search(search *self)
{
    const tw_fit *fit = &self->result->fit;
    const size_t count = self->count = tw_fit_count(fit, TW_ESTIMATED);
    TW_CHECK(allocate(self));
    for (size_t k = 0, found = 0; k < fit->count; k++) {
        if (fit->roles[k] == TW_ESTIMATED) {
            self->places[found++] = k;
        }
    }
    for (size_t cell = 0; cell < count * count; cell++) {
        self->matrix[cell] =
            fit->covariance[self->places[cell / count] * fit->count + self->places[cell % count]];
    }
    if (tw_invert_covariance(count, self->matrix, self->correlation) < count) {
        return tw_fail(self->err, TW_NO_ESTIMATE, "The statistics are collinear. See `tiewise check`.");
    }
    for (size_t k = 0; k < count; k++) {
        self->deviations[k] = sqrt(self->correlation[k * count + k]);
        self->there.position[k] = fit->estimates[self->places[k]] * self->deviations[k];
    }
    for (size_t row = 0; row < count; row++) {
        for (size_t k = 0, cell = row * count; k < count; k++, cell++) {
            const double scale = self->deviations[row] * self->deviations[k];
            self->slope[cell] = self->correlation[cell] /= scale;
            self->unslope[cell] = self->uncorrelate[cell] = self->matrix[cell] * scale;
        }
    }
    size_t edges = 0;
    TW_CHECK(tw_dynamic_find_edges(self->result->model.formation, &edges, self->err));

    self->ties = self->targets[edges];
    self->reach = longest_reach(self);
    const bool starts_near = tw_durations_shortest(&self->result->model.durations) >= TW_LONG_DURATION;
    const bool dependent = self->result->model.formation->reach != TW_READS_NO_TIES;
    self->length = self->ties <= FEW_TIES && starts_near && dependent ? 2 * SHORTEST_RUN : SHORTEST_RUN;
    if (self->field != NULL) {
        self->length = SHORTEST_GAUGED_RUN;
        take_slope_from_field(self);
    }
    self->here.distance = INFINITY;
    self->strain.left =
        isfinite(self->run->deadline) ? INFINITY : MOST_STRAIN * fmax(1, self->ties / FEW_TIES);
    return TW_OK;
}

static tw_status set_coefficients(search *self, bool first)
{
    tw_dynamic *model = &self->result->model;
    double *coefficients = self->result->fit.estimates;
    bool moved = first;
    for (size_t k = 0; k < self->count; k++) {
        const size_t place = self->places[k];
        coefficients[place] = self->there.position[k] / self->deviations[k];
        moved |= fabs(coefficients[place] - self->tuned[place]) >
                 (tw_model_is_dependent(model->formation, place) ? 1 : 3) * EFFORT_REACH;
    }
    if (!moved) {
        return TW_OK;
    }
    const tw_status status = tw_effort_find_for_step(model, &self->strain, self->run, self->err);
    for (size_t k = 0; k < model->formation->count; k++) {
        self->tuned[k] = status == TW_OK ? coefficients[k] : INFINITY;
    }
    return status;
}

/* A count responds to its coefficient about exponentially, so it is compared on that scale. */
static double straightened_gap(double mean, double target)
{
    return target > 0 && mean >= 0 ? target * log(fmax(mean / target, 0.1)) : mean - target;
}

/* The means' errors are correlated as the stretches are, which with controls is not as the statistics are. */
static tw_status read_scatter(tw_arena *scratch, search *self, const tw_draws *stretches)
{
    const size_t count = self->count;
    double *scatter = self->there.scatter;
    double *scales = self->move;
    tw_draws own = {.count = count, .chains = stretches->chains, .draws = stretches->draws};
    TW_CHECK(TW_NEW(scratch, own.values, own.draws * count));
    for (size_t cell = 0; cell < own.draws * count; cell++) {
        own.values[cell] = stretches->values[cell / count * stretches->count + self->places[cell % count]];
    }
    TW_CHECK(count > 0 ? tw_draws_moments(&own, NULL, scatter) : TW_OK);
    for (size_t k = 0; k < count; k++) {
        const double error = self->result->simulated_errors[self->places[k]] / self->deviations[k];
        scales[k] = scatter[k * count + k] > 0 ? error / sqrt(scatter[k * count + k]) : 0;
    }
    for (size_t row = 0; row < count; row++) {
        for (size_t k = 0; k < count; k++) {
            scatter[row * count + k] *= scales[row] * scales[k];
        }
    }
    return TW_OK;
}

static tw_status read_round(search *self, const tw_history *history)
{
    tw_dynamic_fit *result = self->result;
    footing *there = &self->there;
    double worst = -1;
    there->miss = there->error = there->noise = self->bound_miss = 0;
    for (size_t k = 0, own = 0; k < result->fit.count; k++) {
        tw_history_mean average;
        TW_CHECK(tw_history_average(history, (tw_series_ratio){k, SIZE_MAX}, &average));
        result->simulated[k] = average.mean;
        result->simulated_errors[k] = average.std_error;
        if (result->fit.roles[k] == TW_OFFSET) {
            continue;
        }
        const bool estimated = result->fit.roles[k] == TW_ESTIMATED;
        /* A gauged run is too short to show how a statistic varies. */
        const double deviation = (history->deviations[k] > 0 && self->field == NULL) || !estimated
                                     ? history->deviations[k]
                                     : self->deviations[own];
        const double tolerance = fmax(tw_target_tolerance(self->targets[k], deviation), 1e-9);
        const double miss = fabs(average.mean - self->targets[k]) / tolerance;
        self->worst = miss > worst ? k : self->worst;
        worst = fmax(worst, miss);
        if (!estimated) {
            self->bound_miss = fmax(self->bound_miss, miss);
            continue;
        }
        result->fit.t_ratios[k] = (average.mean - self->targets[k]) / deviation;
        there->residual[own] = straightened_gap(average.mean, self->targets[k]) / self->deviations[own];
        there->noise += pow(average.std_error / self->deviations[own], 2);
        there->miss = fmax(there->miss, miss);
        there->error = fmax(there->error, average.std_error / tolerance);
        own++;
    }
    for (size_t k = 0; k < result->model.durations.model->count; k++) {
        const double *means = history->means + history->statistics + k * TW_CLASS_SERIES;
        result->lasted[k] = means[TW_TIES_AT_RISK] / means[TW_TIES_ENDED];
    }
    there->distance = tw_quadratic(self->count, self->uncorrelate, there->residual);
    return TW_OK;
}

static tw_status run_round(search *self, int round)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_history history;
    TW_TRY(set_coefficients(self, round == 0));
    tw_dynamic model = self->result->model;
    const double longest = tw_durations_longest(&model.durations);
    if (self->field != NULL &&
        (round == MOST_GAUGED_ROUNDS || !tw_mean_field_is_near(self->field, model.step.coefficients))) {
        self->field = NULL;
        self->length = fmax(self->length, SHORTEST_RUN);
    }
    const tw_history_plan plan = {
        .runs = self->ties <= FEW_TIES && self->field == NULL ? RUNS : FEWEST_RUNS,
        .steps = (int64_t)ceil(self->length * fmax(longest, self->field != NULL ? 2 : 1)),
        .stream = (uint64_t)(round + 1) << 48,
        .controlled = self->field == NULL && self->ties <= MOST_CONTROLLED_TIES,
        .field = self->field};
    /* The gauge is blind to the first order of what is left of the start. */
    const double burn_in = (double)model.burn_in / (self->field != NULL ? 2 : 1);
    model.burn_in = longest > 1 ? (int64_t)fmax(BURN_IN * longest, burn_in) : 0;
    const double steps = (double)plan.runs * (double)(plan.steps + model.burn_in);
    TW_TRY(tw_strain_spend(&self->strain, steps * self->strain.step, self->err));
    tw_run_stage(self->run, "Matching the dynamic network to its targets",
                 (double)plan.runs * (double)plan.steps);
    TW_TRY(tw_history_run(&scratch, &model, &plan, self->run, &history, self->err));
    TW_TRY(read_round(self, &history));
    TW_TRY(read_scatter(&scratch, self, &history.stretches));
    memcpy(self->simulated_at, self->result->fit.estimates, self->result->fit.count * sizeof(double));
    /* After those of the cross-sectional model. */
    tw_recorder_note(self->run->recorder, self->result->fit.count, self->result->fit.count,
                     self->simulated_at);
done:
    tw_arena_free(&scratch);
    return status;
}

/* Broyden's update, shrunk as far as the move was small beside the noise. */
static void learn_slope(search *self)
{
    const size_t count = self->count;
    for (size_t k = 0; k < count; k++) {
        self->move[k] = self->there.position[k] - self->here.position[k];
    }
    tw_multiply(count, self->correlation, self->move, self->pull);
    const double size = tw_dot(count, self->move, self->pull) + 4 * (self->here.noise + self->there.noise);
    for (size_t row = 0; row < count && size > 0; row++) {
        double *slopes = self->slope + row * count;
        const double surprise =
            self->there.residual[row] - self->here.residual[row] - tw_dot(count, slopes, self->move);
        for (size_t k = 0; k < count; k++) {
            slopes[k] += surprise * self->pull[k] / size;
        }
    }
    invert_slope(self, self->slope, self->unslope);
}

/* Stands on the latest round unless it is clearly worse, in which case the next move is shorter. */
static void take_or_leave(search *self, bool ran)
{
    const bool first = isinf(self->here.distance);
    if (ran && !first) {
        learn_slope(self);
    }
    const double slack = 3 * sqrt(self->here.noise + self->there.noise);
    if (first || (ran && sqrt(self->there.distance) < 1.1 * sqrt(self->here.distance) + slack)) {
        const footing left = self->here;
        self->here = self->there;
        self->there = left;
        return;
    }
    for (size_t k = 0; k < self->count; k++) {
        self->move[k] = self->there.position[k] - self->here.position[k];
    }
    self->reach = sqrt(tw_quadratic(self->count, self->correlation, self->move)) / 2;
}

static void plan_round(search *self, double last_error)
{
    tw_multiply(self->count, self->unslope, self->here.residual, self->move);
    const double size = sqrt(tw_quadratic(self->count, self->correlation, self->move));
    self->at_full_reach = size > self->reach && self->reach == longest_reach(self);
    double share = size > self->reach ? self->reach / size : 1;
    /* Near a limit the statistics hardly vary, and that reach would be far too long. */
    for (size_t k = 0; k < self->count; k++) {
        const double most = LONGEST_MOVE *
                            fmax(1, fabs(self->result->model.start.coefficients[self->places[k]]) / 8) *
                            self->deviations[k];
        self->at_full_reach |= share * fabs(self->move[k]) > most;
        share = fmin(share, most / fabs(self->move[k]));
    }
    for (size_t k = 0; k < self->count; k++) {
        self->there.position[k] = self->here.position[k] - share * self->move[k];
    }
    /* A move leaves about a fifth of a miss that is more than noise, and that should stand out from the next
     * round's noise. */
    const double aim = fmax(AIMED_ERROR, (self->here.miss - 2 * self->here.error) / 10);
    /* A shorter run also has room for fewer controls, so its error may grow far faster than this expects. */
    const double growth = fmax(pow(last_error / aim, 2), aim > AIMED_ERROR ? 0 : 0.5);
    self->length = fmax(self->field != NULL ? SHORTEST_GAUGED_RUN : SHORTEST_RUN,
                        fmin(LONGEST_RUN, self->length * growth));
}

/* The estimates carry the error of the round that set them, or more if the check shows it. */
static void record_errors(search *self, int round)
{
    const size_t count = self->count;
    for (size_t k = 0; k < count; k++) {
        const double *row = self->unslope + k * count;
        const double missed = pow(tw_dot(count, row, self->there.residual), 2);
        const double checking = tw_quadratic(count, self->there.scatter, row);
        const double variance = round > 0
                                    ? fmax(tw_quadratic(count, self->here.scatter, row), missed - checking)
                                    : missed + checking;
        self->result->fit.mc_errors[self->places[k]] = sqrt(fmax(variance, 0)) / self->deviations[k];
    }
}

static tw_status give_up(const search *self, const char *cause)
{
    const size_t k = self->worst;
    memcpy(self->result->fit.estimates, self->simulated_at, self->result->fit.count * sizeof(double));
    return tw_fail(self->err, TW_NO_ESTIMATE,
                   "The dynamic network does not reach its targets: '%s' has the long-run mean %.6g, and the "
                   "target %s. %s",
                   self->result->fit.names[k], self->result->simulated[k],
                   tw_number_name(self->targets[k]).text, cause);
}

/* Every mean must be two errors inside its tolerance, at coefficients that a precise round set. While the
 * search still gains, what is left must also be small or noise. A start that is clearly as near as a round
 * would set it needs no move. */
static bool passes(const search *self, int round, int idle)
{
    const footing *here = &self->here;
    const footing *there = &self->there;
    if (round == 0 && there->miss + 2 * there->error <= 2 * AIMED_ERROR) {
        return true;
    }
    const bool settled = self->count == 0 || (round > 0 && here->error <= PRECISE_ERROR);
    const bool finished =
        idle >= 2 || there->miss <= fmax(SMALL_MISS, 2.5 * hypot(here->error, there->error));
    return settled && finished && there->error <= PRECISE_ERROR && there->miss + 2 * there->error <= 1;
}

static tw_status run_search(search *self)
{
    static const char out_of_reach[] =
        "A tie that ends is not replaced within the same step, so short durations keep a network from "
        "extremes that a static one can have. Move that target away from its limit, or use shorter time "
        "steps.";
    static const char too_near[] =
        "That target is past or close to the limit for ties of this duration, since a tie that ends is not "
        "replaced within the same step, and each move towards it makes a step slower to simulate. Move it "
        "towards that mean, or use shorter time steps. --time-limit SECONDS lets the search go on for that "
        "long.";
    double best = INFINITY; /* after the last real gain */
    double least = INFINITY;
    for (int round = 0, idle = 0; round < MOST_ROUNDS && idle < MOST_IDLE_ROUNDS; round++) {
        const tw_status status = run_round(self, round);
        const bool ran = status == TW_OK;
        TW_CHECK(status == TW_NO_ESTIMATE && round > 0 ? TW_OK : status);
        const double error = ran ? self->there.error : self->here.error;
        if (ran && passes(self, round, idle)) {
            record_errors(self, round);
            return self->bound_miss <= 1 ? TW_OK : give_up(self, out_of_reach);
        }
        if (tw_run_out_of_time(self->run)) {
            return give_up(self, "The time ran out. Raise --time-limit, or go on with --start.");
        }
        if (self->strain.left < 0) {
            return give_up(self, too_near);
        }
        const double distance = ran ? self->there.distance : INFINITY;
        /* Where the longest move gains next to nothing, the coefficients are on their way to infinity. */
        const bool stuck = ran && self->at_full_reach &&
                           fmin(fabs(distance / self->here.distance - 1), fabs(distance / least - 1)) < 0.1;
        least = fmin(least, distance);
        idle = distance < 0.7 * best ? 0 : idle + (stuck ? MOST_IDLE_ROUNDS / 2 : 1);
        best = idle == 0 ? distance : best;
        take_or_leave(self, ran);
        plan_round(self, error);
    }
    return give_up(self, out_of_reach);
}

tw_status tw_equilibrium_solve(tw_dynamic_fit *fit, const double *targets, const tw_mean_field *field,
                               tw_run *run, tw_error *err)
{
    tw_status status = TW_OK;
    search self = {.result = fit, .targets = targets, .field = field, .run = run, .err = err};
    fit->fit.method = TW_MOMENTS;
    fit->fit.trace = (tw_draws){0};
    fit->fit.spacing = 0;
    for (size_t k = 0; k < fit->fit.count; k++) {
        fit->fit.mixing[k] = (tw_mixing){NAN, NAN, NAN};
        fit->fit.mc_errors[k] = fit->fit.t_ratios[k] = NAN;
    }
    TW_TRY(start_search(&self));
    TW_TRY(run_search(&self));
done:
    tw_arena_free(&self.arena);
    return status;
}
