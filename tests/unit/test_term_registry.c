/* Every registered term's change against a recount, and its claims against its behaviour. */
#include <criterion/criterion.h>
#include <ctype.h>
#include <math.h>

#include "base/index.h"
#include "ergm/terms/type.h"
#include "term_world.h"

enum { SIZE = 13, MOST = 400, MOST_KEYS = 4 };

/* Criterion's own assertions are too slow for inner loops. */
#define REQUIRE(condition, t, what)                                                                          \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            cr_assert_fail("%s, %s: %s", (t)->formula, tw_networks_name(tw_frame_kind((t)->frame)), what);   \
        }                                                                                                    \
    } while (0)

typedef struct {
    term_world world;
    tw_frame frame;
    const char *formula;
    const tw_model *model;
    tw_toggle toggle;
    bool fell[MOST]; /* whether a new tie has been seen to lower the statistic */
    /* The gains met so far, by all that the term claims to read. */
    tw_index situations;
    double *gains;
    size_t capacity;
} trial;

typedef struct {
    double of[MOST];
} statistics;

static bool agree(const trial *t, const double *a, const double *b)
{
    for (size_t s = 0; s < t->model->count; s++) {
        if (!(fabs(a[s] - b[s]) <= 1e-9 + 1e-12 * fabs(a[s]))) {
            return false;
        }
    }
    return true;
}

static statistics change(trial *t, const tw_net *net, tw_node i, tw_node j)
{
    statistics gain;
    memset(&gain, 0xFF, sizeof gain); /* NaN, so that a gain left unset shows */
    tw_model_change(t->model, net, i, j, &t->toggle, gain.of);
    return gain;
}

static statistics recount(const trial *t, tw_ties ties)
{
    statistics total = {0};
    REQUIRE(tw_model_statistics(t->model, ties, NULL, total.of) == TW_OK, t, "no recount");
    for (size_t s = 0; s < t->model->count; s++) {
        const tw_term *term = &t->model->terms[t->model->term_of[s]];
        const size_t k = s - term->first;
        REQUIRE(total.of[s] >= term->lowest[k] - 1e-9 && total.of[s] <= term->highest[k] * (1 + 1e-12) + 1e-9,
                t, "out of bounds");
    }
    return total;
}

static tw_net *graph_of(const trial *t, tw_ties ties, bool with_rows)
{
    tw_net *net = NULL;
    REQUIRE(tw_net_new_in_form(t->frame, with_rows, &net) == TW_OK, t, "no graph");
    for (size_t k = 0; k < ties.count; k++) {
        REQUIRE(tw_net_add(net, ties.items[k].from, ties.items[k].to) == TW_OK, t, "no tie");
    }
    return net;
}

static void flip(const trial *t, tw_net *net, tw_tie dyad)
{
    if (tw_net_has(net, dyad.from, dyad.to)) {
        tw_net_remove(net, dyad.from, dyad.to);
    } else {
        REQUIRE(tw_net_add(net, dyad.from, dyad.to) == TW_OK, t, "no tie");
    }
}

static bool are_distant(const tw_net *net, unsigned shapes, tw_tie dyad)
{
    int near = tw_net_has(net, dyad.from, dyad.to) + tw_net_has(net, dyad.to, dyad.from);
    for (int shape = 0; shape < TW_SHAPES; shape++) {
        near += (int)(shapes >> shape & 1) *
                tw_net_count_common(net, (tw_side)(shape >> 1), dyad.from, (tw_side)(shape & 1), dyad.to);
    }
    return near == 0;
}

