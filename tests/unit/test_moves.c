/* Chains that keep ties or degrees, or run between tight bounds, against lists of the networks allowed. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "ergm/dyads.h"
#include "ergm/sampler.h"
#include "term_world.h"

enum { MOST = 6, MOST_NETWORKS = 20000, DRAWS = 1000, SWEEPS_A_DRAW = 12 };

typedef struct {
    tw_frame frame;
    const char *ties; /* such as "01 12" */
    const char *constraints, *formula;
    double coefficients[MOST];
    size_t networks; /* that are allowed, counted by hand; 0 if they are not */
} example;

typedef struct {
    uint64_t code; /* a bit for each dyad */
    double weight, seen;
} outcome;

typedef struct {
    const example *given;
    term_world world;
    const tw_model *model;
    tw_net *data, *net;
    outcome *outcomes; /* by code */
    size_t count;
    double total;
} trial;

static void start(trial *t, const example *given)
{
    *t = (trial){.given = given};
    term_world_start(&t->world, given->frame);
    tw_ties *ties = &t->world.view.ties;
    *ties = term_world_draw(&t->world, 0);
    for (; ties->count < (strlen(given->ties) + 1) / 3; ties->count++) {
        const char *pair = given->ties + 3 * ties->count;
        ties->items[ties->count] = (tw_tie){pair[0] - '0', pair[1] - '0'};
    }
    qsort(ties->items, ties->count, sizeof *ties->items, tw_tie_compare);
    tw_error err = {0};
    cr_assert_eq(tw_model_new_constrained(&t->world.arena, &t->world.view, given->formula, given->constraints,
                                          &t->model, &err),
                 TW_OK, "%s", err.message);
    cr_assert_eq(tw_net_from_ties(given->frame, *ties, &t->data), TW_OK);
    cr_assert_eq(tw_net_new(given->frame, 0, &t->net), TW_OK);
    cr_assert_eq(TW_NEW(&t->world.arena, t->outcomes, MOST_NETWORKS), TW_OK);
}

static void count_statistics(trial *t, const tw_net *net, double *out)
{
    tw_arena scratch = {0};
    tw_ties ties = {0};
    if (tw_net_list_ties(&scratch, net, &ties) != TW_OK ||
        tw_model_statistics(t->model, ties, NULL, out) != TW_OK) {
        cr_assert_fail("no statistics");
    }
    tw_arena_free(&scratch);
}

/* Tries both states of the first `left` dyads, the last of them first. */
static void enumerate(trial *t, size_t left, uint64_t code)
{
    const tw_constraints *constraints = t->model->constraints;
    if (left == 0) {
        double statistics[MOST];
        if (tw_constraints_allow(constraints, t->net) && t->count < MOST_NETWORKS) {
            count_statistics(t, t->net, statistics);
            const double weight = exp(tw_log_odds(t->model->count, t->given->coefficients, statistics));
            t->outcomes[t->count++] = (outcome){code, weight, 0};
            t->total += weight;
        }
        return;
    }
    const tw_tie dyad = t->world.dyads.items[left - 1];
    const bool held = tw_constraints_hold(constraints, dyad.from, dyad.to);
    const bool tied = tw_net_has(t->data, dyad.from, dyad.to);
    if (!held || !tied) {
        enumerate(t, left - 1, code);
    }
    if ((!held || tied) && tw_constraints_fit_tie(constraints, t->net, dyad.from, dyad.to) &&
        tw_net_add(t->net, dyad.from, dyad.to) == TW_OK) {
        enumerate(t, left - 1, code | UINT64_C(1) << (left - 1));
        tw_net_remove(t->net, dyad.from, dyad.to);
    }
}

static int compare_codes(const void *left, const void *right)
{
    const uint64_t a = ((const outcome *)left)->code;
    const uint64_t b = ((const outcome *)right)->code;
    return (a > b) - (a < b);
}

static bool note_draw(trial *t, const tw_net *net)
{
    outcome key = {0};
    for (size_t d = 0; d < t->world.dyads.count; d++) {
        key.code |= (uint64_t)tw_net_has(net, t->world.dyads.items[d].from, t->world.dyads.items[d].to) << d;
    }
    outcome *found = bsearch(&key, t->outcomes, t->count, sizeof key, compare_codes);
    return found != NULL && found->weight > 0 && ++found->seen > 0;
}

