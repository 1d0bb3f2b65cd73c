#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "commands/fit_list.h"
#include "commands/nesting.h"
#include "commands/test_saom.h"
#include "ergm/extend.h"
#include "infer/caveat.h"
#include "report/text.h"

/* The first leaves a Monte Carlo error of about 0.03 in a z of 2. The others keep the estimated covariance
 * from inflating a joint test of many statistics. */
enum { SCORE_DRAWS = 4000, DRAWS_FOR_A_STATISTIC = 100, FEWEST_FOR_A_STATISTIC = 10 };

static const double LEVEL = 0.05;

typedef struct {
    tw_strings wald;
    const char *score;
    bool time;
    int64_t nsim;
} test_options;

static tw_status find_row(const tw_fit *fit, const char *item, size_t *out, tw_error *err)
{
    tw_nearest nearest = {.typed = item};
    for (*out = 0; *out < fit->count; ++*out) {
        if (strcmp(fit->names[*out], item) == 0) {
            return TW_OK;
        }
        tw_nearest_offer(&nearest, fit->names[*out]);
    }
    double number = 0;
    if (tw_parse_number(item, &number) && number >= 1 && number <= (double)fit->count &&
        number == floor(number)) {
        *out = (size_t)number - 1;
        return TW_OK;
    }
    tw_error_set(err, "--wald: the fit has no coefficient '%s'.", item);
    tw_suggest(err, &nearest);
    tw_error_append(err, " Give row numbers from 1 to %zu, or names: ", fit->count);
    for (size_t k = 0; k < fit->count; k++) {
        tw_error_append(err, "%s%s", fit->names[k], k + 1 < fit->count ? ", " : ".");
    }
    return TW_BAD_INPUT;
}

static tw_status test_wald(const tw_request *request, const tw_fit *fit, tw_strings items, tw_result *result,
                           tw_error *err)
{
    size_t *rows = NULL;
    bool *taken = NULL;
    TW_CHECK(TW_NEW(request->arena, rows, items.count));
    TW_CHECK(TW_NEW(request->arena, taken, fit->count));
    for (size_t k = 0; k < items.count; k++) {
        TW_CHECK(find_row(fit, items.items[k], &rows[k], err));
        const char *name = fit->names[rows[k]];
        if (taken[rows[k]]) {
            return tw_fail(err, TW_BAD_INPUT, "--wald names '%s' twice.", name);
        }
        if (fit->roles[rows[k]] == TW_OFFSET || fit->roles[rows[k]] == TW_TESTED) {
            return tw_fail(err, TW_BAD_INPUT,
                           "--wald: '%s' was fixed, not estimated. Test its value with --score.", name);
        }
        if (fit->roles[rows[k]] == TW_AT_BOUND) {
            return tw_fail(err, TW_BAD_INPUT,
                           "--wald: the coefficient of '%s' is infinite and has no standard error. Fit the "
                           "model without "
                           "it, and give both fits for a likelihood-ratio test.",
                           name);
        }
        taken[rows[k]] = true;
    }
    TW_CHECK(tw_result_add_text(result, "test", "wald"));
    TW_CHECK(tw_result_add_text(result, "method", tw_method_name(fit->method)));
    TW_CHECK(tw_wald_test(fit, rows, items.count, result, err));
    return tw_note_if_mple(fit, result);
}

static tw_status require_new_terms(const tw_model *model, const tw_model *tested, tw_error *err)
{
    for (size_t k = 0; k < tested->count; k++) {
        const tw_term *term = &tested->terms[tested->term_of[k]];
        if (term->offset || term->curved) {
            return tw_fail(err, TW_BAD_INPUT, "--score cannot test '%s': %s.", term->source,
                           term->taper != NULL ? "write the terms inside it alone"
                           : term->offset      ? "write it without offset()"
                                               : "give it a decay, with fixed=TRUE");
        }
        for (size_t own = 0; own < model->count; own++) {
            if (strcmp(model->names[own], tested->names[k]) == 0) {
                return tw_fail(err, TW_BAD_INPUT,
                               "'%s' is already in the model. --score is for terms that are not; test this "
                               "one with --wald.",
                               tested->names[k]);
            }
        }
    }
    return TW_OK;
}

