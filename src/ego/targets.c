/* Estimates of the population's statistics, from the egos' shares (Krivitsky and Morris 2017). */
#include <math.h>

#include "ego/population.h"
#include "ego/shares.h"
#include "ego/weights.h"

static tw_status estimate(tw_arena *arena, const tw_shares *shares, double people, tw_run *run,
                          tw_targets *out)
{
    const size_t count = shares->model->count;
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_targets targets = {.count = count, .names = shares->model->names};
    tw_ties reports;
    double *values = NULL;
    TW_TRY(TW_NEW(arena, targets.meanings, count));
    TW_TRY(TW_NEW(arena, targets.values, count));
    TW_TRY(TW_NEW(arena, targets.covariance, count * count));
    TW_TRY(tw_survey_reports(&scratch, shares->survey, &reports));
    TW_TRY(tw_shares_by_ego(&scratch, shares, reports, run, &values));
    TW_TRY(tw_survey_means(shares->survey, count, values, targets.values, targets.covariance));
    for (size_t k = 0; k < count; k++) {
        const tw_term *term = &shares->model->terms[shares->model->term_of[k]];
        targets.meanings[k] = term->meanings[k - term->first];
        /* A count at its limit must not miss it by rounding. */
        const double total = targets.values[k] * people;
        targets.values[k] = fabs(total - round(total)) < 1e-12 * fabs(total) ? round(total) : total;
    }
    for (size_t cell = 0; cell < count * count; cell++) {
        targets.covariance[cell] *= people * people;
    }
    *out = targets;
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_survey_targets(tw_arena *arena, const tw_survey *survey, const char *formula, double people,
                            tw_run *run, tw_targets *out, tw_error *err)
{
    tw_shares shares;
    TW_CHECK(tw_shares_new(arena, survey, formula, people, &shares, err));
    return estimate(arena, &shares, people, run, out);
}

static size_t count_left_out(const tw_survey *survey, const tw_node *origins, size_t people)
{
    size_t kept = people > 0;
    for (size_t person = 1; person < people; person++) {
        kept += origins[person] != origins[person - 1];
    }
    return survey->egos - kept;
}

static tw_status refuse_lost_group(const char *user, size_t people, size_t left_out, tw_error *err)
{
    return tw_fail(
        err, TW_BAD_INPUT,
        "A population of %zu has no copy of %zu of the egos, and so lacks a group that %.200s needs. "
        "Give a larger --population, take out egos of weight 0, or merge rare groups.",
        people, left_out, user);
}

tw_status tw_survey_model(tw_arena *arena, const tw_survey *survey, const char *formula, bool round_each,
                          tw_run *run, const tw_model **model, tw_targets *targets, tw_error *err)
{
    tw_view view;
    tw_shares shares;
    const tw_node *origins = NULL;
    TW_CHECK(tw_survey_population(arena, survey, round_each, &view, &origins));
    const size_t people = (size_t)view.frame.size;
    TW_CHECK(tw_shares_new(arena, survey, formula, (double)people, &shares, err));
    const size_t left_out = count_left_out(survey, origins, people);
    const tw_status status = tw_model_new_constrained(arena, &view, formula, NULL, model, err);
    TW_CHECK(status == TW_BAD_INPUT && left_out > 0 ? refuse_lost_group("the formula", people, left_out, err)
                                                    : status);
    for (size_t t = 0; t < shares.model->term_count; t++) {
        const tw_term *term = &shares.model->terms[t];
        const tw_term *copied = &(*model)->terms[t];
        if (!tw_terms_agree(term, copied, origins, people)) {
            return left_out > 0 && term->key_count > 0 && !term->keys->ordered
                       ? refuse_lost_group(term->source, people, left_out, err)
                       : tw_refuse_relative_term(term, err);
        }
    }
    TW_CHECK(estimate(arena, &shares, (double)people, run, targets));
    targets->origins = origins;
    targets->names = (*model)->names;
    return TW_OK;
}
