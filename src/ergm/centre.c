#include "ergm/centre.h"

#include <math.h>

#include "base/algebra.h"
#include "base/random.h"

enum { SAMPLED_DYADS = 64 };

/* A gain's size over its spread. */
static const double LARGEST_RATIO = 1000;

typedef struct {
    tw_term inner;
    const double *centres;
} centred_term;

static void centred_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const centred_term *self = term->self;
    self->inner.change(&self->inner, toggle, gain);
    for (size_t s = 0; s < term->count; s++) {
        gain[s] -= self->centres[s];
    }
}

static bool is_free_and_independent(const tw_term *term)
{
    return term->reach == TW_READS_NO_TIES && !term->offset;
}

/* Such as edges or meandeg, which read nothing of a dyad. NULL if there is none. */
static const tw_term *find_constant_term(const tw_model *model)
{
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        if (is_free_and_independent(term) && term->count == 1 && term->key_count == 0 && !term->reads_pairs) {
            return term;
        }
    }
    return NULL;
}

static tw_toggle draw_dyad(tw_frame frame, tw_rng *rng)
{
    const tw_node senders = frame.first_mode > 0 ? frame.first_mode : frame.size;
    const tw_node i = (tw_node)tw_rng_below(rng, (uint64_t)senders);
    if (frame.first_mode > 0) {
        return (tw_toggle){.i = i,
                           .j = senders + (tw_node)tw_rng_below(rng, (uint64_t)(frame.size - senders))};
    }
    const tw_node j = (tw_node)tw_rng_below(rng, (uint64_t)frame.size - 1);
    return (tw_toggle){.i = i, .j = j + (j >= i)};
}

/* Any constant gives the same model, so a few dyads will do. It leaves the gains their sign, and so their
 * bounds. */
static tw_status find_centres(tw_arena *arena, const tw_term *term, tw_frame frame, double *centres,
                              bool *any)
{
    tw_rng rng = tw_rng_new(0, TW_PHASE_SAMPLE, 0);
    double *gain = NULL;
    TW_CHECK(TW_NEW(arena, gain, 3 * term->count));
    double *lowest = gain + term->count;
    double *highest = lowest + term->count;
    for (int d = 0; d < SAMPLED_DYADS; d++) {
        const tw_toggle dyad = draw_dyad(frame, &rng);
        term->change(term, &dyad, gain);
        for (size_t s = 0; s < term->count; s++) {
            lowest[s] = d == 0 ? gain[s] : fmin(lowest[s], gain[s]);
            highest[s] = d == 0 ? gain[s] : fmax(highest[s], gain[s]);
        }
    }
    *any = false;
    for (size_t s = 0; s < term->count; s++) {
        const double spread = highest[s] - lowest[s];
        if (spread > 0 && fabs(lowest[s]) > LARGEST_RATIO * spread) {
            centres[s] = lowest[s] - copysign(3 * spread, lowest[s]);
            *any = true;
        }
    }
    return TW_OK;
}

tw_status tw_centring_new(tw_arena *arena, const tw_model *model, tw_centring *out)
{
    const tw_term *constant = find_constant_term(model);
    const tw_frame frame = model->view.frame;
    *out = (tw_centring){.model = model};
    if (constant == NULL || tw_frame_dyads(frame) == 0) {
        return TW_OK;
    }
    tw_model *copy = NULL;
    double *centres = NULL;
    double *multiples = NULL;
    double unit = 0;
    TW_CHECK(TW_NEW(arena, copy, 1));
    *copy = *model;
    TW_CHECK(TW_NEW(arena, copy->terms, model->term_count));
    TW_CHECK(TW_NEW(arena, centres, model->count));
    TW_CHECK(TW_NEW(arena, multiples, model->count));
    constant->change(constant, &(tw_toggle){.j = frame.size - 1}, &unit);
    for (size_t t = 0; t < model->term_count; t++) {
        tw_term *term = &copy->terms[t];
        centred_term *wrapper = NULL;
        bool any = false;
        *term = model->terms[t];
        TW_CHECK(is_free_and_independent(term) ? find_centres(arena, term, frame, centres + term->first, &any)
                                               : TW_OK);
        if (any) {
            TW_CHECK(TW_NEW(arena, wrapper, 1));
            *wrapper = (centred_term){*term, centres + term->first};
            term->change = centred_change;
            term->self = wrapper;
            *out = (tw_centring){copy, constant->first, multiples};
        }
    }
    for (size_t k = 0; k < model->count; k++) {
        multiples[k] = centres[k] / unit;
    }
    return TW_OK;
}

