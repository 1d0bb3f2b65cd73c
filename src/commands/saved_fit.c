#include "commands/saved_fit.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "commands/fit_file.h"
#include "commands/joint_fit.h"
#include "commands/revised_forms.h"
#include "commands/saom_options.h"
#include "commands/saom_withdrawn.h"
#include "commands/saved_dynamic.h"
#include "commands/survey_fit.h"
#include "ergm/curve.h"
#include "saom/estimate.h"

/* The saved data must give back the model that was fitted. */
static tw_status bind_ergm(const tw_request *request, tw_saved_fit *saved, tw_error *err)
{
    const tw_result *result = saved->result;
    const char *formula = tw_result_get_text(result, "formula");
    const double wave = tw_result_get_number(result, "wave");
    const tw_data *data = NULL;
    tw_view view;
    if (formula == NULL || !(wave >= 1 && wave <= INT32_MAX)) {
        return tw_fit_damaged(err, formula == NULL ? "formula" : "wave");
    }
    TW_CHECK(tw_data_unpack(request->arena, result->data, &data, err));
    if (data->alters != NULL) {
        return tw_survey_fit_bind(request, data, saved, err);
    }
    TW_CHECK(tw_saved_ergm_view(request->arena, result, data, (size_t)wave, &view, err));
    TW_CHECK(tw_model_new_constrained(request->arena, &view, formula,
                                      tw_result_get_text(result, "constraints"), &saved->model, err));
    TW_CHECK(saved->fit.to_targets ? tw_model_with_held_ties(request->arena, saved->model, &saved->model)
                                   : tw_constraints_check(saved->model->constraints, &view, err));
    const char *fingerprint = NULL;
    const char *recorded = tw_result_get_text(result, "fingerprint");
    TW_CHECK(tw_printf(request->arena, &fingerprint, "%016" PRIx64, tw_view_fingerprint(&view)));
    bool same =
        saved->model->count == saved->fit.count && recorded != NULL && strcmp(recorded, fingerprint) == 0;
    for (size_t k = 0; same && k < saved->fit.count; k++) {
        same = strcmp(saved->model->names[k], saved->fit.names[k]) == 0;
    }
    return same
               ? tw_curves_bend(request->arena, saved->model, saved->fit.estimates, saved->fit.estimates, err)
               : tw_saved_fit_mismatch(err);
}

static tw_status bind_netest(const tw_request *request, tw_saved_fit *saved, tw_error *err)
{
    TW_CHECK(bind_ergm(request, saved, err));
    return tw_saved_dynamic_bind(request->arena, saved, err);
}

static tw_status bind_saom(const tw_request *request, tw_saved_fit *saved, tw_error *err)
{
    TW_CHECK(tw_saom_bind(request->arena, saved->result, &saved->saom, err));
    TW_CHECK(TW_NEW(request->arena, saved->saom_fit, 1));
    return tw_saom_fit_read(request->arena, saved->saom, saved->result, saved->saom_fit, err);
}

typedef struct {
    const char *command; /* that makes it, and so the kind of its result */
    unsigned bit;
    const char *what;
    /* Sets the saved fit's model from its data. */
    tw_status (*bind)(const tw_request *request, tw_saved_fit *saved, tw_error *err);
} fit_kind;

static const fit_kind KINDS[] = {
    {"ergm", 0, "an ERGM", bind_ergm},
    {"tergm", 0, "a temporal ERGM", bind_ergm},
    {"saom", TW_OR_SAOM, "an actor-oriented model", bind_saom},
    {"netest", TW_OR_NETEST, "a dynamic network", bind_netest},
    {"meta", TW_OR_META, "the means over groups", NULL},
};

static bool takes(unsigned needs, const fit_kind *kind)
{
    return kind->bit != 0 ? (needs & kind->bit) != 0 : (needs & TW_NO_ERGM) == 0;
}

