/* The sampler against exact distributions on tiny networks, and against exact means on larger ones. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "ergm/dyads.h"
#include "ergm/networks.h"
#include "ergm/sampler.h"
#include "infer/sample.h"
#include "term_world.h"

enum { MOST = 20, MOST_DYADS = 12, NETWORKS = 1 << MOST_DYADS, TINY_DRAWS = 40000 };

typedef struct {
    tw_frame frame;
    const char *formula;
    double coefficients[MOST];
    double density; /* at the start */
    const char *constraints;
} example;

typedef struct {
    const example *given;
    term_world world;
    const tw_model *model;
    tw_toggle toggles[TW_CHAINS];
    uint16_t *codes; /* of each draw: a bit for each dyad */
    double *scores;  /* by draw, then statistic */
} trial;

static void start(trial *t, const example *given)
{
    *t = (trial){.given = given};
    term_world_start(&t->world, given->frame);
    double *income = tw_table_find(t->world.data.nodes, "income")->numbers;
    for (size_t node = 0; node < t->world.data.nodes->rows; node++) {
        income[node] += tw_rng_uniform(&t->world.rng);
    }
    t->world.view.ties = term_world_draw(&t->world, given->density);
    tw_error err = {0};
    cr_assert_eq(tw_model_new_constrained(&t->world.arena, &t->world.view, given->formula, given->constraints,
                                          &t->model, &err),
                 TW_OK, "%s", err.message);
    cr_assert_eq(tw_ergm_allowed_start(&t->world.arena, t->model, &t->model, &err), TW_OK, "%s", err.message);
    cr_assert_leq(t->model->count, MOST);
}

static tw_draws draw(trial *t, size_t count, tw_draw_visitor visit)
{
    const tw_draw_request request = {t->given->coefficients, count, .visit = visit, .context = t};
    tw_simulator *simulator = NULL;
    tw_run run;
    tw_draws draws;
    tw_error err = {0};
    tw_run_start(&run, 1, 1, NULL);
    cr_assert_eq(tw_ergm_simulator_new(t->model, &run, &simulator), TW_OK);
    cr_assert_eq(tw_draw_independent(&t->world.arena, simulator, &request, &run, &draws, &err), TW_OK,
                 "%s: %s", t->given->formula, err.message);
    tw_simulator_free(simulator);
    return draws;
}

static tw_status keep_code(void *context, int chain, size_t number, const tw_net *net)
{
    (void)chain;
    trial *t = context;
    for (size_t d = 0; d < t->world.dyads.count; d++) {
        t->codes[number] |= tw_net_has(net, t->world.dyads.items[d].from, t->world.dyads.items[d].to) << d;
    }
    return TW_OK;
}

static bool has_tie(tw_ties ties, tw_tie dyad)
{
    return bsearch(&dyad, ties.items, ties.count, sizeof dyad, tw_tie_compare) != NULL;
}

static bool is_allowed(const trial *t, tw_ties ties)
{
    const tw_constraints *constraints = t->model->constraints;
    tw_view view = t->model->view;
    view.ties = ties;
    bool allowed = tw_constraints_check(constraints, &view, &(tw_error){0}) == TW_OK;
    for (const tw_tie *dyad = t->world.dyads.items; dyad < t->world.dyads.items + t->world.dyads.count;
         dyad++) {
        allowed &= !tw_constraints_hold(constraints, dyad->from, dyad->to) ||
                   has_tie(ties, *dyad) == has_tie(t->model->view.ties, *dyad);
    }
    return allowed;
}

/* Fills each network's statistics and weight, and returns the total weight. */
static double enumerate(const trial *t, double *statistics, double *weights)
{
    double total = 0;
    for (size_t code = 0; code < (size_t)1 << t->world.dyads.count; code++) {
        tw_tie items[MOST_DYADS];
        tw_ties ties = {items, 0};
        for (size_t d = 0; d < t->world.dyads.count; d++) {
            items[ties.count] = t->world.dyads.items[d];
            ties.count += code >> d & 1;
        }
        double *own = statistics + code * MOST;
        if (tw_model_statistics(t->model, ties, NULL, own) != TW_OK) {
            cr_assert_fail("no statistics");
        }
        total += weights[code] =
            is_allowed(t, ties) ? exp(tw_log_odds(t->model->count, t->given->coefficients, own)) : 0;
    }
    return total;
}

