/* Operators that leave statistics as they are: they name, repeat or fix terms. */
#include "ergm/terms/attribute.h"
#include "ergm/terms/operator.h"

/* Label */

enum { WRAP, PREPEND, APPEND, REPLACE };

static tw_status read_labels(tw_build *build, const tw_value *names, tw_value *labels, int *position)
{
    static const char *const positions[] = {"(", "prepend", "append", "replace", NULL};
    bool mapped = false;
    TW_CHECK(tw_arg_choice(build, "pos", positions, position));
    TW_CHECK(tw_arg_labels(build, names, labels, &mapped));
    if (mapped) {
        *position = REPLACE;
    } else if (labels->kind == TW_VALUE_LIST && labels->count == 2 && *position == REPLACE) {
        /* A curved term has its parameters in a fit, and its counts elsewhere. */
        const tw_value *lists = labels->items;
        const tw_value *fitting =
            &lists[lists[0].count != names->count && (lists[1].count == names->count || lists[1].count == 0)];
        *labels = fitting->kind == TW_VALUE_NULL ? *names : *fitting;
    }
    if (!tw_value_is_text(labels) ||
        (labels->count != names->count && (labels->count != 1 || *position == REPLACE))) {
        return tw_refuse(build, "label", "'label' must be text, %s each of the %zu statistics.",
                         *position == REPLACE ? "with a name for" : "once or for", names->count);
    }
    return TW_OK;
}

static tw_status expand_label(tw_build *build, tw_terms *out)
{
    tw_terms inner = {0};
    tw_value names = {0};
    tw_value labels = {0};
    int position = WRAP;
    TW_CHECK(tw_arg_terms(build, "formula", build->view, &inner));
    TW_CHECK(tw_value_new(build->scope, build->call, TW_TEXT, inner.statistics, &names));
    for (tw_term *term = inner.items; term < inner.items + inner.count; term++) {
        memcpy(names.cells.texts + term->first, term->names, term->count * sizeof *term->names);
        term->names = names.cells.texts + term->first;
    }
    TW_CHECK(read_labels(build, &names, &labels, &position));
    for (size_t k = 0; k < names.count; k++) {
        const char *label = labels.cells.texts[k % labels.count];
        const char *name = names.cells.texts[k];
        names.cells.texts[k] = label == NULL         ? name
                               : position == WRAP    ? tw_words(build, "%s(%s)", label, name)
                               : position == PREPEND ? tw_words(build, "%s%s", label, name)
                               : position == APPEND  ? tw_words(build, "%s%s", name, label)
                                                     : label;
    }
    return tw_add_unchanged(build, inner, out);
}

/* Offset */

static tw_status expand_offset(tw_build *build, tw_terms *out)
{
    tw_terms inner = {0};
    tw_counts coefficients = {0};
    TW_CHECK(tw_arg_terms(build, "formula", build->view, &inner));
    TW_CHECK(tw_arg_numbers(build, "coef", true, &coefficients));
    return tw_add_offsets(build->scope, build->view, build->call, inner, tw_arg_given(build, "which"),
                          coefficients, out);
}

/* I and For */

/* Terms that were put together as text. Its length counts against the limits of the whole formula. */
static tw_status read_text(tw_build *build, tw_text *text, const tw_expr **out)
{
    const char *source = NULL;
    tw_value charge = {0};
    TW_CHECK(tw_text_finish(text, &source));
    TW_CHECK(tw_value_new(build->scope, build->call, TW_REAL, text->length, &charge));
    return tw_expr_parse(build->arena, source, out, build->err);
}

static tw_status expand_identity(tw_build *build, tw_terms *out)
{
    const tw_expr *given = tw_arg_given(build, "formula");
    tw_value value = {0};
    TW_CHECK(tw_evaluate(build->scope,
                         tw_expr_is(given, TW_EXPR_CALL, "as.formula") && given->count == 1 ? given->operands
                                                                                            : given,
                         &value));
    if (!tw_value_is_text(&value)) {
        tw_terms inner = {0};
        TW_CHECK(tw_arg_terms(build, "formula", build->view, &inner));
        return tw_add_unchanged(build, inner, out);
    }
    tw_text text = {.arena = build->arena};
    const tw_expr *formula = NULL;
    for (size_t k = 0; k < value.count; k++) {
        tw_text_printf(&text, "%s%s", k > 0 ? " + " : "",
                       value.cells.texts[k] != NULL ? value.cells.texts[k] : "NA");
    }
    TW_CHECK(read_text(build, &text, &formula));
    return tw_terms_read(build->scope, build->view, formula, out);
}

