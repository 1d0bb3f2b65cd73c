/* A result of netsim, for a person. */
#include <math.h>
#include <string.h>

#include "commands/netsim.h"
#include "report/text.h"
#include "table/cells.h"

enum { SHOWN_TIMES = 10, FEW_TIMES = 4, MOST_SHOWN_SCENARIOS = 4, MOST_SHOWN_COLUMNS = 16 };

/* A copy of some rows of a table. */
static tw_status pick_rows(tw_arena *arena, const tw_table *table, const size_t *rows, size_t count,
                           tw_table **out)
{
    TW_CHECK(tw_table_new(arena, table->name, count, out));
    for (size_t c = 0; c < table->count; c++) {
        const tw_column *from = &table->columns[c];
        TW_CHECK(tw_table_add_headings(*out, &(tw_heading){from->name, from->type}, 1));
        for (size_t k = 0; k < count; k++) {
            if (from->type == TW_TEXT) {
                (*out)->columns[c].texts[k] = from->texts[rows[k]];
            } else {
                (*out)->columns[c].numbers[k] = from->numbers[rows[k]];
            }
        }
    }
    return TW_OK;
}

/* The first time, round times, and the last. */
static size_t choose_times(size_t first, size_t last, size_t most, size_t *times)
{
    size_t gap = 1;
    for (int k = 0; gap * most <= last - first; k++) {
        gap = k % 3 == 1 ? gap / 2 * 5 : 2 * gap;
    }
    size_t count = 0;
    for (size_t time = first; time < last; time = (time / gap + 1) * gap) {
        times[count++] = time;
    }
    times[count++] = last;
    return count;
}

/* The counts of people, then of flows, as far as they fit. Strata are left out if there are totals. */
static void choose_columns(const tw_result *result, const tw_table *shown, bool with_scenario,
                           tw_shown_column *out)
{
    const tw_table *measures = tw_result_get_table(result, "measures");
    const bool two_groups = tw_result_get_number(result, "two_groups") == 1;
    const size_t digits = (size_t)log10(tw_result_get_number(result, "nodes")) + 3;
    size_t width = strlen("scenario");
    size_t count = 0;
    for (size_t row = 0; row < shown->rows; row++) {
        width = (size_t)fmax((double)width, (double)tw_text_width(tw_table_texts(shown, "scenario")[row]));
    }
    width = with_scenario * (width + 2) + strlen("time");
    out[count++] = (tw_shown_column){.name = with_scenario ? "scenario" : ""};
    out[count++] = (tw_shown_column){.name = "time"};
    for (size_t row = 0; row < measures->rows && count < MOST_SHOWN_COLUMNS; row++) {
        const char *name = tw_table_texts(measures, "measure")[row];
        const char *kind = tw_table_texts(measures, "kind")[row];
        const bool part = tw_table_texts(measures, "stratum")[row] != NULL;
        if (strcmp(kind, "overall") != 0 && (!part || (two_groups && strcmp(kind, "size") != 0))) {
            width += 2 + (size_t)fmax((double)digits, (double)tw_text_width(name));
            out[count] = (tw_shown_column){name, NULL, 1, ""};
            count += width <= TW_LINE_WIDTH;
        }
    }
    out[count] = (tw_shown_column){0};
}

static tw_status show_means(tw_text *out, const tw_result *result, size_t scenarios)
{
    const size_t first = (size_t)tw_epi_first_time(result);
    const size_t last = (size_t)tw_result_get_number(result, "nsteps");
    size_t times[SHOWN_TIMES + 2];
    size_t rows[TW_COUNT(times) * MOST_SHOWN_SCENARIOS];
    tw_shown_column columns[MOST_SHOWN_COLUMNS + 1];
    tw_table *shown = NULL;
    const size_t count = choose_times(first, last, scenarios > 1 ? FEW_TIMES : SHOWN_TIMES, times);
    for (size_t k = 0; k < scenarios * count; k++) {
        rows[k] = k / count * (last - first + 1) + times[k % count] - first;
    }
    TW_CHECK(pick_rows(out->arena, tw_result_get_table(result, "epidemic"), rows, scenarios * count, &shown));
    choose_columns(result, shown, scenarios > 1, columns);
    tw_show_gap(out);
    tw_show_paragraph(out, "Means over the runs");
    tw_show_table(out, shown, columns);
    return TW_OK;
}

