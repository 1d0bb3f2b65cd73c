#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "base/index.h"
#include "report/axis.h"
#include "report/markup.h"
#include "report/plots.h"

enum { WIDEST_NAME = 190, DODGE = 7, INFINITY_ROOM = 34 };

typedef struct {
    tw_paragraph name;
    double middle;
} chart_row;

typedef struct {
    tw_figure *figure;
    tw_fit *fits; /* with distinct names */
    size_t count;
    double reach; /* of an interval, in standard errors */
    tw_index names;
    chart_row *rows;
    tw_box panel;
    tw_axis axis;
} chart;

static tw_status list_rows(chart *self)
{
    const tw_font font = {.size = TW_TYPE, .alignment = TW_FLUSH_RIGHT};
    size_t capacity = 0;
    for (size_t f = 0; f < self->count; f++) {
        for (size_t k = 0; k < self->fits[f].count; k++) {
            const char *name = self->fits[f].names[k];
            size_t row = 0;
            TW_CHECK(tw_index_add(&self->names, name, strlen(name), &row));
            TW_CHECK(TW_RESERVE(&self->figure->arena, self->rows, capacity, row + 1));
            if (self->rows[row].name.count == 0) {
                self->rows[row].name = tw_wrap(self->figure, name, font, WIDEST_NAME, 3);
            }
        }
    }
    return TW_OK;
}

static void draw_rows(chart *self)
{
    double widest = 0;
    for (size_t r = 0; r < self->names.count; r++) {
        widest = fmax(widest, self->rows[r].name.width);
    }
    tw_box *panel = &self->panel;
    *panel = (tw_box){TW_MARGIN + widest + 6, TW_MARGIN, TW_PAGE_WIDTH - TW_MARGIN, TW_MARGIN};
    for (size_t r = 0; r < self->names.count; r++) {
        chart_row *row = &self->rows[r];
        const double text_height = (double)row->name.count * TW_LEADING;
        const double height = fmax(text_height, (double)self->count * DODGE) + 6;
        row->middle = panel->bottom + height / 2;
        if (r % 2 == 1) {
            tw_draw_box(self->figure,
                        (tw_box){panel->left, panel->bottom, panel->right, panel->bottom + height},
                        (tw_pen){.fill = 0xFFF5F5F5});
        }
        tw_draw_paragraph(self->figure,
                          (tw_point){panel->left - 6, row->middle - (text_height - TW_LEADING) / 2},
                          &row->name);
        panel->bottom += height;
    }
}

/* An infinite coefficient gets a strip of its own beyond the scale. */
static void choose_axis(chart *self)
{
    double low = 0;
    double high = 0;
    bool infinite[2] = {false, false};
    for (size_t f = 0; f < self->count; f++) {
        for (size_t k = 0; k < self->fits[f].count; k++) {
            const double estimate = self->fits[f].estimates[k];
            const double error = tw_fit_std_error(&self->fits[f], k);
            const double reach = isfinite(error) ? self->reach * error : 0;
            if (isinf(estimate)) {
                infinite[estimate > 0] = true;
            } else {
                low = fmin(low, estimate - reach);
                high = fmax(high, estimate + reach);
            }
        }
    }
    self->axis = tw_axis_linear(low, high, 6, false);
    self->axis.start = self->panel.left + (infinite[0] ? INFINITY_ROOM : 0);
    self->axis.end = self->panel.right - (infinite[1] ? INFINITY_ROOM : 0);
}

static double infinity_place(const chart *self, double sign)
{
    return sign < 0 ? self->panel.left + 10 : self->panel.right - 10;
}

static void draw_axis(const chart *self)
{
    const tw_box panel = self->panel;
    const tw_font font = {.size = TW_SMALL_TYPE, .alignment = TW_CENTRED};
    const tw_box finite = {self->axis.start, panel.top, self->axis.end, panel.bottom};
    tw_draw_axis_below(self->figure, &self->axis, finite);
    if (finite.left > panel.left) {
        tw_draw_frame(self->figure, (tw_box){panel.left, panel.top, panel.left + 20, panel.bottom});
        tw_draw_label(self->figure, (tw_point){infinity_place(self, -1), panel.bottom + 9}, "−∞", font);
    }
    if (finite.right < panel.right) {
        tw_draw_frame(self->figure, (tw_box){panel.right - 20, panel.top, panel.right, panel.bottom});
        tw_draw_label(self->figure, (tw_point){infinity_place(self, 1), panel.bottom + 9}, "+∞", font);
    }
    const double zero = tw_axis_place(&self->axis, 0);
    tw_draw_line(self->figure, (tw_point){zero, panel.top}, (tw_point){zero, panel.bottom},
                 (tw_pen){.stroke = TW_BLACK, .width = 0.6, .dashed = true});
    tw_draw_frame(self->figure, finite);
}

