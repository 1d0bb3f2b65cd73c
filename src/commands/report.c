#include "commands/report.h"
#include "commands/revised_forms.h"
#include "commands/saom_withdrawn.h"

#include <string.h>
#include <strings.h>

#include "commands/netsim.h"
#include "infer/caveat.h"
#include "saom/model.h"

enum { MOST_PLOTTED_COEFFICIENTS = 200 };

typedef struct {
    tw_strings names;
    const char *title;
    int64_t nsim, digits;
    bool no_gof;
} report_options;

#define FIELD(member) TW_FIELD(report_options, member)
static const tw_option options[] = {
    {FIELD(names), .type = TW_OPTION_STRINGS, .value = "LIST",
     .doc = "A name for each fit. By default, Model 1, Model 2 and so on."},
    {FIELD(title), .type = TW_OPTION_STRING, .value = "TEXT", .initial = "Network model report",
     .doc = "The report's title."},
    {FIELD(digits), .type = TW_OPTION_INTEGER, .value = "N", .initial = "2", .most = 15,
     .doc = "Decimals in the table of coefficients."},
    {FIELD(nsim), .type = TW_OPTION_INTEGER, .value = "N", .least = 20, .most = 100000,
     .doc = "Simulations from each fit for its goodness of fit. By default 100, or 1000 for an "
            "actor-oriented one."},
    {FIELD(no_gof), .type = TW_OPTION_FLAG,
     .doc = "Skip goodness of fit, which is slow on very large networks."},
    {0},
};

static const char *saved_text(const tw_report *report, size_t f, const char *name)
{
    const char *text = tw_result_get_text(report->shown->saved[f].result, name);
    return text != NULL ? text : "";
}

void tw_report_fit_heading(const tw_report *report, size_t f)
{
    if (report->shown->count > 1) {
        tw_page_element(report->page, "h3", "%s", report->shown->labels[f]);
    }
}

bool tw_report_has(const tw_report *report, bool actor_oriented)
{
    bool found = false;
    for (size_t f = 0; f < report->shown->count; f++) {
        found |= (report->shown->saved[f].kind == TW_OR_SAOM) == actor_oriented;
    }
    return found;
}

static void describe_actor_oriented(const tw_report *report, size_t f)
{
    const tw_saved_fit *saved = &report->shown->saved[f];
    const char *conditional = saved_text(report, f, "conditional");
    const char *withdrawn = tw_withdrawn_effect(saved->result);
    tw_report_fit_heading(report, f);
    if (withdrawn != NULL) {
        tw_page_element(report->page, "p class=\"notice\"", TW_WITHDRAWN_NOTICE, withdrawn);
    }
    for (size_t v = 0; saved->saom != NULL && v < saved->saom->spec.formula_count; v++) {
        tw_page_element(report->page, "pre", "%s", saved->saom->spec.formulas[v]);
    }
    if (saved->saom == NULL) {
        tw_page_element(report->page, "pre", "%s", saved_text(report, f, "formula"));
    }
    tw_page_element(
        report->page, "p", "A stochastic actor-oriented model, fitted by the method of moments, %s%s.",
        conditional[0] == '\0' ? "unconditionally" : "conditional on the observed change in ", conditional);
    if (saved->saom == NULL) {
        tw_page_element(
            report->page, "p class=\"notice\"",
            "This fit was saved without its data (--no-data). So its goodness of fit, its selection and "
            "influence figures, the words for what each effect counts and the data summary are left out.");
    }
}

