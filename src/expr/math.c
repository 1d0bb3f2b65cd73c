/* Functions of numbers: place by place, and summaries. */
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/builtin.h"

static double sign(double x)
{
    return isnan(x) ? x : (x > 0) - (x < 0);
}

static double log_in_base(double x, double base)
{
    return base == 10 ? log10(x) : base == 2 ? log2(x) : log(x) / log(base);
}

/* Halves go to the even digit, as in R. */
static double round_to(double x, double digits)
{
    const double scale = pow(10, digits);
    return isfinite(x * scale) ? nearbyint(x * scale) / scale : x;
}

static double smaller(double x, double y)
{
    return isnan(x) || x < y ? x : y;
}

static double larger(double x, double y)
{
    return isnan(x) || x > y ? x : y;
}

/* The binary form if a second argument is given, else the unary. */
static tw_status map(tw_invocation *call, tw_value *out)
{
    if (call->named[1].expr != NULL) {
        return tw_value_combine(call->scope, call->expr, call->function->binary, call->named, out);
    }
    TW_CHECK(tw_value_need_numbers(call->scope, &call->named[0]));
    TW_CHECK(tw_value_new_like(call->scope, call->expr, TW_REAL, call->named, 1, out));
    for (size_t k = 0; k < out->count; k++) {
        out->cells.numbers[k] = call->function->unary(call->named[0].cells.numbers[k]);
    }
    return TW_OK;
}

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

static double deviation_of(sample x)
{
    const double mean = mean_of(x);
    double squares = 0;
    for (size_t k = 0; k < x.count; k++) {
        squares += (x.items[k] - mean) * (x.items[k] - mean);
    }
    return x.count > 1 ? sqrt(squares / (double)(x.count - 1)) : NAN;
}

static double median_of(sample x)
{
    gsl_sort(x.items, 1, x.count);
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

static double summary_of(const tw_builtin *function, sample x)
{
    static const struct {
        const char *name;
        double (*of)(sample);
    } summaries[] = {{"sum", sum_of}, {"mean", mean_of}, {"sd", deviation_of}, {"median", median_of}};
    for (size_t k = 0; k < TW_COUNT(summaries); k++) {
        if (strcmp(summaries[k].name, function->name) == 0) {
            return summaries[k].of(x);
        }
    }
    double extreme = x.count > 0 ? x.items[0] : NAN;
    for (size_t k = 1; k < x.count; k++) {
        extreme = function->binary(extreme, x.items[k]);
    }
    return extreme;
}

static tw_status summarise(tw_invocation *call, tw_value *out)
{
    const bool variadic = call->function->variadic;
    const tw_value *option = &call->named[variadic ? 0 : 1];
    double skip_missing = 0;
    bool missing = false;
    sample x = {0};
    TW_CHECK(option->expr != NULL ? tw_value_need_number(call->scope, option, &skip_missing) : TW_OK);
    TW_CHECK(gather(call, variadic ? call->rest : call->named, variadic ? call->count : 1, &x, &missing));
    TW_CHECK(tw_value_new(call->scope, call->expr, TW_REAL, 1, out));
    out->cells.numbers[0] = missing && skip_missing == 0 ? NAN : summary_of(call->function, x);
    return TW_OK;
}

static tw_status standardise(tw_invocation *call, tw_value *out)
{
    bool missing = false;
    sample x = {0};
    if (call->named[0].rows != 0) {
        return tw_fail_at(call->expr->span, call->scope->err, "Scale one column at a time.");
    }
    TW_CHECK(gather(call, call->named, 1, &x, &missing));
    TW_CHECK(tw_value_new_like(call->scope, call->expr, TW_REAL, call->named, 1, out));
    const double mean = mean_of(x);
    const double deviation = deviation_of(x);
    for (size_t k = 0; k < out->count; k++) {
        out->cells.numbers[k] = (call->named[0].cells.numbers[k] - mean) / deviation;
    }
    return TW_OK;
}

const tw_builtin tw_math_functions[] = {
    {"abs", map, {"x"}, 1, .unary = fabs},
    {"sign", map, {"x"}, 1, .unary = sign},
    {"sqrt", map, {"x"}, 1, .unary = sqrt},
    {"exp", map, {"x"}, 1, .unary = exp},
    {"log", map, {"x", "base"}, 1, .unary = log, .binary = log_in_base},
    {"log2", map, {"x"}, 1, .unary = log2},
    {"log10", map, {"x"}, 1, .unary = log10},
    {"log1p", map, {"x"}, 1, .unary = log1p},
    {"floor", map, {"x"}, 1, .unary = floor},
    {"ceiling", map, {"x"}, 1, .unary = ceil},
    {"trunc", map, {"x"}, 1, .unary = trunc},
    {"round", map, {"x", "digits"}, 1, .unary = nearbyint, .binary = round_to},
    {"pmin", map, {"x", "y"}, 2, .binary = smaller},
    {"pmax", map, {"x", "y"}, 2, .binary = larger},
    {"min", summarise, {"na.rm"}, .variadic = true, .binary = smaller},
    {"max", summarise, {"na.rm"}, .variadic = true, .binary = larger},
    {"sum", summarise, {"na.rm"}, .variadic = true},
    {"mean", summarise, {"x", "na.rm"}, .required = 1},
    {"sd", summarise, {"x", "na.rm"}, .required = 1},
    {"median", summarise, {"x", "na.rm"}, .required = 1},
    {"scale", standardise, {"x"}, .required = 1},
    {0},
};
