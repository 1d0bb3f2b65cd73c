#include "saom/failure.h"

#include "saom/start.h"

static size_t whole_size(const tw_saom *model)
{
    return model->count + model->panel.period_count * model->panel.dependents;
}

static void add_name(const tw_saom *model, size_t place, tw_error *err)
{
    if (place < model->count) {
        tw_error_append(err, "'%s'", model->names[place]);
        return;
    }
    const size_t dependents = model->panel.dependents;
    const size_t period = (place - model->count) / dependents;
    tw_error_append(err, "the rate of '%s' in period %zu",
                    model->panel.variables[(place - model->count) % dependents].name, period + 1);
    if (model->panel.data->group_count > 0) {
        tw_error_append(err, " (group '%s')",
                        model->panel.data->group_names[model->panel.periods[period].group]);
    }
}

/* Names those that share the blame, after the words given, and says whether there were any. */
static bool add_others(const tw_saom *model, const double *blame, size_t worst, const char *words,
                       tw_error *err)
{
    enum { MOST_NAMED = 6 };
    size_t others = 0;
    for (size_t k = 0; k < whole_size(model); k++) {
        if (k != worst && blame[k] > 0 && others++ < MOST_NAMED) {
            tw_error_append(err, "%s", others == 1 ? words : ", ");
            add_name(model, k, err);
        }
    }
    tw_error_append(err, "%s", others > MOST_NAMED ? " and others" : "");
    return others > 0;
}

static tw_status explain_combination(const tw_saom *model, const double *blame, size_t worst, tw_error *err)
{
    tw_error_set(err, "The data do not identify ");
    add_name(model, worst, err);
    tw_error_append(err, "%s",
                    add_others(model, blame, worst, ": it is a combination of ", err)
                        ? ". Leave it out."
                        : ": it does not vary in the simulations. Check that its variable varies and that "
                          "what it counts can happen, or leave it out.");
    return TW_NO_ESTIMATE;
}

static void add_remedy(const tw_saom *model, size_t conditional, size_t place, tw_error *err)
{
    if (place < model->count) {
        tw_error_append(err,
                        " Leave it out, hold it at a value with offset(%s), or test it at 0 with test(%s).",
                        model->effects[place].source, model->effects[place].source);
    } else {
        tw_error_append(err,
                        " The waves may be too far apart for this model: see `tiewise describe`. Add effects "
                        "that make for stability, try --conditional %s, or hold the rate with --fixed-rates.",
                        conditional == TW_UNCONDITIONAL ? "on that variable" : "none");
    }
}

/* The rate effect that ran furthest; past the effects if none ran. */
static size_t worst_rate_effect(const tw_saom *model, const double *blame)
{
    size_t worst = model->count;
    for (size_t k = 0; k < model->count; k++) {
        if (model->effects[k].function == TW_RATE && blame[k] > (worst < model->count ? blame[worst] : 0)) {
            worst = k;
        }
    }
    return worst;
}

static tw_status explain_endless(const tw_saom *model, size_t conditional, const double *blame, tw_error *err)
{
    const size_t worst = worst_rate_effect(model, blame);
    if (worst < model->count) {
        tw_error_set(err, "The simulations do not end: '%s' lets some actors change ever faster.",
                     model->names[worst]);
        add_remedy(model, conditional, worst, err);
        return TW_NO_ESTIMATE;
    }
    if (conditional == TW_UNCONDITIONAL) {
        return tw_fail(err, TW_NO_ESTIMATE,
                       "The simulations do not end, since some rate is far too high. Check any offsets.");
    }
    return tw_fail(err, TW_NO_ESTIMATE,
                   "The simulations of '%s' do not get as far from one wave as the next wave is. Check any "
                   "offsets, or try --conditional none.",
                   model->panel.variables[conditional].name);
}

