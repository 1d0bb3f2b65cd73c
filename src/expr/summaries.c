/* Functions of all the numbers of a vector: summaries, and transformations that depend on them. */
#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "base/algebra.h"
#include "expr/builtin.h"

typedef struct {
    double *items;
    size_t count;
} sample;

static double sum_of(sample x)
{
    double sum = 0;
    for (size_t k = 0; k < x.count; k++) {
        sum += x.items[k];
    }
    return sum;
}

static double mean_of(sample x)
{
    return sum_of(x) / (double)x.count;
}

static double variance_of(sample x)
{
    const double mean = mean_of(x);
    double squares = 0;
    for (size_t k = 0; k < x.count; k++) {
        squares += (x.items[k] - mean) * (x.items[k] - mean);
    }
    return x.count > 1 ? squares / (double)(x.count - 1) : NAN;
}

/* These two take sorted numbers. The first is R's default, type 7 of Hyndman and Fan (1996). */
static double quantile_of(sample x, double share)
{
    if (x.count == 0) {
        return NAN;
    }
    const double position = 1 + (double)(x.count - 1) * share;
    const double low = x.items[(size_t)floor(position) - 1];
    const double high = x.items[(size_t)ceil(position) - 1];
    const double beyond = position - floor(position);
    return high != low ? (1 - beyond) * low + beyond * high : low;
}

static double median_of(sample x)
{
    return x.count > 0 ? (x.items[(x.count - 1) / 2] + x.items[x.count / 2]) / 2 : NAN;
}

/* Copies the numbers of the parts that are not missing, and says whether any were. */
static tw_status gather(tw_invocation *call, const tw_value *parts, size_t count, sample *out, bool *missing)
{
    size_t total = 0;
    tw_value room = {0};
    for (size_t p = 0; p < count; p++) {
        TW_CHECK(tw_value_need_numbers(call->scope, &parts[p]));
        total += parts[p].count;
    }
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, total, &room));
    *out = (sample){room.cells.numbers, 0};
    for (size_t p = 0; p < count; p++) {
        for (size_t k = 0; k < parts[p].count; k++) {
            out->items[out->count] = parts[p].cells.numbers[k];
            out->count += !isnan(parts[p].cells.numbers[k]);
        }
    }
    *missing = out->count < total;
    return TW_OK;
}

enum { SUM, MEAN, DEVIATION, VARIANCE, PRODUCT, LEAST, MOST, RANGE, ANY, ALL, MEDIAN, SPREAD };

static double summary_of(int variant, sample x)
{
    double result = variant == PRODUCT || variant == ALL ? 1 : variant == ANY ? 0 : NAN;
    switch (variant) {
    case SUM:
        return sum_of(x);
    case MEAN:
        return mean_of(x);
    case DEVIATION:
        return sqrt(variance_of(x));
    case VARIANCE:
        return variance_of(x);
    case MEDIAN:
    case SPREAD:
        gsl_sort(x.items, 1, x.count);
        return variant == MEDIAN ? median_of(x) : quantile_of(x, 0.75) - quantile_of(x, 0.25);
    default:
        for (size_t k = 0; k < x.count; k++) {
            const double item = variant == ANY || variant == ALL ? x.items[k] != 0 : x.items[k];
            result = variant == PRODUCT                  ? result * item
                     : variant == MOST || variant == ANY ? fmax(result, item)
                                                         : fmin(result, item);
        }
        return result;
    }
}

