#include "dynamic/mean_field_gauge.h"

#include "base/algebra.h"
#include "dynamic/mean_field_state.h"
#include "ergm/classes.h"
#include "ergm/dyads.h"

/* Of one dyad-dependent statistic, or of the appetite if `place` is past them. */
static tw_status respond(tw_arena *arena, const tw_appetites *appetites, const tw_field_group *group,
                         const tw_degree_long_run *long_run, size_t place, tw_degree_response *out)
{
    const size_t states = tw_degree_chain_states(&group->chain);
    const bool of_appetite = place == appetites->width;
    double values[2 * TW_MOST_STATES];
    double sum = 0;
    bool varies = of_appetite;
    for (size_t degree = 0; degree < TW_COUNT(values); degree++) {
        values[degree] = of_appetite ? tw_degree_chain_appetite(&group->chain, degree) : sum;
        sum += of_appetite ? 0 : tw_appetites_gains(appetites, group->kind, degree)[place];
        varies |= sum != 0;
    }
    if (varies) {
        TW_CHECK(TW_NEW(arena, out->weights, (group->chain.afresh ? 1 : states) * states * TW_SPANS));
        tw_degree_chain_respond(&group->chain, long_run, values, of_appetite, out);
    }
    return TW_OK;
}

/* The slopes of the readings in each group's summed appetite: by statistic and then by control. */
static void find_slopes(const tw_mean_field *self, double *readings, double *controls)
{
    const size_t groups = self->group_count;
    for (const tw_field_pairing *pair = self->pairings; pair < self->pairings + self->pairing_count; pair++) {
        const double odds = exp(tw_log_odds(self->statistics, self->coefficients, pair->gains));
        for (int end = 0; end <= (pair->from != pair->to); end++) {
            const size_t own = end == 0 ? pair->from : pair->to;
            const size_t other = end == 0 ? pair->to : pair->from;
            const tw_field_group *group = &self->groups[own];
            for (size_t k = 0; k < self->statistics; k++) {
                readings[k * groups + other] += odds * group->size *
                                                (pair->duration * group->appetite * pair->gains[k] +
                                                 group->responses[k].slopes[pair->span]);
            }
            controls[own * groups + other] -=
                odds * group->size * group->responses[self->statistics].slopes[pair->span];
        }
    }
    for (size_t g = 0; g < groups; g++) {
        controls[g * groups + g]++;
    }
}

tw_status tw_mean_field_prepare_gauge(tw_arena *arena, tw_mean_field *self, const tw_layer *layer,
                                      tw_degree_long_run *scratch, bool *usable)
{
    const size_t groups = self->group_count;
    for (tw_field_group *group = self->groups; group < self->groups + groups; group++) {
        tw_degree_chain_settle(&group->chain, scratch);
        if (!tw_degree_chain_foresee(&group->chain, scratch)) {
            return TW_OK;
        }
        TW_CHECK(TW_NEW(arena, group->responses, self->statistics + 1));
        for (size_t k = 0, place = 0; k <= self->statistics; k++) {
            if (k == self->statistics || tw_model_is_dependent(layer->model->formation, k)) {
                TW_CHECK(respond(arena, &layer->appetites, group, scratch, place++, &group->responses[k]));
            }
        }
    }
    double *readings = NULL;
    double *controls = NULL;
    size_t order[TW_MOST_GROUPS];
    TW_CHECK(TW_NEW(arena, readings, self->statistics * groups));
    TW_CHECK(TW_NEW(arena, controls, 2 * groups * groups));
    TW_CHECK(TW_NEW(arena, self->pulls, self->statistics * groups));
    find_slopes(self, readings, controls);
    *usable = tw_invert(groups, controls, order, controls + groups * groups);
    tw_multiply_rows(self->statistics, groups, readings, controls + groups * groups, self->pulls);
    return TW_OK;
}

typedef struct {
    double appetite;
    double taken[TW_SPANS]; /* the odds, at an appetite of 1, with those to whom they are tied */
    uint32_t old[TW_SPANS], fresh[TW_SPANS];
} person;

/* Of an ordered pair of groups. */
typedef struct {
    double odds;
    double taken; /* the products of the appetites of those who are tied, from the first to the second */
    int span;
} cell;

struct tw_gauge {
    const tw_mean_field *field;
    const tw_layer *layer;
    person *people;
    cell *cells;
    double masses[TW_MOST_GROUPS], squares[TW_MOST_GROUPS]; /* sums of the appetites */
    double pulls[TW_MOST_GROUPS][TW_SPANS];                 /* the odds with everyone, at an appetite of 1 */
    double controls[TW_MOST_GROUPS];
};

tw_status tw_gauge_new(tw_arena *arena, const tw_mean_field *field, const tw_layer *layer, tw_gauge **out)
{
    const size_t groups = field->group_count;
    tw_gauge *self = NULL;
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    *self = (tw_gauge){.field = field, .layer = layer};
    TW_CHECK(TW_NEW_LINES(arena, self->people, (size_t)layer->crowd.people));
    TW_CHECK(TW_NEW_LINES(arena, self->cells, groups * groups));
    for (const tw_field_pairing *pair = field->pairings; pair < field->pairings + field->pairing_count;
         pair++) {
        const double odds = exp(tw_log_odds(field->statistics, layer->offers.coefficients, pair->gains));
        self->cells[pair->from * groups + pair->to] = self->cells[pair->to * groups + pair->from] =
            (cell){.odds = odds, .span = pair->span};
    }
    *out = self;
    return TW_OK;
}

