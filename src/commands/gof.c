#include "infer/gof.h"
#include "base/text.h"
#include "commands/fit_list.h"
#include "commands/gof_choice.h"
#include "commands/gof_text.h"
#include "commands/survey_fit.h"
#include "ergm/extend.h"
#include "infer/caveat.h"
#include "report/plots.h"

enum { DEFAULT_NETWORKS = 100 };

typedef struct {
    tw_gof_statistic *items;
    size_t count;
    const tw_model *terms; /* may be NULL */
} selection;

/* Each term is a statistic, under the name that was typed, and its own statistics are the bins. */
static tw_status select_statistics(tw_arena *arena, const tw_view *view, const tw_gof_options *options,
                                   selection *chosen, tw_error *err)
{
    TW_CHECK(options->terms != NULL ? tw_model_new(arena, view, options->terms, &chosen->terms, err) : TW_OK);
    const size_t term_count = chosen->terms != NULL ? chosen->terms->term_count : 0;
    TW_CHECK(TW_NEW(arena, chosen->items, TW_MEASURES + term_count));
    tw_gof_choice choice;
    TW_CHECK(
        tw_gof_choose(&(tw_gof_subject){.frames = &view->frame, .network_count = 1}, options, &choice, err));
    for (; chosen->count < choice.count; chosen->count++) {
        chosen->items[chosen->count] = choice.measures[chosen->count];
    }
    for (size_t t = 0; t < term_count; t++) {
        const tw_term *term = &chosen->terms->terms[t];
        tw_gof_statistic *statistic = &chosen->items[chosen->count];
        *statistic = (tw_gof_statistic){.first = term->first, .count = term->count};
        TW_CHECK(tw_printf(arena, &statistic->name, "%s%s", term->source,
                           tw_gof_is_measure(term->source) ? "()" : ""));
        chosen->count += term->count > 0;
    }
    return TW_OK;
}

static tw_status check_fit(const tw_request *request, const tw_saved_fit *saved, const selection *chosen,
                           size_t draws, bool blank, tw_gof_outcome *outcomes, tw_error *err)
{
    tw_status status = TW_OK;
    tw_replicator replicator = {0};
    const tw_model *extended = saved->model;
    TW_TRY(chosen->terms != NULL ? tw_model_join(request->arena, saved->model, chosen->terms, &extended)
                                 : TW_OK);
    TW_TRY(tw_ergm_replicator(request->arena, saved->model, &saved->fit, extended, blank, request->run,
                              &replicator));
    TW_TRY(tw_gof(request->arena, &replicator, chosen->items, chosen->count, draws, request->run, outcomes,
                  err));
done:
    if (status == TW_NO_ESTIMATE) {
        tw_error_prepend(err, "%s: ", saved->path);
    }
    tw_replicator_close(&replicator);
    return status;
}

static tw_status note_sampled_distances(tw_frame frame, const selection *chosen, tw_result *result)
{
    for (size_t s = 0; s < chosen->count && frame.size > TW_LARGEST_SEARCHED_COMPONENT; s++) {
        if (chosen->items[s].count == 0 && chosen->items[s].measure == TW_DISTANCES) {
            return tw_result_add_note(result,
                                      "In a component of over %d nodes, distances are estimated from %d of "
                                      "them, alike in the observed and the simulated networks.",
                                      TW_LARGEST_SEARCHED_COMPONENT, TW_SAMPLED_SOURCES);
        }
    }
    return TW_OK;
}

static tw_status add_notes(const tw_saved_fit *fits, const char *const *labels, size_t count, bool blank,
                           tw_result *result)
{
    const size_t missing = fits[0].model->view.missing.count;
    if (missing > 0) {
        TW_CHECK(tw_result_add_note(
            result,
            blank
                ? "The data lack %zu dyads. They count as untied in the observed network and in every "
                  "simulated one."
                : "The data lack %zu dyads, so an observed count is the mean over draws of them from the "
                  "fit, given the rest. That flatters the fit if many are missing; --blank-missing does not.",
            missing));
    }
    for (size_t f = 0; f < count; f++) {
        TW_CHECK(tw_note_caveats(&fits[f].fit, labels[f], result));
        if (fits[f].fit.method == TW_MPLE) {
            TW_CHECK(tw_result_add_note(
                result,
                "%s is a pseudo-likelihood estimate (MPLE), which need not reproduce even the "
                "model's own statistics. Misfit may come from that, not from the model.",
                labels[f]));
        }
    }
    return TW_OK;
}

