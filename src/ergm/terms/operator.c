#include "ergm/terms/operator.h"

#include <alloca.h>

#include "ergm/terms/derived.h"

const tw_expr *tw_expr_bare(const tw_expr *expr)
{
    while (expr->kind == TW_EXPR_PARENTHESES) {
        expr = &expr->operands[0];
    }
    return expr;
}

tw_status tw_arg_terms(tw_build *build, const char *argument, const tw_view *view, tw_terms *out)
{
    const tw_expr *formula = tw_expr_bare(tw_arg_given(build, argument));
    if (!tw_expr_is(formula, TW_EXPR_PREFIX, "~")) {
        return tw_refuse(build, argument, "'%s' must be terms after a ~, as in %s.", argument,
                         build->type->example);
    }
    *out = (tw_terms){0};
    return tw_terms_read(build->scope, view, formula, out);
}

/* The operator as it was typed, but around other terms. */
static const char *source_around(tw_build *build, const char *terms)
{
    const tw_expr *call = build->call;
    const char *source = tw_words(build, "%s(", call->text);
    for (const tw_expr *argument = call->operands; argument < call->operands + call->count; argument++) {
        const bool replaced = argument == tw_arg_given(build, "formula");
        const char *typed = terms;
        build->out_of_memory |= !replaced && tw_expr_source(build->arena, argument, &typed) != TW_OK;
        source = tw_words(build, "%s%s%s%s%s%s", source, argument->label != NULL ? argument->label : "",
                          argument->label != NULL ? "=" : "", replaced ? "~" : "", typed,
                          argument + 1 < call->operands + call->count ? ", " : ")");
    }
    return source;
}

tw_status tw_operator_reword(tw_build *build, const char *prefix, const char *before, const char *after,
                             tw_term *term)
{
    const char **words = NULL;
    TW_CHECK(TW_NEW(build->arena, words, 2 * term->count));
    for (size_t s = 0; s < term->count; s++) {
        words[s] = tw_words(build, "%s~%s", prefix, term->names[s]);
        words[term->count + s] = tw_words(build, "%s%s%s", before, term->meanings[s], after);
    }
    term->names = words;
    term->meanings = words + term->count;
    term->source = source_around(build, term->source);
    term->steadier = term->steadier != NULL ? source_around(build, term->steadier) : NULL;
    return TW_OK;
}

tw_status tw_add_unchanged(tw_build *build, tw_terms terms, tw_terms *out)
{
    for (size_t t = 0; t < terms.count; t++) {
        TW_CHECK(tw_terms_add(build->scope, build->call, &terms.items[t], out));
    }
    return TW_OK;
}

static tw_status look_up_names(tw_scope *scope, const char *name, tw_value *out)
{
    *out = *(const tw_value *)scope->context;
    return strcmp(name, ".") == 0 || strcmp(name, ".x") == 0
               ? TW_OK
               : tw_fail(scope->err, TW_BAD_INPUT,
                         "The name %.80s has no value here. A dot stands for the names.", name);
}

tw_status tw_arg_labels(tw_build *build, const tw_value *names, tw_value *labels, bool *mapped)
{
    tw_value given = {0};
    tw_value own = *names;
    TW_CHECK(tw_evaluate_or_function(build->scope, tw_arg_given(build, "label"), &given));
    const bool formula = given.kind == TW_VALUE_FORMULA && given.expr->count == 1;
    *labels = given;
    *mapped = formula || given.kind == TW_VALUE_FUNCTION;
    if (!*mapped) {
        return TW_OK;
    }
    tw_scope scope = *build->scope;
    scope.lookup = look_up_names;
    scope.context = &own;
    TW_CHECK(formula ? tw_evaluate(&scope, given.expr->operands, labels)
                     : tw_call_function(&scope, &given, names, 1, labels));
    build->scope->cells = scope.cells;
    return TW_OK;
}

typedef struct {
    const tw_model *submodel;
    const tw_weight *weights;
    size_t count;
} linear;

static void combine(const tw_term *term, const double *parts, double *out)
{
    const linear *self = term->self;
    for (size_t s = 0; s < term->count; s++) {
        out[s] = 0;
        TW_KEEP_SCALAR;
    }
    for (const tw_weight *entry = self->weights; entry < self->weights + self->count; entry++) {
        out[entry->to] += entry->weight * parts[entry->from];
    }
}

/* The limit on all the statistics that a formula makes bounds the stack that nested sums take. */
static void linear_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const tw_model *submodel = ((const linear *)term->self)->submodel;
    double *parts = alloca(submodel->count * sizeof *parts);
    for (const tw_term *part = submodel->terms; part < submodel->terms + submodel->term_count; part++) {
        part->change(part, toggle, parts + part->first);
    }
    combine(term, parts, gain);
}

static tw_status linear_measure(const tw_term *term, const tw_net *net, double *out)
{
    const tw_model *submodel = ((const linear *)term->self)->submodel;
    double *parts = alloca(submodel->count * sizeof *parts);
    TW_CHECK(tw_model_measure(submodel, net, parts));
    combine(term, parts, out);
    return TW_OK;
}

