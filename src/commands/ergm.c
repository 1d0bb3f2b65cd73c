#include <math.h>
#include <string.h>

#include "commands/checkpoint.h"
#include "commands/joint_fit.h"
#include "commands/model_options.h"
#include "commands/survey_fit.h"
#include "ego/feasible.h"
#include "ergm/bounds.h"
#include "ergm/curve.h"
#include "ergm/degree_sum.h"
#include "ergm/estimate.h"
#include "ergm/taper.h"
#include "ergm/target_stats.h"
#include "infer/caveat.h"
#include "report/fit_text.h"
#include "report/plots.h"

enum { MLE, MPLE, CD };

typedef struct {
    int method;
    const char *constraints;
    tw_strings target_stats;
    tw_reals offset_coef;
    bool no_loglik;
    const char *start;
    double time_limit, mc_error, max_t_ratio, loglik_error;
    tw_survey_options survey;
    tw_strings impute;
} options;

#define FIELD(member) TW_FIELD(options, member)
/* clang-format off */
#define FIT_OPTIONS \
    {FIELD(method), .type = TW_OPTION_CHOICE, .choices = "mle|mple|cd", .initial = "mle", \
     .doc = "Maximum likelihood; or maximum pseudo-likelihood or contrastive divergence, which only " \
            "approximate it and have unreliable standard errors."}, \
    TW_CONSTRAINTS_OPTION(options), \
    {FIELD(offset_coef), .type = TW_OPTION_REALS, .value = "LIST", \
     .doc = "The coefficients of the offset() statistics, in order. -Inf forbids what one counts."}, \
    {FIELD(no_loglik), .type = TW_OPTION_FLAG, .doc = "Skip the log-likelihood, AIC and BIC."}, \
    {FIELD(start), .type = TW_OPTION_STRING, .value = "FIT", \
     .doc = "Start from a saved fit's coefficients, matched by name. New terms start at 0."}, \
    {FIELD(time_limit), .type = TW_OPTION_REAL, .value = "SECONDS", .least = 0.001, .most = 1e9, \
     .doc = "Stop after this long. A fit that has not converged by then is exit 3."}, \
    {FIELD(mc_error), .type = TW_OPTION_REAL, .value = "SHARE", .initial = "0.03", .least = 0.001, \
     .most = 0.3, .doc = "The largest Monte Carlo error of a coefficient, in standard errors."}, \
    {FIELD(max_t_ratio), .type = TW_OPTION_REAL, .value = "T", .initial = "0.1", .least = 0.005, .most = 0.3, \
     .doc = "Converged means every t-ratio under this, on 4/T^2 fresh effective draws."}, \
    {FIELD(loglik_error), .type = TW_OPTION_REAL, .value = "UNITS", .least = 0.001, .most = 1000, \
     .doc = \
         "The largest Monte Carlo error of the log-likelihood. By default 0.05, or a fiftieth of the root of " \
         "the gain over the dyad-independent terms if that is more."}
/* clang-format on */

static const tw_option OPTIONS[] = {
    FIT_OPTIONS, TW_TARGET_STATS_OPTION(options), TW_SURVEY_OPTIONS(options), {0}};
static const tw_option TEMPORAL_OPTIONS[] = {FIT_OPTIONS, TW_IMPUTE_OPTION(options), {0}};

static tw_status read_start(const tw_request *request, const tw_model *model, const tw_survey_problem *sample,
                            const char *path, const double **out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_saved_fit saved = {0};
    TW_TRY(tw_saved_fit_open(request, path, 0, &saved, err));
    TW_TRY(tw_saved_fit_start(request, &saved, model->names, model->count, out, err));
    if (sample->survey != NULL) {
        double *start = NULL;
        TW_TRY(tw_survey_problem_coefficients(request->arena, sample, *out,
                                              tw_result_get_number(saved.result, "nodes"), &start));
        *out = start;
    }
done:
    tw_saved_fit_close(&saved);
    return status;
}

/* Whether a target at its limit has an infinite coefficient of its own to account for that. */
static bool is_own_extreme(const tw_feasibility *check, size_t k)
{
    const double target = check->targets[k];
    if (tw_model_is_dependent(check->model, k)) {
        return tw_obeys_infinity(check->model, k, -INFINITY, target) ||
               tw_obeys_infinity(check->model, k, INFINITY, target);
    }
    return target == 0 || check->cap < 0;
}