/* Pearson's statistic in standard deviations. Rare networks are pooled; impossible ones give infinity. */
static double misfit(const double *seen, const double *weights, double total)
{
    double sum = 0;
    double cells = 0;
    double expected = 0;
    double observed = 0;
    for (size_t code = 0; code < NETWORKS; code++) {
        expected += TINY_DRAWS * weights[code] / total;
        observed += weights[code] == 0 && seen[code] > 0 ? INFINITY : seen[code];
        if (expected >= 10 || isinf(observed)) {
            sum += pow(observed - expected, 2) / expected;
            cells++;
            expected = observed = 0;
        }
    }
    return (sum - cells) / sqrt(2 * cells);
}

static void check_means(const trial *t, const tw_draws *draws, const double *exact)
{
    double mean[MOST];
    double variance[MOST];
    cr_assert_eq(tw_draws_moments(draws, mean, NULL), TW_OK);
    tw_draws_mean_variance(draws, variance);
    for (size_t k = 0; k < draws->count; k++) {
        cr_expect_leq(fabs(mean[k] - exact[k]), 4.5 * sqrt(variance[k]) + 1e-9, "%s: %s is %g, not %g",
                      t->given->formula, t->model->names[k], mean[k], exact[k]);
    }
}

static void check_distribution(const example *given)
{
    trial t;
    start(&t, given);
    double *statistics = NULL;
    double weights[NETWORKS] = {0};
    double seen[NETWORKS] = {0};
    double means[MOST] = {0};
    cr_assert_leq(t.world.dyads.count, MOST_DYADS);
    cr_assert_eq(TW_NEW(&t.world.arena, statistics, (size_t)NETWORKS * MOST), TW_OK);
    cr_assert_eq(TW_NEW(&t.world.arena, t.codes, TINY_DRAWS), TW_OK);
    const double total = enumerate(&t, statistics, weights);
    const tw_draws draws = draw(&t, TINY_DRAWS, keep_code);
    double drift = 0;
    for (size_t d = 0; d < TINY_DRAWS; d++) {
        seen[t.codes[d]]++;
        for (size_t k = 0; k < draws.count; k++) {
            drift = fmax(drift,
                         fabs(draws.values[d * draws.count + k] - statistics[(size_t)t.codes[d] * MOST + k]));
        }
    }
    for (size_t cell = 0; cell < (size_t)NETWORKS * MOST; cell++) {
        means[cell % MOST] += statistics[cell] * weights[cell / MOST] / total;
    }
    cr_expect_lt(drift, 1e-7, "%s: the statistics are not those of the networks", given->formula);
    cr_expect_lt(misfit(seen, weights, total), 5, "%s: %g", given->formula, misfit(seen, weights, total));
    check_means(&t, &draws, means);
    tw_arena_free(&t.world.arena);
}

static void check_all(void (*check)(const example *), const example *examples, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        check(&examples[k]);
    }
}

Test(sampler, undirected_and_two_mode_networks_come_with_their_exact_probabilities)
{
    static const example examples[] = {
        {{5, 0, false}, "edges + nodematch('Sex') + edgecov('distance')", {-1, 1, 0.7}, .density = 0.3},
        {{5, 0, false}, "edges + nodecov('Grade') + gwesp(0.5, TRUE)", {-4.5, 0.2, 0.6}, .density = 0.3},
        {{5, 0, false}, "edges + kstar(2) + triangle", {0.5, -0.5, 0.8}, .density = 0},
        {{5, 0, false}, "edges + triangle", {1, 0.3}, .density = 0.1},
        {{5, 0, false}, "edges + gwdsp(0.5, TRUE)", {-3, 0.4}, .density = 1},
        {{7, 3, false},
         "edges + b1star(2) + b2factor('Sex') + cycle(4)",
         {-0.7, -0.3, 0.6, 0.5},
         .density = 0.4},
    };
    check_all(check_distribution, examples, TW_COUNT(examples));
}

