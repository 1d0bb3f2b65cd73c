#include "ergm/dyads.h"

#include <math.h>

#include "ergm/dyad_walk.h"
#include "ergm/joint_model.h"
#include "ergm/narrowing.h"

/* Classes to draw within, where degrees will split them further and where not. */
enum { FEW_STRATA = 48, MANY_STRATA = 512, MOST_TRIES = 32 };

typedef tw_dyad_walk walk;

/* Visits the dyads from i to `count` nodes, each of which stands for `times` dyads. */
TW_VECTORISED static tw_status visit_each(walk *self, tw_node i, const tw_node *nodes, size_t count,
                                          double times)
{
    const tw_constraints *constraints = self->model->constraints;
    tw_dyad_group group = {.count = times, .gain = self->gain, .classes = &self->classes};
    for (size_t k = 0; k < count; k++) {
        const tw_node j = nodes[k];
        if (self->marked && self->near_to[j] != i + 1) {
            tw_model_change_apart(self->model, self->net, i, j, &self->toggle, self->gain);
        } else {
            tw_model_change_inline(self->model, self->net, i, j, &self->toggle, self->gain);
        }
        group.example = (tw_tie){i, j};
        group.state = self->toggle.present ? TW_DYAD_TIED : TW_DYAD_EMPTY;
        if (self->missing != NULL && tw_net_has(self->missing, i, j)) {
            group.state = TW_DYAD_MISSING;
        }
        group.fixed = constraints != NULL &&
                      !tw_constraints_may_toggle(constraints, self->net, group.example, self->toggle.present);
        TW_CHECK(self->visit(self->context, &group));
    }
    return TW_OK;
}

static tw_status visit_group(walk *self, tw_tie dyad, double count)
{
    return visit_each(self, dyad.from, &dyad.to, 1, count);
}

static tw_status visit_singly(walk *self, tw_node i, const tw_node *nodes, size_t count)
{
    if (self->visit_row == NULL) {
        return visit_each(self, i, nodes, count, 1);
    }
    return count > 0 ? self->visit_row(self->context, i, nodes, count) : TW_OK;
}

/* Where every node is a class of its own, and so has that class's number. */
static tw_status visit_sender(walk *self, tw_node i)
{
    const tw_frame frame = self->net->frame;
    const tw_node *nodes = self->peers.members + self->peers.starts[self->peers.of[i]];
    const size_t count = (size_t)tw_class_size(&self->peers, (size_t)self->peers.of[i]);
    if (frame.first_mode > 0 && i >= frame.first_mode) {
        return TW_OK;
    }
    if (self->marked) {
        (void)tw_walk_list_near(self, i);
    }
    size_t later = self->holds->block_of == NULL ? (size_t)i : 0;
    while (later < count && (nodes[later] <= i || nodes[later] < frame.first_mode)) {
        later++;
    }
    if (!frame.directed) {
        return visit_singly(self, i, nodes + later, count - later);
    }
    memcpy(self->listed, nodes, (later - 1) * sizeof *nodes);
    memcpy(self->listed + later - 1, nodes + later, (count - later) * sizeof *nodes);
    return visit_singly(self, i, self->listed, count - 1);
}

static tw_status visit_free_dyads(walk *self, tw_run *run)
{
    enum { DYADS_A_POLL = 4096 };
    const tw_ties list = self->holds->free_list;
    for (size_t d = 0; d < list.count; d++) {
        TW_CHECK(visit_singly(self, list.items[d].from, &list.items[d].to, 1));
        TW_CHECK(run != NULL && d % DYADS_A_POLL == 0 ? tw_run_poll(run, 0) : TW_OK);
    }
    return tw_net_status(self->net);
}

static bool find_example(walk *self, tw_node i, size_t receivers)
{
    const tw_classes *classes = &self->classes;
    for (int32_t place = classes->starts[receivers + 1]; place-- > classes->starts[receivers];) {
        const tw_node j = classes->members[place];
        if (self->near_to[j] != i + 1 && tw_walk_belongs_to(self, i, j)) {
            self->examples[receivers] = (tw_tie){i, j};
            return true;
        }
    }
    return false;
}

