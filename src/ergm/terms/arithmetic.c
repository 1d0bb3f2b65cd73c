/* Operators that compute new statistics from those of other terms. */
#include "ergm/terms/derived.h"
#include "ergm/terms/geometric.h"
#include "ergm/terms/operator.h"

enum { SUM, PRODUCT, LOGARITHM, EXPONENTIAL };

/* A statistic stops here, so that differences and sums of it stay finite. */
static const double LARGEST = 1e300;

/* A function of statistics must have a value on the observed network. */
static tw_status check_observed(tw_build *build, const tw_model *submodel)
{
    const bool exponential = build->type->variant == EXPONENTIAL;
    double *observed = NULL;
    TW_CHECK(TW_NEW(build->arena, observed, submodel->count));
    TW_CHECK(tw_model_statistics(submodel, build->view->ties, NULL, observed));
    for (size_t k = 0; k < submodel->count; k++) {
        if (exponential ? observed[k] > log(LARGEST) : observed[k] < 0) {
            return tw_refuse(build, NULL, "'%.200s' is %s on this network, which is %s.", submodel->names[k],
                             tw_number_name(observed[k]).text,
                             exponential ? "too large. Scale it down with Sum()" : "negative");
        }
    }
    return TW_OK;
}

/* ergm weights that function of each count behind the term, which is no function of the term itself. */
static tw_status refuse_curved(tw_build *build, const tw_term *term)
{
    return term->curve != NULL
               ? tw_refuse(build, NULL, "%.200s is curved. In here it needs a decay and fixed=TRUE.",
                           term->source)
               : TW_OK;
}

/* Log and Exp */

typedef struct {
    size_t count;
    const double *at_zero;
} each;

static void take_logarithms(const void *context, const double *totals, double *out)
{
    const each *self = context;
    for (size_t s = 0; s < self->count; s++) {
        out[s] = totals[s] > 0 ? log(totals[s]) : self->at_zero[s];
    }
}

static void take_exponentials(const void *context, const double *totals, double *out)
{
    for (size_t s = 0; s < ((const each *)context)->count; s++) {
        out[s] = fmin(exp(totals[s]), LARGEST);
    }
}

static tw_status transform(tw_build *build, const double *at_zero, tw_term *term)
{
    const bool logarithm = build->type->variant == LOGARITHM;
    const tw_term inner = *term;
    tw_model *submodel = NULL;
    each *self = NULL;
    TW_CHECK(refuse_curved(build, term));
    TW_CHECK(tw_model_of_term(build->arena, build->view, term, &submodel));
    TW_CHECK(check_observed(build, submodel));
    TW_CHECK(TW_NEW(build->arena, self, 1));
    *self = (each){term->count, at_zero};
    TW_CHECK(TW_NEW(build->arena, term->empty, 3 * term->count));
    term->lowest = term->empty + term->count;
    term->highest = term->lowest + term->count;
    for (size_t s = 0; s < term->count; s++) {
        term->lowest[s] = logarithm ? -INFINITY : exp(inner.lowest[s]);
        term->highest[s] = logarithm ? fmax(log(inner.highest[s]), at_zero[s]) : exp(inner.highest[s]);
    }
    term->key_count = 0;
    term->degree_sum = NULL;
    term->steadier = NULL;
    term->trend = logarithm ? TW_NO_TREND : inner.trend;
    TW_CHECK(tw_function_term(build->arena, submodel, logarithm ? take_logarithms : take_exponentials, self,
                              term));
    return tw_operator_reword(build, build->type->name,
                              logarithm ? "the logarithm of (" : "the exponential of (", ")", term);
}

static tw_status expand_transform(tw_build *build, tw_terms *out)
{
    tw_terms inner = {0};
    tw_counts given = {0};
    double *at_zero = NULL;
    TW_CHECK(tw_arg_terms(build, "formula", build->view, &inner));
    TW_CHECK(build->type->variant == LOGARITHM ? tw_arg_numbers(build, "log0", false, &given) : TW_OK);
    if (given.count > 1 && given.count != inner.statistics) {
        return tw_refuse(build, "log0",
                         "'log0' has %zu values for %zu statistics. Give as many, or just one.", given.count,
                         inner.statistics);
    }
    TW_CHECK(TW_NEW(build->arena, at_zero, inner.statistics));
    for (size_t k = 0; given.count > 0 && k < inner.statistics; k++) {
        at_zero[k] = given.items[k % given.count];
    }
    for (tw_term *term = inner.items; term < inner.items + inner.count; term++) {
        TW_CHECK(transform(build, at_zero + term->first, term));
        TW_CHECK(tw_terms_add(build->scope, build->call, term, out));
    }
    return TW_OK;
}

