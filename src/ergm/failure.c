#include "ergm/failure.h"

#include <math.h>

#include "ergm/classes.h"
#include "ergm/curve.h"
#include "ergm/missing.h"
#include "ergm/taper.h"

enum { MOST_NAMED = 8 };

/* Names the statistics with a real share of the blame. Returns how many, and the last. */
static size_t name_culprits(const tw_model *model, const double *blame, size_t *last, tw_error *err)
{
    double most = 0;
    for (size_t k = 0; k < model->count; k++) {
        most = fmax(most, blame[k]);
    }
    size_t count = 0;
    for (size_t k = 0; k < model->count; k++) {
        if (blame[k] >= most / 5) {
            *last = k;
            if (++count <= MOST_NAMED) {
                tw_error_append(err, "%s'%s'", count > 1 ? ", " : "", model->names[k]);
            }
        }
    }
    if (count > MOST_NAMED) {
        tw_error_append(err, " ... '%s'", model->names[*last]);
    }
    return count;
}

/* A harmless term, such as mutual, is dragged along by one that is known to run away. */
static bool is_likelier(const tw_model *model, const double *blame, size_t k, size_t other)
{
    const bool known = model->terms[model->term_of[k]].steadier != NULL;
    return known != (model->terms[model->term_of[other]].steadier != NULL) ? known : blame[k] > blame[other];
}

static const tw_term *worst_dependent_term(const tw_model *model, const double *blame)
{
    size_t worst = 0;
    for (size_t k = 1; k < model->count; k++) {
        if (tw_model_is_dependent(model, k) && model->terms[model->term_of[k]].taper == NULL &&
            (!tw_model_is_dependent(model, worst) || is_likelier(model, blame, k, worst))) {
            worst = k;
        }
    }
    return &model->terms[model->term_of[worst]];
}

static bool has_term(const tw_model *model, const char *source)
{
    for (size_t t = 0; t < model->term_count; t++) {
        if (strcmp(model->terms[t].source, source) == 0) {
            return true;
        }
    }
    return false;
}

/* An operator can make several terms. */
static bool repeats_source(const tw_model *model, const tw_term *term)
{
    return term > model->terms && term[-1].source == term->source;
}

/* A taper needs one whole network, and cannot hold offsets or curved terms. */
static void suggest_taper(const tw_model *model, const tw_term *culprit, tw_error *err)
{
    if (culprit->offset || culprit->curved || model->view.missing.count > 0 || model->view.joint != NULL) {
        return;
    }
    tw_error_append(err, " Or keep the terms, and fit a tapered ERGM: \"Taper(~");
    for (int outside = 0; outside < 2; outside++) {
        size_t written = (size_t)outside;
        for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
            if ((term->offset || term->curved) == outside && !repeats_source(model, term)) {
                tw_error_append(err, "%s%s", written++ > 0 ? " + " : "", term->source);
            }
        }
        tw_error_append(err, outside ? "\"." : ")");
    }
}

/* The formula with a steadier term in the culprit's place, or without it. */
static void suggest_formula(const tw_model *model, const tw_term *culprit, tw_error *err)
{
    const char *steadier =
        culprit->steadier != NULL && !has_term(model, culprit->steadier) ? culprit->steadier : NULL;
    size_t written = 0;
    tw_error_append(err, " Try \"");
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        const char *source = term->source == culprit->source ? steadier : term->source;
        if (source != NULL && !repeats_source(model, term)) {
            tw_error_append(err, "%s%s", written++ > 0 ? " + " : "", source);
        }
    }
    tw_error_append(err, "%s\". Terms for homophily, such as nodematch, often steady a model too.",
                    written == 0 ? "edges" : "");
}

static void explain_degeneracy(const tw_model *model, const tw_failure *failure, tw_aim aim, tw_error *err)
{
    if (model->reach == TW_READS_NO_TIES) {
        tw_error_set(
            err, "The fit cannot converge: the simulated networks hardly change.%s",
            tw_constraints_keep_ties(model->constraints) ? " The constraints may leave few ties free to move."
            : tw_constraints_couple(model->constraints)
                ? " Nearly every node may be at its bound in bd. Loosen that, or drop the edges term."
                : "");
        return;
    }
    const tw_term *culprit = worst_dependent_term(model, failure->blame);
    for (size_t k = 0; aim == TW_TO_TARGETS && k < model->count; k++) {
        if (&model->terms[model->term_of[k]] == culprit && tw_explain_logarithm(model, k, err)) {
            return;
        }
    }
    if (failure->cause == TW_RAN_AWAY) {
        tw_error_set(
            err,
            "The model is degenerate: before %s can match the data, it drives the simulated networks to "
            "fill up with ties.",
            culprit->source);
    } else {
        tw_error_set(
            err,
            "The fit cannot converge: the model is close to degenerate, and its simulated networks stick "
            "in very different states. The likeliest cause is %s.",
            culprit->source);
    }
    if (tw_model_is_tapered(model)) {
        tw_error_append(err, " Taper it more, with a smaller r, or bring more of the terms inside Taper.");
        return;
    }
    suggest_formula(model, culprit, err);
    if (aim == TW_TO_DATA) {
        suggest_taper(model, culprit, err);
    }
}