tw_status tw_saved_fits_gof(const tw_request *request, const tw_saved_fit *fits, const char *const *labels,
                            size_t count, const tw_gof_options *options, tw_result *result, tw_error *err)
{
    if (fits->survey != NULL) {
        return tw_survey_fits_gof(request, fits, labels, count, options, result, err);
    }
    TW_CHECK(tw_require_same_network(fits, count, "Comparing goodness of fit", err));
    if (fits[0].kind == TW_OR_SAOM) {
        return tw_saom_fits_gof(request, fits, labels, count, options, result, err);
    }
    if (options->by_period) {
        return tw_fail(err, TW_BAD_INPUT, "--by-period is for actor-oriented fits. Leave it out.");
    }
    const tw_view *view = &fits[0].model->view;
    const size_t draws = options->nsim > 0 ? (size_t)options->nsim : DEFAULT_NETWORKS;
    selection chosen = {0};
    tw_gof_outcome *outcomes = NULL;
    TW_CHECK(tw_saved_fit_require_ties(fits, "Goodness of fit", err));
    TW_CHECK(select_statistics(request->arena, view, options, &chosen, err));
    TW_CHECK(TW_NEW(request->arena, outcomes, count * chosen.count));
    for (size_t f = 0; f < count; f++) {
        TW_CHECK(check_fit(request, &fits[f], &chosen, draws, options->blank_missing,
                           outcomes + f * chosen.count, err));
    }
    const tw_gof_comparison comparison = {labels, count, chosen.items, chosen.count, outcomes};
    TW_CHECK(tw_result_add_number(result, "nsim", TW_INTEGER, (double)draws));
    TW_CHECK(tw_gof_write(&comparison, result));
    TW_CHECK(note_sampled_distances(view->frame, &chosen, result));
    return add_notes(fits, labels, count, options->blank_missing, result);
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    tw_fit_list list = {0};
    TW_TRY(tw_fit_list_open(request, TW_NEEDS_CONVERGED | TW_NEEDS_DATA | TW_OR_SAOM, &list, err));
    TW_TRY(tw_saved_fits_gof(request, list.fits, list.labels, list.count, request->options, result, err));
    if (request->figure != NULL) {
        TW_TRY(tw_plot_gof(request->figure, tw_result_get_table(result, "gof"),
                           tw_result_get_table(result, "tests"), err));
    }
done:
    tw_fit_list_close(&list);
    return status;
}

static const tw_option options[] = {
    {TW_FIELD(tw_gof_options, statistics), .type = TW_OPTION_STRINGS, .value = "LIST",
     .doc = "Any of degree, idegree, odegree, b1degree, b2degree, espartners, dspartners, distance, "
            "triadcensus, components (which brings ncomponents, their number), mixedtriadcensus and "
            "behavior. Without this or "
            "--terms: the degrees, "
            "espartners "
            "(dspartners for two modes) and distance; for an actor-oriented fit, also triadcensus, "
            "mixedtriadcensus and "
            "behavior."},
    {TW_FIELD(tw_gof_options, terms), .type = TW_OPTION_STRING, .value = "FORMULA",
     .doc = "Terms or effects to compare, in the model or not. Each is a statistic of its own."},
    {TW_FIELD(tw_gof_options, by_period), .type = TW_OPTION_FLAG,
     .doc = "Judge each period of an actor-oriented fit apart, not their sum."},
    {TW_FIELD(tw_gof_options, blank_missing), .type = TW_OPTION_FLAG,
     .doc = "Empty an ERGM's missing dyads in every simulated network, where by default they are imputed in "
            "the observed one."},
    {TW_FIELD(tw_gof_options, nsim), .type = TW_OPTION_INTEGER, .value = "N", .least = 2, .most = 100000,
     .doc = "Simulations from each fit. By default 100, or 1000 for an actor-oriented one."},
    {0},
};

const tw_command tw_gof_command = {
    .name = "gof",
    .arguments = "FIT...",
    .fewest_arguments = 1,
    .most_arguments = SIZE_MAX,
    .summary = "Compare the data with simulations from fits.",
    .doc = "The table gof has, for each bin of each statistic, the observed count, the spread of the "
           "simulated ones and a "
           "Monte Carlo p-value. The table tests has a Mahalanobis test of each statistic as a whole. In "
           "both, fitted marks "
           "what the model was estimated to reproduce, which says nothing about fit. Several fits of one "
           "network are "
           "shown side by side. A fit that has not converged is refused.",
    .example = "tiewise gof fit.json --statistics degree,triadcensus --plot gof.svg",
    .plot = "box plots of the simulated counts, with the observed ones as a line",
    .shared = TW_TAKES_SEED,
    .options = options,
    .options_size = sizeof(tw_gof_options),
    .run = run,
    .show = tw_gof_show,
};
