#include "report/plot_epidemic.h"

#include <math.h>
#include <string.h>

#include "report/axis.h"
#include "table/cells.h"

enum { PANEL_HEIGHT = 112, ROW_HEIGHT = PANEL_HEIGHT + 36, LABEL_ROOM = 40, MOST_POINTS = 400 };
enum { MEAN, LOWER, UPPER, Q1, Q3, LINES };

/* A table that holds one series after another, each `steps` rows long. */
typedef struct {
    size_t rows;
    const char *const *scenarios, *const *measures; /* the second may be NULL */
    const double *lines[LINES];                     /* the quartiles may be NULL */
} courses;

typedef struct {
    tw_figure *figure;
    size_t steps;
    double first_time;
    courses bands, averted;
    const tw_table *measures;
    const char *scenarios[TW_MOST_PLOTTED_SCENARIOS];
    size_t scenario_count;
    bool cut, banded;
} plot;

typedef struct {
    const courses *source;
    const char *measure;
    double scale, first_time;
    tw_axis x, y;
} panel;

static courses find_courses(const tw_table *table)
{
    static const char *const NAMES[LINES] = {"mean", "lower", "upper", "q1", "q3"};
    courses found = {.scenarios = tw_table_texts(table, "scenario"),
                     .measures = tw_table_texts(table, "measure")};
    for (int line = 0; line < LINES; line++) {
        found.lines[line] = tw_table_numbers(table, NAMES[line]);
    }
    const bool whole = found.scenarios != NULL && found.lines[MEAN] != NULL && found.lines[LOWER] != NULL &&
                       found.lines[UPPER] != NULL;
    found.rows = whole ? table->rows : 0;
    return found;
}

static bool is(const char *text, const char *wanted)
{
    return text != NULL && strcmp(text, wanted) == 0;
}

/* Its first row, or SIZE_MAX. */
static size_t find_series(const plot *self, const panel *shown, size_t scenario)
{
    const courses *source = shown->source;
    for (size_t row = 0; row + self->steps <= source->rows; row += self->steps) {
        if (is(source->scenarios[row], self->scenarios[scenario]) &&
            (source->measures == NULL || is(source->measures[row], shown->measure))) {
            return row;
        }
    }
    return SIZE_MAX;
}

/* Writes a line's points, `stride` apart. A long one is averaged over stretches of time. */
static void trace(const panel *shown, const double *values, size_t first, size_t steps, tw_point *points,
                  size_t count, ptrdiff_t stride)
{
    for (size_t k = 0; k < count; k++) {
        const size_t from = first + k * (steps - first) / count;
        const size_t to = first + (k + 1) * (steps - first) / count;
        double sum = 0;
        for (size_t t = from; t < to; t++) {
            sum += values[t];
        }
        points[(ptrdiff_t)k * stride] =
            (tw_point){tw_axis_place(&shown->x, shown->first_time + (double)(from + to - 1) / 2),
                       tw_axis_place(&shown->y, shown->scale * sum / (double)(to - from))};
    }
}

static tw_pen line_pen(size_t scenario)
{
    return (tw_pen){.stroke = tw_palette(scenario), .width = 1.2, .dashed = scenario >= TW_PALETTE_SIZE};
}

static tw_pen band_pen(tw_colour colour)
{
    return (tw_pen){.fill = (colour & 0xFFFFFFU) | 0x30000000U};
}

/* The band between two lines, or one line if they are the same. */
static void draw_series(const plot *self, const panel *shown, size_t scenario, int below, int above)
{
    const size_t row = find_series(self, shown, scenario);
    const double *const *lines = shown->source->lines;
    if (row == SIZE_MAX || lines[below] == NULL || lines[above] == NULL) {
        return;
    }
    const size_t first = isnan(lines[below][row]); /* a flow has no value at time 1 */
    const size_t count = self->steps - first < MOST_POINTS ? self->steps - first : MOST_POINTS;
    const size_t total = below == above ? count : 2 * count;
    if (count == 0 || isnan(lines[below][row + first])) {
        return;
    }
    if (count == 1 && below == above) {
        tw_point only;
        trace(shown, lines[below] + row, first, self->steps, &only, 1, 1);
        tw_draw_symbol(self->figure, TW_DISC, only, 2, (tw_pen){.fill = tw_palette(scenario)});
        return;
    }
    tw_point *points =
        tw_draw_paths(self->figure, below == above ? TW_MARK_LINES : TW_MARK_POLYGONS, total, total,
                      below == above ? line_pen(scenario) : band_pen(tw_palette(scenario)));
    if (points != NULL) {
        trace(shown, lines[above] + row, first, self->steps, points + total - 1, count, -1);
        trace(shown, lines[below] + row, first, self->steps, points, count, 1);
    }
}

