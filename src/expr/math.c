/* Functions of numbers, place by place. */
#include <math.h>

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

static double round_to_significant(double x, double digits)
{
    return x != 0 && isfinite(x) ? round_to(x, fmax(digits, 1) - 1 - floor(log10(fabs(x)))) : x;
}

static double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

static double logit(double p)
{
    return log(p / (1 - p));
}

static double only_one(double x, double y)
{
    return isnan(x) || isnan(y) ? NAN : (double)((x != 0) != (y != 0));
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

/* pmin and pmax. */
static tw_status fold(tw_invocation *call, tw_value *out)
{
    bool skip_missing = false;
    TW_CHECK(tw_call_flag(call, 0, &skip_missing));
    double (*const of_known)(double, double) = call->function->binary == smaller ? fmin : fmax;
    TW_CHECK(tw_value_need_numbers(call->scope, &call->rest[0]));
    *out = call->rest[0];
    for (size_t p = 1; p < call->count; p++) {
        TW_CHECK(tw_value_combine(call->scope, call->expr, skip_missing ? of_known : call->function->binary,
                                  (tw_value[]){*out, call->rest[p]}, out));
    }
    return TW_OK;
}

static tw_status differ_in_truth(tw_invocation *call, tw_value *out)
{
    TW_CHECK(map(call, out));
    out->cells.type = TW_LOGICAL;
    return TW_OK;
}

const tw_builtin tw_math_functions[] = {
    {"abs", map, {"x"}, 1, .unary = fabs},
    {"sign", map, {"x"}, 1, .unary = sign},
    {"sqrt", map, {"x"}, 1, .unary = sqrt},
    {"exp", map, {"x"}, 1, .unary = exp},
    {"expm1", map, {"x"}, 1, .unary = expm1},
    {"log2", map, {"x"}, 1, .unary = log2},
    {"log10", map, {"x"}, 1, .unary = log10},
    {"log1p", map, {"x"}, 1, .unary = log1p},
    {"floor", map, {"x"}, 1, .unary = floor},
    {"ceiling", map, {"x"}, 1, .unary = ceil},
    {"trunc", map, {"x"}, 1, .unary = trunc},
    {"sin", map, {"x"}, 1, .unary = sin},
    {"cos", map, {"x"}, 1, .unary = cos},
    {"tan", map, {"x"}, 1, .unary = tan},
    {"atan", map, {"x"}, 1, .unary = atan},
    {"tanh", map, {"x"}, 1, .unary = tanh},
    {"asinh", map, {"x"}, 1, .unary = asinh},
    {"plogis", map, {"q"}, 1, .unary = logistic},
    {"qlogis", map, {"p"}, 1, .unary = logit},
    {"log", map, {"x", "base"}, 1, .unary = log, .binary = log_in_base},
    {"round", map, {"x", "digits"}, 1, .unary = nearbyint, .binary = round_to},
    {"signif", map, {"x", "digits"}, 2, .binary = round_to_significant},
    {"xor", differ_in_truth, {"x", "y"}, 2, .binary = only_one},
    {"pmin", fold, {"na.rm"}, 1, .variadic = true, .binary = smaller},
    {"pmax", fold, {"na.rm"}, 1, .variadic = true, .binary = larger},
    {0},
};
