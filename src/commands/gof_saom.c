/* The statistics that gof compares for actor-oriented fits. */
#include <math.h>

#include "commands/gof_choice.h"
#include "saom/extend.h"
#include "saom/gof.h"
#include "saom/lookup.h"
#include "saom/mixed_triads.h"

enum { DEFAULT_RUNS = 1000 };

/* Runs times statistics, each of which keeps some dozens of bins: about a gigabyte. */
static const double MOST_TALLIES = 5e6;

/* For one fit. Each has the same statistics, but may number its variables and effects otherwise. */
typedef struct {
    tw_arena *arena;
    tw_saom_extension extended;
    size_t periods; /* that are judged apart; 0 if they are added up */
    tw_gof_statistic *statistics;
    tw_gof_source *sources;
    const char *const **bin_names;
    size_t count;
} plan;

static void add_statistic(plan *self, tw_gof_statistic statistic, tw_gof_source source,
                          const char *const *bin_names)
{
    for (statistic.period = self->periods > 0; statistic.period <= self->periods; statistic.period++) {
        self->statistics[self->count] = statistic;
        self->sources[self->count] = source;
        self->bin_names[self->count++] = bin_names;
    }
}

static tw_status add_behavior(plan *self, size_t v)
{
    const tw_panel *panel = &self->extended.model->panel;
    const tw_centring range = tw_panel_range(panel, v);
    const size_t levels = (size_t)(range.highest - range.lowest) + 1;
    const char **names = NULL;
    TW_CHECK(TW_NEW(self->arena, names, levels));
    for (size_t k = 0; k < levels; k++) {
        TW_CHECK(tw_printf(self->arena, &names[k], "%s", tw_number_name(range.lowest + (double)k).text));
    }
    add_statistic(self,
                  (tw_gof_statistic){"behavior", .count = levels, .ordered = true,
                                     .variable = panel->variables[v].name},
                  (tw_gof_source){TW_OF_SCORES, v, .lowest = range.lowest}, names);
    return TW_OK;
}

/* What is compared, in the order of the first fit. */
typedef struct {
    const char *networks[TW_MOST_DEPENDENTS], *behaviors[TW_MOST_DEPENDENTS];
    size_t network_count, behavior_count;
    bool mixed_triads;
    tw_gof_choice choices[TW_MOST_DEPENDENTS]; /* by network */
} agenda;

static tw_status make_agenda(const tw_panel *panel, const tw_gof_options *options, agenda *out, tw_error *err)
{
    tw_frame frames[TW_MOST_DEPENDENTS];
    for (const tw_variable *v = panel->variables; v < panel->variables + panel->dependents; v++) {
        if (v->kind == TW_NETWORK_VARIABLE) {
            frames[out->network_count] = tw_group_network(panel->groups[0], v->name)->frame;
            out->networks[out->network_count++] = v->name;
        } else if (tw_gof_wants_behaviors(options)) {
            out->behaviors[out->behavior_count++] = v->name;
        }
    }
    out->mixed_triads = tw_gof_wants_mixed_triads(options);
    const tw_gof_subject subject = {frames, out->network_count, out->network_count < panel->dependents, true};
    return tw_gof_choose(&subject, options, out->choices, err);
}

static tw_status refuse_unlike(tw_error *err)
{
    return tw_fail(err, TW_BAD_INPUT, "The fits must have the same dependent variables and periods.");
}

/* Of a one-mode network with each other network. */
static tw_status add_mixed_triads(plan *self, const agenda *wanted, size_t first, tw_error *err)
{
    const tw_panel *panel = &self->extended.model->panel;
    for (size_t k = 0; k < wanted->network_count && panel->variables[first].sort != TW_FOR_TWO_MODE; k++) {
        const size_t second = tw_panel_find(panel, wanted->networks[k], TW_NETWORK_VARIABLE);
        tw_gof_statistic statistic = {TW_MIXED_TRIADS, .count = TW_MIXED_TRIAD_TYPES};
        TW_CHECK(second < panel->dependents ? TW_OK : refuse_unlike(err));
        if (second != first) {
            TW_CHECK(tw_printf(self->arena, &statistic.variable, "%s and %s", panel->variables[first].name,
                               wanted->networks[k]));
            add_statistic(self, statistic, (tw_gof_source){TW_OF_MIXED_TRIADS, first, .second = second},
                          tw_mixed_triad_names);
        }
    }
    return TW_OK;
}

static tw_status add_variables(plan *self, const agenda *wanted, tw_error *err)
{
    const tw_panel *panel = &self->extended.model->panel;
    for (size_t k = 0; k < wanted->network_count; k++) {
        const size_t v = tw_panel_find(panel, wanted->networks[k], TW_NETWORK_VARIABLE);
        TW_CHECK(v < panel->dependents ? TW_OK : refuse_unlike(err));
        for (size_t m = 0; m < wanted->choices[k].count; m++) {
            tw_gof_statistic statistic = wanted->choices[k].measures[m];
            statistic.variable = wanted->network_count > 1 ? wanted->networks[k] : NULL;
            add_statistic(self, statistic, (tw_gof_source){TW_OF_GRAPH, .place = v}, NULL);
        }
        TW_CHECK(wanted->mixed_triads ? add_mixed_triads(self, wanted, v, err) : TW_OK);
    }
    for (size_t k = 0; k < wanted->behavior_count; k++) {
        const size_t v = tw_panel_find(panel, wanted->behaviors[k], TW_SCORE_VARIABLE);
        TW_CHECK(v < panel->dependents ? add_behavior(self, v) : refuse_unlike(err));
    }
    return TW_OK;
}

