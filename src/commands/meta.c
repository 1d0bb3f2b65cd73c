#include "infer/meta.h"

#include <math.h>
#include <string.h>

#include "commands/meta_input.h"
#include "commands/meta_text.h"
#include "report/plot_forest.h"

/* Past these, squares and their inverses overflow. */
static const double LARGEST_ESTIMATE = 1e50;
static const double SMALLEST_ERROR = 1e-50;

typedef struct {
    tw_strings terms;
    double max_std_error;
    const char *encoding;
} options;

typedef struct {
    const tw_meta_input *input;
    const options *given;
    size_t groups;
    const tw_group_estimate **cells; /* by term, then group; NULL where there is none */
    double *estimates, *errors, *z;  /* room for one term */
} analysis;

/* Terms by their numbers in the input. */
typedef struct {
    size_t *items;
    size_t count;
} term_list;

static tw_status lay_out(tw_arena *arena, analysis *a)
{
    const tw_meta_input *input = a->input;
    a->groups = input->groups.index.count;
    a->cells = tw_arena_alloc(arena, a->groups * input->terms.index.count, sizeof(const tw_group_estimate *));
    TW_CHECK(a->cells != NULL ? TW_NEW(arena, a->estimates, a->groups) : TW_NO_MEMORY);
    TW_CHECK(TW_NEW(arena, a->errors, a->groups));
    TW_CHECK(TW_NEW(arena, a->z, a->groups));
    for (size_t k = 0; k < input->count; k++) {
        a->cells[input->estimates[k].term * a->groups + input->estimates[k].group] = &input->estimates[k];
    }
    return TW_OK;
}

static tw_status find_term(const tw_meta_names *terms, const char *name, size_t *out, tw_error *err)
{
    *out = tw_index_find(&terms->index, name, strlen(name));
    if (*out != TW_NOT_FOUND) {
        return TW_OK;
    }
    tw_nearest nearest = {.typed = name};
    for (size_t t = 0; t < terms->index.count; t++) {
        tw_nearest_offer(&nearest, terms->items[t].name);
    }
    tw_error_set(err, "--terms: no group has a coefficient '%s'.", name);
    (void)tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

/* Sorts the terms asked for into those that some group estimated, and those that are only score-tested. */
static tw_status choose_terms(tw_arena *arena, const analysis *a, term_list *estimated, term_list *tested,
                              tw_error *err)
{
    const tw_strings asked = a->given->terms;
    const size_t count = asked.count > 0 ? asked.count : a->input->terms.index.count;
    TW_CHECK(TW_NEW(arena, estimated->items, count));
    TW_CHECK(TW_NEW(arena, tested->items, count));
    for (size_t k = 0; k < count; k++) {
        size_t term = k;
        bool any_free = false;
        bool any_score = false;
        TW_CHECK(asked.count > 0 ? find_term(&a->input->terms, asked.items[k], &term, err) : TW_OK);
        for (size_t g = 0; g < a->groups; g++) {
            const tw_group_estimate *cell = a->cells[term * a->groups + g];
            any_free |= cell != NULL && !cell->fixed;
            any_score |= cell != NULL && !isnan(cell->score_z);
        }
        estimated->items[estimated->count] = term;
        estimated->count += any_free;
        tested->items[tested->count] = term;
        tested->count += any_score;
    }
    return TW_OK;
}

/* NULL if it is used. */
static const char *why_left_out(const analysis *a, const tw_group_estimate *cell)
{
    if (cell == NULL || isnan(cell->estimate)) {
        return "It has no estimate of this term.";
    }
    if (cell->fixed) {
        return "The coefficient was fixed, not estimated.";
    }
    if (!(fabs(cell->estimate) < LARGEST_ESTIMATE)) {
        return "The estimate is infinite.";
    }
    if (!(cell->std_error > SMALLEST_ERROR)) {
        return "The estimate has no standard error.";
    }
    return cell->std_error < a->given->max_std_error ? NULL
                                                     : "The standard error is too large (--max-std-error).";
}

static void combine_term(const analysis *a, size_t term, tw_table *table, size_t row)
{
    size_t used = 0;
    for (size_t g = 0; g < a->groups; g++) {
        const tw_group_estimate *cell = a->cells[term * a->groups + g];
        if (why_left_out(a, cell) == NULL) {
            a->estimates[used] = cell->estimate;
            a->errors[used] = cell->std_error;
            a->z[used++] = cell->estimate / cell->std_error;
        }
    }
    const tw_meta m = tw_meta_combine(a->estimates, a->errors, used);
    const tw_fisher fisher = tw_fisher_combine(a->z, used);
    tw_table_set_row(table, row,
                     (double[]){(double)used, m.mean, m.std_error, m.between_sd, m.ml_mean, m.ml_std_error,
                                m.ml_between_sd, m.q, m.q_p, fisher.left_p, fisher.right_p, m.lower, m.upper,
                                m.p});
}

static tw_status set_text(tw_table *table, size_t column, size_t row, const char *text)
{
    return text != NULL ? tw_printf(table->arena, &table->columns[column].texts[row], "%s", text) : TW_OK;
}

static tw_status add_meta(const analysis *a, term_list terms, tw_result *result)
{
    static const tw_heading headings[] = {
        {"term", TW_TEXT},         {"groups", TW_INTEGER},     {"mean", TW_REAL},
        {"std_error", TW_REAL},    {"between_sd", TW_REAL},    {"ml_mean", TW_REAL},
        {"ml_std_error", TW_REAL}, {"ml_between_sd", TW_REAL}, {"q", TW_REAL},
        {"q_p", TW_REAL},          {"fisher_left_p", TW_REAL}, {"fisher_right_p", TW_REAL},
        {"lower", TW_REAL},        {"upper", TW_REAL},         {"p", TW_REAL}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "meta", terms.count, &table));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t k = 0; k < terms.count; k++) {
        const char *name = a->input->terms.items[terms.items[k]].name;
        TW_CHECK(set_text(table, 0, k, name));
        combine_term(a, terms.items[k], table, k);
        if (table->columns[1].numbers[k] < 2) {
            TW_CHECK(
                tw_result_add_note(result, "Fewer than two groups have a usable estimate of '%s'.", name));
        }
    }
    return TW_OK;
}

