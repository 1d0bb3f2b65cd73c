#include "commands/survey_fit.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/index.h"
#include "ego/feasible.h"
#include "ego/population.h"

enum { MOST_CASUAL_PEOPLE = 1000000 };

tw_status tw_request_survey_problem(const tw_request *request, const tw_data *data,
                                    const tw_survey_options *options, const char *constraints,
                                    tw_ergm_settings *settings, tw_survey_problem *out, tw_error *err)
{
    const tw_survey *survey = NULL;
    const double *limits = NULL;
    tw_feasibility check;
    if (tw_request_given(request, "target_stats") || tw_request_given(request, "loglik_error") ||
        settings->pseudo_likelihood) {
        return tw_fail(err, TW_BAD_INPUT,
                       "An egocentric sample gives its own targets, and has no likelihood. Leave out "
                       "--target-stats, --loglik-error and --method.");
    }
    TW_CHECK(tw_request_survey(request, data, options, &survey, err));
    TW_CHECK(tw_survey_problem_new(request->arena, survey, request->arguments.items[1], constraints,
                                   request->run, out, err));
    TW_CHECK(tw_survey_heed_constraints(survey, constraints, request->run));
    const tw_model *model = out->model;
    double *targets = NULL;
    TW_CHECK(TW_NEW(request->arena, targets, model->count));
    for (size_t k = 0; k < model->count; k++) {
        targets[k] = model->terms[model->term_of[k]].offset ? NAN : out->targets.values[k];
    }
    settings->targets = targets;
    TW_CHECK(tw_feasibility_targets(request->arena, model, targets, settings->offsets, settings->offset_count,
                                    &limits, err));
    TW_CHECK(tw_feasibility_check(request->arena, model, model->constraints, limits, false, request->run,
                                  &check, err));
    const tw_status status = tw_feasibility_require(&check, err);
    if (status != TW_OK) {
        tw_survey_problem_add_scale(out, err);
    }
    return status;
}

static tw_status write_margins(const tw_survey *survey, tw_result *result)
{
    size_t rows = 0;
    for (size_t m = 0; m < survey->margin_count; m++) {
        rows += survey->margins[m].count;
    }
    tw_table *table = NULL;
    const char **attributes = NULL;
    const char **levels = NULL;
    double *sizes = NULL;
    TW_CHECK(tw_result_add_table(result, "group_sizes", rows, &table));
    table->detail = true;
    TW_CHECK(tw_table_add_texts(table, "attribute", &attributes));
    TW_CHECK(tw_table_add_texts(table, "level", &levels));
    TW_CHECK(tw_table_add_numbers(table, "size", TW_REAL, &sizes));
    for (size_t m = 0, row = 0; m < survey->margin_count; m++) {
        const tw_margin *margin = &survey->margins[m];
        for (size_t k = 0; k < margin->count; k++, row++) {
            TW_CHECK(tw_printf(&result->arena, &attributes[row], "%s", margin->attribute));
            TW_CHECK(tw_printf(&result->arena, &levels[row], "%s", margin->levels[k]));
            sizes[row] = margin->sizes[k];
        }
    }
    return TW_OK;
}

static tw_status fingerprint(tw_arena *arena, const tw_survey *survey, const char **out)
{
    const tw_alters *alters = survey->data->alters;
    const double settings[] = {survey->population, survey->trust};
    uint64_t hash = tw_hash(0, settings, sizeof settings);
    hash = tw_hash(hash, alters->weights, survey->egos * sizeof *alters->weights);
    for (const tw_margin *margin = survey->margins;
         margin != NULL && margin < survey->margins + survey->margin_count; margin++) {
        hash = tw_hash(hash, margin->sizes, margin->count * sizeof *margin->sizes);
    }
    hash = tw_hash(hash, alters->egos, alters->attributes->rows * sizeof *alters->egos);
    return tw_printf(arena, out, "%016" PRIx64, hash);
}

tw_status tw_survey_fit_describe(const tw_request *request, const tw_survey_problem *problem,
                                 tw_result *result)
{
    const tw_survey *survey = problem->survey;
    const char *print = NULL;
    tw_model with_sample = *problem->model;
    with_sample.view.data = survey->data;
    TW_CHECK(tw_saved_fit_describe(request, &with_sample, request->arguments.items[1], result));
    tw_table_find(result->values, "nodes")->numbers[0] = survey->population;
    TW_CHECK(fingerprint(request->arena, survey, &print));
    TW_CHECK(tw_result_add_number(result, "egos", TW_INTEGER, (double)survey->egos));
    TW_CHECK(
        tw_result_add_number(result, "alters", TW_INTEGER, (double)survey->data->alters->attributes->rows));
    TW_CHECK(tw_result_add_number(result, "fitted_nodes", TW_INTEGER, problem->model->view.frame.size));
    TW_CHECK(tw_result_add_number(result, "weight", TW_REAL, survey->trust));
    TW_CHECK(tw_result_add_text(result, "sides", survey->sides));
    TW_CHECK(tw_result_add_text(result, "survey_fingerprint", print));
    return survey->margin_count > 0 ? write_margins(survey, result) : TW_OK;
}

