/* The steps of a dynamic network against exact long runs on tiny networks, and against longer chains and
 * recounts on larger ones. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "base/algebra.h"
#include "dynamic/effort.h"
#include "dynamic/formation.h"
#include "dynamic/history.h"
#include "ergm/dyads.h"
#include "ergm/terms/type.h"
#include "term_world.h"

enum { MOST = 32, PEOPLE = 4, DYADS = 6, NETWORKS = 1 << DYADS, TINY_STEPS = 30000 };

typedef struct {
    const char *formula, *constraints, *dissolution;
    double coefficients[MOST], durations[3];
    double shift;
    double departure_rate; /* if not 0, the steps are adjusted for it */
    int sweeps;            /* if not 0, the effort is not measured */
    bool by_degree;        /* of that effort */
} example;

typedef struct {
    const example *given;
    term_world world;
    tw_dynamic model;
    tw_layer *layer;
    tw_run run;
    tw_error err;
} trial;

#define OK(t, call) cr_assert_eq(call, TW_OK, "%s: %s", (t)->given->formula, (t)->err.message)

static void start(trial *t, const example *given, tw_node people)
{
    *t = (trial){.given = given};
    tw_run_start(&t->run, 1, 1, NULL);
    term_world_start(&t->world, (tw_frame){.size = people});
    tw_arena *arena = &t->world.arena;
    const tw_model *formation = NULL;
    tw_durations durations = {.means = given->durations, .departure_rate = given->departure_rate};
    double *cross_section = NULL;
    OK(t, tw_model_new_constrained(arena, &t->world.view, given->formula, given->constraints, &formation,
                                   &t->err));
    OK(t, tw_durations_model(arena, &t->world.view, given->dissolution != NULL ? given->dissolution : "edges",
                             &durations.model, &t->err));
    OK(t, tw_dynamic_new(arena, formation, durations, people, &t->model, &t->err));
    OK(t, TW_NEW(arena, cross_section, MOST));
    memcpy(cross_section, given->coefficients, sizeof given->coefficients);
    cross_section[0] += log(given->durations[0]);
    t->model.start.coefficients = cross_section;
    t->model.step.coefficients = given->coefficients;
    t->model.start.effort = (tw_effort){.boost = 1, .sweeps = 20};
    t->model.step.effort = (tw_effort){.boost = 1, .sweeps = given->sweeps, .by_degree = given->by_degree};
    OK(t, given->sweeps > 0
              ? TW_OK
              : tw_effort_find_for_step(&t->model, &(tw_strain){.left = INFINITY}, &t->run, &t->err));
    OK(t, tw_layer_new(&t->model, tw_rng_new(1, TW_PHASE_DYNAMIC, 0), NULL, &t->layer, &t->err));
}

static void finish(trial *t)
{
    tw_layer_free(t->layer);
    tw_arena_free(&t->world.arena);
}

static void step(trial *t)
{
    const tw_dissolution dissolution = t->given->departure_rate > 0 ? TW_ADJUSTED : TW_CRUDE;
    if (tw_layer_step(t->layer, dissolution, t->given->shift, &t->err) != TW_OK) {
        cr_assert_fail("%s", t->err.message);
    }
}

/* A network's code has a bit for each dyad. */
static void statistics_of(const trial *t, const tw_model *model, unsigned code, double *out)
{
    tw_tie items[DYADS];
    tw_ties ties = {.items = items};
    for (int d = 0; d < DYADS; d++) {
        if (code >> d & 1) {
            items[ties.count++] = t->world.dyads.items[d];
        }
    }
    cr_assert_eq(tw_model_statistics(model, ties, NULL, out), TW_OK);
}

static bool is_allowed(const trial *t, unsigned code)
{
    const tw_constraints *constraints = t->model.formation->constraints;
    int degrees[PEOPLE] = {0};
    bool allowed = true;
    for (int d = 0; d < DYADS; d++) {
        const tw_tie tie = t->world.dyads.items[d];
        if (code >> d & 1) {
            allowed &= !tw_constraints_hold(constraints, tie.from, tie.to) &&
                       tw_constraints_have_room(constraints, TW_OUT, tie.from, degrees[tie.from]++) &&
                       tw_constraints_have_room(constraints, TW_OUT, tie.to, degrees[tie.to]++);
        }
    }
    return allowed;
}

