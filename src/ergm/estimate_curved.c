/* Fitting a curved model, by Fisher scoring. Near a point it is an ordinary model in the statistics of
 * ergm/curve.h. Cheap fits of that move the point until it settles, and one precise fit ends the search. Just
 * before that fit checks its estimate, the statistics are bent, so that the check is on the curved model. */
#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "base/text.h"
#include "ergm/curve.h"
#include "ergm/estimation.h"
#include "infer/tape.h"

enum { MOST_SIMULATED_ROUNDS = 30, MOST_ROUNDS = 100, MOST_VAGUE_ROUNDS = 3, MOST_RETREATS = 2 };

static const tw_precision CHEAP = {.mc_error = 0.12, .t_ratio = 0.3};
/* Moves, in standard errors: one that ends the cheap rounds; and the longest last one, by Monte Carlo, by
 * exact fits, and by exact fits that only give a start. */
static const double NEAR = 0.6, SETTLED = 0.3, EXACTLY_SETTLED = 1e-5, ROUGHLY_SETTLED = 0.1;
/* A decay with a standard error of more units than this could be anything. */
static const double VAGUEST = 5;

typedef struct {
    tw_arena *arena;
    const tw_model *model;
    const tw_ergm_settings *settings;
    tw_run *run;
    tw_error *err;
    bool for_start; /* the result only starts another search */

    double *point;   /* the parameters at which the statistics are taken. NaN for no start */
    double *reached; /* the parameters that the last fit stands for */
    double *moves;   /* that the last fit asks for */
    double *last_asked, *last_made;
    double *previous; /* the last point that had a fit */
    bool started;     /* the point has values for the linear parameters too */
    bool precise;     /* this round is meant to be the last */
    bool bent;        /* the statistics have been moved to `reached` */
    bool in_doubt;    /* the start had no fit, and another might */
    int vague_rounds, retreats;
} search;

static bool moves(const search *self, size_t k)
{
    return tw_is_nonlinear(self->model, k) && !self->model->terms[self->model->term_of[k]].offset;
}

static size_t place_in_term(const search *self, size_t k)
{
    return k - self->model->terms[self->model->term_of[k]].first;
}

static double within_range(const search *self, size_t k, double value)
{
    const tw_curve *curve = tw_curve_of(self->model, k);
    return fmin(fmax(value, curve->lowest[place_in_term(self, k)]), curve->highest[place_in_term(self, k)]);
}

/* A move over which the statistics change much. */
static double unit(const search *self, size_t k)
{
    return tw_curve_of(self->model, k)->relative ? fmax(fabs(self->point[k]), 1) : 1;
}

/* What a parameter's move is multiplied by in its coefficient. */
static double weight(const search *self, size_t k, const double *coefficients)
{
    return tw_is_decay(self->model, k) ? coefficients[k - 1] : 1;
}

static double coefficient_move(const search *self, size_t k, const double *coefficients)
{
    return coefficients[k] - (tw_is_decay(self->model, k) ? 0 : self->point[k]);
}

/* Sets `reached`. False if that is out of range, or far. */
static bool reach(search *self, const double *coefficients)
{
    bool near = true;
    for (size_t k = 0; k < self->model->count; k++) {
        const double move = coefficient_move(self, k, coefficients) / weight(self, k, coefficients);
        self->reached[k] = moves(self, k) ? self->point[k] + move : coefficients[k];
        near &= !moves(self, k) ||
                (fabs(move) <= unit(self, k) && self->reached[k] == within_range(self, k, self->reached[k]));
    }
    return near;
}

/* An offset's coefficients are its parameters, and a weight that is not known yet plays no part. */
static tw_status place(search *self, double *coefficients)
{
    double *parameters = self->reached;
    for (size_t k = 0; k < self->model->count; k++) {
        const bool given = self->model->terms[self->model->term_of[k]].offset;
        parameters[k] = given || isfinite(self->point[k]) ? self->point[k] : 0;
        coefficients[k] = moves(self, k) && tw_is_decay(self->model, k) ? 0 : parameters[k];
    }
    self->bent = false;
    return tw_curves_bend(self->arena, self->model, parameters, coefficients, self->err);
}