/* Dyads that are alike in all that the term claims to read must have one gain, in any network. */
static void check_reach(trial *t, const tw_net *net, tw_tie dyad, const double *gain)
{
    const tw_term *term = &t->model->terms[0];
    if (term->reach == TW_READS_NO_TIES) {
        REQUIRE(agree(t, gain, change(t, NULL, dyad.from, dyad.to).of), t, "reads ties");
    } else if (term->reach == TW_READS_ANYTHING || !are_distant(net, term->shapes, dyad)) {
        return;
    }
    double situation[2][3 + MOST_KEYS] = {0};
    for (int end = 0; end < 2; end++) {
        const tw_node node = end == 0 ? dyad.from : dyad.to;
        situation[end][0] = term->reads_pairs ? node : 0;
        situation[end][1] = term->reach == TW_READS_NEARBY ? tw_net_degree(net, TW_OUT, node) : 0;
        situation[end][2] = term->reach == TW_READS_NEARBY ? tw_net_degree(net, TW_IN, node) : 0;
        for (size_t k = 0; k < term->key_count; k++) {
            situation[end][3 + k] = term->keys[k].values[node];
        }
    }
    const size_t known = t->situations.count;
    const size_t count = t->model->count;
    size_t number = 0;
    REQUIRE(tw_index_add(&t->situations, situation, sizeof situation, &number) == TW_OK, t, "no index");
    REQUIRE(TW_RESERVE(&t->world.arena, t->gains, t->capacity, (number + 1) * count) == TW_OK, t, "no room");
    if (number == known) {
        memcpy(t->gains + number * count, gain, count * sizeof *gain);
    }
    REQUIRE(agree(t, gain, t->gains + number * count), t, "reads more than its reach and keys allow");
}

static void check_recount(trial *t, const tw_net *net, tw_tie dyad, statistics total, const double *gain)
{
    tw_ties flipped = {0};
    REQUIRE(tw_net_list_ties(&t->world.arena, net, &flipped) == TW_OK, t, "no list");
    const double sign = tw_net_has(net, dyad.from, dyad.to) ? 1 : -1;
    for (size_t s = 0; s < t->model->count; s++) {
        total.of[s] += sign * gain[s];
    }
    REQUIRE(agree(t, total.of, recount(t, flipped).of), t, "the change is not the difference of recounts");
}

static void check_changes(trial *t, tw_ties ties, statistics total)
{
    tw_net *lists = graph_of(t, ties, false);
    tw_net *rows = graph_of(t, ties, true);
    if (t->model->terms[0].keeps_state) {
        /* It may read totals, which differ between networks. */
        t->situations = (tw_index){.arena = &t->world.arena};
    }
    for (size_t d = 0; d < t->world.dyads.count; d++) {
        const tw_tie dyad = t->world.dyads.items[d];
        const statistics gain = change(t, lists, dyad.from, dyad.to);
        for (size_t s = 0; s < t->model->count; s++) {
            const tw_trend trend = t->model->terms[t->model->term_of[s]].trend;
            t->fell[s] |= gain.of[s] < 0;
            REQUIRE(trend == TW_NO_TREND || (trend == TW_RISES ? gain.of[s] : -gain.of[s]) > -1e-9, t,
                    "goes against its trend");
        }
        REQUIRE(agree(t, gain.of, change(t, rows, dyad.from, dyad.to).of), t, "the graph's form matters");
        if (tw_frame_kind(t->frame) == TW_UNDIRECTED) {
            REQUIRE(agree(t, gain.of, change(t, lists, dyad.to, dyad.from).of), t,
                    "the order of the ends matters");
        }
        if (t->model->term_count == 1) {
            check_reach(t, lists, dyad, gain.of);
        }
        tw_net *net = d % 2 == 0 ? lists : rows;
        flip(t, net, dyad);
        REQUIRE(agree(t, gain.of, change(t, net, dyad.from, dyad.to).of), t, "the tie's presence matters");
        if (tw_rng_below(&t->world.rng, t->world.dyads.count) < 8) {
            check_recount(t, net, dyad, total, gain.of);
        }
        flip(t, net, dyad);
    }
    tw_net_free(lists);
    tw_net_free(rows);
}

