/* Networks are built depth first, a tie at a time, so each costs one change statistic and no rounding error
 * piles up. Only whole numbers of networks are summed, so the order of the tasks does not matter. */
#include "ergm/enumerate.h"

#include <math.h>
#include <stdlib.h>

#include "base/index.h"
#include "base/text.h"

/* A task fixes all but the last dyads. */
enum { FREE_DYADS = 16, DIGITS = 11 };

/* Distinct vectors of statistics, and how many networks have each. */
typedef struct {
    tw_index index;
    double *networks;
    size_t capacity;
} outcomes;

typedef struct {
    tw_arena arena;
    tw_net *net;
    tw_toggle toggle;
    double *statistics; /* by the number of ties that are not held */
    double *key;
    outcomes found;
} workspace;

typedef struct {
    const tw_model *model;
    tw_run *run;
    tw_tie dyads[TW_MOST_ENUMERATED_DYADS];
    int dyad_count, fixed;
    tw_ties held;  /* ties that every network has */
    double *empty; /* the statistics with those alone */
    double *grids; /* steps in one unit of each statistic; sums in another order land on the same step */
    workspace *workspaces;
} job;

static tw_status count_outcome(outcomes *found, const double *key, size_t count, double networks)
{
    size_t number = 0;
    TW_CHECK(tw_index_add(&found->index, key, count * sizeof *key, &number));
    TW_CHECK(TW_RESERVE(found->index.arena, found->networks, found->capacity, number + 1));
    found->networks[number] += networks;
    return found->index.count * (count + 2) > TW_MOST_ENUMERATED_CELLS ? TW_BAD_INPUT : TW_OK;
}

static const double *outcome_at(const outcomes *found, size_t count, size_t number)
{
    return (const double *)(const void *)found->index.keys + number * count;
}

/* Works out the statistics with one more tie, which is not yet added. */
static void look_ahead(const job *self, workspace *work, tw_tie tie)
{
    const size_t count = self->model->count;
    double *before = work->statistics + ((size_t)work->net->ties - self->held.count) * count;
    double *after = before + count;
    tw_model_change(self->model, work->net, tie.from, tie.to, &work->toggle, after);
    for (size_t k = 0; k < count; k++) {
        after[k] += before[k];
    }
}

static double snap(double value, double grid)
{
    return (double)llrint(value * grid) / grid;
}

/* The caps have been seen to. Of the workspace's network, with the tie `more` too unless that is NULL. */
static tw_status meets_the_rest(const job *self, workspace *work, const tw_tie *more, bool *out)
{
    const tw_constraints *limits = self->model->constraints;
    *out = !tw_constraints_keep_ties(limits) || work->net->ties + (more != NULL) == limits->tie_count;
    if (!*out || limits == NULL ||
        (limits->least[TW_OUT] == NULL && limits->least[TW_IN] == NULL && limits->quota_count == 0)) {
        return TW_OK;
    }
    TW_CHECK(more != NULL ? tw_net_add(work->net, more->from, more->to) : TW_OK);
    *out = tw_constraints_allow(limits, work->net);
    if (more != NULL) {
        tw_net_remove(work->net, more->from, more->to);
    }
    return TW_OK;
}

static tw_status record(const job *self, workspace *work, const tw_tie *more)
{
    const size_t count = self->model->count;
    const size_t ties = (size_t)work->net->ties - self->held.count + (more != NULL);
    bool allowed = false;
    TW_CHECK(meets_the_rest(self, work, more, &allowed));
    if (!allowed) {
        return TW_OK;
    }
    for (size_t k = 0; k < count; k++) {
        work->key[k] = snap(work->statistics[ties * count + k], self->grids[k]);
    }
    return count_outcome(&work->found, work->key, count, 1);
}