static tw_status summarise(tw_invocation *call, tw_value *out)
{
    const bool variadic = call->function->variadic;
    const int variant = call->function->variant;
    const bool logical = variant == ANY || variant == ALL;
    bool skip_missing = false;
    bool missing = false;
    sample x = {0};
    TW_CHECK(variant == VARIANCE ? tw_call_need_column(call) : TW_OK);
    TW_CHECK(tw_call_flag(call, variadic ? 0 : 1, &skip_missing));
    const tw_value *second = &call->named[1];
    if (variant == MEAN && second->expr != NULL && !tw_value_is_logical(second)) {
        return tw_fail_at(second->expr->span, call->scope->err,
                          "Trimmed means are not supported. To skip missing values, write na.rm=TRUE.");
    }
    TW_CHECK(gather(call, variadic ? call->rest : call->named, variadic ? call->count : 1, &x, &missing));
    TW_CHECK(
        tw_value_new(call->scope, call->expr, logical ? TW_LOGICAL : TW_REAL, variant == RANGE ? 2 : 1, out));
    for (size_t k = 0; k < out->count; k++) {
        const double found = summary_of(k == 0 ? variant : MOST, x);
        const bool decided = logical && found == (variant == ANY);
        out->cells.numbers[k] = missing && !skip_missing && !decided ? NAN : found;
    }
    return TW_OK;
}

static tw_status quantiles(tw_invocation *call, tw_value *out)
{
    tw_value shares = call->named[1];
    bool skip_missing = false;
    bool missing = false;
    sample x = {0};
    TW_CHECK(shares.expr == NULL ? tw_value_sequence(call->scope, call->expr, 0, 1, 0.25, &shares)
                                 : tw_value_need_numbers(call->scope, &shares));
    TW_CHECK(tw_call_flag(call, 2, &skip_missing));
    TW_CHECK(gather(call, call->named, 1, &x, &missing));
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, shares.count, out));
    gsl_sort(x.items, 1, x.count);
    for (size_t k = 0; k < out->count; k++) {
        const double share = shares.cells.numbers[k];
        if (!(share > -1e-14 && share < 1 + 1e-14)) {
            return tw_fail_at(shares.expr->span, call->scope->err, "These must be from 0 to 1.");
        }
        out->cells.numbers[k] = missing && !skip_missing ? NAN : quantile_of(x, fmin(fmax(share, 0), 1));
    }
    return TW_OK;
}

/* A number stands for itself, TRUE for `computed` and FALSE for `none`. */
static tw_status read_adjustment(const tw_invocation *call, size_t parameter, double computed, double none,
                                 double *out)
{
    TW_CHECK(tw_call_number(call, parameter, out));
    if (call->named[parameter].expr == NULL || tw_value_is_logical(&call->named[parameter])) {
        *out = *out != 0 ? computed : none;
    }
    return TW_OK;
}

static tw_status standardise(tw_invocation *call, tw_value *out)
{
    bool missing = false;
    sample x = {0};
    double centre = 1;
    double scale = 1;
    double squares = 0;
    if (call->named[0].rows != 0) {
        return tw_fail_at(call->expr->span, call->scope->err, "Scale one column at a time.");
    }
    TW_CHECK(gather(call, call->named, 1, &x, &missing));
    TW_CHECK(tw_value_new_like(call->scope, call->expr, TW_REAL, call->named, 1, out));
    TW_CHECK(read_adjustment(call, 1, mean_of(x), 0, &centre));
    for (size_t k = 0; k < x.count; k++) {
        squares += (x.items[k] - centre) * (x.items[k] - centre);
    }
    TW_CHECK(read_adjustment(call, 2, x.count > 1 ? sqrt(squares / (double)(x.count - 1)) : NAN, 1, &scale));
    for (size_t k = 0; k < out->count; k++) {
        out->cells.numbers[k] = (call->named[0].cells.numbers[k] - centre) / scale;
    }
    return TW_OK;
}

enum { DIFFERENCES, RUNNING_SUMS };

static tw_status run_along(tw_invocation *call, tw_value *out)
{
    const tw_value *x = &call->named[0];
    const bool differences = call->function->variant == DIFFERENCES;
    double total = 0;
    TW_CHECK(differences ? tw_call_need_column(call) : TW_OK);
    TW_CHECK(tw_value_need_numbers(call->scope, x));
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, x->count - (differences && x->count > 0), out));
    for (size_t k = 0; k < out->count; k++) {
        total += x->cells.numbers[k];
        out->cells.numbers[k] = differences ? x->cells.numbers[k + 1] - x->cells.numbers[k] : total;
    }
    return TW_OK;
}

