#include "ergm/joint_model.h"

#include <math.h>

#include "ergm/curve.h"
#include "ergm/joint_constraints.h"
#include "ergm/strands.h"
#include "ergm/terms/sharing.h"

/* Parts times statistics: each part keeps its own names and bounds, and each chain its totals. */
static const double MOST_PART_STATISTICS = 1e6;

/* Its term's `self` is an array of the parts' terms. */
static void no_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)toggle;
    for (size_t s = 0; s < term->count; s++) {
        gain[s] = NAN;
    }
}

static tw_status copy_joint(tw_arena *arena, const tw_joint *from, tw_sharing *sharing, tw_joint **out)
{
    tw_joint *joint = NULL;
    TW_CHECK(TW_NEW(arena, joint, 1));
    *joint = *from;
    joint->sharing = sharing;
    TW_CHECK(TW_NEW(arena, joint->parts, joint->count));
    for (size_t p = 0; p < joint->count; p++) {
        joint->parts[p] = from->parts[p];
        joint->parts[p].joint = joint;
        joint->parts[p].view.part = &joint->parts[p];
    }
    *out = joint;
    return TW_OK;
}

/* A fault in the formula itself shows in every part, and is not blamed on one. */
static tw_status build_round(tw_arena *arena, const tw_joint *joint, const tw_model **models, tw_error *err)
{
    const tw_sharing *sharing = joint->sharing;
    const tw_joint_part *culprit = NULL;
    size_t failures = 0;
    for (const tw_joint_part *part = joint->parts; part < joint->parts + joint->count; part++) {
        const tw_model **model = &models[part->number];
        tw_error later;
        const tw_status status = tw_model_read(arena, &part->view, sharing->formula, sharing->constraints,
                                               sharing->parametric, model, failures > 0 ? &later : err);
        TW_CHECK(status == TW_BAD_INPUT ? TW_OK : status);
        culprit = status != TW_OK && failures++ == 0 ? part : culprit;
        if (status == TW_OK && (double)(*model)->count * (double)joint->count > MOST_PART_STATISTICS) {
            joint->sharing->unsettled = false;
            return tw_fail(err, TW_BAD_INPUT,
                           "On %zu networks a model can have at most %.0f statistics, and this one has %zu.",
                           joint->count, floor(MOST_PART_STATISTICS / (double)joint->count), (*model)->count);
        }
    }
    if (culprit == NULL) {
        return TW_OK;
    }
    return failures < joint->count ? tw_blame_part(culprit, TW_BAD_INPUT, err) : TW_BAD_INPUT;
}

static tw_status build_parts(tw_arena *arena, const tw_joint *joint, const tw_model **models, tw_error *err)
{
    tw_sharing *sharing = joint->sharing;
    tw_status status = TW_OK;
    do {
        sharing->unsettled = false;
        status = build_round(arena, joint, models, err);
        TW_CHECK(status == TW_BAD_INPUT ? TW_OK : status);
        TW_CHECK(tw_sharing_end_round(sharing));
    } while (sharing->unsettled);
    sharing->closed = true;
    return status;
}

static tw_status require_alike(const tw_model *first, const tw_model *other, tw_error *err)
{
    size_t k = 0;
    while (k < first->count && k < other->count && first->term_of[k] == other->term_of[k] &&
           strcmp(first->names[k], other->names[k]) == 0) {
        k++;
    }
    if (k == first->count && k == other->count) {
        return TW_OK;
    }
    const tw_model *longer = first->count > other->count ? first : other;
    tw_error_set(err,
                 "%.200s does not give the same statistics here as in the first network, so they cannot be "
                 "summed. Terms for single nodes need networks of one size.",
                 longer->terms[longer->term_of[k]].source);
    return tw_blame_part(other->view.part, TW_BAD_INPUT, err);
}

static tw_status sum_terms(tw_arena *arena, const tw_model *const *models, size_t count, size_t t,
                           tw_term *out)
{
    tw_term *parts = NULL;
    tw_term sum = models[0]->terms[t];
    TW_CHECK(TW_NEW(arena, parts, count));
    TW_CHECK(TW_NEW(arena, sum.empty, 3 * sum.count));
    sum.lowest = sum.empty + sum.count;
    sum.highest = sum.lowest + sum.count;
    for (size_t p = 0; p < count; p++) {
        parts[p] = models[p]->terms[t];
        if (p > 0 && parts[p - 1].curve != NULL) {
            parts[p - 1].curve->twin = parts[p].curve;
        }
        sum.reach = parts[p].reach < sum.reach ? parts[p].reach : sum.reach;
        for (size_t s = 0; s < sum.count; s++) {
            sum.empty[s] += parts[p].empty[s];
            sum.lowest[s] += parts[p].lowest[s];
            sum.highest[s] += parts[p].highest[s];
        }
    }
    sum.change = no_change;
    sum.measure = NULL;
    sum.self = parts;
    sum.reads_pairs = true;
    sum.keys = NULL;
    sum.key_count = 0;
    sum.degree_sum = NULL;
    *out = sum;
    return TW_OK;
}

