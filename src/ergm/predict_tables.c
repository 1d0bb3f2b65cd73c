#include "ergm/predict_tables.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "ergm/likeliest.h"
#include "ergm/predict_joint.h"

/* Sums over the dyads from one group to another. */
typedef struct {
    double dyads, probability, ties, missing;
} cell;

typedef struct {
    const tw_prediction *prediction;
    const tw_model *model;
    tw_net *observed;
    bool unobserved;
    tw_grouping by; /* one group if none was asked for */
    cell *cells;

    tw_likeliest likeliest; /* `top` is 0 if they are not wanted */

    /* The table ties. */
    tw_table *table;
    size_t row;
    const char **ids, **from, **to;
    double *probabilities;
    double *states;  /* NULL in the plain table of all dyads, which may have millions of rows */
    double *changes; /* by row, then statistic; NULL without them */
    tw_toggle toggle;
    tw_tie *dyads; /* by row, under a joint model; else NULL */
} writer;

static cell *cell_of(const writer *self, tw_tie dyad)
{
    return &self->cells[(size_t)self->by.groups[dyad.from] * self->by.count +
                        (size_t)self->by.groups[dyad.to]];
}

static void add_group(void *context, const tw_predicted_group *group)
{
    writer *self = context;
    cell *sums = cell_of(self, group->example);
    sums->dyads += group->again ? 0 : group->dyads;
    sums->probability += group->dyads * group->probability;
    if (self->likeliest.top > 0) {
        tw_likeliest_offer_group(&self->likeliest, group);
    }
}

static tw_status start_ties(tw_arena *arena, writer *self, size_t rows, bool changes, tw_result *result)
{
    const tw_model *model = self->model;
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "ties", rows, &table));
    TW_CHECK(tw_table_add_texts(table, "from", &self->from));
    TW_CHECK(tw_table_add_texts(table, "to", &self->to));
    TW_CHECK(tw_table_add_numbers(table, "probability", TW_REAL, &self->probabilities));
    if (changes || self->likeliest.top > 0) {
        TW_CHECK(tw_table_add_numbers(table, "observed", TW_INTEGER, &self->states));
    }
    TW_CHECK(TW_NEW(arena, self->ids, (size_t)model->view.frame.size));
    for (tw_node i = 0; i < model->view.frame.size; i++) {
        TW_CHECK(tw_printf(&result->arena, &self->ids[i], "%s", tw_view_id(&model->view, i)));
    }
    if (changes) {
        TW_CHECK(tw_toggle_new(arena, model, &self->toggle));
        TW_CHECK(TW_NEW(arena, self->changes, rows * model->count));
    }
    TW_CHECK(model->view.joint != NULL ? TW_NEW(arena, self->dyads, rows) : TW_OK);
    self->table = table;
    return TW_OK;
}

static void describe_tie(writer *self, size_t row, tw_tie dyad)
{
    const tw_ties missing = self->model->view.missing;
    if (!self->unobserved && (missing.count == 0 || bsearch(&dyad, missing.items, missing.count, sizeof dyad,
                                                            tw_tie_compare) == NULL)) {
        self->states[row] = tw_net_has(self->observed, dyad.from, dyad.to);
    }
    if (self->changes != NULL && self->dyads == NULL) {
        double *gain = self->changes + row * self->model->count;
        tw_model_change(self->model, self->observed, dyad.from, dyad.to, &self->toggle, gain);
    }
}

/* The dyads from one node to `count` others in a row. */
static void write_stretch(writer *self, tw_tie first, tw_node count, const double *probabilities)
{
    const size_t row = self->row;
    const char *sender = self->ids[first.from];
    const char **from = self->from + row;
    for (tw_node k = 0; k < count; k++) {
        from[k] = sender;
    }
    memcpy(self->to + row, self->ids + first.to, (size_t)count * sizeof *self->to);
    memcpy(self->probabilities + row, probabilities, (size_t)count * sizeof *probabilities);
    for (tw_node k = 0; self->states != NULL && k < count; k++) {
        describe_tie(self, row + (size_t)k, (tw_tie){first.from, first.to + k});
    }
    for (tw_node k = 0; self->dyads != NULL && k < count; k++) {
        self->dyads[row + (size_t)k] = (tw_tie){first.from, first.to + k};
    }
    self->row += (size_t)count;
}

static void sum_stretch(const writer *self, tw_node from, tw_node first, tw_node end,
                        const double *probabilities)
{
    /* One group is the common case, and its sum can stay in a register. */
    if (self->by.count == 1) {
        double sum = 0;
        for (tw_node to = first; to < end; to++) {
            sum += probabilities[to];
        }
        self->cells->dyads += end - first;
        self->cells->probability += sum;
        return;
    }
    for (tw_node to = first; to < end; to++) {
        cell *sums = cell_of(self, (tw_tie){from, to});
        sums->dyads++;
        sums->probability += probabilities[to];
    }
}

static void add_stretch(writer *self, tw_node from, tw_node first, tw_node end, const double *probabilities)
{
    sum_stretch(self, from, first, end, probabilities);
    if (self->likeliest.top > 0) {
        tw_likeliest_offer_row(&self->likeliest, from, first, end, probabilities);
    } else if (self->table != NULL) {
        write_stretch(self, (tw_tie){from, first}, end - first, probabilities + first);
    }
}

static tw_status add_row(void *context, tw_node from, tw_node first, const double *probabilities)
{
    writer *self = context;
    if (first <= from) {
        add_stretch(self, from, first, from, probabilities);
        first = from + 1;
    }
    add_stretch(self, from, first, tw_view_row_end(&self->model->view, from), probabilities);
    return TW_OK;
}

