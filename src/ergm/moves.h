/* What takes the place of the dyads' change statistics where the number of ties is kept.
 *
 * No dyad can change alone there. But given that the network is either the observed one or one that is a move
 * away, the log-odds of the other are the coefficients times the change in the statistics. So a sample of
 * moves, none of which was made, gives a logistic regression whose solution is a consistent estimate. */
#ifndef TW_ERGM_MOVES_H
#define TW_ERGM_MOVES_H

#include "ergm/dyads.h"

/* Each move comes as a group of empty dyads without an example. Together they count for about the free ties.
 */
tw_status tw_moves_visit(const tw_model *model, tw_dyad_visitor visit, void *context, tw_run *run);

#endif
