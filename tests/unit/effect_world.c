#include "effect_world.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static float *new_row(effect_world *world)
{
    float *row = NULL;
    cr_assert_eq(tw_row_new(&world->arena, (size_t)world->nodes, &row), TW_OK);
    return row;
}

static void draw_ties(const effect_world *world, unsigned kind, int alters, tw_rng *rng,
                      double x[][MOST_NODES])
{
    const bool one_mode = kind != TW_FOR_TWO_MODE;
    for (int i = 0; i < world->actors; i++) {
        for (int j = 0; j < alters; j++) {
            /* A hub, a clique, and returned ties, on a thin background. */
            const bool close = i >= 2 && i < 8 && j >= 2 && j < 8;
            const double chance = i == 0 || j == 0 || (one_mode && x[j][i] != 0) ? 0.55
                                  : close                                        ? 0.85
                                                                                 : 1.5 / alters;
            x[i][j] = i != 1 && (!one_mode || (i != j && j != 1)) && tw_rng_uniform(rng) < chance;
            x[i][j] = kind == TW_FOR_UNDIRECTED && j < i ? x[j][i] : x[i][j];
        }
    }
}

static tw_seen see_network(effect_world *world, unsigned kind, int alters, bool with_rows,
                           double x[][MOST_NODES])
{
    const tw_frame frame = {.size = world->nodes, .directed = kind != TW_FOR_UNDIRECTED};
    tw_net *net = NULL;
    float *degrees[] = {new_row(world), new_row(world)};
    cr_assert_eq(tw_net_new_in_form(frame, with_rows, &net), TW_OK);
    for (int i = 0; i < world->actors; i++) {
        for (int j = 0; j < alters; j++) {
            degrees[TW_OUT][i] += (float)x[i][j];
            degrees[TW_IN][j] += (float)x[i][j];
            if (x[i][j] != 0 && (frame.directed || i < j)) {
                cr_assert_eq(tw_net_add(net, i, j), TW_OK);
            }
        }
    }
    return (tw_seen){.net = net,
                     .degrees = {degrees[0], degrees[1]},
                     .alters = alters,
                     .two_mode = kind == TW_FOR_TWO_MODE};
}

/* Scores from 1 to 4, in `unit`s. */
static tw_seen see_scores(effect_world *world, int count, double unit, double centre, tw_rng *rng,
                          double *values)
{
    float *row = new_row(world);
    float *ranks = new_row(world);
    bool *missing = NULL;
    cr_assert_eq(TW_NEW(&world->arena, missing, (size_t)world->nodes), TW_OK);
    for (int i = 0; i < count; i++) {
        ranks[i] = (float)tw_rng_below(rng, 4);
        values[i] = unit * (ranks[i] + 1) - centre;
        row[i] = (float)values[i];
    }
    return (tw_seen){.values = values,
                     .row = row,
                     .ranks = ranks,
                     .missing = missing,
                     .centre = centre,
                     .centring = {.mean = 2.3 * unit, .lowest = unit, .highest = 4 * unit, .similarity = 0.6},
                     .per_range = 1 / (3 * unit)};
}

static tw_seen see_pairs(effect_world *world, bool one_mode, tw_rng *rng)
{
    double *matrix = NULL;
    cr_assert_eq(TW_NEW(&world->arena, matrix, (size_t)world->actors * (size_t)world->alters), TW_OK);
    for (int i = 0; i < world->actors; i++) {
        for (int j = 0; j < world->alters; j++) {
            const double value = tw_rng_uniform(rng) < 0.4 ? 3 * tw_rng_uniform(rng) : 0;
            matrix[i * world->alters + j] = value;
            world->d[i][j] = one_mode && i == j ? 0 : value;
        }
    }
    return (tw_seen){.matrix = matrix, .alters = world->alters, .centre = 0.55};
}

