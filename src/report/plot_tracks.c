#include "report/plot_tracks.h"

#include <math.h>

#include "report/axis.h"

enum { PANEL_HEIGHT = 80, TITLE_HEIGHT = 14, ROW_GAP = 24, COLUMN_GAP = 16 };

static const tw_pen mean_pen = {.stroke = TW_BLUE, .width = 0.7};
static const tw_pen band_pen = {.fill = TW_PALE_BLUE};
static const tw_pen target_pen = {.stroke = TW_VERMILION, .width = 1, .dashed = true};

static tw_axis value_axis(const tw_track *track)
{
    double low = track->target;
    double high = track->target;
    for (size_t k = 0; k < track->count; k++) {
        low = fmin(low, track->points[k].low);
        high = fmax(high, track->points[k].high);
    }
    return isnan(low) ? tw_axis_linear(0, 1, 4, false) : tw_axis_linear(low, high, 4, false);
}

static void draw_lines(tw_figure *figure, const tw_track *track, const tw_axis *time, const tw_axis *value,
                       bool band)
{
    size_t count = 0;
    for (size_t k = 0; k < track->count; k++) {
        count += !isnan(track->points[k].mean);
    }
    const size_t length = band ? 2 * count : count;
    tw_point *points = count > 0 ? tw_draw_paths(figure, band ? TW_MARK_POLYGONS : TW_MARK_LINES, length,
                                                 length, band ? band_pen : mean_pen)
                                 : NULL;
    for (size_t k = 0, place = 0; points != NULL && k < track->count; k++) {
        const tw_track_point *point = &track->points[k];
        const double x = tw_axis_place(time, point->time);
        if (isnan(point->mean)) {
            continue;
        }
        if (band) {
            points[length - 1 - place] = (tw_point){x, tw_axis_place(value, point->low)};
        }
        points[place++] = (tw_point){x, tw_axis_place(value, band ? point->high : point->mean)};
    }
    if (points != NULL && length == 1) {
        tw_draw_symbol(figure, TW_DISC, points[0], 1.5, (tw_pen){.fill = TW_BLUE});
    }
}

static void draw_panel(tw_figure *figure, const tw_track *track, tw_box panel, bool several_runs)
{
    tw_axis time = tw_axis_linear(0, track->points[track->count - 1].time, 3, true);
    tw_axis value = value_axis(track);
    time.start = panel.left;
    time.end = panel.right;
    value.start = panel.bottom;
    value.end = panel.top;
    const tw_paragraph title =
        tw_wrap(figure, track->title, (tw_font){.size = TW_TYPE, .bold = true}, panel.right - panel.left, 1);
    tw_draw_paragraph(figure, (tw_point){panel.left, panel.top - 8}, &title);
    tw_draw_axis_left(figure, &value, panel);
    tw_draw_axis_below(figure, &time, panel);
    if (several_runs) {
        draw_lines(figure, track, &time, &value, true);
    }
    draw_lines(figure, track, &time, &value, false);
    if (!isnan(track->target)) {
        const double y = tw_axis_place(&value, track->target);
        tw_draw_line(figure, (tw_point){panel.left, y}, (tw_point){panel.right, y}, target_pen);
    }
    tw_draw_frame(figure, panel);
}

static double draw_legend(tw_figure *figure, double top, bool several_runs, bool targets)
{
    tw_legend legend = {.room = {TW_MARGIN, top, TW_PAGE_WIDTH - TW_MARGIN, top}};
    tw_point key = tw_legend_add(figure, &legend, several_runs ? "Mean of the runs" : "Simulated");
    tw_draw_line(figure, (tw_point){key.x - 6, key.y}, (tw_point){key.x + 7, key.y}, mean_pen);
    if (several_runs) {
        key = tw_legend_add(figure, &legend, "Range of the runs");
        tw_draw_box(figure, (tw_box){key.x - 6, key.y - 3, key.x + 7, key.y + 3}, band_pen);
    }
    if (targets) {
        key = tw_legend_add(figure, &legend, "Target");
        tw_draw_line(figure, (tw_point){key.x - 6, key.y}, (tw_point){key.x + 7, key.y}, target_pen);
    }
    return legend.room.bottom;
}

tw_status tw_plot_tracks(tw_figure *figure, const tw_track *tracks, size_t count, const char *axis_title,
                         bool several_runs)
{
    const size_t columns = count == 1 ? 1 : count == 2 || count == 4 ? 2 : 3;
    const double width = (TW_PAGE_WIDTH - 2.0 * TW_MARGIN + COLUMN_GAP / 2.0) / (double)columns;
    double widest = 0;
    bool targets = false;
    for (size_t t = 0; t < count; t++) {
        const tw_axis axis = value_axis(&tracks[t]);
        widest = fmax(widest, tw_axis_label_width(&axis));
        targets |= !isnan(tracks[t].target);
    }
    double bottom = 0;
    for (size_t t = 0; t < count; t++) {
        const size_t row = t / columns;
        const double left = TW_MARGIN + (double)(t % columns) * width;
        const double top = TW_MARGIN + TITLE_HEIGHT + (double)row * (PANEL_HEIGHT + TITLE_HEIGHT + ROW_GAP);
        bottom = top + PANEL_HEIGHT;
        draw_panel(figure, &tracks[t], (tw_box){left + widest + 5, top, left + width - COLUMN_GAP, bottom},
                   several_runs);
    }
    tw_draw_label(figure, (tw_point){TW_PAGE_WIDTH / 2.0, bottom + 23}, axis_title,
                  (tw_font){.size = TW_TYPE, .alignment = TW_CENTRED});
    return tw_canvas_finish(
        figure, TW_PAGE_WIDTH, draw_legend(figure, bottom + 32, several_runs, targets) + TW_MARGIN / 2.0,
        targets ? "Each simulated statistic beside its target" : "Each simulated statistic");
}
