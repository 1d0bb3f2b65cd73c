/* One chain runs a few sweeps at a time. In between, a regression on its network finds the coefficients at
 * which redrawing every dyad would close part of the gap to the targets. With no gap that is the MPLE, so the
 * network and the coefficients settle together, at a cost that is linear in nodes and ties. */
#include "ergm/steer.h"

#include <math.h>

#include "base/text.h"
#include "ergm/bounds.h"
#include "ergm/failure.h"
#include "ergm/logistic.h"
#include "ergm/sampler.h"
#include "infer/tape.h"

enum { MOST_ROUNDS = 60, MOST_SWEEPS = 16, MOST_STALLS = 8, MOST_RUNAWAYS = 8, FEWEST_DRAWS = 1 << 14 };
enum { MOST_TIES_TAPERED = 1000, TURNS_A_SWEEP = 16, FIRST_TAPERED_SWEEPS = 24, SWEEPS_TO_FOLLOW = 4 };

/* In squared standard deviations for each statistic. The solver can take over from the second. */
static const double NEAR = 3;
static const double WITHIN_REACH = 100;
/* Where a statistic is stuck, its distance says little. It may not miss by this share of its target. */
static const double WIDEST_MISS = 0.3;
/* In standard deviations. The logarithm of 0 is millions of them from its target. */
static const double WIDEST_PULLED = 8;
static const double LARGEST_SHARE = 4;
/* A design that rests on a sample adds noise of its own. */
static const double DRAWN_NOISE = 4;

typedef struct {
    const tw_steering *given;
    tw_fit *fit;
    tw_runner runner;
    double *statistics, *shift, *before;
    double *tapered, *variances; /* NULL on a network of many ties */
    double share;                /* of the gap that a round sets out to close */
    int sweeps, stalls, runaways;
    double distance; /* infinite while an infinite coefficient is not obeyed */
    tw_arena round;  /* holds the ties */
    tw_ties ties;
} helm;

tw_dyad_budget tw_rough_budget(const tw_model *model, uint64_t stream)
{
    const double draws = FEWEST_DRAWS + 2 * (double)model->view.ties.count;
    return (tw_dyad_budget){.most_groups = 2 * draws, .draws = draws, .stream = stream};
}

static void add_squares(void *context, const tw_design_entry *entries, size_t count, tw_tally tally)
{
    double *squares = context;
    for (const tw_design_entry *entry = entries; entry < entries + count; entry++) {
        squares[entry->statistic] += (tally.tied + tally.empty) * entry->gain * entry->gain;
    }
}

/* Rather too large than too small: the greater of what the target's size and the dyads' gains suggest. */
static tw_status guess_variances(tw_arena *arena, helm *self, double ties)
{
    const tw_steering *given = self->given;
    tw_design design;
    TW_CHECK(TW_NEW(arena, self->tapered, self->fit->count));
    TW_CHECK(TW_NEW(arena, self->variances, self->fit->count));
    TW_CHECK(tw_design_new_within(&self->round, given->model, given->held, tw_rough_budget(given->model, 0),
                                  given->run, &design));
    TW_CHECK(tw_design_visit_entries(&design, false, add_squares, self->variances));
    for (size_t k = 0; k < self->fit->count; k++) {
        const double size = fmax(fabs(self->fit->observed[k]), 1);
        self->variances[k] =
            fmax(self->variances[k] * ties / fmax(design.dyads, 1), size * fmax(size / ties, 1));
    }
    return TW_OK;
}

/* A regression on few ties is so rough that one sweep at its coefficients can fill or empty the network. So
 * each statistic is pulled towards its target on the way, as in a tapered model, and the coefficients follow
 * the pull. */
static tw_status sweep_tapered(helm *self)
{
    tw_simulator *simulator = self->runner.simulator;
    tw_fit *fit = self->fit;
    const int sweeps = self->runner.steps == 0 ? FIRST_TAPERED_SWEEPS : self->sweeps;
    TW_CHECK(tw_runner_advance(&self->runner, 0, self->statistics));
    for (int turn = 0; turn < TURNS_A_SWEEP * sweeps; turn++) {
        for (size_t k = 0; k < fit->count; k++) {
            const double gap = fit->roles[k] == TW_ESTIMATED ? fit->observed[k] - self->statistics[k] : 0;
            const double pull =
                copysign(fmin(fabs(gap), WIDEST_PULLED * sqrt(self->variances[k])), gap) / self->variances[k];
            fit->estimates[k] += pull / (SWEEPS_TO_FOLLOW * TURNS_A_SWEEP);
            self->tapered[k] = fit->estimates[k] + pull;
        }
        const int64_t sweep = simulator->type->sweep(simulator, 0);
        TW_CHECK(simulator->type->aim(simulator, 0, self->tapered));
        TW_CHECK(turn % TURNS_A_SWEEP == 0 ? simulator->type->retune(simulator, 0) : TW_OK);
        TW_CHECK(tw_runner_advance(&self->runner, sweep / TURNS_A_SWEEP + 1, self->statistics));
    }
    return TW_OK;
}