effect_world *effect_world_new(int actors, unsigned own, unsigned other, bool with_rows, uint64_t seed)
{
    effect_world *world = calloc(1, sizeof *world);
    cr_assert_not_null(world);
    tw_rng rng = tw_rng_new(seed, TW_PHASE_SAMPLE, 0);
    /* A second mode is now the larger, now the smaller. */
    const int second_mode = with_rows ? actors + 9 : actors - 7;
    const int others = other == TW_FOR_TWO_MODE ? second_mode : actors;
    world->actors = actors;
    world->alters = own == TW_FOR_TWO_MODE ? second_mode : actors;
    world->nodes = (int)fmax(actors, fmax(world->alters, others));
    world->undirected = own == TW_FOR_UNDIRECTED;
    draw_ties(world, own, world->alters, &rng, world->x);
    draw_ties(world, other, others, &rng, world->w);
    tw_seen *seen = world->seen;
    seen[NETWORK] = see_network(world, own, world->alters, with_rows, world->x);
    seen[OTHER_NETWORK] = see_network(world, other, others, with_rows, world->w);
    seen[BEHAVIOR] = see_scores(world, actors, 1, 2.3, &rng, world->z);
    seen[BEHAVIOR].behavior = true;
    seen[COVARIATE] = see_scores(world, actors, 1.7, 0, &rng, world->v);
    seen[ALTER_COVARIATE] = see_scores(world, world->nodes, 0.7, 0.7, &rng, world->u);
    seen[PAIRS] = see_pairs(world, own != TW_FOR_TWO_MODE, &rng);
    world->held = new_row(world);
    world->room = new_row(world);
    cr_assert_eq(
        tw_row_new(&world->arena, TW_MEMO_ROWS * tw_row_width((size_t)world->nodes), &world->memo.row),
        TW_OK);
    world->scene = (tw_scene){.variables = seen,
                              .actors = actors,
                              .width = tw_row_width((size_t)world->alters),
                              .held = world->held,
                              .journal = &world->journal,
                              .memos = &world->memo,
                              .start = seen[NETWORK].net,
                              .spare = {new_row(world), new_row(world)}};
    cr_assert_eq(TW_NEW(&world->arena, world->scene.list, tw_row_width((size_t)world->nodes) + TW_LANES),
                 TW_OK);
    return world;
}

void effect_world_use_network_as_pairs(effect_world *world)
{
    world->seen[PAIRS] = world->seen[OTHER_NETWORK];
    world->seen[PAIRS].centre = 0.2;
    memcpy(world->d, world->w, sizeof world->d);
}

static void toggle(const tw_seen *seen, double x[][MOST_NODES], int i, int j)
{
    tw_net *net = (tw_net *)seen->net;
    if (x[i][j] != 0) {
        tw_net_remove(net, i, j);
    } else {
        cr_assert_eq(tw_net_add(net, i, j), TW_OK);
    }
    x[i][j] = 1 - x[i][j];
    x[j][i] = net->frame.directed ? x[j][i] : x[i][j];
    for (int side = TW_OUT; side <= TW_IN; side++) {
        ((float *)seen->degrees[side])[i] = (float)tw_net_degree(net, (tw_side)side, i);
        ((float *)seen->degrees[side])[j] = (float)tw_net_degree(net, (tw_side)side, j);
    }
}

void effect_world_change(effect_world *world, tw_rng *rng)
{
    /* Within the clique, where a change matters to many. */
    const int i = 2 + (int)tw_rng_below(rng, 6);
    const int j = 2 + (int)tw_rng_below(rng, 8);
    const uint64_t which = tw_rng_below(rng, 3);
    if (which == 0 || i == j) {
        const tw_seen *scores = &world->seen[COVARIATE];
        world->v[i] = world->v[j];
        ((float *)scores->row)[i] = scores->row[j];
        ((float *)scores->ranks)[i] = scores->ranks[j];
        tw_journal_note(&world->journal, i, i);
    } else {
        toggle(&world->seen[which == 1 ? NETWORK : OTHER_NETWORK], which == 1 ? world->x : world->w, i, j);
        tw_journal_note(&world->journal, i, j);
    }
}

void effect_world_free(effect_world *world)
{
    tw_net_free((tw_net *)world->seen[NETWORK].net);
    tw_net_free((tw_net *)world->seen[OTHER_NETWORK].net);
    tw_arena_free(&world->arena);
    free(world);
}
