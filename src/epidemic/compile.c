/* Resolves the names in a rule's expressions, and finds what each part of them depends on. */
#include <string.h>
#include <strings.h>

#include "epidemic/build.h"

/* After derived names are written out. */
enum { MOST_NODES = 10000 };

static const char PARTNER[] = "partner.";

typedef struct {
    tw_epi_builder *builder;
    tw_epi_formula *formula;
    tw_epi_setup setup;
    size_t nodes;
    int depth;
    bool of_partner; /* within a derived name of the partner's */
} compiler;

/* A bit for each input. */
typedef uint64_t reading;

static tw_status resolve(compiler *self, const tw_expr *written, tw_expr *out, reading *reads);

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (strcmp(name, names[k]) == 0) {
            return true;
        }
    }
    return false;
}

static tw_status add_part(compiler *self, tw_epi_parts *parts, const tw_expr *expr)
{
    TW_CHECK(TW_RESERVE(self->builder->arena, parts->items, parts->capacity, parts->count + 1));
    parts->items[parts->count++] = expr;
    return TW_OK;
}

static tw_status use_input(compiler *self, int variable, bool of_partner, tw_expr *name, reading *reads)
{
    tw_epi_formula *formula = self->formula;
    tw_error *err = self->builder->err;
    const tw_epi_variable *held = variable != TW_EPI_TIME ? &self->builder->model->variables[variable] : NULL;
    if (held != NULL && self->setup.subject == TW_OF_NO_ONE) {
        return tw_fail_at(name->span, err, "Only parameters, counts and time can be used here.");
    }
    if (of_partner && self->setup.subject != TW_OF_COUPLE) {
        return tw_fail_at(name->span, err, "Only a transmission has a partner.");
    }
    size_t i = 0;
    while (i < formula->input_count &&
           (formula->inputs[i].variable != variable || formula->inputs[i].of_partner != of_partner)) {
        i++;
    }
    if (i == TW_MOST_INPUTS) {
        return tw_fail_at(name->span, err, "A rule can read at most %d variables.", TW_MOST_INPUTS);
    }
    tw_epi_input *input = &formula->inputs[i];
    if (i == formula->input_count) {
        formula->input_count++;
        *input = (tw_epi_input){.variable = variable,
                                .of_partner = of_partner,
                                .is_clock = held == NULL || held->role == TW_EPI_CLOCK};
        /* The space keeps it apart from the names of parameters and counts. */
        TW_CHECK(tw_printf(self->builder->arena, &input->name, "input %zu", i));
    }
    name->text = input->name;
    *reads = (reading)1 << i;
    return TW_OK;
}

/* YAML, and so a dict or a list, spells its logical values in lower case. */
static tw_status parse(const tw_epi_builder *builder, const char *text, const tw_expr **out)
{
    const char *spelt = strcasecmp(text, "true") == 0    ? "TRUE"
                        : strcasecmp(text, "false") == 0 ? "FALSE"
                                                         : text;
    return tw_expr_parse(builder->arena, spelt, out, builder->err);
}

static tw_status write_out(compiler *self, size_t number, bool of_partner, tw_expr *name, reading *reads)
{
    tw_epi_builder *builder = self->builder;
    const tw_expr *definition = NULL;
    const compiler outer = *self;
    const char *label = name->label;
    TW_CHECK(parse(builder, builder->disease->derived.parts[number].text, &definition));
    self->setup.usable = number;
    self->of_partner = of_partner;
    TW_CHECK(resolve(self, definition, name, reads));
    name->label = label;
    self->setup = outer.setup;
    self->of_partner = outer.of_partner;
    return TW_OK;
}

/* Something of a person's: a derived name, the time in the rule's state, or a variable. */
static tw_status resolve_personal(compiler *self, const char *text, bool of_partner, tw_expr *name,
                                  reading *reads, bool *found)
{
    tw_epi_builder *builder = self->builder;
    const tw_clause *derived = &builder->disease->derived;
    *found = true;
    for (size_t d = 0; d < derived->count; d++) {
        if (strcmp(derived->parts[d].name, text) != 0) {
            continue;
        }
        if (d >= self->setup.usable) {
            return tw_fail_at(name->span, builder->err, "A derived name can use only those above it.");
        }
        if (derived->parts[d].text != NULL) {
            return write_out(self, d, of_partner, name, reads);
        }
    }
    int variable = self->setup.variable + 1;
    if (self->setup.variable < 0 || strcmp(text, "duration") != 0) {
        TW_CHECK(tw_epi_find_variable(builder, text, &variable));
    }
    *found = variable >= 0;
    return *found ? use_input(self, variable, of_partner, name, reads) : TW_OK;
}

