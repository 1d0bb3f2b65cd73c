#include "commands/meta_input.h"

#include <math.h>
#include <string.h>

#include "commands/each.h"
#include "commands/fit_file.h"
#include "commands/saom_withdrawn.h"
#include "infer/fit.h"
#include "io/file.h"
#include "io/held.h"
#include "io/input.h"
#include "io/records.h"
#include "io/result_file.h"
#include "report/markup.h"
#include "table/cells.h"
#include "table/stack.h"

typedef struct {
    const tw_request *request;
    tw_meta_input *input;
    tw_index cells;
    tw_error *err;
} reader;

static tw_status add_name(tw_meta_names *names, const char *name, size_t *out)
{
    tw_arena *arena = names->index.arena;
    TW_CHECK(tw_index_add(&names->index, name, strlen(name), out));
    TW_CHECK(TW_RESERVE(arena, names->items, names->capacity, *out + 1));
    return names->items[*out].name != NULL ? TW_OK : tw_printf(arena, &names->items[*out].name, "%s", name);
}

/* The message has no place. */
static tw_status add_estimate(reader *r, const char *group, const char *term, tw_group_estimate estimate)
{
    tw_meta_input *input = r->input;
    size_t number = 0;
    TW_CHECK(add_name(&input->groups, group, &estimate.group));
    TW_CHECK(add_name(&input->terms, term, &estimate.term));
    TW_CHECK(tw_index_add(&r->cells, (size_t[]){estimate.group, estimate.term}, 2 * sizeof(size_t), &number));
    if (number != input->count) {
        return tw_fail(r->err, TW_BAD_INPUT, "the group '%s' already has an estimate of '%s'. Keep one.",
                       group, term);
    }
    if (input->groups.index.count * input->terms.index.count > TW_MOST_META_CELLS) {
        return tw_fail(r->err, TW_BAD_INPUT, "groups times terms is over the limit of %d.",
                       TW_MOST_META_CELLS);
    }
    TW_CHECK(TW_RESERVE(r->request->arena, input->estimates, input->capacity, input->count + 1));
    input->estimates[input->count++] = estimate;
    return TW_OK;
}

static tw_status read_table(reader *r, const char *path)
{
    enum { GROUP, TERM, ESTIMATE, ERROR };
    static const tw_field fields[] = {{"group ", false},
                                      {"term effect ", false},
                                      {"estimate ", true},
                                      {"std_error standard_error se ", true}};
    tw_sheet sheet;
    tw_records records;
    TW_CHECK(tw_sheet_read(r->request->arena, path, TW_SEVERAL_COLUMNS, r->request->run, &sheet, r->err));
    TW_CHECK(tw_records_open(&sheet, fields, TW_COUNT(fields), (tw_words){0}, &records, r->err));
    for (size_t row = records.first_row; row < sheet.count; row++) {
        const char *group = tw_record_text(&records, row, GROUP);
        const char *term = tw_record_text(&records, row, TERM);
        const tw_group_estimate estimate = {.estimate = tw_record_number(&records, row, ESTIMATE),
                                            .std_error = tw_record_number(&records, row, ERROR),
                                            .score_z = NAN};
        if (group[0] == '\0' || term[0] == '\0') {
            return tw_sheet_fail(r->err, &sheet, row, "this row has no %s. Fill it in, or take the row out.",
                                 group[0] == '\0' ? "group" : "term");
        }
        if (estimate.std_error < 0) {
            return tw_sheet_fail(r->err, &sheet, row,
                                 "the standard error is negative. Are the columns swapped?");
        }
        const tw_status status = add_estimate(r, group, term, estimate);
        if (status == TW_BAD_INPUT) {
            tw_sheet_blame(&sheet, row, r->err);
        }
        TW_CHECK(status);
    }
    return TW_OK;
}

static double score_of(const tw_result *fit, const char *term)
{
    const tw_table *tests = tw_result_get_table(fit, "score_tests");
    const char *const *terms = tw_table_texts(tests, "term");
    const double *scores = tw_table_numbers(tests, "one_sided");
    if (terms == NULL || scores == NULL) {
        return NAN;
    }
    for (size_t row = 0; row < tests->rows; row++) {
        if (terms[row] != NULL && strcmp(terms[row], term) == 0) {
            return scores[row];
        }
    }
    return NAN;
}

static tw_status note_model(reader *r, const tw_result *result, const tw_fit *fit)
{
    tw_meta_input *input = r->input;
    const char *formula = tw_result_get_text(result, "formula");
    input->tapered |= fit->tapered;
    input->pseudo_likelihood |= tw_fit_is_rough(fit);
    if (formula != NULL && input->formula != NULL) {
        input->several_formulas |= strcmp(formula, input->formula) != 0;
        return TW_OK;
    }
    return formula != NULL ? tw_printf(r->request->arena, &input->formula, "%s", formula) : TW_OK;
}

