#include <math.h>
#include <string.h>

#include "base/text.h"
#include "commands/fit_list.h"
#include "commands/given_coefficients.h"
#include "commands/model_options.h"
#include "commands/predict_text.h"
#include "ergm/enumerate.h"
#include "ergm/missing.h"
#include "ergm/networks.h"
#include "ergm/predict_tables.h"
#include "infer/caveat.h"

enum {
    MOST_ROWS = 10000000,  /* of the table ties: 4,472 undirected nodes */
    MOST_CELLS = 30000000, /* of that table with change statistics */
    MOST_GROUPS = 1000,
    MOST_KEPT_TIES = 50000000, /* in all the draws together */
    DEFAULT_DRAWS = 1000,
};

enum { CONDITIONAL, UNCONDITIONAL };

typedef struct {
    int type;
    const char *by;
    int64_t top;
    bool changes;
    int64_t nsim;
    bool distribution;
    tw_reals coef;
    const char *constraints;
} predict_options;

static tw_status group_nodes(tw_arena *arena, const tw_view *view, const char *name, tw_grouping *out,
                             tw_error *err)
{
    TW_CHECK(tw_view_grouping(arena, view, name, out, err));
    if (out->count > MOST_GROUPS) {
        return tw_fail(err, TW_BAD_INPUT, "--by takes an attribute with at most %d values, and '%s' has %zu.",
                       MOST_GROUPS, name, out->count);
    }
    return TW_OK;
}

static tw_status check_size(const tw_model *model, const tw_prediction_layout *layout, tw_error *err)
{
    const double dyads = (double)tw_view_dyads(&model->view);
    const double rows = layout->all ? dyads : fmin((double)layout->top, dyads);
    if (rows > MOST_ROWS) {
        return tw_fail(err, TW_BAD_INPUT,
                       "This network has %.0f dyads, and a table of them all is limited to %d. Ask for means "
                       "with --by ATTR, "
                       "or for the likeliest ties with --top K.",
                       dyads, MOST_ROWS);
    }
    if (layout->changes && rows == 0) {
        return tw_fail(err, TW_BAD_INPUT, "--changes is for single dyads: leave out --by, or add --top K.");
    }
    if (layout->changes && rows * (double)model->count > MOST_CELLS) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--changes is limited to %d numbers, and here there are %.0f dyads with %zu each. Ask "
                       "for fewer with --top K.",
                       MOST_CELLS, rows, model->count);
    }
    return TW_OK;
}

static tw_status simulate(const tw_request *request, const tw_saved_fit *saved, tw_prediction *out,
                          tw_error *err)
{
    const int64_t asked = ((const predict_options *)request->options)->nsim;
    const tw_model *start = saved->model;
    tw_fit fit = saved->fit;
    if (fit.to_targets) {
        TW_CHECK(
            tw_ergm_settle(request->arena, start, fit.estimates, request->run, &start, &fit.spacing, err));
    }
    const size_t most = MOST_KEPT_TIES / (start->view.ties.count + 1) + 1;
    if ((size_t)asked > most) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The simulated networks may hold %d ties in all, so here --nsim can be at most %zu.",
                       MOST_KEPT_TIES, most);
    }
    const size_t draws = asked > 0 ? (size_t)asked : most < DEFAULT_DRAWS ? most : DEFAULT_DRAWS;
    if (((const predict_options *)request->options)->type == CONDITIONAL) {
        return tw_predict_imputed(request->arena, start, &fit, draws, request->run, out, err);
    }
    TW_CHECK(tw_predict_unconditional(request->arena, start, &fit, draws, request->run, out, err));
    out->model = saved->model;
    return TW_OK;
}

/* A conditional probability ignores the constraints. */
static tw_status calculate(const tw_request *request, const tw_saved_fit *saved, tw_prediction *out,
                           tw_error *err)
{
    const tw_model *model = saved->model;
    if (((const predict_options *)request->options)->type == CONDITIONAL) {
        TW_CHECK(tw_model_unconstrained(request->arena, model, &model));
    }
    if (saved->fit.to_targets && model->reach != TW_READS_NO_TIES) {
        return tw_fail(err, TW_BAD_INPUT,
                       "A conditional probability needs an observed network, and %s was fitted to target "
                       "statistics. Use --type unconditional.",
                       saved->path);
    }
    return tw_predict_conditional(request->arena, model, &saved->fit, out);
}

