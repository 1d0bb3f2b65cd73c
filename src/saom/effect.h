/* The effects that a formula can name. Each is one constant, listed in its family's file under effects/. */
#ifndef TW_SAOM_EFFECT_H
#define TW_SAOM_EFFECT_H

#include "data/data.h"
#include "saom/scene.h"

typedef enum { TW_NETWORK_EFFECT, TW_BEHAVIOR_EFFECT, TW_RATE_EFFECT } tw_effect_kind;

/* Kinds of variable, as bits. */
enum {
    TW_FOR_DIRECTED = 1,
    TW_FOR_UNDIRECTED = 2,
    TW_FOR_TWO_MODE = 4,
    TW_FOR_BEHAVIOR = 8,
    TW_FOR_ONE_MODE = TW_FOR_DIRECTED | TW_FOR_UNDIRECTED,
    TW_FOR_NETWORKS = TW_FOR_ONE_MODE | TW_FOR_TWO_MODE,
};

/* What a positional argument names. */
typedef enum {
    TW_NO_ARGUMENT,
    TW_ACTOR_SCORES, /* a covariate or behaviour of the actors */
    TW_ALTER_SCORES, /* the same, but of the second mode if the second argument, else the dependent network,
                        has one */
    TW_ACTOR_CATEGORIES, /* as TW_ACTOR_SCORES, and may be text, since only equality matters */
    TW_ALTER_CATEGORIES, /* likewise, as TW_ALTER_SCORES */
    TW_PAIR_VALUES,      /* a dyadic covariate, or a network that has no formula */
    TW_OTHER_NETWORK,
    TW_OWN_NETWORK, /* a network that defaults to the dependent variable, if that is one */
} tw_argument_kind;

static inline bool tw_names_categories(tw_argument_kind kind)
{
    return kind == TW_ACTOR_CATEGORIES || kind == TW_ALTER_CATEGORIES;
}

/* Which changes can move an actor's value of a rate effect. */
typedef enum {
    TW_MOVED_BY_OWN_CHANGE, /* of the actor's score, or of a tie at the actor, in its first argument */
    TW_MOVED_BY_ALTERS,     /* also a change at anyone whom the actor names in that network */
    TW_MOVED_BY_PEERS,      /* also a change of score by anyone who names one of those */
} tw_rate_reach;

typedef struct tw_effect_type tw_effect_type;

/* What follows from a dyadic covariate. A matrix that would not help is NULL. */
typedef struct {
    const double *product;
    const float
        *sides[2]; /* rows of its values from each actor, and to each; 0 if missing or on the diagonal */
} tw_derived;

/* An effect type bound to its arguments. An interaction has several. */
typedef struct {
    const tw_effect_type *type;
    size_t own, first, second; /* the dependent variable and the arguments, as places in a scene */
    double parameter;
    const double *weights; /* the type's `weight` of 0 up to 2 more than any degree */
    const float *float_weights;
    const double *centres;     /* the type's `centre`, by group */
    const tw_derived *derived; /* what the type's `derive` gave, by period */
    size_t memo;               /* its place among a scene's, if the type has a `summary` */
} tw_effect_factor;

/* What ego's tie to j adds to ego's statistic, whether or not it is there: by_alter[j], plus `held` if it is
 * there and `absent` if not. Any finite value will do for j = ego. */
typedef struct {
    const float *by_alter; /* a row; NULL for zeros */
    float absent, held;
} tw_gains;

/* The change in ego's statistic from a step of -1 and of +1, even one that leaves the range. */
typedef struct {
    double down, up;
} tw_step_gains;

typedef tw_gains (*tw_gains_finder)(const tw_effect_factor *self, const tw_scene *scene, tw_node ego,
                                    float *room);
typedef double (*tw_actor_value)(const tw_effect_factor *self, const tw_scene *scene, tw_node ego);

struct tw_effect_type {
    const char *name;
    const char *doc;
    tw_effect_kind kind;
    unsigned variables; /* the kinds of dependent variable that can have it */
    tw_argument_kind arguments[2];
    unsigned other_networks; /* the kinds that a network argument can be; 0 for any */
    const char *example;     /* as typed in a formula */
    int variant;             /* tells shared functions which effect they serve */

    struct {
        const char *doc; /* NULL if it takes none */
        double initial, least, most;
        bool whole;
        bool roots_scores; /* 2 takes the root of sums of the first argument, which must not be negative */
    } parameter;
    /* Tabulated once for the factor. Either may be NULL. `centre` gets the data of the network `first`. */
    double (*weight)(int count, double parameter);
    tw_status (*centre)(const tw_network *network, double *out);
    /* May be NULL. It gets the dyadic covariate `first`. */
    tw_status (*derive)(tw_arena *arena, const tw_effect_type *type, const tw_seen *pairs, tw_derived *out);

    /* A network effect. `room` is a row of its own, which it may fill and return. */
    tw_gains_finder gains;
    /* May be NULL. What `gains` keeps about each alter. It reads only the scores of the alter's neighbours,
     * and the ties among them and the alter, in the first argument if that is a network. */
    tw_actor_value summary;
    bool keeps_rows; /* in place of that, it keeps TW_MEMO_ROWS rows: see tw_renew_memo */
    /* A tie's part of the target. Without it the target is the sum of `actor`, and the effect cannot be an
     * endowment or creation effect, nor interact. With both, `actor` gives the evaluation target. */
    double (*tie)(const tw_effect_factor *self, const tw_scene *scene, tw_node ego, tw_node alter);
    /* It may interact with anything if it is of ego alone; if it is of the pair, with any one other. */
    enum { TW_OF_SEVERAL_TIES, TW_OF_PAIR, TW_OF_EGO } scope;

    /* A behaviour effect. It may interact freely if it is ego's centred score times something else. */
    tw_step_gains (*steps)(const tw_effect_factor *self, const tw_scene *scene, tw_node ego);
    bool proportional;
    tw_actor_value slope; /* that something else, for the functions that such effects share */
    /* Stands in for `actor` in the endowment target; may be NULL. */
    tw_actor_value endowed;

    /* An actor's part of the target; or the actor's value of a rate effect. In a behaviour's target it is not
     * called for an actor whose score is missing, and such an alter has the value 0. */
    tw_actor_value actor;
    tw_rate_reach reach;
};

typedef struct {
    const char *title;
    const tw_effect_type *types;
    size_t count;
} tw_effect_family;

/* Ends with NULL. Two types may share a name if no kind of variable can have both. */
extern const tw_effect_family *const tw_effect_families[];

#endif
