#include "report/fit_text.h"

#include <math.h>

#include "infer/fit.h"
#include "report/text.h"

static void show_heading(tw_text *out, const tw_result *result, const tw_fit *fit)
{
    const char *title = tw_result_get_text(result, "title");
    const char *formula = tw_result_get_text(result, "formula");
    const bool temporal = !isnan(tw_result_get_number(result, "transitions"));
    tw_show_paragraph(out, "%s%sERGM, %s%s%s%s", fit->tapered ? "Tapered " : "",
                      !temporal      ? ""
                      : fit->tapered ? "temporal "
                                     : "Temporal ",
                      tw_method_name(fit->method),
                      !fit->to_targets                              ? ""
                      : isnan(tw_result_get_number(result, "egos")) ? " for targets"
                                                                    : " for an egocentric sample",
                      title != NULL ? ". " : "", title != NULL ? title : "");
    tw_text_add(out, "Formula: ");
    tw_show_wrapped(out, sizeof "Formula:", formula);
    if (tw_result_get_text(result, "constraints") != NULL) {
        tw_text_add(out, "Constraints: ");
        tw_show_wrapped(out, sizeof "Constraints:", tw_result_get_text(result, "constraints"));
    }
    tw_show_gap(out);
}

static void show_likelihood(tw_text *out, const tw_result *result, const tw_fit *fit)
{
    if (isnan(fit->loglik)) {
        return;
    }
    tw_text_printf(out, "Log-likelihood %.2f", fit->loglik);
    if (fit->loglik_mc_error > 0) {
        tw_text_printf(out, " (Monte Carlo error %s%.2f)", fit->loglik_mc_error < 0.01 ? "under " : "",
                       fmax(fit->loglik_mc_error, 0.01));
    }
    tw_text_printf(out, "   AIC %.2f   BIC %.2f   Dyads %.0f\n", tw_result_get_number(result, "aic"),
                   tw_result_get_number(result, "bic"), fit->observations);
}

static void show_convergence(tw_text *out, const tw_result *result, const tw_fit *fit)
{
    double t_ratio = 0;
    double ess = INFINITY;
    double mc_error = 0;
    for (size_t k = 0; k < fit->count; k++) {
        t_ratio = fmax(t_ratio, fabs(fit->t_ratios[k]));
        ess = fmin(ess, fit->mixing[k].ess);
        mc_error = fmax(mc_error, fit->mc_errors[k] / tw_fit_std_error(fit, k));
    }
    if (!fit->converged) {
        tw_text_add(out, "NOT CONVERGED: these are not estimates.\n");
    } else if (fit->method == TW_CONTRASTIVE && isfinite(ess)) {
        tw_show_paragraph(
            out, "Its equations are solved: the largest t-ratio is %.3f on fresh short runs. Seed %.0f.",
            t_ratio, tw_result_get_number(result, "seed"));
    } else if (isfinite(ess)) {
        tw_show_paragraph(
            out,
            "Converged: the largest t-ratio is %.3f on at least %.0f fresh effective draws, and the largest "
            "Monte Carlo error is %.3f standard errors. Seed %.0f.",
            t_ratio, floor(ess), mc_error, tw_result_get_number(result, "seed"));
    }
}

tw_status tw_show_fit(tw_arena *arena, const tw_result *result, const char **text)
{
    tw_error unused;
    tw_fit fit;
    TW_CHECK(tw_fit_read(arena, result, &fit, &unused));
    const bool simulated = fit.method == TW_MONTE_CARLO_MLE || fit.method == TW_CONTRASTIVE;
    const tw_shown_column columns[] = {
        {.name = "term", .heading = "Term"},
        {.name = "estimate", .heading = "Estimate"},
        {.name = "std_error", .heading = "Std. error", .missing = ""},
        {.name = "z", .decimals = 2, .missing = ""},
        {.name = "p", .missing = ""},
        {.name = simulated ? "mc_error" : NULL, .heading = "MC error", .missing = ""},
        {.name = "t_ratio", .heading = "t-ratio", .decimals = 3, .missing = ""},
        {0},
    };
    tw_text out = {.arena = arena};
    show_heading(&out, result, &fit);
    tw_show_rows(&out, tw_result_get_table(result, "coefficients"), columns, 0, fit.count);
    tw_show_gap(&out);
    show_likelihood(&out, result, &fit);
    show_convergence(&out, result, &fit);
    tw_show_notes(&out, result);
    return tw_text_finish(&out, text);
}
