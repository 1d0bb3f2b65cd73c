#include "commands/selection.h"

#include <math.h>
#include <string.h>

#include "commands/checkpoint.h"
#include "commands/fit_file.h"

static const char ADDED[] = "added";

/* A row of the trail: one candidate's test, or its block's joint one. */
typedef struct {
    size_t block;
    const char *term, *decision;
    double chi2, df, p, one_sided;
} step;

typedef struct {
    const tw_request *request;
    const tw_selection *plan;
    tw_result *result; /* takes the notes as they come */
    tw_error *err;
    tw_candidates added;
    tw_result *fit; /* of the baseline with those; owned */
    step *steps;
    size_t count;
} search;

/* DATA, then the formulas. */
static tw_status list_arguments(const search *s, const tw_candidates *terms, tw_strings *out)
{
    out->count = 1 + s->plan->baseline.count;
    TW_CHECK(TW_NEW(s->request->arena, out->items, out->count));
    out->items[0] = s->request->arguments.items[0];
    return tw_baseline_extend(&s->plan->baseline, terms, out->items + 1);
}

/* So that a slip in the last block is found before the first fit. Makes room for the trail. */
static tw_status check_blocks(search *s)
{
    const tw_selection *plan = s->plan;
    size_t rows = 0;
    for (size_t b = 0; b < plan->blocks.count; b++) {
        tw_candidates block;
        tw_subcall call = {.command = "stats", .data = plan->data};
        tw_result *statistics = NULL;
        for (const tw_setting *given = plan->settings; given < plan->settings + plan->setting_count;
             given++) {
            if (strcmp(given->name, "uncentered") == 0) {
                call.settings = given;
                call.setting_count = 1;
            }
        }
        TW_CHECK(tw_candidates_read(&plan->baseline, plan->blocks.items[b], &block, s->err));
        TW_CHECK(list_arguments(s, &block, &call.arguments));
        const tw_status status = tw_subcall_run(s->request, &call, &statistics, s->err);
        tw_result_destroy(statistics);
        TW_CHECK(status);
        rows += block.count + 1;
    }
    return TW_NEW(s->request->arena, s->steps, rows);
}

static tw_status fit_model(const search *s, const tw_candidates *terms, tw_result **out)
{
    const tw_selection *plan = s->plan;
    const char *start = s->fit != NULL ? TW_HELD_FIT : plan->start;
    tw_setting *settings = NULL;
    TW_CHECK(TW_NEW(s->request->arena, settings, plan->setting_count + 1));
    memcpy(settings, plan->settings, plan->setting_count * sizeof *settings);
    settings[plan->setting_count] = (tw_setting){"start", start};
    tw_subcall call = {.command = plan->family,
                       .settings = settings,
                       .setting_count = plan->setting_count + (start != NULL),
                       .data = plan->data,
                       .fit = s->fit};
    TW_CHECK(list_arguments(s, terms, &call.arguments));
    return tw_subcall_run(s->request, &call, out, s->err);
}

static tw_status run_test(const search *s, const tw_candidate *terms, size_t count, tw_result **out)
{
    const char *fit = TW_HELD_FIT;
    tw_setting settings[] = {{"score", NULL}, {"nsim", s->plan->nsim}};
    TW_CHECK(tw_candidates_formula(&s->plan->baseline, terms, count, &settings[0].value));
    const tw_subcall call = {.command = "test",
                             .arguments = {&fit, 1},
                             .settings = settings,
                             .setting_count = 1 + (s->plan->nsim != NULL),
                             .fit = s->fit};
    return tw_checkpoint_test(s->request, &call, out, s->err);
}

static tw_status take_row(const search *s, const tw_table *tests, size_t row, const char *term, step *out)
{
    out->chi2 = tw_table_find(tests, "chi2")->numbers[row];
    out->df = tw_table_find(tests, "df")->numbers[row];
    out->p = tw_table_find(tests, "p")->numbers[row];
    out->one_sided = tw_table_find(tests, "one_sided")->numbers[row];
    return tw_printf(s->request->arena, &out->term, "%s",
                     term != NULL ? term : tw_table_find(tests, "term")->texts[row]);
}

