#include <math.h>

#include "commands/check_text.h"
#include "commands/model_options.h"
#include "commands/saom_options.h"
#include "commands/survey_options.h"
#include "ego/feasible.h"
#include "ergm/estimate.h"
#include "ergm/target_stats.h"
#include "report/text.h"

enum { MOST_EXPLAINED = 12 };

typedef struct {
    tw_strings target_stats;
    const char *constraints;
    tw_reals offset_coef;
    tw_survey_options survey;
    tw_saom_options saom;
} options;

static const tw_option OPTIONS[] = {
    TW_TARGET_STATS_OPTION(options),
    TW_CONSTRAINTS_OPTION(options),
    {TW_FIELD(options, offset_coef), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "The coefficients of the offset() statistics, in order. Only -Inf and Inf limit the targets."},
    TW_SURVEY_OPTIONS(options),
    TW_SAOM_OPTIONS(options),
    {0},
};

static tw_status join_formulas(const tw_request *request, const char **out)
{
    tw_text formula = {.arena = request->arena};
    for (size_t k = 1; k < request->arguments.count; k++) {
        tw_text_printf(&formula, "%s%s", k > 1 ? " + " : "", request->arguments.items[k]);
    }
    return tw_text_finish(&formula, out);
}

/* The model, and the targets that the data give it; NULL if they are a population without ties. */
static tw_status read_model(const tw_request *request, const tw_data *data, const tw_model **model,
                            const double **targets, tw_error *err)
{
    const options *given = request->options;
    const char *formula = NULL;
    double *observed = NULL;
    tw_view view;
    TW_CHECK(join_formulas(request, &formula));
    if (data->alters != NULL) {
        const tw_survey *survey = NULL;
        tw_targets estimates;
        TW_CHECK(tw_request_survey(request, data, &given->survey, &survey, err));
        TW_CHECK(
            tw_survey_model(request->arena, survey, formula, false, request->run, model, &estimates, err));
        *targets = estimates.values;
        return tw_survey_heed_constraints(survey, given->constraints, request->run);
    }
    TW_CHECK(tw_request_no_survey(request, err));
    TW_CHECK(tw_data_view(data, request->data.network, request->data.wave, &view, err));
    TW_CHECK(tw_model_new_constrained(request->arena, &view, formula, NULL, model, err));
    if (data->network_count == 0 || given->target_stats.count > 0) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(request->arena, observed, (*model)->count));
    *targets = observed;
    return tw_model_statistics(*model, view.ties, request->run, observed);
}

static tw_status write_terms(const tw_feasibility *check, tw_result *result)
{
    const tw_model *model = check->model;
    tw_table *table = NULL;
    const char **statuses = NULL;
    const char **meanings = NULL;
    TW_CHECK(TW_NEW(&result->arena, meanings, model->count));
    TW_CHECK(tw_result_add_table(result, "terms", model->count, &table));
    TW_CHECK(tw_table_copy_texts(table, "term", model->names));
    TW_CHECK(tw_table_copy_numbers(table, "target", TW_REAL, check->targets));
    TW_CHECK(tw_table_add_texts(table, "status", &statuses));
    TW_CHECK(tw_table_copy_numbers(table, "lower", TW_REAL, check->lower));
    TW_CHECK(tw_table_copy_numbers(table, "upper", TW_REAL, check->upper));
    for (size_t k = 0; k < model->count; k++) {
        const tw_term *term = &model->terms[model->term_of[k]];
        statuses[k] = tw_standing_name(check->standings[k]);
        meanings[k] = term->meanings[k - term->first];
    }
    return tw_table_copy_texts(table, "meaning", meanings);
}

static tw_status write_freedom(const tw_feasibility *check, tw_result *result)
{
    static const char *const families[] = {"mixing", "degree"};
    static const tw_heading headings[] = {
        {"cells", TW_INTEGER}, {"constraints", TW_INTEGER}, {"remaining", TW_INTEGER}};
    const tw_freedom rows[] = {check->mixing, check->degree};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "freedom", check->degree.cells > 0 ? 2 : 1, &table));
    TW_CHECK(tw_table_copy_texts(table, "family", families));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t row = 0; row < TW_COUNT(rows) && row < table->rows; row++) {
        tw_table_set_row(
            table, row,
            (double[]){rows[row].cells, rows[row].cells - rows[row].remaining, rows[row].remaining});
    }
    return TW_OK;
}

