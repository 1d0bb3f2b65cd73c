/* Nearly every dyad of a sparse network has no partner in common, and then its probability depends only on
 * the types of its ends: their keys and degrees. So each pair of types is worked out once, for all networks,
 * and a dyad costs one look-up. */
#include "ergm/predict.h"

#include <math.h>

#include "base/algebra.h"
#include "base/index.h"
#include "ergm/dyads.h"
#include "ergm/predict_joint.h"
#include "ergm/sweep.h"

enum {
    NEAR,    /* this type and the next are never remembered */
    UNTYPED, /* for the nodes past the most */
    FIRST_TYPE,
    MOST_TYPES = 1024,
    BLOCK_CELLS = 1 << 16, /* of one task */
    FEWEST_BLOCK_ROWS = 32 /* when each network must be built again for each block */
};

typedef struct {
    double log_odds;
    tw_node node;
} weighed;

typedef struct {
    tw_arena arena;
    tw_net *net;
    const tw_ties *loaded;
    tw_sweep *sweep; /* if not NULL, dyads do not go by type */
    tw_toggle toggle;
    double *gain;
    weighed *waiting;
    tw_index type_index;
    uint16_t *types;
    uint16_t *far_types; /* the same, but for the nodes near the row's sender */
    size_t most_types;
    double *memo; /* by pair of types: the probability negated, so that its sign says it is known */
} workspace;

typedef struct {
    const tw_prediction *prediction;
    tw_run *run;
    tw_frame frame;
    tw_node senders, block_rows;
    tw_node first_row; /* of the blocks in hand */
    double *blocks;
    workspace *workspaces;
} job;

static tw_node first_column(tw_frame frame, tw_node i)
{
    if (frame.first_mode > 0) {
        return frame.first_mode;
    }
    return frame.directed ? 0 : i + 1;
}

/* Whether most dyads would be worked out singly anyway, in the one network that there is. */
static bool types_save_little(const tw_prediction *prediction)
{
    const tw_frame frame = prediction->model->view.frame;
    const double ends = 2 * (double)prediction->networks[0].count;
    const double near =
        prediction->model->shapes != 0 && frame.first_mode == 0 ? ends * ends / frame.size : 0;
    return prediction->network_count == 1 &&
           (prediction->classes.count == (size_t)frame.size || 3 * near > (double)frame.size * frame.size);
}

static tw_status prepare(const job *self, workspace *work)
{
    const tw_model *model = self->prediction->model;
    const size_t size = (size_t)self->frame.size;
    TW_CHECK(tw_net_new(self->frame, model->view.ties.count, &work->net));
    TW_CHECK(types_save_little(self->prediction)
                 ? tw_sweep_new(&work->arena, model, self->prediction->coefficients, &work->sweep)
                 : TW_OK);
    if (work->sweep != NULL) {
        return TW_OK;
    }
    work->type_index.arena = &work->arena;
    TW_CHECK(tw_toggle_new(&work->arena, model, &work->toggle));
    TW_CHECK(TW_NEW_LINES(&work->arena, work->gain, model->count));
    TW_CHECK(TW_NEW(&work->arena, work->waiting, size));
    TW_CHECK(TW_NEW(&work->arena, work->types, size));
    TW_CHECK(TW_NEW(&work->arena, work->far_types, size));
    const size_t possible = size * self->prediction->network_count + FIRST_TYPE;
    work->most_types = possible < MOST_TYPES ? possible : MOST_TYPES;
    return TW_NEW(&work->arena, work->memo, work->most_types * work->most_types);
}

