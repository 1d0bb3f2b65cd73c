/* Finds or computes the values of a node attribute. */
#include "ergm/terms/attribute.h"

#include "ergm/terms/sharing.h"
#include "expr/texts.h"

typedef struct {
    tw_network_reader reader;
    const tw_view *view;
    tw_mode mode;
    const char *with_blanks; /* an attribute that was read and has some */
} node_source;

static bool has_blanks(const tw_value *value)
{
    for (size_t k = 0; k < value->count; k++) {
        if (tw_cell_is_missing(&value->cells, k)) {
            return true;
        }
    }
    return false;
}

/* The nodes' ids, as numbers if they all are. */
static tw_status read_ids(tw_scope *scope, const tw_view *view, tw_column *out)
{
    bool numbered = true;
    TW_CHECK(TW_NEW(scope->arena, out->texts, (size_t)view->frame.size));
    TW_CHECK(TW_NEW(scope->arena, out->numbers, (size_t)view->frame.size));
    for (tw_node node = 0; node < view->frame.size; node++) {
        out->texts[node] = tw_view_id(view, node);
        numbered = numbered && tw_parse_number(out->texts[node], &out->numbers[node]) &&
                   strcmp(tw_number_name(out->numbers[node]).text, out->texts[node]) == 0;
    }
    out->type = numbered ? TW_REAL : TW_TEXT;
    return TW_OK;
}

static tw_status read_column(tw_scope *scope, const tw_view *view, const char *name, tw_mode mode,
                             bool allow_blanks, tw_value *out)
{
    const tw_node_range nodes = tw_mode_nodes(view->frame, mode);
    tw_column column = {0};
    const bool ids = strcmp(name, "vertex.names") == 0 && tw_table_find(view->data->nodes, name) == NULL;
    TW_CHECK(ids ? read_ids(scope, view, &column)
                 : tw_view_attribute(scope->arena, view, name, mode, allow_blanks, &column, scope->err));
    *out = tw_value_of_column(&column, (size_t)nodes.first, (size_t)nodes.count);
    scope->cells += out->count;
    return TW_OK;
}

/* Sorted, as R lists them. */
static tw_status list_attributes(tw_scope *scope, const node_source *source, tw_value *out)
{
    const tw_table *table =
        source->mode == TW_SECOND_MODE ? source->view->network->second_mode : source->view->data->nodes;
    tw_column names = {.type = TW_TEXT};
    tw_levels sorted = {0};
    TW_CHECK(TW_NEW(scope->arena, names.texts, table->count));
    for (size_t c = 1; c < table->count; c++) {
        names.texts[c] = table->columns[c].name;
    }
    TW_CHECK(tw_column_levels(scope->arena, &names, table->count, &sorted));
    *out = tw_value_of_column(&(tw_column){.type = TW_TEXT, .texts = sorted.labels}, 0, sorted.count);
    scope->cells += 3 * table->count;
    return TW_OK;
}

/* Blanks are let through, since a formula may fill them. */
static tw_status read_from_network(tw_network_reader *reader, tw_scope *scope, const char *name,
                                   tw_value *out)
{
    node_source *source = (node_source *)reader;
    if (name == NULL) {
        return list_attributes(scope, source, out);
    }
    TW_CHECK(read_column(scope, source->view, name, source->mode, true, out));
    source->with_blanks = has_blanks(out) ? name : source->with_blanks;
    return TW_OK;
}

tw_status tw_network_value(tw_build *build, tw_mode mode, tw_value *out)
{
    node_source *source = NULL;
    TW_CHECK(TW_NEW(build->arena, source, 1));
    *source = (node_source){{read_from_network}, build->view, mode, NULL};
    const tw_node size =
        build->scope->projected != 0 ? tw_mode_nodes(build->frame, mode).count : build->frame.size;
    *out = (tw_value){TW_VALUE_NETWORK, (size_t)size, .expr = build->call, .network = &source->reader};
    return TW_OK;
}

