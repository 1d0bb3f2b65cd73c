/* Terms on the projection of a two-mode network, in which a pair of one mode has the value of the number of
 * partners that it shares. Each is a sum over pairs: a dyad-independent gain times a function of that value.
 */
#include <alloca.h>

#include "ergm/terms/matching.h"
#include "ergm/terms/operator.h"

typedef struct {
    tw_node first;       /* of the mode */
    tw_term pairs;       /* dyad-independent, on the mode's nodes; no `change` if every pair counts once */
    const double *steps; /* what a pair gains from each value, for each statistic or, with `pairs`, for all */
} projection;

TW_VECTORISED static void projection_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const projection *self = term->self;
    const tw_node node = self->first == 0 ? toggle->i : toggle->j;
    const tw_neighbours *members = tw_net_neighbours(toggle->net, TW_OUT, toggle->i ^ toggle->j ^ node);
    double *own = alloca(term->count * sizeof *own);
    memset(gain, 0, term->count * sizeof *gain);
    for (const tw_node *other = members->nodes; other < members->nodes + members->count; other++) {
        if (*other == node) {
            continue;
        }
        const size_t value =
            (size_t)(tw_net_count_common(toggle->net, TW_OUT, node, TW_OUT, *other) - toggle->present);
        const bool weighted = self->pairs.change != NULL;
        if (weighted) {
            self->pairs.change(&self->pairs, &(tw_toggle){.i = node - self->first, .j = *other - self->first},
                               own);
        }
        for (size_t s = 0; s < term->count; s++) {
            gain[s] += weighted ? own[s] * self->steps[value] : self->steps[value * term->count + s];
        }
    }
}

enum { POWER, NONZERO, AT_LEAST, AT_MOST, GREATER, SMALLER, EQUAL, INTERVAL };

/* A statistic that raises values to a power, or counts those in a range. */
typedef struct {
    double power; /* 0 for a range */
    double low, high;
    bool open[2];
} valued;

static double weight_of(const valued *self, double value)
{
    if (self->power != 0) {
        return pow(value, self->power);
    }
    return (self->open[0] ? value > self->low : value >= self->low) &&
           (self->open[1] ? value < self->high : value <= self->high);
}

static tw_status read_openness(tw_build *build, bool open[2])
{
    tw_value value = {0};
    TW_CHECK(tw_arg_value(build, "open", &value));
    const char *text = tw_value_is_text(&value) && value.count == 1 ? value.cells.texts[0] : NULL;
    if (text != NULL && strlen(text) == 2 && strchr("([", text[0]) != NULL && strchr(")]", text[1]) != NULL) {
        open[0] = text[0] == '(';
        open[1] = text[1] == ')';
        return TW_OK;
    }
    if (!tw_value_is_logical(&value) || value.count < 1 || value.count > 2) {
        return tw_refuse(build, "open", "'open' must be TRUE or FALSE for each end, or text such as '[)'.");
    }
    open[0] = value.cells.numbers[0] != 0;
    open[1] = value.cells.numbers[value.count - 1] != 0;
    return TW_OK;
}

/* The statistic for one value of the term's first argument, and one of its second. */
static tw_status read_valued(tw_build *build, double first, double second, valued *out, const char **name)
{
    const int variant = build->type->variant;
    const tw_digits digits[] = {tw_expr_number_name(first), tw_expr_number_name(second)};
    *out = (valued){.low = -INFINITY, .high = INFINITY, .open = {variant == GREATER, variant == SMALLER}};
    *name = tw_words(build, "%s.%s", build->type->name, digits[0].text);
    switch (variant) {
    case POWER:
        out->power = first;
        *name = tw_words(build, "sum%s", first != 1 ? digits[0].text : "");
        return first > 0 && isfinite(first) ? TW_OK : tw_refuse(build, "pow", "'pow' must be positive.");
    case NONZERO:
        out->low = 1;
        *name = "nonzero";
        return TW_OK;
    case EQUAL:
        *out = (valued){.low = first - second, .high = first + second};
        *name = tw_words(build, "%s.pm.%s", *name, digits[1].text);
        return TW_OK;
    case INTERVAL:
        *out = (valued){.low = first, .high = second};
        TW_CHECK(read_openness(build, out->open));
        *name = tw_words(build, "ininterval%c%s,%s%c", "[("[out->open[0]], digits[0].text, digits[1].text,
                         "])"[out->open[1]]);
        return TW_OK;
    default:
        *(variant == AT_LEAST || variant == GREATER ? &out->low : &out->high) = first;
        return TW_OK;
    }
}

