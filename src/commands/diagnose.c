#include "commands/saom_withdrawn.h"
#include "commands/saved_fit.h"
#include "infer/caveat.h"
#include "report/plots.h"
#include "report/text.h"

static tw_status write_convergence(const tw_fit *fit, tw_result *result)
{
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "convergence", fit->count, &table));
    TW_CHECK(tw_table_copy_texts(table, "term", fit->names));
    TW_CHECK(tw_table_copy_numbers(table, "t_ratio", TW_REAL, fit->t_ratios));
    TW_CHECK(tw_fit_add_mixing(fit, table));
    if (fit->is_rate == NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_table_copy_numbers(table, "mc_error", TW_REAL, fit->mc_errors));
    return tw_fit_add_roles(fit, table);
}

static tw_status advise(const tw_saved_fit *saved, tw_result *result)
{
    const char *withdrawn = tw_withdrawn_effect(saved->result);
    if (withdrawn != NULL) {
        return tw_result_add_note(result, TW_WITHDRAWN_NOTICE, withdrawn);
    }
    if (saved->kind == TW_OR_NETEST) {
        return tw_result_add_note(
            result,
            saved->fit.converged
                ? "To see the network over time, and its durations, use 'tiewise netdx %s'."
                : "The table statistics in %s has the means that it reached. If they are near, "
                  "go on with 'tiewise netest ... --start'.",
            saved->path);
    }
    if (!saved->fit.converged && saved->kind == TW_OR_SAOM) {
        return tw_result_add_note(
            result,
            "If the t-ratios are small, go on with 'tiewise saom ... --start %s'. If one stays large, or a "
            "coefficient has run off, the data say too little about that effect: leave it out, or hold it "
            "with test().",
            saved->path);
    }
    if (!saved->fit.converged) {
        return tw_result_add_note(
            result,
            "If the chains agree and the t-ratios are small, go on with 'tiewise ergm ... --start %s'. If "
            "not, or if the traces (--plot) wander off or jump between levels, change the model.",
            saved->path);
    }
    return tw_result_add_note(result,
                              "Whether the model describes the data is another question: see 'tiewise gof'.");
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    tw_saved_fit saved = {0};
    tw_fit fit;
    const char *verdict = NULL;
    TW_TRY(tw_saved_fit_open(request, request->arguments.items[0], TW_OR_SAOM | TW_OR_NETEST, &saved, err));
    TW_TRY(tw_saved_fit_with_rates(request->arena, &saved, &fit, err));
    TW_TRY(tw_saved_fit_verdict(request->arena, &saved, &fit, &verdict));
    TW_TRY(tw_result_add_text(result, "method", tw_method_name(saved.fit.method)));
    TW_TRY(tw_result_add_number(result, "converged", TW_LOGICAL, saved.fit.converged));
    TW_TRY(tw_result_add_number(result, "chains", TW_INTEGER,
                                fit.trace.draws > 0 ? (double)fit.trace.chains : 0));
    if (saved.kind == TW_OR_SAOM) {
        TW_TRY(tw_result_add_number(result, "runs", TW_INTEGER, tw_result_get_number(saved.result, "runs")));
        TW_TRY(tw_result_add_number(result, "max_convergence", TW_REAL,
                                    tw_result_get_number(saved.result, "max_convergence")));
    }
    TW_TRY(tw_result_add_text(result, "verdict", verdict));
    TW_TRY(write_convergence(&fit, result));
    TW_TRY(tw_note_caveats(&fit, NULL, result));
    TW_TRY(advise(&saved, result));
    TW_TRY(request->figure != NULL ? tw_plot_trace(request->figure, &saved.fit, err) : TW_OK);
done:
    tw_saved_fit_close(&saved);
    return status;
}

static tw_status show(tw_arena *arena, const tw_result *result, const char **text)
{
    static const tw_shown_column columns[] = {
        {.name = "term"},         {"t_ratio", "t-ratio", 3, ""}, {"ess", "effective size", 1, ""},
        {"rhat", "R-hat", 3, ""}, {"geweke", "Geweke z", 2, ""}, {0}};
    static const tw_shown_column of_runs[] = {{.name = "term"},
                                              {"t_ratio", "t-ratio", 3, ""},
                                              {"mc_error", "MC error", 4, ""},
                                              {.name = "role"},
                                              {0}};
    tw_text out = {.arena = arena};
    tw_show_paragraph(&out, "%s", tw_result_get_text(result, "verdict"));
    if (tw_result_get_number(result, "runs") > 0) {
        tw_show_gap(&out);
        tw_show_table(&out, tw_result_get_table(result, "convergence"), of_runs);
        tw_show_gap(&out);
        tw_show_paragraph(
            &out,
            "A t-ratio is the gap between a statistic's simulated mean and its observed value, in standard "
            "deviations. It need be small only where the coefficient was estimated; a rate that the fit was "
            "conditioned on has none. MC error is the Monte Carlo error of the coefficient.");
    } else if (tw_result_get_number(result, "chains") > 0) {
        tw_show_gap(&out);
        tw_show_table(&out, tw_result_get_table(result, "convergence"), columns);
        tw_show_gap(&out);
        tw_show_paragraph(
            &out,
            "A t-ratio is the gap between a statistic's simulated mean and its observed value, in "
            "standard deviations. The effective size is how many independent draws the chains are "
            "worth. R-hat is near 1 when they agree. Geweke's z compares their start with their end, and "
            "passes 2 by chance for one statistic in twenty.");
    }
    tw_show_notes(&out, result);
    return tw_text_finish(&out, text);
}

const tw_command tw_diagnose_command = {
    .name = "diagnose",
    .arguments = "FIT",
    .fewest_arguments = 1,
    .most_arguments = 1,
    .summary = "Show whether a fit has converged.",
    .doc = "Gives a verdict in words, and the table convergence: each statistic's t-ratio, effective sample "
           "size, "
           "R-hat and Geweke z, from the draws that the fit made at its estimate. FIT may also be the "
           "FILE.unconverged "
           "that a failed fit leaves. An exact fit or an MPLE has no chain to judge. An actor-oriented fit "
           "has independent runs, so only its t-ratios and the value max_convergence apply.",
    .example = "tiewise diagnose fit.json --plot trace.svg",
    .plot = "each statistic's trace and density",
    .run = run,
    .show = show,
};