static tw_axis value_axis(const plot *self, const panel *shown)
{
    double low = 0;
    double high = 0;
    for (size_t s = 0; s < self->scenario_count; s++) {
        const size_t row = find_series(self, shown, s);
        for (int line = MEAN; row != SIZE_MAX && line <= (self->banded ? UPPER : MEAN); line++) {
            for (size_t t = 0; t < self->steps; t++) {
                const double value = shown->scale * shown->source->lines[line][row + t];
                low = fabs(value) < 1e15 ? fmin(low, value) : low;
                high = fabs(value) < 1e15 ? fmax(high, value) : high;
            }
        }
    }
    return tw_axis_linear(low, high > low ? high : 1, 4, false);
}

static const char *heading_of(const plot *self, const char *measure)
{
    static const char *const WORDS[][2] = {{"prevalence", "Prevalence (% infectious)"},
                                           {"incidence", "New infections a step"},
                                           {"averted", "Infections averted so far"},
                                           {"population", "Population"},
                                           {"edges", "Ties"},
                                           {"s.num", "Susceptible"},
                                           {"i.num", "Infected"},
                                           {"r.num", "Recovered"},
                                           {"s.num.g2", "Susceptible"},
                                           {"i.num.g2", "Infected"},
                                           {"r.num.g2", "Recovered"}};
    const char *const *names = tw_table_texts(self->measures, "measure");
    const char *const *strata = tw_table_texts(self->measures, "stratum");
    const char *heading = measure;
    for (size_t k = 0; k < TW_COUNT(WORDS); k++) {
        heading = is(measure, WORDS[k][0]) ? WORDS[k][1] : heading;
    }
    for (size_t row = 0; row < self->measures->rows; row++) {
        if (is(names[row], measure) && strata[row] != NULL) {
            return tw_canvas_printf(self->figure, "%s, %s", heading, strata[row]);
        }
    }
    return heading;
}

static void draw_panel(const plot *self, const char *measure, tw_box box)
{
    panel shown = {.source = is(measure, "averted") ? &self->averted : &self->bands,
                   .measure = measure,
                   .scale = is(measure, "prevalence") ? 100 : 1,
                   .first_time = self->first_time,
                   .x =
                       tw_axis_linear(self->first_time, self->first_time + (double)self->steps - 1, 5, true)};
    shown.y = value_axis(self, &shown);
    shown.x.start = box.left;
    shown.x.end = box.right;
    shown.y.start = box.bottom;
    shown.y.end = box.top;
    const tw_paragraph heading = tw_wrap(self->figure, heading_of(self, measure),
                                         (tw_font){.size = TW_TYPE, .bold = true}, box.right - box.left, 1);
    tw_draw_paragraph(self->figure, (tw_point){box.left, box.top - 8}, &heading);
    tw_draw_axis_below(self->figure, &shown.x, box);
    tw_draw_axis_left(self->figure, &shown.y, box);
    for (size_t s = 0; self->banded && s < self->scenario_count; s++) {
        draw_series(self, &shown, s, LOWER, UPPER);
    }
    if (self->banded && self->scenario_count == 1) {
        draw_series(self, &shown, 0, Q1, Q3);
    }
    for (size_t s = self->scenario_count; s-- > 0;) { /* the first on top, where they have yet to part */
        draw_series(self, &shown, s, MEAN, MEAN);
    }
    tw_draw_frame(self->figure, box);
}

static double draw_legend(const plot *self, double top, double level, bool with_averted)
{
    tw_legend legend = {.room = {TW_MARGIN + LABEL_ROOM, top, TW_PAGE_WIDTH - TW_MARGIN, top}};
    const bool one = self->scenario_count == 1;
    for (size_t s = 0; s < self->scenario_count; s++) {
        const char *name = !one ? self->scenarios[s] : self->banded ? "Mean" : "One run";
        const tw_point key = tw_legend_add(self->figure, &legend, name);
        tw_draw_line(self->figure, (tw_point){key.x - 6, key.y}, (tw_point){key.x + 7, key.y}, line_pen(s));
    }
    for (int depth = 1; self->banded && depth <= 1 + one; depth++) {
        const char *words =
            tw_canvas_printf(self->figure, "Middle %g%% of runs%s", depth == 1 ? 100 * level : 50,
                             with_averted ? "; for infections averted, the interval of the mean" : "");
        const tw_point key = tw_legend_add(self->figure, &legend, words);
        for (int coat = 0; coat < depth; coat++) {
            tw_draw_box(self->figure, (tw_box){key.x - 6, key.y - 4, key.x + 7, key.y + 4},
                        band_pen(one ? tw_palette(0) : TW_BLACK));
        }
    }
    if (self->cut) {
        (void)tw_legend_add(self->figure, &legend, "Later scenarios are not shown");
    }
    return legend.room.bottom;
}