/* Yellow lines are too faint on white. */
static tw_colour fit_colour(size_t f)
{
    return tw_palette(f % (TW_PALETTE_SIZE - 1));
}

static void draw_estimate(tw_figure *figure, size_t f, tw_point at, bool hollow)
{
    const tw_pen pen = {.fill = hollow ? TW_WHITE : fit_colour(f), .stroke = fit_colour(f), .width = 0.8};
    tw_draw_symbol(figure, (tw_symbol)(f % TW_SYMBOLS), at, 2.2, pen);
}

/* Says whether the fit has an offset. */
static bool draw_fit(const chart *self, size_t f)
{
    const tw_fit *fit = &self->fits[f];
    bool has_offset = false;
    for (size_t k = 0; k < fit->count; k++) {
        const size_t row = tw_index_find(&self->names, fit->names[k], strlen(fit->names[k]));
        const double y = self->rows[row].middle + ((double)f - (double)(self->count - 1) / 2) * DODGE;
        const double estimate = fit->estimates[k];
        const double reach = self->reach * tw_fit_std_error(fit, k);
        if (isfinite(estimate) && isfinite(reach)) {
            tw_draw_line(self->figure, (tw_point){tw_axis_place(&self->axis, estimate - reach), y},
                         (tw_point){tw_axis_place(&self->axis, estimate + reach), y},
                         (tw_pen){.stroke = fit_colour(f), .width = 1.2});
        }
        const double x =
            isinf(estimate) ? infinity_place(self, estimate) : tw_axis_place(&self->axis, estimate);
        const bool fixed = fit->roles[k] == TW_OFFSET || fit->roles[k] == TW_TESTED;
        draw_estimate(self->figure, f, (tw_point){x, y}, fixed);
        has_offset |= fixed;
    }
    return has_offset;
}

static void add_fit_to_legend(const chart *self, size_t f, const char *label, tw_legend *legend)
{
    const tw_fit *fit = &self->fits[f];
    if (self->count == 1 && !tw_fit_is_rough(fit) && !fit->tapered) {
        return;
    }
    const char *text = tw_canvas_printf(self->figure, "%s%s%s", label != NULL ? label : "Estimate",
                                        fit->tapered ? " (tapered)" : "",
                                        fit->method == TW_MPLE          ? " (MPLE: intervals unreliable)"
                                        : fit->method == TW_CONTRASTIVE ? " (CD: intervals unreliable)"
                                                                        : "");
    draw_estimate(self->figure, f, tw_legend_add(self->figure, legend, text), false);
}

tw_status tw_plot_coefficients(tw_figure *figure, const tw_fit *fits, const char *const *labels, size_t count,
                               double level, tw_error *err)
{
    chart self = {.figure = figure,
                  .count = count,
                  .reach = tw_normal_quantile((1 + level) / 2),
                  .names = {.arena = &figure->arena}};
    TW_CHECK(TW_NEW(&figure->arena, self.fits, count));
    for (size_t f = 0; f < count; f++) {
        self.fits[f] = fits[f];
        TW_CHECK(tw_distinct_names(&figure->arena, fits[f].names, fits[f].count, &self.fits[f].names));
    }
    TW_CHECK(list_rows(&self));
    if (self.rows == NULL) {
        return tw_fail(err, TW_BAD_INPUT, "There are no coefficients to draw.");
    }
    draw_rows(&self);
    choose_axis(&self);
    draw_axis(&self);
    const char *title = tw_canvas_printf(figure, "Estimate and %g%% confidence interval", 100 * level);
    tw_draw_label(figure, (tw_point){(self.axis.start + self.axis.end) / 2, self.panel.bottom + 23}, title,
                  (tw_font){.size = TW_TYPE, .alignment = TW_CENTRED});

    const double below = self.panel.bottom + 33;
    tw_legend legend = {.room = {self.panel.left, below, self.panel.right, below}};
    bool has_offset = false;
    for (size_t f = 0; f < count; f++) {
        has_offset |= draw_fit(&self, f);
        add_fit_to_legend(&self, f, labels != NULL ? labels[f] : NULL, &legend);
    }
    if (has_offset) {
        tw_draw_symbol(figure, TW_DISC, tw_legend_add(figure, &legend, "Fixed, not estimated"), 2.2,
                       (tw_pen){.fill = TW_WHITE, .stroke = TW_BLACK, .width = 0.8});
    }
    return tw_canvas_finish(figure, TW_PAGE_WIDTH, legend.room.bottom + TW_MARGIN / 2.0, title);
}
