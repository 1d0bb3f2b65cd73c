/* Operators that sum terms across the parts of a joint model: N for groups (Krivitsky, Coletti and Hens
 * 2023), and those of temporal models (Krivitsky and Handcock 2014), which see a network made of two waves.
 */
#include "ergm/terms/across.h"

#include "data/joint.h"
#include "data/ties.h"
#include "ergm/terms/derived.h"
#include "ergm/terms/operator.h"
#include "ergm/terms/predictors.h"
#include "ergm/terms/sharing.h"

enum { EACH_NETWORK, CROSS, FORM, PERSIST, DISS, CHANGE };

static tw_image united(const void *previous, const tw_net *net, tw_node i, tw_node j)
{
    (void)net;
    return (tw_image){i, j, tw_net_has(previous, i, j), true};
}

static tw_image intersected(const void *previous, const tw_net *net, tw_node i, tw_node j)
{
    (void)net;
    return (tw_image){i, j, false, tw_net_has(previous, i, j)};
}

static tw_image differing(const void *previous, const tw_net *net, tw_node i, tw_node j)
{
    (void)net;
    const bool before = tw_net_has(previous, i, j);
    return (tw_image){i, j, before, !before};
}

static const struct {
    tw_image_rule rule;
    double sign;
    double shares[TW_HALVES]; /* of its terms' gains, in each half */
    const char *meaning;
} VARIANTS[] = {
    [EACH_NETWORK] = {NULL, 1, {1, 1}, ""},
    [CROSS] = {NULL, 1, {1, 1}, ", in the later wave"},
    [FORM] = {united, 1, {1, 0}, ", with the new ties added to the old"},
    [PERSIST] = {intersected, 1, {0, 1}, ", among the ties that persist"},
    [DISS] = {intersected, -1, {0, 1}, ", among the ties that persist, negated"},
    [CHANGE] = {differing, 1, {1, -1}, ", with the dyads that change as ties"},
};

typedef struct {
    tw_term inner;
    const double *weights;
    size_t count; /* of them */
} weighted_term;

/* In place, so from the end. */
static void spread(const weighted_term *self, double *values)
{
    for (size_t s = self->inner.count; s-- > 0;) {
        const double value = values[s];
        for (size_t w = 0; w < self->count; w++) {
            values[s * self->count + w] = self->weights[w] != 0 ? self->weights[w] * value + 0.0 : 0;
            TW_KEEP_SCALAR;
        }
    }
}

static void weighted_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const weighted_term *self = term->self;
    self->inner.change(&self->inner, toggle, gain);
    spread(self, gain);
}

static tw_status weighted_measure(const tw_term *term, const tw_net *net, double *out)
{
    const weighted_term *self = term->self;
    TW_CHECK(self->inner.measure(&self->inner, net, out));
    spread(self, out);
    return TW_OK;
}

static tw_status weigh(tw_build *build, const tw_predictors *predictors, double share, tw_term *term)
{
    tw_arena *arena = build->arena;
    const size_t count = predictors->count;
    weighted_term *self = NULL;
    double *weights = NULL;
    TW_CHECK(TW_NEW(arena, weights, count));
    for (size_t w = 0; w < count; w++) {
        weights[w] = share * VARIANTS[build->type->variant].sign *
                     predictors->values[build->view->part->number * count + w];
    }
    if (count == 1 && weights[0] == 1) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(arena, self, 1));
    *self = (weighted_term){*term, weights, count};
    term->change = weighted_change;
    term->measure = term->measure != NULL ? weighted_measure : NULL;
    term->self = self;
    term->degree_sum = NULL;
    term->count *= count;
    double **lists[] = {&term->empty, &term->lowest, &term->highest};
    for (size_t k = 0; k < TW_COUNT(lists); k++) {
        const double *own = *lists[k];
        TW_CHECK(TW_NEW(arena, *lists[k], term->count));
        spread(self, memcpy(*lists[k], own, self->inner.count * sizeof *own));
    }
    for (size_t s = 0; s < term->count; s++) {
        const double lowest = fmin(term->lowest[s], term->highest[s]);
        term->highest[s] = fmax(term->lowest[s], term->highest[s]);
        term->lowest[s] = lowest;
    }
    return TW_OK;
}