/* A term of several statistics is tested on all of them at once. */
static tw_status test_alone(const search *s, const tw_candidate *candidate, step *out)
{
    tw_result *result = NULL;
    tw_status status = run_test(s, candidate, 1, &result);
    if (status == TW_OK) {
        const tw_table *tests = tw_result_get_table(result, "tests");
        status = tests->rows == 2 ? take_row(s, tests, 0, NULL, out)
                                  : take_row(s, tests, tests->rows - 1, candidate->source, out);
    } else if (status == TW_BAD_INPUT) {
        /* The block passed as a whole, so this term adds nothing to the model: a note has said why. */
        *out = (step){.term = candidate->source, .chi2 = NAN, .df = NAN, .p = NAN, .one_sided = NAN};
        status = TW_OK;
    }
    tw_result_destroy(result);
    return status;
}

/* Fills a step for each candidate, and one more for them all. */
static tw_status test_block(const search *s, size_t number, const tw_candidates *block, step *steps)
{
    tw_status status = TW_OK;
    tw_result *result = NULL;
    TW_TRY(run_test(s, block->items, block->count, &result));
    const tw_table *tests = tw_result_get_table(result, "tests");
    for (size_t k = 0; k < block->count; k++) {
        TW_TRY(tests->rows == block->count + 1 ? take_row(s, tests, k, NULL, &steps[k])
                                               : test_alone(s, &block->items[k], &steps[k]));
    }
    TW_TRY(take_row(s, tests, tests->rows - 1, NULL, &steps[block->count]));
    for (size_t k = 0; k < result->note_count; k++) {
        TW_TRY(tw_result_add_note(s->result, "Block %zu: %s", number + 1, result->notes[k]));
    }
done:
    tw_result_destroy(result);
    return status;
}

/* Lists the candidates to add, strongest first. If only the joint test is significant, that is the strongest.
 */
static size_t decide(double alpha, step *steps, size_t count, size_t *chosen)
{
    const bool rejected = steps[count].p < alpha;
    size_t tested = 0;
    size_t significant = 0;
    steps[count].decision = rejected ? "significant" : "not significant";
    for (size_t k = 0; k < count; k++) {
        steps[k].decision = isnan(steps[k].p)    ? "not testable"
                            : steps[k].p < alpha ? "block not significant"
                                                 : "not significant";
        significant += steps[k].p < alpha;
        if (!isnan(steps[k].p)) {
            size_t place = tested++;
            for (; place > 0 && steps[chosen[place - 1]].p > steps[k].p; place--) {
                chosen[place] = chosen[place - 1];
            }
            chosen[place] = k;
        }
    }
    return !rejected || tested == 0 ? 0 : significant > 0 ? significant : 1;
}

/* TW_NO_ESTIMATE leaves the model as it was. */
static tw_status try_adding(search *s, const tw_candidates *block, step *steps, const size_t *chosen,
                            size_t count)
{
    tw_candidates larger = s->added;
    tw_result *fit = NULL;
    for (size_t k = 0; k < block->count; k++) {
        for (size_t c = 0; c < count; c++) {
            TW_CHECK(chosen[c] == k ? tw_candidates_add(&larger, block->items[k], s->err) : TW_OK);
        }
    }
    const tw_status status = fit_model(s, &larger, &fit);
    for (size_t c = 0; c < count; c++) {
        steps[chosen[c]].decision = status == TW_OK ? ADDED : "no estimate";
    }
    tw_result_destroy(status == TW_OK ? s->fit : fit);
    if (status == TW_OK) {
        s->fit = fit;
        s->added = larger;
    }
    return status;
}

