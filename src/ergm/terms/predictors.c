#include "ergm/terms/predictors.h"

#include "ergm/terms/sharing.h"

enum { MOST_VARIABLES = 16, MOST_EFFECTS = 64, MOST_COLUMNS = 1000 };

typedef struct {
    const char *name;
    const double *numbers; /* NULL for a category */
    tw_levels levels;
} variable;

/* Each effect has a bit for each variable in its product, so the intercept is 0. */
typedef struct {
    unsigned items[MOST_EFFECTS];
    size_t count;
} effects;

typedef struct {
    tw_build *build;
    size_t parts;
    variable variables[MOST_VARIABLES];
    size_t variable_count;
    bool intercept;
    int in_product;
    tw_predictors made; /* with its values by column */
    size_t capacity[2];
    double *offset; /* by part; NULL if there is none */
} reader;

static tw_status look_up(tw_scope *scope, const char *name, tw_value *out)
{
    const tw_joint *joint = ((const tw_joint_part *)scope->context)->joint;
    tw_column column = {0};
    TW_CHECK(tw_joint_variable(scope->arena, joint, name, &column, scope->err));
    *out = tw_value_of_column(&column, 0, joint->count);
    return TW_OK;
}

static tw_status evaluate(const reader *self, const tw_expr *expr, tw_value *out)
{
    tw_build *build = self->build;
    tw_joint_part part = *build->view->part;
    tw_scope scope = {
        .arena = build->arena, .err = build->err, .lookup = look_up, .context = &part, .rows = self->parts};
    return tw_evaluate(&scope, expr, out);
}

static tw_status evaluate_for_each(const reader *self, const char *argument, const tw_expr *expr,
                                   tw_value *out)
{
    tw_build *build = self->build;
    TW_CHECK(evaluate(self, expr, out));
    bool whole = out->kind == TW_VALUE_VECTOR && out->count == self->parts;
    for (size_t p = 0; whole && p < self->parts; p++) {
        whole = tw_value_is_text(out) ? out->cells.texts[p] != NULL : isfinite(out->cells.numbers[p]);
    }
    return whole ? TW_OK
                 : tw_refuse(build, argument, "'%s' must give a finite value for each of the %zu networks.",
                             argument, self->parts);
}

static tw_status add_offset(reader *self, const char *argument, const tw_expr *expr)
{
    tw_build *build = self->build;
    tw_value value = {0};
    TW_CHECK(evaluate(self, expr, &value));
    TW_CHECK(self->offset == NULL ? TW_NEW(build->arena, self->offset, self->parts) : TW_OK);
    bool valid = tw_value_is_numeric(&value) && (value.count == 1 || value.count == self->parts);
    for (size_t p = 0; valid && p < self->parts; p++) {
        self->offset[p] += value.cells.numbers[p % value.count];
        valid = isfinite(self->offset[p]);
    }
    return valid ? TW_OK
                 : tw_refuse(build, argument,
                             "An offset must be a finite number, or one for each of the %zu networks.",
                             self->parts);
}

static tw_status read_variable(reader *self, const tw_expr *expr, unsigned *out)
{
    tw_build *build = self->build;
    const char *name = NULL;
    size_t v = 0;
    TW_CHECK(tw_expr_name(build->arena, expr, &name));
    while (v < self->variable_count && strcmp(self->variables[v].name, name) != 0) {
        v++;
    }
    *out = 1U << v;
    if (v < self->variable_count) {
        return TW_OK;
    }
    if (v == MOST_VARIABLES) {
        return tw_refuse(build, "lm", "'lm' can have at most %d variables.", MOST_VARIABLES);
    }
    tw_value value = {0};
    variable *added = &self->variables[self->variable_count++];
    TW_CHECK(evaluate_for_each(self, "lm", expr, &value));
    *added = (variable){.name = name};
    if (!tw_value_is_text(&value) && !tw_value_is_logical(&value)) {
        added->numbers = value.cells.numbers;
        return TW_OK;
    }
    TW_CHECK(tw_value_levels(build->scope, &value, &added->levels));
    return added->levels.count > 1
               ? TW_OK
               : tw_refuse(build, "lm", "%.200s is the same in every network. Leave it out.", name);
}

static bool holds(const effects *list, unsigned effect)
{
    size_t e = 0;
    while (e < list->count && list->items[e] != effect) {
        e++;
    }
    return e < list->count;
}

static tw_status add_effect(const reader *self, effects *list, unsigned effect)
{
    if (holds(list, effect)) {
        return TW_OK;
    }
    if (list->count == MOST_EFFECTS) {
        return tw_refuse(self->build, "lm", "'lm' can have at most %d terms.", MOST_EFFECTS);
    }
    list->items[list->count++] = effect;
    return TW_OK;
}

