#include <math.h>
#include <string.h>

#include "commands/fit_checks.h"
#include "commands/fit_list.h"
#include "commands/interpret.h"
#include "ego/survey.h"
#include "ergm/marginal.h"
#include "infer/caveat.h"
#include "infer/hypothesis.h"
#include "report/plots.h"
#include "report/text.h"
#include "saom/panel.h"

tw_status tw_saved_fit_interpret(const tw_request *request, const tw_saved_fit *saved, double level,
                                 tw_result *result, tw_error *err)
{
    const tw_fit *fit = &saved->fit;
    TW_CHECK(tw_result_add_number(result, "level", TW_REAL, level));
    TW_CHECK(tw_wald_intervals(fit, level, result));
    TW_CHECK(tw_note_if_mple(fit, result));
    TW_CHECK(tw_note_caveats(fit, NULL, result));
    TW_CHECK(fit->is_nonlinear != NULL
                 ? tw_result_add_note(
                       result, "A decay, or a parameter of Curve, shapes other effects, so it has no odds "
                               "ratio or marginal effect. A weight is read at the estimated decay.")
                 : TW_OK);
    for (size_t k = 0; k < fit->count; k++) {
        if (fit->roles[k] == TW_AT_BOUND) {
            TW_CHECK(tw_result_add_note(
                result, "'%s' is as %s as it can be, so its coefficient is infinite and has no interval.",
                fit->names[k], fit->estimates[k] < 0 ? "small" : "large"));
        }
    }
    if (tw_fit_parameters(fit) < fit->count) {
        TW_CHECK(
            tw_result_add_note(result, "An offset was fixed, not estimated, so it has no interval or test."));
    }
    if (tw_fit_count(fit, TW_TESTED) > 0) {
        TW_CHECK(tw_result_add_note(result, "An effect in test() was held at 0, so it has no interval."));
    }
    if (saved->kind == TW_OR_SAOM) {
        return TW_OK;
    }
    if (saved->model == NULL) {
        return tw_result_add_note(result,
                                  "Marginal effects need the data, and this fit was saved with --no-data.");
    }
    if (fit->to_targets && saved->model->reach != TW_READS_NO_TIES) {
        return tw_result_add_note(result,
                                  "Marginal effects need an observed network, and this is a fit to targets.");
    }
    if (saved->survey != NULL && saved->model->view.frame.size < saved->survey->population) {
        return tw_result_add_note(result, "Marginal effects are left out for so large a population.");
    }
    return tw_marginal_effects(saved->model, fit, request->run, result, err);
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const tw_interpret_options *given = request->options;
    const double level = given->level;
    const bool tabulates = tw_asks_for_saom_readings(given);
    if (!(level > 0 && level < 1)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--level must lie between 0 and 1, not %s. A 95%% interval is --level 0.95.",
                       tw_number_name(level).text);
    }
    tw_status status = TW_OK;
    tw_saved_fit saved = {0};
    TW_TRY(tw_saved_fit_open(request, request->arguments.items[0],
                             TW_NEEDS_CONVERGED | TW_OR_SAOM | TW_ONLY_READS |
                                 (tabulates ? TW_NEEDS_DATA : TW_WANTS_DATA),
                             &saved, err));
    TW_TRY(tw_result_add_text(result, "method", tw_method_name(saved.fit.method)));
    TW_TRY(tw_interpret_saom(request, &saved, result, err));
    TW_TRY(tw_saved_fit_interpret(request, &saved, level, result, err));
    if (request->figure != NULL) {
        TW_TRY(tabulates ? tw_plot_saom_readings(request->figure, result, err)
                         : tw_plot_coefficients(request->figure, &saved.fit, NULL, 1, level, err));
    }
done:
    tw_saved_fit_close(&saved);
    return status;
}

static void show_part(tw_text *out, const tw_table *table, const tw_shown_column *columns)
{
    tw_show_gap(out);
    tw_show_table(out, table, columns);
    tw_show_gap(out);
}

