#include "ego/feasible.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "ego/cells.h"
#include "ergm/degree_sum.h"

enum { MOST_BLAMED = 6 };

typedef struct {
    tw_arena *arena;
    tw_feasibility *out;
    tw_cells cells;
    bool count_freedom;
    double *functions, *gains;
    bool *blamed[2]; /* for the least and the greatest value */
    double largest;  /* of the targets so far, in their units: it sets the rounding */
} checker;

const char *tw_standing_name(tw_standing standing)
{
    static const char *const names[] = {"free", "implied", "infeasible", "unchecked"};
    return names[standing];
}

static tw_status list_blamed(checker *self, bool least, bool greatest, const char **out)
{
    const tw_model *model = self->out->model;
    tw_text list = {.arena = self->arena};
    size_t count = 0;
    for (size_t k = 0; k < model->count; k++) {
        self->blamed[0][k] = (least && self->blamed[0][k]) || (greatest && self->blamed[1][k]);
        count += self->blamed[0][k];
    }
    const size_t shown = count > MOST_BLAMED ? MOST_BLAMED - 1 : count;
    for (size_t k = 0, listed = 0; listed < shown; k++) {
        if (self->blamed[0][k]) {
            listed++;
            tw_text_printf(&list, "%s%s",
                           listed == 1       ? ""
                           : listed == count ? " and "
                                             : ", ",
                           model->names[k]);
        }
    }
    if (shown < count) {
        tw_text_printf(&list, " and %zu more", count - shown);
    }
    return count > 0 ? tw_text_finish(&list, out) : TW_OK;
}

/* Scales a function so that a tie or a person counts about 1, and gives that unit. */
static double normalise(size_t count, double *function)
{
    double unit = 0;
    for (size_t cell = 0; cell < count; cell++) {
        unit = fmax(unit, fmin(fabs(function[cell]), 1));
    }
    for (size_t cell = 0; unit > 0 && cell < count; cell++) {
        function[cell] /= unit;
    }
    return unit > 0 ? unit : 1;
}

static tw_status judge(checker *self, tw_program *program, size_t k, double *function)
{
    tw_feasibility *out = self->out;
    const double unit = normalise(self->cells.count, function);
    double limits[2];
    double slack[2];
    for (int greatest = 0; greatest < 2; greatest++) {
        memset(self->blamed[greatest], 0, out->model->count * sizeof(bool));
        TW_CHECK(tw_program_extreme(program, function, greatest, &limits[greatest], self->blamed[greatest]));
        slack[greatest] = 1e-7 + 1e-11 * fmax(fabs(limits[greatest]), self->largest);
        const double whole = round(limits[greatest]) + 0.0;
        limits[greatest] = fabs(limits[greatest] - whole) < slack[greatest] / 100 ? whole : limits[greatest];
    }
    const bool fixed = limits[1] - limits[0] <= slack[1];
    const double given = out->targets[k];
    const double target = isinf(given) ? limits[given > 0] : given / unit;
    const bool low = target <= limits[0] + slack[0];
    const bool high = target >= limits[1] - slack[1];
    const bool outside = target < limits[0] - slack[0] || target > limits[1] + slack[1];
    out->lower[k] = limits[0] * unit;
    out->upper[k] = limits[!fixed] * unit;
    out->standings[k] = outside ? TW_INFEASIBLE : fixed && !isinf(given) ? TW_IMPLIED : TW_FREE;
    out->at_limit[k] = out->standings[k] == TW_FREE && (low || high);
    out->feasible &= !outside;
    TW_CHECK(list_blamed(self, low || fixed, high || fixed, &out->reasons[k]));
    if (outside || fixed) {
        return TW_OK;
    }
    self->largest = fmax(self->largest, fabs(target));
    if (!low && !high) {
        return tw_program_equate(program, function, target, k);
    }
    TW_CHECK(high ? TW_OK : tw_program_extreme(program, function, false, &limits[0], NULL));
    tw_program_hold_extreme(program, k);
    return TW_OK;
}

/* Infinite offsets limit every network, so they go first. */
static tw_status judge_all(checker *self, tw_program *program, bool offsets)
{
    const tw_model *model = self->out->model;
    const size_t cells = self->cells.count;
    for (size_t t = 0; t < model->term_count; t++) {
        const tw_term *term = &model->terms[t];
        if (self->cells.skipped[t] != NULL || term->offset != offsets) {
            continue;
        }
        memset(self->functions, 0, term->count * cells * sizeof *self->functions);
        tw_cells_functions(&self->cells, term, self->gains, self->functions);
        for (size_t s = 0; s < term->count; s++) {
            const double target = self->out->targets[term->first + s];
            TW_CHECK((offsets ? isinf(target) : !isnan(target))
                         ? judge(self, program, term->first + s, self->functions + s * cells)
                         : TW_OK);
        }
    }
    return TW_OK;
}

/* The lower of the constraints' cap and any that a target of 0 for a range without end sets. */
static int32_t find_cap(const tw_feasibility *check, const tw_constraints *constraints, bool judged)
{
    const tw_model *model = check->model;
    const int32_t bound = tw_constraints_largest_cap(constraints, model->view.frame, TW_OUT);
    double cap = bound >= 0 ? fmin(bound, model->view.frame.size - 1) : INFINITY;
    for (size_t k = 0; k < model->count; k++) {
        const tw_term *term = &model->terms[model->term_of[k]];
        const tw_degree_sum *sum = term->degree_sum;
        const size_t s = k - term->first;
        if (sum != NULL && sum->steps == NULL && sum->by == NULL && sum->alike == NULL &&
            sum->to[s] >= model->view.frame.size && sum->from[s] > 0 &&
            sum->from[s] < model->view.frame.size && check->targets[k] == (term->offset ? -INFINITY : 0) &&
            (!judged || check->standings[k] <= TW_IMPLIED)) {
            cap = fmin(cap, sum->from[s] - 1);
        }
    }
    return isinf(cap) ? -1 : (int32_t)cap;
}