/* `largest` is the most that a value can be. */
static tw_status setup_valued(tw_build *build, size_t largest, projection *self)
{
    static const double none = 0;
    tw_counts given[2] = {{&none, 1}, {&none, 1}};
    double *steps = NULL;
    for (size_t a = 0; a < 2 && a < tw_term_type_argument_count(build->type); a++) {
        TW_CHECK(tw_arg_numbers(build, build->type->args[a].name, true, &given[a]));
    }
    const size_t count = given[0].count > given[1].count ? given[0].count : given[1].count;
    const double pairs = tw_pairs_of(build->frame.size);
    TW_CHECK(TW_NEW(build->arena, steps, largest * count));
    for (size_t s = 0; s < count; s++) {
        valued shape = {0};
        tw_statistic statistic = {0};
        TW_CHECK(read_valued(build, given[0].items[s % given[0].count], given[1].items[s % given[1].count],
                             &shape, &statistic.name));
        statistic.meaning = shape.power != 0 ? tw_words(build, "each pair's value to the power %s, summed",
                                                        tw_number_name(shape.power).text)
                                             : tw_words(build, "pairs with a value in %c%s, %s%c",
                                                        "[("[shape.open[0]], tw_number_name(shape.low).text,
                                                        tw_number_name(shape.high).text, "])"[shape.open[1]]);
        statistic.empty = pairs * weight_of(&shape, 0);
        statistic.highest = pairs * (shape.power != 0 ? weight_of(&shape, (double)largest) : 1);
        TW_CHECK(tw_add_statistic(build, statistic));
        for (size_t value = 0; value < largest; value++) {
            steps[value * count + s] =
                weight_of(&shape, (double)value + 1) - weight_of(&shape, (double)value);
        }
    }
    self->steps = steps;
    return TW_OK;
}

#define THRESHOLD(term, kind)                                                                                \
    {                                                                                                        \
        term, .args = (const tw_arg[]){{"threshold", "0", NULL}, {0}}, .networks = TW_UNDIRECTED,            \
              .variant = (kind)                                                                              \
    }

static const tw_term_type valued_types[] = {
    {"sum", .args = (const tw_arg[]){{"pow", "1", NULL}, {0}}, .networks = TW_UNDIRECTED, .variant = POWER},
    {"nonzero", .networks = TW_UNDIRECTED, .variant = NONZERO},
    {"edges", .networks = TW_UNDIRECTED, .variant = NONZERO},
    THRESHOLD("atleast", AT_LEAST),
    THRESHOLD("atmost", AT_MOST),
    THRESHOLD("greaterthan", GREATER),
    THRESHOLD("smallerthan", SMALLER),
    {"equalto", .args = (const tw_arg[]){{"value", "0", NULL}, {"tolerance", "0", NULL}, {0}},
     .networks = TW_UNDIRECTED, .variant = EQUAL},
    {"ininterval",
     .args = (const tw_arg[]){{"lower", "-Inf", NULL}, {"upper", "Inf", NULL}, {"open", "TRUE", NULL}, {0}},
     .networks = TW_UNDIRECTED, .variant = INTERVAL},
};

/* Copies the call without its argument `form`. */
static tw_status take_form(tw_build *build, const tw_expr *call, tw_expr *rest, bool *nonzero)
{
    *rest = *call;
    rest->count = 0;
    TW_CHECK(TW_NEW(build->arena, rest->operands, call->count));
    for (size_t k = 0; k < call->count; k++) {
        const tw_expr *argument = &call->operands[k];
        if (argument->label == NULL || strcmp(argument->label, "form") != 0) {
            rest->operands[rest->count++] = *argument;
            continue;
        }
        *nonzero = tw_expr_is(argument, TW_EXPR_STRING, "nonzero");
        if (!*nonzero && !tw_expr_is(argument, TW_EXPR_STRING, "sum")) {
            return tw_fail_at(argument->span, build->err, "%s: 'form' must be 'sum' or 'nonzero'.",
                              call->text);
        }
    }
    return TW_OK;
}

static tw_status refuse_term(tw_build *build, const tw_expr *expr)
{
    return tw_fail_at(expr->span, build->err,
                      "%s takes a sum of sum, nonzero, atleast, atmost, greaterthan, smallerthan, equalto, "
                      "ininterval, and dyad-independent terms such as nodematch.",
                      build->call->text);
}

/* A dyad-independent term of binary networks, with each pair weighted by its value or by whether it has one.
 */
static tw_status setup_weighted(tw_build *build, const tw_view *view, const tw_expr *call, projection *self,
                                tw_term *term)
{
    const size_t largest = (size_t)(build->frame.size - view->frame.size);
    const tw_term_type *type = tw_term_type_find(call->text, build->err);
    tw_expr rest = {0};
    tw_terms inner = {0};
    bool nonzero = false;
    TW_CHECK(type != NULL && type->setup != NULL ? TW_OK : refuse_term(build, call));
    TW_CHECK(take_form(build, call, &rest, &nonzero));
    TW_CHECK(tw_build_terms(build->scope, view, &rest, &inner));
    TW_CHECK(inner.items[0].reach == TW_READS_NO_TIES ? TW_OK : refuse_term(build, call));
    *term = self->pairs = inner.items[0];
    double *steps = NULL;
    TW_CHECK(TW_NEW(build->arena, steps, largest));
    for (size_t value = 0; value < largest; value++) {
        steps[value] = value == 0 || !nonzero;
    }
    self->steps = steps;
    /* The form follows the term's name, which absdiffcat shortens and nodemix does not use. */
    const char *stem = strcmp(type->name, "absdiffcat") == 0 ? "absdiff" : type->name;
    for (size_t s = 0; s < term->count; s++) {
        if (strncmp(term->names[s], stem, strlen(stem)) == 0) {
            term->names[s] =
                tw_words(build, "%s.%s%s", stem, nonzero ? "nonzero" : "sum", term->names[s] + strlen(stem));
        }
        term->meanings[s] =
            nonzero ? term->meanings[s] : tw_words(build, "%s, each by its value", term->meanings[s]);
    }
    return TW_OK;
}

