#include <math.h>
#include <string.h>

#include "commands/checkpoint.h"
#include "commands/saom_options.h"
#include "commands/saved_fit.h"
#include "report/plots.h"
#include "report/saom_text.h"
#include "saom/tests.h"

typedef struct {
    const char *conditional;
    tw_reals offset_coef, fixed_rates;
    tw_saom_options saom;
    const char *start;
    double time_limit, mc_error, max_t_ratio;
} options;

#define FIELD(member) TW_FIELD(options, member)
static const tw_option OPTIONS[] = {
    {FIELD(conditional), .type = TW_OPTION_STRING, .value = "VARIABLE",
     .doc = "Run each period until this variable has changed as much as observed; none runs it for a set "
            "time. By "
            "default a lone dependent variable is conditioned on, unless actors join or leave."},
    {FIELD(offset_coef), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "The coefficients of the offset() effects, in order."},
    {FIELD(fixed_rates), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "Basic rates to hold, by variable and then period, with NA for those to estimate. The fit is "
            "then unconditional."},
    TW_SAOM_OPTIONS(options),
    {FIELD(start), .type = TW_OPTION_STRING, .value = "FIT",
     .doc = "Start from a saved fit's coefficients and rates, matched by name. New effects start at 0."},
    {FIELD(time_limit), .type = TW_OPTION_REAL, .value = "SECONDS", .least = 0.001, .most = 1e9,
     .doc = "Stop after this long. A fit that has not converged by then is exit 3."},
    {FIELD(mc_error), .type = TW_OPTION_REAL, .value = "SHARE", .initial = "0.05", .least = 0.002,
     .most = 0.3, .doc = "The largest Monte Carlo error of a coefficient, in standard errors."},
    {FIELD(max_t_ratio), .type = TW_OPTION_REAL, .value = "T", .initial = "0.1", .least = 0.005, .most = 0.3,
     .doc = "Converged means every t-ratio under this, on at least 10/T^2 fresh runs."},
    {0},
};

static void match_rates(const tw_panel *panel, const tw_table *saved, double *rates)
{
    const tw_column *variables = tw_table_find(saved, "variable");
    const tw_column *periods = tw_table_find(saved, "period");
    const tw_column *estimates = tw_table_find(saved, "estimate");
    if (variables == NULL || periods == NULL || estimates == NULL || variables->type != TW_TEXT ||
        periods->type == TW_TEXT || estimates->type == TW_TEXT) {
        return;
    }
    for (size_t row = 0; row < saved->rows; row++) {
        const double period = periods->numbers[row];
        for (size_t v = 0; v < panel->dependents && period >= 1 && period <= (double)panel->period_count;
             v++) {
            if (variables->texts[row] != NULL &&
                strcmp(variables->texts[row], panel->variables[v].name) == 0) {
                rates[((size_t)period - 1) * panel->dependents + v] = estimates->numbers[row];
            }
        }
    }
}

static tw_status read_start(const tw_request *request, const tw_saom *model, const char *path,
                            tw_saom_settings *settings, tw_error *err)
{
    tw_status status = TW_OK;
    tw_saved_fit saved = {0};
    double *rates = NULL;
    TW_TRY(TW_NEW(request->arena, rates, model->panel.period_count * model->panel.dependents));
    TW_TRY(tw_saved_fit_open(request, path, TW_OR_SAOM, &saved, err));
    TW_TRY(tw_saved_fit_start(request, &saved, model->names, model->count, &settings->start, err));
    match_rates(&model->panel, tw_result_get_table(saved.result, "rates"), rates);
    settings->start_rates = rates;
done:
    tw_saved_fit_close(&saved);
    return status;
}

static tw_status fix_rates(const tw_request *request, const tw_saom *model, tw_saom_settings *settings,
                           tw_error *err)
{
    const options *given = request->options;
    if (given->conditional != NULL && settings->conditional != TW_UNCONDITIONAL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "A conditional fit takes its time from the data, so its rates cannot be fixed. Leave "
                       "out --conditional.");
    }
    settings->conditional = TW_UNCONDITIONAL;
    return tw_saom_read_rates(request->arena, &model->panel, given->fixed_rates, true, &settings->fixed_rates,
                              err);
}

static tw_status begin_checkpoint(const tw_request *request, const tw_saom *model, tw_saom_settings *settings,
                                  tw_error *err)
{
    const tw_checkpoint_terms terms = {model->names, model->count, settings->start, "rates",
                                       model->panel.period_count * model->panel.dependents};
    const double *restart = NULL;
    TW_CHECK(tw_checkpoint_begin(request, terms, &restart, err));
    if (restart != NULL) {
        settings->start = restart;
        settings->start_rates = restart + model->count;
    }
    return TW_OK;
}

static tw_status run_saom(const tw_request *request, tw_result *result, tw_error *err)
{
    const options *given = request->options;
    tw_saom_settings settings = {.offsets = given->offset_coef.items,
                                 .offset_count = given->offset_coef.count,
                                 .precision = {.mc_error = given->mc_error, .t_ratio = given->max_t_ratio}};
    const tw_data *data = NULL;
    const tw_saom *model = NULL;
    tw_saom_fit fit = {0};
    tw_run_limit_time(request->run, given->time_limit > 0 ? given->time_limit : INFINITY);
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &data, err));
    TW_CHECK(tw_request_saom(request, data, tw_request_formulas(request), &given->saom, &model, err));
    TW_CHECK(tw_saom_conditioning(model, given->conditional, &settings.conditional, err));
    TW_CHECK(given->fixed_rates.count > 0 ? fix_rates(request, model, &settings, err) : TW_OK);
    TW_CHECK(given->start != NULL ? read_start(request, model, given->start, &settings, err) : TW_OK);
    TW_CHECK(begin_checkpoint(request, model, &settings, err));
    const tw_status status = tw_saom_estimate(request->arena, model, &settings, request->run, &fit, err);
    if (status != TW_OK && (status != TW_NO_ESTIMATE || fit.rates == NULL)) {
        return status;
    }
    TW_CHECK(tw_saom_fit_write(model, &fit, result));
    TW_CHECK(tw_saom_describe(request, model, result));
    TW_CHECK(status == TW_OK ? TW_OK : tw_result_add_note(result, "%s", err->message));
    TW_CHECK(tw_saom_add_notes(model, result));
    TW_CHECK(status);
    TW_CHECK(tw_saom_score_tests(model, &fit, request->run, result, err));
    return request->figure != NULL ? tw_plot_coefficients(request->figure, &fit.effects, NULL, 1, 0.95, err)
                                   : TW_OK;
}

const tw_command tw_saom_command = {
    .name = "saom",
    .arguments = "DATA FORMULA...",
    .fewest_arguments = 2,
    .most_arguments = 1 + TW_MOST_DEPENDENTS,
    .summary = "Fit a stochastic actor-oriented model (SIENA) to two or more waves.",
    .doc =
        "Takes one formula for each dependent network or behaviour, with RSiena's short names. The method of "
        "moments runs until it has converged and needs no reruns. An effect that diverges or is not "
        "identified "
        "is exit 3.\n"
        "The result has the tables coefficients, rates and, for test() effects, score_tests; and the values "
        "converged and max_convergence. Save it with --out for the commands that check, interpret and report "
        "a fit.",
    .example = "tiewise saom samplk \"liking ~ density + recip + transTrip\" --seed 1",
    .plot = "the coefficients, with 95% intervals",
    .shared = TW_TAKES_DATA | TW_TAKES_SEED | TW_FITS | TW_TAKES_EACH,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run_saom,
    .show = tw_show_saom_fit,
};