static tw_status require_mle(const tw_saved_fit *saved, const char *test, tw_error *err)
{
    if (saved->fit.method == TW_MPLE) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "%s is a pseudo-likelihood estimate (MPLE), and a %s test needs maximum likelihood. Fit it again "
            "without --method mple.",
            saved->path, test);
    }
    if (saved->fit.method == TW_CONTRASTIVE) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s is a contrastive divergence estimate, and a %s test needs maximum likelihood. Fit "
                       "it again without --method cd.",
                       saved->path, test);
    }
    return tw_saved_fit_require_ties(saved, "This test", err);
}

static tw_status test_score(const tw_request *request, const tw_saved_fit *saved, tw_result *result,
                            tw_error *err)
{
    const test_options *options = request->options;
    if (saved->kind == TW_OR_SAOM) {
        return tw_test_saom_score(request, saved, options->score, (size_t)options->nsim, result, err);
    }
    const tw_model *model = saved->model;
    const tw_model *tested = NULL;
    const tw_model *extended = NULL;
    TW_CHECK(require_mle(saved, "score", err));
    TW_CHECK(tw_model_new_constrained(request->arena, &model->view, options->score, NULL, &tested, err));
    TW_CHECK(require_new_terms(model, tested, err));
    TW_CHECK(tw_model_join(request->arena, model, tested, &extended));

    size_t draws = DRAWS_FOR_A_STATISTIC * extended->count;
    draws = options->nsim > 0 ? (size_t)options->nsim : draws > SCORE_DRAWS ? draws : SCORE_DRAWS;
    if (draws < FEWEST_FOR_A_STATISTIC * extended->count) {
        return tw_fail(err, TW_BAD_INPUT, "With %zu statistics, --nsim must be at least %zu.",
                       extended->count, FEWEST_FOR_A_STATISTIC * extended->count);
    }
    tw_score_moments moments = {0};
    TW_CHECK(tw_ergm_score_moments(request->arena, model, &saved->fit, extended, draws, request->run,
                                   &moments, err));
    TW_CHECK(tw_result_add_text(result, "test", "score"));
    TW_CHECK(tw_result_add_number(result, "nsim", TW_INTEGER, moments.draws != NULL ? (double)draws : 0));
    TW_CHECK(tw_score_test(&saved->fit, &moments, result, err));
    if (moments.draws != NULL && model->view.missing.count > 0) {
        return tw_result_add_note(result,
                                  "The %zu missing dyads are imputed from the fit, as missing at random.",
                                  model->view.missing.count);
    }
    return TW_OK;
}

static void sort_by_size(tw_fit_list *list)
{
    for (size_t next = 1; next < list->count; next++) {
        const tw_saved_fit saved = list->fits[next];
        const char *label = list->labels[next];
        size_t place = next;
        for (; place > 0 && tw_fit_parameters(&list->fits[place - 1].fit) > tw_fit_parameters(&saved.fit);
             place--) {
            list->fits[place] = list->fits[place - 1];
            list->labels[place] = list->labels[place - 1];
        }
        list->fits[place] = saved;
        list->labels[place] = label;
    }
}

static tw_status write_models(const tw_fit_list *list, tw_result *result)
{
    tw_table *table = NULL;
    double *sizes = NULL;
    double *logliks = NULL;
    double *errors = NULL;
    TW_CHECK(tw_result_add_table(result, "models", list->count, &table));
    TW_CHECK(tw_table_copy_texts(table, "fit", list->labels));
    TW_CHECK(tw_table_add_numbers(table, "coefficients", TW_INTEGER, &sizes));
    TW_CHECK(tw_table_add_numbers(table, "loglik", TW_REAL, &logliks));
    TW_CHECK(tw_table_add_numbers(table, "loglik_mc_error", TW_REAL, &errors));
    for (size_t f = 0; f < list->count; f++) {
        sizes[f] = (double)tw_fit_parameters(&list->fits[f].fit);
        logliks[f] = list->fits[f].fit.loglik;
        errors[f] = list->fits[f].fit.loglik_mc_error;
    }
    return TW_OK;
}