tw_status tw_saom_explain(const tw_saom *model, size_t conditional, const tw_failure *failure, tw_error *err)
{
    size_t worst = 0;
    double most = 0;
    for (size_t k = 0; k < whole_size(model); k++) {
        /* An intercept only follows the effects that run off. */
        const bool follows = (failure->cause == TW_OUT_OF_ROUNDS || failure->cause == TW_NOT_MIXING) &&
                             k < model->count && tw_effect_is_intercept(&model->effects[k]);
        const double blame = failure->blame[k] * (follows ? 0.01 : 1);
        worst = blame > most ? k : worst;
        most = blame > most ? blame : most;
    }
    switch (failure->cause) {
    case TW_OUT_OF_TIME:
        return tw_fail(err, TW_NO_ESTIMATE, "The time ran out before the fit converged. Raise --time-limit.");
    case TW_COLLINEAR:
        return explain_combination(model, failure->blame, worst, err);
    case TW_RAN_AWAY:
        return explain_endless(model, conditional, failure->blame, err);
    case TW_UNBOUNDED:
        tw_error_set(err, "There is no finite estimate of ");
        add_name(model, worst, err);
        if (worst < model->count) {
            tw_error_append(err, ": its target is as small or as large as it can be");
            (void)add_others(model, failure->blame, worst, " given those of ", err);
        }
        break;
    case TW_NOT_MIXING:
        tw_error_set(err, "The estimates diverge: the statistics have all but stopped responding to ");
        add_name(model, worst, err);
        break;
    case TW_OUT_OF_ROUNDS:
        tw_error_set(err, "The estimates diverge, and the one that has run furthest is ");
        add_name(model, worst, err);
        break;
    }
    tw_error_append(err, ".");
    add_remedy(model, conditional, worst, err);
    return TW_NO_ESTIMATE;
}

static tw_status require_change(const tw_saom *model, size_t v, size_t conditional, tw_error *err)
{
    const tw_panel *panel = &model->panel;
    const char *name = panel->variables[v].name;
    bool changes = false;
    bool two_way = false;
    for (size_t p = 0; p < panel->period_count; p++) {
        const tw_course *courses = panel->periods[p].courses;
        changes |= courses[v].distance > 0;
        two_way |= courses[v].distance > 0 && courses[v].direction == 0;
        if (conditional != TW_UNCONDITIONAL && courses[conditional].distance == 0 &&
            courses[v].distance > 0) {
            return tw_fail(err, TW_BAD_INPUT,
                           "'%s' does not change in period %zu, so it cannot be the clock for '%s'. Use "
                           "--conditional none.",
                           panel->variables[conditional].name, p + 1, name);
        }
    }
    if (!changes) {
        return tw_fail(
            err, TW_NO_ESTIMATE,
            "'%s' does not change between waves, so there is nothing to model. Leave out its formula.", name);
    }
    for (size_t k = model->firsts[v]; k < model->firsts[v + 1] && !two_way; k++) {
        if (model->effects[k].role == TW_ESTIMATED && tw_effect_is_intercept(&model->effects[k])) {
            return tw_fail(err, TW_NO_ESTIMATE,
                           "The data do not identify '%s', since '%s' changes only one way in each period. "
                           "Leave it out.",
                           model->names[k], name);
        }
    }
    return TW_OK;
}

tw_status tw_saom_require_estimable(const tw_saom *model, size_t conditional, tw_error *err)
{
    enum { MOST_RATES = 1000 };
    const size_t rates = model->panel.period_count * model->panel.dependents;
    if (model->count == 0) {
        return tw_fail(err, TW_BAD_INPUT, "The formulas have no effect. Add one, such as density or linear.");
    }
    if (rates > MOST_RATES) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The model has %zu basic rates, and a fit may have %d. Fit the groups with --each.",
                       rates, MOST_RATES);
    }
    for (size_t v = 0; v < model->panel.dependents; v++) {
        TW_CHECK(require_change(model, v, conditional, err));
    }
    return TW_OK;
}
