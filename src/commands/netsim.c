#include "commands/netsim.h"

#include <string.h>

#include "commands/netsim_store.h"
#include "commands/shard.h"
#include "epidemic/drift.h"
#include "epidemic/presets.h"
#include "epidemic/snapshot.h"
#include "io/disease_file.h"
#include "report/plot_epidemic.h"

enum { CURVES, TREE };

#define FIELD(member) TW_FIELD(tw_netsim_options, member)
static const tw_option OPTIONS[] = {
    {FIELD(type), .type = TW_OPTION_CHOICE, .choices = "SI|SIR|SIS", .initial = "SI",
     .doc = "The disease: lifelong, with immunity after it, or without."},
    {FIELD(model), .type = TW_OPTION_STRING, .value = "FILE",
     .doc = "A disease model in YAML, in place of --type."},
    {FIELD(param), .type = TW_OPTION_REPEATED, .value = "NAME=VALUE",
     .doc =
         "A parameter, such as inf.prob=0.3, or a list by time since infection: inf.prob=0.9,0.1. Repeat it "
         "for each."},
    {FIELD(init), .type = TW_OPTION_REPEATED, .value = "NAME=COUNT",
     .doc = "How many people start in a state, such as i.num=10. Repeat it for each."},
    {FIELD(param_table), .type = TW_OPTION_STRING, .value = "FILE",
     .doc = "Parameters in a table with the columns param, value and type. --param overrides it."},
    {FIELD(random_param), .type = TW_OPTION_REPEATED, .value = "NAME=DISTRIBUTION",
     .doc = "A parameter that is drawn for each run, such as \"inf.prob=uniform(0.2,0.6)\". Repeat it for "
            "each."},
    {FIELD(scenarios), .type = TW_OPTION_STRING, .value = "FILE",
     .doc = "Scenarios in a table with the columns .scenario.id and .at, then the parameters that change."},
    {FIELD(baseline), .type = TW_OPTION_STRING, .value = "SCENARIO",
     .doc = "The scenario that the others are compared with. By default, the first."},
    {FIELD(nsim), .type = TW_OPTION_INTEGER, .value = "N", .initial = "20", .least = 1, .most = 1e7,
     .doc = "Runs of each scenario. With --from-state the default is one for each state."},
    {FIELD(nsteps), .type = TW_OPTION_INTEGER, .value = "N", .initial = "100", .least = 1,
     .most = TW_MOST_STEPS, .doc = "The last time of a run. Time 1 is the initial state."},
    {FIELD(save_state), .type = TW_OPTION_STRING, .value = "STATES",
     .doc = "Save the end of each run in this folder, as a burn-in to start from."},
    {FIELD(from_state), .type = TW_OPTION_STRING, .value = "STATES",
     .doc = "Start the runs from those that --save-state put in this folder. Time goes on from theirs."},
    {FIELD(checkpoint), .type = TW_OPTION_STRING, .value = "STATES",
     .doc = "Keep the runs' progress in this folder. The same call then resumes them, with the same result."},
    {FIELD(checkpoint_every), .type = TW_OPTION_REAL, .value = "SECONDS", .initial = "60", .most = 1e9,
     .doc = "How often a run's progress is kept."},
    {FIELD(track_every), .type = TW_OPTION_INTEGER, .value = "N", .most = TW_MOST_STEPS,
     .doc =
         "Measure the fitted networks' statistics every N steps, or with 0 never. By default, a round number "
         "near the square root of the steps."},
    {FIELD(on_step), .type = TW_OPTION_STRING, .value = "FUNCTION",
     .doc = "From Python, R or C: a function that is called at each step, and can read and change the people "
            "and "
            "parameters, and record values."},
    {FIELD(level), .type = TW_OPTION_REAL, .value = "P", .initial = "0.95", .least = 0.5, .most = 0.999,
     .doc = "The coverage of bands and intervals."},
    {FIELD(trees), .type = TW_OPTION_INTEGER, .value = "N", .most = 1e7,
     .doc = "Keep the transmissions of the first N runs. By default, of as many as fit in a million rows, "
            "and at "
            "least one."},
    {FIELD(figure), .type = TW_OPTION_CHOICE, .choices = "curves|tree", .initial = "curves",
     .doc = "What --plot draws: measures over time, or the first run's transmission tree."},
    {FIELD(show), .type = TW_OPTION_STRINGS, .value = "LIST",
     .doc = "The measures whose curves are drawn: columns of epidemic, prevalence, incidence, population, "
            "averted."},
    {0},
};

