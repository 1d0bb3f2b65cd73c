/* The walk over groups of dyads against a pass over every dyad. */
#include <criterion/criterion.h>
#include <math.h>

#include "data/ties.h"
#include "ergm/dyads.h"
#include "ergm/terms/type.h"
#include "term_world.h"

enum { SIZE = 19, LABELS = 2, STATES = 3, MOST = 1000 };

/* Sums by state and pair of labels. Those of the wave tell apart groupings that have the same total gains. */
typedef struct {
    double dyads, gains, wave;
} sums;

typedef struct {
    const tw_model *model;
    const int *labels;
    sums of[STATES][LABELS * LABELS];
    size_t groups;
} census;

static tw_status count_group(void *context, const tw_dyad_group *group)
{
    census *self = context;
    const int from = self->labels != NULL ? self->labels[group->example.from] : 0;
    const int to = self->labels != NULL ? self->labels[group->example.to] : 0;
    const tw_frame frame = self->model->view.frame;
    const bool ordered = frame.directed || frame.first_mode > 0;
    sums *cell = &self->of[group->state][ordered ? from * LABELS + to : from + to];
    double mixed = 0;
    for (size_t k = 0; k < self->model->count; k++) {
        mixed += group->gain[k] / sqrt((double)k + 2);
    }
    cell->dyads += group->count;
    cell->gains += group->count * mixed;
    cell->wave += group->count * sin(mixed);
    self->groups++;
    return TW_OK;
}

static void count_every_dyad(term_world *world, census *self)
{
    tw_net *net = NULL;
    tw_net *missing = NULL;
    tw_toggle toggle;
    double gain[MOST];
    cr_assert(self->model->count <= MOST && tw_toggle_new(&world->arena, self->model, &toggle) == TW_OK &&
              tw_net_from_ties(world->view.frame, world->view.ties, &net) == TW_OK &&
              tw_net_from_ties(world->view.frame, world->view.missing, &missing) == TW_OK);
    for (size_t d = 0; d < world->dyads.count; d++) {
        const tw_tie dyad = world->dyads.items[d];
        tw_dyad_state state = tw_net_has(net, dyad.from, dyad.to) ? TW_DYAD_TIED : TW_DYAD_EMPTY;
        state = tw_net_has(missing, dyad.from, dyad.to) ? TW_DYAD_MISSING : state;
        tw_model_change(self->model, net, dyad.from, dyad.to, &toggle, gain);
        count_group(self, &(tw_dyad_group){dyad, state, 1, gain, false, NULL});
    }
    tw_net_free(net);
    tw_net_free(missing);
}

static bool agree(const census *a, const census *b)
{
    bool same = true;
    for (int state = 0; state < STATES; state++) {
        for (int pair = 0; pair < LABELS * LABELS; pair++) {
            const sums x = a->of[state][pair];
            const sums y = b->of[state][pair];
            same &= x.dyads == y.dyads && fabs(x.gains - y.gains) <= 1e-9 * (1 + fabs(x.gains)) &&
                    fabs(x.wave - y.wave) <= 1e-7;
        }
    }
    return same;
}

/* If `missing_every` is not 0, one in so many of the ties is missing instead. */
static void draw_ties(term_world *world, double density, size_t missing_every)
{
    const tw_ties drawn = term_world_draw(world, density);
    world->view.ties = (tw_ties){drawn.items, 0};
    world->view.missing = term_world_draw(world, 0);
    for (size_t t = 0; t < drawn.count; t++) {
        tw_ties *list =
            missing_every > 0 && t % missing_every == 0 ? &world->view.missing : &world->view.ties;
        list->items[list->count++] = drawn.items[t];
    }
}

/* Returns the number of groups. */
static size_t check_walk(term_world *world, const char *formula, const int *labels)
{
    census walked = {.model = term_world_model(world, formula), .labels = labels};
    census naive = walked;
    tw_run run;
    tw_run_start(&run, 1, 1, NULL);
    const tw_status status = tw_dyads_visit(walked.model, labels, count_group, &walked, &run);
    count_every_dyad(world, &naive);
    cr_assert(status == TW_OK && agree(&walked, &naive), "%s, %s, %zu ties, %zu missing", formula,
              tw_networks_name(tw_frame_kind(world->view.frame)), world->view.ties.count,
              world->view.missing.count);
    return walked.groups;
}

static void check_formula(const char *formula, unsigned networks)
{
    static const tw_frame frames[] = {{SIZE, 0, false}, {SIZE, 0, true}, {SIZE, 7, false}};
    static const double densities[] = {0, 0.06, 0.12, 0.2, 0.6, 1};
    int labels[SIZE];
    for (int node = 0; node < SIZE; node++) {
        labels[node] = node % 5 < 2;
    }
    for (size_t f = 0; f < TW_COUNT(frames); f++) {
        term_world world;
        term_world_start(&world, frames[f]);
        for (size_t k = 0; (networks & tw_frame_kind(frames[f])) && k < TW_COUNT(densities); k++) {
            draw_ties(&world, densities[k], k % 2 == 0 ? 4 : 0);
            check_walk(&world, formula, NULL);
            check_walk(&world, formula, labels);
        }
        tw_arena_free(&world.arena);
    }
}

