/* The report's sections on convergence and goodness of fit. */
#include <math.h>

#include "commands/fit_checks.h"
#include "commands/report.h"
#include "commands/revised_forms.h"
#include "commands/saom_withdrawn.h"
#include "report/plots.h"

enum { MOST_TRACES = 20 };

/* A log-likelihood with no more error than this is exact. */
static const double ROUNDING = 1e-9;

/* It judges every coefficient, and may name one. */
static tw_status write_verdict(const tw_report *report, size_t f)
{
    tw_arena *arena = report->request->arena;
    tw_fit fit = report->shown->whole[f];
    const char **names = NULL;
    const char *verdict = NULL;
    TW_CHECK(TW_NEW(arena, names, fit.count));
    for (size_t k = 0; k < fit.count; k++) {
        names[k] = report->shown->node_terms[f].hidden[k] ? "a term of one node" : fit.names[k];
    }
    fit.names = names;
    TW_CHECK(tw_saved_fit_verdict(arena, &report->shown->saved[f], &fit, &verdict));
    tw_page_element(report->page, "p", "%s", verdict);
    return TW_OK;
}

static void write_mixing(tw_text *page, const tw_fit *fit)
{
    static const char *const headings[] = {
        "Term", "t-ratio", "Effective draws", "R-hat", "Geweke z", "Monte Carlo error", NULL};
    tw_page_table table = tw_page_table_open(page, headings, ~1U);
    for (size_t k = 0; k < fit->count; k++) {
        if (fit->roles[k] == TW_ESTIMATED) {
            tw_page_cell(&table, fit->names[k]);
            tw_page_number(&table, fit->t_ratios[k], 3);
            tw_page_number(&table, floor(fit->mixing[k].ess), 0);
            tw_page_number(&table, fit->mixing[k].rhat, 3);
            tw_page_number(&table, fit->mixing[k].geweke, 2);
            tw_page_number(&table, fit->mc_errors[k], 4);
        }
    }
    tw_page_table_close(&table);
}

static void write_t_ratios(tw_text *page, const tw_fit *fit)
{
    static const char *const headings[] = {"Term", "t-ratio", "Monte Carlo error", NULL};
    tw_page_table table = tw_page_table_open(page, headings, ~1U);
    for (size_t k = 0; k < fit->count; k++) {
        if (fit->roles[k] == TW_ESTIMATED && !isnan(fit->t_ratios[k])) {
            tw_page_cell(&table, fit->names[k]);
            tw_page_number(&table, fit->t_ratios[k], 3);
            tw_page_number(&table, fit->mc_errors[k], 4);
        }
    }
    tw_page_table_close(&table);
}

static tw_status draw_traces(const tw_report *report, const tw_fit *fit)
{
    tw_arena *arena = report->request->arena;
    bool *dropped = NULL;
    size_t estimated = 0;
    tw_fit drawn;
    TW_CHECK(TW_NEW(arena, dropped, fit->count));
    for (size_t k = 0; k < fit->count; k++) {
        dropped[k] = fit->roles[k] != TW_ESTIMATED || ++estimated > MOST_TRACES;
    }
    TW_CHECK(tw_fit_without(arena, fit, dropped, &drawn));
    if (drawn.count == 0 || drawn.trace.draws == 0) {
        return TW_OK;
    }
    tw_status status = TW_OK;
    tw_figure *figure = NULL;
    TW_TRY(tw_figure_new(&figure));
    TW_TRY(tw_plot_trace(figure, &drawn, report->err));
    tw_page_figure(
        report->page, figure,
        "Statistics of networks simulated at the estimate. They should scatter around the observed "
        "value, alike in every chain and without a trend.");
    if (estimated > MOST_TRACES) {
        tw_page_element(report->page, "p class=\"small\"",
                        "These are the first %d of %zu statistics; tiewise diagnose --plot draws all.",
                        MOST_TRACES, estimated);
    }
done:
    tw_figure_free(figure);
    return status;
}

