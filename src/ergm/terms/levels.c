/* Chooses among an attribute's levels, as ergm's `levels`, `base` and `keep` do. */
#include <stdlib.h>

#include "base/index.h"
#include "ergm/terms/attribute.h"
#include "ergm/terms/sharing.h"

enum { MOST_LISTED = 12 };

/* Those that are not `hidden`, which may be NULL. NULL if there are none. */
static const char *list_labels(tw_build *build, const tw_levels *levels, const bool *hidden)
{
    const char *listed = NULL;
    size_t count = 0;
    for (size_t level = 0; level < levels->count; level++) {
        if ((hidden == NULL || !hidden[level]) && count++ < MOST_LISTED) {
            listed =
                count == 1 ? levels->labels[level] : tw_words(build, "%s, %s", listed, levels->labels[level]);
        }
    }
    return count > MOST_LISTED ? tw_words(build, "%s and %zu more", listed, count - MOST_LISTED) : listed;
}

typedef struct {
    const tw_levels *levels;
    const size_t *sizes;
} level_source;

static int compare_ranks(const void *left, const void *right)
{
    const int64_t *a = left;
    const int64_t *b = right;
    return a[0] != b[0] ? (a[0] > b[0]) - (a[0] < b[0]) : (a[1] > b[1]) - (a[1] < b[1]);
}

tw_status tw_extreme_levels(tw_arena *arena, const size_t *sizes, size_t levels, size_t count, bool largest,
                            bool **out)
{
    int64_t(*ranks)[2] = NULL;
    TW_CHECK(TW_NEW(arena, ranks, levels));
    TW_CHECK(TW_NEW(arena, *out, levels));
    for (size_t level = 0; level < levels; level++) {
        ranks[level][0] = (largest ? -1 : 1) * (int64_t)sizes[level];
        ranks[level][1] = (int64_t)level;
    }
    qsort(ranks, levels, sizeof *ranks, compare_ranks);
    for (size_t k = 0; k < count && k < levels; k++) {
        (*out)[ranks[k][1]] = true;
    }
    return TW_OK;
}

/* The positions, times `sign`, of the levels that LARGEST(count) or SMALLEST(count) stands for. */
static tw_status list_extremes(tw_scope *scope, bool largest, size_t count, double sign, tw_value *out)
{
    const level_source *source = scope->context;
    bool *chosen = NULL;
    *out = (tw_value){.kind = TW_VALUE_VECTOR, .cells.type = TW_REAL};
    TW_CHECK(tw_extreme_levels(scope->arena, source->sizes, source->levels->count, count, largest, &chosen));
    TW_CHECK(TW_NEW(scope->arena, out->cells.numbers, source->levels->count));
    scope->cells += source->levels->count;
    for (size_t level = 0; level < source->levels->count; level++) {
        if (chosen[level]) {
            out->cells.numbers[out->count++] = sign * ((double)level + 1);
        }
    }
    return TW_OK;
}

/* As tw_evaluate, but knows LARGEST(n) and SMALLEST(n), with or without a minus. */
static tw_status evaluate_levels(tw_scope *scope, const tw_expr *expr, tw_value *out)
{
    const bool negated = tw_expr_is(expr, TW_EXPR_PREFIX, "-");
    const tw_expr *call = negated ? &expr->operands[0] : expr;
    const bool largest = tw_expr_is(call, TW_EXPR_CALL, "LARGEST");
    if (((const level_source *)scope->context)->sizes == NULL ||
        !(largest || tw_expr_is(call, TW_EXPR_CALL, "SMALLEST"))) {
        return tw_evaluate(scope, expr, out);
    }
    const double count =
        call->count == 1 && call->operands[0].kind == TW_EXPR_NUMBER ? call->operands[0].number : 0;
    if (count < 1 || count > INT32_MAX || count != floor(count)) {
        return tw_fail_at(call->span, scope->err, "Give a number of levels, as in %s(2).", call->text);
    }
    return list_extremes(scope, largest, (size_t)count, negated ? -1 : 1, out);
}

static tw_status look_up_level(tw_scope *scope, const char *name, tw_value *out)
{
    const level_source *source = scope->context;
    const tw_levels *levels = source->levels;
    if (strcmp(name, ".") == 0 || strcmp(name, ".levels") == 0) {
        const tw_column column = {NULL, levels->values != NULL ? TW_REAL : TW_TEXT, levels->values,
                                  levels->labels};
        *out = tw_value_of_column(&column, 0, levels->count);
        return TW_OK;
    }
    const bool largest = strcmp(name, "LARGEST") == 0;
    if (source->sizes == NULL || (!largest && strcmp(name, "SMALLEST") != 0)) {
        return tw_fail(scope->err, TW_BAD_INPUT,
                       "The name %.80s has no value here. If it is a level, put it in quotes.", name);
    }
    return list_extremes(scope, largest, 1, 1, out);
}

