/* The linear system behind the moment solver: its steps and its errors. */
#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "infer/moment_search.h"

/* The information is added up from floats, so a score with less than this of its own is a combination. */
static const double LEAST_OWN_SHARE = 3e-6;

/* The trust region: the mean square change in an event's log-probability, and the change in a log rate. */
static const double WIDEST_SHIFT = 0.6;
static const double WIDEST_RATE_STEP = 0.7;

/* However loose one standard error is, the pool is not let drift further than this for the others. */
static const double MOST_DRIFT = 0.12;

static void gather(const tw_search_state *s, const double *matrix, double *out)
{
    const tw_system *system = &s->system;
    for (size_t a = 0; a < system->size; a++) {
        for (size_t b = 0; b < system->size; b++) {
            out[a * system->size + b] = matrix[system->places[a] * s->size + system->places[b]];
        }
    }
}

static void gather_vector(const tw_system *system, const double *vector, double *out)
{
    for (size_t a = 0; a < system->size; a++) {
        out[a] = vector[system->places[a]];
    }
}

/* `weights` are those of the variables before it. */
static void leave_out(tw_system *system, size_t which, const double *weights)
{
    for (size_t a = 0; system->complete && a <= which; a++) {
        system->blame[system->places[a]] = a == which ? 1 : 0.5 * (weights[a] != 0);
    }
    system->complete = false;
    system->size--;
    memmove(system->places + which, system->places + which + 1,
            (system->size - which) * sizeof *system->places);
}

static void build_system(tw_search_state *s)
{
    tw_system *system = &s->system;
    system->size = 0;
    system->complete = true;
    memset(system->blame, 0, s->size * sizeof *system->blame);
    /* The parts' own come first, so that a shared one takes the blame for a combination. */
    for (size_t k = 0; k < s->size; k++) {
        const size_t place = (k + s->process->shared) % s->size;
        system->places[system->size] = place;
        system->size += s->problem->free[place];
    }
    for (;;) {
        const size_t size = system->size;
        gather(s, s->whole.information, system->information);
        gather(s, s->whole.covariance, system->covariance);
        memcpy(s->matrices[0], system->information, size * size * sizeof(double));
        for (size_t a = 0; a < size; a++) {
            s->matrices[0][a * (size + 1)] *= 1 - LEAST_OWN_SHARE;
        }
        size_t failed = tw_invert_covariance(size, system->covariance, system->precision);
        const double *weights = failed < size ? system->precision : s->matrices[1];
        failed = failed < size ? failed : tw_invert_covariance(size, s->matrices[0], s->matrices[1]);
        if (failed == size) {
            break;
        }
        leave_out(system, failed, weights);
    }
    gather(s, s->whole.residual, system->residual);
    gather(s, s->whole.derivative, system->derivative);
}

tw_status tw_pool_runs(tw_search_state *s, const tw_runs *runs)
{
    const size_t parts = s->process->parts;
    const size_t cells = runs->size * runs->size;
    for (size_t cell = 0; cell < parts * 4 * cells; cell++) {
        s->products[cell] += runs->products[cell];
    }
    for (size_t cell = 0; cell < parts * cells; cell++) {
        s->information[cell] += runs->information[cell];
    }
    s->weight += (double)runs->runs;
    tw_moments *whole = &s->whole;
    double *matrices[] = {whole->covariance, whole->residual, whole->derivative, whole->information};
    for (size_t m = 0; m < TW_COUNT(matrices); m++) {
        memset(matrices[m], 0, s->size * s->size * sizeof(double));
    }
    memset(whole->deviations, 0, s->size * sizeof(double));
    for (size_t part = 0; part < parts; part++) {
        TW_CHECK(tw_part_moments(runs->means + part * 2 * runs->size, s->products + part * 4 * cells,
                                 s->information + part * cells, s->weight, &s->parts[part]));
        tw_moments_add_part(s->process, part, &s->parts[part], whole);
    }
    build_system(s);
    return TW_OK;
}

double tw_system_distance(const tw_search_state *s, const double *vector)
{
    gather_vector(&s->system, vector, s->vectors[2]);
    return tw_quadratic(s->system.size, s->system.precision, s->vectors[2]);
}