tw_status tw_report_convergence(const tw_report *report)
{
    for (size_t f = 0; f < report->shown->count; f++) {
        const tw_fit *fit = &report->shown->fits[f];
        tw_report_fit_heading(report, f);
        TW_CHECK(write_verdict(report, f));
        if (fit->method == TW_MONTE_CARLO_MLE && fit->count > 0) {
            write_mixing(report->page, fit);
            TW_CHECK(draw_traces(report, fit));
        }
        if (report->shown->saved[f].kind == TW_OR_SAOM) {
            write_t_ratios(report->page, fit);
        }
        if (fit->loglik_mc_error > ROUNDING) {
            tw_page_element(report->page, "p class=\"small\"",
                            "The log-likelihood has a Monte Carlo error of %.2g, and AIC and BIC twice that.",
                            fit->loglik_mc_error);
        }
    }
    return TW_OK;
}

/* Tests come by fit, and are shown by statistic, so that fits stand side by side. */
static size_t test_at(const tw_table *tests, size_t fit_count, size_t place)
{
    return place % fit_count * (tests->rows / fit_count) + place / fit_count;
}

static size_t count_strays(const tw_table *gof, size_t fit, size_t fit_count, const tw_table *tests,
                           size_t test)
{
    const size_t block = gof->rows / fit_count;
    const double *p = tw_table_find(gof, "p")->numbers;
    size_t strays = 0;
    for (size_t row = fit * block; row < (fit + 1) * block; row++) {
        strays += p[row] < 0.05 && tw_gof_same_statistic(gof, row, tests, test);
    }
    return strays;
}

static tw_status write_tests(const tw_report *report, const tw_result *outcome, size_t fit_count)
{
    const tw_table *gof = tw_result_get_table(outcome, "gof");
    const tw_table *tests = tw_result_get_table(outcome, "tests");
    static const char *const headings[] = {"Statistic", "Model", "Bins missed", "p", "Joint test", NULL};
    tw_page_table table = tw_page_table_open(report->page, headings, 3U << 2);
    for (size_t place = 0; place < tests->rows; place++) {
        const size_t row = test_at(tests, fit_count, place);
        const char *heading = "";
        TW_CHECK(place % fit_count == 0 ? tw_gof_heading(report->request->arena, tests, row, &heading)
                                        : TW_OK);
        const double p = tw_table_find(tests, "p")->numbers[row];
        const bool fitted = tw_table_find(tests, "fitted")->numbers[row] == 1;
        tw_page_cell(&table, heading);
        tw_page_cell(&table, tw_table_find(tests, "fit")->texts[row]);
        tw_page_number(&table, (double)count_strays(gof, place % fit_count, fit_count, tests, row), 0);
        tw_page_number(&table, fitted ? NAN : p, p < 0.001 ? 4 : 3);
        tw_page_cell(&table, tw_gof_reading(p, tw_result_get_number(outcome, "nsim"), fitted));
    }
    tw_page_table_close(&table);
    tw_page_element(report->page, "p class=\"small\"", "From %.0f simulations%s.",
                    tw_result_get_number(outcome, "nsim"), fit_count > 1 ? " of each model" : "");
    return TW_OK;
}

static tw_status draw_panel(const tw_report *report, const tw_result *outcome, size_t test)
{
    tw_status status = TW_OK;
    tw_figure *figure = NULL;
    TW_TRY(tw_figure_new(&figure));
    TW_TRY(tw_plot_gof_panel(figure, tw_result_get_table(outcome, "gof"),
                             tw_result_get_table(outcome, "tests"), test, report->err));
    tw_page_figure(report->page, figure, NULL);
done:
    tw_figure_free(figure);
    return status;
}

/* Fits of one network. Writes nothing if they cannot be simulated. */
static tw_status compare(const tw_report *report, const tw_saved_fit *fits, const char *const *labels,
                         size_t count)
{
    const tw_gof_options options = {.nsim = report->nsim};
    tw_status status = TW_OK;
    tw_result *outcome = NULL;
    TW_TRY(tw_result_new("gof", &outcome));
    TW_TRY(tw_saved_fits_gof(report->request, fits, labels, count, &options, outcome, report->err));
    const tw_table *tests = tw_result_get_table(outcome, "tests");
    TW_TRY(write_tests(report, outcome, count));
    for (size_t n = 0; n < outcome->note_count; n++) {
        tw_page_element(report->page, "p class=\"small\"", "%s", outcome->notes[n]);
    }
    tw_text_add(report->page, "<div class=\"panels\">\n");
    for (size_t place = 0; place < tests->rows; place++) {
        TW_TRY(draw_panel(report, outcome, test_at(tests, count, place)));
    }
    tw_text_add(report->page, "</div>\n");
done:
    tw_result_destroy(outcome);
    return status;
}