static tw_status refuse_label(tw_build *build, const char *label, const tw_levels *levels, const char *things)
{
    tw_nearest nearest = {.typed = label};
    for (size_t level = 0; level < levels->count; level++) {
        tw_nearest_offer(&nearest, levels->labels[level]);
    }
    tw_error_set(build->err, "'%.80s' is not among the %s.", label, things);
    if (levels->values == NULL) {
        tw_suggest(build->err, &nearest);
    }
    return TW_BAD_INPUT;
}

static tw_status pick_by_label(tw_build *build, const tw_value *labels, const tw_levels *levels,
                               const char *things, tw_choice *out)
{
    tw_index index = {.arena = build->arena};
    size_t *first = NULL; /* two levels may have one label */
    TW_CHECK(TW_NEW(build->arena, first, levels->count));
    for (size_t level = levels->count, number = 0; level-- > 0;) {
        TW_CHECK(tw_index_add(&index, levels->labels[level], strlen(levels->labels[level]), &number));
        first[number] = level;
    }
    TW_CHECK(TW_NEW(build->arena, out->places, labels->count));
    for (out->count = 0; out->count < labels->count; out->count++) {
        const char *label = labels->cells.texts[out->count] != NULL ? labels->cells.texts[out->count] : "NA";
        const size_t number = tw_index_find(&index, label, strlen(label));
        if (number == TW_NOT_FOUND) {
            return refuse_label(build, label, levels, things);
        }
        out->places[out->count] = first[number];
    }
    return TW_OK;
}

static tw_status pick(tw_build *build, const tw_value *value, const tw_levels *levels, const char *things,
                      tw_choice *out)
{
    if (tw_value_is_text(value)) {
        return pick_by_label(build, value, levels, things, out);
    }
    double yes = 1;
    const tw_value all = {
        .kind = TW_VALUE_VECTOR, .count = 1, .cells = {.type = TW_LOGICAL, .numbers = &yes}};
    return tw_value_pick(build->scope, value->kind == TW_VALUE_NULL ? &all : value, levels->count, things,
                         &out->places, &out->count);
}

static tw_status choose_by_value(tw_build *build, const char *argument, const tw_value *value,
                                 const tw_levels *levels, const char *things, tw_choice *out)
{
    bool *chosen = NULL;
    const tw_status status = pick(build, value, levels, things, out);
    if (status == TW_BAD_INPUT && levels->count > 0) {
        tw_error_append(build->err, " They are %s.", list_labels(build, levels, NULL));
    }
    if (status == TW_BAD_INPUT && levels->values != NULL && tw_value_is_numeric(value)) {
        tw_error_append(build->err, " Numbers are positions; to give values, wrap them in I().");
    }
    TW_CHECK(tw_build_locate(build, argument, status));
    if (out->count == 0 && levels->count == 1) {
        return tw_refuse(build, argument,
                         "Among the %s there is only %s, and it is left out, so nothing is counted.", things,
                         levels->labels[0]);
    }
    if (out->count == 0) {
        return tw_refuse(build, argument, "This leaves none of the %zu %s.", levels->count, things);
    }
    TW_CHECK(TW_NEW(build->arena, chosen, levels->count));
    for (size_t k = 0; k < out->count; k++) {
        if (chosen[out->places[k]]) {
            return tw_refuse(build, argument, "This picks %s twice.", levels->labels[out->places[k]]);
        }
        chosen[out->places[k]] = true;
    }
    out->left_out = list_labels(build, levels, chosen);
    return TW_OK;
}

tw_status tw_choose(tw_build *build, const char *argument, const tw_expr *specification,
                    const tw_levels *levels, const size_t *sizes, const char *things, tw_choice *out)
{
    level_source source = {levels, sizes};
    tw_scope scope = *build->scope;
    tw_value value = {0};
    scope.lookup = look_up_level;
    scope.context = &source;
    const bool formula = tw_expr_is(specification, TW_EXPR_PREFIX, "~");
    TW_CHECK(evaluate_levels(&scope, formula ? &specification->operands[0] : specification, &value));
    TW_CHECK(value.as_is ? tw_value_to_text(&scope, &value) : TW_OK);
    build->scope->cells = scope.cells;
    return choose_by_value(build, argument, &value, levels, things, out);
}

static tw_status choose_by_base(tw_build *build, const tw_levels *levels, const char *things, tw_choice *out)
{
    tw_counts base = {0};
    tw_value dropped = {0};
    TW_CHECK(tw_arg_counts(build, "base", 0, INT32_MAX, &base));
    TW_CHECK(tw_value_new(build->scope, build->call, TW_REAL, base.count, &dropped));
    dropped.count = 0;
    for (size_t k = 0; k < base.count; k++) {
        dropped.cells.numbers[dropped.count] = -base.items[k];
        dropped.count += base.items[k] != 0;
    }
    dropped.kind = dropped.count > 0 ? TW_VALUE_VECTOR : TW_VALUE_NULL;
    return choose_by_value(build, "base", &dropped, levels, things, out);
}