static tw_status look_up_attribute(tw_scope *scope, const char *name, tw_value *out)
{
    const tw_value *network = scope->context;
    if (strcmp(name, ".") == 0 || strcmp(name, ".nw") == 0) {
        *out = *network;
        return TW_OK;
    }
    return read_from_network(network->network, scope, name, out);
}

static tw_status read_named(tw_build *build, const tw_value *names, tw_mode mode, tw_attribute *out)
{
    tw_text joined = {.arena = build->arena};
    *out = (tw_attribute){.nodes = tw_mode_nodes(build->frame, mode), .count = names->count};
    if (names->count == 0 || names->count > TW_MOST_ATTRIBUTES || has_blanks(names)) {
        return tw_fail_at(names->expr->span, build->err, "%s: Name from 1 to %d attributes.",
                          build->call->text, TW_MOST_ATTRIBUTES);
    }
    TW_CHECK(TW_NEW(build->arena, out->columns, names->count));
    for (size_t c = 0; c < names->count; c++) {
        const char *name = names->cells.texts[c];
        const tw_status status = read_column(build->scope, build->view, name, mode, false, &out->columns[c]);
        TW_CHECK(status == TW_BAD_INPUT ? tw_point_at(names->expr->span, build->err) : status);
        out->columns[c].cells.name = name;
        out->columns[c].expr = names->expr;
        tw_text_printf(&joined, "%s%s", c > 0 ? "." : "", name);
    }
    return tw_text_finish(&joined, &out->name);
}

/* As in R, values for all the nodes serve a term of one mode, and a few values are repeated. But one alone is
 * a mistake. */
static tw_status fit_to_nodes(tw_build *build, tw_node_range nodes, tw_value *value)
{
    const size_t rows = (size_t)nodes.count;
    const size_t given = value->rows > 0 ? value->rows : value->count;
    const bool for_all = given == (size_t)build->frame.size;
    if (value->kind != TW_VALUE_VECTOR || rows == 0 || given == 0 ||
        (given != rows && !for_all && (given == 1 || rows % given != 0))) {
        return tw_fail_at(value->expr->span, build->err,
                          "%s: This must give a value for each of the %zu nodes.", build->call->text, rows);
    }
    tw_value fitted = {0};
    if (given != rows) {
        TW_CHECK(
            tw_value_new(build->scope, value->expr, value->cells.type, value->count / given * rows, &fitted));
        for (size_t k = 0; k < fitted.count; k++) {
            tw_value_copy_cell(&fitted, k, value,
                               k / rows * given + (for_all ? (size_t)nodes.first + k % rows : k % given));
        }
        value->cells = fitted.cells;
        value->count = fitted.count;
    }
    return TW_OK;
}

static tw_status split_columns(tw_build *build, tw_value *value, tw_attribute *out)
{
    const size_t rows = (size_t)out->nodes.count;
    TW_CHECK(tw_value_to_codes(build->scope, value));
    TW_CHECK(fit_to_nodes(build, out->nodes, value));
    out->count = value->count / rows;
    TW_CHECK(TW_NEW(build->arena, out->columns, out->count));
    bool labelled = value->labels != NULL;
    for (size_t c = 0; labelled && c < out->count; c++) {
        labelled = value->labels[c] != NULL;
    }
    for (size_t c = 0; c < out->count; c++) {
        tw_value *column = &out->columns[c];
        *column = tw_value_of_column(&value->cells, c * rows, rows);
        column->expr = value->expr;
        column->categories = value->categories;
        column->cells.name = out->count == 1 ? out->name
                             : labelled      ? value->labels[c]
                                             : tw_words(build, "%s.%zu", out->name, c + 1);
    }
    return TW_OK;
}

