/* The dyads lie along a line, each as long as its hazard, -log(1 - p). Those that the points of a Poisson
 * process fall on are the ties, so a draw jumps from one tie to the next. */
#include "ergm/exact_draws.h"

#include <math.h>

#include "data/ties.h"
#include "ergm/dyads.h"
#include "ergm/joint_model.h"
#include "ergm/sampler.h"
#include "ergm/strands.h"

enum { CELLS_A_STRETCH = 16 };

static const double MOST_CELLS = 5e6;

/* Beyond this, rounding would blur the shortest dyads. */
static const double LONGEST_LINE = 5e7;

/* Longer than any jump, so such a dyad is always tied. */
static const double CERTAIN_HAZARD = 40;

/* Every sender of one class with every receiver of another, by sender. Some of these pairs are no dyads. */
typedef struct {
    int32_t senders, receivers;
} cell;

/* A strand's dyads. */
typedef struct {
    const tw_model *model;
    const tw_joint_part *part; /* NULL if its nodes are numbered as the whole's */
    tw_classes classes;
    cell *cells;
    double *starts; /* of each cell on the line, and the end of the last */
    size_t count, cell_capacity, start_capacity;
    uint32_t *guide; /* for each of some equal stretches of the line, a cell that starts before it */
    double stretches_a_unit;
} line;

typedef struct {
    tw_arena arena;
    tw_rng rng;
    double jumps[2]; /* the next ones */
    tw_ties ties;    /* the free ones of the last draw */
    size_t capacity;
    double *gain;
    tw_net *net;
} drawer;

typedef struct {
    tw_simulator simulator;
    tw_arena arena;
    tw_run *run;
    uint64_t seed;
    tw_frame frame;
    line *lines;
    size_t line_count;
    double cells, length; /* of them all, counting what was too much to lay out */
    tw_ties held;
    size_t held_capacity;
    double *held_statistics;
    drawer *drawers[TW_CHAINS];
} sampler;

static tw_tie place_in_whole(const line *self, tw_tie dyad)
{
    return self->part != NULL ? tw_part_tie(self->part, dyad) : dyad;
}

static tw_status add_cell(tw_arena *arena, line *self, cell own, const double *coefficients, double *gain)
{
    const tw_classes *classes = &self->classes;
    const tw_constraints *constraints = self->model->constraints;
    const tw_tie one = tw_classes_example(classes, (size_t)own.senders, (size_t)own.receivers);
    /* Unless dyads are listed, a cell is held as a whole or not at all. */
    if (!tw_constraints_list_dyads(constraints) && tw_constraints_hold(constraints, one.from, one.to)) {
        return TW_OK;
    }
    tw_model_change(self->model, NULL, one.from, one.to, &(tw_toggle){0}, gain);
    const double log_odds = tw_log_odds(self->model->count, coefficients, gain);
    const double hazard = log_odds < CERTAIN_HAZARD ? log1p(exp(log_odds)) : CERTAIN_HAZARD;
    TW_CHECK(TW_RESERVE(arena, self->cells, self->cell_capacity, self->count + 1));
    TW_CHECK(TW_RESERVE(arena, self->starts, self->start_capacity, self->count + 2));
    self->cells[self->count] = own;
    self->starts[self->count + 1] =
        self->starts[self->count] +
        hazard * tw_class_size(classes, (size_t)own.senders) * tw_class_size(classes, (size_t)own.receivers);
    self->count += hazard > 0;
    return TW_OK;
}

static tw_status lay_out(sampler *self, line *own, const double *coefficients, double *gain)
{
    const tw_frame frame = own->model->view.frame;
    const tw_constraints *constraints = own->model->constraints;
    tw_classes peers;
    TW_CHECK(TW_RESERVE(&self->arena, own->starts, own->start_capacity, 1));
    TW_CHECK(tw_classes_new(&self->arena, frame, &own->classes));
    if (constraints != NULL && constraints->free_dyads != NULL) {
        const tw_ties list = constraints->free_list;
        TW_CHECK(tw_classes_split(&own->classes, frame.size, NULL));
        for (const tw_tie *dyad = list.items; dyad < list.items + list.count; dyad++) {
            TW_CHECK(add_cell(&self->arena, own, (cell){dyad->from, dyad->to}, coefficients, gain));
        }
        return TW_OK;
    }
    TW_CHECK(tw_classes_split_by_keys(&own->classes, own->model));
    TW_CHECK(tw_classes_new(&self->arena, frame, &peers));
    const double pairs =
        tw_classes_find_peers(&own->classes, constraints != NULL ? constraints->block_of : NULL, &peers);
    self->cells += frame.directed ? pairs : pairs / 2;
    for (int32_t a = 0; self->cells <= MOST_CELLS && a < (int32_t)own->classes.count; a++) {
        for (int32_t place = peers.starts[peers.of[a]]; place < peers.starts[peers.of[a] + 1]; place++) {
            const cell pair = {a, peers.members[place]};
            if (tw_classes_dyads(&own->classes, own->model->view.frame, (size_t)a, (size_t)pair.receivers) >
                0) {
                TW_CHECK(add_cell(&self->arena, own, pair, coefficients, gain));
            }
        }
        TW_CHECK(tw_run_poll(self->run, 0));
    }
    return TW_OK;
}

