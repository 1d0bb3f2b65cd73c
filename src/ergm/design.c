#include "ergm/design.h"

#include <math.h>

#include "base/index.h"
#include "ergm/moves.h"

enum { MOST_VALUES = 1 << 18, FEWEST_ROWS = 1 << 12 };

typedef struct {
    tw_design *design;
    tw_arena *arena;
    tw_index index;
    size_t capacity, most_rows;
    bool holds_any;
    double rate; /* at which empty dyads are kept */
    tw_rng rng;
    tw_error *err; /* NULL if the ties may contradict the held coefficients */
} builder;

static tw_tally tally_of(const tw_dyad_group *group)
{
    return group->state == TW_DYAD_TIED ? (tw_tally){group->count, 0} : (tw_tally){0, group->count};
}

static tw_status refuse_contradiction(const builder *self, const tw_dyad_group *group)
{
    const tw_model *model = self->design->model;
    const bool tied = group->state == TW_DYAD_TIED;
    size_t k = 0;
    while (k + 1 < model->count && self->design->held[k] * group->gain[k] != (tied ? -INFINITY : INFINITY)) {
        k++;
    }
    return tw_fail(
        self->err, TW_BAD_INPUT,
        "The infinite coefficient of '%s' %s a tie between '%s' and '%s', but the data %s. Give it a "
        "finite coefficient, or correct the data.",
        model->names[k], tied ? "forbids" : "forces", tw_view_id(&model->view, group->example.from),
        tw_view_id(&model->view, group->example.to), tied ? "have one" : "have none");
}

static tw_status keep_row(builder *self, const double *gain, tw_tally tally)
{
    tw_design *design = self->design;
    size_t row = 0;
    TW_CHECK(tw_index_add(&self->index, gain, design->model->count * sizeof *gain, &row));
    TW_CHECK(TW_RESERVE(self->arena, design->tallies, self->capacity, row + 1));
    design->tallies[row].tied += tally.tied;
    design->tallies[row].empty += tally.empty;
    /* Not a failure: it ends this pass, and a sampled one follows. */
    return !design->sampled && !design->drawn && self->index.count > self->most_rows ? TW_NO_ESTIMATE : TW_OK;
}

static tw_status add_group(void *context, const tw_dyad_group *group)
{
    builder *self = context;
    tw_design *design = self->design;
    const size_t count = design->model->count;
    const bool tied = group->state == TW_DYAD_TIED;
    if (group->state == TW_DYAD_MISSING || group->fixed) {
        return TW_OK;
    }
    const double held = self->holds_any ? tw_log_odds(count, design->held, group->gain) : 0;
    const double toggled = tied ? -group->count : group->count;
    if (isinf(held)) {
        const bool obeyed = tied == (held > 0);
        for (size_t k = 0; !obeyed && k < count; k++) {
            design->forced[k] += toggled * group->gain[k];
        }
        return obeyed || self->err == NULL ? TW_OK : refuse_contradiction(self, group);
    }
    design->dyads += group->count;
    for (size_t k = 0; k < count; k++) {
        const double change = toggled * group->gain[k];
        design->rise[k] += change > 0 ? change : 0;
        design->fall[k] -= change < 0 ? change : 0;
    }
    const double chance = self->rate * group->count;
    if (tied || chance >= 1) {
        return keep_row(self, group->gain, tally_of(group));
    }
    return tw_rng_uniform(&self->rng) < chance ? keep_row(self, group->gain, (tw_tally){0, 1 / self->rate})
                                               : TW_OK;
}

static tw_status fill(tw_arena *arena, tw_design *design, const tw_dyad_budget *budget, tw_error *err)
{
    const size_t count = design->model->count;
    builder self = {.design = design,
                    .arena = arena,
                    .index.arena = arena,
                    .most_rows = MOST_VALUES / count > FEWEST_ROWS ? MOST_VALUES / count : FEWEST_ROWS,
                    .rate = 1,
                    .rng = tw_rng_new(0, TW_PHASE_SAMPLE, 0),
                    .err = err};
    for (size_t k = 0; k < count; k++) {
        self.holds_any |= design->held[k] != 0;
    }
    if (design->sampled) {
        const double wanted = (double)self.most_rows / 2 + 4 * (double)design->model->view.ties.count;
        self.rate = wanted / (double)tw_view_dyads(&design->model->view);
    }
    TW_CHECK(TW_NEW(arena, design->fall, count));
    TW_CHECK(TW_NEW(arena, design->rise, count));
    TW_CHECK(TW_NEW(arena, design->forced, count));
    if (tw_constraints_keep_ties(design->model->constraints)) {
        self.most_rows = SIZE_MAX;
        self.err = NULL;
        TW_CHECK(tw_moves_visit(design->model, add_group, &self, design->run));
    } else {
        TW_CHECK(budget != NULL ? tw_dyads_visit_within(design->model, *budget, add_group, &self, design->run,
                                                        &design->drawn)
                                : tw_dyads_visit(design->model, NULL, add_group, &self, design->run));
    }
    design->rows = self.index.count;
    design->gains = (double *)(void *)self.index.keys;
    return TW_OK;
}

static tw_status build(tw_arena *arena, tw_design blank, const tw_dyad_budget *budget, tw_design *out,
                       tw_error *err)
{
    *out = blank;
    const tw_status status = fill(arena, out, budget, err);
    if (status != TW_NO_ESTIMATE) {
        return status;
    }
    *out = blank;
    out->sampled = true;
    return fill(arena, out, budget, err);
}

tw_status tw_design_new(tw_arena *arena, const tw_model *model, const double *held, tw_run *run,
                        tw_design *out, tw_error *err)
{
    return build(arena, (tw_design){.model = model, .held = held, .run = run}, NULL, out, err);
}

tw_status tw_design_new_within(tw_arena *arena, const tw_model *model, const double *held,
                               tw_dyad_budget budget, tw_run *run, tw_design *out)
{
    return build(arena, (tw_design){.model = model, .held = held, .run = run}, &budget, out, NULL);
}

typedef struct {
    tw_row_visitor visit;
    void *context;
} relay;

static tw_status relay_group(void *context, const tw_dyad_group *group)
{
    const relay *self = context;
    if (group->state != TW_DYAD_MISSING && !group->fixed) {
        self->visit(self->context, group->gain, tally_of(group));
    }
    return TW_OK;
}

tw_status tw_design_visit(const tw_design *design, bool exact, tw_row_visitor visit, void *context)
{
    if (exact && design->sampled) {
        return tw_dyads_visit(design->model, NULL, relay_group, &(relay){visit, context}, design->run);
    }
    for (size_t row = 0; row < design->rows; row++) {
        visit(context, design->gains + row * design->model->count, design->tallies[row]);
    }
    return tw_run_poll(design->run, 0);
}