static void spell_cell(const tw_value *values, size_t k, tw_text *text)
{
    if (tw_cell_is_missing(&values->cells, k)) {
        tw_text_add(text, "NA");
    } else if (tw_value_is_text(values)) {
        tw_text_add(text, "'");
        for (const char *byte = values->cells.texts[k]; *byte != '\0'; byte++) {
            tw_text_printf(text, "%s%c", *byte == '\'' || *byte == '\\' ? "\\" : "", *byte);
        }
        tw_text_add(text, "'");
    } else if (tw_value_is_logical(values)) {
        tw_text_add(text, values->cells.numbers[k] != 0 ? "TRUE" : "FALSE");
    } else {
        /* R's a:b gives integers, which it writes with an L in names. */
        const double number = values->cells.numbers[k];
        const bool integer = tw_expr_is(values->expr, TW_EXPR_INFIX, ":") && number == floor(number) &&
                             fabs(number) < INT32_MAX;
        tw_text_printf(text, number < 0 ? "(%s%s)" : "%s%s", tw_number_exact(number).text,
                       integer ? "L" : "");
    }
}

/* An expression that has the value. It is `as_typed` if what gave it has no names of its own. */
static tw_status spell(tw_build *build, const tw_value *value, bool as_typed, int depth, tw_text *text)
{
    if (depth > TW_DEEPEST_EXPRESSION) {
        return tw_refuse(build, NULL, "A counter holds too many lists inside lists.");
    }
    const tw_expr *expr = value->expr;
    const char *source = NULL;
    if (as_typed || value->kind > TW_VALUE_LIST) {
        const bool loose =
            (expr->kind == TW_EXPR_INFIX || expr->kind == TW_EXPR_PREFIX) && expr->text[0] != '~';
        TW_CHECK(tw_expr_source(build->arena, expr, &source));
        tw_text_printf(text, loose ? "(%s)" : "%s", source);
        return value->kind != TW_VALUE_NETWORK ? TW_OK
                                               : tw_refuse(build, NULL, "A counter cannot be the network.");
    }
    const bool single = value->kind == TW_VALUE_VECTOR && value->count == 1;
    tw_text_printf(text, "%s%s%s", value->as_is ? "I(" : "", value->rows > 0 ? "matrix(" : "",
                   single                         ? ""
                   : value->kind == TW_VALUE_LIST ? "list("
                                                  : "c(");
    for (size_t k = 0; k < value->count && text->length <= TW_LONGEST_EXPRESSION; k++) {
        tw_text_add(text, k > 0 ? ", " : "");
        if (value->kind == TW_VALUE_VECTOR) {
            spell_cell(value, k, text);
            continue;
        }
        if (value->labels != NULL && value->labels[k] != NULL) {
            tw_text_printf(text, "`%s`=", value->labels[k]);
        }
        TW_CHECK(spell(build, &value->items[k], false, depth + 1, text));
    }
    tw_text_add(text, single ? "" : ")");
    if (value->rows > 0) {
        tw_text_printf(text, ", %zu)", value->rows);
    }
    tw_text_add(text, value->as_is ? ")" : "");
    return TW_OK;
}

/* Copies the source from `*copied` on, with `value` for each use of the counter. */
static void substitute(const tw_expr *expr, const char *counter, const char *value, size_t *copied,
                       tw_text *text)
{
    if (tw_expr_is(expr, TW_EXPR_NAME, counter)) {
        tw_text_add_bytes(text, expr->span.source + *copied, expr->span.start - *copied);
        tw_text_add(text, text->length <= TW_LONGEST_EXPRESSION ? value : "");
        *copied = expr->span.end;
    }
    for (size_t k = 0; k < expr->count; k++) {
        substitute(&expr->operands[k], counter, value, copied, text);
    }
}

