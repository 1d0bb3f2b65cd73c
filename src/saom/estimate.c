#include "saom/estimate.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "infer/moment_solver.h"
#include "infer/tape.h"
#include "saom/failure.h"
#include "saom/start.h"

/* A basic rate above both of these has run away: opportunities for each actor, and times its first value. */
static const double HIGH_RATE = 150;
static const double HIGH_RATE_RATIO = 25;

static bool has_turnover(const tw_panel *panel)
{
    bool any = false;
    for (size_t g = 0; g < panel->group_count; g++) {
        any |= panel->groups[g]->stay_count > 0;
    }
    return any;
}

tw_status tw_saom_conditioning(const tw_saom *model, const char *name, size_t *out, tw_error *err)
{
    const tw_panel *panel = &model->panel;
    *out = name == NULL && panel->dependents == 1 && !has_turnover(panel) ? 0 : TW_UNCONDITIONAL;
    if (name == NULL || strcmp(name, "none") == 0) {
        return TW_OK;
    }
    tw_nearest nearest = {.typed = name};
    tw_nearest_offer(&nearest, "none");
    for (size_t v = 0; v < panel->dependents; v++) {
        tw_nearest_offer(&nearest, panel->variables[v].name);
        *out = strcmp(panel->variables[v].name, name) == 0 ? v : *out;
    }
    if (*out == TW_UNCONDITIONAL) {
        tw_error_set(err, "--conditional takes none or a variable that has a formula, not '%s'.", name);
        tw_suggest(err, &nearest);
        return TW_BAD_INPUT;
    }
    return has_turnover(panel)
               ? tw_fail(err, TW_BAD_INPUT,
                         "Joiners and leavers come at set times, so a fit cannot be conditional. "
                         "Leave out --conditional.")
               : TW_OK;
}

tw_status tw_saom_coefficients(tw_arena *arena, const tw_saom *model, const double *effects,
                               const double *rates, size_t conditional, double **out)
{
    const size_t dependents = model->panel.dependents;
    TW_CHECK(TW_NEW(arena, *out, model->count + model->panel.period_count * dependents));
    memcpy(*out, effects, model->count * sizeof *effects);
    for (size_t r = 0; r < model->panel.period_count * dependents; r++) {
        const size_t v = r % dependents;
        const double unit = conditional == TW_UNCONDITIONAL
                                ? 1
                                : pow(rates[r - v + conditional], tw_saom_rate_power(model, conditional));
        (*out)[model->count + r] =
            v == conditional || !(unit > 0) ? 0 : tw_saom_rate_power(model, v) * log(rates[r]) - log(unit);
    }
    return TW_OK;
}

static tw_status read_offsets(const tw_saom *model, const tw_saom_settings *settings, double *effects,
                              tw_error *err)
{
    size_t count = 0;
    for (size_t k = 0; k < model->count; k++) {
        if (model->effects[k].role == TW_OFFSET && count++ < settings->offset_count) {
            effects[k] = settings->offsets[count - 1];
        }
        if (!isfinite(effects[k])) {
            return tw_fail(err, TW_BAD_INPUT,
                           "The coefficient of '%s' must be a finite number. Use one such as -20.",
                           model->names[k]);
        }
    }
    return count == settings->offset_count ? TW_OK
                                           : tw_fail(err, TW_BAD_INPUT,
                                                     "The formulas have %zu offset%s and --offset-coef gives "
                                                     "%zu. Give one for each, in order.",
                                                     count, count == 1 ? "" : "s", settings->offset_count);
}

