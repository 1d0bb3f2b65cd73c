#include "dynamic/dynamic.h"

#include "dynamic/strata.h"
#include "ergm/estimate.h"

tw_status tw_dynamic_require(const tw_model *formation, tw_error *err)
{
    const tw_frame frame = formation->view.frame;
    const tw_constraints *constraints = formation->constraints;
    if (frame.directed || frame.first_mode > 0) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "A dynamic network is undirected and has one mode, but this one is %s. Give a table of "
            "nodes alone. For ties that only join two groups, use the constraint blocks.",
            frame.directed ? "directed" : "two-mode");
    }
    if (frame.size < 2) {
        return tw_fail(err, TW_BAD_INPUT, "A dynamic network needs at least two people.");
    }
    if (constraints != NULL && constraints->beyond_caps_and_blocks != NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "A dynamic network cannot have the constraint %s. It takes bd(maxout=) and blocks.",
                       constraints->beyond_caps_and_blocks);
    }
    return tw_ergm_require_fixed(formation, err);
}

tw_status tw_dynamic_new(tw_arena *arena, const tw_model *formation, tw_durations durations, double ties,
                         tw_dynamic *out, tw_error *err)
{
    tw_dynamic model = {.formation = formation,
                        .durations = durations,
                        .ties = ties,
                        .most_ties = (int64_t)(10 * ties) + 1000};
    TW_CHECK(tw_dynamic_require(formation, err));
    TW_CHECK(tw_traits_new(arena, formation, durations.model, &model.traits, err));
    TW_CHECK(tw_strata_new(arena, formation, model.traits, &model.strata));
    TW_CHECK(TW_NEW(arena, model.attributes, model.traits->count));
    for (size_t a = 0; a < model.traits->count; a++) {
        model.attributes[model.attribute_count++] = model.traits->items[a].column->name;
    }
    model.bars_arrivals = model.traits->personal;
    *out = model;
    return TW_OK;
}