/* Straight from the definition of a step. */
static void find_transitions(const trial *t, double chances[NETWORKS][NETWORKS])
{
    const example *given = t->given;
    double formation[NETWORKS];
    double lasting[DYADS];
    double statistics[MOST];
    for (unsigned code = 0; code < NETWORKS; code++) {
        statistics_of(t, t->model.formation, code, statistics);
        formation[code] = exp(tw_log_odds(t->model.formation->count, given->coefficients, statistics) +
                              given->shift * statistics[0]);
    }
    for (int d = 0; d < DYADS; d++) {
        double duration = given->durations[0];
        statistics_of(t, t->model.durations.model, 1U << d, statistics);
        for (size_t k = 1; k < t->model.durations.model->count; k++) {
            duration = statistics[k] != 0 ? given->durations[k] : duration;
        }
        lasting[d] = (1 - 1 / duration) / pow(1 - given->departure_rate, 2);
    }
    for (unsigned code = 0; code < NETWORKS; code++) {
        const unsigned old = given->dissolution == NULL && given->durations[0] == 1 ? 0 : code;
        double total = 0;
        for (unsigned next = 0; next < NETWORKS; next++) {
            double weight = is_allowed(t, next) * formation[old | next];
            for (int d = 0; d < DYADS; d++) {
                weight *= (old >> d & 1) == 0 ? 1 : (next >> d & 1) != 0 ? lasting[d] : 1 - lasting[d];
            }
            total += chances[code][next] = weight;
        }
        for (unsigned next = 0; next < NETWORKS; next++) {
            chances[code][next] /= total;
        }
    }
}

static unsigned code_of(const trial *t)
{
    unsigned code = 0;
    for (int d = 0; d < DYADS; d++) {
        const tw_tie dyad = t->world.dyads.items[d];
        code |= (unsigned)tw_net_has(tw_layer_net(t->layer), dyad.from, dyad.to) << d;
    }
    return code;
}

static void check_transitions(const example *given)
{
    trial t;
    double(*chances)[NETWORKS] = NULL;
    double(*counts)[NETWORKS] = NULL;
    double visits[NETWORKS] = {0};
    start(&t, given, PEOPLE);
    OK(&t, TW_NEW(&t.world.arena, chances, NETWORKS));
    OK(&t, TW_NEW(&t.world.arena, counts, NETWORKS));
    find_transitions(&t, chances);
    int misreported = 0;
    for (unsigned k = 0, code = code_of(&t); k < TINY_STEPS; k++) {
        step(&t);
        const unsigned next = code_of(&t);
        misreported += (int)tw_layer_formed(t.layer).count != __builtin_popcount(next & ~code) ||
                       (int)tw_layer_ended(t.layer).count != __builtin_popcount(code & ~next);
        counts[code][next]++;
        visits[code]++;
        code = next;
    }
    double chi_square = 0;
    double cells = 0;
    double impossible = 0;
    double drift = 0; /* in the number of ties, which shows a short chain first */
    double variance = 0;
    for (unsigned cell = 0; cell < NETWORKS * NETWORKS; cell++) {
        const unsigned code = cell / NETWORKS;
        const double expected = visits[code] > 0 ? visits[code] * chances[code][cell % NETWORKS] : 0;
        const double count = counts[code][cell % NETWORKS];
        const int change = __builtin_popcount(cell % NETWORKS) - __builtin_popcount(code);
        impossible += expected == 0 ? count : 0;
        chi_square += expected >= 5 ? pow(count - expected, 2) / expected : 0;
        cells += expected >= 5;
        drift += change * (count - expected);
        variance += change * change * expected;
    }
    cr_expect_eq(misreported, 0, "%s", given->formula);
    cr_expect_eq(impossible, 0, "%s", given->formula);
    cr_expect_lt(chi_square, cells + 4 * sqrt(2 * cells), "%s: %g on %g cells", given->formula, chi_square,
                 cells);
    cr_expect_lt(fabs(drift), 4 * sqrt(variance), "%s: z = %g", given->formula, drift / sqrt(variance));
    finish(&t);
}

