/* An ERGM's coefficients in plain words. Every figure comes from the command interpret. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "commands/fit_checks.h"
#include "commands/report.h"

typedef struct {
    const char *name;
    tw_role role;
    double estimate;
    double ratio, lower, upper; /* of odds */
    double marginal, marginal_error;
    const char *meaning, *baseline; /* may be NULL */
    bool alone;                     /* the model's only coefficient */
    bool nonlinear;
    double least, most; /* the interval of the coefficient itself */
} reading;

/* Terms that weight their counts, so that a unit is no single partner or tie. */
typedef struct {
    const char *start; /* of the name */
    const char *weights;
    const char *positive, *negative;
} weighting;

static const weighting *weighting_of(const char *name)
{
    static const char partners[] = "What a tie adds depends on the ties around it";
    static const char degrees[] = "A tie adds less the more ties its ends have";
    static const char to_few[] = "ties go more readily to nodes that have few, so degrees are more even";
    static const char to_many[] =
        "ties go more readily to nodes that already have many, so degrees are less even";
    static const char two_paths[] = "ties that give a pair of nodes a shared partner are more likely";
    static const char no_two_paths[] = "ties that give a pair of nodes a shared partner are less likely";
    static const weighting weightings[] = {
        {"gwesp", partners, "ties that close triangles are more likely",
         "ties that close triangles are less likely"},
        {"gwdsp", partners, two_paths, no_two_paths},
        {"gwb1dsp", partners, two_paths, no_two_paths},
        {"gwb2dsp", partners, two_paths, no_two_paths},
        {"gwnsp", partners, "shared partners of untied pairs are favoured",
         "shared partners of untied pairs are avoided"},
        {"gwdeg", degrees, to_few, to_many},
        {"gwideg", degrees, to_few, to_many},
        {"gwodeg", degrees, to_few, to_many},
        {"gwb1deg", degrees, to_few, to_many},
        {"gwb2deg", degrees, to_few, to_many},
        {"altkstar", "A tie adds more the more ties its ends have, up to a limit", to_many, to_few},
    };
    for (size_t w = 0; w < TW_COUNT(weightings) && strchr(name, ':') == NULL; w++) {
        if (strncmp(name, weightings[w].start, strlen(weightings[w].start)) == 0) {
            return &weightings[w];
        }
    }
    return NULL;
}

/* What adds one unit to a statistic, in its own words where they are simple. */
static const char *unit_of(const char *name)
{
    static const struct {
        const char *start, *unit;
    } units[] = {
        {"nodematch.", "Being such a tie"},
        {"mix.", "Being such a tie"},
        {"nodeifactor.", "Being such a tie"},
        {"nodeofactor.", "Being such a tie"},
        {"b1factor.", "Being such a tie"},
        {"b2factor.", "Being such a tie"},
        {"nodefactor.", "Each end of a tie that is such a node"},
        {"nodecov.", "One unit more at either end of a tie"},
        {"nodeicov.", "One unit more in a tie's receiver"},
        {"nodeocov.", "One unit more in a tie's sender"},
    };
    if (strcmp(name, "mutual") == 0) {
        return "That a tie returns another";
    }
    if (strcmp(name, "triangle") == 0) {
        return "Each triangle that a tie closes";
    }
    for (size_t u = 0; u < TW_COUNT(units) && strchr(name, ':') == NULL; u++) {
        if (strncmp(name, units[u].start, strlen(units[u].start)) == 0) {
            return units[u].unit;
        }
    }
    return "Each unit that a tie adds to this";
}

tw_digits tw_show_ratio(double ratio)
{
    tw_digits out = {"more than 1e308"};
    const double digits = ratio == 1 ? 3 : fmin(15, fmax(3, 2 - floor(log10(fabs(ratio - 1))) - (ratio < 1)));
    if (ratio >= 100 && ratio < 1e6) {
        (void)snprintf(out.text, sizeof out.text, "%.0f", ratio);
    } else if (ratio == 0) {
        (void)snprintf(out.text, sizeof out.text, "less than 1e-308");
    } else if (isfinite(ratio)) {
        (void)snprintf(out.text, sizeof out.text, "%#.*g", (int)(ratio > 99.9 ? digits + 1 : digits), ratio);
    }
    return out;
}