/* Records every network that adds some of the dyads from `first` on. */
static tw_status extend(const job *self, workspace *work, int first)
{
    for (int d = first; d < self->dyad_count; d++) {
        const tw_tie tie = self->dyads[d];
        if (!tw_constraints_may_add(self->model->constraints, work->net, tie.from, tie.to)) {
            continue;
        }
        look_ahead(self, work, tie);
        TW_CHECK(record(self, work, &tie));
        if (d + 1 < self->dyad_count) {
            TW_CHECK(tw_net_add(work->net, tie.from, tie.to));
            TW_CHECK(extend(self, work, d + 1));
            tw_net_remove(work->net, tie.from, tie.to);
        }
    }
    return TW_OK;
}

/* Builds the network whose dyads are the bits of `pattern`, and says whether it is within the caps. */
static tw_status build(const job *self, workspace *work, size_t pattern, bool *allowed)
{
    const tw_model *model = self->model;
    if (work->net == NULL) {
        work->found.index.arena = &work->arena;
        TW_CHECK(tw_toggle_new(&work->arena, model, &work->toggle));
        TW_CHECK(TW_NEW_LINES(&work->arena, work->statistics, (size_t)(self->dyad_count + 1) * model->count));
        TW_CHECK(TW_NEW_LINES(&work->arena, work->key, model->count));
        TW_CHECK(tw_net_new(model->view.frame, (size_t)self->dyad_count, &work->net));
        memcpy(work->statistics, self->empty, model->count * sizeof *self->empty);
    }
    tw_net_clear(work->net);
    *allowed = true;
    for (const tw_tie *tie = self->held.items; tie < self->held.items + self->held.count; tie++) {
        *allowed &= tw_constraints_have_room(model->constraints, TW_OUT, tie->from,
                                             tw_net_degree(work->net, TW_OUT, tie->from)) &&
                    tw_constraints_have_room(model->constraints, TW_IN, tie->to,
                                             tw_net_degree(work->net, TW_IN, tie->to));
        TW_CHECK(tw_net_add(work->net, tie->from, tie->to));
    }
    for (int d = 0; d < self->dyad_count; d++) {
        if (pattern >> d & 1) {
            *allowed &=
                tw_constraints_may_add(model->constraints, work->net, self->dyads[d].from, self->dyads[d].to);
            look_ahead(self, work, self->dyads[d]);
            TW_CHECK(tw_net_add(work->net, self->dyads[d].from, self->dyads[d].to));
        }
    }
    return TW_OK;
}

static tw_status enumerate_task(void *context, size_t task, int worker)
{
    const job *self = context;
    workspace *work = &self->workspaces[worker];
    bool allowed = false;
    TW_CHECK(build(self, work, task, &allowed));
    TW_CHECK(allowed ? record(self, work, NULL) : TW_OK);
    TW_CHECK(allowed ? extend(self, work, self->fixed) : TW_OK);
    return tw_run_poll(self->run, 1);
}

/* Takes each statistic's size from the networks on the way from empty to complete. */
static tw_status prepare(tw_arena *arena, job *self)
{
    const tw_model *model = self->model;
    const tw_frame frame = model->view.frame;
    for (tw_node i = 0; i < (frame.first_mode > 0 ? frame.first_mode : frame.size); i++) {
        for (tw_node j = frame.first_mode; j < frame.size; j++) {
            if ((frame.directed ? i != j : i < j) && !tw_constraints_hold(model->constraints, i, j)) {
                self->dyads[self->dyad_count++] = (tw_tie){i, j};
            }
        }
    }
    self->fixed = self->dyad_count > FREE_DYADS ? self->dyad_count - FREE_DYADS : 0;
    TW_CHECK(TW_NEW(arena, self->empty, model->count));
    TW_CHECK(TW_NEW(arena, self->grids, model->count));
    const tw_model *bare = NULL;
    bool allowed = false;
    TW_CHECK(tw_model_with_held_ties(arena, model, &bare));
    self->held = bare->view.ties;
    TW_CHECK(tw_model_statistics(model, self->held, NULL, self->empty));
    TW_CHECK(build(self, self->workspaces, SIZE_MAX, &allowed));
    for (size_t k = 0; k < model->count; k++) {
        double size = 0;
        for (size_t ties = 0; ties <= (size_t)self->dyad_count; ties++) {
            size = fmax(size, fabs(self->workspaces->statistics[ties * model->count + k]));
        }
        if (model->terms[model->term_of[k]].keeps_state) {
            /* What stands for the logarithm of 0 is huge, and must not blur the other values. */
            const double complete = self->workspaces->statistics[(size_t)self->dyad_count * model->count + k];
            size = size > 1e6 && size < 1e9 ? fmin(size, 1e4 * fmax(1, fabs(complete))) : size;
        }
        self->grids[k] = pow(10, DIGITS - (size > 0 ? ceil(log10(size)) : 0));
    }
    return TW_OK;
}