static bool are_alike(const trial *t, tw_node a, tw_node b)
{
    bool alike = (a < t->frame.first_mode) == (b < t->frame.first_mode);
    for (const tw_term *term = t->model->terms; term < t->model->terms + t->model->term_count; term++) {
        alike &= !term->reads_pairs;
        for (size_t k = 0; k < term->key_count; k++) {
            alike &= term->keys[k].values[a] == term->keys[k].values[b];
        }
    }
    return alike;
}

/* Shuffles the ties, and the nodes among those with equal keys. */
static void check_orders(trial *t, tw_ties ties, statistics total)
{
    tw_node image[SIZE];
    for (tw_node node = 0; node < SIZE; node++) {
        image[node] = node;
    }
    for (int swap = 0; swap < 50; swap++) {
        const tw_node a = (tw_node)tw_rng_below(&t->world.rng, SIZE);
        const tw_node b = (tw_node)tw_rng_below(&t->world.rng, SIZE);
        const tw_node held = image[a];
        if (are_alike(t, a, b)) {
            image[a] = image[b];
            image[b] = held;
        }
    }
    for (size_t k = 0; k < ties.count; k++) {
        const size_t other = tw_rng_below(&t->world.rng, k + 1);
        const tw_tie moved = {image[ties.items[k].from], image[ties.items[k].to]};
        ties.items[k] = ties.items[other];
        ties.items[other] = moved;
    }
    REQUIRE(agree(t, total.of, recount(t, ties).of), t, "the order of ties or of like nodes matters");
}

/* A statistic that only rises is at its bounds on the empty network and on the complete one. */
static void check_extremes(const trial *t)
{
    const statistics empty = recount(t, (tw_ties){0});
    const statistics complete = recount(t, t->world.dyads);
    for (size_t s = 0; s < t->model->count; s++) {
        const tw_term *term = &t->model->terms[t->model->term_of[s]];
        const size_t k = s - term->first;
        REQUIRE(empty.of[s] == term->empty[k] && strlen(term->meanings[k]) > 0, t, "not filled in");
        /* The bounds of an operator or an interaction need only hold. */
        const bool wrapped = isupper((unsigned char)term->source[0]) || strstr(term->source, "):") != NULL;
        if (term->reach != TW_READS_NO_TIES && !t->fell[s] && complete.of[s] > 0 && !wrapped) {
            REQUIRE(empty.of[s] == term->lowest[k], t, "its lowest value is not attained");
            REQUIRE(fabs(complete.of[s] / term->highest[k] - 1) < 1e-12, t,
                    "its highest value is not attained");
        }
    }
}

static void check_on_frame(const char *formula, tw_frame frame)
{
    static const double densities[] = {0.06, 0.1, 0.14, 0.3, 0.5, 0.85};
    trial t = {.frame = frame, .formula = formula};
    term_world_start(&t.world, frame);
    t.situations.arena = &t.world.arena;
    t.model = term_world_model(&t.world, formula);
    const tw_term *term = &t.model->terms[0];
    REQUIRE(t.model->count <= MOST && term->key_count <= MOST_KEYS, &t, "too large for this test");
    REQUIRE(frame.first_mode == 0 || t.model->shapes == 0, &t, "asks to close triangles between two modes");
    REQUIRE(tw_toggle_new(&t.world.arena, t.model, &t.toggle) == TW_OK, &t, "no toggle");
    for (size_t k = 0; k < TW_COUNT(densities); k++) {
        const tw_ties ties = term_world_draw(&t.world, densities[k]);
        const statistics total = recount(&t, ties);
        check_changes(&t, ties, total);
        check_orders(&t, ties, total);
    }
    check_extremes(&t);
    if (term->steadier != NULL) {
        REQUIRE(!term_world_model(&t.world, term->steadier)->terms[0].curved, &t,
                "its stand-in cannot be fitted");
    }
    tw_arena_free(&t.world.arena);
}

static void check_formula(const char *formula, unsigned networks)
{
    static const tw_frame frames[] = {{SIZE, 0, false}, {SIZE, 0, true}, {SIZE, 3, false}, {SIZE, 8, false}};
    for (size_t f = 0; f < TW_COUNT(frames); f++) {
        if (networks & tw_frame_kind(frames[f])) {
            check_on_frame(formula, frames[f]);
        }
    }
}