static tw_status refuse_cell(tw_build *build, const tw_value *column, tw_node first, size_t row)
{
    const char *found = column->cells.type == TW_TEXT
                            ? "NA"
                            : tw_words(build, "%s", tw_number_name(column->cells.numbers[row]).text);
    return tw_fail_at(
        column->expr->span, build->err, "%s: %.200s is %s for node '%.80s'. Every node needs a finite value.",
        build->call->text, column->cells.name, found, tw_view_id(build->view, first + (tw_node)row));
}

static tw_status check_filled(tw_build *build, const tw_attribute *attribute, const node_source *source)
{
    for (size_t c = 0; c < attribute->count; c++) {
        const tw_value *column = &attribute->columns[c];
        if (has_blanks(column) && source->with_blanks != NULL) {
            tw_value unused = {0};
            const tw_status status =
                read_column(build->scope, build->view, source->with_blanks, source->mode, false, &unused);
            TW_CHECK(status == TW_BAD_INPUT ? tw_point_at(column->expr->span, build->err) : status);
        }
        for (size_t row = 0; row < column->count; row++) {
            if (tw_cell_is_missing(&column->cells, row)) {
                return refuse_cell(build, column, attribute->nodes.first, row);
            }
        }
    }
    return TW_OK;
}

/* `named` ends as the part of it that R names the result after. */
static tw_status evaluate(tw_build *build, tw_value *network, const tw_expr **named, bool *is_body,
                          tw_value *out)
{
    enum { MOST_STEPS = 10 };
    tw_scope scope = *build->scope;
    scope.lookup = look_up_attribute;
    scope.context = network;
    TW_CHECK(tw_evaluate(&scope, *named, out));
    for (int step = 0; step < MOST_STEPS && (out->kind == TW_VALUE_FUNCTION ||
                                             (out->kind == TW_VALUE_FORMULA && out->expr->count == 1));
         step++) {
        const tw_value given = *out;
        *is_body = given.kind == TW_VALUE_FUNCTION;
        *named = &given.expr->operands[given.expr->count - 1];
        TW_CHECK(*is_body ? tw_call_function(&scope, &given, network, 1, out)
                          : tw_evaluate(&scope, *named, out));
    }
    build->scope->cells = scope.cells;
    return TW_OK;
}

tw_status tw_evaluate_on_nodes(tw_build *build, const tw_expr *expr, tw_mode mode, tw_value *out)
{
    tw_value network = {0};
    TW_CHECK(tw_network_value(build, mode, &network));
    return evaluate(build, &network, &expr, &(bool){false}, out);
}

/* The parts of a joint model must number a factor's levels alike. */
static tw_status check_shared_levels(tw_build *build, const char *name, const tw_value *value)
{
    if (value->categories == NULL || !value->categories->found || build->view->part == NULL) {
        return TW_OK;
    }
    tw_text joined = {.arena = build->arena};
    const char *listed = NULL;
    tw_levels lists = {0};
    for (size_t level = 0; level < value->categories->count; level++) {
        tw_text_printf(&joined, "%s\n", value->categories->labels[level]);
    }
    TW_CHECK(tw_text_finish(&joined, &listed));
    TW_CHECK(tw_build_levels(build, tw_words(build, "factor %s", name),
                             &(tw_column){.type = TW_TEXT, .texts = &listed}, 1, &lists,
                             &(const size_t *){NULL}));
    return lists.count == 1
               ? TW_OK
               : tw_fail_at(value->expr->span, build->err,
                            "%s: This factor does not have the same levels in every network. List them, as "
                            "in factor(x, levels=c('a', 'b')), or use the attribute as it is.",
                            build->call->text);
}

