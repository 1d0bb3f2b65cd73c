#include <math.h>

#include "commands/interpret.h"
#include "report/importance.h"
#include "report/plots.h"
#include "report/text.h"
#include "saom/endowment.h"
#include "saom/importance.h"
#include "saom/lookup.h"
#include "saom/score_table.h"

enum { WIDEST_MATRIX = 6 };

/* As for the data. */
static const double LARGEST_VALUE = 1e12;

static const char *const SCORE_TABLES[] = {"selection", "influence"};
static const char *const THEIR_VARIABLES[] = {"selection_variable", "influence_variable"};

static tw_status refuse_strays(const tw_request *request, tw_error *err)
{
    const tw_interpret_options *given = request->options;
    const bool scores = given->selection != NULL || given->influence != NULL;
    const struct {
        const char *name, *flag;
        bool applies;
        const char *to;
    } uses[] = {
        {"values", "--values", scores, "--selection and --influence"},
        {"raw", "--raw", scores, "--selection and --influence"},
        {"mean_similarity", "--mean-similarity", scores, "--selection and --influence"},
        {"alters", "--alters", given->influence != NULL, "--influence"},
        {"network", "--network", scores || given->endowment, "--selection, --influence and --endowment"},
        {"period", "--period", scores || given->endowment, "--selection, --influence and --endowment"}};
    for (size_t k = 0; k < TW_COUNT(uses); k++) {
        if (!uses[k].applies && tw_request_given(request, uses[k].name)) {
            return tw_fail(err, TW_BAD_INPUT, "%s applies only to %s.", uses[k].flag, uses[k].to);
        }
    }
    return TW_OK;
}

static tw_status check_against_data(const tw_interpret_options *given, const tw_panel *panel, tw_error *err)
{
    tw_node actors = 0;
    for (size_t p = 0; p < panel->period_count; p++) {
        actors = panel->periods[p].actors > actors ? panel->periods[p].actors : actors;
    }
    if (given->network != NULL &&
        tw_panel_find(panel, given->network, TW_NETWORK_VARIABLE) == panel->variable_count) {
        return tw_fail(err, TW_BAD_INPUT, "--network: the fit's formulas name no network '%s'.",
                       given->network);
    }
    if ((size_t)given->period > panel->period_count) {
        return tw_fail(err, TW_BAD_INPUT, "--period can be at most %zu for this fit.", panel->period_count);
    }
    if (given->alters >= actors) {
        return tw_fail(err, TW_BAD_INPUT, "--alters can be at most %d for these data.", actors - 1);
    }
    bool sound = given->values.count <= TW_MOST_TABULATED;
    for (size_t k = 0; k < given->values.count; k++) {
        sound &= fabs(given->values.items[k]) <= LARGEST_VALUE &&
                 (k == 0 || given->values.items[k - 1] < given->values.items[k]);
    }
    return sound ? TW_OK
                 : tw_fail(err, TW_BAD_INPUT, "--values takes up to %d numbers, in rising order.",
                           TW_MOST_TABULATED);
}

tw_status tw_interpret_saom(const tw_request *request, const tw_saved_fit *saved, tw_result *result,
                            tw_error *err)
{
    const tw_interpret_options *given = request->options;
    TW_CHECK(refuse_strays(request, err));
    if (!tw_asks_for_saom_readings(given)) {
        return TW_OK;
    }
    if (saved->kind != TW_OR_SAOM) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--selection, --influence, --endowment and --importance are for actor-oriented fits.");
    }
    TW_CHECK(check_against_data(given, &saved->saom->panel, err));
    tw_score_table_request table = {
        .network = given->network,
        .values = given->values.items,
        .value_count = given->values.count,
        .period = (size_t)given->period,
        .raw = given->raw,
        .mean_similarity = tw_request_given(request, "mean_similarity") ? given->mean_similarity : NAN,
        .alters = (tw_node)given->alters,
        .level = given->level};
    for (int influence = 0; influence < 2; influence++) {
        table.influence = influence;
        table.variable = influence ? given->influence : given->selection;
        TW_CHECK(table.variable != NULL ? tw_saom_score_table(saved->saom, &saved->fit, &table, result, err)
                                        : TW_OK);
    }
    TW_CHECK(given->influence != NULL ? tw_result_add_number(result, "alters", TW_INTEGER, table.alters)
                                      : TW_OK);
    TW_CHECK(given->importance ? tw_saom_importance(saved->saom, &saved->fit, request->run, result) : TW_OK);
    return given->endowment ? tw_saom_endowment(saved->saom, &saved->fit, given->network, table.period,
                                                given->level, result, err)
                            : TW_OK;
}

static size_t list_panels(const tw_result *result, tw_score_panel panels[2])
{
    size_t count = 0;
    for (size_t k = 0; k < TW_COUNT(SCORE_TABLES); k++) {
        panels[count] = (tw_score_panel){tw_result_get_table(result, SCORE_TABLES[k]),
                                         tw_result_get_text(result, THEIR_VARIABLES[k]), k == 1};
        count += panels[count].table != NULL;
    }
    return count;
}

bool tw_has_saom_readings(const tw_result *result)
{
    tw_score_panel panels[2];
    return list_panels(result, panels) > 0 || tw_result_get_table(result, "endowment") != NULL ||
           tw_result_get_table(result, "importance") != NULL;
}