static tw_status bend(void *context, const double *coefficients)
{
    search *self = context;
    double *plain = NULL;
    self->bent = reach(self, coefficients);
    if (self->bent) {
        return tw_curves_bend(self->arena, self->model, self->reached, coefficients, self->err);
    }
    TW_CHECK(TW_NEW(self->arena, plain, self->model->count));
    return place(self, plain);
}

static tw_status fit_at_point(search *self, tw_arena *arena, tw_fit *fit)
{
    tw_ergm_settings settings = *self->settings;
    double *start = NULL;
    TW_CHECK(TW_NEW(arena, start, self->model->count));
    TW_CHECK(place(self, start));
    settings.start = self->started ? start : NULL;
    if (self->started && !self->for_start) {
        tw_recorder_note(self->run->recorder, 0, self->model->count, self->point);
    }
    if (self->precise) {
        settings.before_check = bend;
        settings.context = self;
    } else {
        settings.loglik = false;
        settings.precision = CHEAP;
    }
    if (!settings.pseudo_likelihood) {
        tw_estimation_reseed(self->run);
    }
    return tw_estimate_linear(arena, self->model, &settings, self->run, fit, self->err);
}

/* Ends the message with what to try. */
static tw_status give_up(const search *self, size_t k, double decay)
{
    const tw_curve *curve = tw_curve_of(self->model, k);
    if (tw_is_decay(self->model, k)) {
        tw_error_append(self->err, " Fix it, as in %s%.2g%s.", curve->before, decay, curve->after);
    } else {
        tw_error_append(self->err, " Fix it in the map, or give other starting values or limits.");
    }
    return TW_NO_ESTIMATE;
}

static tw_status report_limit(const search *self, size_t k)
{
    const bool lowest = self->moves[k] < 0;
    tw_error_set(self->err, "There is no estimate for '%s': it runs to its %s limit, %.3g%s.",
                 self->model->names[k], lowest ? "lower" : "upper", self->point[k],
                 lowest || !tw_is_decay(self->model, k) ? "" : ", where the weights no longer level off");
    return give_up(self, k,
                   fmin(self->point[k], 4 * tw_curve_of(self->model, k)->safe[place_in_term(self, k)]));
}

static tw_status report_vague(const search *self, size_t k, const char *why)
{
    tw_error_set(self->err, "'%s' is not identified: %s.", self->model->names[k], why);
    return give_up(self, k, tw_curve_of(self->model, k)->safe[place_in_term(self, k)]);
}

static tw_status require_finite(const search *self, const tw_fit *fit)
{
    for (size_t k = 0; k < fit->count; k++) {
        if (moves(self, k) && isinf(weight(self, k, fit->estimates))) {
            return report_vague(self, k, "the network has nothing that its term counts");
        }
        if (moves(self, k) && isinf(fit->estimates[k])) {
            return report_vague(self, k, "no count in the network is large enough for it to matter");
        }
    }
    return TW_OK;
}

/* The weight as it would be were the decay held. By that, a move is always uphill. */
static double held_weight(const search *self, size_t k, const tw_fit *fit)
{
    const double *row = fit->covariance + k * fit->count;
    return tw_is_decay(self->model, k) ? fit->estimates[k - 1] - row[k - 1] / row[k] * fit->estimates[k] : 1;
}

typedef struct {
    bool near, settled;
    size_t furthest;
} progress;

