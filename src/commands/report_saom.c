/* An actor-oriented fit's coefficients in plain words. Every figure comes from the command interpret. */
#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "commands/interpret.h"
#include "commands/report.h"
#include "commands/saom_options.h"
#include "report/importance.h"
#include "report/text.h"
#include "saom/endowment.h"
#include "saom/importance.h"
#include "saom/lookup.h"
#include "saom/score_table.h"
#include "table/cells.h"

/* What a positive and a negative coefficient mean, for the effects that most models have. */
static const char *gist_of(const tw_effect *effect, bool positive)
{
    static const struct {
        const char *names, *positive, *negative;
    } gists[] = {
        {" recip ", "actors tend to return ties", "actors tend not to return ties"},
        {" transTrip transTies gwespFF transMedTrip ",
         "actors favour ties that close a triangle, as to a friend's friend",
         "actors avoid ties that close a triangle"},
        {" cycle3 ", "actors favour ties that close a cycle", "actors avoid cycles, as in a hierarchy"},
        {" nbrDist2 ", "actors keep others at two steps' distance", "actors close their two-step paths"},
        {" inPop inPopSqrt ", "those who are named often attract more ties",
         "those who are named often attract fewer ties"},
        {" outAct outActSqrt ", "those who name many go on to name more",
         "those who name many go on to name fewer"},
        {" egoX ", "actors with higher scores name more others",
         "actors with higher scores name fewer others"},
        {" altX ", "actors with higher scores are named more", "actors with higher scores are named less"},
        {" simX sameX egoXaltX ", "actors select others who are like them",
         "actors select others who are unlike them"},
        {" avSim totSim avAlt totAlt ",
         "actors tend towards the scores of those they name, which is influence",
         "actors tend away from the scores of those they name"},
        {" quad ", "scores reinforce themselves, towards the extremes", "scores are drawn towards one level"},
        {" effFrom ", "actors who are higher on the covariate tend to higher scores",
         "actors who are higher on the covariate tend to lower scores"},
    };
    const char *name = effect->factors->type->name;
    for (size_t g = 0; g < TW_COUNT(gists); g++) {
        for (const char *at = strstr(gists[g].names, name); at != NULL; at = strstr(at + 1, name)) {
            if (at[-1] == ' ' && at[strlen(name)] == ' ') {
                return positive ? gists[g].positive : gists[g].negative;
            }
        }
    }
    return NULL;
}

/* Goes on from "Each unit that". `effect` is NULL for a fit without its data. */
static const char *unit_of(const tw_effect *effect)
{
    if (effect == NULL) {
        return "an actor gains of this multiplies the odds of the choice, or for a rate effect the rate,";
    }
    const bool of_ties = effect->factors->type->kind == TW_NETWORK_EFFECT;
    switch (effect->function) {
    case TW_EVALUATION:
        return "a choice adds to this multiplies its odds";
    case TW_ENDOWMENT:
        return of_ties ? "dropping a tie would take from this divides the odds of dropping it"
                       : "a step down would take from this divides the odds of that step";
    case TW_CREATION:
        return of_ties ? "a new tie would add to this multiplies the odds of making it"
                       : "a step up would add to this multiplies the odds of that step";
    default:
        return "an actor has of this multiplies how often the actor gets to choose";
    }
}

/* A unit of similarity spans the whole scale, so its odds ratio overstates what any one choice does. */
static void read_one_point(tw_text *text, const tw_panel *panel, const tw_effect_factor *factor, double ratio)
{
    const char *name = factor->type->name;
    if (strcmp(name, "simX") != 0 && strcmp(name, "avSim") != 0 && strcmp(name, "totSim") != 0) {
        return;
    }
    const tw_centring scale =
        tw_panel_range(panel, factor->type->kind == TW_NETWORK_EFFECT ? factor->first : factor->own);
    const double range = scale.highest - scale.lowest;
    if (panel->group_count == 1 && range > 1 && isfinite(ratio) && ratio > 0) {
        tw_text_printf(
            text,
            " A unit is the whole range of %s points; being one point closer multiplies the odds by %s.",
            tw_show_number(range).text, tw_show_ratio(pow(ratio, 1 / range)).text);
    }
}

