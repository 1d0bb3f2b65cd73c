#include <criterion/criterion.h>

#include "base/random.h"
#include "graph/net.h"

enum { SIZE = 300, BUSY = 45 };

typedef bool matrix[SIZE][SIZE];

static bool on_side(matrix naive, tw_side side, tw_node i, tw_node k)
{
    return side == TW_OUT ? naive[i][k] : naive[k][i];
}

static void check_common(const tw_net *net, matrix naive, tw_side a, tw_node i, tw_side b, tw_node j)
{
    int expected = 0;
    for (tw_node k = 0; k < SIZE; k++) {
        expected += on_side(naive, a, i, k) && on_side(naive, b, j, k);
    }
    tw_node found[SIZE];
    bool right = tw_net_count_common(net, a, i, b, j) == expected &&
                 tw_net_list_common(net, a, i, b, j, found) == expected;
    for (int k = 0; right && k < expected; k++) {
        right = on_side(naive, a, i, found[k]) && on_side(naive, b, j, found[k]);
    }
    cr_assert(right);
}

/* Toggles mostly among a few scattered nodes, whose degrees pass through every way of comparing lists. */
static void check_against_matrix(bool directed, bool with_rows)
{
    matrix naive = {0};
    tw_net *net = NULL;
    cr_assert_eq(tw_net_new_in_form((tw_frame){SIZE, 0, directed}, with_rows, &net), TW_OK);
    tw_rng rng = tw_rng_new(1, TW_PHASE_SAMPLE, 0);
    for (int step = 0; step < 8000; step++) {
        const tw_node i = (tw_node)(tw_rng_below(&rng, step % 3 == 0 ? SIZE : BUSY) * 53 % SIZE);
        const tw_node j = (tw_node)(tw_rng_below(&rng, BUSY) * 53 % SIZE);
        if (step == 5000) {
            tw_net_clear(net);
            memset(naive, 0, sizeof naive);
        }
        if (i == j) {
            continue;
        }
        cr_assert_eq(tw_net_has(net, i, j), naive[i][j]);
        check_common(net, naive, (tw_side)(step & 1), i, (tw_side)(step >> 1 & 1), j);
        if (naive[i][j]) {
            tw_net_remove(net, i, j);
        } else {
            cr_assert_eq(tw_net_add(net, i, j), TW_OK);
        }
        naive[i][j] = !naive[i][j];
        naive[j][i] = directed ? naive[j][i] : naive[i][j];
    }
    tw_net_free(net);
}

Test(net, both_forms_agree_with_a_matrix)
{
    for (int form = 0; form < 4; form++) {
        check_against_matrix(form & 1, form >> 1);
    }
}

/* Each node in turn is a hub for a while, so the lists that it outgrew can serve the next. */
Test(net, tidying_keeps_the_ties_and_reuses_the_room)
{
    enum { NODES = 2000, BRIEF_DEGREE = 12 };
    tw_net *net = NULL;
    size_t away = 0;
    cr_assert_eq(tw_net_new_in_form((tw_frame){.size = NODES + BRIEF_DEGREE}, false, &net), TW_OK);
    for (tw_node i = 0; i < NODES; i++) {
        for (tw_node j = NODES; j < NODES + BRIEF_DEGREE; j++) {
            cr_assert_eq(tw_net_add(net, i, j), TW_OK);
        }
        for (tw_node j = NODES + i % 3; j < NODES + BRIEF_DEGREE; j++) {
            tw_net_remove(net, i, j);
        }
        tw_net_tidy(net);
    }
    for (tw_node i = 0; i < NODES; i++) {
        away += tw_net_neighbours(net, TW_OUT, i)->capacity > TW_LANES;
        for (tw_node j = 0; j < BRIEF_DEGREE; j++) {
            cr_assert_eq(tw_net_has(net, i, NODES + j), j < i % 3);
        }
    }
    cr_assert_lt(away, NODES / 4);
    tw_net_free(net);
}

Test(net, dyads_are_counted_in_64_bits)
{
    cr_assert_eq(tw_frame_dyads((tw_frame){70000, 0, false}), INT64_C(2449965000));
    cr_assert_eq(tw_frame_dyads((tw_frame){7, 3, false}), 12);
}