typedef struct {
    tw_term whole, halves[TW_HALVES];
} separable_term;

/* By this a term is known to have halves: an operator around it puts its own function in its place. */
static void separable_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const separable_term *self = term->self;
    self->whole.change(&self->whole, toggle, gain);
}

static tw_status separable_measure(const tw_term *term, const tw_net *net, double *out)
{
    const separable_term *self = term->self;
    return self->whole.measure(&self->whole, net, out);
}

static void no_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    (void)toggle;
    memset(gain, 0, term->count * sizeof *gain);
}

bool tw_term_half(const tw_term *term, tw_half half, tw_term *out)
{
    *out = term->change == separable_change ? ((const separable_term *)term->self)->halves[half] : *term;
    out->first = term->first;
    return term->change == separable_change || term->reach == TW_READS_NO_TIES;
}

static tw_status add_halves(tw_build *build, const tw_predictors *predictors, const tw_term *inner,
                            tw_term *term)
{
    const double *shares = VARIANTS[build->type->variant].shares;
    separable_term *self = NULL;
    if (!build->view->part->joint->over_time ||
        (shares[0] * shares[1] != 0 && inner->reach != TW_READS_NO_TIES)) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(build->arena, self, 1));
    self->whole = *term;
    for (tw_half half = TW_UNION; half < TW_HALVES; half++) {
        tw_term *own = &self->halves[half];
        *own = *inner;
        TW_CHECK(weigh(build, predictors, shares[half], own));
        if (shares[half] == 0) {
            *own = (tw_term){no_change, .count = own->count, .empty = own->empty, .reach = TW_READS_NO_TIES};
        }
    }
    term->change = separable_change;
    term->measure = term->measure != NULL ? separable_measure : NULL;
    term->self = self;
    return TW_OK;
}

typedef struct {
    tw_term derived, inner;
    tw_ties previous;
    bool unites;
} recounted_term;

static void recounted_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const recounted_term *self = term->self;
    self->derived.change(&self->derived, toggle, gain);
}

static tw_status recount(const tw_term *term, const tw_net *net, double *out)
{
    const recounted_term *self = term->self;
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_ties later = {0};
    tw_ties seen = {0};
    TW_TRY(tw_net_list_ties(&scratch, net, &later));
    TW_TRY(tw_ties_unite(&scratch, later, self->previous, &seen));
    tw_ties_keep(&later, self->previous);
    tw_ties_remove(&seen, self->unites ? (tw_ties){0} : later);
    TW_TRY(tw_term_statistics(&self->inner, net->frame, seen, out));
done:
    tw_arena_free(&scratch);
    return status;
}

/* A curved term's value on the earlier ties moves with its decay, so it cannot be found once and kept. */
static tw_status count_afresh(tw_build *build, const tw_term *inner, tw_term *term)
{
    const int variant = build->type->variant;
    recounted_term *self = NULL;
    if (!inner->curved || inner->reach == TW_READS_NO_TIES || (variant != FORM && variant != CHANGE)) {
        return TW_OK;
    }
    TW_CHECK(TW_NEW(build->arena, self, 1));
    *self = (recounted_term){*term, *inner, build->view->part->previous, variant == FORM};
    term->change = recounted_change;
    term->measure = recount;
    term->self = self;
    return TW_OK;
}

/* Form sees all the earlier ties and Persist no others, so their statistics bound a term with a trend. */
static tw_status narrow_bounds(tw_build *build, const tw_term *inner, tw_term *term)
{
    const int variant = build->type->variant;
    term->trend = TW_NO_TREND;
    if (inner->trend == TW_NO_TREND || (variant != FORM && variant != PERSIST && variant != DISS)) {
        return TW_OK;
    }
    double **bound = (variant == FORM) == (inner->trend == TW_RISES) ? &term->lowest : &term->highest;
    TW_CHECK(TW_NEW(build->arena, *bound, term->count));
    return tw_term_statistics(inner, build->frame, build->view->part->previous, *bound);
}