/* `effects` comes with the offsets. */
static tw_status pose(tw_arena *arena, const tw_saom *model, const tw_saom_settings *settings,
                      double *effects, tw_moment_problem *out)
{
    const tw_panel *panel = &model->panel;
    const size_t rate_count = panel->period_count * panel->dependents;
    bool *free = NULL;
    double *rates = NULL;
    double *highest = NULL;
    double *safe = NULL;
    double *start = NULL;
    TW_CHECK(TW_NEW(arena, free, model->count + rate_count));
    TW_CHECK(TW_NEW(arena, highest, model->count + rate_count));
    TW_CHECK(TW_NEW(arena, rates, rate_count));
    for (size_t r = 0; r < rate_count; r++) {
        rates[r] = tw_saom_first_rate(model, r / panel->dependents, r % panel->dependents);
        free[model->count + r] = rates[r] > 0 && r % panel->dependents != settings->conditional;
        highest[model->count + r] = tw_saom_rate_power(model, r % panel->dependents) == 1
                                        ? log(fmax(HIGH_RATE, HIGH_RATE_RATIO * rates[r]))
                                        : log(HIGH_RATE_RATIO);
    }
    for (size_t r = 0; r < rate_count && settings->fixed_rates != NULL; r++) {
        free[model->count + r] &= isnan(settings->fixed_rates[r]);
        rates[r] = isnan(settings->fixed_rates[r]) ? rates[r] : settings->fixed_rates[r];
    }
    TW_CHECK(tw_saom_coefficients(arena, model, effects, rates, settings->conditional, &safe));
    for (size_t r = 0; r < rate_count && settings->start_rates != NULL; r++) {
        const double given = settings->start_rates[r];
        const bool fixed = settings->fixed_rates != NULL && !isnan(settings->fixed_rates[r]);
        rates[r] = !fixed && given > 0 && given < HIGH_RATE_RATIO * rates[r] ? given : rates[r];
    }
    for (size_t k = 0; k < model->count; k++) {
        const tw_effect *effect = &model->effects[k];
        free[k] = effect->role == TW_ESTIMATED;
        highest[k] = INFINITY;
        if (free[k] && settings->start != NULL && isfinite(settings->start[k])) {
            effects[k] = settings->start[k];
        } else if (free[k] && tw_effect_is_intercept(effect)) {
            effects[k] = tw_saom_first_intercept(model, effect->variable);
        }
    }
    TW_CHECK(tw_saom_coefficients(arena, model, effects, rates, settings->conditional, &start));
    *out = (tw_moment_problem){
        .free = free, .start = start, .safe = safe, .highest = highest, .precision = settings->precision};
    return TW_OK;
}

static tw_status take_effects(tw_arena *arena, const tw_saom *model, const tw_moment_solution *solution,
                              tw_fit *fit)
{
    enum { MOST_IN_TRACE = 1000 };
    const size_t size = model->count + model->panel.period_count * model->panel.dependents;
    TW_CHECK(tw_fit_new(arena, model->count, model->names, fit));
    fit->method = TW_MOMENTS;
    fit->converged = solution->moments != NULL;
    for (size_t k = 0; k < model->count; k++) {
        fit->roles[k] = model->effects[k].role;
        fit->estimates[k] = solution->estimates[k];
        fit->observed[k] = tw_saom_target(model, k);
        fit->t_ratios[k] = solution->t_ratios[k];
        if (fit->converged) {
            fit->mc_errors[k] = solution->mc_errors[k];
            memcpy(fit->covariance + k * model->count, solution->covariance + k * size,
                   model->count * sizeof(double));
        }
    }
    TW_CHECK(tw_draws_mixing(&solution->runs.totals, fit->mixing));
    return tw_draws_thin(arena, &solution->runs.totals, MOST_IN_TRACE, &fit->trace);
}

/* A conditional fit keeps time by its variable, whose rate is thus the time that a period took. */
static tw_status take_rates(tw_arena *arena, const tw_saom *model, const tw_moment_solution *solution,
                            tw_saom_fit *fit)
{
    const size_t dependents = model->panel.dependents;
    const size_t count = model->panel.period_count * dependents;
    const tw_runs *runs = &solution->runs;
    const size_t width = 2 * runs->size;
    TW_CHECK(TW_NEW(arena, fit->rates, count));
    TW_CHECK(TW_NEW(arena, fit->rate_errors, count));
    TW_CHECK(TW_NEW(arena, fit->rate_t_ratios, count));
    for (size_t r = 0; r < count; r++) {
        const size_t period = r / dependents;
        const size_t place = model->count + r;
        const size_t clock = model->count + fit->conditional;
        const double unit = fit->conditional == TW_UNCONDITIONAL ? 1 : runs->means[period * width + clock];
        const double power = tw_saom_rate_power(model, r % dependents);
        const double relative_error =
            r % dependents == fit->conditional
                ? sqrt(runs->products[(period * width + clock) * width + clock] / (double)(runs->runs - 1)) /
                      unit
                : sqrt(solution->covariance[place * (model->count + count + 1)]);
        fit->rates[r] = pow(unit * exp(solution->estimates[place]), 1 / power);
        fit->rate_errors[r] =
            fit->rates[r] > 0 && solution->moments != NULL ? fit->rates[r] * relative_error / power : NAN;
        fit->rate_t_ratios[r] = solution->t_ratios[place];
        if (tw_saom_rate_is_fixed(fit, r)) {
            fit->rates[r] = fit->fixed_rates[r];
            fit->rate_errors[r] = NAN;
        }
    }
    return TW_OK;
}

