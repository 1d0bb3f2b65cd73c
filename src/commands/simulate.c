#include "commands/simulate.h"
#include "commands/given_coefficients.h"
#include "commands/joint_fit.h"
#include "commands/model_options.h"
#include "commands/saom_options.h"
#include "commands/shard.h"
#include "commands/survey_draw.h"
#include "ergm/exact_draws.h"
#include "ergm/networks.h"
#include "infer/caveat.h"
#include "io/data_file.h"
#include "io/held.h"
#include "io/result_file.h"

typedef struct {
    tw_reals coef, rates;
    const char *constraints;
    int64_t nsim, steps;
    tw_strings impute;
    const char *networks, *panels;
    tw_saom_options saom;
    tw_draw_options draw;
} options;

#define FIELD(member) TW_FIELD(options, member)
static const tw_option OPTIONS[] = {
    {FIELD(coef), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "One coefficient for each statistic or decay, and for each offset that the formula gives none. "
            "With a fit, they replace its estimates."},
    TW_CONSTRAINTS_OPTION(options),
    {FIELD(nsim), .type = TW_OPTION_INTEGER, .value = "N", .initial = "100", .least = 1, .most = 1e7,
     .doc = "How many networks or runs to draw. With --panels the default is 1."},
    {FIELD(networks), .type = TW_OPTION_STRING, .value = "FOLDER",
     .doc = "Write the networks to a new folder, as edge lists with a manifest; --wave K then picks one."},
    {FIELD(steps), .type = TW_OPTION_INTEGER, .value = "K", .least = 1, .most = 10000,
     .doc = "Temporal ERGM: run on for K steps from the last wave, or from --wave. With --networks, --nsim "
            "is then 1 by default."},
    TW_IMPUTE_OPTION(options),
    {FIELD(rates), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "SAOM: the basic rates, by variable and then period, or one for each variable. With a fit, they "
            "replace its estimates."},
    {FIELD(panels), .type = TW_OPTION_STRING, .value = "FOLDER",
     .doc = "SAOM: draw whole panels from the first wave on, and write them to a new folder that saom reads. "
            "Several become its groups."},
    TW_SAOM_OPTIONS(options),
    TW_DRAW_OPTIONS(options),
    {0},
};

typedef struct {
    tw_ties *networks;
    tw_arena arenas[TW_CHAINS];
} collection;

static tw_status keep_network(void *context, int chain, size_t draw, const tw_net *net)
{
    collection *kept = context;
    return tw_net_list_ties(&kept->arenas[chain], net, &kept->networks[draw]);
}

static tw_status check_whole(const tw_request *request, const char *flag, const char *folder, tw_error *err)
{
    return folder == NULL || request->shard.count == 0
               ? TW_OK
               : tw_fail(err, TW_BAD_INPUT, "Parts hold only statistics. Leave out %s, or run it whole.",
                         flag);
}

static tw_status check_request(const tw_request *request, tw_error *err)
{
    const options *given = request->options;
    if (given->rates.count > 0 || given->panels != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "%s is for actor-oriented models. Leave it out.",
                       given->panels != NULL ? "--panels" : "--rates");
    }

    return given->networks != NULL ? tw_output_check_folder(request->run, given->networks, err) : TW_OK;
}