static tw_status find_kind(const tw_result *result, unsigned needs, const fit_kind **out, tw_error *err)
{
    *out = NULL;
    for (const fit_kind *kind = KINDS; kind < KINDS + TW_COUNT(KINDS); kind++) {
        *out = strcmp(result->kind, kind->command) == 0 ? kind : *out;
    }
    if (*out == NULL) {
        tw_error_set(err, "It is a result of '%s', not a fit. Save one with", result->kind);
    } else if (!takes(needs, *out)) {
        tw_error_set(err, "It is a fit of %s, to which this does not apply. Give a fit from", (*out)->what);
    } else {
        return TW_OK;
    }
    for (size_t k = 0, listed = 0; k < TW_COUNT(KINDS); k++) {
        if (takes(needs, &KINDS[k])) {
            tw_error_append(err, "%s `tiewise %s ... --out FILE`", listed++ > 0 ? " or" : "",
                            KINDS[k].command);
        }
    }
    const unsigned bit = *out != NULL ? (*out)->bit : 0;
    tw_error_append(err, bit == TW_OR_NETEST ? ". Use netdx and netsim on this one."
                         : bit == TW_OR_META ? ". Use table on this one."
                                             : ".");
    return TW_BAD_INPUT;
}

static tw_status interpret_file(const tw_request *request, unsigned needs, tw_saved_fit *saved, tw_error *err)
{
    const tw_result *result = saved->result;
    const fit_kind *kind = NULL;
    TW_CHECK(find_kind(result, needs, &kind, err));
    saved->kind = kind->bit;
    if (saved->kind == TW_OR_META) {
        return tw_saved_meta_read(request->arena, saved, err);
    }
    TW_CHECK(tw_fit_read(request->arena, result, &saved->fit, err));
    if ((needs & TW_NEEDS_CONVERGED) != 0 && !saved->fit.converged) {
        return tw_fail(
            err, TW_NO_ESTIMATE,
            "The fit has not converged, so its coefficients are not estimates. See why with `tiewise "
            "diagnose`, or go on from it with `tiewise %s ... --start FILE`.",
            kind->command);
    }
    const char *revised = tw_revised_notice(result);
    if (revised != NULL && (needs & TW_NEEDS_DATA) != 0) {
        return tw_fail(err, TW_BAD_INPUT, "%s", revised);
    }
    if (revised != NULL) {
        tw_run_message(request->run, "%s: %s", saved->path, revised);
        tw_result_destroy(result->data);
        saved->result->data = NULL;
    }
    if ((needs & TW_NEEDS_DATA) != 0 && result->data == NULL) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The fit does not hold its data, which this command needs. Fit it again with --out and "
            "without --no-data.");
    }
    const char *withdrawn = tw_withdrawn_effect(result);
    if (withdrawn != NULL && (needs & (TW_NEEDS_DATA | TW_ONLY_READS)) == TW_NEEDS_DATA) {
        return tw_fail(err, TW_BAD_INPUT,
                       "'%s' cannot be simulated. Fit the model without it; --start takes this fit.",
                       withdrawn);
    }
    return (needs & (TW_NEEDS_DATA | TW_WANTS_DATA)) != 0 && result->data != NULL
               ? kind->bind(request, saved, err)
               : TW_OK;
}

tw_status tw_saved_fit_open(const tw_request *request, const char *path, unsigned needs, tw_saved_fit *out,
                            tw_error *err)
{
    *out = (tw_saved_fit){.path = path, .needs = needs};
    tw_status status = tw_fit_file_read(request, path, false, &out->result, err);
    if (status == TW_BAD_INPUT && access(path, F_OK) != 0 && strchr(path, '#') == NULL) {
        tw_error_append(err,
                        " Give a fit that a command such as `tiewise ergm DATA FORMULA --out FILE` saved.");
    }
    TW_CHECK(status);
    tw_warn_of_withdrawn(request->run, path, out->result);
    status = interpret_file(request, needs, out, err);
    if (status == TW_BAD_INPUT || status == TW_NO_ESTIMATE) {
        tw_error_prepend(err, "%s: ", path);
    }
    return status;
}

void tw_saved_fit_close(tw_saved_fit *saved)
{
    tw_result_destroy(saved->result);
    *saved = (tw_saved_fit){0};
}