Test(layer, independent_dyads_step_exactly)
{
    check_transitions(&(example){"edges", .coefficients = {0.7}, .durations = {2}});
    check_transitions(&(example){"edges + nodematch('Sex')",
                                 NULL,
                                 "edges + nodematch('Sex')",
                                 {-1, 1},
                                 {1, 4},
                                 .shift = -0.4,
                                 .departure_rate = 0.05});
    check_transitions(&(example){"edges + edgecov('distance')", .coefficients = {-2, 3}, .durations = {3}});
}

Test(layer, dependent_dyads_step_by_the_definition)
{
    check_transitions(
        &(example){"edges + concurrent", .coefficients = {-0.5, -1}, .durations = {2}, .shift = 0.3});
    check_transitions(
        &(example){"edges + degree(1, by='Sex')", .coefficients = {-2, 1.5, -0.5}, .durations = {5}});
    check_transitions(&(example){"edges + triangle", .coefficients = {-2, 2}, .durations = {3}});
    check_transitions(
        &(example){"edges + gwesp(0.5, fixed=TRUE)", .coefficients = {-1.5, 0.8}, .durations = {1}});
    check_transitions(
        &(example){"edges + degrange(from=2)", .coefficients = {0, -INFINITY}, .durations = {2}});
}

Test(layer, offers_by_degree_step_by_the_definition)
{
    check_transitions(&(example){"edges + nodematch('Sex') + degree(1, by='Sex') + degrange(from=3)",
                                 .coefficients = {-1, 0.5, 1.5, -1, -INFINITY}, .durations = {2},
                                 .sweeps = 16, .by_degree = true});
    check_transitions(&(example){"edges + triangle + gwdegree(0.5, fixed=TRUE)", "bd(maxout=2)",
                                 .coefficients = {-2, 0.5, 1}, .durations = {3}, .sweeps = 16,
                                 .by_degree = true});
}

Test(layer, constraints_bind_the_next_network)
{
    check_transitions(&(example){"edges", "bd(maxout=1)", .coefficients = {0}, .durations = {5}});
    check_transitions(&(example){"edges + concurrent", "bd(maxout=2)", "edges + nodematch('Sex')",
                                 .coefficients = {-0.5, 0.5}, .durations = {3, 1}});
    check_transitions(&(example){"edges", "bd(maxout=1) + blocks('Sex', levels2=c(1,3))",
                                 .coefficients = {-1}, .durations = {2}});
}

/* The ties that form in a step, against the same step swept three times as long. */
static void check_length(const example *given)
{
    enum { TIES = 6000 };
    trial t;
    start(&t, given, 400);
    tw_layer *layer = t.layer;
    double ties = 0;
    double gap = 0;
    double squares = 0;
    int failures = 0;
    while (ties < TIES) {
        failures += tw_layer_begin_step(layer, TW_CRUDE, 0, layer->afresh, &t.err) != TW_OK;
        double early = 0;
        for (int sweep = 1; sweep <= 3 * layer->effort.sweeps; sweep++) {
            failures += tw_formation_sweep(layer) != TW_OK;
            early = sweep == layer->effort.sweeps ? (double)layer->fresh.count : early;
        }
        const double late = (double)layer->fresh.count;
        ties += late;
        gap += early - late;
        squares += (early - late) * (early - late);
        failures +=
            tw_layer_settle_endings(layer) != TW_OK || tw_layer_end_step(layer, layer->afresh) != TW_OK;
    }
    cr_assert_eq(failures, 0);
    cr_expect_lt(fabs(gap), 3.5 * sqrt(squares), "%s at duration %g: %g of %g ties", given->formula,
                 given->durations[0], gap, ties);
    finish(&t);
}

Test(layer, the_chain_is_long_enough_at_every_turnover)
{
    static const double durations[] = {1, 2, 5, 50, 500};
    for (size_t d = 0; d < TW_COUNT(durations); d++) {
        const double turnover = -log(durations[d]);
        check_length(&(example){"edges + concurrent", .coefficients = {-7.3 + turnover, 1.4},
                                .durations = {durations[d]}});
        check_length(&(example){"edges", "bd(maxout=1)", .coefficients = {-4.5 + turnover},
                                .durations = {durations[d]}});
    }
}