/* All at once; or, if that model has no estimate, one at a time. */
static tw_status add_chosen(search *s, const tw_candidates *block, step *steps, const size_t *chosen,
                            size_t count)
{
    tw_status status = count > 1 ? try_adding(s, block, steps, chosen, count) : TW_NO_ESTIMATE;
    if (status != TW_NO_ESTIMATE) {
        return status;
    }
    for (size_t c = 0; c < count; c++) {
        status = try_adding(s, block, steps, &chosen[c], 1);
        TW_CHECK(status != TW_NO_ESTIMATE
                     ? status
                     : tw_result_add_note(s->result,
                                          "The tests call for '%s', but it is NOT in the model, which has no "
                                          "estimate with it. %s",
                                          steps[chosen[c]].term, s->err->message));
    }
    return TW_OK;
}

static tw_status take_block(search *s, size_t number)
{
    tw_candidates typed;
    tw_candidates block = {0};
    size_t chosen[TW_MOST_CANDIDATES] = {0};
    TW_CHECK(tw_candidates_read(&s->plan->baseline, s->plan->blocks.items[number], &typed, s->err));
    for (size_t k = 0; k < typed.count; k++) {
        TW_CHECK(tw_candidates_have(&s->added, typed.items[k])
                     ? TW_OK
                     : tw_candidates_add(&block, typed.items[k], s->err));
    }
    if (block.count == 0) {
        return tw_result_add_note(s->result, "Block %zu: all its terms were added earlier.", number + 1);
    }
    step *steps = s->steps + s->count;
    const tw_status status = test_block(s, number, &block, steps);
    if (status != TW_OK) {
        tw_error_prepend(s->err, "Block %zu: ", number + 1);
        return status;
    }
    for (size_t k = 0; k <= block.count; k++) {
        s->steps[s->count++].block = number;
    }
    return add_chosen(s, &block, steps, chosen, decide(s->plan->alpha, steps, block.count, chosen));
}

static tw_status write_steps(const search *s)
{
    static const tw_heading headings[] = {{"block", TW_INTEGER}, {"term", TW_TEXT},    {"chi2", TW_REAL},
                                          {"df", TW_INTEGER},    {"p", TW_REAL},       {"one_sided", TW_REAL},
                                          {"added", TW_LOGICAL}, {"decision", TW_TEXT}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(s->result, "steps", s->count, &table));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t k = 0; k < s->count; k++) {
        const step *row = &s->steps[k];
        TW_CHECK(tw_printf(table->arena, &tw_table_find(table, "term")->texts[k], "%s", row->term));
        tw_table_find(table, "decision")->texts[k] = row->decision;
        tw_table_set_row(table, k,
                         (double[]){(double)row->block + 1, row->chi2, row->df, row->p, row->one_sided,
                                    row->decision == ADDED});
    }
    return s->added.count > 0
               ? tw_result_add_note(s->result, "The added terms were chosen on these data, so their p-values "
                                               "overstate the evidence for them.")
               : TW_OK;
}

static tw_status write_fit(const search *s)
{
    TW_CHECK(tw_result_add_text(s->result, "family", s->plan->family));
    TW_CHECK(tw_result_add_number(s->result, "alpha", TW_REAL, s->plan->alpha));
    tw_result last = *s->fit;
    last.data = s->request->keeps_data ? last.data : NULL;
    return tw_result_copy(s->result, &last);
}

tw_status tw_select(const tw_request *request, const tw_selection *plan, tw_result *result, tw_error *err)
{
    search s = {.request = request, .plan = plan, .result = result, .err = err};
    tw_result *baseline = NULL;
    TW_CHECK(check_blocks(&s));
    tw_status status = fit_model(&s, &s.added, &baseline);
    s.fit = baseline;
    if (status == TW_NO_ESTIMATE && baseline != NULL) {
        tw_error_prepend(err, "The baseline has no estimate, so nothing was tested. ");
        TW_TRY(write_fit(&s));
        status = TW_NO_ESTIMATE;
    }
    TW_TRY(status);
    for (size_t b = 0; b < plan->blocks.count; b++) {
        TW_TRY(take_block(&s, b));
    }
    TW_TRY(write_steps(&s));
    TW_TRY(write_fit(&s));
done:
    tw_result_destroy(s.fit);
    return status;
}
