/* From --constraints to the readers of each. */
#include "ergm/constraints_reader.h"

typedef tw_constraints_reader reader;

static const tw_constraint_type *const FAMILIES[] = {tw_bounding_constraints, tw_holding_constraints};

tw_status tw_constraints_note_attributes(tw_constraints_reader *r, const tw_expr *expr)
{
    tw_constraints *made = r->made;
    if ((expr->kind == TW_EXPR_NAME || expr->kind == TW_EXPR_STRING) &&
        tw_table_find(r->view->data->nodes, expr->text) != NULL) {
        TW_CHECK(
            TW_RESERVE(r->scope.arena, made->attributes, r->attribute_capacity, made->attribute_count + 1));
        made->attributes[made->attribute_count++] = expr->text;
    }
    for (size_t k = 0; k < expr->count; k++) {
        TW_CHECK(tw_constraints_note_attributes(r, &expr->operands[k]));
    }
    return TW_OK;
}

void tw_constraints_note_beyond(tw_constraints_reader *r, const tw_build *build)
{
    if (r->made->beyond_caps_and_blocks == NULL) {
        r->made->beyond_caps_and_blocks = build->term->source;
    }
}

static tw_status refuse_name(const tw_expr *call, tw_error *err)
{
    if (strcmp(call->text, "strat") == 0 || strcmp(call->text, "sparse") == 0 ||
        strcmp(call->text, "triadic") == 0) {
        return tw_fail_at(
            call->span, err,
            "'%s' is a hint to ergm's sampler and does not change the model. This sampler needs "
            "none, so leave it out.",
            call->text);
    }
    tw_nearest nearest = {.typed = call->text};
    tw_error_set(err, "There is no constraint '%.80s'.", call->text);
    for (size_t f = 0; f < TW_COUNT(FAMILIES); f++) {
        for (const tw_constraint_type *kind = FAMILIES[f]; kind->read != NULL; kind++) {
            tw_nearest_offer(&nearest, kind->type.name);
        }
    }
    tw_suggest(err, &nearest);
    for (size_t f = 0; f < TW_COUNT(FAMILIES); f++) {
        for (const tw_constraint_type *kind = FAMILIES[f]; kind->read != NULL; kind++) {
            tw_error_append(err, "%s%s", kind == FAMILIES[0] ? " There are: " : ", ", kind->type.name);
        }
    }
    tw_error_append(err, ".");
    return tw_point_at(call->span, err);
}

static const tw_constraint_type *find_type(const char *name)
{
    for (size_t f = 0; f < TW_COUNT(FAMILIES); f++) {
        for (const tw_constraint_type *kind = FAMILIES[f]; kind->read != NULL; kind++) {
            if (strcmp(kind->type.name, name) == 0 ||
                (kind->type.alias != NULL && strcmp(kind->type.alias, name) == 0)) {
                return kind;
            }
        }
    }
    return NULL;
}

static tw_status add_constraints(reader *r, const tw_expr *expr)
{
    if (expr->kind == TW_EXPR_PARENTHESES || tw_expr_is(expr, TW_EXPR_INFIX, "+") ||
        tw_expr_is(expr, TW_EXPR_PREFIX, "~")) {
        for (size_t k = 0; k < expr->count; k++) {
            TW_CHECK(add_constraints(r, &expr->operands[k]));
        }
        return TW_OK;
    }
    if (tw_expr_is(expr, TW_EXPR_NAME, ".")) {
        return TW_OK;
    }
    if (expr->kind != TW_EXPR_NAME && expr->kind != TW_EXPR_CALL) {
        return tw_fail_at(expr->span, r->scope.err,
                          "This is not a constraint. Join constraints with +, as in bd(maxout=3) + "
                          "blocks('sex', levels2=c(1,3)).");
    }
    const tw_constraint_type *kind = find_type(expr->text);
    if (kind == NULL) {
        return refuse_name(expr, r->scope.err);
    }
    tw_term term;
    tw_build build;
    TW_CHECK(tw_build_open(&r->scope, r->view, &kind->type, expr, &term, &build));
    const tw_status status = kind->read(r, &build);
    return build.out_of_memory ? TW_NO_MEMORY : status;
}

tw_status tw_constraints_new(tw_arena *arena, const tw_view *view, const char *source,
                             const tw_constraints **out, tw_error *err)
{
    reader r = {.scope = {.arena = arena, .err = err, .rows = (size_t)view->frame.size}, .view = view};
    const tw_expr *expr = NULL;
    *out = NULL;
    if (source == NULL || source[strspn(source, " \t\r\n")] == '\0') {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(arena, r.made, 1));
    TW_CHECK(tw_printf(arena, &r.made->source, "%s", source));
    TW_CHECK(tw_expr_parse(arena, source, &expr, err));
    TW_CHECK(add_constraints(&r, expr));
    TW_CHECK(tw_constraints_finish_bounds(&r));
    *out = tw_constraints_hold_any(r.made) || tw_constraints_couple(r.made) ? r.made : NULL;
    return TW_OK;
}
