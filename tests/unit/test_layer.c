/* The steps of a dynamic network against exact long runs on tiny networks, and against longer chains on
 * larger ones. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "base/algebra.h"
#include "dynamic/effort.h"
#include "dynamic/formation.h"
#include "dynamic/history.h"
#include "ergm/dyads.h"
#include "layer_trial.h"

enum { PEOPLE = 4, DYADS = 6, NETWORKS = 1 << DYADS, TINY_STEPS = 30000 };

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
    trial_start(&t, given, PEOPLE);
    OK(&t, TW_NEW(&t.world.arena, chances, NETWORKS));
    OK(&t, TW_NEW(&t.world.arena, counts, NETWORKS));
    find_transitions(&t, chances);
    int misreported = 0;
    for (unsigned k = 0, code = code_of(&t); k < TINY_STEPS; k++) {
        trial_step(&t);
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
    trial_finish(&t);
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
    trial_start(&t, given, 400);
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
    trial_finish(&t);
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
    trial_start(&t, given, PEOPLE);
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
    trial_finish(&t);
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
    trial_start(&t, given, 50);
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
    trial_finish(&t);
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

Test(layer, only_a_model_near_its_limit_is_a_strain_and_pilots_stop_when_that_is_spent)
{
    const example easy = {
        .formula = "edges + isolates", .coefficients = {-6, -0.5}, .durations = {3}, .sweeps = 5};
    const example hard = {
        .formula = "edges + isolates", .coefficients = {-14, -13}, .durations = {3}, .sweeps = 5};
    tw_strain strain = {.left = 1e5};
    trial t;
    trial_start(&t, &easy, 200);
    OK(&t, tw_effort_find_for_step(&t.model, &strain, &t.run, &t.err));
    cr_assert(strain.left == 1e5 && strain.step == 0);
    trial_finish(&t);
    trial_start(&t, &hard, 200);
    cr_assert_eq(tw_effort_find_for_step(&t.model, &strain, &t.run, &t.err), TW_NO_ESTIMATE);
    cr_assert(strain.left < 0 && strstr(t.err.message, "--time-limit") != NULL);
    trial_finish(&t);
}
