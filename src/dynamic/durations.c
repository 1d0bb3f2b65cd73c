#include "dynamic/durations.h"

#include <math.h>

#include "expr/expr.h"

/* The name of a term, inside any offset(). */
static tw_status term_name(tw_arena *arena, const tw_term *term, const char **out, tw_error *err)
{
    const tw_expr *expr = NULL;
    TW_CHECK(tw_expr_parse(arena, term->source, &expr, err));
    *out = term->offset ? expr->operands[0].text : expr->text;
    return TW_OK;
}

tw_status tw_durations_model(tw_arena *arena, const tw_view *view, const char *formula, const tw_model **out,
                             tw_error *err)
{
    const tw_model *model = NULL;
    const tw_status status = tw_model_new(arena, view, formula, &model, err);
    if (status == TW_BAD_INPUT) {
        tw_error_prepend(err, "--dissolution: ");
    }
    TW_CHECK(status);
    for (size_t t = 0; t < model->term_count; t++) {
        const char *name = NULL;
        TW_CHECK(term_name(arena, &model->terms[t], &name, err));
        const bool grouping = strcmp(name, "nodematch") == 0 || strcmp(name, "nodemix") == 0;
        if (t == 0 ? strcmp(name, "edges") != 0 : t > 1 || !grouping) {
            return tw_fail(err, TW_BAD_INPUT,
                           "--dissolution cannot have %s there. It is edges, or edges plus one nodematch or "
                           "nodemix term, as in \"edges + nodematch('group')\".",
                           model->terms[t].source);
        }
    }
    tw_model *plain = NULL;
    TW_CHECK(TW_NEW(arena, plain, 1));
    *plain = *model;
    TW_CHECK(TW_NEW(arena, plain->names, model->count));
    for (size_t k = 0; k < model->count; k++) {
        const tw_term *term = &model->terms[model->term_of[k]];
        plain->names[k] = term->names[k - term->first];
    }
    *out = plain;
    return TW_OK;
}

static tw_status refuse_count(const tw_model *model, size_t count, tw_error *err)
{
    tw_error_set(
        err,
        "--duration needs a mean duration, in steps, for each dissolution statistic. It has %zu, and "
        "--dissolution has %zu",
        count, model->count);
    for (size_t k = 0; k < model->count; k++) {
        tw_error_append(err, "%s%s", k == 0 ? ": " : ", ", model->names[k]);
    }
    tw_error_append(err, model->count > 1 ? ". The first is for the ties that no later one counts." : ".");
    return TW_BAD_INPUT;
}

tw_status tw_durations_check(const tw_durations *self, size_t count, tw_error *err)
{
    const double rate = self->departure_rate;
    TW_CHECK(count == self->model->count ? TW_OK : refuse_count(self->model, count, err));
    if (!(rate >= 0 && rate < 1)) {
        return tw_fail(err, TW_BAD_INPUT, "The departure rate must be at least 0 and below 1.");
    }
    for (size_t k = 0; k < count; k++) {
        const double mean = self->means[k];
        if (!(mean >= 1 && mean <= TW_LONGEST_DURATION)) {
            return tw_fail(err, TW_BAD_INPUT,
                           "The duration of '%s' is %s, but it must be from 1 to %d time steps. Choose the "
                           "length of a step to suit.",
                           self->model->names[k], tw_number_name(mean).text, TW_LONGEST_DURATION);
        }
        if (tw_durations_persistence(self, k, TW_ADJUSTED) >= 1) {
            return tw_fail(err, TW_BAD_INPUT,
                           "The duration %s of '%s' is impossible at the departure rate %s: departures alone "
                           "end ties after %.6g steps on average. Give a shorter duration or a lower rate.",
                           tw_number_name(mean).text, self->model->names[k], tw_number_name(rate).text,
                           1 / (rate * (2 - rate)));
        }
    }
    return TW_OK;
}

double tw_durations_persistence(const tw_durations *self, size_t k, tw_dissolution dissolution)
{
    const double staying = dissolution == TW_ADJUSTED ? 1 - self->departure_rate : 1;
    return (1 - 1 / self->means[k]) / (staying * staying);
}

double tw_durations_coefficient(const tw_durations *self, size_t k, tw_dissolution dissolution)
{
    const double own = tw_durations_persistence(self, k, dissolution);
    const double first = k > 0 ? tw_durations_persistence(self, 0, dissolution) : 0.5;
    return own == first ? 0 : log(own / (1 - own)) - log(first / (1 - first));
}

double tw_durations_shortest(const tw_durations *self)
{
    double shortest = INFINITY;
    for (size_t k = 0; k < self->model->count; k++) {
        shortest = fmin(shortest, self->means[k]);
    }
    return shortest;
}

double tw_durations_longest(const tw_durations *self)
{
    double longest = 1;
    for (size_t k = 0; k < self->model->count; k++) {
        longest = fmax(longest, self->means[k]);
    }
    return longest;
}