tw_status tw_plot_saom_readings(tw_figure *figure, const tw_result *result, tw_error *err)
{
    const double level = tw_result_get_number(result, "level");
    tw_score_panel panels[2];
    const size_t count = list_panels(result, panels);
    if (count > 0) {
        return tw_plot_scores(figure, panels, count, level);
    }
    if (tw_result_get_table(result, "importance") != NULL) {
        return tw_plot_importance(figure, result);
    }
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_table *table = tw_result_get_table(result, "endowment");
    tw_fit rows;
    TW_TRY(tw_fit_new(&arena, table->rows, tw_table_find(table, "transition")->texts, &rows));
    for (size_t k = 0; k < rows.count; k++) {
        const double error = tw_table_find(table, "std_error")->numbers[k];
        rows.estimates[k] = tw_table_find(table, "value")->numbers[k];
        rows.roles[k] = isnan(error) ? TW_OFFSET : TW_ESTIMATED;
        rows.covariance[k * rows.count + k] = error * error;
    }
    status = tw_plot_coefficients(figure, &rows, NULL, 1, level, err);
done:
    tw_arena_free(&arena);
    return status;
}

static tw_status name_score(tw_arena *arena, const tw_table *table, size_t k, const char *prefix,
                            const char **out)
{
    const tw_column *levels = tw_table_find(table, "alter_level");
    return tw_printf(arena, out, "%s %s", prefix,
                     levels != NULL && levels->texts[k] != NULL
                         ? levels->texts[k]
                         : tw_show_number(tw_table_find(table, "alter")->numbers[k]).text);
}

static tw_status show_matrix(tw_text *out, const tw_score_panel *panel, size_t count)
{
    const double *values = tw_table_find(panel->table, "value")->numbers;
    const double *errors = tw_table_find(panel->table, "std_error")->numbers;
    tw_shown_column columns[WIDEST_MATRIX + 2] = {{.name = "ego", .heading = ""}};
    tw_table *matrix = NULL;
    const char **cells = NULL;
    TW_CHECK(tw_table_new(out->arena, "matrix", count, &matrix));
    TW_CHECK(tw_table_add_texts(matrix, "ego", &cells));
    for (size_t ego = 0; ego < count; ego++) {
        TW_CHECK(name_score(out->arena, panel->table, ego, "ego", &cells[ego]));
    }
    for (size_t alter = 0; alter < count; alter++) {
        tw_shown_column *column = &columns[alter + 1];
        TW_CHECK(tw_printf(out->arena, &column->name, "%zu", alter));
        TW_CHECK(name_score(out->arena, panel->table, alter, panel->influence ? " alters" : " alter",
                            &column->heading));
        TW_CHECK(tw_table_add_texts(matrix, column->name, &cells));
        for (size_t ego = 0, cell = alter; ego < count; ego++, cell += count) {
            TW_CHECK(isnan(errors[cell])
                         ? tw_printf(out->arena, &cells[ego], "%7.4f", values[cell])
                         : tw_printf(out->arena, &cells[ego], "%5.2f (%.2f)", values[cell], errors[cell]));
        }
    }
    tw_show_table(out, matrix, columns);
    return TW_OK;
}

static tw_status show_scores(tw_text *out, const tw_result *result, const tw_score_panel *panel)
{
    const size_t count = (size_t)round(sqrt((double)panel->table->rows));
    const double alters = tw_result_get_number(result, "alters");
    tw_show_gap(out);
    if (panel->influence) {
        tw_show_paragraph(
            out,
            "Influence on %s: how attractive each score is to an ego with %.0f alter%s of a given "
            "score, with standard errors. Compare the scores for one kind of alter: ego tends to move "
            "towards the more attractive one, and a difference is a log odds ratio.",
            panel->variable, alters, alters > 1 ? "s" : "");
    } else {
        tw_show_paragraph(
            out,
            "Selection on %s: what the scores of ego and alter add to the attractiveness of a tie, "
            "with standard errors. Compare the alters for one ego: a difference is a log odds ratio.",
            panel->variable);
    }
    tw_show_gap(out);
    if (count <= WIDEST_MATRIX) {
        return show_matrix(out, panel, count);
    }
    tw_show_table(out, panel->table, NULL);
    return TW_OK;
}

tw_status tw_show_saom_readings(tw_text *out, const tw_result *result)
{
    static const tw_shown_column columns[] = {
        {.name = "transition"}, {"value", NULL, 3, NULL}, {"std_error", "std. error", 3, ""},
        {"lower", NULL, 3, ""}, {"upper", NULL, 3, ""},   {0}};
    tw_score_panel panels[2];
    for (size_t k = 0, count = list_panels(result, panels); k < count; k++) {
        TW_CHECK(show_scores(out, result, &panels[k]));
    }
    if (tw_result_get_table(result, "endowment") != NULL) {
        tw_show_gap(out);
        tw_show_paragraph(
            out, "What each change to a tie is worth to ego, against changing nothing, by the effects "
                 "of density and reciprocity alone.");
        tw_show_gap(out);
        tw_show_table(out, tw_result_get_table(result, "endowment"), columns);
        tw_show_gap(out);
        tw_show_paragraph(out, "%s", tw_result_get_text(result, "endowment_reading"));
    }
    return tw_result_get_table(result, "importance") != NULL ? tw_show_importance(out, result) : TW_OK;
}
