/* Tie probabilities under a joint model, part by part, in the numbering of the whole. */
#ifndef TW_ERGM_PREDICT_JOINT_H
#define TW_ERGM_PREDICT_JOINT_H

#include "ergm/predict.h"

/* As tw_predict_rows, but a row ends with its part. */
tw_status tw_joint_predict_rows(const tw_prediction *prediction, tw_row_visitor visit, void *context,
                                tw_run *run);

/* One past the last node that this one can have a tie to. */
tw_node tw_view_row_end(const tw_view *view, tw_node from);

/* For a table with a row for each of those dyads, adds whichever apply of the columns group and period. If
 * `changes` is not NULL it gets their change statistics, by row. */
tw_status tw_joint_describe_dyads(const tw_model *model, const tw_tie *dyads, tw_table *table,
                                  double *changes);

#endif