static tw_status check_options(const tw_request *request, tw_error *err)
{
    const tw_netsim_options *given = request->options;
    if (given->model != NULL && tw_request_given(request, "type")) {
        return tw_fail(err, TW_BAD_INPUT, "--type and --model conflict; keep one.");
    }
    if (given->baseline != NULL && given->scenarios == NULL) {
        return tw_fail(err, TW_BAD_INPUT, "--baseline names a scenario, so it needs --scenarios.");
    }
    if (given->from_state != NULL && given->init.count > 0) {
        return tw_fail(err, TW_BAD_INPUT, "--from-state sets the initial state, so leave out --init.");
    }
    if (given->checkpoint != NULL && !tw_request_given(request, "seed")) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--checkpoint needs a seed, so that the same call can resume. Add --seed N.");
    }
    if (given->on_step != NULL && tw_request_given(request, "slurm")) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--slurm cannot take the function of --on-step to its jobs. Use --shard.");
    }
    if (request->figure == NULL && request->shard.count == 0 &&
        (given->show.count > 0 || tw_request_given(request, "figure"))) {
        return tw_fail(err, TW_BAD_INPUT, "--figure and --show choose what --plot FILE draws. Add it.");
    }
    if (given->figure == TREE &&
        (given->show.count > 0 || (given->trees == 0 && tw_request_given(request, "trees")))) {
        return tw_fail(err, TW_BAD_INPUT, "--figure tree goes with neither --show nor --trees 0.");
    }
    if (given->show.count > TW_MOST_PANELS) {
        return tw_fail(err, TW_BAD_INPUT, "--show takes at most %d measures.", TW_MOST_PANELS);
    }
    return tw_shard_require_seed(request, err);
}

