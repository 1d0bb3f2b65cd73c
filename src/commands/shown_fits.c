#include "commands/shown_fits.h"

#include <string.h>

#include "report/plots.h"

/* Copies the items that are kept from each of `rows` rows of `count` items. */
static void keep_items(const void *from, size_t size, size_t count, size_t rows, const bool *dropped,
                       void *to)
{
    char *end = to;
    for (size_t k = 0; k < rows * count; k++) {
        if (!dropped[k % count]) {
            memcpy(end, (const char *)from + k * size, size);
            end += size;
        }
    }
}

tw_status tw_fit_without(tw_arena *arena, const tw_fit *fit, const bool *dropped, tw_fit *out)
{
    const size_t count = fit->count;
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        kept += !dropped[k];
    }
    const char **names = NULL;
    tw_fit part = *fit;
    TW_CHECK(TW_NEW(arena, names, kept));
    keep_items(fit->names, sizeof *names, count, 1, dropped, names);
    part.names = names;
    part.count = part.trace.count = kept;
#define KEEP(member, rows)                                                                                   \
    if (fit->member != NULL) {                                                                               \
        TW_CHECK(TW_NEW(arena, part.member, (rows)*kept));                                                   \
        keep_items(fit->member, sizeof *part.member, count, rows, dropped, part.member);                     \
    }
    KEEP(roles, 1)
    KEEP(is_rate, 1)
    KEEP(is_nonlinear, 1)
    KEEP(estimates, 1)
    KEEP(mc_errors, 1)
    KEEP(observed, 1)
    KEEP(t_ratios, 1)
    KEEP(mixing, 1)
    KEEP(trace.values, fit->trace.draws)
#undef KEEP
    TW_CHECK(TW_NEW(arena, part.covariance, kept * kept));
    for (size_t k = 0, row = 0; k < count; k++) {
        if (!dropped[k]) {
            keep_items(fit->covariance + k * count, sizeof(double), count, 1, dropped,
                       part.covariance + kept * row++);
        }
    }
    *out = part;
    return TW_OK;
}

tw_status tw_fit_without_rates(tw_arena *arena, const tw_fit *fit, tw_fit *out)
{
    *out = *fit;
    return fit->is_rate != NULL ? tw_fit_without(arena, fit, fit->is_rate, out) : TW_OK;
}

tw_status tw_shown_fit_drop(tw_arena *arena, tw_shown_fits *shown, size_t f, const bool *dropped)
{
    tw_model_column *column = &shown->columns[f];
    if (column->combined != NULL) {
        tw_combined *kept = NULL;
        TW_CHECK(TW_NEW(arena, kept, column->fit->count));
        keep_items(column->combined, sizeof *kept, column->fit->count, 1, dropped, kept);
        column->combined = kept;
    }
    return tw_fit_without(arena, &shown->fits[f], dropped, &shown->fits[f]);
}

static tw_status label_fits(const tw_request *request, tw_strings names, const char **labels, tw_error *err)
{
    const size_t count = request->arguments.count;
    if (names.count > 0 && names.count != count) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "--names has %zu name%s for %zu fit%s. Give one for each, with commas between them, and "
            "quotes around a name that has a comma.",
            names.count, names.count == 1 ? "" : "s", count, count == 1 ? "" : "s");
    }
    for (size_t f = 0; f < count; f++) {
        if (names.count > 0) {
            labels[f] = names.items[f];
        } else {
            TW_CHECK(tw_printf(request->arena, &labels[f], "Model %zu", f + 1));
        }
    }
    return TW_OK;
}

tw_status tw_shown_fits_open(const tw_request *request, tw_strings names, bool with_node_terms,
                             unsigned kinds, tw_shown_fits *out, tw_error *err)
{
    tw_arena *arena = request->arena;
    const size_t count = request->arguments.count;
    TW_CHECK(TW_NEW(arena, out->saved, count));
    TW_CHECK(TW_NEW(arena, out->node_terms, count));
    TW_CHECK(TW_NEW(arena, out->labels, count));
    TW_CHECK(TW_NEW(arena, out->whole, count));
    TW_CHECK(TW_NEW(arena, out->fits, count));
    TW_CHECK(TW_NEW(arena, out->columns, count));
    out->count = count;
    TW_CHECK(label_fits(request, names, out->labels, err));
    for (size_t f = 0; f < count; f++) {
        tw_saved_fit *saved = &out->saved[f];
        TW_CHECK(tw_saved_fit_open(request, request->arguments.items[f],
                                   TW_NEEDS_CONVERGED | TW_WANTS_DATA | kinds, saved, err));
        TW_CHECK(TW_NEW(arena, out->node_terms[f].hidden, saved->fit.count));
        if (!with_node_terms && saved->kind != TW_OR_SAOM) {
            TW_CHECK(tw_find_node_terms(arena, saved, &out->node_terms[f]));
        }
        TW_CHECK(tw_distinct_names(arena, saved->fit.names, saved->fit.count, &saved->fit.names));
        TW_CHECK(tw_saved_fit_with_rates(arena, saved, &out->whole[f], err));
        TW_CHECK(saved->kind == TW_OR_SAOM ? TW_NEW(arena, out->node_terms[f].hidden, out->whole[f].count)
                                           : TW_OK);
        out->fits[f] = out->whole[f];
        out->columns[f] = (tw_model_column){out->labels[f],
                                            &out->fits[f],
                                            {tw_result_get_number(saved->result, "aic"),
                                             tw_result_get_number(saved->result, "bic"), saved->fit.loglik,
                                             tw_result_get_number(saved->result, "max_convergence")},
                                            saved->combined};
        TW_CHECK(tw_shown_fit_drop(arena, out, f, out->node_terms[f].hidden));
    }
    return TW_OK;
}

