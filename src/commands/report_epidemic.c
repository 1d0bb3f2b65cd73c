/* The report on a result of netsim. It never reads the table transmissions, which holds node ids. */
#include <math.h>
#include <string.h>

#include "commands/fit_file.h"
#include "commands/netsim.h"
#include "commands/shown_fits.h"
#include "io/held.h"
#include "report/page.h"
#include "report/plot_epidemic.h"
#include "report/plot_tracks.h"
#include "table/cells.h"

enum { MOST_COLUMNS = 8, MOST_ROWS = 500, MOST_TRACKS = 12, TO_SUIT = -1 };

typedef struct {
    const tw_request *request;
    const tw_result *saved;
    double percent; /* the coverage of bands and intervals */
    tw_text *page;
    tw_error *err;
} report;

/* A list of these ends with {0}. */
typedef struct {
    const char *name, *heading;
    int decimals;
} column;

static const char *text_of(const report *self, const char *name)
{
    const char *text = tw_result_get_text(self->saved, name);
    return text != NULL ? text : "";
}

static void write_cell(tw_page_table *table, const tw_column *cells, size_t row, int decimals)
{
    if (cells->type == TW_TEXT) {
        tw_page_cell(table, cells->texts[row] != NULL ? cells->texts[row] : "–");
        return;
    }
    if (cells->type == TW_LOGICAL) {
        tw_page_cell(table, cells->numbers[row] == 1 ? "yes" : cells->numbers[row] == 0 ? "no" : "–");
        return;
    }
    const double size = fabs(cells->numbers[row]);
    tw_page_number(table, cells->numbers[row], decimals != TO_SUIT ? decimals : size < 1 && size > 0 ? 4 : 1);
}

/* Columns that are absent or empty are left out, as is the scenario if there is only one. */
static void write_table(const report *self, const char *name, const column *wanted)
{
    const tw_table *table = tw_result_get_table(self->saved, name);
    const bool one_scenario = !(tw_result_get_number(self->saved, "scenarios") > 1);
    const char *headings[MOST_COLUMNS + 1] = {0};
    const column *shown[MOST_COLUMNS];
    unsigned numeric = 0;
    size_t count = 0;
    for (; wanted->name != NULL; wanted++) {
        const tw_column *cells = tw_table_find(table, wanted->name);
        bool filled = false;
        for (size_t row = 0; cells != NULL && row < table->rows; row++) {
            filled |= !tw_cell_is_missing(cells, row);
        }
        if (filled && !(one_scenario && strcmp(wanted->name, "scenario") == 0)) {
            numeric |= (unsigned)(cells->type != TW_TEXT) << count;
            headings[count] = wanted->heading;
            shown[count++] = wanted;
        }
    }
    if (count == 0) {
        return;
    }
    tw_page_table out = tw_page_table_open(self->page, headings, numeric);
    for (size_t row = 0; row < table->rows && row < MOST_ROWS; row++) {
        for (size_t c = 0; c < count; c++) {
            write_cell(&out, tw_table_find(table, shown[c]->name), row, shown[c]->decimals);
        }
    }
    tw_page_table_close(&out);
    if (table->rows > MOST_ROWS) {
        tw_page_element(self->page, "p class=\"small\"",
                        "These are the first %d of the %zu rows of the table %s.", MOST_ROWS, table->rows,
                        name);
    }
}

static tw_status write_course(const report *self)
{
    tw_status status = TW_OK;
    tw_figure *figure = NULL;
    const double runs = tw_result_get_number(self->saved, "nsim");
    tw_page_element(self->page, "p",
                    "%s among %.0f people, to time %.0f, with %.0f run%s%s. Time %.0f is the initial state.",
                    text_of(self, "model"), tw_result_get_number(self->saved, "nodes"),
                    tw_result_get_number(self->saved, "nsteps"), runs, runs == 1 ? "" : "s",
                    tw_result_get_number(self->saved, "scenarios") > 1 ? " of each scenario" : "",
                    tw_epi_first_time(self->saved));
    for (size_t k = 0; k < self->saved->note_count; k++) {
        tw_page_element(self->page, "p class=\"notice\"", "%s", self->saved->notes[k]);
    }
    TW_TRY(tw_figure_new(&figure));
    TW_TRY(tw_plot_epidemic(figure, self->saved, NULL, 0, self->err));
    tw_page_figure(
        self->page, figure,
        "Lines are means over the runs. The spread of the runs comes from chance and from any random "
        "parameters; it leaves out the sampling error of the data behind the network.");
done:
    tw_figure_free(figure);
    return status;
}

