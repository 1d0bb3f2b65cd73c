#include "dynamic/estimate.h"

#include <math.h>

#include "base/text.h"
#include "dynamic/cross_section.h"
#include "dynamic/effort.h"
#include "dynamic/equilibrium.h"
#include "dynamic/layer_state.h"

static size_t find_statistic(const tw_model *model, const char *name)
{
    size_t k = 0;
    while (k < model->count && !tw_same_statistic(model->names[k], name)) {
        k++;
    }
    return k;
}

/* How much longer the ties of class k last than subtract_durations allows for, as a ratio. */
static double unmatched_duration(const tw_dynamic *model, size_t k)
{
    const tw_durations *durations = &model->durations;
    const bool matched =
        find_statistic(model->formation, durations->model->names[k]) < model->formation->count;
    return matched ? 1 : durations->means[k] / durations->means[0];
}

static bool matches_durations(const tw_dynamic *model)
{
    bool matches = true;
    for (size_t k = 0; k < model->durations.model->count; k++) {
        matches &= unmatched_duration(model, k) == 1;
    }
    return matches;
}

/* A run of a dynamic fit starts from the cross-sectional model, and the gap to the long run fades with the
 * longest duration. If the formula counts the ties of each duration, the two differ by less than one part in
 * the shortest, and the burn-in takes that below one in a hundred, or to a twentieth of itself. If not, the
 * cross-section may have next to none of the long ties. */
static int64_t choose_burn_in(const tw_dynamic *model)
{
    const tw_durations *durations = &model->durations;
    const double longest = tw_durations_longest(durations);
    double lifetimes = matches_durations(model) ? 0 : 6;
    for (size_t k = 0; k < durations->model->count && longest > 1; k++) {
        lifetimes = fmax(lifetimes, fmin(log(100 / durations->means[k]), 3));
    }
    return (int64_t)ceil(lifetimes * longest);
}

tw_status tw_dynamic_find_edges(const tw_model *formation, size_t *out, tw_error *err)
{
    *out = find_statistic(formation, "edges");
    if (*out == formation->count || formation->terms[formation->term_of[*out]].offset) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The formation formula needs the term edges, with a target: the durations and the size "
            "of the population act through it. Start the formula with \"edges +\".");
    }
    return TW_OK;
}

static tw_status require_leading(const tw_model *formation, const tw_model *dissolution, tw_error *err)
{
    for (size_t k = 0; k < dissolution->count; k++) {
        if (k == formation->count || find_statistic(formation, dissolution->names[k]) != k) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "The approximation needs the formation formula to start with the dissolution terms, "
                "but its statistic %zu is not '%s'. Put those terms first, or leave out --method.",
                k + 1, dissolution->names[k]);
        }
    }
    return TW_OK;
}

/* A tie must form as often as one ends, and only an empty dyad can gain one. */
static tw_status require_room(const tw_model *formation, double ties, double duration, tw_error *err)
{
    const double most = (double)tw_frame_dyads(formation->view.frame) * duration / (duration + 1);
    if (duration > 1 && ties > most) {
        return tw_fail(
            err, TW_NO_ESTIMATE,
            "The target %s of 'edges' cannot be reached at the duration %s: if every empty dyad gained "
            "a tie in every step, there would be %.6g ties. Lower the target or lengthen the duration.",
            tw_number_name(ties).text, tw_number_name(duration).text, most);
    }
    return TW_OK;
}

/* Carnegie, Krivitsky, Hunter and Goodreau (2015), doi:10.1080/10618600.2014.903087. */
static void subtract_durations(const tw_dynamic *model, double *coefficients)
{
    const tw_durations *durations = &model->durations;
    for (size_t k = 0; k < durations->model->count; k++) {
        const size_t place = find_statistic(model->formation, durations->model->names[k]);
        if (place < model->formation->count) {
            coefficients[place] -= log(durations->means[k] / (k > 0 ? durations->means[0] : 1));
        }
    }
}

