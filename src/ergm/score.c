#include "ergm/score.h"

#include <math.h>

#include "base/algebra.h"
#include "ergm/dyads.h"

/* The walk groups dyads by the dyad-dependent terms alone. A group of distant dyads is then split by kind of
 * pair with no more than counting: all dyads between its two classes, less the near ones seen before it. */

/* The nodes of one class of the walk that are in one class of the pairs. */
typedef struct {
    int32_t type;
    double nodes;
} portion;

typedef struct {
    uint32_t kind;
    uint32_t earlier; /* the near dyad before it with the same classes, from 1 */
} near_dyad;

enum { BATCH = 128 };

/* Single dyads wait here, so that their probabilities can be found side by side. */
typedef struct {
    size_t count;
    double log_odds[BATCH], residuals[BATCH]; /* the second holds 1 for a tie until then */
    size_t kinds[BATCH];
    double *gains; /* by statistic, then dyad */
} batch;

struct tw_scorer {
    tw_arena *arena;
    const tw_plan *plan;
    const tw_chain *chain;
    tw_dyad_walk *walk;
    const tw_classes *classes;
    portion *portions; /* by class */
    size_t *starts;    /* of each class's portions */
    size_t *place_of_type;

    int32_t senders; /* the class whose near dyads are listed */
    near_dyad *near;
    size_t near_count, near_capacity;
    size_t *last_near; /* by the receiver's class; stale if not above `forgotten` */
    size_t forgotten;

    double *dyads; /* by kind; all 0 between groups */
    size_t *kinds; /* those in a group */
    double *residuals, *score;
    batch waiting;
};

tw_status tw_scorer_new(tw_arena *arena, const tw_plan *plan, tw_scorer **out)
{
    const size_t nodes = (size_t)plan->model->view.frame.size;
    const tw_pairs *pairs = &plan->pairs;
    tw_scorer *self = NULL;
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    *self = (tw_scorer){.arena = arena, .plan = plan};
    TW_CHECK(tw_dyad_walk_new(arena, &plan->dependent, NULL, &self->walk));
    TW_CHECK(TW_NEW_LINES(arena, self->portions, nodes));
    TW_CHECK(TW_NEW_LINES(arena, self->starts, nodes + 1));
    TW_CHECK(TW_NEW_LINES(arena, self->last_near, nodes));
    TW_CHECK(TW_NEW_LINES(arena, self->place_of_type, pairs->classes.count));
    TW_CHECK(TW_NEW_LINES(arena, self->dyads, pairs->kind_count));
    TW_CHECK(TW_NEW_LINES(arena, self->kinds, pairs->kind_count + 1));
    TW_CHECK(TW_NEW_LINES(arena, self->residuals, pairs->kind_count));
    TW_CHECK(TW_NEW_LINES(arena, self->score, pairs->stride));
    TW_CHECK(TW_NEW_LINES(arena, self->waiting.gains, BATCH * plan->dependent.count));
    *out = self;
    return TW_OK;
}

static tw_status take_network(tw_scorer *self, const tw_net *net)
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

TW_INLINE double tamed(double log_odds)
{
    return TW_RARELY(fabs(log_odds) > 600) ? copysign(600, log_odds) : log_odds;
}

/* Of tamed log-odds. To 8 digits, in arithmetic that vectorises and gives the same bits either way. */
TW_INLINE double quick_logistic(double log_odds)
{
    const double to_whole = 0x1.8p52;
    const double power = log_odds * -M_LOG2E;
    const double shifted = power + to_whole;
    const double x = (power - (shifted - to_whole)) * M_LN2;
    const double series =
        1 +
        x * (1 + x * (1.0 / 2 +
                      x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040)))))));
    uint64_t bits = 0;
    double scale = 0;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (bits + 1023) << 52;
    memcpy(&scale, &bits, sizeof scale);
    return 1 / (1 + series * scale);
}

TW_VECTORISED static void score_batch(tw_scorer *self)
{
    const tw_plan *plan = self->plan;
    batch *waiting = &self->waiting;
    for (size_t d = 0; d < waiting->count; d++) {
        waiting->residuals[d] -= quick_logistic(waiting->log_odds[d]);
    }
    for (size_t d = 0; d < waiting->count; d++) {
        self->residuals[waiting->kinds[d]] += waiting->residuals[d];
    }
    for (size_t k = 0; k < plan->dependent.count; k++) {
        self->score[plan->places[k]] +=
            tw_dot(waiting->count, waiting->residuals, waiting->gains + k * BATCH);
    }
    waiting->count = 0;
}

