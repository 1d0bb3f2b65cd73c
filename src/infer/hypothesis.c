#include "infer/hypothesis.h"

#include <math.h>

#include "base/algebra.h"
#include "base/text.h"

/* A tested statistic with less of its variance left after the fit's own is their combination. */
static const double DETERMINED = 1e-9;
/* A larger model may fall short of a smaller one by this many Monte Carlo errors, or by rounding. */
static const double CHANCE_ERRORS = 5;
static const double ROUNDING = 1e-4;

static tw_status write_interval(const tw_fit *fit, double level, bool as_odds, tw_result *result)
{
    tw_table *table = NULL;
    double *columns[3] = {0};
    TW_CHECK(tw_result_add_table(result, as_odds ? "odds_ratios" : "intervals", fit->count, &table));
    TW_CHECK(tw_table_copy_texts(table, "term", fit->names));
    TW_CHECK(tw_table_add_numbers(table, as_odds ? "odds_ratio" : "estimate", TW_REAL, &columns[0]));
    TW_CHECK(tw_table_add_numbers(table, "lower", TW_REAL, &columns[1]));
    TW_CHECK(tw_table_add_numbers(table, "upper", TW_REAL, &columns[2]));
    const double z = tw_normal_quantile((1 + level) / 2);
    for (size_t k = 0; k < fit->count; k++) {
        const double margin = z * tw_fit_std_error(fit, k);
        const double values[] = {fit->estimates[k], fit->estimates[k] - margin, fit->estimates[k] + margin};
        for (size_t c = 0; c < TW_COUNT(values); c++) {
            columns[c][k] = !as_odds                                            ? values[c]
                            : fit->is_nonlinear != NULL && fit->is_nonlinear[k] ? NAN
                                                                                : exp(values[c]);
        }
    }
    return TW_OK;
}

tw_status tw_wald_intervals(const tw_fit *fit, double level, tw_result *result)
{
    TW_CHECK(write_interval(fit, level, false, result));
    return write_interval(fit, level, true, result);
}

tw_status tw_wald_combinations(const tw_fit *fit, const double *weights, double level, tw_table *table)
{
    double *values = NULL;
    double *errors = NULL;
    double *lower = NULL;
    double *upper = NULL;
    TW_CHECK(tw_table_add_numbers(table, "value", TW_REAL, &values));
    TW_CHECK(tw_table_add_numbers(table, "std_error", TW_REAL, &errors));
    TW_CHECK(tw_table_add_numbers(table, "lower", TW_REAL, &lower));
    TW_CHECK(tw_table_add_numbers(table, "upper", TW_REAL, &upper));
    const double z = tw_normal_quantile((1 + level) / 2);
    for (size_t row = 0; row < table->rows; row++, weights += fit->count) {
        const double variance = tw_quadratic(fit->count, fit->covariance, weights);
        values[row] = tw_dot(fit->count, weights, fit->estimates);
        errors[row] = variance > 0 ? sqrt(variance) : NAN;
        lower[row] = values[row] - z * errors[row];
        upper[row] = values[row] + z * errors[row];
    }
    return TW_OK;
}

tw_status tw_test_table_add(tw_result *result, const char *name, size_t rows, tw_test_table *out)
{
    TW_CHECK(tw_result_add_table(result, name, rows, &out->table));
    TW_CHECK(tw_table_add_texts(out->table, "term", &out->terms));
    TW_CHECK(tw_table_add_numbers(out->table, "chi2", TW_REAL, &out->chi2));
    TW_CHECK(tw_table_add_numbers(out->table, "df", TW_INTEGER, &out->df));
    TW_CHECK(tw_table_add_numbers(out->table, "p", TW_REAL, &out->p));
    TW_CHECK(tw_table_add_numbers(out->table, "mc_error", TW_REAL, &out->mc_errors));
    out->terms[rows - 1] = "joint";
    return TW_OK;
}

void tw_test_table_set(const tw_test_table *tests, size_t row, double chi2, size_t df, double mc_error)
{
    tests->chi2[row] = chi2;
    tests->df[row] = (double)df;
    tests->p[row] = tw_chi_square_p(chi2, (double)df);
    tests->mc_errors[row] = mc_error;
}

