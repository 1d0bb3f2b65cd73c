#include <math.h>
#include <stdint.h>
#include <string.h>

#include "report/axis.h"
#include "report/plots.h"

enum { OBSERVED, LOWER, Q1, MEDIAN, Q3, UPPER, FIGURES };
enum { PANEL_HEIGHT = 112, NARROWEST_CELL = 164, LONGEST_BIN_NAME = 100, SHORTEST_GAP = 4, AXIS_ROOM = 17 };

#define GAP SIZE_MAX

static const tw_pen box_pen = {.fill = TW_PALE_BLUE, .stroke = TW_BLUE, .width = 0.5};
static const tw_pen observed_pen = {.stroke = TW_VERMILION, .width = 1.1};

typedef struct {
    const char *name, *heading;
    const char *unit; /* what a bin counts; NULL if each bin is a statistic with a scale of its own */
    bool ordered;     /* the bins are a run of numbers */
} statistic_kind;

static statistic_kind kind_of(const char *statistic)
{
    static const statistic_kind kinds[] = {
        {"degree", "Degree", "Nodes", true},
        {"idegree", "In-degree", "Nodes", true},
        {"odegree", "Out-degree", "Nodes", true},
        {"b1degree", "Degree in the first mode", "Nodes", true},
        {"b2degree", "Degree in the second mode", "Nodes", true},
        {"espartners", "Edgewise shared partners", "Ties", true},
        {"dspartners", "Dyadwise shared partners", "Pairs", true},
        {"distance", "Geodesic distance", "Pairs", true},
        {"triadcensus", "Triad census", "Triads", false},
        {"mixedtriadcensus", "Mixed triad census", "Triads", false},
        {"components", "Component size", "Components", true},
        {"ncomponents", "Number of components", "Components", false},
        {"behavior", "Level", "Actors", true},
    };
    for (size_t k = 0; k < TW_COUNT(kinds); k++) {
        if (strcmp(kinds[k].name, statistic) == 0) {
            return kinds[k];
        }
    }
    return (statistic_kind){statistic, statistic, NULL, false};
}

static const char *text_at(const tw_table *table, const char *name, size_t row)
{
    const tw_column *column = tw_table_find(table, name);
    return column != NULL && column->texts[row] != NULL ? column->texts[row] : "";
}

static double period_at(const tw_table *table, size_t row)
{
    const tw_column *column = tw_table_find(table, "period");
    return column != NULL ? column->numbers[row] : 0;
}

bool tw_gof_same_statistic(const tw_table *a, size_t row_of_a, const tw_table *b, size_t row_of_b)
{
    return strcmp(text_at(a, "statistic", row_of_a), text_at(b, "statistic", row_of_b)) == 0 &&
           period_at(a, row_of_a) == period_at(b, row_of_b) &&
           strcmp(text_at(a, "variable", row_of_a), text_at(b, "variable", row_of_b)) == 0;
}

tw_status tw_gof_heading(tw_arena *arena, const tw_table *table, size_t row, const char **out)
{
    tw_text heading = {.arena = arena};
    const char *variable = text_at(table, "variable", row);
    tw_text_printf(&heading, "%s%s%s", kind_of(text_at(table, "statistic", row)).heading,
                   variable[0] != '\0' ? " of " : "", variable);
    if (period_at(table, row) > 0) {
        tw_text_printf(&heading, ", period %.0f", period_at(table, row));
    }
    return tw_text_finish(&heading, out);
}

const char *tw_gof_reading(double p, double draws, bool fitted)
{
    const double level = 0.05;
    if (fitted) {
        return "fitted directly: says nothing about fit";
    }
    if (p <= level) {
        return "the data differ from the model";
    }
    const double mc_error = sqrt(level * (1 - level) / draws);
    return p <= level + 3 * mc_error ? "borderline: raise --nsim to settle it" : "no clear misfit";
}

typedef struct {
    tw_figure *figure;
    const tw_table *gof, *tests;
    const char **bins; /* of gof */
    const double *figures[FIGURES];
    const char **tested, **fits; /* of tests */
    const double *p, *fitted;
    size_t fit_count, statistic_count;
    size_t block; /* rows of gof for each fit */
} sheet;

/* What the panels of one statistic share, so that fits can be compared. */
typedef struct {
    size_t number;
    statistic_kind kind;
    size_t *slots; /* the first fit's row for each place along the axis, or GAP */
    size_t slot_count;
    tw_axis axis;
} strip;

