#include <criterion/criterion.h>

#include "base/random.h"
#include "graph/measures.h"

enum { MOST = 600 };

typedef struct {
    bool tied[MOST][MOST];
    int64_t expected[MOST + TW_TRIAD_TYPES];
} twin;

static void naive_degrees(twin *naive, tw_frame frame, tw_measure measure)
{
    const tw_node first = measure == TW_SECOND_MODE_DEGREES ? frame.first_mode : 0;
    const tw_node end = measure == TW_FIRST_MODE_DEGREES ? frame.first_mode : frame.size;
    for (tw_node i = first; i < end; i++) {
        int degree = 0;
        for (tw_node j = 0; j < frame.size; j++) {
            degree += measure == TW_IN_DEGREES ? naive->tied[j][i] : naive->tied[i][j];
        }
        naive->expected[degree]++;
    }
}

static void naive_partners(twin *naive, tw_frame frame, bool edgewise)
{
    for (tw_node i = 0; i < frame.size; i++) {
        for (tw_node j = frame.directed ? 0 : i; j < frame.size; j++) {
            int partners = 0;
            for (tw_node k = 0; k < frame.size; k++) {
                partners += naive->tied[i][k] && naive->tied[k][j];
            }
            naive->expected[partners] += i != j && (naive->tied[i][j] || !edgewise);
        }
    }
}

/* Returns the number of nodes reached. Distances count from 1 at the source, and are 0 without a path. */
static int search_from(twin *naive, tw_frame frame, tw_node source, bool either_way, int *distances)
{
    tw_node queue[MOST] = {source};
    int queued = 1;
    distances[source] = 1;
    for (int next = 0; next < queued; next++) {
        const tw_node i = queue[next];
        for (tw_node j = 0; j < frame.size; j++) {
            if (distances[j] == 0 && (naive->tied[i][j] || (either_way && naive->tied[j][i]))) {
                distances[j] = distances[i] + 1;
                queue[queued++] = j;
            }
        }
    }
    return queued;
}

static void naive_distances(twin *naive, tw_frame frame)
{
    for (tw_node i = 0; i < frame.size; i++) {
        int distances[MOST] = {0};
        search_from(naive, frame, i, false, distances);
        for (tw_node j = frame.directed ? 0 : i; j < frame.size; j++) {
            naive->expected[distances[j] > 0 ? distances[j] - 1 : 0] += i != j;
        }
    }
}

static void naive_components(twin *naive, tw_frame frame, bool by_size)
{
    int distances[MOST] = {0};
    for (tw_node i = 0; i < frame.size; i++) {
        if (distances[i] == 0) {
            const int size = search_from(naive, frame, i, true, distances);
            naive->expected[by_size ? size : 0]++;
        }
    }
}

/* Matches the triple, in each of its orders, against a drawing of each type. */
static int naive_triad_type(twin *naive, const tw_node *nodes)
{
    static const char *const drawings[TW_TRIAD_TYPES] = {
        "",       "ab",     "abba",     "babc",     "abcb",     "abbc",     "abbacb",     "abbabc",
        "abcbac", "abbcca", "abbabccb", "babcacca", "abcbacca", "abbcacca", "abbccbacca", "abbabccbacca"};
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    size_t ties = 0;
    for (int order = 0; order < 6; order++) {
        ties += naive->tied[nodes[orders[order][0]]][nodes[orders[order][1]]];
    }
    for (int trial = 0; trial < 6 * TW_TRIAD_TYPES; trial++) {
        const char *arcs = drawings[trial / 6];
        const int *order = orders[trial % 6];
        bool matches = strlen(arcs) == 2 * ties;
        for (; matches && *arcs != '\0'; arcs += 2) {
            matches = naive->tied[nodes[order[arcs[0] - 'a']]][nodes[order[arcs[1] - 'a']]];
        }
        if (matches) {
            return trial / 6;
        }
    }
    return TW_TRIAD_TYPES;
}

static void naive_triads(twin *naive, tw_frame frame)
{
    for (tw_node i = 0; i < frame.size; i++) {
        for (tw_node j = 0; j < i; j++) {
            for (tw_node k = 0; k < j; k++) {
                const tw_node nodes[] = {i, j, k};
                naive->expected[frame.directed ? naive_triad_type(naive, nodes)
                                               : naive->tied[i][j] + naive->tied[i][k] + naive->tied[j][k]]++;
            }
        }
    }
}

static void check_measure(twin *naive, tw_measurer *measurer, const tw_net *net, tw_measure measure)
{
    memset(naive->expected, 0, sizeof naive->expected);
    if (measure < TW_EDGEWISE_PARTNERS) {
        naive_degrees(naive, net->frame, measure);
    } else if (measure < TW_DISTANCES) {
        naive_partners(naive, net->frame, measure == TW_EDGEWISE_PARTNERS);
    } else if (measure == TW_DISTANCES) {
        naive_distances(naive, net->frame);
    } else if (measure == TW_TRIAD_CENSUS) {
        naive_triads(naive, net->frame);
    } else {
        naive_components(naive, net->frame, measure == TW_COMPONENT_SIZES);
    }
    tw_histogram found = {0};
    cr_assert_eq(tw_measure_net(measurer, net, measure, &found), TW_OK);
    bool agree = true;
    for (size_t bin = 0; bin < TW_COUNT(naive->expected); bin++) {
        agree = agree && naive->expected[bin] == (bin < found.bins ? found.counts[bin] : 0);
    }
    cr_assert(agree, "measure %d on %d nodes, %d ties", measure, net->frame.size, (int)net->ties);
}

