#include "report/saom_text.h"

#include <math.h>

#include "infer/fit.h"
#include "report/text.h"

static void show_heading(tw_text *out, const tw_result *result)
{
    const char *title = tw_result_get_text(result, "title");
    const char *conditional = tw_result_get_text(result, "conditional");
    const tw_table *formulas = tw_result_get_table(result, "formulas");
    tw_show_paragraph(out, "Actor-oriented model, method of moments, %s%s%s%s",
                      conditional != NULL ? "conditional on " : "unconditional",
                      conditional != NULL ? conditional : "", title != NULL ? ". " : "",
                      title != NULL ? title : "");
    for (size_t f = 0; f < formulas->rows; f++) {
        tw_text_add(out, f == 0 ? "Formula: " : "         ");
        tw_show_wrapped(out, sizeof "Formula:", formulas->columns->texts[f]);
    }
    tw_show_gap(out);
}

static void show_convergence(tw_text *out, const tw_result *result, const tw_fit *fit)
{
    const tw_table *rates = tw_result_get_table(result, "rates");
    const double *rate_t_ratios = tw_table_find(rates, "t_ratio")->numbers;
    double t_ratio = NAN;
    double mc_error = 0;
    for (size_t k = 0; k < fit->count; k++) {
        t_ratio = fmax(t_ratio, fabs(fit->t_ratios[k]));
        mc_error = fmax(mc_error, fit->mc_errors[k] / tw_fit_std_error(fit, k));
    }
    for (size_t row = 0; row < rates->rows; row++) {
        t_ratio = fmax(t_ratio, fabs(rate_t_ratios[row]));
    }
    if (!fit->converged) {
        tw_text_add(out, "NOT CONVERGED: these are not estimates.\n");
    } else if (!isnan(t_ratio)) {
        tw_show_paragraph(
            out,
            "Converged: the overall convergence ratio is %.3f and the largest t-ratio %.3f on %.0f fresh "
            "runs, and the largest Monte Carlo error is %.3f standard errors. Seed %.0f.",
            tw_result_get_number(result, "max_convergence"), t_ratio, tw_result_get_number(result, "runs"),
            mc_error, tw_result_get_number(result, "seed"));
    }
}

tw_status tw_show_saom_fit(tw_arena *arena, const tw_result *result, const char **text)
{
    static const tw_shown_column effects[] = {
        {.name = "term", .heading = "Effect"},
        {.name = "estimate", .heading = "Estimate"},
        {.name = "std_error", .heading = "Std. error", .missing = ""},
        {.name = "z", .decimals = 2, .missing = ""},
        {.name = "p", .missing = ""},
        {.name = "mc_error", .heading = "MC error", .missing = ""},
        {.name = "t_ratio", .heading = "t-ratio", .decimals = 3, .missing = ""},
        {0},
    };
    static const tw_shown_column rates[] = {
        {.name = "variable", .heading = "Basic rate"},
        {.name = "period", .heading = "Period"},
        {.name = "group", .heading = "Group"},
        {.name = "estimate", .heading = "Estimate"},
        {.name = "std_error", .heading = "Std. error", .missing = ""},
        {.name = "t_ratio", .heading = "t-ratio", .decimals = 3, .missing = ""},
        {.name = "fixed", .heading = "Fixed"},
        {0},
    };
    static const tw_shown_column tests[] = {
        {.name = "term", .heading = "Score-type test"},
        {.name = "chi2", .decimals = 2, .missing = ""},
        {.name = "df", .missing = ""},
        {.name = "p", .missing = ""},
        {.name = "one_sided", .heading = "One-sided z", .decimals = 2, .missing = ""},
        {0},
    };
    tw_error unused;
    tw_fit fit;
    tw_text out = {.arena = arena};
    TW_CHECK(tw_fit_read(arena, result, &fit, &unused));
    show_heading(&out, result);
    tw_show_rows(&out, tw_result_get_table(result, "coefficients"), effects, 0, fit.count);
    tw_show_gap(&out);
    tw_show_table(&out, tw_result_get_table(result, "rates"), rates);
    tw_show_gap(&out);
    tw_show_table(&out, tw_result_get_table(result, "score_tests"), tests);
    tw_show_gap(&out);
    show_convergence(&out, result, &fit);
    tw_show_notes(&out, result);
    return tw_text_finish(&out, text);
}
