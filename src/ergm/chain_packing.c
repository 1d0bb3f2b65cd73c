/* A chain in bytes: how many ties, its tuning, the odds of the kinds, the statistics, and the ties with the
 * held ones first.
 */
#include "ergm/chain_packing.h"

#include <string.h>

tw_status tw_chain_pack(const tw_chain *chain, tw_text *out)
{
    const tw_plan *plan = chain->plan;
    const int64_t count = chain->net->ties;
    tw_tuning tuning = {(int64_t)chain->slot_count, chain->by_openings, .trails = chain->trails,
                        .reversals = chain->reversals};
    memcpy(tuning.shares, chain->shares, sizeof tuning.shares);
    const size_t odds_bytes = plan->pairs.kind_count * sizeof *chain->odds;
    const size_t bytes = sizeof count + sizeof tuning + odds_bytes + plan->model->count * sizeof(double) +
                         (size_t)count * sizeof(tw_tie);
    TW_CHECK(TW_RESERVE(out->arena, out->bytes, out->capacity, out->length + bytes));
    tw_slice room = {out->bytes + out->length, bytes};
    out->length += bytes;
    memcpy(tw_slice_take(&room, 1, sizeof count), &count, sizeof count);
    memcpy(tw_slice_take(&room, 1, sizeof tuning), &tuning, sizeof tuning);
    memcpy(tw_slice_take(&room, 1, odds_bytes), chain->odds, odds_bytes);
    tw_chain_statistics(chain, tw_slice_take(&room, plan->model->count, sizeof(double)));
    tw_tie *ties = room.at;
    for (size_t t = 0; t < plan->held_ties; t++) {
        ties[t] = plan->start.items[t];
    }
    tw_chain_list_free_ties(chain, ties + plan->held_ties);
    return TW_OK;
}

static bool fit_frame(tw_ties ties, tw_frame frame)
{
    bool fit = true;
    for (const tw_tie *tie = ties.items; tie < ties.items + ties.count; tie++) {
        fit &= tie->from >= 0 && tie->from < frame.size && tie->to >= 0 && tie->to < frame.size &&
               tie->from != tie->to;
    }
    return fit;
}

tw_status tw_chain_unpack(const tw_plan *plan, const double *coefficients, tw_rng rng, tw_slice *from,
                          tw_chain **out)
{
    const int64_t *count = tw_slice_take(from, 1, sizeof *count);
    const tw_tuning *tuning = tw_slice_take(from, 1, sizeof *tuning);
    const tw_kind_odds *odds = tw_slice_take(from, plan->pairs.kind_count, sizeof *odds);
    const double *statistics = tw_slice_take(from, plan->model->count, sizeof *statistics);
    TW_CHECK(count != NULL && tuning != NULL && odds != NULL && statistics != NULL ? TW_OK : TW_BAD_INPUT);
    const tw_ties ties = {tw_slice_take(from, (size_t)*count, sizeof(tw_tie)), (size_t)*count};
    TW_CHECK(ties.items != NULL && ties.count >= plan->held_ties && tuning->slot_count > 0 &&
                     (size_t)tuning->slot_count >= ties.count - plan->held_ties &&
                     fit_frame(ties, plan->model->view.frame)
                 ? TW_OK
                 : TW_BAD_INPUT);
    TW_CHECK(tw_chain_new_at(plan, ties, rng, out));
    for (size_t k = 0; k < plan->model->count; k++) {
        (*out)->pair_totals[k] = statistics[k] - plan->at_start[k];
    }
    TW_CHECK(tw_chain_aim(*out, coefficients));
    return tw_chain_tune_as(*out, tuning, odds);
}