static bool is_distant(const walk *self, tw_tie dyad)
{
    const tw_net *net = self->net;
    if (dyad.from == dyad.to || tw_net_has(net, dyad.from, dyad.to)) {
        return false;
    }
    if (!tw_walk_looks_nearby(self)) {
        return true;
    }
    bool near = tw_net_has(net, dyad.to, dyad.from);
    for (unsigned shapes = self->model->shapes; shapes != 0; shapes &= shapes - 1) {
        const int shape = __builtin_ctz(shapes);
        near |= tw_net_count_common(net, (tw_side)(shape >> 1), dyad.from, (tw_side)(shape & 1), dyad.to) > 0;
    }
    return !near;
}

static tw_node draw_member(walk *self, size_t c)
{
    const tw_classes *classes = &self->classes;
    return classes->members[(uint64_t)classes->starts[c] +
                            tw_rng_below(&self->rng, (uint64_t)tw_class_size(classes, c))];
}

static tw_status draw_distant(walk *self, size_t senders, size_t receivers)
{
    const int64_t draws = (int64_t)ceil(self->share_drawn * (double)self->far[receivers]);
    for (int64_t d = 0; d < draws; d++) {
        tw_tie dyad = self->examples[receivers];
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            const tw_node sender = draw_member(self, senders);
            const tw_tie drawn = {sender, draw_member(self, receivers)};
            if (is_distant(self, drawn)) {
                dyad = drawn;
                break;
            }
        }
        TW_CHECK(visit_group(self, dyad, (double)self->far[receivers] / (double)draws));
    }
    return TW_OK;
}

static tw_status visit_senders(walk *self, size_t senders)
{
    enum { SENDERS_AHEAD = 6 };
    const tw_classes *classes = &self->classes;
    const tw_node *first = self->peers.members + self->peers.starts[self->peers.of[senders]];
    const tw_node *end = first + tw_class_size(&self->peers, (size_t)self->peers.of[senders]);
    self->lacking_count = 0;
    for (const tw_node *peer = first; peer < end; peer++) {
        const size_t c = (size_t)*peer;
        self->far[c] = (int64_t)tw_classes_dyads(classes, self->net->frame, senders, c);
        self->lacking[self->lacking_count] = c;
        self->lacking_count += self->far[c] > 0;
    }
    if (self->lacking_count == 0) {
        return TW_OK;
    }
    for (int32_t place = classes->starts[senders]; place < classes->starts[senders + 1]; place++) {
        const tw_node i = classes->members[place];
        if (self->net->frame.size >= TW_UNCACHED_NODES &&
            place + SENDERS_AHEAD < classes->starts[senders + 1]) {
            tw_walk_expect(self, classes->members[place + SENDERS_AHEAD]);
        }
        TW_CHECK(visit_singly(self, i, self->listed, tw_walk_list_near(self, i)));
        for (size_t k = self->lacking_count; k-- > 0;) {
            if (find_example(self, i, self->lacking[k])) {
                self->lacking[k] = self->lacking[--self->lacking_count];
            }
        }
    }
    for (const tw_node *peer = first; peer < end; peer++) {
        const size_t c = (size_t)*peer;
        if (self->far[c] > 0 && self->visit != NULL) {
            TW_CHECK(self->share_drawn > 0 ? draw_distant(self, senders, c)
                                           : visit_group(self, self->examples[c], (double)self->far[c]));
        }
    }
    return TW_OK;
}

static bool reads_degrees(const tw_model *model)
{
    return model->reach == TW_READS_NEARBY || tw_constraints_couple(model->constraints);
}

/* Equal for nodes that the terms and the bounds on degrees treat alike. */
static double degree_code(const tw_model *model, const tw_net *net, tw_node i)
{
    const int degrees[] = {tw_net_degree(net, TW_OUT, i), tw_net_degree(net, TW_IN, i)};
    double code =
        model->reach == TW_READS_NEARBY ? degrees[TW_OUT] * (double)net->frame.size + degrees[TW_IN] : 0;
    for (int side = TW_OUT; side <= TW_IN; side++) {
        code = 2 * code + tw_constraints_have_room(model->constraints, (tw_side)side, i, degrees[side]);
    }
    return code;
}