static tw_status read_effects(reader *self, const tw_expr *expr, effects *list);

static tw_status read_product(reader *self, const tw_expr *expr, effects *list)
{
    effects sides[2] = {0};
    for (int s = 0; s < 2; s++) {
        self->in_product++;
        TW_CHECK(read_effects(self, &expr->operands[s], &sides[s]));
        self->in_product--;
        for (size_t e = 0; expr->text[0] == '*' && e < sides[s].count; e++) {
            TW_CHECK(add_effect(self, list, sides[s].items[e]));
        }
    }
    for (size_t cell = 0; cell < sides[0].count * sides[1].count; cell++) {
        TW_CHECK(add_effect(self, list,
                            sides[0].items[cell / sides[1].count] | sides[1].items[cell % sides[1].count]));
    }
    return TW_OK;
}

static tw_status read_effects(reader *self, const tw_expr *expr, effects *list)
{
    const bool sign = expr->kind == TW_EXPR_PREFIX || expr->kind == TW_EXPR_INFIX;
    if (expr->kind == TW_EXPR_PARENTHESES || (sign && strcmp(expr->text, "+") == 0)) {
        for (size_t k = 0; k < expr->count; k++) {
            TW_CHECK(read_effects(self, &expr->operands[k], list));
        }
        return TW_OK;
    }
    if (tw_expr_is(expr, TW_EXPR_INFIX, ":") || tw_expr_is(expr, TW_EXPR_INFIX, "*")) {
        return read_product(self, expr, list);
    }
    const bool minus = sign && strcmp(expr->text, "-") == 0;
    const tw_expr *last = minus ? &expr->operands[expr->count - 1] : expr;
    if (last->kind == TW_EXPR_NUMBER && (fabs(last->number) == 1 || (last->number == 0 && !minus))) {
        TW_CHECK(minus && expr->count == 2 ? read_effects(self, &expr->operands[0], list) : TW_OK);
        self->intercept = !minus && last->number == 1;
        return TW_OK;
    }
    if (expr->kind != TW_EXPR_NAME && expr->kind != TW_EXPR_CALL) {
        return tw_fail_at(expr->span, self->build->err,
                          "%s: 'lm' joins variables with +, : and *, and drops its intercept with 0 or -1. "
                          "Put arithmetic and comparisons inside I(), as in ~I(n > 20).",
                          self->build->call->text);
    }
    if (tw_expr_is(expr, TW_EXPR_CALL, "offset") && expr->count == 1) {
        return self->in_product == 0 ? add_offset(self, "lm", expr->operands)
                                     : tw_refuse(self->build, "lm", "An offset cannot be part of a product.");
    }
    unsigned effect = 0;
    TW_CHECK(read_variable(self, expr, &effect));
    return add_effect(self, list, effect);
}

/* `first` is the first level of each category that has a column. The earliest variable varies fastest. */
static tw_status add_column(reader *self, unsigned effect, const size_t *first, size_t column)
{
    tw_build *build = self->build;
    tw_predictors *made = &self->made;
    TW_CHECK(TW_RESERVE(build->arena, made->names, self->capacity[0], made->count + 1));
    TW_CHECK(TW_RESERVE(build->arena, made->values, self->capacity[1], (made->count + 1) * self->parts));
    double *values = made->values + made->count * self->parts;
    const char *name = NULL;
    for (size_t p = 0; p < self->parts; p++) {
        values[p] = 1;
    }
    for (; effect != 0; effect &= effect - 1) {
        const int v = __builtin_ctz(effect);
        const variable *own = &self->variables[v];
        const size_t choices = own->numbers != NULL ? 1 : own->levels.count - first[v];
        const size_t level = first[v] + column % choices;
        column /= choices;
        for (size_t p = 0; p < self->parts; p++) {
            values[p] *= own->numbers != NULL ? own->numbers[p] : (size_t)own->levels.codes[p] == level;
        }
        name = tw_words(build, "%s%s%s%s", name != NULL ? name : "", name != NULL ? ":" : "", own->name,
                        own->numbers != NULL ? "" : own->levels.labels[level]);
    }
    made->names[made->count++] = name != NULL ? name : "1";
    return TW_OK;
}

/* A category loses its first level if the rest of its product is in the model. Without an intercept, the
 * first category on its own takes that place. */
static tw_status add_columns(reader *self, const effects *list, unsigned effect)
{
    size_t first[MOST_VARIABLES] = {0};
    double columns = 1;
    for (size_t v = 0; v < self->variable_count; v++) {
        const unsigned rest = effect & ~(1U << v);
        if (rest != effect && self->variables[v].numbers == NULL) {
            first[v] = rest == 0 ? self->intercept : holds(list, rest);
            self->intercept |= rest == 0;
            columns *= (double)(self->variables[v].levels.count - first[v]);
        }
    }
    if ((double)self->made.count + columns > MOST_COLUMNS) {
        return tw_refuse(self->build, "lm", "'lm' can give at most %d columns.", MOST_COLUMNS);
    }
    for (size_t column = 0; column < (size_t)columns; column++) {
        TW_CHECK(add_column(self, effect, first, column));
    }
    return TW_OK;
}