static tw_status write_averted(const report *self)
{
    static const column MEANS[] = {{"scenario", "Scenario", 0}, {"averted", "Averted", 1},
                                   {"lower", "From", 1},        {"upper", "To", 1},
                                   {"percent", "Percent", 1},   {"percent_lower", "From", 1},
                                   {"percent_upper", "To", 1},  {0}};
    static const column RUNS[] = {{"scenario", "Scenario", 0},
                                  {"run_lower", "Runs from", 1},
                                  {"run_upper", "To", 1},
                                  {"variance_ratio", "Variance ratio", 1},
                                  {0}};
    tw_page_element(
        self->page, "p",
        "New infections under '%s', less those under each other scenario. The %g%% intervals are for the "
        "mean, and narrow as runs are added.",
        text_of(self, "baseline"), self->percent);
    write_table(self, "averted", MEANS);
    tw_page_element(
        self->page, "p",
        "Run k of every scenario uses the same random numbers. Below are the middle %g%% of the differences "
        "within such pairs, and how many times as many independent runs would give the same precision.",
        self->percent);
    write_table(self, "averted", RUNS);
    return TW_OK;
}

static tw_status write_totals(const report *self)
{
    static const column COLUMNS[] = {{"scenario", "Scenario", 0},
                                     {"measure", "Measure", 0},
                                     {"mean", "Mean", TO_SUIT},
                                     {"run_lower", "Runs from", TO_SUIT},
                                     {"run_upper", "To", TO_SUIT},
                                     {"difference", "Against baseline", TO_SUIT},
                                     {"difference_lower", "From", TO_SUIT},
                                     {"difference_upper", "To", TO_SUIT},
                                     {0}};
    tw_page_element(
        self->page, "p",
        "Each run's infections, its highest and last share of infectious people, and the sum of each flow, "
        "with the middle %g%% of the runs.%s",
        self->percent,
        tw_result_get_number(self->saved, "two_groups") == 1
            ? " Flows with plain names are of group 1, and those that end in .g2 of group 2."
            : "");
    write_table(self, "totals", COLUMNS);
    return TW_OK;
}

static tw_status write_model(const report *self)
{
    static const column RULES[] = {
        {"flow", "Flow", 0}, {"change", "Change", 0}, {"rate", "At each step", 0}, {0}};
    static const column PARAMETERS[] = {{"parameter", "Parameter", 0},
                                        {"value", "Value", 0},
                                        {"scenario", "In scenario", 0},
                                        {"at", "From time", 0},
                                        {0}};
    write_table(self, "rules", RULES);
    write_table(self, "parameters", PARAMETERS);
    return TW_OK;
}

/* The first statistics of the first scenario. */
static tw_status read_tracks(const report *self, size_t series, tw_track *tracks, size_t *count)
{
    static const char *const NAMES[] = {"time", "mean", "min", "max", "target"};
    const tw_table *table = tw_result_get_table(self->saved, "network");
    const char *const *layers = tw_table_texts(table, "layer");
    const char *const *terms = tw_table_texts(table, "term");
    const double *cells[TW_COUNT(NAMES)];
    bool whole = layers != NULL && terms != NULL && series > 0 && table->rows >= series;
    for (size_t c = 0; c < TW_COUNT(NAMES); c++) {
        cells[c] = tw_table_numbers(table, NAMES[c]);
        whole &= cells[c] != NULL;
    }
    const size_t times = whole ? table->rows / series : 0;
    const size_t stride = times / TW_MOST_TRACK_POINTS + 1;
    const double statistics =
        whole ? (double)series / fmax(1, tw_result_get_number(self->saved, "scenarios")) : 0;
    for (*count = 0; *count < MOST_TRACKS && (double)*count < statistics; ++*count) {
        const size_t first = *count * times;
        tw_track *track = &tracks[*count];
        *track = (tw_track){.target = cells[4][first]};
        TW_CHECK(tw_printf(self->request->arena, &track->title, "%s: %s",
                           layers[first] != NULL ? layers[first] : "",
                           terms[first] != NULL ? terms[first] : ""));
        TW_CHECK(TW_NEW(self->request->arena, track->points, times));
        for (size_t row = first; row < first + times; row += stride) {
            track->points[track->count++] =
                (tw_track_point){cells[0][row], cells[1][row], cells[2][row], cells[3][row]};
        }
    }
    return TW_OK;
}

static tw_status write_drift(const report *self)
{
    static const column COLUMNS[] = {{"scenario", "Scenario", 0}, {"layer", "Layer", 0},
                                     {"term", "Statistic", 0},    {"target", "Target", TO_SUIT},
                                     {"mean", "Mean", TO_SUIT},   {"pct_diff", "Percent off", 1},
                                     {"drifts", "Drifts", 0},     {0}};
    const tw_table *drift = tw_result_get_table(self->saved, "drift");
    tw_status status = TW_OK;
    tw_figure *figure = NULL;
    tw_track tracks[MOST_TRACKS];
    size_t count = 0;
    if (drift == NULL) {
        return TW_OK;
    }
    tw_page_element(
        self->page, "p",
        "The layers' statistics in the later half of the runs, scaled to the population at the start. "
        "One drifts if it is over 5%% from its target, and further than chance would put it.");
    write_table(self, "drift", COLUMNS);
    TW_TRY(read_tracks(self, drift->rows, tracks, &count));
    if (count > 0) {
        TW_TRY(tw_figure_new(&figure));
        TW_TRY(tw_plot_tracks(figure, tracks, count, "Time step",
                              tw_result_get_number(self->saved, "nsim") > 1));
        tw_page_figure(self->page, figure,
                       "Statistics over time, in the first scenario if there are several.");
    }
done:
    tw_figure_free(figure);
    return status;
}

