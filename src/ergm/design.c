#include "ergm/design.h"

#include <math.h>

#include "ergm/moves.h"

enum { MOST_VALUES = 1 << 18, FEWEST_ROWS = 1 << 12, GROUPS_A_LOOK = 1 << 16 };

typedef struct {
    tw_design *design;
    tw_design_entry *entries; /* of the group in hand */
    size_t most_entries, seen;
    bool timed, holds_any;
    double rate; /* at which empty dyads are kept */
    tw_rng rng;
    tw_error *err; /* NULL if the ties may contradict the held coefficients */
} builder;

/* Counts a group, and now and then looks at the clock. */
static tw_status keep_time(tw_run *run, size_t *seen, bool timed)
{
    if (++*seen % GROUPS_A_LOOK != 0) {
        return TW_OK;
    }
    return timed && tw_run_out_of_time(run) ? TW_NO_ESTIMATE : tw_run_poll(run, 0);
}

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

static size_t list_entries(size_t count, const double *gain, tw_design_entry *out)
{
    size_t used = 0;
    for (size_t k = 0; k < count; k++) {
        out[used] = (tw_design_entry){k, gain[k]};
        used += gain[k] != 0;
    }
    return used;
}

static tw_status add_row(tw_design *design, const tw_design_entry *entries, size_t count, tw_tally tally)
{
    size_t row = 0;
    TW_CHECK(tw_index_add(&design->rows, entries, count * sizeof *entries, &row));
    TW_CHECK(TW_RESERVE(design->rows.arena, design->tallies, design->tally_capacity, row + 1));
    design->tallies[row].tied += tally.tied;
    design->tallies[row].empty += tally.empty;
    return TW_OK;
}

static tw_status keep_row(builder *self, size_t used, tw_tally tally)
{
    tw_design *design = self->design;
    const tw_index *rows = &design->rows;
    TW_CHECK(add_row(design, self->entries, used, tally));
    const bool full =
        rows->count > FEWEST_ROWS && rows->ends[rows->count - 1] / sizeof *self->entries > self->most_entries;
    /* Not a failure: it ends this pass, and a sampled one follows. */
    return full && !design->sampled && !design->drawn ? TW_NO_ESTIMATE : TW_OK;
}

static tw_status add_group(void *context, const tw_dyad_group *group)
{
    builder *self = context;
    tw_design *design = self->design;
    const size_t count = design->model->count;
    const bool tied = group->state == TW_DYAD_TIED;
    TW_CHECK(keep_time(design->run, &self->seen, self->timed));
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
    const size_t used = list_entries(count, group->gain, self->entries);
    for (const tw_design_entry *entry = self->entries; entry < self->entries + used; entry++) {
        const double change = toggled * entry->gain;
        design->rise[entry->statistic] += change > 0 ? change : 0;
        design->fall[entry->statistic] -= change < 0 ? change : 0;
    }
    const double chance = self->rate * group->count;
    if (tied || chance >= 1) {
        return keep_row(self, used, tally_of(group));
    }
    return tw_rng_uniform(&self->rng) < chance ? keep_row(self, used, (tw_tally){0, 1 / self->rate}) : TW_OK;
}

static tw_status fill(tw_arena *arena, tw_design *design, const tw_dyad_budget *budget, tw_error *err)
{
    const size_t count = design->model->count;
    builder self = {.design = design,
                    .most_entries = MOST_VALUES,
                    .timed = budget == NULL,
                    .rate = 1,
                    .rng = tw_rng_new(0, TW_PHASE_SAMPLE, 0),
                    .err = err};
    for (size_t k = 0; k < count; k++) {
        self.holds_any |= design->held[k] != 0;
    }
    if (design->sampled) {
        const double wanted = fmax((double)MOST_VALUES / (double)count, FEWEST_ROWS) / 2 +
                              4 * (double)design->model->view.ties.count;
        self.rate = wanted / (double)tw_view_dyads(&design->model->view);
    }
    design->rows.arena = arena;
    TW_CHECK(TW_NEW(arena, self.entries, count));
    TW_CHECK(TW_NEW(arena, design->fall, count));
    TW_CHECK(TW_NEW(arena, design->rise, count));
    TW_CHECK(TW_NEW(arena, design->forced, count));
    if (tw_constraints_keep_ties(design->model->constraints)) {
        self.most_entries = SIZE_MAX;
        self.err = NULL;
        TW_CHECK(tw_moves_visit(design->model, add_group, &self, design->run));
    } else {
        TW_CHECK(budget != NULL ? tw_dyads_visit_within(design->model, *budget, add_group, &self, design->run,
                                                        &design->drawn)
                                : tw_dyads_visit(design->model, NULL, add_group, &self, design->run));
    }
    return TW_OK;
}