Test(dyads, groups_add_up_to_all_dyads_for_every_term)
{
    for (const tw_term_family *const *family = tw_term_families; *family != NULL; family++) {
        for (size_t t = 0; t < (*family)->count; t++) {
            check_formula((*family)->types[t].example, (*family)->types[t].networks);
        }
    }
}

Test(dyads, terms_of_different_reach_combine)
{
    check_formula("edges + nodematch('Sex') + gwesp(0.5, TRUE) + gwdsp(1, TRUE)", TW_ONE_MODE);
    check_formula("nodecov('Grade') + triangle + gwdegree(0.5, TRUE)", TW_UNDIRECTED);
    check_formula("mutual + ctriple + gwesp(0.5, TRUE, type='OSP') + istar(2) + nodeicov('Grade')",
                  TW_DIRECTED);
    check_formula("b1factor('Sex') + b2star(2) + edgecov('distance')", TW_TWO_MODE);
}

Test(dyads, a_large_sparse_network_takes_few_groups)
{
    for (int directed = 0; directed < 2; directed++) {
        term_world world;
        term_world_start(&world, (tw_frame){300, 0, directed});
        draw_ties(&world, 0.005, 10);
        const size_t groups = check_walk(&world, "edges + nodematch('Sex') + gwesp(0.5, TRUE)", NULL);
        cr_assert_lt(groups, world.dyads.count / 10);
        tw_arena_free(&world.arena);
    }
}

Test(dyads, terms_that_read_far_go_by_type_beyond_their_reach)
{
    static const struct {
        tw_frame frame;
        const char *formula;
    } cases[] = {
        {{300, 0, false}, "nodematch('Sex') + gwdsp(0.5, TRUE) + gwesp(0.5, TRUE) + nsp(0:2)"},
        {{300, 0, true}, "mutual + gwdsp(0.5, TRUE) + gwnsp(0.5, TRUE, type='OSP') + dsp(1, type='ISP')"},
        {{300, 0, true}, "gwdsp(0.5, TRUE, type='RTP') + gwnsp(0.5, TRUE, type='ITP')"},
        {{300, 120, false}, "b1factor('Sex') + gwb1dsp(0.5, TRUE) + gwb2dsp(0.5, TRUE)"},
        {{300, 0, false}, "nodematch('Sex') + cycle(3:5)"},
        {{300, 0, false}, "cycle(4) + kstar(2)"},
        {{300, 0, true}, "cycle(2:4) + cycle(4, semi=TRUE)"},
        {{300, 120, false}, "b1factor('Sex') + cycle(4)"},
    };
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        term_world world;
        term_world_start(&world, cases[k].frame);
        draw_ties(&world, cases[k].frame.first_mode > 0 ? 0.012 : 0.004, 10);
        cr_assert_lt(check_walk(&world, cases[k].formula, NULL), world.dyads.count / 3, "%s",
                     cases[k].formula);
        tw_arena_free(&world.arena);
    }
}

Test(dyads, the_directed_census_goes_by_degrees_and_returned_ties)
{
    term_world world;
    term_world_start(&world, (tw_frame){300, 0, true});
    const tw_ties drawn = term_world_draw(&world, 0.002);
    tw_ties back = {0};
    cr_assert(tw_ties_reverse(&world.arena, (tw_ties){drawn.items, drawn.count / 2}, 300, &back) == TW_OK &&
              tw_ties_unite(&world.arena, drawn, back, &world.view.ties) == TW_OK);
    cr_assert_lt(check_walk(&world, "triadcensus", NULL), world.dyads.count / 10);
    cr_assert_lt(check_walk(&world, "nodematch('Sex') + balance + cycle(4)", NULL), world.dyads.count / 3);
    tw_arena_free(&world.arena);
}

Test(dyads, infinite_coefficients_act_only_through_a_gain)
{
    const double coefficients[] = {2, -INFINITY, INFINITY};
    cr_assert_eq(tw_log_odds(3, coefficients, (double[]){1.5, 0, 0}), 3);
    cr_assert_eq(tw_log_odds(3, coefficients, (double[]){1, 0, 1}), INFINITY);
    cr_assert_eq(tw_log_odds(3, coefficients, (double[]){1, -1, 0}), INFINITY);
    cr_assert_eq(tw_log_odds(3, coefficients, (double[]){1, 1, 1}), -INFINITY);
}
