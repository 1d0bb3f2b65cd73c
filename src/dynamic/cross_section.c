#include "dynamic/cross_section.h"

#include <math.h>

#include "base/algebra.h"
#include "dynamic/effort.h"
#include "dynamic/history.h"
#include "dynamic/mean_field.h"
#include "ergm/estimate.h"
#include "infer/tape.h"

/* The draws that gauge the mean field have about this many ties in all. */
enum { GAUGED_TIES = 3000, FEWEST_DRAWS = 4, MOST_DRAWS = 32 };

/* In standard errors of any coefficient: the most that one correction is trusted to make up. */
static const double LARGEST_CORRECTION = 0.5;

typedef struct {
    tw_arena *arena;
    tw_ergm_settings settings;
    tw_dynamic_fit *result;
    double *coefficients, *defects;
    tw_run *run;
    tw_error *err;
} job;

/* The fit errs by 0.03 standard deviations, until the network has so many ties that this is far finer than
 * any use needs. That is sooner where the fit is only a `start` for the dynamic one. */
static tw_precision choose_precision(double ties, bool start)
{
    const double error = fmin(0.3, 0.03 * sqrt(fmax(1, ties / (start ? 120 : 30000))));
    return (tw_precision){.mc_error = error, .t_ratio = fmin(0.3, error / 0.3)};
}

static tw_status tune(job *self)
{
    tw_run_stage(self->run, "Tuning the simulation", 0);
    return tw_effort_find_for_start(&self->result->model, self->run, self->err);
}

static tw_status estimate(job *self, bool start_only)
{
    tw_dynamic_fit *result = self->result;
    self->settings.start_only = start_only;
    const tw_status status = tw_ergm_estimate(self->arena, result->model.formation, &self->settings,
                                              self->run, &result->fit, self->err);
    for (size_t k = 0; k < result->fit.count; k++) {
        self->coefficients[k] = result->fit.estimates[k];
    }
    return status;
}

/* Newton's move from the gauged means, if it is short and as precise as a Monte Carlo fit would be. */
static tw_status correct(job *self, const tw_mean_field *field, const tw_history *history)
{
    tw_fit *fit = &self->result->fit;
    const size_t count = fit->count;
    const tw_draws *draws = &history->stretches;
    double *defects = NULL;
    TW_CHECK(TW_NEW(self->arena, defects, count));
    for (size_t k = 0; k < count; k++) {
        defects[k] = fit->roles[k] == TW_ESTIMATED ? history->means[k] - self->settings.targets[k] : 0;
        for (size_t other = 0; other < count; other++) {
            fit->covariance[k * count + other] =
                (tw_mean_field_slope(field, k, other) + tw_mean_field_slope(field, other, k)) / 2;
        }
    }
    bool sound = true;
    for (size_t k = 0; k < count; k++) {
        const double *row = fit->covariance + k * count;
        const double move = tw_dot(count, row, defects);
        double squares = 0;
        for (size_t d = 0; d < draws->draws; d++) {
            squares += pow(
                tw_dot(count, row, draws->values + d * draws->count) - tw_dot(count, row, history->means), 2);
        }
        const double error = sqrt(squares / (double)(draws->draws * (draws->draws - 1)));
        fit->estimates[k] = self->coefficients[k] -= move;
        sound &= fabs(move) <= LARGEST_CORRECTION * sqrt(row[k]) &&
                 error <= self->settings.precision.mc_error * sqrt(row[k]);
    }
    fit->converged = sound;
    memcpy(self->defects, defects, sound ? count * sizeof *defects : 0);
    return TW_OK;
}

/* The cross-section is a dynamic network whose ties all last one step. The fit has not converged if this way
 * does not serve. */
static tw_status fit_by_mean_field(job *self)
{
    tw_dynamic *model = &self->result->model;
    tw_dynamic afresh = *model;
    const tw_mean_field *field = NULL;
    double *ones = NULL;
    TW_CHECK(TW_NEW(self->arena, ones, model->durations.model->count));
    for (size_t k = 0; k < model->durations.model->count; k++) {
        ones[k] = 1;
    }
    afresh.durations.means = ones;
    TW_CHECK(tw_mean_field_solve(self->arena, &afresh, &self->result->fit, self->settings.targets, &field));
    if (field == NULL) {
        return TW_OK;
    }
    memcpy(self->coefficients, tw_mean_field_coefficients(field), model->formation->count * sizeof(double));
    tw_recorder_note(self->run->recorder, 0, model->formation->count, self->coefficients);
    TW_CHECK(tune(self));
    afresh.step = afresh.start = model->start;
    const double draws = fmax(FEWEST_DRAWS, fmin(MOST_DRAWS, GAUGED_TIES / model->ties));
    const tw_history_plan plan = {.runs = 1, .steps = (int64_t)draws, .stream = 1ULL << 47, .field = field};
    tw_history history;
    TW_CHECK(tw_history_run(self->arena, &afresh, &plan, self->run, &history, self->err));
    return correct(self, field, &history);
}

tw_status tw_cross_section_fit(tw_arena *arena, const tw_dynamic_settings *settings, tw_run *run,
                               tw_dynamic_fit *self, double *defects, tw_error *err)
{
    tw_dynamic *model = &self->model;
    const bool only_a_start = !settings->approximate && !settings->sampled;
    job own = {.arena = arena,
               .settings = {.offsets = settings->offsets,
                            .offset_count = settings->offset_count,
                            .start = settings->cross_sectional_start,
                            .targets = settings->targets,
                            .precision = choose_precision(model->ties, only_a_start)},
               .result = self,
               .run = run,
               .err = err};
    own.defects = defects;
    TW_CHECK(TW_NEW(arena, own.coefficients, model->formation->count));
    model->start.coefficients = own.coefficients;
    if (!settings->approximate && model->formation->reach != TW_READS_NO_TIES && tw_mean_field_suits(model)) {
        tw_status status = estimate(&own, true);
        status = status == TW_OK ? fit_by_mean_field(&own) : status;
        if (status != TW_NO_ESTIMATE && (status != TW_OK || self->fit.converged)) {
            return status;
        }
        model->start.effort = (tw_effort){0};
    }
    TW_CHECK(estimate(&own, false));
    return tune(&own);
}
