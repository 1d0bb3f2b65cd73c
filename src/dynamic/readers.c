#include "dynamic/readers.h"

#include <math.h>

#include "ergm/dyads.h"

/* Terms have tables by degree that are as long as their network is large. A smaller population that grows
 * gets longer ones, up to this. */
enum { AMPLE_DEGREE = 4096 };

tw_status tw_readers_start(tw_readers *self, const tw_dynamic *model)
{
    const tw_traits *traits = model->traits;
    self->model = model;
    self->most_degree = model->formation->view.frame.size - 1;
    TW_CHECK(TW_NEW(&self->arena, self->items, traits->part_count));
    TW_CHECK(TW_NEW(&self->arena, self->profile, traits->count));
    for (size_t p = 0; p < traits->part_count; p++) {
        self->items[p].part = traits->parts[p];
        self->items[p].part.profiles = (tw_index){.arena = &self->arena};
        self->items[p].part.examples = NULL;
    }
    self->duration = &self->items[model->formation->term_count + TW_DURATION_PART];
    self->constraints = &self->items[model->formation->term_count + TW_CONSTRAINTS_PART];
    return TW_OK;
}

void tw_readers_free(tw_readers *self)
{
    for (size_t p = 0; self->items != NULL && p < self->model->traits->part_count; p++) {
        tw_arena_free(&self->items[p].arena);
    }
    tw_arena_free(&self->arena);
}

static tw_status reserve_rows(tw_readers *self, size_t rows)
{
    for (size_t c = 0; c < self->nodes.count; c++) {
        tw_column *column = &self->nodes.columns[c];
        TW_CHECK(column->type == TW_TEXT
                     ? TW_RESERVE(&self->arena, column->texts, self->column_capacities[c], rows)
                     : TW_RESERVE(&self->arena, column->numbers, self->column_capacities[c], rows));
    }
    return TW_OK;
}

static const tw_column *fitted_column(const tw_readers *self, size_t c)
{
    return c == 0 ? self->model->formation->view.data->nodes->columns
                  : self->model->traits->items[c - 1].column;
}

static tw_status copy_fitted_row(tw_readers *self, size_t fitted)
{
    const size_t row = self->nodes.rows;
    TW_CHECK(reserve_rows(self, row + 1));
    for (size_t c = 0; c < self->nodes.count; c++) {
        tw_column *column = &self->nodes.columns[c];
        if (column->type == TW_TEXT) {
            column->texts[row] = fitted_column(self, c)->texts[fitted];
        } else {
            column->numbers[row] = fitted_column(self, c)->numbers[fitted];
        }
    }
    self->nodes.rows++;
    return TW_OK;
}

/* Starts the run's own table if need be, and fills it to that many rows with copies of the fitted people. */
static tw_status extend_table(tw_readers *self, size_t rows)
{
    const tw_view *view = &self->model->formation->view;
    if (self->nodes.count == 0) {
        const size_t count = 1 + self->model->traits->count;
        TW_CHECK(TW_NEW(&self->arena, self->nodes.columns, count));
        TW_CHECK(TW_NEW(&self->arena, self->column_capacities, count));
        for (size_t c = 0; c < count; c++) {
            const tw_column *fitted = fitted_column(self, c);
            self->nodes.columns[c] = (tw_column){.name = fitted->name, .type = fitted->type};
        }
        self->nodes.name = view->data->nodes->name;
        self->nodes.count = count;
        self->data.nodes = &self->nodes;
    }
    while (self->nodes.rows < rows) {
        TW_CHECK(copy_fitted_row(self, self->nodes.rows % (size_t)view->frame.size));
    }
    return TW_OK;
}

static tw_status add_row(tw_readers *self, const double *values, tw_node *out)
{
    const size_t fitted = (size_t)self->model->formation->view.frame.size;
    const size_t row = self->nodes.rows > fitted ? self->nodes.rows : fitted;
    TW_CHECK(extend_table(self, row + 1));
    for (size_t a = 0; a < self->model->traits->count; a++) {
        const tw_trait *trait = &self->model->traits->items[a];
        tw_column *column = &self->nodes.columns[a + 1];
        if (column->type != TW_TEXT) {
            column->numbers[row] = values[a];
            continue;
        }
        column->texts[row] = isnan(values[a]) ? NULL : trait->labels[(size_t)values[a]];
    }
    *out = (tw_node)row;
    return TW_OK;
}

/* *own_row is the person's row of the table, or -1 until some part needs one. */
static tw_status find_row(tw_readers *self, size_t p, const double *values, tw_node *own_row, tw_node *out)
{
    const tw_part *fitted = &self->model->traits->parts[p];
    tw_reader *reader = &self->items[p];
    const size_t length = fitted->trait_count * sizeof *values;
    for (size_t a = 0; a < fitted->trait_count; a++) {
        self->profile[a] = values[fitted->traits[a]];
    }
    size_t number = tw_index_find(&fitted->profiles, self->profile, length);
    if (number != TW_NOT_FOUND) {
        *out = fitted->examples[number];
        return TW_OK;
    }
    const size_t known = reader->part.profiles.count;
    TW_CHECK(tw_index_add(&reader->part.profiles, self->profile, length, &number));
    if (number == known) {
        TW_CHECK(*own_row < 0 ? add_row(self, values, own_row) : TW_OK);
        TW_CHECK(TW_RESERVE(&self->arena, reader->part.examples, reader->example_capacity, known + 1));
        reader->part.examples[number] = *own_row;
        reader->outdated = self->outdated = true;
    }
    *out = reader->part.examples[number];
    return TW_OK;
}

