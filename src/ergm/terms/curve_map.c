#include "ergm/terms/curve_map.h"

enum { MOST_PARAMETERS = 200 };

static tw_status read_limit(tw_build *build, const char *name, size_t count, double **out)
{
    tw_value value;
    TW_CHECK(tw_arg_value(build, name, &value));
    TW_CHECK(TW_NEW(build->arena, *out, count));
    bool sound = tw_value_is_numeric(&value) && value.count > 0;
    for (size_t k = 0; sound && k < count; k++) {
        (*out)[k] = value.cells.numbers[k % value.count];
        sound = !isnan((*out)[k]);
    }
    return sound ? TW_OK : tw_refuse(build, name, "'%s' must be one or more numbers.", name);
}

/* At 0, a parameter that multiplies others would hide them, so no search starts there. */
static double starting_value(const tw_value *given, double lowest, double highest)
{
    const bool is_number = given != NULL && tw_value_is_numeric(given) && given->count == 1;
    const double value = is_number && isfinite(given->cells.numbers[0]) ? given->cells.numbers[0] : 0.5;
    return fmin(fmax(value != 0 ? value : 0.1, lowest), highest);
}

static tw_status read_parameters(tw_build *build, tw_curve_map *map)
{
    tw_value params;
    TW_CHECK(tw_arg_value(build, "params", &params));
    const bool listed = params.kind == TW_VALUE_LIST;
    map->inputs = params.count;
    map->names = listed ? params.labels : tw_value_is_text(&params) ? params.cells.texts : NULL;
    bool sound = map->names != NULL && map->inputs > 0 && map->inputs <= MOST_PARAMETERS;
    for (size_t k = 0; sound && k < map->inputs; k++) {
        sound = map->names[k] != NULL && *map->names[k] != '\0';
        for (size_t other = 0; sound && other < k; other++) {
            sound = strcmp(map->names[k], map->names[other]) != 0;
        }
    }
    if (!sound) {
        return tw_refuse(build, "params",
                         "'params' must give 1 to %d different names, as in c('a', 'b') or list(a=1, b=0.5).",
                         MOST_PARAMETERS);
    }
    TW_CHECK(read_limit(build, "minpar", map->inputs, &map->lowest));
    TW_CHECK(read_limit(build, "maxpar", map->inputs, &map->highest));
    TW_CHECK(TW_NEW(build->arena, map->start, map->inputs));
    for (size_t k = 0; k < map->inputs; k++) {
        if (!(map->lowest[k] < map->highest[k])) {
            return tw_refuse(build, "maxpar", "'maxpar' must be above 'minpar'.");
        }
        map->start[k] = starting_value(listed ? &params.items[k] : NULL, map->lowest[k], map->highest[k]);
    }
    return TW_OK;
}

tw_status tw_curve_map_read(tw_build *build, size_t outputs, tw_curve_map *out)
{
    const tw_expr *given = tw_arg_given(build, "map");
    tw_value value;
    *out = (tw_curve_map){.outputs = outputs};
    TW_CHECK(read_parameters(build, out));
    TW_CHECK(tw_arg_value(build, "cov", &out->cov));
    if (tw_expr_is(given, TW_EXPR_CALL, "function")) {
        out->function = given;
        return TW_OK;
    }
    TW_CHECK(tw_arg_value(build, "map", &value));
    if (tw_value_is_numeric(&value) && value.count == outputs) {
        out->constant = value.cells.numbers;
        return TW_OK;
    }
    const char *word = tw_value_is_text(&value) && value.count == 1 ? value.cells.texts[0] : NULL;
    if (word == NULL || *word == '\0' || strncmp(word, "rep", strlen(word)) != 0) {
        return tw_refuse(build, "map",
                         "'map' must be 'rep', a function such as function(x, n, ...) x[1] * (1:n)^x[2], or "
                         "%zu numbers: one for each coefficient of the terms inside.",
                         outputs);
    }
    return out->inputs <= outputs
               ? TW_OK
               : tw_refuse(build, "params", "There are more parameters than the %zu coefficients inside.",
                           outputs);
}

static tw_status refuse_name(tw_scope *scope, const char *name, tw_value *out)
{
    (void)out;
    return tw_fail(scope->err, TW_BAD_INPUT,
                   "The map knows only its arguments, as in function(x, n, cov), and %.80s is none of them.",
                   name);
}

static tw_status call_function(const tw_curve_map *map, const double *parameters, double *out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_scope scope = {.arena = &scratch, .err = err, .lookup = refuse_name};
    tw_value arguments[] = {{0}, {0}, map->cov};
    tw_value value;
    TW_TRY(tw_value_new(&scope, map->function, TW_REAL, map->inputs, &arguments[0]));
    TW_TRY(tw_value_new(&scope, map->function, TW_REAL, 1, &arguments[1]));
    memcpy(arguments[0].cells.numbers, parameters, map->inputs * sizeof *parameters);
    arguments[1].cells.numbers[0] = (double)map->outputs;
    TW_TRY(tw_call_function(&scope, &(tw_value){TW_VALUE_FUNCTION, .expr = map->function}, arguments,
                            TW_COUNT(arguments), &value));
    bool sound = tw_value_is_numeric(&value) && value.count == map->outputs;
    for (size_t k = 0; sound && k < map->outputs; k++) {
        out[k] = value.cells.numbers[k];
        sound = isfinite(out[k]);
    }
    if (!sound) {
        tw_error_set(err, "The map must give %zu finite numbers, and does not at", map->outputs);
        for (size_t k = 0; k < map->inputs; k++) {
            tw_error_append(err, "%s %.80s = %g", k > 0 ? "," : "", map->names[k], parameters[k]);
        }
        tw_error_append(err, ". Correct it, or limit the parameters with minpar and maxpar.");
        status = tw_point_at(map->function->span, err);
    }
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_curve_map_apply(const tw_curve_map *map, const double *parameters, double *out, tw_error *err)
{
    if (map->function != NULL) {
        return call_function(map, parameters, out, err);
    }
    for (size_t k = 0; k < map->outputs; k++) {
        out[k] = map->constant != NULL ? map->constant[k] : parameters[k % map->inputs];
    }
    return TW_OK;
}

tw_status tw_curve_map_slopes(tw_arena *arena, const tw_curve_map *map, const double *parameters, double *out,
                              tw_error *err)
{
    double *point = NULL;
    TW_CHECK(TW_NEW(arena, point, map->inputs + map->outputs));
    double *below = point + map->inputs;
    memcpy(point, parameters, map->inputs * sizeof *point);
    for (size_t k = 0; k < map->inputs; k++, out += map->outputs) {
        const double step = 1e-5 * fmax(fabs(parameters[k]), 0.01);
        const double low = fmax(parameters[k] - step, map->lowest[k]);
        const double high = fmin(parameters[k] + step, map->highest[k]);
        point[k] = low;
        TW_CHECK(tw_curve_map_apply(map, point, below, err));
        point[k] = high;
        TW_CHECK(tw_curve_map_apply(map, point, out, err));
        point[k] = parameters[k];
        for (size_t s = 0; s < map->outputs; s++) {
            out[s] = (out[s] - below[s]) / (high - low);
        }
    }
    return TW_OK;
}