tw_status tw_joint_model_new(tw_arena *arena, const tw_view *view, const char *formula,
                             const char *constraints, bool parametric, const tw_model **out, tw_error *err)
{
    tw_sharing *sharing = NULL;
    tw_joint *joint = NULL;
    const tw_model **models = NULL;
    tw_model *whole = NULL;
    TW_CHECK(TW_NEW(arena, sharing, 1));
    *sharing = (tw_sharing){arena, formula, constraints, .parametric = parametric, .keys.arena = arena};
    TW_CHECK(tw_expr_parse(arena, formula, &sharing->parsed, err));
    TW_CHECK(copy_joint(arena, view->joint, sharing, &joint));
    models = tw_arena_alloc(arena, joint->count, sizeof(const tw_model *));
    TW_CHECK(models != NULL ? build_parts(arena, joint, models, err) : TW_NO_MEMORY);
    TW_CHECK(TW_NEW(arena, whole, 1));
    *whole = *models[0];
    whole->view = *view;
    whole->view.joint = joint;
    TW_CHECK(tw_joint_constraints(arena, joint, models, &whole->constraints));
    for (size_t p = 1; p < joint->count; p++) {
        TW_CHECK(require_alike(models[0], models[p], err));
        whole->reach = models[p]->reach < whole->reach ? models[p]->reach : whole->reach;
    }
    TW_CHECK(TW_NEW(arena, whole->terms, whole->term_count));
    for (size_t t = 0; t < whole->term_count; t++) {
        TW_CHECK(sum_terms(arena, models, joint->count, t, &whole->terms[t]));
    }
    *out = whole;
    return TW_OK;
}

tw_status tw_model_part(tw_arena *arena, const tw_model *whole, size_t part, const tw_model **out)
{
    const tw_joint_part *own = &whole->view.joint->parts[part];
    tw_model *model = NULL;
    TW_CHECK(TW_NEW(arena, model, 1));
    *model = *whole;
    model->constraints = whole->constraints != NULL ? whole->constraints->parts[part] : NULL;
    model->shapes = 0;
    TW_CHECK(tw_part_view(arena, own, &whole->view, &model->view));
    TW_CHECK(TW_NEW(arena, model->terms, whole->term_count));
    for (size_t t = 0; t < whole->term_count; t++) {
        const tw_term *sum = &whole->terms[t];
        TW_CHECK(sum->change == no_change ? TW_OK : TW_FAILED);
        model->terms[t] = ((const tw_term *)sum->self)[part];
        model->terms[t].first = sum->first;
        model->shapes |= model->terms[t].shapes;
    }
    *out = model;
    return TW_OK;
}

tw_status tw_model_part_from(tw_arena *arena, const tw_model *whole, size_t part, tw_ties previous,
                             const tw_model **out, tw_error *err)
{
    const tw_joint *joint = whole->view.joint;
    tw_joint_part *moved = NULL;
    TW_CHECK(TW_NEW(arena, moved, 1));
    *moved = joint->parts[part];
    moved->previous = moved->view.ties = previous;
    moved->view.missing = (tw_ties){0};
    moved->view.part = moved;
    TW_CHECK(tw_model_read(arena, &moved->view, joint->sharing->formula, joint->sharing->constraints,
                           joint->sharing->parametric, out, err));
    return tw_curves_follow(arena, *out, whole, err);
}

tw_status tw_joint_statistics(const tw_model *model, tw_ties ties, tw_run *run, double *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_model whole = *model;
    whole.view.ties = ties;
    memset(out, 0, model->count * sizeof *out);
    for (size_t p = 0; p < model->view.joint->count; p++) {
        const tw_model *part = NULL;
        double *own = NULL;
        TW_TRY(TW_NEW(&scratch, own, model->count));
        TW_TRY(tw_model_part(&scratch, &whole, p, &part));
        TW_TRY(tw_model_statistics(part, part->view.ties, run, own));
        for (size_t k = 0; k < model->count; k++) {
            out[k] += own[k];
        }
        tw_arena_free(&scratch);
    }
done:
    tw_arena_free(&scratch);
    return status;
}

typedef struct {
    const tw_joint_part *part;
    const tw_strand *strand;
    tw_dyad_visitor visit;
    void *context;
} relay;

static tw_status renumber(void *context, const tw_dyad_group *group)
{
    const relay *self = context;
    tw_dyad_group moved = *group;
    moved.example = tw_part_tie(self->part, group->example);
    return tw_strand_owns(self->strand, group->example) ? self->visit(self->context, &moved) : TW_OK;
}

tw_status tw_joint_dyads_visit(const tw_model *model, const int *labels, tw_dyad_visitor visit, void *context,
                               tw_run *run)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    for (size_t p = 0; p < model->view.joint->count; p++) {
        const tw_model *part = NULL;
        int *own = NULL;
        TW_TRY(tw_model_part(&scratch, model, p, &part));
        TW_TRY(labels != NULL ? TW_NEW(&scratch, own, (size_t)part->view.frame.size) : TW_OK);
        for (tw_node i = 0; labels != NULL && i < part->view.frame.size; i++) {
            own[i] = labels[tw_part_node(part->view.part, i)];
        }
        tw_strand strands[TW_MOST_STRANDS];
        size_t count = 0;
        TW_TRY(tw_model_strands(&scratch, part, strands, &count));
        for (const tw_strand *strand = strands; strand < strands + count; strand++) {
            TW_TRY(tw_dyads_visit(strand->model, own, renumber,
                                  &(relay){part->view.part, strand, visit, context}, run));
        }
        tw_arena_free(&scratch);
    }
done:
    tw_arena_free(&scratch);
    return status;
}
