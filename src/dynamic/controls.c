/* What is expected of all dyads is a sum over them. A sample of dyads would add as much noise as it takes
 * away, so the sum is first taken exactly for a guess (guess.h), which the sample then only corrects. */
#include "dynamic/controls.h"

#include "dynamic/formation.h"
#include "dynamic/guess.h"

/* How often in a duration each tie is looked at, and all dyads are summed. Degrees change faster than ties.
 */
static const double LOOKS_AT_TIES = 6, LOOKS_AT_DEGREES = 12;

/* Dyads looked at for each offer that a sweep makes, by how good the guess is; and for each that closes a
 * two-path. */
static const double UNGUESSED = 2, ROUGHLY_GUESSED = 0.5, EXACTLY_GUESSED = 0.05, CLOSINGS_SAMPLED = 1;

struct tw_controls {
    tw_layer *layer;
    tw_forecasts forecasts;
    tw_guess *guess;          /* may be NULL */
    size_t count;             /* of the statistics and forecasts, which the next three hold */
    double *formed, *ended;   /* their luck so far */
    double *before;           /* their values at the last collection */
    double sampled, closings; /* as multiples of the plain offers, and of the ties */
    size_t stride, unsummed;  /* steps between sums over all dyads, and since the last */
};

static size_t steps_between_looks(const tw_layer *layer, double duration)
{
    return (size_t)fmax(1, duration / (layer->appetites.term_count > 0 ? LOOKS_AT_DEGREES : LOOKS_AT_TIES));
}

size_t tw_controls_count(const tw_model *formation)
{
    return formation->count + tw_forecasts_count(formation);
}

static void measure(const tw_controls *self, const double *statistics, double *out)
{
    const size_t first = self->count - self->forecasts.count;
    memcpy(out, statistics, first * sizeof *out);
    tw_forecasts_measure(&self->forecasts, out + first);
}

tw_status tw_controls_new(tw_arena *arena, tw_layer *layer, const double *statistics, tw_controls **out)
{
    tw_controls *self = NULL;
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    *self =
        (tw_controls){.layer = layer,
                      .count = tw_controls_count(layer->model->formation),
                      .closings = CLOSINGS_SAMPLED * layer->effort.closing,
                      .stride = steps_between_looks(layer, tw_durations_shortest(&layer->model->durations))};
    TW_CHECK(TW_NEW_LINES(arena, self->formed, self->count));
    TW_CHECK(TW_NEW_LINES(arena, self->ended, self->count));
    TW_CHECK(TW_NEW_LINES(arena, self->before, self->count));
    TW_CHECK(tw_forecasts_new(arena, layer, &self->forecasts));
    TW_CHECK(tw_guess_new(arena, layer, &self->forecasts, &self->guess));
    const bool exact =
        layer->crowd.exact && layer->appetites.whole && layer->endings == NULL && self->forecasts.all_last;
    self->sampled = self->guess == NULL ? UNGUESSED : exact ? EXACTLY_GUESSED : ROUGHLY_GUESSED;
    measure(self, statistics, self->before);
    *out = self;
    return TW_OK;
}

/* With the dependent gains as they stand. */
static void add_gains(const tw_controls *self, tw_tie dyad, bool tied, double weight, double *out)
{
    tw_layer *layer = self->layer;
    const tw_model *formation = layer->model->formation;
    const double *dependent = layer->dependent_gains;
    for (size_t t = 0; t < formation->term_count; t++) {
        const tw_term *term = &formation->terms[t];
        const double *gains = dependent;
        if (term->reach == TW_READS_NO_TIES) {
            gains = layer->offers.gains + term->first;
            tw_reader_gains(&layer->readers.items[t], dyad, layer->offers.gains + term->first);
        } else {
            dependent += term->count;
        }
        for (size_t k = 0; k < term->count; k++) {
            out[term->first + k] += weight * gains[k];
        }
    }
    tw_forecasts_add_gains(&self->forecasts, dyad, tied, weight, out + formation->count);
}

static void add_guess(const tw_controls *self, tw_tie dyad, double weight)
{
    if (self->guess != NULL) {
        tw_guess_add(self->guess, dyad, weight);
    }
}

/* A dyad counts for no more than it is offered or guessed at, so that a rare one with high odds adds no
 * noise. */
static double counted_odds(const tw_controls *self, tw_tie dyad, tw_prospect prospect)
{
    const double offered = prospect.rate + self->layer->effort.closing * prospect.closeness;
    const double guessed = self->guess != NULL ? 2 * tw_guess_odds(self->guess, dyad) : 0;
    const double most = offered > guessed ? offered : guessed;
    return prospect.odds < most ? prospect.odds : most;
}