/* Runs the loops of the arguments from `next` on, over a formula whose earlier counters have their values. */
static tw_status run_loops(tw_build *build, size_t next, const tw_expr *formula, tw_terms *out)
{
    if (next == build->call->count) {
        return tw_terms_read(build->scope, build->view, formula, out);
    }
    const tw_expr *loop = &build->call->operands[next];
    if (loop->label == NULL) {
        return run_loops(build, next + 1, formula, out);
    }
    tw_value values = {0};
    TW_CHECK(tw_evaluate(build->scope, loop, &values));
    const bool as_typed = values.kind == TW_VALUE_LIST && tw_expr_is(loop, TW_EXPR_CALL, "list");
    const int projected = build->scope->projected;
    TW_CHECK(values.kind > TW_VALUE_LIST ? tw_evaluate_on_nodes(build, loop,
                                                                projected == 0   ? TW_ALL_NODES
                                                                : projected == 1 ? TW_FIRST_MODE
                                                                                 : TW_SECOND_MODE,
                                                                &values)
                                         : TW_OK);
    if ((values.kind != TW_VALUE_VECTOR && values.kind != TW_VALUE_LIST) || values.count == 0) {
        return tw_fail_at(loop->span, build->err, "For: '%.80s' needs one or more values, as in %s.",
                          loop->label, build->type->example);
    }
    for (size_t k = 0; k < values.count; k++) {
        const char *value = NULL;
        const tw_expr *filled = NULL;
        tw_text text = {.arena = build->arena};
        size_t copied = formula->span.start;
        tw_text spelt = {.arena = build->arena};
        const tw_value item = tw_value_item(&values, k);
        TW_CHECK(spell(build, &item, as_typed, 0, &spelt));
        TW_CHECK(tw_text_finish(&spelt, &value));
        substitute(formula, loop->label, value, &copied, &text);
        tw_text_add_bytes(&text, formula->span.source + copied, formula->span.end - copied);
        TW_CHECK(read_text(build, &text, &filled));
        TW_CHECK(run_loops(build, next + 1, filled, out));
    }
    return TW_OK;
}

static tw_status expand_loop(tw_build *build, tw_terms *out)
{
    enum { MOST_COUNTERS = 10 };
    const tw_expr *call = build->call;
    const tw_expr *formula = NULL;
    size_t counters = 0;
    for (size_t k = 0; k < call->count; k++) {
        counters += call->operands[k].label != NULL;
        formula = call->operands[k].label == NULL ? tw_expr_bare(&call->operands[k]) : formula;
    }
    if (counters == 0 || counters > MOST_COUNTERS || counters + 1 != call->count || formula == NULL ||
        !tw_expr_is(formula, TW_EXPR_PREFIX, "~")) {
        return tw_refuse(build, NULL, "Give terms after a ~, and from 1 to %d named counters, as in %s.",
                         MOST_COUNTERS, build->type->example);
    }
    return run_loops(build, 0, formula, out);
}

static const tw_arg label_args[] = {
    TW_ARG_FORMULA,
    {"label", NULL,
     "Text, once or for each statistic; `NA` leaves a name alone. Or a function of the names, which may be "
     "written as in `~paste0(., '.all')`."},
    {"pos", "'('", "'prepend', 'append', 'replace', or '(' to give label(name)."},
    {0},
};
static const tw_arg offset_args[] = {
    TW_ARG_FORMULA,
    {"coef", "0", "The coefficients: one, or one for each statistic that is fixed."},
    {"which", "TRUE", "The statistics that are fixed: by position, by name, or with TRUE and FALSE."},
    {0},
};
static const tw_arg identity_args[] = {
    {"formula", NULL, "The terms, after a `~` or in quotes."},
    {0},
};
static const tw_arg loop_args[] = {
    {"...", NULL,
     "Terms after a `~`, and one or more counters such as `d=1:3`, each a vector or a list, or a function or "
     "formula that makes one from the network. The last varies fastest."},
    {0},
};

static const tw_term_type types[] = {
    {
        "Label",
        .doc = "Terms under other names.",
        .args = label_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_label,
        .example = "Label(~nodematch('Sex'), 'same sex', 'replace')",
    },
    {
        "Offset",
        .doc = "Terms whose coefficients are given in the formula, not estimated.",
        .args = offset_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_offset,
        .example = "Offset(~nodematch('Sex', diff=TRUE), coef=-1, which=2)",
    },
    {
        "For",
        .doc = "Terms repeated for each value of a counter.",
        .args = loop_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_loop,
        .example = "For(~nodematch(a), a=c('Sex', 'Grade'))",
    },
    {
        "I",
        .doc = "Terms as they are.",
        .args = identity_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_identity,
        .example = "I(~edges + isolates)",
    },
};

const tw_term_family tw_rewriting_terms = {"Operators that name, fix or repeat terms", types,
                                           TW_COUNT(types)};