static tw_status load(const job *self, workspace *work, const tw_ties *ties)
{
    if (work->loaded == ties) {
        return TW_OK;
    }
    TW_CHECK(work->net == NULL ? prepare(self, work) : TW_OK);
    tw_net_clear(work->net);
    /* Without ties, no node is near another or differs from it in degree. */
    const tw_model *model = self->prediction->model;
    for (size_t t = 0; (model->reach != TW_READS_NO_TIES || model->constraints != NULL) && t < ties->count;
         t++) {
        TW_CHECK(tw_net_add(work->net, ties->items[t].from, ties->items[t].to));
    }
    if (work->sweep != NULL) {
        work->loaded = ties;
        return tw_sweep_start(work->sweep, work->net);
    }
    /* A term that keeps state may read totals, which differ between networks. */
    if (work->net->journal != NULL) {
        memset(work->memo, 0, (work->type_index.count + FIRST_TYPE) * work->most_types * sizeof *work->memo);
    }
    /* Every node is a class of its own if a term reads more than types; then none gets a type. */
    const bool typed = self->prediction->classes.count < (size_t)self->frame.size;
    /* Unless a term reads degrees, they would only make more types. */
    const bool by_degree = model->reach == TW_READS_NEARBY || model->constraints != NULL;
    for (tw_node i = 0; i < self->frame.size; i++) {
        const int key[] = {self->prediction->classes.of[i], by_degree * tw_net_degree(work->net, TW_OUT, i),
                           by_degree * tw_net_degree(work->net, TW_IN, i)};
        size_t type = tw_index_find(&work->type_index, key, sizeof key);
        if (typed && type == TW_NOT_FOUND && work->type_index.count + FIRST_TYPE < work->most_types) {
            TW_CHECK(tw_index_add(&work->type_index, key, sizeof key, &type));
        }
        work->types[i] = type == TW_NOT_FOUND ? UNTYPED : (uint16_t)(type + FIRST_TYPE);
        work->far_types[i] = work->types[i];
    }
    work->loaded = ties;
    return TW_OK;
}

/* Hides the types of the nodes within that many steps of i, either way, or brings them back. */
static void mark_around(workspace *work, tw_node i, int steps, bool hide)
{
    for (int side = TW_OUT; side <= (work->net->frame.directed ? TW_IN : TW_OUT); side++) {
        const tw_neighbours *list = tw_net_neighbours(work->net, (tw_side)side, i);
        for (int k = 0; k < list->count; k++) {
            const tw_node j = list->nodes[k];
            work->far_types[j] = hide ? NEAR : work->types[j];
            if (steps > 1) {
                mark_around(work, j, steps - 1, hide);
            }
        }
    }
}

TW_VECTORISED static void add_conditionals(const tw_prediction *prediction, workspace *work, tw_node i,
                                           double *row)
{
    const tw_model *model = prediction->model;
    const tw_frame frame = model->view.frame;
    const size_t own = work->types[i];
    double *memo = work->memo + (own == UNTYPED ? NEAR : own) * work->most_types;
    const uint16_t *types = work->far_types;
    /* Where most are near, finding out which is not worth it. */
    const int64_t degree = tw_net_degree(work->net, TW_OUT, i);
    const int steps = model->shapes != 0 && frame.first_mode == 0 ? 2 : 1;
    const bool marks = steps == 1 || degree * work->net->ties < (int64_t)frame.size * frame.size;
    if (marks) {
        mark_around(work, i, steps, true);
    }
    size_t waiting = 0;
    for (tw_node j = first_column(frame, i); j < frame.size; j++) {
        const size_t type = marks ? types[j] : NEAR;
        if (signbit(memo[type]) || j == i) {
            row[j] -= memo[type];
            continue;
        }
        if (type == NEAR) {
            tw_model_change_inline(model, work->net, i, j, &work->toggle, work->gain);
        } else {
            tw_model_change_apart(model, work->net, i, j, &work->toggle, work->gain);
        }
        const double log_odds = tw_predict_log_odds(prediction, &work->toggle, work->gain);
        if (own != UNTYPED && type > UNTYPED) {
            memo[type] = -tw_logistic(log_odds);
            row[j] -= memo[type];
        } else {
            work->waiting[waiting++] = (weighed){log_odds, j};
        }
    }
    /* In a loop of their own, these overlap in the processor. */
    for (const weighed *one = work->waiting; one < work->waiting + waiting; one++) {
        row[one->node] += tw_logistic(one->log_odds);
    }
    if (marks) {
        mark_around(work, i, steps, false);
    }
}

typedef struct {
    double *cells;
    tw_node first;
    size_t width;
} block_rows;

static void write_batch(void *context, tw_rows *batch, const double *log_odds)
{
    const block_rows *block = context;
    double odds_against[TW_BATCH];
    for (size_t d = 0; d < batch->count; d++) {
        odds_against[d] = exp(-log_odds[d]);
    }
    for (size_t d = 0; d < batch->count; d++) {
        const tw_tie dyad = batch->dyads[d];
        block->cells[(size_t)(dyad.from - block->first) * block->width + (size_t)dyad.to] =
            1 / (1 + odds_against[d]);
    }
}

static void add_ties(const tw_ties *ties, tw_node first, tw_node end, size_t size, double *block)
{
    size_t low = 0;
    for (size_t high = ties->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (ties->items[middle].from < first) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < ties->count && ties->items[low].from < end; low++) {
        block[(size_t)(ties->items[low].from - first) * size + (size_t)ties->items[low].to]++;
    }
}

