/* The walk groups dyads by the dyad-dependent terms alone. A group of distant dyads is then split by kind of
 * pair with no more than counting: all dyads between its two classes, less the near ones seen before it. */
#include "base/algebra.h"
#include "ergm/dyads.h"
#include "ergm/residuals.h"
#include "ergm/score_ways.h"

/* The nodes of one class of the walk that are in one class of the pairs. */
typedef struct {
    int32_t type;
    double nodes;
} portion;

typedef struct {
    uint32_t kind;
    uint32_t earlier; /* the near dyad before it with the same classes, from 1 */
} near_dyad;

struct tw_kind_scorer {
    tw_arena *arena;
    const tw_plan *plan;
    const tw_chain *chain;
    tw_dyad_walk *walk;
    tw_residuals *sums;
    const tw_classes *classes;
    portion *portions; /* by class */
    size_t *starts;    /* of each class's portions */
    size_t *place_of_type;

    int32_t senders; /* the class whose near dyads are listed */
    near_dyad *near;
    size_t near_count, near_capacity;
    size_t *last_near; /* by the receiver's class; stale if not above `forgotten` */
    size_t forgotten;

    double *near_by_kind; /* in place of that list, if there is only one class */

    double *dyads; /* by kind; all 0 between groups */
    size_t *kinds; /* those in a group */
    double *score;
};

static tw_status take_network(tw_kind_scorer *self, const tw_net *net)
{
    const tw_classes *types = &self->plan->pairs.classes;
    TW_CHECK(tw_dyad_walk_start(self->walk, net, &self->classes));
    const tw_classes *classes = self->classes;
    memset(self->place_of_type, 0, types->count * sizeof *self->place_of_type);
    size_t count = 0;
    for (size_t c = 0; c < classes->count; c++) {
        for (int32_t member = classes->starts[c]; member < classes->starts[c + 1]; member++) {
            const int32_t type = types->of[classes->members[member]];
            if (self->place_of_type[type] <= self->starts[c]) {
                self->portions[count++] = (portion){type, 0};
                self->place_of_type[type] = count;
            }
            self->portions[self->place_of_type[type] - 1].nodes++;
        }
        self->starts[c + 1] = count;
        self->last_near[c] = 0;
    }
    self->senders = -1;
    self->near_count = 0;
    return TW_OK;
}

/* Sets `dyads` and `kinds` for all the dyads between two classes, and returns how many kinds there are. */
static size_t count_by_kind(tw_kind_scorer *self, int32_t senders, int32_t receivers)
{
    const tw_pairs *pairs = &self->plan->pairs;
    const double each_once = senders == receivers && !self->chain->net->frame.directed ? 0.5 : 1;
    const portion *first_to = self->portions + self->starts[receivers];
    const portion *last_to = self->portions + self->starts[receivers + 1];
    size_t count = 0;
    for (const portion *from = self->portions + self->starts[senders];
         from < self->portions + self->starts[senders + 1]; from++) {
        const uint16_t *kind_of = pairs->kind_of + (size_t)from->type * pairs->classes.count;
        for (const portion *to = first_to; to < last_to; to++) {
            const size_t kind = kind_of[to->type];
            const double dyads = each_once * from->nodes * (to->nodes - (to == from));
            self->kinds[count] = kind;
            count += (self->dyads[kind] == 0) & (dyads > 0);
            self->dyads[kind] += dyads;
        }
    }
    return count;
}

static void turn_to(tw_kind_scorer *self, tw_node sender)
{
    const int32_t senders = self->classes->of[sender];
    self->forgotten = senders == self->senders ? self->forgotten : self->near_count;
    self->senders = senders;
}

static tw_status add_distant(void *context, const tw_dyad_group *group)
{
    tw_kind_scorer *self = context;
    const size_t dependent = self->plan->dependent.count;
    const int32_t receivers = self->classes->of[group->example.to];
    tw_residuals_finish(self->sums);
    turn_to(self, group->example.from);
    if (group->fixed) {
        return TW_OK;
    }
    const double log_odds = tw_dot(dependent, self->chain->finite, group->gain);
    const size_t count = count_by_kind(self, self->senders, receivers);
    for (size_t near = self->last_near[receivers]; near > self->forgotten;
         near = self->near[near - 1].earlier) {
        self->dyads[self->near[near - 1].kind]--;
    }
    double expected = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t kind = self->kinds[k];
        self->dyads[kind] -= self->near_by_kind[kind];
        const double ties =
            self->dyads[kind] * tw_quick_logistic(tw_tamed(self->chain->odds[kind].log_odds + log_odds));
        self->sums->by_kind[kind] -= ties;
        self->dyads[kind] = 0;
        expected += ties;
    }
    for (size_t k = 0; k < dependent; k++) {
        self->sums->by_statistic[k] -= expected * group->gain[k];
        self->sums->by_square[k] -= expected * group->gain[k] * group->gain[k];
    }
    return TW_OK;
}