/* Linear programs refuse at once, and with the range, what a simulation would be slow to give up on. Where
 * they do not apply, the fit finds out. */
static tw_status check_targets(const tw_request *request, const tw_model *model,
                               const tw_ergm_settings *settings, tw_error *err)
{
    const tw_model *bare = NULL;
    const double *targets = NULL;
    tw_feasibility check;
    TW_CHECK(tw_model_with_held_ties(request->arena, model, &bare));
    if (tw_model_is_independent(model) || bare->view.ties.count > 0) {
        return TW_OK;
    }
    TW_CHECK(tw_feasibility_targets(request->arena, bare, settings->targets, settings->offsets,
                                    settings->offset_count, &targets, err));
    const tw_status status = tw_feasibility_check(request->arena, bare, bare->constraints, targets, false,
                                                  request->run, &check, err);
    if (status != TW_OK) {
        return status == TW_BAD_INPUT || status == TW_FAILED ? TW_OK : status;
    }
    TW_CHECK(check.feasible ? TW_OK : tw_feasibility_require(&check, err));
    for (size_t k = 0; k < model->count; k++) {
        if (check.at_limit[k] && isfinite(targets[k]) && !is_own_extreme(&check, k)) {
            return tw_fail(
                err, TW_NO_ESTIMATE,
                "There is no finite estimate: the target for '%s' is at the very end of its range, which is "
                "%.10g to %.10g given %s. Move it inside, or state the limit as a constraint.",
                model->names[k], check.lower[k], check.upper[k],
                check.reasons[k] != NULL ? check.reasons[k] : "the caps on degrees");
        }
    }
    return TW_OK;
}

static tw_status read_targets(const tw_request *request, const tw_model *model, tw_ergm_settings *settings,
                              tw_error *err)
{
    const tw_strings given = ((const options *)request->options)->target_stats;
    if (tw_request_given(request, "loglik_error")) {
        return tw_fail(err, TW_BAD_INPUT,
                       "A fit to targets has no log-likelihood. Leave out --loglik-error.");
    }
    if (model->view.joint != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "--target-stats are for one network, and the data are groups.");
    }
    TW_CHECK(tw_ergm_require_fixed(model, err));
    TW_CHECK(tw_target_stats_match(request->arena, model, given.items, given.count, &settings->targets, err));
    return check_targets(request, model, settings, err);
}

static tw_status note_bounds(const tw_model *model, const tw_fit *fit, tw_result *result)
{
    bool dependent = false;
    for (size_t k = 0; k < fit->count; k++) {
        const tw_term *term = &model->terms[model->term_of[k]];
        dependent |= isinf(fit->estimates[k]) && tw_model_is_dependent(model, k) &&
                     !tw_degree_is_tail(term, k - term->first, model->view.frame);
        if (fit->roles[k] == TW_AT_BOUND) {
            const bool lowest = fit->estimates[k] < 0;
            TW_CHECK(tw_result_add_note(
                result,
                "'%s' is %s, as %s as it can be, so its coefficient is %s. The others are fitted given that.",
                fit->names[k], tw_number_name(fit->observed[k]).text, lowest ? "small" : "large",
                lowest ? "-Inf" : "Inf"));
        }
    }
    if (dependent && fit->method == TW_MONTE_CARLO_MLE) {
        TW_CHECK(tw_result_add_note(
            result, "With an infinite dyad-dependent coefficient, the fit is conditional "
                    "on the networks that can be reached from the data one tie at a time. "
                    "If one degree or number of shared partners is ruled out, none passes it."));
    }
    return TW_OK;
}

static tw_status note_taper(const tw_term *term, const tw_fit *fit, tw_result *result)
{
    if (term->taper == NULL || !term->taper->may_tighten) {
        return TW_OK;
    }
    const double r = TW_USUAL_TAPER / sqrt(-fit->estimates[term->first]);
    return tw_result_add_note(
        result, "The taper has r = %g%s. To fix it, or to taper less or more, give r in Taper().", r,
        r < TW_USUAL_TAPER ? ", since weaker ones gave no estimate" : "");
}

