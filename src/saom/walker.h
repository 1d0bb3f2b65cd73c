/* Takes a period's variables through their ministeps, and measures where they end. One for each thread. */
#ifndef TW_SAOM_WALKER_H
#define TW_SAOM_WALKER_H

#include "infer/process.h"
#include "saom/model.h"

typedef struct tw_walker tw_walker;

#define TW_UNCONDITIONAL SIZE_MAX

/* A run that takes more ministeps than this for each actor and variable would not end. */
enum { TW_MOST_MINISTEPS = 2000 };

/* `run` is polled in long periods, and may be NULL. */
tw_status tw_walker_new(const tw_saom *model, tw_run *run, tw_walker **out);
void tw_walker_free(tw_walker *walker);

/* Puts the variables at the period's observed start. */
tw_status tw_walker_begin(tw_walker *walker, size_t period);

/* Goes on to the next period of the group with the dependent variables as they are, but for its structural
 * values. That is how a whole panel is drawn; its targets are then not defined. */
tw_status tw_walker_carry_on(tw_walker *walker);

/* Runs for one unit of time, or until the conditioning variable has gone its observed distance. Sets the
 * scores and adds the information, if `out` has them. TW_NO_ESTIMATE if it would not end. */
tw_status tw_walker_walk(tw_walker *walker, const double *coefficients, size_t conditional, tw_rng *rng,
                         const tw_outcome *out, double *time);

/* Puts the variables at the period's observed end, in place of a walk. */
tw_status tw_walker_observe(tw_walker *walker);

/* Blanks what is missing at either end of the period, imposes structural values, and gives the statistics. */
tw_status tw_walker_measure(tw_walker *walker, double *statistics);

/* The options that ego now has on a variable, of which the last is to change nothing; returns their number.
 * `gains` gets a row of change statistics for each of those effects on it. Rows are `stride` apart, which is
 * more than the period's nodes. */
size_t tw_walker_options(tw_walker *walker, size_t variable, tw_node ego, const tw_effect **effects,
                         size_t effect_count, size_t stride, double *gains);

/* The variables as they are now. After measuring, a dependent one has `missing` or `missing_ties` set. */
const tw_scene *tw_walker_scene(const tw_walker *walker);

#endif
