/* Dyad-independent terms with many statistics, such as sociality, of which a dyad counts in two at most. */
#include <math.h>

#include "ergm/pairs.h"
#include "ergm/terms/nodes.h"

enum { FEWEST_STATISTICS = 12 };

tw_status tw_pairs_find_wide(tw_arena *arena, tw_pairs *pairs)
{
    const tw_model *model = &pairs->model;
    for (size_t t = 0; !pairs->exact && t < model->term_count; t++) {
        const tw_end_slots *slots = tw_term_end_slots(&model->terms[t]);
        if (slots != NULL && model->terms[t].count >= FEWEST_STATISTICS) {
            if (pairs->wide == NULL) {
                pairs->wide = tw_arena_alloc(arena, model->term_count, sizeof(const tw_end_slots *));
                TW_CHECK(pairs->wide != NULL ? TW_OK : TW_NO_MEMORY);
            }
            pairs->wide[t] = slots;
        }
    }
    return TW_OK;
}

TW_INLINE int slot_at(const tw_end_slots *slots, tw_tie dyad, int end)
{
    if (slots->group != NULL && slots->group[dyad.from] != slots->group[dyad.to]) {
        return -1;
    }
    return end == 0 ? slots->tail[dyad.from] : slots->head[dyad.to];
}

double tw_pairs_weigh(const tw_pairs *pairs, const double *coefficients, tw_tie dyad, double *gains)
{
    const tw_toggle toggle = {.i = dyad.from, .j = dyad.to};
    double sum = 0;
    for (size_t t = 0; t < pairs->model.term_count; t++) {
        const tw_term *term = &pairs->model.terms[t];
        for (int end = 0; pairs->wide[t] != NULL && end < 2; end++) {
            const int slot = slot_at(pairs->wide[t], dyad, end);
            sum += slot >= 0 ? coefficients[term->first + (size_t)slot] : 0;
        }
        if (pairs->wide[t] == NULL) {
            term->change(term, &toggle, gains + term->first);
            for (size_t k = term->first; k < term->first + term->count; k++) {
                sum += gains[k] != 0 ? coefficients[k] * gains[k] : 0;
            }
        }
    }
    /* Of two infinities, the one that forbids the tie wins. */
    return isnan(sum) ? -INFINITY : sum;
}

void tw_pairs_count(const tw_pairs *pairs, tw_tie dyad, const double *gains, double sign, double *totals)
{
    for (size_t t = 0; t < pairs->model.term_count; t++) {
        const tw_term *term = &pairs->model.terms[t];
        for (int end = 0; pairs->wide[t] != NULL && end < 2; end++) {
            const int slot = slot_at(pairs->wide[t], dyad, end);
            if (slot >= 0) {
                totals[term->first + (size_t)slot] += sign;
            }
        }
        for (size_t k = term->first; pairs->wide[t] == NULL && k < term->first + term->count; k++) {
            totals[k] += sign * gains[k];
        }
    }
}