static tw_status rename_term(tw_build *build, const tw_predictors *predictors, const char *label,
                             const tw_term *inner, tw_term *term)
{
    const char *operator= build->type->name;
    TW_CHECK(TW_NEW(build->arena, term->names, term->count));
    TW_CHECK(TW_NEW(build->arena, term->meanings, term->count));
    for (size_t s = 0; s < term->count; s++) {
        const char *predictor = predictors->names[s % predictors->count];
        const bool plain = strcmp(predictor, "1") == 0;
        term->names[s] = tw_words(build, "%s(%s%s%s)~%s", operator, label, *label != '\0' ? "," : "",
                                  predictor, inner->names[s / predictors->count]);
        term->meanings[s] =
            tw_words(build, "%s%s%s%s", inner->meanings[s / predictors->count],
                     VARIANTS[build->type->variant].meaning, plain ? "" : ", times ", plain ? "" : predictor);
    }
    term->source = tw_words(build, "%s(~%s)", operator, inner->source);
    return TW_OK;
}

/* NULL for an operator that sees the network as it is. */
static tw_status derive(tw_build *build, tw_derivation **out)
{
    const tw_image_rule rule = VARIANTS[build->type->variant].rule;
    const tw_ties previous = build->view->part->previous;
    tw_net *net = NULL;
    *out = NULL;
    if (rule == NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_net_from_ties(build->frame, previous, &net));
    tw_arena_adopt(build->arena, &net->arena);
    const tw_recipe recipe = {.directed = build->frame.directed,
                              .frame = build->frame,
                              .rule = rule,
                              .self = net,
                              .base = rule != intersected ? previous : (tw_ties){0}};
    return tw_derivation_new(build->arena, recipe, out);
}

static tw_status check_call(tw_build *build, const char **label)
{
    const tw_joint_part *part = build->view->part;
    double weight = 1;
    if (build->type->variant != EACH_NETWORK && (part == NULL || !part->joint->over_time)) {
        return tw_refuse(build, NULL, "It is for the transitions between waves, which `tiewise tergm` fits.");
    }
    if (part == NULL) {
        return tw_refuse(build, NULL, "It is for data of several groups. Here write its terms on their own.");
    }
    if (build->view->network != part->view.network || build->frame.directed != part->view.frame.directed) {
        return tw_refuse(build, NULL, "Put it around the operator that it is now inside.");
    }
    TW_CHECK(tw_arg_number(build, "weights", -INFINITY, INFINITY, &weight));
    if (weight != 1 || tw_arg_given(build, "contrasts") != NULL) {
        return tw_refuse(
            build, weight != 1 ? "weights" : "contrasts",
            "Networks have no weights, and categories are compared with their first level. To pick "
            "networks, use 'subset'; to pick that level, relevel().");
    }
    const tw_expr *given = tw_arg_given(build, "label");
    *label = given != NULL ? given->text : "";
    return given == NULL || given->kind == TW_EXPR_STRING
               ? TW_OK
               : tw_refuse(build, "label", "'label' must be a word in quotes.");
}

static tw_status sum_across(tw_build *build, const tw_predictors *predictors, const char *label,
                            tw_derivation *derivation, const tw_term *own, tw_term *term)
{
    *term = *own;
    /* These count statistics on the earlier wave, which takes most of the time to build a part. */
    if (tw_build_is_settled(build)) {
        TW_CHECK(derivation != NULL ? tw_derived_term(build->arena, derivation, own, term) : TW_OK);
        TW_CHECK(narrow_bounds(build, own, term));
    }
    TW_CHECK(count_afresh(build, own, term));
    TW_CHECK(weigh(build, predictors, 1, term));
    TW_CHECK(add_halves(build, predictors, own, term));
    return rename_term(build, predictors, label, own, term);
}

