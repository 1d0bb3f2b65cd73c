#include "ego/cells.h"

#include <math.h>
#include <string.h>

#include "base/index.h"
#include "ego/term_attributes.h"
#include "ergm/degree_sum.h"

/* A curve such as gwdegree's bends at every degree; past this many it is left unchecked. */
enum { MOST_BENDS = 30, MOST_NAMED_DEGREES = TW_MOST_DEGREE_CELLS / TW_MOST_CLASSES };

/* A term's statistics times the cells: 160 MB. */
static const double MOST_COEFFICIENTS = 2e7;

static const char *const TOO_FINE = "it makes too many classes of people or of degrees";

typedef struct {
    tw_arena *arena; /* scratch */
    tw_cells *cells;
    tw_node nodes;
    int32_t largest; /* degree */
    bool *has_cells; /* by degree */
    size_t marked;
    bool *split_by;         /* by column */
    double *codes, *before; /* for each node */
} layout;

static tw_status split_by_column(layout *self, size_t c)
{
    const tw_column *column = &self->cells->model->view.data->nodes->columns[c];
    tw_index labels = {.arena = self->arena};
    if (self->split_by[c]) {
        return TW_OK;
    }
    for (tw_node node = 0; node < self->nodes; node++) {
        const bool blank = tw_cell_is_missing(column, (size_t)node);
        size_t number = 0;
        if (column->type == TW_TEXT && !blank) {
            TW_CHECK(tw_index_add(&labels, column->texts[node], strlen(column->texts[node]), &number));
        }
        self->codes[node] = blank                     ? INFINITY
                            : column->type == TW_TEXT ? (double)number
                                                      : column->numbers[node] + 0.0;
    }
    self->split_by[c] = true;
    return tw_classes_split(&self->cells->classes, self->nodes, self->codes);
}

static tw_status split_by_numbers(layout *self, const int32_t *numbers)
{
    for (tw_node node = 0; numbers != NULL && node < self->nodes; node++) {
        self->codes[node] = numbers[node];
    }
    return numbers != NULL ? tw_classes_split(&self->cells->classes, self->nodes, self->codes) : TW_OK;
}

static void mark(layout *self, double degree)
{
    if (degree >= 0 && degree <= self->largest && !self->has_cells[(size_t)degree]) {
        self->has_cells[(size_t)degree] = true;
        self->marked++;
    }
}

static tw_status obey_constraints(layout *self, tw_error *err)
{
    const tw_constraints *constraints = self->cells->constraints;
    const tw_table *nodes = self->cells->model->view.data->nodes;
    TW_CHECK(split_by_numbers(self, constraints->most[TW_OUT]));
    TW_CHECK(split_by_numbers(self, constraints->group_count > 0 ? constraints->group_of : NULL));
    for (size_t a = 0; a < constraints->attribute_count; a++) {
        const tw_column *column = tw_table_find(nodes, constraints->attributes[a]);
        TW_CHECK(column != NULL ? split_by_column(self, (size_t)(column - nodes->columns)) : TW_OK);
    }
    if (self->cells->classes.count > TW_MOST_CLASSES) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The constraints sort people into %zu classes, and targets can be checked for at most %d. "
            "Use a coarser attribute.",
            self->cells->classes.count, TW_MOST_CLASSES);
    }
    for (tw_node node = 0; constraints->most[TW_OUT] != NULL && node < self->nodes; node++) {
        mark(self, constraints->most[TW_OUT][node]);
    }
    return TW_OK;
}

static const char *why_not_linear(const tw_term *term)
{
    if (term->reach != TW_READS_NO_TIES && (term->degree_sum == NULL || term->degree_sum->alike != NULL)) {
        return "it depends on more than the ties between classes and the numbers of partners";
    }
    bool quantity = term->reads_pairs;
    for (size_t k = 0; k < term->key_count; k++) {
        quantity |= term->keys[k].ordered;
    }
    return quantity ? "it reads a quantity, not a category" : NULL;
}