/* Inverts the block of a covariance matrix that has those rows and columns. */
static tw_status invert_block(tw_arena *arena, size_t size, const double *matrix, const size_t *rows,
                              size_t count, const char *const *names, double **inverse, tw_error *err)
{
    double *block = NULL;
    TW_CHECK(TW_NEW(arena, block, count * count));
    TW_CHECK(TW_NEW(arena, *inverse, count * count));
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            block[a * count + b] = matrix[rows[a] * size + rows[b]];
        }
    }
    const size_t singular = tw_invert_covariance(count, block, *inverse);
    if (singular < count) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "Under this fit '%s' does not vary apart from the terms before it, so no test can be made.",
            names[rows[singular]]);
    }
    return TW_OK;
}

tw_status tw_wald_test(const tw_fit *fit, const size_t *rows, size_t count, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    double *inverse = NULL;
    double *estimates = NULL;
    tw_test_table tests = {0};
    TW_TRY(invert_block(&arena, fit->count, fit->covariance, rows, count, fit->names, &inverse, err));
    TW_TRY(TW_NEW(&arena, estimates, count));
    TW_TRY(tw_test_table_add(result, "tests", count + 1, &tests));
    for (size_t k = 0; k < count; k++) {
        estimates[k] = fit->estimates[rows[k]];
        const double z = estimates[k] / tw_fit_std_error(fit, rows[k]);
        tw_test_table_set(&tests, k, z * z, 1, NAN);
        TW_TRY(tw_printf(&result->arena, &tests.terms[k], "%s", fit->names[rows[k]]));
    }
    tw_test_table_set(&tests, count, tw_quadratic(count, inverse, estimates), count, NAN);
done:
    tw_arena_free(&arena);
    return status;
}

/* False if the larger model has the lower likelihood, beyond chance. */
static bool set_ratio(const tw_test_table *tests, size_t row, const tw_fit *smaller, const tw_fit *larger)
{
    const double chi2 = 2 * (larger->loglik - smaller->loglik);
    const double mc_error = 2 * hypot(fmax(smaller->loglik_mc_error, 0), fmax(larger->loglik_mc_error, 0));
    tw_test_table_set(tests, row, fmax(chi2, 0), tw_fit_parameters(larger) - tw_fit_parameters(smaller),
                      mc_error);
    return chi2 >= -CHANCE_ERRORS * mc_error - ROUNDING;
}

tw_status tw_likelihood_ratio_test(const tw_fit *fits, const char *const *labels, size_t count,
                                   tw_result *result, tw_error *err)
{
    const size_t steps = count > 2 ? count - 1 : 0;
    tw_test_table tests = {0};
    TW_CHECK(tw_test_table_add(result, "tests", steps + 1, &tests));
    for (size_t k = 0; k + 1 < count; k++) {
        if (!set_ratio(&tests, k, &fits[k], &fits[k + 1])) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s has more coefficients than %s but a lower log-likelihood, so they are not nested. "
                "Compare them by AIC or BIC.",
                labels[k + 1], labels[k]);
        }
        if (k < steps) {
            TW_CHECK(tw_printf(&result->arena, &tests.terms[k], "%s against %s", labels[k + 1], labels[k]));
        }
    }
    (void)set_ratio(&tests, steps, &fits[0], &fits[count - 1]);
    return TW_OK;
}