Test(sampler, directed_networks_come_with_their_exact_probabilities)
{
    static const example examples[] = {
        /* So many statistics that the kinds keep only those that are not 0. */
        {{4, 0, true},
         "mutual + nodemix('income', levels2=TRUE)",
         {0.8, 0, -1, 0.5, -0.4, 1, 0, -0.7, 0.2, -1.2, 0.3, 0, 0.6, -0.5, -0.9, 0.4},
         .density = 0.3},
        {{4, 0, true}, "edges + mutual + nodeofactor('Sex')", {-1.5, 2, 0.5}, .density = 0.3},
        {{4, 0, true}, "edges + gwesp(0.5, TRUE, type='OTP')", {-1, 0.6}, .density = 0.3},
        {{4, 0, true}, "edges + gwesp(0.5, TRUE, type='ITP')", {-1, 0.5}, .density = 0.3},
        {{4, 0, true}, "edges + gwesp(0.5, TRUE, type='OSP')", {-1, 0.6}, .density = 0.3},
        {{4, 0, true}, "edges + gwesp(0.5, TRUE, type='ISP')", {-1, 0.6}, .density = 0.3},
        {{4, 0, true}, "edges + gwesp(0.5, TRUE, type='RTP')", {-0.5, 0.6}, .density = 0.3},
        {{4, 0, true}, "edges + mutual + ttriple + ctriple", {-1.3, 1.2, 0.4, -0.6}, .density = 0.3},
        {{4, 0, true}, "edges + mutual + ttriple", {0.8, 0.5, 0.1}, .density = 0.9},
    };
    check_all(check_distribution, examples, TW_COUNT(examples));
}

Test(sampler, terms_that_keep_state_leave_the_probabilities_exact)
{
    static const example examples[] = {
        {{5, 0, false},
         "edges + F(~triangle, ~absdiff('Grade') < 2) + Log(~kstar(2), -1)",
         {-0.5, 1, -0.7},
         .density = 0.3},
        {{4, 0, true}, "edges + Symmetrize(~triangle + S(~isolates, ~1:3))", {-1, 0.5, 0.6}, .density = 0.3},
        {{7, 4, false},
         "edges + Proj1(~transitiveweights + B(~kstar(2), ~equalto(1)))",
         {-0.3, 0.3, -0.2},
         .density = 0.3},
    };
    check_all(check_distribution, examples, TW_COUNT(examples));
}

Test(sampler, infinite_coefficients_rule_networks_out_and_leave_the_rest_exact)
{
    static const example examples[] = {
        {{5, 0, false}, "edges + triangle", {0.3, -INFINITY}, .density = 0},
        {{5, 0, false}, "edges + nodematch('Grade') + triangle", {-0.3, -INFINITY, 0.5}, .density = 0},
        {{4, 0, true}, "edges + mutual + ttriple", {-0.3, -INFINITY, 0.5}, .density = 0},
        {{4, 0, true}, "edges + nodematch('Sex') + mutual", {-0.3, -INFINITY, 1}, .density = 0},
    };
    check_all(check_distribution, examples, TW_COUNT(examples));
}

Test(sampler, constrained_networks_come_with_their_exact_probabilities)
{
    static const example examples[] = {
        {{5, 0, false}, "edges + nodematch('Sex') + triangle", {2, 0.7, 1}, 0.5, "bd(maxout=2)"},
        {{5, 0, false}, "edges + edgecov('distance')", {2, 1}, 0.5, "bd(maxout=c(1, 2, NA, 0, 1))"},
        {{5, 0, false}, "edges + kstar(2)", {-1, 0.2}, 0.95, "bd(minout=1)"},
        {{5, 0, false}, "edges + gwesp(0.5, TRUE)", {-0.5, 0.5}, 0.5, "blocks('Sex', levels2=c(1, 3))"},
        {{5, 0, false}, "edges + triangle", {1.5, 0.5}, 0.3, "blocks('Grade', levels2=2) + bd(maxout=2)"},
        {{4, 0, true}, "edges + mutual + nodematch('Sex')", {1.5, 1, -1}, 0.5, "bd(maxout=2, maxin=1)"},
        {{4, 0, true}, "edges + mutual", {0, 1}, 1, "bd(minin=1, maxin=2)"},
        {{4, 0, true}, "edges + ctriple", {1, 1}, 0.4, "bd(maxin=2) + blocks('Sex', levels2=2)"},
        {{7, 3, false}, "edges + b1star(2)", {1.5, -0.5}, 0.4, "bd(maxout=2) + blocks('Sex', levels2=3)"},
    };
    check_all(check_distribution, examples, TW_COUNT(examples));
}