/* A chain that has run away is left a little room, so that it can come back. */
static tw_status sail(helm *self)
{
    tw_simulator *simulator = self->runner.simulator;
    TW_CHECK(simulator->type->aim(simulator, 0, self->fit->estimates));
    TW_CHECK(simulator->type->retune(simulator, 0));
    const tw_status status = self->tapered != NULL
                                 ? sweep_tapered(self)
                                 : tw_runner_sweep(&self->runner, self->sweeps, self->statistics);
    if (status != TW_NO_ESTIMATE || tw_run_out_of_time(self->given->run)) {
        return status;
    }
    simulator->most_ties = simulator->type->network(simulator, 0)->ties * 5 / 4;
    self->share /= 2;
    return ++self->runaways < MOST_RUNAWAYS ? TW_OK : TW_NO_ESTIMATE;
}

/* A gap that does not close needs a harder push, as under a binding cap, and then more sweeps; unless the
 * last move overshot. */
static void adapt(helm *self, double distance, bool overshot)
{
    const bool stalled = distance > 0.5 * self->distance || isinf(distance);
    self->distance = distance;
    if (!stalled || distance < 4 * NEAR) {
        return;
    }
    if (overshot) {
        self->share = fmax(0.6 * self->share, 0.1);
        return;
    }
    self->stalls += self->sweeps == MOST_SWEEPS;
    self->sweeps *= self->share == LARGEST_SHARE && self->sweeps < MOST_SWEEPS ? 2 : 1;
    self->share = fmin(1.5 * self->share, LARGEST_SHARE);
}

static tw_status correct(helm *self, uint64_t round)
{
    const tw_steering *given = self->given;
    tw_fit *fit = self->fit;
    const tw_model *here = NULL;
    tw_design design;
    tw_arena_free(&self->round);
    TW_CHECK(tw_net_list_ties(&self->round, self->runner.simulator->type->network(self->runner.simulator, 0),
                              &self->ties));
    TW_CHECK(tw_model_with_ties(&self->round, given->model, self->ties, &here));
    TW_CHECK(tw_design_new_within(&self->round, here, given->held, tw_rough_budget(here, round + 1),
                                  given->run, &design));
    bool obeyed = true;
    double along_last_move = 0;
    for (size_t k = 0; k < fit->count; k++) {
        const bool estimated = fit->roles[k] == TW_ESTIMATED;
        self->shift[k] =
            estimated ? self->share * (fit->observed[k] - self->statistics[k] - design.forced[k]) : 0;
        along_last_move += estimated ? self->shift[k] * (fit->estimates[k] - self->before[k]) : 0;
        self->before[k] = fit->estimates[k];
        obeyed &= design.forced[k] == 0 && tw_obeys_infinity(here, k, fit->estimates[k], self->statistics[k]);
    }
    design.shift = self->shift;
    double length = 0;
    TW_CHECK(tw_logistic_nudge(&self->round, &design, fit, &length));
    const double noise = (double)(tw_fit_count(fit, TW_ESTIMATED) + 1) * (design.drawn ? DRAWN_NOISE : 1);
    adapt(self, obeyed ? length / pow(self->share, 2) / noise : INFINITY, along_last_move < 0);
    if (self->tapered != NULL && self->distance < NEAR) {
        /* They have followed many networks, and the regression only one. */
        memcpy(fit->estimates, self->before, fit->count * sizeof *self->before);
    }
    return TW_OK;
}

/* The statistic that is furthest from its target, and the gap as a share of that. */
static size_t find_worst(const helm *self, double *widest)
{
    const tw_fit *fit = self->fit;
    size_t worst = 0;
    *widest = -1;
    for (size_t k = 0; k < fit->count; k++) {
        const double gap = fabs(self->statistics[k] - fit->observed[k]);
        double miss = gap > 0 ? gap / (fabs(fit->observed[k]) + gap / 100) : 0;
        miss = tw_obeys_infinity(self->given->model, k, fit->estimates[k], self->statistics[k]) ? miss
                                                                                                : INFINITY;
        worst = miss > *widest ? k : worst;
        *widest = fmax(*widest, miss);
    }
    return worst;
}

