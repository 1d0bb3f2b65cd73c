#include "dynamic/mean_field.h"

#include "base/algebra.h"
#include "dynamic/mean_field_state.h"
#include "dynamic/strata.h"
#include "ergm/classes.h"
#include "ergm/dyads.h"

enum { MOST_UNKNOWNS = 320, FIRST_TURNS = 8, MOST_MOVES = 40, MOST_HALVINGS = 8, FEWEST_TIES = 30 };

/* Of the unknowns and residuals. Once `NEARLY` solved, the chains' sizes and the slope are kept. */
static const double NUDGE = 1e-6, NEARLY = 1e-4, SOLVED = 1e-8;
/* Of any unknown: in one move, in all, and from the solution to where the gauge still serves. */
static const double LONGEST_MOVE = 1, LONGEST_WAY = 8, NEAR = 0.5;
/* The chance of a tie, averaged over the ties; and the share of people whose degrees are cut short. */
static const double MOST_DENSITY = 0.1, MOST_AT_TOP = 1e-4;
/* Operations for one slope. Past this, simulation is the quicker way. */
static const double MOST_WORK = 1e8;

/* The unknowns are the estimated coefficients in their units, and then the logarithm of each group's mean
 * appetite. The residuals are relative to the number of ties, and to that appetite. */
typedef struct {
    tw_mean_field *field;
    tw_layer *layer;
    const double *targets;
    size_t count, unknowns, places[MOST_UNKNOWNS];
    double *means;
    double density, at_top;
    tw_degree_long_run *long_run;
    double *matrix, *inverse;
    tw_arena *arena, scratch;
} solver;

bool tw_mean_field_suits(const tw_dynamic *model)
{
    const tw_model *formation = model->formation;
    const tw_durations *durations = &model->durations;
    bool suits = model->strata->exact && model->ties >= FEWEST_TIES &&
                 (formation->constraints == NULL || formation->constraints->most[TW_OUT] == NULL);
    for (const tw_term *term = formation->terms; term < formation->terms + formation->term_count; term++) {
        suits &= term->reach == TW_READS_NO_TIES || term->degree_sum != NULL;
    }
    for (size_t k = 0; k < durations->model->count; k++) {
        suits &= durations->means[k] == tw_durations_shortest(durations) ||
                 durations->means[k] == tw_durations_longest(durations);
    }
    return suits;
}

/* Leaves no groups if they are too many. */
static tw_status sort_people(solver *self)
{
    const tw_layer *layer = self->layer;
    const tw_part *lasting = &layer->readers.duration->part;
    tw_index known = {.arena = &self->scratch};
    TW_CHECK(TW_NEW(self->arena, self->field->group_of, (size_t)layer->crowd.people));
    for (tw_node slot = 0; slot < layer->crowd.people; slot++) {
        uint64_t key[] = {layer->crowd.seats[slot].stratum, tw_appetites_kind(&layer->appetites, slot), 0};
        for (size_t a = 0; a < lasting->trait_count; a++) {
            key[2] = tw_hash(key[2], &layer->model->traits->items[lasting->traits[a]].values[slot],
                             sizeof(double));
        }
        size_t number = 0;
        TW_CHECK(tw_index_add(&known, key, sizeof key, &number));
        if (number == TW_MOST_GROUPS) {
            return TW_OK;
        }
        tw_field_group *own = &self->field->groups[number];
        own->examples[own->size++ > 0] = slot;
        own->kind = key[1];
        self->field->group_of[slot] = (uint8_t)number;
    }
    self->field->group_count = known.count;
    self->unknowns = self->count + known.count;
    return TW_OK;
}

static tw_status pair_groups(solver *self)
{
    tw_layer *layer = self->layer;
    tw_mean_field *field = self->field;
    const tw_durations *durations = &layer->model->durations;
    const size_t most = field->group_count * (field->group_count + 1) / 2;
    double *gains = NULL;
    TW_CHECK(TW_NEW(self->arena, field->pairings, most));
    TW_CHECK(TW_NEW(self->arena, gains, most * field->statistics));
    for (size_t to = 0; to < field->group_count; to++) {
        for (size_t from = 0; from <= to; from++) {
            const tw_field_group *ends[] = {&field->groups[from], &field->groups[to]};
            const tw_tie dyad = {ends[0]->examples[0], ends[1]->examples[from == to]};
            const double dyads = ends[0]->size * (from == to ? (ends[0]->size - 1) / 2 : ends[1]->size);
            if (dyads == 0 ||
                tw_readers_own_log_odds(&layer->readers, field->coefficients, dyad, gains) == -INFINITY) {
                continue;
            }
            const double duration = durations->means[tw_stocks_find(layer, dyad) - layer->stocks];
            field->pairings[field->pairing_count++] = (tw_field_pairing){
                from, to, dyad, dyads, duration, duration < tw_durations_longest(durations), gains};
            for (size_t k = 0; k < field->statistics; k++) {
                field->units[k] = fmax(field->units[k], fabs(*gains++));
            }
        }
    }
    for (size_t k = 0; k < field->statistics; k++) {
        field->units[k] = field->units[k] > 0 ? field->units[k] : 1;
    }
    return TW_OK;
}

