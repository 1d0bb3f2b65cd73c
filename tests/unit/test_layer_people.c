/* A dynamic network whose people come, go and change, against recounts on those present. */
#include <math.h>
#include <stdio.h>

#include "ergm/dyads.h"
#include "ergm/terms/type.h"
#include "layer_trial.h"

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
    trial_start(&t, given, 6);
    if (t.model.bars_arrivals != NULL && given->sweeps > 0) {
        trial_finish(&t);
        return;
    }
    register_of_people people = start_register(&t, 40);
    int64_t ties = 0;
    for (int round = 0; round < 60; round++) {
        stir(&t, &people);
        const int64_t before = tw_layer_net(t.layer)->ties;
        trial_step(&t);
        const int64_t after = tw_layer_net(t.layer)->ties;
        cr_assert_eq(after - before,
                     (int64_t)tw_layer_formed(t.layer).count - (int64_t)tw_layer_ended(t.layer).count);
        cr_expect_eq(round % 20 == 19 || given->sweeps == 0 ? count_wrong_odds(&t, &people) : 0, 0,
                     "%s, round %d", given->formula, round);
        ties += after;
    }
    cr_expect_gt(ties, 300, "%s", given->formula);
    trial_finish(&t);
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
    trial_start(&t, &given, 6);
    register_of_people people = start_register(&t, 40);
    const tw_column *sex = tw_table_find(&people.table, "Sex");
    double expected = 0;
    double ties = 0;
    for (int round = 0; round < 2000; round++) {
        stir(&t, &people);
        trial_step(&t);
        ties += (double)tw_layer_net(t.layer)->ties;
        for (tw_node i = 0; i < people.slots; i++) {
            for (tw_node j = 0; people.present[i] && j < i; j++) {
                expected +=
                    people.present[j] / (1 + exp(strcmp(sex->texts[i], sex->texts[j]) == 0 ? 3.5 : 4.5));
            }
        }
    }
    cr_expect_lt(fabs(ties - expected), 4 * sqrt(expected), "%g, not %g", ties, expected);
    trial_finish(&t);
}

Test(layer, no_one_arrives_where_a_term_knows_people_by_name)
{
    static const char *const formulas[] = {"edges + sociality(nodes=1)", "edges + triadcensus(1)"};
    for (size_t f = 0; f < TW_COUNT(formulas); f++) {
        const example given = {formulas[f], .coefficients = {-2, 0.1}, .durations = {2}, .sweeps = 1};
        trial t;
        trial_start(&t, &given, 6);
        cr_expect_str_eq(t.model.bars_arrivals, formulas[f] + strlen("edges + "));
        cr_expect_eq(tw_layer_arrive(t.layer, 6, t.world.data.nodes, 0, &t.err), TW_BAD_INPUT);
        trial_finish(&t);
    }
}