/* The older arguments stand for the last one, which is the finest choice that the term offers. */
static bool may_be_replaced(const tw_build *build, const char *argument)
{
    const size_t last = tw_term_type_argument_count(build->type) - 1;
    return argument != NULL && build->given[last] == NULL &&
           strcmp(build->type->args[last].name, argument) == 0;
}

tw_status tw_arg_choose(tw_build *build, const char *argument, const tw_levels *levels, const size_t *sizes,
                        const char *things, tw_choice *out)
{
    const bool replaceable = may_be_replaced(build, argument);
    if (replaceable && tw_arg_given(build, "base") != NULL) {
        return choose_by_base(build, levels, things, out);
    }
    const tw_expr *specification = NULL;
    argument = replaceable && tw_arg_given(build, "keep") != NULL ? "keep" : argument;
    TW_CHECK(tw_arg_expr(build, argument, &specification));
    return tw_choose(build, argument, specification, levels, sizes, things, out);
}

tw_status tw_factor_of_choice(tw_build *build, const tw_levels *levels, tw_node_range nodes, tw_choice choice,
                              tw_factor *out)
{
    size_t *slot_after = NULL; /* each level's slot plus 1, or 0 */
    double *key = NULL;
    out->count = choice.count;
    TW_CHECK(TW_NEW(build->arena, slot_after, levels->count));
    TW_CHECK(TW_NEW(build->arena, key, (size_t)build->frame.size));
    TW_CHECK(TW_NEW(build->arena, out->labels, choice.count));
    TW_CHECK(TW_NEW(build->arena, out->sizes, choice.count + 1));
    TW_CHECK(TW_NEW(build->arena, out->slots, (size_t)build->frame.size));
    for (size_t slot = 0; slot < choice.count; slot++) {
        slot_after[choice.places[slot]] = slot + 1;
        out->labels[slot] = levels->labels[choice.places[slot]];
    }
    for (tw_node k = 0; k < nodes.count; k++) {
        const size_t after = slot_after[levels->codes[k]];
        key[nodes.first + k] = (double)after;
        out->sizes[after > 0 ? after - 1 : choice.count]++;
    }
    for (tw_node node = 0; node < build->frame.size; node++) {
        out->slots[node] = (int)key[node] - 1;
    }
    return tw_add_key(build, key, false);
}

/* As R binds the columns first, logical values beside numbers, with no text, are spelt 0 and 1. */
static tw_status join_columns(tw_build *build, const tw_attribute *attribute, tw_value *out)
{
    bool numbers = false;
    bool text = false;
    for (size_t c = 0; c < attribute->count; c++) {
        text |= tw_value_is_text(&attribute->columns[c]);
        numbers |= !tw_value_is_logical(&attribute->columns[c]);
    }
    for (size_t c = 0; c < attribute->count && numbers && !text; c++) {
        attribute->columns[c].cells.type = TW_REAL;
    }
    return tw_value_paste(build->scope, attribute->columns[0].expr, attribute->columns, attribute->count, ".",
                          out);
}

tw_status tw_attribute_factor(tw_build *build, const tw_attribute *attribute, const char *levels,
                              const tw_expr *specification, tw_factor *out)
{
    tw_value column = attribute->columns[0];
    tw_levels all = {0};
    tw_choice choice = {0};
    const size_t *sizes = NULL;
    TW_CHECK(attribute->count > 1 ? join_columns(build, attribute, &column) : TW_OK);
    const char *key = tw_words(build, "%d %s", attribute->nodes.first > 0, attribute->name);
    TW_CHECK(tw_build_levels(build, key, &column.cells, column.count, &all, &sizes));
    const char *things = tw_words(build, "levels of %.200s", attribute->name);
    TW_CHECK(specification != NULL ? tw_choose(build, levels, specification, &all, sizes, things, &choice)
                                   : tw_arg_choose(build, levels, &all, sizes, things, &choice));
    out->name = attribute->name;
    out->left_out = choice.left_out != NULL ? tw_words(build, "%s = %s", out->name, choice.left_out) : NULL;
    return tw_factor_of_choice(build, &all, attribute->nodes, choice, out);
}

tw_status tw_arg_factor(tw_build *build, const char *argument, const char *levels, tw_mode mode,
                        tw_factor *out)
{
    tw_attribute attribute = {0};
    *out = (tw_factor){0};
    if (tw_arg_given(build, argument) == NULL) {
        TW_CHECK(tw_arg_needs(build, levels, argument));
        return levels != NULL ? tw_arg_needs(build, "diff", argument) : TW_OK;
    }
    TW_CHECK(tw_arg_attribute(build, argument, mode, &attribute));
    TW_CHECK(tw_attribute_factor(build, &attribute, levels, NULL, out));
    build->term->baseline = out->left_out != NULL ? out->left_out : build->term->baseline;
    return TW_OK;
}

const char *tw_level_words(tw_build *build, const tw_factor *factor, size_t level)
{
    return tw_words(build, "%s = %s", factor->name, factor->labels[level]);
}
