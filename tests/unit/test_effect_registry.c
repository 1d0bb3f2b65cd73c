/* Walks the registry of effects, so that a new one fails until it has a definition and agrees with it. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "effect_world.h"
#include "saom/effects/paths.h"

typedef struct {
    effect_world *world;
    const definition *naive;
    tw_effect_factor factor;
    double weights[MOST_NODES + 3];
    float float_weights[MOST_NODES + 3];
} trial;

static void require_near(const trial *t, const char *what, int i, int j, double fast, double naive,
                         double within)
{
    if (!(fabs(fast - naive) <= within * (1 + fabs(naive)))) {
        cr_assert_fail("%s (parameter %g, %d actors, %d alters%s): %s at %d, %d is %.9g, not %.9g",
                       t->factor.type->name, t->factor.parameter, t->world->actors, t->world->alters,
                       t->world->undirected ? ", undirected" : "", what, i, j, fast, naive);
    }
}

static double actor_statistic(const trial *t, int i)
{
    if (t->naive->form == OF_ACTOR) {
        return t->naive->value(t->world, i, i);
    }
    double sum = 0;
    for (int j = 0; j < t->world->alters; j++) {
        sum += t->world->x[i][j] != 0 ? t->naive->value(t->world, i, j) : 0;
    }
    return sum;
}

static double whole_statistic(const trial *t)
{
    double sum = 0;
    for (int i = 0; i < t->world->actors; i++) {
        sum += actor_statistic(t, i);
    }
    return sum;
}

/* In an undirected network too, ego weighs only its own end of the tie. */
static double naive_gain(const trial *t, int i, int j)
{
    const definition_form form = t->naive->form;
    double *tie = &t->world->x[i][j];
    const double was = *tie;
    *tie = form == AS_IT_IS ? was : 1;
    double gain = 0;
    if (form == ELEMENTARY || form == AS_IT_IS) {
        gain = t->naive->value(t->world, i, j);
    } else {
        gain = form == OVER_ALL ? whole_statistic(t) : actor_statistic(t, i);
        *tie = 0;
        gain -= form == OVER_ALL ? whole_statistic(t) : actor_statistic(t, i);
    }
    *tie = was;
    return gain;
}

static void check_gains(const trial *t, int i)
{
    effect_world *world = t->world;
    const tw_effect_type *type = t->factor.type;
    for (int j = 0; j < (int)world->scene.width; j++) {
        world->held[j] = (float)world->x[i][j];
        world->room[j] = 77; /* what another effect left there */
    }
    world->chooser = i;
    const tw_gains gains = type->gains(&t->factor, &world->scene, i, world->room);
    for (int j = 0; j < (int)world->scene.width; j++) {
        const double gain = (double)(gains.by_alter != NULL ? gains.by_alter[j] : 0) +
                            (world->held[j] != 0 ? gains.held : gains.absent);
        const bool is_option = j < world->alters && (j != i || world->seen[NETWORK].two_mode);
        require_near(t, "the gain", i, j, gain, is_option ? naive_gain(t, i, j) : gain, 2e-5);
    }
    if (type->scope == TW_OF_EGO) {
        cr_assert(gains.by_alter == NULL && gains.absent == gains.held, "%s is not of ego alone", type->name);
    }
}

/* Some targets count each configuration once, though several ties are in it. */
static double times_counted(const trial *t)
{
    static const struct {
        const char *name;
        double directed, undirected;
    } counts[] = {{"density", 1, 2},     {"nbrDist2", 1, 2}, {"nbrDist2twice", 1, 2}, {"cycle3", 3, 3},
                  {"transTriads", 6, 6}, {"cycle4", 4, 4},   {"sharedPop", 4, 4},     {"sameXCycle4", 4, 4}};
    for (size_t k = 0; k < TW_COUNT(counts); k++) {
        if (strcmp(counts[k].name, t->factor.type->name) == 0) {
            return t->world->undirected ? counts[k].undirected : counts[k].directed;
        }
    }
    return 1;
}

static void check_network(const trial *t)
{
    const effect_world *world = t->world;
    const tw_effect_type *type = t->factor.type;
    const double target = whole_statistic(t) / times_counted(t);
    double by_tie = 0;
    double by_actor = 0;
    cr_assert(type->actor != NULL || type->tie != NULL, "%s has no target", type->name);
    for (int i = 0; i < world->actors; i++) {
        /* The hub, the isolate, some of the clique, and some others. */
        if (world->actors < 30 ? i < 4 || i % 4 == 0 : i % 66 == 0) {
            check_gains(t, i);
        }
        by_actor += type->actor != NULL ? type->actor(&t->factor, &world->scene, i) : 0;
        for (int j = 0; j < world->alters && type->tie != NULL; j++) {
            by_tie += world->x[i][j] != 0 ? type->tie(&t->factor, &world->scene, i, j) : 0;
        }
    }
    require_near(t, "the target by tie", 0, 0, type->tie != NULL ? by_tie : target, target, 1e-10);
    require_near(t, "the target by actor", 0, 0, type->actor != NULL ? by_actor : target, target, 1e-10);
}