/* With `sign` -1, from the original statistics to the centred ones. */
static void add_multiples(const tw_centring *self, double sign, double *statistics)
{
    for (size_t k = 0; k < self->model->count; k++) {
        statistics[k] += sign * self->multiples[k] * statistics[self->edges];
    }
}

/* What the centred statistics have given up to edges, at these coefficients. */
static double taken(const tw_centring *self, const double *coefficients)
{
    double sum = 0;
    for (size_t k = 0; k < self->model->count; k++) {
        sum += isfinite(coefficients[k]) ? self->multiples[k] * coefficients[k] : 0;
    }
    return sum;
}

static tw_status copy_values(tw_arena *arena, const tw_centring *self, const double **values, double **out)
{
    if (*values != NULL && self->multiples != NULL) {
        TW_CHECK(TW_NEW(arena, *out, self->model->count));
        *values = memcpy(*out, *values, self->model->count * sizeof **out);
    }
    return TW_OK;
}

tw_status tw_centre_statistics(tw_arena *arena, const tw_centring *self, const double **statistics)
{
    double *copy = NULL;
    TW_CHECK(copy_values(arena, self, statistics, &copy));
    if (copy != NULL) {
        add_multiples(self, -1, copy);
    }
    return TW_OK;
}

static tw_status shift_edges(tw_arena *arena, const tw_centring *self, double sign,
                             const double **coefficients)
{
    double *copy = NULL;
    TW_CHECK(copy_values(arena, self, coefficients, &copy));
    if (copy != NULL) {
        copy[self->edges] += sign * taken(self, copy);
    }
    return TW_OK;
}

tw_status tw_centre_coefficients(tw_arena *arena, const tw_centring *self, const double **coefficients)
{
    return shift_edges(arena, self, 1, coefficients);
}

tw_status tw_uncentre_coefficients(tw_arena *arena, const tw_centring *self, const double **coefficients)
{
    return shift_edges(arena, self, -1, coefficients);
}

void tw_uncentre(const tw_centring *self, tw_fit *fit)
{
    const size_t count = fit->count;
    const size_t edges = self->edges;
    if (self->multiples == NULL || count == 0) {
        return;
    }
    add_multiples(self, 1, fit->observed);
    for (size_t d = 0; d < fit->trace.draws; d++) {
        add_multiples(self, 1, fit->trace.values + d * count);
    }
    fit->estimates[edges] -= taken(self, fit->estimates);
    double share = 0; /* of a standard error that is Monte Carlo error */
    for (size_t k = 0; k < count; k++) {
        share = k == edges || self->multiples[k] != 0
                    ? fmax(share, fit->mc_errors[k] / tw_fit_std_error(fit, k))
                    : share;
        fit->covariance[k * count + edges] -= tw_dot(count, self->multiples, fit->covariance + k * count);
    }
    double *row = fit->covariance + edges * count;
    for (size_t k = 0; k < count; k++) {
        row[k] = k != edges ? fit->covariance[k * count + edges] : row[k];
    }
    row[edges] -= tw_dot(count, self->multiples, row);
    fit->mc_errors[edges] = isnan(fit->mc_errors[edges]) ? NAN : share * tw_fit_std_error(fit, edges);
}
