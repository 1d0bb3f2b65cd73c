#include "saom/effects/shapes.h"

double tw_geometric_weight(int count, double parameter)
{
    const double lost = exp(-parameter / 100);
    return count == 0 ? 0 : -expm1(count * log1p(-lost)) / lost;
}

double tw_root_weight(int count, double parameter)
{
    return parameter == 2 ? sqrt(count) : count;
}

const float *tw_renew_memo(const tw_effect_factor *self, const tw_scene *scene, tw_memo_renewer renew)
{
    const tw_journal *journal = scene->journal;
    const tw_net *net =
        tw_first(self, scene)->net != NULL ? tw_first(self, scene)->net : tw_own_net(self, scene);
    const tw_node alters = scene->variables[self->own].alters;
    tw_memo *memo = &scene->memos[self->memo];
    if (journal->count - memo->count >= TW_JOURNAL_LENGTH) {
        for (tw_node j = 0; j < alters; j++) {
            renew(self, scene, j, memo->row);
        }
        memo->count = journal->count;
    }
    for (; memo->count < journal->count; memo->count++) {
        const tw_tie change = journal->recent[memo->count % TW_JOURNAL_LENGTH];
        const tw_node ends[] = {change.from, change.to};
        const tw_nodes near[] = {
            {ends, ends + 2}, tw_side_of(net, TW_OUT, change.from), tw_side_of(net, TW_IN, change.from)};
        for (const tw_nodes *some = near; some < near + TW_COUNT(near); some++) {
            for (const tw_node *j = some->begin; j < some->end; j++) {
                if (*j < alters) {
                    renew(self, scene, *j, memo->row);
                }
            }
        }
    }
    return memo->row;
}

static void summarise(const tw_effect_factor *self, const tw_scene *scene, tw_node alter, float *memo)
{
    memo[alter] = (float)self->type->summary(self, scene, alter);
}

const float *tw_summaries(const tw_effect_factor *self, const tw_scene *scene)
{
    return tw_renew_memo(self, scene, summarise);
}

tw_gains tw_gains_of_summaries(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    (void)ego, (void)room;
    return (tw_gains){.by_alter = tw_summaries(self, scene)};
}

tw_gains tw_gains_of_any_tie(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, float *room)
{
    (void)room;
    return tw_same_gain(self->type->tie(self, scene, ego, ego));
}

tw_gains tw_gains_of_returned_ties(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                   float *room)
{
    const tw_nodes naming = tw_side_of(tw_own_net(self, scene), TW_IN, ego);
    tw_row_clear(room, scene->width);
    for (const tw_node *j = naming.begin; j < naming.end; j++) {
        room[*j] = (float)self->type->tie(self, scene, ego, *j);
    }
    return (tw_gains){.by_alter = room};
}

tw_step_gains tw_proportional_steps(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    const double slope = self->type->slope(self, scene, ego);
    return (tw_step_gains){-slope, slope};
}

double tw_proportional_actor(const tw_effect_factor *self, const tw_scene *scene, tw_node ego)
{
    return scene->variables[self->own].values[ego] * self->type->slope(self, scene, ego);
}