static tw_status judge(search *self, const tw_fit *fit, progress *out)
{
    const bool exact = fit->trace.draws == 0;
    const double enough = !exact ? SETTLED : self->for_start ? ROUGHLY_SETTLED : EXACTLY_SETTLED;
    double longest = -1;
    *out = (progress){true, true, 0};
    for (size_t k = 0; k < fit->count; k++) {
        if (!moves(self, k)) {
            continue;
        }
        const double asked = coefficient_move(self, k, fit->estimates);
        const double error = tw_fit_std_error(fit, k);
        const double noise = exact ? 0 : 2.5 * fit->mc_errors[k];
        const double scale = fabs(held_weight(self, k, fit)) * unit(self, k);
        const double size = fabs(asked);
        self->moves[k] = asked / held_weight(self, k, fit);
        const bool blocked = within_range(self, k, self->point[k] + self->moves[k]) == self->point[k];
        if (blocked && size > (self->precise ? 1e-9 * error : noise + (exact ? 1e-9 * error : 0))) {
            return report_limit(self, k);
        }
        /* The equations are those of the point, which biases the estimate in proportion to the move. */
        const double harmless = fmin(enough * error, 1.5 * self->settings->precision.mc_error * scale);
        out->settled &= size <= fmax(harmless, noise);
        out->near &= size <= (exact ? harmless : fmax(fmin(NEAR * error, 0.2 * scale), noise));
        out->furthest = size / error > longest ? k : out->furthest;
        longest = fmax(longest, size / error);
        if (tw_is_decay(self->model, k) && error > VAGUEST * scale && size < 2 * error &&
            (exact ? size <= harmless : self->precise || ++self->vague_rounds == MOST_VAGUE_ROUNDS)) {
            return report_vague(self, k, "the fit is about as good at any value of it");
        }
    }
    return TW_OK;
}

/* Leaves the coefficients at their best given that parameter k makes just that move. */
static tw_status hold_move(const search *self, size_t k, double move, double *coefficients,
                           double *covariance)
{
    const size_t count = self->model->count;
    const size_t before = tw_is_decay(self->model, k) ? k - 1 : k;
    const double tilt = before < k ? move : 0;
    const double gap = coefficient_move(self, k, coefficients) - move * weight(self, k, coefficients);
    double *pull = NULL;
    TW_CHECK(TW_NEW(self->arena, pull, count));
    for (size_t a = 0; a < count; a++) {
        pull[a] = covariance[k * count + a] - tilt * covariance[before * count + a];
    }
    const double variance = pull[k] - tilt * pull[before];
    for (size_t a = 0; variance > 0 && a < count; a++) {
        coefficients[a] -= pull[a] * gap / variance;
        for (size_t b = 0; b < count; b++) {
            covariance[a * count + b] -= pull[a] * pull[b] / variance;
        }
    }
    return TW_OK;
}

/* Spoils the fit. A move that turns back goes only as far as a line through the last two says. */
static tw_status move_point(search *self, tw_fit *fit)
{
    for (size_t k = 0; k < fit->count; k++) {
        if (!moves(self, k)) {
            continue;
        }
        const double asked = self->moves[k];
        const bool turned = asked * self->last_asked[k] < 0;
        const double share =
            turned ? fmin(fmax(self->last_made[k] / (self->last_asked[k] - asked), 0.1), 1) : 1;
        const double longest = 0.75 * unit(self, k);
        self->reached[k] =
            within_range(self, k, self->point[k] + fmin(fmax(share * asked, -longest), longest));
        self->last_asked[k] = asked;
        self->last_made[k] = self->reached[k] - self->point[k];
        TW_CHECK(hold_move(self, k, self->last_made[k], fit->estimates, fit->covariance));
    }
    for (size_t k = 0; k < fit->count; k++) {
        self->previous[k] = self->point[k];
        self->point[k] = moves(self, k) ? self->reached[k] : fit->estimates[k];
    }
    self->started = true;
    return TW_OK;
}