/* The gravest first. */
static tw_status add_notes(const tw_feasibility *check, tw_result *result)
{
    static const tw_standing order[] = {TW_INFEASIBLE, TW_IMPLIED, TW_FREE, TW_UNCHECKED};
    const tw_model *model = check->model;
    size_t notes = 0;
    for (size_t pass = 0; pass < TW_COUNT(order); pass++) {
        for (size_t k = 0; k < model->count; k++) {
            const tw_term *term = &model->terms[model->term_of[k]];
            const bool worth_words = order[pass] == TW_UNCHECKED ? k == term->first
                                     : order[pass] == TW_FREE    ? check->at_limit[k] && !term->offset
                                                                 : true;
            if (check->standings[k] != order[pass] || !worth_words || notes++ >= MOST_EXPLAINED) {
                continue;
            }
            tw_error words = {""};
            tw_feasibility_explain(check, k, &words);
            TW_CHECK(tw_result_add_note(result, "%s", words.message));
        }
    }
    return notes <= MOST_EXPLAINED
               ? TW_OK
               : tw_result_add_note(result, "The table shows the other %zu.", notes - MOST_EXPLAINED);
}

static tw_status check_targets(const tw_request *request, const tw_data *data, tw_result *result,
                               tw_error *err)
{
    const options *given = request->options;
    const tw_model *model = NULL;
    const tw_constraints *constraints = NULL;
    const double *targets = NULL;
    tw_feasibility check;
    TW_CHECK(read_model(request, data, &model, &targets, err));
    TW_CHECK(tw_ergm_require_fixed(model, err));
    TW_CHECK(tw_constraints_new(request->arena, &model->view, given->constraints, &constraints, err));
    if (targets == NULL || given->target_stats.count > 0) {
        TW_CHECK(tw_target_stats_match(request->arena, model, given->target_stats.items,
                                       given->target_stats.count, &targets, err));
    }
    TW_CHECK(tw_feasibility_targets(request->arena, model, targets, given->offset_coef.items,
                                    given->offset_coef.count, &targets, err));
    TW_CHECK(
        tw_feasibility_check(request->arena, model, constraints, targets, true, request->run, &check, err));
    TW_CHECK(tw_result_add_number(result, "feasible", TW_LOGICAL, check.feasible));
    TW_CHECK(tw_result_add_number(result, "nodes", TW_INTEGER, model->view.frame.size));
    TW_CHECK(tw_result_add_number(result, "classes", TW_INTEGER, (double)check.classes));
    TW_CHECK(
        tw_result_add_number(result, "max_degree", TW_INTEGER, check.cap >= 0 ? (double)check.cap : NAN));
    TW_CHECK(write_terms(&check, result));
    TW_CHECK(write_freedom(&check, result));
    return add_notes(&check, result);
}

static tw_status check_saom(const tw_request *request, const tw_data *data, tw_result *result, tw_error *err)
{
    const tw_saom *model = NULL;
    for (const tw_option *option = OPTIONS; option->name != NULL; option++) {
        if (option->offset < offsetof(options, saom) && tw_request_given(request, option->name)) {
            return tw_fail(err, TW_BAD_INPUT,
                           "%s does not apply to checking an actor-oriented model. Leave it out.",
                           tw_option_flag(option).text);
        }
    }
    const options *given = request->options;
    TW_CHECK(tw_request_saom(request, data, tw_request_formulas(request), &given->saom, &model, err));
    return tw_saom_check(request, model, result, err);
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const tw_data *data = NULL;
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &data, err));
    if (tw_request_is_saom(request, data, tw_request_formulas(request))) {
        return check_saom(request, data, result, err);
    }
    TW_CHECK(tw_request_no_saom(request, err));
    return check_targets(request, data, result, err);
}

static tw_status show(tw_arena *arena, const tw_result *result, const char **text)
{
    return tw_result_get_table(result, "rates") != NULL ? tw_show_result(arena, result, text)
                                                        : tw_show_target_check(arena, result, text);
}

const tw_command tw_check_command = {
    .name = "check",
    .arguments = "DATA FORMULA...",
    .fewest_arguments = 2,
    .most_arguments = 101,
    .summary = "Say, without fitting, whether a model's targets can be met and its terms told apart.",
    .doc =
        "The targets are --target-stats, or else those of the egocentric sample or network. The table terms "
        "has "
        "each one's range given those before it, and its status: free, implied, infeasible or unchecked. The "
        "table freedom counts the degrees of freedom that remain in mixing and, under a cap, in degrees. An "
        "impossible target is a finding, not an error: the value feasible is false, and the exit status 0.\n"
        "For actor-oriented formulas it gives what stats does, and says without fitting whether an effect is "
        "not identified or the waves are too far apart.",
    .example =
        "tiewise check sim.partners \"edges + degree(0:2)\" --constraints \"bd(maxout=3)\" --population 2000",
    .shared = TW_TAKES_DATA,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run,
    .show = show,
};
