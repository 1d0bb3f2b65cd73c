#include "base/algebra.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/cpu.h"

/* A variable with less of its variance left after those before it is their combination. */
static const double COLLINEAR = 1e-11;

/* GSL's own handler would abort the host process. It is set on loading, since many files call GSL. */
__attribute__((constructor)) static void silence_gsl(void)
{
    gsl_set_error_handler_off();
}

void tw_multiply(size_t size, const double *matrix, const double *vector, double *out)
{
    for (size_t row = 0; row < size; row++) {
        out[row] = tw_dot(size, matrix + row * size, vector);
    }
}

TW_VECTORISED void tw_multiply_rows(size_t rows, size_t size, const double *vectors, const double *matrix,
                                    double *restrict out)
{
    memset(out, 0, rows * size * sizeof *out);
    for (size_t row = 0; row < rows; row++, vectors += size, out += size) {
        for (size_t via = 0; via < size; via++) {
            for (size_t k = 0; k < size; k++) {
                out[k] += vectors[via] * matrix[via * size + k];
            }
        }
    }
}

double tw_quadratic(size_t size, const double *matrix, const double *vector)
{
    double sum = 0;
    for (size_t row = 0; row < size; row++) {
        sum += vector[row] * tw_dot(size, matrix + row * size, vector);
    }
    return sum;
}

/* Turns row `last` of a Cholesky factor into that variable's regression on the earlier ones. */
static void explain(size_t size, size_t last, const double *covariance, double *factor)
{
    double *weights = factor + last * size;
    for (size_t k = last; k-- > 0;) {
        for (size_t later = k + 1; later < last; later++) {
            weights[k] -= factor[later * size + k] * weights[later];
        }
        weights[k] /= factor[k * size + k];
    }
    for (size_t k = 0; k < last; k++) {
        const double share = weights[k] * weights[k] * covariance[k * size + k];
        factor[k] = share > 1e-8 * covariance[last * size + last] ? weights[k] : 0;
    }
}

size_t tw_invert_covariance(size_t size, const double *covariance, double *inverse)
{
    /* Factored here, since GSL does not say at which variable it fails. */
    for (size_t row = 0; row < size; row++) {
        double *factor = inverse + row * size;
        for (size_t k = 0; k < row; k++) {
            const double *earlier = inverse + k * size;
            factor[k] = (covariance[row * size + k] - tw_dot(k, factor, earlier)) / earlier[k];
        }
        const double variance = covariance[row * size + row];
        const double left = variance - tw_dot(row, factor, factor);
        if (!(left > COLLINEAR * variance) || !isfinite(left)) {
            explain(size, row, covariance, inverse);
            return row;
        }
        factor[row] = sqrt(left);
    }
    if (size > 0) {
        gsl_matrix_view view = gsl_matrix_view_array(inverse, size, size);
        gsl_linalg_cholesky_invert(&view.matrix);
    }
    return size;
}

bool tw_invert(size_t size, double *matrix, size_t *order, double *inverse)
{
    gsl_matrix_view factors = gsl_matrix_view_array(matrix, size, size);
    gsl_matrix_view out = gsl_matrix_view_array(inverse, size, size);
    gsl_permutation permutation = {.size = size, .data = order};
    int sign = 0;
    return gsl_linalg_LU_decomp(&factors.matrix, &permutation, &sign) == GSL_SUCCESS &&
           gsl_linalg_LU_invert(&factors.matrix, &permutation, &out.matrix) == GSL_SUCCESS;
}

tw_status tw_pseudo_inverse(size_t size, const double *matrix, double *inverse, size_t *rank)
{
    *rank = 0;
    if (size == 0) {
        return TW_OK;
    }
    tw_status status = TW_OK;
    tw_arena arena = {0};
    double *values = NULL;
    double *vectors = NULL;
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(size);
    TW_TRY(workspace != NULL ? TW_OK : TW_NO_MEMORY);
    TW_TRY(TW_NEW(&arena, values, size));
    TW_TRY(TW_NEW(&arena, vectors, size * size));

    memcpy(inverse, matrix, size * size * sizeof *inverse);
    gsl_matrix_view input = gsl_matrix_view_array(inverse, size, size);
    gsl_vector_view value_view = gsl_vector_view_array(values, size);
    gsl_matrix_view vector_view = gsl_matrix_view_array(vectors, size, size);
    gsl_eigen_symmv(&input.matrix, &value_view.vector, &vector_view.matrix, workspace);
    const double smallest = COLLINEAR * gsl_vector_max(&value_view.vector);
    for (size_t k = 0; k < size; k++) {
        const bool kept = values[k] > smallest && values[k] > 0;
        *rank += kept;
        for (size_t row = 0; row < size; row++) {
            vectors[row * size + k] *= kept ? 1 / sqrt(values[k]) : 0;
        }
    }
    for (size_t row = 0; row < size; row++) {
        tw_multiply(size, vectors, vectors + row * size, inverse + row * size);
    }
done:
    gsl_eigen_symmv_free(workspace);
    tw_arena_free(&arena);
    return status;
}

double tw_logistic(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

double tw_two_sided_p(double z)
{
    return erfc(fabs(z) / sqrt(2));
}

double tw_chi_square_p(double chi_square, double degrees)
{
    if (isnan(chi_square) || !(degrees > 0)) {
        return NAN;
    }
    return chi_square == INFINITY ? 0 : gsl_cdf_chisq_Q(chi_square, degrees);
}

double tw_normal_quantile(double probability)
{
    return isnan(probability) ? NAN : gsl_cdf_ugaussian_Pinv(probability);
}
