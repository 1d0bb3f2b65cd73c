#include "epidemic/design.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "epidemic/chance.h"
#include "epidemic/distribution.h"

typedef struct {
    tw_arena *arena;
    const tw_disease *disease;
    tw_epi_design *design;
    uint64_t seed;
    tw_index scenarios, assigned;
    size_t scenario_capacity;
    tw_error *err;
} designer;

tw_status tw_epi_assign(tw_epi_assignments *all, tw_epi_assignment one)
{
    TW_CHECK(TW_RESERVE(all->arena, all->items, all->capacity, all->count + 1));
    all->items[all->count++] = one;
    return TW_OK;
}

static tw_status find_parameter(const tw_disease *disease, const char *name, size_t *out, tw_error *err)
{
    tw_nearest nearest = {.typed = name};
    for (*out = 0; *out < disease->parameter_count; ++*out) {
        if (strcmp(disease->parameters[*out].name, name) == 0) {
            return TW_OK;
        }
        tw_nearest_offer(&nearest, disease->parameters[*out].name);
    }
    tw_error_set(err, "the model %s has no parameter '%.80s'.", disease->name, name);
    if (!tw_suggest(err, &nearest)) {
        for (size_t p = 0; p < disease->parameter_count; p++) {
            tw_error_append(err, "%s %s%s", p == 0 ? " It has" : "", disease->parameters[p].name,
                            p + 1 < disease->parameter_count ? "," : ".");
        }
    }
    return TW_BAD_INPUT;
}

static tw_status check_value(const tw_epi_parameter *parameter, double value, const char *verb, tw_error *err)
{
    if (isnan(value) ? parameter->may_be_missing : value >= parameter->least && value <= parameter->most) {
        return TW_OK;
    }
    tw_error_set(err, "%s %s %s; it must be ", parameter->name, verb, tw_number_name(value).text);
    if (parameter->most < 1e300) {
        tw_error_append(err, "from %g to %g.", parameter->least, parameter->most);
    } else if (isfinite(parameter->least)) {
        tw_error_append(err, "a number, %g or more.", parameter->least);
    } else {
        tw_error_append(err, "a number.");
    }
    return TW_BAD_INPUT;
}

tw_status tw_epi_check_values(const tw_epi_parameter *parameter, tw_epi_numbers values, tw_error *err)
{
    if (values.count > 1 && !parameter->may_be_list) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s takes one value, not a list of %zu. Write decimals with a point.", parameter->name,
                       values.count);
    }
    for (size_t k = 0; k < values.count; k++) {
        TW_CHECK(check_value(parameter, values.items[k], values.count > 1 ? "has the item" : "is", err));
    }
    return TW_OK;
}

bool tw_epi_same_numbers(tw_epi_numbers a, tw_epi_numbers b)
{
    bool same = a.count == b.count;
    for (size_t k = 0; same && k < a.count; k++) {
        same = a.items[k] == b.items[k] || (isnan(a.items[k]) && isnan(b.items[k]));
    }
    return same;
}

static tw_status draw(designer *self, size_t p, const char *text)
{
    const tw_epi_parameter *parameter = &self->disease->parameters[p];
    tw_epi_choice *choice = &self->design->choices[p];
    tw_distribution distribution;
    TW_CHECK(tw_distribution_parse(self->arena, text, &distribution, self->err));
    if (!isnan(distribution.least)) {
        TW_CHECK(check_value(parameter, distribution.least, "could be", self->err));
        TW_CHECK(check_value(parameter, distribution.most, "could be", self->err));
    }
    choice->distribution = text;
    TW_CHECK(TW_NEW(self->arena, choice->draws, self->design->runs));
    for (size_t run = 0; run < self->design->runs; run++) {
        tw_rng rng = tw_rng_new(self->seed, TW_PHASE_PARAMETERS, run);
        const uint64_t key = tw_key_join(tw_rng_bits(&rng), tw_key_of_name(parameter->name));
        choice->draws[run] = tw_distribution_draw(&distribution, key);
        if (check_value(parameter, choice->draws[run], "was drawn as", self->err) != TW_OK) {
            tw_error_append(self->err, " Use a distribution that keeps to that, such as beta or uniform.");
            return TW_BAD_INPUT;
        }
    }
    return TW_OK;
}

static tw_status find_scenario(designer *self, const char *name, size_t *out)
{
    tw_epi_design *design = self->design;
    TW_CHECK(tw_index_add(&self->scenarios, name, strlen(name), out));
    TW_CHECK(TW_RESERVE(self->arena, design->scenarios, self->scenario_capacity, *out + 1));
    design->scenarios[*out].name = name;
    design->scenario_count = self->scenarios.count;
    return TW_OK;
}

