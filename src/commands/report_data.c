/* The report's summary of the data: counts for the whole network only. */
#include <math.h>

#include "commands/report.h"
#include "data/describe.h"

static void add_row(tw_page_table *table, const char *name, double value, int decimals)
{
    if (!isnan(value)) {
        tw_page_cell(table, name);
        tw_page_number(table, value, decimals);
    }
}

static double first_of(const tw_table *table, const char *name)
{
    const tw_column *column = tw_table_find(table, name);
    return column != NULL ? column->numbers[0] : NAN;
}

/* `waves` is NULL for a fit without its data. */
static void write_counts(tw_text *page, const tw_saved_fit *saved, const tw_table *waves)
{
    static const char *const headings[] = {"Measure", "Value", NULL};
    const double density = first_of(waves, "density");
    tw_page_table table = tw_page_table_open(page, headings, 1U << 1);
    add_row(&table, "Nodes", tw_result_get_number(saved->result, "nodes"), 0);
    if (saved->model != NULL && saved->model->view.frame.first_mode > 0 &&
        isnan(tw_result_get_number(saved->result, "transitions"))) {
        add_row(&table, "Nodes in the first mode", saved->model->view.frame.first_mode, 0);
    }
    add_row(&table, "Ties", tw_result_get_number(saved->result, "ties"), 0);
    add_row(&table, "Pairs tied both ways", first_of(waves, "mutual"), 0);
    add_row(&table, "Density", density, density > 0 ? 2 - (int)floor(log10(density)) : 0);
    add_row(&table, "Mean degree", first_of(waves, "mean_degree"), 2);
    add_row(&table, "Nodes without a tie", first_of(waves, "isolates"), 0);
    add_row(&table, "Pairs with missing data", tw_result_get_number(saved->result, "missing"), 0);
    tw_page_table_close(&table);
}

static void write_kind(tw_text *page, const tw_saved_fit *saved)
{
    const char *network = tw_result_get_text(saved->result, "network");
    const double wave = tw_result_get_number(saved->result, "wave");
    const bool has_waves = wave > 1 || (saved->model != NULL && saved->model->view.network != NULL &&
                                        saved->model->view.network->wave_count > 1);
    const char *kind = tw_result_get_number(saved->result, "two_mode") == 1   ? "two-mode"
                       : tw_result_get_number(saved->result, "directed") == 1 ? "directed"
                                                                              : "undirected";
    const double groups = tw_result_get_number(saved->result, "group_count");
    const double transitions = tw_result_get_number(saved->result, "transitions");
    if (transitions > 0) {
        tw_page_element(
            page, "p",
            "The model is temporal: it is of %.0f transition%s, each of a wave given the one before it. "
            "The figures below are over all those later waves.",
            transitions, transitions == 1 ? "" : "s");
    }
    if (groups > 0) {
        tw_page_element(page, "p",
                        "The data are %.0f groups, taken as independent networks with the same coefficients.",
                        groups);
    }
    tw_page_element(page, "p", "The %s network “%s”%s%s.", kind, network != NULL ? network : "ties",
                    has_waves ? ", at wave " : "", has_waves ? tw_number_name(wave).text : "");
}

static void describe_targets(tw_text *page, const tw_saved_fit *saved, const tw_fit *shown)
{
    static const char *const headings[] = {"Statistic", "Target", NULL};
    const char *title = tw_result_get_text(saved->result, "title");
    const char *credit = tw_result_get_text(saved->result, "credit");
    const bool sampled = tw_is_survey_fit(saved);
    if (sampled) {
        tw_page_element(page, "p",
                        "%s%sAn egocentric sample of %.0f egos with %.0f alters gave the targets, and the "
                        "standard errors are design-based.",
                        title != NULL ? title : "", title != NULL ? ". " : "",
                        tw_result_get_number(saved->result, "egos"),
                        tw_result_get_number(saved->result, "alters"));
    }
    tw_page_element(page, "p", "No network was observed. The model was fitted to targets for %.0f nodes.",
                    tw_result_get_number(saved->result, "nodes"));
    tw_page_table table = tw_page_table_open(page, headings, 1U << 1);
    for (size_t k = 0; k < shown->count; k++) {
        add_row(&table, shown->names[k], shown->observed[k], 2);
    }
    tw_page_table_close(&table);
    if (sampled && credit != NULL) {
        tw_page_element(page, "p class=\"small\"", "Source: %s", credit);
    }
}

static tw_status describe_network(tw_text *page, const tw_saved_fit *saved)
{
    tw_status status = TW_OK;
    tw_result *summary = NULL;
    TW_TRY(tw_result_new("describe", &summary));
    TW_TRY(saved->model != NULL ? tw_describe_waves(&saved->model->view, 1, summary) : TW_OK);
    const char *title = tw_result_get_text(saved->result, "title");
    if (title != NULL) {
        tw_page_element(page, "p", "%s", title);
    }
    if (saved->kind == TW_OR_SAOM) {
        tw_report_panel(page, saved);
    } else {
        write_kind(page, saved);
        write_counts(page, saved, tw_result_get_table(summary, "waves"));
    }
    const char *credit = tw_result_get_text(saved->result, "credit");
    if (credit != NULL) {
        tw_page_element(page, "p class=\"small\"", "Source: %s", credit);
    }
done:
    tw_result_destroy(summary);
    return status;
}

/* Each network once, from a fit that holds its data if one does. */
tw_status tw_report_data(const tw_report *report)
{
    const tw_shown_fits *shown = report->shown;
    for (size_t f = 0; f < shown->count; f++) {
        tw_text users = {.arena = report->request->arena};
        const tw_saved_fit *fullest = &shown->saved[f];
        size_t count = 0;
        bool seen = false;
        for (size_t other = 0; other < shown->count; other++) {
            if (tw_same_network(&report->shown->saved[f], &report->shown->saved[other])) {
                seen |= other < f;
                fullest = fullest->result->data != NULL ? fullest : &shown->saved[other];
                tw_text_printf(&users, "%s%s", count++ > 0 ? ", " : "", shown->labels[other]);
            }
        }
        const char *heading = NULL;
        TW_CHECK(tw_text_finish(&users, &heading));
        if (!seen && count < shown->count) {
            tw_page_element(report->page, "h3", "%s", heading);
        }
        if (shown->fits[f].to_targets) {
            describe_targets(report->page, &shown->saved[f], &shown->fits[f]);
        } else if (!seen) {
            TW_CHECK(describe_network(report->page, fullest));
        }
    }
    return TW_OK;
}