/* The chains read a copy of the appetites, which outlives the layer. */
static void start_chains(const solver *self, const double *factors)
{
    const tw_durations *durations = &self->layer->model->durations;
    const size_t degrees = self->layer->appetites.degrees;
    for (size_t g = 0; g < self->field->group_count; g++) {
        tw_field_group *own = &self->field->groups[g];
        own->chain = (tw_degree_chain){.degrees = {1, 1},
                                       .persistence = {1 - 1 / tw_durations_longest(durations),
                                                       1 - 1 / tw_durations_shortest(durations)},
                                       .afresh = tw_durations_longest(durations) == 1,
                                       .appetites = factors + own->kind * degrees,
                                       .appetite_count = degrees};
    }
}

/* A dyad is empty and tied in turn. */
static void count_ties(solver *self)
{
    tw_mean_field *field = self->field;
    self->density = 0;
    for (const tw_field_pairing *pair = field->pairings; pair < field->pairings + field->pairing_count;
         pair++) {
        tw_field_group *ends[] = {&field->groups[pair->from], &field->groups[pair->to]};
        const double forming = tw_logistic(tw_log_odds(field->statistics, field->coefficients, pair->gains) +
                                           log(ends[0]->appetite * ends[1]->appetite));
        const double chance = forming / (ends[0]->chain.afresh ? 1 : forming + 1 / pair->duration);
        const double ties = pair->dyads * chance;
        self->density += chance * ties / self->layer->model->ties;
        for (size_t k = 0; k < field->statistics; k++) {
            self->means[k] += ties * pair->gains[k];
        }
        for (int end = 0; end < 2; end++) {
            ends[end]->degrees[pair->span] += ties / ends[end]->size;
            ends[end]->rates[pair->span] += ties / ends[end]->size / pair->duration;
        }
    }
}

static double highest_degree(double mean)
{
    return mean + 6 * sqrt(mean) + 4;
}

/* Returns about how many operations it takes to settle; infinity if a step's degrees outgrow the appetites.
 */
static double size_chain(tw_field_group *own)
{
    size_t *degrees = own->chain.degrees;
    double together = 0;
    for (int span = 0; span < TW_SPANS; span++) {
        const double mean = own->degrees[span];
        degrees[span] = mean > 0 ? (size_t)fmin(highest_degree(mean) + 1, TW_MOST_APPETITE_DEGREES) : 1;
        together += mean + (own->chain.afresh ? 0 : own->rates[span]);
    }
    const bool outgrows = own->chain.appetite_count == TW_MOST_APPETITE_DEGREES &&
                          highest_degree(together) > TW_MOST_APPETITE_DEGREES;
    while (degrees[0] * degrees[1] > TW_MOST_STATES) {
        degrees[degrees[1] > degrees[0]]--;
    }
    return outgrows ? INFINITY : pow((double)tw_degree_chain_states(&own->chain), own->chain.afresh ? 2 : 3);
}

/* Adds what the group's degrees count for, and returns its mean appetite. */
static double count_degrees(solver *self, tw_field_group *own)
{
    const tw_appetites *appetites = &self->layer->appetites;
    const tw_model *formation = self->layer->model->formation;
    double shares[TW_MOST_STATES] = {0};
    for (int span = 0; span < TW_SPANS; span++) {
        own->chain.rates[span] = own->rates[span] / own->appetite;
    }
    tw_degree_chain_settle(&own->chain, self->long_run);
    self->at_top += self->long_run->at_top * own->size / self->layer->crowd.people;
    for (size_t state = 0; state < tw_degree_chain_states(&own->chain); state++) {
        shares[tw_degree_chain_degree(&own->chain, state)] += self->long_run->shares[state];
    }
    double above = 0;
    for (size_t degree = own->chain.degrees[0] + own->chain.degrees[1] - 2; degree-- > 0;) {
        const double *gains = tw_appetites_gains(appetites, own->kind, degree);
        above += own->size * shares[degree + 1];
        for (size_t k = 0; k < formation->count; k++) {
            self->means[k] += tw_model_is_dependent(formation, k) ? above * *gains++ : 0;
        }
    }
    return self->long_run->appetite;
}

