#include "ergm/likeliest.h"

#include <stdlib.h>

#include "base/algebra.h"

tw_status tw_likeliest_new(tw_arena *arena, const tw_prediction *prediction, const tw_net *observed,
                           size_t top, tw_likeliest *out)
{
    *out =
        (tw_likeliest){.prediction = prediction, .observed = observed, .top = top, .to_beat.probability = -1};
    TW_CHECK(TW_NEW(arena, out->ties, 2 * top));
    TW_CHECK(TW_NEW(arena, out->gain, prediction->model->count));
    return tw_toggle_new(arena, prediction->model, &out->toggle);
}

static int compare_ties(const void *left, const void *right)
{
    const tw_likely_tie *a = left;
    const tw_likely_tie *b = right;
    if (a->probability != b->probability) {
        return a->probability > b->probability ? -1 : 1;
    }
    return tw_tie_compare(&a->dyad, &b->dyad);
}

void tw_likeliest_sort(tw_likeliest *self)
{
    size_t kept = 0;
    qsort(self->ties, self->count, sizeof *self->ties, compare_ties);
    /* A dyad may have been offered both by itself and as one between two classes. */
    for (size_t t = 0; t < self->count && kept < self->top; t++) {
        if (kept == 0 || compare_ties(&self->ties[t], &self->ties[kept - 1]) != 0) {
            self->ties[kept++] = self->ties[t];
        }
    }
    self->count = kept;
    self->to_beat = kept == self->top ? self->ties[kept - 1] : self->to_beat;
}

static bool is_wanted(const tw_likeliest *self, tw_likely_tie tie)
{
    return compare_ties(&tie, &self->to_beat) < 0;
}

static void offer(tw_likeliest *self, tw_likely_tie tie)
{
    if (is_wanted(self, tie) && !tw_net_has(self->observed, tie.dyad.from, tie.dyad.to)) {
        self->ties[self->count++] = tie;
        if (self->count == 2 * self->top) {
            tw_likeliest_sort(self);
        }
    }
}

void tw_likeliest_offer_row(tw_likeliest *self, tw_node from, tw_node first, tw_node end,
                            const double *probabilities)
{
    for (tw_node to = first; to < end; to++) {
        if (probabilities[to] > self->to_beat.probability) {
            offer(self, (tw_likely_tie){probabilities[to], {from, to}});
        }
    }
}

/* False if no dyad of the group from this one on is wanted. It may be no member, having a partner in common,
 * so it gets a probability of its own. */
static bool offer_member(tw_likeliest *self, const tw_predicted_group *group, tw_tie dyad)
{
    tw_likely_tie tie = {group->probability, dyad};
    if (!is_wanted(self, tie)) {
        return false;
    }
    if (self->prediction->pooled == NULL) {
        tw_model_change(self->prediction->model, self->observed, dyad.from, dyad.to, &self->toggle,
                        self->gain);
        tie.probability = tw_logistic(tw_predict_log_odds(self->prediction, &self->toggle, self->gain));
    }
    offer(self, tie);
    return true;
}

/* In the order of their ends. */
static void offer_between(tw_likeliest *self, const tw_predicted_group *group, tw_node sender,
                          tw_node receiver)
{
    const tw_classes *classes = group->classes;
    const int32_t *senders = classes->starts + classes->of[sender];
    const int32_t *receivers = classes->starts + classes->of[receiver];
    int32_t first = receivers[0];
    for (int32_t place = senders[0]; place < senders[1]; place++) {
        const tw_node i = classes->members[place];
        while (!self->observed->frame.directed && first < receivers[1] && classes->members[first] < i) {
            first++;
        }
        for (const tw_node *j = classes->members + first; j < classes->members + receivers[1]; j++) {
            if (*j != i && !offer_member(self, group, (tw_tie){i, *j})) {
                return;
            }
        }
    }
}

void tw_likeliest_offer_group(tw_likeliest *self, const tw_predicted_group *group)
{
    const tw_tie one = group->example;
    const bool directed = self->observed->frame.directed;
    if (group->probability < self->to_beat.probability) {
        return;
    }
    if (group->dyads == 1) {
        offer_member(self, group, directed || one.from < one.to ? one : (tw_tie){one.to, one.from});
        return;
    }
    offer_between(self, group, one.from, one.to);
    if (!directed && group->classes->of[one.from] != group->classes->of[one.to]) {
        offer_between(self, group, one.to, one.from);
    }
}
