/* A small random state of every kind of variable, as plain matrices and as the scene that effects read. */
#ifndef TW_TESTS_EFFECT_WORLD_H
#define TW_TESTS_EFFECT_WORLD_H

#include "base/random.h"
#include "saom/effect.h"

enum { MOST_NODES = 80 };

/* Places in the scene. */
enum { NETWORK, BEHAVIOR, OTHER_NETWORK, COVARIATE, ALTER_COVARIATE, PAIRS, VARIABLES };

/* Cells outside a variable's size are 0. */
typedef struct {
    int actors, alters, nodes;
    bool undirected;
    int chooser;                         /* whose gains are wanted; -1 for a target */
    double x[MOST_NODES][MOST_NODES];    /* the dependent network */
    double w[MOST_NODES][MOST_NODES];    /* the other network */
    double d[MOST_NODES][MOST_NODES];    /* the dyadic covariate, raw */
    double z[MOST_NODES];                /* the behaviour, centred */
    double v[MOST_NODES], u[MOST_NODES]; /* covariates of the actors and of the alters */
    double parameter, centre;            /* of the effect being tested */

    tw_arena arena;
    tw_seen seen[VARIABLES];
    tw_scene scene;
    float *held, *room;
    tw_journal journal;
    tw_memo memo;
} effect_world;

/* The networks are of the kinds given, as TW_FOR_ bits. Actor 0 is a hub and actor 1 an isolate. */
effect_world *effect_world_new(int actors, unsigned own, unsigned other, bool with_rows, uint64_t seed);
void effect_world_free(effect_world *world);

/* The other network takes the place of the dyadic covariate. */
void effect_world_use_network_as_pairs(effect_world *world);

/* Toggles a tie of either network, or moves the covariate, and notes that in the journal. */
void effect_world_change(effect_world *world, tw_rng *rng);

/* How the change statistic follows from a definition. */
typedef enum {
    OVER_TIES,  /* ego's statistic is the sum of it over ego's ties */
    OF_ACTOR,   /* it is ego's statistic, or ego's value of a rate effect */
    ELEMENTARY, /* it is itself the gain from a tie, were that there */
    AS_IT_IS,   /* the same, in the network as it is */
    OVER_ALL,   /* the statistic is the sum of it over everyone's ties */
} definition_form;

typedef struct {
    const char *name; /* with _ for . */
    definition_form form;
    double (*value)(const effect_world *world, int i, int j);
} definition;

/* NULL if there is none. */
const definition *definition_of(const char *name);

#endif