/* Where a duration has no coefficient of its own, edges takes their mean over a cross-sectional draw. */
static tw_status subtract_other_durations(const tw_dynamic *model, double *edges, tw_run *run, tw_error *err)
{
    tw_layer *layer = NULL;
    TW_CHECK(tw_layer_new(model, tw_rng_new(run->seed, TW_PHASE_START_NETWORK, 2), run, &layer, err));
    double sum = 0;
    for (size_t k = 0; k < layer->stock_count; k++) {
        sum += (double)layer->stocks[k].count * unmatched_duration(model, k);
    }
    *edges -= sum > 0 ? log(sum / (double)layer->stocked) : 0;
    tw_layer_free(layer);
    return TW_OK;
}

static tw_status fit_cross_section(tw_arena *arena, const tw_dynamic_settings *settings, tw_run *run,
                                   tw_dynamic_fit *self, double *defects, tw_error *err)
{
    const tw_status status = tw_cross_section_fit(arena, settings, run, self, defects, err);
    if (self->fit.count > 0) {
        self->model.step.coefficients = self->fit.estimates;
        subtract_durations(&self->model, self->fit.estimates);
    }
    self->fit.converged = false;
    return status;
}

/* The mean field is taken to miss as it did in the cross-section, so `aims` comes as those defects. */
static tw_status find_equilibrium(tw_arena *arena, const tw_dynamic_settings *settings, double *aims,
                                  tw_run *run, tw_dynamic_fit *self, tw_error *err)
{
    tw_fit *fit = &self->fit;
    const tw_mean_field *field = NULL;
    for (size_t k = 0; k < fit->count; k++) {
        aims[k] = settings->targets[k] - aims[k];
    }
    TW_CHECK(tw_mean_field_solve(arena, &self->model, fit, aims, &field));
    for (size_t k = 0; k < fit->count; k++) {
        if (settings->start != NULL && fit->roles[k] == TW_ESTIMATED && isfinite(settings->start[k])) {
            fit->estimates[k] = settings->start[k];
        } else if (field != NULL) {
            fit->estimates[k] = tw_mean_field_coefficients(field)[k];
        }
    }
    self->model.burn_in = choose_burn_in(&self->model);
    return tw_equilibrium_solve(self, settings->targets, field, run, err);
}

tw_status tw_dynamic_estimate(tw_arena *arena, const tw_model *formation, tw_durations durations,
                              const tw_dynamic_settings *settings, tw_run *run, tw_dynamic_fit *out,
                              tw_error *err)
{
    const double longest = tw_durations_longest(&durations);
    size_t edges = 0;
    *out = (tw_dynamic_fit){0};
    TW_CHECK(tw_dynamic_find_edges(formation, &edges, err));
    TW_CHECK(settings->approximate ? require_leading(formation, durations.model, err)
                                   : require_room(formation, settings->targets[edges], longest, err));
    TW_CHECK(tw_dynamic_new(arena, formation, durations, settings->targets[edges], &out->model, err));
    TW_CHECK(TW_NEW(arena, out->simulated, formation->count));
    TW_CHECK(TW_NEW(arena, out->simulated_errors, formation->count));
    for (size_t k = 0; k < formation->count; k++) {
        out->simulated[k] = out->simulated_errors[k] = NAN;
    }
    TW_CHECK(TW_NEW(arena, out->lasted, durations.model->count));
    for (size_t k = 0; k < durations.model->count; k++) {
        out->lasted[k] = NAN;
    }
    double *defects = NULL;
    TW_CHECK(TW_NEW(arena, defects, formation->count));
    TW_CHECK(fit_cross_section(arena, settings, run, out, defects, err));
    if (settings->approximate) {
        TW_CHECK(tw_effort_find_for_step(&out->model, &(tw_strain){.left = INFINITY}, run, err));
    } else {
        TW_CHECK(matches_durations(&out->model)
                     ? TW_OK
                     : subtract_other_durations(&out->model, &out->fit.estimates[edges], run, err));
        TW_CHECK(find_equilibrium(arena, settings, defects, run, out, err));
    }
    out->fit.converged = true;
    return TW_OK;
}