static tw_status add_fit(reader *r, const char *group, const tw_result *result, tw_arena *scratch)
{
    tw_meta_names *groups = &r->input->groups;
    const size_t before = groups->index.count;
    const char *failure = tw_result_get_text(result, "reason");
    size_t number = 0;
    tw_fit fit = {0};
    TW_CHECK(add_name(groups, group, &number));
    if (number != before) {
        return tw_fail(r->err, TW_BAD_INPUT, "the group '%s' is given twice. Keep one fit of each group.",
                       group);
    }
    TW_CHECK(failure == NULL ? tw_fit_read(scratch, result, &fit, r->err) : TW_OK);
    if (failure != NULL || !fit.converged) {
        return tw_printf(r->request->arena, &groups->items[number].failure, "%s",
                         failure != NULL ? failure : "The fit has not converged.");
    }
    const char *const *names = NULL;
    TW_CHECK(tw_distinct_names(scratch, fit.names, fit.count, &names));
    for (size_t k = 0; k < fit.count; k++) {
        const tw_role role = fit.roles[k];
        TW_CHECK(add_estimate(
            r, group, names[k],
            (tw_group_estimate){.estimate = fit.estimates[k],
                                .std_error = tw_fit_std_error(&fit, k),
                                .fixed = role == TW_OFFSET || role == TW_TESTED,
                                .score_z = role == TW_TESTED ? score_of(result, names[k]) : NAN}));
    }
    return note_model(r, result, &fit);
}

static tw_status check_family(reader *r, const tw_result *result)
{
    const char **family = &r->input->family;
    if (strcmp(result->kind, "saom") != 0 && strcmp(result->kind, "ergm") != 0 &&
        strcmp(result->kind, "tergm") != 0) {
        return tw_fail(r->err, TW_BAD_INPUT,
                       "it is a result of '%s'. Give fits that saom, ergm or tergm saved.", result->kind);
    }
    if (*family != NULL && strcmp(*family, result->kind) != 0) {
        return tw_fail(
            r->err, TW_BAD_INPUT,
            "it is a fit of %s, and an earlier one is of %s. Their coefficients mean different things.",
            result->kind, *family);
    }
    return tw_printf(r->request->arena, family, "%s", result->kind);
}

static tw_status add_fits(reader *r, const char *label, const tw_result *result)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_result *part = NULL;
    TW_TRY(check_family(r, result));
    if (!tw_result_is_each(result)) {
        status = add_fit(r, label, result, &scratch);
        goto done;
    }
    tw_result without_data = *result;
    without_data.data = NULL;
    for (size_t g = 0; g < tw_result_get_table(result, "groups")->rows; g++) {
        TW_TRY(tw_result_unstack(&without_data, g, &part));
        TW_TRY(add_fit(r, tw_stack_names(result)->texts[g], part, &scratch));
        tw_result_destroy(part);
        part = NULL;
    }
done:
    tw_result_destroy(part);
    tw_arena_free(&scratch);
    return status;
}

/* A single fit's group is named after its file, and by its whole path where files have one name. */
static tw_status label_fit(const reader *r, size_t place, const char **out)
{
    const tw_strings paths = r->request->arguments;
    const char *path = paths.items[place];
    const char *name = tw_path_name(path);
    const size_t file_length = tw_path_before_part(path);
    for (size_t k = 0; k < paths.count; k++) {
        if (k < place && tw_same_file(paths.items[k], path)) {
            return tw_fail(r->err, TW_BAD_INPUT, "%s is given twice.", path);
        }
        name = k != place && strcmp(tw_path_name(paths.items[k]), tw_path_name(path)) == 0 ? path : name;
    }
    name = path[file_length] == '#' ? path + file_length + 1 : name;
    const size_t ending = strcmp(tw_path_extension(name), ".json") == 0 ? strlen(".json") : 0;
    return tw_printf(r->request->arena, out, "%.*s", (int)(strlen(name) - ending), name);
}

static tw_status read_fits(reader *r, size_t place)
{
    const char *path = r->request->arguments.items[place];
    const char *label = NULL;
    tw_result *result = NULL;
    TW_CHECK(label_fit(r, place, &label));
    TW_CHECK(tw_fit_file_read(r->request, path, true, &result, r->err));
    tw_warn_of_withdrawn(r->request->run, path, result);
    const tw_status status = add_fits(r, label, result);
    tw_result_destroy(result);
    if (status == TW_BAD_INPUT) {
        tw_error_prepend(r->err, "%s: ", path);
    }
    return status;
}

tw_status tw_meta_input_read(const tw_request *request, tw_meta_input *out, tw_error *err)
{
    tw_arena *arena = request->arena;
    reader r = {.request = request, .input = out, .cells.arena = arena, .err = err};
    *out = (tw_meta_input){.groups.index.arena = arena, .terms.index.arena = arena};
    for (size_t k = 0; k < request->arguments.count; k++) {
        const char *path = request->arguments.items[k];
        /* So that a fit that is not there is reported as that. */
        const bool fits =
            tw_names_result(request->run, path) || tw_is_one_of(tw_path_extension(path), ".json ");
        TW_CHECK(fits ? read_fits(&r, k) : read_table(&r, path));
    }
    return TW_OK;
}