/* One fit that cannot be simulated does not take the others with it. */
static tw_status compare_if_possible(const tw_report *report, const tw_saved_fit *fits,
                                     const char *const *labels, size_t count)
{
    tw_status status = compare(report, fits, labels, count);
    if (status != TW_NO_ESTIMATE && status != TW_BAD_INPUT) {
        return status;
    }
    for (size_t f = 0; f < count; f++) {
        status = count > 1 ? compare(report, &fits[f], &labels[f], 1) : status;
        if (status != TW_NO_ESTIMATE && status != TW_BAD_INPUT) {
            TW_CHECK(status);
            continue;
        }
        /* The cause may name files or nodes, so it goes to the user and not into the page. */
        tw_run_message(report->request->run, "%s has no goodness of fit. %s", labels[f],
                       report->err->message);
        tw_page_element(
            report->page, "p class=\"notice\"",
            "%s has no goodness of fit: networks could not be simulated from it%s. tiewise gof gives "
            "the cause.",
            labels[f], status == TW_NO_ESTIMATE ? ", which suggests that the model is degenerate" : "");
    }
    return TW_OK;
}

static void introduce_gof(const tw_report *report)
{
    tw_page_element(
        report->page, "p",
        "The data are set beside simulations from the model. The orange points "
        "are observed. A box holds the middle half of the simulated values, with their median, and its "
        "whiskers hold 95%%; a dashed line stands for a run of empty bins.");
    tw_page_element(
        report->page, "p",
        "A bin is missed if its own p is below 0.05, as up to one in twenty will be by chance. The p "
        "shown is from a Mahalanobis test of all the bins together. A small one means that the model "
        "misses that feature. A large one does not prove the model right, so look at the figures too.");
}

static const char *obstacle_to_gof(const tw_saved_fit *saved)
{
    if (saved->fit.to_targets && !tw_is_survey_fit(saved)) {
        return "was fitted to targets, not to an observed network";
    }
    if (tw_withdrawn_effect(saved->result) != NULL || tw_revised_notice(saved->result) != NULL) {
        return "must be refitted";
    }
    if (saved->result->data == NULL) {
        return "was saved without its data";
    }
    return NULL;
}

tw_status tw_report_gof(const tw_report *report)
{
    const tw_shown_fits *shown = report->shown;
    if (!report->with_gof) {
        tw_page_element(report->page, "p class=\"notice\"", "Goodness of fit was not assessed (--no-gof).");
        return TW_OK;
    }
    tw_saved_fit *fits = NULL;
    const char **labels = NULL;
    bool *compared = NULL;
    bool introduced = false;
    TW_CHECK(TW_NEW(report->request->arena, fits, shown->count));
    TW_CHECK(TW_NEW(report->request->arena, labels, shown->count));
    TW_CHECK(TW_NEW(report->request->arena, compared, shown->count));
    for (size_t first = 0; first < shown->count; first++) {
        const char *obstacle = obstacle_to_gof(&shown->saved[first]);
        if (obstacle != NULL) {
            tw_page_element(report->page, "p class=\"notice\"", "%s has no goodness of fit, because it %s.",
                            shown->labels[first], obstacle);
            continue;
        }
        size_t count = 0;
        for (size_t f = first; f < shown->count; f++) {
            if (!compared[f] && obstacle_to_gof(&shown->saved[f]) == NULL &&
                tw_same_network(&report->shown->saved[first], &report->shown->saved[f])) {
                compared[f] = true;
                fits[count] = shown->saved[f];
                labels[count++] = shown->labels[f];
            }
        }
        if (count > 0 && !introduced) {
            introduce_gof(report);
            introduced = true;
        }
        TW_CHECK(count > 0 ? compare_if_possible(report, fits, labels, count) : TW_OK);
    }
    return TW_OK;
}