static const char **texts_of(const tw_table *table, const char *name, bool *complete)
{
    const tw_column *column = tw_table_find(table, name);
    *complete &= column != NULL && column->type == TW_TEXT;
    return *complete ? column->texts : NULL;
}

static const double *numbers_of(const tw_table *table, const char *name, bool *complete)
{
    const tw_column *column = tw_table_find(table, name);
    *complete &= column != NULL && column->type != TW_TEXT;
    return *complete ? column->numbers : NULL;
}

static tw_status read_sheet(const tw_table *gof, const tw_table *tests, sheet *self, tw_error *err)
{
    static const char *const names[FIGURES] = {"observed", "lower", "q1", "median", "q3", "upper"};
    bool complete = true;
    self->gof = gof;
    self->tests = tests;
    (void)texts_of(gof, "statistic", &complete);
    self->bins = texts_of(gof, "bin", &complete);
    for (int c = 0; c < FIGURES; c++) {
        self->figures[c] = numbers_of(gof, names[c], &complete);
    }
    self->tested = texts_of(tests, "statistic", &complete);
    self->fits = texts_of(tests, "fit", &complete);
    self->p = numbers_of(tests, "p", &complete);
    self->fitted = numbers_of(tests, "fitted", &complete);
    if (!complete || tests->rows == 0) {
        return tw_fail(err, TW_BAD_INPUT, "There is no goodness of fit to draw.");
    }
    self->statistic_count = 1;
    while (self->statistic_count < tests->rows &&
           !tw_gof_same_statistic(tests, self->statistic_count, tests, 0)) {
        self->statistic_count++;
    }
    self->fit_count = tests->rows / self->statistic_count;
    self->block = gof->rows / self->fit_count;
    return TW_OK;
}

/* Statistics on scales of their own are shown from their median, in halves of their 95% range. */
static double shown(const sheet *self, const strip *line, int which, size_t row)
{
    const double value = self->figures[which][row];
    if (line->kind.unit != NULL) {
        return value;
    }
    const double half = (self->figures[UPPER][row] - self->figures[LOWER][row]) / 2;
    return (value - self->figures[MEDIAN][row]) / (half > 0 ? half : 1);
}

static double highest(const sheet *self, const strip *line, size_t row)
{
    double high = -INFINITY;
    for (size_t at = row; at < self->fit_count * self->block; at += self->block) {
        high = fmax(high, fmax(shown(self, line, OBSERVED, at), shown(self, line, UPPER, at)));
    }
    return high;
}

/* Long runs of bins that are empty, in the data and in nearly every draw, become one gap. */
static tw_status choose_slots(const sheet *self, strip *line)
{
    TW_CHECK(TW_NEW(&self->figure->arena, line->slots, self->block));
    size_t empty = 0;
    for (size_t row = 0; row < self->block; row++) {
        if (!tw_gof_same_statistic(self->gof, row, self->tests, line->number)) {
            continue;
        }
        const bool is_empty = line->kind.ordered && highest(self, line, row) < 1;
        if (!is_empty && empty >= SHORTEST_GAP) {
            line->slot_count -= empty - 1;
            line->slots[line->slot_count++] = GAP;
        }
        empty = is_empty ? empty + 1 : 0;
        line->slots[line->slot_count++] = row;
    }
    line->slot_count -= empty < line->slot_count ? empty : 0;
    return TW_OK;
}

/* Logarithmic where one or two bins, such as the pairs without a path, would flatten the others. */
static void choose_axis(const sheet *self, strip *line)
{
    double low = line->slot_count == 1 ? INFINITY : 0;
    double tops[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t k = 0; k < line->slot_count; k++) {
        const size_t row = line->slots[k];
        double high = row == GAP ? 0 : highest(self, line, row);
        for (int rank = 0; rank < 3; rank++) {
            const double displaced = fmin(high, tops[rank]);
            tops[rank] = fmax(high, tops[rank]);
            high = displaced;
        }
        for (size_t at = row; at < self->fit_count * self->block; at += self->block) {
            low = fmin(low, fmin(shown(self, line, OBSERVED, at), shown(self, line, LOWER, at)));
        }
    }
    const bool counts = line->kind.unit != NULL && low >= 0 && tops[0] >= 1;
    const double usual = tops[2] > 0 ? tops[2] : tops[1];
    /* The emptiest types of directed or mixed triad dwarf the others. */
    const bool lopsided =
        strstr(line->kind.name, "triadcensus") != NULL && line->slot_count > 4 && tops[0] >= 100;
    line->axis = counts && (lopsided || (usual > 0 && tops[0] > 7 * usual))
                     ? tw_axis_logarithmic(tops[0])
                     : tw_axis_linear(low, low == tops[0] ? low + 1 : tops[0], 5, counts);
}

