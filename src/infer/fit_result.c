/* A fit to a result and back. Saved files hold these names, so they must not change. */
#include <math.h>
#include <string.h>

#include "base/algebra.h"
#include "infer/fit.h"

static const char *const ROLE_NAMES[] = {"estimated", "offset", "at bound", "tested"};

/* A spacing beyond this would never finish: only a damaged file has one. */
static const double WIDEST_SPACING = 1e12;

static tw_status write_values(const tw_fit *fit, tw_result *result)
{
    const double parameters = (double)tw_fit_count(fit, TW_ESTIMATED);
    TW_CHECK(tw_result_add_text(result, "method", tw_method_name(fit->method)));
    TW_CHECK(tw_result_add_number(result, "converged", TW_LOGICAL, fit->converged));
    TW_CHECK(fit->to_targets ? tw_result_add_number(result, "targets", TW_LOGICAL, true) : TW_OK);
    TW_CHECK(fit->tapered ? tw_result_add_number(result, "tapered", TW_LOGICAL, true) : TW_OK);
    TW_CHECK(tw_result_add_number(result, "loglik", TW_REAL, fit->loglik));
    TW_CHECK(tw_result_add_number(result, "loglik_mc_error", TW_REAL, fit->loglik_mc_error));
    TW_CHECK(tw_result_add_number(result, "aic", TW_REAL, 2 * parameters - 2 * fit->loglik));
    TW_CHECK(
        tw_result_add_number(result, "bic", TW_REAL, log(fit->observations) * parameters - 2 * fit->loglik));
    TW_CHECK(tw_result_add_number(result, "dyads", TW_INTEGER, fit->observations));
    return tw_result_add_number(result, "spacing", TW_INTEGER, (double)fit->spacing);
}

static tw_status add_term_table(const tw_fit *fit, tw_result *result, const char *name, tw_table **out)
{
    TW_CHECK(tw_result_add_table(result, name, fit->count, out));
    return tw_table_copy_texts(*out, "term", fit->names);
}

tw_status tw_fit_add_roles(const tw_fit *fit, tw_table *table)
{
    const char **roles = NULL;
    TW_CHECK(tw_table_add_texts(table, "role", &roles));
    for (size_t k = 0; k < fit->count; k++) {
        roles[k] = ROLE_NAMES[fit->roles[k]];
    }
    return TW_OK;
}

static tw_status write_coefficients(const tw_fit *fit, tw_result *result)
{
    tw_table *table = NULL;
    double *std_error = NULL;
    double *z = NULL;
    double *p = NULL;
    TW_CHECK(add_term_table(fit, result, "coefficients", &table));
    TW_CHECK(tw_table_copy_numbers(table, "estimate", TW_REAL, fit->estimates));
    TW_CHECK(tw_table_add_numbers(table, "std_error", TW_REAL, &std_error));
    TW_CHECK(tw_table_copy_numbers(table, "mc_error", TW_REAL, fit->mc_errors));
    TW_CHECK(tw_table_add_numbers(table, "z", TW_REAL, &z));
    TW_CHECK(tw_table_add_numbers(table, "p", TW_REAL, &p));
    TW_CHECK(tw_table_copy_numbers(table, "t_ratio", TW_REAL, fit->t_ratios));
    for (size_t k = 0; k < fit->count; k++) {
        std_error[k] = tw_fit_std_error(fit, k);
        z[k] = fit->estimates[k] / std_error[k];
        p[k] = tw_two_sided_p(z[k]);
    }
    TW_CHECK(tw_fit_add_roles(fit, table));
    double *nonlinear = NULL;
    TW_CHECK(fit->is_nonlinear != NULL ? tw_table_add_numbers(table, "nonlinear", TW_LOGICAL, &nonlinear)
                                       : TW_OK);
    for (size_t k = 0; nonlinear != NULL && k < fit->count; k++) {
        nonlinear[k] = fit->is_nonlinear[k];
    }
    return TW_OK;
}