static tw_status check_measure(const tw_epi_plan *plan, const tw_table *runs, const char *name, tw_error *err)
{
    tw_nearest nearest = {.typed = name};
    bool known = strcmp(name, "averted") == 0 && plan->design->scenario_count > 1;
    for (size_t k = 0; k < tw_epi_measure_count(plan->model); k++) {
        known |= strcmp(tw_epi_measure_name(plan->model, k), name) == 0;
        tw_nearest_offer(&nearest, tw_epi_measure_name(plan->model, k));
    }
    const tw_column *recorded = tw_table_find(runs, name);
    if (known || (recorded != NULL && recorded->type == TW_REAL)) {
        return TW_OK;
    }
    tw_error_set(err, "--show: these runs have no measure '%.80s'.", name);
    tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

static tw_status find_baseline(const tw_epi_design *design, const char *name, size_t *out, tw_error *err)
{
    tw_nearest nearest = {.typed = name};
    for (*out = 0; *out < design->scenario_count; ++*out) {
        if (name == NULL || strcmp(design->scenarios[*out].name, name) == 0) {
            return TW_OK;
        }
        tw_nearest_offer(&nearest, design->scenarios[*out].name);
    }
    tw_error_set(err, "--baseline: there is no scenario '%.80s'.", name);
    if (!tw_suggest(err, &nearest)) {
        tw_error_append(err, " The first is '%.80s'.", design->scenarios[0].name);
    }
    return TW_BAD_INPUT;
}

static bool is_attribute(const tw_table *nodes, const char *name)
{
    const tw_column *column = tw_table_find(nodes, name);
    return column != NULL && column != nodes->columns;
}

/* Saved runs may have been made with such a name, and renaming it would part the call from them. A preset
 * reads no attributes by name. */
static tw_status check_hiding(const tw_disease *disease, const tw_table *nodes, const tw_netsim_store *store,
                              size_t runs, tw_error *err)
{
    for (size_t k = 0; disease->path != NULL && k < disease->parameter_count + disease->derived.count; k++) {
        const bool is_parameter = k < disease->parameter_count;
        const tw_clause *derived =
            is_parameter ? NULL : &disease->derived.parts[k - disease->parameter_count];
        const char *name = is_parameter ? disease->parameters[k].name : derived->name;
        if (!is_attribute(nodes, name) || (!is_parameter && derived->text == NULL)) {
            continue;
        }
        bool saved = false;
        TW_CHECK(tw_netsim_store_resumes(store, runs, &saved));
        if (saved || (store->first != NULL && tw_epi_packed_parameter(store->first, name).count > 0)) {
            continue;
        }
        return tw_epi_fail(
            disease, is_parameter ? disease->parameters[k].line : derived->line, err,
            "The %s '%s' would hide the nodes' column of that name. Rename it, or remove it to "
            "use each person's own value.%s",
            is_parameter ? "parameter" : "derived name", name,
            is_parameter
                ? ""
                : " To keep the column up to date, give it as a category: a condition for each value.");
    }
    return TW_OK;
}

static tw_status make_plan(const tw_request *request, const tw_netsim_network *network,
                           const tw_netsim_store *store, tw_epi_plan *plan, tw_error *err)
{
    const tw_netsim_options *given = request->options;
    tw_arena *arena = request->arena;
    tw_epi_assignments assignments = {.arena = arena};
    tw_disease *disease = NULL;
    tw_epi_design *design = NULL;
    tw_epi_model *model = NULL;
    tw_clause initial;
    const bool per_state = store->base.starts && !tw_request_given(request, "nsim");
    const size_t runs = per_state ? store->state_count : (size_t)given->nsim;
    *plan = (tw_epi_plan){
        .first_time = store->first_time, .steps = (int32_t)given->nsteps, .store = &store->base};
    plan->track_every = tw_request_given(request, "track_every")
                            ? (int32_t)given->track_every
                            : tw_epi_usual_tracking(plan->steps - plan->first_time + 1);
    TW_CHECK(tw_netsim_hook(request, &plan->hook, err));
    TW_CHECK(TW_NEW(arena, disease, 1));
    TW_CHECK(TW_NEW(arena, design, 1));
    TW_CHECK(tw_netsim_assignments(request, &assignments, err));
    TW_CHECK(tw_netsim_initial(request, &initial, err));
    TW_CHECK(given->model != NULL
                 ? tw_disease_read(arena, request->run, given->model, disease, err)
                 : tw_epi_preset(arena, (tw_preset)given->type, network->nodes, &assignments, disease, err));
    disease->has_hook = plan->hook != NULL;
    TW_CHECK(check_hiding(disease, network->nodes, store, runs, err));
    TW_CHECK(tw_epi_model_new(arena, disease, network->nodes, network->layers, network->count, &model, err));
    TW_CHECK(tw_epi_design_new(arena, disease, &assignments, request->run->seed, runs, design, err));
    TW_CHECK(tw_netsim_store_keep_draws(store, disease, design));
    plan->model = model;
    plan->design = design;
    return store->base.starts ? TW_OK : tw_epi_model_seeds(arena, model, &initial, &plan->seeds, err);
}

static void warn_of_ids(const tw_request *request, const tw_result *result)
{
    if (request->out != NULL && tw_result_get_table(result, "transmissions")->rows > 0) {
        tw_run_message(request->run,
                       "The table transmissions in %s holds node ids. --trees 0 leaves it empty.",
                       request->out);
    }
}

tw_status tw_netsim_finish(const tw_request *request, bool draws_tree, tw_strings show, tw_result *result,
                           tw_error *err)
{
    double departures = 0;
    warn_of_ids(request, result);
    TW_CHECK(tw_epi_measure_records(result));
    TW_CHECK(tw_epi_summarise(request->arena, result, &departures));
    TW_CHECK(tw_netsim_remark_on_departures(departures, result));
    TW_CHECK(tw_epi_summarise_drift(request->arena, result));
    if (request->figure == NULL) {
        return TW_OK;
    }
    return draws_tree ? tw_plot_transmissions(request->figure, result)
                      : tw_plot_epidemic(request->figure, result, show.items, show.count, err);
}

/* A part tells merge what to draw. */
static tw_status finish_part(const tw_request *request, tw_result *result)
{
    const tw_netsim_options *given = request->options;
    tw_text list = {.arena = request->arena};
    const char *show = NULL;
    warn_of_ids(request, result);
    for (size_t k = 0; k < given->show.count; k++) {
        tw_text_add(&list, k > 0 ? "," : "");
        tw_list_add_item(&list, given->show.items[k]);
    }
    TW_CHECK(given->show.count > 0 ? tw_text_finish(&list, &show) : TW_OK);
    TW_CHECK(given->on_step != NULL ? tw_netsim_list_records(result) : TW_OK);
    TW_CHECK(tw_result_add_text(result, "shard_show", show));
    return tw_result_add_number(result, "shard_draws_tree", TW_LOGICAL, given->figure == TREE);
}

static tw_status simulate(const tw_request *request, const tw_netsim_network *network, tw_netsim_store *store,
                          tw_result *result, tw_error *err)
{
    const tw_netsim_options *given = request->options;
    tw_epi_plan plan;
    tw_epi_study study = {.plan = &plan,
                          .trees = tw_request_given(request, "trees") ? given->trees : -1,
                          .level = given->level,
                          .shard = request->shard};
    TW_CHECK(make_plan(request, network, store, &plan, err));
    TW_CHECK(find_baseline(plan.design, given->baseline, &study.baseline, err));
    for (size_t k = 0; plan.hook == NULL && k < given->show.count; k++) {
        TW_CHECK(check_measure(&plan, NULL, given->show.items[k], err));
    }
    TW_CHECK(tw_netsim_store_prepare(store, &plan, result, err));
    TW_CHECK(tw_netsim_record(request, network, &study, result));
    TW_CHECK(tw_epi_study_run(request->arena, &study, request->run, result, err));
    /* What a function records is known only now, and a slip in a name should not lose the runs. */
    for (size_t k = 0; plan.hook != NULL && k < given->show.count; k++) {
        if (check_measure(&plan, tw_result_get_table(result, "runs"), given->show.items[k], err) != TW_OK) {
            tw_run_message(request->run, "%s", err->message);
        }
    }
    TW_CHECK(tw_netsim_remark(network, &study, result));
    return request->shard.count > 0
               ? finish_part(request, result)
               : tw_netsim_finish(request, given->figure == TREE, given->show, result, err);
}

static tw_status run_netsim(const tw_request *request, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    tw_netsim_network network = {0};
    tw_netsim_store store = {0};
    TW_TRY(check_options(request, err));
    TW_TRY(tw_netsim_network_open(request, &network, err));
    TW_TRY(tw_netsim_store_open(request, &network, &store, err));
    status = simulate(request, &network, &store, result, err);
done:
    tw_netsim_store_close(&store);
    tw_netsim_network_close(&network);
    return status;
}

const tw_command tw_netsim_command = {
    .name = "netsim",
    .arguments = "FIT... | DATA",
    .fewest_arguments = 1,
    .most_arguments = TW_MOST_LAYERS,
    .summary = "Simulate an epidemic on a dynamic network.",
    .doc = "The network is a fit of netest, a layer for each fit, or is observed. SI, SIR and SIS have "
           "EpiModel's "
           "parameters: inf.prob, act.rate, rec.rate, inter.eff, inter.start, a.rate, ds.rate, di.rate and "
           "dr.rate, "
           "with .g2 for the second of two groups.\n"
           "The result has the tables epidemic (means over time), bands, runs, transmissions, outcomes and "
           "totals. "
           "Scenarios share their random numbers, and the table averted compares them. The table drift sets "
           "the networks' statistics beside their targets.",
    .example =
        "tiewise netsim faux.mesa.high --type SIR --param inf.prob=0.3 --param rec.rate=0.1 --init i.num=5 "
        "--nsteps 30 --seed 1",
    .plot = "the epidemic over time, or its transmission tree",
    .shared = TW_TAKES_DATA | TW_TAKES_SEED | TW_TAKES_SHARD,
    .options = OPTIONS,
    .options_size = sizeof(tw_netsim_options),
    .run = run_netsim,
    .show = tw_show_netsim,
};