static tw_status plan_strip(const sheet *self, size_t number, strip *out)
{
    *out = (strip){.number = number, .kind = kind_of(self->tested[number])};
    TW_CHECK(tw_gof_heading(&self->figure->arena, self->tests, number, &out->kind.heading));
    TW_CHECK(choose_slots(self, out));
    if (out->slot_count == 1 && out->kind.unit == NULL) {
        out->kind.unit = "Value";
    }
    choose_axis(self, out);
    return TW_OK;
}

static double slot_middle(const strip *line, tw_box panel, size_t slot)
{
    return panel.left + (panel.right - panel.left) * ((double)slot + 0.5) / (double)line->slot_count;
}

static const char *slot_name(const sheet *self, const strip *line, size_t slot)
{
    const char *name = line->slots[slot] == GAP ? "" : self->bins[line->slots[slot]];
    return line->kind.ordered && strcmp(name, "Inf") == 0 ? "∞" : name;
}

static void draw_boxes(const sheet *self, const strip *line, size_t fit, tw_box panel)
{
    const double half = fmin(9, 0.34 * (panel.right - panel.left) / (double)line->slot_count);
    const tw_pen thin = {.fill = TW_PALE_BLUE, .stroke = TW_BLUE, .width = fmin(box_pen.width, half / 3)};
    for (size_t k = 0; k < line->slot_count; k++) {
        const double x = slot_middle(line, panel, k);
        if (line->slots[k] == GAP) {
            tw_draw_line(self->figure, (tw_point){x, panel.top}, (tw_point){x, panel.bottom},
                         (tw_pen){.stroke = TW_GREY, .width = 0.5, .dashed = true});
            continue;
        }
        double y[FIGURES];
        for (int c = 0; c < FIGURES; c++) {
            y[c] = tw_axis_place(&line->axis, shown(self, line, c, line->slots[k] + fit * self->block));
        }
        tw_draw_line(self->figure, (tw_point){x, y[LOWER]}, (tw_point){x, y[UPPER]},
                     (tw_pen){.stroke = TW_BLUE, .width = thin.width});
        tw_draw_box(self->figure, (tw_box){x - half, y[Q3], x + half, y[Q1]}, thin);
        tw_draw_line(self->figure, (tw_point){x - half, y[MEDIAN]}, (tw_point){x + half, y[MEDIAN]},
                     (tw_pen){.stroke = TW_BLUE, .width = 1.1});
    }
}

static void draw_observed(const sheet *self, const strip *line, size_t fit, tw_box panel)
{
    const double radius = fmax(0.6, fmin(1.8, 0.3 * (panel.right - panel.left) / (double)line->slot_count));
    tw_point before = {NAN, NAN};
    for (size_t k = 0; k < line->slot_count; k++) {
        if (line->slots[k] == GAP) {
            before.x = NAN;
            continue;
        }
        const size_t row = line->slots[k] + fit * self->block;
        const tw_point at = {slot_middle(line, panel, k),
                             tw_axis_place(&line->axis, shown(self, line, OBSERVED, row))};
        if (line->kind.ordered && !isnan(before.x) && strcmp(self->bins[row], "Inf") != 0) {
            tw_draw_line(self->figure, before, at, observed_pen);
        }
        tw_draw_symbol(self->figure, TW_DISC, at, radius, (tw_pen){.fill = TW_VERMILION});
        before = at;
    }
}