static void sum_appetites(tw_gauge *self)
{
    const tw_layer *layer = self->layer;
    const size_t groups = self->field->group_count;
    memset(self->masses, 0, sizeof self->masses);
    memset(self->squares, 0, sizeof self->squares);
    memset(self->pulls, 0, sizeof self->pulls);
    for (tw_node slot = 0; slot < layer->crowd.people; slot++) {
        const double appetite =
            layer->appetites.factors[tw_appetites_row(&layer->appetites, layer->net, slot)];
        self->people[slot] = (person){.appetite = appetite};
        self->masses[self->field->group_of[slot]] += appetite;
        self->squares[self->field->group_of[slot]] += appetite * appetite;
    }
    for (size_t c = 0; c < groups * groups; c++) {
        self->cells[c].taken = 0;
        self->pulls[c / groups][self->cells[c].span] += self->cells[c].odds * self->masses[c % groups];
    }
}

static void count_tie(tw_gauge *self, tw_tie tie, bool fresh)
{
    const tw_mean_field *field = self->field;
    cell *own = &self->cells[field->group_of[tie.from] * field->group_count + field->group_of[tie.to]];
    person *ends[] = {&self->people[tie.from], &self->people[tie.to]};
    own->taken += ends[0]->appetite * ends[1]->appetite;
    for (int end = 0; end < 2; end++) {
        ends[end]->taken[own->span] += own->odds * ends[1 - end]->appetite;
        (fresh ? ends[end]->fresh : ends[end]->old)[own->span]++;
    }
}

static void read_pairings(const tw_gauge *self, double *means)
{
    const tw_mean_field *field = self->field;
    for (const tw_field_pairing *pair = field->pairings; pair < field->pairings + field->pairing_count;
         pair++) {
        const cell *forth = &self->cells[pair->from * field->group_count + pair->to];
        const cell *back = &self->cells[pair->to * field->group_count + pair->from];
        const double product = self->masses[pair->from] * self->masses[pair->to];
        const double open = forth == back ? (product - self->squares[pair->from]) / 2 - forth->taken
                                          : product - forth->taken - back->taken;
        for (size_t k = 0; k < field->statistics; k++) {
            means[k] += pair->duration * forth->odds * open * pair->gains[k];
        }
    }
}

/* Someone past the chain's degrees is too rare to matter, and counts as its mean. */
static void read_person(tw_gauge *self, tw_node slot, double *means)
{
    const size_t g = self->field->group_of[slot];
    const size_t statistics = self->field->statistics;
    const tw_field_group *group = &self->field->groups[g];
    const tw_degree_chain *chain = &group->chain;
    const person *own = &self->people[slot];
    const cell *within = &self->cells[g * (self->field->group_count + 1)];
    const double appetite =
        tw_degree_chain_appetite(chain, (size_t)tw_net_degree(self->layer->net, TW_OUT, slot));
    double excess[TW_SPANS];
    for (int span = 0; span < TW_SPANS; span++) {
        if (own->old[span] >= chain->degrees[span] || own->fresh[span] >= chain->degrees[span]) {
            return;
        }
        const double taken = own->taken[span] + (span == within->span ? within->odds * own->appetite : 0);
        excess[span] = own->appetite * (self->pulls[g][span] - taken) - appetite * chain->rates[span];
    }
    const size_t old = own->old[1] * chain->degrees[0] + own->old[0];
    const size_t fresh = own->fresh[1] * chain->degrees[0] + own->fresh[0];
    const size_t place = (old * tw_degree_chain_states(chain) + fresh) * TW_SPANS;
    const tw_degree_response *responses = group->responses;
    for (size_t k = 0; k < statistics; k++) {
        means[k] += responses[k].weights != NULL ? tw_dot(TW_SPANS, excess, responses[k].weights + place) : 0;
    }
    self->controls[g] += responses[statistics].mean - appetite +
                         tw_dot(TW_SPANS, excess, responses[statistics].weights + place);
}

void tw_gauge_read(tw_gauge *self, double *means)
{
    const tw_mean_field *field = self->field;
    const tw_layer *layer = self->layer;
    const tw_model *formation = layer->model->formation;
    for (const tw_term *term = formation->terms; term < formation->terms + formation->term_count; term++) {
        memcpy(means + term->first, term->empty, term->count * sizeof *means);
    }
    sum_appetites(self);
    for (const tw_stock *stock = layer->stocks; stock < layer->stocks + layer->stock_count; stock++) {
        for (size_t t = 0; t < stock->count; t++) {
            count_tie(self, stock->ties[t].tie, false);
        }
    }
    for (size_t t = 0; t < layer->fresh.count; t++) {
        count_tie(self, layer->fresh.items[t].tie, true);
    }
    read_pairings(self, means);
    memset(self->controls, 0, sizeof self->controls);
    for (tw_node slot = 0; layer->appetites.term_count > 0 && slot < layer->crowd.people; slot++) {
        read_person(self, slot, means);
    }
    for (size_t k = 0; k < field->statistics; k++) {
        means[k] += tw_dot(field->group_count, field->pulls + k * field->group_count, self->controls);
        for (const tw_field_group *group = field->groups; group < field->groups + field->group_count;
             group++) {
            means[k] += group->size * group->responses[k].mean;
        }
    }
}
