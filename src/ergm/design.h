/* The observed dyads as the rows of a logistic regression: of ties on their change statistics. */
#ifndef TW_ERGM_DESIGN_H
#define TW_ERGM_DESIGN_H

#include "base/index.h"
#include "ergm/dyads.h"

/* Dyads with the same change statistics. */
typedef struct {
    double tied, empty;
} tw_tally;

/* A change statistic that is not 0. A large model has few of these in a row. */
typedef struct {
    size_t statistic;
    double gain;
} tw_design_entry;

typedef struct {
    const tw_model *model;
    const double *held; /* coefficients whose infinities take dyads out of the regression; else 0 */
    tw_run *run;
    double dyads; /* that are neither missing, fixed by constraints nor taken out */
    /* For each statistic, the sum of the falls from toggling each dyad, and of the rises. */
    double *fall, *rise;
    /* The distinct rows, or, if they are too many to keep, all ties and a weighted sample of the rest. */
    bool sampled;
    tw_index rows; /* each key is a row's entries */
    tw_tally *tallies;
    size_t tally_capacity;

    /* For fits to targets, where the view's ties are only a start. */
    double *forced;      /* the change in each statistic from obeying the held coefficients */
    bool drawn;          /* the rows, and all the sums, rest on a sample of the dyads */
    const double *shift; /* NULL, or the change wanted in each statistic when every dyad is drawn afresh */
} tw_design;

/* A dyad that contradicts an infinite held coefficient is TW_BAD_INPUT. Where the constraints keep the number
 * of ties, the rows are a sample of moves (moves.h). TW_NO_ESTIMATE, without a message, if time runs out. */
tw_status tw_design_new(tw_arena *arena, const tw_model *model, const double *held, tw_run *run,
                        tw_design *out, tw_error *err);

/* For a fit to targets. The view has no missing ties. */
tw_status tw_design_new_within(tw_arena *arena, const tw_model *model, const double *held,
                               tw_dyad_budget budget, tw_run *run, tw_design *out);

/* Adds two rows of that many empty dyads for each statistic, in which it alone rises and falls by its most.
 */
tw_status tw_design_anchor(tw_arena *arena, tw_design *design, double dyads);

typedef void (*tw_entries_visitor)(void *context, const tw_design_entry *entries, size_t count,
                                   tw_tally tally);
typedef void (*tw_row_visitor)(void *context, const double *gain, tw_tally tally);

/* With `exact`, a sampled design goes through the dyads again, and time may run out as above. */
tw_status tw_design_visit_entries(const tw_design *design, bool exact, tw_entries_visitor visit,
                                  void *context);
tw_status tw_design_visit(const tw_design *design, bool exact, tw_row_visitor visit, void *context);

#endif