/* Equal for nodes that a quota treats alike. */
static double quota_code(const tw_quota *quota, const tw_net *net, tw_node i)
{
    int code = quota->counted[i];
    for (int side = TW_OUT; side <= TW_IN; side++) {
        code = 2 * code + (quota->most[side] != NULL &&
                           tw_quota_ties(quota, net, (tw_side)side, i) >= quota->most[side][i]);
    }
    return code;
}

tw_status tw_dyad_walk_new(tw_arena *arena, const tw_model *model, const int *labels, tw_dyad_walk **out)
{
    const tw_frame frame = model->view.frame;
    const size_t nodes = (size_t)frame.size;
    walk *self = NULL;
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    static const tw_constraints none = {0};
    self->model = model;
    self->holds = model->constraints != NULL ? model->constraints : &none;
    TW_CHECK(tw_classes_new(arena, frame, &self->peers));
    TW_CHECK(tw_toggle_new(arena, model, &self->toggle));
    TW_CHECK(TW_NEW_LINES(arena, self->gain, model->count));
    TW_CHECK(TW_NEW_LINES(arena, self->values, nodes));
    TW_CHECK(TW_NEW_LINES(arena, self->near_to, nodes));
    TW_CHECK(TW_NEW_LINES(arena, self->listed, 3 * nodes + TW_LANES));
    TW_CHECK(TW_NEW_LINES(arena, self->far, nodes));
    TW_CHECK(TW_NEW_LINES(arena, self->examples, nodes));
    TW_CHECK(TW_NEW_LINES(arena, self->lacking, nodes));
    TW_CHECK(tw_classes_new(arena, frame, &self->by_keys));
    TW_CHECK(tw_classes_split_by_keys(&self->by_keys, model));
    TW_CHECK(tw_classes_split_by_labels(&self->by_keys, frame.size, labels));
    self->classes = self->by_keys;
    *out = self;
    return reads_degrees(model) ? tw_classes_new(arena, frame, &self->classes) : TW_OK;
}

tw_status tw_dyad_walk_start(tw_dyad_walk *self, const tw_net *net, const tw_classes **classes)
{
    const tw_node nodes = net->frame.size;
    self->net = net;
    *classes = &self->classes;
    if (reads_degrees(self->model)) {
        for (tw_node i = 0; i < nodes; i++) {
            self->classes.of[i] = self->by_keys.of[i];
            self->values[i] = degree_code(self->model, net, i);
        }
        TW_CHECK(tw_classes_split(&self->classes, nodes, self->values));
    }
    for (size_t q = 0; q < self->holds->quota_count; q++) {
        for (tw_node i = 0; i < nodes; i++) {
            self->values[i] = quota_code(&self->holds->quotas[q], net, i);
        }
        TW_CHECK(tw_classes_split(&self->classes, nodes, self->values));
    }
    self->peer_pairs = tw_classes_find_peers(&self->classes, self->holds->block_of, &self->peers);
    return TW_OK;
}

void tw_dyad_walk_leave_rows(tw_dyad_walk *self, tw_sender_visitor visit)
{
    self->visit_row = visit;
}

double tw_dyad_walk_size(const tw_dyad_walk *self)
{
    const tw_net *net = self->net;
    if (self->holds->free_dyads != NULL) {
        return (double)self->holds->free_list.count;
    }
    const int64_t held = self->holds->held_dyads != NULL ? self->holds->held_dyads->ties : 0;
    double ordered = self->peer_pairs + 2 * (double)(net->ties + held);
    for (tw_node k = 0; tw_walk_looks_nearby(self) && k < net->frame.size; k++) {
        for (unsigned shapes = self->model->shapes; shapes != 0; shapes &= shapes - 1) {
            const int shape = __builtin_ctz(shapes);
            ordered += (double)tw_net_degree(net, (tw_side) !(shape >> 1), k) *
                       tw_net_degree(net, (tw_side) !(shape & 1), k);
        }
    }
    return fmin(net->frame.directed ? ordered : ordered / 2, (double)tw_frame_dyads(net->frame));
}