/* The long run of the exact transitions, against means with controls and their standard errors. */
static void check_controls(const example *given)
{
    trial t;
    double(*chances)[NETWORKS] = NULL;
    double shares[2][NETWORKS] = {{1}};
    double exact[MOST] = {0};
    start(&t, given, PEOPLE);
    OK(&t, TW_NEW(&t.world.arena, chances, NETWORKS));
    find_transitions(&t, chances);
    for (int turn = 0; turn < 400; turn++) {
        tw_multiply_rows(1, NETWORKS, shares[turn % 2], *chances, shares[(turn + 1) % 2]);
    }
    for (unsigned code = 0; code < NETWORKS; code++) {
        double statistics[MOST];
        statistics_of(&t, t.model.formation, code, statistics);
        for (size_t k = 0; k < t.model.formation->count; k++) {
            exact[k] += shares[0][code] * statistics[k];
        }
    }
    tw_history_mean found[2];
    for (int controlled = 0; controlled < 2; controlled++) {
        const tw_history_plan plan = {.runs = 2, .steps = 10000, .controlled = controlled};
        tw_history history;
        OK(&t, tw_history_run(&t.world.arena, &t.model, &plan, &t.run, &history, &t.err));
        for (size_t k = t.model.formation->count; k-- > 0;) {
            tw_history_mean *own = &found[controlled];
            OK(&t, tw_history_average(&history, (tw_series_ratio){k, SIZE_MAX}, own));
            cr_expect_lt(fabs(own->mean - exact[k]), 4 * own->std_error, "%s: %g, not %g", given->formula,
                         own->mean, exact[k]);
        }
    }
    cr_expect_lt(found[1].std_error, 0.8 * found[0].std_error, "%s: %g against %g", given->formula,
                 found[1].std_error, found[0].std_error);
    finish(&t);
}

Test(layer, controls_sharpen_the_long_run_means_without_bias)
{
    check_controls(&(example){"edges + triangle", .coefficients = {-3, 1}, .durations = {12}, .sweeps = 12});
    check_controls(&(example){"edges + concurrent", "bd(maxout=2)", .coefficients = {-2, 0.5},
                              .durations = {6}, .sweeps = 12});
    check_controls(&(example){"edges + nodematch('Sex') + degree(1, by='Sex')",
                              NULL,
                              "edges + nodematch('Sex')",
                              {-3, 0.5, 1, -0.5},
                              {8, 40},
                              .sweeps = 6,
                              .by_degree = true});
    check_controls(
        &(example){"edges + concurrent", .coefficients = {-0.5, -1}, .durations = {1}, .sweeps = 12});
}

/* Among so few people the mean field misses, so the gauge must make up for it. The reference is a long run
 * with the other controls, which share no code with the gauge. */