Test(sampler, held_dyads_stay_and_the_others_come_with_their_exact_probabilities)
{
    static const example examples[] = {
        {{5, 0, false}, "edges + triangle", {-0.5, 0.8}, 0.6, "fixedas(rbind(c(1, 2), c(4, 2), c(3, 5)))"},
        {{5, 0, false},
         "edges + nodematch('Sex') + triangle",
         {-1, 1, 0.8},
         0.7,
         "fixallbut(cbind(1:4, 2:5))"},
        {{5, 0, false}, "edges + gwesp(0.5, TRUE)", {-0.5, 0.5}, 0, "blockdiag(~c(1, 1, 2, 1, 1))"},
        {{4, 0, true}, "edges + mutual + ttriple", {0.5, 1, -0.3}, 0.4, "fixedas('other') + bd(maxout=2)"},
        {{4, 0, true}, "edges + mutual", {-1, 1}, 0.5, "Dyads(vary=~nodeofactor('Sex') + edgecov('other'))"},
        {{7, 3, false}, "edges + b1star(2)", {2, -0.5}, 0, "blockdiag('Sex') + bd(maxout=1)"},
    };
    check_all(check_distribution, examples, TW_COUNT(examples));
}

Test(sampler, ruling_out_high_degrees_acts_as_a_cap)
{
    static const example examples[] = {
        {{5, 0, false}, "edges + nodematch('Sex') + concurrent", {1.5, 0.5, -INFINITY}, .density = 0},
        {{5, 0, false}, "edges + concurrent(by='Sex')", {1.5, -INFINITY, 0.5}, 0, "bd(maxout=2)"},
        {{4, 0, true}, "edges + mutual + idegrange(2)", {2, 1, -INFINITY}, .density = 0},
        {{7, 3, false}, "edges + b2concurrent", {1, -INFINITY}, .density = 0},
    };
    check_all(check_distribution, examples, TW_COUNT(examples));
}

static void check_controls(const example *given)
{
    trial t;
    start(&t, given);
    tw_run run;
    tw_run_start(&run, 1, 1, NULL);
    tw_sample sample = {.run = &run, .arena = &t.world.arena, .with_controls = true, .draws.spacing = 200};
    cr_assert_eq(tw_ergm_simulator_new(t.model, &run, &sample.simulator), TW_OK);
    cr_assert_eq(tw_sample_extend(&sample, given->coefficients, 4000, 2000), TW_OK);
    sample.draws.values = sample.controls;
    check_means(&t, &sample.draws, (double[MOST]){0});
    tw_simulator_free(sample.simulator);
    tw_arena_free(&t.world.arena);
}

Test(sampler, controls_have_mean_zero_under_constraints)
{
    static const example examples[] = {
        {{40, 0, false}, "edges + nodematch('Grade')", {-1.5, 1}, 0.03, "bd(maxout=2)"},
        {{40, 0, false},
         "edges + concurrent",
         {-2, -1},
         0.03,
         "bd(maxout=3) + blocks('Sex', levels2=c(1, 3))"},
        {{30, 0, true}, "edges + mutual + gwesp(0.2, TRUE)", {-2.5, 1, 0.3}, 0.03, "bd(maxout=3, maxin=4)"},
        {{30, 0, true}, "edges + mutual", {-3.5, 1}, 0.4, "bd(minout=1)"},
        {{40, 0, false}, "edges + nodematch('Sex') + triangle", {-2, 1, 0.2}, 0, "blockdiag('Grade')"},
        {{20, 0, true}, "edges + nodematch('Sex') + mutual", {-2, 1, 1}, 0.1, "fixedas('other')"},
        {{20, 0, false}, "edges + kstar(2)", {-1, -0.1}, 0.1, "fixallbut('other')"},
    };
    check_all(check_controls, examples, TW_COUNT(examples));
}

/* Each dyad's gain times its residual given all the others: under the model, that has mean 0. */
static tw_status keep_score(void *context, int chain, size_t number, const tw_net *net)
{
    trial *t = context;
    const size_t count = t->model->count;
    for (size_t d = 0; d < t->world.dyads.count; d++) {
        const tw_tie dyad = t->world.dyads.items[d];
        double gain[MOST];
        tw_model_change(t->model, net, dyad.from, dyad.to, &t->toggles[chain], gain);
        const double chance = 1 / (1 + exp(-tw_log_odds(count, t->given->coefficients, gain)));
        const double residual = tw_net_has(net, dyad.from, dyad.to) - chance;
        for (size_t k = 0; k < count; k++) {
            t->scores[number * count + k] += gain[k] * residual;
        }
    }
    return TW_OK;
}