static void take_unknowns(solver *self, const double *unknowns)
{
    tw_mean_field *field = self->field;
    const tw_model *formation = self->layer->model->formation;
    for (size_t k = 0; k < self->count; k++) {
        field->coefficients[self->places[k]] = unknowns[k] / field->units[self->places[k]];
    }
    tw_layer_aim(self->layer, &(tw_rule){.coefficients = field->coefficients});
    for (const tw_term *term = formation->terms; term < formation->terms + formation->term_count; term++) {
        memcpy(self->means + term->first, term->empty, term->count * sizeof *self->means);
    }
    for (size_t g = 0; g < field->group_count; g++) {
        field->groups[g].appetite = exp(unknowns[self->count + g]);
        memset(field->groups[g].degrees, 0, sizeof field->groups[g].degrees);
        memset(field->groups[g].rates, 0, sizeof field->groups[g].rates);
    }
}

/* Returns the residual's length. With `resize` the chains are sized anew, and it is infinite if they are too
 * much work. */
static double find_residual(solver *self, const double *unknowns, bool resize, double *out)
{
    tw_mean_field *field = self->field;
    double work = (double)(field->pairing_count * field->statistics);
    take_unknowns(self, unknowns);
    count_ties(self);
    self->at_top = 0;
    for (size_t g = 0; g < field->group_count; g++) {
        tw_field_group *own = &field->groups[g];
        work += resize && self->layer->appetites.term_count > 0 ? size_chain(own) : 0;
        out[self->count + g] = log(own->appetite / count_degrees(self, own));
    }
    for (size_t k = 0; k < self->count; k++) {
        const size_t place = self->places[k];
        out[k] = (self->means[place] - self->targets[place]) / field->units[place] / self->layer->model->ties;
    }
    return work * (double)self->unknowns <= MOST_WORK ? sqrt(tw_dot(self->unknowns, out, out)) : INFINITY;
}

static bool invert_slope(solver *self, double *unknowns, const double *residual)
{
    const size_t size = self->unknowns;
    size_t order[MOST_UNKNOWNS];
    double nudged[MOST_UNKNOWNS] = {0};
    for (size_t k = 0; k < size; k++) {
        const double own = unknowns[k];
        unknowns[k] += NUDGE;
        find_residual(self, unknowns, false, nudged);
        unknowns[k] = own;
        for (size_t row = 0; row < size; row++) {
            self->matrix[row * size + k] = (nudged[row] - residual[row]) / NUDGE;
        }
    }
    return tw_invert(size, self->matrix, order, self->inverse);
}

/* Newton's move, halved until it shortens the residual. */
static bool move_closer(solver *self, double *unknowns, double *residual, double distance)
{
    double move[MOST_UNKNOWNS];
    double tried[MOST_UNKNOWNS] = {0};
    double share = 1;
    tw_multiply(self->unknowns, self->inverse, residual, move);
    for (size_t k = 0; k < self->unknowns; k++) {
        share = fmin(share, LONGEST_MOVE / fabs(move[k]));
    }
    for (int halving = 0; halving < MOST_HALVINGS; halving++) {
        for (size_t k = 0; k < self->unknowns; k++) {
            tried[k] = unknowns[k] - ldexp(share, -halving) * move[k];
        }
        if (find_residual(self, tried, false, residual) < fmax(distance, SOLVED)) {
            memcpy(unknowns, tried, sizeof tried);
            return true;
        }
    }
    return false;
}

/* Leaves the field at the root. */
static bool find_root(solver *self)
{
    double unknowns[MOST_UNKNOWNS] = {0};
    double residual[MOST_UNKNOWNS] = {0};
    for (size_t k = 0; k < self->count; k++) {
        unknowns[k] = self->field->coefficients[self->places[k]] * self->field->units[self->places[k]];
    }
    for (int turn = 0; turn < FIRST_TURNS; turn++) {
        if (!isfinite(find_residual(self, unknowns, true, residual))) {
            return false;
        }
        for (size_t k = self->count; k < self->unknowns; k++) {
            unknowns[k] -= residual[k] / 2;
        }
    }
    bool nearly = false;
    for (int moves = 0; moves < MOST_MOVES; moves++) {
        const double distance = find_residual(self, unknowns, !nearly, residual);
        if (nearly && distance < SOLVED) {
            return true;
        }
        if (!isfinite(distance) || (!nearly && !invert_slope(self, unknowns, residual)) ||
            !move_closer(self, unknowns, residual, distance)) {
            return false;
        }
        nearly |= distance < NEARLY;
    }
    return false;
}