static tw_status judge(const helm *self, int arrivals, tw_error *err)
{
    const tw_fit *fit = self->fit;
    const tw_model *model = self->given->model;
    double miss = 0;
    const size_t worst = find_worst(self, &miss);
    if (self->distance < WITHIN_REACH && (arrivals > 0 || miss < WIDEST_MISS)) {
        return TW_OK;
    }
    if (fit->roles[worst] == TW_ESTIMATED && fit->estimates[worst] < 0 &&
        tw_explain_logarithm(model, worst, err)) {
        return TW_NO_ESTIMATE;
    }
    tw_error_set(err, "The targets cannot be reached together: the simulated '%s' stays at about %.6g, ",
                 fit->names[worst], self->statistics[worst]);
    if (fit->roles[worst] == TW_OFFSET) {
        tw_error_append(err, "which its infinite coefficient does not allow. Give it a finite one.");
    } else {
        tw_error_append(err,
                        "and its target is %s. 'tiewise check' shows what each target leaves for the next.",
                        tw_number_name(fit->observed[worst]).text);
    }
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        if (term->steadier != NULL) {
            tw_error_append(err, " Or the model is degenerate near them: try %s in place of %s.",
                            term->steadier, term->source);
            break;
        }
    }
    return TW_NO_ESTIMATE;
}

/* A network without the few triangles of its target, say, would pass for one at the edge of the possible. */
static bool lacks_a_statistic(const helm *self)
{
    const tw_fit *fit = self->fit;
    for (size_t k = 0; self->tapered != NULL && k < fit->count; k++) {
        if (fit->roles[k] == TW_ESTIMATED && tw_model_is_dependent(self->given->model, k) &&
            self->statistics[k] == 0 && fit->observed[k] != 0) {
            return true;
        }
    }
    return false;
}

static tw_status steer(helm *self, tw_error *err)
{
    int arrivals = 0;
    for (uint64_t round = 0; round < MOST_ROUNDS && self->stalls < MOST_STALLS; round++) {
        tw_run_stage(self->given->run, "Finding a network like the targets", 0);
        const tw_status status = sail(self);
        if (status == TW_NO_ESTIMATE) {
            const tw_failure failure = {tw_run_out_of_time(self->given->run) ? TW_OUT_OF_TIME : TW_RAN_AWAY,
                                        self->shift};
            for (size_t k = 0; k < self->fit->count; k++) {
                self->shift[k] =
                    fmax(self->fit->estimates[k] * (self->statistics[k] - self->fit->observed[k]), 0);
            }
            return tw_ergm_explain(self->given->model, &failure, TW_TO_TARGETS, err);
        }
        TW_CHECK(status);
        TW_CHECK(correct(self, round));
        arrivals += self->distance < NEAR;
        if (arrivals >= 2 && !lacks_a_statistic(self)) {
            break;
        }
    }
    return judge(self, arrivals, err);
}

static tw_status find_network(tw_arena *arena, const tw_steering *steering, tw_fit *fit, tw_ties *out,
                              tw_error *err)
{
    tw_status status = TW_OK;
    helm self = {.given = steering,
                 .fit = fit,
                 .runner.run = steering->run,
                 .share = 1,
                 .sweeps = 2,
                 .distance = INFINITY};
    TW_TRY(TW_NEW(arena, self.statistics, fit->count));
    TW_TRY(TW_NEW(arena, self.shift, fit->count));
    TW_TRY(TW_NEW(arena, self.before, fit->count));
    const double ties = (double)steering->most_ties / 3;
    TW_TRY(ties < MOST_TIES_TAPERED ? guess_variances(arena, &self, ties) : TW_OK);
    memcpy(self.before, fit->estimates, fit->count * sizeof *self.before);
    TW_TRY(tw_ergm_simulator_new(steering->model, steering->run, &self.runner.simulator));
    self.runner.simulator->most_ties = steering->most_ties;
    TW_TRY(steer(&self, err));
    TW_TRY(TW_NEW(arena, out->items, self.ties.count));
    memcpy(out->items, self.ties.items, self.ties.count * sizeof *out->items);
    out->count = self.ties.count;
done:
    tw_simulator_free(self.runner.simulator);
    tw_arena_free(&self.round);
    return status;
}

tw_status tw_steer(tw_arena *arena, const tw_steering *steering, tw_fit *fit, tw_ties *out, tw_error *err)
{
    tw_tape *tape = tw_recorder_main(steering->run->recorder);
    const uint64_t key = tw_hash(0, fit->estimates, fit->count * sizeof *fit->estimates);
    const tw_slice sizes[] = {TW_SLICE(fit->estimates, fit->count), TW_SLICE(&out->count, 1)};
    bool found = false;
    TW_CHECK(tw_tape_play(tape, key, sizes, TW_COUNT(sizes), &found));
    if (found) {
        TW_CHECK(TW_NEW(arena, out->items, out->count));
        return tw_tape_play(tape, key, &TW_SLICE(out->items, out->count), 1, &found);
    }
    TW_CHECK(find_network(arena, steering, fit, out, err));
    tape = tw_run_out_of_time(steering->run) ? NULL : tape;
    tw_tape_add(tape, key, sizes, TW_COUNT(sizes));
    tw_tape_add(tape, key, &TW_SLICE(out->items, out->count), 1);
    return tw_tape_mark(tape, NULL);
}