tw_status tw_fit_add_mixing(const tw_fit *fit, tw_table *table)
{
    double *ess = NULL;
    double *rhat = NULL;
    double *geweke = NULL;
    TW_CHECK(tw_table_add_numbers(table, "ess", TW_REAL, &ess));
    TW_CHECK(tw_table_add_numbers(table, "rhat", TW_REAL, &rhat));
    TW_CHECK(tw_table_add_numbers(table, "geweke", TW_REAL, &geweke));
    for (size_t k = 0; k < fit->count; k++) {
        ess[k] = fit->mixing[k].ess;
        rhat[k] = fit->mixing[k].rhat;
        geweke[k] = fit->mixing[k].geweke;
    }
    return TW_OK;
}

static tw_status write_convergence(const tw_fit *fit, tw_result *result)
{
    tw_table *table = NULL;
    TW_CHECK(add_term_table(fit, result, "convergence", &table));
    table->detail = true;
    TW_CHECK(tw_table_copy_numbers(table, "observed", TW_REAL, fit->observed));
    TW_CHECK(tw_table_copy_numbers(table, "t_ratio", TW_REAL, fit->t_ratios));
    return tw_fit_add_mixing(fit, table);
}

static tw_status write_covariance(const tw_fit *fit, tw_result *result)
{
    tw_table *table = NULL;
    TW_CHECK(add_term_table(fit, result, "covariance", &table));
    table->detail = true;
    return tw_table_copy_matrix(table, fit->names, fit->count, fit->covariance);
}

static tw_status write_trace(const tw_fit *fit, tw_result *result)
{
    const tw_draws *trace = &fit->trace;
    tw_table *table = NULL;
    double *chain = NULL;
    double *step = NULL;
    TW_CHECK(tw_result_add_table(result, "trace", trace->draws, &table));
    table->detail = true;
    TW_CHECK(tw_table_add_numbers(table, "chain", TW_INTEGER, &chain));
    TW_CHECK(tw_table_add_numbers(table, "step", TW_INTEGER, &step));
    for (size_t d = 0; d < trace->draws; d++) {
        const size_t number = d / trace->chains;
        chain[d] = (double)(d % trace->chains + 1);
        step[d] = (double)(number + 1) * (double)trace->spacing;
    }
    return tw_table_copy_matrix(table, fit->names, fit->count, trace->values);
}

tw_status tw_fit_write(const tw_fit *fit, tw_result *result)
{
    TW_CHECK(write_values(fit, result));
    TW_CHECK(write_coefficients(fit, result));
    TW_CHECK(write_convergence(fit, result));
    TW_CHECK(write_covariance(fit, result));
    return fit->trace.draws > 0 ? write_trace(fit, result) : TW_OK;
}

/* Copies a column of `rows` numbers to every stride-th place. */
static bool copy_column(const tw_table *table, const tw_column *column, size_t rows, double *out,
                        size_t stride)
{
    if (column == NULL || column->type == TW_TEXT || table->rows != rows) {
        return false;
    }
    for (size_t row = 0; row < rows; row++) {
        out[row * stride] = column->numbers[row];
    }
    return true;
}

static tw_status read_column(const tw_table *table, const char *name, size_t rows, double *out, tw_error *err)
{
    return copy_column(table, tw_table_find(table, name), rows, out, 1) ? TW_OK : tw_fit_damaged(err, name);
}

/* Finds the statistics' columns under the names that tw_table_copy_matrix gave them after those `taken`, so
 * that a tool which sorts a file's keys does no harm. They must be finite. */
