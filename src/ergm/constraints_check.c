/* Names the nodes whose ties break a bound. */
#include "ergm/constraints.h"

#include "ergm/joint_constraints.h"

enum { MOST_NAMED = 5 };

typedef struct {
    const tw_view *view;
    const tw_quota *quota; /* its `counted` is NULL for the bounds on all ties */
    int32_t *degrees[2];
    size_t breaches;
    tw_error *err;
} checker;

static void add_ties(checker *self, tw_ties ties)
{
    const bool *counted = self->quota->counted;
    for (size_t t = 0; t < ties.count; t++) {
        const tw_tie tie = ties.items[t];
        self->degrees[TW_OUT][tie.from] += counted == NULL || counted[tie.to];
        self->degrees[TW_IN][tie.to] += counted == NULL || counted[tie.from];
    }
}

static void name_breaches(checker *self, tw_side side, bool upper)
{
    const tw_view *view = self->view;
    const int32_t *bounds = upper ? self->quota->most[side] : self->quota->least[side];
    const int32_t *degrees = self->degrees[side];
    const char *partners = self->quota->partners;
    const char *ties = !view->frame.directed ? "tie" : side == TW_OUT ? "outgoing tie" : "incoming tie";
    size_t count = 0;
    for (tw_node i = 0; bounds != NULL && i < view->frame.size; i++) {
        if ((upper ? degrees[i] > bounds[i] : degrees[i] < bounds[i]) && count++ < MOST_NAMED) {
            tw_error_append(self->err, "%s'%.80s' has %d %s%s%s%.80s (at %s %d)", count > 1 ? ", " : " ",
                            tw_view_id(view, i), degrees[i], ties, degrees[i] == 1 ? "" : "s",
                            partners != NULL ? " with " : "", partners != NULL ? partners : "",
                            upper ? "most" : "least", bounds[i]);
        }
    }
    if (count > MOST_NAMED) {
        tw_error_append(self->err, ", and %zu more", count - MOST_NAMED);
    }
    tw_error_append(self->err, "%s", count > 0 ? "." : "");
    self->breaches += count;
}

static void check_quota(checker *self, const tw_quota *quota)
{
    const tw_frame frame = self->view->frame;
    self->quota = quota;
    memset(self->degrees[TW_OUT], 0, 2 * (size_t)frame.size * sizeof **self->degrees);
    for (int upper = 1; upper >= 0; upper--) {
        add_ties(self, upper ? self->view->ties : self->view->missing);
        for (int side = TW_OUT; side <= (frame.directed ? TW_IN : TW_OUT); side++) {
            name_breaches(self, (tw_side)side, upper);
        }
    }
}

tw_status tw_constraints_check(const tw_constraints *self, const tw_view *view, tw_error *err)
{
    if (self != NULL && self->joint != NULL) {
        return tw_joint_constraints_check(self, view, err);
    }
    if (!tw_constraints_couple(self)) {
        return TW_OK;
    }
    const tw_quota whole = {.most = {self->most[TW_OUT], self->most[TW_IN]},
                            .least = {self->least[TW_OUT], self->least[TW_IN]}};
    tw_arena scratch = {0};
    checker check = {.view = view, .err = err};
    TW_CHECK(TW_NEW(&scratch, check.degrees[TW_OUT], 2 * (size_t)view->frame.size));
    check.degrees[TW_IN] = check.degrees[TW_OUT] + (view->frame.directed ? view->frame.size : 0);
    tw_error_set(err, "The network breaks the constraint bd:");
    check_quota(&check, &whole);
    for (size_t q = 0; q < self->quota_count && check.breaches <= MOST_NAMED; q++) {
        check_quota(&check, &self->quotas[q]);
    }
    tw_error_append(err, " Loosen the bound, or correct the data.");
    tw_arena_free(&scratch);
    return check.breaches > 0 ? TW_BAD_INPUT : TW_OK;
}