static size_t kind_of(const tw_process *process, size_t place)
{
    return place < process->shared ? process->kinds[place] : (place - process->shared) % process->own;
}

static double count_events(const tw_search_state *s, size_t kind)
{
    double events = 0;
    for (size_t part = 0; part < s->process->parts; part++) {
        events +=
            s->whole.information[tw_whole_place(s->process, part, s->process->shared + kind) * (s->size + 1)];
    }
    return events;
}

double tw_coefficient_scale(const tw_search_state *s, size_t place)
{
    const double events = count_events(s, kind_of(s->process, place));
    return place >= s->process->shared
               ? 1
               : sqrt(s->whole.information[place * (s->size + 1)] / fmax(events, 1e-9));
}

double tw_largest_shift(const tw_search_state *s, const double *information, const double *step)
{
    double largest = 0;
    for (size_t kind = 0; kind < s->process->own; kind++) {
        double shift = 0;
        for (size_t a = 0; a < s->size; a++) {
            if (kind_of(s->process, a) == kind) {
                shift += step[a] * tw_dot(s->size, information + a * s->size, step);
            }
        }
        largest = fmax(largest, shift / fmax(count_events(s, kind), 1e-9));
    }
    return largest;
}

static void transpose(size_t size, const double *matrix, double *out)
{
    for (size_t cell = 0; cell < size * size; cell++) {
        out[cell] = matrix[cell % size * size + cell / size];
    }
}

/* Minimises the deviations' distance plus `damping` times the step's own size. False if it is too long. */
static bool try_step(tw_search_state *s, const double *normal, const double *gradient, double damping)
{
    const tw_system *system = &s->system;
    const size_t size = system->size;
    double *damped = s->matrices[1];
    double *inverse = s->matrices[2];
    for (size_t cell = 0; cell < size * size; cell++) {
        damped[cell] = normal[cell] + damping * system->information[cell];
    }
    memset(s->step, 0, s->size * sizeof *s->step);
    if (tw_invert_covariance(size, damped, inverse) < size) {
        return false;
    }
    const double widest = WIDEST_RATE_STEP * s->reach;
    s->cut_short = false;
    for (size_t a = 0; a < size; a++) {
        const double step = -tw_dot(size, inverse + a * size, gradient);
        const bool is_rate = system->places[a] >= s->process->shared;
        s->cut_short |= is_rate && fabs(step) > widest;
        s->step[system->places[a]] = is_rate ? fmax(-widest, fmin(step, widest)) : step;
    }
    return tw_largest_shift(s, s->whole.information, s->step) <= WIDEST_SHIFT * s->reach * s->reach;
}

void tw_plan_step(tw_search_state *s)
{
    const tw_system *system = &s->system;
    const size_t size = system->size;
    double *normal = s->matrices[0];
    double *gradient = s->vectors[1];
    transpose(size, system->derivative, s->matrices[1]);
    tw_multiply_rows(size, size, s->matrices[1], system->precision, s->matrices[2]);
    tw_multiply_rows(size, size, s->matrices[2], system->derivative, normal);
    gather_vector(system, s->deviations, s->vectors[0]);
    tw_multiply(size, s->matrices[2], s->vectors[0], gradient);
    /* A direction in which the derivative is mostly noise is followed only part of the way. */
    const double least = 0.25 * (double)tw_part_size(s->process) / s->weight;
    for (int doublings = 0; doublings < 60; doublings++) {
        if (try_step(s, normal, gradient, ldexp(least, doublings))) {
            s->cut_short |= doublings > 0;
            return;
        }
    }
    memset(s->step, 0, s->size * sizeof *s->step);
    s->cut_short = true;
}

