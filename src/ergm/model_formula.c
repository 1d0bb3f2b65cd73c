/* From a formula to a model: sums, offsets and interactions of terms. */
#include "ergm/joint_model.h"
#include "ergm/terms/interaction.h"
#include "ergm/terms/operator.h"
#include "ergm/terms/projection.h"
#include "ergm/terms/sharing.h"

enum { DEEPEST_OPERATORS = 30 };

typedef struct {
    tw_scope scope;
    const tw_view *view;
} reader;

static tw_status add_terms(reader *r, const tw_expr *expr, tw_terms *terms);

static tw_status add_offset(reader *r, const tw_expr *call, tw_terms *terms)
{
    if (call->count < 1 || call->count > 2) {
        return tw_fail_at(
            call->span, r->scope.err,
            "offset() takes one term, and then perhaps the positions of the statistics to fix.");
    }
    tw_terms inner = {0};
    TW_CHECK(add_terms(r, &call->operands[0], &inner));
    return tw_add_offsets(&r->scope, r->view, call, inner, call->count == 2 ? &call->operands[1] : NULL,
                          (tw_counts){0}, terms);
}

static tw_status read_side(reader *r, const tw_expr *expr, tw_terms *side)
{
    TW_CHECK(add_terms(r, expr, side));
    for (const tw_term *term = side->items; term < side->items + side->count; term++) {
        if (term->offset) {
            return tw_fail_at(expr->span, r->scope.err, "Put offset() around the whole interaction.");
        }
    }
    return TW_OK;
}

/* a*b is a + b + a:b. */
static tw_status add_interaction(reader *r, const tw_expr *expr, tw_terms *terms)
{
    tw_arena *arena = r->scope.arena;
    tw_terms sides[2] = {0};
    const char *sources[2] = {0};
    for (int s = 0; s < 2; s++) {
        const tw_expr *side = &expr->operands[s];
        TW_CHECK(read_side(r, side, &sides[s]));
        TW_CHECK(tw_expr_source(arena, side, &sources[s]));
        if (tw_expr_is(side, TW_EXPR_INFIX, "*")) {
            TW_CHECK(tw_printf(arena, &sources[s], "(%s)", sources[s]));
        }
        for (size_t t = 0; t < sides[s].count && expr->text[0] == '*'; t++) {
            TW_CHECK(tw_terms_add(&r->scope, expr, &sides[s].items[t], terms));
        }
    }
    if (sides[0].statistics * sides[1].statistics > TW_MOST_STATISTICS) {
        return tw_refuse_size(&r->scope, expr);
    }
    tw_term product = {0};
    const tw_status status =
        tw_interaction_new(arena, r->view->frame, sides[0], sides[1], &product, r->scope.err);
    TW_CHECK(status == TW_BAD_INPUT ? tw_point_at(expr->span, r->scope.err) : status);
    TW_CHECK(tw_printf(arena, &product.source, "%s:%s", sources[0], sources[1]));
    return tw_terms_add(&r->scope, expr, &product, terms);
}

static tw_status add_terms(reader *r, const tw_expr *expr, tw_terms *terms)
{
    /* A stray + in front is what R's console puts before a continued line. */
    if (expr->kind == TW_EXPR_PARENTHESES || tw_expr_is(expr, TW_EXPR_INFIX, "+") ||
        tw_expr_is(expr, TW_EXPR_PREFIX, "+")) {
        for (size_t k = 0; k < expr->count; k++) {
            TW_CHECK(add_terms(r, &expr->operands[k], terms));
        }
        return TW_OK;
    }
    if (tw_expr_is(expr, TW_EXPR_INFIX, ":") || tw_expr_is(expr, TW_EXPR_INFIX, "*")) {
        return r->scope.projected == 0
                   ? add_interaction(r, expr, terms)
                   : tw_fail_at(expr->span, r->scope.err,
                                "In a projection, put an interaction inside B(), as in B(~a:b, 'sum').");
    }
    if (tw_expr_is(expr, TW_EXPR_CALL, "offset")) {
        return add_offset(r, expr, terms);
    }
    if (expr->kind != TW_EXPR_NAME && expr->kind != TW_EXPR_CALL) {
        return tw_fail_at(
            expr->span, r->scope.err,
            "This is not a term. A formula joins terms with +, as in edges + nodematch('Grade').");
    }
    return (r->scope.projected != 0 ? tw_build_projected : tw_build_terms)(&r->scope, r->view, expr, terms);
}