static void read_fixed(tw_text *text, const reading *item)
{
    const bool low = item->estimate < 0;
    if (item->role == TW_AT_BOUND) {
        tw_text_printf(
            text,
            "The observed value is as %s as it can be, so the estimate is %s and has no interval: the "
            "fitted model allows no network with a %s one. The data do not show that this is impossible.",
            low ? "small" : "large", low ? "−∞" : "+∞", low ? "larger" : "smaller");
    } else if (item->nonlinear) {
        tw_text_printf(text, "Fixed at %s, not estimated.", tw_number_name(item->estimate).text);
    } else if (isinf(item->estimate)) {
        tw_text_printf(text, "Fixed at %s, not estimated: by assumption, a tie that adds to this is %s.",
                       low ? "−∞" : "+∞", low ? "ruled out" : "certain");
    } else {
        tw_text_printf(
            text,
            "Fixed at %s, not estimated, so it has no interval or test. By assumption, each unit that a "
            "tie adds to this changes its log-odds by that much.",
            tw_number_name(item->estimate).text);
    }
}

static void read_direction(tw_text *text, const reading *item, const weighting *weighted)
{
    const bool positive = item->lower > 1;
    if (!positive && !(item->upper < 1)) {
        tw_text_add(text, " The interval includes 1, so the data do not settle the direction.");
    } else if (weighted != NULL) {
        tw_text_printf(text, " Given the other terms, %s.",
                       positive ? weighted->positive : weighted->negative);
    } else {
        tw_text_printf(text, " Given the other terms, ties that add to it are %s likely.",
                       positive ? "more" : "less");
    }
}

static void read_estimate(tw_text *text, const reading *item)
{
    const weighting *weighted = weighting_of(item->name);
    const bool intercept = strcmp(item->name, "edges") == 0;
    if (!intercept) {
        tw_text_printf(text, "%s multiplies its conditional odds by %s", unit_of(item->name),
                       tw_show_ratio(item->ratio).text);
    } else {
        tw_text_printf(text, "%s has conditional odds of %s",
                       item->alone ? "Every tie"
                                   : "This is the baseline: a tie that changes no other statistic",
                       tw_show_ratio(item->ratio).text);
    }
    tw_text_printf(text, " (95%% interval %s to %s)%s.", tw_show_ratio(item->lower).text,
                   tw_show_ratio(item->upper).text, intercept ? "" : ", all else equal");
    if (intercept) {
        tw_text_add(text, item->alone ? "" : " There may be no such pair of nodes in the data.");
        return;
    }
    if (weighted != NULL) {
        tw_text_printf(text, " %s, so this is not the effect of one more partner or tie.", weighted->weights);
    }
    read_direction(text, item, weighted);
    if (isfinite(item->marginal) && isfinite(item->marginal_error)) {
        tw_text_printf(text, " Average marginal effect: %+#.2g (standard error %#.2g).", item->marginal,
                       item->marginal_error);
    }
}

static void read_nonlinear(tw_text *text, const reading *item)
{
    const bool is_decay = weighting_of(item->name) != NULL;
    tw_text_printf(text,
                   "This %s, and has no odds ratio of its own. It is %.3g (95%% interval %.3g to %.3g).%s",
                   is_decay ? "sets how slowly the weights of the term before it level off"
                            : "is a parameter of the map in Curve",
                   item->estimate, item->least, item->most,
                   is_decay ? " The larger it is, the more each further partner or tie counts." : "");
}

static tw_status write_reading(tw_text *page, const reading *item)
{
    tw_text text = {.arena = page->arena};
    const char *words = NULL;
    if (item->meaning != NULL && !item->nonlinear) {
        tw_text_printf(&text, "Statistic: %s. ", item->meaning);
    }
    if (item->baseline != NULL) {
        tw_text_printf(&text, "Compared with: %s. ", item->baseline);
    }
    (item->role != TW_ESTIMATED ? read_fixed : item->nonlinear ? read_nonlinear : read_estimate)(&text, item);
    TW_CHECK(tw_text_finish(&text, &words));
    tw_page_element(page, "dt", "%s", item->name);
    tw_page_element(page, "dd", "%s", words);
    return TW_OK;
}