static tw_status compute(tw_build *build, const tw_expr *side, const char *name, tw_mode mode,
                         tw_attribute *out)
{
    enum { LONGEST_BODY = 80 }; /* in a name, as in ergm */
    tw_value network = {0};
    tw_value value = {0};
    bool is_body = false;
    TW_CHECK(tw_network_value(build, mode, &network));
    TW_CHECK(evaluate(build, &network, &side, &is_body, &value));
    *out = (tw_attribute){.name = value.title != NULL ? value.title : name,
                          .nodes = tw_mode_nodes(build->frame, mode)};
    if (out->name == NULL) {
        TW_CHECK(tw_expr_name(build->arena, side, &name));
        out->name = is_body
                        ? tw_words(build, "%.*s", (int)(tw_skip_characters(name, LONGEST_BODY) - name), name)
                        : name;
    }
    TW_CHECK(check_shared_levels(build, out->name, &value));
    TW_CHECK(split_columns(build, &value, out));
    return check_filled(build, out, (const node_source *)network.network);
}

static tw_status read_side(tw_build *build, const tw_expr *side, tw_mode mode, tw_attribute *out)
{
    if (side->kind == TW_EXPR_STRING) {
        tw_value names = {0};
        TW_CHECK(tw_evaluate(build->scope, side, &names));
        return read_named(build, &names, mode, out);
    }
    return compute(build, side, NULL, mode, out);
}

static tw_status read_attribute(tw_build *build, const char *argument, const tw_expr *expr, tw_mode mode,
                                tw_attribute *out);

/* The column with the `count` rarest of its values replaced by one. */
static tw_status collapse(tw_build *build, size_t count, tw_value into, tw_value *column)
{
    tw_levels levels = {0};
    const size_t *sizes = NULL;
    bool *rare = NULL;
    tw_value parts[2] = {*column, into};
    tw_type type = TW_TEXT;
    const char *key = tw_words(build, "rare %zu", column->expr->span.start);
    TW_CHECK(tw_build_levels(build, key, &column->cells, column->count, &levels, &sizes));
    TW_CHECK(tw_build_require_settled(build));
    TW_CHECK(tw_extreme_levels(build->arena, sizes, levels.count, count, false, &rare));
    const char *name = column->cells.name;
    TW_CHECK(tw_value_unify(build->scope, parts, 2, &type));
    TW_CHECK(tw_value_new(build->scope, parts[0].expr, type, column->count, column));
    column->cells.name = name;
    column->expr = parts[0].expr;
    for (size_t row = 0; row < column->count; row++) {
        tw_value_copy_cell(column, row, &parts[rare[levels.codes[row]]], row);
    }
    return TW_OK;
}

/* COLLAPSE_SMALLEST(object, n, into), whose object may have come through a pipe. */
static tw_status read_collapsed(tw_build *build, const char *argument, const tw_expr *call,
                                const tw_expr *piped, tw_mode mode, tw_attribute *out)
{
    static const char *const parameters[] = {"object", "n", "into"};
    const tw_expr *given[TW_COUNT(parameters)] = {piped};
    const size_t skipped = piped != NULL;
    tw_value values[2] = {0};
    TW_CHECK(tw_expr_match(call, parameters + skipped, TW_COUNT(parameters) - skipped, given + skipped,
                           build->err));
    for (size_t k = 0; k < 2 && given[k + 1] != NULL; k++) {
        TW_CHECK(tw_evaluate(build->scope, given[k + 1], &values[k]));
    }
    const double count =
        tw_value_is_numeric(&values[0]) && values[0].count == 1 ? values[0].cells.numbers[0] : NAN;
    if (given[0] == NULL || !(count >= 1 && count <= INT32_MAX) || count != floor(count) ||
        values[1].kind != TW_VALUE_VECTOR || values[1].count != 1 || has_blanks(&values[1])) {
        return tw_refuse(build, argument, "Write it as in COLLAPSE_SMALLEST('Race', 3, 'other').");
    }
    TW_CHECK(read_attribute(build, argument, given[0], mode, out));
    return out->count == 1 ? collapse(build, (size_t)count, values[1], out->columns)
                           : tw_refuse(build, argument, "COLLAPSE_SMALLEST takes one attribute.");
}