static tw_status add_notes(const tw_saved_fit *saved, const tw_prediction *prediction, tw_result *result)
{
    if (prediction->by_frequency) {
        TW_CHECK(tw_result_add_note(
            result,
            "On a network of this size each probability is the share of the %zu simulated networks that have "
            "the tie, or one just like it. Means over many dyads are precise, but the figure for a rare kind "
            "of dyad is rough; a larger --nsim sharpens it.",
            prediction->network_count));
    }
    if (saved->model->constraints != NULL && prediction->model->constraints == NULL) {
        TW_CHECK(tw_result_add_note(
            result, "Conditional probabilities ignore the constraints; unconditional ones obey them.%s",
            tw_constraints_keep_ties(saved->model->constraints)
                ? " With the number of ties kept, the model has no intercept, so these only rank the dyads: "
                  "use --type unconditional."
                : ""));
    }
    if (saved->model->view.missing.count > 0) {
        TW_CHECK(tw_result_add_note(result, "The %zu dyads that are missing in the data are predicted too.",
                                    saved->model->view.missing.count));
    }
    if (saved->fit.method == TW_MPLE) {
        TW_CHECK(tw_result_add_note(result, "The coefficients are a pseudo-likelihood estimate (MPLE)."));
    }
    return tw_note_caveats(&saved->fit, NULL, result);
}

static tw_status predict_ties(const tw_request *request, const tw_saved_fit *saved, tw_result *result,
                              tw_error *err)
{
    const predict_options *options = request->options;
    const tw_model *model = saved->model;
    tw_grouping grouping = {0};
    const tw_prediction_layout layout = {.all = options->by == NULL && options->top == 0,
                                         .top = (size_t)options->top,
                                         .changes = options->changes,
                                         .by = options->by != NULL ? &grouping : NULL,
                                         .unobserved = saved->fit.to_targets};
    if (options->nsim > 0 && options->type == CONDITIONAL && !tw_model_reads_missing(model)) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--nsim applies only to --type unconditional, or where missing ties are imputed.");
    }
    TW_CHECK(options->changes ? tw_saved_fit_require_ties(saved, "--changes", err) : TW_OK);
    TW_CHECK(check_size(model, &layout, err));
    TW_CHECK(options->by != NULL ? group_nodes(request->arena, &model->view, options->by, &grouping, err)
                                 : TW_OK);

    tw_prediction prediction = {0};
    const bool simulated =
        options->type == UNCONDITIONAL ? !tw_model_is_independent(model) : tw_model_reads_missing(model);
    TW_CHECK(simulated ? simulate(request, saved, &prediction, err)
                       : calculate(request, saved, &prediction, err));
    TW_CHECK(
        tw_result_add_text(result, "type", options->type == CONDITIONAL ? "conditional" : "unconditional"));
    TW_CHECK(
        tw_result_add_number(result, "nsim", TW_INTEGER, simulated ? (double)prediction.network_count : 0));
    TW_CHECK(options->by != NULL ? tw_result_add_text(result, "by", options->by) : TW_OK);
    TW_CHECK(options->top > 0 ? tw_result_add_number(result, "top", TW_INTEGER, (double)options->top)
                              : TW_OK);
    TW_CHECK(tw_prediction_write(&prediction, &layout, request->run, result));
    return add_notes(saved, &prediction, result);
}

/* `estimates` may be NULL. */
static tw_status predict_distribution(const tw_request *request, const tw_model *model,
                                      const double *estimates, tw_result *result, tw_error *err)
{
    const tw_reals given = ((const predict_options *)request->options)->coef;
    tw_given_coefficients own;
    TW_CHECK(tw_given_coefficients_read(request->arena, model, given, estimates, &own, err));
    for (size_t k = 0; k < given.count; k++) {
        if (isfinite(given.items[k]) && fabs(given.items[k]) >= 1e100) {
            return tw_fail(err, TW_BAD_INPUT, "--coef needs numbers under 1e100 in size, or Inf or -Inf.");
        }
    }
    TW_CHECK(tw_enumerate(model, own.coefficients, request->run, result, err));
    memcpy(tw_table_find(tw_result_get_table(result, "summary"), "coefficient")->numbers, own.parameters,
           model->count * sizeof *own.parameters);
    return TW_OK;
}

static tw_status refuse_given(const tw_request *request, const char *const *names, const char *why,
                              tw_error *err)
{
    for (; *names != NULL; names++) {
        if (tw_request_given(request, *names)) {
            return tw_fail(err, TW_BAD_INPUT, "--%s %s.", *names, why);
        }
    }
    return TW_OK;
}