/* Gives the observed statistics and the draws as they are at the estimate. */
static tw_status restate_statistics(search *self, tw_fit *fit)
{
    const size_t count = fit->count;
    double *before = NULL;
    TW_CHECK(TW_NEW(self->arena, before, 2 * count));
    double *after = before + count;
    TW_CHECK(place(self, before));
    TW_CHECK(tw_model_statistics(self->model, self->model->view.ties, self->run, before));
    memcpy(self->point, fit->estimates, count * sizeof *self->point);
    TW_CHECK(place(self, after));
    TW_CHECK(tw_model_statistics(self->model, self->model->view.ties, self->run, after));
    for (size_t k = 0; k < count; k++) {
        fit->observed[k] += after[k] - before[k];
        for (size_t d = 0; d < fit->trace.draws; d++) {
            fit->trace.values[d * count + k] += after[k] - before[k];
        }
    }
    return TW_OK;
}

static tw_status finish(search *self, tw_fit *fit)
{
    for (size_t k = 0; k < fit->count; k++) {
        fit->mc_errors[k] /= moves(self, k) ? fabs(weight(self, k, fit->estimates)) : 1;
    }
    tw_curves_convert(self->model, fit->estimates, true, fit->covariance);
    memcpy(fit->estimates, self->reached, fit->count * sizeof *fit->estimates);
    return restate_statistics(self, fit);
}

/* The last state, as parameters that a later search can start from. */
static void abandon(const search *self, tw_fit *fit)
{
    fit->converged = false;
    fit->loglik = fit->loglik_mc_error = NAN;
    for (size_t k = 0; k < fit->count; k++) {
        if (tw_curve_of(self->model, k) != NULL && fit->roles[k] != TW_OFFSET) {
            fit->roles[k] = TW_ESTIMATED;
            fit->estimates[k] = moves(self, k)             ? self->point[k]
                                : isinf(fit->estimates[k]) ? 0
                                                           : fit->estimates[k];
        }
        fit->mc_errors[k] = NAN;
        memset(fit->covariance + k * fit->count, 0, fit->count * sizeof *fit->covariance);
    }
}

/* After a move to where there is no fit, goes half of the way back, or says where the search was going. */
static tw_status retreat(search *self)
{
    const size_t count = self->model->count;
    size_t furthest = count;
    double longest = 0;
    for (size_t k = 0; k < count; k++) {
        const double length = moves(self, k) ? fabs(self->last_made[k]) / unit(self, k) : 0;
        furthest = length > longest ? k : furthest;
        longest = fmax(longest, length);
    }
    if (furthest == count || tw_run_out_of_time(self->run)) {
        return TW_NO_ESTIMATE;
    }
    if (++self->retreats > MOST_RETREATS) {
        tw_error_prepend(self->err, "The search took '%s' %s to %.2g, and failed there. ",
                         self->model->names[furthest], self->last_made[furthest] > 0 ? "up" : "down",
                         self->point[furthest]);
        return TW_NO_ESTIMATE;
    }
    for (size_t k = 0; k < count; k++) {
        self->point[k] =
            isfinite(self->previous[k]) ? (self->point[k] + self->previous[k]) / 2 : self->point[k];
        self->last_made[k] /= 2;
    }
    self->precise = false;
    return TW_OK;
}

static tw_status play_round(search *self, tw_arena *arena, int round, tw_fit *fit, bool *done)
{
    progress seen;
    const tw_status status = fit_at_point(self, arena, fit);
    self->in_doubt = status == TW_NO_ESTIMATE && round == 1;
    if (status != TW_OK) {
        return status == TW_NO_ESTIMATE && round > 1 ? retreat(self) : status;
    }
    TW_CHECK(require_finite(self, fit));
    TW_CHECK(judge(self, fit, &seen));
    const bool exact = fit->trace.draws == 0;
    *done = self->precise && seen.settled && self->bent != exact && reach(self, fit->estimates);
    if (*done) {
        return finish(self, fit);
    }
    if (round >= (exact ? MOST_ROUNDS : MOST_SIMULATED_ROUNDS)) {
        return report_vague(self, seen.furthest, "the search for it does not settle");
    }
    self->precise = seen.near;
    return move_point(self, fit);
}