static tw_status apply(designer *self, const tw_epi_assignment *given)
{
    size_t s = 0;
    size_t p = 0;
    TW_CHECK(given->source == TW_FROM_SCENARIO ? find_scenario(self, given->scenario, &s) : TW_OK);
    if (given->name == NULL) {
        return TW_OK;
    }
    TW_CHECK(find_parameter(self->disease, given->name, &p, self->err));
    const size_t key[] = {given->source, s, (size_t)given->at, p};
    const size_t before = self->assigned.count;
    size_t number = 0;
    TW_CHECK(tw_index_add(&self->assigned, key, sizeof key, &number));
    if (number < before) {
        return tw_fail(self->err, TW_BAD_INPUT, "%s is given twice%s; keep one.", given->name,
                       given->source == TW_FROM_SCENARIO ? " for one scenario and time" : "");
    }
    if (given->source == TW_FROM_CHANCE) {
        return draw(self, p, given->distribution);
    }
    TW_CHECK(tw_epi_check_values(&self->disease->parameters[p], given->values, self->err));
    if (given->source != TW_FROM_SCENARIO) {
        self->design->choices[p].fixed = given->values;
        return TW_OK;
    }
    if (given->ends_in_blank && given->values.count < self->design->choices[p].fixed.count) {
        return tw_fail(self->err, TW_BAD_INPUT,
                       "%s_%zu is blank, but a row replaces the whole list. Fill in all its %zu items.",
                       given->name, given->values.count + 1, self->design->choices[p].fixed.count);
    }
    tw_epi_scenario *scenario = &self->design->scenarios[s];
    TW_CHECK(TW_RESERVE(self->arena, scenario->changes, scenario->capacity, scenario->count + 1));
    scenario->changes[scenario->count++] = (tw_epi_change){given->at, p, given->values};
    return TW_OK;
}

static int by_time(const void *left, const void *right)
{
    const tw_epi_change *a = left;
    const tw_epi_change *b = right;
    return a->at != b->at ? (a->at > b->at) - (a->at < b->at)
                          : (a->parameter > b->parameter) - (a->parameter < b->parameter);
}

static tw_status check_complete(const designer *self, const tw_epi_scenario *scenario)
{
    for (size_t p = 0; p < self->design->parameter_count; p++) {
        const tw_epi_choice *choice = &self->design->choices[p];
        const char *name = self->disease->parameters[p].name;
        bool known = choice->fixed.count > 0 || choice->draws != NULL;
        for (size_t k = 0; k < scenario->count && scenario->changes[k].at < 2; k++) {
            known |= scenario->changes[k].parameter == p;
        }
        if (known) {
            continue;
        }
        tw_error_set(self->err, "The model %s needs %s", self->disease->name, name);
        if (self->design->scenario_count > 1 || scenario->count > 0) {
            tw_error_append(self->err, " from the start of the scenario '%s'", scenario->name);
        }
        tw_error_append(self->err, ". Give it with --param %s=VALUE.%s", name,
                        self->disease->two_groups
                            ? " The attribute group makes two groups: plain names are for group 1, and those "
                              "that end in .g2 for group 2."
                            : "");
        return TW_BAD_INPUT;
    }
    return TW_OK;
}

tw_status tw_epi_design_new(tw_arena *arena, const tw_disease *disease, const tw_epi_assignments *given,
                            uint64_t seed, size_t runs, tw_epi_design *out, tw_error *err)
{
    designer self = {arena, disease, out, seed, {.arena = arena}, {.arena = arena}, 0, err};
    size_t only = 0;
    *out = (tw_epi_design){.parameter_count = disease->parameter_count, .runs = runs};
    TW_CHECK(TW_NEW(arena, out->choices, disease->parameter_count));
    for (size_t p = 0; p < disease->parameter_count; p++) {
        out->choices[p].fixed = disease->parameters[p].initial;
    }
    for (size_t k = 0; k < given->count; k++) {
        const tw_status status = apply(&self, &given->items[k]);
        if (status == TW_BAD_INPUT) {
            tw_error_prepend(err, "%s: ", given->items[k].place);
        }
        TW_CHECK(status);
    }
    TW_CHECK(out->scenario_count == 0 ? find_scenario(&self, "base", &only) : TW_OK);
    for (tw_epi_scenario *scenario = out->scenarios; scenario < out->scenarios + out->scenario_count;
         scenario++) {
        if (scenario->count > 0) {
            qsort(scenario->changes, scenario->count, sizeof *scenario->changes, by_time);
        }
        TW_CHECK(check_complete(&self, scenario));
    }
    return TW_OK;
}