static double figure_of(const tw_result *outcome, const char *table, const char *name, size_t row)
{
    const tw_column *column = tw_table_find(tw_result_get_table(outcome, table), name);
    return column != NULL ? column->numbers[row] : NAN;
}

static reading gather(const tw_saved_fit *saved, const tw_result *outcome, size_t k)
{
    reading item = {.name = saved->fit.names[k],
                    .role = saved->fit.roles[k],
                    .estimate = saved->fit.estimates[k],
                    .ratio = figure_of(outcome, "odds_ratios", "odds_ratio", k),
                    .lower = figure_of(outcome, "odds_ratios", "lower", k),
                    .upper = figure_of(outcome, "odds_ratios", "upper", k),
                    .marginal = figure_of(outcome, "marginal_effects", "ame", k),
                    .marginal_error = figure_of(outcome, "marginal_effects", "std_error", k),
                    .nonlinear = saved->fit.is_nonlinear != NULL && saved->fit.is_nonlinear[k],
                    .least = figure_of(outcome, "intervals", "lower", k),
                    .most = figure_of(outcome, "intervals", "upper", k),
                    .alone = saved->fit.count == 1};
    if (saved->model != NULL) {
        const tw_term *term = &saved->model->terms[saved->model->term_of[k]];
        item.meaning = term->meanings != NULL ? term->meanings[k - term->first] : NULL;
        item.baseline = term->baseline;
    }
    return item;
}

static tw_status read_fit(const tw_report *report, size_t f)
{
    const tw_saved_fit *saved = &report->shown->saved[f];
    tw_status status = TW_OK;
    tw_result *outcome = NULL;
    TW_TRY(tw_result_new("interpret", &outcome));
    TW_TRY(tw_saved_fit_interpret(report->request, saved, 0.95, outcome, report->err));
    tw_report_fit_heading(report, f);
    if (saved->fit.method == TW_MPLE) {
        tw_page_element(report->page, "p class=\"notice\"",
                        "These intervals rest on pseudo-likelihood, so they are usually too narrow.");
    }
    if (saved->kind == TW_OR_SAOM) {
        status = tw_report_saom_readings(report, saved, outcome);
        goto done;
    }
    tw_text_add(report->page, "<dl>\n");
    for (size_t k = 0; k < saved->fit.count; k++) {
        if (!report->shown->node_terms[f].hidden[k]) {
            const reading item = gather(saved, outcome, k);
            TW_TRY(write_reading(report->page, &item));
        }
    }
    tw_text_add(report->page, "</dl>\n");
done:
    tw_result_destroy(outcome);
    return status;
}

tw_status tw_report_readings(const tw_report *report)
{
    if (tw_report_has(report, true)) {
        tw_page_element(report->page, "p",
                        "In an actor-oriented model, actors now and then get to change one tie, or a score "
                        "by one step. A basic "
                        "rate is how often that happens to an actor in a period, and includes the times when "
                        "nothing is changed. "
                        "Any other coefficient is the change in the log-odds of one option against another, "
                        "for each unit more "
                        "that it adds to the actor's statistic. “All else equal” means that the two add the "
                        "same to every other "
                        "statistic. The model tells selection from influence only as far as it holds what "
                        "else drives both.");
    }
    if (tw_report_has(report, false)) {
        tw_page_element(
            report->page, "p",
            "A coefficient is the change in the log-odds of a tie for each unit that the tie adds to a "
            "statistic. The odds are conditional: the rest of the network stays as it is. “All else equal” "
            "means that the tie adds the same to every other statistic, which related terms may not allow. "
            "A marginal effect is the matching slope of a tie's probability, averaged over all pairs. These "
            "are associations, and do not show causes.");
    }
    for (size_t f = 0; f < report->shown->count; f++) {
        TW_CHECK(read_fit(report, f));
    }
    return TW_OK;
}
