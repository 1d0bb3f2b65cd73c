#include "commands/gof_choice.h"

#include <string.h>

enum {
    UNDIRECTED = 1,
    DIRECTED = 2,
    TWO_MODE = 4,
    ONE_MODE = UNDIRECTED | DIRECTED,
    ANY_KIND = ONE_MODE | TWO_MODE
};

static const struct {
    const char *name;
    unsigned kinds, default_for;
} MEASURES[TW_MEASURES] = {
    [TW_DEGREES] = {"degree", UNDIRECTED | TWO_MODE, UNDIRECTED},
    [TW_IN_DEGREES] = {"idegree", DIRECTED, DIRECTED},
    [TW_OUT_DEGREES] = {"odegree", DIRECTED, DIRECTED},
    [TW_FIRST_MODE_DEGREES] = {"b1degree", TWO_MODE, TWO_MODE},
    [TW_SECOND_MODE_DEGREES] = {"b2degree", TWO_MODE, TWO_MODE},
    [TW_EDGEWISE_PARTNERS] = {"espartners", ANY_KIND, ONE_MODE},
    [TW_DYADWISE_PARTNERS] = {"dspartners", ANY_KIND, TWO_MODE},
    [TW_DISTANCES] = {"distance", ANY_KIND, ANY_KIND},
    [TW_TRIAD_CENSUS] = {"triadcensus", ANY_KIND, 0},
    [TW_COMPONENT_SIZES] = {"components", ANY_KIND, 0},
    [TW_COMPONENT_COUNT] = {"ncomponents", ANY_KIND, 0},
};

/* TW_MEASURES if there is none. */
static tw_measure find_measure(const char *name)
{
    int measure = 0;
    while (measure < TW_MEASURES && strcmp(MEASURES[measure].name, name) != 0) {
        measure++;
    }
    return (tw_measure)measure;
}

bool tw_gof_is_measure(const char *name)
{
    return find_measure(name) < TW_MEASURES;
}

static bool is_behavior(const char *name)
{
    return strcmp(name, "behavior") == 0 || strcmp(name, "behaviour") == 0;
}

static bool is_mixed(const char *name)
{
    return strcmp(name, TW_MIXED_TRIADS) == 0;
}

static bool has_mixed_triads(const tw_gof_subject *subject, unsigned kinds)
{
    return subject->over_time && subject->network_count > 1 && (kinds & ONE_MODE) != 0;
}

static void select_measure(tw_gof_choice *chosen, tw_measure measure)
{
    for (size_t s = 0; s < chosen->count; s++) {
        if (chosen->measures[s].measure == measure) {
            return;
        }
    }
    chosen->measures[chosen->count++] =
        (tw_gof_statistic){.name = MEASURES[measure].name, .measure = measure};
}

static tw_status refuse_statistic(const char *name, unsigned kind, const tw_gof_subject *subject,
                                  tw_error *err)
{
    const bool has_behavior = subject->has_behavior;
    tw_nearest nearest = {.typed = name};
    if (is_mixed(name)) {
        tw_error_set(err,
                     "The statistic '%s' needs an actor-oriented fit of two dependent networks, one of them "
                     "with one mode.",
                     name);
    } else if (is_behavior(name) || (find_measure(name) < TW_MEASURES && kind == 0)) {
        tw_error_set(err, "The statistic '%s' needs a fit with a dependent %s.", name,
                     is_behavior(name) ? "behaviour" : "network");
    } else if (find_measure(name) < TW_MEASURES) {
        tw_error_set(err, "The statistic '%s' does not apply to %s network.", name,
                     kind & DIRECTED   ? "a directed"
                     : kind & TWO_MODE ? "a two-mode"
                                       : "an undirected, one-mode");
    } else {
        tw_error_set(err, "There is no statistic '%s'.", name);
        for (int measure = 0; measure < TW_MEASURES; measure++) {
            tw_nearest_offer(&nearest, MEASURES[measure].name);
        }
        tw_nearest_offer(&nearest, "behavior");
        tw_nearest_offer(&nearest, TW_MIXED_TRIADS);
        tw_suggest(err, &nearest);
    }
    tw_error_append(err, " This %s has ", has_behavior ? "fit" : "network");
    for (int measure = 0; measure < TW_MEASURES; measure++) {
        if (MEASURES[measure].kinds & kind) {
            tw_error_append(err, "%s, ", MEASURES[measure].name);
        }
    }
    tw_error_append(err, "%s%sand any model terms given with --terms.",
                    has_mixed_triads(subject, kind) ? TW_MIXED_TRIADS ", " : "",
                    has_behavior ? "behavior, " : "");
    return TW_BAD_INPUT;
}