tw_status tw_simulate_score_moments(tw_arena *arena, const tw_replicator *replicator, size_t draws,
                                    tw_run *run, tw_score_moments *out, tw_error *err)
{
    const size_t count = replicator->monitor.count;
    tw_replicates *replicates = NULL;
    double *deviations = NULL;
    double *covariance = NULL;
    TW_CHECK(TW_NEW(arena, replicates, 1));
    TW_CHECK(TW_NEW(arena, deviations, count));
    TW_CHECK(TW_NEW(arena, covariance, count * count));
    TW_CHECK(tw_replicate(arena, replicator, draws, NULL, NULL, run, replicates, err));
    TW_CHECK(tw_draws_moments(&replicates->draws, deviations, covariance));
    for (size_t k = 0; k < count; k++) {
        deviations[k] -= replicates->observed[k];
    }
    *out = (tw_score_moments){count,      replicator->monitor.names, deviations,
                              covariance, &replicates->draws,        NULL};
    if (replicates->imputed.draws == 0) {
        return TW_OK;
    }
    double *unknown = NULL;
    out->imputed = &replicates->imputed;
    TW_CHECK(TW_NEW(arena, unknown, count * count));
    TW_CHECK(tw_draws_moments(out->imputed, NULL, unknown));
    for (size_t cell = 0; cell < count * count; cell++) {
        covariance[cell] -= unknown[cell];
    }
    return TW_OK;
}

/* What is left of the tested statistics after their regression on the estimated ones, each scaled to variance
 * 1, or to 0 if nothing is left. */
typedef struct {
    size_t count;
    double *weights; /* of all the statistics, in each residual */
    double *means;   /* expected less observed */
    double *correlations;
} residuals;

static tw_status regress(tw_arena *arena, const tw_fit *fit, const tw_score_moments *moments, double *weights,
                         tw_error *err)
{
    const size_t size = moments->count;
    size_t *estimated = NULL;
    size_t count = 0;
    double *inverse = NULL;
    TW_CHECK(TW_NEW(arena, estimated, fit->count));
    for (size_t k = 0; k < fit->count; k++) {
        if (fit->roles[k] == TW_ESTIMATED) {
            estimated[count++] = k;
        }
    }
    TW_CHECK(invert_block(arena, size, moments->covariance, estimated, count, moments->names, &inverse, err));
    for (size_t tested = fit->count; tested < size; tested++, weights += size) {
        weights[tested] = 1;
        for (size_t a = 0; a < count; a++) {
            for (size_t b = 0; b < count; b++) {
                weights[estimated[a]] -=
                    inverse[a * count + b] * moments->covariance[tested * size + estimated[b]];
            }
        }
    }
    return TW_OK;
}

static tw_status find_residuals(tw_arena *arena, const tw_fit *fit, const tw_score_moments *moments,
                                residuals *out, tw_error *err)
{
    const size_t size = moments->count;
    const size_t count = size - fit->count;
    double *product = NULL;
    out->count = count;
    TW_CHECK(TW_NEW(arena, product, size));
    TW_CHECK(TW_NEW(arena, out->weights, count * size));
    TW_CHECK(TW_NEW(arena, out->means, count));
    TW_CHECK(TW_NEW(arena, out->correlations, count * count));
    TW_CHECK(regress(arena, fit, moments, out->weights, err));
    for (size_t a = 0; a < count; a++) {
        double *weights = out->weights + a * size;
        const double whole = moments->covariance[(fit->count + a) * (size + 1)];
        const double left = tw_quadratic(size, moments->covariance, weights);
        const double scale = left > DETERMINED * whole && whole > 0 ? 1 / sqrt(left) : 0;
        for (size_t k = 0; k < size; k++) {
            weights[k] *= scale;
        }
        out->means[a] = tw_dot(size, weights, moments->deviations);
        tw_multiply(size, moments->covariance, weights, product);
        for (size_t b = 0; b <= a; b++) {
            out->correlations[a * count + b] = tw_dot(size, out->weights + b * size, product);
            out->correlations[b * count + a] = out->correlations[a * count + b];
        }
    }
    return TW_OK;
}

/* By the delta method. Along `direction` the statistics have mean and variance chi2, and a draw that lies u
 * from their mean moves chi2 by 2u through the mean and by -u^2 through the variance. */