static void run_chain(trial *t)
{
    tw_run run;
    tw_runner runner = {.run = &run};
    double statistics[MOST];
    double counted[MOST];
    tw_run_start(&run, 1, 1, NULL);
    cr_assert_eq(tw_ergm_simulator_new(t->model, &run, &runner.simulator), TW_OK);
    const tw_simulator *simulator = runner.simulator;
    cr_assert_eq(tw_runner_settle(&runner, t->given->coefficients, 2000, statistics), TW_OK);
    const int64_t spacing = SWEEPS_A_DRAW * simulator->type->sweep(simulator, 0);
    bool allowed = true;
    for (int draw = 0; allowed && draw < DRAWS; draw++) {
        allowed = tw_runner_advance(&runner, spacing, statistics) == TW_OK &&
                  note_draw(t, simulator->type->network(simulator, 0));
    }
    cr_expect(allowed, "%s: a network breaks it", t->given->constraints);
    count_statistics(t, simulator->type->network(simulator, 0), counted);
    for (size_t k = 0; k < t->model->count; k++) {
        cr_expect_float_eq(statistics[k], counted[k], 1e-6, "%s: %s", t->given->constraints,
                           t->model->names[k]);
    }
    tw_simulator_free(runner.simulator);
}

static int compare_weights(const void *left, const void *right)
{
    const double a = ((const outcome *)left)->weight;
    const double b = ((const outcome *)right)->weight;
    return a != b ? (a > b) - (a < b) : compare_codes(left, right);
}

/* Pearson's statistic in standard deviations, with networks of like weights pooled. */
static double misfit(trial *t)
{
    double sum = 0;
    double cells = 0;
    double expected = 0;
    double observed = 0;
    qsort(t->outcomes, t->count, sizeof *t->outcomes, compare_weights);
    for (const outcome *item = t->outcomes; item < t->outcomes + t->count; item++) {
        expected += DRAWS * item->weight / t->total;
        observed += item->seen;
        if (expected >= DRAWS / 40.0) {
            sum += pow(observed - expected, 2) / expected;
            cells++;
            expected = observed = 0;
        }
    }
    return (sum - cells) / sqrt(2 * cells);
}

static void check_all(const example *examples, size_t count)
{
    for (const example *given = examples; given < examples + count; given++) {
        trial t;
        start(&t, given);
        enumerate(&t, t.world.dyads.count, 0);
        cr_assert(t.count > 1 && t.count < MOST_NETWORKS &&
                      (given->networks == 0 || t.count == given->networks),
                  "%s: %zu networks", given->constraints, t.count);
        run_chain(&t);
        const double distance = misfit(&t);
        cr_expect_lt(distance, 5, "%s under %s: %g", given->formula, given->constraints, distance);
        tw_net_free(t.data);
        tw_net_free(t.net);
        tw_arena_free(&t.world.arena);
    }
}

#define ONE_MODE(nodes)                                                                                      \
    {                                                                                                        \
        nodes, 0, false                                                                                      \
    }
#define DIRECTED(nodes)                                                                                      \
    {                                                                                                        \
        nodes, 0, true                                                                                       \
    }
#define TWO_MODE(first, second)                                                                              \
    {                                                                                                        \
        (first) + (second), first, false                                                                     \
    }

Test(moves, the_number_of_ties_is_kept)
{
    static const example examples[] = {
        {ONE_MODE(5), "01 02 12 23 34", "edges", "nodematch('Sex') + gwesp(0.5, TRUE)", {1, 0.7}, 252},
        {DIRECTED(4), "01 10 12 23 31", "edges", "mutual + ttriple + ctriple", {1, 0.6, -0.5}, 792},
        {TWO_MODE(3, 3), "03 04 14 25", "edges", "edgecov('distance') + b1star(2)", {2, -0.6}, 126},
        {ONE_MODE(5), "01 02 12 34", "edges + fixedas(cbind(1, 2:4))", "triangle + kstar(2)", {1, -0.3}, 21},
        {ONE_MODE(5), "01 12 23 34", "edges + bd(maxout=2)", "triangle + nodematch('Sex')", {1, 0.6}, 0},
        {ONE_MODE(6), "01 23 45", "edges + bd(maxout=1)", "edgecov('distance')", {1.5}, 15},
        {ONE_MODE(6), "01 12 23 45", "edges + bd(minout=1)", "kstar(2) + nodematch('Sex')", {0.5, 0.7}, 0},
        {ONE_MODE(5), "01 12 23", "edges", "nodematch('Sex') + kstar(2)", {-INFINITY, 0.7}, 120},
    };
    check_all(examples, TW_COUNT(examples));
}