/* Counts the degrees where the term bends, and marks them if asked. */
static size_t find_bends(layout *self, const tw_degree_sum *sum, bool marking)
{
    size_t bends = 0;
    for (size_t s = 0; sum->steps == NULL && s < sum->width; s++) {
        const double ends[] = {sum->from[s] - 1, sum->from[s], sum->to[s] - 1, sum->to[s]};
        for (size_t e = 0; marking && e < TW_COUNT(ends); e++) {
            mark(self, ends[e]);
        }
        bends += sum->from[s] <= self->largest;
    }
    for (size_t d = 1; sum->steps != NULL && d < (size_t)self->largest && bends <= MOST_BENDS; d++) {
        const double *steps = sum->steps + d * sum->width;
        const bool bent = memcmp(steps, steps - sum->width, sum->width * sizeof *steps) != 0;
        mark(self, bent && marking ? (double)d : -1);
        bends += bent;
    }
    return bends;
}

static tw_status split_by_term(layout *self, const tw_term *term, bool *fits)
{
    const tw_table *nodes = self->cells->model->view.data->nodes;
    tw_classes *classes = &self->cells->classes;
    tw_naming *namings = NULL;
    TW_CHECK(tw_term_attributes(self->arena, term, nodes, &namings));
    for (tw_node node = 0; node < self->nodes; node++) {
        self->before[node] = classes->of[node];
    }
    for (size_t c = 1; c < nodes->count; c++) {
        TW_CHECK(namings[c] == TW_NAMED_WHOLE ? split_by_column(self, c) : TW_OK);
    }
    for (size_t k = 0; k < term->key_count; k++) {
        TW_CHECK(tw_classes_split(classes, self->nodes, term->keys[k].values));
    }
    *fits = classes->count <= TW_MOST_CLASSES;
    if (*fits) {
        return TW_OK;
    }
    memset(classes->of, 0, (size_t)self->nodes * sizeof *classes->of);
    memset(self->split_by, 0, nodes->count * sizeof *self->split_by);
    return tw_classes_split(classes, self->nodes, self->before);
}

static tw_status take_term(layout *self, const tw_term *term, const char **skipped)
{
    const tw_degree_sum *sum = term->degree_sum;
    *skipped = why_not_linear(term);
    if (*skipped != NULL) {
        return TW_OK;
    }
    const size_t bends = sum != NULL ? find_bends(self, sum, false) : 0;
    if (sum != NULL && sum->steps != NULL && bends > MOST_BENDS) {
        *skipped = "it tells all degrees apart, which needs a cap such as bd(maxout=10)";
        return TW_OK;
    }
    bool fits = self->marked + bends <= MOST_NAMED_DEGREES;
    TW_CHECK(fits && term->key_count > 0 ? split_by_term(self, term, &fits) : TW_OK);
    if (fits && sum != NULL) {
        find_bends(self, sum, true);
    }
    *skipped = fits ? NULL : TOO_FINE;
    return TW_OK;
}

static tw_status lay_out(layout *self, tw_arena *arena, int32_t listed, tw_error *err)
{
    tw_cells *cells = self->cells;
    const tw_model *model = cells->model;
    TW_CHECK(TW_NEW(self->arena, self->has_cells, (size_t)self->largest + 1));
    TW_CHECK(TW_NEW(self->arena, self->split_by, model->view.data->nodes->count));
    TW_CHECK(TW_NEW(self->arena, self->codes, (size_t)self->nodes));
    TW_CHECK(TW_NEW(self->arena, self->before, (size_t)self->nodes));
    mark(self, 0);
    mark(self, self->largest);
    TW_CHECK(cells->constraints != NULL ? obey_constraints(self, err) : TW_OK);
    for (size_t t = 0; t < model->term_count; t++) {
        TW_CHECK(take_term(self, &model->terms[t], &cells->skipped[t]));
    }
    const size_t classes = cells->classes.count;
    for (int32_t degree = 0; degree <= listed && classes * ((size_t)listed + 1) <= TW_MOST_DEGREE_CELLS;
         degree++) {
        mark(self, degree);
    }
    TW_CHECK(TW_NEW(arena, cells->degrees, self->marked));
    for (int32_t degree = 0; degree <= self->largest; degree++) {
        if (self->has_cells[degree]) {
            cells->degrees[cells->degree_count++] = degree;
        }
    }
    cells->pairs = classes * (classes + 1) / 2;
    cells->count = cells->pairs + classes * cells->degree_count;
    for (size_t t = 0; t < model->term_count; t++) {
        if (cells->skipped[t] == NULL &&
            (double)model->terms[t].count * (double)cells->count > MOST_COEFFICIENTS) {
            cells->skipped[t] = TOO_FINE;
        }
    }
    return TW_OK;
}