static tw_status note_vague_decays(const tw_model *model, const tw_fit *fit, tw_result *result)
{
    for (size_t k = 0; k < fit->count; k++) {
        if (tw_is_decay(model, k) &&
            tw_fit_std_error(fit, k) > (tw_curve_of(model, k)->relative ? fit->estimates[k] : 1)) {
            TW_CHECK(tw_result_add_note(result,
                                        "The data say little about '%s', so its standard error and that of "
                                        "'%s' are only rough. Consider fixing it.",
                                        fit->names[k], fit->names[k - 1]));
        }
    }
    return TW_OK;
}

static tw_status add_notes(const tw_request *request, const tw_model *model, const tw_fit *fit,
                           const tw_survey_problem *sample, tw_result *result)
{
    const options *given = request->options;
    TW_CHECK(tw_note_caveats(fit, NULL, result));
    TW_CHECK(note_bounds(model, fit, result));
    TW_CHECK(note_vague_decays(model, fit, result));
    for (size_t t = 0; t < model->term_count; t++) {
        const tw_term *term = &model->terms[t];
        TW_CHECK(note_taper(term, fit, result));
        TW_CHECK(term->baseline != NULL
                     ? tw_result_add_note(result, "Baseline of %s: %s.", term->source, term->baseline)
                     : TW_OK);
    }
    if (tw_fit_parameters(fit) == 0) {
        TW_CHECK(tw_result_add_note(result, "Every coefficient is an offset, so nothing was estimated."));
    }
    if (sample->survey != NULL) {
        return tw_survey_fit_notes(request, sample, result);
    }
    if (fit->to_targets) {
        return tw_result_add_note(
            result, "The standard errors are those of one network with these statistics. They leave out any "
                    "uncertainty in the targets, and there is no log-likelihood.");
    }
    if (tw_constraints_couple(model->constraints) && !isnan(fit->loglik)) {
        TW_CHECK(tw_result_add_note(result, "Under these constraints, the log-likelihood is the gain over "
                                            "the same model with every coefficient 0. It, "
                                            "AIC and BIC compare only fits with the same constraints."));
    }
    if (model->view.missing.count > 0) {
        TW_CHECK(tw_result_add_note(
            result,
            fit->method == TW_MPLE
                ? "The %zu missing ties are left out, and count as absent in the others' change statistics, "
                  "which biases the estimate."
                : "The %zu missing ties are left out of the likelihood, as missing at random.",
            model->view.missing.count));
    }
    if (fit->method == TW_MPLE) {
        return tw_result_add_note(
            result,
            "This is the maximum pseudo-likelihood estimate. Its standard errors and p-values ignore the "
            "dependence between ties and are usually too small. Use the default method for publication.");
    }
    if (fit->converged && !given->no_loglik && !tw_fit_is_rough(fit) && isnan(fit->loglik)) {
        return tw_result_add_note(result, "There is no log-likelihood: %s",
                                  tw_run_out_of_time(request->run) ? "the time ran out."
                                  : tw_constraints_couple(model->constraints)
                                      ? "with every coefficient 0, the networks that are allowed were too "
                                        "dense or too slow to simulate."
                                      : "the simulations on the way from the dyad-independent fit ran away "
                                        "or stuck, a sign that the model is close to degenerate.");
    }
    return TW_OK;
}

/* Leaves `sample` alone unless the data are an egocentric sample. */
static tw_status read_model(const tw_request *request, tw_ergm_settings *settings, tw_survey_problem *sample,
                            bool over_time, const tw_model **model, tw_error *err)
{
    const options *given = request->options;
    const tw_data *data = NULL;
    tw_view view;
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &data, err));
    if (data->alters != NULL && !over_time) {
        TW_CHECK(tw_request_survey_problem(request, data, &given->survey, given->constraints, settings,
                                           sample, err));
        *model = sample->model;
        return TW_OK;
    }
    TW_CHECK(tw_request_no_survey(request, err));
    TW_CHECK(tw_request_ergm_view(request, data, over_time, given->impute, &view, err));
    TW_CHECK(tw_model_new_constrained(request->arena, &view, request->arguments.items[1], given->constraints,
                                      model, err));
    return given->target_stats.count > 0 ? read_targets(request, *model, settings, err) : TW_OK;
}