static void describe_model(const tw_report *report, size_t f)
{
    static const char *const methods[] = {
        [TW_EXACT_MLE] = "Exact maximum likelihood",
        [TW_MONTE_CARLO_MLE] = "Monte Carlo maximum likelihood",
        [TW_MPLE] = "Maximum pseudo-likelihood (MPLE)",
        [TW_MOMENTS] = "The method of moments",
        [TW_CONTRASTIVE] = "Contrastive divergence",
    };
    const tw_shown_fits *shown = report->shown;
    const tw_hidden_terms *withheld = &shown->node_terms[f];
    tw_text *page = report->page;
    tw_report_fit_heading(report, f);
    tw_page_element(page, "pre", "%s",
                    withheld->formula_names_nodes ? "(The formula is left out, since it may name nodes.)"
                                                  : saved_text(report, f, "formula"));
    if (*saved_text(report, f, "constraints") != '\0') {
        tw_page_element(page, "pre", "Constraints: %s", saved_text(report, f, "constraints"));
    }
    tw_page_element(page, "p", "%s.", methods[shown->fits[f].method]);
    if (shown->fits[f].method == TW_MPLE) {
        tw_page_element(
            page, "p class=\"notice\"",
            "Pseudo-likelihood ignores the dependence among ties. Its standard errors are usually too "
            "small, and so are the intervals and p-values that rest on them.");
    }
    const char *caveats[TW_MOST_CAVEATS];
    const size_t caveat_count = tw_fit_caveats(&shown->fits[f], caveats);
    for (size_t c = 0; c < caveat_count; c++) {
        tw_page_element(page, "p class=\"notice\"", "%s", caveats[c]);
    }
    if (withheld->hidden_count > 0) {
        tw_page_element(
            page, "p class=\"notice\"",
            "This report holds no node-level data, so it leaves out the coefficients of single nodes "
            "(%zu). They are part of the model, and the others are adjusted for them.",
            withheld->hidden_count);
    }
    const char *revised = tw_revised_notice(shown->saved[f].result);
    if (revised != NULL) {
        tw_page_element(page, "p class=\"notice\"", "What needs this fit's data is left out. %s", revised);
    } else if (shown->saved[f].model == NULL) {
        tw_page_element(
            page, "p class=\"notice\"",
            "This fit was saved without its data (--no-data). So its goodness of fit, its marginal "
            "effects, the words for what each term counts and part of the data summary are left out.");
    }
}

static tw_status write_models(const tw_report *report)
{
    for (size_t f = 0; f < report->shown->count; f++) {
        (report->shown->saved[f].kind == TW_OR_SAOM ? describe_actor_oriented : describe_model)(report, f);
    }
    return TW_OK;
}

static tw_status draw_coefficients(const tw_report *report)
{
    const tw_shown_fits *shown = report->shown;
    tw_status status = TW_OK;
    tw_figure *figure = NULL;
    TW_TRY(tw_figure_new(&figure));
    TW_TRY(tw_shown_fits_plot(report->request->arena, shown, figure, report->err));
    tw_page_figure(
        report->page, figure,
        "Each coefficient is in the units of its own statistic, so a larger one need not matter more.");
done:
    tw_figure_free(figure);
    return status;
}

static tw_status write_coefficients(const tw_report *report)
{
    const tw_shown_fits *shown = report->shown;
    const report_options *given = report->request->options;
    const tw_model_table table = {
        shown->columns, shown->count, (int)given->digits, {0.001, 0.01, 0.05}, 3, NULL};
    TW_CHECK(tw_model_table_write(&table, TW_TABLE_PAGE, report->page));
    bool same_data = true;
    size_t most = 0;
    for (size_t f = 0; f < shown->count; f++) {
        same_data &= tw_same_network(&report->shown->saved[0], &report->shown->saved[f]) &&
                     tw_same_constraints(&shown->saved[0], &shown->saved[f]);
        const size_t plotted = shown->saved[f].fit.count - shown->node_terms[f].hidden_count;
        most = plotted > most ? plotted : most;
    }
    if (!same_data && tw_report_has(report, false)) {
        tw_page_element(report->page, "p class=\"notice\"",
                        "These fits are not all of one network under the same constraints. AIC, BIC and "
                        "log-likelihood compare only fits of "
                        "the same network, and coefficients depend on a network's size.");
    }
    return most > 0 && most <= MOST_PLOTTED_COEFFICIENTS ? draw_coefficients(report) : TW_OK;
}

static tw_status write_commands(const tw_report *report)
{
    const tw_request *request = report->request;
    const tw_shown_fits *shown = report->shown;
    const char *line = NULL;
    tw_page_element(report->page, "p",
                    "With the same data and version these commands give the same results, on any number of "
                    "threads. Files are named without their folders.");
    for (size_t f = 0; f < shown->count; f++) {
        const double seed = tw_result_get_number(shown->saved[f].result, "seed");
        tw_text command = {.arena = request->arena};
        tw_text_printf(&command, "%s --out ", saved_text(report, f, "command"));
        tw_shell_add_word(&command, shown->saved[f].path);
        TW_CHECK(tw_text_finish(&command, &line));
        TW_CHECK(tw_shown_command(request->arena, line, saved_text(report, f, "formula"),
                                  shown->node_terms[f].formula_names_nodes, &line));
        tw_page_element(report->page, "p class=\"small\"", "%s: tiewise %s, seed %.0f", shown->labels[f],
                        saved_text(report, f, "version"), seed);
        tw_page_element(report->page, "pre", "%s", line);
    }
    TW_CHECK(tw_shown_command(request->arena, request->command_line, NULL, false, &line));
    tw_page_element(report->page, "p class=\"small\"", "This report: tiewise %s, seed %llu", TW_VERSION,
                    (unsigned long long)request->run->seed);
    tw_page_element(report->page, "pre", "%s > report.html", line);
    return TW_OK;
}