tw_status tw_saved_fit_start(const tw_request *request, const tw_saved_fit *saved, const char *const *names,
                             size_t count, const double **out, tw_error *err)
{
    double *start = NULL;
    bool any = false;
    TW_CHECK(TW_NEW(request->arena, start, count));
    for (size_t k = 0; k < count; k++) {
        start[k] = NAN;
        for (size_t old = 0; old < saved->fit.count; old++) {
            start[k] =
                tw_same_statistic(names[k], saved->fit.names[old]) ? saved->fit.estimates[old] : start[k];
        }
        any |= !isnan(start[k]);
    }
    *out = start;
    return any ? TW_OK
               : tw_fail(err, TW_BAD_INPUT, "%s shares no coefficient with this formula. Leave out --start.",
                         saved->path);
}

tw_status tw_saved_fit_require_ties(const tw_saved_fit *saved, const char *purpose, tw_error *err)
{
    if (!saved->fit.to_targets) {
        return TW_OK;
    }
    if (tw_is_survey_fit(saved)) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "%s needs an observed network, and %s was fitted to an egocentric sample. To test terms, "
            "fit the model with them and use `tiewise test --wald`.",
            purpose, saved->path);
    }
    return tw_fail(
        err, TW_BAD_INPUT,
        "%s needs an observed network, and %s was fitted to target statistics. 'tiewise simulate' sets "
        "its draws beside the targets.",
        purpose, saved->path);
}

bool tw_same_constraints(const tw_saved_fit *a, const tw_saved_fit *b)
{
    const char *first = tw_result_get_text(a->result, "constraints_fingerprint");
    const char *second = tw_result_get_text(b->result, "constraints_fingerprint");
    return first == NULL || second == NULL ? first == second : strcmp(first, second) == 0;
}

static tw_status describe_constraints(tw_arena *arena, const tw_model *model, tw_result *result)
{
    const char *fingerprint = NULL;
    TW_CHECK(tw_printf(arena, &fingerprint, "%016" PRIx64,
                       tw_constraints_fingerprint(model->constraints, model->view.frame)));
    TW_CHECK(tw_result_add_text(result, "constraints", model->constraints->source));
    return tw_result_add_text(result, "constraints_fingerprint", fingerprint);
}

tw_status tw_saved_fit_describe(const tw_request *request, const tw_model *model, const char *formula,
                                tw_result *result)
{
    const tw_view *view = &model->view;
    const char *fingerprint = NULL;
    TW_CHECK(tw_printf(request->arena, &fingerprint, "%016" PRIx64, tw_view_fingerprint(view)));
    TW_CHECK(tw_result_add_text(result, "formula", formula));
    TW_CHECK(model->constraints != NULL ? describe_constraints(request->arena, model, result) : TW_OK);
    TW_CHECK(tw_result_add_text(result, "title", view->data->title));
    TW_CHECK(tw_result_add_text(result, "credit", view->data->credit));
    TW_CHECK(tw_result_add_text(result, "network", view->network != NULL ? view->network->name : NULL));
    TW_CHECK(tw_result_add_number(result, "wave", TW_INTEGER, (double)view->wave + 1));
    TW_CHECK(tw_result_add_number(result, "nodes", TW_INTEGER, tw_view_actors(view)));
    TW_CHECK(tw_result_add_number(result, "ties", TW_INTEGER, (double)view->ties.count));
    TW_CHECK(tw_result_add_number(result, "directed", TW_LOGICAL, view->frame.directed));
    TW_CHECK(tw_result_add_number(result, "two_mode", TW_LOGICAL, view->frame.first_mode > 0));
    TW_CHECK(tw_result_add_number(result, "missing", TW_INTEGER, (double)view->missing.count));
    TW_CHECK(tw_result_add_text(result, "fingerprint", fingerprint));
    TW_CHECK(tw_result_add_text(result, "command", request->command_line));
    TW_CHECK(tw_result_add_text(result, "version", TW_VERSION));
    TW_CHECK(tw_mark_revised_forms(result));
    TW_CHECK(tw_joint_describe(view, result));
    return request->keeps_data
               ? tw_data_pack(view->joint != NULL ? view->joint->source : view->data, &result->data)
               : TW_OK;
}