/* Names that are no numbers stand upright if they must. Each returns the height that it takes. */
static double draw_named_bins(const sheet *self, const strip *line, tw_box panel)
{
    const double pitch = (panel.right - panel.left) / (double)line->slot_count;
    tw_font font = {.size = TW_SMALL_TYPE, .alignment = TW_CENTRED};
    double widest = 0;
    for (size_t k = 0; k < line->slot_count; k++) {
        widest = fmax(widest, tw_label_width(slot_name(self, line, k), font));
    }
    if (widest > pitch - 3) {
        font = (tw_font){.size = fmax(6, fmin(TW_SMALL_TYPE, pitch)), TW_FLUSH_RIGHT, .upward = true};
    }
    double height = TW_SMALL_TYPE;
    for (size_t k = 0; k < line->slot_count; k += (size_t)ceil(font.size / pitch)) {
        const size_t most = font.upward && pitch > 2 * TW_LEADING + 2 ? 2 : 1;
        const tw_paragraph name = tw_wrap(self->figure, slot_name(self, line, k), font,
                                          font.upward ? LONGEST_BIN_NAME : pitch, most);
        const double x = slot_middle(line, panel, k) - (double)(name.count - 1) * TW_LEADING / 2;
        tw_draw_paragraph(self->figure, (tw_point){x, panel.bottom + (font.upward ? 4 : 9)}, &name);
        height = fmax(height, font.upward ? name.width : 0);
    }
    return height + 5;
}

/* Round numbers, and those that come after a gap or last, from the right while there is room. */
static double draw_numbered_bins(const sheet *self, const strip *line, tw_box panel)
{
    static const int strides[] = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000};
    const tw_font font = {.size = TW_SMALL_TYPE, .alignment = TW_CENTRED};
    const double pitch = (panel.right - panel.left) / (double)line->slot_count;
    double free_until = panel.right + TW_MARGIN;
    for (size_t k = line->slot_count; k-- > 0;) {
        const char *name = slot_name(self, line, k);
        const double half = tw_label_width(name, font) / 2;
        const double x = slot_middle(line, panel, k);
        size_t choice = 0;
        while (choice + 1 < TW_COUNT(strides) && strides[choice] * pitch < fmax(2 * half, 9) + 3) {
            choice++;
        }
        double number = 0;
        const bool wanted = !tw_parse_number(name, &number) || fmod(number, strides[choice]) == 0 || k == 0 ||
                            line->slots[k - 1] == GAP;
        if (line->slots[k] != GAP && wanted && x + half <= free_until) {
            tw_draw_line(self->figure, (tw_point){x, panel.bottom},
                         (tw_point){x, panel.bottom + TW_TICK_LENGTH},
                         (tw_pen){.stroke = TW_BLACK, .width = 0.5});
            tw_draw_label(self->figure, (tw_point){x, panel.bottom + 9}, name, font);
            free_until = x - half - 3;
        }
    }
    return TW_SMALL_TYPE + 5;
}

static const char *verdict(const sheet *self, size_t test)
{
    const double p = self->p[test];
    if (self->fitted[test] == 1) {
        return "Fitted directly: no test of fit";
    }
    return isnan(p) ? "No test"
                    : tw_canvas_printf(self->figure, "Mahalanobis test: p = %.*f", p < 0.001 ? 4 : 3, p);
}

/* Draws from the cell's top, and returns where it ends. */
static double draw_panel(const sheet *self, strip *line, size_t fit, tw_box cell, double label_room)
{
    tw_figure *figure = self->figure;
    const size_t test = fit * self->statistic_count + line->number;
    tw_box panel = {.left = cell.left + AXIS_ROOM + label_room, .top = cell.top + 4, .right = cell.right};
    const double width = panel.right - panel.left;
    if (self->fit_count > 1) {
        const tw_paragraph name =
            tw_wrap(figure, self->fits[test], (tw_font){.size = TW_TYPE, .bold = true}, width, 1);
        tw_draw_paragraph(figure, (tw_point){panel.left, panel.top}, &name);
        panel.top += TW_LEADING;
    }
    tw_draw_label(figure, (tw_point){panel.left, panel.top}, verdict(self, test),
                  (tw_font){.size = TW_SMALL_TYPE});
    panel.top += 7;
    panel.bottom = panel.top + PANEL_HEIGHT;
    line->axis.start = panel.bottom;
    line->axis.end = panel.top;
    tw_draw_axis_left(figure, &line->axis, panel);
    const char *unit = line->kind.unit != NULL ? line->kind.unit : "Scaled to 95% range";
    tw_draw_label(figure, (tw_point){cell.left + 4, panel.top + PANEL_HEIGHT / 2.0},
                  tw_canvas_printf(figure, "%s%s", unit, line->axis.logarithmic ? " (log scale)" : ""),
                  (tw_font){.size = TW_TYPE, .alignment = TW_CENTRED, .upward = true});
    draw_boxes(self, line, fit, panel);
    draw_observed(self, line, fit, panel);
    tw_draw_frame(figure, panel);
    const double below =
        panel.bottom + (line->kind.ordered ? draw_numbered_bins : draw_named_bins)(self, line, panel) + 8;
    const tw_paragraph heading =
        tw_wrap(figure, line->kind.heading, (tw_font){.size = TW_TYPE, .alignment = TW_CENTRED}, width, 2);
    tw_draw_paragraph(figure, (tw_point){panel.left + width / 2, below}, &heading);
    return below + (double)heading.count * TW_LEADING;
}