tw_status tw_readers_seat(tw_readers *self, tw_node slot, const double *values)
{
    const tw_node fitted = self->model->formation->view.frame.size;
    tw_node own_row = -1;
    for (size_t p = 0; p < self->model->traits->part_count; p++) {
        tw_reader *reader = &self->items[p];
        const bool reads_nodes =
            reader->part.term != NULL ? reader->part.term->key_count > 0 : reader->part.constraints != NULL;
        if (!reads_nodes) {
            continue;
        }
        if (reader->rows == NULL) {
            TW_CHECK(tw_arena_reserve(&self->arena, &reader->rows, &reader->row_capacity, (size_t)fitted,
                                      sizeof *reader->rows));
            for (tw_node node = 0; node < fitted; node++) {
                reader->rows[node] = node;
            }
        }
        TW_CHECK(TW_RESERVE(&self->arena, reader->rows, reader->row_capacity, slot + 1));
        TW_CHECK(reader->part.trait_count > 0 ? find_row(self, p, values, &own_row, &reader->rows[slot])
                                              : TW_OK);
    }
    return TW_OK;
}

static bool means_the_same(const tw_part *fitted, const tw_part *bound, tw_node people)
{
    bool same = fitted->term != NULL ? fitted->term->count == bound->term->count
                                     : fitted->constraints->group_count == bound->constraints->group_count;
    for (size_t s = 0; same && fitted->term != NULL && s < fitted->term->count; s++) {
        same = strcmp(fitted->term->meanings[s], bound->term->meanings[s]) == 0;
    }
    for (tw_node person = 0; same && person < people; person++) {
        same = tw_parts_agree(fitted, person, bound, person);
    }
    return same;
}

static tw_status bind_again(tw_readers *self, size_t p, tw_error *err)
{
    const tw_part *fitted = &self->model->traits->parts[p];
    tw_reader *reader = &self->items[p];
    const char *source = tw_part_source(fitted);
    tw_view view;
    tw_arena_free(&reader->arena);
    TW_CHECK(tw_data_view(&self->data, NULL, 0, &view, err));
    if (fitted->term != NULL) {
        const tw_model *model = NULL;
        TW_CHECK(tw_model_new_constrained(&reader->arena, &view, source, NULL, &model, err));
        reader->part.term = &model->terms[model->term_count - 1];
    } else {
        TW_CHECK(tw_constraints_new(&reader->arena, &view, source, &reader->part.constraints, err));
    }
    reader->outdated = false;
    if (!means_the_same(fitted, &reader->part, self->model->formation->view.frame.size)) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "Someone now has attributes that change the meaning of %s, such as a category that the "
            "fitted population lacks. Fit the model on a population that has every category, or put the "
            "values into fewer.",
            source);
    }
    return TW_OK;
}

tw_status tw_readers_refresh(tw_readers *self, tw_node people, tw_error *err)
{
    const tw_model *formation = self->model->formation;
    if (people - 1 > self->most_degree && self->most_degree < AMPLE_DEGREE) {
        /* Whole copies of the population leave its largest group and its means as they are. */
        const tw_node fitted = formation->view.frame.size;
        self->most_degree = (people / fitted + 1) * 2 * fitted - 1;
        for (size_t t = 0; t < formation->term_count; t++) {
            self->items[t].outdated |= formation->terms[t].reach != TW_READS_NO_TIES;
        }
        TW_CHECK(extend_table(self, (size_t)self->most_degree + 1));
        self->outdated = true;
    }
    for (size_t p = 0; self->outdated && p < self->model->traits->part_count; p++) {
        TW_CHECK(self->items[p].outdated ? bind_again(self, p, err) : TW_OK);
    }
    self->outdated = false;
    return TW_OK;
}

double tw_readers_own_log_odds(const tw_readers *self, const double *coefficients, tw_tie dyad, double *gains)
{
    const tw_model *formation = self->model->formation;
    const tw_reader *rules = self->constraints;
    if (tw_constraints_hold(rules->part.constraints, tw_reader_row(rules, dyad.from),
                            tw_reader_row(rules, dyad.to))) {
        return -INFINITY;
    }
    for (size_t t = 0; t < formation->term_count; t++) {
        if (formation->terms[t].reach == TW_READS_NO_TIES) {
            tw_reader_gains(&self->items[t], dyad, gains + formation->terms[t].first);
        }
    }
    return tw_log_odds(formation->count, coefficients, gains);
}