tw_status tw_linear_term(tw_arena *arena, const tw_model *submodel, const tw_weight *weights, size_t count,
                         tw_term *term)
{
    linear *self = NULL;
    TW_CHECK(TW_NEW(arena, self, 1));
    *self = (linear){submodel, weights, count};
    TW_CHECK(TW_NEW(arena, term->empty, 3 * term->count));
    term->lowest = term->empty + term->count;
    term->highest = term->lowest + term->count;
    for (const tw_weight *entry = weights; entry < weights + count; entry++) {
        const tw_term *part = &submodel->terms[submodel->term_of[entry->from]];
        const size_t s = entry->from - part->first;
        term->empty[entry->to] += entry->weight * part->empty[s];
        term->lowest[entry->to] += entry->weight * (entry->weight > 0 ? part->lowest : part->highest)[s];
        term->highest[entry->to] += entry->weight * (entry->weight > 0 ? part->highest : part->lowest)[s];
    }
    term->change = linear_change;
    term->self = self;
    term->measure = NULL;
    for (size_t t = 0; t < submodel->term_count; t++) {
        term->measure = submodel->terms[t].measure != NULL ? linear_measure : term->measure;
    }
    term->reach = TW_READS_NO_TIES;
    term->key_count = 0;
    term->degree_sum = NULL;
    term->trend = TW_NO_TREND;
    return tw_term_inherit(arena, submodel->terms, submodel->term_count, term);
}

/* Narrows a term to `count` of its statistics. */
static tw_status slice(tw_arena *arena, const tw_view *view, size_t first, size_t count, tw_term *term)
{
    tw_model *whole = NULL;
    tw_weight *weights = NULL;
    TW_CHECK(tw_model_of_term(arena, view, term, &whole));
    TW_CHECK(TW_NEW(arena, weights, count));
    for (size_t s = 0; s < count; s++) {
        weights[s] = (tw_weight){first + s, s, 1};
    }
    term->count = count;
    term->baseline = first == 0 ? term->baseline : NULL;
    term->names += first;
    term->meanings += first;
    return tw_linear_term(arena, whole, weights, count, term);
}

static tw_status mark_by_name(tw_scope *scope, tw_terms terms, const tw_value *names, bool *fixed)
{
    for (size_t k = 0; k < names->count; k++) {
        const char *name = names->cells.texts[k] != NULL ? names->cells.texts[k] : "NA";
        tw_nearest nearest = {.typed = name};
        bool found = false;
        for (const tw_term *term = terms.items; term < terms.items + terms.count; term++) {
            for (size_t s = 0; s < term->count && !found; s++) {
                found = strcmp(term->names[s], name) == 0;
                fixed[term->first + s] |= found;
            }
        }
        for (size_t t = 0; !found && t < terms.count; t++) {
            for (size_t s = 0; s < terms.items[t].count; s++) {
                tw_nearest_offer(&nearest, terms.items[t].names[s]);
            }
        }
        if (!found) {
            tw_error_set(scope->err, "These terms have no statistic '%.80s'.", name);
            tw_suggest(scope->err, &nearest);
            return TW_BAD_INPUT;
        }
    }
    return TW_OK;
}

static tw_status mark_fixed(tw_scope *scope, tw_terms terms, const tw_expr *which, bool *fixed)
{
    tw_value value = {0};
    size_t *places = NULL;
    size_t count = 0;
    if (which == NULL) {
        memset(fixed, true, terms.statistics * sizeof *fixed);
        return TW_OK;
    }
    TW_CHECK(tw_evaluate(scope, which, &value));
    const tw_status status = tw_value_is_text(&value) ? mark_by_name(scope, terms, &value, fixed)
                                                      : tw_value_pick(scope, &value, terms.statistics,
                                                                      "statistics", &places, &count);
    TW_CHECK(status == TW_BAD_INPUT ? tw_point_at(which->span, scope->err) : status);
    for (size_t k = 0; k < count; k++) {
        fixed[places[k]] = true;
    }
    return TW_OK;
}

/* `used` counts the coefficients that earlier terms took. */
static tw_status make_offset(tw_scope *scope, const tw_expr *call, tw_counts preset, size_t *used,
                             tw_term *term)
{
    if (term->offset) {
        return tw_fail_at(call->span, scope->err, "This offset holds another. One is enough.");
    }
    term->offset = true;
    if (preset.count > 0) {
        double *own = NULL;
        TW_CHECK(TW_NEW(scope->arena, own, term->count));
        for (size_t s = 0; s < term->count; s++) {
            own[s] = preset.items[(*used)++ % preset.count];
        }
        term->preset = own;
    }
    return tw_printf(scope->arena, &term->source, preset.count > 0 ? "Offset(~%s)" : "offset(%s)",
                     term->source);
}

tw_status tw_add_offsets(tw_scope *scope, const tw_view *view, const tw_expr *call, tw_terms terms,
                         const tw_expr *which, tw_counts preset, tw_terms *out)
{
    bool *fixed = NULL;
    size_t used = 0;
    TW_CHECK(TW_NEW(scope->arena, fixed, terms.statistics));
    TW_CHECK(mark_fixed(scope, terms, which, fixed));
    for (const tw_term *term = terms.items; term < terms.items + terms.count; term++) {
        const bool *own = fixed + term->first;
        for (size_t start = 0, end = 0; start < term->count; start = end) {
            while (end < term->count && own[end] == own[start]) {
                end++;
            }
            tw_term run = *term;
            if (term->curved && end - start < term->count) {
                return tw_fail_at(
                    call->span, scope->err,
                    "Part of a curved term cannot be an offset. To fix a decay, give fixed=TRUE.");
            }
            TW_CHECK(end - start < term->count ? slice(scope->arena, view, start, end - start, &run) : TW_OK);
            TW_CHECK(own[start] ? make_offset(scope, call, preset, &used, &run) : TW_OK);
            TW_CHECK(tw_terms_add(scope, call, &run, out));
        }
    }
    if (preset.count > 1 && used != preset.count) {
        return tw_fail_at(call->span, scope->err,
                          "%s: 'coef' has %zu values for %zu statistics. Give as many, or just one.",
                          call->text, preset.count, used);
    }
    return TW_OK;
}