static tw_status score_error(const tw_draws *draws, const double *direction, size_t df, double *out)
{
    *out = 0;
    if (draws == NULL) {
        return TW_OK;
    }
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_draws influence = {
        .count = 1, .chains = draws->chains, .draws = draws->draws, .spacing = draws->spacing};
    double mean = 0;
    double variance = 0;
    tw_mixing mixing = {0};
    TW_TRY(TW_NEW(&arena, influence.values, draws->draws));
    for (size_t d = 0; d < draws->draws; d++) {
        influence.values[d] = tw_dot(draws->count, direction, draws->values + d * draws->count);
    }
    TW_TRY(tw_draws_moments(&influence, &mean, NULL));
    for (size_t d = 0; d < draws->draws; d++) {
        const double u = influence.values[d] - mean;
        influence.values[d] = u * (2 - u);
    }
    TW_TRY(tw_draws_moments(&influence, NULL, &variance));
    TW_TRY(tw_draws_mixing(&influence, &mixing));
    const double effective = fmin(mixing.ess, (double)draws->draws);
    /* The second term is all that is left where chi2 is near 0. */
    *out = sqrt(variance / effective + 2 * (double)df / (effective * effective));
done:
    tw_arena_free(&arena);
    return status;
}

/* Tests the residuals' sum with those shares, which solve their correlations for their means. */
static tw_status set_score(tw_arena *arena, const tw_test_table *tests, size_t row,
                           const tw_score_moments *moments, const residuals *left, size_t first, size_t count,
                           const double *shares, size_t df)
{
    double *direction = NULL;
    double mc_error = 0;
    double imputed_error = 0;
    TW_CHECK(TW_NEW(arena, direction, moments->count));
    for (size_t a = 0; a < count; a++) {
        for (size_t k = 0; k < moments->count; k++) {
            direction[k] += shares[a] * left->weights[(first + a) * moments->count + k];
        }
    }
    TW_CHECK(score_error(moments->draws, direction, df, &mc_error));
    TW_CHECK(score_error(moments->imputed, direction, df, &imputed_error));
    tw_test_table_set(tests, row, tw_dot(count, shares, left->means + first), df,
                      hypot(mc_error, imputed_error));
    return TW_OK;
}

static const char *why_untestable(const tw_score_moments *moments, size_t k)
{
    if (moments->covariance[k * (moments->count + 1)] > 0) {
        return "under the fit it is a combination of the statistics that are already in the model";
    }
    if (fabs(moments->deviations[k]) < DETERMINED) {
        return "under the fit it never differs from its observed value";
    }
    return "it is the same in every simulated network, though the observed value is different, which itself "
           "speaks "
           "against the model";
}

tw_status tw_score_test(const tw_fit *fit, const tw_score_moments *moments, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    residuals left = {0};
    tw_test_table tests = {0};
    double *inverse = NULL;
    double *shares = NULL;
    double *one_sided = NULL;
    size_t rank = 0;
    TW_TRY(find_residuals(&arena, fit, moments, &left, err));
    TW_TRY(TW_NEW(&arena, inverse, left.count * left.count));
    TW_TRY(TW_NEW(&arena, shares, left.count));
    TW_TRY(tw_pseudo_inverse(left.count, left.correlations, inverse, &rank));
    if (rank == 0) {
        TW_TRY(tw_fail(err, TW_BAD_INPUT, "'%s' cannot be tested: %s.", moments->names[fit->count],
                       why_untestable(moments, fit->count)));
    }
    TW_TRY(tw_test_table_add(result, "tests", left.count + 1, &tests));
    TW_TRY(tw_table_add_numbers(tests.table, "one_sided", TW_REAL, &one_sided));
    for (size_t a = 0; a < left.count; a++) {
        const size_t k = fit->count + a;
        TW_TRY(tw_printf(&result->arena, &tests.terms[a], "%s", moments->names[k]));
        if (left.correlations[a * (left.count + 1)] > 0) {
            TW_TRY(set_score(&arena, &tests, a, moments, &left, a, 1, &left.means[a], 1));
            one_sided[a] = -left.means[a];
        } else {
            TW_TRY(tw_result_add_note(result, "'%s' is left out: %s.", moments->names[k],
                                      why_untestable(moments, k)));
        }
    }
    tw_multiply(left.count, inverse, left.means, shares);
    TW_TRY(set_score(&arena, &tests, left.count, moments, &left, 0, left.count, shares, rank));
done:
    tw_arena_free(&arena);
    return status;
}
