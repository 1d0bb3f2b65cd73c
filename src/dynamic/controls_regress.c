/* The regression of the statistics on their controls. */
#include "base/algebra.h"
#include "dynamic/controls.h"
#include "dynamic/forecasts.h"
#include "ergm/classes.h"

enum { MOST_CONTROLS = 24, DRAWS_A_CONTROL = 4, SPARE_DRAWS = 8 };

typedef struct {
    size_t series[MOST_CONTROLS];
    size_t count, most;
} choice;

static void choose(choice *self, size_t series)
{
    bool known = false;
    for (size_t k = 0; k < self->count; k++) {
        known |= self->series[k] == series;
    }
    if (!known && self->count < self->most) {
        self->series[self->count++] = series;
    }
}

/* Its own drift and forecast say most about a statistic, and then those through which ties interact. */
static choice choose_controls(const tw_dynamic *model, const tw_draws *draws, size_t own)
{
    const tw_model *formation = model->formation;
    const size_t count = tw_controls_count(formation);
    const size_t first = draws->count - TW_CONTROLS * count;
    const size_t room = draws->draws > SPARE_DRAWS ? (draws->draws - SPARE_DRAWS) / DRAWS_A_CONTROL : 0;
    choice self = {.most = room < MOST_CONTROLS ? room : MOST_CONTROLS};
    size_t forecast = formation->count + TW_OF_STATISTICS;
    for (size_t k = 0; k < own; k++) {
        forecast += tw_model_is_dependent(formation, k);
    }
    choose(&self, first + own);
    choose(&self, first + (tw_model_is_dependent(formation, own) && forecast < count ? forecast : own));
    for (size_t k = formation->count; k < count; k++) {
        choose(&self, first + k);
    }
    for (size_t k = 0; k < formation->count; k++) {
        const bool wanted = k == 0 || tw_model_is_dependent(formation, k) || count <= self.most;
        choose(&self, first + (wanted ? k : own));
    }
    const bool interacts =
        formation->reach != TW_READS_NO_TIES && tw_durations_shortest(&model->durations) < TW_LONG_DURATION;
    for (size_t k = count; interacts && TW_CONTROLS * count <= self.most && k < TW_CONTROLS * count; k++) {
        choose(&self, first + k);
    }
    return self;
}

static tw_status regress(tw_draws *draws, size_t own, const choice *controls, double *gathered, size_t *rank)
{
    const size_t count = controls->count;
    const size_t width = count + 1;
    double covariance[(MOST_CONTROLS + 1) * (MOST_CONTROLS + 1)];
    double among[MOST_CONTROLS * MOST_CONTROLS]; /* the controls' correlations */
    double inverse[MOST_CONTROLS * MOST_CONTROLS];
    double scales[MOST_CONTROLS];
    double with[MOST_CONTROLS];
    double slopes[MOST_CONTROLS];
    for (size_t cell = 0; cell < draws->draws * width; cell++) {
        const size_t k = cell % width;
        gathered[cell] = draws->values[cell / width * draws->count + (k < count ? controls->series[k] : own)];
    }
    const tw_draws chosen = {
        .count = width, .chains = draws->chains, .draws = draws->draws, .values = gathered};
    TW_CHECK(tw_draws_moments(&chosen, NULL, covariance));
    for (size_t k = 0; k < count; k++) {
        scales[k] = covariance[k * width + k] > 0 ? 1 / sqrt(covariance[k * width + k]) : 0;
        with[k] = covariance[count * width + k] * scales[k];
    }
    for (size_t cell = 0; cell < count * count; cell++) {
        among[cell] =
            covariance[cell / count * width + cell % count] * scales[cell / count] * scales[cell % count];
    }
    TW_CHECK(tw_pseudo_inverse(count, among, inverse, rank));
    tw_multiply(count, inverse, with, slopes);
    for (size_t k = 0; k < count; k++) {
        slopes[k] *= scales[k];
    }
    for (size_t d = 0; d < draws->draws; d++) {
        draws->values[d * draws->count + own] -= tw_dot(count, slopes, gathered + d * width);
    }
    return TW_OK;
}

tw_status tw_controls_apply(const tw_dynamic *model, tw_draws *draws, double *inflation)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    double *gathered = NULL;
    *inflation = 1;
    TW_TRY(TW_NEW(&scratch, gathered, draws->draws * (MOST_CONTROLS + 1)));
    for (size_t own = 0; own < model->formation->count; own++) {
        const choice controls = choose_controls(model, draws, own);
        size_t rank = 0;
        if (controls.count > 0) {
            TW_TRY(regress(draws, own, &controls, gathered, &rank));
            *inflation =
                fmax(*inflation, pow((double)(draws->draws - 1) / (double)(draws->draws - 1 - rank), 2));
        }
    }
done:
    tw_arena_free(&scratch);
    return status;
}