static unsigned kind_of(tw_frame frame)
{
    return frame.directed ? DIRECTED : frame.first_mode > 0 ? TWO_MODE : UNDIRECTED;
}

static bool wants_defaults(const tw_gof_options *options)
{
    return options->statistics.count == 0 && options->terms == NULL;
}

static bool wants(const tw_gof_options *options, bool (*is_it)(const char *name))
{
    bool wanted = wants_defaults(options);
    for (size_t s = 0; s < options->statistics.count; s++) {
        wanted |= is_it(options->statistics.items[s]);
    }
    return wanted;
}

bool tw_gof_wants_behaviors(const tw_gof_options *options)
{
    return wants(options, is_behavior);
}

bool tw_gof_wants_mixed_triads(const tw_gof_options *options)
{
    return wants(options, is_mixed);
}

static tw_status choose_for(tw_frame frame, bool over_time, const tw_gof_options *options,
                            tw_gof_choice *chosen, tw_error *err)
{
    const unsigned kind = kind_of(frame);
    chosen->count = 0;
    for (int measure = 0; wants_defaults(options) && measure < TW_MEASURES; measure++) {
        if ((MEASURES[measure].default_for & kind) ||
            (measure == TW_TRIAD_CENSUS && over_time && (kind & ONE_MODE))) {
            select_measure(chosen, (tw_measure)measure);
        }
    }
    for (size_t s = 0; s < options->statistics.count; s++) {
        const tw_measure measure = find_measure(options->statistics.items[s]);
        if (measure == TW_TRIAD_CENSUS && frame.size > TW_MOST_TRIAD_NODES) {
            return tw_fail(err, TW_BAD_INPUT, "The triad census is limited to %d nodes.",
                           TW_MOST_TRIAD_NODES);
        }
        if (measure < TW_MEASURES && (MEASURES[measure].kinds & kind)) {
            select_measure(chosen, measure);
        }
        if (measure == TW_COMPONENT_SIZES) {
            select_measure(chosen, TW_COMPONENT_COUNT);
        }
    }
    for (size_t m = 0; m < chosen->count; m++) {
        chosen->measures[m].directed = frame.directed;
    }
    return TW_OK;
}

tw_status tw_gof_choose(const tw_gof_subject *subject, const tw_gof_options *options, tw_gof_choice *choices,
                        tw_error *err)
{
    unsigned kinds = 0;
    for (size_t k = 0; k < subject->network_count; k++) {
        kinds |= kind_of(subject->frames[k]);
        TW_CHECK(choose_for(subject->frames[k], subject->over_time, options, &choices[k], err));
    }
    for (size_t s = 0; s < options->statistics.count; s++) {
        const char *name = options->statistics.items[s];
        const tw_measure measure = find_measure(name);
        const bool of_panel = (is_behavior(name) && subject->has_behavior) ||
                              (is_mixed(name) && has_mixed_triads(subject, kinds));
        if (measure < TW_MEASURES ? !(MEASURES[measure].kinds & kinds) : !of_panel) {
            return refuse_statistic(name, kinds, subject, err);
        }
    }
    return TW_OK;
}