static void check_gauge(const example *given, const double *targets, double shift)
{
    trial t;
    tw_fit fit;
    const tw_mean_field *field = NULL;
    double coefficients[MOST] = {0};
    start(&t, given, 50);
    const size_t count = t.model.formation->count;
    OK(&t, tw_fit_new(&t.world.arena, count, t.model.formation->names, &fit));
    for (size_t k = 0; k < count; k++) {
        fit.estimates[k] = given->coefficients[k];
        fit.roles[k] = isinf(fit.estimates[k]) ? TW_AT_BOUND : TW_ESTIMATED;
    }
    OK(&t, tw_mean_field_solve(&t.world.arena, &t.model, &fit, targets, &field));
    cr_assert_not_null(field, "%s", given->formula);
    memcpy(coefficients, tw_mean_field_coefficients(field), count * sizeof *coefficients);
    coefficients[count - 1] += shift;
    t.model.step.coefficients = coefficients;
    t.model.burn_in = 60;
    tw_history plain;
    tw_history gauged;
    OK(&t, tw_history_run(&t.world.arena, &t.model,
                          &(tw_history_plan){.runs = 2, .steps = 3000, .controlled = true}, &t.run, &plain,
                          &t.err));
    OK(&t, tw_history_run(&t.world.arena, &t.model,
                          &(tw_history_plan){.runs = 4, .steps = 250, .stream = 2, .field = field}, &t.run,
                          &gauged, &t.err));
    for (size_t k = 0; k < count; k++) {
        tw_history_mean wanted;
        tw_history_mean found;
        OK(&t, tw_history_average(&plain, (tw_series_ratio){k, SIZE_MAX}, &wanted));
        OK(&t, tw_history_average(&gauged, (tw_series_ratio){k, SIZE_MAX}, &found));
        cr_expect_leq(fabs(found.mean - wanted.mean), 4 * hypot(found.std_error, wanted.std_error),
                      "%s: %g, not %g", given->formula, found.mean, wanted.mean);
        cr_expect_leq(found.std_error, 0.1, "%s", given->formula);
        cr_expect(shift != 0 || fabs(wanted.mean - targets[k]) < 1.2, "%s: %g", given->formula, wanted.mean);
    }
    finish(&t);
}

Test(layer, the_gauge_reads_the_long_run_that_the_mean_field_nearly_has)
{
    const example concurrent = {"edges + concurrent", .coefficients = {-4}, .durations = {2}, .sweeps = 8};
    check_gauge(&concurrent, (double[]){25, 11}, 0);
    check_gauge(&concurrent, (double[]){25, 11}, 0.15);
    check_gauge(
        &(example){"edges + gwdegree(0.5, fixed=TRUE)", .coefficients = {-3}, .durations = {1}, .sweeps = 8},
        (double[]){30, 44}, 0);
    check_gauge(&(example){"edges + degree(1, by='Sex') + degrange(from=4)", "blocks('Sex', levels2=c(1,3))",
                           .coefficients = {-5, 0, 0, -INFINITY}, .durations = {5}, .sweeps = 8},
                (double[]){20, 12, 10, 0}, 0);
    check_gauge(&(example){"edges + nodematch('Sex') + concurrent",
                           NULL,
                           "edges + nodematch('Sex')",
                           {-5, -1},
                           {2, 9},
                           .sweeps = 8},
                (double[]){22, 14, 9}, 0);
}

typedef struct {
    tw_table table; /* a row for each slot */
    bool *present;
    tw_node slots;
} register_of_people;

static void draw_person(trial *t, register_of_people *people, tw_node slot)
{
    const tw_table *fitted = t->world.data.nodes;
    for (size_t c = 0; c < fitted->count; c++) {
        const size_t row = tw_rng_below(&t->world.rng, fitted->rows);
        tw_column *column = &people->table.columns[c];
        if (column->type == TW_TEXT) {
            column->texts[slot] = fitted->columns[c].texts[row];
        } else {
            column->numbers[slot] =
                fitted->columns[c].numbers[row] + (column->type == TW_REAL ? 0.125 * slot : 0);
        }
    }
}

static register_of_people start_register(trial *t, tw_node slots)
{
    tw_arena *arena = &t->world.arena;
    const tw_table *fitted = t->world.data.nodes;
    register_of_people people = {{.name = "nodes", .rows = (size_t)slots, .count = fitted->count},
                                 .slots = slots};
    OK(t, TW_NEW(arena, people.present, (size_t)slots));
    OK(t, TW_NEW(arena, people.table.columns, fitted->count));
    for (size_t c = 0; c < fitted->count; c++) {
        const tw_column *from = &fitted->columns[c];
        tw_column *column = &people.table.columns[c];
        *column = (tw_column){.name = from->name, .type = from->type};
        OK(t, TW_NEW(arena, column->texts, (size_t)slots));
        OK(t, TW_NEW(arena, column->numbers, (size_t)slots));
        for (size_t row = 0; row < (size_t)slots; row++) {
            column->texts[row] = from->type == TW_TEXT ? from->texts[row % fitted->rows] : NULL;
            column->numbers[row] = from->type == TW_TEXT ? 0 : from->numbers[row % fitted->rows];
            people.present[row] = row < fitted->rows;
        }
    }
    return people;
}