Test(term_registry, every_example_holds_on_every_kind_of_network)
{
    for (const tw_term_family *const *family = tw_term_families; *family != NULL; family++) {
        for (const tw_term_type *type = (*family)->types; type < (*family)->types + (*family)->count;
             type++) {
            tw_error err;
            cr_assert_eq(tw_term_type_find(type->name, &err), type, "%s is registered twice", type->name);
            cr_assert(strncmp(type->example, type->name, strlen(type->name)) == 0, "%s", type->example);
            cr_assert_lt(tw_term_type_argument_count(type), TW_MOST_ARGUMENTS);
            check_formula(type->example, type->networks);
        }
    }
}

/* Whether it builds. If so, it must stay within its bounds on the complete network. */
static bool builds_on(const char *formula, tw_frame frame)
{
    trial t = {.frame = frame, .formula = formula};
    tw_error err;
    term_world_start(&t.world, frame);
    const tw_status status = tw_model_new(&t.world.arena, &t.world.view, formula, &t.model, &err);
    REQUIRE(status == TW_OK || status == TW_BAD_INPUT, &t, "fails without a message");
    if (status == TW_OK) {
        recount(&t, t.world.dyads);
    }
    tw_arena_free(&t.world.arena);
    return status == TW_OK;
}

Test(term_registry, the_smallest_networks_give_a_count_or_a_message)
{
    static const tw_frame frames[] = {{1, 0, false}, {2, 0, false}, {2, 0, true}, {3, 0, true},
                                      {2, 1, false}, {3, 1, false}, {3, 2, false}};
    for (const tw_term_family *const *family = tw_term_families; *family != NULL; family++) {
        for (const tw_term_type *type = (*family)->types; type < (*family)->types + (*family)->count;
             type++) {
            for (size_t f = 0; f < TW_COUNT(frames); f++) {
                const bool built = builds_on(type->example, frames[f]) + builds_on(type->name, frames[f]) > 0;
                cr_assert(!built || (type->networks & tw_frame_kind(frames[f])), "%s", type->name);
            }
        }
    }
}