static tw_status add_score_tests(const analysis *a, term_list terms, tw_result *result)
{
    static const tw_heading headings[] = {
        {"term", TW_TEXT}, {"groups", TW_INTEGER}, {"fisher_left_p", TW_REAL}, {"fisher_right_p", TW_REAL}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "score_tests", terms.count, &table));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t k = 0; k < terms.count; k++) {
        size_t used = 0;
        for (size_t g = 0; g < a->groups; g++) {
            const tw_group_estimate *cell = a->cells[terms.items[k] * a->groups + g];
            if (cell != NULL && !isnan(cell->score_z)) {
                a->z[used++] = cell->score_z;
            }
        }
        const tw_fisher fisher = tw_fisher_combine(a->z, used);
        TW_CHECK(set_text(table, 0, k, a->input->terms.items[terms.items[k]].name));
        tw_table_set_row(table, k, (double[]){(double)used, fisher.left_p, fisher.right_p});
    }
    return TW_OK;
}

static tw_status add_estimates(const analysis *a, term_list terms, tw_result *result)
{
    static const tw_heading headings[] = {{"term", TW_TEXT},
                                          {"group", TW_TEXT},
                                          {"estimate", TW_REAL},
                                          {"std_error", TW_REAL},
                                          {"used", TW_LOGICAL}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "estimates", terms.count * a->groups, &table));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t row = 0; row < table->rows; row++) {
        const size_t term = terms.items[row / a->groups];
        const tw_group_estimate *cell = a->cells[term * a->groups + row % a->groups];
        TW_CHECK(set_text(table, 0, row, a->input->terms.items[term].name));
        TW_CHECK(set_text(table, 1, row, a->input->groups.items[row % a->groups].name));
        tw_table_set_row(table, row,
                         (double[]){cell != NULL ? cell->estimate : NAN, cell != NULL ? cell->std_error : NAN,
                                    why_left_out(a, cell) == NULL});
    }
    return TW_OK;
}

/* A group without a fit has one row, with no term. */
static tw_status add_left_out(const analysis *a, term_list terms, tw_result *result)
{
    static const tw_heading headings[] = {{"group", TW_TEXT}, {"term", TW_TEXT}, {"reason", TW_TEXT}};
    tw_table *table = NULL;
    size_t rows = 0;
    TW_CHECK(tw_result_add_table(result, "left_out", (terms.count + 1) * a->groups, &table));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t g = 0; g < a->groups; g++) {
        const tw_meta_name *group = &a->input->groups.items[g];
        const bool failed = group->failure != NULL;
        for (size_t k = 0; k < (failed ? 1 : terms.count); k++) {
            const char *reason =
                failed ? group->failure : why_left_out(a, a->cells[terms.items[k] * a->groups + g]);
            if (reason != NULL) {
                TW_CHECK(set_text(table, 0, rows, group->name));
                TW_CHECK(
                    set_text(table, 1, rows, failed ? NULL : a->input->terms.items[terms.items[k]].name));
                TW_CHECK(set_text(table, 2, rows++, reason));
            }
        }
    }
    table->rows = rows;
    return TW_OK;
}