static double distance_to(const tw_mean_field *self, const double *coefficients)
{
    double most = 0;
    for (size_t k = 0; k < self->statistics; k++) {
        const bool same = coefficients[k] == self->coefficients[k];
        most = fmax(most, same ? 0 : fabs(coefficients[k] - self->coefficients[k]) * self->units[k]);
    }
    return most;
}

static tw_status keep_solution(solver *self, bool *usable)
{
    tw_mean_field *field = self->field;
    const tw_appetites *appetites = &self->layer->appetites;
    double *factors = NULL;
    TW_CHECK(TW_NEW(self->arena, factors, appetites->kinds * appetites->degrees));
    TW_CHECK(TW_NEW(self->arena, field->slopes, field->statistics * field->statistics));
    memcpy(factors, appetites->factors, appetites->kinds * appetites->degrees * sizeof *factors);
    for (size_t g = 0; g < field->group_count; g++) {
        field->groups[g].chain.appetites = factors + field->groups[g].kind * appetites->degrees;
    }
    for (size_t row = 0; row < self->count; row++) {
        for (size_t k = 0; k < self->count; k++) {
            const double scale = field->units[self->places[row]] * field->units[self->places[k]];
            field->slopes[self->places[row] * field->statistics + self->places[k]] =
                self->inverse[row * self->unknowns + k] / scale / self->layer->model->ties;
        }
    }
    return tw_mean_field_prepare_gauge(self->arena, field, self->layer, self->long_run, usable);
}

static tw_status solve(solver *self, const tw_fit *start, bool *found)
{
    tw_mean_field *field = self->field;
    TW_CHECK(self->layer->appetites.whole ? sort_people(self) : TW_OK);
    if (field->group_count == 0) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(self->arena, field->coefficients, field->statistics));
    TW_CHECK(TW_NEW(self->arena, field->units, field->statistics));
    TW_CHECK(TW_NEW(&self->scratch, self->means, field->statistics));
    TW_CHECK(TW_NEW(&self->scratch, self->long_run, 1));
    TW_CHECK(TW_NEW(&self->scratch, self->matrix, self->unknowns * self->unknowns));
    TW_CHECK(TW_NEW(&self->scratch, self->inverse, self->unknowns * self->unknowns));
    memcpy(field->coefficients, start->estimates, field->statistics * sizeof *field->coefficients);
    TW_CHECK(pair_groups(self));
    start_chains(self, self->layer->appetites.factors);
    const bool holds = find_root(self) && self->layer->appetites.bounded && self->density <= MOST_DENSITY &&
                       self->at_top <= MOST_AT_TOP && distance_to(field, start->estimates) <= LONGEST_WAY;
    return holds ? keep_solution(self, found) : TW_OK;
}

tw_status tw_mean_field_solve(tw_arena *arena, const tw_dynamic *model, const tw_fit *start,
                              const double *targets, const tw_mean_field **out)
{
    tw_status status = TW_OK;
    solver self = {.targets = targets, .arena = arena};
    bool found = false;
    *out = NULL;
    if (!tw_mean_field_suits(model) || start->count + TW_MOST_GROUPS > MOST_UNKNOWNS) {
        return TW_OK;
    }
    for (size_t k = 0; k < start->count; k++) {
        self.places[self.count] = k;
        self.count += start->roles[k] == TW_ESTIMATED;
    }
    TW_TRY(TW_NEW(arena, self.field, 1));
    self.field->statistics = start->count;
    TW_TRY(tw_layer_new_empty(model, tw_rng_new(0, TW_PHASE_PROPOSAL, 0), NULL, &self.layer));
    TW_TRY(solve(&self, start, &found));
    *out = found ? self.field : NULL;
done:
    tw_layer_free(self.layer);
    tw_arena_free(&self.scratch);
    return status;
}

const double *tw_mean_field_coefficients(const tw_mean_field *self)
{
    return self->coefficients;
}

double tw_mean_field_slope(const tw_mean_field *self, size_t coefficient, size_t statistic)
{
    return self->slopes[coefficient * self->statistics + statistic];
}

bool tw_mean_field_is_near(const tw_mean_field *self, const double *coefficients)
{
    return distance_to(self, coefficients) <= NEAR;
}