Test(term_registry, other_arguments_hold)
{
    static const struct {
        unsigned networks;
        const char *formula;
    } cases[] = {
        {TW_ANY_NETWORK, "nodecov(c('income', 'Grade'))"},
        {TW_ANY_NETWORK, "nodefactor(c('Sex', 'Grade'), levels=c(3, 1))"},
        {TW_ANY_NETWORK, "nodematch('Grade', levels=-2)"},
        {TW_ANY_NETWORK, "absdiff('income', pow=1.5)"},
        {TW_ANY_NETWORK, "diff('Grade', 0, 'h-t')"},
        {TW_ANY_NETWORK, "mm(Grade ~ .)"},
        {TW_ANY_NETWORK, "mm('Grade', levels=-1)"},
        {TW_ANY_NETWORK, "nodemix('Sex', levels2=matrix(c('a', '', '', 'a'), 2))"},
        {TW_ANY_NETWORK, "edgecov('other')"},
        {TW_ANY_NETWORK, "nodefactor('Grade'):(nodecov('income') + nodematch('Sex', TRUE))"},
        {TW_ANY_NETWORK, "nodefactor('Grade', levels=TRUE):(edges + edgecov('distance'))"},
        {TW_ANY_NETWORK, "cycle(c(5, 3))"},
        {TW_ANY_NETWORK, "cycle(3, semi=TRUE)"},
        {TW_ANY_NETWORK, "cycle(3)"},
        {TW_ANY_NETWORK, "nsp(0)"},
        {TW_ANY_NETWORK, "gwnsp"},
        {TW_NOT_DIRECTED, "sociality('Sex', nodes=2:5)"},
        {TW_NOT_DIRECTED, "degree(0:2, 'Grade', levels=-1)"},
        {TW_UNDIRECTED, "degree(0:2, 'Grade', homophily=TRUE)"},
        {TW_NOT_DIRECTED, "degrange(1:3, by='Grade', homophily=TRUE)"},
        {TW_NOT_DIRECTED, "kstar(1:3, 'Grade', levels=1)"},
        {TW_NOT_DIRECTED, "altkstar"},
        {TW_NOT_DIRECTED, "altkstar(0.6, TRUE)"},
        {TW_ONE_MODE, "triangle('Grade', levels=-1)"},
        {TW_ONE_MODE, "transitiveties('Grade', levels=1)"},
        {TW_ONE_MODE, "triadcensus(0:3)"},
        {TW_ONE_MODE,
         "gwesp(0, TRUE) + triangle + gwnsp(1, TRUE, type='OSP') + cycle(3) + triadcensus + offset(edges)"},
        {TW_UNDIRECTED, "gwdegree(cutoff=5)"},
        {TW_UNDIRECTED, "gwdegree(2, TRUE, 'Grade', levels=-1)"},
        {TW_DIRECTED, "triadcensus(c('030T', '120C', '300'))"},
        {TW_DIRECTED, "cycle(2:3)"},
        {TW_DIRECTED, "cycle(4, semi=TRUE)"},
        {TW_DIRECTED, "ttriple('Grade', levels=1)"},
        {TW_DIRECTED, "mutual('Grade', levels=-1)"},
        {TW_DIRECTED, "mutual(by='Grade')"},
        {TW_DIRECTED, "absdiff('income'):(mutual + asymmetric)"},
        {TW_DIRECTED, "odegree(1:2):nodeocov('income')"},
        {TW_TWO_MODE, "b2cov(~income - 30):(gwb2degree(1, TRUE) + b1cov('Grade'))"},
        {TW_DIRECTED, "asymmetric('Grade', diff=TRUE)"},
        {TW_TWO_MODE, "b1star(1:2, 'Sex')"},
        {TW_TWO_MODE, "b2starmix(3, 'Grade', base=2)"},
        {TW_TWO_MODE, "b1twostar('Grade', b1levels=-1, b2levels=2:3)"},
        {TW_TWO_MODE, "Proj1(~nodefactor('Grade') + atmost(0:1) + ininterval(1, 3, '[)'))"},
        {TW_ANY_NETWORK, "nodefactordistinct('Grade', levels=-1)"},
        {TW_ANY_NETWORK, "hamming('other', 'same_street', defaultweight=0.5)"},
        {TW_UNDIRECTED, "tripercent('Grade', levels=1)"},
        {TW_UNDIRECTED, "tripercent('Sex', diff=TRUE)"},
        {TW_DIRECTED, "threetrail(levels=c(3, 1))"},
        {TW_DIRECTED, "triadcensus('120U')"},
        {TW_TWO_MODE, "gwb2degree(1, TRUE, 'Sex')"},
        {TW_TWO_MODE, "gwb1dsp"},
        {TW_TWO_MODE, "b1nodematch('Sex', diff=TRUE, alpha=0.5, byb2attr='Grade')"},
        {TW_TWO_MODE, "b2nodematch('Sex', alpha=0, levels=1)"},
        {TW_TWO_MODE, "b2nodematch('Sex', beta=0, byb1attr='Sex')"},
    };
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        check_formula(cases[k].formula, cases[k].networks);
    }
}