/* What an effect keeps between ministeps must follow the changes, one or several at a time. */
static void check_summaries(const trial *t)
{
    tw_rng rng = tw_rng_new(1, TW_PHASE_SAMPLE, 1);
    for (int round = 0; round < 12; round++) {
        for (int k = 0; k <= round % 3; k++) {
            effect_world_change(t->world, &rng);
        }
        check_gains(t, round);
    }
}

static void check_actors(const trial *t)
{
    effect_world *world = t->world;
    const tw_effect_type *type = t->factor.type;
    for (int i = 0; i < world->actors; i++) {
        const double now = actor_statistic(t, i);
        require_near(t, "the value", i, i, type->actor(&t->factor, &world->scene, i), now, 1e-10);
        if (type->kind == TW_RATE_EFFECT) {
            continue;
        }
        const tw_step_gains gains = type->steps(&t->factor, &world->scene, i);
        const double score = world->z[i];
        for (int step = -1; step <= 1; step += 2) {
            world->z[i] = score + step;
            require_near(t, "a step", i, step, step < 0 ? gains.down : gains.up, actor_statistic(t, i) - now,
                         1e-10);
        }
        world->z[i] = score;
        require_near(t, "the slope", i, i, type->proportional ? gains.up * score : now, now, 1e-10);
    }
}

static size_t place_of(tw_argument_kind kind, size_t own)
{
    static const size_t places[] = {
        [TW_ACTOR_SCORES] = COVARIATE,     [TW_ALTER_SCORES] = ALTER_COVARIATE,
        [TW_ACTOR_CATEGORIES] = COVARIATE, [TW_ALTER_CATEGORIES] = ALTER_COVARIATE,
        [TW_PAIR_VALUES] = PAIRS,          [TW_OTHER_NETWORK] = OTHER_NETWORK,
        [TW_OWN_NETWORK] = OTHER_NETWORK};
    return kind == TW_NO_ARGUMENT ? own : places[kind];
}

static void check_type(effect_world *world, const tw_effect_type *type, double parameter)
{
    const size_t own = type->kind == TW_NETWORK_EFFECT ? NETWORK : BEHAVIOR;
    trial t = {.world = world, .naive = definition_of(type->name)};
    cr_assert_not_null(t.naive, "%s has no definition in effect_definitions.c", type->name);
    world->parameter = parameter;
    world->centre = 0.4;
    world->chooser = -1;
    world->journal.count += TW_JOURNAL_LENGTH;
    t.factor = (tw_effect_factor){.type = type,
                                  .own = own,
                                  .first = place_of(type->arguments[0], own),
                                  .second = place_of(type->arguments[1], own),
                                  .parameter = parameter,
                                  .centres = type->centre != NULL ? &world->centre : NULL};
    if (type->weight != NULL) {
        for (int k = 0; k < world->nodes + 3; k++) {
            t.weights[k] = type->weight(k, parameter);
            t.float_weights[k] = (float)t.weights[k];
        }
        t.factor.weights = t.weights;
        t.factor.float_weights = t.float_weights;
    }
    tw_derived derived = {0};
    if (type->derive != NULL) {
        cr_assert_eq(type->derive(&world->arena, type, &world->seen[PAIRS], &derived), TW_OK);
        t.factor.derived = &derived;
    }
    (type->kind == TW_NETWORK_EFFECT ? check_network : check_actors)(&t);
    if (type->summary != NULL || type->keeps_rows) {
        check_summaries(&t);
    }
}

static bool suits(const tw_effect_type *type, unsigned own, unsigned other)
{
    bool takes_network = false;
    for (size_t a = 0; a < TW_COUNT(type->arguments); a++) {
        takes_network |= place_of(type->arguments[a], NETWORK) == OTHER_NETWORK;
    }
    return (type->kind == TW_NETWORK_EFFECT ? (type->variables & own) != 0 : own == TW_FOR_DIRECTED) &&
           (takes_network ? type->other_networks == 0 || (type->other_networks & other) != 0
                          : other == TW_FOR_DIRECTED);
}

static void check_registry(int actors, unsigned own, unsigned other, bool with_rows)
{
    effect_world *world = effect_world_new(actors, own, other, with_rows, own + 8 * other + 64U * with_rows);
    for (const tw_effect_family *const *family = tw_effect_families; *family != NULL; family++) {
        for (const tw_effect_type *type = (*family)->types; type < (*family)->types + (*family)->count;
             type++) {
            if (!suits(type, own, other)) {
                continue;
            }
            const double usual = type->parameter.initial;
            const double another = usual + 1 <= type->parameter.most ? usual + 1 : usual - 1;
            check_type(world, type, usual);
            if (type->parameter.doc != NULL && another >= type->parameter.least && actors < 30) {
                check_type(world, type, another);
            }
            if (type->kind == TW_RATE_EFFECT && type->parameter.doc != NULL) {
                check_type(world, type, type->parameter.least < 0 ? -2 : 2);
            }
        }
    }
    effect_world_free(world);
}