/* Whether it is a parameter or a count. */
static bool resolve_shared(compiler *self, const char *text)
{
    tw_epi_builder *builder = self->builder;
    for (size_t p = 0; p < builder->disease->parameter_count; p++) {
        if (strcmp(builder->disease->parameters[p].name, text) == 0) {
            self->formula->reads_parameter[p] = builder->parameter_used[p] = true;
            return true;
        }
    }
    for (size_t c = 0; c < builder->model->count_count; c++) {
        if (strcmp(builder->model->counts[c].name, text) == 0) {
            self->formula->reads_counts = true;
            return true;
        }
    }
    return false;
}

static tw_status refuse_name(const compiler *self, const tw_expr *name, const char *text)
{
    const tw_epi_builder *builder = self->builder;
    const tw_disease *disease = builder->disease;
    tw_nearest nearest = {.typed = text};
    tw_nearest_offer(&nearest, "time");
    tw_nearest_offer(&nearest, self->setup.variable >= 0 ? "duration" : "time");
    for (size_t p = 0; p < disease->parameter_count; p++) {
        tw_nearest_offer(&nearest, disease->parameters[p].name);
    }
    for (size_t d = 0; d < disease->derived.count; d++) {
        tw_nearest_offer(&nearest, disease->derived.parts[d].name);
    }
    for (size_t c = 0; c < builder->model->count_count; c++) {
        tw_nearest_offer(&nearest, builder->model->counts[c].name);
    }
    tw_epi_offer_variables(builder, &nearest);
    tw_error_set(builder->err, "There is no parameter, variable, attribute or count '%.80s'.", text);
    if (!tw_suggest(builder->err, &nearest)) {
        tw_error_append(builder->err, " If it is a state or other text, put it in quotes.");
    }
    return tw_point_at(name->span, builder->err);
}

static tw_status resolve_name(compiler *self, tw_expr *name, reading *reads)
{
    static const char *const RESERVED[] = {"TRUE", "FALSE", "NA", "NaN", "Inf", "NULL"};
    static const char *const CONSTANTS[] = {"T", "F", "pi"};
    const char *text = name->text;
    if (is_among(text, RESERVED, TW_COUNT(RESERVED)) || resolve_shared(self, text)) {
        return TW_OK;
    }
    if (strcmp(text, "time") == 0) {
        return use_input(self, TW_EPI_TIME, false, name, reads);
    }
    bool found = false;
    TW_CHECK(resolve_personal(self, text, self->of_partner, name, reads, &found));
    if (!found && strncmp(text, PARTNER, strlen(PARTNER)) == 0 && !self->of_partner) {
        text += strlen(PARTNER);
        TW_CHECK(resolve_personal(self, text, true, name, reads, &found));
    }
    return found || is_among(name->text, CONSTANTS, TW_COUNT(CONSTANTS)) ? TW_OK
                                                                         : refuse_name(self, name, text);
}

/* Whether the operand is taken whole, not item by item. */
static bool takes_whole(const tw_expr *expr, size_t operand)
{
    static const char *const ITEMWISE[] = {"abs",   "sign",  "sqrt",    "exp",    "log",        "log2",
                                           "log10", "log1p", "floor",   "trunc",  "round",      "pmin",
                                           "pmax",  "is.na", "ceiling", "ifelse", "as.numeric", "as.integer"};
    if (expr->kind == TW_EXPR_CALL) {
        return !is_among(expr->text, ITEMWISE, TW_COUNT(ITEMWISE));
    }
    return (expr->kind == TW_EXPR_INDEX && operand == 0) || tw_expr_is(expr, TW_EXPR_INFIX, ":") ||
           tw_expr_is(expr, TW_EXPR_INFIX, "%>%") ||
           (tw_expr_is(expr, TW_EXPR_INFIX, "%in%") && operand == 1);
}

/* Files a part that stands in an expression which reads `around`. */
static tw_status file_part(compiler *self, const tw_expr *part, reading reads, reading around)
{
    if (reads == 0) {
        return part->kind == TW_EXPR_NUMBER ? TW_OK : add_part(self, &self->formula->singles, part);
    }
    tw_epi_input *input = &self->formula->inputs[__builtin_ctzll(reads)];
    const bool alone = (reads & (reads - 1)) == 0;
    return alone && reads != around && input->is_clock ? add_part(self, &input->parts, part) : TW_OK;
}