static tw_status check_options(const tw_request *request, tw_error *err)
{
    static const char *const for_ties[] = {"type", "by", "top", "changes", "nsim", NULL};
    static const char *const for_data[] = {"constraints", NULL};
    const predict_options *options = request->options;
    if (request->arguments.count == 1) {
        TW_CHECK(tw_request_no_data_options(request, false, err));
        TW_CHECK(
            refuse_given(request, for_data, "applies to DATA FORMULA; a saved fit holds its own data", err));
    }
    if (options->distribution) {
        return refuse_given(request, for_ties, "does not apply to --distribution", err);
    }
    if (request->arguments.count > 1 || options->coef.count > 0) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "Tie probabilities come from one saved fit. DATA FORMULA and --coef are for --distribution.");
    }

    return TW_OK;
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const char **arguments = request->arguments.items;
    TW_CHECK(check_options(request, err));
    if (request->arguments.count > 1) {
        tw_view view = {0};
        const tw_model *model = NULL;
        TW_CHECK(tw_request_view(request, arguments[0], &view, err));
        TW_CHECK(tw_model_new_constrained(request->arena, &view, arguments[1],
                                          ((const predict_options *)request->options)->constraints, &model,
                                          err));
        return predict_distribution(request, model, NULL, result, err);
    }
    tw_status status = TW_OK;
    tw_saved_fit saved = {0};
    TW_TRY(tw_saved_fit_open(request, arguments[0], TW_NEEDS_CONVERGED | TW_NEEDS_DATA, &saved, err));
    if (((const predict_options *)request->options)->distribution) {
        TW_TRY(predict_distribution(request, saved.model, saved.fit.estimates, result, err));
        double *observed = tw_table_find(tw_result_get_table(result, "summary"), "observed")->numbers;
        for (size_t k = 0; saved.fit.to_targets && k < saved.fit.count; k++) {
            observed[k] = NAN;
        }
    } else {
        TW_TRY(predict_ties(request, &saved, result, err));
    }
done:
    tw_saved_fit_close(&saved);
    return status;
}

static const tw_option options[] = {
    {TW_FIELD(predict_options, type), .type = TW_OPTION_CHOICE, .choices = "conditional|unconditional",
     .initial = "conditional",
     .doc = "A tie's probability given the rest of the observed network, or over all networks of the model."},
    {TW_FIELD(predict_options, by), .type = TW_OPTION_STRING, .value = "ATTR",
     .doc = "Give the mean for each pair of the attribute's values, not every dyad."},
    {TW_FIELD(predict_options, top), .type = TW_OPTION_INTEGER, .value = "K", .least = 1, .most = MOST_ROWS,
     .doc = "Give only the K likeliest ties among those that are absent or missing."},
    {TW_FIELD(predict_options, changes), .type = TW_OPTION_FLAG,
     .doc = "Add each dyad's change statistics in the observed network."},
    {TW_FIELD(predict_options, nsim), .type = TW_OPTION_INTEGER, .value = "N", .least = 1, .most = 1000000,
     .doc = "Networks to simulate for --type unconditional, or imputations of missing ties: by default 1000, "
            "and none for a dyad-independent model."},
    {TW_FIELD(predict_options, distribution), .type = TW_OPTION_FLAG,
     .doc =
         "Give the exact distribution of the statistics, for at most 28 dyads (8 nodes, or 5 if directed)."},
    {TW_FIELD(predict_options, coef), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "The coefficients for --distribution, offsets included. By default the fit's."},
    TW_CONSTRAINTS_OPTION(predict_options),
    {0},
};

const tw_command tw_predict_command = {
    .name = "predict",
    .arguments = "FIT | DATA FORMULA",
    .fewest_arguments = 1,
    .most_arguments = 2,
    .summary = "Give tie probabilities, or the exact distribution of a tiny network's statistics.",
    .doc = "The table ties has the probability of every dyad, missing ones included, for up to 10,000,000 "
           "dyads; --csv ties "
           "prints it. With --by (the table by) or --top, the network may be of any size.\n"
           "--distribution goes through every network on the nodes, and gives the tables summary and "
           "distribution. It also "
           "takes DATA FORMULA with --coef in place of a fit.",
    .example = "tiewise predict fit.json --by Grade --top 10",
    .shared = TW_TAKES_DATA | TW_TAKES_SEED,
    .options = options,
    .options_size = sizeof(predict_options),
    .run = run,
    .show = tw_predict_show,
};