static void stir(trial *t, register_of_people *people)
{
    for (int event = 0; event < 6; event++) {
        const tw_node slot = (tw_node)tw_rng_below(&t->world.rng, (uint64_t)people->slots);
        if (people->present[slot] && event % 3 == 0) {
            tw_layer_depart(t->layer, slot);
            people->present[slot] = false;
            continue;
        }
        draw_person(t, people, slot);
        OK(t, (people->present[slot] ? tw_layer_change : tw_layer_arrive)(t->layer, slot, &people->table,
                                                                          (size_t)slot, &t->err));
        people->present[slot] = true;
    }
}

/* Each dyad's odds, as a model built on the people now present gives them. */
static int count_wrong_odds(trial *t, const register_of_people *people)
{
    const tw_data data = {.nodes = &people->table};
    const tw_net *net = tw_layer_net(t->layer);
    const tw_model *model = NULL;
    tw_view view;
    tw_toggle toggle;
    double gains[MOST];
    int wrong = 0;
    OK(t, tw_data_view(&data, NULL, 0, &view, &t->err));
    OK(t, tw_model_new_constrained(&t->world.arena, &view, t->given->formula, t->given->constraints, &model,
                                   &t->err));
    OK(t, tw_toggle_new(&t->world.arena, model, &toggle));
    for (tw_node i = 0; i < people->slots && i < net->frame.size; i++) {
        wrong += !people->present[i] && tw_net_degree(net, TW_OUT, i) > 0;
        for (tw_node j = 0; j < i; j++) {
            if (people->present[i] && people->present[j] && !tw_net_has(net, i, j)) {
                tw_model_change(model, net, i, j, &toggle, gains);
                const double odds =
                    !tw_constraints_hold(model->constraints, i, j) *
                    exp(tw_log_odds(model->count, t->given->coefficients, gains) + t->given->shift);
                const tw_prospect prospect = tw_formation_prospect(t->layer, (tw_tie){i, j});
                wrong += fabs(prospect.odds - odds) > 1e-9 * odds || (odds > 0 && prospect.rate == 0);
            }
        }
    }
    return wrong;
}

static void check_open(const example *given)
{
    trial t;
    start(&t, given, 6);
    if (t.model.bars_arrivals != NULL && given->sweeps > 0) {
        finish(&t);
        return;
    }
    register_of_people people = start_register(&t, 40);
    int64_t ties = 0;
    for (int round = 0; round < 60; round++) {
        stir(&t, &people);
        const int64_t before = tw_layer_net(t.layer)->ties;
        step(&t);
        const int64_t after = tw_layer_net(t.layer)->ties;
        cr_assert_eq(after - before,
                     (int64_t)tw_layer_formed(t.layer).count - (int64_t)tw_layer_ended(t.layer).count);
        cr_expect_eq(round % 20 == 19 || given->sweeps == 0 ? count_wrong_odds(&t, &people) : 0, 0,
                     "%s, round %d", given->formula, round);
        ties += after;
    }
    cr_expect_gt(ties, 300, "%s", given->formula);
    finish(&t);
}

Test(layer, terms_see_the_people_who_arrive_and_change)
{
    check_open(&(example){"edges + nodematch('Sex') + nodefactor('Grade')",
                          NULL,
                          "edges + nodematch('Sex')",
                          {-4, 1, 0.3, -0.3},
                          {3, 9},
                          .shift = -0.2});
    check_open(&(example){"edges + absdiff('income') + nodecov(~income * Grade) + degree(1, by='Sex')",
                          "bd(maxout=3) + blocks('Sex', levels2=c(1,3))",
                          .coefficients = {-2, -0.1, 0.001, 0.5, -0.5}, .durations = {4}});
    check_open(
        &(example){"edges + triangle('Sex') + degree(2, by='Sex', homophily=TRUE) + gwdegree(1, fixed=TRUE)",
                   .coefficients = {-3.5, 0.4, 0.3, 0.2}, .durations = {4}});
    check_open(&(example){"edges + nodematch('Grade') + degree(1, by='Sex')",
                          .coefficients = {-3, 0.5, 1, -1}, .durations = {4}, .sweeps = 3,
                          .by_degree = true});
}