/* `fit` may be NULL. */
static tw_status simulate(const tw_request *request, const tw_model *model, const tw_fit *fit,
                          tw_result *result, tw_error *err)
{
    const options *given = request->options;
    tw_given_coefficients own;
    TW_CHECK(check_request(request, err));
    TW_CHECK(tw_given_coefficients_read(request->arena, model, given->coef,
                                        fit != NULL ? fit->estimates : NULL, &own, err));
    TW_CHECK(fit != NULL ? tw_note_caveats(fit, NULL, result) : TW_OK);
    TW_CHECK(check_whole(request, "--networks", given->networks, err));
    TW_CHECK(
        tw_request_draw_check(request, &given->draw, model->view.joint == NULL ? &model->view : NULL, err));
    const bool as_fitted = fit != NULL && given->coef.count == 0;
    if (given->steps > 0) {
        const bool lone = given->networks != NULL && !tw_request_given(request, "nsim");
        const tw_forward_options forward = {own.coefficients, as_fitted ? fit->spacing : 0,
                                            lone ? 1 : given->nsim, given->steps, given->networks};
        return tw_simulate_forward(request, model, &forward, result, err);
    }
    if (given->draw.survey != NULL) {
        return tw_request_draw_from_model(request, &given->draw, model, own.coefficients, result, err);
    }
    tw_status status = TW_OK;
    tw_simulator *simulator = NULL;
    collection kept = {0};
    tw_draws draws;
    const bool to_targets = fit != NULL && fit->to_targets;
    double *observed = NULL;
    tw_draw_request wanted = {.coefficients = own.coefficients,
                              .draws = (size_t)given->nsim,
                              .spacing = as_fitted ? fit->spacing : 0,
                              .visit = given->networks != NULL ? keep_network : NULL,
                              .context = &kept,
                              .shard = request->shard};
    TW_TRY(TW_NEW(request->arena, observed, model->count));
    TW_TRY(tw_model_statistics(model, model->view.ties, request->run, observed));
    const bool imputed = fit != NULL && fit->method == TW_MONTE_CARLO_MLE && model->view.missing.count > 0;
    const tw_yardstick beside = {to_targets ? "target" : "observed",
                                 to_targets || imputed ? fit->observed : observed};
    TW_TRY(tw_ergm_allowed_start(request->arena, model, &model, err));
    if (to_targets) {
        TW_TRY(tw_ergm_settle(request->arena, model, wanted.coefficients, request->run, &model,
                              &wanted.spacing, err));
    }
    TW_TRY(tw_simulate_check_size(
        given->nsim, (double)(model->count + (given->networks != NULL ? model->view.ties.count : 0)), err));
    TW_TRY(TW_NEW(request->arena, kept.networks, given->networks != NULL ? wanted.draws : 0));
    TW_TRY(tw_ergm_simulator_at(model, wanted.coefficients, request->run, &simulator));
    TW_TRY(tw_draw_independent(request->arena, simulator, &wanted, request->run, &draws, err));
    TW_TRY(tw_simulate_write(request, &draws, model->names, own.parameters, beside, result, err));
    TW_TRY(tw_result_add_number(result, "spacing", TW_INTEGER, (double)draws.spacing));
    TW_TRY(tw_result_add_note(
        result, "--csv draws prints each network's statistics, and --networks FOLDER writes the networks."));
    if (given->networks != NULL && model->view.joint != NULL) {
        TW_TRY(tw_joint_networks_write(request, given->networks, &model->view, kept.networks, wanted.draws,
                                       err));
    } else if (given->networks != NULL) {
        TW_TRY(tw_networks_write(request->run, given->networks, &model->view, "Simulated networks",
                                 kept.networks, wanted.draws, err));
    }
done:
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        tw_arena_free(&kept.arenas[chain]);
    }
    tw_simulator_free(simulator);
    return status;
}

static tw_status simulate_actors(const tw_request *request, const tw_saom *model, const tw_saom_fit *fit,
                                 tw_result *result, tw_error *err)
{
    const options *given = request->options;
    /* A binding keeps the networks before it can know the family. */
    const bool networks = given->networks != NULL && !tw_output_is_kept(request->run, given->networks);
    if (networks || given->constraints != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "%s is for ERGMs. An actor-oriented model takes %s.",
                       networks ? "--networks" : "--constraints",
                       networks ? "--panels" : "--max-degree, and structural values in the data");
    }
    if (given->steps > 0 || given->impute.count > 0) {
        return tw_fail(err, TW_BAD_INPUT, "--steps and --impute are for temporal ERGMs. Leave them out.");
    }
    TW_CHECK(tw_request_draw_check(request, &given->draw, NULL, err));
    const bool lone_panel = given->panels != NULL && !tw_request_given(request, "nsim");
    const tw_saom_simulation wanted = {given->coef, given->rates, lone_panel ? 1 : given->nsim,
                                       given->panels};
    return tw_simulate_saom(request, model, fit, &wanted, result, err);
}

