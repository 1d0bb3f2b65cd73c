#include "report/importance.h"

#include <math.h>
#include <string.h>

#include "report/axis.h"
#include "report/page.h"
#include "report/text.h"

enum { MOST_SHOWN_PERIODS = 6, ROW_HEIGHT = 14, WIDEST_NAME = 220 };

static const char MEANING[] =
    "Relative importance: how far an actor's choice probabilities would move without an effect, as a share "
    "of that for all the variable's effects, on average over the actors as a period begins. It describes "
    "the fitted model, and has no standard error.";

typedef struct {
    size_t effects, periods;
    const char **variables, **terms; /* as the shares: by effect, then period */
    const double *shares;
} sheet;

static sheet read_sheet(const tw_result *result)
{
    const tw_table *table = tw_result_get_table(result, "importance");
    const size_t periods =
        table->rows > 0 ? (size_t)tw_table_find(table, "period")->numbers[table->rows - 1] : 1;
    return (sheet){table->rows / periods, periods, tw_table_find(table, "variable")->texts,
                   tw_table_find(table, "term")->texts, tw_table_find(table, "share")->numbers};
}

/* Over the periods in which anyone had a choice. */
static double mean_share(const sheet *self, size_t effect)
{
    double sum = 0;
    double count = 0;
    for (size_t row = effect * self->periods; row < (effect + 1) * self->periods; row++) {
        sum += isnan(self->shares[row]) ? 0 : self->shares[row];
        count += !isnan(self->shares[row]);
    }
    return count > 0 ? sum / count : NAN;
}

/* A row for each effect: its name, its share in each period if those are few, and the mean. */
static tw_status summarise(tw_arena *arena, const sheet *self, tw_table **out)
{
    const size_t shown = self->periods > 1 && self->periods <= MOST_SHOWN_PERIODS ? self->periods : 0;
    const char **terms = NULL;
    TW_CHECK(tw_table_new(arena, "importance", self->effects, out));
    TW_CHECK(tw_table_add_texts(*out, "Effect", &terms));
    for (size_t p = 0; p <= shown; p++) {
        const char *heading = self->periods > 1 ? "Mean share" : "Share";
        double *cells = NULL;
        TW_CHECK(p < shown ? tw_printf(arena, &heading, "Period %zu", p + 1) : TW_OK);
        TW_CHECK(tw_table_add_numbers(*out, heading, TW_REAL, &cells));
        for (size_t k = 0; k < self->effects; k++) {
            terms[k] = self->terms[k * self->periods];
            cells[k] = p < shown ? self->shares[k * self->periods + p] : mean_share(self, k);
        }
    }
    return TW_OK;
}

tw_status tw_show_importance(tw_text *out, const tw_result *result)
{
    static const tw_shown_column certainty[] = {{"variable", "Variable", 0, NULL},
                                                {"period", "Period", 0, NULL},
                                                {"certainty", "Certainty", 3, ""},
                                                {0}};
    const sheet self = read_sheet(result);
    tw_shown_column columns[MOST_SHOWN_PERIODS + 3] = {{0}};
    tw_table *table = NULL;
    TW_CHECK(summarise(out->arena, &self, &table));
    for (size_t c = 0; c < table->count; c++) {
        columns[c] = (tw_shown_column){table->columns[c].name, NULL, c > 0 ? 3 : 0, ""};
    }
    tw_show_gap(out);
    tw_show_paragraph(out, "%s", MEANING);
    tw_show_gap(out);
    if (table->rows > 0) {
        tw_show_table(out, table, columns);
    } else {
        tw_show_paragraph(out, "The model has only rate effects, which do not bear on an actor's choice.");
    }
    tw_show_gap(out);
    tw_show_paragraph(
        out, "Certainty is 0 if all of an actor's options are equally likely, and 1 if one is sure.");
    tw_show_gap(out);
    tw_show_table(out, tw_result_get_table(result, "certainty"), certainty);
    return TW_OK;
}