static tw_status build(tw_arena *arena, tw_design blank, const tw_dyad_budget *budget, tw_design *out,
                       tw_error *err)
{
    *out = blank;
    const tw_status status = fill(arena, out, budget, err);
    if (status != TW_NO_ESTIMATE || (budget == NULL && tw_run_out_of_time(blank.run))) {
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

static void widen(void *context, const tw_design_entry *entries, size_t count, tw_tally tally)
{
    (void)tally;
    double *largest = context;
    for (const tw_design_entry *entry = entries; entry < entries + count; entry++) {
        largest[entry->statistic] = fmax(largest[entry->statistic], fabs(entry->gain));
    }
}

tw_status tw_design_anchor(tw_arena *arena, tw_design *design, double dyads)
{
    double *largest = NULL;
    TW_CHECK(TW_NEW(arena, largest, design->model->count));
    TW_CHECK(tw_design_visit_entries(design, false, widen, largest));
    for (size_t k = 0; k < design->model->count; k++) {
        const double gain = largest[k] > 0 ? largest[k] : 1;
        TW_CHECK(add_row(design, &(tw_design_entry){k, gain}, 1, (tw_tally){0, dyads}));
        TW_CHECK(add_row(design, &(tw_design_entry){k, -gain}, 1, (tw_tally){0, dyads}));
    }
    return TW_OK;
}

typedef struct {
    tw_entries_visitor visit;
    void *context;
    tw_run *run;
    size_t count, seen;
    tw_design_entry *entries;
} relay;

static tw_status relay_group(void *context, const tw_dyad_group *group)
{
    relay *self = context;
    if (group->state != TW_DYAD_MISSING && !group->fixed) {
        self->visit(self->context, self->entries, list_entries(self->count, group->gain, self->entries),
                    tally_of(group));
    }
    return keep_time(self->run, &self->seen, true);
}

tw_status tw_design_visit_entries(const tw_design *design, bool exact, tw_entries_visitor visit,
                                  void *context)
{
    if (exact && design->sampled) {
        tw_arena scratch = {0};
        relay self = {visit, context, design->run, .count = design->model->count};
        TW_CHECK(TW_NEW(&scratch, self.entries, self.count));
        const tw_status status = tw_dyads_visit(design->model, NULL, relay_group, &self, design->run);
        tw_arena_free(&scratch);
        return status;
    }
    const tw_design_entry *entries = (const void *)design->rows.keys;
    for (size_t row = 0, start = 0; row < design->rows.count; row++) {
        const size_t end = design->rows.ends[row] / sizeof *entries;
        visit(context, entries + start, end - start, design->tallies[row]);
        start = end;
    }
    return tw_run_poll(design->run, 0);
}

typedef struct {
    tw_row_visitor visit;
    void *context;
    double *gain; /* all 0 between rows */
} spreader;

static void spread_row(void *context, const tw_design_entry *entries, size_t count, tw_tally tally)
{
    const spreader *self = context;
    for (size_t e = 0; e < count; e++) {
        self->gain[entries[e].statistic] = entries[e].gain;
    }
    self->visit(self->context, self->gain, tally);
    for (size_t e = 0; e < count; e++) {
        self->gain[entries[e].statistic] = 0;
    }
}

tw_status tw_design_visit(const tw_design *design, bool exact, tw_row_visitor visit, void *context)
{
    tw_arena scratch = {0};
    spreader self = {visit, context, NULL};
    TW_CHECK(TW_NEW(&scratch, self.gain, design->model->count));
    const tw_status status = tw_design_visit_entries(design, exact, spread_row, &self);
    tw_arena_free(&scratch);
    return status;
}