TW_INLINE void add_single(tw_scorer *self, size_t kind, const tw_dyad_group *group)
{
    batch *waiting = &self->waiting;
    const size_t d = waiting->count++;
    double log_odds = self->chain->odds[kind].log_odds;
    for (size_t k = 0; k < self->plan->dependent.count; k++) {
        log_odds += self->chain->finite[k] * group->gain[k];
        waiting->gains[k * BATCH + d] = group->gain[k];
        TW_KEEP_SCALAR;
    }
    waiting->log_odds[d] = tamed(log_odds);
    waiting->residuals[d] = group->state == TW_DYAD_TIED;
    waiting->kinds[d] = kind;
    if (waiting->count == BATCH) {
        score_batch(self);
    }
}

/* Sets `dyads` and `kinds` for all the dyads between two classes, and returns how many kinds there are. */
static size_t count_by_kind(tw_scorer *self, int32_t senders, int32_t receivers)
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

static void add_distant(tw_scorer *self, int32_t senders, int32_t receivers, const double *gain)
{
    const tw_plan *plan = self->plan;
    const double log_odds = tw_dot(plan->dependent.count, self->chain->finite, gain);
    const size_t count = count_by_kind(self, senders, receivers);
    for (size_t near = self->last_near[receivers]; near > self->forgotten;
         near = self->near[near - 1].earlier) {
        self->dyads[self->near[near - 1].kind]--;
    }
    double expected = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t kind = self->kinds[k];
        const double ties =
            self->dyads[kind] * quick_logistic(tamed(self->chain->odds[kind].log_odds + log_odds));
        self->residuals[kind] -= ties;
        self->dyads[kind] = 0;
        expected += ties;
    }
    for (size_t k = 0; k < plan->dependent.count; k++) {
        self->score[plan->places[k]] -= expected * gain[k];
    }
}

/* For a walk that groups no dyads. */
static inline tw_status add_dyad(void *context, const tw_dyad_group *group)
{
    tw_scorer *self = context;
    const tw_pairs *pairs = &self->plan->pairs;
    const size_t kind = tw_pairs_kind(pairs, group->example.from, group->example.to);
    if (!group->fixed && !pairs->kinds[kind].held) {
        add_single(self, kind, group);
    }
    return TW_OK;
}

static tw_status add_group(void *context, const tw_dyad_group *group)
{
    tw_scorer *self = context;
    const tw_pairs *pairs = &self->plan->pairs;
    const int32_t senders = self->classes->of[group->example.from];
    const int32_t receivers = self->classes->of[group->example.to];
    self->forgotten = senders == self->senders ? self->forgotten : self->near_count;
    self->senders = senders;
    if (group->count > 1) {
        if (!group->fixed) {
            add_distant(self, senders, receivers, group->gain);
        }
        return TW_OK;
    }
    const size_t kind = tw_pairs_kind(pairs, group->example.from, group->example.to);
    TW_CHECK(self->near_count < UINT32_MAX
                 ? TW_RESERVE(self->arena, self->near, self->near_capacity, self->near_count + 1)
                 : TW_NO_MEMORY);
    self->near[self->near_count++] = (near_dyad){(uint32_t)kind, (uint32_t)self->last_near[receivers]};
    self->last_near[receivers] = self->near_count;
    return add_dyad(self, group);
}

tw_status tw_scorer_score(tw_scorer *self, const tw_chain *chain, double *out)
{
    const tw_pairs *pairs = &self->plan->pairs;
    self->chain = chain;
    memset(self->score, 0, pairs->stride * sizeof *self->score);
    memset(self->residuals, 0, pairs->kind_count * sizeof *self->residuals);
    TW_CHECK(take_network(self, chain->net));
    const bool alone = self->classes->count == (size_t)chain->net->frame.size;
    TW_CHECK(tw_dyad_walk_visit(self->walk, NULL, alone ? add_dyad : add_group, self, NULL));
    score_batch(self);
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        for (size_t k = 0; k < pairs->stride; k++) {
            self->score[k] += self->residuals[kind] * pairs->gains[kind * pairs->stride + k];
        }
    }
    memcpy(out, self->score, self->plan->model->count * sizeof *out);
    return TW_OK;
}

tw_status tw_scorer_cost(tw_scorer *self, const tw_net *net, double *out)
{
    TW_CHECK(take_network(self, net));
    const double sides = net->frame.directed ? 1 : 2;
    const double kinds = (double)self->plan->pairs.kind_count;
    const double share = tw_dyad_walk_grouped(self->walk) / sides;
    const double portion_pairs = share * pow((double)self->starts[self->classes->count], 2);
    const double logistics = fmin(portion_pairs, share * kinds * pow((double)self->classes->count, 2));
    /* The weights are measured times, in steps. */
    *out = 0.7 * tw_dyad_walk_size(self->walk) + 0.4 * net->frame.size + 0.04 * portion_pairs +
           0.15 * logistics + 0.01 * kinds * (double)self->plan->pairs.stride;
    return TW_OK;
}
