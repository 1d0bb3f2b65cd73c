/* Terms of a projection that are sums over its pairs: a dyad-independent gain times a function of the value.
 */
#include <alloca.h>

#include "ergm/terms/matching.h"
#include "ergm/terms/valued.h"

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

/* Copies the call without its argument `form`, which comes after that many others. */
static tw_status take_form(tw_build *build, const tw_expr *call, size_t others, tw_expr *rest, bool *nonzero)
{
    *rest = *call;
    rest->count = 0;
    TW_CHECK(TW_NEW(build->arena, rest->operands, call->count));
    for (size_t k = 0; k < call->count; k++) {
        const tw_expr *argument = &call->operands[k];
        if (argument->label != NULL ? strcmp(argument->label, "form") != 0 : k != others) {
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

static tw_status refuse_term(const tw_scope *scope, const tw_expr *call)
{
    return tw_fail_at(call->span, scope->err,
                      "A projection takes terms of valued networks, which `tiewise terms Project` lists. For "
                      "a term of its binary network, write B(~%.80s, 'nonzero').",
                      call->text);
}

static void project(const projection *self, tw_term *term)
{
    term->change = projection_change;
    term->self = self;
    term->reach = TW_READS_ANYTHING;
    term->reads_pairs |= term->key_count > 0;
    term->key_count = 0;
}

tw_status tw_valued_pairs_weigh(tw_build *build, const tw_projection *on, bool nonzero, tw_term *term)
{
    projection *self = NULL;
    double *steps = NULL;
    TW_CHECK(TW_NEW(build->arena, self, 1));
    TW_CHECK(TW_NEW(build->arena, steps, on->largest));
    for (size_t value = 0; value < on->largest; value++) {
        steps[value] = value == 0 || !nonzero;
    }
    for (size_t s = 0; s < term->count && !nonzero; s++) {
        term->meanings[s] = tw_words(build, "%s, each by its value", term->meanings[s]);
    }
    *self = (projection){on->first, *term, steps};
    project(self, term);
    return TW_OK;
}

tw_status tw_valued_filter_new(tw_arena *arena, const tw_projection *on, const tw_term *term,
                               tw_valued_filter *out)
{
    const projection *self = term->self;
    bool *passes = NULL;
    double weight = 0;
    TW_CHECK(TW_NEW(arena, passes, on->largest + 1));
    for (size_t value = 0; value < on->largest; value++) {
        weight += self->steps[value];
        passes[value + 1] = weight != 0;
    }
    *out = (tw_valued_filter){passes, self->pairs.change != NULL ? &self->pairs : NULL};
    return TW_OK;
}

static tw_status setup_weighted(tw_build *build, const tw_projection *on)
{
    const tw_expr *call = build->call;
    const tw_term_type *type = tw_term_type_find(call->text, build->err);
    tw_term *term = build->term;
    tw_expr rest = {0};
    tw_terms inner = {0};
    bool nonzero = false;
    TW_CHECK(type != NULL && type->setup != NULL ? TW_OK : refuse_term(build->scope, call));
    TW_CHECK(take_form(build, call, tw_term_type_argument_count(type), &rest, &nonzero));
    TW_CHECK(tw_build_terms(build->scope, &on->view, &rest, &inner));
    TW_CHECK(inner.items[0].reach == TW_READS_NO_TIES ? TW_OK : refuse_term(build->scope, call));
    *term = inner.items[0];
    /* The form follows the term's name, which absdiffcat shortens and nodemix does not use. */
    const char *stem = strcmp(type->name, "absdiffcat") == 0 ? "absdiff" : type->name;
    for (size_t s = 0; s < term->count; s++) {
        if (strncmp(term->names[s], stem, strlen(stem)) == 0) {
            term->names[s] =
                tw_words(build, "%s.%s%s", stem, nonzero ? "nonzero" : "sum", term->names[s] + strlen(stem));
        }
    }
    return tw_valued_pairs_weigh(build, on, nonzero, term);
}

tw_status tw_valued_pairs_new(tw_scope *scope, const tw_projection *on, const tw_expr *call, tw_term *out)
{
    tw_build build = {.arena = scope->arena, .err = scope->err, .scope = scope, .call = call, .term = out};
    const tw_term_type *type = valued_types;
    while (type < valued_types + TW_COUNT(valued_types) && strcmp(type->name, call->text) != 0) {
        type++;
    }
    if (type == valued_types + TW_COUNT(valued_types)) {
        TW_CHECK(setup_weighted(&build, on));
    } else {
        projection *self = NULL;
        TW_CHECK(TW_NEW(scope->arena, self, 1));
        self->first = on->first;
        TW_CHECK(tw_build_open(scope, &on->view, type, call, out, &build));
        TW_CHECK(setup_valued(&build, on->largest, self));
        project(self, out);
    }
    return build.out_of_memory ? TW_NO_MEMORY : TW_OK;
}