static tw_status show_infections(tw_text *out, const tw_result *result, size_t scenarios, double percent)
{
    const tw_table *totals = tw_result_get_table(result, "totals");
    const bool one_run = tw_result_get_number(result, "nsim") == 1;
    const tw_shown_column columns[] = {{.name = scenarios > 1 ? "scenario" : ""},
                                       {"mean", NULL, 1, NULL},
                                       {one_run ? NULL : "std_error", "std. error", 1, ""},
                                       {"run_lower", "from", 1, NULL},
                                       {"run_upper", "to", 1, NULL},
                                       {0}};
    size_t *rows = NULL;
    tw_table *shown = NULL;
    TW_CHECK(TW_NEW(out->arena, rows, scenarios));
    for (size_t s = 0; s < scenarios; s++) {
        rows[s] = s * (totals->rows / scenarios);
    }
    TW_CHECK(pick_rows(out->arena, totals, rows, scenarios, &shown));
    tw_show_gap(out);
    tw_show_paragraph(
        out, one_run ? "New infections in all" : "New infections in all, with the middle %g%% of the runs",
        percent);
    tw_show_table(out, shown, columns);
    return TW_OK;
}

/* All the statistics if they are few, and otherwise those that drift. */
static tw_status show_drift(tw_text *out, const tw_result *result, size_t scenarios)
{
    enum { MOST_SHOWN = 12 };
    const tw_table *drift = tw_result_get_table(result, "drift");
    const tw_shown_column columns[] = {{.name = scenarios > 1 ? "scenario" : ""},
                                       {.name = "layer"},
                                       {.name = "term"},
                                       {"target", NULL, 1, ""},
                                       {"mean", NULL, 1, NULL},
                                       {"pct_diff", "% off", 1, ""},
                                       {"drifts", NULL, 0, ""},
                                       {0}};
    size_t rows[MOST_SHOWN] = {0};
    size_t count = 0;
    size_t drifting = 0;
    tw_table *shown = NULL;
    if (drift == NULL) {
        return TW_OK;
    }
    for (size_t row = 0; row < drift->rows; row++) {
        const bool drifts = tw_table_numbers(drift, "drifts")[row] == 1;
        drifting += drifts;
        if (count < MOST_SHOWN && (drifts || drift->rows <= MOST_SHOWN)) {
            rows[count++] = row;
        }
    }
    TW_CHECK(pick_rows(out->arena, drift, rows, count, &shown));
    tw_show_gap(out);
    tw_show_paragraph(out,
                      "Network statistics in the later half of the runs: %zu of %zu drift from their targets",
                      drifting, drift->rows);
    tw_show_table(out, count > 0 ? shown : NULL, columns);
    return TW_OK;
}

tw_status tw_show_netsim(tw_arena *arena, const tw_result *result, const char **text)
{
    static const tw_shown_column AVERTED[] = {
        {.name = "scenario"},           {"averted", NULL, 1, NULL},
        {"lower", "from", 1, ""},       {"upper", "to", 1, ""},
        {"percent", "percent", 1, ""},  {"percent_lower", "from", 1, ""},
        {"percent_upper", "to", 1, ""}, {0}};
    tw_text out = {.arena = arena};
    const size_t scenarios = (size_t)tw_result_get_number(result, "scenarios");
    const double runs = tw_result_get_number(result, "nsim");
    const double percent = 100 * tw_result_get_number(result, "level");
    tw_show_paragraph(&out, "%s among %.0f people: %.0f run%s%s to time %.0f, with seed %.0f.",
                      tw_result_get_text(result, "model"), tw_result_get_number(result, "nodes"), runs,
                      runs == 1 ? "" : "s", scenarios > 1 ? " of each scenario" : "",
                      tw_result_get_number(result, "nsteps"), tw_result_get_number(result, "seed"));
    if (tw_epi_first_time(result) > 1) {
        tw_show_paragraph(&out, "They start from saved states at time %.0f.", tw_epi_first_time(result));
    }
    if (tw_result_get_number(result, "two_groups") == 1) {
        tw_show_paragraph(
            &out, "There are two groups: plain names are group 1, and those that end in .g2 are group 2.");
    }
    TW_CHECK(scenarios <= MOST_SHOWN_SCENARIOS ? show_means(&out, result, scenarios) : TW_OK);
    TW_CHECK(show_infections(&out, result, scenarios, percent));
    if (scenarios > 1) {
        tw_show_gap(&out);
        tw_show_paragraph(&out, "Infections averted against '%s', with %g%% intervals for the mean",
                          tw_result_get_text(result, "baseline"), percent);
        tw_show_table(&out, tw_result_get_table(result, "averted"), AVERTED);
    }
    TW_CHECK(show_drift(&out, result, scenarios));
    tw_show_notes(&out, result);
    tw_show_gap(&out);
    tw_show_paragraph(&out,
                      "--csv prints the whole of epidemic, bands, runs, totals, drift or transmissions.");
    return tw_text_finish(&out, text);
}
