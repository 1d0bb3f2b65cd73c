/* Readies a fit whose constraints keep the number of ties, or degrees. */
#include <math.h>

#include "ergm/estimation.h"
#include "ergm/sampler.h"
#include "ergm/terms/degree.h"

/* A statistic that is still as observed after this long a random walk is taken to be constant. */
enum { WALKED_SWEEPS = 50, FEWEST_WALKED_STEPS = 100000 };

/* In ties, for the rows that keep the regression finite. */
static const double ANCHOR_WEIGHT = 0.1;

static tw_status refuse_constant(const tw_estimation *self, size_t k)
{
    const tw_model *model = self->model;
    const tw_term *term = &model->terms[model->term_of[k]];
    return tw_fail(self->err, TW_BAD_INPUT,
                   "Under %.200s, '%s' is the same in every network, so it has no coefficient. Drop "
                   "%s%.200s from the formula.",
                   model->constraints->source, model->names[k], term->count > 1 ? "it, or all of " : "",
                   term->source);
}

static bool sums_kept_degrees(const tw_model *model, size_t k)
{
    const tw_degree_sum *sum = model->terms[model->term_of[k]].degree_sum;
    const bool *kept = model->constraints->keeps_degrees;
    return sum != NULL && sum->alike == NULL && (kept[TW_OUT] || sum->ends == TW_HEAD) &&
           (kept[TW_IN] || sum->ends == TW_TAIL);
}

/* Sets *constant to the first estimated statistic that never moves, or else to their count. */
static tw_status find_constant(const tw_estimation *self, tw_simulator *simulator, size_t *constant)
{
    const tw_fit *fit = self->fit;
    const int64_t stride = simulator->sweep / 4 + 1;
    tw_runner runner = {.simulator = simulator, .run = self->run};
    double *statistics = NULL;
    double *start = NULL;
    bool *moved = NULL;
    TW_CHECK(TW_NEW(self->arena, start, fit->count));
    TW_CHECK(TW_NEW(self->arena, statistics, fit->count));
    TW_CHECK(TW_NEW(self->arena, moved, fit->count));
    TW_CHECK(simulator->type->aim(simulator, 0, statistics));
    TW_CHECK(tw_runner_advance(&runner, 0, start));
    *constant = 0;
    for (int64_t steps = 0;
         *constant < fit->count && steps < WALKED_SWEEPS * simulator->sweep + FEWEST_WALKED_STEPS;
         steps += stride) {
        TW_CHECK(tw_runner_advance(&runner, stride, statistics));
        for (size_t k = 0; k < fit->count; k++) {
            moved[k] |= fabs(statistics[k] - start[k]) > 1e-9 * fabs(start[k]) + 1e-10;
        }
        while (*constant < fit->count && (moved[*constant] || fit->roles[*constant] != TW_ESTIMATED)) {
            ++*constant;
        }
    }
    return TW_OK;
}

static tw_status require_variation(const tw_estimation *self)
{
    const size_t count = self->fit->count;
    for (size_t k = 0; k < count; k++) {
        if (self->fit->roles[k] != TW_OFFSET && sums_kept_degrees(self->model, k)) {
            return refuse_constant(self, k);
        }
    }
    tw_simulator *simulator = NULL;
    size_t constant = count;
    TW_CHECK(tw_ergm_simulator_new(self->model, self->run, &simulator));
    const tw_status status = find_constant(self, simulator, &constant);
    tw_simulator_free(simulator);
    /* The fit itself reports that the time is up. */
    return status == TW_OK && constant < count ? refuse_constant(self, constant)
           : status == TW_NO_ESTIMATE          ? TW_OK
                                               : status;
}

/* For each statistic: the least and the greatest gain among the empty dyads, then among the ties. */
typedef struct {
    size_t count;
    double (*ends)[2][2];
} gain_ranges;

static void widen_ranges(void *context, const double *gain, tw_tally tally)
{
    const gain_ranges *self = context;
    for (size_t k = 0; k < self->count; k++) {
        for (int tied = tally.empty == 0; tied <= (tally.tied > 0); tied++) {
            self->ends[k][tied][0] = fmin(self->ends[k][tied][0], gain[k]);
            self->ends[k][tied][1] = fmax(self->ends[k][tied][1], gain[k]);
        }
    }
}

/* A dyad-independent statistic is at an end if the ties are on the dyads that count most for it, or least. */
static tw_status find_bounds(const tw_estimation *self)
{
    tw_fit *fit = self->fit;
    gain_ranges ranges = {.count = fit->count};
    TW_CHECK(TW_NEW(self->arena, ranges.ends, fit->count));
    for (size_t k = 0; k < fit->count; k++) {
        memcpy(ranges.ends[k], (double[2][2]){{INFINITY, -INFINITY}, {INFINITY, -INFINITY}},
               sizeof ranges.ends[k]);
    }
    TW_CHECK(tw_estimation_explain_lateness(
        self, tw_design_visit(&self->independent_design, true, widen_ranges, &ranges)));
    for (size_t k = 0; k < fit->count; k++) {
        const bool lowest = ranges.ends[k][true][1] <= ranges.ends[k][false][0];
        const bool highest = ranges.ends[k][true][0] >= ranges.ends[k][false][1];
        if (fit->roles[k] == TW_ESTIMATED && !tw_model_is_dependent(self->model, k) && lowest != highest) {
            fit->roles[k] = TW_AT_BOUND;
            fit->estimates[k] = lowest ? -INFINITY : INFINITY;
        }
    }
    return TW_OK;
}

tw_status tw_estimation_keep_ties(tw_estimation *self)
{
    if (self->settings->pseudo_likelihood) {
        return tw_fail(self->err, TW_BAD_INPUT,
                       "Under %.200s, no tie can change on its own, so there is no "
                       "pseudo-likelihood. Use the default method, or --method cd.",
                       self->model->constraints->source);
    }
    TW_CHECK(require_variation(self));
    TW_CHECK(find_bounds(self));
    self->independent_part.constraints = self->model->constraints;
    TW_CHECK(tw_estimation_design(self, &self->independent_part, &self->independent_design));
    /* A sample may lack the rare moves that raise a statistic. */
    return tw_design_anchor(self->arena, &self->independent_design, ANCHOR_WEIGHT);
}
