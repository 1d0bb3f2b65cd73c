/* The variables that a model names, prepared for each period: centred, imputed, and blanked as the target
 * statistics want them. Read-only once built. */
#ifndef TW_SAOM_PANEL_H
#define TW_SAOM_PANEL_H

#include "saom/effect.h"

/* A ministep's work grows with the actors, so a run's grows with their square. */
enum { TW_MOST_ACTORS = 100000, TW_MOST_PERIODS = 1000, TW_WIDEST_BEHAVIOR = 1000 };

typedef enum { TW_NETWORK_VARIABLE, TW_SCORE_VARIABLE, TW_PAIR_VARIABLE } tw_variable_kind;

typedef struct {
    const char *name;
    tw_variable_kind kind;
    unsigned sort;           /* one TW_FOR_ bit; 0 for a covariate that is not a network or behaviour */
    const char *second_mode; /* for an attribute of a second mode: that network's name */
    bool centred;
    tw_levels levels; /* of a text attribute, over all groups, which is coded from 0 */
} tw_variable;

/* One variable in one period. */
typedef struct {
    tw_seen start;  /* as a simulation begins */
    tw_seen lagged; /* in other variables' targets */
    tw_seen before; /* in its own endowment targets; for a network, also in a behaviour's rate targets */

    /* The rest is of dependent variables only. */
    int direction; /* +1 or -1 if it may change only that way, else 0 */
    double distance;
    double of_absent;       /* the part of that made by those who are absent as the period ends */
    const float *end_ranks; /* a behaviour's */
    tw_ties start_ties, end_ties;
    tw_ties counted;        /* the start ties that are not settled */
    tw_ties losable;        /* those that an endowment target counts if a run drops them */
    tw_ties lost;           /* those that it always counts, having become structural zeros */
    const tw_net *frozen;   /* structural dyads; NULL if there are none */
    const tw_net *settled;  /* dyads missing or structural at either end; NULL if there are none */
    tw_ties settled_ones;   /* those of them that the targets take as ties */
    tw_ties settled_gained; /* those ones that a creation target counts */
} tw_course;

typedef struct {
    double time; /* from 0 to 1 */
    tw_node actor;
    bool joins;
} tw_turnover;

typedef struct {
    const tw_data *data; /* of its group */
    size_t group, wave;  /* it runs from that wave to the next; both count from 0 */
    tw_node actors;
    tw_node nodes;  /* the size of its graphs: the largest mode */
    bool with_bits; /* they keep rows of bits */
    tw_course *courses;
    const bool *present; /* as it opens; NULL if the group has no joiners or leavers */
    const bool *absent;  /* as it ends; NULL likewise */
    tw_turnover *turnover;
    size_t turnover_count;
} tw_period;

typedef struct {
    const tw_data *data;
    const tw_data *const *groups; /* the data alone, if it has none */
    size_t group_count;
    tw_variable *variables; /* the dependent ones come first, in formula order */
    size_t variable_count, variable_capacity, dependents;
    tw_period *periods; /* by group, then wave */
    size_t period_count;
    bool admits_withdrawn; /* as in the model's specification */
} tw_panel;

tw_status tw_panel_new(tw_arena *arena, const tw_data *data, tw_panel *out);

/* Whether the data have a network or behaviour of that name with two or more waves. */
bool tw_data_has_dependent(const tw_data *data, const char *name);

/* Whether the name is close to one of those, in data whose first network has waves to choose from. */
bool tw_is_slip_for_dependent(const tw_data *data, const char *name);

/* Before any other variable. Messages have no place. */
tw_status tw_panel_add_dependent(tw_arena *arena, tw_panel *panel, const char *name, tw_error *err);

/* Finds or adds what an argument names. `own` is the variable whose alters it may describe. */
tw_status tw_panel_use(tw_arena *arena, tw_panel *panel, size_t own, tw_argument_kind kind, const char *name,
                       size_t *place, tw_error *err);

/* Whether two networks have no second mode, or the same one in the same order. */
bool tw_same_second_mode(const tw_panel *panel, size_t a, size_t b);

/* Builds the periods. With `both_ways`, no period is held to the one direction that the data took. */
tw_status tw_panel_prepare(tw_arena *arena, tw_panel *panel, bool both_ways, tw_error *err);

/* Each is NULL if the group has none of that name. */
const tw_network *tw_group_network(const tw_data *group, const char *name);
const tw_series *tw_group_series(const tw_data *group, const char *name);
const tw_dyadic *tw_group_dyadic(const tw_data *group, const char *name);

#endif