static tw_status add_effects(plan *self, const tw_saom_extension *first, tw_error *err)
{
    const tw_saom *model = self->extended.model;
    for (size_t k = 0; k < first->count; k++) {
        const char *const *name = &first->model->names[first->places[k]];
        const size_t place = tw_saom_find_effect(model, *name);
        TW_CHECK(place < model->count ? TW_OK : refuse_unlike(err));
        add_statistic(self, (tw_gof_statistic){*name, .count = 1},
                      (tw_gof_source){TW_OF_EFFECT, .place = place}, name);
    }
    return TW_OK;
}

/* `first` is the first fit's plan, which may be this one. */
static tw_status make_plan(const tw_saved_fit *saved, const tw_gof_options *options, const agenda *wanted,
                           const plan *first, plan *self, tw_error *err)
{
    const tw_panel *panel = &saved->saom->panel;
    self->extended = (tw_saom_extension){.model = saved->saom, .fit = *saved->saom_fit};
    TW_CHECK(options->terms != NULL ? tw_saom_extend(self->arena, saved->saom, saved->saom_fit,
                                                     options->terms, &self->extended, err)
                                    : TW_OK);
    self->periods = options->by_period ? panel->period_count : 0;
    const tw_panel *order = &first->extended.model->panel;
    const size_t most =
        (order->dependents * (TW_MEASURES + order->dependents) + first->extended.count) * (self->periods + 1);
    TW_CHECK(TW_NEW(self->arena, self->statistics, most));
    TW_CHECK(TW_NEW(self->arena, self->sources, most));
    TW_CHECK(TW_NEW(self->arena, self->bin_names, most));
    TW_CHECK(panel->period_count == order->period_count ? add_variables(self, wanted, err)
                                                        : refuse_unlike(err));
    return add_effects(self, &first->extended, err);
}

static tw_status add_notes(const tw_panel *panel, const tw_gof_options *options, tw_result *result)
{
    bool blanked = false;
    for (const tw_period *period = panel->periods; period < panel->periods + panel->period_count; period++) {
        for (const tw_course *course = period->courses; course < period->courses + panel->dependents;
             course++) {
            blanked |= course->lagged.missing_ties != NULL;
            for (tw_node i = 0; course->before.missing != NULL && i < period->actors; i++) {
                blanked |= course->before.missing[i];
            }
        }
    }
    if (panel->period_count > 1 && !options->by_period) {
        TW_CHECK(tw_result_add_note(
            result, "Counts are added over the %zu periods. The option --by-period of gof keeps them apart.",
            panel->period_count));
    }
    return blanked
               ? tw_result_add_note(result,
                                    "A tie that is missing at either end of a period counts as absent, and "
                                    "such a score is left out, in the data and in every run alike.")
               : TW_OK;
}

tw_status tw_saom_fits_gof(const tw_request *request, const tw_saved_fit *fits, const char *const *labels,
                           size_t count, const tw_gof_options *options, tw_result *result, tw_error *err)
{
    const tw_panel *panel = &fits->saom->panel;

    const size_t draws = options->nsim > 0 ? (size_t)options->nsim : DEFAULT_RUNS;
    agenda *wanted = NULL;
    plan *plans = NULL;
    tw_gof_outcome *outcomes = NULL;
    TW_CHECK(TW_NEW(request->arena, wanted, 1));
    TW_CHECK(make_agenda(panel, options, wanted, err));
    TW_CHECK(TW_NEW(request->arena, plans, count));
    for (size_t f = 0; f < count; f++) {
        plans[f].arena = request->arena;
        TW_CHECK(make_plan(&fits[f], options, wanted, plans, &plans[f], err));
    }
    const size_t each = plans->count;
    if ((double)draws * (double)each > MOST_TALLIES) {
        return tw_fail(err, TW_BAD_INPUT, "With %zu statistics, --nsim can be at most %.0f.", each,
                       floor(MOST_TALLIES / (double)each));
    }
    TW_CHECK(TW_NEW(request->arena, outcomes, count * each));
    for (size_t f = 0; f < count; f++) {
        const plan *own = &plans[f];
        const tw_status status =
            tw_saom_gof(request->arena, own->extended.model, &own->extended.fit, own->statistics,
                        own->sources, each, draws, request->run, outcomes + f * each, err);
        if (status == TW_NO_ESTIMATE) {
            tw_error_prepend(err, "%s: ", fits[f].path);
        }
        TW_CHECK(status);
        for (size_t s = 0; s < each; s++) {
            outcomes[f * each + s].bin_names = own->bin_names[s];
        }
    }
    const tw_gof_comparison comparison = {labels, count, plans->statistics, each, outcomes};
    TW_CHECK(tw_result_add_number(result, "nsim", TW_INTEGER, (double)draws));
    TW_CHECK(tw_result_add_number(result, "periods", TW_INTEGER, (double)panel->period_count));
    TW_CHECK(tw_gof_write(&comparison, result));
    return add_notes(panel, options, result);
}
