#include "ergm/taper.h"

#include "ergm/terms/derived.h"
#include "ergm/terms/operator.h"

static void penalise(const void *context, const double *totals, double *out)
{
    const tw_taper *self = context;
    double sum = 0;
    for (size_t k = 0; k < self->count; k++) {
        const double distance = totals[k] - self->centres[k];
        sum += self->penalties[k] * distance * distance;
    }
    *out = sum;
}

/* *out stays NULL if the argument was not given. */
static tw_status read_numbers(tw_build *build, const char *name, size_t count, bool is_penalty, double **out)
{
    tw_value value;
    if (tw_arg_given(build, name) == NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_arg_value(build, name, &value));
    TW_CHECK(TW_NEW(build->arena, *out, count + 1));
    bool sound = tw_value_is_numeric(&value) && (value.count == count || (is_penalty && value.count == 1));
    for (size_t k = 0; sound && k < count; k++) {
        (*out)[k] = value.cells.numbers[k % value.count];
        sound = fabs((*out)[k]) < 1e100 && (!is_penalty || (*out)[k] >= 0);
    }
    (*out)[count] = value.count == 1;
    return sound ? TW_OK
                 : tw_refuse(build, name, "'%s' must be %s for each of the %zu statistics%s.", name,
                             is_penalty ? "a number from 0" : "a number", count,
                             is_penalty ? ", or one multiplier" : "");
}

static tw_status read_taper(tw_build *build, const tw_model *inner, tw_taper *out)
{
    const size_t count = inner->count;
    double *centres = NULL;
    double *given = NULL;
    double *penalties = NULL;
    double r = 0;
    TW_CHECK(read_numbers(build, "coef", count, true, &given));
    TW_CHECK(read_numbers(build, "m", count, false, &centres));
    TW_CHECK(tw_arg_number(build, "r", 0.01, 1e6, &r));
    const bool outright = given != NULL && given[count] == 0;
    const bool may_tighten = isnan(r) && given == NULL;
    if (outright && !isnan(r)) {
        return tw_refuse(build, "r", "Give either a number for 'r', or every penalty in 'coef'.");
    }
    r = isnan(r) ? TW_USUAL_TAPER : r;
    const bool follows_data = centres == NULL;
    if (follows_data && (build->view->missing.count > 0 || build->view->part != NULL)) {
        return tw_refuse(build, NULL,
                         "With %s there is no one observed value to taper towards. Give each statistic's "
                         "centre, as in m=c(200, 60).",
                         build->view->part != NULL ? "several networks" : "missing ties");
    }
    if (follows_data) {
        TW_CHECK(TW_NEW(build->arena, centres, count));
        TW_CHECK(tw_model_statistics(inner, build->view->ties, NULL, centres));
    }
    TW_CHECK(TW_NEW(build->arena, penalties, count));
    for (size_t k = 0; k < count; k++) {
        penalties[k] = (given != NULL ? given[k] : 1) / (outright ? 1 : r * r * fmax(1, fabs(centres[k])));
    }
    *out = (tw_taper){count, penalties, centres, follows_data, may_tighten};
    return TW_OK;
}

tw_status tw_taper_expand(tw_build *build, tw_terms *out)
{
    static const double MINUS_ONE = -1;
    tw_terms inner = {0};
    tw_model *model = NULL;
    tw_taper *taper = NULL;
    tw_term *penalty = build->term;
    TW_CHECK(tw_arg_terms(build, "formula", build->view, &inner));
    for (const tw_term *term = inner.items; term < inner.items + inner.count; term++) {
        if (term->offset || term->curved) {
            return tw_refuse(build, "formula", "%.200s cannot be tapered, since it is %s. Move it outside%s.",
                             term->source, term->offset ? "an offset" : "curved",
                             term->offset ? "" : ", or fix its decay");
        }
        TW_CHECK(tw_terms_add(build->scope, build->call, term, out));
    }
    TW_CHECK(tw_model_of_terms(build->arena, build->view, inner, &model));
    TW_CHECK(TW_NEW(build->arena, taper, 1));
    TW_CHECK(read_taper(build, model, taper));
    TW_CHECK(tw_add_statistic(
        build,
        (tw_statistic){"offset(taper)", "the penalty on the tapered statistics' distances from their centres",
                       .highest = INFINITY}));
    TW_CHECK(tw_function_term(build->arena, model, penalise, taper, penalty));
    penalty->offset = true;
    penalty->preset = &MINUS_ONE;
    penalty->taper = taper;
    return tw_terms_add(build->scope, build->call, penalty, out);
}