static tw_status add_guide(tw_arena *arena, line *self)
{
    const size_t stretches = self->count / CELLS_A_STRETCH + 1;
    TW_CHECK(TW_NEW(arena, self->guide, stretches + 1));
    self->stretches_a_unit = (double)stretches / fmax(self->starts[self->count], 1);
    for (size_t stretch = 1, place = 0; stretch <= stretches; stretch++) {
        while (place + 1 < self->count &&
               self->starts[place + 1] * self->stretches_a_unit < (double)stretch) {
            place++;
        }
        self->guide[stretch] = (uint32_t)place;
    }
    return TW_OK;
}

static tw_status add_strand(sampler *self, const tw_strand *strand, const tw_joint_part *part,
                            const double *coefficients, double *gain)
{
    line *own = &self->lines[self->line_count++];
    *own = (line){.model = strand->model, .part = part};
    TW_CHECK(lay_out(self, own, coefficients, gain));
    TW_CHECK(add_guide(&self->arena, own));
    self->length += own->starts[own->count];
    const tw_ties ties = own->model->view.ties;
    for (size_t t = 0; t < ties.count; t++) {
        const tw_tie tie = ties.items[t];
        if (tw_constraints_hold(own->model->constraints, tie.from, tie.to) && tw_strand_owns(strand, tie)) {
            TW_CHECK(TW_RESERVE(&self->arena, self->held.items, self->held_capacity, self->held.count + 1));
            self->held.items[self->held.count++] = place_in_whole(own, tie);
        }
    }
    return TW_OK;
}

static tw_status add_lines(sampler *self, const tw_model *model, const double *coefficients)
{
    const tw_joint *joint = model->view.joint;
    const size_t parts = joint != NULL ? joint->count : 1;
    double *gain = NULL;
    TW_CHECK(TW_NEW(&self->arena, gain, model->count));
    TW_CHECK(TW_NEW(&self->arena, self->lines, TW_MOST_STRANDS * parts));
    for (size_t p = 0; p < parts; p++) {
        tw_strand strands[TW_MOST_STRANDS] = {{model, NULL}};
        size_t count = 1;
        TW_CHECK(joint != NULL ? tw_model_part(&self->arena, model, p, &strands->model) : TW_OK);
        TW_CHECK(strands->model->view.part != NULL
                     ? tw_model_strands(&self->arena, strands->model, strands, &count)
                     : TW_OK);
        for (size_t s = 0; s < count; s++) {
            TW_CHECK(
                add_strand(self, &strands[s], joint != NULL ? &joint->parts[p] : NULL, coefficients, gain));
        }
    }
    TW_CHECK(tw_ties_sort(&self->held, self->frame.size));
    TW_CHECK(TW_NEW(&self->arena, self->held_statistics, model->count));
    return tw_model_statistics(model, self->held, self->run, self->held_statistics);
}

/* The cell that a point lies in, from `first` on. It is seldom far from the guide's, so the steps start
 * short. */
static size_t find_cell(const line *self, size_t first, double point)
{
    const size_t guided = self->guide[(size_t)(point * self->stretches_a_unit)];
    first = guided > first ? guided : first;
    size_t step = 1;
    for (; first + step < self->count && self->starts[first + step] <= point; step *= 2) {
        first += step;
    }
    while ((step /= 2) > 0) {
        first += first + step < self->count && self->starts[first + step] <= point ? step : 0;
    }
    return first;
}

static double jump(drawer *self)
{
    const double next = self->jumps[0];
    self->jumps[0] = self->jumps[1];
    self->jumps[1] = -log(tw_rng_uniform(&self->rng));
    return next;
}

/* On a long line, most of a jump's time would go in waiting for the cells where it lands. */
static void expect_cells(const line *self, double point)
{
    enum { CELLS_A_FETCH = 8 };
    const size_t first = self->guide[(size_t)(point * self->stretches_a_unit)];
    for (size_t place = first; place <= first + CELLS_A_STRETCH + CELLS_A_FETCH && place < self->count;
         place += CELLS_A_FETCH) {
        __builtin_prefetch(&self->starts[place]);
        __builtin_prefetch(&self->cells[place]);
    }
}