static tw_status solve_all(tw_program *program, void *context)
{
    checker *self = context;
    tw_feasibility *out = self->out;
    const tw_cells *cells = &self->cells;
    double dimensions[2];
    TW_CHECK(tw_cells_pose(cells, program, self->functions));
    TW_CHECK(judge_all(self, program, true));
    TW_CHECK(judge_all(self, program, false));
    out->cap = find_cap(out, cells->constraints, true);
    if (!self->count_freedom) {
        return TW_OK;
    }
    TW_CHECK(tw_program_dimensions(program, cells->pairs, dimensions));
    out->mixing = (tw_freedom){(double)cells->pairs, dimensions[0]};
    if (out->cap >= 0 && (size_t)out->cap < cells->degree_count && cells->degrees[out->cap] == out->cap) {
        out->degree = (tw_freedom){(double)out->classes * (out->cap + 1), dimensions[1]};
    }
    return TW_OK;
}

static tw_status require_checkable(const tw_model *model, const tw_constraints *constraints, tw_error *err)
{
    const tw_frame frame = model->view.frame;
    if (frame.directed || frame.first_mode > 0 || frame.size < 2) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "Targets can be checked only for an undirected, one-mode network of two or more people.");
    }
    if (constraints != NULL && constraints->beyond_caps_and_blocks != NULL) {
        return tw_fail(err, TW_BAD_INPUT,
                       "Targets can be checked under bd(maxout=) and blocks(), but not under %.200s.",
                       constraints->beyond_caps_and_blocks);
    }
    return tw_constraints_check(constraints, &model->view, err);
}

static tw_status start_unchecked(checker *self, tw_arena *scratch)
{
    tw_feasibility *out = self->out;
    const tw_model *model = out->model;
    size_t widest = 1;
    TW_CHECK(TW_NEW(self->arena, out->standings, model->count));
    TW_CHECK(TW_NEW(self->arena, out->lower, model->count));
    TW_CHECK(TW_NEW(self->arena, out->upper, model->count));
    TW_CHECK(TW_NEW(self->arena, out->at_limit, model->count));
    TW_CHECK(TW_NEW(self->arena, out->reasons, model->count));
    for (size_t k = 0; k < model->count; k++) {
        const size_t t = model->term_of[k];
        out->standings[k] = TW_UNCHECKED;
        out->lower[k] = out->upper[k] = NAN;
        out->reasons[k] =
            isnan(out->targets[k])
                ? "an offset has no target, and limits the others only if --offset-coef makes it infinite"
                : self->cells.skipped[t];
        widest =
            self->cells.skipped[t] == NULL && model->terms[t].count > widest ? model->terms[t].count : widest;
    }
    out->classes = self->cells.classes.count;
    TW_CHECK(TW_NEW(scratch, self->functions, widest * self->cells.count));
    TW_CHECK(TW_NEW(scratch, self->gains, widest));
    TW_CHECK(TW_NEW(scratch, self->blamed[0], model->count));
    return TW_NEW(scratch, self->blamed[1], model->count);
}

tw_status tw_feasibility_targets(tw_arena *arena, const tw_model *model, const double *targets,
                                 const double *offsets, size_t offset_count, const double **out,
                                 tw_error *err)
{
    double *copy = NULL;
    size_t wanted = 0;
    TW_CHECK(TW_NEW(arena, copy, model->count));
    for (size_t k = 0; k < model->count; k++) {
        copy[k] = targets[k];
        const tw_term *term = &model->terms[model->term_of[k]];
        if (term->preset != NULL) {
            copy[k] = isinf(term->preset[k - term->first]) ? term->preset[k - term->first] : NAN;
        } else if (term->offset) {
            copy[k] = wanted < offset_count && isinf(offsets[wanted]) ? offsets[wanted] : NAN;
            wanted++;
        }
    }
    *out = copy;
    return offset_count == 0 || offset_count == wanted
               ? TW_OK
               : tw_fail(err, TW_BAD_INPUT,
                         "--offset-coef needs one value for each offset statistic. It has %zu, and the "
                         "formula has %zu.",
                         offset_count, wanted);
}

tw_status tw_feasibility_check(tw_arena *arena, const tw_model *model,
                               const struct tw_constraints *constraints, const double *targets,
                               bool count_freedom, tw_run *run, tw_feasibility *out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    checker self = {.arena = arena, .out = out, .count_freedom = count_freedom};
    *out = (tw_feasibility){.model = model, .targets = targets, .feasible = true};
    TW_TRY(require_checkable(model, constraints, err));
    TW_TRY(tw_cells_new(&scratch, model, constraints, count_freedom ? find_cap(out, constraints, false) : -1,
                        &self.cells, err));
    TW_TRY(start_unchecked(&self, &scratch));
    if (run != NULL) {
        tw_run_stage(run, "Checking the targets", 2 * (double)model->count);
    }
    TW_TRY(tw_program_run(self.cells.count, solve_all, &self, run, err));
done:
    tw_arena_free(&scratch);
    return status;
}