/* Sum and Prod */

typedef struct {
    tw_terms terms; /* of all the formulas */
    tw_weight *weights;
    size_t count, capacity;
    size_t rows;     /* statistics that come out */
    tw_value *names; /* of each formula's statistics */
    size_t formulas, room;
} combination;

static tw_status add_weight(tw_build *build, combination *self, tw_weight entry)
{
    TW_CHECK(TW_RESERVE(build->arena, self->weights, self->capacity, self->count + 1));
    self->weights[self->count] = entry;
    self->count += entry.weight != 0;
    return TW_OK;
}

/* Turns the name of a preset into the row of weights that it stands for. */
static tw_status read_preset(tw_build *build, size_t width, tw_value *weights)
{
    static const char *const presets[][2] = {[SUM] = {"sum", "mean"}, [PRODUCT] = {"prod", "geomean"}};
    const char *const *names = presets[build->type->variant];
    const char *typed = weights->count == 1 && weights->cells.texts[0] != NULL ? weights->cells.texts[0] : "";
    for (int mean = 0; mean < 2 && *typed != '\0'; mean++) {
        if (strncmp(names[mean], typed, strlen(typed)) == 0) {
            TW_CHECK(tw_value_new(build->scope, build->call, TW_REAL, width, weights));
            weights->rows = 1;
            for (size_t k = 0; k < width; k++) {
                weights->cells.numbers[k] = mean ? 1 / (double)width : 1;
            }
            return TW_OK;
        }
    }
    return tw_refuse(build, "formulas", "Text before a ~ must be '%s' or '%s'.", names[0], names[1]);
}

/* For the `width` statistics from `first`. `side` is what comes before the ~, or NULL. */
static tw_status add_weights(tw_build *build, const tw_expr *side, size_t first, size_t width,
                             combination *self)
{
    double one = 1;
    tw_value weights = {TW_VALUE_VECTOR, 1, .cells = {.type = TW_REAL, .numbers = &one}};
    TW_CHECK(side != NULL ? tw_evaluate(build->scope, side, &weights) : TW_OK);
    TW_CHECK(tw_value_is_text(&weights) ? read_preset(build, width, &weights) : TW_OK);
    const size_t rows = weights.rows > 0 ? weights.rows : width;
    bool valid =
        tw_value_is_numeric(&weights) &&
        (weights.rows > 0 ? weights.count == rows * width : weights.count == 1 || weights.count == width);
    for (size_t k = 0; valid && k < weights.count; k++) {
        valid = isfinite(weights.cells.numbers[k]);
    }
    if (!valid) {
        return tw_refuse(
            build, "formulas",
            "A formula has %zu statistics, so before its ~ give one finite number, %zu of them, or "
            "a matrix with %zu columns.",
            width, width, width);
    }
    if (self->rows != 0 && self->rows != rows) {
        return tw_refuse(build, "formulas",
                         "One formula gives %zu statistics and another %zu. They must give as many.",
                         self->rows, rows);
    }
    self->rows = rows;
    for (size_t k = 0; k < (weights.rows > 0 ? weights.count : width); k++) {
        const tw_weight entry = {first + (weights.rows > 0 ? k / rows : k), k % rows,
                                 weights.cells.numbers[k % weights.count]};
        TW_CHECK(add_weight(build, self, entry));
    }
    return TW_OK;
}

/* ergm's Prod sums logarithms, whose names its `label` is given. */
static tw_status note_names(tw_build *build, size_t first, combination *self)
{
    TW_CHECK(TW_RESERVE(build->arena, self->names, self->room, self->formulas + 1));
    tw_value *names = &self->names[self->formulas++];
    TW_CHECK(tw_value_new(build->scope, build->call, TW_TEXT, self->terms.statistics - first, names));
    for (const tw_term *term = self->terms.items; term < self->terms.items + self->terms.count; term++) {
        for (size_t s = 0; term->first >= first && s < term->count; s++) {
            names->cells.texts[term->first - first + s] =
                build->type->variant == PRODUCT ? tw_words(build, "Log~%s", term->names[s]) : term->names[s];
        }
    }
    return TW_OK;
}