static tw_status check_labels(compiler *self, const tw_epi_variable *variable, const tw_expr *expr)
{
    if (expr->kind == TW_EXPR_STRING && tw_epi_find_level(variable, expr->text) < 0) {
        tw_nearest nearest = {.typed = expr->text};
        for (size_t level = 0; level < variable->levels.count; level++) {
            tw_nearest_offer(&nearest, variable->levels.labels[level]);
        }
        tw_error_set(self->builder->err, "%s is never '%.80s'.", variable->name, expr->text);
        tw_suggest(self->builder->err, &nearest);
        return tw_point_at(expr->span, self->builder->err);
    }
    for (size_t k = 0; tw_expr_is(expr, TW_EXPR_CALL, "c") && k < expr->count; k++) {
        TW_CHECK(check_labels(self, variable, &expr->operands[k]));
    }
    return TW_OK;
}

/* A misspelt state would otherwise just never match. */
static tw_status check_comparison(compiler *self, const tw_expr *expr, const reading *reads)
{
    static const char *const MATCHES[] = {"==", "!=", "%in%"};
    if (expr->kind != TW_EXPR_INFIX || !is_among(expr->text, MATCHES, TW_COUNT(MATCHES))) {
        return TW_OK;
    }
    for (size_t side = 0; side < 2 && side < expr->count; side++) {
        if (expr->operands[side].kind == TW_EXPR_NAME && reads[side] != 0) {
            const int variable = self->formula->inputs[__builtin_ctzll(reads[side])].variable;
            const tw_epi_variable *variables = self->builder->model->variables;
            if (variable != TW_EPI_TIME && variables[variable].levels.count > 0) {
                TW_CHECK(check_labels(self, &variables[variable], &expr->operands[1 - side]));
            }
        }
    }
    return TW_OK;
}

static tw_status resolve_operands(compiler *self, const tw_expr *written, tw_expr *out, reading *reads)
{
    reading *each = NULL;
    TW_CHECK(TW_NEW(self->builder->arena, out->operands, written->count));
    TW_CHECK(TW_NEW(self->builder->arena, each, written->count));
    for (size_t k = 0; k < written->count; k++) {
        TW_CHECK(resolve(self, &written->operands[k], &out->operands[k], &each[k]));
        *reads |= each[k];
    }
    for (size_t k = 0; self->setup.subject != TW_OF_NO_ONE && *reads != 0 && k < written->count; k++) {
        if (!takes_whole(out, k)) {
            TW_CHECK(file_part(self, &out->operands[k], each[k], *reads));
        } else if (each[k] != 0) {
            return tw_fail_at(out->span, self->builder->err,
                              "A rule is about one person at a time, so this cannot take a variable or the "
                              "time. For the smaller or larger of two values, use pmin or pmax.");
        }
    }
    return check_comparison(self, out, each);
}

static tw_status resolve(compiler *self, const tw_expr *written, tw_expr *out, reading *reads)
{
    *out = *written;
    *reads = 0;
    if (++self->nodes > MOST_NODES || ++self->depth > 2 * TW_DEEPEST_EXPRESSION) {
        return tw_fail_at(
            written->span, self->builder->err,
            "With its derived names written out, this is over the limit of %d parts or %d levels.",
            MOST_NODES, 2 * TW_DEEPEST_EXPRESSION);
    }
    TW_CHECK(written->kind == TW_EXPR_NAME ? resolve_name(self, out, reads)
                                           : resolve_operands(self, written, out, reads));
    self->depth--;
    return TW_OK;
}

static tw_status compile_one(compiler *self, const char *text, const tw_expr **out)
{
    const tw_expr *written = NULL;
    tw_expr *resolved = NULL;
    reading reads = 0;
    TW_CHECK(parse(self->builder, text, &written));
    TW_CHECK(TW_NEW(self->builder->arena, resolved, 1));
    TW_CHECK(resolve(self, written, resolved, &reads));
    *out = resolved;
    return file_part(self, resolved, reads, 0);
}

tw_status tw_epi_compile(tw_epi_builder *builder, const tw_clause *clauses, size_t count, tw_epi_setup setup,
                         tw_epi_formula *out)
{
    compiler self = {.builder = builder, .formula = out, .setup = setup};
    *out = (tw_epi_formula){.count = count};
    TW_CHECK(TW_NEW(builder->arena, out->expressions, count));
    TW_CHECK(TW_NEW(builder->arena, out->lines, count));
    TW_CHECK(TW_NEW(builder->arena, out->inputs, TW_MOST_INPUTS));
    TW_CHECK(TW_NEW(builder->arena, out->reads_parameter, builder->disease->parameter_count));
    for (size_t k = 0; k < count; k++) {
        out->lines[k] = clauses[k].line;
        const tw_status status =
            clauses[k].text != NULL ? compile_one(&self, clauses[k].text, &out->expressions[k]) : TW_OK;
        if (status == TW_BAD_INPUT) {
            tw_epi_blame(builder->disease, clauses[k].line, builder->err);
        }
        TW_CHECK(status);
    }
    return TW_OK;
}