static tw_status write_page(const tw_report *report, const char *title)
{
    static const struct {
        const char *id, *heading;
        tw_status (*write)(const tw_report *report);
    } sections[] = {
        {"data", "Data", tw_report_data},
        {"models", "Model", write_models},
        {"coefficients", "Coefficients", write_coefficients},
        {"readings", "What they mean", tw_report_readings},
        {"convergence", "Convergence", tw_report_convergence},
        {"gof", "Goodness of fit", tw_report_gof},
        {"reproduce", "Reproducing this", write_commands},
    };
    tw_text *page = report->page;
    tw_page_open(page, title);
    tw_text_add(page, "<nav>\n");
    for (size_t s = 0; s < TW_COUNT(sections); s++) {
        tw_text_printf(page, "<a href=\"#%s\">%s</a>\n", sections[s].id, sections[s].heading);
    }
    tw_text_add(page, "</nav>\n");
    for (size_t s = 0; s < TW_COUNT(sections); s++) {
        tw_text_printf(page, "<section id=\"%s\">\n<h2>%s</h2>\n", sections[s].id, sections[s].heading);
        TW_CHECK(sections[s].write(report));
        tw_text_add(page, "</section>\n");
    }
    tw_page_close(page);
    return TW_OK;
}

static tw_status check_ending(const char *path, tw_error *err)
{
    const char *ending = path != NULL ? strrchr(path, '.') : NULL;
    if (ending == NULL || strchr(ending, '/') != NULL || strcasecmp(ending, ".html") == 0 ||
        strcasecmp(ending, ".htm") == 0) {
        return TW_OK;
    }
    return tw_fail(err, TW_BAD_INPUT,
                   "A report is a web page, so end '%s' in .html. A browser can print it to PDF.", path);
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const report_options *given = request->options;
    tw_status status = TW_OK;
    tw_shown_fits shown = {0};
    tw_text page = {.arena = request->arena};
    const tw_report report = {request, &shown, !given->no_gof, given->nsim, &page, err};
    const char *document = NULL;
    TW_TRY(check_ending(request->out, err));
    TW_TRY(tw_report_epidemic(request, given->title, result, err));
    if (result->document != NULL) {
        goto done;
    }
    TW_TRY(tw_shown_fits_open(request, given->names, false, TW_OR_SAOM, &shown, err));
    TW_TRY(write_page(&report, given->title));
    TW_TRY(tw_text_finish(&page, &document));
    TW_TRY(tw_printf(&result->arena, &result->document, "%s", document));
    TW_TRY(tw_result_add_text(result, "file", request->out));
    status = tw_shown_fits_write(&shown, result);
done:
    tw_shown_fits_close(&shown);
    return status;
}

static tw_status show(tw_arena *arena, const tw_result *result, const char **text)
{
    tw_text line = {.arena = arena};
    const char *file = tw_result_get_text(result, "file");
    tw_text_add(&line, "Wrote ");
    tw_add_escaped(&line, TW_AS_PLAIN, file != NULL ? file : "the report");
    tw_text_add(&line, ". It holds no node-level data.\n");
    return tw_text_finish(&line, text);
}

const tw_command tw_report_command = {
    .name = "report",
    .arguments = "FIT...",
    .fewest_arguments = 1,
    .most_arguments = TW_MOST_SHOWN_FITS,
    .summary = "Write one web page that presents and checks fits.",
    .doc =
        "The page has the data summary, the coefficients and what they mean, convergence, goodness of fit, "
        "and "
        "the commands that reproduce it. It holds no node-level data and loads nothing from outside. --out "
        "saves it; otherwise it is printed.\n"
        "The result has the tables fits and coefficients, as that of table does. Given a result of "
        "netsim instead, the page presents that epidemic.",
    .example = "tiewise report fit.json --out report.html",
    .shared = TW_TAKES_SEED | TW_SAVES_DOCUMENT,
    .options = options,
    .options_size = sizeof(report_options),
    .run = run,
    .show = show,
};