tw_status tw_cells_new(tw_arena *arena, const tw_model *model, const tw_constraints *constraints,
                       int32_t listed, tw_cells *out, tw_error *err)
{
    const tw_frame frame = model->view.frame;
    const int32_t cap = tw_constraints_largest_cap(constraints, frame, TW_OUT);
    *out = (tw_cells){.model = model, .constraints = constraints};
    TW_CHECK(tw_classes_new(arena, frame, &out->classes));
    TW_CHECK(TW_NEW(arena, out->skipped, model->term_count));
    tw_arena scratch = {0};
    layout self = {.arena = &scratch,
                   .cells = out,
                   .nodes = frame.size,
                   .largest = cap >= 0 && cap < frame.size ? cap : frame.size - 1};
    const tw_status status = lay_out(&self, arena, listed, err);
    tw_arena_free(&scratch);
    return status;
}

static size_t pair_cell(size_t a, size_t b)
{
    return a <= b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b;
}

static size_t degree_cell(const tw_cells *self, size_t c, size_t k)
{
    return self->pairs + c * self->degree_count + k;
}

static tw_node member(const tw_cells *self, size_t c)
{
    return self->classes.members[self->classes.starts[c]];
}

/* Held dyads keep the ties that the data have. */
static void bound_pairs(const tw_cells *self, tw_program *program, double *ties)
{
    const tw_view *view = &self->model->view;
    const tw_classes *classes = &self->classes;
    memset(ties, 0, self->pairs * sizeof *ties);
    for (const tw_tie *tie = view->ties.items; tie != NULL && tie < view->ties.items + view->ties.count;
         tie++) {
        ties[pair_cell((size_t)classes->of[tie->from], (size_t)classes->of[tie->to])]++;
    }
    for (size_t b = 0; b < classes->count; b++) {
        for (size_t a = 0; a <= b; a++) {
            const size_t cell = pair_cell(a, b);
            const bool held = tw_constraints_hold(self->constraints, member(self, a), member(self, b));
            tw_program_bound(program, cell, held ? ties[cell] : 0,
                             held ? ties[cell] : tw_classes_dyads(classes, view->frame, a, b));
        }
    }
}

tw_status tw_cells_pose(const tw_cells *self, tw_program *program, double *function)
{
    bound_pairs(self, program, function);
    for (size_t c = 0; c < self->classes.count; c++) {
        memset(function, 0, self->count * sizeof *function);
        for (size_t k = 0; k < self->degree_count; k++) {
            const bool allowed =
                tw_constraints_have_room(self->constraints, TW_OUT, member(self, c), self->degrees[k] - 1);
            tw_program_bound(program, degree_cell(self, c, k), 0, allowed ? INFINITY : 0);
            function[degree_cell(self, c, k)] = 1;
        }
        TW_CHECK(tw_program_equate(program, function, tw_class_size(&self->classes, c), TW_NO_OWNER));
        for (size_t k = 0; k < self->degree_count; k++) {
            function[degree_cell(self, c, k)] = self->degrees[k];
        }
        for (size_t other = 0; other < self->classes.count; other++) {
            function[pair_cell(c, other)] = other == c ? -2 : -1;
        }
        TW_CHECK(tw_program_equate(program, function, 0, TW_NO_OWNER));
    }
    return TW_OK;
}

static void spread(const tw_cells *self, size_t count, const double *gains, double *cell)
{
    for (size_t s = 0; s < count; s++) {
        cell[s * self->count] = gains[s];
    }
}

void tw_cells_functions(const tw_cells *self, const tw_term *term, double *gains, double *functions)
{
    for (size_t c = 0; c < self->classes.count; c++) {
        for (size_t k = 0; term->degree_sum != NULL && k < self->degree_count; k++) {
            memset(gains, 0, term->count * sizeof *gains);
            tw_degree_sum_add(term->degree_sum, member(self, c), self->degrees[k], gains);
            spread(self, term->count, gains, functions + degree_cell(self, c, k));
        }
        for (size_t other = 0; term->degree_sum == NULL && other <= c; other++) {
            const tw_toggle toggle = {.i = member(self, other), .j = member(self, c)};
            term->change(term, &toggle, gains);
            spread(self, term->count, gains, functions + pair_cell(other, c));
        }
    }
}
