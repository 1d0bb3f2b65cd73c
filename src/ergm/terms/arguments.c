/* Reads a term's plain arguments: flags, numbers and choices. */
#include <strings.h>

#include "ergm/terms/build.h"

/* The type's count of arguments if it has no such one. */
static size_t place_of(const tw_build *build, const char *name)
{
    const size_t count = tw_term_type_argument_count(build->type);
    size_t place = name != NULL ? 0 : count;
    while (place < count && strcmp(build->type->args[place].name, name) != 0) {
        place++;
    }
    return place;
}

const tw_expr *tw_arg_given(const tw_build *build, const char *name)
{
    const size_t place = place_of(build, name);
    const tw_expr *given = place < TW_MOST_ARGUMENTS ? build->given[place] : NULL;
    return given == NULL || tw_expr_is(given, TW_EXPR_NAME, "NULL") ? NULL : given;
}

tw_status tw_arg_expr(tw_build *build, const char *name, const tw_expr **out)
{
    const size_t place = place_of(build, name);
    const bool known = place < tw_term_type_argument_count(build->type);
    if (known && build->given[place] != NULL) {
        *out = build->given[place];
        return TW_OK;
    }
    return tw_expr_parse(build->arena, known ? build->type->args[place].initial : "NULL", out, build->err);
}

tw_status tw_arg_value(tw_build *build, const char *name, tw_value *out)
{
    const tw_expr *expr = NULL;
    TW_CHECK(tw_arg_expr(build, name, &expr));
    return tw_evaluate(build->scope, expr, out);
}

tw_status tw_arg_flag(tw_build *build, const char *name, bool *out)
{
    tw_value value = {0};
    TW_CHECK(tw_arg_value(build, name, &value));
    *out = false;
    if (value.kind == TW_VALUE_NULL) {
        return TW_OK;
    }
    if (!tw_value_is_logical(&value) || value.count != 1 || isnan(value.cells.numbers[0])) {
        return tw_refuse(build, name, "'%s' must be TRUE or FALSE.", name);
    }
    *out = value.cells.numbers[0] != 0;
    return TW_OK;
}

static const char *bounds_text(tw_build *build, double least, double most)
{
    if (most < INT32_MAX) {
        return tw_words(build, " from %s to %s", tw_number_name(least).text, tw_number_name(most).text);
    }
    return isfinite(least) ? tw_words(build, " of at least %s", tw_number_name(least).text) : "";
}

tw_status tw_arg_number(tw_build *build, const char *name, double least, double most, double *out)
{
    tw_value value = {0};
    TW_CHECK(tw_arg_value(build, name, &value));
    const bool single = tw_value_is_numeric(&value) && !tw_value_is_logical(&value) && value.count == 1;
    *out = single ? value.cells.numbers[0] : NAN;
    const size_t place = place_of(build, name);
    if (value.kind == TW_VALUE_NULL && build->type->args[place].initial != NULL &&
        strcmp(build->type->args[place].initial, "NULL") == 0) {
        return TW_OK;
    }
    if (!isfinite(*out) || *out < least || *out > most) {
        return tw_refuse(build, name, "'%s' must be one number%s.", name, bounds_text(build, least, most));
    }
    return TW_OK;
}

tw_status tw_arg_choice(tw_build *build, const char *name, const char *const *choices, int *out)
{
    tw_value value = {0};
    TW_CHECK(tw_arg_value(build, name, &value));
    const char *typed = tw_value_is_text(&value) && value.count == 1 ? value.cells.texts[0] : NULL;
    const char *listed = "";
    int found = 0;
    for (int c = 0; choices[c] != NULL; c++) {
        if (typed != NULL && strncasecmp(choices[c], typed, strlen(typed)) == 0) {
            *out = c;
            found++;
        }
        listed = tw_words(build, "%s%s'%s'", listed,
                          c == 0                   ? ""
                          : choices[c + 1] != NULL ? ", "
                                                   : " or ",
                          choices[c]);
    }
    return found == 1 ? TW_OK : tw_refuse(build, name, "'%s' must be %s.", name, listed);
}

tw_status tw_arg_counts(tw_build *build, const char *name, double least, double most, tw_counts *out)
{
    tw_value value = {0};
    TW_CHECK(tw_arg_value(build, name, &value));
    bool valid = tw_value_is_numeric(&value) && !tw_value_is_logical(&value) && value.count > 0;
    for (size_t k = 0; valid && k < value.count; k++) {
        const double x = value.cells.numbers[k];
        valid = x == floor(x) && x >= least && x <= most;
    }
    if (!valid) {
        return tw_refuse(build, name, "'%s' must be one or more whole numbers%s.", name,
                         bounds_text(build, least, most));
    }
    if (value.count > TW_MOST_STATISTICS) {
        return tw_refuse(build, name, "A model may have at most %d statistics.", TW_MOST_STATISTICS);
    }
    *out = (tw_counts){value.cells.numbers, value.count};
    return TW_OK;
}

tw_status tw_arg_distinct_counts(tw_build *build, const char *name, double least, double most, tw_counts *out)
{
    TW_CHECK(tw_arg_counts(build, name, least, most, out));
    for (size_t k = 0; k < out->count; k++) {
        for (size_t before = 0; before < k; before++) {
            if (out->items[before] == out->items[k]) {
                return tw_refuse(build, name, "'%s' holds %.0f twice.", name, out->items[k]);
            }
        }
    }
    return TW_OK;
}

tw_status tw_arg_numbers(tw_build *build, const char *name, bool infinite, tw_counts *out)
{
    tw_value value = {0};
    TW_CHECK(tw_arg_value(build, name, &value));
    bool valid = tw_value_is_numeric(&value) && !tw_value_is_logical(&value) && value.count > 0 &&
                 value.count <= TW_MOST_STATISTICS;
    for (size_t k = 0; valid && k < value.count; k++) {
        valid = infinite ? !isnan(value.cells.numbers[k]) : isfinite(value.cells.numbers[k]);
    }
    *out = (tw_counts){value.cells.numbers, value.count};
    return valid ? TW_OK
                 : tw_refuse(build, name, "'%s' must be from 1 to %d %snumbers.", name, TW_MOST_STATISTICS,
                             infinite ? "" : "finite ");
}

tw_status tw_arg_needs(tw_build *build, const char *name, const char *needed)
{
    const tw_expr *given = tw_arg_given(build, name);
    if (given == NULL || tw_arg_given(build, needed) != NULL || tw_expr_is(given, TW_EXPR_NAME, "FALSE") ||
        tw_expr_is(given, TW_EXPR_NAME, "F")) {
        return TW_OK;
    }
    return tw_refuse(build, name, "'%s' means nothing without '%s'.", name, needed);
}