Test(term_registry, operators_hold_around_other_terms)
{
    static const struct {
        unsigned networks;
        const char *formula;
    } cases[] = {
        {TW_ANY_NETWORK, "F(~nodecov('income'), ~absdiff('Grade') <= 1)"},
        {TW_ONE_MODE, "F(~gwesp(0.5, TRUE), ~!nodematch('Grade'))"},
        {TW_ONE_MODE, "F(~F(~triangle + dsp(0:1), ~edgecov('distance') > 0.2), ~edgecov('same_street'))"},
        {TW_ANY_NETWORK, "S(~nodefactor('Sex', levels=TRUE), ~Grade > 8)"},
        {TW_ANY_NETWORK, "S(~edgecov('distance') + hamming('other'), ~Grade > 8)"},
        {TW_ONE_MODE, "S(~triangle('Sex'), ~-(1:3))"},
        {TW_ONE_MODE, "S(~b1cov('income'), (Grade == 9) ~ (Grade != 9))"},
        {TW_ONE_MODE, "S(~b2dsp(0:1) + edgecov('other'), 7:13 ~ 1:5)"},
        {TW_DIRECTED, "Symmetrize(~nodematch('Sex'))"},
        {TW_DIRECTED, "Symmetrize(~absdiff('income'), 'lower')"},
        {TW_DIRECTED, "Symmetrize(~esp(0:2), 'upper')"},
        {TW_DIRECTED, "Symmetrize(~degcor + degree(0:1))"},
        {TW_ONE_MODE, "Sum(matrix(1:6, 2) ~ edges + triangle + isolates, 'mixed')"},
        {TW_ONE_MODE, "Sum('mean' ~ Log(~edges + triangle, -2) + F(~isolates, ~nodematch('Sex')), 'deep')"},
        {TW_ANY_NETWORK, "Log(~S(~nodecov(~income / 10), ~Grade > 8), -3)"},
        {TW_ANY_NETWORK, "Offset(~dsp(0:3), 1:2, c(2, 3))"},
        {TW_TWO_MODE, "Proj1(~nodecovar + nodecovar(TRUE, 'sqrt') + transitiveties(1))"},
        {TW_TWO_MODE, "Proj2(~transitiveweights + cyclicalweights('geomean', 'sum', 'geomean'))"},
        {TW_TWO_MODE, "Proj1(~transitiveweights('geomean', 'max') + transitiveweights('min', 'sum'))"},
        {TW_TWO_MODE,
         "Proj2(~B(~gwesp(0.5, TRUE) + isolates + degcor + nodematch('Sex'), ~ininterval(0, 3)))"},
        {TW_TWO_MODE, "Proj1(~S(~B(~kstar(2, 'Sex'), 'nonzero'), ~-1))"},
        {TW_TWO_MODE, "Proj2(~Log(~sum, -1) + B(~nodecov('income'):nodematch('Sex')))"},
    };
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        check_formula(cases[k].formula, cases[k].networks);
    }
}

/* A term's state must catch up however many toggles it has missed, and after the graph is cleared. */
static void check_following(const char *formula, tw_frame frame)
{
    trial t = {.frame = frame, .formula = formula};
    term_world_start(&t.world, t.frame);
    t.model = term_world_model(&t.world, t.formula);
    cr_assert_eq(tw_toggle_new(&t.world.arena, t.model, &t.toggle), TW_OK);
    tw_net *net = graph_of(&t, (tw_ties){0}, true);
    for (int round = 0; round < 60; round++) {
        if (round % 7 == 6) {
            tw_net_clear(net);
        }
        for (int toggles = 1 << round % 10; toggles > 0; toggles--) {
            flip(&t, net, t.world.dyads.items[tw_rng_below(&t.world.rng, t.world.dyads.count)]);
        }
        tw_ties ties = {0};
        cr_assert_eq(tw_net_list_ties(&t.world.arena, net, &ties), TW_OK);
        tw_net *fresh = graph_of(&t, ties, false);
        /* As in a chain, a dyad that was asked about may be toggled, or asked about again. */
        for (int step = 0; step < 12; step++) {
            const tw_tie dyad = t.world.dyads.items[tw_rng_below(&t.world.rng, t.world.dyads.count)];
            const statistics gain = change(&t, fresh, dyad.from, dyad.to);
            for (int asked = 0; asked <= step % 3; asked++) {
                REQUIRE(agree(&t, gain.of, change(&t, net, dyad.from, dyad.to).of), &t, "its state is stale");
            }
            if (step % 2 == 0) {
                flip(&t, net, dyad);
                flip(&t, fresh, dyad);
            }
        }
        tw_net_free(fresh);
    }
    tw_net_free(net);
    tw_arena_free(&t.world.arena);
}