static void read_estimate(tw_text *text, const tw_saom *model, const tw_effect *effect,
                          const double ratios[3])
{
    const bool plain = effect != NULL && effect->function == TW_EVALUATION && effect->factor_count == 1 &&
                       effect->periods == NULL;
    const char *name = plain ? effect->factors->type->name : "";
    const char *gist = plain ? gist_of(effect, ratios[0] > 1) : NULL;
    tw_text_printf(text, "Each unit that %s by %s (95%% interval %s to %s), all else equal.", unit_of(effect),
                   tw_show_ratio(ratios[0]).text, tw_show_ratio(ratios[1]).text,
                   tw_show_ratio(ratios[2]).text);
    if (plain) {
        read_one_point(text, &model->panel, effect->factors, ratios[0]);
    }
    if (strcmp(name, "density") == 0 || strcmp(name, "linear") == 0) {
        tw_text_add(text,
                    " This is the baseline, which the other effects add to, and it is seldom read alone.");
    } else if (ratios[1] <= 1 && ratios[2] >= 1) {
        tw_text_add(text, " The interval includes 1, so the data do not settle the direction.");
    } else if (gist != NULL) {
        tw_text_printf(text, " Given the other effects, %s.", gist);
    }
}

static void read_tested(tw_text *text, const tw_result *saved, const char *name)
{
    const tw_table *tests = tw_result_get_table(saved, "score_tests");
    const char *const *terms = tw_table_texts(tests, "term");
    const double *z = tw_table_numbers(tests, "one_sided");
    tw_text_add(text, "Held at 0, not estimated.");
    for (size_t row = 0; terms != NULL && z != NULL && row < tests->rows; row++) {
        if (terms[row] != NULL && strcmp(terms[row], name) == 0 && isfinite(z[row])) {
            const double p = tw_two_sided_p(z[row]);
            tw_text_printf(text, " Its score-type test has z = %.2f, p %s%s: %s.", z[row],
                           p < 0.0001 ? "" : "= ", tw_show_p(p).text,
                           p >= 0.05    ? "no clear sign that the model needs it"
                           : z[row] > 0 ? "the data have more of this than the model expects"
                                        : "the data have less of this than the model expects");
        }
    }
}

static tw_status read_effect(tw_text *page, const tw_saved_fit *saved, const tw_table *odds, size_t k)
{
    const tw_effect *effect = saved->saom != NULL ? &saved->saom->effects[k] : NULL;
    const double ratios[] = {tw_table_find(odds, "odds_ratio")->numbers[k],
                             tw_table_find(odds, "lower")->numbers[k],
                             tw_table_find(odds, "upper")->numbers[k]};
    tw_text text = {.arena = page->arena};
    const char *words = NULL;
    tw_text_printf(&text, "%s%s", effect != NULL ? effect->meaning : "", effect != NULL ? " " : "");
    if (saved->fit.roles[k] == TW_ESTIMATED) {
        read_estimate(&text, saved->saom, effect, ratios);
    } else if (saved->fit.roles[k] == TW_TESTED) {
        read_tested(&text, saved->result, saved->fit.names[k]);
    } else {
        tw_text_printf(&text, "Fixed at %s, not estimated, so it has no interval or test.",
                       tw_number_name(saved->fit.estimates[k]).text);
    }
    TW_CHECK(tw_text_finish(&text, &words));
    tw_page_element(page, "dt", "%s", saved->fit.names[k]);
    tw_page_element(page, "dd", "%s", words);
    return TW_OK;
}

/* The table may be NULL. */
static bool varies_with_alter(const tw_table *table)
{
    bool varies = false;
    for (size_t row = 1; table != NULL && row < table->rows; row++) {
        const double *egos = tw_table_find(table, "ego")->numbers;
        const double *values = tw_table_find(table, "value")->numbers;
        varies |= egos[row] == egos[row - 1] && values[row] != values[row - 1];
    }
    return varies;
}