static void check_score(const example *given)
{
    enum { DRAWS = 96 };
    trial t;
    start(&t, given);
    cr_assert_eq(TW_NEW(&t.world.arena, t.scores, DRAWS * t.model->count), TW_OK);
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        cr_assert_eq(tw_toggle_new(&t.world.arena, t.model, &t.toggles[chain]), TW_OK);
    }
    tw_draws draws = draw(&t, DRAWS, keep_score);
    draws.values = t.scores;
    check_means(&t, &draws, (double[MOST]){0});
    tw_arena_free(&t.world.arena);
}

/* Rows of one word, of four and of eight, and lists alone. */
Test(sampler, the_score_has_mean_zero_in_every_form_of_graph)
{
    static const example examples[] = {
        {{60, 0, true}, "edges + mutual + gwesp(0.3, TRUE)", {-3.8, 2, 0.5}, .density = 0.03},
        {{100, 0, false}, "edges + nodematch('Grade') + gwesp(0.3, TRUE)", {-4.8, 1, 0.8}, .density = 0.02},
        {{100, 0, true},
         "edges + mutual + gwesp(0.3, TRUE) + ctriple",
         {-4.4, 2, 0.7, -0.3},
         .density = 0.02},
        {{260, 0, false}, "edges + edgecov('distance') + gwesp(0.2, TRUE)", {-5, -1, 1}, .density = 0.02},
        {{260, 0, false}, "edges + nodematch('Sex') + gwesp(0.2, TRUE)", {-6, 0.5, 1.3}, .density = 0.004},
        {{260, 0, true}, "edges + mutual + gwesp(0.2, TRUE)", {-5.7, 3, 1}, .density = 0.004},
        {{270, 70, false},
         "edges + edgecov('distance') + gwb1degree(0.5, TRUE)",
         {-4, -1, 1},
         .density = 0.01},
    };
    check_all(check_score, examples, TW_COUNT(examples));
}

/* Adds the means over the four states of i->j and j->i, given that `mutual` is the last statistic. */
static void add_pair_means(trial *t, const tw_net *empty, tw_tie dyad, double *means)
{
    const size_t last = t->model->count - 1;
    double there[MOST];
    double back[MOST];
    tw_model_change(t->model, empty, dyad.from, dyad.to, t->toggles, there);
    tw_model_change(t->model, empty, dyad.to, dyad.from, t->toggles, back);
    const double only_there = exp(tw_log_odds(last, t->given->coefficients, there));
    const double only_back = exp(tw_log_odds(last, t->given->coefficients, back));
    const double both = only_there * only_back * exp(t->given->coefficients[last]);
    const double total = 1 + only_there + only_back + both;
    for (size_t k = 0; k < last; k++) {
        means[k] += ((only_there + both) * there[k] + (only_back + both) * back[k]) / total;
    }
    means[last] += both / total;
}

static void check_mutual_model(const example *given)
{
    trial t;
    start(&t, given);
    tw_net *empty = NULL;
    double means[MOST] = {0};
    cr_assert_eq(tw_net_new(given->frame, 0, &empty), TW_OK);
    cr_assert_eq(tw_toggle_new(&t.world.arena, t.model, t.toggles), TW_OK);
    for (size_t d = 0; d < t.world.dyads.count; d++) {
        if (t.world.dyads.items[d].from < t.world.dyads.items[d].to) {
            add_pair_means(&t, empty, t.world.dyads.items[d], means);
        }
    }
    const tw_draws draws = draw(&t, 400, NULL);
    check_means(&t, &draws, means);
    tw_net_free(empty);
    tw_arena_free(&t.world.arena);
}

/* Incomes and distances make each node a class of its own, so over 255 nodes classes are merged. */
Test(sampler, means_are_exact_with_whole_and_with_merged_classes)
{
    static const example examples[] = {
        {{80, 0, true},
         "edges + edgecov('distance') + nodeicov('income') + mutual",
         {-3.5, -2, 0.2, 2},
         .density = 0.02},
        {{300, 0, true},
         "edges + nodematch('Grade') + nodeocov('income') + mutual",
         {-7, 1, 0.2, 4},
         .density = 0.003},
        {{300, 0, true},
         "edges + edgecov('distance') + absdiff('income') + mutual",
         {-4, -3, -0.3, 3},
         .density = 0.003},
        {{300, 0, true},
         "edges + edgecov('distance') + nodematch('Sex') + mutual",
         {-5, -1, -INFINITY, 3},
         .density = 0},
    };
    check_all(check_mutual_model, examples, TW_COUNT(examples));
}