Test(layer, every_term_follows_an_open_population_or_bars_it)
{
    for (const tw_term_family *const *family = tw_term_families; *family != NULL; family++) {
        for (const tw_term_type *type = (*family)->types; type < (*family)->types + (*family)->count;
             type++) {
            char formula[200];
            example given = {formula, .coefficients = {-3}, .durations = {4}, .sweeps = 2};
            for (int k = 1; k < MOST; k++) {
                given.coefficients[k] = -0.001 * k;
            }
            cr_assert_lt(snprintf(formula, sizeof formula, "edges + %s", type->example), (int)sizeof formula);
            /* These two are edges on the scale of the fitted population. */
            const bool scaled = strcmp(type->name, "density") == 0 || strcmp(type->name, "meandeg") == 0;
            const bool refused = strcmp(type->name, "Taper") == 0;
            if ((type->networks & TW_UNDIRECTED) != 0 && !scaled && !refused) {
                check_open(&given);
            }
        }
    }
}

Test(layer, an_operator_with_several_terms_follows_an_open_population)
{
    check_open(&(example){"edges + Label(~nodematch('Sex') + nodefactor('Sex') + concurrent, 'x', 'prepend')",
                          .coefficients = {-3, 0.5, -0.2, -0.3}, .durations = {4}});
}

Test(layer, newcomers_get_their_share_of_ties)
{
    const example given = {"edges + nodematch('Sex')", .coefficients = {-4, 1}, .durations = {1},
                           .shift = -0.5};
    trial t;
    start(&t, &given, 6);
    register_of_people people = start_register(&t, 40);
    const tw_column *sex = tw_table_find(&people.table, "Sex");
    double expected = 0;
    double ties = 0;
    for (int round = 0; round < 2000; round++) {
        stir(&t, &people);
        step(&t);
        ties += (double)tw_layer_net(t.layer)->ties;
        for (tw_node i = 0; i < people.slots; i++) {
            for (tw_node j = 0; people.present[i] && j < i; j++) {
                expected +=
                    people.present[j] / (1 + exp(strcmp(sex->texts[i], sex->texts[j]) == 0 ? 3.5 : 4.5));
            }
        }
    }
    cr_expect_lt(fabs(ties - expected), 4 * sqrt(expected), "%g, not %g", ties, expected);
    finish(&t);
}

Test(layer, no_one_arrives_where_a_term_knows_people_by_name)
{
    static const char *const formulas[] = {"edges + sociality(nodes=1)", "edges + triadcensus(1)"};
    for (size_t f = 0; f < TW_COUNT(formulas); f++) {
        const example given = {formulas[f], .coefficients = {-2, 0.1}, .durations = {2}, .sweeps = 1};
        trial t;
        start(&t, &given, 6);
        cr_expect_str_eq(t.model.bars_arrivals, formulas[f] + strlen("edges + "));
        cr_expect_eq(tw_layer_arrive(t.layer, 6, t.world.data.nodes, 0, &t.err), TW_BAD_INPUT);
        finish(&t);
    }
}

Test(layer, only_a_model_near_its_limit_is_a_strain_and_pilots_stop_when_that_is_spent)
{
    const example easy = {
        .formula = "edges + isolates", .coefficients = {-6, -0.5}, .durations = {3}, .sweeps = 5};
    const example hard = {
        .formula = "edges + isolates", .coefficients = {-14, -13}, .durations = {3}, .sweeps = 5};
    tw_strain strain = {.left = 1e5};
    trial t;
    start(&t, &easy, 200);
    OK(&t, tw_effort_find_for_step(&t.model, &strain, &t.run, &t.err));
    cr_assert(strain.left == 1e5 && strain.step == 0);
    finish(&t);
    start(&t, &hard, 200);
    cr_assert_eq(tw_effort_find_for_step(&t.model, &strain, &t.run, &t.err), TW_NO_ESTIMATE);
    cr_assert(strain.left < 0 && strstr(t.err.message, "--time-limit") != NULL);
    finish(&t);
}