/* Draws nothing unless the behaviour is selected on in that network, or influenced through it. */
static tw_status draw_behavior(const tw_report *report, const tw_saved_fit *saved, const char *name,
                               const char *network)
{
    tw_status status = TW_OK;
    tw_result *tables = NULL;
    tw_figure *figure = NULL;
    tw_text caption = {.arena = report->request->arena};
    const char *words = NULL;
    TW_TRY(tw_result_new("interpret", &tables));
    TW_TRY(tw_result_add_number(tables, "level", TW_REAL, 0.95));
    for (int influence = 0; influence < 2; influence++) {
        const tw_score_table_request wanted = {.influence = influence,
                                               .variable = name,
                                               .network = network,
                                               .mean_similarity = NAN,
                                               .alters = 1,
                                               .level = 0.95};
        status = tw_saom_score_table(saved->saom, &saved->fit, &wanted, tables, report->err);
        TW_TRY(status == TW_BAD_INPUT ? TW_OK : status);
    }
    if (varies_with_alter(tw_result_get_table(tables, "selection")) ||
        varies_with_alter(tw_result_get_table(tables, "influence"))) {
        tw_text_add(&caption, "Compare the points along a line: a difference in height is a log odds ratio.");
        for (size_t n = 0; n < tables->note_count; n++) {
            tw_text_printf(&caption, " %s", tables->notes[n]);
        }
        TW_TRY(tw_text_finish(&caption, &words));
        TW_TRY(tw_figure_new(&figure));
        TW_TRY(tw_plot_saom_readings(figure, tables, report->err));
        tw_page_figure(report->page, figure, words);
    }
done:
    tw_figure_free(figure);
    tw_result_destroy(tables);
    return status;
}

static void write_endowment(const tw_report *report, const tw_result *outcome, const char *network)
{
    static const char *const headings[] = {"Change", "Worth to the actor", "Standard error", NULL};

    const tw_table *rows = tw_result_get_table(outcome, "endowment");
    tw_page_element(report->page, "p", "Ties of “%s”. %s", network,
                    tw_result_get_text(outcome, "endowment_reading"));
    tw_page_table table = tw_page_table_open(report->page, headings, ~1U);
    for (size_t row = 0; row < rows->rows; row++) {
        tw_page_cell(&table, tw_table_find(rows, "transition")->texts[row]);
        tw_page_number(&table, tw_table_find(rows, "value")->numbers[row], 2);
        tw_page_number(&table, tw_table_find(rows, "std_error")->numbers[row], 2);
    }
    tw_page_table_close(&table);
}

static tw_status read_network(const tw_report *report, const tw_saved_fit *saved, size_t network)
{
    const tw_panel *panel = &saved->saom->panel;
    const char *name = panel->variables[network].name;
    tw_status status = TW_OK;
    tw_result *outcome = NULL;
    for (const tw_variable *v = panel->variables; v < panel->variables + panel->dependents; v++) {
        TW_TRY(v->kind == TW_SCORE_VARIABLE ? draw_behavior(report, saved, v->name, name) : TW_OK);
    }
    if (network < panel->dependents && tw_saom_has_endowment(saved->saom, network)) {
        TW_TRY(tw_result_new("interpret", &outcome));
        TW_TRY(tw_saom_endowment(saved->saom, &saved->fit, name, 0, 0.95, outcome, report->err));
        write_endowment(report, outcome, name);
    }
done:
    tw_result_destroy(outcome);
    return status;
}

tw_status tw_report_saom_readings(const tw_report *report, const tw_saved_fit *saved, tw_result *outcome)
{
    tw_text_add(report->page, "<dl>\n");
    for (size_t k = 0; k < saved->fit.count; k++) {
        TW_CHECK(read_effect(report->page, saved, tw_result_get_table(outcome, "odds_ratios"), k));
    }
    tw_text_add(report->page, "</dl>\n");
    if (saved->saom == NULL) {
        return TW_OK;
    }
    const tw_panel *panel = &saved->saom->panel;
    const size_t known = outcome->note_count;
    TW_CHECK(tw_saom_importance(saved->saom, &saved->fit, report->request->run, outcome));
    TW_CHECK(tw_result_get_table(outcome, "importance")->rows > panel->period_count
                 ? tw_page_importance(report->page, outcome)
                 : TW_OK);
    TW_CHECK(tw_saom_add_notes(saved->saom, outcome));
    for (size_t n = known; n < outcome->note_count; n++) {
        tw_page_element(report->page, "p class=\"small\"", "%s", outcome->notes[n]);
    }
    for (size_t v = 0; v < panel->variable_count; v++) {
        TW_CHECK(panel->variables[v].kind == TW_NETWORK_VARIABLE ? read_network(report, saved, v) : TW_OK);
    }
    return TW_OK;
}
