#include "infer/verdict.h"

#include <math.h>

#include "base/algebra.h"
#include "base/text.h"

static const double LARGEST_T_RATIO = 0.1;
static const double LARGEST_OVERALL_RATIO = 0.25;
static const double SMALLEST_ESS = 400;
static const double LARGEST_RHAT = 1.05;
/* Shared among the statistics, so that a sound fit with many of them is seldom doubted. */
static const double DRIFT_LEVEL = 0.01;

static const char NOT_CONVERGED[] =
    "The fit has not converged, so its coefficients are not estimates and must not be reported.";

typedef struct {
    const char *term; /* NULL if no statistic has the figure */
    double value;
} extreme;

typedef struct {
    extreme t_ratio, ess, rhat, geweke;
    size_t judged;
} extremes;

static void keep_worse(extreme *worst, const char *term, double value, bool larger)
{
    if (!isnan(value) && (worst->term == NULL || (larger ? value > worst->value : value < worst->value))) {
        *worst = (extreme){term, value};
    }
}

static extremes find_extremes(const tw_fit *fit)
{
    extremes worst = {0};
    for (size_t k = 0; k < fit->count; k++) {
        if (fit->roles[k] == TW_ESTIMATED) {
            keep_worse(&worst.t_ratio, fit->names[k], fabs(fit->t_ratios[k]), true);
            keep_worse(&worst.ess, fit->names[k], fit->mixing[k].ess, false);
            keep_worse(&worst.rhat, fit->names[k], fit->mixing[k].rhat, true);
            keep_worse(&worst.geweke, fit->names[k], fabs(fit->mixing[k].geweke), true);
            worst.judged++;
        }
    }
    return worst;
}

static void describe_chains(tw_text *text, const extremes *worst, bool to_targets)
{
    if (worst->t_ratio.term != NULL) {
        tw_text_printf(text,
                       " Simulated networks %s the %s statistics: the largest t-ratio is %.3f (%s), %s %g.",
                       worst->t_ratio.value < LARGEST_T_RATIO ? "reproduce" : "miss",
                       to_targets ? "target" : "observed", worst->t_ratio.value, worst->t_ratio.term,
                       worst->t_ratio.value < LARGEST_T_RATIO ? "under" : "not under", LARGEST_T_RATIO);
    }
    if (worst->ess.term != NULL) {
        tw_text_printf(text, " The smallest effective sample size is %.0f (%s)", floor(worst->ess.value),
                       worst->ess.term);
        tw_text_printf(text, ", %s the %g needed to judge that.",
                       worst->ess.value >= SMALLEST_ESS ? "above" : "short of", SMALLEST_ESS);
    }
    if (worst->rhat.term != NULL) {
        tw_text_printf(text, " The chains %s: the largest R-hat is %.3f (%s).",
                       worst->rhat.value < LARGEST_RHAT ? "agree with one another" : "disagree",
                       worst->rhat.value, worst->rhat.term);
    }
    if (worst->geweke.term != NULL) {
        const bool drifts = tw_two_sided_p(worst->geweke.value) * (double)worst->judged < DRIFT_LEVEL;
        tw_text_printf(text, " They %s: the largest Geweke z is %.2f (%s).",
                       drifts ? "may be drifting, so look at the traces" : "show no drift",
                       worst->geweke.value, worst->geweke.term);
    }
}

tw_status tw_fit_verdict(tw_arena *arena, const tw_fit *fit, const char **out)
{
    tw_text text = {.arena = arena};
    const extremes worst = find_extremes(fit);
    if (!fit->converged) {
        tw_text_add(&text, NOT_CONVERGED);
    } else if (worst.judged == 0) {
        tw_text_add(&text, "Every coefficient is fixed or infinite, so there is no chain to judge.");
    } else if (fit->method == TW_EXACT_MLE) {
        tw_text_add(&text,
                    "The fit is exact. It was found without simulation, so there is no chain to judge.");
    } else if (fit->method == TW_MPLE) {
        tw_text_add(
            &text,
            "This is a pseudo-likelihood estimate (MPLE). It was found without simulation, so there is no "
            "chain to judge, and nothing shows that the model reproduces the observed statistics.");
    } else if (fit->method == TW_CONTRASTIVE) {
        tw_text_printf(
            &text,
            "The equations of contrastive divergence are solved: over short runs from the data, the largest "
            "t-ratio is %.3f (%s). Nothing shows that longer runs reproduce the observed statistics.",
            worst.t_ratio.value, worst.t_ratio.term != NULL ? worst.t_ratio.term : "none");
    } else {
        tw_text_add(&text, "The fit has converged.");
    }
    if (fit->method == TW_MONTE_CARLO_MLE) {
        describe_chains(&text, &worst, fit->to_targets);
    }
    return tw_text_finish(&text, out);
}

tw_status tw_moments_verdict(tw_arena *arena, const tw_fit *fit, double max_convergence, double runs,
                             const char **out)
{
    tw_text text = {.arena = arena};
    const extreme worst = find_extremes(fit).t_ratio;
    tw_text_add(&text, fit->converged ? "The fit has converged." : NOT_CONVERGED);
    if (worst.term == NULL) {
        tw_text_add(&text, fit->converged ? " No coefficient had to be solved for."
                                          : " It left no simulations to judge.");
        return tw_text_finish(&text, out);
    }
    tw_text_printf(&text,
                   " In %.0f simulations at its last coefficients, the largest t-ratio is %.3f (%s), %s %g.",
                   runs, worst.value, worst.term, worst.value < LARGEST_T_RATIO ? "under" : "not under",
                   LARGEST_T_RATIO);
    if (!isnan(max_convergence)) {
        tw_text_printf(&text,
                       " The overall convergence ratio, the largest for any combination of the statistics, "
                       "is %.3f, %s %g.",
                       max_convergence, max_convergence < LARGEST_OVERALL_RATIO ? "under" : "not under",
                       LARGEST_OVERALL_RATIO);
    }
    return tw_text_finish(&text, out);
}