static void note_near(void *context, const tw_tie *dyads, const int64_t *kinds, size_t count)
{
    tw_kind_scorer *self = context;
    const int32_t *class_of = self->classes->of;
    size_t listed = self->near_count;
    for (size_t d = 0; d < count; d++) {
        size_t *last = &self->last_near[class_of[dyads[d].to]];
        if (TW_RARELY(class_of[dyads[d].from] != self->senders)) {
            self->near_count = listed;
            turn_to(self, dyads[d].from);
        }
        self->near[listed] = (near_dyad){(uint32_t)kinds[d], (uint32_t)*last};
        *last = ++listed;
    }
    self->near_count = listed;
}

static void count_near(void *context, const tw_tie *dyads, const int64_t *kinds, size_t count)
{
    (void)dyads;
    const tw_kind_scorer *self = context;
    for (size_t d = 0; d < count; d++) {
        self->near_by_kind[kinds[d]]++;
    }
}

static tw_status add_near(void *context, tw_node sender, const tw_node *receivers, size_t count)
{
    tw_kind_scorer *self = context;
    const size_t needed = self->near_count + TW_BATCH + count;
    if (self->sums->note == note_near && TW_RARELY(needed > self->near_capacity)) {
        TW_CHECK(needed < UINT32_MAX ? TW_RESERVE(self->arena, self->near, self->near_capacity, needed)
                                     : TW_NO_MEMORY);
    }
    tw_residuals_add(self->sums, sender, receivers, count);
    return TW_OK;
}

tw_status tw_kind_scorer_new(tw_arena *arena, const tw_plan *plan, tw_kind_scorer **out)
{
    const size_t nodes = (size_t)plan->model->view.frame.size;
    const tw_pairs *pairs = &plan->pairs;
    tw_kind_scorer *self = NULL;
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    *self = (tw_kind_scorer){.arena = arena, .plan = plan};
    TW_CHECK(tw_dyad_walk_new(arena, &plan->dependent, NULL, &self->walk));
    tw_dyad_walk_leave_rows(self->walk, add_near);
    TW_CHECK(tw_residuals_new(arena, &plan->dependent, plan->model->constraints, pairs, &self->sums));
    TW_CHECK(TW_NEW_LINES(arena, self->portions, nodes));
    TW_CHECK(TW_NEW_LINES(arena, self->starts, nodes + 1));
    TW_CHECK(TW_NEW_LINES(arena, self->last_near, nodes));
    TW_CHECK(TW_NEW_LINES(arena, self->place_of_type, pairs->classes.count));
    TW_CHECK(TW_NEW_LINES(arena, self->near_by_kind, pairs->kind_count));
    TW_CHECK(TW_NEW_LINES(arena, self->dyads, pairs->kind_count));
    TW_CHECK(TW_NEW_LINES(arena, self->kinds, pairs->kind_count + 1));
    TW_CHECK(TW_NEW_LINES(arena, self->score, pairs->stride));
    *out = self;
    return TW_OK;
}

tw_status tw_kind_scorer_score(tw_kind_scorer *self, const tw_chain *chain, double *out)
{
    const tw_plan *plan = self->plan;
    self->chain = chain;
    TW_CHECK(take_network(self, chain->net));
    TW_CHECK(tw_residuals_start(self->sums, chain->net, chain->finite, chain->odds));
    self->sums->note = tw_dyad_walk_grouped(self->walk) == 0 ? NULL
                       : self->classes->count == 1           ? count_near
                                                             : note_near;
    memset(self->near_by_kind, 0, plan->pairs.kind_count * sizeof *self->near_by_kind);
    self->sums->context = self;
    TW_CHECK(tw_dyad_walk_visit(self->walk, NULL, add_distant, self, NULL));
    tw_residuals_finish(self->sums);
    memset(self->score, 0, plan->pairs.stride * sizeof *self->score);
    for (size_t kind = 0; kind < plan->pairs.kind_count; kind++) {
        tw_pairs_add_kind(&plan->pairs, kind, self->sums->by_kind[kind], self->score);
    }
    memcpy(out, self->score, plan->model->count * sizeof *out);
    for (size_t k = 0; k < plan->dependent.count; k++) {
        out[plan->places[k]] = self->sums->by_statistic[k];
        out[plan->model->count + plan->places[k]] = self->sums->by_square[k];
    }
    return TW_OK;
}

tw_status tw_kind_scorer_time(tw_kind_scorer *self, const tw_net *net, double *out)
{
    TW_CHECK(take_network(self, net));
    const double sides = net->frame.directed ? 1 : 2;
    const double kinds = (double)self->plan->pairs.kind_count;
    const double share = tw_dyad_walk_grouped(self->walk) / sides;
    const double groups = share * pow((double)self->classes->count, 2);
    const double portion_pairs = share * pow((double)self->starts[self->classes->count], 2);
    const double logistics = fmin(portion_pairs, kinds * groups);
    const double near = fmax(tw_dyad_walk_size(self->walk) - groups, 0);
    *out = tw_residuals_time(self->sums, net, near) + (share > 0 ? 8 * near : 0) + 40 * groups +
           30.0 * net->frame.size + 2.5 * portion_pairs + 9 * logistics +
           0.6 * kinds * (double)self->plan->pairs.width;
    return TW_OK;
}