static tw_status simulate_formulas(const tw_request *request, tw_result *result, tw_error *err)
{
    const options *given = request->options;
    const tw_strings formulas = tw_request_formulas(request);
    const tw_data *data = NULL;
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &data, err));
    const bool over_time = given->steps > 0 || tw_is_temporal_formula(formulas.items[0]);
    if (formulas.count > 1 || given->rates.count > 0 ||
        (!over_time && tw_request_is_saom(request, data, formulas))) {
        const tw_saom *model = NULL;
        TW_CHECK(tw_request_saom(request, data, formulas, &given->saom, &model, err));
        return simulate_actors(request, model, NULL, result, err);
    }
    tw_view view;
    const tw_model *model = NULL;
    TW_CHECK(tw_request_no_saom(request, err));
    TW_CHECK(given->steps > 0 ? tw_data_as_start(request->arena, data, &data) : TW_OK);
    TW_CHECK(tw_request_ergm_view(request, data, over_time, given->impute, &view, err));
    TW_CHECK(
        tw_model_new_constrained(request->arena, &view, formulas.items[0], given->constraints, &model, err));
    return simulate(request, model, NULL, result, err);
}

static tw_status run_simulate(const tw_request *request, tw_result *result, tw_error *err)
{
    const options *given = request->options;
    const char *source = request->arguments.items[0];
    TW_CHECK(tw_shard_require_seed(request, err));
    TW_CHECK(check_whole(request, "--panels", given->panels, err));
    TW_CHECK(check_whole(request, "--survey", given->draw.survey, err));
    if (request->arguments.count > 1) {
        return simulate_formulas(request, result, err);
    }
    if (!tw_names_result(request->run, source) && given->draw.survey != NULL) {
        return tw_request_draw_from_data(request, &given->draw, result, err);
    }
    if (!tw_names_result(request->run, source)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "'%s' is not a saved fit. Give a fit, or data with a formula and --coef.", source);
    }
    TW_CHECK(tw_request_no_data_options(request, given->steps > 0, err));
    if (given->impute.count > 0 || given->constraints != NULL) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "A saved fit holds its own data and constraints. Leave out --impute and --constraints.");
    }
    if (tw_request_no_saom(request, err) != TW_OK) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "A saved fit holds its own model. Leave out options such as --uncentered and --max-degree.");
    }
    tw_saved_fit saved = {0};
    tw_status status =
        tw_saved_fit_open(request, source, TW_NEEDS_CONVERGED | TW_NEEDS_DATA | TW_OR_SAOM, &saved, err);
    if (status == TW_OK) {
        status = saved.kind == TW_OR_SAOM ? simulate_actors(request, saved.saom, saved.saom_fit, result, err)
                                          : simulate(request, saved.model, &saved.fit, result, err);
    }
    tw_saved_fit_close(&saved);
    return status;
}

const tw_command tw_simulate_command = {
    .name = "simulate",
    .arguments = "FIT | DATA FORMULA...",
    .fewest_arguments = 1,
    .most_arguments = 1 + TW_MOST_DEPENDENTS,
    .summary = "Draw networks or panels from a fit, or from formulas with given coefficients.",
    .doc =
        "An ERGM's draws are close to independent: the burn-in and the steps between them follow from how "
        "fast the "
        "chains mix. A temporal ERGM draws each transition from its observed wave, or with --steps runs "
        "forward. An actor-oriented model runs each period from its observed wave, for a set "
        "time.\nThe result has the tables summary (each statistic's mean and standard deviation), draws "
        "and, for an actor-oriented model, distances. --survey writes an egocentric sample in their place.",
    .example = "tiewise simulate flomarriage \"edges + triangle\" --coef -1.7,0.2 --nsim 500 --seed 1",
    .plot = "each statistic's draws and density; with --steps, the ties at each step",
    .shared = TW_TAKES_DATA | TW_TAKES_SEED | TW_TAKES_SHARD,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run_simulate,
};