static void subtract_sampled(tw_controls *self, tw_offer offer)
{
    tw_layer *layer = self->layer;
    if (tw_formation_is_open(layer, offer.dyad)) {
        const tw_prospect prospect = tw_formation_prospect(layer, offer.dyad);
        const double looks = self->sampled * offer.cell->rate + self->closings * prospect.closeness;
        add_gains(self, offer.dyad, false, -counted_odds(self, offer.dyad, prospect) / looks, self->formed);
    }
}

static size_t round_at_random(tw_layer *layer, double mean)
{
    return (size_t)(mean + tw_rng_uniform(&layer->rng));
}

static tw_status watch_formation(tw_controls *self)
{
    tw_layer *layer = self->layer;
    for (size_t t = 0; t < layer->fresh.count; t++) {
        const tw_tie tie = layer->fresh.items[t].tie;
        tw_net_remove(layer->net, tie.from, tie.to);
        const tw_prospect prospect = tw_formation_prospect(layer, tie);
        const double counted = counted_odds(self, tie, prospect);
        add_gains(self, tie, true, prospect.odds > counted ? counted / prospect.odds : 1, self->formed);
        TW_CHECK(tw_net_add(layer->net, tie.from, tie.to));
        add_guess(self, tie, 1);
    }
    for (size_t left = round_at_random(layer, self->sampled * layer->offers.total); left > 0; left--) {
        const tw_offer offer = tw_offers_next(&layer->offers, layer->net, &layer->rng);
        if (offer.dyad.from != offer.dyad.to && !tw_net_has(layer->net, offer.dyad.from, offer.dyad.to)) {
            subtract_sampled(self, offer);
            add_guess(self, offer.dyad, 1 / (self->sampled * offer.cell->rate));
        }
    }
    const double closings = self->closings * (double)layer->net->ties;
    for (size_t left = closings > 0 ? round_at_random(layer, closings) : 0; left > 0; left--) {
        subtract_sampled(self, tw_formation_offer_closing(layer));
    }
    return TW_OK;
}

/* An ending that a cap forces is no luck. */
static void add_old_tie(tw_controls *self, tw_tie tie, bool ending, double weight)
{
    tw_layer *layer = self->layer;
    if (!ending || layer->endings == NULL ||
        (tw_layer_has_room(layer, tie.from) && tw_layer_has_room(layer, tie.to))) {
        tw_formation_weigh_tie(layer, tie);
        add_gains(self, tie, true, weight, self->ended);
    }
}

/* Looks at every so-manieth tie, from a place that moves on with each step, so that all get their turns. */
static void watch_old_ties(tw_controls *self, const tw_stock *stock, double duration)
{
    const tw_layer *layer = self->layer;
    const tw_places *ending = &stock->ending;
    for (size_t k = 0; k < ending->count; k++) {
        add_old_tie(self, stock->ties[ending->items[k]].tie, true, -1);
    }
    const size_t stride = steps_between_looks(layer, duration);
    size_t next = 0;
    for (size_t place = (size_t)layer->now % stride; place < stock->count; place += stride) {
        while (layer->endings != NULL && next < ending->count && ending->items[next] < place) {
            next++;
        }
        add_old_tie(self, stock->ties[place].tie, next < ending->count && ending->items[next] == place,
                    (double)stride / duration);
        add_guess(self, stock->ties[place].tie, (double)stride);
    }
}

tw_status tw_controls_watch(tw_controls *self, bool last)
{
    tw_layer *layer = self->layer;
    tw_forecasts_follow_formed(&self->forecasts);
    if (self->guess != NULL && (++self->unsummed == self->stride || last)) {
        tw_guess_add_all(self->guess, -(double)self->unsummed);
        self->unsummed = 0;
    }
    for (size_t s = 0; s < layer->stock_count; s++) {
        watch_old_ties(self, &layer->stocks[s], layer->model->durations.means[s]);
    }
    TW_CHECK(watch_formation(self));
    tw_forecasts_follow_ended(&self->forecasts);
    return TW_OK;
}

/* In a network that is drawn afresh, the drift is the luck alone. */
void tw_controls_collect(tw_controls *self, const double *statistics, double *out)
{
    const size_t count = self->count;
    double *drifts = out + TW_DRIFT * count;
    if (self->guess != NULL) {
        tw_guess_collect(self->guess, self->formed);
    }
    measure(self, statistics, drifts);
    for (size_t k = 0; k < count; k++) {
        const double change = self->layer->afresh ? 0 : drifts[k] - self->before[k];
        self->before[k] = drifts[k];
        drifts[k] = change - self->formed[k] - self->ended[k];
        out[TW_FORMATION_LUCK * count + k] = self->formed[k];
        out[TW_ENDING_LUCK * count + k] = self->ended[k];
        self->formed[k] = self->ended[k] = 0;
    }
}