static tw_status add_values(const analysis *a, tw_result *result)
{
    const tw_meta_input *input = a->input;
    TW_CHECK(tw_result_add_number(result, "groups", TW_INTEGER, (double)a->groups));
    TW_CHECK(tw_result_add_text(result, "family", input->family));
    TW_CHECK(tw_result_add_text(result, "formula", input->several_formulas ? NULL : input->formula));
    TW_CHECK(tw_result_add_number(result, "max_std_error", TW_REAL, a->given->max_std_error));
    if (input->several_formulas) {
        TW_CHECK(tw_result_add_note(result,
                                    "The fits have different formulas. A coefficient's meaning depends "
                                    "on the other terms, so check that they are comparable."));
    }
    if (input->tapered) {
        TW_CHECK(tw_result_add_note(
            result, "These are tapered ERGMs, whose coefficients depend on the taper. Report them as "
                    "tapered, and give r in Taper() so that it is the same in every group."));
    }
    return input->pseudo_likelihood
               ? tw_result_add_note(
                     result, "Some fits are by pseudo-likelihood or contrastive divergence, whose standard "
                             "errors are often too small. The groups then seem to differ more than they do.")
               : TW_OK;
}

static tw_status require_something_combined(const tw_result *result, tw_error *err)
{
    const tw_table *meta = tw_result_get_table(result, "meta");
    const tw_table *left_out = tw_result_get_table(result, "left_out");
    bool any = tw_result_get_table(result, "score_tests") != NULL;
    for (size_t row = 0; row < meta->rows; row++) {
        any |= tw_table_find(meta, "groups")->numbers[row] >= 2;
    }
    if (any) {
        return TW_OK;
    }
    tw_error_set(err, "There is nothing to combine: no term has a usable estimate in two or more groups.");
    if (left_out->rows > 0) {
        tw_error_append(err, " Group '%s': %s", tw_table_find(left_out, "group")->texts[0],
                        tw_table_find(left_out, "reason")->texts[0]);
    }
    return TW_NO_ESTIMATE;
}

static tw_status run_meta(const tw_request *request, tw_result *result, tw_error *err)
{
    tw_meta_input input;
    analysis a = {.input = &input, .given = request->options};
    term_list estimated = {0};
    term_list tested = {0};
    request->run->encoding = a.given->encoding;
    TW_CHECK(tw_meta_input_read(request, &input, err));
    if (input.groups.index.count < 2) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "meta needs two or more groups, and has %zu. Give fits saved with --each, one fit for each "
            "group, or a table with the header group,term,estimate,std_error.",
            input.groups.index.count);
    }
    TW_CHECK(lay_out(request->arena, &a));
    TW_CHECK(choose_terms(request->arena, &a, &estimated, &tested, err));
    TW_CHECK(add_values(&a, result));
    TW_CHECK(add_meta(&a, estimated, result));
    TW_CHECK(tested.count > 0 ? add_score_tests(&a, tested, result) : TW_OK);
    TW_CHECK(add_left_out(&a, estimated, result));
    TW_CHECK(require_something_combined(result, err));
    TW_CHECK(add_estimates(&a, estimated, result));
    return request->figure != NULL ? tw_plot_forest(request->figure, tw_result_get_table(result, "meta"),
                                                    tw_result_get_table(result, "estimates"), err)
                                   : TW_OK;
}

static const tw_option OPTIONS[] = {
    {TW_FIELD(options, terms), .type = TW_OPTION_STRINGS, .value = "LIST",
     .doc = "The coefficients to combine and draw, by name. By default, all."},
    {TW_FIELD(options, max_std_error), .type = TW_OPTION_REAL, .value = "SE", .initial = "10", .least = 1e-9,
     .most = 1e50, .doc = "Leave out an estimate whose standard error is this or more."},
    {TW_FIELD(options, encoding), .type = TW_OPTION_STRING, .value = "NAME",
     .doc = "The encoding of TABLE, such as windows-1252. By default, UTF-8."},
    {0},
};

const tw_command tw_meta_command = {
    .name = "meta",
    .arguments = "FIT...|TABLE",
    .fewest_arguments = 1,
    .most_arguments = SIZE_MAX,
    .summary = "Combine the fits of one model to many groups.",
    .doc =
        "Takes the fits that --each saved, one saved fit for each group, or a table with the columns group, "
        "term, estimate and std_error.\n"
        "The table meta has each coefficient's mean and its standard deviation between groups, by Snijders "
        "and "
        "Baerveldt's method and by maximum likelihood; Cochran's Q; and Fisher's combinations of the "
        "one-sided "
        "tests. left_out says which estimates were not used, and why.",
    .example = "tiewise ergm sim.schools \"edges + nodematch('sex')\" --wave 1 --each --out schools.json && "
               "tiewise meta schools.json",
    .plot = "a forest plot for each coefficient",
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run_meta,
    .show = tw_show_meta,
};