static tw_status show(tw_arena *arena, const tw_result *result, const char **text)
{
    static const tw_shown_column intervals[] = {
        {.name = "term"},
        {.name = "estimate"},
        {.name = "odds_ratio", .heading = "odds ratio", .missing = ""},
        {.name = "lower", .missing = ""},
        {.name = "upper", .missing = ""},
        {0}};
    static const tw_shown_column effects[] = {
        {.name = "term"},   {"ame", "effect", 0, ""}, {"std_error", "std. error", 0, ""},
        {"z", NULL, 2, ""}, {"p", NULL, 0, ""},       {0}};
    tw_text out = {.arena = arena};
    const tw_digits percent = tw_number_name(100 * tw_result_get_number(result, "level"));
    const bool of_actors = strcmp(tw_result_get_text(result, "method"), tw_method_name(TW_MOMENTS)) == 0;
    if (tw_has_saom_readings(result)) {
        TW_CHECK(tw_show_saom_readings(&out, result));
        tw_show_notes(&out, result);
        return tw_text_finish(&out, text);
    }
    tw_show_paragraph(&out, "Coefficients, with %s%% intervals: what is added to the log-odds of %s.",
                      percent.text,
                      of_actors ? "one of an actor's options against another, for each unit more that it "
                                  "adds to the actor's statistic"
                                : "a tie for each unit that the tie adds to the statistic, with the rest of "
                                  "the network held fixed");
    show_part(&out, tw_result_get_table(result, "intervals"), intervals);
    tw_show_paragraph(&out,
                      "Odds ratios, with %s%% intervals: what each such unit multiplies %s by. A ratio of 1 "
                      "is no effect.%s",
                      percent.text, of_actors ? "those odds" : "the odds of the tie",
                      of_actors ? " For a rate effect it multiplies how often the actor gets to choose."
                                : "");
    show_part(&out, tw_result_get_table(result, "odds_ratios"), intervals);
    if (tw_result_get_table(result, "marginal_effects") != NULL) {
        tw_show_paragraph(
            &out,
            "Average marginal effects: how fast the probability of a tie rises with such a unit, on average "
            "over all dyads. The average probability is %.3g.",
            tw_result_get_number(result, "mean_probability"));
        tw_show_gap(&out);
        tw_show_table(&out, tw_result_get_table(result, "marginal_effects"), effects);
    }
    tw_show_notes(&out, result);
    return tw_text_finish(&out, text);
}

static const tw_option options[] = {
    {TW_FIELD(tw_interpret_options, level), .type = TW_OPTION_REAL, .value = "P", .initial = "0.95",
     .doc = "The intervals' confidence level, between 0 and 1."},
    {TW_FIELD(tw_interpret_options, selection), .type = TW_OPTION_STRING, .value = "VARIABLE",
     .doc = "Tabulate how attractive a tie is, by ego's and alter's score on a covariate or behaviour."},
    {TW_FIELD(tw_interpret_options, influence), .type = TW_OPTION_STRING, .value = "BEHAVIOR",
     .doc = "Tabulate how attractive each score is to ego, by the score of ego's alters."},
    {TW_FIELD(tw_interpret_options, endowment), .type = TW_OPTION_FLAG,
     .doc = "Tabulate what making and breaking a tie is worth, reciprocated or not."},
    {TW_FIELD(tw_interpret_options, importance), .type = TW_OPTION_FLAG,
     .doc = "Tabulate each effect's relative importance for the actors' choices, in each period."},
    {TW_FIELD(tw_interpret_options, network), .type = TW_OPTION_STRING, .value = "NAME",
     .doc =
         "The network that the selection, influence and endowment tables are about, if the fit has several."},
    {TW_FIELD(tw_interpret_options, values), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "The scores to tabulate. By default the whole numbers in the variable's range."},
    {TW_FIELD(tw_interpret_options, raw), .type = TW_OPTION_FLAG,
     .doc = "Do not centre the scores, as older papers did not. This shifts the table."},
    {TW_FIELD(tw_interpret_options, mean_similarity), .type = TW_OPTION_REAL, .value = "MEAN", .most = 1,
     .doc = "Centre similarity on this, not on the data's mean."},
    {TW_FIELD(tw_interpret_options, alters), .type = TW_OPTION_INTEGER, .value = "N", .initial = "1",
     .least = 1, .most = 1000,
     .doc = "How many alters ego has in the influence table. It matters for totals, such as totSim."},
    {TW_FIELD(tw_interpret_options, period), .type = TW_OPTION_INTEGER, .value = "K", .least = 1,
     .most = TW_MOST_PERIODS,
     .doc = "Use that period's dummies and its group's centring, not the mean over the periods."},
    {0},
};

const tw_command tw_interpret_command = {
    .name = "interpret",
    .arguments = "FIT",
    .fewest_arguments = 1,
    .most_arguments = 1,
    .summary = "Give a fit's intervals, odds ratios, marginal effects, and selection and influence tables.",
    .doc = "The tables intervals and odds_ratios hold Wald intervals. In marginal_effects, an effect is the "
           "coefficient "
           "times the mean of p(1 - p) over all dyads, where p is a tie's probability given the rest of the "
           "observed "
           "network. Its standard error is by the delta method, and allows for p moving with the "
           "coefficients.\nAn actor-oriented fit has no marginal effects, but the tables selection, "
           "influence, endowment, and importance with certainty, if they are asked for.",
    .example = "tiewise interpret fit.json --level 0.9",
    .plot = "the selection, influence, importance or endowment table if one is asked for, or else the "
            "coefficients",
    .options = options,
    .options_size = sizeof(tw_interpret_options),
    .run = run,
    .show = show,
};