/* An undirected dyad may have been counted either way round. */
static cell whole_cell(const writer *self, size_t row, size_t column)
{
    cell sums = self->cells[row * self->by.count + column];
    if (!self->model->view.frame.directed && row != column) {
        const cell *mirror = &self->cells[column * self->by.count + row];
        sums.dyads += mirror->dyads;
        sums.probability += mirror->probability;
        sums.ties += mirror->ties;
        sums.missing += mirror->missing;
    }
    return sums;
}

static size_t first_column(const writer *self, size_t row)
{
    return self->model->view.frame.directed || row < self->by.first_column ? self->by.first_column : row;
}

static tw_status write_groups(const writer *self, tw_result *result)
{
    const tw_view *view = &self->model->view;
    for (size_t t = 0; t < view->ties.count; t++) {
        cell_of(self, view->ties.items[t])->ties++;
    }
    for (size_t t = 0; t < view->missing.count; t++) {
        cell_of(self, view->missing.items[t])->missing++;
    }
    size_t count = 0;
    const char **labels = NULL;
    TW_CHECK(tw_grouping_labels(&result->arena, &self->by, &labels));
    for (size_t row = 0; row < self->by.row_count; row++) {
        count += self->by.count - first_column(self, row);
    }
    tw_table *table = NULL;
    const char **rows = NULL;
    const char **columns = NULL;
    double *probabilities = NULL;
    double *densities = NULL;
    double *dyads = NULL;
    TW_CHECK(tw_result_add_table(result, "by", count, &table));
    TW_CHECK(tw_table_add_texts(table, "row", &rows));
    TW_CHECK(tw_table_add_texts(table, "column", &columns));
    TW_CHECK(tw_table_add_numbers(table, "probability", TW_REAL, &probabilities));
    TW_CHECK(tw_table_add_numbers(table, "observed", TW_REAL, &densities));
    TW_CHECK(tw_table_add_numbers(table, "dyads", TW_INTEGER, &dyads));
    for (size_t row = 0, k = 0; row < self->by.row_count; row++) {
        for (size_t column = first_column(self, row); column < self->by.count; column++, k++) {
            const cell sums = whole_cell(self, row, column);
            rows[k] = labels[row];
            columns[k] = labels[column];
            probabilities[k] = sums.probability / sums.dyads;
            densities[k] = self->unobserved ? NAN : sums.ties / (sums.dyads - sums.missing);
            dyads[k] = sums.dyads;
        }
    }
    return TW_OK;
}

static tw_status write_mean(const writer *self, tw_result *result)
{
    const double dyads = (double)tw_view_dyads(&self->model->view);
    double sum = 0;
    for (size_t c = 0; c < self->by.count * self->by.count; c++) {
        sum += self->cells[c].probability;
    }
    TW_CHECK(tw_result_add_number(result, "dyads", TW_INTEGER, dyads));
    return tw_result_add_number(result, "mean", TW_REAL, sum / dyads);
}

static tw_status write_ties(tw_arena *arena, writer *self, const tw_prediction_layout *layout, tw_run *run,
                            tw_result *result)
{
    const size_t dyads = (size_t)tw_view_dyads(&self->model->view);
    const size_t top = layout->top < dyads ? layout->top : dyads;
    tw_likeliest *likeliest = &self->likeliest;
    TW_CHECK(tw_likeliest_new(arena, self->prediction, self->observed, top, likeliest));
    TW_CHECK(layout->all ? start_ties(arena, self, dyads, layout->changes, result) : TW_OK);
    TW_CHECK(!layout->all && tw_predict_has_groups(self->prediction, top > 0)
                 ? tw_predict_groups(self->prediction, self->by.groups, add_group, self, run)
                 : tw_predict_rows(self->prediction, add_row, self, run));
    if (top > 0) {
        tw_likeliest_sort(likeliest);
        TW_CHECK(start_ties(arena, self, likeliest->count, layout->changes, result));
        for (const tw_likely_tie *tie = likeliest->ties; tie < likeliest->ties + likeliest->count; tie++) {
            write_stretch(self, tie->dyad, 1, &tie->probability);
        }
    }
    TW_CHECK(self->dyads != NULL
                 ? tw_joint_describe_dyads(self->model, self->dyads, self->table, self->changes)
                 : TW_OK);
    if (self->changes == NULL) {
        return TW_OK;
    }
    return tw_table_copy_matrix(self->table, self->model->names, self->model->count, self->changes);
}

tw_status tw_prediction_write(const tw_prediction *prediction, const tw_prediction_layout *layout,
                              tw_run *run, tw_result *result)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_view *view = &prediction->model->view;
    writer self = {.prediction = prediction,
                   .model = prediction->model,
                   .unobserved = layout->unobserved,
                   .by = {.count = 1}};
    if (layout->by != NULL) {
        self.by = *layout->by;
    } else {
        TW_TRY(TW_NEW(&arena, self.by.groups, (size_t)view->frame.size));
    }
    TW_TRY(TW_NEW(&arena, self.cells, self.by.count * self.by.count));
    TW_TRY(layout->top > 0 || layout->changes ? tw_net_from_ties(view->frame, view->ties, &self.observed)
                                              : TW_OK);
    TW_TRY(write_ties(&arena, &self, layout, run, result));
    TW_TRY(tw_net_status(self.observed));
    TW_TRY(write_mean(&self, result));
    TW_TRY(layout->by != NULL ? write_groups(&self, result) : TW_OK);
done:
    tw_net_free(self.observed);
    tw_arena_free(&arena);
    return status;
}