static size_t choose_measures(const plot *self, const char **out)
{
    enum { MOST_CHOSEN = 10 };
    const char *const *names = tw_table_texts(self->measures, "measure");
    const char *const *kinds = tw_table_texts(self->measures, "kind");
    const char *const *strata = tw_table_texts(self->measures, "stratum");
    const size_t row = find_series(self, &(panel){.source = &self->bands, .measure = "population"}, 0);
    const double *sizes = self->bands.lines[MEAN];
    bool has_totals = false;
    size_t count = 0;
    out[count++] = "prevalence";
    out[count++] = "incidence";
    if (self->averted.rows > 0) {
        out[count++] = "averted";
    }
    if (row != SIZE_MAX && sizes[row] != sizes[row + self->steps - 1]) {
        out[count++] = "population";
    }
    for (size_t k = 0; k < self->measures->rows && count < MOST_CHOSEN; k++) {
        has_totals |= is(kinds[k], "state") && strata[k] == NULL;
        if (is(kinds[k], "state") && names[k] != NULL && (strata[k] == NULL || !has_totals)) {
            out[count++] = names[k];
        }
    }
    if (count % 2 == 1) {
        out[count++] = "edges";
    }
    return count;
}

static bool read_result(plot *self, const tw_result *result)
{
    self->first_time = fmin(1e9, fmax(1, tw_result_get_number(result, "first_time")));
    const double steps = tw_result_get_number(result, "nsteps") - self->first_time + 1;
    self->bands = find_courses(tw_result_get_table(result, "bands"));
    self->averted = find_courses(tw_result_get_table(result, "averted_by_time"));
    self->measures = tw_result_get_table(result, "measures");
    if (!(steps >= 1 && steps <= (double)self->bands.rows) || self->bands.measures == NULL ||
        tw_table_texts(self->measures, "measure") == NULL || tw_table_texts(self->measures, "kind") == NULL ||
        tw_table_texts(self->measures, "stratum") == NULL) {
        return false;
    }
    self->steps = (size_t)steps;
    for (size_t row = 0; row < self->bands.rows && !self->cut; row += self->steps) {
        const char *name = self->bands.scenarios[row];
        if (name != NULL &&
            (self->scenario_count == 0 || !is(name, self->scenarios[self->scenario_count - 1]))) {
            self->cut = self->scenario_count == TW_MOST_PLOTTED_SCENARIOS;
            if (!self->cut) {
                self->scenarios[self->scenario_count++] = name;
            }
        }
    }
    self->banded =
        self->scenario_count <= TW_MOST_BANDED_SCENARIOS && tw_result_get_number(result, "nsim") > 1;
    return self->scenario_count > 0;
}

tw_status tw_plot_epidemic(tw_figure *figure, const tw_result *result, const char *const *measures,
                           size_t count, tw_error *err)
{
    plot self = {.figure = figure};
    const char *chosen[TW_MOST_PANELS];
    if (!read_result(&self, result)) {
        return tw_fail(err, TW_BAD_INPUT, "The result is damaged: it lacks its bands. Run netsim again.");
    }
    if (count == 0) {
        count = choose_measures(&self, chosen);
        measures = chosen;
    }
    const size_t across = count > 1 ? 2 : 1;
    const double width = (double)(TW_PAGE_WIDTH - 2 * TW_MARGIN) / (double)across;
    bool with_averted = false;
    double bottom = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t row = k / across;
        const double left = TW_MARGIN + (double)(k % across) * width;
        const double top = TW_MARGIN + 13 + (double)row * ROW_HEIGHT;
        bottom = top + PANEL_HEIGHT;
        draw_panel(&self, measures[k], (tw_box){left + LABEL_ROOM, top, left + width, bottom});
        with_averted |= is(measures[k], "averted");
        if (k + across >= count) {
            tw_draw_label(figure, (tw_point){left + (LABEL_ROOM + width) / 2, bottom + 22}, "Time step",
                          (tw_font){.size = TW_TYPE, .alignment = TW_CENTRED});
        }
    }
    bottom = draw_legend(&self, bottom + 31, tw_result_get_number(result, "level"), with_averted);
    return tw_canvas_finish(figure, TW_PAGE_WIDTH, bottom + TW_MARGIN / 2.0,
                            "The simulated epidemic over time");
}