Test(moves, degrees_are_kept_on_one_side)
{
    static const example examples[] = {
        {DIRECTED(4),
         "01 02 10 12 23 30",
         "odegrees",
         "mutual + ttriple + nodematch('Sex')",
         {1, 0.6, 1},
         81},
        {DIRECTED(5),
         "01 02 10 12 23 30 43",
         "odegrees",
         "gwesp(0.3, TRUE, type='OSP') + ctriple",
         {1, 1},
         2304},
        {DIRECTED(5),
         "01 02 10 12 23 30 43",
         "idegrees",
         "gwesp(0.3, TRUE, type='ISP') + mutual",
         {1, 1},
         864},
        {DIRECTED(5), "01 02 10 12 23 30 43", "idegrees", "ttriple + ctriple + ostar(2)", {1, 1, -0.5}, 864},
        {TWO_MODE(3, 4), "03 04 14 25 26", "b1degrees", "b2star(2) + nodematch('Sex')", {0.6, 1}, 144},
        {TWO_MODE(3, 4), "03 04 14 25 26", "b2degrees", "b1star(2) + edgecov('distance')", {-0.5, 2}, 81},
        {DIRECTED(4), "01 12 23 30", "odegrees + bd(maxin=1)", "mutual + nodematch('Sex')", {0.7, 0.5}, 9},
        {DIRECTED(4), "01 02 12 23 30", "odegrees + blocks('Sex', levels2=1)", "mutual", {1}, 36},
        {DIRECTED(4), "", "bd(minout=2, maxout=2)", "mutual + istar(2)", {1, -0.4}, 81},
    };
    check_all(examples, TW_COUNT(examples));
}

Test(moves, degrees_are_kept_on_both_sides)
{
    static const example examples[] = {
        {ONE_MODE(7),
         "01 02 03 12 14 25 34 56",
         "degrees",
         "gwesp(0.5, TRUE) + nodematch('Sex')",
         {0.8, 0.7},
         0},
        {ONE_MODE(6), "", "bd(minout=2, maxout=2)", "triangle + edgecov('distance')", {1, 1}, 70},
        {DIRECTED(5),
         "01 02 03 10 12 21 24 32 40",
         "degrees",
         "mutual + ttriple + ctriple",
         {0.8, 0.6, -0.7},
         0},
        {DIRECTED(5),
         "01 02 03 10 12 21 24 32 40",
         "odegrees + idegrees",
         "gwesp(0.3, TRUE, type='ISP')",
         {1},
         0},
        {DIRECTED(3), "01 12 20", "degrees", "edgecov('distance')", {2}, 2},
        {TWO_MODE(4, 3),
         "04 05 14 25 26 36",
         "b1degrees + b2degrees",
         "nodematch('Sex') + cycle(4)",
         {0.5, 1},
         15},
        {ONE_MODE(8), "02 46 13 57", "degrees + blockdiag('Sex')", "edgecov('distance')", {1}, 9},
    };
    check_all(examples, TW_COUNT(examples));
}

Test(moves, detours_reach_networks_that_swaps_and_toggles_cannot)
{
    static const example examples[] = {
        {ONE_MODE(6),
         "01 23 45",
         "degrees + fixallbut(cbind(1:6, c(2:6, 1)))",
         "edgecov('distance')",
         {1},
         2},
        {DIRECTED(6),
         "01 12 20 34 45 53",
         "degrees + Dyads(fix=~nodematch('Grade'))",
         "mutual + nodematch('Sex')",
         {0.5, 0.3},
         80},
        {ONE_MODE(5),
         "",
         "bd(minout=c(2, 2, 1, 0, 1), maxout=c(2, 2, 1, 3, 2))",
         "edges + triangle",
         {0.3, 1},
         0},
        {DIRECTED(4), "", "bd(minout=1, maxin=1)", "mutual", {0.5}, 9},
        {TWO_MODE(3, 3), "", "bd(minout=1, maxout=2)", "edges + nodematch('Sex')", {-0.5, 1}, 0},
    };
    check_all(examples, TW_COUNT(examples));
}

Test(moves, bounds_by_attribute_are_kept)
{
    static const example examples[] = {
        {ONE_MODE(5), "", "bd('Sex', maxout=1)", "edges + triangle", {0.5, 1}, 104},
        {DIRECTED(4), "", "bd('Sex', maxout=cbind(1, 0), maxin=1)", "edges + mutual", {0.5, 1}, 0},
        {ONE_MODE(6),
         "",
         "bd('Sex', minout=cbind(1, 0), maxout=cbind(2, 1))",
         "edges + triangle",
         {-0.5, 1},
         0},
        {ONE_MODE(6), "01 02 13 23 24 45", "degrees + bd('Sex', minout=cbind(1, 0))", "triangle", {1}, 0},
        {DIRECTED(4), "01 02 12 23 30", "odegrees + bd('Sex', maxin=1)", "mutual + ttriple", {1, 0.5}, 0},
        {ONE_MODE(5), "01 02 13 34", "edges + bd('Sex', maxout=1)", "kstar(2)", {0.5}, 0},
    };
    check_all(examples, TW_COUNT(examples));
}