double tw_dyad_walk_grouped(const tw_dyad_walk *self)
{
    return self->holds->free_dyads != NULL || self->classes.count == (size_t)self->net->frame.size
               ? 0
               : self->peer_pairs / fmax(pow((double)self->classes.count, 2), 1);
}

tw_status tw_dyad_walk_visit(tw_dyad_walk *self, const tw_net *missing, tw_dyad_visitor visit, void *context,
                             tw_run *run)
{
    self->missing = missing;
    self->visit = visit;
    self->context = context;
    memset(self->near_to, 0, (size_t)self->net->frame.size * sizeof *self->near_to);
    if (run != NULL) {
        tw_run_stage(run, "Going through the dyads", (double)self->classes.count);
    }
    if (self->holds->free_dyads != NULL) {
        return visit_free_dyads(self, run);
    }
    const bool alone = self->classes.count == (size_t)self->net->frame.size && self->share_drawn == 0;
    self->marked = alone && self->visit_row == NULL &&
                   (tw_walk_looks_nearby(self) || self->model->reach == TW_READS_NO_TIES);
    for (size_t senders = 0; senders < self->classes.count; senders++) {
        TW_CHECK(alone ? visit_sender(self, (tw_node)senders) : visit_senders(self, senders));
        TW_CHECK(run != NULL ? tw_run_poll(run, 1) : TW_OK);
    }
    return tw_net_status(self->net);
}

tw_status tw_dyads_visit(const tw_model *model, const int *labels, tw_dyad_visitor visit, void *context,
                         tw_run *run)
{
    if (model->view.joint != NULL) {
        return tw_joint_dyads_visit(model, labels, visit, context, run);
    }
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_view *view = &model->view;
    tw_net *net = NULL;
    tw_net *missing = NULL;
    tw_narrowed narrowed;
    walk *self = NULL;
    const tw_classes *classes = NULL;
    TW_TRY(tw_net_from_ties(view->frame, view->ties, &net));
    TW_TRY(view->missing.count > 0 ? tw_net_from_ties(view->frame, view->missing, &missing) : TW_OK);
    TW_TRY(tw_model_narrow(&arena, model, net, &narrowed));
    TW_TRY(tw_dyad_walk_new(&arena, narrowed.model, labels, &self));
    self->steps = narrowed.steps;
    TW_TRY(tw_dyad_walk_start(self, net, &classes));
    TW_TRY(tw_dyad_walk_visit(self, missing, visit, context, run));
done:
    tw_net_free(net);
    tw_net_free(missing);
    tw_arena_free(&arena);
    return status;
}

tw_status tw_dyads_visit_within(const tw_model *model, tw_dyad_budget budget, tw_dyad_visitor visit,
                                void *context, tw_run *run, bool *drawn)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_frame frame = model->view.frame;
    tw_net *net = NULL;
    walk *self = NULL;
    const tw_classes *classes = NULL;
    TW_TRY(tw_net_from_ties(frame, model->view.ties, &net));
    TW_TRY(tw_dyad_walk_new(&arena, model, NULL, &self));
    TW_TRY(tw_dyad_walk_start(self, net, &classes));
    *drawn = pow((double)classes->count, 2) / (frame.directed ? 1 : 2) > budget.most_groups;
    if (*drawn) {
        TW_TRY(tw_classes_new(&arena, frame, &self->by_keys));
        TW_TRY(tw_classes_split_by_categories(&self->by_keys, model,
                                              reads_degrees(model) ? FEW_STRATA : MANY_STRATA));
        self->classes = reads_degrees(model) ? self->classes : self->by_keys;
        self->share_drawn = budget.draws / (double)tw_frame_dyads(frame);
        self->rng = tw_rng_new(run->seed, TW_PHASE_SAMPLE, budget.stream);
        TW_TRY(tw_dyad_walk_start(self, net, &classes));
    }
    TW_TRY(tw_dyad_walk_visit(self, NULL, visit, context, run));
done:
    tw_net_free(net);
    tw_arena_free(&arena);
    return status;
}

double tw_log_odds(size_t count, const double *coefficients, const double *gain)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++) {
        sum += gain[k] != 0 ? coefficients[k] * gain[k] : 0;
    }
    return isnan(sum) ? -INFINITY : sum;
}