static tw_status add_projected(tw_build *build, const tw_view *view, bool second, const tw_expr *expr,
                               tw_terms *out)
{
    if (expr->kind == TW_EXPR_PARENTHESES || tw_expr_is(expr, TW_EXPR_INFIX, "+")) {
        for (size_t k = 0; k < expr->count; k++) {
            TW_CHECK(add_projected(build, view, second, &expr->operands[k], out));
        }
        return TW_OK;
    }
    TW_CHECK(expr->kind == TW_EXPR_NAME || expr->kind == TW_EXPR_CALL ? TW_OK : refuse_term(build, expr));
    projection *self = NULL;
    tw_term term = {0};
    TW_CHECK(TW_NEW(build->arena, self, 1));
    self->first = second ? build->frame.first_mode : 0;
    const tw_term_type *type = valued_types;
    while (type < valued_types + TW_COUNT(valued_types) && strcmp(type->name, expr->text) != 0) {
        type++;
    }
    if (type < valued_types + TW_COUNT(valued_types)) {
        tw_build inner;
        TW_CHECK(tw_build_open(build->scope, view, type, expr, &term, &inner));
        const tw_status status = setup_valued(&inner, (size_t)(build->frame.size - view->frame.size), self);
        TW_CHECK(inner.out_of_memory ? TW_NO_MEMORY : status);
    } else {
        TW_CHECK(setup_weighted(build, view, expr, self, &term));
    }
    term.change = projection_change;
    term.self = self;
    term.reach = TW_READS_ANYTHING;
    term.reads_pairs |= term.key_count > 0;
    term.key_count = 0;
    TW_CHECK(tw_operator_reword(
        build, second ? "Proj2" : "Proj1", "",
        second ? ", where pairs of second-mode nodes have the value of their shared partners"
               : ", where pairs of first-mode nodes have the value of their shared partners",
        &term));
    return tw_terms_add(build->scope, build->call, &term, out);
}

static tw_status expand_projection(tw_build *build, tw_terms *out)
{
    const tw_expr *formula = tw_expr_bare(tw_arg_given(build, "formula"));
    double mode = build->type->variant;
    TW_CHECK(mode == 0 ? tw_arg_number(build, "mode", 1, 2, &mode) : TW_OK);
    if (mode != floor(mode) || !tw_expr_is(formula, TW_EXPR_PREFIX, "~")) {
        return tw_refuse(build, NULL, "Write it as in %s.", build->type->example);
    }
    tw_data *data = NULL;
    tw_network *network = NULL;
    TW_CHECK(TW_NEW(build->arena, data, 1));
    TW_CHECK(TW_NEW(build->arena, network, 1));
    *data = mode == 1 ? *build->view->data : (tw_data){.nodes = build->view->network->second_mode};
    *network = *build->view->network;
    network->frame = (tw_frame){.size = (tw_node)data->nodes->rows};
    network->second_mode = NULL;
    tw_view view = *build->view;
    view.data = data;
    view.network = network;
    view.frame = network->frame;
    view.ties.count = view.missing.count = 0;
    return add_projected(build, &view, mode == 2, &formula->operands[0], out);
}

#define VALUED                                                                                               \
    {                                                                                                        \
        "formula", NULL,                                                                                     \
            "After a `~`, terms of valued networks: `sum`, `nonzero`, `atleast`, `atmost`, `greaterthan`, "  \
            "`smallerthan`, `equalto`, `ininterval`, and the dyad-independent terms, with `form='sum'` or "  \
            "`form='nonzero'`."                                                                              \
    }

static const tw_arg project_args[] = {
    VALUED,
    {"mode", NULL, "1 or 2."},
    {0},
};
static const tw_arg mode_args[] = {
    VALUED,
    {0},
};

static const tw_term_type types[] = {
    {
        "Project",
        .doc = "Terms on the network of one mode in which a pair's value is its number of shared partners.",
        .args = project_args,
        .networks = TW_TWO_MODE,
        .expand = expand_projection,
        .example = "Project(~sum(pow=0.5), 1)",
    },
    {
        "Proj1",
        .doc = "Project onto the first mode.",
        .args = mode_args,
        .networks = TW_TWO_MODE,
        .expand = expand_projection,
        .variant = 1,
        .example = "Proj1(~nodematch('Sex', form='nonzero'))",
    },
    {
        "Proj2",
        .doc = "Project onto the second mode.",
        .args = mode_args,
        .networks = TW_TWO_MODE,
        .expand = expand_projection,
        .variant = 2,
        .example = "Proj2(~atleast(1:2))",
    },
};

const tw_term_family tw_projection_terms = {"Projections of two-mode networks", types, TW_COUNT(types)};