/* Takes the ties from a point that lies in the cell, and moves the point beyond it. */
static tw_status cross_cell(drawer *self, const line *along, size_t place, double *point, double *statistics)
{
    const tw_model *model = along->model;
    const tw_classes *classes = &along->classes;
    const cell own = along->cells[place];
    const int64_t width = tw_class_size(classes, (size_t)own.receivers);
    const double pairs = (double)width * tw_class_size(classes, (size_t)own.senders);
    const double density = pairs / (along->starts[place + 1] - along->starts[place]);
    const bool halved = !model->view.frame.directed && own.senders == own.receivers;
    const size_t before = self->ties.count;
    tw_tie last = {0};
    double at = fmin((*point - along->starts[place]) * density, pairs - 1);
    while (at < pairs) {
        const tw_node i = classes->members[classes->starts[own.senders] + (int64_t)at / width];
        const tw_node j = classes->members[classes->starts[own.receivers] + (int64_t)at % width];
        const tw_tie tie = model->view.frame.directed || i < j ? (tw_tie){i, j} : (tw_tie){j, i};
        if ((halved ? i < j : i != j) && !tw_constraints_hold(model->constraints, tie.from, tie.to)) {
            TW_CHECK(TW_RESERVE(&self->arena, self->ties.items, self->capacity, self->ties.count + 1));
            self->ties.items[self->ties.count++] = place_in_whole(along, tie);
            last = tie;
        }
        at = (double)((int64_t)at + 1) + jump(self) * density;
    }
    *point = along->starts[place + 1] + (at - pairs) / density;
    const double ties = (double)(self->ties.count - before);
    if (ties > 0) {
        tw_model_change(model, NULL, last.from, last.to, &(tw_toggle){0}, self->gain);
        for (size_t k = 0; k < model->count; k++) {
            statistics[k] += ties * self->gain[k];
        }
    }
    return TW_OK;
}

static tw_status advance(tw_simulator *simulator, int chain, int64_t steps, double *statistics)
{
    const sampler *self = (sampler *)simulator;
    drawer *own = self->drawers[chain];
    if (steps == 0) {
        return TW_OK;
    }
    own->ties.count = 0;
    memcpy(statistics, self->held_statistics, simulator->count * sizeof *statistics);
    for (const line *along = self->lines; along < self->lines + self->line_count; along++) {
        double point = jump(own);
        for (size_t place = 0; point < along->starts[along->count]; place++) {
            const double later = point + own->jumps[0] + own->jumps[1];
            expect_cells(along, later < along->starts[along->count] ? later : point);
            place = find_cell(along, place, point);
            TW_CHECK(cross_cell(own, along, place, &point, statistics));
        }
    }
    TW_CHECK(tw_net_status(own->net));
    return tw_run_poll(self->run, steps);
}

static tw_status aim(tw_simulator *simulator, int chain, const double *coefficients)
{
    (void)coefficients;
    sampler *self = (sampler *)simulator;
    tw_arena arena = {0};
    if (self->drawers[chain] != NULL) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW_LINES(&arena, self->drawers[chain], 1));
    drawer *own = self->drawers[chain];
    *own = (drawer){.arena = arena, .rng = tw_rng_new(self->seed, TW_PHASE_CHAIN, (uint64_t)chain)};
    for (size_t k = 0; k < TW_COUNT(own->jumps); k++) {
        (void)jump(own);
    }
    TW_CHECK(TW_NEW_LINES(&own->arena, own->gain, simulator->count));
    return tw_net_new(self->frame, self->held.count + (size_t)self->length, &own->net);
}

static tw_status retune(tw_simulator *simulator, int chain)
{
    (void)simulator;
    (void)chain;
    return TW_OK;
}

/* If memory runs out, the network says so, and so does the next draw. */
static const tw_net *network(const tw_simulator *simulator, int chain)
{
    const sampler *self = (const sampler *)simulator;
    const drawer *own = self->drawers[chain];
    tw_net_clear(own->net);
    for (size_t t = 0; t < self->held.count + own->ties.count; t++) {
        const tw_tie tie = t < self->held.count ? self->held.items[t] : own->ties.items[t - self->held.count];
        own->net->starved |= tw_net_add(own->net, tie.from, tie.to) != TW_OK;
    }
    return own->net;
}

static void free_sampler(tw_simulator *simulator)
{
    sampler *self = (sampler *)simulator;
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        if (self->drawers[chain] != NULL) {
            tw_net_free(self->drawers[chain]->net);
            tw_arena_free(&self->drawers[chain]->arena);
        }
    }
    tw_arena_free(&self->arena);
}

static const tw_simulator_type EXACT_SIMULATOR = {
    .aim = aim, .retune = retune, .advance = advance, .network = network, .free = free_sampler};

tw_status tw_ergm_simulator_at(const tw_model *model, const double *coefficients, tw_run *run,
                               tw_simulator **out)
{
    if (!tw_model_is_independent(model)) {
        return tw_ergm_simulator_new(model, run, out);
    }
    tw_arena arena = {0};
    sampler *self = NULL;
    TW_CHECK(TW_NEW(&arena, self, 1));
    *self = (sampler){
        .simulator = {.type = &EXACT_SIMULATOR, .count = model->count, .names = model->names, .exact = true},
        .arena = arena,
        .run = run,
        .seed = run->seed,
        .frame = model->view.frame};
    const tw_status status = add_lines(self, model, coefficients);
    if (status == TW_OK && self->cells <= MOST_CELLS && self->length <= LONGEST_LINE) {
        *out = &self->simulator;
        return TW_OK;
    }
    free_sampler(&self->simulator);
    return status == TW_OK ? tw_ergm_simulator_new(model, run, out) : status;
}