static tw_status test_ratio(const tw_request *request, tw_fit_list *list, tw_result *result, tw_error *err)
{
    tw_fit *fits = NULL;
    for (size_t f = 0; f < list->count; f++) {
        if (list->fits[f].kind == TW_OR_SAOM) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s was fitted by the method of moments, so it has no likelihood to compare. Test the "
                "larger model with --wald, or the smaller with --score.",
                list->fits[f].path);
        }
    }
    TW_CHECK(tw_require_same_network(list->fits, list->count, "A likelihood-ratio test", err));
    TW_CHECK(TW_NEW(request->arena, fits, list->count));
    sort_by_size(list);
    for (size_t f = 0; f < list->count; f++) {
        TW_CHECK(require_mle(&list->fits[f], "likelihood-ratio", err));
        if (!isfinite(list->fits[f].fit.loglik)) {
            return tw_fail(err, TW_BAD_INPUT, "%s has no log-likelihood. Fit it again without --no-loglik.",
                           list->fits[f].path);
        }
        TW_CHECK(f > 0 ? tw_require_nested(request, &list->fits[f - 1], &list->fits[f], err) : TW_OK);
        fits[f] = list->fits[f].fit;
    }
    TW_CHECK(tw_result_add_text(result, "test", "likelihood_ratio"));
    TW_CHECK(write_models(list, result));
    TW_CHECK(tw_note_new_decays(list->fits, list->count, result));
    return tw_likelihood_ratio_test(fits, list->labels, list->count, result, err);
}

/* Says so where another seed could well put a p-value on the other side of the usual level. */
static tw_status note_close_calls(tw_result *result)
{
    const tw_table *tests = tw_result_get_table(result, "tests");
    const double *chi2 = tw_table_find(tests, "chi2")->numbers;
    const double *df = tw_table_find(tests, "df")->numbers;
    const double *errors = tw_table_find(tests, "mc_error")->numbers;
    for (size_t row = tests->rows == 2 ? 1 : 0; row < tests->rows; row++) {
        const double lowest = tw_chi_square_p(chi2[row] + 2 * errors[row], df[row]);
        const double highest = tw_chi_square_p(fmax(chi2[row] - 2 * errors[row], 0), df[row]);
        if (lowest < LEVEL && highest > LEVEL) {
            TW_CHECK(tw_result_add_note(
                result, "Within its Monte Carlo error, the p of '%s' could be anything from %.3f to %.3f.",
                tw_table_find(tests, "term")->texts[row], lowest, highest));
        }
    }
    return TW_OK;
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const test_options *options = request->options;
    const bool several = request->arguments.count > 1;
    if (several + (options->wald.count > 0) + (options->score != NULL) + options->time != 1) {
        return tw_fail(err, TW_BAD_INPUT,
                       "Ask for one test: one fit with --wald ROWS, --score FORMULA or --time, or several "
                       "fits for their likelihood ratio.");
    }
    const bool simulates = options->score != NULL || options->time;
    if (options->nsim > 0 && !simulates) {
        return tw_fail(err, TW_BAD_INPUT, "--nsim applies only to --score and --time.");
    }
    tw_status status = TW_OK;
    tw_fit_list list = {0};
    const unsigned data = several ? TW_WANTS_DATA : simulates ? TW_NEEDS_DATA : 0;
    TW_TRY(tw_fit_list_open(request, TW_NEEDS_CONVERGED | TW_OR_SAOM | data, &list, err));
    if (several) {
        TW_TRY(test_ratio(request, &list, result, err));
    } else if (options->score != NULL) {
        TW_TRY(test_score(request, list.fits, result, err));
    } else if (options->time) {
        TW_TRY(tw_test_saom_time(request, list.fits, (size_t)options->nsim, result, err));
    } else {
        TW_TRY(test_wald(request, &list.fits->fit, options->wald, result, err));
    }
    TW_TRY(tw_note_caveats(&list.fits->fit, NULL, result));
    TW_TRY(note_close_calls(result));
done:
    tw_fit_list_close(&list);
    return status;
}

