/* The formulas of an actor-oriented model, bound to a panel. Read-only once built.
 *
 * A period has `count + dependents` coefficients and statistics: the effects', which all periods share, and
 * then the log rate of each dependent variable's events, whose statistic is its distance. */
#ifndef TW_SAOM_MODEL_H
#define TW_SAOM_MODEL_H

#include "infer/fit.h"
#include "saom/panel.h"

enum { TW_MOST_EFFECTS = 200, TW_MOST_DEPENDENTS = 20, TW_MOST_FACTORS = 3 };

typedef enum { TW_EVALUATION, TW_ENDOWMENT, TW_CREATION, TW_RATE } tw_function;

typedef struct {
    tw_effect_factor factors[TW_MOST_FACTORS];
    size_t factor_count;
    size_t variable;
    tw_function function;
    tw_role role;        /* estimated, offset or tested */
    const bool *periods; /* in which it counts; NULL for all */
    const char *source;  /* as typed, without offset() or test() */
    const char *meaning;
} tw_effect;

/* How a tie changes, by RSiena's numbers. All but the first are for undirected networks. */
typedef enum {
    TW_DIRECTED_CHOICE = 1,
    TW_FORCED,      /* an actor picks a tie to toggle */
    TW_CONFIRMED,   /* the same, but a new tie needs the other's consent */
    TW_PAIR_FORCED, /* a pair meets, and the first decides */
    TW_PAIR_AGREED, /* they have the tie if both want it */
    TW_PAIR_JOINT,  /* they decide on the sum of their gains */
} tw_model_type;

/* How one dependent network stands to another at every wave, and so is kept. */
enum { TW_CONTAINS = 1, TW_WITHIN = 2, TW_APART = 4 };

typedef struct {
    const char *const *formulas;
    size_t formula_count;
    const char *const *uncentered; /* covariates */
    size_t uncentered_count;
    bool both_ways;
    int64_t max_degree; /* 0 for none */
    int64_t model_type; /* of the undirected networks; 0 for TW_FORCED */
    bool free_overlap;
    bool admits_withdrawn; /* to read a saved fit, which must then not be simulated */
} tw_saom_spec;

typedef struct tw_saom {
    tw_saom_spec spec;
    tw_panel panel;
    tw_effect *effects; /* in formula order, so by variable */
    size_t count;
    size_t memos; /* how many rows they keep between ministeps */
    const char **names;
    size_t firsts[TW_MOST_DEPENDENTS + 1]; /* each variable's first effect, and then their end */
    double *observed;                      /* by period, then statistic */
    uint8_t bonds[TW_MOST_DEPENDENTS][TW_MOST_DEPENDENTS];
} tw_saom;

static inline size_t tw_saom_size(const tw_saom *model)
{
    return model->count + model->panel.dependents;
}

static inline tw_model_type tw_saom_type(const tw_saom *model, size_t variable)
{
    if (model->panel.variables[variable].sort != TW_FOR_UNDIRECTED) {
        return TW_DIRECTED_CHOICE;
    }
    return model->spec.model_type == 0 ? TW_FORCED : (tw_model_type)model->spec.model_type;
}

/* Pairs meet at the product of their actors' rates, so the rate of a variable's events goes with this power
 * of its basic rate. */
static inline double tw_saom_rate_power(const tw_saom *model, size_t variable)
{
    return tw_saom_type(model, variable) >= TW_PAIR_FORCED ? 2 : 1;
}

static inline bool tw_effect_counts_in(const tw_effect *effect, size_t period)
{
    return effect->periods == NULL || effect->periods[period];
}

/* Whether the formula's left side names a variable that the data observe over waves; with `slips`, also if it
 * misspells one. */
bool tw_is_saom_formula(const tw_data *data, const char *formula, bool slips);

/* The model lives in the arena, and points into the data and the specification. */
tw_status tw_saom_new(tw_arena *arena, const tw_data *data, const tw_saom_spec *spec, const tw_saom **out,
                      tw_error *err);

/* An effect's observed target, summed over the periods. */
double tw_saom_target(const tw_saom *model, size_t effect);

#endif