static tw_status add_formulas(tw_build *build, const tw_expr *expr, combination *self)
{
    expr = tw_expr_bare(expr);
    if ((tw_expr_is(expr, TW_EXPR_CALL, "list") || tw_expr_is(expr, TW_EXPR_CALL, "c")) && expr->count > 0) {
        for (size_t k = 0; k < expr->count; k++) {
            TW_CHECK(add_formulas(build, &expr->operands[k], self));
        }
        return TW_OK;
    }
    if (!tw_expr_is(expr, TW_EXPR_PREFIX, "~") && !tw_expr_is(expr, TW_EXPR_INFIX, "~")) {
        return tw_refuse(build, "formulas",
                         "'formulas' must be terms after a ~, or a list of such, as in %s.",
                         build->type->example);
    }
    const size_t first = self->terms.statistics;
    TW_CHECK(tw_terms_read(build->scope, build->view, &expr->operands[expr->count - 1], &self->terms));
    TW_CHECK(note_names(build, first, self));
    return add_weights(build, expr->count == 2 ? &expr->operands[0] : NULL, first,
                       self->terms.statistics - first, self);
}

static tw_status describe(tw_build *build, const combination *self, const tw_model *submodel)
{
    enum { MOST_LISTED = 4 };
    const bool product = build->type->variant == PRODUCT;
    const char **meanings = build->term->meanings;
    size_t *listed = NULL;
    TW_CHECK(TW_NEW(build->arena, listed, self->rows));
    for (const tw_weight *entry = self->weights; entry < self->weights + self->count; entry++) {
        const char *part = submodel->names[entry->from];
        const size_t before = listed[entry->to]++;
        if (before < MOST_LISTED && entry->weight != 1) {
            const tw_digits weight = tw_number_name(entry->weight);
            part = product ? tw_words(build, "%s to the power %s", part, weight.text)
                           : tw_words(build, "%s times %s", weight.text, part);
        }
        if (before <= MOST_LISTED) {
            meanings[entry->to] =
                before == 0 ? part
                            : tw_words(build, "%s %s %s", meanings[entry->to], product ? "times" : "plus",
                                       before < MOST_LISTED ? part : "others");
        }
    }
    return TW_OK;
}

static tw_status add_labelled(tw_build *build, const combination *self)
{
    const size_t rows = self->rows;
    const tw_value lists = {TW_VALUE_LIST, self->formulas, .items = self->names, .expr = build->call};
    tw_value labels = {0};
    TW_CHECK(tw_arg_labels(build, self->formulas == 1 ? self->names : &lists, &labels, &(bool){false}));
    bool valid = tw_value_is_text(&labels) && (labels.count == 1 || labels.count == rows);
    for (size_t k = 0; valid && k < labels.count; k++) {
        valid = labels.cells.texts[k] != NULL;
    }
    if (!valid) {
        return tw_refuse(build, "label",
                         "'label' must be one name in quotes, or one for each of the %zu statistics.", rows);
    }
    for (size_t s = 0; s < rows; s++) {
        const char *name = labels.count < rows ? tw_words(build, "%s%zu", labels.cells.texts[0], s + 1)
                                               : labels.cells.texts[s];
        name = labels.as_is ? name : tw_words(build, "%s~%s", build->type->name, name);
        TW_CHECK(tw_add_statistic(build, (tw_statistic){name, "a constant", .highest = INFINITY}));
    }
    return TW_OK;
}

static void take_products(const void *context, const double *totals, double *out)
{
    const combination *self = context;
    for (size_t s = 0; s < self->rows; s++) {
        out[s] = 1;
    }
    for (const tw_weight *entry = self->weights; entry < self->weights + self->count; entry++) {
        const double base = totals[entry->from] > 0 ? totals[entry->from] : 0;
        const double factor = entry->weight == 1 ? base : fmin(pow(base, entry->weight), LARGEST);
        out[entry->to] = out[entry->to] * factor < LARGEST ? out[entry->to] * factor : LARGEST;
    }
}

static tw_status setup_product(tw_build *build, const tw_model *submodel, const combination *self)
{
    double *observed = NULL;
    TW_CHECK(check_observed(build, submodel));
    TW_CHECK(tw_function_term(build->arena, submodel, take_products, self, build->term));
    TW_CHECK(TW_NEW(build->arena, observed, submodel->count + self->rows));
    TW_CHECK(tw_model_statistics(submodel, build->view->ties, NULL, observed + self->rows));
    take_products(self, observed + self->rows, observed);
    for (size_t s = 0; s < self->rows; s++) {
        if (observed[s] >= LARGEST) {
            return tw_refuse(build, NULL, "'%.200s' divides by 0, or is too large to hold, on this network.",
                             build->term->names[s]);
        }
    }
    return TW_OK;
}

