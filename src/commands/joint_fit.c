#include "commands/joint_fit.h"

#include <string.h>

#include "data/groups.h"
#include "expr/expr.h"

static bool compares_waves(const tw_expr *expr)
{
    static const char *const operators[] = {"Form", "Persist", "Diss", "Cross", "Change"};
    bool found = false;
    for (size_t k = 0; k < TW_COUNT(operators); k++) {
        found |= tw_expr_is(expr, TW_EXPR_CALL, operators[k]);
    }
    for (size_t k = 0; k < expr->count; k++) {
        found |= compares_waves(&expr->operands[k]);
    }
    return found;
}

bool tw_is_temporal_formula(const char *formula)
{
    tw_arena scratch = {0};
    tw_error unused;
    const tw_expr *expr = NULL;
    const bool found = tw_expr_parse(&scratch, formula, &expr, &unused) == TW_OK && compares_waves(expr);
    tw_arena_free(&scratch);
    return found;
}

tw_status tw_request_ergm_view(const tw_request *request, const tw_data *data, bool over_time,
                               tw_strings impute, tw_view *out, tw_error *err)
{
    if (!over_time) {
        return impute.count == 0
                   ? tw_groups_view(request->arena, data, request->data.network, request->data.wave, out, err)
                   : tw_fail(err, TW_BAD_INPUT, "--impute is for temporal ERGMs. Leave it out.");
    }
    if (request->data.wave != 0 && !tw_request_given(request, "steps")) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "A temporal model is of all the waves. Leave out --wave, or list fewer in the manifest.");
    }
    tw_text joined = {.arena = request->arena};
    const char *rules = NULL;
    for (size_t k = 0; k < impute.count; k++) {
        tw_text_printf(&joined, "%s%s", k > 0 ? "," : "", impute.items[k]);
    }
    TW_CHECK(impute.count > 0 ? tw_text_finish(&joined, &rules) : TW_OK);
    return tw_transitions_view(request->arena, data, request->data.network, rules, out, err);
}

tw_status tw_saved_ergm_view(tw_arena *arena, const tw_result *result, const tw_data *data, size_t wave,
                             tw_view *out, tw_error *err)
{
    const char *network =
        tw_data_part(data, 0)->network_count > 0 ? tw_result_get_text(result, "network") : NULL;
    return strcmp(result->kind, "tergm") == 0
               ? tw_transitions_view(arena, data, network, tw_result_get_text(result, "impute"), out, err)
               : tw_groups_view(arena, data, network, (int64_t)wave, out, err);
}

double tw_view_actors(const tw_view *view)
{
    const tw_joint *joint = view->joint;
    double actors = joint == NULL ? view->frame.size : 0;
    for (size_t p = 0; joint != NULL && p < joint->count; p++) {
        const tw_joint_part *part = &joint->parts[p];
        const tw_table *second_mode = part->view.network->second_mode;
        if (p == 0 || part[-1].group != part->group) {
            actors += (double)tw_data_part(joint->source, part->group)->nodes->rows;
            actors += second_mode != NULL ? (double)second_mode->rows : 0;
        }
    }
    return actors;
}

tw_status tw_joint_describe(const tw_view *view, tw_result *result)
{
    const tw_joint *joint = view->joint;
    if (joint == NULL) {
        return TW_OK;
    }
    const size_t groups = joint->source->group_count;
    if (groups > 0) {
        TW_CHECK(tw_result_add_number(result, "group_count", TW_INTEGER, (double)groups));
        TW_CHECK(tw_result_add_note(result, "The statistics are summed over the %zu groups.", groups));
    }
    TW_CHECK(joint->over_time ? tw_result_add_number(result, "transitions", TW_INTEGER, (double)joint->count)
                              : TW_OK);
    TW_CHECK(joint->impute != NULL ? tw_result_add_text(result, "impute", joint->impute) : TW_OK);
    if (joint->imputed > 0) {
        TW_CHECK(
            tw_result_add_note(result,
                               "Missing ties in waves that a transition starts from (%zu) were filled in by "
                               "the rule %s, and are taken as known.",
                               joint->imputed, joint->impute));
    }
    return joint->absent == 0
               ? TW_OK
               : tw_result_add_note(result,
                                    "Each transition is among the actors who are present at both its waves. "
                                    "That leaves out an actor %zu time%s.",
                                    joint->absent, joint->absent == 1 ? "" : "s");
}