static void explain_collinearity(const tw_model *model, const double *blame, tw_error *err)
{
    size_t last = 0;
    tw_error_set(err, "There is no estimate for ");
    if (name_culprits(model, blame, &last, err) == 1) {
        tw_error_append(
            err, ": no tie that is free to change alters it. %s",
            tw_model_is_dependent(model, last)
                ? "What it counts may be out of reach here, or held still by a term whose "
                  "coefficient is infinite. Drop it, or that term."
                : "Its attribute may have only one value, or its group too few nodes, or the constraints "
                  "may hold all that it counts. Drop it, "
                  "or that level.");
    } else {
        tw_error_append(
            err,
            ": they are collinear, so '%s' follows from the others. Drop one of them, or leave "
            "one level out as the baseline (levels=-1). Centre a covariate that hardly varies for its size.",
            model->names[last]);
    }
}

static void explain_bound(const tw_model *model, const double *blame, bool pseudo, tw_error *err)
{
    size_t last = 0;
    tw_error_set(err, "There is no finite %s for ", pseudo ? "MPLE" : "estimate");
    const size_t count = name_culprits(model, blame, &last, err);
    if (pseudo) {
        tw_error_append(err,
                        ": given the rest of the network, some ties are predicted perfectly. Try the default "
                        "method, or drop '%s'.",
                        model->names[last]);
        return;
    }
    tw_error_append(err, ": %s as extreme in the data as it can be, ",
                    count > 1 ? "a combination of them is" : "it is");
    if (tw_constraints_couple(model->constraints)) {
        tw_error_append(err, "%s. Drop '%s', or make it an offset.",
                        tw_constraints_keep_ties(model->constraints)
                            ? "given the constraints"
                            : "as when every node is at its bound in bd",
                        model->names[last]);
        return;
    }
    if (tw_model_is_dependent(model, last)) {
        tw_error_append(err,
                        "as when every node has nearly the same degree. Drop '%s', or make it an offset.",
                        model->names[last]);
        return;
    }
    tw_error_append(
        err, "as when a baseline group has no ties. Drop '%s', merge or change levels, or make it an offset.",
        model->names[last]);
}

bool tw_explain_logarithm(const tw_model *model, size_t statistic, tw_error *err)
{
    if (strncmp(model->terms[model->term_of[statistic]].source, "Log(", strlen("Log(")) != 0) {
        return false;
    }
    tw_error_set(err,
                 "No estimate was found for '%s'. Under a negative coefficient, which a low target needs, "
                 "networks fall to where the statistic inside is 0 and stay there. Try log0=-1; or fit the "
                 "term without Log(), to exp() of this target.",
                 model->names[statistic]);
    return true;
}

static void explain_targets(const tw_model *model, const double *blame, tw_error *err)
{
    size_t last = 0;
    tw_error_set(err, "There is no finite estimate for ");
    const bool several = name_culprits(model, blame, &last, err) > 1;
    if (tw_explain_logarithm(model, last, err)) {
        return;
    }
    tw_error_append(
        err,
        ": %s at or beyond the edge of what a network can have. Change the target of '%s'; 'tiewise "
        "check' shows what each target leaves for the next.",
        several ? "together their targets are" : "its target is", model->names[last]);
}

/* False unless a decay has a real share of the blame. */
static bool explain_decay(const tw_model *model, const double *blame, tw_aim aim, tw_error *err)
{
    double most = 0;
    size_t decay = 0;
    for (size_t k = 0; k < model->count; k++) {
        most = fmax(most, blame[k]);
        decay = tw_is_decay(model, k) && (decay == 0 || blame[k] > blame[decay]) ? k : decay;
    }
    if (decay == 0 || blame[decay] < most / 5) {
        return false;
    }
    const tw_curve *curve = tw_curve_of(model, decay);
    tw_error_set(err,
                 "'%s' is not identified%s: the counts that it weighs are too few or too much alike, or "
                 "other terms account for them. Fix it, as in %s%g%s.",
                 model->names[decay], aim == TW_TO_PSEUDO_LIKELIHOOD ? " by the pseudo-likelihood" : "",
                 curve->before, curve->safe[1], curve->after);
    return true;
}

tw_status tw_ergm_explain(const tw_model *model, const tw_failure *failure, tw_aim aim, tw_error *err)
{
    if ((failure->cause == TW_COLLINEAR || failure->cause == TW_UNBOUNDED) &&
        explain_decay(model, failure->blame, aim, err)) {
        return TW_NO_ESTIMATE;
    }
    switch (failure->cause) {
    case TW_RAN_AWAY:
    case TW_NOT_MIXING:
    case TW_OUT_OF_ROUNDS:
        explain_degeneracy(model, failure, aim, err);
        break;
    case TW_COLLINEAR:
        explain_collinearity(model, failure->blame, err);
        break;
    case TW_UNBOUNDED:
        if (aim == TW_TO_TARGETS) {
            explain_targets(model, failure->blame, err);
        } else if (aim == TW_TO_DATA && tw_model_reads_missing(model)) {
            size_t last = 0;
            tw_error_set(err, "There is no estimate for ");
            (void)name_culprits(model, failure->blame, &last, err);
            tw_error_append(err,
                            ": the observed dyads say too little about it, or a combination of the "
                            "statistics is as extreme in them as it can be. Drop '%s', or make it an offset.",
                            model->names[last]);
        } else {
            explain_bound(model, failure->blame, aim == TW_TO_PSEUDO_LIKELIHOOD, err);
        }
        break;
    case TW_OUT_OF_TIME:
        tw_error_set(err,
                     "The fit had not converged when its time ran out. Raise --time-limit, or go on from "
                     "the last state with --start.");
        break;
    }
    return TW_NO_ESTIMATE;
}