typedef struct {
    const double *statistics;
    size_t count;
    double networks, probability;
} outcome;

static int compare_outcomes(const void *left, const void *right)
{
    const outcome *a = left;
    const outcome *b = right;
    size_t k = 0;
    while (k + 1 < a->count && a->statistics[k] == b->statistics[k]) {
        k++;
    }
    return (a->statistics[k] > b->statistics[k]) - (a->statistics[k] < b->statistics[k]);
}

static tw_status gather(tw_arena *arena, const job *self, outcome **out, size_t *rows)
{
    const size_t count = self->model->count;
    outcomes *all = &self->workspaces[0].found;
    for (int w = 1; w < self->run->threads; w++) {
        const outcomes *part = &self->workspaces[w].found;
        for (size_t number = 0; number < part->index.count; number++) {
            TW_CHECK(count_outcome(all, outcome_at(part, count, number), count, part->networks[number]));
        }
    }
    *rows = all->index.count;
    TW_CHECK(TW_NEW(arena, *out, *rows));
    for (size_t row = 0; row < *rows; row++) {
        (*out)[row] = (outcome){outcome_at(all, count, row), count, all->networks[row], 0};
    }
    qsort(*out, *rows, sizeof **out, compare_outcomes);
    return TW_OK;
}

/* Rules out, by a log-weight of -Inf, the outcomes in which a statistic is not at the bound that its infinite
 * coefficient asks for. */
static void hold_at_bound(outcome *list, size_t rows, size_t k, double sign)
{
    double best = -INFINITY;
    for (size_t row = 0; row < rows; row++) {
        best = list[row].probability > -INFINITY ? fmax(best, sign * list[row].statistics[k]) : best;
    }
    for (size_t row = 0; row < rows; row++) {
        list[row].probability = sign * list[row].statistics[k] < best ? -INFINITY : list[row].probability;
    }
}

/* Sets the probabilities, by way of their logarithms, and returns the log of the normalising constant. */
static double weigh(outcome *list, size_t rows, size_t count, const double *coefficients)
{
    /* What forbids ties comes before what forces them. */
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t k = 0; k < count; k++) {
            if (coefficients[k] * sign == INFINITY) {
                hold_at_bound(list, rows, k, sign);
            }
        }
    }
    double largest = -INFINITY;
    for (outcome *item = list; item < list + rows; item++) {
        for (size_t k = 0; k < count; k++) {
            item->probability += isfinite(coefficients[k]) ? coefficients[k] * item->statistics[k] : 0;
        }
        largest = fmax(largest, item->probability);
    }
    double sum = 0;
    for (outcome *item = list; item < list + rows; item++) {
        item->probability = item->networks * exp(item->probability - largest);
        sum += item->probability;
    }
    for (outcome *item = list; item < list + rows; item++) {
        item->probability /= sum;
    }
    return largest + log(sum);
}

static tw_status write_summary(const tw_model *model, const double *coefficients, const outcome *list,
                               size_t rows, tw_result *result)
{
    tw_table *table = NULL;
    double *observed = NULL;
    double *means = NULL;
    double *deviations = NULL;
    TW_CHECK(tw_result_add_table(result, "summary", model->count, &table));
    TW_CHECK(tw_table_copy_texts(table, "term", model->names));
    TW_CHECK(tw_table_copy_numbers(table, "coefficient", TW_REAL, coefficients));
    TW_CHECK(tw_table_add_numbers(table, "observed", TW_REAL, &observed));
    TW_CHECK(tw_table_add_numbers(table, "mean", TW_REAL, &means));
    TW_CHECK(tw_table_add_numbers(table, "sd", TW_REAL, &deviations));
    for (size_t k = 0; k < model->count; k++) {
        double variance = 0;
        means[k] = 0;
        for (size_t row = 0; row < rows; row++) {
            means[k] += list[row].probability * list[row].statistics[k];
        }
        for (size_t row = 0; row < rows; row++) {
            variance += list[row].probability * pow(list[row].statistics[k] - means[k], 2);
        }
        deviations[k] = sqrt(variance);
    }
    return model->view.missing.count == 0 ? tw_model_statistics(model, model->view.ties, NULL, observed)
                                          : TW_OK;
}