typedef struct {
    const tw_saom *model;
    const tw_saom_fit *fit;
    tw_recorder *recorder;
} progress;

/* The effects, and then the basic rates. */
static tw_status note_progress(const void *context, const tw_moment_solution *state)
{
    const progress *self = context;
    const tw_saom *model = self->model;
    tw_saom_fit fit = *self->fit;
    tw_arena scratch = {0};
    const tw_status status = take_rates(&scratch, model, state, &fit);
    if (status == TW_OK) {
        tw_recorder_note(self->recorder, 0, model->count, state->estimates);
        tw_recorder_note(self->recorder, model->count, model->panel.period_count * model->panel.dependents,
                         fit.rates);
    }
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_saom_estimate(tw_arena *arena, const tw_saom *model, const tw_saom_settings *settings,
                           tw_run *run, tw_saom_fit *fit, tw_error *err)
{
    double effects[TW_MOST_EFFECTS] = {0};
    tw_moment_problem problem;
    tw_moment_solution solution = {0};
    tw_failure failure = {0};
    tw_saom_process process;
    *fit = (tw_saom_fit){.conditional = settings->conditional, .fixed_rates = settings->fixed_rates};
    TW_CHECK(read_offsets(model, settings, effects, err));
    TW_CHECK(tw_saom_require_estimable(model, settings->conditional, err));
    TW_CHECK(pose(arena, model, settings, effects, &problem));
    problem.after_round = run->recorder != NULL ? note_progress : NULL;
    problem.context = &(progress){model, fit, run->recorder};
    tw_status status = tw_saom_process_open(arena, model, settings->conditional, run, &process);
    if (status == TW_OK) {
        status = tw_solve_moments(arena, &(tw_run_source){&process.process, run, 0}, &problem, &solution,
                                  &failure);
    }
    tw_saom_process_close(&process);
    TW_CHECK(status == TW_NO_ESTIMATE ? TW_OK : status);
    if (solution.runs.runs > 0) {
        fit->max_convergence = solution.max_convergence;
        fit->runs = solution.runs.runs;
        fit->moments = solution.moments;
        fit->moment_runs = (double)solution.runs.runs;
        TW_CHECK(take_effects(arena, model, &solution, &fit->effects));
        TW_CHECK(take_rates(arena, model, &solution, fit));
    }
    return status == TW_OK ? TW_OK : tw_saom_explain(model, settings->conditional, &failure, err);
}

tw_status tw_saom_require_identified(const tw_saom *model, tw_run *run, tw_error *err)
{
    const tw_saom_settings settings = {.conditional = TW_UNCONDITIONAL, .precision = {0.05, 0.1}};
    double effects[TW_MOST_EFFECTS] = {0};
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_moment_problem problem;
    tw_failure failure = {0};
    tw_saom_process process = {0};
    /* The answer should not depend on a seed that nobody chose. */
    const uint64_t seed = run->seed;
    run->seed = 1;
    TW_TRY(pose(&arena, model, &settings, effects, &problem));
    TW_TRY(tw_saom_process_open(&arena, model, TW_UNCONDITIONAL, run, &process));
    status = tw_probe_moments(&arena, &(tw_run_source){&process.process, run, 0}, &problem, &failure);
    status = status == TW_NO_ESTIMATE ? tw_saom_explain(model, TW_UNCONDITIONAL, &failure, err) : status;
done:
    run->seed = seed;
    tw_saom_process_close(&process);
    tw_arena_free(&arena);
    return status;
}