static void show_heading(tw_text *out, const tw_result *result)
{
    static const tw_shown_column models[] = {{.name = "fit"},
                                             {.name = "coefficients"},
                                             {"loglik", "log-likelihood", 3, NULL},
                                             {"loglik_mc_error", "MC error", 3, ""},
                                             {0}};
    const char *test = tw_result_get_text(result, "test");
    if (strcmp(test, "wald") == 0) {
        tw_show_paragraph(
            out, "Wald tests that these coefficients are 0, one by one and jointly. A small p is evidence "
                 "that they are not.");
    } else if (strcmp(test, "score") == 0) {
        tw_show_paragraph(
            out, "Score tests of terms that are not in the model, one by one and jointly. A small p is "
                 "evidence that the model needs the term, and a positive z that the network has more of it "
                 "than the model expects.");
    } else if (strcmp(test, "score_type") == 0) {
        tw_show_paragraph(
            out, "Score-type tests of effects that were not estimated, one by one and jointly. A small p is "
                 "evidence that the model needs the effect, and a positive z that the data have more of its "
                 "statistic than the model expects.");
    } else if (strcmp(test, "time") == 0) {
        tw_show_paragraph(
            out,
            "Score-type tests that each effect is the same in all periods, one by one and jointly. A small p "
            "is evidence that it is not. With two periods, a positive z means that the second has more of "
            "the statistic than the model expects.");
    } else {
        tw_show_paragraph(
            out, "Likelihood-ratio test of nested models. A small p is evidence that the larger model's "
                 "further terms are needed.");
        tw_show_gap(out);
        tw_show_table(out, tw_result_get_table(result, "models"), models);
    }
    const double draws = tw_result_get_number(result, "nsim");
    if (draws > 0) {
        tw_show_paragraph(
            out, "They rest on %.0f simulations (seed %.0f); MC error is the Monte Carlo error of chi2.",
            draws, tw_result_get_number(result, "seed"));
    }
    tw_show_gap(out);
}

static tw_status show(tw_arena *arena, const tw_result *result, const char **text)
{
    tw_shown_column columns[] = {{.name = "term"},
                                 {"chi2", NULL, 2, NULL},
                                 {.name = "df"},
                                 {.name = "p"},
                                 {"one_sided", "z", 2, ""},
                                 {0},
                                 {0}};
    const tw_table *tests = tw_result_get_table(result, "tests");
    const double *errors = tw_table_find(tests, "mc_error")->numbers;
    for (size_t row = 0; row < tests->rows; row++) {
        if (errors[row] > 0) {
            columns[TW_COUNT(columns) - 2] = (tw_shown_column){"mc_error", "MC error", 2, ""};
        }
    }
    tw_text out = {.arena = arena};
    show_heading(&out, result);
    tw_show_rows(&out, tests, columns, 0, tests->rows);
    tw_show_notes(&out, result);
    return tw_text_finish(&out, text);
}

static const tw_option options[] = {
    {TW_FIELD(test_options, wald), .type = TW_OPTION_STRINGS, .value = "ROWS",
     .doc = "Test that these coefficients, given by row number or name, are 0."},
    {TW_FIELD(test_options, score), .type = TW_OPTION_STRING, .value = "FORMULA",
     .doc = "Test terms that are not in the model, without fitting them. For an actor-oriented fit, formulas "
            "joined by semicolons."},
    {TW_FIELD(test_options, time), .type = TW_OPTION_FLAG,
     .doc = "Test whether an actor-oriented fit's effects are the same in all periods and groups."},
    {TW_FIELD(test_options, nsim), .type = TW_OPTION_INTEGER, .value = "N", .least = 100, .most = 1000000,
     .doc = "Simulations for --score and --time. For an ERGM, by default 4000, or 100 for each statistic if "
            "that is more; "
            "none if all "
            "terms are dyad-independent. For an actor-oriented fit, enough for a small Monte Carlo error."},
    {0},
};

const tw_command tw_test_command = {
    .name = "test",
    .arguments = "FIT...",
    .fewest_arguments = 1,
    .most_arguments = SIZE_MAX,
    .summary = "Wald, score, likelihood-ratio and time-heterogeneity tests.",
    .doc = "With one fit, --wald tests coefficients of the model and --score tests terms that are not in it. "
           "With several "
           "nested fits of one network, in any order, it gives their likelihood ratio. The table tests has a "
           "row for each "
           "term, or for each step between three or more fits, and then the row joint. Its column mc_error "
           "is the Monte "
           "Carlo error of chi2. --time also gives the table periods, with each period against the others.",
    .example = "tiewise test fit.json --score \"nodematch('Sex') + isolates\"",
    .shared = TW_TAKES_SEED,
    .options = options,
    .options_size = sizeof(test_options),
    .run = run,
    .show = show,
};