tw_status tw_terms_read(tw_scope *scope, const tw_view *view, const tw_expr *expr, tw_terms *out)
{
    reader r = {.scope = *scope, .view = view};
    if (++r.scope.depth > DEEPEST_OPERATORS) {
        return tw_fail_at(expr->span, scope->err, "Operators may be nested at most %d deep.",
                          DEEPEST_OPERATORS);
    }
    const tw_status status =
        add_terms(&r, tw_expr_is(expr, TW_EXPR_PREFIX, "~") ? &expr->operands[0] : expr, out);
    *scope = r.scope;
    scope->depth--;
    return status;
}

tw_status tw_model_of_terms(tw_arena *arena, const tw_view *view, tw_terms terms, tw_model **out)
{
    tw_model *model = NULL;
    TW_CHECK(TW_NEW(arena, model, 1));
    *model =
        (tw_model){.view = *view, .terms = terms.items, .term_count = terms.count, .count = terms.statistics};
    *out = model;
    TW_CHECK(TW_NEW(arena, model->names, model->count));
    TW_CHECK(TW_NEW(arena, model->term_of, model->count));
    model->reach = TW_READS_NO_TIES;
    for (size_t t = 0; t < model->term_count; t++) {
        const tw_term *term = &model->terms[t];
        model->reach = term->reach < model->reach ? term->reach : model->reach;
        model->shapes |= term->shapes;
        for (size_t s = 0; s < term->count; s++) {
            const char **name = &model->names[term->first + s];
            *name = term->names[s];
            TW_CHECK(term->offset && term->preset == NULL ? tw_printf(arena, name, "offset(%s)", *name)
                                                          : TW_OK);
            model->term_of[term->first + s] = t;
        }
    }
    return TW_OK;
}

tw_status tw_model_of_term(tw_arena *arena, const tw_view *view, const tw_term *term, tw_model **out)
{
    tw_terms one = {.count = 1, .statistics = term->count};
    TW_CHECK(TW_NEW(arena, one.items, 1));
    one.items[0] = *term;
    one.items[0].first = 0;
    return tw_model_of_terms(arena, view, one, out);
}

tw_status tw_model_read(tw_arena *arena, const tw_view *view, const char *formula, const char *constraints,
                        bool parametric, const tw_model **out, tw_error *err)
{
    if (view->joint != NULL) {
        return tw_joint_model_new(arena, view, formula, constraints, parametric, out, err);
    }
    reader r = {
        .scope = {.arena = arena, .err = err, .rows = (size_t)view->frame.size, .parametric = parametric},
        .view = view};
    const tw_sharing *sharing = view->part != NULL ? view->part->joint->sharing : NULL;
    const tw_expr *expr = sharing != NULL && sharing->formula == formula ? sharing->parsed : NULL;
    tw_terms terms = {0};
    tw_model *model = NULL;
    TW_CHECK(expr == NULL ? tw_expr_parse(arena, formula, &expr, err) : TW_OK);
    if (tw_expr_is(expr, TW_EXPR_PREFIX, "~") || tw_expr_is(expr, TW_EXPR_INFIX, "~")) {
        /* The left side is ignored, so it must not be able to swallow terms. */
        const tw_expr *left = &expr->operands[0];
        if (expr->count == 2 &&
            (tw_expr_is(left, TW_EXPR_INFIX, "+") || tw_expr_is(left, TW_EXPR_INFIX, "~") ||
             tw_expr_is(left, TW_EXPR_PREFIX, "~"))) {
            return tw_fail_at(left->span, err, "Only the name of the network may come before the ~.");
        }
        expr = &expr->operands[expr->count - 1];
    }
    TW_CHECK(add_terms(&r, expr, &terms));
    TW_CHECK(tw_model_of_terms(arena, view, terms, &model));
    TW_CHECK(tw_constraints_new(arena, view, constraints, &model->constraints, err));
    *out = model;
    return TW_OK;
}

tw_status tw_model_new(tw_arena *arena, const tw_view *view, const char *formula, const tw_model **out,
                       tw_error *err)
{
    return tw_model_read(arena, view, formula, NULL, false, out, err);
}

tw_status tw_model_new_constrained(tw_arena *arena, const tw_view *view, const char *formula,
                                   const char *constraints, const tw_model **out, tw_error *err)
{
    return tw_model_read(arena, view, formula, constraints, true, out, err);
}

static const char *without_offset(const char *name, size_t *length)
{
    const size_t prefix = strlen("offset(");
    const bool wrapped = strncmp(name, "offset(", prefix) == 0 && name[prefix] != '\0';
    *length = strlen(name) - (wrapped ? prefix + 1 : 0);
    return wrapped ? name + prefix : name;
}

bool tw_same_statistic(const char *a, const char *b)
{
    size_t a_length = 0;
    size_t b_length = 0;
    a = without_offset(a, &a_length);
    b = without_offset(b, &b_length);
    return a_length == b_length && memcmp(a, b, a_length) == 0;
}
