#include "ergm/missing.h"

#include "base/random.h"
#include "ergm/holds.h"
#include "ergm/networks.h"
#include "ergm/sampler.h"

tw_status tw_ergm_simulator_add_given(tw_arena *arena, const tw_model *model, tw_run *run,
                                      tw_simulator *simulator)
{
    if (model->view.missing.count == 0) {
        return TW_OK;
    }
    const tw_model *given = NULL;
    TW_CHECK(tw_model_given_observed(arena, model, &given));
    tw_rng rng = tw_rng_new(run->seed, TW_PHASE_CHAIN, TW_CHAINS);
    return tw_ergm_simulator_new_seeded(given, tw_rng_bits(&rng), run, &simulator->given);
}

tw_status tw_ergm_impute(tw_arena *arena, const tw_model *model, const double *coefficients, size_t count,
                         tw_run *run, tw_ties **out, tw_error *err)
{
    const tw_model *given = NULL;
    const tw_draw_request request = {.coefficients = coefficients, .draws = count};
    TW_CHECK(tw_model_given_observed(arena, model, &given));
    TW_CHECK(TW_NEW(arena, *out, count));
    return tw_ergm_keep_networks(arena, given, request, run, *out, err);
}