static double draw_legend(tw_figure *figure, tw_box room)
{
    tw_legend legend = {.room = room};
    tw_point key = tw_legend_add(figure, &legend, "Observed");
    tw_draw_line(figure, (tw_point){key.x - 6, key.y}, (tw_point){key.x + 6, key.y}, observed_pen);
    tw_draw_symbol(figure, TW_DISC, key, 1.8, (tw_pen){.fill = TW_VERMILION});
    key = tw_legend_add(figure, &legend, "Simulated: median, middle 50% and middle 95%");
    tw_draw_line(figure, (tw_point){key.x, key.y - 6}, (tw_point){key.x, key.y + 6}, box_pen);
    tw_draw_box(figure, (tw_box){key.x - 4, key.y - 3, key.x + 4, key.y + 3}, box_pen);
    tw_draw_line(figure, (tw_point){key.x - 4, key.y}, (tw_point){key.x + 4, key.y}, box_pen);
    return legend.room.bottom;
}

tw_status tw_plot_gof(tw_figure *figure, const tw_table *gof, const tw_table *tests, tw_error *err)
{
    sheet self = {.figure = figure};
    strip *lines = NULL;
    TW_CHECK(read_sheet(gof, tests, &self, err));
    TW_CHECK(TW_NEW(&figure->arena, lines, self.statistic_count));
    double label_room = 0;
    for (size_t s = 0; s < self.statistic_count; s++) {
        TW_CHECK(plan_strip(&self, s, &lines[s]));
        label_room = fmax(label_room, tw_axis_label_width(&lines[s].axis));
    }
    const size_t columns = self.fit_count > 1 ? self.fit_count : self.statistic_count > 1 ? 2 : 1;
    const double pitch = fmax((TW_PAGE_WIDTH - TW_MARGIN) / (double)columns, NARROWEST_CELL);
    double top = TW_MARGIN;
    double bottom = TW_MARGIN;
    for (size_t s = 0, k = 0; s < self.statistic_count; s++) {
        for (size_t f = 0; f < self.fit_count; f++, k++) {
            top = k % columns == 0 && k > 0 ? bottom + 6 : top;
            const double left = TW_MARGIN + (double)(k % columns) * pitch;
            const tw_box cell = {left, top, left + pitch - TW_MARGIN, top};
            bottom = fmax(bottom, draw_panel(&self, &lines[s], f, cell, label_room));
        }
    }
    const double width = TW_MARGIN + (double)columns * pitch;
    bottom = draw_legend(figure, (tw_box){TW_MARGIN + AXIS_ROOM + label_room, bottom, width, bottom});
    return tw_canvas_finish(figure, width, bottom + TW_MARGIN / 2.0, "Goodness of fit");
}

tw_status tw_plot_gof_panel(tw_figure *figure, const tw_table *gof, const tw_table *tests, size_t test,
                            tw_error *err)
{
    sheet self = {.figure = figure};
    strip line;
    TW_CHECK(read_sheet(gof, tests, &self, err));
    TW_CHECK(plan_strip(&self, test % self.statistic_count, &line));
    const tw_box cell = {TW_MARGIN / 2.0, TW_MARGIN, TW_PAGE_WIDTH / 2.0 - TW_MARGIN, TW_MARGIN};
    const double bottom = draw_panel(&self, &line, test / self.statistic_count, cell,
                                     fmax(24, tw_axis_label_width(&line.axis)));
    return tw_canvas_finish(figure, TW_PAGE_WIDTH / 2.0, bottom,
                            tw_canvas_printf(figure, "Goodness of fit: %s", line.kind.heading));
}