/* Makes a column orthogonal to a constant and to the `before` columns before it, and of length 1. Twice, for
 * the sake of rounding. */
static void orthonormalise(double *column, size_t rows, size_t before)
{
    for (int pass = 0; pass < 2; pass++) {
        const double mean = mean_of((sample){column, rows});
        for (size_t k = 0; k < rows; k++) {
            column[k] -= mean;
        }
        for (const double *other = column - before * rows; other < column; other += rows) {
            const double shared = tw_dot(rows, column, other);
            for (size_t k = 0; k < rows; k++) {
                column[k] -= shared * other[k];
            }
        }
    }
    const double length = sqrt(tw_dot(rows, column, column));
    for (size_t k = 0; k < rows; k++) {
        column[k] /= length;
    }
}

static tw_status polynomials(tw_invocation *call, tw_value *out)
{
    enum { HIGHEST_DEGREE = 25 };
    const tw_value *x = &call->named[0];
    size_t degree = 1;
    bool raw = false;
    tw_levels distinct = {0};
    TW_CHECK(tw_value_need_numbers(call->scope, x));
    TW_CHECK(tw_call_count(call, 1, 1, &degree));
    TW_CHECK(tw_call_flag(call, 2, &raw));
    TW_CHECK(tw_value_levels(call->scope, x, &distinct));
    if (x->rows > 0 || degree > HIGHEST_DEGREE || (!raw && degree >= distinct.count)) {
        return tw_fail_at(call->expr->span, call->scope->err,
                          "poly takes one column, and a degree of at most %d that is less than its number of "
                          "distinct values, here %zu.",
                          HIGHEST_DEGREE, distinct.count);
    }
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, x->count * degree, out));
    out->rows = x->count;
    for (size_t d = 0; d < degree; d++) {
        double *column = out->cells.numbers + d * x->count;
        for (size_t k = 0; k < x->count; k++) {
            column[k] = d == 0 ? x->cells.numbers[k] : out->cells.numbers[k] * (column - x->count)[k];
        }
        if (!raw) {
            orthonormalise(column, x->count, d);
        }
    }
    return TW_OK;
}

const tw_builtin tw_summary_functions[] = {
    {"min", summarise, {"na.rm"}, .variadic = true, .variant = LEAST},
    {"max", summarise, {"na.rm"}, .variadic = true, .variant = MOST},
    {"range", summarise, {"na.rm"}, .variadic = true, .variant = RANGE},
    {"sum", summarise, {"na.rm"}, .variadic = true, .variant = SUM},
    {"prod", summarise, {"na.rm"}, .variadic = true, .variant = PRODUCT},
    {"any", summarise, {"na.rm"}, .variadic = true, .variant = ANY},
    {"all", summarise, {"na.rm"}, .variadic = true, .variant = ALL},
    {"mean", summarise, {"x", "na.rm"}, 1, .variant = MEAN},
    {"sd", summarise, {"x", "na.rm"}, 1, .variant = DEVIATION},
    {"var", summarise, {"x", "na.rm"}, 1, .variant = VARIANCE},
    {"median", summarise, {"x", "na.rm"}, 1, .variant = MEDIAN},
    {"IQR", summarise, {"x", "na.rm"}, 1, .variant = SPREAD},
    {"quantile", quantiles, {"x", "probs", "na.rm"}, .required = 1},
    {"scale", standardise, {"x", "center", "scale"}, .required = 1},
    {"poly", polynomials, {"x", "degree", "raw"}, .required = 1},
    {"diff", run_along, {"x"}, 1, .variant = DIFFERENCES},
    {"cumsum", run_along, {"x"}, 1, .variant = RUNNING_SUMS},
    {0},
};