static tw_status write_network(const report *self)
{
    static const column COLUMNS[] = {{"name", "Layer", 0},
                                     {"formula", "Formation", 0},
                                     {"constraints", "Constraints", 0},
                                     {"duration", "Mean duration", 0},
                                     {"departure_rate", "Departure rate", TO_SUIT},
                                     {0}};
    if (text_of(self, "title")[0] != '\0') {
        tw_page_element(self->page, "p", "%s", text_of(self, "title"));
    }
    if (tw_result_get_number(self->saved, "observed") == 1) {
        tw_page_element(self->page, "p", "The ties are observed, and the same in every run.");
    } else {
        tw_page_element(self->page, "p", "Each run simulates its own ties, from these models.");
        write_table(self, "layers", COLUMNS);
        TW_CHECK(write_drift(self));
    }
    if (text_of(self, "credit")[0] != '\0') {
        tw_page_element(self->page, "p class=\"small\"", "%s", text_of(self, "credit"));
    }
    return TW_OK;
}

static tw_status write_commands(const report *self)
{
    const tw_table *layers = tw_result_get_table(self->saved, "layers");
    const char *const *commands = tw_table_texts(layers, "command");
    const char *const *formulas = tw_table_texts(layers, "formula");
    const char *line = NULL;
    tw_page_element(
        self->page, "p",
        "With the same files and tiewise %s, these commands give the same results on any number of "
        "threads. Files are named without their folders.",
        text_of(self, "version"));
    for (size_t l = 0; commands != NULL && formulas != NULL && l < layers->rows; l++) {
        if (commands[l] != NULL) {
            TW_CHECK(tw_shown_command(self->request->arena, commands[l], formulas[l], false, &line));
            tw_page_element(self->page, "p class=\"small\"", "Layer %zu, saved with --out", l + 1);
            tw_page_element(self->page, "pre", "%s", line);
        }
    }
    TW_CHECK(tw_shown_command(self->request->arena, text_of(self, "command"), NULL, false, &line));
    tw_page_element(self->page, "p class=\"small\"", "The epidemic");
    tw_page_element(self->page, "pre", "%s", line);
    return TW_OK;
}

static tw_status write_page(const report *self, const char *title)
{
    static const struct {
        const char *heading;
        tw_status (*write)(const report *self);
    } PARTS[] = {{"Over time", write_course}, {"Infections averted", write_averted},
                 {"Totals", write_totals},    {"Disease model", write_model},
                 {"Network", write_network},  {"Reproducing this", write_commands}};
    tw_page_open(self->page, title);
    for (size_t k = 0; k < TW_COUNT(PARTS); k++) {
        if (PARTS[k].write != write_averted || tw_result_get_table(self->saved, "averted") != NULL) {
            tw_page_element(self->page, "h2", "%s", PARTS[k].heading);
            TW_CHECK(PARTS[k].write(self));
        }
    }
    tw_page_close(self->page);
    return TW_OK;
}

static tw_status write_report(const tw_request *request, const char *path, const tw_result *saved,
                              const char *title, tw_result *result, tw_error *err)
{
    static const char *const FOR_FITS[] = {"names", "digits", "nsim", "no_gof"};
    if (request->arguments.count > 1) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s is a result of netsim, whose report covers its network too. Give it alone.", path);
    }
    for (size_t k = 0; k < TW_COUNT(FOR_FITS); k++) {
        if (tw_request_given(request, FOR_FITS[k])) {
            return tw_fail(err, TW_BAD_INPUT,
                           "--names, --digits, --nsim and --no-gof are for fits, not for an epidemic.");
        }
    }
    tw_text page = {.arena = &result->arena};
    const report self = {request, saved, 100 * tw_result_get_number(saved, "level"), &page, err};
    const tw_status status =
        write_page(&self, tw_request_given(request, "title") ? title : "Epidemic simulation report");
    if (status == TW_BAD_INPUT) {
        tw_error_prepend(err, "%s: ", path);
    }
    TW_CHECK(status);
    TW_CHECK(tw_result_add_text(result, "file", request->out));
    return tw_text_finish(&page, &result->document);
}

tw_status tw_report_epidemic(const tw_request *request, const char *title, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    for (size_t k = 0; k < request->arguments.count && status == TW_OK && result->document == NULL; k++) {
        const char *path = request->arguments.items[k];
        tw_result *saved = NULL;
        /* What is wrong with any other file is for the report on fits to say. */
        if (tw_names_result(request->run, path) &&
            tw_fit_file_read(request, path, true, &saved, err) == TW_OK &&
            strcmp(saved->kind, "netsim") == 0) {
            status = write_report(request, path, saved, title, result, err);
        }
        tw_result_destroy(saved);
    }
    return status;
}