static tw_status read_columns(reader *self)
{
    tw_build *build = self->build;
    const tw_expr *formula = NULL;
    effects list = {0};
    TW_CHECK(tw_arg_expr(build, "lm", &formula));
    if (!tw_expr_is(formula, TW_EXPR_PREFIX, "~")) {
        return tw_refuse(build, "lm", "'lm' must be a formula with no left side, such as ~log(n).");
    }
    TW_CHECK(read_effects(self, &formula->operands[0], &list));
    TW_CHECK(self->intercept ? add_columns(self, &list, 0) : TW_OK);
    for (int order = 1; order <= MOST_VARIABLES; order++) {
        for (size_t e = 0; e < list.count; e++) {
            TW_CHECK(__builtin_popcount(list.items[e]) == order ? add_columns(self, &list, list.items[e])
                                                                : TW_OK);
        }
    }
    return self->made.count > 0 || self->offset != NULL
               ? TW_OK
               : tw_refuse(build, "lm", "'lm' has no term, not even an intercept.");
}

static tw_status read_subset(const reader *self, bool *chosen)
{
    tw_build *build = self->build;
    const tw_expr *given = NULL;
    tw_value index = {0};
    size_t *places = NULL;
    size_t count = 0;
    TW_CHECK(tw_arg_expr(build, "subset", &given));
    TW_CHECK(tw_expr_is(given, TW_EXPR_PREFIX, "~")
                 ? evaluate_for_each(self, "subset", &given->operands[0], &index)
                 : tw_arg_value(build, "subset", &index));
    TW_CHECK(tw_build_locate(build, "subset",
                             tw_value_pick(build->scope, &index, self->parts, "networks", &places, &count)));
    for (size_t k = 0; k < count; k++) {
        chosen[places[k]] = true;
    }
    return count > 0 ? TW_OK : tw_refuse(build, "subset", "'subset' picks none of the networks.");
}

/* From values by column to values by part. */
static tw_status keep_chosen(const reader *self, tw_predictors columns, const bool *chosen,
                             tw_predictors *out)
{
    *out = columns;
    TW_CHECK(TW_NEW(self->build->arena, out->values, out->count * self->parts));
    for (size_t p = 0; p < self->parts; p++) {
        for (size_t c = 0; chosen[p] && c < out->count; c++) {
            out->values[p * out->count + c] = columns.values[c * self->parts + p];
        }
    }
    return TW_OK;
}

static tw_status read_predictors(tw_build *build, tw_predictors *out)
{
    reader self = {.build = build, .parts = build->view->part->joint->count, .intercept = true};
    bool *chosen = NULL;
    TW_CHECK(TW_NEW(build->arena, chosen, self.parts));
    const tw_expr *offset = tw_arg_given(build, "offset");
    TW_CHECK(offset != NULL ? add_offset(&self, "offset",
                                         tw_expr_is(offset, TW_EXPR_PREFIX, "~") ? offset->operands : offset)
                            : TW_OK);
    TW_CHECK(read_columns(&self));
    TW_CHECK(read_subset(&self, chosen));
    TW_CHECK(keep_chosen(&self, self.made, chosen, out));
    if (self.offset != NULL) {
        static const char *names[] = {"offset"};
        tw_predictors *fixed = NULL;
        TW_CHECK(TW_NEW(build->arena, fixed, 1));
        TW_CHECK(keep_chosen(&self, (tw_predictors){1, names, self.offset, NULL}, chosen, fixed));
        out->offset = fixed;
    }
    return TW_OK;
}

/* A failure is remembered too, or each of the parts would go through all the others to find it. */
typedef struct {
    tw_predictors predictors;
    tw_status status;
    tw_error error;
} memo;

tw_status tw_arg_predictors(tw_build *build, const tw_predictors **out)
{
    const void **place = NULL;
    TW_CHECK(tw_build_memo(build, &place));
    if (*place == NULL) {
        memo *made = NULL;
        TW_CHECK(TW_NEW(build->arena, made, 1));
        made->status = read_predictors(build, &made->predictors);
        TW_CHECK(made->status == TW_BAD_INPUT ? TW_OK : made->status);
        tw_error_set(&made->error, "%s", made->status == TW_OK ? "" : build->err->message);
        *place = made;
    }
    const memo *known = *place;
    *out = &known->predictors;
    return known->status == TW_OK ? TW_OK : tw_fail(build->err, known->status, "%s", known->error.message);
}
