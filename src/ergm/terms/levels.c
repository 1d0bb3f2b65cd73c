/* Chooses among an attribute's levels, as ergm's `levels`, `base` and `keep` do. */
#include <stdlib.h>

#include "ergm/terms/attribute.h"
#include "expr/builtin.h"

enum { MOST_LISTED = 12 };

/* Those that are not `hidden`, which may be NULL. NULL if there are none. */
static const char *list_labels(tw_build *build, const tw_candidates *among, const bool *hidden)
{
    const tw_levels *levels = &among->levels;
    const char **labels = among->words != NULL ? among->words : levels->labels;
    const char *listed = NULL;
    size_t count = 0;
    for (size_t level = 0; level < levels->count; level++) {
        if ((hidden == NULL || !hidden[level]) && count++ < MOST_LISTED) {
            listed = count == 1 ? labels[level] : tw_words(build, "%s, %s", listed, labels[level]);
        }
    }
    return count > MOST_LISTED ? tw_words(build, "%s and %zu more", listed, count - MOST_LISTED) : listed;
}

typedef struct {
    const tw_candidates *among;
    const tw_expr *specification;
    tw_value network;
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
    const tw_candidates *source = ((const level_source *)scope->context)->among;
    bool *chosen = NULL;
    *out = (tw_value){.kind = TW_VALUE_VECTOR, .cells.type = TW_REAL};
    TW_CHECK(tw_extreme_levels(scope->arena, source->sizes, source->levels.count, count, largest, &chosen));
    TW_CHECK(TW_NEW(scope->arena, out->cells.numbers, source->levels.count));
    scope->cells += source->levels.count;
    for (size_t level = 0; level < source->levels.count; level++) {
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
    if (((const level_source *)scope->context)->among->sizes == NULL ||
        !(largest || tw_expr_is(call, TW_EXPR_CALL, "SMALLEST"))) {
        return tw_evaluate_or_function(scope, expr, out);
    }
    const double count =
        call->count == 1 && call->operands[0].kind == TW_EXPR_NUMBER ? call->operands[0].number : 0;
    if (count < 1 || count > INT32_MAX || count != floor(count)) {
        return tw_fail_at(call->span, scope->err, "Give a number of levels, as in %s(2).", call->text);
    }
    return list_extremes(scope, largest, (size_t)count, negated ? -1 : 1, out);
}

static tw_value levels_as_vector(const char **labels, double *values, size_t count, const tw_expr *expr)
{
    return (tw_value){
        TW_VALUE_VECTOR, count, {NULL, values != NULL ? TW_REAL : TW_TEXT, values, labels}, .expr = expr};
}

static size_t part_count(const tw_candidates *among)
{
    size_t count = 0;
    while (count < TW_COUNT(among->parts) && among->parts[count].name != NULL) {
        count++;
    }
    return count;
}

/* Combinations are a list, with a list of its parts for each. */
static tw_status list_levels(tw_scope *scope, tw_value *out)
{
    const level_source *source = scope->context;
    const tw_candidates *among = source->among;
    const size_t width = part_count(among);
    tw_value *combinations = NULL;
    const char **names = NULL;
    *out = levels_as_vector(among->levels.labels, among->levels.values, among->levels.count,
                            source->specification);
    TW_CHECK(width > 0 ? tw_value_new_list(scope, out->expr, out->count, &combinations, out) : TW_OK);
    TW_CHECK(TW_NEW(scope->arena, names, width));
    for (size_t k = 0; width > 0 && k < out->count; k++) {
        tw_value *parts = NULL;
        TW_CHECK(tw_value_new_list(scope, out->expr, width, &parts, &combinations[k]));
        combinations[k].labels = names;
        for (size_t p = 0; p < width; p++) {
            const tw_combination_part *part = &among->parts[p];
            const tw_value all =
                levels_as_vector(part->factor->labels, part->factor->values, part->factor->count, out->expr);
            parts[p] = tw_value_item(&all, part->levels[k * part->stride]);
            names[p] = part->name;
        }
    }
    return TW_OK;
}

static tw_status look_up_level(tw_scope *scope, const char *name, tw_value *out)
{
    const level_source *source = scope->context;
    const tw_candidates *among = source->among;
    if (strcmp(name, ".") == 0 || strcmp(name, ".levels") == 0) {
        return list_levels(scope, out);
    }
    if (strcmp(name, ".nw") == 0 || (strcmp(name, ".attr") == 0 && among->attribute != NULL)) {
        *out = name[1] == 'n' ? source->network : *among->attribute;
        return TW_OK;
    }
    const bool largest = strcmp(name, "LARGEST") == 0;
    if (among->sizes == NULL || (!largest && strcmp(name, "SMALLEST") != 0)) {
        return tw_fail(scope->err, TW_BAD_INPUT,
                       "The name %.80s has no value here. If it is a level, put it in quotes.", name);
    }
    return list_extremes(scope, largest, 1, 1, out);
}

/* It is given the levels, the attribute and the network; one of the language's own, only the first. */
static tw_status apply_function(tw_scope *scope, tw_value *value)
{
    const level_source *source = scope->context;
    const tw_value function = *value;
    const tw_value *attribute = source->among->attribute;
    tw_value arguments[] = {
        {0}, attribute != NULL ? *attribute : (tw_value){.expr = function.expr}, source->network};
    TW_CHECK(list_levels(scope, &arguments[0]));
    return tw_call_function(scope, &function, arguments,
                            function.expr->kind == TW_EXPR_CALL ? TW_COUNT(arguments) : 1, value);
}

tw_status tw_evaluate_levels(tw_build *build, const tw_expr *specification, const tw_candidates *among,
                             tw_value *out)
{
    level_source source = {among, .specification = specification};
    TW_CHECK(tw_network_value(build, tw_build_mode(build), &source.network));
    tw_scope scope = *build->scope;
    scope.lookup = look_up_level;
    scope.context = &source;
    const bool formula = tw_expr_is(specification, TW_EXPR_PREFIX, "~");
    TW_CHECK(evaluate_levels(&scope, formula ? &specification->operands[0] : specification, out));
    TW_CHECK(out->kind == TW_VALUE_FUNCTION ? apply_function(&scope, out) : TW_OK);
    build->scope->cells = scope.cells;
    return TW_OK;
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

/* The place of each of the labels among the `known` ones, if it is there; else it is left alone. */
static tw_status find_labels(tw_build *build, const tw_value *labels, const char **known, size_t count,
                             size_t *places)
{
    tw_value found = {0};
    TW_CHECK(tw_value_match(build->scope, labels->expr,
                            (tw_value[]){*labels, levels_as_vector(known, NULL, count, labels->expr)},
                            &found));
    for (size_t k = 0; k < found.count; k++) {
        places[k] = isnan(found.cells.numbers[k]) ? places[k] : (size_t)found.cells.numbers[k] - 1;
    }
    return TW_OK;
}

/* `others`, which may be NULL, are spellings that count if the first are not found. */
static tw_status pick_by_label(tw_build *build, const tw_value *labels, const tw_value *others,
                               const tw_candidates *among, tw_choice *out)
{
    const tw_levels *levels = &among->levels;
    out->count = labels->count;
    TW_CHECK(TW_NEW(build->arena, out->places, out->count));
    memset(out->places, 0xFF, out->count * sizeof *out->places);
    TW_CHECK(others != NULL ? find_labels(build, others, levels->labels, levels->count, out->places) : TW_OK);
    TW_CHECK(find_labels(build, labels, levels->labels, levels->count, out->places));
    TW_CHECK(among->words != NULL ? find_labels(build, labels, among->words, levels->count, out->places)
                                  : TW_OK);
    for (size_t k = 0; k < out->count; k++) {
        if (out->places[k] == SIZE_MAX) {
            return refuse_label(build, labels->cells.texts[k] != NULL ? labels->cells.texts[k] : "NA", levels,
                                among->things);
        }
    }
    return TW_OK;
}

/* The label of a combination that is given as a list of its parts, by name or in order. */
static tw_status spell_combination(tw_build *build, const tw_value *given, const tw_candidates *among,
                                   const char **label, const char **swapped)
{
    const size_t width = part_count(among);
    const char *texts[TW_COUNT(among->parts)] = {0};
    for (size_t k = 0; k < width && given->count == width && given->kind <= TW_VALUE_LIST; k++) {
        const char *name = given->labels != NULL && given->rows == 0 ? given->labels[k] : NULL;
        size_t p = name != NULL ? 0 : k;
        while (name != NULL && p < width && strcmp(among->parts[p].name, name) != 0) {
            p++;
        }
        tw_value part = tw_value_item(given, k);
        if (p < width && part.kind == TW_VALUE_VECTOR && part.count == 1) {
            const tw_factor *factor = among->parts[p].factor;
            const bool logical = factor->values != NULL && strchr("TF", factor->labels[0][0]) != NULL;
            part.cells.type = logical && tw_value_is_numeric(&part) ? TW_LOGICAL : part.cells.type;
            TW_CHECK(tw_value_to_text(build->scope, &part));
            texts[p] = part.cells.texts[0] != NULL ? part.cells.texts[0] : "any";
        }
    }
    *label = *swapped = "";
    for (size_t p = 0; p < width; p++) {
        const char *other = texts[p + 2 == width ? p + 1 : p + 1 == width ? p - 1 : p];
        if (texts[p] == NULL || other == NULL) {
            return tw_fail(build->err, TW_BAD_INPUT, "Give each of the %s as a list of its %s, %s%s%s.",
                           among->things, among->parts[0].name, among->parts[1].name, width > 2 ? ", " : "",
                           width > 2 ? among->parts[2].name : "");
        }
        *label = tw_words(build, "%s%s%s", *label, p > 0 ? "-" : "", texts[p]);
        *swapped = tw_words(build, "%s%s%s", *swapped, p > 0 ? "-" : "", other);
    }
    return TW_OK;
}

static tw_status pick_combinations(tw_build *build, const tw_value *list, const tw_candidates *among,
                                   tw_choice *out)
{
    tw_value labels[2] = {0};
    for (int s = 0; s < 2; s++) {
        TW_CHECK(tw_value_new(build->scope, list->expr, TW_TEXT, list->count, &labels[s]));
    }
    for (size_t k = 0; k < list->count; k++) {
        TW_CHECK(spell_combination(build, &list->items[k], among, &labels[0].cells.texts[k],
                                   &labels[1].cells.texts[k]));
    }
    return pick_by_label(build, &labels[0], among->unordered ? &labels[1] : NULL, among, out);
}

static tw_status pick(tw_build *build, const tw_value *value, const tw_candidates *among, tw_choice *out)
{
    if (value->kind == TW_VALUE_LIST && part_count(among) > 0) {
        return pick_combinations(build, value, among, out);
    }
    if (tw_value_is_text(value)) {
        return pick_by_label(build, value, NULL, among, out);
    }
    double yes = 1;
    const tw_value all = {
        .kind = TW_VALUE_VECTOR, .count = 1, .cells = {.type = TW_LOGICAL, .numbers = &yes}};
    return tw_value_pick(build->scope, value->kind == TW_VALUE_NULL ? &all : value, among->levels.count,
                         among->things, &out->places, &out->count);
}

static tw_status choose_by_value(tw_build *build, const char *argument, const tw_value *value,
                                 const tw_candidates *among, tw_choice *out)
{
    const tw_levels *levels = &among->levels;
    const char *things = among->things;
    bool *chosen = NULL;
    const tw_status status = pick(build, value, among, out);
    if (status == TW_BAD_INPUT && levels->count > 0) {
        tw_error_append(build->err, " They are %s.", list_labels(build, among, NULL));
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
    out->left_out = list_labels(build, among, chosen);
    return TW_OK;
}

tw_status tw_choose(tw_build *build, const char *argument, const tw_expr *specification,
                    const tw_candidates *among, tw_choice *out)
{
    tw_value value = {0};
    TW_CHECK(tw_evaluate_levels(build, specification, among, &value));
    const bool as_is = value.as_is;
    const tw_value given = value;
    TW_CHECK(as_is && value.kind == TW_VALUE_LIST && part_count(among) == 0
                 ? tw_value_concatenate(build->scope, specification, &given, NULL, 1, true, &value)
                 : TW_OK);
    TW_CHECK(as_is ? tw_value_to_text(build->scope, &value) : TW_OK);
    return choose_by_value(build, argument, &value, among, out);
}

static tw_status choose_by_base(tw_build *build, const tw_candidates *among, tw_choice *out)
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
    return choose_by_value(build, "base", &dropped, among, out);
}

/* The older arguments stand for the last one, which is the finest choice that the term offers. */
static bool may_be_replaced(const tw_build *build, const char *argument)
{
    const size_t last = tw_term_type_argument_count(build->type) - 1;
    return argument != NULL && build->given[last] == NULL &&
           strcmp(build->type->args[last].name, argument) == 0;
}

tw_status tw_arg_choose(tw_build *build, const char *argument, const tw_candidates *among, tw_choice *out)
{
    const bool replaceable = may_be_replaced(build, argument);
    if (replaceable && tw_arg_given(build, "base") != NULL) {
        return choose_by_base(build, among, out);
    }
    const tw_expr *specification = NULL;
    argument = replaceable && tw_arg_given(build, "keep") != NULL ? "keep" : argument;
    TW_CHECK(tw_arg_expr(build, argument, &specification));
    return tw_choose(build, argument, specification, among, out);
}