/* Regressions are many, and their designs are large, so only the last one's memory is kept. */
static tw_status run_search(search *self, tw_fit *fit)
{
    tw_status status = TW_OK;
    bool done = false;
    self->precise = false;
    self->vague_rounds = self->retreats = 0;
    memset(self->last_asked, 0, self->model->count * sizeof *self->last_asked);
    for (int round = 1; status == TW_OK && !done; round++) {
        tw_arena scratch = {0};
        *fit = (tw_fit){0};
        status = play_round(self, &scratch, round, fit, &done);
        if (status != TW_OK || done) {
            tw_arena_adopt(self->arena, &scratch);
        }
        tw_arena_free(&scratch);
    }
    if (status == TW_NO_ESTIMATE) {
        abandon(self, fit);
    }
    return status;
}

static void set_start(search *self, const double *given, bool safe)
{
    const tw_model *model = self->model;
    size_t offsets = 0;
    for (size_t k = 0; k < model->count; k++) {
        const tw_term *term = &model->terms[model->term_of[k]];
        self->point[k] = given != NULL ? given[k] : NAN;
        if (term->preset != NULL) {
            self->point[k] = term->preset[k - term->first];
        } else if (term->offset) {
            const bool listed = offsets < self->settings->offset_count;
            self->point[k] = listed ? self->settings->offsets[offsets] : 1;
            offsets++;
        } else if (moves(self, k)) {
            const double usual = (safe ? term->curve->safe : term->curve->start)[k - term->first];
            self->point[k] = within_range(self, k, isfinite(self->point[k]) ? self->point[k] : usual);
        }
    }
    self->started = given != NULL;
}

/* The pseudo-likelihood's decays, if it has any. */
static tw_status find_start(search *self)
{
    tw_ergm_settings pseudo = *self->settings;
    search rough = *self;
    tw_fit fit;
    pseudo.pseudo_likelihood = true;
    pseudo.contrastive = false;
    rough.settings = &pseudo;
    rough.for_start = true;
    const tw_status status = run_search(&rough, &fit);
    set_start(self, status == TW_OK ? fit.estimates : NULL, false);
    return status == TW_NO_ESTIMATE || status == TW_BAD_INPUT ? TW_OK : status;
}

static tw_status search_from_each_start(search *self, tw_fit *fit)
{
    const tw_ergm_settings *settings = self->settings;
    set_start(self, settings->start, false);
    TW_CHECK(settings->start == NULL && !settings->pseudo_likelihood ? find_start(self) : TW_OK);
    tw_status status = run_search(self, fit);
    if (status == TW_NO_ESTIMATE && self->in_doubt && !tw_run_out_of_time(self->run)) {
        set_start(self, NULL, true);
        status = run_search(self, fit);
    }
    return status;
}

tw_status tw_estimate_curved(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                             tw_run *run, tw_fit *fit, tw_error *err)
{
    if (!tw_model_is_curved(model)) {
        return tw_estimate_linear(arena, model, settings, run, fit, err);
    }
    const size_t count = model->count;
    const uint64_t seed = run->seed;
    search self = {.arena = arena, .model = model, .settings = settings, .run = run, .err = err};
    TW_CHECK(TW_NEW(arena, self.point, 6 * count));
    self.reached = self.point + count;
    self.moves = self.reached + count;
    self.last_asked = self.moves + count;
    self.last_made = self.last_asked + count;
    self.previous = self.last_made + count;
    const tw_status status = search_from_each_start(&self, fit);
    run->seed = seed;
    TW_CHECK(TW_NEW(arena, fit->is_nonlinear, fit->count));
    for (size_t k = 0; k < fit->count; k++) {
        fit->is_nonlinear[k] = tw_is_nonlinear(model, k);
    }
    return status;
}
