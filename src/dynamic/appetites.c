#include "dynamic/appetites.h"

#include <math.h>

#include "ergm/degree_sum.h"
#include "ergm/dyads.h"

enum { MOST_KINDS = 256, MOST_GAINS = 1 << 16 };

static const double LARGEST_LOG_FACTOR = 12;

static size_t count_levels(const tw_term *term)
{
    return term->degree_sum->by != NULL ? term->count / term->degree_sum->width : 0;
}

/* From the last of that many degrees on, the term's gains do not change. */
static size_t count_degrees(const tw_degree_sum *sum, tw_node people)
{
    double top = sum->steps != NULL ? INFINITY : 0;
    for (size_t s = 0; sum->steps == NULL && s < sum->width; s++) {
        top = fmax(top, isinf(sum->to[s]) ? sum->from[s] : sum->to[s]);
    }
    return (size_t)fmin(top + 1, fmin(TW_MOST_APPETITE_DEGREES, people - 1));
}

static void cover(tw_appetites *self, const tw_reader *reader, size_t place, tw_node people)
{
    const tw_term *term = reader->part.term;
    const tw_degree_sum *sum = term->degree_sum;
    if (sum == NULL || sum->alike != NULL || sum->ends != TW_BOTH_ENDS) {
        self->whole = false;
        return;
    }
    const size_t kinds = self->kinds * (count_levels(term) + 1);
    const size_t own_degrees = count_degrees(sum, people);
    const size_t degrees = own_degrees > self->degrees ? own_degrees : self->degrees;
    if (kinds > MOST_KINDS || kinds * degrees * self->width > MOST_GAINS) {
        self->whole = false;
        return;
    }
    self->terms[self->term_count++] = (tw_covered_term){reader, place, sum->by != NULL ? self->kinds : 0};
    self->kinds = kinds;
    self->degrees = degrees;
}

static void tabulate(tw_appetites *self, const tw_covered_term *covered)
{
    const tw_term *term = covered->reader->part.term;
    const tw_degree_sum *sum = term->degree_sum;
    for (size_t row = 0; row < self->kinds * self->degrees; row++) {
        const size_t kind = row / self->degrees;
        const size_t level = covered->stride > 0 ? kind / covered->stride % (count_levels(term) + 1) : 1;
        for (size_t s = 0; level > 0 && s < sum->width; s++) {
            self->gains[row * self->width + covered->place + (level - 1) * sum->width + s] =
                tw_degree_sum_step(sum, (int)(row % self->degrees), s);
        }
    }
}

tw_status tw_appetites_new(tw_arena *arena, const tw_readers *readers, tw_appetites *out)
{
    const tw_model *formation = readers->model->formation;
    tw_appetites self = {.whole = true, .kinds = 1, .degrees = 1};
    TW_CHECK(TW_NEW(arena, self.terms, formation->term_count));
    for (size_t t = 0; t < formation->term_count; t++) {
        self.width += formation->terms[t].reach != TW_READS_NO_TIES ? formation->terms[t].count : 0;
    }
    for (size_t t = 0, place = 0; t < formation->term_count; t++) {
        if (formation->terms[t].reach != TW_READS_NO_TIES) {
            cover(&self, &readers->items[t], place, formation->view.frame.size);
            place += formation->terms[t].count;
        }
    }
    TW_CHECK(TW_NEW(arena, self.factors, self.kinds * self.degrees));
    TW_CHECK(TW_NEW(arena, self.gains, self.kinds * self.degrees * self.width));
    for (size_t t = 0; t < self.term_count; t++) {
        tabulate(&self, &self.terms[t]);
    }
    *out = self;
    return TW_OK;
}

/* A factor is 0 only where no tie can form, which the last degree cannot vouch for. */
void tw_appetites_aim(tw_appetites *self, const double *coefficients)
{
    self->bounded = true;
    for (size_t row = 0; row < self->kinds * self->degrees; row++) {
        const double log_factor = tw_log_odds(self->width, coefficients, self->gains + row * self->width);
        const bool forbids = log_factor == -INFINITY && (row + 1) % self->degrees != 0;
        self->bounded &= log_factor <= LARGEST_LOG_FACTOR;
        self->factors[row] =
            forbids ? 0 : exp(fmax(fmin(log_factor, LARGEST_LOG_FACTOR), -LARGEST_LOG_FACTOR));
    }
}

size_t tw_appetites_kind(const tw_appetites *self, tw_node slot)
{
    size_t kind = 0;
    for (const tw_covered_term *term = self->terms; term < self->terms + self->term_count; term++) {
        if (term->stride > 0) {
            const int level = term->reader->part.term->degree_sum->by[tw_reader_row(term->reader, slot)];
            kind += level < 0 ? 0 : term->stride * (size_t)(level + 1);
        }
    }
    return kind;
}