static tw_status run_ergm(const tw_request *request, tw_result *result, tw_error *err)
{
    const options *given = request->options;
    const char *formula = request->arguments.items[1];
    tw_ergm_settings settings = {.pseudo_likelihood = given->method == MPLE,
                                 .contrastive = given->method == CD,
                                 .loglik = !given->no_loglik,
                                 .offsets = given->offset_coef.items,
                                 .offset_count = given->offset_coef.count,
                                 .precision = {.mc_error = given->mc_error, .t_ratio = given->max_t_ratio},
                                 .loglik_error = given->loglik_error};
    tw_run_limit_time(request->run, given->time_limit > 0 ? given->time_limit : INFINITY);
    tw_survey_problem sample = {0};
    const tw_model *model = NULL;
    tw_fit fit = {0};
    TW_CHECK(read_model(request, &settings, &sample, strcmp(result->kind, "tergm") == 0, &model, err));
    TW_CHECK(given->start != NULL ? read_start(request, model, &sample, given->start, &settings.start, err)
                                  : TW_OK);
    const double *restart = NULL;
    TW_CHECK(tw_checkpoint_begin(
        request, (tw_checkpoint_terms){model->names, model->count, .start = settings.start}, &restart, err));
    settings.start = restart != NULL ? restart : settings.start;
    const tw_status status = tw_ergm_estimate(request->arena, model, &settings, request->run, &fit, err);
    if (status == TW_NO_ESTIMATE && sample.survey != NULL) {
        tw_survey_problem_add_scale(&sample, err);
    }
    if (status != TW_OK && (status != TW_NO_ESTIMATE || fit.count == 0)) {
        return status;
    }
    TW_CHECK(sample.survey != NULL ? tw_survey_fit_finish(request->arena, &sample, &fit, err) : TW_OK);
    TW_CHECK(tw_fit_write(&fit, result));
    TW_CHECK(sample.survey != NULL ? tw_survey_fit_describe(request, &sample, result)
                                   : tw_saved_fit_describe(request, model, formula, result));
    TW_CHECK(status == TW_OK ? TW_OK : tw_result_add_note(result, "%s", err->message));
    TW_CHECK(add_notes(request, model, &fit, &sample, result));
    if (status == TW_OK && request->figure != NULL) {
        return tw_plot_coefficients(request->figure, &fit, NULL, 1, 0.95, err);
    }
    return status;
}

const tw_command tw_ergm_command = {
    .name = "ergm",
    .arguments = "DATA FORMULA",
    .fewest_arguments = 2,
    .most_arguments = 2,
    .summary = "Fit an exponential random graph model.",
    .doc = "Dyad-independent models are fitted exactly, others by Monte Carlo maximum likelihood, which runs "
           "until "
           "it has converged and needs no tuning. A model that is degenerate or has no finite estimate is "
           "exit 3.\n"
           "On groups it fits one model to them all, with the statistics summed. "
           "On an egocentric sample it fits the sample's targets, with design-based standard errors.\n"
           "The result has the table coefficients, and the values converged, loglik, loglik_mc_error, aic, "
           "bic and "
           "dyads. Save it with --out for the commands that check, interpret and report a fit.",
    .example = "tiewise ergm flomarriage \"edges + nodecov('wealth') + triangle\" --seed 1",
    .plot = "the coefficients, with 95% intervals",
    .shared = TW_TAKES_DATA | TW_TAKES_SEED | TW_FITS | TW_TAKES_EACH,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run_ergm,
    .show = tw_show_fit,
};

const tw_command tw_tergm_command = {
    .name = "tergm",
    .arguments = "DATA FORMULA",
    .fewest_arguments = 2,
    .most_arguments = 2,
    .summary = "Fit a temporal ERGM to the waves of a network.",
    .doc =
        "Models each wave given the one before it, by conditional maximum likelihood. Form() holds the terms "
        "for new ties and Persist() or Diss() those for old ones; Cross(), or no operator, those of the "
        "later "
        "wave; and Change() those of the dyads that differ. Statistics are summed over the transitions, and "
        "over any groups.\n"
        "The result is as for ergm. `tiewise simulate FIT --steps K` runs the fitted process forward.",
    .example = "tiewise tergm samplk \"Form(~edges + mutual) + Persist(~edges + mutual)\" --seed 1",
    .plot = "the coefficients, with 95% intervals",
    .shared = TW_TAKES_DATA | TW_TAKES_SEED | TW_FITS | TW_TAKES_EACH,
    .options = TEMPORAL_OPTIONS,
    .options_size = sizeof(options),
    .run = run_ergm,
    .show = tw_show_fit,
};