static tw_status read_attribute(tw_build *build, const char *argument, const tw_expr *expr, tw_mode mode,
                                tw_attribute *out)
{
    const bool piped = tw_expr_is(expr, TW_EXPR_INFIX, "%>%");
    if (tw_expr_is(piped ? &expr->operands[1] : expr, TW_EXPR_CALL, "COLLAPSE_SMALLEST")) {
        return read_collapsed(build, argument, piped ? &expr->operands[1] : expr,
                              piped ? expr->operands : NULL, mode, out);
    }
    if (tw_expr_is(expr, TW_EXPR_CALL, "I") || tw_expr_is(expr, TW_EXPR_CALL, "structure")) {
        return compute(build, expr, "", mode, out);
    }
    tw_value value = {0};
    TW_CHECK(tw_evaluate(build->scope, expr, &value));
    if (tw_value_is_text(&value)) {
        return read_named(build, &value, mode, out);
    }
    if (value.kind == TW_VALUE_FUNCTION) {
        return compute(build, expr, NULL, mode, out);
    }
    const tw_expr *sides = value.expr->operands;
    if (value.kind == TW_VALUE_FORMULA && value.expr->count == 1) {
        return read_side(build, &sides[0], mode, out);
    }
    if (value.kind == TW_VALUE_FORMULA && sides[0].kind == TW_EXPR_STRING) {
        return compute(build, &sides[1], sides[0].text, mode, out);
    }
    return tw_refuse(build, argument,
                     "'%s' must be the name of an attribute, in quotes, or a formula such as ~log(income).",
                     argument);
}

tw_status tw_attribute_of_side(tw_build *build, const char *argument, const tw_expr *side, tw_mode mode,
                               tw_attribute *out)
{
    return tw_expr_is(tw_expr_is(side, TW_EXPR_INFIX, "%>%") ? &side->operands[1] : side, TW_EXPR_CALL,
                      "COLLAPSE_SMALLEST")
               ? read_attribute(build, argument, side, mode, out)
               : read_side(build, side, mode, out);
}

tw_status tw_arg_attribute(tw_build *build, const char *argument, tw_mode mode, tw_attribute *out)
{
    const tw_expr *expr = NULL;
    TW_CHECK(tw_arg_expr(build, argument, &expr));
    return read_attribute(build, argument, expr, mode, out);
}

tw_status tw_attribute_quantity(tw_build *build, const tw_attribute *attribute, size_t column,
                                const double **out)
{
    const tw_value *cells = &attribute->columns[column];
    double *values = NULL;
    if (tw_value_is_text(cells)) {
        size_t row = 0;
        for (double number = 0;
             row + 1 < cells->count && tw_parse_number(cells->cells.texts[row], &number);) {
            row++;
        }
        return tw_fail_at(
            cells->expr->span, build->err,
            "%s needs numbers, but %.200s holds text such as '%.80s'. For categories, see nodefactor "
            "and nodematch.",
            build->call->text, cells->cells.name, cells->count > 0 ? cells->cells.texts[row] : "");
    }
    TW_CHECK(TW_NEW(build->arena, values, (size_t)build->frame.size));
    for (size_t row = 0; row < cells->count; row++) {
        if (!isfinite(cells->cells.numbers[row])) {
            return refuse_cell(build, cells, attribute->nodes.first, row);
        }
        values[(size_t)attribute->nodes.first + row] = cells->cells.numbers[row] + 0.0; /* never -0 */
    }
    *out = values;
    return tw_add_key(build, values, true);
}

tw_status tw_arg_quantity(tw_build *build, tw_mode mode, const char **name, const double **out)
{
    tw_attribute attribute = {0};
    TW_CHECK(tw_arg_attribute(build, "attr", mode, &attribute));
    if (attribute.count != 1) {
        return tw_refuse(build, "attr", "Give one attribute, not %zu.", attribute.count);
    }
    *name = attribute.name;
    return tw_attribute_quantity(build, &attribute, 0, out);
}