static tw_status write_distribution(tw_arena *arena, const tw_model *model, const outcome *list, size_t rows,
                                    tw_result *result)
{
    tw_table *table = NULL;
    double *values = NULL;
    double *networks = NULL;
    double *probabilities = NULL;
    TW_CHECK(TW_NEW(arena, values, rows * model->count));
    for (size_t row = 0; row < rows; row++) {
        memcpy(values + row * model->count, list[row].statistics, model->count * sizeof *values);
    }
    TW_CHECK(tw_result_add_table(result, "distribution", rows, &table));
    TW_CHECK(tw_table_copy_matrix(table, model->names, model->count, values));
    TW_CHECK(tw_table_add_numbers(table, "networks", TW_INTEGER, &networks));
    TW_CHECK(tw_table_add_numbers(table, "probability", TW_REAL, &probabilities));
    for (size_t row = 0; row < rows; row++) {
        networks[row] = list[row].networks;
        probabilities[row] = list[row].probability;
    }
    return TW_OK;
}

tw_status tw_enumerate(const tw_model *model, const double *coefficients, tw_run *run, tw_result *result,
                       tw_error *err)
{
    const int64_t dyads = tw_frame_dyads(model->view.frame);
    if (model->view.joint != NULL) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The exact distribution is for one network. 'tiewise simulate' draws from that of several.");
    }
    if (dyads > TW_MOST_ENUMERATED_DYADS) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The exact distribution needs at most %d dyads (8 nodes, or 5 if directed), and this network has "
            "%lld. 'tiewise simulate' draws from the distribution instead.",
            TW_MOST_ENUMERATED_DYADS, (long long)dyads);
    }
    tw_status status = TW_OK;
    tw_arena arena = {0};
    job self = {.model = model, .run = run};
    outcome *list = NULL;
    size_t rows = 0;
    TW_TRY(TW_NEW(&arena, self.workspaces, (size_t)run->threads));
    TW_TRY(prepare(&arena, &self));
    tw_run_stage(run, "Enumerating", ldexp(1, self.fixed));
    TW_TRY(tw_parallel(run, (size_t)1 << self.fixed, enumerate_task, &self));
    TW_TRY(gather(&arena, &self, &list, &rows));
    TW_TRY(rows > 0 ? TW_OK
                    : tw_fail(err, TW_NO_ESTIMATE,
                              "No network on these nodes meets the constraints. Loosen them."));
    double networks = 0;
    for (size_t row = 0; row < rows; row++) {
        networks += list[row].networks;
    }
    TW_TRY(tw_result_add_number(result, "networks", TW_INTEGER, networks));
    TW_TRY(tw_result_add_number(result, "log_normalizer", TW_REAL,
                                weigh(list, rows, model->count, coefficients)));
    TW_TRY(write_summary(model, coefficients, list, rows, result));
    TW_TRY(write_distribution(&arena, model, list, rows, result));
done:
    if (status == TW_BAD_INPUT) {
        tw_error_set(err,
                     "The statistics take more than %zu different sets of values. Use fewer terms, or "
                     "'tiewise simulate'.",
                     TW_MOST_ENUMERATED_CELLS / (model->count + 2));
    }
    for (int w = 0; self.workspaces != NULL && w < run->threads; w++) {
        tw_net_free(self.workspaces[w].net);
        tw_arena_free(&self.workspaces[w].arena);
    }
    tw_arena_free(&arena);
    return status;
}