static tw_status check_term(tw_build *build, const tw_predictors *predictors, const tw_term *own)
{
    if (predictors->count == 1 && predictors->offset == NULL) {
        return TW_OK;
    }
    if (own->curved) {
        return tw_refuse(build, "lm",
                         "%.200s needs fixed=TRUE to have more than one predictor, or an offset.",
                         own->source);
    }
    return own->preset == NULL && !(own->offset && predictors->offset != NULL)
               ? TW_OK
               : tw_refuse(build, "lm",
                           "%.200s has its coefficients fixed. Give it an operator of its own, with one "
                           "predictor and no offset.",
                           own->source);
}

static tw_status expand(tw_build *build, tw_terms *out)
{
    static const double ONE = 1;
    const char *label = NULL;
    const tw_predictors *predictors = NULL;
    tw_derivation *derivation = NULL;
    tw_terms inner = {0};
    tw_terms offsets = {0};
    TW_CHECK(check_call(build, &label));
    TW_CHECK(tw_arg_predictors(build, &predictors));
    TW_CHECK(derive(build, &derivation));
    TW_CHECK(tw_terms_read(build->scope, build->view, tw_arg_given(build, "formula"), &inner));
    TW_CHECK(inner.statistics * predictors->count <= TW_MOST_STATISTICS
                 ? TW_OK
                 : tw_refuse_size(build->scope, build->call));
    for (const tw_term *own = inner.items; own < inner.items + inner.count; own++) {
        tw_term term;
        TW_CHECK(check_term(build, predictors, own));
        if (predictors->count > 0) {
            TW_CHECK(sum_across(build, predictors, label, derivation, own, &term));
            TW_CHECK(tw_terms_add(build->scope, build->call, &term, out));
        }
        if (predictors->offset != NULL) {
            TW_CHECK(sum_across(build, predictors->offset, label, derivation, own, &term));
            TW_CHECK(tw_terms_add(build->scope, build->call, &term, &offsets));
        }
    }
    return tw_add_offsets(build->scope, build->view, build->call, offsets, NULL, (tw_counts){&ONE, 1}, out);
}

static const tw_arg args[] = {
    {"formula", NULL, "The terms, after a ~."},
    {"lm", "~1",
     "A linear model for their coefficients, of n, .NetworkID, .NetworkName, .Time, .TimeID and attributes "
     "that "
     "are the same throughout each network."},
    {"subset", "TRUE", "The networks to use: positions, or a condition after a ~."},
    {"weights", "1", "Only the default is supported."},
    {"contrasts", "NULL", "Only the default is supported."},
    {"offset", "NULL",
     "Added to each coefficient: a number, one for each network, or an expression after a ~. `offset()` in "
     "`lm` does the same."},
    {"label", "NULL", "A word to add to the names."},
    {0},
};

#define OPERATOR(name, which, words, call)                                                                   \
    {                                                                                                        \
        name, .doc = words, .args = args, .networks = TW_SEVERAL, .expand = expand, .variant = which,        \
              .example = call                                                                                \
    }

static const tw_term_type types[] = {
    OPERATOR("N", EACH_NETWORK, "Terms summed over groups, with coefficients that may depend on the group.",
             "N(~edges, ~log(n))"),
    OPERATOR("Form", FORM, "Terms of the ties in either of two waves, so that only new ties change them.",
             "Form(~edges + isolates)"),
    OPERATOR("Persist", PERSIST, "Terms of the ties in both of two waves.", "Persist(~edges + isolates)"),
    OPERATOR("Diss", DISS, "Persist with its statistics negated, so that a positive coefficient ends ties.",
             "Diss(~edges + isolates)"),
    OPERATOR("Cross", CROSS, "Terms of the later of two waves, as they are without an operator.",
             "Cross(~edges + isolates)"),
    OPERATOR("Change", CHANGE, "Terms of the network of dyads that differ between two waves.",
             "Change(~edges + isolates)"),
};

const tw_term_family tw_across_terms = {"Groups and waves", types, TW_COUNT(types)};