static tw_status read_matrix(tw_arena *arena, const tw_table *table, const char *const *taken,
                             size_t taken_count, const tw_fit *fit, double *out, tw_error *err)
{
    tw_table *names = NULL;
    TW_CHECK(tw_table_new(arena, "names", 0, &names));
    TW_CHECK(tw_table_copy_matrix(names, taken, taken_count, out));
    TW_CHECK(tw_table_copy_matrix(names, fit->names, fit->count, out));
    bool sound = true;
    for (size_t k = 0; sound && k < fit->count; k++) {
        sound = copy_column(table, tw_table_find(table, names->columns[taken_count + k].name), table->rows,
                            out + k, fit->count);
    }
    for (size_t cell = 0; sound && cell < table->rows * fit->count; cell++) {
        sound = isfinite(out[cell]);
    }
    return sound ? TW_OK : tw_fit_damaged(err, table->name);
}

static tw_status read_values(const tw_result *result, tw_fit *fit, tw_error *err)
{
    const char *method = tw_result_get_text(result, "method");
    while (tw_method_name(fit->method) != NULL && method != NULL &&
           strcmp(tw_method_name(fit->method), method) != 0) {
        fit->method++;
    }
    const double converged = tw_result_get_number(result, "converged");
    const double spacing = tw_result_get_number(result, "spacing");
    fit->observations = tw_result_get_number(result, "dyads");
    TW_CHECK(method != NULL && tw_method_name(fit->method) != NULL ? TW_OK : tw_fit_damaged(err, "method"));
    TW_CHECK(converged == 0 || converged == 1 ? TW_OK : tw_fit_damaged(err, "converged"));
    TW_CHECK(spacing >= 0 && spacing <= WIDEST_SPACING ? TW_OK : tw_fit_damaged(err, "spacing"));
    TW_CHECK(fit->observations >= 0 || fit->method == TW_MOMENTS ? TW_OK : tw_fit_damaged(err, "dyads"));
    fit->converged = converged == 1;
    fit->to_targets = tw_result_get_number(result, "targets") == 1;
    fit->tapered = tw_result_get_number(result, "tapered") == 1;
    fit->spacing = (int64_t)spacing;
    fit->loglik = tw_result_get_number(result, "loglik");
    fit->loglik_mc_error = tw_result_get_number(result, "loglik_mc_error");
    return TW_OK;
}

static tw_status read_coefficients(const tw_table *table, tw_fit *fit, tw_error *err)
{
    const tw_column *roles = tw_table_find(table, "role");
    TW_CHECK(roles != NULL && roles->type == TW_TEXT ? TW_OK : tw_fit_damaged(err, "role"));
    TW_CHECK(read_column(table, "estimate", fit->count, fit->estimates, err));
    TW_CHECK(read_column(table, "mc_error", fit->count, fit->mc_errors, err));
    TW_CHECK(read_column(table, "t_ratio", fit->count, fit->t_ratios, err));
    for (size_t k = 0; k < fit->count; k++) {
        size_t role = 0;
        while (role < TW_COUNT(ROLE_NAMES) &&
               (roles->texts[k] == NULL || strcmp(roles->texts[k], ROLE_NAMES[role]) != 0)) {
            role++;
        }
        TW_CHECK(role < TW_COUNT(ROLE_NAMES) ? TW_OK : tw_fit_damaged(err, "role"));
        fit->roles[k] = (tw_role)role;
        const double estimate = fit->estimates[k];
        TW_CHECK((role == TW_ESTIMATED ? isfinite(estimate) : !isnan(estimate))
                     ? TW_OK
                     : tw_fit_damaged(err, "estimate"));
        const bool has_error = role != TW_ESTIMATED || !fit->converged || tw_fit_std_error(fit, k) > 0;
        TW_CHECK(has_error ? TW_OK : tw_fit_damaged(err, "covariance"));
    }
    return TW_OK;
}

static tw_status read_nonlinear(tw_arena *arena, const tw_column *column, tw_fit *fit, tw_error *err)
{
    TW_CHECK(column->type != TW_TEXT ? TW_OK : tw_fit_damaged(err, "nonlinear"));
    TW_CHECK(TW_NEW(arena, fit->is_nonlinear, fit->count));
    for (size_t k = 0; k < fit->count; k++) {
        fit->is_nonlinear[k] = column->numbers[k] == 1;
    }
    return TW_OK;
}