Test(effect_registry, every_effect_agrees_with_its_definition)
{
    for (unsigned own = TW_FOR_DIRECTED; own <= TW_FOR_TWO_MODE; own *= 2) {
        for (unsigned other = TW_FOR_DIRECTED; other <= TW_FOR_TWO_MODE; other *= 2) {
            check_registry(19, own, other, true);
            check_registry(23, own, other, false);
        }
    }
}

Test(effect_registry, and_in_a_dense_network)
{
    effect_world *world = effect_world_new(12, TW_FOR_DIRECTED, TW_FOR_DIRECTED, true, 1 + 8 + 64);
    cr_assert(tw_is_dense(world->seen[NETWORK].net));
    effect_world_free(world);
    check_registry(12, TW_FOR_DIRECTED, TW_FOR_DIRECTED, true);
}

/* Past one stripe of bits, and past the counts that a byte holds. */
Test(effect_registry, ends_are_counted_in_large_dense_networks)
{
    static const tw_node sizes[] = {100, 150, 250, 330, 700};
    for (const tw_node *size = sizes; size < sizes + TW_COUNT(sizes); size++) {
        tw_arena arena = {0};
        tw_rng rng = tw_rng_new(1, TW_PHASE_SAMPLE, (uint64_t)*size);
        tw_net *net = NULL;
        float *row = NULL;
        cr_assert_eq(tw_net_new_in_form((tw_frame){.size = *size, .directed = true}, true, &net), TW_OK);
        cr_assert_eq(tw_row_new(&arena, (size_t)*size, &row), TW_OK);
        bool added = true;
        for (tw_node i = 0; i < *size; i++) {
            for (tw_node j = 0; j < *size; j++) {
                added &= i == j || tw_rng_uniform(&rng) > 0.8 || tw_net_add(net, i, j) == TW_OK;
            }
        }
        cr_assert(added);
        const tw_scene scene = {.width = tw_row_width((size_t)*size)};
        const tw_nodes named = tw_side_of(net, TW_OUT, 0);
        for (int both = 0; both <= 1; both++) {
            tw_count_ends(&scene, named, net, TW_IN, both, row);
            for (tw_node j = 0; j < *size; j++) {
                int count = 0;
                for (const tw_node *h = named.begin; h < named.end; h++) {
                    count += tw_net_has(net, j, *h) + (both && tw_net_has(net, *h, j));
                }
                cr_assert_eq(row[j], (float)count);
            }
        }
        tw_net_free(net);
        tw_arena_free(&arena);
    }
}

Test(effect_registry, and_with_rows_of_several_words)
{
    check_registry(67, TW_FOR_DIRECTED, TW_FOR_DIRECTED, true);
}

extern const tw_effect_family tw_dyadic_effects;

/* Of these, only the small one is dense enough to be multiplied out. */
Test(effect_registry, and_with_a_network_as_the_dyadic_covariate)
{
    for (int actors = 8; actors <= 40; actors *= 5) {
        effect_world *world = effect_world_new(actors, TW_FOR_DIRECTED, TW_FOR_DIRECTED, false, 3);
        const double degree = (double)world->seen[OTHER_NETWORK].net->ties / actors;
        cr_assert_eq(degree * degree > actors, actors == 8);
        effect_world_use_network_as_pairs(world);
        for (size_t k = 0; k < tw_dyadic_effects.count; k++) {
            check_type(world, &tw_dyadic_effects.types[k], 0);
        }
        effect_world_free(world);
    }
}

static void check_entry(const tw_effect_type *type)
{
    cr_assert(type->doc[strlen(type->doc) - 1] == '.', "%s", type->name);
    cr_assert_not_null(strstr(type->example, type->name));
    for (const tw_effect_family *const *family = tw_effect_families; *family != NULL; family++) {
        for (const tw_effect_type *other = (*family)->types; other < (*family)->types + (*family)->count;
             other++) {
            if (other != type && strcmp(other->name, type->name) == 0) {
                cr_assert_eq(other->variables & type->variables, 0, "%s is there twice", type->name);
            }
        }
    }
}

Test(effect_registry, every_effect_has_help_and_a_name_of_its_own)
{
    for (const tw_effect_family *const *family = tw_effect_families; *family != NULL; family++) {
        for (size_t k = 0; k < (*family)->count; k++) {
            check_entry(&(*family)->types[k]);
        }
    }
}