void tw_follow_step(tw_search_state *s, double looseness)
{
    const size_t parts = s->process->parts;
    const size_t size = tw_part_size(s->process);
    for (size_t a = 0; a < s->size; a++) {
        s->deviations[a] += tw_dot(s->size, s->whole.derivative + a * s->size, s->step);
    }
    /* A standard error drifts by up to about three times the change in the events' log-probabilities. The
     * pool loses weight as far as that drift matches its noise. */
    const double noise = fmax(1.8 * (double)size / s->weight, pow(fmin(looseness, MOST_DRIFT), 2));
    const double weight = s->weight / (1 + 9 * tw_largest_shift(s, s->whole.information, s->step) / noise);
    for (size_t cell = 0; cell < parts * 4 * size * size; cell++) {
        s->products[cell] *= weight / s->weight;
    }
    for (size_t cell = 0; cell < parts * size * size; cell++) {
        s->information[cell] *= weight / s->weight;
    }
    s->weight = weight;
    s->uncertainty += tw_quadratic(s->size, s->whole.information, s->step) / (double)parts / weight;
}

/* The inverse of the derivative, with statistics and coefficients brought to like scales for the purpose. */
static bool invert_derivative(const tw_search_state *s, size_t *order, double *inverse)
{
    const tw_system *system = &s->system;
    const size_t size = system->size;
    double *scaled = s->matrices[1];
    for (size_t cell = 0; cell < size * size; cell++) {
        scaled[cell] = system->derivative[cell] / sqrt(system->covariance[cell / size * (size + 1)] *
                                                       system->information[cell % size * (size + 1)]);
    }
    bool found = size == 0 || tw_invert(size, scaled, order, inverse);
    for (size_t cell = 0; found && cell < size * size; cell++) {
        inverse[cell] /= sqrt(system->information[cell / size * (size + 1)] *
                              system->covariance[cell % size * (size + 1)]);
        found = isfinite(inverse[cell]);
    }
    return found;
}

/* Each part's slopes have the covariance residual x inverse information / runs; this carries that to a
 * standard error. `row` is the inverse derivative's and `column` the covariance's, both over the whole. */
static double relative_error(const tw_search_state *s, const double *row, const double *column,
                             double variance)
{
    double *a = s->matrices[1];
    double *c = s->matrices[2];
    double sum = 0;
    for (size_t part = 0; part < s->process->parts; part++) {
        const tw_moments *moments = &s->parts[part];
        for (size_t k = 0; k < moments->size; k++) {
            a[k] = row[tw_whole_place(s->process, part, k)];
            c[k] = column[tw_whole_place(s->process, part, k)];
        }
        sum += tw_quadratic(moments->size, moments->residual, a) *
               tw_quadratic(moments->size, moments->information, c);
    }
    return sqrt(fmax(sum, 0) / s->weight) / variance;
}

tw_status tw_find_errors(const tw_search_state *s, tw_moment_solution *out, double *looseness, bool *found)
{
    const tw_system *system = &s->system;
    const size_t size = system->size;
    double *inverse = s->matrices[0];
    double *row = s->vectors[1];
    tw_arena arena = {0};
    size_t *order = NULL;
    TW_CHECK(TW_NEW(&arena, order, size));
    *found = invert_derivative(s, order, inverse);
    tw_arena_free(&arena);
    memset(out->covariance, 0, s->size * s->size * sizeof *out->covariance);
    memset(row, 0, s->size * sizeof *row);
    gather_vector(system, s->deviations, s->vectors[0]);
    for (size_t k = 0; k < s->size; k++) {
        out->mc_errors[k] = looseness[k] = NAN;
    }
    for (size_t a = 0; *found && a < size; a++) {
        const double *weights = inverse + a * size;
        const size_t place = system->places[a];
        double *column = out->covariance + place * s->size;
        tw_multiply(size, system->covariance, weights, s->vectors[2]);
        for (size_t b = 0; b < size; b++) {
            const size_t other = system->places[b];
            column[other] = b < a ? out->covariance[other * s->size + place]
                                  : tw_dot(size, inverse + b * size, s->vectors[2]);
            row[other] = weights[b];
        }
        /* What damping left of the deviations counts as error too. */
        const double bias = tw_dot(size, weights, s->vectors[0]);
        out->mc_errors[place] =
            sqrt(s->uncertainty * fmax(tw_quadratic(size, system->residual, weights), 0) + bias * bias);
        looseness[place] = relative_error(s, row, column, column[place]);
    }
    return TW_OK;
}