void tw_shown_fits_close(tw_shown_fits *shown)
{
    for (size_t f = 0; f < shown->count; f++) {
        tw_saved_fit_close(&shown->saved[f]);
    }
}

tw_status tw_shown_fits_plot(tw_arena *arena, const tw_shown_fits *shown, tw_figure *figure, tw_error *err)
{
    tw_fit *fits = NULL;
    TW_CHECK(TW_NEW(arena, fits, shown->count));
    for (size_t f = 0; f < shown->count; f++) {
        if (shown->columns[f].combined != NULL) {
            return tw_fail(err, TW_BAD_INPUT,
                           "%s is a meta-analysis. Draw it with `tiewise meta ... --plot FILE`.",
                           shown->saved[f].path);
        }
        TW_CHECK(tw_fit_without_rates(arena, &shown->fits[f], &fits[f]));
    }
    return tw_plot_coefficients(figure, fits, shown->labels, shown->count, 0.95, err);
}

static tw_status write_coefficients(const tw_shown_fits *shown, const char **labels, tw_result *result)
{
    size_t rows = 0;
    for (size_t f = 0; f < shown->count; f++) {
        rows += shown->fits[f].count;
    }
    tw_table *table = NULL;
    const char **fits = NULL;
    const char **terms = NULL;
    double *estimates = NULL;
    double *errors = NULL;
    double *p = NULL;
    TW_CHECK(tw_result_add_table(result, "coefficients", rows, &table));
    TW_CHECK(tw_table_add_texts(table, "fit", &fits));
    TW_CHECK(tw_table_add_texts(table, "term", &terms));
    TW_CHECK(tw_table_add_numbers(table, "estimate", TW_REAL, &estimates));
    TW_CHECK(tw_table_add_numbers(table, "std_error", TW_REAL, &errors));
    TW_CHECK(tw_table_add_numbers(table, "p", TW_REAL, &p));
    size_t row = 0;
    for (size_t f = 0; f < shown->count; f++) {
        const tw_fit *fit = &shown->fits[f];
        for (size_t k = 0; k < fit->count; k++, row++) {
            fits[row] = labels[f];
            TW_CHECK(tw_printf(&result->arena, &terms[row], "%s", fit->names[k]));
            estimates[row] = fit->estimates[k];
            errors[row] = tw_fit_std_error(fit, k);
            p[row] = tw_model_column_p(&shown->columns[f], k, errors[row]);
        }
    }
    return TW_OK;
}

tw_status tw_shown_fits_write(const tw_shown_fits *shown, tw_result *result)
{
    static const char *const measures[TW_MEASURE_ROWS] = {"aic", "bic", "loglik", "max_convergence"};
    tw_table *table = NULL;
    const char **methods = NULL;
    TW_CHECK(tw_result_add_table(result, "fits", shown->count, &table));
    TW_CHECK(tw_table_copy_texts(table, "fit", shown->labels));
    TW_CHECK(tw_table_add_texts(table, "method", &methods));
    for (size_t f = 0; f < shown->count; f++) {
        methods[f] =
            shown->columns[f].combined != NULL ? "meta-analysis" : tw_method_name(shown->fits[f].method);
    }
    for (size_t m = 0; m < TW_MEASURE_ROWS; m++) {
        double *values = NULL;
        TW_CHECK(tw_table_add_numbers(table, measures[m], TW_REAL, &values));
        for (size_t f = 0; f < shown->count; f++) {
            values[f] = shown->columns[f].measures[m];
        }
    }
    return write_coefficients(shown, table->columns[0].texts, result);
}