static tw_status setup_sum(tw_build *build, const tw_model *submodel, const combination *self)
{
    TW_CHECK(tw_linear_term(build->arena, submodel, self->weights, self->count, build->term));
    if (!build->term->curved || !build->scope->parametric) {
        return TW_OK;
    }
    /* Each term's statistic and its derivative must be scaled alike, and go to the rows of their own kind. */
    bool scaled = self->rows == 2 && self->terms.count == self->formulas && self->count % 2 == 0;
    for (size_t k = 0; scaled && k < self->count; k += 2) {
        const tw_weight *pair = self->weights + k;
        scaled = pair[0].from % 2 == 0 && pair[1].from == pair[0].from + 1 && pair[0].to == 0 &&
                 pair[1].to == 1 && pair[0].weight == pair[1].weight;
    }
    return scaled ? tw_share_decay(build, submodel)
                  : tw_refuse(
                        build, "formulas",
                        "To estimate a decay in here, each formula must be one curved term, with at most one "
                        "number before its ~. Move other terms outside, or give fixed=TRUE.");
}

static tw_status setup_combination(tw_build *build)
{
    combination *self = NULL;
    tw_model *submodel = NULL;
    TW_CHECK(TW_NEW(build->arena, self, 1));
    TW_CHECK(add_formulas(build, tw_arg_given(build, "formulas"), self));
    for (size_t t = 0; t < self->terms.count; t++) {
        const tw_term *part = &self->terms.items[t];
        TW_CHECK(build->type->variant == PRODUCT ? refuse_curved(build, part) : TW_OK);
        build->term->curved |= part->curved;
        if (part->preset != NULL || part->offset != self->terms.items[0].offset ||
            (part->offset && self->formulas > 1)) {
            return tw_refuse(build, NULL, "Put the offset around the whole of this term.");
        }
        build->term->offset = part->offset;
    }
    TW_CHECK(tw_model_of_terms(build->arena, build->view, self->terms, &submodel));
    TW_CHECK(add_labelled(build, self));
    TW_CHECK(describe(build, self, submodel));
    return build->type->variant == PRODUCT ? setup_product(build, submodel, self)
                                           : setup_sum(build, submodel, self);
}

#define LABEL                                                                                                \
    {                                                                                                        \
        "label", NULL,                                                                                       \
            "The names of the statistics, one that is numbered, or a function of the terms' names. Inside "  \
            "`I()` they get no prefix."                                                                      \
    }

static const tw_arg sum_args[] = {
    {"formulas", NULL,
     "Terms after a `~`, or a list of such with as many statistics each. Before a `~` may stand weights, a "
     "matrix "
     "that multiplies the statistics, 'sum' or 'mean'."},
    LABEL,
    {0},
};
static const tw_arg product_args[] = {
    {"formulas", NULL,
     "Terms after a `~`, or a list of such with as many statistics each. Before a `~` may stand powers, a "
     "matrix "
     "of them, 'prod' or 'geomean'. A statistic that turns negative in a simulation counts as 0."},
    LABEL,
    {0},
};
static const tw_arg logarithm_args[] = {
    TW_ARG_FORMULA,
    {"log0", "-2^26",
     "What stands for the logarithm of 0, or of a statistic that turns negative in a simulation."},
    {0},
};
static const tw_arg exponential_args[] = {
    TW_ARG_FORMULA,
    {0},
};

static const tw_term_type types[] = {
    {
        "Sum",
        .doc = "Weighted sums of statistics. Curved terms in it share their weight and their decay.",
        .args = sum_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_combination,
        .variant = SUM,
        .example = "Sum(list(~nodematch('Sex'), 2 ~ nodematch('Grade')), 'alike')",
    },
    {
        "Prod",
        .doc = "Products of powers of statistics.",
        .args = product_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_combination,
        .variant = PRODUCT,
        .example = "Prod(list(~edges, 0.5 ~ isolates), 'spread')",
    },
    {
        "Log",
        .doc = "The natural logarithm of each statistic.",
        .args = logarithm_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_transform,
        .variant = LOGARITHM,
        .example = "Log(~twopath, log0=-1)",
    },
    {
        "Exp",
        .doc = "The exponential of each statistic.",
        .args = exponential_args,
        .networks = TW_ANY_NETWORK,
        .expand = expand_transform,
        .variant = EXPONENTIAL,
        .example = "Exp(~density)",
    },
};

const tw_term_family tw_arithmetic_terms = {"Operators that combine statistics", types, TW_COUNT(types)};
