/* A transmission tree: an infection on each row, joined to the one that caused it. */
#include <math.h>
#include <string.h>

#include "base/index.h"
#include "report/axis.h"
#include "report/plot_epidemic.h"
#include "table/cells.h"

enum { MOST_TRANSMISSIONS = 1500, HEIGHT = 420 };

typedef struct {
    size_t parent; /* SIZE_MAX for someone infected at the start */
    double time, last_passed;
    size_t size;     /* itself and all that it led to */
    size_t row, end; /* the rows of those not yet placed end here */
} infection;

typedef struct {
    infection *items;
    size_t count, transmissions;
    tw_index people;
    size_t *latest; /* each person's infection */
    double first_time;
    bool cut;
} tree;

static tw_status add_transmission(tree *self, const char *infector, const char *infected, double time)
{
    const size_t known = self->people.count;
    size_t from = 0;
    size_t to = 0;
    TW_CHECK(tw_index_add(&self->people, infector, strlen(infector), &from));
    if (from == known) {
        self->latest[from] = self->count;
        self->items[self->count++] = (infection){.parent = SIZE_MAX, .time = self->first_time, .size = 1};
    }
    TW_CHECK(tw_index_add(&self->people, infected, strlen(infected), &to));
    self->items[self->latest[from]].last_passed = time;
    self->items[self->count] = (infection){self->latest[from], time, time, 1, 0, 0};
    self->latest[to] = self->count++;
    self->transmissions++;
    return TW_OK;
}

static tw_status read_tree(tw_arena *arena, const tw_table *table, tree *self)
{
    const char *const *scenarios = tw_table_texts(table, "scenario");
    const char *const *diseases = tw_table_texts(table, "disease");
    const char *const *infectors = tw_table_texts(table, "infector");
    const char *const *infected = tw_table_texts(table, "infected");
    const double *times = tw_table_numbers(table, "time");
    const double *runs = tw_table_numbers(table, "run");
    TW_CHECK(TW_NEW(arena, self->items, (size_t)2 * MOST_TRANSMISSIONS));
    TW_CHECK(TW_NEW(arena, self->latest, (size_t)2 * MOST_TRANSMISSIONS));
    for (size_t row = 0;
         row < table->rows && runs[row] == runs[0] && strcmp(scenarios[row], scenarios[0]) == 0; row++) {
        self->cut = self->transmissions == MOST_TRANSMISSIONS;
        if (self->cut) {
            break;
        }
        if (diseases == NULL || strcmp(diseases[row], diseases[0]) == 0) {
            TW_CHECK(add_transmission(self, infectors[row], infected[row], times[row]));
        }
    }
    return TW_OK;
}

/* The earliest of someone's infections goes furthest from them, so that no lines cross. */
static void place(tree *self)
{
    for (size_t k = self->count; k-- > 0;) {
        if (self->items[k].parent != SIZE_MAX) {
            self->items[self->items[k].parent].size += self->items[k].size;
        }
    }
    size_t next_root = 0;
    for (infection *one = self->items; one < self->items + self->count; one++) {
        if (one->parent == SIZE_MAX) {
            one->row = next_root;
            next_root += one->size;
        } else {
            one->row = self->items[one->parent].end -= one->size;
        }
        one->end = one->row + one->size;
    }
}

tw_status tw_plot_transmissions(tw_figure *figure, const tw_result *result)
{
    const tw_table *table = tw_result_get_table(result, "transmissions");
    tree self = {.people = {.arena = &figure->arena},
                 .first_time = fmax(1, tw_result_get_number(result, "first_time"))};
    TW_CHECK(read_tree(&figure->arena, table, &self));
    if (self.count == 0) {
        static const char TEXT[] = "No one was infected, so there is no tree to draw.";
        tw_draw_label(figure, (tw_point){TW_PAGE_WIDTH / 2.0, 20}, TEXT,
                      (tw_font){.size = TW_TYPE, .alignment = TW_CENTRED});
        return tw_canvas_finish(figure, TW_PAGE_WIDTH, 40, TEXT);
    }
    place(&self);
    const double gap = fmin(12, HEIGHT / (double)(self.count + 1));
    const tw_box box = {2 * TW_MARGIN, TW_MARGIN + 13, TW_PAGE_WIDTH - TW_MARGIN,
                        TW_MARGIN + 13 + gap * (double)(self.count + 1)};
    tw_axis axis = tw_axis_linear(self.first_time, self.items[self.count - 1].time, 8, true);
    axis.start = box.left;
    axis.end = box.right;
    tw_draw_axis_below(figure, &axis, box);
    const tw_pen pen = {.stroke = TW_GREY, .width = fmin(0.7, fmax(0.2, gap / 3))};
    for (const infection *one = self.items; one < self.items + self.count; one++) {
        const tw_point at = {tw_axis_place(&axis, one->time), box.top + gap * (double)(one->row + 1)};
        const size_t source = one->parent != SIZE_MAX ? self.items[one->parent].row : one->row;
        tw_point *points = tw_draw_paths(figure, TW_MARK_LINES, 3, 3, pen);
        if (points != NULL) {
            points[0] = (tw_point){at.x, box.top + gap * (double)(source + 1)};
            points[1] = at;
            points[2] = (tw_point){tw_axis_place(&axis, one->last_passed), at.y};
        }
        tw_draw_symbol(figure, TW_DISC, at, fmin(2.2, fmax(0.8, gap / 2)),
                       (tw_pen){.fill = one->parent != SIZE_MAX ? TW_BLUE : TW_VERMILION});
    }
    tw_draw_frame(figure, box);
    const char *heading = tw_canvas_printf(figure, "Who infected whom in run %.0f: %s %zu transmissions",
                                           tw_table_numbers(table, "run")[0], self.cut ? "the first" : "all",
                                           self.transmissions);
    tw_draw_label(figure, (tw_point){box.left, box.top - 8}, heading,
                  (tw_font){.size = TW_TYPE, .bold = true});
    tw_draw_label(figure, (tw_point){(box.left + box.right) / 2, box.bottom + 22}, "Time step",
                  (tw_font){.size = TW_TYPE, .alignment = TW_CENTRED});
    tw_legend legend = {.room = {box.left, box.bottom + 31, box.right, box.bottom + 31}};
    tw_draw_symbol(figure, TW_DISC, tw_legend_add(figure, &legend, "Infected at the start, and passed it on"),
                   2.2, (tw_pen){.fill = TW_VERMILION});
    tw_draw_symbol(figure, TW_DISC,
                   tw_legend_add(figure, &legend, "Infected by the person on the line above"), 2.2,
                   (tw_pen){.fill = TW_BLUE});
    return tw_canvas_finish(figure, TW_PAGE_WIDTH, legend.room.bottom + TW_MARGIN / 2.0, heading);
}