static void copy_pooled(const tw_prediction *prediction, tw_node first, tw_node end, double *block)
{
    const tw_frame frame = prediction->model->view.frame;
    const int32_t *class_of = prediction->classes.of;
    for (tw_node i = first; i < end; i++, block += frame.size) {
        const double *pooled = prediction->pooled + (size_t)class_of[i] * prediction->classes.count;
        for (tw_node j = first_column(frame, i); j < frame.size; j++) {
            block[j] = pooled[class_of[j]];
        }
    }
}

static tw_status fill_block(void *context, size_t task, int worker)
{
    const job *self = context;
    const tw_prediction *prediction = self->prediction;
    const size_t size = (size_t)self->frame.size;
    const tw_node first = self->first_row + (tw_node)task * self->block_rows;
    const tw_node end = self->senders - first > self->block_rows ? first + self->block_rows : self->senders;
    const size_t cells = (size_t)(end - first) * size;
    double *block = self->blocks + task * (size_t)self->block_rows * size;
    if (prediction->pooled != NULL) {
        copy_pooled(prediction, first, end, block);
        return tw_run_poll(self->run, (int64_t)(end - first) * (int64_t)prediction->network_count);
    }
    memset(block, 0, cells * sizeof *block);
    for (size_t n = 0; n < prediction->network_count; n++) {
        if (prediction->by_frequency) {
            add_ties(&prediction->networks[n], first, end, size, block);
        } else {
            workspace *work = &self->workspaces[worker];
            TW_CHECK(load(self, work, &prediction->networks[n]));
            if (work->sweep != NULL) {
                tw_sweep_visit(work->sweep, first, end, write_batch, &(block_rows){block, first, size});
            }
            for (tw_node i = first; work->sweep == NULL && i < end; i++) {
                add_conditionals(prediction, work, i, block + (size_t)(i - first) * size);
            }
            TW_CHECK(tw_net_status(work->net));
        }
        TW_CHECK(tw_run_poll(self->run, end - first));
    }
    for (size_t cell = 0; prediction->network_count > 1 && cell < cells; cell++) {
        block[cell] /= (double)prediction->network_count;
    }
    return TW_OK;
}

/* Fills a block for each thread, then hands their rows over in order. */
static tw_status visit_blocks(job *self, tw_row_visitor visit, void *context)
{
    const size_t size = (size_t)self->frame.size;
    while (self->first_row < self->senders) {
        const int64_t left = self->senders - self->first_row;
        const int64_t room = (int64_t)self->block_rows * self->run->threads;
        const tw_node rows = (tw_node)(left < room ? left : room);
        TW_CHECK(tw_parallel(self->run, (size_t)((rows - 1) / self->block_rows + 1), fill_block, self));
        for (tw_node r = 0; r < rows; r++) {
            const tw_node i = self->first_row + r;
            TW_CHECK(visit(context, i, first_column(self->frame, i), self->blocks + (size_t)r * size));
        }
        self->first_row += rows;
    }
    return TW_OK;
}

tw_status tw_predict_rows(const tw_prediction *prediction, tw_row_visitor visit, void *context, tw_run *run)
{
    if (prediction->model->view.joint != NULL) {
        return tw_joint_predict_rows(prediction, visit, context, run);
    }
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_frame frame = prediction->model->view.frame;
    job self = {.prediction = prediction, .run = run, .frame = frame};
    self.senders = frame.first_mode > 0 ? frame.first_mode : frame.size;
    self.block_rows =
        BLOCK_CELLS / (frame.size + 1) + (prediction->network_count > 1 ? FEWEST_BLOCK_ROWS : 1);
    const int64_t room = (int64_t)self.block_rows * run->threads;
    TW_TRY(TW_NEW(&arena, self.workspaces, (size_t)run->threads));
    TW_TRY(TW_NEW(&arena, self.blocks,
                  (size_t)(room < self.senders ? room : self.senders) * (size_t)frame.size));
    tw_run_stage(run, "Predicting", (double)self.senders * (double)prediction->network_count);
    TW_TRY(visit_blocks(&self, visit, context));
done:
    for (int w = 0; self.workspaces != NULL && w < run->threads; w++) {
        tw_net_free(self.workspaces[w].net);
        tw_arena_free(&self.workspaces[w].arena);
    }
    tw_arena_free(&arena);
    return status;
}