tw_status tw_survey_fit_notes(const tw_request *request, const tw_survey_problem *problem, tw_result *result)
{
    const tw_survey *survey = problem->survey;
    const char *warning = NULL;
    TW_CHECK(tw_result_add_note(
        result,
        "The standard errors are design-based: they come from sampling the %zu egos, and there is no "
        "log-likelihood. The coefficients are for a population of %.0f.%s",
        survey->egos, survey->population,
        problem->edges < problem->model->count ? " For one k times as large, take log(k) from edges." : ""));
    TW_CHECK(tw_survey_imbalance(request->arena, survey, &warning));
    return warning != NULL ? tw_result_add_note(result, "%s", warning) : TW_OK;
}

static bool is_column(const tw_column *column, bool text)
{
    return column != NULL && (column->type == TW_TEXT) == text;
}

/* A margin's rows are together. */
static tw_status read_margins(tw_arena *arena, const tw_table *table, tw_survey_settings *settings)
{
    const tw_column *attributes = tw_table_find(table, "attribute");
    const tw_column *levels = tw_table_find(table, "level");
    const tw_column *sizes = tw_table_find(table, "size");
    tw_margin *margins = NULL;
    size_t count = 0;
    TW_CHECK(is_column(attributes, true) && is_column(levels, true) && is_column(sizes, false)
                 ? TW_OK
                 : TW_BAD_INPUT);
    TW_CHECK(TW_NEW(arena, margins, table->rows));
    for (size_t row = 0; row < table->rows; row++) {
        const char *attribute = attributes->texts[row];
        if (attribute == NULL || levels->texts[row] == NULL || !(sizes->numbers[row] > 0)) {
            return TW_BAD_INPUT;
        }
        if (count == 0 || strcmp(attribute, margins[count - 1].attribute) != 0) {
            margins[count++] = (tw_margin){attribute, levels->texts + row, sizes->numbers + row, 0};
        }
        margins[count - 1].count++;
    }
    settings->margins = margins;
    settings->margin_count = count;
    return TW_OK;
}

tw_status tw_survey_fit_bind(const tw_request *request, const tw_data *data, tw_saved_fit *saved,
                             tw_error *err)
{
    const tw_result *result = saved->result;
    const tw_table *margins = tw_result_get_table(result, "group_sizes");
    const char *formula = tw_result_get_text(result, "formula");
    tw_survey_settings settings = {.population = floor(tw_result_get_number(result, "nodes")),
                                   .trust = tw_result_get_number(result, "weight"),
                                   .sides = tw_result_get_text(result, "sides")};
    tw_view view;
    const tw_node *origins = NULL;
    tw_error_set(err,
                 "The fit is damaged: its population, weight or group sizes are wrong. Fit the model again.");
    TW_CHECK(settings.population >= 2 && settings.trust >= 0 && settings.trust <= 1 && saved->fit.to_targets
                 ? TW_OK
                 : TW_BAD_INPUT);
    TW_CHECK(margins != NULL ? read_margins(request->arena, margins, &settings) : TW_OK);
    TW_CHECK(tw_survey_new(request->arena, data, &settings, &saved->survey, err));
    tw_survey copied = *saved->survey;
    copied.population =
        (saved->needs & TW_NEEDS_DATA) != 0 ? copied.population : fmin(copied.population, MOST_CASUAL_PEOPLE);
    TW_CHECK(tw_survey_population(request->arena, &copied, false, &view, &origins));
    TW_CHECK(tw_model_new_constrained(request->arena, &view, formula,
                                      tw_result_get_text(result, "constraints"), &saved->model, err));
    const char *print = NULL;
    const char *recorded = tw_result_get_text(result, "survey_fingerprint");
    TW_CHECK(fingerprint(request->arena, saved->survey, &print));
    return saved->model->count == saved->fit.count && recorded != NULL && strcmp(recorded, print) == 0
               ? TW_OK
               : tw_saved_fit_mismatch(err);
}