static tw_net *random_net(twin *naive, tw_frame frame, double density, tw_rng *rng)
{
    tw_net *net = NULL;
    cr_assert_eq(tw_net_new_in_form(frame, tw_rng_below(rng, 2), &net), TW_OK);
    memset(naive->tied, 0, sizeof naive->tied);
    tw_status status = TW_OK;
    for (tw_node i = 0; i < (frame.first_mode > 0 ? frame.first_mode : frame.size); i++) {
        for (tw_node j = frame.first_mode; j < frame.size && status == TW_OK; j++) {
            if ((frame.directed ? i != j : i < j) && tw_rng_uniform(rng) < density) {
                status = tw_net_add(net, i, j);
                naive->tied[i][j] = true;
                naive->tied[j][i] |= !frame.directed;
            }
        }
    }
    cr_assert_eq(status, TW_OK);
    return net;
}

/* One measurer serves all the graphs, so that what it leaves behind would show. */
static void check_frame(tw_frame frame, const double *densities, size_t count, unsigned measures)
{
    static twin storage;
    twin *naive = &storage;
    tw_rng rng = tw_rng_new((uint64_t)frame.size, TW_PHASE_SAMPLE, 0);
    tw_measurer *measurer = NULL;
    cr_assert_eq(tw_measurer_new(frame, NULL, &measurer), TW_OK);
    for (size_t d = 0; d < count; d++) {
        tw_net *net = random_net(naive, frame, densities[d], &rng);
        for (int measure = 0; measure < TW_MEASURES; measure++) {
            if (measures >> measure & 1) {
                check_measure(naive, measurer, net, (tw_measure)measure);
            }
        }
        tw_net_free(net);
    }
    tw_measurer_free(measurer);
}

Test(measures, agree_with_their_definitions)
{
    const double densities[] = {0.5, 0, 0.03, 1, 0.08, 0.2, 0.8};
    const tw_frame frames[] = {{1, 0, false},  {2, 0, true},  {3, 0, true},
                               {33, 0, false}, {33, 0, true}, {33, 9, false}};
    for (size_t f = 0; f < TW_COUNT(frames); f++) {
        check_frame(frames[f], densities, TW_COUNT(densities), ~0U);
    }
}

Test(measures, distances_span_several_batches_of_sources)
{
    const double densities[] = {0.0025, 0.001, 0.01};
    const unsigned measures = 1U << TW_DISTANCES | 1U << TW_COMPONENT_SIZES;
    check_frame((tw_frame){MOST, 0, false}, densities, TW_COUNT(densities), measures);
    check_frame((tw_frame){MOST, 0, true}, densities, 2, measures);
}

static tw_histogram measure_of(tw_measurer *measurer, const tw_net *net, tw_measure measure)
{
    tw_histogram found = {0};
    cr_assert_eq(tw_measure_net(measurer, net, measure, &found), TW_OK);
    return found;
}

Test(measures, count_in_64_bits)
{
    const tw_frame frame = {70000, 0, false};
    tw_tie path[] = {{0, 1}, {1, 69999}};
    tw_net *net = NULL;
    tw_measurer *measurer = NULL;
    cr_assert_eq(tw_net_from_ties(frame, (tw_ties){path, 2}, &net), TW_OK);
    cr_assert_eq(tw_measurer_new(frame, NULL, &measurer), TW_OK);
    cr_assert_eq(measure_of(measurer, net, TW_DISTANCES).counts[0], INT64_C(2449965000) - 3);
    cr_assert_eq(measure_of(measurer, net, TW_DYADWISE_PARTNERS).counts[0], INT64_C(2449965000) - 1);
    cr_assert_eq(measure_of(measurer, net, TW_TRIAD_CENSUS).counts[0], INT64_C(57164216690000) - 139995);
    tw_measurer_free(measurer);
    tw_net_free(net);
}

/* On a torus every node sees the same distances, so any sample of them gives the whole. */
Test(measures, sample_the_distances_of_a_large_component)
{
    enum { SIDE = 101, TORUS = SIDE * SIDE, BESIDE = 2 };
    const tw_frame frame = {TORUS + 2 * BESIDE, 0, false};
    tw_net *net = NULL;
    tw_measurer *measurer = NULL;
    cr_assert_eq(tw_net_new(frame, (size_t)2 * TORUS, &net), TW_OK);
    cr_assert_eq(tw_net_add(net, 0, 1), TW_OK);
    cr_assert_eq(tw_net_add(net, frame.size - 2, frame.size - 1), TW_OK);
    for (tw_node v = 0; v < TORUS; v++) {
        cr_assert_eq(tw_net_add(net, BESIDE + v, BESIDE + (v + SIDE) % TORUS), TW_OK);
        cr_assert_eq(tw_net_add(net, BESIDE + v, BESIDE + v / SIDE * SIDE + (v + 1) % SIDE), TW_OK);
    }
    cr_assert_eq(tw_measurer_new(frame, NULL, &measurer), TW_OK);
    const tw_histogram found = measure_of(measurer, net, TW_DISTANCES);
    cr_assert_eq(found.bins, SIDE);
    cr_assert_eq(found.counts[0], (int64_t)2 * BESIDE * TORUS + (int64_t)BESIDE * BESIDE);
    for (int64_t d = 1; d < SIDE; d++) {
        cr_assert_eq(found.counts[d], 2 * (d <= SIDE / 2 ? d : SIDE - d) * TORUS + (d == 1 ? 2 : 0));
    }
    tw_measurer_free(measurer);
    tw_net_free(net);
}