static tw_status read_convergence(tw_arena *arena, const tw_table *table, tw_fit *fit, tw_error *err)
{
    const size_t count = fit->count;
    double *cells = NULL;
    TW_CHECK(TW_NEW(arena, cells, 3 * count));
    TW_CHECK(read_column(table, "observed", count, fit->observed, err));
    TW_CHECK(read_column(table, "ess", count, cells, err));
    TW_CHECK(read_column(table, "rhat", count, cells + count, err));
    TW_CHECK(read_column(table, "geweke", count, cells + 2 * count, err));
    for (size_t k = 0; k < count; k++) {
        fit->mixing[k] = (tw_mixing){cells[k], cells[count + k], cells[2 * count + k]};
    }
    return TW_OK;
}

static tw_status read_trace(tw_arena *arena, const tw_table *table, tw_fit *fit, tw_error *err)
{
    const tw_column *step = tw_table_find(table, "step");
    if (step == NULL || step->type == TW_TEXT || table->rows == 0 || table->count <= fit->count ||
        !(step->numbers[0] >= 1 && step->numbers[0] <= WIDEST_SPACING)) {
        return tw_fit_damaged(err, "trace");
    }
    tw_draws trace = {
        .count = fit->count, .chains = 1, .draws = table->rows, .spacing = (int64_t)step->numbers[0]};
    while (trace.chains < trace.draws && step->numbers[trace.chains] == step->numbers[0]) {
        trace.chains++;
    }
    TW_CHECK(TW_NEW(arena, trace.values, trace.draws * trace.count));
    TW_CHECK(trace.draws % trace.chains == 0 ? TW_OK : tw_fit_damaged(err, "trace"));
    TW_CHECK(read_matrix(arena, table, (const char *[]){"chain", "step"}, 2, fit, trace.values, err));
    fit->trace = trace;
    return TW_OK;
}

tw_status tw_fit_read(tw_arena *arena, const tw_result *result, tw_fit *out, tw_error *err)
{
    const tw_table *coefficients = tw_result_get_table(result, "coefficients");
    const tw_table *covariance = tw_result_get_table(result, "covariance");
    const tw_table *trace = tw_result_get_table(result, "trace");
    const tw_column *names = tw_table_find(coefficients, "term");
    if (names == NULL || names->type != TW_TEXT || coefficients->rows == 0) {
        return tw_fit_damaged(err, "coefficients");
    }
    const size_t count = coefficients->rows;
    /* Before allocating its square. */
    TW_CHECK(covariance != NULL && covariance->rows == count && covariance->count > count
                 ? TW_OK
                 : tw_fit_damaged(err, "covariance"));
    tw_fit fit;
    TW_CHECK(tw_fit_new(arena, count, names->texts, &fit));
    TW_CHECK(read_values(result, &fit, err));
    for (size_t k = 0; k < count; k++) {
        TW_CHECK(fit.names[k] != NULL ? TW_OK : tw_fit_damaged(err, "term"));
    }
    TW_CHECK(read_matrix(arena, covariance, (const char *[]){"term"}, 1, &fit, fit.covariance, err));
    TW_CHECK(read_coefficients(coefficients, &fit, err));
    const tw_column *nonlinear = tw_table_find(coefficients, "nonlinear");
    TW_CHECK(nonlinear != NULL ? read_nonlinear(arena, nonlinear, &fit, err) : TW_OK);
    TW_CHECK(read_convergence(arena, tw_result_get_table(result, "convergence"), &fit, err));
    TW_CHECK(trace != NULL ? read_trace(arena, trace, &fit, err) : TW_OK);
    *out = fit;
    return TW_OK;
}