Test(term_registry, state_follows_a_graph_that_changes_unseen)
{
    check_following("Symmetrize(~Log(~kstar(2), -1) + F(~triangle, ~nodematch('Sex'))) + Exp(~density)",
                    (tw_frame){SIZE, 0, true});
    check_following("Proj1(~nodecovar(TRUE, 'sqrt') + transitiveweights + B(~triangle + degcor, ~equalto(1)))"
                    " + Proj2(~transitiveweights('geomean', 'sum') + transitiveties(1))",
                    (tw_frame){SIZE, 7, false});
}

Test(term_registry, every_type_of_shared_partner_holds)
{
    static const char *const types[] = {"ITP", "RTP", "OSP", "ISP"};
    static const char *const starts[] = {"esp(0:3",       "dsp(0:3",       "nsp(0:3",
                                         "gwesp(1, TRUE", "gwdsp(1, TRUE", "gwnsp(1, TRUE"};
    tw_arena arena = {0};
    for (size_t k = 0; k < TW_COUNT(types) * TW_COUNT(starts); k++) {
        const char *formula = NULL;
        cr_assert_eq(tw_printf(&arena, &formula, "%s, type='%s')", starts[k / TW_COUNT(types)],
                               types[k % TW_COUNT(types)]),
                     TW_OK);
        check_formula(formula, TW_DIRECTED);
    }
    tw_arena_free(&arena);
}

Test(term_registry, terms_tell_the_sampler_no_more_than_they_need)
{
    static const struct {
        const char *formula;
        tw_reach reach;
        unsigned shapes;
        bool reads_reverse;
    } cases[] = {
        {"nodematch('Sex'):nodecov('income')", TW_READS_NO_TIES, 0, false},
        {"mutual", TW_READS_PARTNERS, 0, true},
        {"gwidegree(1, TRUE)", TW_READS_NEARBY, 0, false},
        {"istar(2, 'Sex')", TW_READS_ANYTHING, 0, false},
        {"ctriple", TW_READS_PARTNERS, 1 << TW_IN_OUT, false},
        {"cycle(2:3)", TW_READS_PARTNERS, 1 << TW_IN_OUT, true},
        {"gwesp(1, TRUE)", TW_READS_PARTNERS, 1 << TW_OUT_OUT | 1 << TW_OUT_IN | 1 << TW_IN_IN, false},
        {"gwdsp(1, TRUE)", TW_READS_ANYTHING, 0, false},
    };
    term_world world;
    term_world_start(&world, (tw_frame){SIZE, 0, true});
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        const tw_model *model = term_world_model(&world, cases[k].formula);
        cr_assert(model->reach == cases[k].reach && model->shapes == cases[k].shapes &&
                      model->terms[0].reads_reverse == cases[k].reads_reverse,
                  "%s", cases[k].formula);
    }
    tw_arena_free(&world.arena);
}

Test(term_registry, terms_describe_themselves)
{
    term_world world;
    term_world_start(&world, (tw_frame){SIZE, 0, false});
    const tw_model *model =
        term_world_model(&world, "y ~ nodefactor('Sex') + offset(gwesp(2, # steep\n  fixed=TRUE)) + gwdsp");
    cr_assert_str_eq(model->terms[0].baseline, "Sex = F");
    cr_assert_str_eq(model->terms[0].meanings[0], "ties of nodes with Sex = M");
    cr_assert_str_eq(model->terms[1].source, "offset(gwesp(2, fixed=TRUE))");
    cr_assert_str_eq(model->terms[1].steadier, "gwesp(0.5, fixed=TRUE)");
    cr_assert_str_eq(model->names[1], "offset(gwesp.fixed.2)");
    cr_assert(model->terms[1].offset && !model->terms[1].curved && model->terms[2].curved);
    tw_arena_free(&world.arena);
}