static void draw_effect(tw_figure *figure, const sheet *self, size_t k, const tw_axis *axis, double y)
{
    const tw_font font = {.size = TW_TYPE, .alignment = TW_FLUSH_RIGHT};
    const tw_paragraph name = tw_wrap(figure, self->terms[k * self->periods], font, WIDEST_NAME, 1);
    const double mean = mean_share(self, k);
    tw_draw_paragraph(figure, (tw_point){axis->start - 5, y}, &name);
    if (mean > 0) {
        tw_draw_box(figure, (tw_box){tw_axis_place(axis, 0), y - 4.5, tw_axis_place(axis, mean), y + 4.5},
                    (tw_pen){.fill = TW_SKY_BLUE});
    }
    for (size_t row = k * self->periods; self->periods > 1 && row < (k + 1) * self->periods; row++) {
        if (!isnan(self->shares[row])) {
            tw_draw_symbol(figure, TW_DISC, (tw_point){tw_axis_place(axis, self->shares[row]), y}, 1.6,
                           (tw_pen){.fill = TW_BLACK});
        }
    }
}

tw_status tw_plot_importance(tw_figure *figure, const tw_result *result)
{
    const sheet self = read_sheet(result);
    double widest = 0;
    double highest = 0.1;
    for (size_t row = 0; row < self.effects * self.periods; row++) {
        widest = fmax(widest, tw_label_width(self.terms[row], (tw_font){.size = TW_TYPE}));
        highest = fmax(highest, self.shares[row]);
    }
    const tw_box panel = {TW_MARGIN + 5 + fmin(widest, WIDEST_NAME), TW_MARGIN, TW_PAGE_WIDTH - 2 * TW_MARGIN,
                          TW_MARGIN + ROW_HEIGHT * (double)self.effects};
    tw_axis axis = tw_axis_linear(0, highest, 6, false);
    axis.start = panel.left;
    axis.end = panel.right;
    tw_draw_axis_below(figure, &axis, panel);
    for (size_t k = 0; k < self.effects; k++) {
        const double top = panel.top + ROW_HEIGHT * (double)k;
        if (k > 0 && strcmp(self.variables[k * self.periods], self.variables[(k - 1) * self.periods]) != 0) {
            tw_draw_line(figure, (tw_point){panel.left, top}, (tw_point){panel.right, top},
                         (tw_pen){.stroke = TW_GREY, .width = 0.5});
        }
        draw_effect(figure, &self, k, &axis, top + ROW_HEIGHT / 2.0);
    }
    tw_draw_frame(figure, panel);
    tw_draw_label(figure, (tw_point){(panel.left + panel.right) / 2, panel.bottom + 23},
                  self.periods > 1 ? "Relative importance: the mean as a bar, and each period as a point"
                                   : "Relative importance",
                  (tw_font){.size = TW_TYPE, .alignment = TW_CENTRED});
    return tw_canvas_finish(figure, TW_PAGE_WIDTH, panel.bottom + 26 + TW_MARGIN,
                            "Relative importance of effects");
}

tw_status tw_page_importance(tw_text *page, const tw_result *result)
{
    const sheet self = read_sheet(result);
    const char *headings[MOST_SHOWN_PERIODS + 3] = {0};
    tw_table *shares = NULL;
    tw_figure *figure = NULL;
    TW_CHECK(summarise(page->arena, &self, &shares));
    for (size_t c = 0; c < shares->count; c++) {
        headings[c] = shares->columns[c].name;
    }
    tw_page_element(page, "p", "%s", MEANING);
    tw_page_table table = tw_page_table_open(page, headings, ~1U);
    for (size_t k = 0; k < shares->rows; k++) {
        tw_page_cell(&table, shares->columns->texts[k]);
        for (size_t c = 1; c < shares->count; c++) {
            tw_page_number(&table, shares->columns[c].numbers[k], 3);
        }
    }
    tw_page_table_close(&table);
    TW_CHECK(tw_figure_new(&figure));
    const tw_status status = tw_plot_importance(figure, result);
    if (status == TW_OK) {
        tw_page_figure(page, figure, "The shares of each dependent variable's effects add up to 1.");
    }
    tw_figure_free(figure);
    return status;
}
