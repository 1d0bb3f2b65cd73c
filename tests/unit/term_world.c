#include "term_world.h"

#include <criterion/criterion.h>

#include "base/text.h"

static const tw_table *node_table(term_world *world, tw_node first, tw_node count)
{
    tw_table *table = NULL;
    const char **ids = NULL;
    const char **sex = NULL;
    double *grade = NULL;
    double *income = NULL;
    cr_assert_eq(tw_table_new(&world->arena, "nodes", (size_t)count, &table), TW_OK);
    cr_assert_eq(tw_table_add_texts(table, "id", &ids), TW_OK);
    cr_assert_eq(tw_table_add_texts(table, "Sex", &sex), TW_OK);
    cr_assert_eq(tw_table_add_numbers(table, "Grade", TW_INTEGER, &grade), TW_OK);
    cr_assert_eq(tw_table_add_numbers(table, "income", TW_REAL, &income), TW_OK);
    for (tw_node k = 0; k < count; k++) {
        cr_assert_eq(tw_printf(&world->arena, &ids[k], "n%d", first + k), TW_OK);
        sex[k] = k % 2 == 0 ? "F" : "M";
        grade[k] = 8 + k % 3;
        income[k] = 0.5 + 1.25 * (double)tw_rng_below(&world->rng, 5);
    }
    return table;
}

static void add_distances(term_world *world, tw_frame frame, size_t rows, size_t columns)
{
    tw_dyadic *distance = &world->dyadic[0];
    *distance = (tw_dyadic){"distance", rows, columns, .period_count = 1};
    cr_assert_eq(TW_NEW(&world->arena, distance->periods, 1), TW_OK);
    cr_assert_eq(TW_NEW(&world->arena, distance->periods[0], rows * columns), TW_OK);
    for (size_t d = 0; d < world->dyads.count; d++) {
        const size_t row = (size_t)world->dyads.items[d].from;
        const size_t column = (size_t)(world->dyads.items[d].to - frame.first_mode);
        distance->periods[0][row * columns + column] = tw_rng_uniform(&world->rng);
        if (!frame.directed && frame.first_mode == 0) {
            distance->periods[0][column * columns + row] = distance->periods[0][row * columns + column];
        }
    }
}

/* 0 or 1, and symmetric. */
static void add_streets(term_world *world, size_t rows, size_t columns)
{
    tw_dyadic *street = &world->dyadic[1];
    *street = (tw_dyadic){"same_street", rows, columns, .period_count = 1};
    cr_assert_eq(TW_NEW(&world->arena, street->periods, 1), TW_OK);
    cr_assert_eq(TW_NEW(&world->arena, street->periods[0], rows * columns), TW_OK);
    for (size_t cell = 0; cell < rows * columns; cell++) {
        street->periods[0][cell] = cell / columns / 7 == cell % columns / 7;
    }
}

void term_world_start(term_world *world, tw_frame frame)
{
    const tw_node rows = frame.first_mode > 0 ? frame.first_mode : frame.size;
    *world = (term_world){.rng = tw_rng_new(7, TW_PHASE_SAMPLE, (uint64_t)frame.first_mode)};
    cr_assert_eq(TW_NEW(&world->arena, world->dyads.items, (size_t)tw_frame_dyads(frame)), TW_OK);
    for (tw_node i = 0; i < rows; i++) {
        for (tw_node j = frame.first_mode; j < frame.size; j++) {
            if (frame.directed ? i != j : i < j) {
                world->dyads.items[world->dyads.count++] = (tw_tie){i, j};
            }
        }
    }
    add_distances(world, frame, (size_t)rows, (size_t)(frame.size - frame.first_mode));
    add_streets(world, (size_t)rows, (size_t)(frame.size - frame.first_mode));
    const tw_table *second = frame.first_mode > 0 ? node_table(world, rows, frame.size - rows) : NULL;
    for (int k = 0; k < 2; k++) {
        world->networks[k] = (tw_network){k == 0 ? "ties" : "other", frame, second, .wave_count = 1};
        cr_assert_eq(TW_NEW(&world->arena, world->networks[k].waves, 1), TW_OK);
        world->networks[k].waves[0].present = term_world_draw(world, 0.4 * k);
    }
    world->data = (tw_data){.nodes = node_table(world, 0, rows),
                            .networks = world->networks,
                            .network_count = 2,
                            .dyadic = world->dyadic,
                            .dyadic_count = 2};
    tw_error err;
    cr_assert_eq(tw_data_view(&world->data, NULL, 0, &world->view, &err), TW_OK);
}

tw_ties term_world_draw(term_world *world, double density)
{
    tw_ties ties = {0};
    cr_assert_eq(TW_NEW(&world->arena, ties.items, world->dyads.count + 1), TW_OK);
    for (size_t d = 0; d < world->dyads.count; d++) {
        ties.items[ties.count] = world->dyads.items[d];
        ties.count += tw_rng_uniform(&world->rng) < density;
    }
    return ties;
}

const tw_model *term_world_model(term_world *world, const char *formula)
{
    const tw_model *model = NULL;
    tw_error err = {0};
    cr_assert_eq(tw_model_new(&world->arena, &world->view, formula, &model, &err), TW_OK, "%s", err.message);
    return model;
}
