/* A geometric term whose decay is a parameter (Hunter and Handcock 2006). Its two statistics are the term at
 * some decay and the derivative there, each made by the term's own setup. So it needs no cutoff. */
#include "ergm/curve.h"
#include "ergm/terms/geometric.h"

typedef struct {
    tw_curve curve;
    tw_build recipe;
    tw_view view;
    tw_scope scope;
    bool is_lambda;
    double start[2], safe[2], lowest[2], highest[2];

    tw_term value, slope; /* the second is the derivative in the ratio of the steps */
    double scale;         /* from that to the second statistic */
    double shift;         /* the first statistic is the value less this times the second */
} decay_curve;

static void change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const decay_curve *self = term->self;
    self->value.change(&self->value, toggle, gain);
    self->slope.change(&self->slope, toggle, gain + 1);
    gain[1] *= self->scale;
    gain[0] -= self->shift * gain[1];
}

static tw_status set_up_at(decay_curve *self, tw_arena *arena, tw_decay_point point, tw_term *out,
                           tw_error *err)
{
    tw_scope scope = self->scope;
    tw_build build = self->recipe;
    *out = (tw_term){0};
    memset(build.capacity, 0, sizeof build.capacity);
    build.arena = scope.arena = arena;
    build.err = scope.err = err;
    build.view = &self->view;
    build.scope = &scope;
    build.term = out;
    build.point = &point;
    const tw_status status = build.type->setup(&build);
    return build.out_of_memory ? TW_NO_MEMORY : status;
}

static tw_status place(tw_curve *curve, tw_arena *arena, const double *parameters, const double *coefficients,
                       tw_error *err)
{
    decay_curve *self = (decay_curve *)curve;
    const double decay = parameters[1];
    const bool weighs = coefficients[0] != 0;
    self->scale = !weighs && coefficients[1] != 0 ? 0 : self->is_lambda ? 1 / (decay * decay) : exp(-decay);
    self->shift = weighs ? coefficients[1] / coefficients[0] : 0;
    TW_CHECK(set_up_at(self, arena, (tw_decay_point){decay, false}, &self->value, err));
    return set_up_at(self, arena, (tw_decay_point){decay, true}, &self->slope, err);
}

static tw_status describe_range(tw_build *build, decay_curve *self)
{
    /* Beyond this, the weights of all the counts that a network can have are all but linear. */
    const double largest_lambda = 10.0 * fmax(build->frame.size, 10);
    double given = 0;
    TW_CHECK(tw_arg_number(build, self->is_lambda ? "lambda" : "decay", 0, INFINITY, &given));
    self->lowest[0] = -INFINITY;
    self->highest[0] = INFINITY;
    self->lowest[1] = self->is_lambda ? TW_LEAST_LAMBDA : 0;
    self->highest[1] = self->is_lambda ? largest_lambda : log(largest_lambda);
    self->safe[1] = self->is_lambda ? 1.5 : 0.25;
    self->start[1] = fmin(!isnan(given) ? given : self->is_lambda ? 2 : 0.5, self->highest[1]);
    return TW_OK;
}

static tw_status name_statistics(tw_build *build, const decay_curve *self)
{
    tw_term *term = build->term;
    const char *fixed_name = term->names[0];
    const char *suffix = strstr(fixed_name, ".fixed.");
    const char *type = strchr(fixed_name, '.');
    const char *name = tw_words(build, "%s%.*s", build->type->name, suffix != NULL ? (int)(suffix - type) : 0,
                                suffix != NULL ? type : "");
    term->names[0] = name;
    term->highest[0] = INFINITY;
    return tw_add_statistic(
        build, (tw_statistic){tw_words(build, "%s.%s", name, self->is_lambda ? "lambda" : "decay"),
                              tw_words(build, "how fast %s rises with its %s", name,
                                       self->is_lambda ? "lambda" : "decay"),
                              .highest = INFINITY});
}

tw_status tw_free_decay(tw_build *build)
{
    tw_term *term = build->term;
    decay_curve *self = NULL;
    const char *type = NULL;
    TW_CHECK(TW_NEW(build->arena, self, 1));
    *self = (decay_curve){.recipe = *build,
                          .view = *build->view,
                          .scope = *build->scope,
                          .is_lambda = strcmp(build->type->args[0].name, "lambda") == 0};
    TW_CHECK(describe_range(build, self));
    TW_CHECK(tw_arg_given(build, "type") != NULL
                 ? tw_expr_source(build->arena, tw_arg_given(build, "type"), &type)
                 : TW_OK);
    self->curve = (tw_curve){.place = place,
                             .start = self->start,
                             .safe = self->safe,
                             .lowest = self->lowest,
                             .highest = self->highest,
                             .relative = self->is_lambda,
                             .before = tw_words(build, "%s(", build->type->name),
                             .after = tw_words(build, ", fixed=TRUE%s%s)", type != NULL ? ", type=" : "",
                                               type != NULL ? type : "")};
    TW_CHECK(name_statistics(build, self));
    term->change = change;
    term->measure = tw_curve_measure;
    term->self = self;
    term->curve = &self->curve;
    term->degree_sum = NULL;
    term->steadier = tw_words(build, "%s%g%s", self->curve.before, self->safe[1], self->curve.after);
    TW_CHECK(place(&self->curve, build->arena, self->start, (const double[]){0, 0}, build->err));
    return build->out_of_memory ? TW_NO_MEMORY : TW_OK;
}

typedef struct {
    tw_curve curve;
    const tw_model *parts;
} shared_curve;

static tw_status place_parts(tw_curve *curve, tw_arena *arena, const double *parameters,
                             const double *coefficients, tw_error *err)
{
    const tw_model *parts = ((shared_curve *)curve)->parts;
    for (const tw_term *part = parts->terms; part < parts->terms + parts->term_count; part++) {
        TW_CHECK(part->curve->place(part->curve, arena, parameters, coefficients, err));
    }
    return TW_OK;
}

tw_status tw_share_decay(tw_build *build, const tw_model *parts)
{
    const tw_curve *first = parts->terms[0].curve;
    for (const tw_term *part = parts->terms; part < parts->terms + parts->term_count; part++) {
        if (part->curve == NULL || part->curve->before == NULL) {
            return tw_refuse(build, NULL,
                             "%.200s has no decay to estimate, so it cannot be added to a term that has.",
                             part->source);
        }
        if (part->curve->lowest[1] != first->lowest[1]) {
            return tw_refuse(build, NULL,
                             "%.200s and %.200s cannot share a parameter: one has a decay and one a lambda.",
                             parts->terms[0].source, part->source);
        }
    }
    shared_curve *self = NULL;
    TW_CHECK(TW_NEW(build->arena, self, 1));
    *self = (shared_curve){*first, parts};
    self->curve.place = place_parts;
    build->term->curve = &self->curve;
    return TW_OK;
}
